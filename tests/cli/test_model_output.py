"""Grids as language models write them: each wrapping gives the same level, or a malformed sample."""

import csv
import json
import textwrap

import pytest

GRIDS = {
    "maze": ["#########", "#S..#...#", "#.#.#.#.#", "#.#...#G#", "#########"],
    "mario": ["------------", "----SQS-----", "--------<>--", "---E----[]--", "XXXXXXXXXXXX"],
    "sokoban": ["#######", "#  .  #", "# $ # #", "#  @  #", "#######"],
    "gvgai-zelda": ["wwwwwwww", "wA..w.gw", "w.+.w..w", "w...2..w", "wwwwwwww"],
}
LEGEND = "Legend:\n- `#` = wall\n- `.` = floor\n- S: start\n"


def format_rows(rows, pattern="{row}", separator=""):
    return "\n".join(
        pattern.format(row=separator.join(row), index=index, number=index + 1)
        for index, row in enumerate(rows)
    )


def format_table(rows):
    header = "| " + " | ".join(map(str, range(len(rows[0])))) + " |\n" + "|---" * len(rows[0]) + "|\n"
    return header + format_rows(rows, "| {row} |", " | ")


WRAPPINGS = {
    "fence": lambda rows: f"Sure! Here is a level:\n\n```text\n{format_rows(rows)}\n```\n\n{LEGEND}",
    "adjacent chatter": lambda rows: f"Here it is:\n{format_rows(rows)}\nI hope that you like it!",
    "words of the grid's width": lambda rows: (
        f"{'Unquestionably'[: len(rows[0]) - 1]}!\n{format_rows(rows)}\n{'Accomplished'[: len(rows[0]) - 1]}."
    ),
    "markdown": lambda rows: (
        f"## Level 1\n**The cave**\n\n{format_rows(rows)}\n### Legend\n\n---\n1. Go right."
    ),
    "other language": lambda rows: f"这是一个新的关卡。\n请看下面的地图\n\n{format_rows(rows)}\n希望你喜欢",
    "tags": lambda rows: f"<level>\n{format_rows(rows)}\n</level>",
    "tags on the rows": lambda rows: f"<level>{format_rows(rows)}</level>",
    "text on the first row": lambda rows: f"Here is the level: {format_rows(rows)}",
    "stop word": lambda rows: f" {format_rows(rows)} END",
    "stop word after a full stop": lambda rows: f" {format_rows(rows)}. END",
    "stop word without a space": lambda rows: f"{format_rows(rows)}STOP",
    "stop word on a line": lambda rows: f"{format_rows(rows)}\nEND",
    "stop token": lambda rows: f"{format_rows(rows)}<|endoftext|><|endoftext|>",
    "end of sequence": lambda rows: f"{format_rows(rows)}</s>",
    "fence on the last row": lambda rows: f"```\n{format_rows(rows)}```",
    "indent": lambda rows: "The level:\n\n" + format_rows(rows, "    {row}"),
    "indent alone": lambda rows: format_rows(rows, "  {row}"),
    "tab indent": lambda rows: format_rows(rows, "\t{row}"),
    "stripped indent": lambda rows: format_rows(rows, "    {row}").strip(),
    "hard line breaks": lambda rows: format_rows(rows, "{row}  "),
    "double spacing": lambda rows: "The level:\n\n" + format_rows(rows, "{row}\n"),
    "path after it": lambda rows: (
        f"{format_rows(rows)}\n\nThe path:\n(7,7)\n(7,8)\n(8,8)\n\n1. Z\n2. V\n3. V"
    ),
    "code after it": lambda rows: f"```\n{format_rows(rows)}\n```\n```python\nq = 7\nz = 8\n```",
    "rule after it": lambda rows: f"{format_rows(rows)}\n---\nThat is all.",
    "comment": lambda rows: format_rows(rows, "// {row}"),
    "block quote": lambda rows: format_rows(rows, "> {row}"),
    "row numbers": lambda rows: format_rows(rows, "Row {number}: {row}"),
    "row and column numbers": lambda rows: (
        f"  {'012345678901'[: len(rows[0])]}\n" + format_rows(rows, "{index} {row}")
    ),
    "annotations": lambda rows: format_rows(rows, "{row}  // row number {number}"),
    "spaces": lambda rows: format_rows(rows, separator=" "),
    "spaces with text": lambda rows: "Level:\n" + format_rows(rows, "  {row}", " ") + " END",
    "commas": lambda rows: format_rows(rows, separator=","),
    "commas and spaces": lambda rows: format_rows(rows, separator=", "),
    "markdown table": format_table,
    "python list": lambda rows: "```python\nlevel = [\n" + format_rows(rows, "    '{row}',") + "\n]\n```",
    "python string": lambda rows: f'```python\nlevel = """\n{format_rows(rows)}\n"""\nprint(level)\n```',
    "python string on the rows": lambda rows: f'level = """{format_rows(rows)}"""',
    "c array": lambda rows: "const char *map[] = {\n" + format_rows(rows, '  "{row}\\n",') + "\n};",
    "lists of cells": lambda rows: "grid = [\n" + "".join(f"  {list(row)},\n" for row in rows) + "]",
    "json": lambda rows: f"Done.\n```json\n{json.dumps({'name': 'Cave', 'level': rows}, indent=2)}\n```",
    "json on a line": lambda rows: f"```json\n{json.dumps({'map': format_rows(rows)})}\n```",
}


@pytest.fixture
def read_grids(cli, tmp_path):
    """The rows of each level that the program reads from a path."""

    def read(path, *options):
        output = tmp_path / "read.txt"
        cli.run("convert", path, *options, "--replace", "-o", output)
        blocks = output.read_text().removesuffix("\n").split("\n\n")
        return [[row for row in block.split("\n") if not row.startswith("; ")] for block in blocks]

    return read


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize("is_game_named", [False, True])
@pytest.mark.parametrize("container", ["files", "jsonl", "csv"])
@pytest.mark.parametrize("game", GRIDS)
def test_every_wrapping_gives_the_same_level(read_grids, tmp_path, game, container, is_game_named):
    answers = [wrap(GRIDS[game]) for wrap in WRAPPINGS.values()]
    directory = tmp_path / "answers"
    directory.mkdir()
    if container == "files":
        for index, answer in enumerate(answers):
            (directory / f"{index:02}.md").write_text(answer)
    elif container == "jsonl":
        write_records(
            directory / "run.jsonl", [{"prompt": "A level:", "completion": text} for text in answers]
        )
    else:
        with (directory / "run.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("seed", "answer"), *enumerate(answers)])
    grids = read_grids(directory, "--game", game if is_game_named else "generic")
    assert {name: grid for name, grid in zip(WRAPPINGS, grids, strict=True) if grid != GRIDS[game]} == {}


MAZE = format_rows(GRIDS["maze"])
EXAMPLE = "#####\n#S.G#\n#####"
RECORDS = {
    "chat": {
        "messages": [
            {"role": "system", "content": f"Like this:\n{EXAMPLE}"},
            {"role": "assistant", "content": "What size?"},
            {"role": "user", "content": f"Larger than\n{EXAMPLE}"},
            {"role": "assistant", "content": [{"type": "text", "text": MAZE}]},
        ]
    },
    "sharegpt": {"conversations": [{"from": "human", "value": EXAMPLE}, {"from": "gpt", "value": MAZE}]},
    "alpaca": {"instruction": "Enlarge it.", "input": EXAMPLE, "output": MAZE},
    "echoed prompt": {"prompt": f"{EXAMPLE}\n\n", "generated_text": f"{EXAMPLE}\n\n{MAZE}"},
    "reasoning": {"response": f"<think>\nA first try:\n{EXAMPLE}\n</think>\n{MAZE}"},
    "few shots": {"messages": [{"role": "assistant", "content": EXAMPLE}], "response": MAZE},
    "batch response": {
        "custom_id": "a",
        "response": {"body": {"choices": [{"index": 0, "message": {"role": "assistant", "content": MAZE}}]}},
    },
    "content blocks": {
        "role": "assistant",
        "content": [{"type": "thinking", "thinking": EXAMPLE}, {"type": "text", "text": MAZE}],
    },
    "candidates": {"candidates": [{"content": {"role": "model", "parts": [{"text": MAZE}]}}]},
    "reference": {"reference_level": EXAMPLE, "sample": MAZE},
    "list after a label": {"output": f"Here it is:\nrows = {GRIDS['maze']}"},
    "escaped lines": {"level": MAZE.replace("\n", "\\n")},
    "flat string": {"n_rows": 5, "n_cols": 9, "level": MAZE.replace("\n", "")},
    "flat list": {"shape": [5, 9], "tile_size": 16, "cells": list(MAZE.replace("\n", ""))},
    "spaced rows": {"level": [" ".join(row) for row in GRIDS["maze"]]},
}


@pytest.mark.parametrize("kind", RECORDS)
def test_a_record_gives_its_answer_and_never_its_example(read_grids, tmp_path, kind):
    assert read_grids(write_records(tmp_path / "run.jsonl", [RECORDS[kind]] * 2)) == [GRIDS["maze"]] * 2


def test_a_transcript_is_a_file_too(read_grids, tmp_path):
    (tmp_path / "chat.json").write_text(json.dumps(RECORDS["chat"]["messages"], indent=2))
    assert read_grids(tmp_path / "chat.json") == [GRIDS["maze"]]


FAILURES = {
    "refusal": {"prompt": EXAMPLE, "completion": "I cannot help with that."},
    "long refusal": {"completion": "I am sorry.\nThat is something which I cannot do."},
    "empty": {"completion": ""},
    "null": {"completion": None, "example": EXAMPLE},
    "error": {"error": "timeout"},
    "truncated row": {"completion": MAZE[:-6]},
    "token limit": {"completion": MAZE[:-10], "finish_reason": "length"},
    "omitted rows": {"completion": MAZE.replace("#.#.#.#.#", "... (and so on for the other rows)")},
    "unfinished reasoning": {"completion": f"<think>\n{EXAMPLE}\n"},
}


@pytest.mark.parametrize("index", [0, 1, 2])
@pytest.mark.parametrize("kind", FAILURES)
def test_a_failed_sample_is_named_and_fails_alone(cli, tmp_path, kind, index):
    records = [{"completion": MAZE}] * 2
    records.insert(index, FAILURES[kind])
    path = write_records(tmp_path / "run.jsonl", records)
    assert f"run.jsonl:{index + 1}: run#{index + 1}: " in cli.error("measure", path)
    expected = [f"run#{number + 1}" for number in range(3) if number != index]
    assert cli.table("measure", path, "--skip-bad").level.tolist() == expected


@pytest.mark.parametrize("size", [5, 20, 40, -1])
def test_a_truncated_line_of_json_fails_alone(cli, tmp_path, size):
    line = json.dumps({"seed": [1, 2], "level": MAZE})
    (tmp_path / "run.jsonl").write_text("\n".join([line, line[:size], line, line[:size]]))
    assert cli.table("measure", tmp_path / "run.jsonl", "--skip-bad").level.tolist() == ["run#1", "run#3"]


@pytest.mark.parametrize("names", [("s1", "s2", "s3"), ("cave", "sky", "sea")])
def test_a_failed_sample_among_samples_by_name_is_not_lost(cli, tmp_path, names):
    (tmp_path / "run.json").write_text(
        json.dumps(dict(zip(names, [MAZE, "I cannot do that.", MAZE], strict=True)))
    )
    assert "run#2: not a level" in cli.error("measure", tmp_path / "run.json")


def test_a_refusal_named_like_the_levels_is_a_failed_sample(cli, tmp_path):
    for name, text in {
        "s_1.txt": MAZE,
        "s_2.txt": "I cannot do that.",
        "ideas.txt": "Try more seeds.",
    }.items():
        (tmp_path / name).write_text(text)
    message = cli.error("measure", tmp_path)
    assert "s_2.txt: not a level but text without a grid" in message
    assert "ideas.txt" not in message


def test_fields_become_columns(cli, tmp_path):
    records = [
        {"seed": 1, "level": MAZE, "width": 3, "settings": {"temperature": 0.7}},
        {"seed": "b", "level": MAZE, "prompt": "=many pipes", "is_greedy": True},
    ]
    path = write_records(tmp_path / "run.jsonl", records)
    assert cli.run("measure", path, "--metrics", "width").stdout.splitlines() == [
        "set,level,width,seed,record_width,settings.temperature,prompt,is_greedy",
        "run,run#1,9,1,3,0.7,,",
        "run,run#2,9,b,,,'=many pipes,1",
    ]
    assert cli.table("play", path).seed.tolist() == ["1", "b"]


def test_a_chat_gives_its_prompt(cli, tmp_path):
    path = write_records(tmp_path / "run.jsonl", [RECORDS["chat"]])
    assert cli.table("measure", path).prompt.tolist() == [f"Larger than\n{EXAMPLE}"]


def test_measure_joins_a_table(cli, tmp_path):
    path = write_records(tmp_path / "run.jsonl", [{"level": MAZE}] * 2)
    (tmp_path / "ratings.csv").write_text("level,rating\nrun#2,5\nrun#1,3\n")
    table = cli.table("measure", path, "--metrics", "width", "--join", tmp_path / "ratings.csv")
    assert table.rating.tolist() == [3, 5]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("#########\nS.......#\n########\nG.......#\n#########\n", "unwinnable"),
        ("#########\nS........\n########\nG........\n#########\n", "undecided"),
        ("#########\nS........\n#########.\nG........\n#########\n", "undecided"),
        ("#########\nS........\n##########\nG........\n#########\n", "unwinnable"),
        ("#########\nS        \n########\nG        \n#########\n", "undecided"),
        ("#########\nS.......G\n########\n#########\n", "won"),
    ],
)
def test_no_verdict_rests_on_a_guessed_cell(cli, tmp_path, text, verdict):
    (tmp_path / "a.txt").write_text(text)
    assert cli.table("play", tmp_path / "a.txt", "--game", "maze").verdict.tolist() == [verdict]


@pytest.mark.parametrize(
    "text", [MAZE[:-1], MAZE + "#", MAZE + " END", "Here:\n" + MAZE, textwrap.indent(MAZE, " ")]
)
def test_strict_refuses_each_repair(cli, tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert cli.table("measure", tmp_path / "a.txt", "--metrics", "width").width.tolist() == [9]
    assert "--strict refuses" in cli.error("measure", tmp_path / "a.txt", "--strict")


def test_strict_accepts_the_formats_own_lines(cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"; a cave\n{MAZE}\n\n; 2\n{MAZE}\n")
    assert len(cli.table("measure", tmp_path / "a.txt", "--strict")) == 2


def test_dropped_lines_are_counted(cli, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(f"Here it is:\n```\n{MAZE}\n```\n\nHave fun with it.\n")
    assert "a.txt and 1 other file: dropped 8 lines of text" in cli.run("measure", tmp_path).stderr


@pytest.mark.parametrize("bad_run", ["seed1", "seed2", "seed3"])
def test_a_run_of_only_malformed_samples_counts_against_its_method(cli, examples, tmp_path, bad_run):
    level = (examples / "meadow/meadow-01.txt").read_text()
    for run in ("seed1", "seed2", "seed3"):
        (tmp_path / "runs/model" / run).mkdir(parents=True)
        record = json.dumps({"completion": "I cannot help with that." if run == bad_run else level})
        (tmp_path / "runs/model" / run / "samples.jsonl").write_text(f"{record}\n" * 2)
    arguments = tmp_path / "runs", "--skip-bad", "--game", "mario"
    summary = cli.table("summarize", *arguments).set_index("metric")
    assert summary.loc["well_formed", "mean"] == pytest.approx(2 / 3)
    assert cli.table("compare", *arguments)["set"].str[-5:].tolist() == ["seed1", "seed2", "seed3"]
    for command in ("measure", "play"):
        assert len(cli.table(command, *arguments)) == 4
    cli.run("similar", *arguments)
    cli.run("render", *arguments, "-o", tmp_path / "sheet.png")
    cli.run("report", *arguments, "-o", tmp_path / "report.html")
    cli.run("convert", *arguments, "-o", tmp_path / "converted")
