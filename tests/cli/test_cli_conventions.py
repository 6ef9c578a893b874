"""What holds for every command: help, usage errors, pipes, full disks and Ctrl-C."""

import functools
import os
import pty
import re
import signal
import subprocess
import time

import pytest


def commands_under(cli, *words):
    """Every command that does something, as a tuple of words."""
    section = cli.run(*words, "--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    names = re.findall(r"^  (\S+)", section, flags=re.MULTILINE)
    return [found for name in names for found in commands_under(cli, *words, name)] or [words]


def test_every_help_has_examples_that_use_only_its_own_options(cli):
    commands = commands_under(cli)
    assert {("report",), ("study", "embed"), ("generate", "ga")} <= set(commands)
    for words in commands:
        options, _, examples = cli.run(*words, "--help").stdout.partition("Examples:")
        own = [line for line in examples.splitlines() if line.startswith(f"  levelscope {' '.join(words)}")]
        assert own, words
        for line in own:
            for option in re.findall(r" (--[a-z-]+)", line.partition(" -- ")[0]):
                assert option in options, (words, option)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give one of the commands report, measure"),
        (["mesure"], "there is no command 'mesure'"),
        (["measure"], "PATH is required; see `levelscope measure --help`"),
        (
            ["measure", ".", "--metric", "width"],
            "names are --metrics,",
        ),
        (["report", ".", "--titel", "x"], "are --title,"),
        (["measure", ".", "-o", "a.csv", "-o", "b.csv"], "--output is given 2 times"),
        (["report", ".", "-o", "metrics.csv"], "end the name in .html"),
        (
            ["compare", "new", "--reference", "old/1.txt", "old/2.txt"],
            "whether 'old/2.txt' belongs to --reference",
        ),
        (["measure", ".", "--seed", "-1"], "--seed: expected a whole number from 0 up, not '-1'"),
        (["measure", ".", "--threads", "9999"], "from 0 to 1024"),
        (["pairs", "t.csv", "--grid", "wide"], "choose from full, robust"),
        (["measure", ".", "-o", "absent/table.csv"], "there is no directory 'absent'"),
        (["measure", ".", "-o", "."], "is a directory"),
    ],
)
def test_usage_errors_name_the_cause(cli, tmp_path, arguments, message):
    assert message in cli.error(*arguments, cwd=tmp_path)


def test_help_is_also_a_command_and_groups_the_options(cli):
    text = cli.run("help", "report").stdout
    assert text == cli.run("report", "--help").stdout
    assert "--time-limit" in text.partition("Playing:")[2].partition("\n\n")[0]


def test_paths_may_follow_the_reference_if_none_came_before(cli, examples):
    table = cli.table(
        "compare", "--reference", examples / "meadow", examples / "cliffs", examples / "fortress"
    )
    assert list(table["set"]) == ["cliffs", "fortress"]


def test_a_dash_is_standard_input_or_output(cli, examples, tmp_path):
    metrics = cli.run("measure", examples, "--metrics", "density,leniency").stdout
    assert list(cli.table("pairs", "-", input=metrics)["x"]) == ["density"]
    assert "</html>" in cli.run("report", examples / "meadow", "-o", "-", cwd=tmp_path).stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_by_name_is_appended_to(cli, examples, tmp_path, name):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as appending:
        subprocess.run(
            [cli.path, "measure", examples, "--metrics", "width", "-o", name], stdout=appending, check=True
        )
    assert log.read_text().startswith("earlier\nset,level,width\n")


def test_a_full_disk_is_an_error(cli, examples):
    arguments = ["measure", examples, "--metrics", "structure", "--quiet"]
    assert "No space left" in cli.error(*arguments, "-o", "/dev/full")
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [cli.path, *arguments], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert result.returncode == 2
    assert "standard output cannot be written" in result.stderr


def test_a_closed_pipe_ends_the_program_silently(cli, examples):
    command = [cli.path, "similar", examples, "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"a,b,similarity\n"
        process.stdout.close()
        assert process.wait() == -signal.SIGPIPE
        assert process.stderr.read() == b""


TERMINATION_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def start_with_default_handler(signal_number, command, **options):
    """A background job inherits SIGINT as ignored, and one under nohup inherits SIGHUP as ignored."""
    restore_default = functools.partial(signal.signal, signal_number, signal.SIG_DFL)
    return subprocess.Popen(command, preexec_fn=restore_default, **options)


def signal_once_directory_changes(signal_number, command, directory, **options):
    entries = set(directory.iterdir())
    with start_with_default_handler(signal_number, command, **options) as process:
        while process.poll() is None and set(directory.iterdir()) == entries:
            time.sleep(0.005)
        process.send_signal(signal_number)
        assert process.wait() == -signal_number
    assert set(directory.iterdir()) == entries


@pytest.mark.parametrize("signal_number", TERMINATION_SIGNALS)
def test_a_signal_leaves_no_file(cli, examples, tmp_path, signal_number):
    command = [
        cli.path,
        "play",
        examples,
        "--agent",
        "baumgarten",
        "--runs",
        "50",
        "-o",
        tmp_path / "table.csv",
    ]
    with start_with_default_handler(signal_number, command, stderr=subprocess.PIPE) as process:
        assert b"inferred the game" in process.stderr.readline()
        process.send_signal(signal_number)
        assert process.wait() == -signal_number
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("signal_number", TERMINATION_SIGNALS)
def test_a_signal_while_replacing_levels_keeps_the_earlier_ones(cli, examples, tmp_path, signal_number):
    arguments = ["generate", "markov", "--train", examples, "--width", "20", "-o", tmp_path, "--quiet"]
    cli.run(*arguments, "-n", "3")
    signal_once_directory_changes(signal_number, [cli.path, *arguments, "-n", "50000", "--replace"], tmp_path)


@pytest.mark.parametrize("signal_number", TERMINATION_SIGNALS)
def test_a_signal_during_convert_leaves_no_temporary_directory(cli, tmp_path, signal_number):
    (tmp_path / "many.txt").write_text("ab\nba\n\n" * 50_000)
    command = [cli.path, "convert", tmp_path / "many.txt", "--game", "generic", "-o", tmp_path / "output"]
    signal_once_directory_changes(signal_number, command, tmp_path)


def test_a_signal_during_a_sweep_leaves_no_temporary_directory(cli, tmp_path):
    command = [cli.path, "sweep", "command", "--param", "time=60,61", "--", "sleep", "{time}"]
    signal_once_directory_changes(
        signal.SIGTERM, command, tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    )


def test_a_terminal_gets_an_aligned_summary(cli, examples):
    screen, terminal = pty.openpty()
    subprocess.run(
        [cli.path, "measure", examples, "--metrics", "width", "--quiet"], stdout=terminal, check=True
    )
    os.close(terminal)
    with open(screen) as text:
        lines = [text.readline() for _ in range(42)]
    assert lines[:2] == ["set     level      width\n", "cliffs  cliffs-01    120\n"]
    assert lines[-1].startswith("The first 40 of 120 rows.")
