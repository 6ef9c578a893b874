from typing import Any

import pandas as pd

from .levels import Corpus

def check(
    corpus: Corpus, reference: Corpus, options: dict[str, Any], /
) -> tuple[bool, pd.DataFrame, pd.DataFrame]: ...
def defects(corpus: Corpus, options: dict[str, Any], /) -> pd.DataFrame: ...
def report(
    corpus: Corpus,
    reference: Corpus,
    own: list[tuple[str, str, str, str, list[float]]],
    options: dict[str, Any],
    /,
) -> tuple[str, list[str], pd.DataFrame, pd.DataFrame]: ...
