"""The Python examples in the pages on comparisons run."""

import re

import pytest


@pytest.mark.parametrize(
    ("page", "variable"), [("compare", "scores"), ("summarize", "runs"), ("control", "result")]
)
def test_the_example_runs(examples, tmp_path, monkeypatch, page, variable):
    (tmp_path / "examples").symlink_to(examples.parent)
    monkeypatch.chdir(tmp_path)
    text = (examples.parents[1] / "docs" / f"{page}.md").read_text()
    variables = {}
    exec(re.search(r"^```python\n(.*?)^```", text, re.M | re.S)[1], variables)
    assert len(variables[variable]) > 1
