from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._types import Path
from .games import Game
from .levels import Corpus, Tiles

class MetricEvaluator:
    def __init__(
        self, game: Game, metrics: list[str], symbols: dict[int, str], options: dict[str, Any], /
    ) -> None: ...
    def of_level(self, level: Tiles, /) -> dict[str, float]: ...
    def of_array(self, array: Any, /) -> dict[str, float] | None: ...

def measure(
    source: Corpus | list[Path], metrics: list[str], options: dict[str, Any], /
) -> pd.DataFrame | Any: ...
def play(source: Corpus | list[Path], options: dict[str, Any], /) -> pd.DataFrame | None: ...
def play_level(
    level: Tiles, game: Game, options: dict[str, Any], /
) -> tuple[
    Literal["won", "unwinnable", "undecided"],
    str,
    float,
    NDArray[np.float64],
    tuple[float, float] | None,
    str,
]: ...
def metrics(games: list[Game], /) -> pd.DataFrame: ...
def replay(
    level: Tiles, game: Game, buttons: bytes, source: str, options: dict[str, Any], /
) -> pd.DataFrame: ...
