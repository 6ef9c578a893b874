"""Renews docs/images/report.png from the example levels. Run it with build/venv/bin/python."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        report = Path(directory) / "report.html"
        options = ["--title", "Three Mario generators", "--max-simulated", "120", "-o", str(report)]
        subprocess.run([ROOT / "build/levelscope", "report", ROOT / "examples/levels", *options], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 1490})
        page.goto(report.as_uri())
        page.wait_for_selector("body[aria-busy=false]", state="attached")
        page.screenshot(path=ROOT / "docs/images/report.png")


if __name__ == "__main__":
    main()
