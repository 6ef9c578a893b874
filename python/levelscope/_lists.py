"""What is on offer: the tables of the `list` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._core import games, measuring, reading, similarity
from ._game import Game
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd


def list_games() -> pd.DataFrame:
    """The built-in games. `Game(name).tiles()` gives the legend of one."""
    return games.games()


def list_metrics(game: Game | Path | None = None) -> pd.DataFrame:
    """Each metric's suite, meaning, unit and source. With `game`, those that apply to it."""
    return measuring.metrics([] if game is None else [Game(game)._native])


def list_similarities() -> pd.DataFrame:
    """The metrics of `similar` and `compare`."""
    return similarity.similarities()


def list_formats() -> pd.DataFrame:
    """The formats of level files."""
    return reading.formats()
