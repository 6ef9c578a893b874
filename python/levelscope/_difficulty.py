"""How hard levels are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Unpack

from ._core import difficulty as _native
from ._options import names
from ._play_options import PlayOptions
from ._read import load
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels


class Difficulty(NamedTuple):
    """What simulated players met. Each table starts with `set, level`."""

    levels: pd.DataFrame
    """`verdict` and the metrics of the suite "players"."""
    failures: pd.DataFrame
    """`column, row, share`: where players fail."""
    jumps: pd.DataFrame
    """`column, row, margin`: the ticks at which each of Mario's jumps may start."""


class DifficultyStudy(NamedTuple):
    """How well metrics predict people's ratings or results."""

    scores: pd.DataFrame
    """`predictor, spearman, low, high, weight, level_count`. The row "fitted" is cross-validated."""
    predictions: pd.DataFrame
    """`set, level, observed, fitted`."""


def difficulty(levels: Levels, **options: Unpack[PlayOptions]) -> Difficulty:
    """Plays each won level with simulated players of one `skill`.

    For the number alone, `measure(levels, metrics="difficulty")` is quicker.
    """
    corpus, rest = load(levels, options)
    return Difficulty(*_native.estimate(corpus._native, rest))


def study_difficulty(
    ratings: pd.DataFrame | Path,
    levels: Levels,
    *,
    column: str | None = None,
    group: str | None = None,
    terms: str | Sequence[str] | None = None,
    **options: Unpack[PlayOptions],
) -> DifficultyStudy:
    """Scores metrics against your ratings or telemetry, and fits a combination of them.

    Args:
        ratings: `level`, `set` where names repeat, and a row for each level, rating or play.
        levels: The levels that it names, and any others to predict.
        column: What to predict; higher is harder. By default `difficulty`, `rating` or `failure_rate`, or the
            share of failures from `won`, `completion_rate`, or `solves` and `plays`.
        group: A column, such as the author, whose values are held out in turn. By default ten random folds.
        terms: Metrics, "steps", or columns of `ratings`. By default difficulty, steps and search_effort.
    """
    corpus, rest = load(levels, options)
    rest |= {"column": column, "group": group, "terms": names(terms)}
    return DifficultyStudy(*_native.study(corpus._native, ratings, rest))
