"""Figures for papers, on Matplotlib. Each function takes a table from `measure` and returns its axes.

Where `x` and `y` are left out, the axes are those that the report would choose. With `scaled=True`, each
metric runs from 0 at its minimum to 1 at its maximum over all sets together (Schaa and Barriga 2024).
"""

from __future__ import annotations

import io
import itertools
import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

try:
    import matplotlib.pyplot as plt
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("levelscope.plot needs Matplotlib: pip install matplotlib") from missing
from matplotlib.colors import Normalize
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ._core import Error
from ._core import ranges as _native
from ._frames import as_frame
from ._levels import Corpus, Level
from ._lists import list_metrics
from ._options import names
from ._plot_study import agreement, compute_box, dimensions, elbow, errors, raincloud

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.collections import QuadMesh
    from matplotlib.legend import Legend
    from numpy.typing import ArrayLike, NDArray

    from ._outcome import Outcome
    from ._sources import LevelLike

    Floats = NDArray[np.float64]
    Grid = Literal["full", "robust"]

__all__ = [
    "agreement",
    "boxes",
    "corner",
    "dimensions",
    "elbow",
    "errors",
    "expressive_range",
    "fitness_map",
    "level",
    "overlay",
    "raincloud",
    "similarity_matrix",
]

# Okabe and Ito's palette. Sets differ in marker too, which outlasts a greyscale print and an eighth set.
_COLORS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#000000")
_MARKERS = "os^DvPX<>p"
_COLOR_MAP = "viridis"
_PANEL_INCHES = 2.6
_PANELS_PER_ROW = 4
_MAX_CORNER_METRICS = 12
_MAX_NAMED_LEVELS = 30
_CORNER_INCHES = 1.8
_LETTERS_PER_LINE = 22
_LEGEND_ROWS = 15


class _Scale:
    """One metric on one axis: its values, its bins over all sets, and its label."""

    def __init__(
        self, table: pd.DataFrame, name: str, scaled: bool, bins: int = 20, grid: Grid = "full"
    ) -> None:
        self.name, self.values = _native.column(table[[name]] if name in table else table, name)
        if np.isnan(self.values).all():
            raise Error(f"no level has a value of {name}, so there is nothing to plot")
        self.axis = _native.Axis(self.values, {"bins": bins, "grid": grid})
        self._whole = _native.Axis(self.values, {})
        self._scaled = scaled
        unit = "scaled to 0-1" if scaled else _unit(table, self.name)
        self.label = _plain(f"{self.name}\n{_wrapped(f'({unit})')}" if unit else self.name)

    def shown(self, values: ArrayLike) -> Floats:
        return self._whole.scale(values) if self._scaled else np.asarray(values, dtype=np.float64)

    def edges(self) -> Floats:
        low, high = self.shown([self.axis.min, self.axis.max])
        if low == high:  # All levels fall in the first bin, which is centred on their value.
            low, high = low - 0.5 / self.axis.bins, low + 1 - 0.5 / self.axis.bins
        return np.linspace(low, high, self.axis.bins + 1)


def _plain(text: object) -> str:
    """Keeps Matplotlib from reading a name as mathematics."""
    return str(text).replace("$", r"\$")


def _wrapped(text: str) -> str:
    """Broken into lines that fit a panel."""
    return textwrap.fill(text, _LETTERS_PER_LINE)


def _unit(table: pd.DataFrame, name: str) -> str:
    registry = list_metrics().dropna(subset="unit")
    units = dict(zip(registry.iloc[:, 0], registry["unit"], strict=True)) | table.attrs.get("units", {})
    return str(units.get(name, ""))


def _sets(table: pd.DataFrame) -> list[tuple[str, NDArray[np.bool_]]]:
    """Each set's name and rows, in the table's order."""
    if "set" not in table:
        return [("levels", np.ones(len(table), dtype=bool))]
    return [(_plain(name), (table["set"] == name).to_numpy()) for name in table["set"].dropna().unique()]


def _styles() -> Iterator[tuple[str, str]]:
    return zip(itertools.cycle(_COLORS), itertools.cycle(_MARKERS))


def _pair(table: pd.DataFrame, x: str | None, y: str | None, **options: Any) -> tuple[str, str]:
    if x is not None and y is not None:
        return x, y
    given = x or y
    for first, second in _native.list_axis_pairs(
        table, {**options, "columns": names(options.get("columns")), "quiet": True}
    ):
        if given in (None, first, second):
            other = first if given == second else second
            return (other, y) if y else (x or first, other)
    raise Error("found no pair of metrics that vary; name both x and y")


def _metric_names(table: pd.DataFrame, metrics: Sequence[str] | None) -> list[str]:
    numeric = table.select_dtypes("number").dropna(axis="columns", how="all")
    chosen = names(metrics) or [name for name in numeric if name not in ("set", "level")]
    if not chosen:
        raise Error("the table has no column of numbers to plot")
    return chosen


def _panels(
    count: int, axes: Any, *, sharex: bool, sharey: bool, height: float = _PANEL_INCHES
) -> NDArray[Any]:
    """The given axes as a flat array, or else those of a new figure."""
    if axes is not None:
        panels = np.asarray(axes, dtype=object).ravel()
        if len(panels) < count:
            raise Error(f"axes: expected {count}, found {len(panels)}")
        return panels[:count]
    rows = math.ceil(count / _PANELS_PER_ROW)
    columns = math.ceil(count / rows)
    size = (columns * _PANEL_INCHES + 1.2, rows * height + 0.6)
    _, grid = plt.subplots(
        rows, columns, sharex=sharex, sharey=sharey, squeeze=False, figsize=size, layout="constrained"
    )
    for index in range(count, grid.size):
        grid.flat[index].remove()
        grid.flat[index - columns].tick_params(labelbottom=True)
    return grid.ravel()[:count]


def _panel(ax: Axes | None, size: tuple[float, float] = (5.4, 4)) -> Axes:
    return ax if ax is not None else plt.subplots(figsize=size, layout="constrained")[1]


def _draw_cells(ax: Axes, x: _Scale, y: _Scale, cells: Floats, norm: Normalize | None = None) -> QuadMesh:
    """Cells without a value stay blank."""
    return ax.pcolormesh(x.edges(), y.edges(), np.ma.masked_invalid(cells), cmap=_COLOR_MAP, norm=norm)


def _draw_sets(ax: Axes, table: pd.DataFrame, x: _Scale, y: _Scale, size: float) -> None:
    for (name, rows), (color, marker) in zip(_sets(table), _styles(), strict=False):
        points = x.shown(x.values[rows]), y.shown(y.values[rows])
        # The larger a set, the fainter and deeper it lies, so that it cannot hide a small one.
        count = max(int(rows.sum()), 1)
        style: dict[str, Any] = {"alpha": min(0.8, max(0.15, 8 / math.sqrt(count))), "zorder": 1 + 1 / count}
        ax.scatter(
            *points, size, color, marker=marker, label=name, linewidths=0, rasterized=count > 2000, **style
        )


def _add_legend(owner: Any, ax: Axes, table: pd.DataFrame, **place: Any) -> Legend:
    labels = [name for name, _ in _sets(table)]
    columns = math.ceil(len(labels) / _LEGEND_ROWS)
    legend: Legend = owner.legend(
        ax.collections[-len(labels) :], labels, frameon=False, markerscale=1.6, ncols=columns, **place
    )
    for handle in filter(None, legend.legend_handles):
        handle.set_alpha(1)
    return legend


def _inches(artist: Any) -> Floats:
    return np.asarray(artist.get_window_extent().size / artist.figure.dpi)


def _widen(figure: Any, inches: float) -> None:
    """Makes room for names, whose length is the caller's."""
    figure.set_figwidth(figure.get_figwidth() + inches)


def expressive_range(
    table: pd.DataFrame,
    x: str | None = None,
    y: str | None = None,
    *,
    bins: int = 20,
    grid: Grid = "full",
    scaled: bool = False,
    axes: Any = None,
) -> NDArray[Any]:
    """A heat map for each set, with the same axes, bins and colours. Returns an array of their axes.

    Colour is the share of the set's levels in a cell, so sets of any size compare. `grid="robust"` spans
    the 1st to the 99th percentile, and counts the rest in the outer cells.
    """
    table = as_frame(table)
    x_scale, y_scale = (_Scale(table, name, scaled, bins, grid) for name in _pair(table, x, y))
    sets = _sets(table)
    counts = [
        _native.grid(x_scale.values[rows], y_scale.values[rows], [], x_scale.axis, y_scale.axis)[0]
        for _, rows in sets
    ]
    shares = [cells / max(int(cells.sum()), 1) for cells in counts]
    norm = Normalize(0, max(cells.max() for cells in shares))
    panels = _panels(len(sets), axes, sharex=True, sharey=True, height=_PANEL_INCHES + 0.2)
    for ax, (name, rows), cells, share in zip(panels, sets, counts, shares, strict=True):
        mesh = _draw_cells(ax, x_scale, y_scale, np.where(cells > 0, share, np.nan), norm)
        shown = f"{cells.sum():,}" + ("" if cells.sum() == rows.sum() else f" of {rows.sum():,}")
        ax.set_title(f"{_wrapped(name)}\n(n = {shown})", fontsize="medium")
        ax.set_xlabel(x_scale.label if ax.get_xticklabels() else "")
        ax.set_ylabel(y_scale.label if ax.get_yticklabels() else "")
    panels[0].figure.colorbar(mesh, ax=list(panels), label="share of the set", format=PercentFormatter(1))
    return panels


def overlay(
    table: pd.DataFrame,
    x: str | None = None,
    y: str | None = None,
    *,
    scaled: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """All sets on one pair of axes, with a point for each level."""
    table = as_frame(table)
    x_scale, y_scale = (_Scale(table, name, scaled) for name in _pair(table, x, y))
    panel = _panel(ax, (4.4, 4))
    _draw_sets(panel, table, x_scale, y_scale, size=16)
    panel.set(xlabel=x_scale.label, ylabel=y_scale.label)
    legend = _add_legend(panel, panel, table, loc="upper left", bbox_to_anchor=(1, 1))
    if ax is None:
        _widen(panel.figure, _inches(legend)[0])
    return panel


def fitness_map(
    table: pd.DataFrame,
    x: str | None = None,
    y: str | None = None,
    *,
    fitness: str | None = None,
    bins: int = 20,
    grid: Grid = "full",
    scaled: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """The mean fitness of the levels in each cell. As in `pairs`, that is playability by default."""
    table = as_frame(table)
    if fitness is None:
        fitness = _native.find_fitness(table) or "playability"
    x_scale, y_scale = (
        _Scale(table, name, scaled, bins, grid) for name in _pair(table, x, y, fitness=fitness)
    )
    scores = _Scale(table, fitness, scaled=False)
    _, means = _native.grid(x_scale.values, y_scale.values, scores.values, x_scale.axis, y_scale.axis)
    is_share = 0 <= scores.axis.min <= scores.axis.max <= 1
    ax = _panel(ax)
    mesh = _draw_cells(ax, x_scale, y_scale, means, Normalize(0, 1) if is_share else None)
    ax.set(xlabel=x_scale.label, ylabel=y_scale.label)
    ax.figure.colorbar(mesh, ax=ax, label=f"mean {scores.label}")
    return ax


def corner(
    table: pd.DataFrame, metrics: Sequence[str] | None = None, *, bins: int = 20, scaled: bool = False
) -> NDArray[Any]:
    """Every pair of the metrics, with each one's histograms on the diagonal (Summerville 2018).

    Returns a square array of axes, with None above the diagonal. Takes 2 to 12 metrics.
    """
    table = as_frame(table)
    scales = [_Scale(table, name, scaled, bins) for name in _metric_names(table, metrics)]
    count = len(scales)
    if not 2 <= count <= _MAX_CORNER_METRICS:
        raise Error(
            f"a corner plot holds 2 to {_MAX_CORNER_METRICS} metrics, not {count}; name them with metrics="
        )
    size = _CORNER_INCHES * count + 1
    figure, grid = plt.subplots(count, count, sharex="col", figsize=(size, size), layout="constrained")
    for (row, column), ax in np.ndenumerate(grid):
        if column > row:
            ax.remove()
            grid[row, column] = None
        elif column == row:
            _draw_histograms(ax, table, scales[row])
        else:
            if column > 0:
                ax.sharey(grid[row, 0])
                ax.tick_params(labelleft=False)
            _draw_sets(ax, table, scales[column], scales[row], size=9)
    for index, scale in enumerate(scales):
        grid[-1, index].set_xlabel(scale.label)
        grid[index, 0].set_ylabel(scale.label if index else "share of the set")
    legend = _add_legend(figure, grid[1, 0], table, loc="upper right")
    if _inches(legend).max() > _CORNER_INCHES * (count // 2):  # It would not fit above the diagonal.
        legend.set_loc("outside right upper")
        _widen(figure, _inches(legend)[0])
    return np.asarray(grid)


def _draw_histograms(ax: Axes, table: pd.DataFrame, scale: _Scale) -> None:
    for (_, rows), (color, _) in zip(_sets(table), _styles(), strict=False):
        values = scale.values[rows]
        counts = _native.grid(values, values, [], scale.axis, scale.axis)[0].diagonal()
        ax.stairs(counts / max(int(counts.sum()), 1), scale.edges(), color=color, linewidth=1.3)
    ax.set_yticks([])


def boxes(
    table: pd.DataFrame, metrics: Sequence[str] | None = None, *, scaled: bool = False, axes: Any = None
) -> NDArray[Any]:
    """A panel for each metric, with a box for each set and Tukey's whiskers. Returns an array of axes."""
    table = as_frame(table)
    scales = [_Scale(table, name, scaled) for name in _metric_names(table, metrics)]
    sets = _sets(table)
    panels = _panels(len(scales), axes, sharex=False, sharey=True, height=0.3 * len(sets) + 1)
    for ax, scale in zip(panels, scales, strict=True):
        drawn = ax.bxp(
            [compute_box(scale.shown(scale.values[rows])) for _, rows in sets],
            orientation="horizontal",
            widths=0.6,
            patch_artist=True,
            manage_ticks=False,
            medianprops={"color": "black"},
            flierprops={"markersize": 2, "alpha": 0.5},
        )
        for box, (color, _) in zip(drawn["boxes"], _styles(), strict=False):
            box.set_facecolor((color, 0.6))
        ax.set_yticks(range(1, len(sets) + 1), [name for name, _ in sets])
        ax.set(xlabel=scale.label, ylim=(len(sets) + 0.5, 0.5))
        ax.xaxis.set_major_locator(MaxNLocator(4))
    if axes is None:
        _widen(panels[0].figure, max(_inches(label)[0] for label in panels[0].get_yticklabels()) - 0.8)
    return panels


def similarity_matrix(
    matrix: ArrayLike,
    levels: Corpus | pd.DataFrame | None = None,
    against: Corpus | pd.DataFrame | None = None,
    *,
    label: str = "similarity",
    ax: Axes | None = None,
) -> Axes:
    """Draws the result of `levelscope.similarity_matrix`.

    `levels`, a corpus or its table, names the rows: level by level up to 30, and set by set beyond.
    It names the columns too, unless `against` is given.
    """
    values = np.asarray(matrix, dtype=np.float64)
    if values.ndim != 2:
        raise Error(f"matrix: expected 2 dimensions, found the shape {values.shape}")
    ax = _panel(ax, (6.2, 5))
    image = ax.imshow(values, cmap=_COLOR_MAP, aspect="equal" if len(set(values.shape)) == 1 else "auto")
    ax.figure.colorbar(image, ax=ax, label=_plain(label))
    _name_levels(ax.yaxis, levels, values.shape[0])
    _name_levels(ax.xaxis, levels if against is None else against, values.shape[1], rotation=90)
    return ax


def _name_levels(axis: Any, levels: Corpus | pd.DataFrame | None, count: int, **style: Any) -> None:
    if levels is None:
        axis.set_major_locator(MaxNLocator(integer=True))
        axis.set_label_text("level")
        return
    table = levels.table() if isinstance(levels, Corpus) else as_frame(levels)
    if len(table) != count:
        raise Error(f"the matrix has {count} levels on this side, but {len(table)} are named")
    if count <= _MAX_NAMED_LEVELS:
        labels = [_plain(f"{row.set}/{row.level}") for row in table.itertuples()]
        axis.set_ticks(range(count), labels, fontsize="small", **style)
    else:
        sets = _sets(table)
        axis.set_ticks([np.flatnonzero(rows).mean() for _, rows in sets], [name for name, _ in sets], **style)
        axis.set_ticks([np.flatnonzero(rows)[0] - 0.5 for _, rows in sets[1:]], minor=True)
        axis.set_tick_params(which="both", length=0)
        axis.grid(which="minor", color="white")


def level(level: LevelLike, outcome: Outcome | None = None, *, ax: Axes | None = None) -> Axes:
    """A level, with the route of `outcome = level.play()` and a cross where that was stopped.

    The axes count cells from the top left, so that more can be drawn over it.
    """
    level = Level(level)
    cell_inches = min(1 / 6, 13 / level.width, 9 / level.height)
    ax = _panel(ax, (max(1 + level.width * cell_inches, 3), 1.2 + level.height * cell_inches))
    ax.imshow(plt.imread(io.BytesIO(level.png())), extent=(0, level.width, level.height, 0))
    title = level.name
    if outcome is not None:
        title += f": {outcome.verdict}" + (f", {outcome.reason}" if outcome.reason else "")
        style: dict[str, Any] = {
            "color": "black",
            "path_effects": [withStroke(linewidth=3, foreground="white")],
        }
        ax.plot(*outcome.route.T, linewidth=1.2, **style)
        if outcome.stop is not None:
            ax.plot(
                *outcome.stop, marker="X", markersize=9, markerfacecolor=_COLORS[3], clip_on=False, **style
            )
    ax.set(xlim=(0, level.width), ylim=(level.height, 0), xlabel="column", ylabel="row")
    ax.set_title(_plain(title), fontsize="medium", loc="left", wrap=True)
    return ax
