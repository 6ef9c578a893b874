"""Games: what the symbols of a level mean."""

from __future__ import annotations

import functools
import os
from typing import TYPE_CHECKING, Any

from ._core import games

if TYPE_CHECKING:
    import pandas as pd

    from ._types import Path


class Game:
    """One alphabet of one game: its tiles, their symbols and roles, and how the player moves.

    `Game("mario")` is built in, and `Game("cave.toml")` reads a game file. A pickled game carries its
    file's text, so another machine needs no copy of the file.
    """

    __slots__ = ("_native",)
    _native: games.Game

    def __init__(self, name_or_path: Game | Path) -> None:
        if isinstance(name_or_path, Game):
            self._native = name_or_path._native
        else:
            self._native = games.load(os.fspath(name_or_path))

    @staticmethod
    def parse(toml: str) -> Game:
        """Makes a game from the text of a game file."""
        return _parse(toml)

    @classmethod
    def _wrap(cls, native: games.Game) -> Game:
        game = cls.__new__(cls)
        game._native = native
        return game

    @property
    def name(self) -> str:
        """The name that `list_games` and notes use."""
        return self._native.name

    def tiles(self) -> pd.DataFrame:
        """The legend: `tile, symbols, roles, color`."""
        return games.tiles(self._native)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._native.source == other._native.source

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _parse, (self._native.source,)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"


@functools.lru_cache(maxsize=64)
def _parse(toml: str) -> Game:
    return Game._wrap(games.parse(toml))
