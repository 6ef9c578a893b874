"""Games that move on the grid, images and checks, as a user meets them."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage, sparse

DOCS = Path(__file__).resolve().parents[2] / "docs"
STEPS = {"U": (0, -1), "D": (0, 1), "L": (-1, 0), "R": (1, 0)}


def read_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), flags=re.DOTALL)


def write_levels(directory, **levels):
    directory.mkdir()
    for name, rows in levels.items():
        (directory / f"{name}.txt").write_text("\n".join(rows))
    return directory


def compute_longest_by_scipy(is_open):
    """For steps to four neighbours."""
    number = np.arange(is_open.size).reshape(is_open.shape)
    across, along = is_open[:, 1:] & is_open[:, :-1], is_open[1:] & is_open[:-1]
    sources = np.concatenate([number[:, 1:][across], number[1:][along]])
    targets = np.concatenate([number[:, :-1][across], number[:-1][along]])
    graph = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)), shape=(is_open.size,) * 2)
    distances = sparse.csgraph.shortest_path(graph, directed=False, unweighted=True)
    return distances[np.isfinite(distances)].max()


def test_maze_metrics_match_scipy(cli, tmp_path):
    random = np.random.default_rng(0)
    grids = {f"{i:02}": random.random((12, 17)) < random.uniform(0.4, 0.95) for i in range(40)}
    rows = {name: ["".join(row) for row in np.where(grid, ".", "#")] for name, grid in grids.items()}
    table = cli.table("measure", write_levels(tmp_path / "mazes", **rows), "--game", "maze")
    assert list(table.regions) == [ndimage.label(grid)[1] for grid in grids.values()]
    assert list(table.longest_shortest_path) == [compute_longest_by_scipy(grid) for grid in grids.values()]
    assert table.path_length.isna().all()
    assert "broken_pipes" not in table


def play_lode_runner(rows, buttons):
    """Returns the gold that is left. As in the game, a step takes 5 ticks, a dig 11, and a refill 186."""
    cells = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    x, y = next(cell for cell, symbol in cells.items() if symbol == "M")
    holes, tick, is_digging = {}, 0, False

    def get_symbol(column, row):
        return "." if tick < holes.get((column, row), 0) else cells.get((column, row), "B")

    for button in buttons.split():
        is_held = get_symbol(x, y) in "#-" or get_symbol(x, y + 1) in "Bb#"
        assert is_held or button == "D"
        if button == "wait":
            holes, is_digging = {}, False
        elif button.startswith("dig"):
            side = x + (1 if button == "dig-right" else -1)
            assert get_symbol(side, y) in ".ME"
            assert get_symbol(side, y + 1) == "b"
            tick, is_digging = tick + 11, True
            holes[side, y + 1] = tick + 186
        else:
            assert button != "U" or cells[x, y] == "#"
            x, y, tick = x + STEPS[button][0], y + STEPS[button][1], tick + 5
            # Outside a sequence of single holes, a step into a brick is one into a trench.
            assert get_symbol(x, y) not in ("Bb" if is_digging else "B")
            if cells[x, y] == "G":
                cells[x, y] = "."
    return list(cells.values()).count("G")


def test_lode_runner_is_never_unwinnable_and_each_win_takes_all_gold(cli, data):
    directory = data / "vglc" / "lode-runner"
    table = cli.table("play", directory)
    assert set(table.verdict) <= {"won", "undecided"}
    assert (table.verdict == "won").sum() >= 128
    assert table.reason.str.endswith("(platformer grid model)").all()
    for level, buttons in table[table.verdict == "won"][["level", "buttons"]].to_numpy():
        assert play_lode_runner((directory / f"{level}.txt").read_text().split(), buttons) == 0, level


def test_wins_with_single_holes_replay(cli, data, tmp_path):
    directory = data / "vglc" / "lode-runner"
    table = cli.table("play", directory)
    dug = table[table.buttons.str.contains("dig", na=False)]
    assert len(dug) >= 22
    for level, buttons in dug[["level", "buttons"]].to_numpy():
        (tmp_path / "buttons.txt").write_text(buttons)
        options = ["--game", "lode-runner", "--buttons", tmp_path / "buttons.txt"]
        assert cli.table("replay", directory / f"{level}.txt", *options).status.iloc[-1] == "win", level


def test_no_zelda_dungeon_or_room_is_unwinnable(cli, data):
    assert cli.table("play", data / "vglc" / "zelda").verdict.value_counts().to_dict() == {
        "undecided": 14,
        "won": 4,
    }
    rooms = cli.table("play", data / "berns2024" / "tiles" / "loz")
    assert set(rooms[rooms.verdict != "won"].obstacle) == {"no start"}


def test_kid_icarus_wraps_and_needs_the_topmost_door(cli, tmp_path):
    tower = ["--#D--", "--#D--", "--##TT", "--#---", "--#---", "TT#---", "--####", "--#D--", "######"]
    sealed = ["--#D-#", "--#D-#", "--####", *tower[3:]]
    levels = write_levels(tmp_path / "towers", open=tower, sealed=sealed)
    assert list(cli.table("play", levels, "--game", "kid-icarus").verdict) == ["won", "unwinnable"]
    assert cli.table("measure", levels, "--game", "kid-icarus").gap_share.isna().all()


def test_mega_man_is_two_cells_tall_and_follows_the_map(cli, tmp_path):
    bend = ["@@@@#|----", "@@@@#|----", "@@@@#|####", "-----|#@@@", "P----|#@@@", "#######@@@"]
    low = [*bend[:3], "--#--|#@@@", *bend[4:]]
    levels = write_levels(tmp_path / "stages", bend=bend, low=low)
    assert list(cli.table("play", levels, "--game", "mega-man").verdict) == ["won", "unwinnable"]


def test_a_gate_on_soft_locks_needs_a_game_that_opts_in(cli, tmp_path):
    levels = write_levels(tmp_path / "mazes", decoy=[".DSKDG"])
    cli.run("check", levels, "--game", "maze", "--require", "no defects")
    assert "soft_locks = true" in cli.error("check", levels, "--game", "maze", "--require", "no soft locks")
    game = tmp_path / "strict.toml"
    game.write_text((DOCS.parent / "games" / "maze.toml").read_text() + "[defects]\nsoft_locks = true\n")
    faults = cli.table("check", levels, "--game", game, "--require", "no soft locks", status=1)
    assert "soft_locks at column 1, row 0" in faults.to_csv()


def test_pathfinding_maps_are_measured_without_a_start(cli, data):
    table = cli.table("measure", data / "wild" / "movingai", "--game", "movingai", "--metrics", "movement")
    assert (table.largest_region_share == 1).all()
    assert (table.longest_shortest_path > 40).all()


def test_the_original_mario_levels_have_whole_pipes_and_are_mostly_in_reach(cli, data):
    directories = data / "mario-ai-framework" / "original", data / "vglc" / "super-mario-bros"
    cli.run(
        "check", *directories, "--require", "no broken pipes, no enemies in walls, mean reachable_share > 0.7"
    )


def test_pipes_stay_whole_when_converted(cli, tmp_path):
    levels = write_levels(tmp_path / "narrow", one=["-T--", "-|--", "XXXX"])
    cli.run("convert", levels, "--game", "mario-p5", "--to", "mario", "-o", tmp_path / "converted")
    cli.run("check", tmp_path / "converted", "--game", "mario", "--require", "no broken pipes")


def test_a_mistake_in_a_game_file_names_its_line(cli, tmp_path):
    levels = write_levels(tmp_path / "levels", one=["S.G"])
    game = tmp_path / "mine.toml"
    game.write_text('format = 1\n[tiles]\nwall = { symbols = "#", roles = ["soild"] }\n')
    assert "mine.toml:3: tiles.wall.roles: there is no role 'soild'" in cli.error(
        "play", levels, "--game", game
    )


def test_check_exits_with_1_and_writes_its_tables(cli, tmp_path):
    levels = write_levels(tmp_path / "mazes", good=["S.G"], bad=["SS#G"])
    summary, defects = tmp_path / "summary.csv", tmp_path / "defects.csv"
    check = ["check", levels, "--game", "maze", "--require"]
    faults = cli.table(*check, "won", "width < 9", "--summary", summary, "--defects", defects, status=1)
    assert list(faults.level) == ["bad"]
    assert list(pd.read_csv(summary).result) == ["fail", "pass"]
    assert pd.read_csv(defects).to_numpy().tolist() == [["mazes", "bad", "extra_starts", 1, 0]]
    assert cli.table(*check, "50% won").empty
    assert "path_length" in cli.error(*check, "path_lenght > 3")
    assert "its own" in cli.error(*check, "won", "--defects", summary, "-o", summary)
    assert "input" in cli.error(*check, "won", "--defects", levels / "good.txt")


def test_check_finds_the_copies_of_a_reference(cli, examples):
    rule = ["--reference", examples / "meadow" / "meadow-01.txt", "--require", "no exact copies"]
    assert list(cli.table("check", examples / "meadow", *rule, status=1).level) == ["meadow-01"]


def test_render_writes_the_games_colours(cli, tmp_path):
    level = write_levels(tmp_path / "rooms", room=["WF", "MP"]) / "room.txt"
    cli.run("render", level, "--game", "zelda", "--plain", "--scale", 1, "-o", tmp_path / "room.png")
    assert Image.open(tmp_path / "room.png").tobytes().hex() == "d2d2d2" + "e69f00" + "009e73" + "f0e442"
    assert ".png" in cli.error("render", level, "-o", tmp_path / "room.jpg")


@pytest.mark.parametrize(("name", "has_cross"), [("cliffs-01", False), ("cliffs-10", True)])
def test_render_marks_where_mario_failed(cli, examples, tmp_path, name, has_cross):
    cli.run("render", examples / "cliffs" / f"{name}.txt", "-o", tmp_path / "level.png")
    colours = {colour for _, colour in Image.open(tmp_path / "level.png").getcolors(1 << 16)}
    assert (0x00, 0x4E, 0xA8) in colours
    assert ((0xD7, 0x19, 0x1C) in colours) == has_cross


def test_the_tutorial_runs_as_written(cli, tmp_path):
    page = "tutorials/own-game.md"
    (tmp_path / "caves.toml").write_text(read_code_blocks(page, "toml")[0])
    (tmp_path / "feather.toml").write_text(read_code_blocks(page, "toml")[1])
    (tmp_path / "shaft.txt").write_text(read_code_blocks(page, "text")[0])
    (tmp_path / "dig.py").write_text(read_code_blocks(page, "python")[0])
    for line in "".join(read_code_blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line)
        if program == "levelscope":
            cli.run(*arguments, cwd=tmp_path, status=int(arguments[0] == "check"))
        else:
            subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True)
    assert set(pd.read_csv(tmp_path / "verdicts.csv").verdict) == {"won", "unwinnable", "undecided"}
    assert (tmp_path / "caves.html").is_file()
    assert pd.read_csv(tmp_path / "shaft.csv")[["needs_air_jumps", "soft_locks"]].to_numpy().tolist() == [
        [1, 2]
    ]
