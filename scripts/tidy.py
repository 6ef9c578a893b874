"""Runs clang-tidy on every translation unit of a configured build that holds code of ours.

usage: tidy.py CLANG_TIDY BUILD_DIRECTORY
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def holds_our_code(unit: Path) -> bool:
    """A source of ours, or a unity file that includes some; not embedded data or a library's own source."""
    is_unity_file = unit.parent.name == "Unity" and "nanobind" not in unit.parent.parent.name
    return is_unity_file or not unit.is_relative_to(ROOT / "build")


def main() -> int:
    clang_tidy, build = sys.argv[1:]
    commands = json.loads((Path(build) / "compile_commands.json").read_text())
    units = sorted(filter(holds_our_code, {Path(command["file"]) for command in commands}))
    options = [
        "-p",
        build,
        "--quiet",
        "--extra-arg=-Wno-unknown-warning-option",
        "--extra-arg=-Qunused-arguments",
    ]

    def passes(unit: Path) -> bool:
        result = subprocess.run(
            [clang_tidy, *options, str(unit)], capture_output=True, text=True, check=False
        )
        if result.returncode != 0:
            print(result.stdout, result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(passes, units)).count(False)
    print(f"clang-tidy: {failed} of {len(units)} units have findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
