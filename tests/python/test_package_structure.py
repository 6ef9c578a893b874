"""The package's imports, stubs and typed options agree with the extension."""

import ast
import graphlib
import os
import re
import subprocess
import sys
from pathlib import Path

import levelscope as ls
from levelscope import _core

ROOT = Path(__file__).parents[2]


def list_imported_modules(file):
    """Includes imports inside functions and those for type checking."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level == 1:
            yield from [node.module] if node.module else (alias.name for alias in node.names)


def test_the_modules_have_no_import_cycle():
    imports = {
        file.stem: set(list_imported_modules(file)) for file in (ROOT / "python/levelscope").glob("*.py")
    }
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("_sources") < order.index("_levels") < order.index("_measure")


def test_the_stubs_match_the_extension():
    environment = os.environ | {
        "MYPYPATH": str(ROOT / "python"),
        "PYTHONPATH": str(Path(ls.__file__).parents[1]),
    }
    command = [sys.executable, "-m", "mypy.stubtest", "levelscope._core", "--concise"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.stderr == ""
    # nanobind's functions and classes are types of its own, without signatures.
    pattern = r"is not a function|metaclass differs|disjoint base|does not have \*\*?\w+ parameter"
    assert [line for line in result.stdout.splitlines() if not re.search(pattern, line)] == []


def test_the_typed_options_cover_the_parameter_tables():
    for type_name, names in _core.list_parameter_names().items():
        options = getattr(ls, type_name)
        assert set(names) <= options.__required_keys__ | options.__optional_keys__
