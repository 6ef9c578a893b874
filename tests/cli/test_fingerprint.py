"""The fingerprint that `./dev fingerprint` prints."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts" / "fingerprint.py"


def compute_fingerprint(cli, *options):
    output = subprocess.check_output([sys.executable, SCRIPT, cli.path, *options], text=True)
    return {name: digest for digest, name in map(str.split, output.splitlines())}


def test_the_fingerprint_depends_on_the_seed_but_not_on_the_thread_count(cli):
    expected = compute_fingerprint(cli, "--threads", "1")
    assert compute_fingerprint(cli, "--threads", "7") == expected
    assert compute_fingerprint(cli, "--seed", "1")["total"] != expected["total"]
