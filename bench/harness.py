"""What the benchmarks share: timing, and one table of ours beside the peer.

A benchmark is a script in this directory. Run as a program, this file runs those named, or else all but
`scaling`, which takes as long as the rest together.
"""

import functools
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"


def require_data() -> None:
    """Ends the benchmark if the reference data is absent."""
    if not DATA.is_dir():
        print(f"{Path(sys.argv[0]).stem}: skipped; needs the reference data in ../shared")
        sys.exit(0)


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The shortest wall time of several calls."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_program(*arguments: object, repeats: int = 1) -> Run:
    """The fastest of several runs of build/levelscope, as a whole process, with its output discarded."""
    command = [str(part) for part in (BUILD / "levelscope", *arguments, "--quiet")]

    def once() -> Run:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    return min((once() for _ in range(repeats)), key=lambda run: run.seconds)


def run_native(name: str, *arguments: str) -> dict[str, dict[str, float]]:
    """Runs bench/<name>.cpp. Each case has its counters, and `seconds` of wall time per iteration."""
    command = [str(BUILD / "bench" / f"bench_{name}"), "--benchmark_format=json", *arguments]
    cases = json.loads(subprocess.check_output(command, cwd=ROOT))["benchmarks"]
    unit = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
    return {case["name"]: case | {"seconds": case["real_time"] * unit[case["time_unit"]]} for case in cases}


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s" if seconds < 999.5 else f"{seconds / 60:.0f} min"


@functools.cache
def print_header(*columns: str) -> None:
    """Once, above the first row."""
    print(f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")


def report(
    work: str, seconds: float, peer: str = "", peer_seconds: float | None = None, note: str = ""
) -> None:
    """Prints one row of the table in docs/speed.md."""
    print_header("Work", "levelscope", "Peer", "Ratio")
    beside = f"{peer}: {duration(peer_seconds)}" if peer_seconds else peer
    ratio = f"{float(f'{peer_seconds / seconds:.3g}'):,g}x" if peer_seconds else ""
    print(f"| {work} | {duration(seconds)}{', ' + note if note else ''} | {beside} | {ratio} |", flush=True)


def main() -> int:
    scripts = {
        path.stem: path for path in sorted(Path(__file__).parent.glob("*.py")) if path.stem != "harness"
    }
    topics = sys.argv[1:] or [topic for topic in scripts if topic != "scaling"]
    if unknown := [topic for topic in topics if topic not in scripts]:
        sys.exit(f"there is no benchmark '{unknown[0]}'; choose from {', '.join(scripts)}")
    # These make OpenBLAS pick a slower kernel, which would flatter us beside NumPy.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    environment["PYTHONPATH"] = str(BUILD / "python")
    failed = False
    for topic in topics:
        print(f"\n## {topic}\n", flush=True)
        failed |= subprocess.call([sys.executable, scripts[topic]], cwd=ROOT, env=environment) != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
