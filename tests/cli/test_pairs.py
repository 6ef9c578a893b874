"""`pairs`, against a plain NumPy and SciPy version and the paper."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binned_statistic_2d


def reference_ranking(table, fitness):
    metrics = table.drop(columns=fitness)
    rho = metrics.corr(method="spearman").abs()
    rows = []
    for x, y in itertools.combinations(metrics.columns, 2):
        complete = table[[x, y, fitness]].dropna()
        extent = [(table[name].min(), table[name].max()) for name in (x, y)]
        cells = binned_statistic_2d(
            complete[x], complete[y], complete[fitness], bins=20, range=extent
        ).statistic
        others = rho.loc[[x, y]].drop(columns=[x, y])
        rows.append((x, y, np.nan_to_num(cells).mean(), 1 - rho.loc[x, y], others.max().mean()))
    ranking = pd.DataFrame(rows, columns=["x", "y", "fi", "mc", "amc"])
    ranks = ranking[["fi", "mc", "amc"]].round(12).rank(ascending=False).add_suffix("_rank")
    return ranking.join(ranks).assign(mean_rank=ranks.mean(axis=1))


@pytest.mark.parametrize("share_missing", [0, 0.2])
def test_agrees_with_scipy(cli, tmp_path, share_missing):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(500, 6)) @ rng.normal(size=(6, 6)), columns=[*"abcde", "fun"])
    table["ties"] = rng.integers(0, 4, len(table))
    table = table.mask(rng.random(table.shape) < share_missing)
    table.to_csv(tmp_path / "table.csv", index=False)
    ours = cli.table("pairs", tmp_path / "table.csv", "--fitness", "fun")
    assert ours["mean_rank"].is_monotonic_increasing
    ours, expected = (
        frame.set_index(["x", "y"]).sort_index() for frame in (ours, reference_ranking(table, "fun"))
    )
    pd.testing.assert_frame_equal(ours, expected, check_dtype=False, rtol=1e-10)


def test_mutual_correlations_of_the_paper(cli, data):
    mc = cli.table("pairs", data / "withington2023/structural.csv").set_index(["x", "y"])["mc"]
    assert mc["withington.density", "withington.clear_columns"] == pytest.approx(0.983, abs=5e-4)
    assert mc["withington.pipe_count", "withington.density"] == pytest.approx(0.947, abs=5e-4)


def test_names_constant_columns_and_refuses_a_table_without_a_pair(cli, tmp_path):
    (tmp_path / "table.csv").write_text("a,b,flat\n1,2,7\n2,1,7\n")
    assert "constant: flat" in cli.run("pairs", tmp_path / "table.csv").stderr
    assert "only a" in cli.error("pairs", tmp_path / "table.csv", "--columns", "a,flat")


def test_never_replaces_its_input(cli, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("a,b\n1,2\n2,1\n")
    cli.error("pairs", table, "-o", table)
    assert table.read_text() == "a,b\n1,2\n2,1\n"
