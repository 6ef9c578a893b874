"""The figures of Berns et al. (2024), for `levelscope.plot`. Each takes a table from `levelscope.study`."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Unpack

import matplotlib.pyplot as plt
import numpy as np

from ._core import Error, ranges
from ._core import study as _native
from ._read import read

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from ._options import ReadOptions
    from ._sources import Levels
    from ._types import Path

_BLUE = "#0072b2"
_ORANGE = "#e69f00"
_LABELS = {"mse": "Mean squared error", "kappa": "Cohen's kappa"}
_CLOUD_BINS = 20
_GOLDEN_RATIO = 0.618034  # Its multiples spread dots evenly, and the same way every time.


def _require(table: pd.DataFrame, columns: list[str], source: str) -> None:
    if missing := [column for column in columns if column not in table]:
        raise Error(f"the table has no column {missing[0]}; give the one from study.{source}")
    if table.empty:
        raise Error("the table has no rows, so there is nothing to plot")


def _conditions(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    if "condition" not in table:
        return [("", table)]
    return [(str(name), rows) for name, rows in table.groupby("condition", sort=False)]


def _condition_panels(
    table: pd.DataFrame, label: str, inches: float, margin: float
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """A panel for each condition, side by side on the same scales."""
    conditions = _conditions(table)
    size = (margin + 3 * len(conditions), inches)
    _, axes = plt.subplots(
        1, len(conditions), figsize=size, sharex=True, sharey=True, squeeze=False, layout="constrained"
    )
    for ax, (name, rows) in zip(axes[0], conditions, strict=True):
        ax.set_title(name, parse_math=False)
        ax.set_xlabel(label, parse_math=False)
        ax.spines[["top", "right"]].set_visible(False)
        yield ax, rows


def _metric_rows(
    table: pd.DataFrame, figure: str, row_inches: float
) -> Iterator[tuple[Axes, int, pd.DataFrame]]:
    """Each metric's rows in each condition, with its panel and its place on the vertical axis."""
    metrics = list(table["metric"].unique())
    for ax, rows in _condition_panels(table, _LABELS.get(figure, figure), 1 + row_inches * len(metrics), 2):
        ax.axvline(0, color="0.6", linewidth=0.8, zorder=-1)
        ax.grid(axis="x", color="0.92")
        ax.set_axisbelow(True)
        for metric, own in rows.groupby("metric", sort=False):
            yield ax, metrics.index(metric), own
        ax.set_yticks(range(len(metrics)), metrics, parse_math=False)
        ax.set_ylim(len(metrics) - 0.5, -0.5)


def _panels_of(ax: Axes) -> NDArray[Any]:
    return np.array(ax.figure.axes, dtype=object)


def errors(scores: pd.DataFrame, figure: str = "mse") -> NDArray[Any]:
    """Each metric's error, or another column of `study.score`, with its interval if the table has one."""
    _require(scores, ["metric", figure], "score")
    for ax, place, row in _metric_rows(scores, figure, 0.27):
        if f"{figure}_low" in row:
            ax.hlines(place, row[f"{figure}_low"], row[f"{figure}_high"], color=_BLUE, alpha=0.45)
        ax.plot(row[figure], [place] * len(row), "o", color=_BLUE, markersize=5)
    return _panels_of(ax)


def compute_box(values: NDArray[np.float64]) -> dict[str, Any]:
    low, q1, median, q3, high = ranges.box(values)
    outliers = np.unique(values[(values < low) | (values > high)])
    return {"whislo": low, "q1": q1, "med": median, "q3": q3, "whishi": high, "fliers": outliers}


def _draw_box(ax: Axes, values: NDArray[np.float64], place: float, height: float) -> None:
    style: dict[str, Any] = {
        "patch_artist": True,
        "showfliers": False,
        "showcaps": False,
        "manage_ticks": False,
    }
    style |= {"boxprops": {"facecolor": _BLUE, "linewidth": 0}, "medianprops": {"color": "white"}}
    ax.bxp([compute_box(values)], positions=[place], widths=height, orientation="horizontal", **style)


def _participant_values(
    participants: pd.DataFrame, figure: str, row_inches: float
) -> Iterator[tuple[Axes, int, NDArray[np.float64]]]:
    _require(participants, ["metric", "participant", figure], 'score(table="participants")')
    for ax, place, rows in _metric_rows(participants, figure, row_inches):
        yield ax, place, rows[figure].dropna().to_numpy(dtype=np.float64)


def agreement(participants: pd.DataFrame, figure: str = "kappa") -> NDArray[Any]:
    """Box plots of each metric's agreement with people, from `study.score(table="participants")`."""
    for ax, place, values in _participant_values(participants, figure, 0.27):
        _draw_box(ax, values, place, 0.6)
    return _panels_of(ax)


def raincloud(participants: pd.DataFrame, figure: str = "kappa") -> NDArray[Any]:
    """The same as `agreement`, with a histogram above each box and every participant as a dot below it."""
    for ax, place, values in _participant_values(participants, figure, 0.6):
        counts, edges = np.histogram(
            values, _CLOUD_BINS, (participants[figure].min(), participants[figure].max())
        )
        ax.stairs(
            place - 0.46 * counts / max(int(counts.max()), 1),
            edges,
            baseline=place,
            fill=True,
            color=_BLUE,
            alpha=0.3,
        )
        _draw_box(ax, values, place + 0.11, 0.14)
        rain = place + 0.24 + 0.2 * (np.arange(len(values)) * _GOLDEN_RATIO % 1)
        ax.scatter(values, rain, s=2, color=_BLUE, alpha=0.45, linewidths=0)
    return _panels_of(ax)


def elbow(curve: pd.DataFrame) -> NDArray[Any]:
    """The loss by number of dimensions, from `study.elbow`."""
    _require(curve, ["dimensions", "loss", "held_out_loss"], "elbow")
    for ax, rows in _condition_panels(curve, "Dimensions", 3, 0.8):
        ax.plot(rows["dimensions"], rows["held_out_loss"], "o-", color=_BLUE, label="Held out")
        ax.plot(rows["dimensions"], rows["loss"], "s--", color=_ORANGE, label="Fitted to")
        ax.set_xticks(rows["dimensions"])
    panels = _panels_of(ax)
    panels[0].set_ylabel("Loss per judgement")
    panels[0].legend(frameon=False)
    return panels


def _lanes(positions: NDArray[np.float64], width: float) -> NDArray[np.int_]:
    """For each image, the lowest lane in which it covers no other."""
    lanes = np.zeros(len(positions), dtype=int)
    ends: list[float] = []
    for index in np.argsort(positions):
        lanes[index] = next((lane for lane, end in enumerate(ends) if end <= positions[index]), len(ends))
        ends[lanes[index] : lanes[index] + 1] = [positions[index] + 1.05 * width]
    return lanes


def _draw_strip(ax: Axes, values: NDArray[np.float64], images: list[NDArray[Any]]) -> float:
    """Lays the images out over the unit interval, and returns the height that they take."""
    aspect = max(0.5, *(image.shape[1] / image.shape[0] for image in images))
    width = min(0.066 * aspect**0.5, 0.25)
    step = width / aspect + 0.004
    lefts = (values - values.min()) / (np.ptp(values) or 1) * (1 - width)
    lanes = _lanes(lefts, width)
    for left, lane, image in zip(lefts, lanes, images, strict=True):
        middle, bottom = left + width / 2, 0.01 + lane * step
        half = min(width, width / aspect * image.shape[1] / image.shape[0]) / 2
        top = bottom + 2 * half * image.shape[0] / image.shape[1]
        ax.plot([middle, middle], [0, bottom], color="0.6", linewidth=0.8, zorder=-1)
        ax.imshow(image, extent=(middle - half, middle + half, bottom, top))
    height = 0.01 + (int(lanes.max()) + 1) * step
    ax.set(xlim=(0, 1), ylim=(0, height), xticks=[], yticks=[])
    ax.spines[["top", "left", "right"]].set_visible(False)
    return height


def dimensions(
    embedding: pd.DataFrame,
    levels: Levels,
    explanations: pd.DataFrame | None = None,
    *,
    images: Path | None = None,
    **options: Unpack[ReadOptions],
) -> NDArray[Any]:
    """The levels laid out along each dimension of `study.embed`, for people to label.

    `explanations`, from `study.dimensions`, are written above. `images` is a directory of screenshots.
    """
    _require(embedding, ["level"], "embed")
    corpus = read(levels, **options)
    columns = [column for column in embedding if column not in ("condition", "set", "level")]
    conditions = _conditions(embedding)
    hints = {} if explanations is None else dict(_conditions(explanations))
    figure = plt.figure(layout="constrained")
    grid = figure.add_gridspec(len(conditions) * len(columns), 1)
    heights: list[float] = []
    for condition, rows in conditions:
        files = _native.images(corpus._native, [str(name) for name in rows["level"]], condition, images)
        stimuli = [plt.imread(io.BytesIO(file)) for file in files]
        for column in columns:
            ax = figure.add_subplot(grid[len(heights)])
            heights.append(_draw_strip(ax, rows[column].to_numpy(dtype=np.float64), stimuli))
            title = f"{column} in {condition}" if condition else str(column)
            if condition in hints:
                own = hints[condition][hints[condition]["dimension"] == column]
                title += ": " + ", ".join(
                    map("{} ({:.2f})".format, own["metric"], own["correlation"], strict=True)
                )
            ax.set_title(title, loc="left", fontsize=10, parse_math=False)
    grid.set_height_ratios(heights)
    figure.set_size_inches(11, 11 * sum(heights) + 0.4 * len(heights))
    return np.array(figure.axes, dtype=object)
