"""The page on unusual input: few or many levels and sets, other games, and names that look like markup."""

import json
import random
import re
import shutil

import pytest
from playwright.sync_api import expect


def write_levels(directory, count, width, height, symbols):
    generator = random.Random(directory.name)
    directory.mkdir(parents=True)
    for index in range(count):
        weights = [generator.uniform(0.1, 1) for _ in symbols]
        rows = ("".join(generator.choices(symbols, weights, k=width)) for _ in range(height))
        (directory / f"{index}.txt").write_text("\n".join(rows) + "\n")


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_tall_levels_of_a_game_without_roles(make_report, tmp_path, count):
    write_levels(tmp_path / "levels", count, 9, 120, "äöü")
    page = make_report().page
    expect(page.locator("#range")).to_contain_text("There is no fitness to map")
    expect(page.locator("#playability")).to_have_count(0)
    expect(page.locator("#levels canvas")).to_have_count(count)
    page.locator("#levels .thumbnail").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("9 \N{MULTIPLICATION SIGN} 120 cells")


@pytest.mark.parametrize("width", [380, 1300])
def test_short_names_are_shown_whole(cli, open_report, tmp_path, width):
    for name in ("easy", "harder"):
        write_levels(tmp_path / "levels" / name, 12, 9, 120, "äöü")
    cli.run("report", tmp_path / "levels", "-o", tmp_path / "report.html")
    report = open_report(tmp_path / "report.html", width=width)

    def count_clipped(selector):
        names = report.page.locator(selector)
        expect(names.first).to_be_visible()
        return names.evaluate_all("all => all.filter(name => name.scrollWidth > name.clientWidth).length")

    report.page.locator("#diversity h2").scroll_into_view_if_needed()
    report.wait_until_idle()
    assert count_clipped("#diversity th .set-label") == 0
    report.page.locator("#levels").scroll_into_view_if_needed()
    report.page.locator("#levels .thumbnail").first.click()
    assert count_clipped("dialog .thumbnail .name .clipped > :first-child") == 0


def test_thirty_sets_are_all_counted_and_a_stated_sample_drawn(make_report, tmp_path):
    for index in range(30):
        write_levels(
            tmp_path / "levels" / f"a-generator-with-a-name-too-long-to-fit-{index:02}", 10, 8, 8, "äöüß"
        )
    report = make_report("--max-drawn", 60)
    expect(report.page.locator(".heat-maps figure")).to_have_count(30)
    expect(report.page.locator("#findings")).to_contain_text("all counted, a sample of 60 drawn")
    assert len(report.save_selection()) == 300
    title = report.page.locator(".heat-maps h3").last
    title.scroll_into_view_if_needed()
    expect(title).to_have_text(re.compile("29$"))
    marks = report.page.locator(".set-toggle .mark").evaluate_all("all => all.map(mark => mark.innerHTML)")
    assert len(set(marks)) == 30


def test_the_image_shows_the_level_cell_for_cell(make_report, tmp_path):
    write_levels(tmp_path / "levels", 1, 300, 9, "äöüßé")
    canvas = make_report().page.locator("#levels canvas")
    pixels = canvas.evaluate(
        "c => [...new Uint32Array(c.getContext('2d').getImageData(0, 0, 300, 9).data.buffer)]"
    )
    cells = (tmp_path / "levels" / "0.txt").read_text().replace("\n", "")
    assert len(set(zip(cells, pixels, strict=True))) == len(set(pixels)) == 5


def test_names_stay_text(make_report, tmp_path):
    markup = "</script><b>"
    write_levels(tmp_path / "levels" / "<!--<script>", 3, 6, 6, "äö<")
    write_levels(tmp_path / "levels" / "=1+1", 3, 6, 6, "äö<")
    write_levels(tmp_path / "levels" / "<", 1, 6, 6, "äö<")
    (tmp_path / "levels" / "<" / "0.txt").rename(tmp_path / "levels" / "<" / "script><b>.txt")
    rows = [{"set": "=1+1", "level": str(index), markup: index} for index in range(3)]
    (tmp_path / "own.json").write_text(json.dumps(rows))
    report = make_report("--title", markup, "--join", tmp_path / "own.json")
    page = report.page
    expect(page.locator("h1")).to_have_text(markup)
    assert page.title().startswith(markup)
    assert {"<!--<script>/0", markup} <= set(report.list_gallery_names())
    assert markup in page.locator(".box-plots h3").all_text_contents()
    assert set(report.save_selection()["set"]) == {"<", "<!--<script>", "'=1+1"}


def test_the_run_empties_the_cells_of_enemies_and_coins(make_report, tmp_path):
    (tmp_path / "levels").mkdir()
    rows = ["-" * 30] * 3 + ["X" * 9 + "-" * 21, "M-----o------------g----------", "X" * 30]
    (tmp_path / "levels" / "one.txt").write_text("\n".join(rows) + "\n")
    page = make_report("--game", "mario").page
    page.locator("#levels .thumbnail").click()
    expect(page.locator(".emptied")).to_have_attribute("d", "")
    page.get_by_label("Step of the run").press("End")
    assert sorted(re.findall(r"M(\d+,\d+)", page.locator(".emptied").get_attribute("d"))) == ["19,4", "6,4"]


def test_defects_are_counted_and_placed(make_report, tmp_path):
    (tmp_path / "levels").mkdir()
    for name, pipe in (("sound", "<>"), ("broken", "<-")):
        rows = ["-" * 20] * 4 + [f"--------{pipe}----------", "--------[]----------", "X" * 20]
        (tmp_path / "levels" / f"{name}.txt").write_text("\n".join(rows) + "\n")
    report = make_report("--game", "mario")
    report.page.get_by_role("group", name="Defects").get_by_role("button", name="1").first.click()
    report.wait_until_idle()
    assert report.list_gallery_names() == ["levels/broken"]
    report.page.locator("#levels .thumbnail").click()
    expect(report.page.locator("dialog .defects")).to_contain_text("broken_pipes")
    expect(report.page.locator("dialog .defect")).to_be_visible()


def test_a_sokoban_solution_pushes_the_boxes(make_report, tmp_path):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "one.xsb").write_text("#######\n#@$  .#\n#  $ .#\n#######\n")
    page = make_report(fragment="#level=levels/one").page
    expect(page.locator(".body")).to_have_count(0)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".body").first).to_be_visible()
    page.get_by_label("Step of the run").press("End")
    positions = page.locator(".body").evaluate_all("all => all.map(body => body.getAttribute('transform'))")
    assert sorted(positions) == ["translate(5,1)", "translate(5,2)"]
    assert {"2,1", "3,2"} <= set(re.findall(r"M(\d+,\d+)", page.locator(".emptied").get_attribute("d")))


def test_a_route_that_wraps_leaves_at_one_edge_and_enters_at_the_other(make_report, tmp_path):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "one.txt").write_text("########\n.S.##.G.\n########\n")
    (tmp_path / "game.toml").write_text(
        'format = 1\nname = "ring"\nview = "top"\n[tiles]\n'
        'floor = { symbols = ".", roles = ["empty"] }\nwall = { symbols = "#", roles = ["solid"] }\n'
        'start = { symbols = "S", roles = ["empty", "start"] }\n'
        'goal = { symbols = "G", roles = ["empty", "goal"] }\n'
        '[movement]\nmodel = "top-down"\nwrap = "horizontal"\n'
    )
    page = make_report("--game", tmp_path / "game.toml").page
    expected = "M1.5,1.5L0.5,1.5L-0.5,1.5M8.5,1.5L7.5,1.5L6.5,1.5"
    expect(page.locator("#levels .route")).to_have_attribute("d", expected)


def test_verdicts_without_routes_and_a_phone_that_opens_on_the_ground(make_report, tmp_path):
    (tmp_path / "levels").mkdir()
    for name in ("a", "b", "c"):
        (tmp_path / "levels" / f"{name}.txt").write_text(("-" * 200 + "\n") * 98 + ("X" * 200 + "\n") * 2)
    (tmp_path / "verdicts.csv").write_text("level,verdict,reason\na,won,\nb,unwinnable,no exit\n")
    report = make_report("--game", "mario", "--verdicts", tmp_path / "verdicts.csv", width=375, height=700)
    page = report.page
    expect(page.locator("#results")).to_contain_text("No players were simulated")
    expect(page.locator("#playability .lead")).to_contain_text("come from the table verdicts.csv")
    expect(page.locator(".verdict-counts button")).to_have_text(["1 won", "1 undecided", "1 unwinnable"])
    report.navigate("level=levels/b")
    expect(page.get_by_role("dialog")).to_contain_text("no exit")
    expect(page.locator("dialog .play, dialog .runner")).to_have_count(0)
    assert (
        page.locator(".viewport").evaluate("view => view.scrollHeight - view.scrollTop - view.clientHeight")
        < 2
    )


def test_methods_of_model_output_head_the_page(cli, examples, make_report, tmp_path):
    methods = {"mariogpt_finetuned_temp_0.7_seed42": "meadow", "mariogpt_finetuned_temp_0.9_seed42": "cliffs"}
    for method, source in methods.items():
        files = sorted((examples / source).iterdir())
        for run in range(3):
            texts = [file.read_text() for file in files[3 * run : 3 * run + 3]] + ["I cannot do that."]
            directory = tmp_path / "levels" / method / f"run{run}"
            directory.mkdir(parents=True)
            (directory / "out.jsonl").write_text("".join(json.dumps({"completion": t}) + "\n" for t in texts))
    options = ("--skip-bad", "--reference", examples / "fortress")
    page = make_report(*options, "--max-simulated", 100, height=700).page
    expected = cli.table("summarize", tmp_path / "levels", *options).set_index(["method", "metric"])["mean"]

    results = page.get_by_role("group", name="Results")
    expect(results).to_be_in_viewport(ratio=1)
    titles = ["Method", "Well formed", "Won", "Difficulty", "Diversity", "Original"]
    assert results.locator("thead th").all_text_contents()[:6] == titles
    for method, row in zip(methods, results.locator("tbody tr").all(), strict=True):
        values = row.locator("td .estimate").evaluate_all("all => all.map(one => one.firstChild.data)")
        assert values[:5] == [
            "75%",
            f"{expected[method, 'won']:.0%}",
            f"{expected[method, 'difficulty']:.2f}",
            f"{expected[method, 'diversity']:.3f}",
            f"{expected[method, 'novelty']:.0%}",
        ]
    page.locator("#results").get_by_text("6 malformed samples").click()
    expect(page.get_by_role("group", name="Malformed samples").get_by_text("out.jsonl:4")).to_have_count(6)

    first_box_plot = page.locator(".box-plots figure").first
    for labels in (
        page.locator(".heat-maps h3"),
        first_box_plot.locator('[aria-label="y-axis tick label"] text'),
        page.get_by_role("group", name="Diversity").locator("tbody th"),
    ):
        texts = labels.all_text_contents()[:6]
        assert [re.findall(r"0\.\d|run\d", text) for text in texts] == [
            [temperature, f"run{run}"] for temperature in ("0.7", "0.9") for run in range(3)
        ]


def test_a_sampled_report_draws_the_failed_levels(examples, make_report, tmp_path):
    shutil.copytree(examples, tmp_path / "levels")
    report = make_report("--max-drawn", 12, fragment="#where=verdict.unwinnable")
    expect(report.page.locator("#levels canvas")).to_have_count(len(report.save_selection()))
    assert len(report.list_gallery_names()) > 4
    drawn_count = re.search(r"a sample of (\d+) drawn", report.page.inner_text("#findings"))[1]
    assert int(drawn_count) <= 12


def test_levels_without_a_value_are_named_in_legends_and_captions(make_report, tmp_path):
    write_levels(tmp_path / "levels", 10, 8, 8, "äöüß")
    (tmp_path / "own.csv").write_text("level,fun\n0,1.5\n1,2\n2,4\n")
    options = ("--join", tmp_path / "own.csv", "--fitness", "fun")
    report = make_report(*options, fragment="#x=tile_entropy&y=uniformity")
    fitness_map = report.page.locator("figure", has_text="Fitness map")
    expect(fitness_map).to_contain_text("over 3 levels. No fun for 7 more.")
    expect(fitness_map.locator(".legend")).to_contain_text("no fun")
    report.navigate("x=fun&y=uniformity")
    expect(report.page.locator(".heat-maps figcaption p")).to_have_text(
        re.compile("^3 levels in.*: 7 levels")
    )


def test_a_metric_without_values_is_not_called_constant(make_report, tmp_path):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "stuck.xsb").write_text("#####\n#$ .#\n# @ #\n#####\n")
    cards = make_report().page.locator("#metrics .card")
    expect(cards.filter(has_text="No value for any level")).to_contain_text("box_changes")
    expect(cards.filter(has_text="The same in every level")).not_to_contain_text("box_changes")
