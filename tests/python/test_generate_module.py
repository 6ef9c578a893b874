"""`levelscope.generate`, and its CMA-ES beside pycma."""

import sys

import numpy as np
import pandas as pd
import pytest

import levelscope as ls
from levelscope import generate


def test_python_and_the_command_line_make_the_same_levels(cli, examples, tmp_path):
    cli.run("generate", "ga", "-n", 3, "--entropy", 0.4, "--seed", 2, "-o", tmp_path / "ga")
    cli.run("generate", "markov", "--train", examples, "-n", 3, "--order", 2, "-o", tmp_path / "markov")
    ours = {"ga": generate.ga(3, entropy=0.4, seed=2), "markov": generate.markov(examples, 3, order=2)}
    for name, levels in ours.items():
        assert [level.text for level in levels] == [
            path.read_text() for path in sorted((tmp_path / name).iterdir())
        ]


def test_training_levels_give_the_size_and_either_alphabet(examples):
    for levels in (
        generate.ga(1, train=examples, game="mario-p5", quiet=True),
        generate.markov(examples, 1, to="mario-p5", quiet=True),
        ls.sweep("markov", {"order": 1}, train=examples, to="mario-p5", n=1, metrics="width").corpus,
    ):
        assert (levels[0].game.name, levels[0].array().shape) == ("mario-p5", (16, 120))


def test_playable_reports_the_share_rejected():
    levels = generate.ga(15, width=40, max_ground=12, playable=True)
    assert (ls.play(levels)["verdict"] == "won").all()
    assert levels.rejected > 0
    assert levels.rejected_share == levels.rejected / (levels.rejected + 15)


def test_slips_are_named():
    with pytest.raises(TypeError, match="entrophy"):
        generate.ga(1, entrophy=1)
    with pytest.raises(ls.Error, match="from 0 to 1"):
        generate.ga(1, mutation=30)


def test_a_model_is_trained_saved_decoded_and_swept(tmp_path):
    rooms = np.random.default_rng(0).integers(2, size=(4, 6, 8))
    model = ls.train(rooms, symbols="-X", game="mario", epochs=2, batch=4, output=tmp_path / "model")
    assert (model.window, model.epochs, model.game.name) == ((6, 8), 2, "mario")
    model.save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == (tmp_path / "model").read_bytes()
    assert list(generate.gan(tmp_path / "copy", 2)) == list(generate.gan(model, 2))

    latents = np.random.default_rng(1).normal(size=(2, model.latent_size))
    side_by_side = np.hstack([level.array() for level in model.decode(latents)])
    assert (model.decode(latents.ravel())[0].array() == side_by_side).all()

    target = {"schaa.empty_space": "requested"}
    result = ls.sweep(
        "gan", {"requested": [0.2, 0.9]}, model=model, target=target, metrics="width", n=1, evaluations=20
    )
    assert result.nearness["target"].tolist() == [0.2, 0.9]


def test_a_sweep_shows_what_entropy_does(tmp_path):
    result = ls.sweep(
        "ga", {"entropy": [0, 0.8], "coin_sparseness": [0, 0.5]}, n=6, width=40, metrics="schaa"
    )
    effects = result.effects.set_index(["parameter", "metric"])
    assert effects.loc[("entropy", "schaa.linearity"), "correlation"] < -0.7
    assert effects.loc[("coin_sparseness", "schaa.linearity"), "explained"] < 0.1
    assert len(result.corpus) == len(result.levels) == 24
    assert (result.ranges["coverage"] > 0).all()
    result.save_page(tmp_path / "page.html")
    assert "coin_sparseness" in (tmp_path / "page.html").read_text()


def test_a_sweep_takes_a_program_or_a_data_frame():
    program = [sys.executable, "-S", "-c", "print('X' * {n})"]
    result = ls.sweep(program, {"n": range(1, 3)}, metrics="width", game="mario")
    assert result.levels["width"].tolist() == [1, 2]
    table = pd.DataFrame({"set": ["run-0", "run-1"], "prompt": ["short", "long"]})
    assert ls.sweep(result.corpus, table, metrics="width").effects.loc[0, "highest_at"] == "long"


FUNCTIONS = {
    "sphere": lambda x: (x**2).sum(axis=1),
    "ellipsoid": lambda x: (np.logspace(0, 6, x.shape[1]) * x**2).sum(axis=1),
    "rosenbrock": lambda x: (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(axis=1),
}


def evaluations_needed(ask, tell, function, limit=20_000):
    used = 0
    while used < limit:
        points = ask()
        costs = function(np.array(points))
        used += len(costs)
        if costs.min() < 1e-8:
            break
        tell(points, costs.tolist())
    return used


@pytest.mark.parametrize("name", FUNCTIONS)
def test_cma_es_converges_as_fast_as_pycma(name):
    cma = pytest.importorskip("cma")
    start = np.full(8, 0.3)

    def ours(seed):
        strategy = generate.CmaEs(start, 0.5, seed=seed)
        return evaluations_needed(strategy.ask, lambda _, costs: strategy.tell(costs), FUNCTIONS[name])

    def theirs(seed):
        strategy = cma.CMAEvolutionStrategy(start, 0.5, {"seed": seed, "verbose": -9})
        return evaluations_needed(strategy.ask, strategy.tell, FUNCTIONS[name])

    assert np.median([ours(seed) for seed in range(1, 6)]) < 1.25 * np.median(
        [theirs(seed) for seed in range(1, 6)]
    )
