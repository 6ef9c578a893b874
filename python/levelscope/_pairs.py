"""Choosing the pair of metrics for an expressive-range plot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ._analysis_options import PairOptions
from ._core import ranges as _native
from ._options import names
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd


def pairs(table: pd.DataFrame | Path, **options: Unpack[PairOptions]) -> pd.DataFrame:
    """Ranks every pair of numeric columns as the axes of a plot (Withington and Tokarchuk 2023).

    Args:
        table: A data frame or the path of a table. Any column of numbers takes part, your own too.
        options: `fitness`, `columns`, `bins` and others; see `PairOptions`.

    Returns:
        `x, y, fi, mc, amc, fi_rank, mc_rank, amc_rank, mean_rank`, best first.
    """
    return _native.pairs(table, {**options, "columns": names(options.get("columns"))})
