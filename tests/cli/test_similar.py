"""`similar`, against the values of Berns et al. 2024 and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

BERNS_GAMES = {"ccs": "candy-crush", "loz": "zelda"}


def berns_pairs(cli, data, directory, metric):
    table = cli.table(
        "similar", data / "berns2024/tiles" / directory, "--game", BERNS_GAMES[directory], "--metric", metric
    )
    for side in "ab":
        table[side] = table[side].str.removeprefix(f"{directory}/")
    return table.set_index(["a", "b"])["similarity"]


def pooled_kappa(similarity, judgements):
    """Cohen's kappa on whether the option that is earlier by name is the closer one."""
    first, second = np.sort(judgements[["chosen", "other"]].to_numpy(), axis=1).T
    to_first, to_second = (
        similarity.loc[pd.MultiIndex.from_arrays([judgements["reference"], option])].to_numpy()
        for option in (first, second)
    )
    people, metric = judgements["chosen"].to_numpy() == first, to_first >= to_second
    chance = people.mean() * metric.mean() + (1 - people.mean()) * (1 - metric.mean())
    return ((people == metric).mean() - chance) / (1 - chance)


@pytest.mark.parametrize("directory", BERNS_GAMES)
def test_gives_the_published_values(cli, data, directory):
    expected = pd.read_csv(data / f"berns2024/expected/pairs-{directory}.csv")
    assert expected["metric"].nunique() == 10
    for metric, rows in expected.groupby("metric"):
        name = f"berns.{metric}" if metric.startswith(("ncd", "symmetry")) else metric
        ours = berns_pairs(cli, data, directory, name).loc[pd.MultiIndex.from_frame(rows[["a", "b"]])]
        tolerance = 1e-3 if metric.startswith("tile_") else 1e-6
        np.testing.assert_allclose(ours, rows["value"], rtol=0, atol=tolerance, err_msg=metric)
        if metric.startswith("tile_patterns"):
            smoothed = berns_pairs(cli, data, directory, f"berns.{metric}").loc[ours.index]
            np.testing.assert_allclose(smoothed, rows["value"], rtol=0, atol=1e-8, err_msg=metric)


@pytest.mark.parametrize("directory", BERNS_GAMES)
def test_ncd_agrees_with_people_as_well_as_the_published_form(cli, data, directory):
    ours, published = (berns_pairs(cli, data, directory, metric) for metric in ("ncd", "berns.ncd"))
    for view in ("img", "pat"):
        judgements = pd.read_csv(data / f"berns2024/judgements/{directory}-{view}.csv")
        assert pooled_kappa(ours, judgements) >= pooled_kappa(published, judgements) - 0.01


def test_the_matrix_the_pairs_and_the_nearest_agree(cli, examples, tmp_path):
    arguments = [
        "similar",
        examples / "meadow",
        "--against",
        examples / "cliffs",
        "--metric",
        "tile_patterns_2x3",
    ]
    cli.run(*arguments, "-o", tmp_path / "matrix.npy")
    pairs = cli.table(*arguments)
    np.testing.assert_array_equal(
        np.load(tmp_path / "matrix.npy"), pairs["similarity"].to_numpy().reshape(40, 40)
    )
    best = pairs.sort_values(["a", "similarity"], ascending=[True, False], kind="stable").groupby("a").head(3)
    pd.testing.assert_frame_equal(cli.table(*arguments, "--top", 3), best.reset_index(drop=True))


def test_embeddings_come_as_an_array_or_by_name(cli, examples, tmp_path):
    names = cli.table("measure", examples, "--metrics", "width")[["set", "level"]]
    vectors = np.random.default_rng(0).normal(size=(len(names), 9)).astype(np.float32).astype(float)
    np.save(tmp_path / "vectors.npy", vectors.astype(np.float32))
    names.join(pd.DataFrame(vectors)).sample(frac=1, random_state=0).to_csv(
        tmp_path / "vectors.csv", index=False
    )
    for file in ("vectors.npy", "vectors.csv"):
        ours = cli.table("similar", examples, "--metric", "embedding", "--embeddings", tmp_path / file)
        np.testing.assert_allclose(
            ours["similarity"], 1 - cdist(vectors, vectors, "cosine").ravel(), atol=1e-12
        )


def test_refuses_a_matrix_that_cannot_fit(cli, tmp_path):
    np.save(tmp_path / "many.npy", np.zeros((40_000, 1, 2), dtype=np.uint8))
    message = cli.error("similar", tmp_path / "many.npy", "--game", "generic", "-o", tmp_path / "matrix.npy")
    assert "1,600,000,000 pairs" in message
    assert "--top" in message
    assert not (tmp_path / "matrix.npy").exists()


def test_names_the_cause_of_bad_usage(cli, examples, tmp_path):
    assert "hamming" in cli.error("similar", examples, "--metric", "haming")
    assert "whole matrix" in cli.error("similar", examples, "--top", 2, "-o", tmp_path / "top.npy")
    assert "--metric embedding" in cli.error("similar", examples, "--metric", "ncd", "--embeddings", "v.csv")
