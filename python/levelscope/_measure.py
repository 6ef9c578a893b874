"""Metrics of levels: the registry's, and the caller's own."""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack, overload

from ._core import Error
from ._core import measuring as _native
from ._game import Game
from ._levels import Level
from ._options import names
from ._play_options import AgentOptions, PlayOptions
from ._progress import Reporter
from ._read import load
from ._sources import legend, native_options, paths_of, protect_inputs, require_legend
from ._tables import write_table
from ._types import Path, Symbols

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import LevelLike, Levels


class Metric(NamedTuple):
    """A metric of your own, with labels for plots and the report. A bare function does without them."""

    name: str
    function: Callable[[Level], float | None]
    """Gives None or NaN where the value does not exist. It is called in order, on the caller's thread."""
    meaning: str = ""
    unit: str = ""
    higher_means: str = ""

    def __call__(self, level: Level) -> float:
        value = self.function(level)
        if value is not None and not hasattr(value, "__float__"):
            raise TypeError(f"the metric {self.name} gave {value!r} for the level {level.name}, not a number")
        return math.nan if value is None else float(value)


OwnMetric = Metric | Callable[[Level], float | None]
Metrics = str | OwnMetric | Sequence[str | OwnMetric] | Mapping[str, Callable[[Level], float | None]]


def split_metrics(metrics: Metrics | None) -> tuple[list[str], list[Metric]]:
    """The names of metrics and suites, and the caller's own metrics."""
    if isinstance(metrics, Mapping):
        return [], [Metric(name, function) for name, function in metrics.items()]
    built_in, own = [], []
    for metric in [metrics] if callable(metrics) else names(metrics):
        if isinstance(metric, str):
            built_in += names(metric)
        elif isinstance(metric, Metric):
            own.append(metric)
        elif not callable(metric):
            raise TypeError(f"metrics: expected names and functions, found {metric!r}")
        elif getattr(metric, "__name__", "").isidentifier():
            own.append(Metric(metric.__name__, metric, meaning=(metric.__doc__ or "").strip().split("\n")[0]))
        else:
            raise Error(
                f"the metric {metric!r} has no name; give it one with levelscope.Metric(name, function)"
            )
    return built_in, own


def own_values(metric: Metric, levels: Sequence[Level], options: Mapping[str, Any]) -> list[float]:
    reporter = Reporter(options.get("quiet"), options.get("progress"))
    values = []
    for level in levels:
        values.append(metric(level))
        reporter.paced_progress(metric.name, len(values), len(levels))
    return values


def streamed(levels: Levels, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The source and options of a call that can read paths a batch at a time."""
    if paths := paths_of(levels):
        protect_inputs(options["output"], paths, options.get("verdicts"))
        return paths, native_options(options)
    corpus, rest = load(levels, options)
    return corpus._native, rest | {"output": options["output"]}


@overload
def measure(
    levels: Levels,
    metrics: Metrics | None = None,
    *,
    join: pd.DataFrame | Path | None = None,
    output: None = None,
    **options: Unpack[PlayOptions],
) -> pd.DataFrame: ...
@overload
def measure(
    levels: Levels,
    metrics: Metrics | None = None,
    *,
    join: pd.DataFrame | Path | None = None,
    output: Path,
    **options: Unpack[PlayOptions],
) -> None: ...
def measure(
    levels: Levels,
    metrics: Metrics | None = None,
    *,
    join: pd.DataFrame | Path | None = None,
    output: Path | None = None,
    **options: Unpack[PlayOptions],
) -> pd.DataFrame | None:
    """A row for each level: `set, level`, then a column for each metric, with NaN where it does not exist.

    The other fields of the levels' records, and an editor level's `title`, follow as columns.

    Args:
        levels: Paths, strings or arrays; see `read`.
        metrics: Names and suites (see `list_metrics`), and functions of a `Level`, whose columns come last.
            A dictionary names functions by its keys. By default, all that the game supports.
        join: Your own results: `set, level`, then columns of numbers, as a data frame or a file.
        output: A CSV or JSON file that gets the table instead. Paths are then read, measured and written a
            batch at a time, in bounded memory, unless there are functions among the metrics or a `join`.
    """
    built_in, own = split_metrics(metrics)
    if not own and join is None:
        source, rest = streamed(levels, {**options, "output": output})
        return _native.measure(source, built_in, rest)
    corpus, rest = load(levels, {**options, "output": output})
    if isinstance(join, str | os.PathLike):
        protect_inputs(output, join)
    table = _native.measure(corpus._native, built_in or (["width"] if own else []), rest | {"join": join})
    if own and not built_in:
        del table["width"]
    for metric in own:
        if metric.name in table:
            raise Error(f"there are two columns named {metric.name}; rename your metric")
        table[metric.name] = own_values(metric, corpus, rest)
    table.attrs["units"] = {metric.name: metric.unit for metric in own}
    if output is None:
        return table
    write_table(table, output)
    return None


def measure_level(
    level: LevelLike,
    metrics: Metrics | None = None,
    *,
    game: Game | Path | None = None,
    symbols: Symbols | None = None,
    **options: Unpack[AgentOptions],
) -> dict[str, float]:
    """The metrics of one level as a dictionary: the same values as `measure`, for the inside of a loop.

    It is quickest for a NumPy array with `game` given, as a built-in name or a `Game`.
    """
    is_cacheable = all(isinstance(value, Hashable) for value in options.values())
    if (
        is_cacheable
        and game is not None
        and type(level).__name__ == "ndarray"
        and not isinstance(metrics, dict)
    ):
        kind = level.dtype.kind  # type: ignore[union-attr]
        chosen = (
            metrics if metrics is None or isinstance(metrics, str) or callable(metrics) else tuple(metrics)
        )
        evaluator = _array_evaluator(game, chosen, _hashable(symbols), kind, **options)  # type: ignore[arg-type]
        if evaluator is not None and (row := evaluator.of_array(level)) is not None:
            return row
    built_in, own = split_metrics(metrics)
    level = Level(level, game=game, symbols=symbols, quiet=options.get("quiet", False))
    create_evaluator: Callable[..., _native.MetricEvaluator] = (
        _evaluator if is_cacheable else _evaluator.__wrapped__
    )
    row = (
        create_evaluator(level.game, tuple(built_in), **options).of_level(level._tiles)
        if built_in or not own
        else {}
    )
    return row | {metric.name: metric(level) for metric in own}


def _hashable(symbols: Symbols | None) -> str | tuple[tuple[Any, Any], ...] | None:
    if symbols is None or isinstance(symbols, str):
        return symbols
    return tuple(symbols.items() if isinstance(symbols, Mapping) else enumerate(symbols))


@functools.lru_cache(maxsize=64)
def _evaluator(game: Game, metrics: tuple[str, ...], **options: Any) -> _native.MetricEvaluator:
    return _native.MetricEvaluator(game._native, list(metrics), {}, options)


@functools.lru_cache(maxsize=64)
def _array_evaluator(
    game: Game | Path, metrics: Any, symbols: Any, kind: str, **options: Any
) -> _native.MetricEvaluator | None:
    """None where the array needs the full reader, or the game is a file, which may change between calls."""
    built_in, own = split_metrics(metrics)
    if own or kind not in "iubfSU" or (not isinstance(game, Game) and os.path.isfile(game)):
        return None
    game, symbols = Game(game), dict(symbols) if isinstance(symbols, tuple) else symbols
    require_legend(kind, game, symbols)
    return _native.MetricEvaluator(game._native, built_in, {} if kind in "SU" else legend(symbols), options)
