"""t-STE beside cblearn, and what `perceptual` costs and finds."""

import time

import numpy as np
import pandas as pd
from harness import DATA, best_seconds, report, require_data

import levelscope as ls


def embedding() -> None:
    file = DATA / "berns2024" / "judgements" / "ccs-img.csv"
    seconds = best_seconds(lambda: ls.study.embed(file, quiet=True))
    work = "t-STE of 11,396 judgements, best of 10 starts"
    try:
        from cblearn.embedding import TSTE
    except ImportError:
        report(work, seconds, "cblearn is not installed")
        return
    judgements = pd.read_csv(file)
    triplets = judgements.map(sorted(set(judgements["reference"])).index).to_numpy()
    start = time.perf_counter()
    for seed in range(10):
        TSTE(n_components=4, random_state=seed, backend="scipy").fit(triplets)
    report(work, seconds, "cblearn", time.perf_counter() - start)


def perceptual() -> None:
    corpus = ls.read(DATA / "mario-ai-framework", quiet=True)
    levels = list(corpus)
    some, one = ls.read(levels[::4]), ls.read(levels[:1])

    def seconds(against: ls.Corpus) -> float:
        return best_seconds(
            lambda: ls.similarity_matrix(some, against, metric="perceptual", threads=1, quiet=True), 3
        )

    others = ls.read(levels[1::4])
    per_level = seconds(one) / len(some)
    per_pair = (seconds(others) - per_level * (len(some) + len(others))) / (len(some) * len(others))
    report("`perceptual`: a Mario level's features, one thread", per_level)
    report("`perceptual`: a pair, one thread", per_pair)

    def finds_generator(metric: str) -> tuple[float, float]:
        start = time.perf_counter()
        nearest = ls.similar(corpus, metric=metric, top=1, quiet=True)
        elapsed = time.perf_counter() - start
        return elapsed, np.mean(nearest["a"].str.split("/").str[0] == nearest["b"].str.split("/").str[0])

    elapsed, share = finds_generator("perceptual")
    note = (
        f"same generator for {share:.1%} (`tile_frequencies`: {finds_generator('tile_frequencies')[1]:.1%})"
    )
    report(f"`perceptual`: nearest neighbours of {len(corpus):,} levels", elapsed, note=note)


if __name__ == "__main__":
    require_data()
    embedding()
    perceptual()
