"""A gate for a build or a test."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Unpack

from ._analysis_options import CompareOptions
from ._core import evaluation as _native
from ._core import writing
from ._evaluation import load_evaluation
from ._measure import Metrics
from ._options import ReadOptions
from ._read import load
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels


class CheckResult(NamedTuple):
    """True if every set met every rule, so that `assert levelscope.check(...)` works."""

    passed: bool
    summary: pd.DataFrame
    """A row for each set and rule: `set, rule, result, value, detail`."""
    faults: pd.DataFrame
    """A row for each level at fault in a rule that failed: `set, level, rule, value, detail`."""

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return (
            f"check {'passed' if self.passed else 'failed'}\n{self.summary.to_string(index=False, na_rep='')}"
        )


def check(
    levels: Levels,
    reference: Levels | None = None,
    *,
    require: str | Sequence[str],
    metrics: Metrics | None = None,
    join: pd.DataFrame | Path | None = None,
    alpha: float | None = None,
    junit: Path | None = None,
    **options: Unpack[CompareOptions],
) -> CheckResult:
    """Holds each set to each rule.

    Args:
        levels: Paths, strings or arrays; see `read`.
        reference: The training data or the earlier levels, for the rules that compare.
        require: Rules such as "99% won", "mean leniency >= 0.2", "no regressions" or
            "won not significantly worse".
        metrics: Functions of a `Level`, which rules may then name. Names are as in `compare`.
        join: Your own results, as in `report`. Rules may name their columns.
        alpha: How often the "not significantly" rules together may fail an unchanged generator; 0.05.
        junit: Also writes JUnit XML, with a test case for each set and rule.
        options: See `CompareOptions`.
    """
    corpus, others, rest = load_evaluation(levels, reference, metrics, join, options, [junit])
    file = None if junit is None else writing.OutputFile(junit)
    rest |= {"require": [require] if isinstance(require, str) else list(require), "alpha": alpha}
    passed, summary, faults, xml = _native.check(corpus._native, others._native, rest)
    if file:
        file.finish(xml.encode())
    return CheckResult(passed, summary, faults)


def defects(levels: Levels, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Each breach of the game's rules: `set, level, defect, column, row`, from 0 at the top left."""
    corpus, rest = load(levels, options)
    return _native.defects(corpus._native, rest)
