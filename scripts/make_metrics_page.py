"""Prints docs/metrics.md, whose tables come from the registry of build/levelscope."""

import csv
import io
import itertools
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build" / "levelscope"

INTRODUCTION = """\
# Metrics

<!-- Made by `python3 scripts/make_metrics_page.py > docs/metrics.md`. Edit the registry or that script. -->

`levelscope measure PATH... --metrics LIST` writes a row per level. `LIST` takes the names and suites
below; without it you get every default metric that the game supports. `levelscope list metrics --game GAME`
shows which those are.

- **Default metrics** have no prefix. They read tile roles, so they work for any [game](games.md) that has
  those roles, and they are rates where a count would grow with the level.
- **Published suites** (`schaa`, `withington`) give their authors' numbers, slips included, and run only when
  named. Levels in another Mario alphabet are first translated to the paper's.
  [The papers](papers.md) maps each to its default.

A value that does not exist, such as the compression of no enemies, is an empty cell.

A column's *ground* is its lowest stack of solids and platforms. A stack that floats in the top quarter of the
level or hangs from the top row is a ceiling, not ground. A column without ground is a *gap*.
"""


def cell(text: str) -> str:
    return text.replace("|", "\\|").replace("*", "\\*")


def main() -> None:
    metrics = csv.DictReader(io.StringIO(subprocess.check_output([PROGRAM, "list", "metrics"], text=True)))
    print(INTRODUCTION, end="")
    for suite, members in itertools.groupby(metrics, key=lambda metric: metric["suite"]):
        print(f"\n## `{suite}`\n\n| Metric | Meaning | Unit | Higher means | Needs | After |")
        print("| --- " * 6 + "|")
        for metric in members:
            cells = (cell(metric[name]) for name in ("meaning", "unit", "higher_means", "needs", "source"))
            print(f"| `{metric['metric']}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
