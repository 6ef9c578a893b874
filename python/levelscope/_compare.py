"""Comparisons of whole sets, of methods over their runs, and of two versions of the same levels."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack

from ._analysis_options import CompareOptions
from ._core import Error, writing
from ._core import evaluation as _native
from ._evaluation import describe_layout, load_evaluation, write_document
from ._measure import Metrics
from ._play_options import PlayOptions
from ._read import load_with_reference
from ._sources import exhaust_iterators, protect_inputs
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels


def compare(
    levels: Levels,
    reference: Levels | None = None,
    *,
    table: Literal["sets", "shifts", "levels"] = "sets",
    include_reference: bool = False,
    metrics: Metrics | None = None,
    join: pd.DataFrame | Path | None = None,
    **options: Unpack[CompareOptions],
) -> pd.DataFrame:
    """A row for each set: what is won, its diversity, and its distance from a reference and what it copies.

    Args:
        levels: Paths, strings or arrays; see `read`.
        reference: The training data, or yesterday's levels.
        table: "shifts" gives a row for each set and metric instead, with the size and direction of its shift
            from the reference. "levels" gives each level's duplicate, nearest reference and longest copy.
        include_reference: Adds a row for each set of the reference, with its own diversity.
        metrics: For the grid, the shifts and the energy distance, as in `report`.
        join: Your own results, as in `report`.
        options: See `CompareOptions`.
    """
    corpus, others, rest = load_evaluation(levels, reference, metrics, join, options)
    return _native.compare(
        corpus._native, others._native, rest | {"table": table, "include_reference": include_reference}
    )


def _flatten_runs(levels: Levels) -> Levels:
    """Turns {method: {run: levels}} into {"method/run": levels}."""
    if not isinstance(levels, Mapping):
        return levels
    flat: dict[str, Any] = {}
    for method, runs in levels.items():
        if isinstance(runs, Mapping):
            flat |= {f"{method}/{run}": part for run, part in runs.items()}
        else:
            flat[method] = runs
    return flat


def summarize(
    levels: Levels,
    reference: Levels | None = None,
    *,
    table: Literal["means", "tests"] = "means",
    metrics: Metrics | None = None,
    join: pd.DataFrame | Path | None = None,
    output: Path | None = None,
    tests: Path | None = None,
    **options: Unpack[CompareOptions],
) -> pd.DataFrame:
    """A results table: `method, metric, mean, low, high, run_count, level_count`.

    Args:
        levels: A directory of METHOD/RUN or METHOD directories; or a dictionary of the methods, each with its
            levels or with a dictionary of its runs.
        reference: The training data, for novelty and the distance.
        table: "tests" gives `metric, a, b, effect, p, p_adjusted` instead, for each pair of methods.
        metrics: Names of metrics, suites and scores of whole runs, "default", and functions of a `Level`.
        join: Your own results, as in `report`. Each column of numbers is summarized too.
        output: Also writes the means: CSV, or by the extension .json, .md or .tex.
        tests: The same for the tests.
        options: See `CompareOptions`.
    """
    if table not in ("means", "tests"):
        raise Error(f'table must be "means" or "tests", got {table!r}')
    corpus, others, rest = load_evaluation(
        _flatten_runs(levels), reference, metrics, join, options, (output, tests)
    )
    means, pairs, document = _native.summarize(corpus._native, others._native, output or "", rest)
    write_document(means, output, document)
    write_document(pairs, tests)
    return means if table == "means" else pairs


def diff(
    old: Levels, new: Levels, *, page: Path | None = None, **options: Unpack[PlayOptions]
) -> pd.DataFrame:
    """Pairs levels by name, and lists those that were broken, fixed, changed, added or removed.

    Args:
        old: Paths, strings or arrays; see `read`. Levels in memory are named by their position.
        new: The same levels afterwards.
        page: Also writes an HTML file that shows each level before and after.
        options: Those for reading and playing levels.

    Returns:
        `level, change, old_status, new_status, changed_cells, reason`.
    """
    old, new = exhaust_iterators(old), exhaust_iterators(new)
    protect_inputs(page, old, new)
    file = None if page is None else writing.OutputFile(page)
    new_levels, old_levels, rest = load_with_reference(new, old, options)
    rest["layout"] = describe_layout(new, old, options)
    changes, html = _native.diff(old_levels._native, new_levels._native, file is not None, rest)
    if file:
        file.finish(html.encode())
    return changes
