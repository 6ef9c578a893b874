from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .levels import Corpus

def similar(corpus: Corpus, against: Corpus, options: dict[str, Any], /) -> pd.DataFrame: ...
def matrix(corpus: Corpus, against: Corpus, options: dict[str, Any], /) -> NDArray[np.float64]: ...
def similarities() -> pd.DataFrame: ...
