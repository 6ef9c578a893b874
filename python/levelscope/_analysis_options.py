"""The keyword options of functions that compare levels, sets or metrics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from ._options import CommonOptions
from ._play_options import PlayOptions
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike


class SimilarityOptions(PlayOptions, total=False):
    """Taken by every function that compares levels. Of the similarities, only "gameplay" solves them."""

    metric: Path | None
    """A name from `list_similarities`, or a directory with an ONNX encoder; by default "perceptual"."""
    weights: pd.DataFrame | Path | None
    """For the metric "perceptual", from `study.fit`."""
    images: Path | None
    """A directory of screenshots, as LEVEL.png or SET/LEVEL.png, for "perceptual" and image encoders."""
    greyscale: bool
    """Shows an image encoder the images without colour."""
    embeddings: ArrayLike | pd.DataFrame | Path | None
    """Vectors of your own, compared by cosine: a table with a `level` column, or an array with a row for each
    level, those of `against` or `reference` last."""


class PairOptions(CommonOptions, total=False):
    """Taken by `pairs`, and for the choice of the axes by the functions that take `CompareOptions`."""

    fitness: str | None
    """The column that should be independent of the axes: by default playability, if present; "" for none."""
    columns: str | Sequence[str] | None
    """The candidate axes; by default all other numeric columns."""
    bins: int
    """Cells along each axis of the grid. By default 20."""
    grid: Literal["full", "robust"]
    """With "robust" it spans the 1st to the 99th percentile, so that outliers cannot squeeze it."""
    cell_fitness: Literal["mean", "best"]
    """Whether a cell has the mean fitness of its levels, as by default, or the best."""
    dependence: Literal["spearman", "information"]
    """The second also sees dependence that is not monotonic."""


class CompareOptions(SimilarityOptions, PairOptions, total=False):
    """Taken by `compare`, `check`, `report`, `summarize` and `Evaluator`."""

    x: str
    """With `y`, the axes of the range grid; by default the best pair that nearly all levels have."""
    y: str
    x_range: tuple[float, float]
    """Fixed bounds of the x axis."""
    y_range: tuple[float, float]
    bounds: Literal["all", "reference"]
    """Which levels choose the grid's axes and bounds, and the scales of the energy distance."""
    sample_size: int | None
    """How many levels the scores that depend on size are taken at."""
    near_duplicate: float
    """How far near duplicates may differ."""
    pattern: str | int
    """The size of the tile patterns in `pattern_kl`, such as "2x3"."""
    neighbours: int
    """The k of precision and coverage."""
    permutations: int
    """For the test of the energy distance."""
    min_copy: int
    """The length from which a copied stretch counts as copying."""
    whole_levels: bool
    """Compares levels of unequal size as they are, not by windows of equal size."""
    no_play: bool
    """Skips solving, and with it the won share and the default metrics that need an agent."""
