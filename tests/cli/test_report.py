"""The `report` command's options and messages. The page itself is tested in tests/page."""

import shutil

import pandas as pd
import pytest


@pytest.fixture
def levels(examples, tmp_path):
    for name in ("meadow", "cliffs"):
        (tmp_path / "levels" / name).mkdir(parents=True)
        for index, level in enumerate(sorted((examples / name).iterdir())[:8]):
            shutil.copy(level, tmp_path / "levels" / name / f"{index}.txt")
    return tmp_path / "levels"


def test_the_page_does_not_depend_on_threads_or_directories(cli, levels, tmp_path):
    cli.run("report", levels, "--reference", levels / "meadow", "-o", tmp_path / "a.html", "--threads", 1)
    cli.run("report", "levels", "--reference", "levels/meadow", "-o", "b.html", "--threads", 5, cwd=tmp_path)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_the_table_is_that_of_measure(cli, levels, tmp_path):
    result = cli.run("report", levels, "-o", tmp_path / "report.html", "--table", tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == cli.run("measure", levels).stdout
    assert not result.stdout
    assert "of the levels can be won" in result.stderr


def test_a_spreadsheet_joins_in_and_can_be_the_fitness(cli, levels, tmp_path):
    sheet = "\ufeffSet;Level;fun;remark\r\nmeadow;3;2,5;dull\r\ncliffs;0;4;good\r\nelse;0;1;\r\n"
    (tmp_path / "own.csv").write_text(sheet)
    options = ("--join", "own.csv", "--fitness", "fun", "--table", "table.csv")
    notes = cli.run("report", levels, "-o", "report.html", *options, cwd=tmp_path).stderr
    fun = pd.read_csv(tmp_path / "table.csv").set_index(["set", "level"]).fun.dropna()
    assert fun.to_dict() == {("cliffs", 0): 4, ("meadow", 3): 2.5}
    assert all(words in notes for words in ("else/0", "no row for 14 levels", "'remark'"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("-o", "nowhere/report.html"), "nowhere"),
        (("-o", "levels/meadow/0.txt"), "input"),
        (("-o", "report.html", "--table", "./report.html"), "two outputs"),
        (("-o", "report.html", "--metrics", "linearty"), "linearity"),
        (("-o", "report.html", "--fitness", "fun"), "fun"),
        (("-o", "report.html", "--reference", "absent"), "absent"),
    ],
)
def test_bad_options_leave_no_page(cli, levels, tmp_path, options, message):
    assert message in cli.error("report", "levels", *options, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["levels"]


def test_two_levels_make_no_pair_the_best(cli, examples, tmp_path):
    levels = sorted((examples / "meadow").iterdir())[:2]
    notes = cli.run("report", *levels, "--no-fitness", "-o", tmp_path / "report.html").stderr
    assert "is no better or worse than the rest" in notes
    assert "most telling" not in notes
