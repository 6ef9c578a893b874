"""The report: how long it takes to make, to open, and to answer a brush."""

import shutil
import statistics
import tempfile
from pathlib import Path

from harness import DATA, report, require_data, run_program
from playwright.sync_api import Page, sync_playwright

CORPUS = DATA / "mario-ai-framework"

# Times a pointer's move from the event until the frame that shows it has been painted.
TIME_BRUSHES = """() => {
  window.brushTimes = [];
  addEventListener("pointermove", (event) => event.buttons && requestAnimationFrame(() =>
    setTimeout(() => brushTimes.push(performance.now() - event.timeStamp))));
}"""


def brush_seconds(page: Page, label: str) -> float:
    """The median over the steps of a drag across a chart."""
    surface = page.get_by_role("application", name=label).first
    surface.evaluate("element => element.scrollIntoView({block: 'center'})")
    box = surface.bounding_box()
    page.evaluate("brushTimes.length = 0")
    page.mouse.move(box["x"] + 2, box["y"] + box["height"] - 2)
    page.mouse.down()
    for step in range(1, 8):
        page.mouse.move(box["x"] + box["width"] * step / 8, box["y"] + box["height"] * (1 - step / 8))
        page.wait_for_function("count => brushTimes.length >= count", arg=step)
    page.mouse.up()
    return statistics.median(page.evaluate("brushTimes")) / 1000


def time_page(path: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 1000})
        page.goto(path.as_uri())
        page.wait_for_selector("body[aria-busy=false]", state="attached")
        opened = page.evaluate("performance.getEntriesByName('drawn')[0].startTime") / 1000
        report("Opening the corpus's report in Chromium, until it is usable", opened)
        page.evaluate(TIME_BRUSHES)
        slowest = max(
            brush_seconds(page, label) for label in ("Fitness map", "Similarity map", "against", "Box plot")
        )
        report("Answering a brush in it, on the slowest kind of chart", slowest)


def main() -> None:
    require_data()
    with tempfile.TemporaryDirectory() as name:
        page = Path(name) / "report.html"
        few = Path(name) / "few"
        for generator in ("ge", "hopper", "notch", "ore"):
            (few / generator).mkdir(parents=True)
            for level in sorted((CORPUS / generator).iterdir())[:50]:
                shutil.copy(level, few / generator)
        report(
            "`report` on 200 levels, 2 cores",
            run_program("report", few, "-o", page, "--threads", 2, repeats=3).seconds,
        )

        run = run_program("report", CORPUS, "--reference", CORPUS / "original", "-o", page, "--threads", 2)
        sizes = f"{run.megabytes:.0f} MB of memory, a page of {page.stat().st_size / 1e6:.1f} MB"
        report(
            "`report` on the corpus against its originals, 2 cores",
            run.seconds,
            "the paper: 13.5 hours",
            note=sizes,
        )
        time_page(page)


if __name__ == "__main__":
    main()
