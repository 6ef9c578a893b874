"""levelscope.study gives the command line's results, and levelscope.plot draws them."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import levelscope as ls
from levelscope import plot, study


@pytest.fixture(scope="module")
def levels(examples):
    return examples / "meadow"


@pytest.fixture(scope="module")
def judgements(levels):
    """Of people who go by tile frequencies, but for a slip in every ninth answer."""
    trials = study.design(levels, stimuli=study.select(levels, 6), participants=6, questions=20)
    pairs = ls.similar(levels, metric="tile_frequencies").replace("meadow/", "", regex=True)
    similarity = pairs.set_index(["a", "b"])["similarity"]
    left, right = (
        similarity[list(zip(trials["reference"], trials[side], strict=True))].to_numpy()
        for side in ("left", "right")
    )
    takes_left = (left > right) != (trials.index % 9 == 0)
    return trials.assign(
        chosen=trials["left"].where(takes_left, trials["right"]),
        other=trials["right"].where(takes_left, trials["left"]),
    )


def test_results_are_the_command_lines(cli, levels, judgements, tmp_path):
    file = tmp_path / "judgements.csv"
    judgements.to_csv(file, index=False)
    for command in ("embed", "score", "fit"):
        expected = cli.table("study", command, file, "--levels", levels)
        pd.testing.assert_frame_equal(
            getattr(study, command)(judgements, levels), expected, check_dtype=False
        )


def test_arrays_and_dictionaries_are_judgements():
    triplets = np.array([[0, 1, 2], [1, 0, 2], [2, 1, 0], [2, 0, 1]])
    assert list(study.embed(triplets, dims=2)) == ["level", "d1", "d2"]
    both = study.embed({"v1.0": triplets, "v2.0": triplets.tolist()}, dims=1)
    assert list(both["condition"]) == ["v1.0"] * 3 + ["v2.0"] * 3
    with pytest.raises(ls.Error, match="3 columns"):
        study.embed(triplets.T)


def test_fitted_weights_reach_the_metric(levels, judgements):
    weights = study.fit(judgements, levels)
    a, b = ls.read(levels)[0], ls.read(levels)[1]
    fitted = ls.similarity_matrix([a, b], weights=weights)[0, 1]
    assert study.explain(a, b, weights=weights)["contribution"].sum() == pytest.approx(1 - fitted)
    assert fitted != ls.similarity(a, b, metric="perceptual")


def test_checks_tests_and_pages(levels, judgements, tmp_path):
    checks = study.checks(judgements, max_failed_checks=0)
    assert 0 < checks["excluded"].sum() < 6
    metrics = ["tile_frequencies", "symmetry_vertical"]
    people = study.score(
        judgements, levels, metrics=metrics, table="participants", page=tmp_path / "study.html"
    )
    assert list(study.test(people)["test"]) == ["paired_t", "anova"]
    assert "Similarity study" in (tmp_path / "study.html").read_text()


def test_the_figures_show_their_tables(levels, judgements):
    scores = study.score(judgements, levels, metrics="perceptual,hamming", intervals=True)
    (ax,) = plot.errors(scores)
    assert [line.get_xdata()[0] for line in ax.lines[1:]] == list(scores["mse"])

    people = study.score(judgements, levels, metrics="perceptual,hamming", table="participants")
    assert len(plot.agreement(pd.concat([people, people.assign(condition="again")]))) == 2
    (ax,) = plot.raincloud(people)
    assert [len(dots.get_offsets()) for dots in ax.collections] == [6, 6]

    curve = study.elbow(judgements, max_dims=2, folds=2)
    assert list(plot.elbow(curve)[0].lines[0].get_ydata()) == list(curve["held_out_loss"])

    embedding = study.embed(judgements, dims=2)
    explanations = study.dimensions(judgements, levels, embedding)
    strips = plot.dimensions(embedding, levels, explanations)
    assert [len(ax.images) for ax in strips] == [6, 6]
    assert explanations["metric"][0] in strips[0].get_title(loc="left")
    plt.close("all")
