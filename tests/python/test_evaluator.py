"""`Evaluator`, and the agreement of `report`, `compare` and `summarize`."""

import numpy as np
import pandas as pd
import pytest

import levelscope as ls

SYMBOLS = "-XSo"
OPTIONS = {"symbols": SYMBOLS, "game": "mario", "quiet": True}


def make_ids(seed, count):
    ids = np.random.default_rng(seed).choice(4, (count, 8, 12), p=[0.8, 0.1, 0.05, 0.05])
    ids[:, -1] = 1
    return ids


@pytest.fixture(scope="module")
def reference():
    return make_ids(0, 200)


@pytest.fixture(scope="module")
def evaluator(reference):
    return ls.Evaluator(reference, **OPTIONS)


def test_scores_are_those_of_compare(evaluator, reference):
    batch = np.concatenate([make_ids(1, 30), reference[:2]])
    scores = evaluator(batch)
    row = ls.compare(batch, reference, bounds="reference", no_play=True, **OPTIONS).iloc[0]
    shared = [name for name in scores if not name.startswith("mean/")]
    assert [scores[name] for name in shared] == pytest.approx(row[shared].tolist())
    assert scores["exact_copies"] == 2
    assert all(type(value) is float for value in scores.values())


def test_ids_one_hot_arrays_and_logits_give_the_same_scores(evaluator):
    ids = make_ids(2, 16)
    one_hot = np.eye(4, dtype=np.float32)[ids]
    logits = 5 * one_hot + np.random.default_rng(0).random(one_hot.shape)
    expected = pytest.approx(evaluator(ids), nan_ok=True)
    for batch in (one_hot, one_hot.transpose(0, 3, 1, 2), logits, logits.transpose(0, 3, 1, 2)):
        assert evaluator(batch) == expected
    with pytest.raises(ls.Error, match="NaN"):
        evaluator(logits * np.nan)


def test_a_collapsed_batch_covers_one_cell(evaluator):
    varied, collapsed = evaluator(make_ids(3, 64)), evaluator(make_ids(3, 1).repeat(64, axis=0))
    assert collapsed.keys() == varied.keys()
    assert (collapsed["effective_level_count"], collapsed["range_coverage"]) == (1, 1 / 400)
    assert varied["range_coverage"] > 20 / 400


def test_play_adds_the_won_share(reference):
    batch = make_ids(4, 8)
    scores = ls.Evaluator(reference[:20], play=True, prefix="eval/", **OPTIONS)(batch)
    assert scores["eval/won_share"] == (ls.play(batch, **OPTIONS)["verdict"] == "won").mean()


def test_fixed_bounds_set_the_grid(reference):
    axes = {"x": "solid_share", "y": "reward_rate"}
    table = ls.measure(reference, list(axes.values()), **OPTIONS)
    counts = np.histogram2d(table["solid_share"], table["reward_rate"], 20, [(0, 1.01), (0, 1.01)])[0]
    row = ls.compare(reference, x_range=(0, 1.01), y_range=(0, 1.01), **axes, **OPTIONS).iloc[0]
    assert row["range_coverage"] == pytest.approx((counts > 0).mean())


def test_report_compare_and_summarize_agree(corpus, tmp_path):
    sets, reference = corpus[:20], corpus[20:]
    compared = ls.compare(sets, reference, include_reference=True, quiet=True)
    assert compared["is_reference"].tolist() == [0, 0, 1]
    ls.report(sets, reference, findings=tmp_path / "findings.csv", quiet=True)
    statements = pd.read_csv(tmp_path / "findings.csv").set_index("kind")
    assert statements.loc["best_pair", "text"].startswith(
        f"{compared['range_x'][0]} \N{MULTIPLICATION SIGN} {compared['range_y'][0]}"
    )
    summary = ls.summarize(sets, reference, metrics="default,range_coverage", quiet=True).set_index("metric")
    for metric in ("won_share", "range_coverage", "energy_distance"):
        rows = summary.loc[metric.removesuffix("_share"), ["mean", "low", "high"]]
        np.testing.assert_array_equal(rows, compared[[metric, f"{metric}_low", f"{metric}_high"]][:2])


def test_every_level_has_a_value_on_the_default_axes():
    dungeons = np.random.default_rng(5).choice(list("#."), (100, 12, 12), p=[0.33, 0.67])
    dungeons[:, 0, 0], dungeons[:, -1, -1] = "S", "G"
    row = ls.compare(dungeons, game="maze", quiet=True).iloc[0]
    assert 0.1 < row["won_share"] < 0.9
    axes = [row["range_x"], row["range_y"]]
    assert ls.measure(dungeons, axes, game="maze", quiet=True)[axes].notna().all(axis=None)
