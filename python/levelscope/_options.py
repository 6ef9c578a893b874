"""The keyword options that many functions share. They are the command line's, with `_` for `-`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from ._types import Path, Symbols

if TYPE_CHECKING:
    from ._game import Game


class CommonOptions(TypedDict, total=False):
    """Taken by every function that may work for long."""

    seed: int
    """The same input, options and seed give the same result. By default 0."""
    threads: int
    """By default every core. Results never depend on it."""
    quiet: bool
    """Hides the progress bar, and the notes that otherwise go to the logger `levelscope`."""
    progress: bool | Callable[[str, int, int], object]
    """Forces the bar on or off, or is called with (task, done, total). An exception cancels the work."""


class ReadOptions(CommonOptions, total=False):
    """Taken by every function that takes levels."""

    game: Game | Path | Sequence[Game | Path] | None
    """A built-in game's name, a game file or a `Game`. By default it is inferred."""
    symbols: Symbols | None
    """What the integers of an array stand for: with "-X", 0 is `-` and 1 is `X`."""
    layer: str | int | Sequence[str | int]
    """A map's layers, or a file's arrays or fields, by name or by number from 1."""
    tile_size: int
    """Pixels along a tile of a PNG. By default it is found."""
    transpose: bool
    """Swaps rows and columns, before any cutting."""
    rooms: str | tuple[int, int]
    """Cuts each level into rooms of (rows, columns), leaving out the void between them."""
    window: str | int | tuple[int, int]
    """Cuts each level into sliding windows of (rows, columns), or of so many columns at full height."""
    stride: int
    """Cells from one window to the next."""
    join_world: bool
    """Lays out the levels of each LDtk or Tiled world as one level."""
    skip_bad: bool
    """Continues without malformed samples and unreadable files; `Corpus.malformed_samples` lists them."""
    strict: bool
    """Refuses any repair of a sample, such as padding a row or dropping text."""


def names(given: str | Sequence[Any] | None) -> list[Any]:
    """A list from a sequence, or from names with commas between them as on the command line."""
    if isinstance(given, str):
        return [name.strip() for name in given.split(",")]
    return [] if given is None else list(given)


def wrong_type(name: str, value: object, expected: str) -> str:
    """The message for an option that the extension cannot convert. `expected` is nanobind's description."""
    kinds = {"bool": "True or False", "int": "a whole number", "float": "a number", "str": "a string"}
    description = kinds.get(expected.removesuffix(" | None"), "another kind of value")
    if description == kinds["int"] and isinstance(value, int):
        return f"{name}: {value} is out of range"
    return f"{name}: expected {description}, found {value!r}"
