"""Sokoban, the PCG Benchmark's games and difficulty, on one core, beside recorded times of peers."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from harness import DATA, best_seconds, report, require_data, run_program

import levelscope as ls

FESTIVAL_SECONDS = 0.066
NOTCH = DATA / "mario-ai-framework/notch"


def time_level(levels: ls.Corpus, repeats: int = 5) -> float:
    return best_seconds(lambda: ls.play(levels, threads=1, quiet=True), repeats) / len(levels)


def main() -> None:
    require_data()
    boxoban = ls.read(DATA / "wild/boxoban/hard_003.txt", quiet=True)
    report(
        "A hard Boxoban level, push-optimal", time_level(boxoban), "Festival 3.1, recorded", FESTIVAL_SECONDS
    )
    microban = ls.read(DATA / "wild/sokoban/microban_155.xsb", quiet=True)
    report("Microban, all 155 levels", time_level(microban, 1) * len(microban))
    for game in ("sokoban", "ddave", "mdungeons"):
        levels = ls.read(DATA / f"pcg-benchmark/{game}.jsonl", game=f"pcg-benchmark-{game}", quiet=True)
        peer_seconds = pd.read_csv(DATA / f"pcg-benchmark/{game}.csv")["peer_ms"].mean() / 1000
        report(f"A level of pcg-benchmark-{game}", time_level(levels), "Its solver, recorded", peer_seconds)
    for name, levels in (("Boxoban", boxoban), ("200-column Mario", ls.read(NOTCH, quiet=True)[:100])):
        seconds = best_seconds(partial(ls.measure, levels, "difficulty", threads=1, quiet=True), 1)
        report(f"`difficulty` of a {name} level", seconds / len(levels))
    with tempfile.TemporaryDirectory() as scratch:
        file, repeat_count = Path(scratch, "levels.txt"), 1_000_000 // len(boxoban)
        file.write_text((DATA / "wild/boxoban/hard_003.txt").read_text() * repeat_count)
        run = run_program("play", file)
    work = f"The hard Boxoban levels {repeat_count:,} times over, a million in all, both cores"
    report(work, run.seconds, note=f"{run.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
