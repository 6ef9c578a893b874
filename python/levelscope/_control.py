"""How often a conditional generator made what it was asked for."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from ._core import evaluation as _native
from ._evaluation import compute_own_metrics
from ._measure import Metrics, split_metrics
from ._play_options import PlayOptions
from ._read import load
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels

type Bands = Sequence[str] | Mapping[str, float | tuple[float | None, float | None]]

_KEY_COLUMNS = frozenset({"level", "file", "filename", "path", "set"})


class Control(NamedTuple):
    """The result of `control`. With several sets, the set "(all)" is all of them together."""

    accuracy: pd.DataFrame
    """A row for each set and target: `accuracy` with its interval, `chance`, `within_one` and `bands`."""
    confusion: pd.DataFrame
    """`set, metric, requested, achieved, levels, share`, for every pair of labels."""
    levels: pd.DataFrame
    """`set, level, metric, requested, achieved, value`."""

    def __repr__(self) -> str:
        return self.accuracy.to_string(index=False, na_rep="")


def _format_range(bounds: float | tuple[float | None, float | None]) -> str:
    if not isinstance(bounds, Sequence):
        return str(bounds)
    return "..".join("" if bound is None else str(bound) for bound in bounds)


def _format_bands(bands: Bands | None) -> str:
    if isinstance(bands, Mapping):
        return ":" + ",".join(f"{label}={_format_range(bounds)}" for label, bounds in bands.items())
    return ":" + ",".join(bands) if bands else ""


def control(
    levels: Levels,
    table: pd.DataFrame | Mapping[str, Sequence[Any]] | Path | None = None,
    *,
    target: Mapping[str, str],
    bands: Bands | None = None,
    metrics: Metrics | None = None,
    join: pd.DataFrame | Path | None = None,
    **options: Unpack[PlayOptions],
) -> Control:
    """Holds each level to the category or band that was requested of it.

        bands = {"no": 0, "some": (1, 3), "many": (4, None)}
        control(records, target={"pipes": "prompt"}, bands=bands)

    Args:
        levels: Paths, strings or arrays; see `read`.
        table: The requests, with a column `level`, `file` or `set`, or else a row for each level in order.
            Without it, they are fields of the levels' records.
        target: For each metric or kind of object, the field or column that requests it.
            "COLUMN:BANDS", as on the command line, gives a target its own bands.
        bands: For the other targets: each label with its value or inclusive range, or the labels in ascending
            order. By default they follow from the column.
        metrics: Functions of a `Level`, which targets may then name.
        join: Your own results, as in `report`. Targets may name their columns.
        options: Those for reading and playing levels.
    """
    corpus, rest = load(levels, options)
    own = split_metrics(metrics)[1]
    rest |= {"own_metrics": compute_own_metrics(own, corpus, rest), "join": join}
    targets = [
        f"{name}={column}{'' if ':' in column else _format_bands(bands)}" for name, column in target.items()
    ]
    if table is None or isinstance(table, str | os.PathLike):
        return Control(*_native.control(corpus._native, table, False, targets, rest))
    from ._frames import as_frame

    frame = as_frame(table)
    is_aligned = _KEY_COLUMNS.isdisjoint(str(name).lower() for name in frame.columns)
    return Control(*_native.control(corpus._native, frame, is_aligned, targets, rest))
