"""The three generators beside their peers.

LEVELSCOPE_PCGNN names a checkout of github.com/Michael-Beukman/PCGNN, whose GA is the peer of ours.
LEVELSCOPE_TORCH_PYTHON names a Python that has PyTorch, if this one does not.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from unittest.mock import MagicMock

from harness import DATA, ROOT, best_seconds, report, require_data, run_program

MARIO_1_1 = DATA / "vglc" / "super-mario-bros" / "mario-1-1.txt"
WINDOWS = 4096
# After its first 25 steps, the generator takes two in each epoch.
WARM_EPOCHS, TIMED_EPOCHS = 25, 4


# What PCGNN's GA imports and never calls.
PCGNN_UNUSED = """
    baselines.ga.direct_ga_fitness experiments.logger games.mario.mario_game games.maze.maze_game
    gym_pcgrl.envs.helper metrics.horn.leniency novelty_neat.fitness.entropy novelty_neat.fitness.fitness
    novelty_neat.maze.neat_maze_fitness novelty_neat.novelty.distance_functions.distance
    novelty_neat.novelty.novelty_metric skimage gym_pcgrl.envs.probs.smb.engine
"""


def pcgnn_seconds_per_level(checkout: str) -> float:
    """Times two generations at the paper's settings, and scales them to its 50."""
    sys.path.insert(0, str(Path(checkout) / "src"))
    sys.modules.update({name: MagicMock() for name in PCGNN_UNUSED.split()})
    from baselines.ga.multi_pop_ga.multi_population_mario import MarioGAPCG
    from games.mario.mario_level import MarioLevel

    peer = MarioGAPCG(MagicMock(), MarioLevel(100, 15), 250, 2, desired_sparseness_enemies=0.5)
    return best_seconds(peer.generate_level, 1) * 50 / 2


def time_torch() -> None:
    """Prints PyTorch's seconds for an epoch and for sampling, in the faster of its two memory layouts."""
    import torch

    sys.path.insert(0, str(ROOT / "tests" / "generate"))
    from gan_reference import Twin

    def seconds(layout: torch.memory_format) -> tuple[float, float]:
        twin = Twin(32, 10, 32)
        for network in (twin.generator, twin.critic):
            network.to(memory_format=layout)
        tiles = torch.nn.functional.one_hot(torch.randint(10, (175, 32, 32)))
        windows = tiles.permute(0, 3, 1, 2).float().contiguous(memory_format=layout)

        def epoch() -> None:
            for index, batch in enumerate(windows.split(32)):
                twin.train_critic(batch, torch.randn(32, 32, 1, 1))
                if index >= 4:
                    twin.train_generator(torch.randn(32, 32, 1, 1))

        @torch.inference_mode()
        def sample() -> None:
            for _ in range(WINDOWS // 128):
                twin.generator(torch.randn(128, 32, 1, 1))[:, :, :14, :28].argmax(1)

        training = best_seconds(epoch, 3)
        twin.generator.eval()
        return training, best_seconds(sample, 2)

    layouts = [seconds(torch.contiguous_format), seconds(torch.channels_last)]
    print(json.dumps([min(times) for times in zip(*layouts, strict=True)]))


def torch_seconds() -> list[float] | list[None]:
    python = os.environ.get("LEVELSCOPE_TORCH_PYTHON", sys.executable)
    if subprocess.run([python, "-c", "import torch"], capture_output=True, check=False).returncode != 0:
        return [None, None]
    return json.loads(subprocess.check_output([python, __file__, "--torch"]))


def time_gan(generate: ModuleType, scratch: Path) -> None:
    checkpoint = scratch / "checkpoint"
    generate.train(MARIO_1_1, epochs=WARM_EPOCHS, checkpoint=checkpoint, quiet=True)
    state = checkpoint.read_bytes()

    def resume(epochs: int) -> object:
        checkpoint.write_bytes(state)
        return generate.train(MARIO_1_1, epochs=WARM_EPOCHS + epochs, checkpoint=checkpoint, quiet=True)

    # The difference leaves out reading and writing the checkpoint.
    epoch = (
        best_seconds(lambda: resume(1 + TIMED_EPOCHS), 3) - best_seconds(lambda: resume(1), 3)
    ) / TIMED_EPOCHS
    model = resume(0)
    sampling = best_seconds(lambda: generate.gan(model, WINDOWS, width=28, quiet=True), 3)
    torch_epoch, torch_sampling = torch_seconds()
    peer = "PyTorch" if torch_epoch else "PyTorch is not installed"
    report("GAN, an epoch on mario-1-1", epoch, peer, torch_epoch)
    report(f"GAN, sampling {WINDOWS:,} windows", sampling, peer, torch_sampling)


def main() -> None:
    import levelscope
    from levelscope import generate

    require_data()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        ours = run_program("generate", "ga", "-n", 200, "-o", scratch / "ga", "--replace", repeats=3).seconds
        checkout = os.environ.get("LEVELSCOPE_PCGNN")
        peer = "PCGNN's GA, scaled from 2 generations" if checkout else "LEVELSCOPE_PCGNN is not set"
        report("`generate ga`, 200 levels", ours, peer, checkout and 200 * pcgnn_seconds_per_level(checkout))

        originals = levelscope.read(DATA / "schaa2024" / "levels" / "original", game="mario-schaa")
        seconds = best_seconds(lambda: generate.markov(originals, 100_000, width=101, quiet=True), 3)
        report("Markov chain, 100,000 levels of 101 columns in memory", seconds)
        time_gan(generate, scratch)


if __name__ == "__main__":
    time_torch() if "--torch" in sys.argv else main()
