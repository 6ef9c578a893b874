"""Baseline generators, and sweeps that show what any generator's parameters do.

    from levelscope import generate

    levels = generate.ga(200, entropy=0.3, playable=True)
    levels = generate.markov("originals/", 200, order=2)
    model = generate.train("mario-1-1.txt", output="mario.safetensors")
    levels = generate.gan(model, 10, target={"schaa.enemy_count": 12})

Each gives a corpus, which every other function takes. The keywords are the options of `levelscope generate`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack

from ._core import generate as _native
from ._game import Game
from ._gan_model import GanModel, train
from ._levels import Corpus
from ._options import ReadOptions
from ._play_options import AgentOptions
from ._read import load
from ._sources import paths_of
from ._sweep import Sweep, sweep
from ._types import Path

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._sources import Levels

__all__ = ["CmaEs", "GanModel", "Generated", "Sweep", "ga", "gan", "markov", "sweep", "train"]


class GenerateOptions(AgentOptions, total=False):
    """Taken by every generator."""

    width: int
    """By default the training levels' median, or 100 for the GA without any."""
    playable: bool
    """Keeps only levels that the agent has won."""
    patience: int
    """With `playable`, raises Error once this many levels in a row were not won: 200, or 20 if steered."""
    target: Mapping[str, float] | None
    """Steers each level towards these values of metrics, such as `{"difficulty": 0.4}`."""
    evaluations: int
    """The most levels that one search for a target measures."""
    tolerance: float
    """Near enough to a target, in standard deviations of unsteered levels."""
    output: Path
    """Also writes the levels into this directory."""
    replace: bool
    """Allows `output` to hold an earlier run's levels, and replaces them."""


class GaOptions(GenerateOptions, total=False):
    """The defaults are those of Schaa and Barriga (2024); `levelscope generate ga --help` lists them."""

    height: int
    entropy: float
    """The target for the ground, from 0 (level stretches) to 1 (a new height in every column)."""
    block_sparseness: float
    """The target for how far apart the blocks of a stretch are, from 0 to 1."""
    enemy_sparseness: float
    coin_sparseness: float
    population: int
    generations: int
    mutation: float
    crossover: float
    elite: int
    tournament: int
    max_ground: int
    ground_stretch: int
    """The columns over which entropy is taken."""
    block_stretch: int
    enemy_stretch: int
    coin_stretch: int


class MarkovOptions(GenerateOptions, ReadOptions, total=False):
    """For reading the training levels, and for generating."""

    height: int
    """For a chain of rows; by default the training levels' median."""


class GanOptions(GenerateOptions, total=False):
    """For sampling and steering."""

    step: float
    """The first step of CMA-ES."""


class Generated(Corpus):
    """A generator's levels. `rejected` counts those that `playable` dropped on the way."""

    __slots__ = ("rejected",)
    rejected: int

    @property
    def rejected_share(self) -> float:
        """The share of all levels made that were not won."""
        return self.rejected / (self.rejected + len(self))


def _generate(name: str, options: dict[str, Any]) -> Generated:
    target = options.pop("target", None) or {}
    native, rejected = _native.generate(name, list(target.items()), options)
    levels = Generated(native)
    levels.rejected = rejected
    return levels


def _alphabet(game: Game | Path | None) -> object:
    return None if game is None else Game(game)._native


def _with_training(train: Levels, options: Mapping[str, Any]) -> dict[str, Any]:
    corpus, rest = load(train, options)
    return rest | {"train": corpus._native, "inputs": paths_of(train), "output": options.get("output")}


def ga(
    n: int = 100,
    *,
    game: Game | Path | None = None,
    train: Levels | None = None,
    **options: Unpack[GaOptions],
) -> Generated:
    """Evolves `n` levels with the four-population genetic algorithm, for a game with a side view.

    It learns nothing from `train` but the game, which is otherwise Mario, and the median size.
    """
    rest = dict(options) if train is None else _with_training(train, {**options, "game": game})
    return _generate("ga", rest | {"n": n, "game": _alphabet(game)})


def markov(
    train: Levels,
    n: int = 100,
    *,
    order: int = 1,
    by: Literal["columns", "rows"] = "columns",
    to: Game | Path | None = None,
    **options: Unpack[MarkovOptions],
) -> Generated:
    """Strings together the columns or rows of the training levels. Order 1 is the bigram.

    `to` is another alphabet of their game, to write in.
    """
    own = {"n": n, "order": order, "by": by, "game": _alphabet(to)}
    return _generate("markov", _with_training(train, options) | own)


def gan(
    model: GanModel | Path,
    n: int = 100,
    *,
    game: Game | Path | None = None,
    **options: Unpack[GanOptions],
) -> Generated:
    """Samples a trained GAN, or with `target` searches its inputs by CMA-ES.

    Args:
        model: From `train`, or its file.
        n: The number of levels.
        game: Another alphabet of the model's game to write in.
    """
    own = {"model": GanModel(model)._native, "n": n, "game": _alphabet(game)}
    return _generate("gan", {**options, **own})


class CmaEs:
    """The optimiser behind `target`, for objectives of your own; see `GanModel.decode`. It minimises."""

    def __init__(self, start: ArrayLike, step: float = 0.5, *, seed: int = 0) -> None:
        self._native = _native.CmaEs(start, step, seed)

    def ask(self) -> NDArray[np.float64]:
        """The next generation, with a row for each point."""
        return self._native.ask()

    def tell(self, costs: ArrayLike) -> None:
        """Takes a cost for each of those points."""
        self._native.tell(costs)
