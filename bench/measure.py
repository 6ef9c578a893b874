"""The structural metrics: one level in C++, and the corpus as a whole process."""

from harness import DATA, ROOT, report, require_data, run_native, run_program


def main() -> None:
    native = run_native("measure")
    report("Structural metrics of a 16 x 200 level, C++", native["structural_metrics/200"]["seconds"])
    report("The same at 16 x 20,000", native["structural_metrics/20000"]["seconds"])
    report("Starting the program", run_program("--version", repeats=20).seconds)
    level = ROOT / "examples/levels/meadow/meadow-01.txt"
    seconds = run_program("measure", level, "--metrics", "width", repeats=20).seconds
    report("Reading one level and inferring its game, whole process", seconds)
    require_data()
    corpus = run_program("measure", DATA / "mario-ai-framework", "--metrics", "structure", repeats=5)
    report("Structural metrics of the corpus, whole process", corpus.seconds)


if __name__ == "__main__":
    main()
