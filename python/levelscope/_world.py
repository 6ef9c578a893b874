"""The Mario simulator, a step at a time."""

from __future__ import annotations

import enum
import os
import pathlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

from ._core import Error, measuring
from ._core import simulator as _native
from ._levels import Level

if TYPE_CHECKING:
    import pandas as pd

    from ._options import ReadOptions
    from ._play_options import Simulator
    from ._sources import LevelLike

Mode = Literal["small", "large", "fire"]
Status = Literal["running", "win", "lose", "timeout"]


class Button(enum.IntFlag):
    """The buttons held during a step. Join them with `|`."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 4
    SPEED = 8
    JUMP = 16


class Player(NamedTuple):
    """(x, y) is the middle of the feet in pixels, 16 to a cell, y downward. Speeds are pixels a tick."""

    x: float
    y: float
    vx: float
    vy: float
    mode: Mode
    facing: int
    grounded: bool
    jump_ready: bool
    """Pressing jump now starts a jump."""
    boost: int
    """Ticks for which holding jump still lifts."""


class Body(NamedTuple):
    """An enemy, shell, item or fireball. `facing` is -1 or 1."""

    kind: str
    x: float
    y: float
    facing: int


def _bits(buttons: int | str) -> int:
    if isinstance(buttons, str):
        tokens = _native.parse_buttons(buttons, "buttons")
        if len(tokens) != 1:
            raise Error(f"buttons: expected one token such as '.R.SJ', found {len(tokens)}")
        return tokens[0]
    if not 0 <= buttons < 32:
        raise Error(f"buttons: {buttons} is no combination of Button's members")
    return buttons


class World:
    """A run of a Mario level in progress, for agents of your own.

    It opens after the game's idle first step. `copy` is cheap, so a search can keep a world in each node.

    Args:
        level: One level, in any alphabet of Mario.
        mode: How the player starts.
        time_limit: Seconds on the game's clock, at 30 ms a tick; 0 is no limit. By default that of `play`.
    """

    __slots__ = ("_history", "_native", "_opening")

    def __init__(
        self,
        level: LevelLike,
        *,
        mode: Mode = "small",
        time_limit: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> None:
        level = Level(level, **options)
        start = _native.World(level._tiles, level.game._native, {"mode": mode, "time_limit": time_limit})
        self._opening = (start, level, mode, time_limit)
        self.reset()

    def reset(self) -> None:
        """Goes back to the start."""
        self._native = self._opening[0].copy()
        self._history = bytearray()

    def step(self, buttons: Button | int | str = Button.NONE, steps: int = 1) -> Status:
        """Holds the buttons for some steps and returns the status. An ended run stays as it is.

        `buttons` is like `Button.RIGHT | Button.JUMP`, or a token like ".R..J".
        """
        bits = _bits(buttons)
        self._history += bytes((bits,)) * self._native.step(bits, steps)
        return self._native.status()

    def copy(self) -> World:
        """A world that goes on by itself from here."""
        other = World.__new__(World)
        other._opening, other._native, other._history = self._opening, self._native.copy(), self._history[:]
        return other

    __copy__ = copy

    @property
    def status(self) -> Status:
        """Whether the run goes on, and otherwise how it ended."""
        return self._native.status()

    @property
    def player(self) -> Player:
        """Where the player is, and in what state."""
        return Player(*self._native.player())

    @property
    def bodies(self) -> list[Body]:
        """All else that moves near the screen, newest first."""
        return [Body(*fields) for fields in self._native.bodies()]

    @property
    def events(self) -> list[str]:
        """What happened in the latest tick: "jump", "land", "stomp_kill", "hurt" and so on."""
        return self._native.events()

    @property
    def tick(self) -> int:
        """Ticks so far. The steps that pause the game after growing or shrinking are no ticks."""
        return self._native.counters()[0]

    @property
    def remaining_ms(self) -> int:
        """The time left; 0 without a limit."""
        return self._native.counters()[1]

    @property
    def coins(self) -> int:
        """Coins held."""
        return self._native.counters()[2]

    @property
    def finish_x(self) -> int:
        """The x at which the run is won."""
        return self._native.finish_x()

    @property
    def buttons(self) -> str:
        """The steps so far, as `replay` takes them."""
        return _native.format_buttons(list(self._history))

    def is_solid(self, column: int, row: int) -> bool:
        """Whether a cell, as play has left it, stops the player from every side."""
        return self._native.is_solid(column, row)

    def __reduce__(self) -> tuple[Any, ...]:
        return _resume, (*self._opening[1:], bytes(self._history))

    def __repr__(self) -> str:
        player = self.player
        return f"<World {self.status} at tick {self.tick}, x={player.x:g}, y={player.y:g}>"


def _resume(level: Level, mode: Mode, time_limit: int | None, history: bytes) -> World:
    world = World(level, mode=mode, time_limit=time_limit)
    for buttons in history:
        world.step(buttons)
    return world


def replay(
    level: LevelLike,
    buttons: str | os.PathLike[str] | Iterable[Button | int | str],
    *,
    mode: Mode | None = None,
    time_limit: int | None = None,
    pad_start: int | None = None,
    simulator: Callable[[Level], Simulator] | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Plays buttons back on a level, until they or the run end.

    Args:
        level: One level.
        buttons: The text that `play` gives, such as ".R.SJ .R.S." or "R R U"; a `pathlib.Path` to a
            file of them; or a sequence with the buttons of each step.
        mode: How Mario starts; by default small.
        time_limit: Seconds of Mario's game time. By default there is no limit.
        pad_start: As given to `play`.
        simulator: Your game's rules, as given to `play`.

    Returns:
        A row for each step, the idle one first: `step, status, x, y` and more.
    """
    source = "buttons"
    if isinstance(buttons, os.PathLike):
        source = os.fspath(buttons)
        text = pathlib.Path(source).read_bytes()
    elif isinstance(buttons, str):
        text = buttons.encode()
    else:
        tokens = (
            step if isinstance(step, str) else _native.format_buttons([_bits(step)]) for step in buttons
        )
        text = " ".join(tokens).encode()
    level = Level(level, **options)
    rules = {"mode": mode, "time_limit": time_limit, "pad_start": pad_start, "simulator": simulator}
    return measuring.replay(
        level._tiles, level.game._native, text, source, {**rules, "quiet": options.get("quiet")}
    )
