"""What Python costs on top of C++, and the play check beside pcg_benchmark's."""

import importlib.util
import statistics
import subprocess
import sys
import time
from functools import partial

import numpy as np
from harness import BUILD, ROOT, best_seconds, report, run_native

import levelscope as ls

EXAMPLES = ls.read(ROOT / "examples" / "levels", game="mario")
REPEATS = 5


def import_time() -> None:
    code = "import time; start = time.perf_counter(); import levelscope; print(time.perf_counter() - start)"
    runs = (
        subprocess.check_output([sys.executable, "-c", code], cwd=BUILD / "python") for _ in range(REPEATS)
    )
    report("`import levelscope`", min(map(float, runs)))


def batches() -> None:
    native = [run_native("bindings") for _ in range(REPEATS)]
    for case, times, title, work in (
        ("measure_batch", 100, "Structural metrics", partial(ls.measure, metrics="structure")),
        ("play_batch", 5, "Verdicts", ls.play),
    ):
        corpus = EXAMPLES[list(range(len(EXAMPLES))) * times]
        seconds = best_seconds(partial(work, corpus, threads=1, quiet=True), REPEATS)
        in_cpp = min(run[f"{case}/iterations:1"]["seconds"] for run in native)
        report(f"{title} of {len(corpus):,} levels, to a data frame", seconds, "C++", in_cpp)


def arrays() -> None:
    symbols = "".join(sorted({symbol for level in EXAMPLES for symbol in level.text} - {"\n"}))
    stack = np.stack([level.array(symbols)[:, np.arange(200) % level.width] for level in EXAMPLES])
    for dtype in ("uint8", "int64"):
        levels = list(np.ascontiguousarray(stack, dtype))

        def one_by_one(levels: list[np.ndarray] = levels) -> None:
            for level in levels:
                ls.measure_level(level, "structure", symbols=symbols, game="mario")

        report(
            f"Structural metrics of one 16 x 200 array of {dtype}", best_seconds(one_by_one, 50) / len(levels)
        )
    many = np.ascontiguousarray(np.tile(stack, (100, 1, 1)), "uint8")
    whole = best_seconds(lambda: ls.measure(many, "structure", symbols=symbols, game="mario", threads=1))
    report(f"The same for each level of a stack of {len(many):,}", whole / len(many))


def play_check() -> None:
    """As the peer's problem smb-v0 does it: 15 s on the clock, its heuristic agent and then its A*."""
    texts = [level.text for level in EXAMPLES[::15]]

    def ours(text: str) -> str:
        return ls.Level(text, game="mario").play(time_limit=15).verdict

    seconds = statistics.mean(best_seconds(partial(ours, text)) for text in texts)
    won = sum(ours(text) == "won" for text in texts)
    title, note = f"The play check of one level, from a string; mean of {len(texts)}", f"{won} won"
    if importlib.util.find_spec("pcg_benchmark") is None:
        report(title, seconds, "pcg_benchmark is not installed", note=note)
        return
    from pcg_benchmark.probs.smb.engine import runLevel

    def peer_wins(text: str) -> bool:
        runs = (
            runLevel(text, agent, gameTime=15, iterations=100, seed=0) for agent in ("heuristic", "astar")
        )
        return any(run.getCompletionPercentage() >= 1 for run in runs)

    start = time.perf_counter()
    peer_won = sum(map(peer_wins, texts))
    peer_seconds = (time.perf_counter() - start) / len(texts)
    report(title, seconds, f"pcg_benchmark, {peer_won} won", peer_seconds, note)


if __name__ == "__main__":
    import_time()
    batches()
    arrays()
    play_check()
