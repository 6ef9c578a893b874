"""Error rates and interval coverage, over seeded trials that draw all sets from one population of levels."""

import numpy as np
import pandas as pd
import pytest

import levelscope as ls

OPTIONS = {"game": "mario", "no_play": True, "permutations": 1, "quiet": True, "threads": 1}
DIFFERENCE_KINDS = {"difference", "most_varied", "least_varied", "nearest_to_reference", "lowest_won_share"}


@pytest.fixture(scope="module")
def population(examples):
    return list(ls.generate.markov(examples / "meadow", 3000, width=40, quiet=True))


def draw_sets(population, rng, *sizes):
    indices = rng.choice(len(population), sum(sizes), replace=False)
    return [[population[index] for index in part] for part in np.split(indices, np.cumsum(sizes)[:-1])]


@pytest.fixture
def list_kinds(tmp_path):
    """The kinds of a report's findings."""

    def run_report(sets, reference=None, **options):
        ls.report(sets, reference, max_drawn=1, findings=tmp_path / "findings.csv", **OPTIONS | options)
        return set(pd.read_csv(tmp_path / "findings.csv")["kind"])

    return run_report


@pytest.mark.parametrize(
    ("set_count", "level_count", "reference_count", "no_play", "trial_count"),
    [(2, 20, 0, True, 100), (2, 10, 10, False, 60), (20, 10, 0, True, 40), (4, 40, 15, True, 40)],
)
def test_at_most_5_percent_of_reports_name_a_difference(
    list_kinds, population, set_count, level_count, reference_count, no_play, trial_count
):
    rng = np.random.default_rng(1)
    error_count = 0
    for _ in range(trial_count):
        *sets, reference = draw_sets(population, rng, *[level_count] * set_count, reference_count)
        named_sets = {f"set_{chr(97 + index)}": levels for index, levels in enumerate(sets)}
        error_count += bool(list_kinds(named_sets, reference or None, no_play=no_play) & DIFFERENCE_KINDS)
    assert error_count <= 0.05 * trial_count


def test_notch_differs_from_hopper_at_20_levels(list_kinds, data):
    sets = {
        name: list(ls.read(data / "mario-ai-framework" / name, quiet=True)) for name in ("notch", "hopper")
    }
    for first in range(0, 200, 20):
        assert "difference" in list_kinds({name: levels[first : first + 20] for name, levels in sets.items()})


@pytest.mark.parametrize(("level_count", "reference_count"), [(20, 15), (10, 60), (80, 15)])
def test_intervals_cover_93_percent_and_baselines_are_unbiased(population, level_count, reference_count):
    rng = np.random.default_rng(2)
    trials = pd.DataFrame(
        ls.compare(*draw_sets(population, rng, level_count, reference_count), **OPTIONS).iloc[0]
        for _ in range(120)
    )
    estimates = [name for name in trials if f"{name}_low" in trials and trials[name].notna().all()]
    assert {"range_coverage", "energy_distance", "pattern_kl", "precision", "coverage"} <= set(estimates)
    for name in estimates:
        expected = trials[name].mean()
        is_covered = (trials[f"{name}_low"] <= expected + 1e-9) & (expected - 1e-9 <= trials[f"{name}_high"])
        assert is_covered.mean() >= 0.93, name
    for name in ("energy_distance", "pattern_kl"):
        assert trials[f"{name}_baseline"].mean() == pytest.approx(trials[name].mean(), rel=0.15)
        assert (trials[f"{name}_low"] > trials[f"{name}_baseline"]).mean() <= 0.05


def test_not_significantly_worse_passes_fresh_seeds_and_fails_a_worse_generator():
    rng = np.random.default_rng(3)

    def check_mazes(wall_share):
        sides = [np.where(rng.random((50, 10, 10)) < share, "#", ".") for share in (wall_share, 0.25)]
        for mazes in sides:
            mazes[:, 0, 0], mazes[:, -1, -1] = "S", "G"
        rules = ["won not significantly worse", "solid_share not significantly different"]
        return ls.check(*sides, require=rules, game="maze", quiet=True)

    # The rate is 5% by design, and 16 of 200 is two standard errors above that.
    assert sum(not check_mazes(0.25) for _ in range(200)) <= 16
    assert check_mazes(0.45).summary["result"].tolist() == ["fail", "fail"]


def test_few_summaries_have_a_significant_pair(population):
    rng = np.random.default_rng(4)
    error_count = 0
    for _ in range(40):
        runs = draw_sets(population, rng, *[10] * 9)
        methods = {name: dict(zip("123", runs[index::3], strict=True)) for index, name in enumerate("abc")}
        tests = ls.summarize(methods, metrics="leniency,density,diversity", table="tests", **OPTIONS)
        error_count += (tests["p_adjusted"] <= 0.05).any()
    assert error_count <= 2


def test_intervals_across_runs_allow_for_a_small_reference(population):
    rng = np.random.default_rng(6)
    rows = []
    for _ in range(120):
        *runs, reference = draw_sets(population, rng, 20, 20, 20, 10)
        methods = {"method": dict(zip("123", runs, strict=True))}
        axes = {"x": "leniency", "y": "linearity"}
        rows.append(ls.summarize(methods, reference, metrics="energy_distance", **axes, **OPTIONS))
    trials = pd.concat(rows)
    expected = trials["mean"].mean()
    assert ((trials["low"] <= expected) & (expected <= trials["high"])).mean() >= 0.93


def test_windows_do_not_differ_from_their_levels(list_kinds, data):
    originals = [level.array() for level in ls.read(data / "mario-ai-framework/original", quiet=True)]
    windows = [array[:, first : first + 28] for array in originals for first in range(array.shape[1] - 27)]
    rng = np.random.default_rng(5)
    for _ in range(5):
        assert "difference" not in list_kinds(draw_sets(windows, rng, 40)[0], originals, no_play=False)
