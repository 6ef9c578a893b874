"""The manual's pages on generators run as written, with a shorter training and fewer levels."""

import os
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]


def first_block(page, language):
    return re.search(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)[1]


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_study(cli, data):
    script = first_block("generators-study.md", "sh").replace("train gan", "train gan --epochs 1")
    environment = os.environ | {"DATA": str(data), "PATH": f"{cli.path.parent}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", script.replace("-n 200", "-n 6")], env=environment, check=True)
    sizes = pd.read_csv("metrics.csv")["set"].value_counts().to_dict()
    assert sizes == {"original": 15, "ga": 6, "gan": 6, "markov": 6}


@pytest.mark.parametrize(
    ("page", "made"), [("generators.md", "markov"), ("generators-sweep.md", "sweep.html")]
)
def test_the_python_examples(page, made):
    exec(compile(first_block(page, "python"), page, "exec"), {})
    assert Path(made).exists()
