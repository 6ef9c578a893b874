"""How alike levels are."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ._analysis_options import SimilarityOptions
from ._core import Error
from ._core import similarity as _native
from ._read import load_with_reference
from ._sources import as_one_level

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    from ._sources import LevelLike, Levels


def similar(
    levels: Levels,
    against: Levels | None = None,
    *,
    top: int | None = None,
    **options: Unpack[SimilarityOptions],
) -> pd.DataFrame:
    """`a, b, similarity` for every ordered pair, with levels named "set/level".

    Args:
        levels: Paths, strings or arrays; see `read`.
        against: The levels for `b`; by default the same ones.
        top: Only each level's nearest others, best first. This never holds the whole matrix.
        options: Above all `metric`, such as "hamming"; see `SimilarityOptions`.
    """
    corpus, others, rest = load_with_reference(levels, against, options)
    return _native.similar(corpus._native, others._native, rest | {"top": top})


def similarity_matrix(
    levels: Levels, against: Levels | None = None, **options: Unpack[SimilarityOptions]
) -> NDArray[np.float64]:
    """The values of `similar` as an array, with a row for each level in the order of `measure`."""
    corpus, others, rest = load_with_reference(levels, against, options)
    return _native.matrix(corpus._native, others._native, rest)


def similarity(a: LevelLike, b: LevelLike, **options: Unpack[SimilarityOptions]) -> float:
    """The similarity of two levels."""
    matrix = similarity_matrix(as_one_level(a), as_one_level(b), **options)
    if matrix.size != 1:
        raise Error(f"expected two levels, found {sum(matrix.shape):,}; use similarity_matrix for several")
    return float(matrix[0, 0])
