"""`compare`, `summarize`, `diff` and the `Evaluator`, and the inputs on which their time could grow too fast.

Commands are timed by the CPU time of the whole process.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from harness import DATA, ROOT, best_seconds, report, require_data, run_program
from numpy.typing import NDArray

import levelscope as ls

CORPUS = DATA / "mario-ai-framework"


def time_command(work: str, *arguments: object) -> None:
    report(f"{work}, CPU time", run_program(*arguments).cpu_seconds)


def write_walls(path: Path, is_wall: NDArray[np.bool_]) -> Path:
    """Writes a stack of levels as text, with an empty line after each."""
    cells = np.where(is_wall, np.uint8(ord("#")), np.uint8(ord(".")))
    rows = np.pad(cells, [(0, 0), (0, 0), (0, 1)], constant_values=ord("\n")).reshape(len(cells), -1)
    path.write_bytes(np.pad(rows, [(0, 0), (0, 1)], constant_values=ord("\n")).tobytes())
    return path


def time_rooms_and_caves(scratch: Path) -> None:
    rng = np.random.default_rng(0)
    frame = rng.random((16, 16)) < 0.5
    for count in (10_000, 100_000):
        rooms = np.tile(frame, (count, 1, 1))
        rooms[:, 4:12, 4:12] = rng.random((count, 8, 8)) < 0.5
        work = f"`compare` of {count:,} rooms of 16 x 16 that share their outer four rings"
        time_command(work, "compare", write_walls(scratch / "rooms.txt", rooms), "--game", "generic")

    caves = rng.random((2, 4096, 4096), np.float32) < 0.47
    for _ in range(3):
        columns = sum(np.roll(caves, shift, 1).astype(np.uint8) for shift in (-1, 0, 1))
        caves = np.asarray(sum(np.roll(columns, shift, 2) for shift in (-1, 0, 1))) > 4
    path = write_walls(scratch / "caves.txt", caves)
    time_command("`compare` of two caves of 4,096 x 4,096", "compare", path, "--game", "maze")


def time_nearest_neighbours(scratch: Path) -> None:
    for width in (16, 120):
        levels = ls.generate.markov(ROOT / "examples/levels/meadow", 100_000, width=width, quiet=True)
        ls.convert(levels, output=scratch / "many.txt", quiet=True)
        work = f"`similar --top 5` of 100,000 levels of 16 x {width}"
        time_command(work, "similar", scratch / "many.txt", "--game", "mario", "--top", 5)


def time_reports(scratch: Path) -> None:
    page, identical = scratch / "report.html", scratch / "identical.txt"
    time_command("`report` on the corpus", "report", CORPUS, "-o", page)
    identical.write_text(((CORPUS / "notch/lvl-1.txt").read_text().strip() + "\n\n") * 10_000)
    time_command("`report` on 10,000 identical levels", "report", identical, "-o", page)


def time_summarize(scratch: Path) -> None:
    for method in ("ge", "hopper", "notch", "ore"):
        for index, file in enumerate(sorted((CORPUS / method).iterdir())[:300]):
            directory = scratch / "runs" / method / f"seed{index % 3}"
            directory.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, directory)
    arguments = ["summarize", scratch / "runs", "--reference", CORPUS / "original"]
    time_command("`summarize` of 4 methods, 3 runs and 100 levels a run", *arguments)
    metrics = "well_formed,won,diversity,won_diversity,distinct_share,novelty,energy_distance"
    time_command("The same without `difficulty`", *arguments, "--metrics", metrics)


def time_diff(scratch: Path) -> None:
    edited = Path(shutil.copytree(CORPUS, scratch / "edited", copy_function=shutil.copyfile))
    for file in sorted(edited.glob("*/*.txt"))[::100]:
        file.write_text(file.read_text().replace("-", "o", 1))
    work = "`diff --page` of the corpus, with 1% of its levels edited"
    time_command(work, "diff", CORPUS, edited, "--page", scratch / "diff.html")


def time_evaluator() -> None:
    windows = ls.read(CORPUS / "original", window=(16, 28), quiet=True).array()[:2500]
    generated = np.stack([level.array()[:, 50:78] for level in ls.read(CORPUS / "notch", quiet=True)[:64]])
    symbols = np.union1d(windows, generated).tolist()
    reference, batch = (np.searchsorted(symbols, levels) for levels in (windows, generated))
    evaluate = ls.Evaluator(reference, symbols=symbols, game="mario", quiet=True)
    report(
        "`Evaluator`, a batch of 64 windows against 2,500",
        best_seconds(lambda: evaluate(batch), 20),
        "`compare`",
        best_seconds(
            lambda: ls.compare(batch, reference, symbols=symbols, game="mario", no_play=True, quiet=True)
        ),
    )


def main() -> None:
    require_data()
    time_evaluator()
    for benchmark in (time_summarize, time_diff, time_reports, time_rooms_and_caves, time_nearest_neighbours):
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))


if __name__ == "__main__":
    main()
