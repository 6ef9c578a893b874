"""Whether levels can be won."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, overload

from ._core import measuring as _native
from ._measure import streamed
from ._play_options import PlayOptions
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd

    from ._sources import Levels


@overload
def play(levels: Levels, *, output: None = None, **options: Unpack[PlayOptions]) -> pd.DataFrame: ...
@overload
def play(levels: Levels, *, output: Path, **options: Unpack[PlayOptions]) -> None: ...
def play(
    levels: Levels, *, output: Path | None = None, **options: Unpack[PlayOptions]
) -> pd.DataFrame | None:
    """A row for each level: `set, level, verdict, reason, playability`, run statistics and `buttons`.

    `won` comes with buttons that `replay` to a win, `unwinnable` is proved, and all else is `undecided`.
    For one level and its route, use `Level.play`.

    Args:
        levels: Paths, strings or arrays; see `read`.
        output: A CSV or JSON file that gets the table instead. Paths are then read, played and written a
            batch at a time, in bounded memory.
    """
    return _native.play(*streamed(levels, {**options, "output": output}))
