"""`diff`, and the rules of `check` that compare two versions."""

from xml.etree import ElementTree

import pytest

OPEN, WIDE, BLOCKED = (f"{'#' * len(row)}\n{row}\n{'#' * len(row)}\n" for row in ("#S.G#", "#S..G#", "#S#G#"))
VERSIONS = {
    "added": (None, OPEN),
    "broken<1>": (OPEN, BLOCKED),
    "changed": (OPEN, WIDE),
    "fixed": (BLOCKED, OPEN),
    "removed": (OPEN, None),
    "same": (OPEN, OPEN),
    "unwinnable": (BLOCKED, BLOCKED),
}


@pytest.fixture
def versions(tmp_path):
    directories = tmp_path / "old", tmp_path / "new"
    for side, directory in enumerate(directories):
        directory.mkdir()
        for name, texts in VERSIONS.items():
            if texts[side]:
                (directory / f"{name}.txt").write_text(texts[side])
    return directories


def test_lists_each_kind_of_change(cli, versions, tmp_path):
    table = cli.table("diff", *versions, "--game", "maze", "--page", tmp_path / "diff.html")
    assert table["level"].tolist() == ["broken<1>", "fixed", "changed", "added", "removed"]
    assert table["change"].tolist() == ["broken", "fixed", "changed", "added", "removed"]
    assert table.loc[0, ["old_status", "new_status", "changed_cells"]].tolist() == ["won", "unwinnable", 1]
    assert "broken<1>" not in (tmp_path / "diff.html").read_text()


def test_no_regressions_blames_only_broken_levels(cli, versions, tmp_path):
    old, new = versions
    rule = ["--game", "maze", "--require", "no regressions"]
    faults = cli.table("check", new, "--reference", old, *rule, "--junit", tmp_path / "junit.xml", status=1)
    assert faults["level"].tolist() == ["broken<1>"]
    suites = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (suites.get("tests"), suites.get("failures")) == ("1", "1")
    assert suites.find("testsuite/testcase/failure").text.startswith("broken<1>: was won, now unwinnable")
    cli.run("check", old, "--reference", old, *rule)


def test_a_level_that_became_malformed_is_broken(cli, tmp_path):
    (tmp_path / "old.json").write_text('[{"level": "#####\\n#S.G#"}, {"level": "#####\\n#S.G#"}]')
    (tmp_path / "new.json").write_text('[{"level": "#####\\n#S.G#"}, {"level": "Sorry, I cannot do that."}]')
    table = cli.table("diff", tmp_path / "old.json", tmp_path / "new.json", "--game", "maze", "--skip-bad")
    assert table[["level", "change", "new_status"]].to_numpy().tolist() == [["new#2", "broken", "malformed"]]


def test_equal_levels_may_have_different_verdicts_in_a_table(cli, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    for directory in (old, new):
        directory.mkdir()
        for name in "ab":
            (directory / f"{name}.txt").write_text(OPEN)
    table = tmp_path / "verdicts.csv"
    table.write_text("set,level,verdict\nold,a,won\nold,b,won\nnew,a,won\nnew,b,unwinnable\n")
    options = ["--game", "maze", "--verdicts", table]
    assert cli.table("diff", old, new, *options)["level"].tolist() == ["b"]
    assert cli.table("compare", new, "--reference", old, "--include-reference", *options)[
        "won_share"
    ].tolist() == [0.5, 1]
    cli.run("check", new, "--reference", old, "--require", "no regressions", *options, status=1)


def test_no_regressions_refuses_sets_without_a_pair(cli, examples):
    arguments = ["check", examples / "cliffs", "--reference", examples / "meadow"]
    assert "not significantly worse" in cli.error(*arguments, "--require", "no regressions")
