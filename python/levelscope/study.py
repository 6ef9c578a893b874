"""Human similarity studies after Berns et al. (2024), and the metrics that are judged by them.

Judgements are a data frame or file with the columns `reference, chosen, other` and optionally `participant`
and `condition`; an N x 3 array of indices; a directory of such files; a list of any of these; or a dictionary
of data frames and arrays by condition. With several conditions, results start with a `condition` column.
"""

from __future__ import annotations

import os
import pathlib
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from ._core import Error, writing
from ._core import study as _native
from ._difficulty import DifficultyStudy
from ._difficulty import study_difficulty as difficulty
from ._levels import Corpus
from ._options import CommonOptions, ReadOptions, names
from ._play_options import AgentOptions
from ._read import load, load_with_reference
from ._sources import as_one_level, protect_inputs
from ._types import Path

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

    from ._sources import LevelLike, Levels

    type Table = pd.DataFrame | Path
    type Judgements = Table | ArrayLike | Sequence[Table] | Mapping[str, pd.DataFrame | ArrayLike]

__all__ = [
    "DifficultyStudy",
    "JudgementOptions",
    "checks",
    "design",
    "difficulty",
    "dimensions",
    "elbow",
    "embed",
    "explain",
    "fetch_model",
    "fit",
    "list_models",
    "model_vectors",
    "score",
    "select",
    "test",
]


class JudgementOptions(ReadOptions, total=False):
    """Taken by every function that takes judgements."""

    condition: str
    """Uses only this condition."""
    max_failed_checks: int
    """Leaves out the participants who failed more check questions than this."""


class ScoreOptions(JudgementOptions, AgentOptions, total=False):
    """The solver's options are for the similarity "gameplay"."""


def select(
    levels: Levels,
    n: int = 17,
    *,
    metric: str | None = None,
    weights: Table | None = None,
    images: Path | None = None,
    greyscale: bool = False,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """`set, level, x, y`: `n` distinct levels that represent the rest, and their places on a t-SNE map.

    `metric`, `weights` and `images` are as in `similar`. `greyscale` hides palettes from an encoder.
    """
    corpus, rest = load(levels, options)
    rest |= {"n": n, "metric": metric, "weights": weights, "images": images, "greyscale": greyscale}
    return _native.select(corpus._native, rest)


def design(
    levels: Levels,
    output: Path | None = None,
    *,
    stimuli: Table | None = None,
    images: Path | None = None,
    conditions: str | Sequence[str] | None = None,
    participants: int | None = None,
    questions: int | None = None,
    checks: int = 3,
    title: str | None = None,
    introduction: str | None = None,
    submit: str | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Deals balanced triplets: `participant, condition, trial, reference, left, right, check`.

    Args:
        levels: Paths, strings or arrays; see `levelscope.read`.
        output: A new directory for survey.html, triplets.csv and stimuli/.
        stimuli: The levels to show, as from `select`; by default all.
        images: A directory of screenshots, as LEVEL.png or SET/LEVEL.png.
        conditions: "pattern", "image" or both, in the order of showing; by default "image" with `images`.
        participants: By default enough for five answers to every triplet.
        questions: For each participant in each condition; by default 25.
        checks: Further questions, in which one option is the reference itself.
        title: The survey's heading.
        introduction: Text to show first, such as a consent statement.
        submit: An address to which the survey posts each participant's file.
    """
    corpus, rest = load(levels, options)
    rest |= {"stimuli": stimuli, "images": images, "conditions": names(conditions), "checks": checks}
    rest |= {"participants": participants, "questions": questions}
    rest |= {"title": title, "introduction": introduction, "submit": submit}
    return _native.design(corpus._native, output, rest)


def checks(judgements: Judgements, **options: Unpack[JudgementOptions]) -> pd.DataFrame:
    """`participant, checks, failed, excluded`: who failed how many check questions."""
    return _load(judgements, None, options)[0].checks()


def embed(
    judgements: Judgements,
    levels: Levels | None = None,
    *,
    dims: int = 4,
    starts: int = 10,
    table: Literal["points", "stability"] = "points",
    **options: Unpack[JudgementOptions],
) -> pd.DataFrame:
    """`level, d1, d2...`: the perceptual space, by t-STE from the best of several random starts.

    With `levels`, indices are replaced by names. `table="stability"` gives a row for each start instead, the
    best first: `start, loss, iterations, violated, correlation`.
    """
    collected, corpus, rest = _load(judgements, levels, options)
    return _native.embed(collected, corpus._native, rest | {"dims": dims, "starts": starts, "table": table})


def elbow(
    judgements: Judgements, *, max_dims: int = 8, folds: int = 5, **options: Unpack[JudgementOptions]
) -> pd.DataFrame:
    """`dimensions, loss, violated, held_out_loss, held_out_violated`, per judgement, by cross-validation."""
    collected, _, rest = _load(judgements, None, options)
    return _native.elbow(collected, rest | {"max_dims": max_dims, "folds": folds})


def dimensions(
    judgements: Judgements,
    levels: Levels,
    embedding: Table,
    *,
    top: int = 3,
    **options: Unpack[JudgementOptions],
) -> pd.DataFrame:
    """`dimension, metric, correlation`: the `top` metrics of `measure` that follow each dimension best."""
    collected, corpus, rest = _load(judgements, levels, options)
    return _native.dimensions(collected, corpus._native, embedding, rest | {"top": top})


def score(
    judgements: Judgements,
    levels: Levels,
    *,
    metrics: str | Sequence[Path] | None = None,
    images: Path | None = None,
    embedding: Table | None = None,
    weights: Table | None = None,
    intervals: bool = False,
    table: Literal["metrics", "participants"] = "metrics",
    page: Path | None = None,
    dims: int = 4,
    starts: int = 10,
    **options: Unpack[ScoreOptions],
) -> pd.DataFrame:
    """`metric, mse, kappa, kappa_max, unachieved, quantity, allocation`: how well metrics match people.

    Args:
        judgements: What people chose.
        levels: The levels that they judged.
        metrics: Names from `list_similarities`, or directories of ONNX encoders; by default "perceptual" and
            the tile metrics.
        images: The images that were shown, as LEVEL.png or CONDITION/LEVEL.png.
        embedding: The space from `embed`; by default it is made now, with `dims` and `starts`.
        weights: For "perceptual", from `fit`.
        intervals: Adds 95% intervals of `mse` and `kappa`, by resampling the levels.
        table: "participants" gives a row for each metric and participant instead, for `test`.
        page: An HTML file to write the study's figures to.
    """
    write_page = _page_writer(page, judgements, levels, embedding, weights)
    collected, corpus, rest = _load(judgements, levels, options)
    rest |= {"images": images, "embedding": embedding, "weights": weights, "intervals": intervals}
    rest |= {"table": table, "dims": dims, "starts": starts}
    metric_names = [os.fspath(metric) for metric in names(metrics)]
    return write_page(*_native.score(collected, corpus._native, metric_names, page is not None, rest))


def test(
    participants: Table | Sequence[Table] | Mapping[str, pd.DataFrame],
    *,
    figure: str = "kappa",
    page: Path | None = None,
    **options: Unpack[CommonOptions],
) -> pd.DataFrame:
    """`test, within, a, b, p, statistic, degrees_of_freedom`: the paper's ANOVA and t-tests.

    `participants` are tables from `score(table="participants")`, and `figure` is the column to test. `page`
    is an HTML file to write box and raincloud plots to.
    """
    write_page = _page_writer(page, participants)
    return write_page(*_native.test(_named(participants, "study"), figure, page is not None, dict(options)))


def fit(
    judgements: Judgements,
    levels: Levels,
    *,
    images: Path | None = None,
    shrinkage: float | None = None,
    **options: Unpack[JudgementOptions],
) -> pd.DataFrame:
    """The weights under which "perceptual" matches the judgements best, for `weights=` or `write_table`.

    `shrinkage`, by default 0.01, draws the terms towards equal influence, so that they suit other games too.
    """
    collected, corpus, rest = _load(judgements, levels, options)
    return _native.fit(collected, corpus._native, rest | {"images": images, "shrinkage": shrinkage})


def explain(
    a: LevelLike,
    b: LevelLike,
    *,
    weights: Table | None = None,
    images: Path | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """`term, distance, weight, contribution, meaning`: what takes "perceptual" below 1, the most first."""
    first, second, rest = load_with_reference(as_one_level(a), as_one_level(b), options)
    if len(first) != 1 or len(second) != 1:
        raise Error(f"expected two levels, found {len(first) + len(second):,}")
    return _native.explain(first._native, second._native, rest | {"weights": weights, "images": images})


def list_models() -> pd.DataFrame:
    """The image encoders on offer, and which of them have been fetched."""
    return _native.models()


def fetch_model(model: Path, output: Path | None = None, *, python: Path = sys.executable) -> pathlib.Path:
    """Downloads an image encoder and exports it to ONNX, once, and returns its directory.

    `model` is a name from `list_models`. With an `output` directory it may be any Transformers image model.
    `python` is an interpreter that has PyTorch.
    """
    return _native.fetch_model(os.fspath(model), output, os.fspath(python))


def model_vectors(
    levels: Levels,
    model: Path,
    *,
    images: Path | None = None,
    greyscale: bool = False,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """`set, level, d1, d2...`: an encoder's vector for each level's screenshot or colour pattern."""
    corpus, rest = load(levels, options)
    rest |= {"images": images, "greyscale": greyscale}
    return _native.model_vectors(corpus._native, os.fspath(model), rest)


def _is_table(source: object) -> bool:
    return isinstance(source, str | os.PathLike) or hasattr(source, "columns")


def _named(sources: Any, name: str) -> list[tuple[str, Any]]:
    """Each source with a file name, whose stem is its condition unless it has a column for that."""
    if isinstance(sources, Mapping):
        if any(isinstance(source, str | os.PathLike) for source in sources.values()):
            raise TypeError("a dictionary takes data frames or arrays; give paths as a list")
        return [(f"{key}.table", source) for key, source in sources.items()]
    is_list = isinstance(sources, list | tuple) and all(_is_table(s) or np.ndim(s) == 2 for s in sources)
    return [
        (os.fspath(source) if isinstance(source, str | os.PathLike) else name, source)
        for source in (sources if is_list else [sources])
    ]


def _load(
    judgements: Judgements, levels: Levels | None, options: Mapping[str, Any]
) -> tuple[_native.Judgements, Corpus, dict[str, Any]]:
    """The judgements, the levels, and the options that remain for the work on them."""
    rest = dict(options)
    own = {key: rest.pop(key) for key in ("condition", "max_failed_checks") if key in rest}
    corpus, rest = (Corpus._of([]), rest) if levels is None else load(levels, rest)
    sources = [
        (name, source if _is_table(source) else np.asarray(source, dtype=np.float64))
        for name, source in _named(judgements, "judgements")
    ]
    return _native.collect(sources, rest | own), corpus, rest


def _page_writer(page: Path | None, *inputs: object) -> Callable[[pd.DataFrame, str], pd.DataFrame]:
    """Opens the file before the work, so that a bad path fails first."""
    protect_inputs(page, *inputs)
    file = None if page is None else writing.OutputFile(page)

    def finish(table: pd.DataFrame, html: str) -> pd.DataFrame:
        if file:
            file.finish(html.encode())
        return table

    return finish
