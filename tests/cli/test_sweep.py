"""`sweep` with outside commands and joined tables."""

import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

GENERATOR = """
import pathlib, subprocess, sys, time
enemies, seed, out = sys.argv[1], int(sys.argv[2]), pathlib.Path(sys.argv[3])
if enemies == "crash":
    sys.exit("out of ideas")
if enemies == "hang":
    child = subprocess.Popen(["sleep", "60"])
    pathlib.Path(__file__).with_name("child.part").write_text(str(child.pid))
    pathlib.Path(__file__).with_name("child.part").rename(pathlib.Path(__file__).with_name("child"))
    time.sleep(60)
if enemies != "nothing":
    for extra in range(2):
        row = "E" * (int(enemies) + extra + seed)
        (out / f"{extra}.txt").write_text(row.ljust(20, "-") + "\\n" + "X" * 20 + "\\n")
"""
COUNT = ["--metrics", "schaa.enemy_count", "--game", "mario"]


@pytest.fixture
def program(tmp_path):
    (tmp_path / "make.py").write_text(GENERATOR)
    return ["--", sys.executable, "-S", tmp_path / "make.py", "{enemies}", "{seed}", "{out}"]


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid_file):
    try:
        return "zombie" in Path("/proc", pid_file.read_text(), "status").read_text()
    except FileNotFoundError, ProcessLookupError:
        return True


def test_effects_and_nearness_of_an_outside_command(cli, program, tmp_path):
    options = ["--param", "enemies=2,10", "--seeds", 2, "--target", "schaa.enemy_count=enemies", "--jobs", 2]
    effects = cli.table("sweep", "command", *options, *COUNT, "--tables", tmp_path / "tables", *program)
    assert effects.loc[0, ["lowest_at", "lowest_mean", "highest_at", "highest_mean"]].tolist() == [
        2,
        3,
        10,
        11,
    ]
    assert effects.loc[0, "explained"] > 0.9
    assert pd.read_csv(tmp_path / "tables" / "nearness.csv")["mean_error"].tolist() == [1, 1]


def test_runs_that_fail_or_hang_lose_no_others(cli, program, tmp_path):
    options = [
        "--param",
        "enemies=1,crash,hang,nothing,5",
        "--timeout",
        3,
        "--jobs",
        2,
        "--tables",
        tmp_path / "tables",
    ]
    result = cli.run("sweep", "command", *options, *COUNT, *program, status=1)
    assert "out of ideas" in result.stderr
    runs = pd.read_csv(tmp_path / "tables" / "runs.csv")
    assert runs["status"].tolist() == ["ok", "failed", "timeout", "failed", "ok"]
    assert pd.read_csv(tmp_path / "tables" / "levels.csv")["schaa.enemy_count"].tolist() == [1, 2, 5, 6]
    wait_until(lambda: has_ended(tmp_path / "child"))


def test_a_killed_sweep_leaves_no_process_behind(cli, program, tmp_path):
    command = [cli.path, "sweep", "command", "--param", "enemies=hang", *program]
    with subprocess.Popen(command, env={"TMPDIR": str(tmp_path), "PATH": "/usr/bin:/bin"}) as process:
        wait_until((tmp_path / "child").exists)
        process.kill()
    wait_until(lambda: has_ended(tmp_path / "child"))


def test_arguments_reach_the_command_as_they_are(cli, tmp_path):
    values = ["$(touch x); `id` *", "{seed}'\""]
    script = "import sys; print(sys.argv[1:], file=open('seen', 'a')); print('XX')"
    echo = ["--", sys.executable, "-S", "-c", script, "{text}", "[a,b]", "{other}", ""]
    options = [
        "--param",
        "text=" + ",".join(values),
        "--game",
        "mario",
        "--metrics",
        "width",
        "--keep",
        "runs",
    ]
    cli.run("sweep", "command", *options, *echo, cwd=tmp_path)
    assert (tmp_path / "seen").read_text().splitlines() == [str([v, "[a,b]", "{other}", ""]) for v in values]
    assert [path.read_text() for path in tmp_path.glob("runs/*/*")] == ["XX\n"] * 2
    assert "not empty" in cli.error("sweep", "command", *options, *echo, cwd=tmp_path)


def test_files_that_cannot_be_read_are_not_thrown_away(cli, tmp_path):
    command = ["sweep", "command", "--param", "row=XX,XXX", "--", "echo", "{row}"]
    assert "--game" in cli.error(*command, env={"TMPDIR": str(tmp_path), "PATH": "/usr/bin:/bin"})
    assert len(list(tmp_path.glob("*/run-*/level.txt"))) == 2


def test_a_command_that_never_works_is_bad_input(cli):
    assert "cannot start" in cli.error("sweep", "command", "--param", "a=1", "--", "./no-such-program", "{a}")


def test_two_outputs_never_share_a_file(cli, tmp_path):
    outputs = ["--tables", tmp_path, "-o", tmp_path / "levels.csv"]
    assert "two outputs" in cli.error("sweep", "ga", "--param", "entropy=0,1", *outputs)


def test_prompts_join_to_sets_and_stay_text_in_the_page(cli, examples, tmp_path):
    prompts = {"meadow": "</script><b>calm", "cliffs": "steep; high"}
    pd.DataFrame(prompts.items(), columns=["Set", "prompt"]).to_csv(tmp_path / "p.csv", sep=";", index=False)
    options = ["--table", tmp_path / "p.csv", "--metrics", "structure", "--page", tmp_path / "page.html"]
    effects = cli.table("sweep", "join", examples, *options)
    assert set(effects.loc[0, ["lowest_at", "highest_at"]]) == set(prompts.values())
    assert "</script><b>" not in (tmp_path / "page.html").read_text()
