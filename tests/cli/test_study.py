"""`study` against the data and results of Berns et al. (2024)."""

import numpy as np
import pandas as pd
import pytest

PUBLISHED_LOSS = {"ccs-img": 6994.71, "ccs-pat": 6095.51, "loz-img": 6063.41, "loz-pat": 5392.03}
AXES = ["horizontal", "vertical", "diagonal_forward", "diagonal_backward"]
TILE_METRICS = ["berns.ncd", "hamming", "tile_frequencies"]
TILE_METRICS += [f"tile_patterns_{k}x{k}" for k in (2, 3, 4)] + [f"berns.symmetry_{axis}" for axis in AXES]
TILE_METRICS += [f"berns.tile_patterns_{k}x{k}" for k in (2, 3, 4)]


@pytest.fixture(scope="module")
def berns(data):
    return data / "berns2024"


def indices(judgements):
    names = sorted(set(judgements["reference"]))
    return names, judgements[["reference", "chosen", "other"]].map(names.index).to_numpy()


def tste_loss(points, triplets):
    alpha = points.shape[1] - 1
    squares = ((points[triplets[:, :1]] - points[triplets[:, 1:]]) ** 2).sum(axis=2)
    kernels = (1 + squares / alpha) ** (-(alpha + 1) / 2)
    return -np.log(kernels[:, 0] / kernels.sum(axis=1)).sum()


@pytest.mark.parametrize("condition", PUBLISHED_LOSS)
def test_embed_reaches_the_published_loss(cli, berns, condition, tmp_path):
    file = berns / "judgements" / f"{condition}.csv"
    embedding = cli.table("study", "embed", file, "--dims", 4, "--stability", tmp_path / "starts.csv")
    names, triplets = indices(pd.read_csv(file))
    assert list(embedding) == ["level", "d1", "d2", "d3", "d4"]
    assert list(embedding["level"]) == names
    loss = tste_loss(embedding.iloc[:, 1:].to_numpy(), triplets)
    assert loss <= PUBLISHED_LOSS[condition] + 0.05
    starts = pd.read_csv(tmp_path / "starts.csv")
    assert len(starts) == 10
    assert starts["loss"].min() == pytest.approx(loss)


def test_embed_reads_index_arrays_as_the_authors_and_cblearn_store_them(cli, berns, tmp_path):
    file = berns / "judgements" / "loz-pat.csv"
    expected = cli.table("study", "embed", file, "--starts", 1)
    _, triplets = indices(pd.read_csv(file))
    np.save(tmp_path / "plain.npy", np.asfortranarray(triplets.astype(np.uint32)))
    np.savez(
        tmp_path / "authors.npz", judgements=triplets.astype(np.int8), num_stimuli=17, condition="loz-pat"
    )
    in_order = np.column_stack([triplets[:, 0], np.sort(triplets[:, 1:])])
    np.savez_compressed(
        tmp_path / "cblearn.npz", triplets=in_order, responses=triplets[:, 1] < triplets[:, 2]
    )
    for name in ("plain.npy", "authors.npz", "cblearn.npz"):
        found = cli.table(
            "study", "embed", tmp_path / name, "--starts", 1, "--levels", berns / "tiles" / "loz"
        )
        pd.testing.assert_frame_equal(found, expected)


def test_the_elbow_flattens_by_four_dimensions(cli, berns, tmp_path):
    file = berns / "judgements" / "loz-pat.csv"
    elbow = ["--elbow", tmp_path / "elbow.csv", "--max-dims", 6, "--folds", 3]
    cli.run("study", "embed", file, "--starts", 1, *elbow)
    curve = pd.read_csv(tmp_path / "elbow.csv", index_col="dimensions")
    assert (curve["held_out_loss"] > curve["loss"]).all()
    held_out = curve["held_out_loss"]
    assert held_out[1] - held_out[4] > 5 * abs(held_out[4] - held_out[6])


@pytest.mark.parametrize("condition", PUBLISHED_LOSS)
def test_score_reproduces_the_published_errors_and_agreement(cli, berns, condition):
    scores = cli.table(
        *(
            "study",
            "score",
            berns / "judgements" / f"{condition}.csv",
            "--levels",
            berns / "tiles" / condition[:3],
        ),
        *("--embedding", berns / "embeddings" / f"{condition}.csv", "--metrics", ",".join(TILE_METRICS)),
    )
    assert list(scores) == ["metric", "mse", "kappa", "kappa_max", "unachieved", "quantity", "allocation"]
    scores.index = scores["metric"].str.removeprefix("berns.")
    mse, kappa = (
        pd.read_csv(berns / "expected" / f"{name}.csv", index_col=0)[condition]
        for name in ("mse", "mean-kappa")
    )
    np.testing.assert_allclose(scores["mse"], mse[scores.index], atol=2e-4, rtol=0)
    # Patterns tie often, and only their published forms break those ties as the authors did.
    published = scores[~scores["metric"].str.startswith("tile_patterns")]
    np.testing.assert_allclose(published["kappa"], kappa[published.index], atol=0.011, rtol=0)


def test_the_tests_reproduce_the_published_significance(cli, berns, tmp_path):
    keys = ["test", "within", "a", "b"]
    found = cli.table("study", "test", berns / "expected" / "agreement.csv")
    published = pd.read_csv(berns / "expected" / "significance.csv")
    pd.testing.assert_frame_equal(found[keys], published[keys])
    np.testing.assert_allclose(found["p"], published["p"], rtol=1e-5, atol=1e-300)

    # Participants are paired by name, and a file without a condition column is one condition.
    agreement = pd.read_csv(berns / "expected" / "agreement.csv")
    for condition, rows in agreement.groupby("condition"):
        shuffled = rows.groupby("metric", sort=False).sample(frac=1, random_state=1)
        shuffled.drop(columns="condition").to_csv(tmp_path / f"{condition}.csv", index=False)
    apart = cli.table("study", "test", *sorted(tmp_path.glob("*.csv")))
    np.testing.assert_allclose(apart["p"], found["p"], rtol=1e-9, atol=1e-300)


def test_select_spreads_over_the_generators(cli, examples):
    chosen = cli.table("study", "select", examples, "-n", 12)
    assert not chosen.duplicated(["set", "level"]).any()
    assert chosen["set"].value_counts().between(2, 6).sum() == 3
    assert chosen.equals(cli.table("study", "select", examples, "-n", 12, "--threads", 1))
    assert "-n,--count: expected" in cli.error("study", "select", examples, "-n", 2)


def test_outputs_replace_neither_inputs_nor_each_other(cli, examples, tmp_path):
    file = tmp_path / "judgements.csv"
    file.write_text("reference,chosen,other\na,b,c\n")
    assert "judgements.csv" in cli.error("study", "embed", file, "--stability", file)
    assert "two outputs" in cli.error(
        "study", "embed", file, "-o", tmp_path / "x.csv", "--elbow", tmp_path / "x.csv"
    )
    assert "running study" in cli.error(
        "study", "design", examples / "meadow", "--participants", 1, "-o", tmp_path
    )
    assert [path.name for path in tmp_path.iterdir()] == ["judgements.csv"]
