"""A study from design to score, with simulated participants, and the page of a sweep."""

import base64
import http.server
import io
import re
import threading
from functools import partial

import pandas as pd
import pytest
from playwright.sync_api import expect

# Names that would be markup in a page, a formula in a spreadsheet, or a number in a table.
NAMES = ["007", "=1+1", "<b>a,b", "d", "e"]


@pytest.fixture
def rooms(tmp_path):
    """Level i has 2 i + 1 blocks, so that people who count them put the levels on a line."""
    (tmp_path / "rooms").mkdir()
    for index, name in enumerate(NAMES):
        (tmp_path / "rooms" / f"{name}.txt").write_text(
            ("B" * (2 * index + 1)).ljust(10, "F") + "\n" + "WWWWWWWWWW\n" * 5
        )
    return tmp_path / "rooms", "--game", "zelda"


def answer_question(page, study, position, careful=True, by_key=False):
    """Chooses by the images on the screen alone."""
    files = {
        base64.b64encode(file.read_bytes()).decode(): file.stem for file in study.glob("stimuli/pattern/*")
    }
    images = page.wait_for_selector(f'.triplet[data-position="{position}"]').query_selector_all("img")
    reference, left, right = (
        NAMES.index(files[image.get_attribute("src").split(",")[1]]) for image in images
    )
    side = "left" if (abs(left - reference) <= abs(right - reference)) == careful else "right"
    if by_key:
        page.keyboard.press(f"Arrow{side.title()}")
    else:
        page.dispatch_event(f"[data-side={side}]", "click")
    return [NAMES[level] for level in (reference, left, right)]


def test_a_study_from_design_to_score(cli, rooms, open_page, tmp_path):
    study, answers = tmp_path / "study", tmp_path / "answers"
    cli.run("study", "design", *rooms, "--participants", 3, "--questions", 8, "--checks", 2, "-o", study)
    triplets = pd.read_csv(study / "triplets.csv", dtype=str).replace("'=1+1", "=1+1")
    answers.mkdir()
    tab = open_page(study / "survey.html")
    page = tab.page
    for participant, dealt in triplets.groupby("participant"):
        page.goto((study / "survey.html").as_uri())
        page.get_by_label("participant number").fill(participant)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Start").click()
        style = {"careful": participant != "3", "by_key": participant == "2"}
        seen = [answer_question(page, study, position, **style) for position in range(1, 5)]
        page.reload()
        assert "answered 4 of 10" in page.inner_text("main")
        page.get_by_role("button", name="Continue").click()
        seen += [answer_question(page, study, position, **style) for position in range(5, 10)]
        text = tab.wait_for_download(partial(answer_question, page, study, 10, **style))
        (answers / f"judgements-{participant}.csv").write_bytes(text)
        assert seen == dealt[["reference", "left", "right"]].to_numpy().tolist()[:9]

    score = ("study", "score", answers, "--levels", *rooms, "--metrics", "perceptual,hamming")
    assert "1 participant failed check questions: 3 (2 of 2)" in cli.run(*score).stderr
    outputs = ("--participants", tmp_path / "people.csv", "--page", tmp_path / "study.html")
    kept = cli.table(*score, "--max-failed-checks", 0, "--intervals", *outputs).set_index("metric")
    assert kept["kappa"]["hamming"] > 0.7 > cli.table(*score).set_index("metric")["kappa"]["hamming"]
    assert set(pd.read_csv(tmp_path / "people.csv")["participant"]) == {1, 2}

    page = open_page(tmp_path / "study.html").page
    assert page.locator("section h2").count() == 5
    assert page.locator("#dimensions image").count() == 4 * len(NAMES)
    assert page.locator("#dimensions image title", has_text="<b>a,b").count() == 4
    assert "1 of 3 participants" in page.inner_text("#checks")
    scores, participants = page.locator("#agreement figure").all()
    expect(scores.locator('[aria-label="rule"][stroke-width="2"] line')).to_have_count(2)
    expect(participants.locator("circle")).to_have_count(0)
    page.get_by_label("rainclouds").check()
    expect(participants.locator("circle")).to_have_count(4)

    page.get_by_label("Your label").first.fill("blocks")
    page.reload()
    expect(page.get_by_label("Your label").first).to_have_value("blocks")
    expect(page.get_by_label("Your label").last).to_have_value("")


@pytest.mark.firefox
def test_agreement_shows_a_single_participant_and_outliers(cli, open_page, tmp_path):
    kappas = {"one": [0.4], "many": [0.5, 0.51, 0.52, 0.53, 0.54, -0.3]}
    rows = [(name, "ncd", index, kappa) for name in kappas for index, kappa in enumerate(kappas[name])]
    pd.DataFrame(rows, columns=["condition", "metric", "participant", "kappa"]).to_csv(
        tmp_path / "people.csv", index=False
    )
    cli.run("study", "test", tmp_path / "people.csv", "--page", tmp_path / "study.html")
    figures = open_page(tmp_path / "study.html").page.locator("figure")
    expect(figures.filter(has_text="in many").locator("circle")).to_have_count(1)
    median = figures.filter(has_text="in one").locator('[aria-label="rule"]').last
    expect(median).to_have_css("stroke", "rgb(29, 33, 41)")
    assert median.bounding_box()["height"] > 5


def test_the_condition_image_is_not_scored_without_its_images(cli, rooms, tmp_path):
    (tmp_path / "answers.csv").write_text("reference,chosen,other,condition\nd,e,007,image\ne,d,007,image\n")
    score = ("study", "score", tmp_path / "answers.csv", "--levels", *rooms)
    assert "--images" in cli.error(*score)
    assert "--images" in cli.error(*score, "--metrics", "hamming", "--page", tmp_path / "study.html")
    assert list(cli.table(*score, "--metrics", "hamming").metric) == ["hamming"]


def test_posts_that_a_server_appended_twice_count_once(cli, rooms, tmp_path):
    header = "reference,chosen,other,participant,condition,trial,side,milliseconds\n"
    first = "d,e,007,1,pattern,1,left,900\ne,007,d,1,pattern,2,left,800\n"
    second = "d,e,007,2,pattern,1,left,700\n007,d,e,2,pattern,2,left,600\n"

    def embed(text, status=0):
        (tmp_path / "posts.csv").write_text(text)
        return cli.run("study", "embed", tmp_path / "posts.csv", "--levels", *rooms, status=status)

    expected = embed(header + first + second).stdout
    assert embed(header + first + second + first).stdout == expected
    repeated = embed(header + first + header + second + header + first)
    assert repeated.stdout == expected and "left out 2 rows" in repeated.stderr
    assert (
        "different answer of participant 1"
        in embed(header + first + "d,007,e,1,pattern,1,right,5\n", 2).stderr
    )


@pytest.fixture
def server():
    """Answers each POST with the next of `replies`: a status, or "hang". It keeps the bodies that got 204."""
    is_finished = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def reply(self, status):
            self.send_response(status)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.send_header("Location", "/moved")
            self.send_header("Content-Length", "0")
            self.end_headers()

        def do_GET(self):
            self.reply(200)

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status = server.replies.pop(0)
            if status == "hang":
                server.is_hanging.set()
                is_finished.wait()
                return
            if status == 204:
                server.bodies.append(body)
            self.reply(status)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.bodies, server.is_hanging = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        is_finished.set()
        server.shutdown()


@pytest.mark.firefox
def test_the_survey_survives_a_server_that_redirects_fails_and_hangs(cli, rooms, open_page, server, tmp_path):
    study, url = tmp_path / "study", f"http://127.0.0.1:{server.server_port}/"
    server.replies += [301, 500, "hang", 204, 204]
    cli.run("study", "design", *rooms, "--questions", 1, "--checks", 0, "--submit", url, "-o", study)
    tab = open_page(study / "survey.html", "?participant=2", server_url=url)
    page = tab.page
    page.get_by_role("button", name="Start").click()
    saved = tab.wait_for_download(partial(answer_question, page, study, 1))
    assert len(pd.read_csv(io.BytesIO(saved))) == 1
    expect(page.locator("main")).to_contain_text("redirected")
    retry = page.get_by_role("button", name="Try sending again")
    retry.click()
    expect(page.locator("main")).to_contain_text("status 500")

    page.clock.install()
    retry.click()
    assert server.is_hanging.wait(30)
    page.clock.fast_forward(15_000)
    expect(page.locator("main")).to_contain_text("did not reply within 15 seconds")
    retry.click()
    expect(page.locator("main")).to_contain_text("have been sent")
    page.reload()
    expect(page.locator("main")).to_contain_text("have been sent")
    assert server.bodies == [saved]


@pytest.mark.firefox
def test_a_second_tab_and_a_shortcut_change_no_answer(cli, rooms, open_page, tmp_path):
    study = tmp_path / "study"
    (tmp_path / "consent.txt").write_bytes(b"\xef\xbb\xbfYou agree:\r\n1. to look\r\n2. to choose\r\n")
    options = ("--questions", 2, "--checks", 0, "--introduction", tmp_path / "consent.txt")
    cli.run("study", "design", *rooms, *options, "-o", study)
    stale = open_page(study / "survey.html", "?participant=1")
    assert "\nYou agree:\n1. to look\n2. to choose\n" in stale.page.inner_text("main")
    stale.page.get_by_role("button", name="Start").click()
    expect(stale.page.locator(".keys")).to_contain_text("the Left or Right arrow key")
    for modifier in ("altKey", "ctrlKey", "metaKey"):
        stale.page.dispatch_event("main", "keydown", {"key": "ArrowLeft", modifier: True})
    assert stale.page.evaluate("localStorage.length") == 0

    tab = open_page(study / "survey.html", "?participant=1", context=stale.page.context)
    tab.page.get_by_role("button", name="Start").click()
    answer_question(tab.page, study, 1)
    finished = tab.wait_for_download(partial(answer_question, tab.page, study, 2))
    stale.page.bring_to_front()
    assert stale.wait_for_download(partial(answer_question, stale.page, study, 1, careful=False)) == finished
    expect(stale.page.locator("h1")).to_have_text("Thank you")


def test_a_sweep_counts_the_levels_in_each_range_and_tells_long_values_apart(
    cli, examples, open_page, tmp_path
):
    prompts = [
        f"a long level with {count} pipes, some enemies and a high elevation" for count in ("no", "many")
    ]
    sets = pd.DataFrame({"set": ["cliffs", "meadow"], "prompt": prompts})
    sets.to_csv(tmp_path / "prompts.csv", index=False)
    inputs = (examples / "cliffs", examples / "meadow", "--table", tmp_path / "prompts.csv")
    outputs = ("--tables", tmp_path / "tables", "--page", tmp_path / "sweep.html")
    cli.run("sweep", "join", *inputs, "--x", "enemy_compression", "--y", "density", *outputs)
    ranges = pd.read_csv(tmp_path / "tables" / "ranges.csv")
    page = open_page(tmp_path / "sweep.html").page
    captions = page.locator("figcaption p", has_text="of the cells").all_text_contents()
    assert [int(caption.split()[0]) for caption in captions] == list(ranges.levels)
    assert ranges.levels.min() < 40
    labels = page.locator("figure").first.locator('[aria-label="y-axis tick label"] text').all_text_contents()
    assert sorted(re.search(r"no|many", label)[0] for label in labels) == ["many", "no"]
