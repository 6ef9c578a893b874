"""The similarity `gameplay`."""

import numpy as np
import pandas as pd
import pytest

import levelscope as ls


def make_course(ground, sky=""):
    return "\n".join(row.ljust(len(ground), "-") for row in [sky, *[""] * 13, ground])


def make_gaps(count, spacing=8):
    return make_course("X" * 6 + ("----" + "X" * spacing) * count)


def compute_similarity(a, b, game="mario", **options):
    return ls.similarity(a, b, metric="gameplay", game=game, **options)


def test_tiles_that_the_player_never_meets_change_nothing():
    ground = make_gaps(6).split()[-1]
    assert compute_similarity(make_course(ground), make_course(ground, sky="--SSS??oo##" * 6)) == 1
    assert compute_similarity("S...G\n#####\n.....", "#######\n#S...G#", game="maze") == 1


def test_levels_of_different_lengths_compare_by_what_the_player_does():
    flat = make_course("X" * 78)
    assert compute_similarity(flat, make_course("X" * 200)) > 0.98
    assert compute_similarity(make_gaps(6), make_gaps(8)) > compute_similarity(make_gaps(6), flat) + 0.05
    assert compute_similarity(make_gaps(6), make_gaps(6, 9)) > compute_similarity(make_gaps(6), flat) + 0.05


def test_pushes_and_the_outcome_count():
    def make_corridor(row):
        return "\n".join(["#" * len(row), row, "#" * len(row)])

    pushing, longer, walking = map(make_corridor, ["#@$     .#", "#@$         .#", "#@     $.#"])
    assert compute_similarity(pushing, longer, "sokoban") == 1
    assert compute_similarity(pushing, walking, "sokoban") < 0.6
    assert compute_similarity("S...G\n", "S..#G\n", "maze") < 0.4


def test_the_matrix_is_symmetric_with_a_unit_diagonal(examples):
    matrix = ls.similarity_matrix(examples / "cliffs", metric="gameplay")
    assert np.array_equal(matrix, matrix.T)
    assert (np.diag(matrix) == 1).all()
    assert 0 < matrix.min() < 0.9


def test_a_comparison_solves_each_level_once():
    solved_names = []

    def solve(level):
        solved_names.append(level.name)
        return {"verdict": "won", "route": [[0, 0], [2, level.text.count("#")]]}

    levels = ls.read(["S.G\n" + "#" * count + "." * (3 - count) for count in range(4)], game="maze")
    for run in (ls.compare, ls.report):
        solved_names.clear()
        run(levels, metric="gameplay", solver=solve)
        assert len(solved_names) == 4


def test_it_refuses_what_has_no_routes():
    with pytest.raises(ls.Error, match="no positions"):
        compute_similarity("S.G\n", "S..G\n", "maze", solver=lambda _: True)
    with pytest.raises(ls.Error, match="cannot be played"):
        compute_similarity("ab\n", "ba\n", "generic")
    with pytest.raises(ls.Error, match="only the similarity gameplay"):
        ls.similarity("S.G\n", "S..G\n", game="maze", metric="hamming", max_nodes=10)


def test_summarize_and_study_score_take_it(cli, examples, tmp_path):
    assert len(ls.summarize(examples, metric="gameplay")) > 0
    levels = ls.read(examples / "cliffs")
    matrix = ls.similarity_matrix(levels, metric="gameplay")
    triplets = [np.random.default_rng(seed).choice(10, 3, replace=False) for seed in range(300)]
    rows = [(a, b, c) if matrix[a, b] > matrix[a, c] else (a, c, b) for a, b, c in triplets]
    names = [[levels[int(index)].name for index in row] for row in rows]
    pd.DataFrame(names, columns=["reference", "chosen", "other"]).to_csv(tmp_path / "j.csv", index=False)
    scores = cli.table(
        "study", "score", tmp_path / "j.csv", "--levels", examples / "cliffs", "--metrics", "gameplay"
    )
    assert scores["kappa"][0] > 0.9
