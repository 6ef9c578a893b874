"""The manual says what is true of the program."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_metrics_page_is_current():
    made = subprocess.check_output([sys.executable, ROOT / "scripts/make_metrics_page.py"], text=True)
    assert (ROOT / "docs/metrics.md").read_text() == made, "rerun scripts/make_metrics_page.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_the_readmes_commands_run(cli, examples, tmp_path):
    (tmp_path / "examples").symlink_to(examples.parent)
    (tmp_path / "build").symlink_to(cli.path.parent)
    commands = re.findall(r"^build/levelscope .*", PAGES[0].read_text(), flags=re.MULTILINE)
    assert commands
    for command in commands:
        result = subprocess.run(
            command, shell=True, cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, (command, result.stderr)
