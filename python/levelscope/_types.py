"""Type aliases that the whole package shares."""

import os
from collections.abc import Mapping, Sequence

Path = str | os.PathLike[str]
Symbols = str | Sequence[str] | Mapping[int, str] | Mapping[str, int]
