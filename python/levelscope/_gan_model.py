"""Training the GAN, and the model that results."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ._core import Error, writing
from ._core import generate as _native
from ._game import Game
from ._levels import Corpus
from ._options import CommonOptions, ReadOptions
from ._read import load
from ._sources import protect_inputs
from ._types import Path

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._sources import Levels


class GanModel:
    """A trained generator with its game and alphabet. `GanModel(path)` reads a model or a checkpoint."""

    __slots__ = ("_native",)
    _native: _native.GanModel

    def __init__(self, source: GanModel | Path) -> None:
        self._native = source._native if isinstance(source, GanModel) else _native.load_model(source)

    @property
    def game(self) -> Game:
        """The game of the training levels."""
        return Game._wrap(self._native.game())

    @property
    def symbols(self) -> list[str]:
        """A symbol for each channel of the network's output."""
        return self._native.symbols()

    @property
    def window(self) -> tuple[int, int]:
        """The rows and columns that one latent vector makes."""
        return self._native.window()

    @property
    def latent_size(self) -> int:
        """The length of a latent vector."""
        return self._native.latent_size()

    @property
    def epochs(self) -> int:
        """How long it was trained."""
        return self._native.epochs()

    def save(self, path: Path) -> None:
        """Writes a safetensors file."""
        writing.OutputFile(path).finish(self._native.encode())

    def decode(self, latents: ArrayLike, **options: Unpack[CommonOptions]) -> Corpus:
        """A level for each row of an array. A row of several latent vectors makes windows side by side."""
        import numpy as np

        rows = np.atleast_2d(np.asarray(latents, dtype=float))
        windows, spare = divmod(rows[0].size, self.latent_size)
        if spare or not windows or not np.isfinite(rows).all():
            raise Error(f"latents: expected rows of {self.latent_size} finite numbers, or a multiple of that")
        return Corpus(self._native.decode(rows, windows * self.window[1], dict(options)))

    def __repr__(self) -> str:
        rows, columns = self.window
        return f"<GanModel: {self.game.name}, windows of {rows} x {columns}, {self.epochs:,} epochs>"


class TrainOptions(ReadOptions, total=False):
    """The defaults are those of Volz et al. (2018); `levelscope train gan --help` lists them."""

    epochs: int
    """By default 5,000, or fewer in step for more than 192 windows."""
    batch: int
    learning_rate: float
    clip: float
    critic_steps: int
    latent_size: int
    window_width: int
    window_height: int
    checkpoint_seconds: float


def train(
    levels: Levels,
    *,
    output: Path | None = None,
    checkpoint: Path | None = None,
    **options: Unpack[TrainOptions],
) -> GanModel:
    """Trains the Wasserstein DCGAN on every window of the levels.

    Args:
        levels: Paths, strings or arrays; see `read`.
        output: The model's file. Until it is written, a checkpoint lies beside it, from which the same call
            resumes.
        checkpoint: Keeps the checkpoint here instead, also at the end, so that training can go further.
    """
    protect_inputs(output, levels)
    protect_inputs(checkpoint, levels)
    corpus, rest = load(levels, options)
    model = GanModel.__new__(GanModel)
    model._native = _native.train(corpus._native, rest | {"output": output, "checkpoint": checkpoint})
    return model
