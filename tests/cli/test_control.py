"""`control`, and what `sweep` does with records, malformed samples and failed combinations."""

import json
import sys

import pandas as pd
import pytest

TARGET = "pipes=prompt:no=0,some=1..2,many=3.."
# The request, and the pipes of the answer. None is a refusal.
SAMPLES = [("no", 0), ("no", 1), ("some", 1), ("some", 2), ("many", 3), ("many", 4), ("many", None)]


def make_level(pipe_count):
    """The pipes touch each other, and differ in height."""
    rows = ["".join("tt" if pipe % 2 or row else "--" for pipe in range(pipe_count)) for row in range(3)]
    return "\n".join(["-" * 16] * 3 + [f"--{row}".ljust(16, "-") for row in rows] + ["X" * 16])


@pytest.fixture
def answers(tmp_path):
    records = [
        {
            "id": f"sample-{index}",
            "prompt": f"{label} pipes, few enemies",
            "completion": "I cannot draw that." if count is None else make_level(count),
        }
        for index, (label, count) in enumerate(SAMPLES)
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, records)))
    return [tmp_path / "answers.jsonl", "--game", "mario", "--skip-bad"]


def test_requests_come_from_the_records_and_a_malformed_sample_is_a_miss(cli, answers, tmp_path):
    outputs = ["--confusion", tmp_path / "confusion.csv", "--levels", tmp_path / "levels.csv"]
    row = cli.table("control", *answers, "--target", TARGET, *outputs).iloc[0]
    assert row[["levels", "malformed_samples", "accuracy"]].tolist() == pytest.approx([6, 1, 5 / 7])
    assert pd.read_csv(tmp_path / "levels.csv")["value"].dropna().tolist() == [0, 1, 1, 2, 3, 4]
    confusion = pd.read_csv(tmp_path / "confusion.csv")
    assert confusion["achieved"][:4].tolist() == ["no", "some", "many", "(malformed)"]
    assert confusion["levels"].tolist() == [1, 1, 0, 0, 0, 2, 0, 0, 0, 0, 2, 1]


def test_requests_come_from_a_table_in_any_order(cli, answers, tmp_path):
    rows = [f"answers#{index + 1},{label}" for index, (label, _) in enumerate(SAMPLES)]
    (tmp_path / "requests.csv").write_text("\n".join(["level,request", *reversed(rows)]))
    targets = ["--target", TARGET.replace("prompt", "request"), "--target", TARGET]
    table = cli.table("control", *answers, "--table", tmp_path / "requests.csv", *targets)
    assert table["accuracy"].tolist() == pytest.approx([5 / 7] * 2)


def test_bands_without_bounds_are_fitted(cli, answers):
    assert cli.table("control", *answers, "--target", "pipes=prompt")["bands"][0].startswith("no=0,some=")


def test_names_the_cause_of_a_bad_target(cli, answers):
    assert "prompt" in cli.error("control", *answers, "--target", "pipes=request")
    assert "overlap" in cli.error("control", *answers, "--target", "pipes=prompt:no=0..2,some=1..3")
    assert "exactly one band" in cli.error("control", *answers, "--target", "pipes=prompt:no=0,some=1..")


def test_a_sweep_of_records_keeps_verdicts_and_malformed_samples(cli, answers, tmp_path):
    effects = cli.table("sweep", "join", *answers, "--target", TARGET, "--tables", tmp_path / "tables")
    assert set(effects["parameter"]) == {"prompt"}
    assert effects.set_index("metric").loc["won", "lowest_mean"] == pytest.approx(2 / 3)
    tables = {path.stem: pd.read_csv(path) for path in (tmp_path / "tables").iterdir()}
    assert tables["levels"]["verdict"].tolist() == ["won"] * 6
    assert tables["malformed"]["prompt"].tolist() == ["many pipes, few enemies"]
    assert tables["accuracy"]["accuracy"][0] == pytest.approx(5 / 7)


def test_a_sweep_of_a_command_counts_malformed_samples(cli, answers, tmp_path):
    options = ["--param", "name=a,b", *answers[1:], "--tables", tmp_path / "tables"]
    cli.run("sweep", "command", *options, "--", "cp", answers[0], "{out}/{name}.jsonl")
    assert pd.read_csv(tmp_path / "tables/runs.csv")["malformed_samples"].tolist() == [1, 1]
    assert pd.read_csv(tmp_path / "tables/malformed.csv")["name"].tolist() == ["a", "b"]


def test_a_failed_combination_is_no_effect(cli):
    program = (
        "import sys; width = int(sys.argv[1]); assert (width, sys.argv[2]) != (30, 'b');"
        "print(('-' * width + chr(10)) * 4 + 'X' * width)"
    )
    grid = ["--param", "size=10,30", "--param", "unused=a,b", "--seeds", 2, "--metrics", "width"]
    command = [sys.executable, "-S", "-c", program, "{size}", "{unused}"]
    effects = cli.table("sweep", "command", *grid, "--game", "mario", "--", *command, status=1)
    assert effects.set_index("parameter")["explained"].fillna(0).round(6).to_dict() == {
        "size": 1,
        "unused": 0,
    }
