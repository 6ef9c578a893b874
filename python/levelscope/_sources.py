"""From whatever the caller holds to a corpus: paths, strings, arrays, records, and collections of them."""

from __future__ import annotations

import errno
import itertools
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._core import Error, writing
from ._core import reading as _native
from ._game import Game
from ._handles import CorpusHandle, LevelHandle
from ._options import CommonOptions, ReadOptions
from ._records import encode_record, list_records
from ._types import Path, Symbols

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

    type LevelLike = LevelHandle | Path | Sequence[str] | ArrayLike
    type Levels = (
        CorpusHandle
        | LevelLike
        | Iterable[LevelLike | Mapping[str, Any]]
        | pd.DataFrame
        | Mapping[str, Levels]
    )

Options = Mapping[str, Any]

_COMMON = frozenset(CommonOptions.__annotations__)
_READING = frozenset(ReadOptions.__annotations__) - _COMMON
_DEFAULT_SET = "levels"
_REFERENCE_SET = "reference"


def read_with_reference(
    levels: Levels, reference: Levels | None, options: Options
) -> tuple[CorpusHandle, CorpusHandle, dict[str, Any]]:
    """Both corpora, whose game one inference settles, and the options that remain for the work on them."""
    reading = {key: value for key, value in options.items() if key in _READING and value is not None}
    rest = {key: value for key, value in options.items() if key not in _READING and key != "output"}
    common = {key: value for key, value in options.items() if key in _COMMON}
    source = exhaust_iterators(levels, _DEFAULT_SET)
    other = None if reference is None else exhaust_iterators(reference, _REFERENCE_SET)
    protect_inputs(options.get("output"), source, other, options.get("verdicts"))
    if _is_for_reader(source) and (other is None or _is_for_reader(other)):
        return *_read_together(source, other, reading | common), rest
    corpus = _read_apart(source, _DEFAULT_SET, reading | common)
    if not corpus:
        raise Error("there are no levels")
    return corpus, _read_apart(other, _REFERENCE_SET, reading | common), rest


def read_corpus(levels: Levels, options: Options) -> CorpusHandle:
    corpus, _, rest = read_with_reference(levels, None, options)
    if unknown := rest.keys() - _COMMON:
        raise TypeError(f"unexpected keyword argument: {', '.join(sorted(unknown))}")
    return corpus


def list_native_sources(levels: Levels, options: Options) -> list[Path | _native.MemorySet]:
    """The sources as the extension takes them, for a call that reads them itself."""
    source = exhaust_iterators(levels, _DEFAULT_SET)
    if isinstance(source, CorpusHandle):
        return [_known_set(*part) for part in source._parts()]
    if isinstance(source, Mapping):
        return [one for part in source.values() for one in list_native_sources(part, options)]
    return _sources(source, _DEFAULT_SET, options)


def read_one(source: LevelLike, options: Options) -> LevelHandle:
    if isinstance(source, LevelHandle) and all(options.get(key) is None for key in options.keys() - _COMMON):
        return source
    corpus = read_corpus(as_one_level(source), options)
    if len(corpus) != 1:
        raise Error(f"expected one level, found {len(corpus):,}; use levelscope.read for several")
    return corpus._list_levels()[0]


def as_one_level(source: LevelLike) -> LevelLike:
    """Where one level is expected, a list of strings is its rows and not paths."""
    return _join_rows(source, "level") if _is_rows(source) else source


def paths_of(levels: object) -> list[Path] | None:
    """The paths, if the source is nothing else."""
    items = _listed(levels)
    if not items or not all(map(_is_path, items)):
        return None
    for path in items:
        if not os.path.exists(path):
            hint = (
                "" if isinstance(path, os.PathLike) else " (for a list of rows, use levelscope.Level(rows))"
            )
            cause = os.strerror(errno.ENOENT) + (hint if len(items) > 1 else "")
            raise FileNotFoundError(errno.ENOENT, cause, os.fspath(path))
    return items


def all_paths(*sources: object) -> list[Path]:
    """Every path in the sources."""
    return [
        path
        for source in sources
        for path in (all_paths(*source.values()) if isinstance(source, Mapping) else paths_of(source) or ())
    ]


def protect_inputs(output: Path | None, *sources: object) -> None:
    """Raises Error if writing `output` would replace a level that was given by path."""
    if output is not None:
        writing.refuse_to_replace_input(output, all_paths(*sources))


def legend(symbols: Any) -> dict[int, str]:
    """The symbol of each integer. A dictionary may map either way."""
    if isinstance(symbols, Mapping) and all(isinstance(key, str) for key in symbols):
        symbols = {number: symbol for symbol, number in symbols.items()}
    entries = (
        symbols.items() if isinstance(symbols, Mapping) else enumerate(() if symbols is None else symbols)
    )
    by_id = {operator.index(number): symbol for number, symbol in entries}
    if not all(isinstance(symbol, str) and symbol for symbol in by_id.values()):
        raise TypeError(f"symbols: expected a string for each integer, found {symbols!r}")
    return by_id


def native_options(options: Options) -> dict[str, Any]:
    """The options with those for reading in the forms that the extension takes."""
    native = {key: value for key, value in options.items() if key != "symbols" and value is not None}
    if "game" in native:
        native["game"] = [
            game._native if isinstance(game, Game) else os.fspath(game) for game in _listed(native["game"])
        ]
    if "layer" in native:
        native["layer"] = [str(layer) for layer in _listed(native["layer"])]
    for size in native.keys() & {"rooms", "window"}:
        native[size] = "x".join(map(str, _listed(native[size])))
    return native


def require_legend(kind: str, game: Game, symbols: Symbols | None) -> None:
    """Refuses bare integers for a game of characters, in which 1 and 2 may well be other tiles."""
    if symbols is None and kind not in "SU" and not game._native.takes_ids():
        raise Error(
            f"the array holds numbers, but {game.name} is written in characters; say what each number "
            'stands for, as in symbols="-XE" for 0, 1 and 2'
        )


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _is_path(source: object) -> bool:
    return isinstance(source, os.PathLike) or (isinstance(source, str) and "\n" not in source)


def _is_failed_answer(item: object) -> bool:
    """Whether a string of one line, among levels, is words or nothing rather than a path."""
    return isinstance(item, str) and (not item or " " in item) and not os.path.exists(item)


def _is_array(source: Any) -> bool:
    """Not a flat array of strings or objects, which is a list of paths or levels."""
    dimensions = getattr(source, "ndim", 0)
    return dimensions > 1 or (dimensions == 1 and getattr(source.dtype, "kind", "i") not in "OUT")


def _is_rows(source: Any) -> bool:
    """Whether this is a list of strings, none of several lines."""
    return (
        isinstance(source, list | tuple)
        and len(source) > 0
        and all(isinstance(row, str) and "\n" not in row[:-1] for row in source)
    )


def _join_rows(rows: Any, location: str) -> str:
    if not any(rows):
        raise Error(f"{location}: the rows are empty")
    return "".join(row.removesuffix("\n") + "\n" for row in rows)


def _is_one_grid(items: Sequence[Any]) -> bool:
    """Whether a list is one level cell by cell, as from `array.tolist()`, and not a list of levels."""
    row = items[0]
    if (
        isinstance(row, str | LevelHandle | os.PathLike | Mapping)
        or not hasattr(row, "__len__")
        or len(row) == 0
    ):
        return False
    return all(
        len(cell) == 1 if isinstance(cell, str) else getattr(cell, "ndim", hasattr(cell, "__len__")) == 0
        for cell in row
    )


def _is_read(source: object) -> bool:
    return isinstance(source, CorpusHandle) or all(isinstance(item, LevelHandle) for item in _listed(source))


def exhaust_iterators(source: Any, name: str = _DEFAULT_SET) -> Any:
    """The source with generators run out, so that it can be looked at twice."""
    if isinstance(source, Mapping):
        if not source:
            raise Error("there are no levels")
        keys: dict[str, object] = {}
        for key in source:
            if (first := keys.setdefault(str(key), key)) is not key:
                raise Error(f"the keys {first!r} and {key!r} would name the same set; rename one")
        return {text: _exhaust_set(source[key], text) for text, key in keys.items()}
    return _exhaust_set(source, name)


def _exhaust_set(source: Any, name: str) -> CorpusHandle | list[Any]:
    return source if isinstance(source, CorpusHandle) else _items(source, name)


def _is_for_reader(source: Any) -> bool:
    """Not levels that have their game already, nor paths under a name that is not their directory's."""
    if isinstance(source, Mapping):
        return not any(_is_read(levels) or paths_of(levels) for levels in source.values())
    return not _is_read(source)


def _read_together(levels: Any, reference: Any, options: Options) -> tuple[CorpusHandle, CorpusHandle]:
    sources = _sources(levels, _DEFAULT_SET, options)
    others = [] if reference is None else _sources(reference, _REFERENCE_SET, options)
    corpus, rest = _native.read(sources, others, native_options(options))
    return CorpusHandle(corpus), CorpusHandle(rest)


def _read_apart(source: Any, name: str, options: Options) -> CorpusHandle:
    if source is None:
        return CorpusHandle._of([])
    if _is_for_reader(source):
        return CorpusHandle(_native.read(_sources(source, name, options), [], native_options(options))[0])
    if isinstance(source, Mapping):
        parts = {key: _read_apart(part, key, options) for key, part in source.items()}
        return CorpusHandle._of(
            [_as_one_set(key, part._list_levels()) for key, part in parts.items()],
            {key: [*itertools.chain(*part._get_malformed().values())] for key, part in parts.items()},
        )
    corpus = source if isinstance(source, CorpusHandle) else CorpusHandle._of([_as_one_set(name, source)])
    if not corpus or not options.keys() - _COMMON - {"symbols"}:
        return corpus
    again = CorpusHandle(
        _native.read([_known_set(*part) for part in corpus._parts()], [], native_options(options))[0]
    )
    malformed = corpus._get_malformed()
    return CorpusHandle._of(again._parts(), malformed) if any(malformed.values()) else again


def _as_one_set(name: str, levels: Iterable[LevelHandle]) -> tuple[str, Game, list[Any]]:
    """Levels keep their names if these differ, and are otherwise named by position."""
    levels = list(levels)
    games = {level._game for level in levels}
    if len(games) > 1:
        found = " and ".join(sorted(game.name for game in games))
        raise Error(f"{name}: a set has one game, but these levels are of {found}; give a dictionary of sets")
    tiles = [level._tiles for level in levels]
    if len({level.name for level in tiles}) < len(tiles):
        tiles = [level.renamed(str(position)) for position, level in enumerate(tiles)]
    return name, levels[0]._game, tiles


def _sources(source: Any, name: str, options: Options) -> list[Path | _native.MemorySet]:
    if isinstance(source, Mapping):
        return [_memory_set(key, items, options) for key, items in source.items()]
    paths = paths_of(source)
    return [*paths] if paths else [_memory_set(name, source, options)]


def _items(source: Any, name: str) -> list[Any]:
    """The source as a list in which each item is a path, a level, a stack or a record."""
    if records := list_records(source):
        return records
    if "level" in getattr(source, "columns", ()):
        raise TypeError(f"{name}: expected levels, found a table about them")
    if isinstance(source, str | os.PathLike | LevelHandle) or _is_array(source):
        return [source]
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise TypeError(f"{name}: expected paths, strings or arrays, found {type(source).__name__}")
    items = list(source)
    if not items:
        raise Error(f"{name}: there are no levels")
    are_lines = _is_rows(items) and all(row.endswith("\n") for row in items[:-1]) and "\n" in items[0]
    return [items] if are_lines or _is_one_grid(items) else items


def _known_set(name: str, game: Game, levels: list[Any]) -> _native.MemorySet:
    memory = _native.MemorySet(name)
    memory.set_game(game._native)
    for level in levels:
        memory.add_level(level)
    return memory


def _memory_set(name: str, items: list[Any], options: Options) -> _native.MemorySet:
    memory = _native.MemorySet(name)
    symbols, game = options.get("symbols"), options.get("game")
    by_id = legend(symbols)
    is_one_game = isinstance(game, Game) or (_is_path(game) and "=" not in str(game))
    game = Game(game) if is_one_game else None  # type: ignore[arg-type]
    for position, item in enumerate(items):
        location = name if len(items) == 1 else f"{name}[{position}]"
        if isinstance(item, LevelHandle):
            memory.add_level(item._tiles.renamed(str(position)))
        elif isinstance(item, Mapping):
            memory.add_text(encode_record(item))
        elif _is_path(item) and not _is_failed_answer(item):
            raise Error(
                f"{location}: {item!r} reads as a path, among levels; give each kind a key in a dictionary"
            )
        elif isinstance(item, str) or _is_rows(item):
            memory.add_text(item if isinstance(item, str) else _join_rows(item, location))
        else:
            array = _as_array(item, location)
            if game is not None:
                require_legend(array.dtype.kind, game, symbols)
            memory.add_array(array, {} if array.dtype.kind in "SU" else by_id, location)
    return memory


def _as_array(item: Any, location: str) -> Any:
    import numpy as np

    try:
        array = np.asarray(item)
    except ValueError as error:
        raise Error(f"{location}: the rows differ in length") from error
    return np.array(array.tolist()) if array.dtype.kind in "OT" else array
