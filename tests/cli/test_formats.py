"""Reading and converting through the program, on real files and on files that other libraries write."""

import base64
import csv
import io
import json
import os
import re
import resource
import shutil
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest
from PIL import Image

SIZES = ("--game", "generic", "--metrics", "width,height,distinct_tiles")
STACK = np.random.default_rng(1).integers(0, 9, (3, 5, 7))


@pytest.fixture
def cells(cli, tmp_path):
    """The ids that the program reads from a path."""

    def read(path, *options):
        cli.run("convert", path, "--game", "generic", *options, "-o", tmp_path / "cells.json")
        return np.array(json.loads((tmp_path / "cells.json").read_text()))

    return read


def test_wild_files_have_the_expected_sizes(cli, data):
    with (data / "wild" / "EXPECTED.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) == 69
    for row in rows:
        table = cli.table("measure", data / "wild" / row["file"], *SIZES)
        if painted := re.search(r"non-empty cells span (\d+)x(\d+)", row["notes"]):
            # An infinite map is the box around its painted cells, and both of these fill theirs.
            row |= {
                "height": painted[1],
                "width": painted[2],
                "distinct_tiles": int(row["distinct_tiles"]) - 1,
            }
        found = [len(table), *table.loc[0, ["height", "width", "distinct_tiles"]]]
        assert found == [int(row[key]) for key in ("levels", "height", "width", "distinct_tiles")], row[
            "file"
        ]


@pytest.mark.parametrize(
    ("path", "game"),
    [
        ("mario-ai-framework/original", "mario"),
        ("vglc/super-mario-bros-paths", "mario"),
        ("vglc/zelda", "zelda"),
        ("schaa2024/levels", "mario-schaa"),
        ("berns2024/tiles/ccs", "candy-crush"),
        ("wild/mariogpt", "mario"),
        ("wild/ucsc_p5", "mario-p5"),
        ("wild/sokoban", "sokoban"),
        ("wild/boxoban", "sokoban"),
        ("wild/wfc_png", "generic"),
    ],
)
def test_the_game_is_inferred(cli, data, path, game):
    notes = cli.run("measure", data / path, "--metrics", "width").stderr
    assert game in notes.split("inferred the game ")[1].replace(",", " ").split()[0]


def test_path_marks_are_not_content(cli, data, tmp_path):
    marked = data / "wild" / "mariogpt" / "test_level.txt"
    (tmp_path / marked.name).write_text(marked.read_text().replace("x", "-"))
    assert cli.run("measure", marked).stdout == cli.run("measure", tmp_path / marked.name).stdout


@pytest.mark.parametrize("alphabet", ["mario-gan", "mario-diffusion"])
@pytest.mark.parametrize("file_format", ["json", "npy", "tmx"])
def test_converted_levels_keep_their_metrics(cli, data, tmp_path, alphabet, file_format):
    source = data / "vglc" / "super-mario-bros"
    cli.run("convert", source, "--to", alphabet, "--format", file_format, "-o", tmp_path / "there")
    cli.run("convert", tmp_path / "there", "--game", alphabet, "--to", "mario", "-o", tmp_path / "back")
    there = cli.table("measure", tmp_path / "there", "--game", alphabet, "--metrics", "structure")
    original = cli.table("measure", source, "--metrics", "structure")
    pd.testing.assert_frame_equal(there.drop(columns="set"), original.drop(columns="set"))
    for file in source.glob("*.txt"):
        assert (tmp_path / "back" / file.name).read_text().split() == file.read_text().split()


def test_zelda_dungeons_are_cut_into_the_published_rooms(cli, data, tmp_path):
    cli.run("convert", data / "vglc" / "zelda", "--transpose", "--rooms", "11x16", "-o", tmp_path)
    for room in (data / "berns2024" / "tiles" / "loz").glob("*.txt"):
        dungeon = room.stem.rsplit("_", 1)[0]
        ours = [file.read_text().split() for file in tmp_path.glob(f"{dungeon}#*.txt")]
        assert room.read_text().split() in ours, room.name
    assert all(set(file.read_text()) - set("-\n") for file in tmp_path.glob("*.txt"))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "<u4", ">u8", "f2", ">f4", "f8", "U1", "S2"])
def test_arrays_of_every_type_and_order(cells, tmp_path, dtype, order):
    np.save(tmp_path / "a.npy", STACK.astype(dtype, order=order))
    assert (cells(tmp_path / "a.npy") == STACK).all()


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_the_stack_is_found_among_other_arrays(cells, tmp_path, save):
    save(tmp_path / "a.npz", latents=STACK / 7, labels=STACK[0], levels=STACK, masks=STACK > 4)
    assert (cells(tmp_path / "a.npz") == STACK).all()
    assert (cells(tmp_path / "a.npz", "--layer", "masks") == (STACK > 4)).all()


@pytest.mark.parametrize("channels_first", [False, True])
@pytest.mark.parametrize(("name", "ids"), [("a.npy", STACK[0]), ("a.npy", STACK), ("a.json", STACK[0])])
def test_one_hot_levels_are_read_as_their_ids(cells, tmp_path, name, ids, channels_first):
    array = np.moveaxis(np.eye(9)[ids], -1, -3 if channels_first else -1)
    np.save(tmp_path / "a.npy", array)
    (tmp_path / "a.json").write_text(json.dumps(array.tolist()))
    assert cells(tmp_path / name).tolist() == ids.tolist()


@pytest.mark.parametrize(("dtype", "most"), [("i1", 128), ("i2", 300)])
def test_levels_with_hundreds_of_ids(cells, tmp_path, dtype, most):
    ids = np.random.default_rng(1).integers(-most, most, (2, 90, 100), dtype=dtype)
    np.save(tmp_path / "a.npy", ids)
    assert (cells(tmp_path / "a.npy") == ids).all()


def test_arrays_saved_one_after_another_are_all_read(cells, tmp_path):
    with (tmp_path / "a.npy").open("wb") as file:
        for level in STACK:
            np.save(file, level)
    assert cells(tmp_path / "a.npy").tolist() == STACK.tolist()


def test_a_path_beside_a_level_is_no_level(cells, tmp_path):
    np.savez(tmp_path / "a.npz", path=STACK[0, :, :2], level=STACK[0], goals=STACK[1, :, :2])
    assert cells(tmp_path / "a.npz").tolist() == STACK[0].tolist()


def test_whole_rows_are_not_taken_for_tiles(cli, tmp_path):
    np.save(tmp_path / "a.npy", [["--o-", "XXXX"], ["-o--", "XX-X"]])
    assert "its elements are whole rows" in cli.error("measure", tmp_path / "a.npy")


def test_pickles_are_refused_by_name(cli, tmp_path):
    np.save(tmp_path / "mazes.npy", np.array([{}], dtype=object))
    assert "mazes.npy: not a level but a pickle" in cli.error("measure", tmp_path / "mazes.npy")


def test_numpy_reads_what_is_written(cli, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(STACK.tolist()))
    cli.run("convert", tmp_path / "a.json", "--game", "generic", "-o", tmp_path / "a.npy")
    assert (np.load(tmp_path / "a.npy") == STACK).all()


def save_image(path, ids, block, mode="RGB"):
    image = Image.fromarray(np.kron(ids * 28, np.ones((block, block))).astype("u1"))
    image.convert(mode).save(path)


@pytest.mark.parametrize(("block", "mode"), [(1, "RGB"), (4, "P"), (8, "L"), (16, "RGBA"), (10, "LA")])
def test_images_with_a_pixel_or_a_block_per_tile(cells, tmp_path, block, mode):
    save_image(tmp_path / "a.png", STACK[0], block, mode)
    assert cells(tmp_path / "a.png").tolist() == [
        ["#" + f"{28 * i:02x}" * 3 + "ff" for i in row] for row in STACK[0]
    ]


def test_an_image_of_16_bits_keeps_its_tiles_apart(cli, tmp_path):
    Image.fromarray(STACK[0].astype("u2")).save(tmp_path / "a.png")
    assert cli.table("measure", tmp_path, *SIZES).iloc[0].tolist()[2:] == [7, 5, len(np.unique(STACK[0]))]


def test_a_tile_set_among_images_is_no_level(cli, tmp_path):
    save_image(tmp_path / "cave.png", STACK[0], 8)
    save_image(tmp_path / "cave_tileset.png", STACK[1], 1)
    assert cli.table("measure", tmp_path, *SIZES).width.tolist() == [7]


def test_the_images_of_a_set_share_one_size_of_tile(cli, tmp_path):
    save_image(tmp_path / "fine.png", STACK[0, :4, :6], 8)
    save_image(tmp_path / "coarse.png", STACK[0, :2, :3], 16)
    assert cli.table("measure", tmp_path, *SIZES).width.tolist() == [6, 6]


def test_an_image_in_a_games_colours_is_a_level_of_that_game(cli, data, tmp_path):
    image = data / "berns2024" / "images" / "loz-pat" / "tloz1_2_4.png"
    cli.run("convert", image, "--game", "zelda", "--tile-size", 20, "-o", tmp_path / "room.txt")
    expected = (data / "berns2024" / "tiles" / "loz" / "tloz1_2_4.txt").read_text()
    assert (tmp_path / "room.txt").read_text().split() == expected.split()


def test_screenshots_and_earlier_results_do_not_become_levels(cli, examples, tmp_path):
    levels = shutil.copytree(examples / "meadow", tmp_path / "meadow")
    before = cli.run("measure", levels, "--metrics", "structure").stdout
    (levels / "shots").mkdir()
    save_image(levels / "shot.png", STACK[0], 8)
    save_image(levels / "shots" / "one.png", STACK[0], 8)
    for name in ("metrics.csv", "metrics.json", "metrics.csv"):
        cli.run("measure", levels, "--metrics", "structure", "-o", levels / name)
    assert cli.run("measure", levels, "--metrics", "structure").stdout == before


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_reads_like_its_directories(cli, examples, tmp_path, kind):
    levels = shutil.copytree(examples, tmp_path / "levels")
    (levels / "meadow").rename(levels / "prée")
    archive = shutil.make_archive(tmp_path / "packed", kind, levels)
    assert cli.run("measure", archive, *SIZES).stdout == cli.run("measure", levels, *SIZES).stdout


def test_links_in_an_archive_are_read_only_inside_it(cli, tmp_path):
    levels = tmp_path / "levels"
    levels.mkdir()
    (levels / "a.txt").write_text("--o\nXXX\n")
    (tmp_path / "outside.txt").write_text("--o\nXXX\n")
    (levels / "hard.txt").hardlink_to(levels / "a.txt")
    (levels / "soft.txt").symlink_to("a.txt")
    (levels / "out.txt").symlink_to(tmp_path / "outside.txt")
    archive = shutil.make_archive(tmp_path / "packed", "tar", levels)
    assert cli.table("measure", archive, *SIZES).level.tolist() == ["a", "hard", "soft"]
    assert "out.txt (a link to no file of the archive)" in cli.run("measure", archive, *SIZES).stderr


def test_links_in_a_zip_are_read_like_those_in_a_tar(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("a.txt", "--o\nXXX\n")
        for name, target in (("soft.txt", "a.txt"), ("out.txt", "../outside.txt")):
            link = zipfile.ZipInfo(name)
            link.external_attr = 0o120777 << 16
            archive.writestr(link, target)
    assert cli.table("measure", tmp_path / "set.zip", *SIZES).level.tolist() == ["a", "soft"]


def test_transparent_pixels_are_one_tile(cells, tmp_path):
    Image.fromarray(np.array([[[9, 9, 9, 0], [255, 0, 0, 0], [255, 0, 0, 255]]], "u1")).save(
        tmp_path / "a.png"
    )
    assert cells(tmp_path / "a.png").tolist() == [["#00000000", "#00000000", "#ff0000ff"]]


def test_an_unreadable_subdirectory_can_be_skipped(cli, tmp_path):
    for name in ("good", "locked"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("--o\nXXX\n")
    (tmp_path / "locked").chmod(0)
    # Root reads any directory, unless it gives up the capabilities for that.
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    command = [*prefix, cli.path, "measure", tmp_path, *SIZES]
    refused, skipped = (
        subprocess.run(command + extra, capture_output=True, text=True, check=False)
        for extra in ([], ["--skip-bad"])
    )
    (tmp_path / "locked").chmod(0o700)
    assert (refused.returncode, skipped.returncode) == (2, 0)
    assert "locked/: cannot be read" in refused.stderr
    assert skipped.stdout.splitlines()[1:] == ["good,a,3,2,3"]


def test_a_pipe_is_read(cli):
    assert cli.table("measure", "/dev/stdin", *SIZES, input="--o\nXXX\n").width.tolist() == [3]


def test_a_level_of_4096_by_4096(cli, tmp_path):
    (tmp_path / "a.txt").write_text(("-X" * 2048 + "\n") * 4096)
    assert cli.table("measure", tmp_path, *SIZES).iloc[0].tolist()[2:] == [4096, 4096, 2]


def tmx(layer, size=4):
    return f'<map width="{size}" height="{size}">{layer}</map>'.encode()


def zip_that_claims(size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.npy", b"-" * 1000)
    return buffer.getvalue().replace(struct.pack("<I", 1000), struct.pack("<I", size))


def png_of_size(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(b"\0"))


ZEROS = base64.b64encode(zlib.compress(bytes(10_000_000))).decode()
CHUNK = '<chunk x="{0}" y="{0}" width="1" height="1">1</chunk>'
OVERSIZED = {
    "wide.tmx": (tmx('<layer><data encoding="csv">1</data></layer>', 100_000), "limit"),
    "packed.tmx": (
        tmx(f'<layer><data encoding="base64" compression="zlib">{ZEROS}</data></layer>'),
        "unpack",
    ),
    "sparse.tmx": (
        tmx(f'<layer><data encoding="csv">{CHUNK.format(0)}{CHUNK.format(10**9)}</data></layer>'),
        "limit",
    ),
    "nested.tmx": (tmx("<group>" * 100_000 + "</group>" * 100_000), "limit"),
    "nested.json": (b"[" * 1_000_000, "limit"),
    "wide.map": (b"type octile\nheight 99999\nwidth 99999\nmap\n.\n", "limit"),
    "runs.sok": (b"99999(99999(99999#))", "limit"),
    "ragged.txt": (b"# " * 50_000 + b"\n#" * 50_000, "limit"),
    "wide.png": (png_of_size(100_000), "limit"),
    "packed.zip": (zip_that_claims(2**31), "limit"),
    "packed.npz": (zip_that_claims(2**31), "limit"),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_what_is_over_a_limit_is_refused_under_a_cap_on_memory(cli, tmp_path, name):
    content, cause = OVERSIZED[name]
    (tmp_path / name).write_bytes(content)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (128 << 20, 128 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (1, 1))

    message = cli.error("measure", tmp_path / name, "--threads", 1, preexec_fn=cap)
    assert name in message
    assert cause in message


def test_a_stack_larger_than_memory_allows_is_streamed(cli, tmp_path):
    # The file is sparse, so it takes no room. Its levels, held at once, would take 700 MB.
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", "u1", (100_000, 16, 200))
    peak = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [cli.path, "measure", tmp_path / "a.npy", "--game", "generic", "--metrics", "width"]
    kilobytes = subprocess.check_output([sys.executable, "-c", peak, *command, "-o", tmp_path / "a.csv"])
    assert int(kilobytes) < 300_000
    assert pd.read_csv(tmp_path / "a.csv").level.tolist() == [f"a#{n + 1}" for n in range(100_000)]


def test_a_drafted_game_reads_its_levels_and_is_not_overwritten(cli, examples, tmp_path):
    cli.run("draft", examples, "-o", tmp_path / "mine.toml")
    assert not cli.run("measure", examples, "--game", tmp_path / "mine.toml", "--metrics", "width").stderr
    assert "exists already" in cli.error("draft", examples, "-o", tmp_path / "mine.toml")


def test_the_published_tables_read_with_their_decimal_commas(cli, data, tmp_path):
    published = data / "schaa2024" / "published" / "data - ga.csv"
    pd.read_csv(published, sep=";", decimal=",").to_csv(tmp_path / "a.csv", index=False)
    assert cli.run("pairs", published).stdout == cli.run("pairs", tmp_path / "a.csv").stdout


def test_pipes_stay_whole_through_an_alphabet_with_one_kind_of_top(cli, tmp_path):
    (tmp_path / "level.txt").write_text("-<>-\n-[]-\nXXXX\n")
    cli.run(
        "convert", tmp_path / "level.txt", "--game", "mario", "--to", "mario-p5", "-o", tmp_path / "p5.txt"
    )
    assert (tmp_path / "p5.txt").read_text() == "-TT-\n-||-\nXXXX\n"
    cli.run(
        "convert", tmp_path / "p5.txt", "--game", "mario-p5", "--to", "mario", "-o", tmp_path / "back.txt"
    )
    assert (
        cli.table("measure", tmp_path / "back.txt", "--metrics", "broken_pipes").loc[0, "broken_pipes"] == 0
    )


def test_buttons_beside_levels_are_no_level(cli, examples, tmp_path):
    shutil.copy(examples / "meadow" / "meadow-01.txt", tmp_path)
    (tmp_path / "buttons.txt").write_text(cli.table("play", tmp_path).loc[0, "buttons"])
    assert list(cli.table("play", tmp_path)["level"]) == ["meadow-01"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("   o\n\n      E\n####################\n", "a.txt:2: a blank line separates blocks"),
        ("abcdefgh\nab\nabcdefgh\n", "a.txt:2: row width is 2, expected 8"),
    ],
)
def test_a_damaged_grid_is_neither_cut_nor_taken_for_notes(cli, tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    assert message in cli.error("measure", tmp_path / "a.txt", *SIZES)


@pytest.mark.parametrize("name", ["game.toml", "game"])
def test_no_output_replaces_the_game_file(cli, examples, tmp_path, name):
    game = tmp_path / name
    game.write_text("format = 1\n")
    assert "would replace an input" in cli.error("measure", examples, "--game", game, "-o", game)
    assert game.read_text() == "format = 1\n"


@pytest.mark.parametrize(("command", "name"), [("measure", "table.xlsx"), ("convert", "levels.csv")])
def test_an_extension_that_is_not_written_is_refused(cli, examples, tmp_path, command, name):
    assert "are not written as" in cli.error(command, examples, "-o", tmp_path / name)
    assert not list(tmp_path.iterdir())
