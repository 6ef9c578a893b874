"""The report: one page with everything that applies."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple, Unpack

from ._analysis_options import CompareOptions
from ._core import evaluation, writing
from ._evaluation import load_evaluation, write_document
from ._measure import Metrics
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels


class Report(NamedTuple):
    """The page and its numbers. A notebook shows it as the page."""

    html: str
    """Self-contained; it works offline."""
    findings: list[str]
    """The findings that head the page, each with its details on further lines."""
    metrics: pd.DataFrame
    """The table of `measure` with your own columns. The reference's rows come last."""
    pairs: pd.DataFrame
    """The ranking of `pairs` over those rows."""

    def save(self, path: Path) -> None:
        """Writes the page, whole or not at all."""
        writing.OutputFile(path).finish(self.html.encode())

    def _repr_html_(self) -> str:
        import html

        frame = 'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 800px; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Report of {len(self.metrics):,} levels>"


def report(
    levels: Levels,
    reference: Levels | None = None,
    *,
    output: Path | None = None,
    title: str | None = None,
    metrics: Metrics | None = None,
    join: pd.DataFrame | Path | None = None,
    max_drawn: int | None = None,
    max_simulated: int | None = None,
    findings: Path | None = None,
    group_runs: Literal["auto", "always", "never"] = "auto",
    **options: Unpack[CompareOptions],
) -> Report:
    """Measures, plays and compares the sets, and draws the result as one page.

    Args:
        levels: Paths, strings or arrays; see `read`.
        reference: The training data, or yesterday's levels.
        output: The HTML file to write.
        title: By default the names or the number of the sets.
        metrics: As in `measure`. Functions are added to the named metrics, or without names to the defaults.
        join: Your own results: `set, level`, then columns of numbers, with rows in any order. `set` may be
            left out where the names of levels are unique. They take part in the ranking and every chart.
        max_drawn: The most levels that the page stores to draw. All are counted.
        max_simulated: The won levels whose difficulty is estimated; by default as many as double the time.
        findings: Also writes `kind, set, metric, text` for each statement of the findings.
        group_runs: Whether the sets in one directory are runs of one method; "auto" goes by their names.
        options: See `CompareOptions`.
    """
    corpus, others, rest = load_evaluation(levels, reference, metrics, join, options, (output, findings))
    file = None if output is None else writing.OutputFile(output)
    rest |= {"title": title, "max_drawn": max_drawn, "max_simulated": max_simulated, "group_runs": group_runs}
    html, texts, table, ranking, statements = evaluation.report(corpus._native, others._native, rest)
    result = Report(html, texts, table, ranking)
    write_document(statements, findings)
    if file:
        file.finish(result.html.encode())
    return result
