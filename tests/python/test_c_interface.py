"""The C library as a foreign caller meets it, and the installed package as CMake projects do."""

import ctypes
import itertools
import math
import subprocess
from ctypes import byref, c_double, c_float, c_int32, c_int64, c_void_p
from pathlib import Path

import numpy as np
import pytest

import levelscope as ls

BUILD = Path(ls.__file__).parents[2]
ROOT = Path(ls.__file__).resolve().parents[2]
LIBRARY = BUILD / "c" / "liblevelscope.so"
BAD_INPUT = 1


class PlayOptions(ctypes.Structure):
    _fields_ = (("max_nodes", c_int64), ("time_limit", c_int32))


class Outcome(ctypes.Structure):
    _fields_ = (("playability", c_double), ("stop_x", c_float), ("stop_y", c_float), ("verdict", c_int32))


class Match(ctypes.Structure):
    _fields_ = (("similarity", c_double), ("age", c_int32), ("too_alike", c_int32))


class Interface:
    def __init__(self):
        self.library = ctypes.CDLL(str(LIBRARY))
        self.mario = self.make("game_builtin", b"mario")

    def call(self, name, *arguments):
        error = ctypes.create_string_buffer(512)
        status = getattr(self.library, f"levelscope_{name}")(*arguments, error)
        if status != 0:
            assert status == BAD_INPUT
            raise ValueError(error.value.decode())

    def make(self, name, *arguments):
        handle = c_void_p()
        self.call(name, *arguments, byref(handle))
        return handle

    def level(self, level):
        return self.make("level_from_text", self.mario, level.text.encode())

    def similarity(self, a, b, metric=None):
        value = c_double()
        self.call("similarity", a, b, metric, byref(value))
        return value.value


@pytest.fixture(scope="module")
def c():
    return Interface()


def test_every_kind_of_buffer_gives_the_same_level(c, rows):
    ids = np.array([["-Xog".index(symbol) for symbol in row] for row in rows], dtype=np.int32)
    from_bytes = c.make("level_from_bytes", c.mario, "".join(rows).encode(), 12, 4)
    from_ids = c.make("level_from_ids", c.mario, ids.ctypes, 12, 4, b"-Xog")
    from_text = c.make("level_from_text", c.mario, ("\ufeff" + "\r\n".join(rows) + "\r\n\r\n").encode())
    assert (
        c.similarity(from_bytes, from_ids, b"hamming") == c.similarity(from_bytes, from_text, b"hamming") == 1
    )


def test_answers_are_those_of_python(c, corpus, table):
    for row in (0, 9, 29):
        level, values, outcome = c.level(corpus[row]), (c_double * 2)(), Outcome()
        c.call("measure", level, b"playability, Linearity", None, values, 2)
        assert list(values) == table.loc[row, ["playability", "linearity"]].tolist()
        reason, expected = ctypes.create_string_buffer(512), corpus[row].play(time_limit=7)
        c.call("play", level, byref(PlayOptions(time_limit=7)), byref(outcome), reason)
        assert ("won", "unwinnable", "undecided")[outcome.verdict] == expected.verdict
        assert (outcome.playability, reason.value.decode()) == (expected.playability, expected.reason)
        assert c.similarity(level, c.level(corpus[1])) == ls.similarity(corpus[row], corpus[1])


def test_a_history_forgets_its_oldest_level(c, corpus):
    history, match = c.make("history_new", c.mario, 2, b"hamming"), Match()
    levels = [c.level(level) for level in corpus[:3]]

    def check(level):
        c.call("history_check", history, level, c_double(1), byref(match))
        return match.too_alike, match.age

    assert check(levels[0]) == (0, -1) and math.isnan(match.similarity)
    for level in levels:
        c.call("history_add", history, level)
    assert [check(level) for level in levels[1:]] == [(1, 1), (1, 0)]
    assert check(levels[0])[0] == 0
    assert match.similarity == ls.similarity_matrix(corpus[:1], corpus[1:3], metric="hamming").max()


def test_bad_input_gives_a_status_and_a_message(c, corpus):
    level, values, made = c.level(corpus[0]), (c_double * 2)(), byref(c_void_p())
    zelda = c.make("level_from_text", c.make("game_builtin", b"zelda"), b"WW")
    for message, *call in [
        ("mario", "game_builtin", b"maryo", made),
        ("éé", "game_builtin", "é".encode() * 600, made),
        ("game:1", "game_parse", b"= 1", made),
        ("game is NULL", "level_from_text", None, b"X", made),
        ("cells is NULL", "level_from_bytes", c.mario, None, 1, 1, made),
        ("-1 wide", "level_from_bytes", c.mario, b"X", -1, 1, made),
        ("from_ids", "level_from_bytes", c.mario, b"\1", 1, 1, made),
        ("id 2", "level_from_ids", c.mario, byref(c_int32(2)), 1, 1, b"-X", made),
        ("'~', first at column 1 of row 1", "level_from_text", c.mario, b"--\nX~", made),
        ("row", "level_from_text", c.mario, b"--\nX", made),
        ("count is 1", "measure", level, b"width,height", None, values, 1),
        ("suite", "measure", level, b"structure", None, values, 1),
        ("hamming", "history_new", c.mario, 3, b"haming", made),
        ("capacity", "history_new", c.mario, 0, None, made),
        ("zelda", "history_add", c.make("history_new", c.mario, 1, None), zelda),
    ]:
        with pytest.raises(ValueError, match=message):
            c.call(*call)
    handle = c_void_p(1)
    assert c.library.levelscope_game_builtin(None, byref(handle), None) == BAD_INPUT
    assert handle.value is None


def test_the_library_holds_only_its_own_interface():
    exported = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True).split()
    assert all(name.startswith("levelscope_") for name in exported)
    content = LIBRARY.read_bytes().lower()
    assert not [word for word in (b"<!doctype", b"dnnl", b"onnxruntime") if word in content]


@pytest.fixture(scope="module")
def build_example(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True)

    def build(name):
        directory = tmp_path_factory.mktemp(name)
        source = ROOT / "examples" / name
        subprocess.run(
            ["cmake", "-GNinja", "-S", source, "-B", directory, f"-DCMAKE_PREFIX_PATH={prefix}"], check=True
        )
        subprocess.run(["cmake", "--build", directory], check=True)
        return directory

    return build


def test_the_c_example(build_example):
    lines = subprocess.check_output([build_example("c") / "fresh_levels"], text=True).splitlines()
    assert lines[-1].startswith("level 5: linearity")
    assert any(line.startswith("dropped") for line in lines)


def test_the_cpp_example(build_example, directory):
    printed = subprocess.check_output([build_example("cpp") / "best_pair", directory], text=True)
    assert (
        printed.split()
        == ls.pairs(ls.measure(directory, "structure,playability")).loc[0, ["x", "y"]].tolist()
    )


def test_a_simulator_of_callbacks(c):
    """A state is the number of cells that are left; steps cover 3 or 5."""
    states, handles = {}, itertools.count(1)

    def create_state(remainder):
        states[handle := next(handles)] = remainder
        return handle

    def write_items(items, target, capacity):
        for index, item in enumerate(items[:capacity]):
            target[index] = item
        return len(items)

    def apply_action(state, action):
        states[state] -= action

    def destroy_state(state):
        del states[state]

    callback, pointer = ctypes.CFUNCTYPE, ctypes.POINTER
    callbacks = [
        callback(c_void_p, c_void_p, c_void_p, c_int32, c_int32)(
            lambda _, __, width, ___: create_state(width)
        ),
        callback(c_void_p, c_void_p)(lambda state: create_state(states[state])),
        callback(None, c_void_p)(destroy_state),
        callback(c_int32, c_void_p, pointer(c_int32), c_int32)(lambda _, *room: write_items([3, 5], *room)),
        callback(c_int32, c_void_p, pointer(ctypes.c_uint8), c_int32)(
            lambda state, *room: write_items([0] * 99 + [states[state]], *room)
        ),
        callback(None, c_void_p, c_int32)(apply_action),
        callback(c_int32, c_void_p)(lambda state: 0 if states[state] > 0 else 1 if states[state] == 0 else 2),
    ]
    simulator = (c_void_p * 10)(None, *(ctypes.cast(each, c_void_p) for each in callbacks))
    game = c.make("game_with_simulator", c.make("game_builtin", b"generic"), simulator)
    for width, verdict in ((13, 0), (7, 1)):
        level, outcome, playability = c.make("level_from_text", game, b"." * width), Outcome(), c_double()
        c.call("play", level, None, byref(outcome), None)
        c.call("measure", level, b"playability", None, byref(playability), 1)
        assert (outcome.verdict, playability.value) == (verdict, 1 - verdict)
    assert not states
    with pytest.raises(ValueError, match="NULL"):
        c.make("game_with_simulator", game, (c_void_p * 10)())
