"""Fixtures for every pytest suite: the built program, the example levels and the reference data."""

import importlib.util
import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
sys.path.insert(0, str(BUILD / "python"))


class Program:
    """Runs build/levelscope as a user would."""

    path = BUILD / "levelscope"

    def run(self, *arguments, status=0, **options):
        command = [self.path, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert result.returncode == status, result.stderr
        return result

    def table(self, *arguments, **options):
        """The table on standard output."""
        text = self.run(*arguments, **options).stdout
        return pd.read_csv(io.StringIO(text), dtype={"set": str, "level": str})

    def error(self, *arguments, **options):
        """The message for bad input or usage."""
        return self.run(*arguments, status=2, **options).stderr


@pytest.fixture(scope="session")
def cli():
    return Program()


@pytest.fixture(scope="session")
def examples():
    """Three sets of our own Mario levels."""
    return ROOT / "examples" / "levels"


@pytest.fixture(scope="session")
def torch_python():
    """An interpreter that has PyTorch."""
    python = os.environ.get("LEVELSCOPE_TORCH_PYTHON") or (
        importlib.util.find_spec("torch") and sys.executable
    )
    if not python:
        pytest.skip("needs PyTorch here, or in LEVELSCOPE_TORCH_PYTHON")
    return python


@pytest.fixture(scope="session")
def shared():
    directory = ROOT.parent / "shared"
    if not (directory / "data").is_dir():
        message = "needs the reference data in ../shared, beside the checkout"
        if os.environ.get("CI") == "true":
            pytest.fail(message)
        pytest.skip(message)
    return directory


@pytest.fixture(scope="session")
def data(shared):
    return shared / "data"
