"""Simulated players, and the study of difficulty."""

import numpy as np
import pandas as pd
import pytest

SKILLS = ["novice", "intermediate", "expert"]


def make_course(*rows):
    width = len(rows[-1])
    return "\n".join(row.ljust(width, "-") for row in [""] * (15 - len(rows)) + list(rows)) + "\n"


def make_gap(width):
    return make_course("X" * 30 + "-" * width + "X" * (40 - width))


def make_platforms(width):
    return make_course("X" * 15 + ("-" * 4 + "X" * width) * 6 + "X" * 10)


def make_enemies(count):
    return make_course("-" * 20 + "g".ljust(170 // count, "-") * count, "X" * 200)


@pytest.fixture
def write_levels(tmp_path):
    def write(texts):
        (tmp_path / "levels").mkdir()
        for index, text in enumerate(texts):
            (tmp_path / "levels" / f"{index:02}.txt").write_text(text)
        return tmp_path / "levels"

    return write


@pytest.mark.parametrize("skill", SKILLS)
@pytest.mark.parametrize(
    "texts",
    [
        [*map(make_gap, [0, 3, 6, 9, 11])],
        [*map(make_platforms, [8, 3, 1])],
        [*map(make_enemies, [1, 4, 8, 16])],
    ],
    ids=["wider gaps", "narrower platforms", "more enemies"],
)
def test_mario_difficulty_rises(cli, write_levels, texts, skill):
    table = cli.table("difficulty", write_levels(texts), "--game", "mario", "--skill", skill)
    assert (np.diff(table["difficulty"]) > 0).all(), table["difficulty"].tolist()
    assert table["difficulty"].between(0, 1).all()


def test_decoration_changes_nothing_and_skill_helps(cli, write_levels):
    decorated = make_course("-ooo-----||" * 6, *[""] * 8, make_gap(6).split()[-1])
    levels = write_levels([make_gap(6), decorated])
    tables = [cli.table("difficulty", levels, "--game", "mario", "--skill", skill) for skill in SKILLS]
    assert all(table["difficulty"][0] == table["difficulty"][1] for table in tables)
    assert tables[0]["attempts_to_win"][0] > tables[1]["attempts_to_win"][0] > tables[2]["attempts_to_win"][0]


def test_players_fail_at_the_gap_and_a_tight_jump_is_gated(cli, write_levels, tmp_path):
    levels = write_levels([make_gap(3), make_gap(11), make_gap(12)])
    failures, jumps = tmp_path / "failures.csv", tmp_path / "jumps.csv"
    table = cli.table("difficulty", levels, "--game", "mario", "--failures", failures, "--jumps", jumps)
    assert table["difficulty"].isna().tolist() == [False, False, True]
    assert table["min_timing_margin"][0] > 8
    assert table["min_timing_margin"][1] == 1
    assert pd.read_csv(failures)["column"].between(20, 42).all()
    assert pd.read_csv(failures).groupby("level")["share"].sum().tolist() == pytest.approx([1, 1])
    assert (
        pd.read_csv(jumps).groupby("level")["margin"].min().tolist()
        == table["min_timing_margin"][:2].tolist()
    )
    rule = "--game", "mario", "--require", "min_timing_margin >= 3"
    cli.run("check", levels / "00.txt", *rule)
    cli.run("check", levels / "01.txt", *rule, status=1)


def test_routes_are_counted_around_obstacles(cli, write_levels):
    corridor = "#######\n#S...G#\n#######\n"
    hall = "#######\n#.....#\n#S...G#\n#.....#\n#######\n"
    fork = "#######\n#.....#\n#S###G#\n#.....#\n#######\n"
    table = cli.table("difficulty", write_levels([corridor, hall, fork]), "--game", "maze")
    assert table["route_count"].tolist() == [1, 1, 2]


def test_a_misleading_maze_is_harder_than_a_corridor(cli, write_levels):
    corridor = "#" * 25 + "\n#S" + "." * 21 + "G#\n" + "#" * 25 + "\n"
    rows = ["##########", "#........#", "#.######.#", "#......#.#", "#.S....#G#", "#......###", "##########"]
    table = cli.table("difficulty", write_levels([corridor, "\n".join(rows)]), "--game", "maze")
    assert table["difficulty"][0] < table["difficulty"][1]


@pytest.mark.parametrize("game", ["lode-runner", "zelda"])
def test_only_won_levels_have_a_difficulty_at_any_thread_count(cli, data, game):
    files = sorted((data / "vglc" / game).glob("*[0-9].txt"))[:6]
    table = cli.table("difficulty", *files, "--players", 2, "--threads", 1)
    assert (table["difficulty"].notna() == (table["verdict"] == "won")).all()
    assert table.equals(cli.table("difficulty", *files, "--players", 2, "--threads", 2))


def test_a_generator_is_steered_to_a_difficulty(cli, examples, tmp_path):
    means = []
    for target in (0.05, 0.3):
        options = "--width", 40, "-n", 3, "--evaluations", 30, "--target", f"difficulty={target}"
        cli.run("generate", "markov", "--train", examples / "cliffs", *options, "-o", tmp_path / str(target))
        means.append(cli.table("difficulty", tmp_path / str(target))["difficulty"].mean())
    assert means[0] + 0.1 < means[1]


def test_sokoban_difficulty_predicts_peoples_failures(cli, data):
    arguments = data / "chu2025/players.csv", "--levels", data / "chu2025/puzzles.xsb", "--group", "author"
    scores = cli.table("study", "difficulty", *arguments).set_index("predictor")
    assert scores.loc["difficulty", "spearman"] > 0.6
    assert scores.loc["difficulty", "spearman"] > scores.loc["steps", "spearman"]
    assert ((scores["low"] < scores["spearman"]) & (scores["spearman"] < scores["high"])).all()


def test_a_study_fits_telemetry_with_a_row_for_each_play(cli, write_levels, tmp_path):
    levels = write_levels(map(make_gap, range(12)))
    plays = [(f"{width:02}", play >= width) for width in range(12) for play in range(12)]
    pd.DataFrame(plays, columns=["level", "won"]).to_csv(tmp_path / "plays.csv", index=False)
    arguments = "study", "difficulty", tmp_path / "plays.csv", "--levels", levels, "--game", "mario"
    scores = cli.table(*arguments, "--terms", "difficulty").set_index("predictor")
    assert scores.loc["difficulty", "spearman"] > 0.95
    assert "solves" in cli.error(*arguments, "--column", "solves")
