"""What the functions that evaluate sets share: their inputs, and their output files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._core import evaluation as _native
from ._core import writing
from ._levels import Corpus, Level
from ._measure import Metric, Metrics, own_values, split_metrics
from ._options import names
from ._read import load_with_reference
from ._sources import exhaust_iterators, native_options, paths_of, protect_inputs
from ._tables import write_table
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels


def describe_layout(levels: Levels, reference: Levels | None, options: Mapping[str, Any]) -> tuple[Any, ...]:
    """The option `layout` of the extension: the paths of both sides, the window and the rooms."""
    cuts = native_options({name: options.get(name) for name in ("window", "rooms")})
    return paths_of(levels) or [], paths_of(reference) or [], cuts.get("window", ""), cuts.get("rooms", "")


def compute_own_metrics(
    metrics: Sequence[Metric], levels: Sequence[Level], options: Mapping[str, Any]
) -> list[tuple[str, str, str, str, list[float]]]:
    """The option `own_metrics` of the extension."""
    return [
        (metric.name, metric.meaning, metric.unit, metric.higher_means, own_values(metric, levels, options))
        for metric in metrics
    ]


def load_evaluation(
    levels: Levels,
    reference: Levels | None,
    metrics: Metrics | None,
    join: pd.DataFrame | Path | None,
    options: Mapping[str, Any],
    outputs: Sequence[Path | None] = (),
) -> tuple[Corpus, Corpus, dict[str, Any]]:
    """Both corpora, and the options for the extension. No output may replace an input."""
    levels = exhaust_iterators(levels)
    reference = None if reference is None else exhaust_iterators(reference, "reference")
    for output in outputs:
        protect_inputs(
            output, levels, reference, join, *map(options.get, ("embeddings", "weights", "verdicts"))
        )
    built_in, own = split_metrics(metrics)
    corpus, others, rest = load_with_reference(levels, reference, options)
    rest |= {
        "own_metrics": compute_own_metrics(own, [*corpus, *others] if own else [], rest),
        "metrics": built_in,
        "join": join,
        "columns": names(options.get("columns")),
        "layout": describe_layout(levels, reference, options),
    }
    return corpus, others, rest


def write_document(table: pd.DataFrame, path: Path | None, text: str | None = None) -> None:
    """Writes `text` if it is given, and else the table as CSV, JSON, Markdown or LaTeX by the extension."""
    if path is None:
        return
    text = text or _native.format_document(table, path)
    if text is None:
        write_table(table, path)
    else:
        writing.OutputFile(path).finish(text.encode())
