"""What every game with a model can do, and how a game file selects its model."""

from pathlib import Path

import pytest

GAMES = Path(__file__).parents[2] / "games"
MAZE = "#######\n#S.K#G#\n#.#.D.#\n#######\n"


@pytest.fixture
def maze(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)
    return tmp_path / "maze.txt", "--game", "maze"


def test_a_renamed_copy_of_a_game_file_keeps_its_simulator(cli, examples, tmp_path):
    (tmp_path / "plumber.toml").write_text((GAMES / "mario.toml").read_text().replace('name = "mario"', ""))
    expected = cli.run("play", examples / "cliffs").stdout
    assert cli.run("play", examples / "cliffs", "--game", tmp_path / "plumber.toml").stdout == expected


def test_an_unknown_simulator_is_reported_with_its_line(cli, maze, tmp_path):
    (tmp_path / "own.toml").write_text('format = 1\n[simulator]\ntype = "gird"\n')
    assert "own.toml:3" in cli.error("play", maze[0], "--game", tmp_path / "own.toml")


def test_replay_takes_the_buttons_of_a_grid_game(cli, maze, tmp_path):
    (tmp_path / "buttons.txt").write_text(cli.table("play", *maze)["buttons"][0])
    steps = cli.table("replay", *maze, "--buttons", tmp_path / "buttons.txt")
    assert steps.iloc[-1][["status", "x", "y"]].tolist() == ["win", 5.5, 1.5]
    (tmp_path / "buttons.txt").write_text("R D")
    assert "step 2" in cli.error("replay", *maze, "--buttons", tmp_path / "buttons.txt")


@pytest.mark.parametrize("command", ["play", "measure", "compare"])
@pytest.mark.parametrize("option", [("--agent", "planner"), ("--runs", "2"), ("--time-limit", "9")])
def test_an_option_that_no_game_uses_is_an_error(cli, maze, command, option):
    assert f"{option[0]} is not used by the solver of maze" in cli.error(command, *maze, *option)


def test_an_option_that_one_of_several_games_uses_is_accepted(cli, examples, maze):
    table = cli.table(
        "play", maze[0], examples / "meadow", "--game", "maze", "--game", "mario", "--time-limit", 20
    )
    assert set(table["time_limit"].dropna()) == {20}


def test_the_node_limit_holds_on_the_grid(cli, maze):
    result = cli.table("play", *maze, "--max-nodes", 3).iloc[0]
    assert result[["verdict", "obstacle", "nodes"]].tolist() == ["undecided", "budget", 3]
    assert cli.table("measure", *maze)["search_effort"][0] > 0
