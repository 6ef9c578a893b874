"""The result of playing one level."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._core import measuring as _native
from ._handles import LevelHandle

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Outcome(NamedTuple):
    """What playing one level showed. Positions are (x, y) in cells, from the level's top left corner."""

    verdict: Literal["won", "unwinnable", "undecided"]
    reason: str
    """What stopped the player, and where."""
    playability: float
    """1 if won, else the share of the way that the player got."""
    route: NDArray[np.float64]
    """The middle of the player, with a row for each step."""
    stop: tuple[float, float] | None
    """Where the player was stopped, unless won."""
    buttons: str
    """The best run, as `replay` takes it."""

    def __repr__(self) -> str:
        return f"<Outcome {self.verdict}{', ' + self.reason if self.reason else ''}>"


def play_level(level: LevelHandle, options: Mapping[str, Any]) -> Outcome:
    return Outcome(*_native.play_level(level._tiles, level._game._native, dict(options)))
