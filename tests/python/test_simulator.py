"""Simulators and solvers written in Python."""

import copy
import dataclasses

import numpy as np
import pandas as pd
import pytest

import levelscope as ls


class Counter:
    """Wins on reaching the level's width by steps of 3 and 5."""

    def __init__(self, level):
        self.target, self.total = level.width, [0]

    def clone(self):
        return copy.deepcopy(self)

    def actions(self):
        return [3, 5]

    def apply(self, action):
        self.total[0] += action

    def status(self):
        return "won" if self.total[0] == self.target else "lost" if self.total[0] > self.target else "running"

    def key(self):
        return self.total[0]


@pytest.fixture
def levels():
    return ls.read(["\n".join(["." * width] * 2) for width in (7, 13, 20)], game="generic")


def test_a_simulator_without_positions(levels):
    table = ls.play(levels, simulator=Counter)
    assert table["verdict"].tolist() == ["unwinnable", "won", "won"]
    assert table.loc[2, ["buttons", "is_optimal", "source"]].tolist() == ["5 5 5 5", 1, "simulator Counter"]
    assert ls.play(levels, simulator=Counter, max_nodes=2)["verdict"][2] == "undecided"
    assert ls.replay(levels[1], table["buttons"][1], simulator=Counter)["status"].iloc[-1] == "win"
    assert ls.report(levels, simulator=Counter).metrics["playability"].tolist() == [0, 1, 1]


def test_an_immutable_state_returns_its_successor(levels):
    @dataclasses.dataclass(frozen=True)
    class Remainder:
        key: int
        clone = copy.copy
        actions = (3, 5)

        def apply(self, action):
            return Remainder(self.key - action)

        def status(self):
            return "running" if self.key > 0 else "won" if self.key == 0 else "lost"

    table = ls.play(levels, simulator=lambda level: Remainder(level.width))
    assert table["verdict"].tolist() == ["unwinnable", "won", "won"]


@pytest.mark.parametrize(
    ("method", "replacement", "cause"),
    [
        ("clone", lambda self: copy.copy(self), "`clone` must copy the whole state"),
        ("clone", lambda self: self, "new object"),
        ("key", lambda self: self.total[0] > 0, "`key` must hold"),
        ("key", lambda self: self.total, "unhashable"),
        ("status", lambda self: True, "returned True"),
        ("apply", lambda self, action: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_simulator_proves_nothing(levels, method, replacement, cause):
    outcome = levels[2].play(simulator=type("Faulty", (Counter,), {method: replacement}))
    assert outcome.verdict == "undecided"
    assert cause in outcome.reason


def test_a_solver_function(levels):
    def solve(level):
        if level.width == 7:
            raise RuntimeError("no licence")
        return np.True_ if level.width == 13 else {"verdict": "lost", "route": np.array([[0, 1], [4, 1]])}

    table = ls.play(levels, solver=solve)
    assert table["verdict"].tolist() == ["undecided", "won", "undecided"]
    assert "RuntimeError: no licence" in table["reason"][0]
    assert table.loc[2, ["stop_column", "stop_row", "source"]].tolist() == [4, 1, "function solve"]


def test_an_interrupt_ends_the_call(levels):
    def interrupt(level):
        raise KeyboardInterrupt

    for option in ("solver", "simulator"):
        with pytest.raises(KeyboardInterrupt):
            ls.play(levels, **{option: interrupt})


def test_verdicts_from_a_data_frame(levels):
    verdicts = levels.table().assign(won=[True, False, True])
    assert ls.measure(levels, verdicts=verdicts)["playability"].tolist() == [1, 0, 1]
    with pytest.raises(ls.Error, match="choose one"):
        ls.play(levels, verdicts=pd.DataFrame(verdicts), simulator=Counter)
