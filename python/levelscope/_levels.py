"""Levels and corpora that have been read, with their games."""

from __future__ import annotations

import bisect
import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

from ._core import Error, images
from ._core import levels as _native
from ._game import Game
from ._handles import CorpusHandle, LevelHandle
from ._outcome import Outcome, play_level
from ._sources import legend, read_one

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from ._options import ReadOptions
    from ._play_options import AgentOptions
    from ._sources import LevelLike
    from ._types import Symbols

_NOTEBOOK_PIXELS = 2400


class Level(LevelHandle):
    """A rectangle of symbols and the game that gives them meaning. It never changes.

    `source` is a path, a string with a line for each row, a list of rows, or a 2-D array:

        Level("levels/castle.txt")
        Level(["----", "XX-X"], game="mario")
        Level(np.array([[0, 0], [1, 1]]), symbols="-X", game="mario")

    Levels are equal if their games and cells are, whatever their names.
    """

    __slots__ = ()

    def __init__(self, source: LevelLike, *, name: str | None = None, **options: Unpack[ReadOptions]) -> None:
        level = read_one(source, options)
        self._game = level._game
        self._tiles = level._tiles if name is None else level._tiles.renamed(name)

    @property
    def name(self) -> str:
        """A file's stem, or the level's position among those given in memory."""
        return self._tiles.name

    @property
    def game(self) -> Game:
        """The game that the symbols are read as."""
        return self._game

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._tiles.width

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._tiles.height

    @property
    def text(self) -> str:
        """The symbols, with a line for each row."""
        return self._tiles.text()

    @property
    def fields(self) -> dict[str, float | str]:
        """The other fields of the level's record, such as `prompt`, or an editor level's `title`."""
        return self._tiles.fields()

    def array(self, symbols: Symbols | None = None) -> NDArray[Any]:
        """The cells as rows x columns: strings, or with `symbols` the integers that stand for them."""
        import numpy as np

        palette, cells = self._tiles.symbols, self._tiles.cells()
        if symbols is None:
            return np.array(palette)[cells]
        ids = {symbol: number for number, symbol in reversed(legend(symbols).items())}
        if lacking := [palette[used] for used in np.unique(cells) if palette[used] not in ids]:
            raise Error(f"{self.name}: the level holds {lacking}, which `symbols` lacks")
        return np.array([ids.get(symbol, 0) for symbol in palette])[cells]

    def play(self, **options: Unpack[AgentOptions]) -> Outcome:
        """Plays this level, and gives the verdict with the route."""
        return play_level(self, options)

    def png(self) -> bytes:
        """An image of the tiles alone. `render` also draws the route."""
        tile_size = max(1, min(16, _NOTEBOOK_PIXELS // max(self.width, self.height)))
        return images.draw(self._tiles, self._game._native, tile_size)

    _repr_png_ = png

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        return self._game == other._game and self.array().tolist() == other.array().tolist()

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Level._wrap, (self._tiles, self._game)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Level {self.name}: {self.height} x {self.width}, {self._game.name}>"


class Corpus(CorpusHandle, Sequence[Level]):
    """Sets of levels, as `read` gives them. It is a sequence of its levels, in the order of a table's rows.

    `corpus[3]` and `corpus["set/level"]` are levels. A slice, a list of positions or of such names, a mask
    or rows of a table give a corpus, whose levels keep their names and are grouped by their sets:

        corpus[table["verdict"] == "won"]
        corpus[table.nlargest(5, "leniency")]
    """

    __slots__ = ("_rows_by_name", "_sets", "_starts")

    def __init__(self, native: _native.Corpus) -> None:
        if not isinstance(native, _native.Corpus):
            raise TypeError("a corpus is made by levelscope.read")
        super().__init__(native)
        sets = native.sets()
        self._sets = [(name, Game._wrap(game)) for name, game, _ in sets]
        self._starts = list(itertools.accumulate((size for _, _, size in sets), initial=0))
        self._rows_by_name: dict[str, int] = {}

    @property
    def sets(self) -> dict[str, Corpus]:
        """Each set by name, as a corpus of its own."""
        return {
            name: self[self._starts[index] : self._starts[index + 1]]
            for index, (name, _) in enumerate(self._sets)
        }

    def table(self) -> pd.DataFrame:
        """The columns `set` and `level`, for your own to be added to."""
        return self._native.table()

    def array(self, symbols: Symbols | None = None) -> NDArray[Any]:
        """The cells as levels x rows x columns, like `Level.array`. All levels must have one size."""
        import numpy as np

        if not self:
            raise Error("the corpus has no levels, so it has no array")
        levels = list(self)
        sizes = [(level.height, level.width) for level in levels]
        if (other := next((row for row, size in enumerate(sizes) if size != sizes[0]), None)) is not None:
            names = self._native.full_names()
            first, second = (f"{names[row]} is {sizes[row][0]} x {sizes[row][1]}" for row in (0, other))
            raise Error(
                f"an array needs levels of one size, but {first} and {second}; "
                "select levels of one size, or cut them with window="
            )
        return np.stack([level.array(symbols) for level in levels])

    def malformed_samples(self) -> pd.DataFrame:
        """A row for each sample that `skip_bad` left out: `set, level, reason`, then its record's fields."""
        import pandas as pd

        rows = [
            fields | {"set": name, "level": sample, "reason": reason}
            for name, samples in self._get_malformed().items()
            for sample, reason, fields in samples
        ]
        columns = dict.fromkeys(itertools.chain(("set", "level", "reason"), *rows))
        return pd.DataFrame(rows, columns=list(columns))

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, key: int | str) -> Level: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: slice | Iterable[int] | Iterable[str] | pd.DataFrame) -> Corpus: ...
    def __getitem__(self, key: Any) -> Level | Corpus:
        if isinstance(key, str):
            return self[self._find_row(key)]
        if isinstance(key, slice):
            return self._select(range(len(self))[key])
        if isinstance(key, Iterable):
            return self._select(self._rows(key))
        index, position = self._locate_row(key)
        return Level._wrap(self._native.level(index, position), self._sets[index][1])

    def _rows(self, key: Any) -> list[int]:
        import numpy as np

        if hasattr(key, "columns"):
            key = key["set"].astype(str) + "/" + key["level"].astype(str)
        elif hasattr(key, "iloc") and key.dtype.kind == "b":
            if len(key) != len(self):
                raise IndexError(
                    f"the mask has {len(key):,} rows for {len(self):,} levels; to choose by another table, "
                    "give its rows, as in corpus[table[mask]]"
                )
            if key.index.dtype.kind == "i":
                key = key.sort_index()  # A sorted table still has the rows' positions as its index.
            elif list(key.index.names) == ["set", "level"]:
                return self._rows(key.index[key].to_frame())
        items = [self._find_row(item) if isinstance(item, str) else item for item in key]
        return list(np.arange(len(self))[items].tolist())

    def _locate_row(self, row: int) -> tuple[int, int]:
        if not -len(self) <= operator.index(row) < len(self):
            raise IndexError(f"there is no level {row} among {len(self)}")
        row %= len(self)
        index = bisect.bisect_right(self._starts, row) - 1
        return index, row - self._starts[index]

    def _find_row(self, full_name: str) -> int:
        if not self._rows_by_name:
            self._rows_by_name = {name: row for row, name in enumerate(self._native.full_names())}
        if full_name not in self._rows_by_name:
            raise KeyError(
                f"there is no level {full_name!r}; levels are named 'set/level', and `sets` has the sets"
            )
        return self._rows_by_name[full_name]

    def _select(self, rows: Iterable[int]) -> Corpus:
        return Corpus(self._native.select(list(rows)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus._of, (list(self._parts()), self._get_malformed())

    def __repr__(self) -> str:
        sizes = (end - start for start, end in itertools.pairwise(self._starts))
        sets = (
            f"{name} ({size:,}, {game.name})" for (name, game), size in zip(self._sets, sizes, strict=True)
        )
        return f"<Corpus: {', '.join(sets) or 'empty'}>"
