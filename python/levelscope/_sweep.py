"""What a generator's parameters do to its levels."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._core import generate as _native
from ._core import writing
from ._game import Game
from ._gan_model import GanModel
from ._levels import Corpus
from ._options import names
from ._read import load
from ._sources import native_options
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels

_LEVELS_PER_RUN = 20


class Sweep:
    """The result of `sweep`: the levels, and data frames about them.

    Attributes:
        corpus: A set for each run that succeeded.
        effects: For each parameter and metric, the share of variance explained; the strongest first.
        values: For each value of each parameter, the spread of each metric.
        ranges: For each value of each parameter, the coverage of the expressive range.
        nearness: For each target, how near the levels came.
        levels: A row for each level, with its parameters, metrics, verdict and reason.
        malformed: A row for each malformed sample, with its parameters and reason; None if there is none.
        accuracy: For targets with categories or bands, as in `control`; else None.
        confusion: The same.
        runs: A row for each run, with its status and why it failed.
    """

    def __init__(self, native: _native.Sweep) -> None:
        self._native = native
        self.corpus = Corpus(native.corpus())
        tables = native.tables()
        self.effects, self.values, self.ranges = tables["effects"], tables["values"], tables["ranges"]
        self.nearness, self.levels, self.runs = tables["nearness"], tables["levels"], tables["runs"]
        self.accuracy, self.confusion = tables.get("accuracy"), tables.get("confusion")
        self.malformed = tables.get("malformed")

    def save_page(self, path: Path) -> None:
        """Writes one HTML file with the charts."""
        writing.OutputFile(path).finish(self._native.page())

    def __repr__(self) -> str:
        failed = int((self.runs["status"] != "ok").sum())
        return f"<Sweep: {len(self.corpus):,} levels; {failed:,} of {len(self.runs):,} runs failed>"


def _list_texts(values: object) -> list[str]:
    many = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value) for value in (values if many else [values])]  # type: ignore[attr-defined]


def _sweep_built_in(generator: str, options: dict[str, Any]) -> _native.Sweep:
    options.setdefault("n", _LEVELS_PER_RUN)
    if options.get("train") is not None:
        corpus, options = load(options.pop("train"), options)
        options |= {"train": corpus._native, "game": options.pop("to", None)}
    if options.get("game") is not None:
        options["game"] = Game(options["game"])._native
    if options.get("model") is not None:
        options["model"] = GanModel(options["model"])._native
    return _native.sweep_generator(generator, options)


def sweep(
    source: str | Sequence[Path] | Levels,
    parameters: Mapping[str, object] | pd.DataFrame | Path | None = None,
    *,
    metrics: str | Sequence[str] | None = None,
    target: Mapping[str, float | str] | None = None,
    x: str | None = None,
    y: str | None = None,
    **options: Any,
) -> Sweep:
    """Runs a generator over a grid of parameters and seeds, or joins a table of parameters to levels.

        sweep("ga", {"entropy": [0, 0.3, 0.6]}, seeds=3, n=50, width=60)
        sweep(["./make", "--gaps", "{gaps}", "--seed", "{seed}", "-o", "{out}"], {"gaps": [0, 5]})
        sweep("levels/", prompts)

    Args:
        source: With a grid: "ga", "markov", "gan", or a program and its arguments, which no shell sees.
            With a table: the levels.
        parameters: The grid, as a dictionary of lists; or the table, as a data frame or a file, with a
            column `level`, `file` or `set`. By default, the fields of the levels' records.
        metrics: Names and suites; by default all that the game supports.
        target: What metrics were meant to be: numbers, or names of parameters. Our GAN is steered to them.
            A parameter of labels, or "PARAMETER:BANDS", is evaluated as in `control`.
        x: With `y`, the axes of the expressive range; by default the metrics that are moved most.
        **options: `seeds` and `keep` for a grid; `timeout` and `jobs` for a program; for one of our
            generators, the keywords of its function; and those for reading and playing levels.
    """
    aims = [(metric, str(value)) for metric, value in (target or {}).items()]
    options |= {"metrics": names(metrics), "target": aims, "x": x, "y": y}
    if not isinstance(parameters, Mapping):
        corpus, rest = load(source, options)
        import pandas as pd

        table = pd.DataFrame() if parameters is None else parameters
        return Sweep(_native.sweep_join(corpus._native, table, rest))
    options["parameters"] = [(name, _list_texts(values)) for name, values in parameters.items()]
    if isinstance(source, str):
        return Sweep(_sweep_built_in(source, options))
    if not isinstance(source, list | tuple):
        raise TypeError("a grid needs a generator's name or a list of arguments; levels need a table")
    arguments = [os.fspath(part) if isinstance(part, os.PathLike) else str(part) for part in source]
    return Sweep(_native.sweep_command(arguments, native_options(options)))
