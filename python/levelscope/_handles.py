"""What `Level` and `Corpus` hold of the extension. `_levels` adds their interface."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from ._core import levels as _native
from ._game import Game

type SetParts = tuple[str, Game, list[_native.Tiles]]
type MalformedBySet = Mapping[str, list[tuple[str, str, dict[str, float | str]]]]


class LevelHandle:
    __slots__ = ("_game", "_tiles")
    _game: Game
    _tiles: _native.Tiles

    @classmethod
    def _wrap(cls, tiles: _native.Tiles, game: Game) -> Self:
        level = cls.__new__(cls)
        level._tiles, level._game = tiles, game
        return level


class CorpusHandle:
    __slots__ = ("_native",)

    def __init__(self, native: _native.Corpus) -> None:
        self._native = native

    @classmethod
    def _of(cls, sets: Iterable[SetParts], malformed: MalformedBySet | None = None) -> Self:
        native = _native.Corpus()
        for name, game, levels in sets:
            native.add_set(name, game._native, levels, (malformed or {}).get(name, []))
        return cls(native)

    def _parts(self) -> Iterator[SetParts]:
        for index, (name, game, size) in enumerate(self._native.sets()):
            yield name, Game._wrap(game), [self._native.level(index, position) for position in range(size)]

    def _get_malformed(self) -> MalformedBySet:
        sets = self._native.sets()
        return {name: self._native.malformed_samples(index) for index, (name, _, _) in enumerate(sets)}

    def _list_levels(self) -> list[LevelHandle]:
        return [LevelHandle._wrap(tiles, game) for _, game, levels in self._parts() for tiles in levels]

    def __len__(self) -> int:
        return sum(size for _, _, size in self._native.sets())
