"""Other alphabets and formats, and the first draft of a game file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Unpack

from ._core import writing as _native
from ._game import Game
from ._levels import Corpus
from ._options import ReadOptions
from ._read import load
from ._sources import all_paths, list_native_sources, native_options
from ._types import Path

if TYPE_CHECKING:
    from ._sources import Levels


def convert(
    levels: Levels,
    *,
    to: Game | Path | None = None,
    output: Path | None = None,
    format: Literal["text", "json", "npy", "tmx"] | None = None,
    replace: bool = False,
    **options: Unpack[ReadOptions],
) -> Corpus:
    """The levels in another alphabet, or written to disk, or both.

    Args:
        levels: Paths, strings or arrays; see `read`.
        to: Another alphabet of the same game. A note names the tiles that it lacks, and what they became.
        output: A directory, with one inside for each set if there are several; or one file, by its extension.
        format: Of the files in a directory. By default text, or JSON where a symbol has several characters.
        replace: Whether files of the same names that the directory holds may change.
    """
    levels = list(levels) if isinstance(levels, Iterator) else levels
    corpus, rest = load(levels, options)
    if to is not None:
        corpus = Corpus(_native.translate(corpus._native, Game(to)._native, rest))
    if output is not None:
        _native.write_levels(
            corpus._native, output, all_paths(levels), rest | {"format": format, "replace": replace}
        )
    return corpus


def draft(levels: Levels, name: str = "my-game", **options: Unpack[ReadOptions]) -> str:
    """The text of a game file with a tile for each symbol of the levels, for you to check and complete.

    Names, colours and roles come from the editor's project, or from a VGLC legend among or beside the paths.
    """
    return _native.draft(list_native_sources(levels, options), name, native_options(options))
