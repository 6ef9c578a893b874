"""Every file that a released version stored still opens, whole."""

import tomllib

import pytest


def check_game_file(cli, file, examples, tmp_path):
    document = tomllib.loads(file.read_text())
    tiles = cli.table("list", "tiles", "--game", file)
    symbols = document.get("symbols") or {name: tile["symbols"] for name, tile in document["tiles"].items()}
    assert {name for name, spelling in symbols.items() if spelling != ""} == set(tiles["tile"])
    if document.get("alphabet_of", file.stem) == "mario":
        cli.run("convert", examples / "meadow", "--to", file, "-o", tmp_path / file.stem)
        results = cli.table("play", tmp_path / file.stem, "--game", file)
        assert (results["verdict"] == "won").all()
        assert (results["jumps"] > 0).any()


def check_gan(cli, file, _examples, tmp_path):
    cli.run("generate", "gan", "--model", file, "-n", 3, "--width", 28, "-o", tmp_path / file.name)
    levels = "".join(level.read_text() for level in sorted((tmp_path / file.name).iterdir()))
    assert levels.split() == file.with_name("gan-samples.txt").read_text().split()


def check_checkpoint(cli, file, examples, tmp_path):
    check_gan(cli, file, examples, tmp_path)
    checkpoint = file.copy(tmp_path / "resumed.checkpoint")
    checkpoint.chmod(0o644)
    training_level = examples / "meadow" / "meadow-01.txt"
    model = tmp_path / "resumed.safetensors"
    result = cli.run("train", "gan", training_level, "--epochs", 3, "--checkpoint", checkpoint, "-o", model)
    assert "resum" in result.stderr


def check_weights(cli, file, examples, _tmp_path):
    similarities = cli.table("similar", examples / "meadow", "--weights", file)["similarity"]
    assert similarities.between(0, 1).all()
    assert similarities.nunique() > 1


def check_levels(cli, file, _examples, _tmp_path):
    assert len(cli.table("measure", file, "--metrics", "width")) > 0


CHECKS = {
    ".toml": check_game_file,
    ".safetensors": check_gan,
    ".checkpoint": check_checkpoint,
    ".csv": check_weights,
    ".txt": check_levels,
}


@pytest.fixture(scope="module")
def released_files(shared):
    return sorted(path for path in shared.glob("released/*/**") if path.is_file())


def test_every_kind_of_released_file_has_a_check(released_files):
    assert {file.suffix for file in released_files} == CHECKS.keys()


@pytest.mark.parametrize("extension", CHECKS)
def test_released_files_open(cli, released_files, examples, tmp_path, extension):
    for file in released_files:
        if file.suffix == extension:
            CHECKS[extension](cli, file, examples, tmp_path)
