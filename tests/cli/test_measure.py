"""`measure` and `list`, and the published suites against their authors' numbers."""

import json

import pandas as pd
import pytest


def assert_same_values(ours, expected_file, rows):
    expected = pd.read_csv(expected_file).set_index(["set", "level"]).sort_index()
    assert len(expected) == rows
    ours = ours.set_index(["set", "level"]).sort_index()
    pd.testing.assert_frame_equal(ours[expected.columns], expected, check_dtype=False, rtol=1e-8, atol=0)


def test_schaa_suite_equals_the_published_values(cli, data):
    ours = cli.table("measure", data / "schaa2024/levels", "--metrics", "schaa")
    assert_same_values(ours, data / "schaa2024/expected.csv", 615)


def test_withington_structural_metrics_equal_the_published_values(cli, data):
    expected = data / "withington2023/structural.csv"
    names = ",".join(pd.read_csv(expected, nrows=0).columns[2:])
    assert_same_values(cli.table("measure", data / "mario-ai-framework", "--metrics", names), expected, 9016)


def test_the_same_bytes_at_any_thread_count(cli, examples):
    assert len({cli.run("measure", examples, "--threads", threads).stdout for threads in (1, 2, 7)}) == 1


def test_json_holds_the_same_values_with_null_for_missing(cli, examples, tmp_path):
    cli.run("measure", examples, "--metrics", "structure", "-o", tmp_path / "table.json")
    records = pd.DataFrame(json.loads((tmp_path / "table.json").read_text()))
    assert records["enemy_compression"].isna().any()
    pd.testing.assert_frame_equal(
        records, cli.table("measure", examples, "--metrics", "structure"), check_dtype=False
    )


def test_a_failed_run_leaves_the_old_output_and_nothing_else(cli, examples, tmp_path):
    output = tmp_path / "table.csv"
    output.write_text("yesterday")
    assert "linearity" in cli.error("measure", examples, "--metrics", "lineartiy", "-o", output)
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "yesterday"


def test_list_explains_every_metric_that_measure_writes(cli, examples):
    listed = cli.table("list", "metrics").set_index("metric")
    measured = cli.table(
        "measure", examples / "meadow/meadow-01.txt", "--metrics", "structure,agent,schaa,withington"
    )
    assert listed.loc[measured.columns[2:], ["meaning", "unit", "higher_means"]].notna().all(axis=None)


@pytest.mark.parametrize(
    ("topic", "entry"), [("games", "mario-schaa"), ("similarities", "hamming"), ("formats", ".npy")]
)
def test_list_shows_each_topic_alone_and_with_the_others(cli, topic, entry):
    assert entry in cli.run("list", topic).stdout
    assert entry in cli.run("list").stdout
