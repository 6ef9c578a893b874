"""Writes examples/levels: three sets of Mario levels, each from a small generator with its own habits.

Every tenth level has a flaw: in `cliffs` a gap too wide to jump, in `fortress` a wall too high to climb.
"""

import random
from collections.abc import Callable
from pathlib import Path

WIDTH = 120
HEIGHT = 16
LEVELS_PER_SET = 40
CALM_COLUMNS = 6  # At both ends.


class Builder:
    """A level that grows to the right. Heights count cells up from the bottom edge."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.columns: list[list[str]] = []
        self.ground = 2

    def extend(self, length: int, *, gap: bool = False) -> int:
        """Adds ground, or a gap, and returns its first column."""
        depth = 0 if gap else self.ground
        self.columns += [["X"] * depth + ["-"] * (HEIGHT - depth) for _ in range(length)]
        return len(self.columns) - length

    def put(self, column: int, above_ground: int, symbols: str) -> None:
        for offset, symbol in enumerate(symbols):
            self.columns[column + offset][self.ground + above_ground] = symbol

    def tower(self, symbols: str, height: int) -> None:
        start = self.extend(len(symbols) + 2)
        for above in range(height):
            self.put(start + 1, above, symbols)

    def text(self) -> str:
        return "".join(
            "".join(column[row] for column in self.columns) + "\n" for row in reversed(range(HEIGHT))
        )


def meadow_piece(level: Builder, intensity: float) -> None:
    rng = level.rng
    piece = rng.choices(["stroll", "blocks", "pipe", "hop", "slope"], [3, 3, 2 * intensity, intensity, 1])[0]
    if piece == "pipe":
        level.tower("tt", rng.randint(2, 3))
    elif piece == "hop":
        level.extend(2, gap=True)
    elif piece == "slope":
        level.ground = 5 - level.ground
    start = level.extend(length := rng.randint(4, 7))
    if piece == "blocks":
        level.put(start + 1, 3, "".join(rng.choices("SQ?", [5, 3, 1], k=length - 2)))
    elif piece == "stroll" and rng.random() < intensity:
        level.put(start + 2, 0, "g")
    elif piece == "stroll":
        level.put(start + 1, 1, "o" * (length - 2))


def cliff_piece(level: Builder, intensity: float) -> None:
    rng = level.rng
    if rng.random() < 0.3 * intensity:
        start = level.extend(7, gap=True)
        level.put(start + 2, 1, "%%%")
        level.put(start + 2, 3, "ooo")
    elif rng.random() < intensity:
        level.extend(rng.randint(2, 4), gap=True)
    level.ground = max(1, min(9, level.ground + rng.randint(-3, 3)))
    start = level.extend(rng.randint(3, 6))
    if rng.random() < 0.2:
        level.put(start + 1, 0, rng.choice("rrK"))


def fortress_piece(level: Builder, intensity: float) -> None:
    rng = level.rng
    piece = rng.choices(["hall", "stairs", "cannon", "plant"], [4, 2, 1, 1])[0]
    if piece == "stairs":
        for height in range(1, rng.randint(3, 5)):
            start = level.extend(1)
            for above in range(height):
                level.put(start, above, "#")
    elif piece == "cannon":
        level.tower("*", 2)
    elif piece == "plant":
        level.tower("TT", 3)
    start = level.extend(length := rng.randint(4, 8))
    if piece == "hall":
        for above in (3, 7)[: rng.randint(1, 2)]:
            level.put(start, above, "".join(rng.choices("SCU", [12, 2, 1], k=length)))
    for column in range(start + 1, start + length - 1):
        if rng.random() < 0.4 * intensity:
            level.put(column, 0, rng.choice("ggky"))


def chasm(level: Builder) -> None:
    level.extend(30, gap=True)
    level.extend(4)


def wall(level: Builder) -> None:
    level.extend(14)
    level.tower("##", HEIGHT - level.ground)


def make_level(
    rng: random.Random, piece: Callable[[Builder, float], None], flaw: Callable[[Builder], None] | None
) -> str:
    level = Builder(rng)
    intensity = rng.uniform(0.15, 1)
    level.put(level.extend(CALM_COLUMNS) + 1, 0, "M")
    flaw_column = rng.randint(30, 60)
    while len(level.columns) < WIDTH - CALM_COLUMNS - 14:
        piece(level, intensity)
        if flaw and len(level.columns) > flaw_column:
            flaw(level)
            flaw = None
    level.extend(WIDTH - len(level.columns))
    level.put(WIDTH - 2, 0, "F")
    return level.text()


def main() -> None:
    root = Path(__file__).resolve().parent.parent / "examples" / "levels"
    sets = [
        ("meadow", meadow_piece, None),
        ("cliffs", cliff_piece, chasm),
        ("fortress", fortress_piece, wall),
    ]
    for name, piece, flaw in sets:
        (root / name).mkdir(parents=True, exist_ok=True)
        for number in range(1, LEVELS_PER_SET + 1):
            text = make_level(random.Random(f"{name} {number}"), piece, flaw if number % 10 == 0 else None)
            (root / name / f"{name}-{number:02}.txt").write_text(text)


if __name__ == "__main__":
    main()
