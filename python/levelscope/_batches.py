"""More levels than fit in memory, a batch at a time."""

from __future__ import annotations

import atexit
import itertools
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from ._core import Error
from ._core import reading as _native
from ._game import Game
from ._levels import Corpus, Level
from ._options import ReadOptions
from ._progress import Reporter
from ._read import read
from ._sources import native_options, paths_of
from ._types import Path

if TYPE_CHECKING:
    from ._sources import Levels


def batches(levels: Levels, size: int = 10_000, **options: Unpack[ReadOptions]) -> Iterator[Corpus]:
    """Yields the levels of `read` in the same order, as corpora of at most `size`, in bounded memory.

    Args:
        levels: Paths, or any iterable of levels: a generator, even an endless one, or a memory-mapped stack.
            Those are numbered from 0 through all batches. Without `game`, all are read as the game
            that the first batch is inferred to be, and a later symbol that it lacks is an error.
        size: The most levels in a batch.
    """
    if size < 1:
        raise Error(f"size is {size}; a batch holds at least one level")
    if paths := paths_of(levels):
        return _from_disk(paths, size, options)
    if isinstance(levels, Corpus | Level | Mapping | str) or getattr(levels, "ndim", 0) == 2:
        return _slices(read(levels, **options), size)
    return _from_iterable(levels, size, options)


def _slices(corpus: Corpus, size: int) -> Iterator[Corpus]:
    for start in range(0, len(corpus), size):
        yield corpus if len(corpus) <= size else corpus[start : start + size]


def _from_iterable(levels: Any, size: int, options: ReadOptions) -> Iterator[Corpus]:
    remaining, numbers = iter(levels), itertools.count()
    reader = _OneGameReader(options)
    while items := list(itertools.islice(remaining, size)):
        batch = reader.read(items)
        parts = [
            (name, game, [one.renamed(str(next(numbers))) for one in tiles])
            for name, game, tiles in batch._parts()
        ]
        yield Corpus._of(parts, batch._get_malformed())


class _OneGameReader:
    """Reads the batches of a stream as one game: the one named, or else that of the first batch."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._game: Game | None = None
        self._first_symbols: set[str] = set()

    def read(self, items: list[Any]) -> Corpus:
        if self._options.get("game") is not None:
            return read(items, **self._options)
        have_games = all(isinstance(item, Level) for item in items)
        batch = read(items, **(self._options | {"game": None if have_games else self._game}))
        parts = list(batch._parts())
        symbols = {symbol for _, _, levels in parts for level in levels for symbol in level.symbols}
        if self._game is None:
            self._game, self._first_symbols = parts[0][1], symbols
        start = f"the first levels of the stream are of the game {self._game.name}"
        remedy = "name the game of all with game="
        for _, game, _ in parts:
            if game != self._game:
                raise Error(f"{start}, but later ones are of {game.name}; {remedy}")
        for symbol in sorted(symbols - self._first_symbols):
            if not have_games and not self._game._native.knows(symbol):
                raise Error(f"{start}, which lacks the symbol {symbol!r} of a later one; {remedy}")
        return batch


class _Abandoned(Exception):
    """Unwinds the reader once no more batches are requested."""


class _Reader:
    """The library pushes batches, so its thread waits after each until the next is requested."""

    def __init__(self, paths: list[Path], size: int, options: ReadOptions) -> None:
        import queue
        import threading

        self.results: queue.SimpleQueue[Corpus | BaseException | None] = queue.SimpleQueue()
        self.go_on = threading.Semaphore(0)
        self._is_stopped = False
        self._reporter = Reporter(options.get("quiet"), options.get("progress"))
        arguments = (paths, size, native_options(options) | {"progress": self._progress})
        self._thread = threading.Thread(
            target=self._run, args=arguments, name="levelscope reader", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        self._is_stopped = True
        self.go_on.release()
        self._thread.join()

    def _run(self, paths: list[Path], size: int, options: dict[str, Any]) -> None:
        try:
            _native.stream(paths, size, self._hand_over, options)
            self.results.put(None)
        except BaseException as error:
            self.results.put(error)

    def _progress(self, task: str, done: int, total: int) -> None:
        if self._is_stopped:
            raise _Abandoned
        self._reporter.progress(task, done, total)

    def _hand_over(self, batch: Any) -> None:
        self.results.put(Corpus(batch))
        self.go_on.acquire()
        if self._is_stopped:
            raise _Abandoned


def _from_disk(paths: list[Path], size: int, options: ReadOptions) -> Iterator[Corpus]:
    reader = _Reader(paths, size, options)
    atexit.register(reader.stop)  # Python would otherwise end the thread in the middle of C++.
    try:
        while (result := reader.results.get()) is not None:
            if isinstance(result, BaseException):
                raise result
            yield result
            del result
            reader.go_on.release()
    finally:
        atexit.unregister(reader.stop)
        reader.stop()
