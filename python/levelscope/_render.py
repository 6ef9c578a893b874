"""Images of levels."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Unpack

from ._core import Error, images, writing
from ._play_options import PlayOptions
from ._read import load
from ._types import Path

if TYPE_CHECKING:
    from ._sources import Levels


class Picture(bytes):
    """The bytes of a PNG file. A notebook shows them as the image."""

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return f"<Picture: a PNG of {len(self):,} bytes>"


def render(
    levels: Levels,
    *,
    output: Path | None = None,
    scale: int | None = None,
    plain: bool = False,
    route: bool = True,
    defects: bool = True,
    limit: int | None = None,
    **options: Unpack[PlayOptions],
) -> Picture:
    """Draws one level, or several on a sheet with their names and verdicts.

    Args:
        levels: Paths, strings or arrays; see `read`.
        output: A PNG file to write as well.
        scale: Pixels along a cell. By default 16, or fewer where the image would be too large.
        plain: Only a square of colour for each cell: no shapes, route or frames.
        route: Plays each level whose game allows it, and draws the route and where it failed.
        defects: Frames the defects.
        limit: Of more levels than this, evenly spaced ones are drawn.
    """
    if output is not None and os.path.splitext(output)[1].lower() not in ("", ".png"):
        raise Error(f"{os.fspath(output)}: render writes PNG; end the name in .png")
    file = None if output is None else writing.OutputFile(output)
    corpus, rest = load(levels, {**options, "output": output})
    rest |= {"scale": scale, "plain": plain, "limit": limit}
    rest |= {"route": route and not plain, "defects": defects and not plain}
    png = images.render(corpus._native, rest)
    if file:
        file.finish(png)
    return Picture(png)
