"""The examples, the tutorials and the manual's code run as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import levelscope as ls

PACKAGE = Path(ls.__file__)
ROOT = PACKAGE.resolve().parents[2]


def run_example(name, *arguments):
    command = [sys.executable, ROOT / "examples" / "python" / name, *map(str, arguments)]
    return subprocess.check_output(
        command, text=True, env=os.environ | {"PYTHONPATH": str(PACKAGE.parents[1])}
    )


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    """Runs the Python blocks of a page in order, and returns their variables."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)

    def run(name):
        variables = {}
        for block in re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / name).read_text(), re.M | re.S):
            exec(compile(block, name, "exec"), variables)
        return variables

    yield run
    plt.close("all")


def test_a_dask_cluster_gives_the_table_of_one_process(cli, directory, tmp_path):
    run_example("on_dask.py", directory, tmp_path / "metrics.csv", "--batch-size", 4)
    assert (tmp_path / "metrics.csv").read_text() == cli.run("measure", directory).stdout


def test_the_example_agent_wins(directory):
    level = min((directory / "meadow").iterdir())
    status, buttons = run_example("own_agent.py", level).splitlines()
    assert status == ls.replay(level, buttons)["status"].iloc[-1] == "win"


def test_the_manual(run_page):
    assert run_page("python.md")["world"].status != "running"


def test_evaluating_a_generator(run_page):
    won = run_page("tutorials/evaluate-your-generator.md")["won"]
    assert won["wild"] < won["gentle"] == 1
    assert Path("report.html").is_file()


def test_a_pyribs_search(run_page):
    variables = run_page("tutorials/pyribs.md")
    assert len(variables["winners"]) > 2 * variables["at_first"]
    assert (ls.play(variables["winners"])["verdict"] == "won").all()


def test_plugging_in_a_simulator(run_page):
    variables = run_page("tutorials/own-simulator.md")
    assert variables["verdicts"]["verdict"].tolist() == ["won", "unwinnable"]
    assert not variables["gate"]
    assert variables["steps"]["status"].iloc[-1] == "win"
    assert Path("ice.html").is_file()
