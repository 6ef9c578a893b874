"""The keyword options of functions that play levels."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Literal, Protocol, Self

from ._options import CommonOptions, ReadOptions


class Simulator(Protocol):
    """A play of one level of your game in progress. Its constructor takes the `Level`.

    It may also have `position()`, the player's `(column, row)`, and `estimate()`, a guess at the number of
    actions left, which guides the search.
    """

    def clone(self) -> Self:
        """A copy that shares nothing that `apply` changes."""

    def actions(self) -> Iterable[Any]:
        """The legal actions. `str` of each is its name in `buttons`."""

    def apply(self, action: Any, /) -> Self | None:
        """Changes this state, or returns its successor. It must be deterministic."""

    def status(self) -> Literal["running", "won", "lost"]:
        """Whether the play has ended, and how."""

    def key(self) -> Hashable:
        """Equal only for states of this level that have the same futures."""


class AgentOptions(CommonOptions, total=False):
    """Taken by every function that may play levels."""

    agent: Literal["planner", "baumgarten"]
    time_limit: int | None
    """Seconds of Mario's game time; 0 is no limit. By default it grows with the level's width."""
    pad_start: int
    """Columns of flat ground to add before a Mario level."""
    runs: int
    """Runs of Baumgarten's agent to average, with node limits that vary by seed."""
    objective: Literal["pushes", "moves"]
    """What a Sokoban solution minimises."""
    max_nodes: int | None
    """The search's node limit: for a level, or for each step of Baumgarten's agent."""
    skill: Literal["novice", "intermediate", "expert"]
    """Of the simulated players behind the metric `difficulty`."""
    players: int | None
    """Their runs of each level."""
    simulator: Callable[[Any], Simulator] | None
    """Your game's rules, which levelscope searches: a class that is constructed from a `Level`."""
    solver: Callable[[Any], Any] | None
    """Your solver: a function from a `Level` to a verdict, a bool, or a dict with "verdict" and more."""
    solver_command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
    """Your solver as a program that answers each level with a line of JSON."""
    solver_timeout: float | None
    """Seconds after which that program is restarted, and the level undecided. By default 60."""
    verdicts: Any
    """Your results: a data frame or a file with the columns `level` and `verdict`."""


class PlayOptions(ReadOptions, AgentOptions, total=False):
    """For reading levels and playing them."""
