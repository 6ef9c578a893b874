"""Tables as data frames. The extension imports this on first use, since pandas is slow to load."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._levels import Corpus, Level

Column = NDArray[np.float64] | list[str]


def to_frame(columns: dict[str, Column]) -> pd.DataFrame:
    return pd.DataFrame(columns, copy=False)


def as_frame(table: Any) -> pd.DataFrame:
    """The table with a named index, such as `set` and `level`, among its columns."""
    if isinstance(table, Corpus | Level | str | os.PathLike):
        raise TypeError(f"expected a table, such as levelscope.measure gives, found {table!r}")
    frame = pd.DataFrame(table)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    frame.attrs = getattr(table, "attrs", {})
    return frame


def to_columns(table: Any) -> Iterator[tuple[str, Column]]:
    """Each column as floats with NaN for a missing value, or else as text."""
    for name, column in as_frame(table).infer_objects().items():
        if pd.api.types.is_numeric_dtype(column) and name not in ("set", "level", "file", "filename"):
            yield str(name), column.to_numpy(dtype=np.float64, na_value=np.nan)
        else:
            yield str(name), column.astype("string").fillna("").tolist()
