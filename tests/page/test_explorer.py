"""The report on the example levels: what it shows equals the commands' tables, and its views are linked."""

import io
import re
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def directory(cli, examples, tmp_path_factory):
    """The examples, with one level repeated, against a reference of seven of them, a part and an edit."""
    directory = tmp_path_factory.mktemp("report")
    shutil.copytree(examples, directory / "levels")
    meadow = directory / "levels" / "meadow"
    shutil.copy(meadow / "meadow-01.txt", meadow / "twin.txt")
    (directory / "training").mkdir()
    (directory / "training" / "edited.txt").write_text(
        (meadow / "meadow-03.txt").read_text().replace("-", "o", 2)
    )
    rows = (directory / "levels" / "fortress" / "fortress-02.txt").read_text().split()
    (directory / "training" / "part.txt").write_text("".join(f"{row[10:60]}\n" for row in rows))
    for level in sorted((directory / "levels" / "cliffs").iterdir())[:7]:
        shutil.copy(level, directory / "training")
    cli.run(
        "report",
        "levels",
        "--reference",
        "training",
        "-o",
        "report.html",
        "--table",
        "all.csv",
        cwd=directory,
    )
    return directory


@pytest.fixture(scope="module")
def measured(directory):
    return pd.read_csv(directory / "all.csv", dtype={"set": str, "level": str})


@pytest.fixture
def report(reuse_report, directory):
    return reuse_report(directory / "report.html")


def get_axes(report):
    return [select.input_value() for select in report.page.locator(".axes select").all()]


def compute_bins(values):
    return np.floor(np.minimum((values - values.min()) / (values.max() - values.min()) * 20, 19))


def filter_by_shown_bounds(report, table):
    """The rows of `table` within the bounds that the page shows, both included."""
    for text in report.list_criteria():
        if match := re.fullmatch(r"(\w+) ([-\d.e]+)(?: to (\S+))?", text.replace("\N{MINUS SIGN}", "-")):
            table = table[table[match[1]].between(float(match[2]), float(match[3] or match[2]))]
        else:
            table = table[table["set"] == text.removeprefix("in ")]
    return table


def list_names(table):
    return list(table["set"] + "/" + table["level"])


def test_opens_on_the_best_pair_with_findings_that_lead_to_their_evidence(cli, directory, measured, report):
    best = cli.table("pairs", directory / "all.csv").iloc[0]
    assert get_axes(report) == [best.x, best.y]

    won = (cli.table("play", directory / "levels").verdict == "won").sum()
    findings = report.page.locator("#findings")
    for words in (
        f"Of 121 levels: {won} won",
        "120 of 121 levels are distinct",
        "7 exactly, 2 nearly or in a long stretch",
        "resamples",
        "1 exactly, 0 nearly",
    ):
        expect(findings).to_contain_text(words)
    for link in findings.locator(".finding > a").all():
        target = link.get_attribute("href").removeprefix("#at=")
        link.click()
        expect(report.page.locator(f"#{target}-title")).to_be_in_viewport()

    metric = findings.locator("p a").first
    metric.click()
    expect(report.page.get_by_role("heading", name=metric.inner_text(), exact=True)).to_be_in_viewport()

    varying = [name for name in measured.columns[2:] if measured[name].nunique() > 1]
    assert sorted(report.page.locator(".box-plots h3").all_text_contents()) == sorted(
        [*varying, "difficulty"]
    )
    assert str(directory) not in (directory / "report.html").read_text()


def test_a_click_on_a_cell_shows_its_levels_and_a_gap_says_so(measured, report):
    x, y = (compute_bins(measured[name]) for name in get_axes(report))
    row = measured.index[measured["set"] == "meadow"][0]
    report.click("Heat map of meadow", (x[row] + 0.5) / 20, (y[row] + 0.5) / 20)

    inside = measured[(measured["set"] == "meadow") & (x == x[row]) & (y == y[row])].reset_index(drop=True)
    assert set(report.list_gallery_names()) <= set(list_names(inside))
    expect(report.page.locator("#levels canvas")).to_have_count(min(len(inside), 20))
    pd.testing.assert_frame_equal(
        report.save_selection()[inside.columns], inside, check_dtype=False, check_exact=True
    )

    gap = next((i, j) for i in range(20) for j in range(20) if not ((x == i) & (y == j)).any())
    report.click("Fitness map", (gap[0] + 0.5) / 20, (gap[1] + 0.5) / 20)
    expect(report.page.locator("#levels")).to_contain_text("No level lies here")


def test_a_brush_on_any_chart_moves_the_others(measured, report):
    def capture_views():
        canvases = report.page.locator(".plot > canvas").evaluate_all("all => all.map(c => c.toDataURL())")
        boxes = report.page.locator(".box-plots svg").first.inner_html()
        return [*canvases, boxes, report.page.locator("#levels-title").inner_text()]

    x, y = get_axes(report)
    unselected = capture_views()
    for label in (
        f"Box plot of {y}",
        "Similarity map",
        f"{x} against {y}",
        "All sets overlaid",
        "Fitness map",
    ):
        report.drag(label, (0.01, 0.01), (0.49, 0.99))
        assert all(old != new for old, new in zip(unselected, capture_views(), strict=True)), label
        selection = report.save_selection()
        report.page.keyboard.press("Escape")
        expect(report.page.locator("#levels-title")).to_have_text("130 levels")
    assert list_names(selection) == list_names(
        measured[(compute_bins(measured[x]) < 10) & measured[y].notna()]
    )


def test_the_url_holds_the_view(open_report, directory, report):
    page = report.page
    page.get_by_label("x axis", exact=True).select_option("linearity")
    page.locator(".set-toggle", has_text="fortress").click()
    report.wait_until_idle()
    expect(page.locator(".heat-maps figure:visible h3")).to_have_text(["cliffs", "meadow", "training"])
    report.drag("Fitness map", (0.01, 0.01), (0.8, 0.99))
    page.locator("#levels .thumbnail").first.click()
    expect(page).to_have_url(re.compile("level="))

    again = open_report(directory / "report.html", "#" + page.url.partition("#")[2])
    assert get_axes(again) == get_axes(report)
    assert again.list_gallery_names() == report.list_gallery_names()
    assert not any(name.startswith("fortress") for name in again.list_gallery_names())
    expect(again.page.locator("dialog h2")).to_have_text(report.list_gallery_names()[0])

    outdated = "x=none&where=9_1_linearity&where=toString.x&level=none&hide=none"
    again.page.evaluate("hash => location.hash = hash", outdated)
    expect(again.page.locator("#levels-title")).to_have_text("130 levels")


@pytest.mark.firefox
def test_an_open_level_shows_its_run_its_failure_and_its_source(cli, report, directory):
    lost = cli.table("play", directory / "levels").query("verdict != 'won'").iloc[0]
    report.navigate(f"level={lost['set']}/{lost['level']}")
    page = report.page
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(lost.reason)
    expect(dialog.locator(".viewport .stop")).to_be_in_viewport()
    expect(dialog.locator(".part", has_text="Nearest neighbours").locator(".thumbnail")).to_have_count(5)
    end = dialog.locator(".runner").get_attribute("transform")
    dialog.get_by_role("button", name="Play", exact=True).click()
    expect(dialog.locator(".runner")).not_to_have_attribute("transform", end)

    page.evaluate("() => location.hash = 'level=fortress/fortress-02'")
    expect(dialog.locator(".copy .name")).to_have_text(["fortress/fortress-02", "training/part"])
    expect(dialog.locator(".copy .note")).to_have_text(["columns 10 to 59", "columns 0 to 49"])


def test_the_run_moves_enemies_as_the_simulator_does(cli, report, directory, tmp_path):
    run = cli.table("play", directory / "levels" / "fortress").query("stomps > 0").iloc[0]
    (tmp_path / "buttons").write_text(run.buttons)
    level = directory / "levels" / "fortress" / f"{run.level}.txt"
    steps = cli.table("replay", level, "--buttons", tmp_path / "buttons").fillna("")
    report.navigate(f"level=fortress/{run.level}")
    page = report.page
    expect(page.locator(".body")).to_have_count(0)

    for step in steps.index[1::12]:
        page.get_by_label("Step of the run").fill(str(step))
        corners = page.locator(".body").evaluate_all(
            "all => all.map(body => body.transform.baseVal[0].matrix).map(({e, f}) => [e, f])"
        )
        feet = np.reshape(corners, (-1, 2)) * 16 + (8, 15)
        bodies = np.array(steps.bodies[step].split(), dtype=float).reshape(-1, 3)
        np.testing.assert_allclose(feet[::-1], bodies[:, 1:], atol=0.13)


@pytest.mark.firefox
def test_levels_are_found_by_name_and_by_verdict(measured, report):
    page = report.page
    search = page.get_by_label("Find levels by name")
    search.fill("MEADOW-0")
    report.wait_until_idle()
    assert sorted(report.list_gallery_names()) == [f"meadow/meadow-0{digit}" for digit in range(1, 10)]
    page.get_by_role("button", name="Remove: name has").click()
    expect(search).to_have_value("")

    page.get_by_title("Select the unwinnable levels").click()
    search.fill("cliffs")
    search.press("Escape")
    expect(search).to_have_value("")
    assert report.list_criteria() == ["unwinnable"]
    assert list_names(report.save_selection()) == list_names(measured[measured.playability < 1])


@pytest.mark.firefox
def test_the_saved_rows_are_those_within_the_shown_bounds(measured, report):
    report.navigate("x=distinct_tiles&y=gap_share")
    for label, start, end in (
        ("Fitness map", (0.1, 0.01), (0.45, 0.49)),
        ("Heat map of cliffs", (0.2, 0.52), (0.99, 0.99)),
        ("All sets overlaid", (0.13, 0.005), (0.77, 0.61)),
        ("Box plot of uniformity", (0.31, 0.5), (0.62, 0.5)),
    ):
        report.drag(label, start, end)
        expected = filter_by_shown_bounds(report, measured)
        assert 0 < len(expected) < len(measured)
        assert list_names(report.save_selection()) == list_names(expected), report.list_criteria()

    report.navigate("where=5.8_9_distinct_tiles&where=0_0.225_gap_share")
    assert report.list_criteria() == ["distinct_tiles 5.8 to 9", "gap_share 0 to 0.225"]
    assert len(report.save_selection()) == len(
        measured.query("5.8 <= distinct_tiles <= 9 and gap_share <= 0.225")
    )


def test_an_integer_axis_has_a_cell_for_each_integer(measured, report):
    report.navigate("x=distinct_tiles&y=uniformity")
    column_count = measured.distinct_tiles.max() - measured.distinct_tiles.min() + 1
    filled_count = len(set(zip(measured.distinct_tiles, compute_bins(measured.uniformity), strict=True)))
    gaps = report.page.locator("#range .gaps").first.get_attribute("d")
    assert gaps.count("M") == column_count * 20 - filled_count
    report.click("Fitness map", 1.5 / column_count, 0.5)
    assert report.list_criteria()[0] == f"distinct_tiles {measured.distinct_tiles.min() + 1:g}"


def test_outliers_of_a_robust_grid_keep_their_values(make_report, examples, tmp_path):
    shutil.copytree(examples, tmp_path / "levels")
    names = sorted(file.stem for file in examples.glob("*/*"))
    scores = pd.DataFrame({"level": names, "score": [416.7, *(100 + np.arange(119) / 1000)]})
    scores.to_csv(tmp_path / "scores.csv", index=False)
    report = make_report("--grid", "robust", "--join", tmp_path / "scores.csv", fragment="#x=score&y=width")
    expect(report.page.locator("#range figure").first).to_contain_text("Beyond the axes, drawn as arrows: 4")
    report.click("Fitness map", 0.99, 0.5)
    low, high = map(float, report.list_criteria()[0].split()[1::2])
    assert 100.1 < low < 100.118 and high == 416.7
    assert sorted(report.save_selection().level) == sorted(scores[scores.score.between(low, high)].level)
    report.drag("Box plot of score", (0.9, 0.5), (0.999, 0.5))
    assert list(report.save_selection().score) == [416.7]


def test_shift_narrows_a_selection_on_its_own_metric(measured, report):
    x, _ = get_axes(report)
    report.drag("Fitness map", (0.3, 0.01), (0.7, 0.99))
    before = filter_by_shown_bounds(report, measured)
    report.page.keyboard.down("Shift")
    report.drag(f"Box plot of {x}", (0.55, 0.5), (0.999, 0.5))
    report.page.keyboard.up("Shift")
    assert len(report.list_criteria()) == 2
    assert set() < set(list_names(report.save_selection())) < set(list_names(before))


@pytest.mark.firefox
def test_back_closes_the_level_and_undoes_a_drag(report):
    page = report.page
    dialog = page.get_by_role("dialog")
    report.drag("Fitness map", (0.01, 0.01), (0.9, 0.9))
    criteria = report.list_criteria()
    page.mouse.move(*report.get_point("Fitness map", 0.01, 0.01))
    page.mouse.down()
    page.mouse.move(*report.get_point("Fitness map", 0.7, 0.7), steps=4)
    page.mouse.up()
    report.wait_until_idle()
    page.locator("#levels .thumbnail").first.click()
    page.keyboard.press("ArrowRight")
    page.evaluate("history.back()")
    expect(dialog).to_be_hidden()

    page.locator("#levels .thumbnail").first.click()
    dialog.get_by_role("button", name="Close").click()
    page.wait_for_function("() => !location.hash.includes('level=')")
    page.evaluate("history.back()")
    expect(page.locator(".criterion")).to_have_text(criteria)
    page.evaluate("history.back()")
    expect(page.locator("#levels-title")).to_have_text("130 levels")


def test_a_double_click_opens_one_level_and_play_keeps_the_focus(report):
    page = report.page
    names = report.list_gallery_names()
    page.locator("#levels .thumbnail").nth(7).dblclick()
    expect(page.locator("dialog h2")).to_have_text(names[7])
    page.get_by_role("button", name="Play", exact=True).click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("dialog h2")).to_have_text(names[8])
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_focused()


def test_touch_selects_scrolls_and_narrows(open_report, directory, measured):
    report = open_report(directory / "report.html", width=390, height=800, has_touch=True, is_mobile=True)
    page = report.page
    session = page.context.new_cdp_session(page)

    def swipe(*positions):
        corners = [report.get_point("Fitness map", *position) for position in positions]
        points = [{"x": x, "y": y} for start, end in pairwise(corners) for x, y in np.linspace(start, end, 5)]
        session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points[:1]})
        for point in points[1:]:
            session.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
        # Without a pause the swipe ends in a fling, which swallows the next tap.
        page.wait_for_timeout(150)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        report.wait_until_idle()

    swipe((0.02, 0.02), (0.4, 0.02), (0.72, 0.98))
    x, y = get_axes(report)
    selected = list_names(filter_by_shown_bounds(report, measured))
    assert selected == list_names(measured[(compute_bins(measured[x]) < 15) & measured[y].notna()])

    page.locator(".selection-bar").get_by_role("button", name="Narrow").tap()
    expect(page.locator(".selection-bar").get_by_role("button", name="Narrow", pressed=True)).to_be_visible()
    swipe((0.52, 0.02), (0.98, 0.02), (0.98, 0.98))
    criteria = report.list_criteria()
    assert set() < set(list_names(filter_by_shown_bounds(report, measured))) < set(selected)

    report.get_chart("Fitness map")
    scroll_y = page.evaluate("scrollY")
    swipe((0.5, 0.1), (0.52, 0.9))
    assert page.evaluate("scrollY") > scroll_y + 50
    assert report.list_criteria() == criteria


def test_copies_are_listed_with_their_sources(cli, directory, report):
    page = report.page
    copies = pd.read_csv(io.BytesIO(report.download_file(page.locator("#copying").get_by_text("Save CSV"))))
    assert copies.kind.value_counts().to_dict() == {"exact": 7, "near": 1, "stretch": 1}
    rows = page.get_by_role("group", name="Copies").locator("tbody tr")
    expect(rows.filter(has_text="near copy").get_by_role("button")).to_have_text(
        ["meadow/meadow-03", "training/edited"]
    )

    length = cli.table("compare", "levels", "--reference", "training", cwd=directory).longest_copy.max()
    longest = re.search(r"longest shared stretch is (.*?) of", page.inner_text("#findings"))[1]
    assert longest.startswith(f"{length:g} columns")
    expect(page.get_by_role("group", name="Copying")).to_contain_text(longest)
    expect(page.locator("#copying h4").first).to_contain_text(longest)

    report.navigate("hide=cliffs&hide=meadow&hide=fortress")
    expect(page.locator("#copying").get_by_text("Some sets are hidden")).to_have_count(2)


@pytest.mark.firefox
def test_difficulty_and_failures_are_those_of_the_command(cli, directory, report, tmp_path):
    page = report.page
    sample = report.save_selection().dropna(subset="difficulty")
    expect(page.locator("#results")).to_contain_text(f"a sample of {len(sample)} of the")
    assert sample["set"].value_counts().min() >= 3
    assert "difficulty" not in (directory / "all.csv").read_text()
    expect(report.get_chart("Distribution of difficulty")).to_be_visible()

    hardest = sample[sample["set"] != "training"].sort_values("difficulty").iloc[-1]
    file = directory / "levels" / hardest["set"] / f"{hardest.level}.txt"
    expected = cli.table("difficulty", file, "--failures", tmp_path / "failures.csv")
    assert hardest.difficulty == pytest.approx(expected.difficulty[0])
    failures = pd.read_csv(tmp_path / "failures.csv")
    report.navigate(f"level={hardest['set']}/{hardest.level}")
    cells = page.locator("dialog .level .failures rect").evaluate_all(
        "all => all.map(cell => [cell.x.baseVal.value, cell.y.baseVal.value])"
    )
    assert cells == failures[["column", "row"]].to_numpy().tolist()
    bars = page.get_by_label("Difficulty along the level").locator("path").get_attribute("d")
    heights = {int(column): float(height) for column, height in re.findall(r"M(\d+),1v-?([\d.]+)", bars)}
    shares = failures.groupby("column").share.sum()
    assert heights == pytest.approx((shares / shares.max()).to_dict(), abs=1e-3)


@pytest.mark.firefox
def test_the_keyboard_does_what_the_pointer_does(measured, report):
    keyboard = report.page.keyboard
    report.get_chart("Fitness map").focus()
    for key in ["Shift+ArrowRight"] * 14 + ["Shift+ArrowUp"] * 19 + ["Enter"]:
        keyboard.press(key)
    report.wait_until_idle()
    x, y = get_axes(report)
    assert list_names(report.save_selection()) == list_names(
        measured[(compute_bins(measured[x]) < 15) & measured[y].notna()]
    )

    report.page.locator("#levels .thumbnail").first.focus()
    keyboard.press("Enter")
    keyboard.press("ArrowRight")
    expect(report.page.locator("dialog h2")).to_have_text(report.list_gallery_names()[1])
    keyboard.press("Escape")
    expect(report.page.locator("#levels .thumbnail").first).to_be_focused()


@pytest.mark.firefox
def test_charts_save_as_svg_and_png(measured, report):
    def save(extension):
        return report.download_file(report.page.get_by_label(f"Save All sets overlaid as {extension}"))

    text = save("SVG")
    assert b"var(--" not in text
    drawing = ElementTree.fromstring(text)
    assert {"meadow", "training (reference)"} <= set(drawing.itertext())
    marks = [path for path in drawing.findall(".//{*}path") if "scale" in path.get("transform", "")]
    assert len(marks) >= len(measured.dropna(subset=get_axes(report)))

    image = Image.open(io.BytesIO(save("PNG")))
    assert image.width == 3 * int(drawing.get("width"))
    assert len(image.getcolors(1 << 20)) > 100


def test_a_saved_chart_is_light_says_what_it_shows_and_renders_whole(open_report, directory):
    fragment = "#x=uniformity&y=gap_share&where=verdict.won"
    report = open_report(directory / "report.html", fragment, color_scheme="dark")
    for title, phrases in {
        "Fitness map": ["mean playability", "uniformity (share of cell pairs)", "of 130 levels (won)"],
        "meadow": ["share of the set's levels", "gap_share (share of columns)", "Selected"],
        "uniformity": ["Unit: share of cell pairs", "Selected"],
        "Shift of each metric": ["Cliff's delta against training"],
    }.items():
        button = report.page.get_by_label(f"Save {title} as SVG")
        expect(button.locator("..")).to_have_css("opacity", "1")
        text = report.download_file(button)
        words = " ".join(ElementTree.fromstring(text).itertext())
        assert all(phrase in words for phrase in phrases), words

        png = subprocess.run(["rsvg-convert"], input=text, capture_output=True, check=True).stdout
        pixels = np.asarray(Image.open(io.BytesIO(png)).convert("L"))
        is_border = np.ones_like(pixels, dtype=bool)
        is_border[4:-4, 4:-4] = False
        assert (pixels[is_border] == 255).all(), title
        assert np.median(pixels) > 200 and (pixels < 128).mean() > 0.01


def test_a_narrow_dark_window(open_report, directory):
    report = open_report(directory / "report.html", width=360, height=700, color_scheme="dark")
    assert not report.has_overflow()
    assert np.mean(Image.open(io.BytesIO(report.page.screenshot())).convert("L")) < 60
    report.drag("Fitness map", (0.01, 0.01), (0.99, 0.99))
    report.page.get_by_text("See them").click()
    report.page.locator("#levels .thumbnail").first.click()
    assert report.page.get_by_role("dialog").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
