"""What does your level generator really make?

    import levelscope as ls

    table = ls.measure("levels/")                     # a data frame, with a row for each level
    ls.measure(stack, symbols="-XE", game="mario")    # the same for a NumPy array
    ls.report("levels/", reference="originals/", output="report.html")

The functions are the commands of the command line, and their keyword options are its options. Those that
they share are described by `CommonOptions`, `ReadOptions`, `AgentOptions`, `SimilarityOptions`, `PairOptions`
and `CompareOptions`. Bad input raises `Error`, a `ValueError`. `levelscope.plot` draws figures.
"""

import importlib
from typing import TYPE_CHECKING

from ._analysis_options import CompareOptions, PairOptions, SimilarityOptions
from ._batches import batches
from ._check import CheckResult, check, defects
from ._compare import compare, diff, summarize
from ._control import Control, control
from ._convert import convert, draft
from ._core import Error, __version__
from ._difficulty import Difficulty, difficulty
from ._evaluator import Evaluator
from ._game import Game
from ._levels import Corpus, Level
from ._lists import list_formats, list_games, list_metrics, list_similarities
from ._measure import Metric, measure, measure_level
from ._options import CommonOptions, ReadOptions
from ._outcome import Outcome
from ._pairs import pairs
from ._play import play
from ._play_options import AgentOptions, Simulator
from ._read import read
from ._render import Picture, render
from ._report import Report, report
from ._similar import similar, similarity, similarity_matrix
from ._tables import read_table, write_table
from ._world import Body, Button, Player, World, replay

__all__ = [
    "AgentOptions",
    "Body",
    "Button",
    "CheckResult",
    "CommonOptions",
    "CompareOptions",
    "Control",
    "Corpus",
    "Difficulty",
    "Error",
    "Evaluator",
    "Game",
    "Level",
    "Metric",
    "Outcome",
    "PairOptions",
    "Picture",
    "Player",
    "ReadOptions",
    "Report",
    "SimilarityOptions",
    "Simulator",
    "World",
    "__version__",
    "batches",
    "check",
    "compare",
    "control",
    "convert",
    "defects",
    "diff",
    "difficulty",
    "draft",
    "list_formats",
    "list_games",
    "list_metrics",
    "list_similarities",
    "measure",
    "measure_level",
    "pairs",
    "play",
    "read",
    "read_table",
    "render",
    "replay",
    "report",
    "similar",
    "similarity",
    "similarity_matrix",
    "summarize",
    "write_table",
]

# Loaded on first use, so that importing levelscope waits for neither NumPy nor Matplotlib.
_LAZY_MODULES = ("generate", "plot", "study")
_FROM_GENERATE = ("sweep", "train")

if TYPE_CHECKING:
    from . import generate as generate
    from . import plot as plot
    from . import study as study
    from .generate import sweep as sweep
    from .generate import train as train
else:

    def __getattr__(name: str) -> object:
        if name in _LAZY_MODULES:
            return importlib.import_module(f".{name}", __name__)
        if name in _FROM_GENERATE:
            return getattr(importlib.import_module(".generate", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, *_LAZY_MODULES, *_FROM_GENERATE]
