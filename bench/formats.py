"""Reading the corpus in several formats, beside Python's json and pytmx, and how reading scales."""

import base64
import json
import os
import tempfile
import zlib
from pathlib import Path

import numpy as np
import pytmx
from harness import DATA, best_seconds, report, require_data, run_native, run_program

CORPUS = DATA / "mario-ai-framework"
MAP_SIDE = 512


def our_seconds(path: Path, threads: str = "one_thread") -> float:
    os.environ["LEVELS"] = str(path)
    (case,) = run_native("formats", f"--benchmark_filter={threads}").values()
    return case["seconds"]


def report_rate(work: str, path: Path, threads: str = "one_thread") -> None:
    size = sum(file.stat().st_size for file in (path.rglob("*.txt") if path.is_dir() else [path]))
    seconds = our_seconds(path, threads)
    report(work, seconds, note=f"{size / seconds / 1e6:,.0f} MB/s")


def write_map(path: Path, encoding: str, data: str) -> None:
    size = f'width="{MAP_SIDE}" height="{MAP_SIDE}"'
    path.write_text(
        f'<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16">'
        '<tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="64" columns="8"/>'
        f'<layer id="1" name="Ground" {size}><data {encoding}>{data}</data></layer></map>'
    )


def time_maps(directory: Path, ids: np.ndarray) -> None:
    gids = ids.ravel()[: MAP_SIDE**2].astype("<u4") + 1
    packed = base64.b64encode(zlib.compress(gids.tobytes())).decode()
    path = directory / "map.tmx"
    for name, encoding, data in (
        ("CSV", 'encoding="csv"', ",".join(map(str, gids))),
        ("zlib", 'encoding="base64" compression="zlib"', packed),
    ):
        write_map(path, encoding, data)
        peer = best_seconds(lambda: pytmx.TiledMap(str(path)), 2)
        report(f"Read a {MAP_SIDE} x {MAP_SIDE} TMX map, {name}", our_seconds(path), "pytmx", peer)


def time_json(directory: Path, ids: np.ndarray) -> None:
    path = directory / "levels.json"
    levels = ids[:1000].tolist()
    for name, text in (
        ("a JSON stack", json.dumps(levels)),
        (
            "indented JSON records",
            json.dumps([{"prompt": None, "scene": level} for level in levels], indent=2),
        ),
    ):
        path.write_text(text)
        peer = best_seconds(lambda: json.loads(path.read_bytes()), 2)
        report(f"Read 1,000 levels as {name}", our_seconds(path), "Python's json", peer)


def time_records(directory: Path, texts: list[str]) -> None:
    path = directory / "answers.jsonl"
    answers = (f"Here is the level:\n```\n{text}\n```\nEnjoy!" for text in texts)
    path.write_text("".join(json.dumps({"seed": 1, "completion": answer}) + "\n" for answer in answers))
    report_rate("Read the corpus as fenced answers in JSON Lines", path)


def time_growth(directory: Path, ids: np.ndarray) -> None:
    runs = []
    for copies in (1, 10):
        np.save(directory / "stack.npy", np.concatenate([ids] * copies))
        runs.append(
            run_program(
                "measure", directory / "stack.npy", "--game", "generic", "--metrics", "width", repeats=2
            )
        )
    usual, tenfold = runs
    time, memory = tenfold.seconds / usual.seconds, tenfold.megabytes / usual.megabytes
    growth = f"{time:.1f}x the time and {memory:.1f}x the memory"
    report("Stream ten times the corpus from one .npy", tenfold.seconds, note=growth)


def main() -> None:
    require_data()
    texts = [file.read_text() for file in sorted(CORPUS.rglob("*.txt"))]
    cells = [np.frombuffer("".join(text.split()).encode(), "u1") for text in texts]
    symbols = np.array([level for level in cells if level.size == 16 * 200]).reshape(-1, 16, 200)
    ids = (np.cumsum(np.bincount(symbols.ravel()) > 0) - 1).astype("u1")[symbols]
    report_rate("Read the corpus, 9,016 text files", CORPUS)
    report_rate("The same on every core", CORPUS, "all_threads")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        (directory / "all.txt").write_text(
            "".join(f"; {number}\n{text}\n" for number, text in enumerate(texts))
        )
        report_rate("Read the corpus as one text file", directory / "all.txt")
        np.save(directory / "stack.npy", ids)
        report_rate("Read the corpus as .npy, a byte per cell", directory / "stack.npy")
        time_json(directory, ids)
        time_records(directory, texts)
        time_maps(directory, ids)
        time_growth(directory, ids)


if __name__ == "__main__":
    main()
