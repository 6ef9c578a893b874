"""The simulator and the agents, beside the Java framework's.

The Java figures are recorded ones, from the same kind of machine. The agents' come with the reference data.
"""

import shutil
import tempfile
from pathlib import Path

import pandas as pd
from harness import DATA, report, require_data, run_native, run_program

CORPUS = DATA / "mario-ai-framework"
JAVA_TICKS_PER_SECOND = 120_000
JAVA_AGENTS = ["baumgarten_ms", "mff_ms", "mff_grid_ms"]


def baumgarten_seconds(levels: pd.DataFrame) -> float:
    """For one level, on average."""
    with tempfile.TemporaryDirectory() as directory:
        for row in levels.itertuples():
            shutil.copy(CORPUS / row.set / f"{row.level}.txt", Path(directory) / f"{row.set}-{row.level}.txt")
        run = run_program("play", directory, "--agent", "baumgarten", "--time-limit", 20, "--threads", 1)
    return run.seconds / len(levels)


def main() -> None:
    require_data()
    peers = pd.read_csv(DATA / "withington2023/peers.csv")
    native = run_native("play")

    tick = native["simulator"]["seconds"] / native["simulator"]["ticks"]
    speed = f"{1e-6 / tick:.1f} M ticks/s"
    report("Simulator, one tick", tick, "Java framework, recorded", 1 / JAVA_TICKS_PER_SECOND, speed)

    planner = native["planner"]
    nodes = f"{planner['nodes']:,.0f} nodes in all"
    java_median = peers.mff_ms.median() / 1000
    report("Planner, median of 915 levels", planner["median_seconds"], "MFF A*, recorded", java_median, nodes)

    corpus = run_program("play", CORPUS, "--time-limit", 20)
    levels = sum(1 for _ in CORPUS.glob("*/*.txt"))
    report("Playing the corpus, whole process", corpus.seconds, note=f"{corpus.megabytes:.0f} MB")
    java_mean = peers[JAVA_AGENTS].mean().min() / 1000
    report(
        "The same, CPU time per level", corpus.cpu_seconds / levels, "Fastest Java mean, recorded", java_mean
    )

    java_baumgarten = peers.baumgarten_ms.mean() / 1000
    report("Baumgarten's agent, mean level", baumgarten_seconds(peers), "In Java, recorded", java_baumgarten)


if __name__ == "__main__":
    main()
