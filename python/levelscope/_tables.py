"""Tables on disk, as the command line reads and writes them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._core import reading, writing
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd


def read_table(path: Path, *, quiet: bool = False) -> pd.DataFrame:
    """Reads a table that levelscope wrote, or that a spreadsheet saved with any separator or decimal mark."""
    return reading.read_table(path, {"quiet": quiet})


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Writes CSV, or JSON by the extension, whole or not at all, with numbers that read back exactly."""
    writing.write_table(table, path)
