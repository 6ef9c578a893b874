"""Hashes the output of a fixed evaluation of the example levels: fingerprint.py PROGRAM [OPTION...]

A refactoring leaves every hash unchanged. A commit that changes one says why. Options, such as --threads 1,
go to each command.
"""

import hashlib
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

LEVELS = Path(__file__).resolve().parent.parent / "examples" / "levels"
MAZES = """\
#########
#S..#..G#
#.#.#.###
#K#..D..#
#########

#########
#S.C#..G#
#.#.#.###
#.#..D..#
#########

#########
#S#..C..#
#.#.###.#
#.....#G#
#########
"""
COMMANDS = {
    "measure": "measure LEVELS --metrics structure,movement,defects,agent,schaa,withington",
    "measure-grid": "measure mazes.txt --game maze",
    "play": "play LEVELS",
    "play-baumgarten": "play LEVELS/cliffs --agent baumgarten --time-limit 10 --max-nodes 200 --runs 2",
    "play-grid": "play mazes.txt --game maze",
    "similar": "similar LEVELS --top 3",
    "compare": "compare LEVELS/cliffs LEVELS/fortress --reference LEVELS/meadow",
    "generate-ga": "generate ga -n 5 --width 60 --playable -o output",
    "generate-markov": "generate markov --train LEVELS -n 5 --order 2 -o output",
    "study-select": "study select LEVELS -n 8",
    "study-score": "study score judgements.csv --levels LEVELS/meadow",
}


def hash_command(program: Path, arguments: list[str]) -> str:
    """Hashes standard output, and the files that the command writes into the directory `output`."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        (directory / "mazes.txt").write_text(MAZES)
        triplets = itertools.combinations([f"meadow-{number:02}" for number in range(1, 8)], 3)
        (directory / "judgements.csv").write_text(
            "reference,chosen,other\n" + "\n".join(map(",".join, triplets))
        )
        digest = hashlib.sha256(subprocess.check_output([program, *arguments, "--quiet"], cwd=directory))
        for file in sorted(directory.glob("output/*")):
            digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def print_fingerprint(program: str, *options: str) -> None:
    total = hashlib.sha256()
    for name, command in COMMANDS.items():
        arguments = [word.replace("LEVELS", str(LEVELS)) for word in command.split()]
        digest = hash_command(Path(program).resolve(), [*arguments, *options])
        total.update(digest.encode())
        print(digest, name)
    print(total.hexdigest()[:16], "total")


if __name__ == "__main__":
    print_fingerprint(*sys.argv[1:])
