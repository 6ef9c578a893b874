"""`summarize`, against SciPy and pdfLaTeX."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

MAZE = "#####\n#S.G#\n#####"


@pytest.fixture(scope="module")
def runs(examples, tmp_path_factory):
    """Two methods of three runs, each of eight levels."""
    root = tmp_path_factory.mktemp("runs")
    for method, source in (("a_1 & 5%", "cliffs"), ("β-VAE", "fortress")):
        for index, file in enumerate(sorted((examples / source).iterdir())[:24]):
            directory = root / method / f"seed{index % 3}"
            directory.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, directory)
    return root


def test_the_default_metrics_are_a_papers(cli, runs, examples):
    table = cli.table("summarize", runs, "--reference", examples / "meadow")
    assert " ".join(table["metric"].unique()) == (
        "well_formed won difficulty diversity won_diversity distinct_share novelty energy_distance"
    )
    assert table.notna().all(axis=None)
    assert (table["run_count"] == 3).all()
    measured = cli.table("measure", runs / "β-VAE", "--metrics", "difficulty")
    row = table.set_index(["method", "metric"]).loc["β-VAE", "difficulty"]
    assert row["mean"] == pytest.approx(measured.groupby("set")["difficulty"].mean().mean())
    assert row["level_count"] == measured["difficulty"].count()


def test_intervals_and_effects_are_across_runs(cli, runs, tmp_path):
    table = cli.table("summarize", runs, "--metrics", "leniency,density", "--tests", tmp_path / "tests.csv")
    means = cli.table("measure", runs, "--metrics", "leniency").groupby("set")["leniency"].mean().to_numpy()
    a, b = means[:3], means[3:]
    interval = stats.t.interval(0.95, 2, a.mean(), stats.sem(a))
    assert table.loc[0, ["mean", "low", "high"]].tolist() == pytest.approx([a.mean(), *interval])
    tests = pd.read_csv(tmp_path / "tests.csv")
    deviation = np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    assert tests["effect"][0] == pytest.approx(0.8 * (a.mean() - b.mean()) / deviation)
    assert tests["p"][0] >= stats.ttest_ind(a, b).pvalue * (1 - 1e-9)
    assert tests["p_adjusted"].min() == pytest.approx(2 * tests["p"].min())


def test_malformed_samples_count_against_a_method(cli, tmp_path):
    for method, answers in (("large", [MAZE] * 20), ("small", [MAZE] * 5 + ["I cannot draw that."] * 15)):
        lines = [json.dumps({"completion": answer}) for answer in answers]
        (tmp_path / method).mkdir()
        (tmp_path / method / "answers.jsonl").write_text("\n".join(lines))
    arguments = ["summarize", tmp_path / "large", tmp_path / "small", "--game", "maze", "--skip-bad"]
    table = cli.table(*arguments, "--tests", tmp_path / "tests.csv").set_index(["method", "metric"])
    interval = stats.binomtest(5, 20).proportion_ci()
    for metric in ("well_formed", "won"):
        assert table.loc["small", metric].tolist() == pytest.approx([0.25, *interval, 1, 20])
    p = pd.read_csv(tmp_path / "tests.csv")["p"][0]
    assert p == pytest.approx(stats.fisher_exact([[20, 0], [5, 15]]).pvalue)
    cli.run(*arguments, "-o", tmp_path / "table.md")
    assert "| large | 1 | **100.0** [83.2, 100.0] |" in (tmp_path / "table.md").read_text()


def test_difficulty_is_sampled_unless_it_is_named(cli, tmp_path):
    (tmp_path / "mazes.txt").write_text("\n\n".join([MAZE] * 130))
    arguments = ["summarize", tmp_path, "--game", "maze"]
    assert "sample of up to 100 levels" in cli.run(*arguments).stderr
    for metrics, level_count in (("default", 100), ("default,difficulty", 130)):
        table = cli.table(*arguments, "--metrics", metrics).set_index("metric")
        assert table.loc[["difficulty", "won"], "level_count"].tolist() == [level_count, 130]


def test_json_has_the_rows_of_csv(cli, runs, tmp_path):
    cli.run("summarize", runs, "--metrics", "won", "-o", tmp_path / "table.json")
    expected = cli.table("summarize", runs, "--metrics", "won")
    pd.testing.assert_frame_equal(pd.read_json(tmp_path / "table.json"), expected, check_dtype=False)


def test_the_latex_compiles_within_the_text_width(cli, runs, examples, tmp_path):
    outputs = ["-o", tmp_path / "table.tex", "--tests", tmp_path / "tests.tex"]
    cli.run("summarize", runs, "--reference", examples / "meadow", *outputs)
    assert r"a\_1 \& 5\% & 3" in (tmp_path / "table.tex").read_text()
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        r"\noindent\input{table}\par\noindent\input{tests}\end{document}"
    )
    log = subprocess.check_output(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, text=True)
    assert "Overfull" not in log


def test_names_the_cause_of_bad_usage(cli, runs):
    assert "--reference" in cli.error("summarize", runs, "--metrics", "novelty")
    assert "--no-play" in cli.error("summarize", runs, "--metrics", "won", "--no-play")
