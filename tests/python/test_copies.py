"""Copies and duplicates under symmetries, shifts and edits."""

import numpy as np
import pytest

import levelscope as ls

OPTIONS = {"no_play": True, "permutations": 1, "quiet": True}


def shift_right(array, column_count):
    return np.hstack([np.repeat(array[:, :1], column_count, 1), array[:, : array.shape[1] - column_count]])


def edit_cells(array, rng, count):
    edited = array.copy()
    edited.flat[rng.choice(array.size, count, replace=False)] = rng.choice(list("-XS?Eo"), count)
    return edited


TRANSFORMS = {
    "mirrored": np.fliplr,
    "shifted": lambda array: shift_right(array, 9),
    "raised": lambda array: np.vstack([array[2:], array[-1:], array[-1:]]),
    "respelled": lambda array: np.where(array == "X", "#", np.where(array == "g", "E", array)),
    "dropped columns": lambda array: np.delete(array, np.s_[7::15], axis=1),
}


@pytest.fixture(scope="module")
def levels(examples):
    return [level.array() for level in ls.read(examples / "fortress", quiet=True)][:20]


@pytest.fixture(scope="module")
def originals(data):
    return data / "mario-ai-framework/original"


@pytest.mark.parametrize("name", TRANSFORMS)
def test_a_transformed_level_is_a_copy_and_a_duplicate(levels, name):
    copies = [TRANSFORMS[name](array) for array in levels]
    table = ls.compare(copies, levels, table="levels", game="mario", **OPTIONS)
    assert table["near_copy"].all()
    assert table["copy_source"].tolist() == [f"reference/{index}" for index in range(20)]
    row = ls.compare(levels + copies, game="mario", **OPTIONS).iloc[0]
    assert (row["near_duplicates"], row["effective_level_count"]) == (20, 20)


def test_rotations_are_copies_only_without_gravity():
    rng = np.random.default_rng(0)
    rooms = list(rng.choice(list("-X"), (10, 12, 12)))
    rotated = [np.rot90(room, 1 + index % 3) for index, room in enumerate(rooms)]
    assert ls.compare(rotated, rooms, game="generic", **OPTIONS)["copying_share"][0] == 1
    assert ls.compare(rotated, rooms, game="mario", **OPTIONS)["copying_share"][0] == 0


def test_the_originals_are_found_in_the_vglc(originals, data):
    assert ls.compare(originals, data / "vglc/super-mario-bros", **OPTIONS)["copying_levels"][0] == 15


def test_other_generators_copy_nothing(originals):
    generators = [originals.parent / name for name in ("ge", "hopper", "notch")]
    assert ls.compare(generators, originals, sample_size=10, **OPTIONS)["copying_levels"].sum() == 0


def test_a_copied_window_names_its_source_and_not_a_neighbour(originals):
    windows = ls.read(originals, window=(16, 28), quiet=True).array()
    rng = np.random.default_rng(1)
    copied = windows[rng.choice(len(windows), 30)]
    for edit_count in (0, 1):
        batch = [edit_cells(window, rng, edit_count) for window in copied]
        table = ls.compare(batch, windows, table="levels", game="mario", **OPTIONS)
        for column in ("copy_source", "nearest_reference"):
            sources = table[column].str.removeprefix("reference/").astype(int)
            np.testing.assert_array_equal(windows[sources], copied)


@pytest.mark.parametrize("width", [28, 100])
@pytest.mark.parametrize("count", [1, 5, 20])
def test_the_effective_count_is_that_of_the_different_levels(levels, count, width):
    rng = np.random.default_rng(count)
    variants = [
        edit_cells(shift_right(array[:, 10 : 10 + width], rng.integers(5)), rng, 3)
        for array in levels[:count]
        for _ in range(100 // count)
    ]
    row = ls.compare(variants, game="mario", **OPTIONS).iloc[0]
    assert row["effective_level_count"] == pytest.approx(count, rel=0.25)
