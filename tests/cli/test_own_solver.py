"""Verdicts from a solver command and from a table."""

import re
import shlex
import sys
from pathlib import Path

import pytest

BOT = """
import json, os, sys, time
for line in sys.stdin:
    request = json.loads(line)
    name = request["level"]
    if name == "crash": os.abort()
    if name == "hang": time.sleep(100)
    if name == "chatter": print("thinking...")
    verdict = "maybe" if name == "typo" else name != "lost"
    reply = {"id": 0 if name == "stale" else request["id"], "verdict": verdict}
    reply |= {"route": [[0, 0], [1, 0]], "actions": ["go right"], "reason": " ".join(sys.argv[1:])}
    print(json.dumps(reply), flush=True)
    if name == "exit": break
"""


@pytest.fixture
def write_levels(tmp_path):
    def write(*names, directory="levels"):
        (tmp_path / directory).mkdir()
        for name in names:
            (tmp_path / directory / f"{name}.txt").write_text("S.G\n###\n")
        return tmp_path / directory

    return write


@pytest.fixture
def make_command(tmp_path):
    def make(source=BOT):
        (tmp_path / "my bot.py").write_text(source)
        return shlex.join([sys.executable, str(tmp_path / "my bot.py")])

    return make


@pytest.mark.parametrize("thread_count", [1, 2])
def test_a_failure_costs_only_its_level(cli, write_levels, make_command, thread_count):
    causes = {"chatter": "thinking", "crash": "signal 6", "hang": "timeout", "stale": "id", "typo": "maybe"}
    levels = write_levels(*causes, "a", "d", "exit", "f", "lost", "z")
    options = "--solver-command", make_command(), "--solver-timeout", 3, "--threads", thread_count
    table = cli.table("play", levels, *options).set_index("level")
    assert set(table.index[table["verdict"] == "won"]) == {"a", "d", "exit", "f", "z"}
    assert table.loc["lost", ["verdict", "obstacle", "stop_column"]].tolist() == ["undecided", "not won", 1]
    assert table.loc["a", ["steps", "buttons"]].tolist() == [1, "go_right"]
    for name, cause in causes.items():
        assert table.loc[name, ["verdict", "obstacle"]].tolist() == ["undecided", "solver error"]
        assert cause in table.loc[name, "reason"]
    assert table["source"].str.contains("my bot.py").all()


def test_no_shell_reads_the_command(cli, write_levels, make_command):
    table = cli.table(
        "play", write_levels("a"), "--solver-command", make_command() + r""" $HOME;* "a \"b" c\ d"""
    )
    assert table["reason"][0] == '$HOME;* a "b c d'


def test_the_manuals_bot_feeds_every_command(cli, write_levels, make_command, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/own-solver.md").read_text()
    option = "--solver-command", make_command(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    levels = write_levels("a", "b", "c")
    (levels / "d.txt").write_text("S..\n#.#\n")
    assert cli.table("measure", levels, *option)["playability"].tolist() == [1, 1, 1, 0]
    cli.run("check", levels, "--require", "75% won", *option)
    cli.run("check", levels, "--require", "won", *option, status=1)
    assert cli.table("compare", levels, *option)["won_share"][0] == 0.75
    cli.run("report", levels, "-o", tmp_path / "report.html", *option)
    cli.run("generate", "markov", "--train", levels, "-n", 5, "--playable", "-o", tmp_path / "new", *option)
    assert all("G" in path.read_text() for path in (tmp_path / "new").glob("*.txt"))


def test_mistakes_in_the_options(cli, write_levels, make_command):
    levels = write_levels("a")
    assert "cannot start" in cli.error("play", levels, "--solver-command", "./no-such-bot")
    assert "unclosed" in cli.error("play", levels, "--solver-command", "bot 'a")
    assert "--solver-timeout is not used" in cli.error(
        "play", levels, "--game", "maze", "--solver-timeout", 1
    )
    assert "--max-nodes is not used" in cli.error(
        "play", levels, "--solver-command", make_command(), "--max-nodes", 9
    )


def test_a_table_as_a_spreadsheet_saves_it(cli, write_levels, tmp_path):
    text = (
        'Level;Won;Reason;Route\r\nA.txt;TRUE;;"0,0 1,0 2,0"\r\nb;FALSE;fell;\r\nc;Unwinnable;;\r\nd;;;\r\n'
    )
    (tmp_path / "results.csv").write_text(text, encoding="utf-8-sig")
    table = cli.table("play", write_levels(*"abcde"), "--verdicts", tmp_path / "results.csv")
    assert table["verdict"].tolist() == ["won", "undecided", "unwinnable", "undecided", "undecided"]
    assert [table["steps"][0], table["reason"][1]] == [2, "fell"]
    assert "no row for levels/e" in table["reason"][4]


def test_the_output_of_play_is_a_table_of_verdicts(cli, examples, tmp_path):
    cli.run("play", examples, "-o", tmp_path / "verdicts.csv")
    columns = ["set", "level", "verdict", "playability", "steps", "buttons"]
    actual = cli.table("play", examples, "--verdicts", tmp_path / "verdicts.csv")
    assert actual[columns].equals(cli.table("play", examples)[columns])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("level,verdict\na,won\n", "add a column 'set'"),
        ("level,verdict\na,wno\n", "row 1, level a"),
        ("level,verdict\na,won\na,lost\n", "same name"),
        ("level,score\na,1\n", "needs the columns"),
    ],
)
def test_an_ambiguous_or_invalid_table_is_refused(cli, write_levels, tmp_path, text, message):
    (tmp_path / "results.csv").write_text(text)
    sets = write_levels("a", directory="one"), write_levels("a", directory="two")
    assert message in cli.error("play", *sets, "--verdicts", tmp_path / "results.csv")


def test_an_output_never_replaces_the_table_of_verdicts(cli, write_levels, tmp_path):
    table = tmp_path / "verdicts.csv"
    table.write_text("level,verdict\na,won\n")
    assert "input" in cli.error("play", write_levels("a"), "--verdicts", table, "-o", table)
    assert table.read_text() == "level,verdict\na,won\n"
