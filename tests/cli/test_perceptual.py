"""The claims of docs/perceptual.md."""

import numpy as np
import pandas as pd
import pytest

# DreamSim's error and CLIP's kappa in Berns et al. (2024).
TO_MATCH = {
    "ccs-img": (0.037, 0.121),
    "ccs-pat": (0.016, 0.254),
    "loz-img": (0.027, 0.333),
    "loz-pat": (0.012, 0.264),
}


@pytest.fixture(scope="module")
def berns(data):
    return data / "berns2024"


def study(berns, condition):
    return berns / "judgements" / f"{condition}.csv", "--levels", berns / "tiles" / condition[:3]


@pytest.mark.parametrize("condition", TO_MATCH)
def test_weights_from_the_other_game_rival_the_networks(cli, berns, condition, tmp_path):
    other = {"ccs": "loz", "loz": "ccs"}[condition[:3]] + condition[3:]
    weights = tmp_path / "weights.csv"
    cli.run("study", "fit", *study(berns, other), "--images", berns / "images" / other, "-o", weights)
    score = ["study", "score", *study(berns, condition), "--weights", weights]
    score += [
        "--embedding",
        berns / "embeddings" / f"{condition}.csv",
        "--metrics",
        "perceptual,tile_frequencies",
    ]

    with_images = cli.table(*score, "--images", berns / "images" / condition).iloc[0]
    assert with_images["mse"] <= TO_MATCH[condition][0]
    assert with_images["kappa"] >= TO_MATCH[condition][1]
    from_tiles, frequencies = cli.table(*score).itertuples()
    assert from_tiles.mse < frequencies.mse
    assert from_tiles.kappa > frequencies.kappa - 0.002  # They tie on Zelda's screenshots.


def test_the_shipped_weights_are_those_fitted_on_everything(cli, berns, tmp_path):
    weights = tmp_path / "weights.json"
    everything = (berns / "judgements", "--levels", berns / "tiles", "--images", berns / "images")
    cli.run("study", "fit", *everything, "-o", weights)
    for images in ([], ["--images", berns / "images" / "loz-img"]):
        similar = ("similar", berns / "tiles" / "loz", "--metric", "perceptual", *images)
        fitted = cli.table(*similar, "--weights", weights)
        np.testing.assert_allclose(cli.table(*similar)["similarity"], fitted["similarity"], atol=2e-4)


def test_explain_accounts_for_the_similarity(cli, examples):
    a, b = (sorted((examples / name).iterdir())[0] for name in ("meadow", "fortress"))
    terms = cli.table("study", "explain", a, b)
    pair = cli.table("similar", a, "--against", b, "--metric", "perceptual")
    assert terms["contribution"].sum() == pytest.approx(1 - pair["similarity"][0])


def test_weights_of_another_format_are_refused(cli, examples, tmp_path):
    pd.DataFrame({"term": ["make_up"], "tiles": 1, "images": 1, "format": 2}).to_csv(
        tmp_path / "new.csv", index=False
    )
    assert "new.csv: the weights have format 2" in cli.error(
        "similar", examples, "--weights", tmp_path / "new.csv"
    )
