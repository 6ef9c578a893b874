"""Conversions for the simulators and solvers that users write; the extension calls them."""

from __future__ import annotations

import json
import os
import shlex
import traceback
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._game import Game
from ._levels import Level
from ._outcome import Outcome

if TYPE_CHECKING:
    from ._core import games, levels


def wrap_level(tiles: levels.Tiles, game: games.Game) -> Level:
    return Level._wrap(tiles, Game._wrap(game))


def get_callable_name(option: str, value: object) -> str:
    if not callable(value):
        raise TypeError(f"{option} must be a class or a function, not {type(value).__name__}")
    return str(getattr(value, "__name__", type(value).__name__))


def describe_exception(error: BaseException) -> str:
    """The type and the message, with the line that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    location = f" ({os.path.basename(frames[-1].filename)}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{location}".encode(errors="replace").decode()


def join_command(command: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> str:
    if isinstance(command, str):
        return command
    arguments = [command] if isinstance(command, os.PathLike) else command
    return shlex.join(os.fspath(argument) for argument in arguments)


def encode_reply(reply: Any) -> str:
    """What a solver function returned, as the JSON that a solver command writes."""
    if isinstance(reply, Outcome):
        reply = {**reply._asdict(), "actions": reply.buttons, "route": reply.route - 0.5, "stop": None}
    fields = dict(reply) if isinstance(reply, Mapping) else {"verdict": reply}
    if isinstance(actions := fields.get("actions"), Iterable) and not isinstance(actions, str):
        fields["actions"] = [str(action) for action in actions]
    # NaN is how Python spells a missing number, and JSON has only null.
    present = {
        name: value for name, value in fields.items() if not isinstance(value, float) or value == value
    }
    return json.dumps(
        present, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value)
    )
