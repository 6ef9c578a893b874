"""Pair ranking, beside the same three criteria in NumPy and SciPy."""

import itertools

import numpy as np
from harness import best_seconds, report, run_native
from scipy.stats import rankdata

BINS = 20


def rank_with_numpy(metrics: np.ndarray, fitness: np.ndarray) -> np.ndarray:
    """The mean rank of each pair of rows of `metrics`."""
    rho = np.abs(np.corrcoef(rankdata(metrics, axis=1)))
    low, high = metrics.min(axis=1, keepdims=True), metrics.max(axis=1, keepdims=True)
    bins = np.minimum(((metrics - low) / (high - low) * BINS).astype(np.intp), BINS - 1)
    scores = []
    for x, y in itertools.combinations(range(len(metrics)), 2):
        cells = bins[x] * BINS + bins[y]
        means = np.bincount(cells, fitness, BINS**2) / np.maximum(np.bincount(cells, minlength=BINS**2), 1)
        scores.append(
            (means.mean(), 1 - rho[x, y], (np.maximum(rho[x], rho[y]).sum() - 2) / (len(metrics) - 2))
        )
    return rankdata(-np.array(scores), axis=0).mean(axis=1)


def numpy_seconds(metrics: int, rows: int, repeats: int) -> float:
    rng = np.random.default_rng(1)
    table = rng.random((metrics + 1, rows))
    table[1::2] = np.round(30 * rng.normal(size=table[1::2].shape))
    return best_seconds(lambda: rank_with_numpy(table[1:], table[0]), repeats)


def main() -> None:
    ours = {name.split("/")[1]: case["seconds"] for name, case in run_native("pairs").items()}
    peer = "NumPy and SciPy"
    report("153 pairs over 9,016 rows, one core", ours["small"], peer, numpy_seconds(18, 9016, 10))
    report("50 metrics over 1 M rows", ours["large"], peer, numpy_seconds(50, 1_000_000, 1))
    report("The same with 1% of cells empty", ours["large_with_holes"])


if __name__ == "__main__":
    main()
