from typing import Any

from .games import Game
from .levels import Corpus, Tiles

def render(corpus: Corpus, options: dict[str, Any], /) -> bytes: ...
def draw(level: Tiles, game: Game, tile_size: int, /) -> bytes: ...
