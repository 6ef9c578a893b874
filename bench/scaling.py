"""Each command and its Python call on 10, 1,000 and 30,000 levels, small and large, or on the counts given.

The levels are Mario's, from a Markov chain that is trained on the example levels, in one text file.
A cell gives the command as a whole process, then the Python call on levels that are in memory.
The steps of a study are timed on as many judgements, and `replay` on as many steps.

Two rules keep the whole within minutes. A size at which a generator or its training would take over about
20 s is left out, and so is the Python call of any other command that took that long.
"""

import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from harness import ROOT, best_seconds, duration, print_header, run_program

import levelscope as ls

COUNTS = (10, 1_000, 30_000)
WIDTHS = (16, 120)
LONG_SECONDS = 20
TRAINING = ROOT / "examples" / "levels" / "meadow"


class Case(NamedTuple):
    name: str
    command: list[object]
    call: Callable[..., object]
    max_count: int = max(COUNTS)
    """The largest count at which it is run."""


def analysis_cases(corpus: ls.Corpus, file: Path, scratch: Path) -> list[Case]:
    metrics, table = ls.measure(corpus, "structure", quiet=True), scratch / "metrics.csv"
    ls.write_table(metrics, table)
    levels = [file, "--game", "mario"]
    reference = [*levels, "--reference", TRAINING]
    page, array, image = scratch / "report.html", scratch / "levels.npy", scratch / "levels.png"
    rule = "mean density > 0"
    return [
        Case("`measure`", ["measure", *levels], partial(ls.measure, corpus)),
        Case(
            "`measure --metrics structure`",
            ["measure", *levels, "--metrics", "structure"],
            partial(ls.measure, corpus, "structure"),
        ),
        Case("`play`", ["play", *levels], partial(ls.play, corpus)),
        Case("`difficulty`", ["difficulty", *levels], partial(ls.difficulty, corpus), max_count=1_000),
        Case("`pairs`", ["pairs", table], partial(ls.pairs, metrics)),
        Case("`similar --top 5`", ["similar", *levels, "--top", 5], partial(ls.similar, corpus, top=5)),
        Case("`compare --reference`", ["compare", *reference], partial(ls.compare, corpus, TRAINING)),
        Case(
            "`similar --top 5 --metric gameplay`",
            ["similar", *levels, "--top", 5, "--metric", "gameplay"],
            partial(ls.similar, corpus, top=5, metric="gameplay"),
            max_count=1_000,
        ),
        Case("`summarize --reference`", ["summarize", *reference], partial(ls.summarize, corpus, TRAINING)),
        Case("`diff`, unchanged", ["diff", file, *levels], partial(ls.diff, corpus, corpus)),
        Case("`check`", ["check", *levels, "--require", rule], partial(ls.check, corpus, require=rule)),
        Case(
            "`report --reference`", ["report", *reference, "-o", page], partial(ls.report, corpus, TRAINING)
        ),
        Case(
            "`convert` to .npy", ["convert", *levels, "-o", array], partial(ls.convert, corpus, output=array)
        ),
        Case(
            "`render --limit 10`",
            ["render", *levels, "--limit", 10, "-o", image],
            partial(ls.render, corpus, limit=10),
        ),
        Case("`draft`", ["draft", file], partial(ls.draft, corpus)),
        Case(
            "`study select -n 5`", ["study", "select", *levels, "-n", 5], partial(ls.study.select, corpus, 5)
        ),
    ]


def generator_cases(corpus: ls.Corpus, file: Path, scratch: Path, model: Path) -> list[Case]:
    count, width = len(corpus), corpus[0].width
    levels = [file, "--game", "mario"]

    def generate(directory: str, *options: object) -> list[object]:
        return ["generate", *options, "-n", count, "--width", width, "-o", scratch / directory]

    markov = partial(ls.generate.markov, TRAINING, count, width=width)
    gan = partial(ls.generate.gan, model, count, width=width)
    # One standard deviation beyond the unsteered levels' mean.
    unsteered = ls.measure(ls.generate.gan(model, 50, width=width), "empty_space")["empty_space"]
    target = unsteered.mean() + unsteered.std()
    return [
        Case(
            "`generate ga`",
            generate("ga", "ga"),
            partial(ls.generate.ga, count, width=width),
            max_count=1_000,
        ),
        Case("`generate markov`", generate("markov", "markov", "--train", TRAINING), markov),
        Case(
            "`generate markov --playable`",
            generate("playable", "markov", "--train", TRAINING, "--playable"),
            partial(markov, playable=True),
        ),
        Case(
            "`generate markov -n 10`, trained on them",
            ["generate", "markov", "--train", *levels, "-n", 10, "-o", scratch / "trained"],
            partial(ls.generate.markov, corpus, 10),
        ),
        Case("`generate gan`", generate("gan", "gan", "--model", model), gan, max_count=1_000),
        Case(
            "`generate gan --target`",
            generate("steered", "gan", "--model", model, "--target", f"empty_space={target}"),
            partial(gan, target={"empty_space": target}),
            max_count=10,
        ),
        Case(
            "`train gan --epochs 1`",
            ["train", "gan", *levels, "--epochs", 1, "-o", scratch / "model"],
            partial(ls.train, corpus, epochs=1),
            max_count=1_000 if width == min(WIDTHS) else 10,
        ),
    ]


def sweep_cases(corpus: ls.Corpus, file: Path, scratch: Path) -> list[Case]:
    """All with `--metrics structure`."""
    count, width = len(corpus), corpus[0].width
    sweep, structure = partial(ls.sweep, metrics="structure"), ["--metrics", "structure", "--game", "mario"]
    grid = ["--param", "order=1,2", "--param", f"width={width}", "--seeds", 5, "-n", count // 10]
    from_file = ls.read(file, game="mario", quiet=True)
    heat = pd.DataFrame({"level": [level.name for level in from_file], "heat": np.linspace(0, 1, count)})
    ls.write_table(heat, scratch / "heat.csv")
    return [
        Case(
            "`sweep markov`, 10 runs",
            ["sweep", "markov", "--train", TRAINING, *grid, *structure],
            partial(sweep, "markov", {"order": [1, 2]}, train=TRAINING, width=width, seeds=5, n=count // 10),
        ),
        Case(
            "`sweep command`, one run of `cat`",
            ["sweep", "command", "cat", "{file}", "--param", f"file={file}", *structure],
            partial(sweep, ["cat", "{file}"], {"file": file}, game="mario"),
        ),
        Case(
            "`sweep join`",
            ["sweep", "join", file, "--table", scratch / "heat.csv", *structure],
            partial(sweep, from_file, heat),
        ),
    ]


def level_cases(count: int, scratch: Path, width: int, model: Path) -> list[Case]:
    corpus, file = ls.generate.markov(TRAINING, count, width=width, quiet=True), scratch / "levels.txt"
    ls.convert(corpus, output=file, quiet=True)
    given = corpus, file, scratch
    return [*analysis_cases(*given), *generator_cases(*given, model), *sweep_cases(*given)]


def simulated_judgements(stimuli: ls.Corpus, trials: pd.DataFrame) -> pd.DataFrame:
    """People who mostly choose as `perceptual` does."""
    alike = ls.similarity_matrix(stimuli, quiet=True)
    indices = {level.name: index for index, level in enumerate(stimuli)}
    reference, left, right = (trials[column].map(indices) for column in ("reference", "left", "right"))
    noise = np.random.default_rng(0).logistic(scale=alike.std() / 2, size=len(trials))
    goes_left = alike[reference, left] + noise > alike[reference, right]
    return trials[["participant", "reference"]].assign(
        chosen=trials["left"].where(goes_left, trials["right"]),
        other=trials["right"].where(goes_left, trials["left"]),
    )


def study_cases(count: int, scratch: Path) -> list[Case]:
    """The stimuli grow with the cube root of the judgements, as their triplets allow: 5, 22 and 67."""
    directory, answers, people = scratch / "levels", scratch / "answers.csv", scratch / "people.csv"
    stimuli = ls.generate.ga(round(10 * (count / 100) ** (1 / 3)), width=16, output=directory)
    questions = min(25, count // 2)
    design = partial(ls.study.design, stimuli, participants=count // questions, questions=questions, checks=0)
    dealing = ["--participants", count // questions, "--questions", questions, "--checks", 0]
    judgements = simulated_judgements(stimuli, design(quiet=True))
    ls.write_table(judgements, answers)
    score = partial(ls.study.score, judgements, stimuli)
    participants = score(table="participants", quiet=True)
    ls.write_table(participants, people)
    judged, page = [answers, "--levels", directory, "--game", "mario"], scratch / "study.html"
    return [
        Case(
            "`study design`",
            ["study", "design", directory, "--game", "mario", *dealing, "-o", scratch / "study"],
            partial(design, scratch / "again"),
        ),
        Case("`study embed`", ["study", "embed", answers], partial(ls.study.embed, judgements)),
        Case("`study score`", ["study", "score", *judged], score),
        Case(
            "`study score --intervals --page`",
            ["study", "score", *judged, "--intervals", "--page", page],
            partial(score, intervals=True, page=page),
        ),
        Case("`study test`", ["study", "test", people], partial(ls.study.test, participants)),
        Case("`study fit`", ["study", "fit", *judged], partial(ls.study.fit, judgements, stimuli)),
    ]


def replay_case(count: int, scratch: Path) -> Case:
    level, buttons = scratch / "flat.txt", scratch / "buttons.txt"
    level.write_text(("-" * 120 + "\n") * 14 + ("X" * 120 + "\n") * 2)
    buttons.write_text("....J ..... " * (count // 2))
    return Case(
        "`replay`",
        ["replay", level, "--game", "mario", "--buttons", buttons, "--time-limit", 0],
        partial(ls.replay, level, buttons, game="mario", time_limit=0),
    )


def time_case(case: Case, count: int) -> str:
    if count > case.max_count:
        return "not run"
    seconds = run_program(*case.command).seconds
    if seconds > LONG_SECONDS:
        return duration(seconds)
    return f"{duration(seconds)} / {duration(best_seconds(partial(case.call, quiet=True), 1))}"


def time_cases(count: int, cases: Callable[[int, Path], Iterable[Case]]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        return {case.name: time_case(case, count) for case in cases(count, Path(scratch))}


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print_header("Command / Python", *columns)
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(times[name] for times in columns.values())} |", flush=True)


def main(counts: Iterable[int]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        ls.train(min(TRAINING.iterdir()), epochs=30, output=model, quiet=True)
        print_table(
            {
                f"{count:,} of 16 x {width}": time_cases(
                    count, partial(level_cases, width=width, model=model)
                )
                for width in WIDTHS
                for count in counts
            }
        )
    print()
    print_table(
        {
            f"{count:,} judgements or steps": time_cases(
                count, lambda *size: [*study_cases(*size), replay_case(*size)]
            )
            for count in counts
        }
    )


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or COUNTS)
