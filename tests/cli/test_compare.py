"""`compare`, against vendi-score, dcor, prdc and SciPy."""

import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats


@pytest.fixture(scope="module")
def sides(examples):
    return examples / "cliffs", examples / "fortress"


def matrix_of(cli, directory, tmp_path, metric):
    cli.run("similar", directory, "--metric", metric, "-o", tmp_path / "matrix.npy")
    return np.load(tmp_path / "matrix.npy")


def write_levels(directory, levels):
    directory.mkdir()
    for index, rows in enumerate(levels):
        (directory / f"{index:03}.txt").write_text("\n".join(map("".join, rows)) + "\n")
    return directory


@pytest.mark.parametrize("metric", ["hamming", "tile_patterns_3x3"])
def test_diversity_agrees_with_vendi_score(cli, sides, tmp_path, metric):
    from vendi_score import vendi

    similarities = matrix_of(cli, sides[0], tmp_path, metric)
    row = cli.table("compare", sides[0], "--metric", metric).iloc[0]
    assert row["vendi"] == pytest.approx(vendi.score_K(similarities), rel=1e-9)
    assert row["vendi_low"] < row["vendi"] < row["vendi_high"]
    distances = np.ma.masked_array(1 - similarities, np.eye(len(similarities)))
    assert row["mean_distance"] == pytest.approx(distances.mean())
    assert row["nearest_distance"] == pytest.approx(distances.min(axis=1).mean())


def test_precision_and_coverage_agree_with_prdc(cli, sides, tmp_path):
    from prdc import compute_prdc

    vectors = np.random.default_rng(2).normal(size=(80, 4)) + np.repeat([[1.2], [0]], 40, axis=0) * [
        1,
        1,
        0,
        0,
    ]
    vectors[40:, 3] *= 0.1
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)  # So that cosines order pairs as distances do.
    np.save(tmp_path / "vectors.npy", vectors)
    row = cli.table(
        "compare", sides[0], "--reference", sides[1], "--embeddings", tmp_path / "vectors.npy"
    ).iloc[0]
    expected = compute_prdc(vectors[40:], vectors[:40], nearest_k=5)
    assert 0 < expected["precision"] < 1
    assert 0 < expected["coverage"] < 1
    assert (row["precision"], row["coverage"]) == pytest.approx((expected["precision"], expected["coverage"]))


def test_the_metric_scores_agree_with_dcor_and_scipy(cli, tmp_path):
    import dcor

    rng = np.random.default_rng(3)
    own, reference = (
        write_levels(tmp_path / name, [np.full(rng.integers(2, most, 2), "X") for _ in range(count)])
        for name, most, count in (("own", 15, 30), ("reference", 12, 25))
    )
    options = ["--game", "generic", "--metrics", "width,height"]
    a, b = (
        cli.table("measure", side, *options)[["width", "height"]].to_numpy(float) for side in (own, reference)
    )
    row = cli.table(
        "compare",
        own,
        "--reference",
        reference,
        *options,
        "--permutations",
        9999,
        "--shifts",
        tmp_path / "s.csv",
    ).iloc[0]

    both = np.vstack([a, b])
    scaled = both / both.std(axis=0, ddof=1)
    assert row["energy_distance"] == pytest.approx(dcor.energy_distance(scaled[:30], scaled[30:]))
    test = dcor.homogeneity.energy_test(scaled[:30], scaled[30:], num_resamples=1999, random_state=0)
    assert row["energy_p"] == pytest.approx(test.pvalue, abs=4 * np.sqrt(test.pvalue / 1999))

    counts = np.histogram2d(*a.T, bins=20, range=np.transpose([both.min(axis=0), both.max(axis=0)]))[0]
    assert row["range_coverage"] == pytest.approx((counts > 0).mean())

    shifts = pd.read_csv(tmp_path / "s.csv").set_index("metric").loc[["width", "height"]]
    np.testing.assert_allclose(shifts["effect"], 2 * stats.mannwhitneyu(a, b).statistic / (30 * 25) - 1)
    np.testing.assert_allclose(shifts["difference"], a.mean(axis=0) - b.mean(axis=0))


def test_pattern_kl_agrees_with_scipy(cli, tmp_path):
    rng = np.random.default_rng(4)
    levels = [rng.choice(list(symbols), size=(6, 7, 9)) for symbols in ("--Xo", "--X?")]
    own, reference = (
        write_levels(tmp_path / name, side) for name, side in zip(("own", "reference"), levels, strict=True)
    )
    row = cli.table("compare", own, "--reference", reference, "--game", "generic", "--pattern", "2x3").iloc[0]

    windows = [np.lib.stride_tricks.sliding_window_view(side, (1, 2, 3)).reshape(-1, 6) for side in levels]
    counts = [Counter(map("".join, side)) for side in windows]
    q, p = ([side[pattern] + 1e-5 for pattern in counts[0] | counts[1]] for side in counts)
    assert row["pattern_kl_missing"] == pytest.approx(stats.entropy(p, q), rel=1e-4)
    assert row["pattern_kl_invented"] == pytest.approx(stats.entropy(q, p), rel=1e-4)
    assert row["pattern_kl"] == pytest.approx((stats.entropy(p, q) + stats.entropy(q, p)) / 2, rel=1e-4)


def test_finds_what_was_pasted_from_an_original(cli, data, tmp_path):
    originals = data / "mario-ai-framework/original"
    source = (originals / "lvl-4.txt").read_text().split()
    flat = ["-" * 200] * 14 + ["X" * 200] * 2
    pasted = ["o" * 17 + row[40:130] + "o" * 5 for row in source]
    own = write_levels(tmp_path / "own", [flat, pasted, pasted])
    shutil.copy(originals / "lvl-2.txt", own / "003.txt")
    row = cli.table("compare", own, "--reference", originals, "--levels", tmp_path / "levels.csv").iloc[0]
    assert (row["duplicates"], row["exact_copies"], row["copying_levels"]) == (1, 1, 3)

    levels = pd.read_csv(tmp_path / "levels.csv", dtype={"duplicate_of": str})
    assert levels["copy_length"][0] == 0
    where = ["copy_source", "copy_start", "copy_source_start", "copy_span", "duplicate_of"]
    assert levels.loc[2, where].tolist() == ["original/lvl-4", 17, 40, 90, "001"]
    assert levels.loc[3, ["nearest_reference", "reference_similarity"]].tolist() == ["original/lvl-2", 1]


def test_the_seed_and_not_the_threads_decides_the_bytes(cli, examples):
    arguments = ["compare", examples, "--reference", examples / "meadow", "--sample-size", 25]
    result = cli.run(*arguments, "--threads", 1)
    assert "samples of 25 levels" in result.stderr
    assert cli.run(*arguments, "--threads", 5).stdout == result.stdout
    assert cli.run(*arguments, "--seed", 1).stdout != result.stdout


def test_a_very_large_level_has_its_diameter_only_on_request(cli, tmp_path):
    (tmp_path / "large.txt").write_text("S..G" + "#" * 1496 + "\n" + ("#" * 1500 + "\n") * 1399)
    options = [tmp_path, "--game", "maze"]
    assert "longest_shortest_path is empty" in cli.run("compare", *options).stderr
    assert cli.table("summarize", *options, "--metrics", "longest_shortest_path")["mean"][0] == 3


def test_names_the_cause_of_bad_usage(cli, examples, tmp_path):
    file = tmp_path / "table.csv"
    assert "--reference" in cli.error("compare", examples, "--shifts", file)
    assert "two outputs" in cli.error("compare", examples, "-o", file, "--levels", file)
    assert "3x3" in cli.error("compare", examples, "--pattern", "big")
