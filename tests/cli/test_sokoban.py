"""Sokoban and the PCG Benchmark's games, against results of exhaustive searches."""

import json

import pandas as pd
import pytest


def test_boxoban_solutions_have_the_fewest_pushes(cli, data):
    table = cli.table("play", data / "wild/boxoban").merge(pd.read_csv(data / "boxoban-optimal-pushes.csv"))
    assert len(table) == 1332
    assert (table["pushes"] == table["optimal_pushes"]).all()
    assert (table["buttons"].str.count("[LURD]") == table["pushes"]).all()
    assert (table["is_optimal"] == 1).all()


def test_microban_is_solved_with_the_default_limit(cli, data):
    table = cli.table("play", data / "wild/sokoban/microban_155.xsb")
    assert (table["verdict"] == "won").sum() >= 153
    assert "unwinnable" not in set(table["verdict"])


@pytest.mark.parametrize("game", ["sokoban", "ddave", "mdungeons"])
def test_benchmark_verdicts_and_shortest_wins(cli, data, game):
    table = cli.table("play", data / f"pcg-benchmark/{game}.jsonl", "--game", f"pcg-benchmark-{game}")
    expected = pd.read_csv(data / f"pcg-benchmark/{game}.csv")
    assert table["verdict"].tolist() == expected["verdict"].tolist()
    is_won = table["verdict"] == "won"
    assert table["steps"][is_won].tolist() == expected["shortest_steps"][is_won].tolist()


@pytest.mark.parametrize(
    ("game", "rows", "verdict", "step_count"),
    [
        ("sokoban", [[2, 3, 1, 4]], "won", 2),
        ("ddave", [[1, 5, 1], [1, 0, 1], [2, 0, 3]], "won", 5),
        ("ddave", [[2, 5, 6, 3]], "unwinnable", None),
        ("mdungeons", [[2, 7, 7, 4, 7, 3]], "won", 5),
        ("mdungeons", [[2, 4, 7, 7, 6, 3]], "unwinnable", None),
        ("zelda", [[4, 2, 5, 3]], "won", 5),
        ("zelda", [[2, 4, 3]], "unwinnable", None),
        ("loderunner", [[1, 1, 3], [2, 5, 0]], "won", 3),
        ("loderunner", [[2, 1, 1], [0, 0, 0], [1, 3, 1]], "unwinnable", None),
        ("smb", [[0] * 6] * 15, "won", None),
        ("smb", [[0] * 30] * 15, "unwinnable", None),
    ],
)
def test_a_saved_result_of_each_benchmark_game(cli, tmp_path, game, rows, verdict, step_count):
    saved = {
        "content": [*rows, [0] * len(rows[0])],
        "control": {},
        "info": None,
        "quality": 1.0,
        "diversity": 0.5,
    }
    (tmp_path / "chromsome_0.json").write_text(json.dumps(saved))
    result = cli.table("play", tmp_path, "--game", f"pcg-benchmark-{game}").iloc[0]
    assert result["verdict"] == verdict
    assert step_count in {None, result["steps"]}


def test_the_measures_of_a_binary_maze(cli, tmp_path):
    (tmp_path / "maze.json").write_text("[[1, 1, 1], [0, 0, 1], [1, 0, 1]]")
    table = cli.table("measure", tmp_path, "--game", "pcg-benchmark-binary")
    assert table.loc[0, ["regions", "longest_shortest_path"]].tolist() == [2, 4]


def test_the_objective_selects_what_is_minimised(cli, data):
    levels = data / "wild/boxoban/hard_003.txt"
    by_pushes, by_moves = (cli.table("play", levels, "--objective", word) for word in ("pushes", "moves"))
    assert (by_moves["steps"] <= by_pushes["steps"]).all()
    assert (by_moves["pushes"] >= by_pushes["pushes"]).all()
    assert by_moves["steps"].sum() < by_pushes["steps"].sum()
