"""Each function gives what its command does."""

import numpy as np
import pandas as pd
import pytest

import levelscope as ls


@pytest.fixture
def assert_same(cli, tmp_path):
    """Holds a data frame against a command's table, byte for byte."""

    def check(frame, *arguments):
        ls.write_table(frame, tmp_path / "python.csv")
        assert (tmp_path / "python.csv").read_text() == cli.run(*arguments).stdout

    return check


def test_measure(assert_same, directory, table):
    assert_same(table, "measure", directory)
    assert_same(
        ls.measure(directory, "schaa, width", window=60, stride=30),
        "measure",
        directory,
        "--metrics",
        "schaa,width",
        "--window",
        60,
        "--stride",
        30,
    )


def test_play_and_replay(assert_same, directory, corpus, tmp_path):
    meadow = directory / "meadow"
    assert_same(ls.play(directory, time_limit=20), "play", directory, "--time-limit", 20)
    options = ("--agent", "baumgarten", "--runs", 2, "--seed", 5, "--max-nodes", 200)
    assert_same(ls.play(meadow, agent="baumgarten", runs=2, seed=5, max_nodes=200), "play", meadow, *options)

    level = corpus[-1]
    (tmp_path / "buttons").write_text(level.play().buttons)
    steps = ls.replay(level, tmp_path / "buttons")
    assert steps["status"].iloc[-1] == "win"
    assert_same(steps, "replay", meadow / f"{level.name}.txt", "--buttons", tmp_path / "buttons")


def test_pairs(assert_same, table, tmp_path):
    file = tmp_path / "metrics.csv"
    ls.write_table(table, file)
    pd.testing.assert_frame_equal(ls.read_table(file), table)
    assert_same(ls.pairs(table), "pairs", file)
    options = ("--grid", "robust", "--cell-fitness", "best", "--dependence", "information", "--bins", 5)
    assert_same(
        ls.pairs(file, grid="robust", cell_fitness="best", dependence="information", bins=5),
        "pairs",
        file,
        *options,
    )


def test_similar(assert_same, directory, corpus):
    pairs = ls.similar(corpus, metric="hamming")
    assert_same(pairs, "similar", directory, "--metric", "hamming")
    nearest = ls.similar(directory / "cliffs", directory / "meadow", metric="ncd", top=2)
    assert_same(
        nearest,
        "similar",
        directory / "cliffs",
        "--against",
        directory / "meadow",
        "--metric",
        "ncd",
        "--top",
        2,
    )
    matrix = ls.similarity_matrix(corpus, metric="hamming")
    assert np.array_equal(matrix.ravel(), pairs["similarity"])
    assert ls.similarity(corpus[3], corpus[17], metric="hamming") == matrix[3, 17]


def test_the_perceptual_metric_takes_its_inputs(assert_same, directory):
    meadow = directory / "meadow"
    assert_same(ls.similar(meadow, metric="perceptual"), "similar", meadow, "--metric", "perceptual")
    with pytest.raises(ls.Error, match="images"):
        ls.similar(meadow, metric="hamming", images=directory)


def test_embeddings_by_order_or_by_name(corpus):
    vectors = np.random.default_rng(0).normal(size=(len(corpus), 3)).astype(np.float32)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    named = pd.concat([corpus.table(), pd.DataFrame(vectors)], axis=1)[::-1]
    for embeddings in (vectors, vectors.tolist(), named):
        np.testing.assert_allclose(
            ls.similarity_matrix(corpus, embeddings=embeddings), unit @ unit.T, atol=1e-5
        )


def test_compare(assert_same, directory):
    sets, reference = directory / "cliffs", directory / "meadow"
    assert_same(ls.compare(sets, reference), "compare", sets, "--reference", reference)
    assert len(ls.compare(sets, reference, table="levels")) == 10
    assert "effect" in ls.compare(sets, reference, table="shifts")


def test_check(directory, corpus, table):
    assert ls.check(directory / "meadow", require="100% won")
    result = ls.check(corpus, require=["100% won"])
    assert not result
    assert list(result.faults["level"]) == list(table["level"][table["playability"] < 1])
    broken = ls.defects("-----\n--<--\nXXXXX", game="mario")
    assert broken[["column", "row"]].to_numpy().tolist() == [[2, 1]]


def test_report_and_render(cli, directory, tmp_path):
    cliffs, meadow = directory / "cliffs", directory / "meadow"
    cli.run("report", cliffs, "--reference", meadow, "-o", tmp_path / "command.html")
    ls.report(cliffs, meadow, output=tmp_path / "python.html")
    assert (tmp_path / "python.html").read_bytes() == (tmp_path / "command.html").read_bytes()
    cli.run("render", cliffs, "--scale", 3, "--plain", "-o", tmp_path / "command.png")
    assert ls.render(cliffs, scale=3, plain=True) == (tmp_path / "command.png").read_bytes()


def test_convert_and_draft(cli, corpus, directory, tmp_path):
    converted = ls.convert(corpus[:1], to="mario-gan", output=tmp_path / "one.npy", quiet=True)
    assert ls.Level(np.load(tmp_path / "one.npy"), game="mario-gan") == converted[0]
    assert ls.draft(directory) == cli.run("draft", directory).stdout
    assert ls.Game.parse(ls.draft(corpus, "mine")).name == "mine"


@pytest.mark.parametrize("topic", ["games", "formats", "similarities", "metrics"])
def test_list(assert_same, topic):
    assert_same(getattr(ls, f"list_{topic}")(), "list", topic)


@pytest.mark.parametrize("command", [ls.measure, ls.play, ls.report, ls.render, ls.convert])
def test_an_output_never_replaces_an_input(command, rows, tmp_path):
    file = tmp_path / "level"
    file.write_text("\n".join(rows))
    for source in (file, tmp_path, tmp_path.iterdir(), {"mine": file}):
        with pytest.raises(ls.Error, match="replace"):
            command(source, output=file, game="mario")
    assert file.read_text() == "\n".join(rows)


def coins(level):
    """Coins in the level."""
    return level.text.count("o") or None


def test_own_metrics_take_part_in_the_ranking_and_the_report(corpus):
    letters = ls.Metric("letters", lambda level: len(set(level.text)), meaning="A sentence of mine.")
    table = ls.measure(corpus, ["structure", coins, letters])
    np.testing.assert_array_equal(table["coins"], np.array([coins(level) for level in corpus], dtype=float))
    assert "letters" in ls.pairs(table)[["x", "y"]].to_numpy()
    assert ls.measure_level(corpus[0], letters) == {"letters": table["letters"][0]}

    ratings = corpus.table().assign(fun=range(len(corpus)))[::-1]
    report = ls.report(corpus, metrics=["structure", letters], join=ratings)
    assert list(report.metrics["fun"]) == list(range(len(corpus)))
    assert list(report.metrics["letters"]) == list(table["letters"])
    assert {"fun", "letters"} <= set(report.pairs[["x", "y"]].to_numpy().ravel())


def test_own_metrics_leave_the_reference_and_the_join_as_they_are(corpus):
    ratings = pd.DataFrame({"level": [f"made/{corpus[0].name}"], "fun": [2]})
    ground = {"density": lambda level: level.text.count("X")}
    assert ls.measure(corpus[0], ground)["density"].item() == corpus[0].text.count("X")

    report = ls.report({"made": corpus[:3]}, {"made": corpus[20:23]}, metrics=["width", coins], join=ratings)
    assert list(report.metrics["set"].unique()) == ["made", "made (reference)"]
    assert list(report.metrics["coins"].fillna(0)) == [
        coins(level) or 0 for level in [*corpus[:3], *corpus[20:23]]
    ]
    assert report.metrics["fun"].dropna().to_dict() == {0: 2}
    assert "All 3 won." in report.findings[0]


def test_a_faulty_own_metric_is_named(corpus):
    with pytest.raises(ZeroDivisionError):
        ls.measure(corpus, ls.Metric("ratio", lambda level: 1 / 0))
    with pytest.raises(TypeError, match="metric title gave"):
        ls.measure(corpus, ls.Metric("title", lambda level: level.name))
    with pytest.raises(ls.Error, match="no name"):
        ls.measure(corpus, lambda level: 1)
    with pytest.raises(ls.Error, match="two columns named width"):
        ls.measure(corpus, ["width", ls.Metric("width", coins)])


def test_a_notebook_shows_levels(corpus):
    assert corpus[0]._repr_png_().startswith(b"\x89PNG")
    assert ls.render(corpus[0])._repr_png_().startswith(b"\x89PNG")
