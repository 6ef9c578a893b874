"""Movement on the grid. Ours is a whole process on one thread; the peers have their levels in memory."""

import importlib.util
import tempfile
from pathlib import Path

import numpy as np
from harness import DATA, best_seconds, report, require_data, run_native, run_program
from scipy import sparse

MAZE = 'format = 1\nalphabet_of = "maze"\n[symbols]\nwall = [0]\nfloor = [1]\n'
ZELDA = """format = 1
alphabet_of = "gvgai-zelda"
symbols = { wall = [0], floor = [1], start = [2], key = [3], exit = [4], monster = [5] }
"""
METROIDVANIA = """format = 1
[tiles]
air = { symbols = ".", roles = "empty" }
wall = { symbols = "#", roles = "solid" }
start = { symbols = "S", roles = "start" }
goal = { symbols = "G", roles = "goal" }
feather = { symbols = "j" }
boots = { symbols = "d" }
claws = { symbols = "w" }
[movement]
model = "platformer"
jump_height = 4
jump_length = 5
air_jumps = 1
dash_length = 4
wall_jump = true
pickups = { feather = "air_jumps", boots = "dash", claws = "wall_jump" }
"""


def measure_seconds_per_level(levels: np.ndarray, game: str, metrics: str) -> float:
    with tempfile.TemporaryDirectory() as directory:
        np.save(Path(directory, "levels.npy"), levels.astype(np.uint8))
        Path(directory, "game.toml").write_text(game)
        options = ["--game", Path(directory, "game.toml"), "--metrics", metrics, "--threads", 1]
        return run_program("measure", Path(directory, "levels.npy"), *options, repeats=3).seconds / len(
            levels
        )


def report_beside_pcg_benchmark(work: str, problem: str, levels: np.ndarray, game: str, metrics: str) -> None:
    ours = measure_seconds_per_level(levels, game, metrics)
    if importlib.util.find_spec("pcg_benchmark") is None:
        report(work, ours, "pcg_benchmark is not installed")
        return
    import pcg_benchmark

    environment = pcg_benchmark.make(problem)
    sample = levels[:50]
    peer = best_seconds(lambda: [environment.info(level) for level in sample], 3) / len(sample)
    report(work, ours, f"PCG Benchmark {problem}", peer)


def compute_longest_by_scipy(maze: np.ndarray) -> float:
    number = np.cumsum(maze).reshape(maze.shape) - 1
    across, along = maze[:, 1:] & maze[:, :-1], maze[1:] & maze[:-1]
    sources = np.concatenate([number[:, 1:][across], number[1:][along]])
    targets = np.concatenate([number[:, :-1][across], number[:-1][along]])
    graph = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)), shape=(maze.sum(),) * 2)
    distances = sparse.csgraph.shortest_path(graph, directed=False, unweighted=True)
    return distances[np.isfinite(distances)].max()


def make_world(random: np.random.Generator, is_sealed: bool) -> np.ndarray:
    """Scattered ledges, with the start and the pick-ups on the floor and the goal in the far top corner."""
    world = np.full((512, 512), ".")
    for row, column, length in random.integers([0, 0, 2], [510, 512, 8], size=(2500, 3)):
        world[row, column : column + length] = "#"
    world[-1] = world[:, 0] = world[:, -1] = "#"
    world[-2, [2, 200, 400, 505]] = "S", "j", "d", "w"
    world[3:6, -5:-2] = "#" if is_sealed else "."
    world[4:6, -4] = "G", "#"
    return world


def report_large_level(work: str, command: str, level: np.ndarray, game: str) -> None:
    """`game` is the text of a game file, or the name of a built-in game."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "level.txt").write_text("\n".join(map("".join, level)))
        Path(directory, "game.toml").write_text(game)
        game_argument = Path(directory, "game.toml") if "\n" in game else game
        run = run_program(command, Path(directory, "level.txt"), "--game", game_argument, repeats=3)
    report(work, run.cpu_seconds)


def main() -> None:
    native = run_native("grid")
    report("`reachable_share` of a Mario level, C++", native["mario_reach"]["seconds"])
    report("Defects of a Mario level, C++", native["mario_defects"]["seconds"])

    random = np.random.default_rng(0)
    mazes = random.random((5000, 28, 28)) < 0.7
    work = "Regions and longest path of a 28 x 28 maze (the peer's path is an estimate)"
    report_beside_pcg_benchmark(work, "binary-large-v0", mazes, MAZE, "regions,longest_shortest_path")

    rooms = random.choice([0, 1, 5], size=(5000, 12 * 18), p=[0.25, 0.72, 0.03])
    rooms[:, :3] = 2, 3, 4
    rooms = random.permuted(rooms, axis=1).reshape(-1, 12, 18)
    work = "Regions and the way by key to door in a 12 x 18 room"
    report_beside_pcg_benchmark(work, "zelda-large-v0", rooms, ZELDA, "regions,path_length")

    mazes = random.random((500, 64, 64)) < 0.7
    peer = best_seconds(lambda: compute_longest_by_scipy(mazes[0]), 2)
    ours = measure_seconds_per_level(mazes, MAZE, "longest_shortest_path")
    report("Exact longest shortest path of a 64 x 64 maze", ours, "SciPy csgraph", peer)

    for verdict in ("won", "unwinnable"):
        work = f"A 512 x 512 world with three abilities from pick-ups, `{verdict}`, CPU time"
        report_large_level(work, "play", make_world(random, verdict == "unwinnable"), METROIDVANIA)
    level = random.choice(list(".Bb#-GE"), size=(512, 512), p=[0.56, 0.04, 0.23, 0.1, 0.04, 0.025, 0.005])
    level[256, 256] = "M"
    report_large_level(
        "`measure` on a random 512 x 512 Lode Runner map, CPU time", "measure", level, "lode-runner"
    )

    require_data()
    played = run_program("play", DATA / "vglc" / "lode-runner", repeats=3)
    report("Playing the 150 Lode Runner levels, whole process", played.seconds)


if __name__ == "__main__":
    main()
