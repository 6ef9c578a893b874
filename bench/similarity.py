"""Similarity per pair beside NumPy, SciPy and zlib, and the commands on the whole corpus.

Neither side's time per pair includes the features, which both compute once per level.
"""

import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import DATA, best_seconds, duration, report, require_data, run_native, run_program
from scipy.spatial.distance import cdist

import levelscope as ls

CORPUS = DATA / "mario-ai-framework"


def benchmark_levels() -> np.ndarray:
    """The levels that similarity.cpp uses."""
    levels = [file.read_bytes().split() for file in sorted(CORPUS.glob("*/*.txt"))]
    chosen = [rows for rows in levels if (len(rows), len(rows[0])) == (16, 200)][::17][:512]
    return np.frombuffer(b"".join(map(b"".join, chosen)), np.uint8).reshape(-1, 16, 200)


def hamming_seconds(levels: np.ndarray, count_equal: Callable[[np.ndarray], object]) -> float:
    flat = levels.reshape(len(levels), -1)
    rows, columns = flat[::2][:64], flat[1::2].copy()
    return best_seconds(lambda: [count_equal(columns == a) for a in rows], 3) / (len(rows) * len(columns))


def pattern_seconds(levels: np.ndarray, side: int) -> float:
    """On a quarter of the levels, which shortens SciPy's dense vectors."""
    levels = levels[::4]
    tiles = np.unique(levels, return_inverse=True)[1].reshape(levels.shape)
    windows = np.lib.stride_tricks.sliding_window_view(tiles, (1, side, side)).reshape(
        len(levels), -1, side**2
    )
    distinct, patterns = np.unique(windows @ 64 ** np.arange(side**2), return_inverse=True)
    counts = np.array(
        [np.bincount(row, minlength=len(distinct)) for row in patterns.reshape(len(levels), -1)], float
    )
    rows, columns = counts[::2].copy(), counts[1::2].copy()
    return best_seconds(lambda: cdist(rows, columns, "jensenshannon"), 3) / (len(rows) * len(columns))


def zlib_seconds(levels: np.ndarray) -> float:
    joined = [
        a.tobytes() + b.tobytes() for a, b in zip(levels[::2], np.roll(levels[1::2], 99, 0), strict=True)
    ]
    return best_seconds(lambda: [zlib.compress(text, 9) for text in joined], 3) / len(joined)


def main() -> None:
    require_data()
    levels = benchmark_levels()
    ours = run_native("similarity")
    for metric, peer, peer_seconds in (
        ("hamming", "NumPy", hamming_seconds(levels, lambda equal: np.count_nonzero(equal, axis=1))),
        (
            "hamming",
            "NumPy, summing in 16 bits",
            hamming_seconds(levels, lambda equal: equal.sum(1, np.uint16)),
        ),
        ("tile_frequencies", "SciPy", pattern_seconds(levels, 1)),
        ("tile_patterns_2x2", "SciPy", pattern_seconds(levels, 2)),
        ("tile_patterns_3x3", "SciPy", pattern_seconds(levels, 3)),
        ("ncd", "zlib at level 9", zlib_seconds(levels)),
        ("gameplay", "", None),
    ):
        pairs, features = ours[f"pairs/{metric}"], ours[f"features/{metric}"]
        once = f"after {duration(features['seconds'] / features['levels'])} a level"
        report(f"`{metric}` of a pair, one core", pairs["seconds"] / pairs["pairs"], peer, peer_seconds, once)

    for metric in ("hamming", "tile_patterns_3x3"):
        run = run_program("similar", CORPUS, "--metric", metric, "--top", 5)
        report(f"The 5 nearest of 9,016 levels by `{metric}`", run.seconds)
    run = run_program("compare", CORPUS, "--reference", CORPUS / "original")
    report("`compare` of 9,016 levels against their originals", run.seconds, note=f"{run.megabytes:.0f} MB")
    with tempfile.TemporaryDirectory() as directory:
        many = Path(directory) / "many.txt"
        ls.convert(
            ls.generate.markov(CORPUS / "original", 100_000, width=200, quiet=True), output=many, quiet=True
        )
        run = run_program("compare", many, "--reference", CORPUS / "original", "--no-play")
    report(
        "`compare --no-play` of 100,000 levels against the same", run.seconds, note=f"{run.megabytes:.0f} MB"
    )
    report("The map of 9,016 levels", ours["map/9016/process_time"]["seconds"])


if __name__ == "__main__":
    main()
