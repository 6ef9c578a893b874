from typing import Any

import pandas as pd

from .levels import Corpus

def estimate(
    corpus: Corpus, options: dict[str, Any], /
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]: ...
def study(corpus: Corpus, ratings: Any, options: dict[str, Any], /) -> tuple[pd.DataFrame, pd.DataFrame]: ...
