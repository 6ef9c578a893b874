"""The figures show the right numbers, by NumPy's and Matplotlib's own arithmetic."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats

import levelscope as ls
from levelscope import plot


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def numbers():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"set": ["$small_"] * 50 + ["_large"] * 150, "playability": random.random(200)})
    frame["linearity"] = np.r_[random.normal(0, 1, 50), random.normal(3, 2, 150)]
    frame["mine"] = random.exponential(size=200)
    frame.loc[0, "mine"] = np.nan
    return frame


def cells(ax):
    return ax.collections[0].get_array().filled(0)


def test_heat_maps_share_bins_and_colours(numbers):
    axes = plot.expressive_range(numbers, "linearity", "mine", bins=8)
    extent = [(numbers[name].min(), numbers[name].max()) for name in ("mine", "linearity")]
    for ax, (_, rows) in zip(axes, numbers.dropna().groupby("set", sort=False), strict=True):
        counts = np.histogram2d(rows["mine"], rows["linearity"], 8, extent)[0]
        np.testing.assert_allclose(cells(ax), counts / counts.sum())
        assert ax.get_xlim() == extent[1]
    assert axes[0].collections[0].norm is axes[1].collections[0].norm
    assert "49 of 50" in axes[0].get_title()
    assert ls.list_metrics().set_index("metric")["unit"]["linearity"] in axes[0].get_xlabel()
    axes[0].figure.canvas.draw()


def test_scaling_is_joint(numbers):
    ax = plot.overlay(numbers, "linearity", "playability", scaled=True)
    x = np.concatenate([points.get_offsets()[:, 0] for points in ax.collections])
    np.testing.assert_allclose(
        x, (numbers["linearity"] - numbers["linearity"].min()) / np.ptp(numbers["linearity"])
    )
    assert len(ax.get_legend().get_texts()) == 2


def test_the_fitness_map_holds_means(numbers):
    rows = numbers.dropna()
    totals, counts = (
        np.histogram2d(rows["mine"], rows["linearity"], 5, weights=w)[0] for w in (rows["playability"], None)
    )
    np.testing.assert_allclose(
        cells(plot.fitness_map(rows, "linearity", "mine", bins=5)), totals / counts.clip(1)
    )


def test_boxes_are_tukeys(numbers):
    (ax,) = plot.boxes(numbers, ["mine"])
    expected = boxplot_stats(numbers["mine"][50:])[0]
    drawn = np.concatenate([line.get_xdata() for line in ax.lines])
    for value in (*(expected[key] for key in ("whislo", "q1", "med", "q3", "whishi")), *expected["fliers"]):
        assert np.isclose(drawn, value).any()


def test_default_axes_are_the_best_pair(table):
    best = ls.pairs(table).iloc[0]
    _, ax = plt.subplots()
    assert plot.overlay(table, ax=ax) is ax
    assert [label.split("\n")[0] for label in (ax.get_xlabel(), ax.get_ylabel())] == [best["x"], best["y"]]
    assert plot.overlay(table, y=best["x"]).get_xlabel().split("\n")[0] == best["y"]


def test_corner(numbers):
    grid = plot.corner(numbers)
    assert [[ax is not None for ax in row] for row in grid] == np.tri(3, dtype=bool).tolist()
    assert grid[0, 0].patches[0].get_data().values.sum() == pytest.approx(1)


def test_matrix_and_level(corpus):
    matrix = ls.similarity_matrix(corpus)
    ax = plot.similarity_matrix(matrix, corpus)
    assert np.array_equal(ax.images[0].get_array(), matrix)
    assert ax.get_yticklabels()[0].get_text() == f"cliffs/{corpus[0].name}"
    outcome = corpus[0].play()
    assert np.array_equal(plot.level(corpus[0], outcome).lines[0].get_xydata(), outcome.route)


def test_constant_and_unknown_columns(numbers):
    (first, _) = plot.expressive_range(numbers.assign(flat=2), "flat", "linearity")
    assert first.get_xlim()[0] < 2 < first.get_xlim()[1]
    with pytest.raises(ls.Error, match="linearity"):
        plot.overlay(numbers, "linarity", "mine")
    with pytest.raises(ls.Error, match="nothing to plot"):
        plot.overlay(numbers.assign(mine=np.nan), "linearity", "mine")


def test_a_table_may_have_its_sets_in_the_index(table, corpus):
    assert len(plot.expressive_range(table.set_index(["set", "level"]))) == 3
    assert len(plot.boxes(table, "linearity,density")) == len(plot.boxes(table, table.columns[4:6])) == 2
    with pytest.raises(TypeError, match="measure"):
        plot.overlay(corpus)


def test_a_row_of_the_corner_has_one_scale(numbers):
    numbers.loc[numbers["linearity"] > 0, "playability"] = np.nan
    grid = plot.corner(numbers, ["playability", "mine", "linearity"])
    assert grid[2, 0].get_ylim() == grid[2, 1].get_ylim()


@pytest.mark.parametrize("draw", [plot.overlay, plot.corner])
def test_the_legend_of_thirty_sets_stays_in_the_figure_and_off_the_panels(numbers, draw):
    numbers["set"] = [f"a generator with the long name {row % 30}" for row in range(len(numbers))]
    draw(numbers)
    figure = plt.gcf()
    figure.canvas.draw()
    legend = (figure.legends or [figure.axes[0].get_legend()])[0].get_window_extent()
    assert figure.bbox.padded(1).count_contains(legend.corners()) == 4
    assert all(not legend.overlaps(ax.bbox) and ax.bbox.height > figure.dpi for ax in figure.axes)
