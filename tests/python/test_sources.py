"""Every way of giving levels leads to the same levels, or to a message that names the cause."""

import logging
import pickle

import numpy as np
import pandas as pd
import pytest

import levelscope as ls

SYMBOLS = "-Xog"
INTEGERS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i2", ">u4", ">i8"]
CAVE = """
format = 1
name = "cave"
[tiles]
floor = { symbols = ".", roles = ["empty"] }
rock = { symbols = "█", roles = ["solid"] }
"""


@pytest.fixture
def level(rows):
    return ls.Level(rows, game="mario")


@pytest.fixture
def ids(rows):
    return np.array([[SYMBOLS.index(symbol) for symbol in row] for row in rows])


@pytest.mark.parametrize("dtype", INTEGERS)
def test_any_integer_type_and_memory_order(level, ids, dtype):
    array = ids.astype(dtype)
    spread = np.repeat(np.repeat(array, 2, axis=0), 3, axis=1)[::2, ::3]
    backwards = array[::-1, ::-1].copy()[::-1, ::-1]
    unaligned = np.frombuffer(b"\0" + array.tobytes(), dtype, offset=1).reshape(array.shape)
    expected = ls.measure_level(level, "structure")
    for view in (array, np.asfortranarray(array), spread, backwards, unaligned):
        assert ls.Level(view, symbols=SYMBOLS, game="mario") == level
        np.testing.assert_equal(ls.measure_level(view, "structure", symbols=SYMBOLS, game="mario"), expected)


def test_keys_that_spell_one_name_are_refused(level):
    with pytest.raises(ls.Error, match="1 and '1' would name the same set"):
        ls.read({1: [level], "1": [level]})


def test_text_characters_and_lists(level, rows, ids, tmp_path):
    (tmp_path / "one.txt").write_text(level.text)
    characters = [list(row) for row in rows]
    sources = [
        "\n".join(rows),
        "\ufeff" + "\r\n".join(rows) + "\r\n\r\n",
        [row + "\n" for row in rows],
        characters,
        np.array(characters),
        np.array(characters, dtype="S1"),
        np.array(characters, dtype=object),
        tmp_path / "one.txt",
        str(tmp_path / "one.txt"),
    ]
    for source in sources:
        assert list(ls.read(source, game="mario")) == [level]
    for symbols in (SYMBOLS, list(SYMBOLS), dict(enumerate(SYMBOLS)), {s: n for n, s in enumerate(SYMBOLS)}):
        assert list(ls.read(ids.tolist(), symbols=symbols, game="mario")) == [level]
    assert ls.Level(ids * -7, symbols={-7 * n: s for n, s in enumerate(SYMBOLS)}, game="mario") == level
    assert np.array_equal(level.array(SYMBOLS), ids)
    assert level.array().tolist() == characters


def test_a_stack_keeps_its_order_however_it_is_given():
    stack = np.zeros((12, 2, 12), dtype=np.uint8)
    for index in range(12):
        stack[index, 1, : 12 - index] = 1
    rows = [["".join("-X"[cell] for cell in row) for row in one] for one in stack]
    for source in (stack, list(stack), iter(stack), stack.tolist(), [stack[:5], stack[5:]], rows):
        corpus = ls.read(source, symbols="-X", game="mario")
        assert [level.name for level in corpus] == [str(index) for index in range(12)]
        assert [level.text.count("X") for level in corpus] == list(range(12, 0, -1))


def test_a_dictionary_names_sets_in_its_own_order(ids, level, directory):
    options = {"symbols": SYMBOLS, "game": "mario"}
    assert list(ls.read({"z": ids, "a": [ids, ids]}, **options).table()["set"]) == ["z", "a", "a"]
    mixed = ls.read({"new": ids, "old": directory / "meadow", "kept": [level]}, **options)
    assert {name: len(levels) for name, levels in mixed.sets.items()} == {"new": 1, "old": 10, "kept": 1}


def test_levels_keep_their_game_unless_told_otherwise(level):
    generic = ls.Level(level, game="generic")
    assert ls.read([generic, generic])[1].game.name == "generic"
    assert [window.game.name for window in ls.read(generic, window=11)] == ["generic"] * 2
    with pytest.raises(ls.Error, match="generic and mario"):
        ls.read([level, generic])


def test_a_corpus_is_a_sequence(corpus, table):
    lost = corpus[table["playability"] < 1]
    assert 0 < len(lost) < len(corpus)
    pd.testing.assert_frame_equal(ls.measure(lost), table[table["playability"] < 1].reset_index(drop=True))
    assert set(corpus[table.sort_values("linearity")["playability"] < 1]) == set(lost)
    assert corpus[f"meadow/{corpus[-1].name}"] == corpus[29]
    assert list(corpus[8:12].sets) == ["cliffs", "fortress"]
    with pytest.raises(IndexError):
        corpus[30]
    with pytest.raises(KeyError):
        corpus["meadow/none"]


def test_a_corpus_takes_names_and_the_rows_of_any_table(corpus, table):
    last = corpus[20:]
    widest = ls.measure(last, "linearity").nlargest(2, "linearity")
    assert list(corpus[widest]) == [last[row] for row in widest.index]
    assert list(corpus[[f"meadow/{last[0].name}"]]) == [last[0]]
    by_name = table.set_index(["set", "level"]).sort_values("linearity")
    assert set(corpus[by_name["playability"] < 1]) == set(corpus[table["playability"] < 1])
    with pytest.raises(IndexError, match=r"corpus\[table\[mask\]\]"):
        corpus[ls.play(last)["verdict"] == "won"]


def test_one_hot_is_read_as_one_level(ids, rows):
    channels_last = np.eye(len(SYMBOLS))[ids]
    for array in (channels_last, channels_last.transpose(2, 0, 1)):
        (level,) = ls.read(array, symbols=SYMBOLS, game="mario")
        assert str(level).split() == rows
        assert len(ls.read(list(array), symbols=SYMBOLS, game="mario")) == len(array)


def test_notes_go_to_the_logger(rows, caplog):
    with caplog.at_level(logging.INFO, "levelscope"):
        ls.Level(rows, quiet=True)
        assert not caplog.messages
        ls.Level(rows)
        assert "inferred the game mario" in caplog.text
        ls.measure_level(np.array([[0, 1]]), "width", symbols="-§", game="mario")
        assert "no symbol" in caplog.text


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        ("no/such/directory", {}, FileNotFoundError, "no/such/directory"),
        (["----", "XXXX"], {}, FileNotFoundError, r"Level\(rows\)"),
        ([], {}, ls.Error, "no levels"),
        ({}, {}, ls.Error, "no levels"),
        (np.zeros((0, 4, 4), int), {}, ls.Error, "levels"),
        (3, {}, TypeError, "found int"),
        (pd.DataFrame({"level": ["a"]}), {}, TypeError, "a table"),
        (np.zeros(5, int), {}, ls.Error, r"shape \(5"),
        ([[0, 1], [0]], {}, ls.Error, "differ in length"),
        (np.ones((2, 2), int), {"game": "mario"}, ls.Error, "symbols="),
        ([np.ones((2, 2), int), np.full((2, 2), 5)], {"symbols": "-X"}, ls.Error, r"levels\[1\].* holds 5"),
        (np.full((2, 2), 0.5), {}, ls.Error, "levels"),
        (np.zeros((2, 2), complex), {}, ls.Error, "integers or characters"),
        ("--\nXX", {"game": "maryo"}, ls.Error, "mario"),
        ("--\nXX", {"gmae": "mario"}, TypeError, "gmae"),
        ("--\nXX", {"game": "mario", "agent": "robot"}, ls.Error, "baumgarten"),
        ("--\nXX", {"game": "mario", "time_limit": "long"}, TypeError, "time_limit: expected a whole number"),
        ("--\nXX", {"game": "mario", "seed": -1}, TypeError, "seed: -1 is out of range"),
    ],
)
def test_bad_input_names_its_cause(source, options, error, message):
    with pytest.raises(error, match=message):
        ls.measure(source, **options)


def test_the_quick_path_takes_any_list_of_metrics(ids, table):
    assert ls.measure_level(ids, table.columns[2:4], game="mario", symbols=SYMBOLS) == {
        "width": 12,
        "height": 4,
    }


def test_the_quick_path_refuses_what_the_reader_does(ids):
    with pytest.raises(ls.Error, match="symbols="):
        ls.measure_level(ids, game="mario")
    with pytest.raises(ls.Error, match="found 2"):
        ls.measure_level(np.stack([ids, ids]), game="mario", symbols=SYMBOLS)


def test_a_game_file_is_read_anew_and_travels_in_a_pickle(tmp_path):
    file, array = tmp_path / "cave.toml", np.array([[0, 1, 1, 1]])
    file.write_text(CAVE)
    before = ls.measure_level(array, "empty_space", symbols=".█", game=file)
    file.write_text(CAVE.replace('"."', '"x"').replace('"█"', '"."').replace('"x"', '"█"'))
    assert (before, ls.measure_level(array, "empty_space", symbols=".█", game=file)) == (
        {"empty_space": 0.25},
        {"empty_space": 0.75},
    )
    saved = pickle.dumps(ls.read(array, symbols=".█", game=file))
    file.unlink()
    assert ls.measure(pickle.loads(saved), "empty_space", window=4)["empty_space"].item() == 0.75


def test_levels_results_and_errors_pickle(corpus, table):
    copy = pickle.loads(pickle.dumps(corpus))
    assert list(copy) == list(corpus)
    pd.testing.assert_frame_equal(ls.measure(copy), table)
    outcome = corpus[0].play()
    assert np.array_equal(pickle.loads(pickle.dumps(outcome)).route, outcome.route)
    assert isinstance(pickle.loads(pickle.dumps(ls.Error("bad"))), ls.Error)


def test_a_corpus_is_a_stack(level, ids):
    corpus = ls.read([level, level])
    assert np.array_equal(corpus.array(SYMBOLS), [ids, ids])
    assert corpus.array().tolist() == [level.array().tolist()] * 2
    with pytest.raises(ls.Error, match="levels/0 is 2 x 3 and levels/1 is 2 x 2"):
        ls.read(["---\nXXX", "--\nXX"]).array()
    with pytest.raises(ls.Error, match="no levels"):
        corpus[:0].array()


MAZE = "#####\n#S.G#\n#####"
ANSWERS = [
    {"prompt": "short", "seed": 1, "completion": f"Here:\n{MAZE} END"},
    {"prompt": "long", "seed": 2, "completion": "I cannot do that."},
    {"prompt": "long", "seed": 3, "completion": MAZE},
]


class ArrowLikeTable:
    column_names = tuple(ANSWERS[0])

    def to_pylist(self):
        return ANSWERS


@pytest.mark.parametrize("source", [ANSWERS, pd.DataFrame(ANSWERS), ArrowLikeTable()])
def test_records_give_levels_fields_and_malformed_samples(source):
    with pytest.raises(ls.Error, match="levels/1"):
        ls.read(source)
    corpus = ls.read(source, skip_bad=True)
    for same in (
        corpus,
        pickle.loads(pickle.dumps(corpus)),
        corpus.sets["levels"],
        ls.read(corpus, game="maze"),
    ):
        table = ls.play(same)
        assert table[["level", "verdict", "prompt", "seed"]].to_numpy().tolist() == [
            ["0", "won", "short", 1],
            ["2", "won", "long", 3],
        ]
        assert same.malformed_samples()[["level", "prompt"]].to_numpy().tolist() == [["1", "long"]]
    assert corpus[1].fields == {"prompt": "long", "seed": 3}


def test_a_frame_may_hold_arrays_and_a_list_may_hold_a_refusal(ids):
    frame = pd.DataFrame({"scene": [np.array(list(ids), dtype=object), ids], "caption": ["a", pd.NA]})
    assert np.array_equal(ls.read(frame, game="generic").array().astype(int), [ids, ids])
    assert ls.read([MAZE, "I cannot do that."], skip_bad=True).malformed_samples()["level"].tolist() == ["1"]


def test_padded_cells_survive_pickling():
    level = ls.Level("#####\nS....\n####\nG....\n#####", game="maze")
    assert pickle.loads(pickle.dumps(level)).play().verdict == "undecided"


def test_measure_joins_a_frame(corpus):
    ratings = corpus.table().assign(rating=np.arange(len(corpus))).iloc[::-1]
    assert ls.measure(corpus, "width", join=ratings)["rating"].tolist() == list(range(len(corpus)))
