"""`generate` and `train gan`, as users run them."""

import os
import re
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest

SMALL_GAN = ["--batch", 4, "--window-width", 16]


def texts(directory):
    return [path.read_text() for path in sorted(directory.iterdir())]


def medians_within_quartiles(cli, data, directory, name):
    ours = cli.table("measure", directory, "--metrics", "schaa", "--game", "mario-schaa").median(
        numeric_only=True
    )
    published = pd.read_csv(data / "schaa2024" / "expected.csv").query("set == @name")[ours.index]
    return (ours >= published.quantile(0.25)) & (ours <= published.quantile(0.75))


def test_ga_resembles_the_published_levels(cli, data, tmp_path):
    cli.run("generate", "ga", "-n", 200, "--width", 117, "--game", "mario-schaa", "-o", tmp_path)
    within = medians_within_quartiles(cli, data, tmp_path, "ga")
    assert within.sum() >= 6, within


def test_markov_resembles_the_published_levels(cli, data, tmp_path):
    originals = data / "schaa2024" / "levels" / "original"
    options = ["--game", "mario-schaa", "-n", 200, "--width", 101]
    cli.run("generate", "markov", "--train", originals, *options, "-o", tmp_path)
    within = medians_within_quartiles(cli, data, tmp_path, "markov")
    assert within.sum() >= 7, within


@pytest.mark.parametrize("generator", ["ga", "markov"])
def test_playable_levels_are_won(cli, examples, tmp_path, generator):
    options = ["--train", examples, "-n", 8, "--width", 50, "--playable"]
    result = cli.run("generate", generator, *options, "-o", tmp_path)
    assert re.search(r"rejected \d+ of \d+ levels", result.stderr)
    assert cli.table("play", tmp_path)["verdict"].tolist() == ["won"] * 8


def test_markov_writes_in_another_alphabet(cli, examples, tmp_path):
    cli.run("generate", "markov", "--train", examples, "--to", "mario-schaa", "-n", 9, "-o", tmp_path)
    assert set("-XBE") <= set("".join(texts(tmp_path))) <= set("-XBPCobES\n")


def test_playable_stops_and_writes_nothing_if_no_level_is_won(cli, tmp_path):
    (tmp_path / "wall.txt").write_text("---X--\n" * 9 + "XXXXXX\n")
    options = ["--game", "mario", "--order", 9, "--playable", "-o", tmp_path / "out"]
    assert "no playable level" in cli.error("generate", "markov", "--train", tmp_path / "wall.txt", *options)
    assert not (tmp_path / "out").exists()


def test_training_levels_are_never_replaced(cli, tmp_path):
    cli.run("generate", "ga", "-n", 2, "-o", tmp_path / "ga")
    before = texts(tmp_path / "ga")
    for training in (tmp_path, tmp_path / "ga", tmp_path / "ga" / "level-1.txt"):
        assert "input" in cli.error(
            "generate", "markov", "--train", training, "-o", tmp_path / "ga", "--replace"
        )
    assert texts(tmp_path / "ga") == before


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    """Eight windows of 16 columns."""
    path = tmp_path_factory.mktemp("training") / "level.txt"
    rows = ["-" * 23] * 5 + [
        "---SS?S-------SQS------",
        "-" * 23,
        "-------E----------E----",
        "X" * 11 + "--" + "X" * 10,
    ]
    path.write_text("\n".join(rows) + "\n")
    return path


@pytest.fixture(scope="module")
def model(cli, level, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "gan.safetensors"
    options = ["--epochs", 60, "--learning-rate", 1e-3, "--critic-steps", 1, "--game", "mario"]
    cli.run("train", "gan", level, *SMALL_GAN, *options, "-o", path)
    return path


def test_a_short_training_learns_sky_and_ground(cli, model, tmp_path):
    cli.run("generate", "gan", "--model", model, "-n", 20, "--width", 40, "-o", tmp_path)
    levels = [text.split() for text in texts(tmp_path)]
    assert {(len(rows), len(rows[0])) for rows in levels} == {(9, 40)}
    assert sum(rows[-1].count("X") for rows in levels) > 0.3 * 20 * 40
    # Seeds and processors give 0.89 to 1; an untrained network gives far less.
    assert sum("".join(rows[:5]).count("-") for rows in levels) > 0.8 * 5 * 20 * 40
    assert list(model.parent.iterdir()) == [model]


def test_gan_levels_depend_on_neither_threads_nor_count(cli, model, tmp_path):
    cli.run("generate", "gan", "--model", model, "-n", 3, "--threads", 1, "-o", tmp_path / "few")
    cli.run("generate", "gan", "--model", model, "-n", 50, "--threads", 3, "-o", tmp_path / "many")
    assert texts(tmp_path / "many")[:3] == texts(tmp_path / "few")


def test_steering_moves_a_metric_both_ways(cli, model, tmp_path):
    def shares(name, *options):
        cli.run("generate", "gan", "--model", model, "--width", 16, "-o", tmp_path / name, *options)
        return cli.table(
            "measure", tmp_path / name, "--metrics", "schaa.empty_space", "--game", "mario"
        ).iloc[:, -1]

    plain = shares("plain", "-n", 100)
    for name, target in (("low", plain.min()), ("high", plain.max())):
        steered = shares(name, "-n", 2, "--target", f"schaa.empty_space={target}", "--evaluations", 400)
        assert (steered - target).abs().max() < (plain - target).abs().mean() / 2


def test_bad_targets_are_named(cli, model, tmp_path):
    command = ["generate", "gan", "--model", model, "-o", tmp_path, "--target"]
    assert "METRIC=NUMBER" in cli.error(*command, "playability")
    assert "from 0 to 1" in cli.error(*command, "playability=2")
    assert "suite" in cli.error(*command, "schaa=1")


@pytest.mark.parametrize("slip", [("--target", "enemy_rat=1"), ("-n", 0), ("--width", 0)])
def test_a_slip_stops_generate_before_it_trains(cli, level, tmp_path, slip):
    options = ["--train", level, "--game", "mario", "--epochs", 1, "-o", tmp_path]
    assert "training on" not in cli.error("generate", "gan", *options, *slip)


def test_steering_gives_up_on_playable_levels_after_fewer_losses(cli, tmp_path):
    (tmp_path / "pit.txt").write_text("----\n" * 4)
    options = ["--train", tmp_path / "pit.txt", "--game", "mario", "--epochs", 1, "--width", 40]
    steering = ["--target", "playability=1", "--evaluations", 1, "--playable", "-n", 1]
    assert "among 20 in a row" in cli.error("generate", "gan", *options, *steering, "-o", tmp_path / "out")


def test_training_resumes_after_a_kill_to_the_same_model(cli, level, tmp_path):
    command = ["train", "gan", level, *SMALL_GAN, "--game", "mario", "--epochs", 8]
    cli.run(*command, "--threads", 1, "-o", tmp_path / "whole")
    killed = [*command, "--checkpoint-seconds", 0, "-o", tmp_path / "broken"]
    with subprocess.Popen([cli.path, *map(str, killed), "--quiet"]) as process:
        while not (tmp_path / "broken.checkpoint").exists() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert not (tmp_path / "broken").exists()
    assert "another training" in cli.error(*killed, "--seed", 1)
    assert "resuming" in cli.run(*command, "-o", tmp_path / "broken").stderr
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()


def test_a_large_window_of_any_game_gets_one_more_layer(cli, tmp_path):
    safetensors = pytest.importorskip("safetensors")
    (tmp_path / "room.txt").write_text(("é#" * 20 + "\n") * 36)
    options = ["--game", "generic", "--window-width", 40, "--epochs", 1, "--batch", 2]
    cli.run("train", "gan", tmp_path / "room.txt", *options, "-o", tmp_path / "model")
    with safetensors.safe_open(tmp_path / "model", "numpy") as file:
        assert file.metadata()["format_version"] == "1"
        assert sorted(file.metadata()["alphabet"].split("\n")) == ["#", "é"]
        assert file.get_tensor("generator.12.weight").shape == (64, 2, 4, 4)
    cli.run("generate", "gan", "--model", tmp_path / "model", "-n", 1, "-o", tmp_path / "out")
    assert re.fullmatch(r"([é#]{40}\n){36}", texts(tmp_path / "out")[0])


def test_every_value_matches_the_pytorch_reference(cli, torch_python, tmp_path):
    """Without PyTorch, the C++ test checks a stored spread of the same values."""
    subprocess.run(
        [torch_python, Path(__file__).parent.parent / "generate" / "gan_reference.py", tmp_path], check=True
    )
    test = [cli.path.parent / "sanitize" / "tests" / "test_generate", "--gtest_filter=GanTwin.*"]
    settings = {"LEVELSCOPE_TWIN_REFERENCE": str(tmp_path), "ASAN_OPTIONS": "intercept_tls_get_addr=0"}
    subprocess.run(test, env=os.environ | settings, check=True)
