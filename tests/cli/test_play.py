"""`play`, `replay` and the agent metrics, against the framework's recorded runs and its agents' results."""

import gzip
import shutil
import struct
from pathlib import Path

import pandas as pd
import pytest

TRACES = Path(__file__).resolve().parent.parent / "games" / "traces"
BAUMGARTEN = ("--agent", "baumgarten", "--time-limit", 20)


def bits(value):
    return struct.pack(">f", float(value)).hex()


def trace_line(row):
    """A row of `replay` in the words of a trace."""
    events, bodies = ([] if pd.isna(text) else text.split() for text in (row.events, row.bodies))
    bodies = [word if i % 3 == 0 else bits(word) for i, word in enumerate(bodies)]
    player = [*map(bits, (row.x, row.y, row.vx, row.vy)), row.grounded, row.mode, row.coins]
    head = [row.step, row.buttons, row.status, row.tick]
    words = [*head, *player, "E", len(events) // 2, *events, "B", len(bodies) // 3, *bodies]
    return " ".join(map(str, words))


def assert_replays(cli, trace, levels, directory):
    lines = gzip.decompress(trace.read_bytes()).decode().splitlines()
    header = dict(line.split() for line in lines[:6])
    steps = lines[6:-1]
    buttons = directory / "buttons"
    buttons.write_text("\n".join(line.split()[1] for line in steps[1:]))
    options = ("--game", "mario", "--mode", header["mode"], "--time-limit", header["seconds"])
    table = cli.table("replay", levels / header["level"], "--buttons", buttons, *options)
    assert [trace_line(row) for row in table.itertuples()] == steps, trace.name


def copy_levels(rows, data, directory):
    for row in rows.itertuples():
        (directory / row.set).mkdir(exist_ok=True)
        shutil.copy(data / "mario-ai-framework" / row.set / f"{row.level}.txt", directory / row.set)
    return directory


def test_replay_matches_the_mechanics_traces(cli, tmp_path):
    traces = sorted((TRACES / "mechanics").iterdir())
    assert len(traces) == 145
    for trace in traces:
        assert_replays(cli, trace, TRACES.parent, tmp_path)


def test_replay_matches_the_play_traces(cli, shared, data, tmp_path):
    traces = sorted((shared / "mario/traces/play").iterdir())
    assert len(traces) == 287
    for trace in traces:
        assert_replays(cli, trace, data / "mario-ai-framework", tmp_path)


def test_the_buttons_of_a_win_replay_to_a_win(cli, examples, tmp_path):
    played = cli.table("play", examples)
    assert set(played.verdict) >= {"won", "unwinnable"}
    assert played[played.verdict != "won"].reason.str.contains(r"column \d").all()
    for row in played[played.verdict == "won"].iloc[::10].itertuples():
        (tmp_path / "buttons").write_text(row.buttons)
        steps = cli.table(
            "replay", examples / row.set / f"{row.level}.txt", "--buttons", tmp_path / "buttons"
        )
        assert list(steps.status) == ["running"] * row.steps + ["win"]


@pytest.mark.parametrize("agent", [(), (*BAUMGARTEN, "--runs", 2, "--max-nodes", 50)])
def test_the_same_bytes_at_any_thread_count(cli, examples, agent):
    assert len({cli.run("play", examples, *agent, "--threads", threads).stdout for threads in (1, 3)}) == 1


def test_measure_and_play_agree(cli, examples):
    played = cli.table("play", examples)
    measured = cli.table("measure", examples, "--metrics", "agent,withington.jump_count")
    assert measured.playability.equals(played.playability)
    assert (measured["withington.jump_count"] >= played.jumps).all()
    assert (measured.search_effort > 0).all()


def test_bad_buttons_are_named_with_their_line(cli, examples, tmp_path):
    (tmp_path / "buttons").write_text(".R.S.\n.R.S. jump\n")
    level = min((examples / "meadow").iterdir())
    assert 'buttons:2: step 3 is "jump"' in cli.error("replay", level, "--buttons", tmp_path / "buttons")
    (tmp_path / "buttons").write_text(".R.S.")
    assert "replay takes one" in cli.error("replay", examples, "--buttons", tmp_path / "buttons")


def test_the_planner_wins_whatever_a_java_agent_wins(cli, data, tmp_path):
    peers = pd.read_csv(data / "withington2023/peers.csv")
    played = cli.table("play", copy_levels(peers, data, tmp_path), "--time-limit", 20)
    both = peers.merge(played, on=["set", "level"])
    assert len(both) == 915
    assert (both[both.known_winnable == 1].verdict == "won").all()


def test_the_planner_wins_the_originals(cli, data):
    played = cli.table("play", data / "mario-ai-framework/original")
    assert list(played.verdict) == ["won"] * 15


def test_baumgartens_agent_plays_as_the_java_one_does(cli, data, tmp_path):
    java = pd.read_csv(data / "withington2023/baumgarten.csv").iloc[::5]
    ours = cli.table("measure", copy_levels(java, data, tmp_path), "--metrics", "withington", *BAUMGARTEN)
    both = java.merge(ours, on=["set", "level"])
    for name in ("playability", "jump_count", "total_enemy_deaths", "on_ground_ratio", "average_y"):
        same = (both[name] - both[f"withington.{name}"]).abs() < 1e-3
        assert same.mean() > 0.6, name
        assert both[f"withington.{name}"].mean() == pytest.approx(both[name].mean(), rel=0.05)
