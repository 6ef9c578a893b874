import copy
import pickle

import pytest

import levelscope as ls
from levelscope import Button


def test_stepping_follows_replay(corpus):
    level = corpus[0]
    buttons = level.play().buttons
    world = ls.World(level)
    steps = [(world.status, world.player.x, world.player.y)]
    for token in buttons.split():
        steps.append((world.step(token), world.player.x, world.player.y))
    assert steps == list(ls.replay(level, buttons)[["status", "x", "y"]].itertuples(index=False, name=None))
    assert (world.status, world.buttons) == ("win", buttons)
    assert world.player.x >= world.finish_x


def test_copies_and_pickles_go_on_by_themselves(rows):
    world = ls.World(rows, game="mario", mode="fire", time_limit=5)
    opening = world.player
    world.step(Button.RIGHT | Button.JUMP, 3)
    others = [world.copy(), copy.copy(world), copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    before = world.player
    world.step(Button.RIGHT, 4)
    for other in others:
        assert other.player == before
        other.step(".R...", 4)
        assert (other.player, other.bodies, other.remaining_ms) == (
            world.player,
            world.bodies,
            world.remaining_ms,
        )
    world.reset()
    assert (world.player, world.buttons) == (opening, "")


def test_an_agent_sees_tiles_enemies_and_its_end(rows):
    world = ls.World(rows, game="mario")
    assert [body.kind for body in world.bodies] == ["goomba"]
    assert [world.is_solid(column, 3) for column in (3, 4)] == [True, False]
    assert world.step(Button.RIGHT, 1000) == "lose"
    assert "lose" in world.events
    assert len(world.buttons.split()) < 1000


def test_bad_arguments(rows):
    world = ls.World(rows, game="mario")
    for buttons in (32, -1, "jump", ".R... .R..."):
        with pytest.raises(ls.Error, match="buttons"):
            world.step(buttons)
    with pytest.raises(ls.Error, match="fire"):
        ls.World(rows, game="mario", mode="huge")
    with pytest.raises(ls.Error, match="generic"):
        ls.World(rows, game="generic")
