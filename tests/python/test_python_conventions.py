"""How calls behave beside other Python code: imports, threads, Ctrl-C, progress, streaming, and the stubs."""

import ast
import functools
import importlib
import inspect
import itertools
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import levelscope as ls

PACKAGE = Path(ls.__file__).resolve().parent
# Minutes of work on `many`, if nothing stopped it.
ENDLESS = {"agent": "baumgarten", "runs": 3, "max_nodes": 200}


@pytest.fixture(scope="module")
def many(corpus):
    return corpus[[29] * 20_000]


def test_importing_loads_no_heavy_package():
    code = "import sys, levelscope; print(*{'numpy', 'pandas', 'matplotlib'} & sys.modules.keys())"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=Path(ls.__file__).parents[1]).strip() == b""
    )


def test_another_thread_runs_during_a_call_and_ctrl_c_stops_it(many, request):
    # A background job inherits SIGINT as ignored, and Python then installs no handler.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(functools.partial(signal.signal, signal.SIGINT, previous_handler))
    # With this interval, the other thread gets the GIL only if the call gives it up.
    request.addfinalizer(functools.partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(1000)
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    reports = []

    def progress(task, done, total):
        reports.append((done, total))
        started.set()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        ls.play(many, progress=progress, **ENDLESS)
    assert all(done < total == len(many) for done, total in reports)


def test_long_work_draws_a_bar(many, monkeypatch, capsys):
    write = sys.stderr.write

    def write_then_stop(text):
        write(text)
        if " of 20,000" in text:
            raise KeyboardInterrupt

    monkeypatch.setattr(sys.stderr, "write", write_then_stop)
    with pytest.raises(KeyboardInterrupt):
        ls.play(many, progress=True, **ENDLESS)
    assert "Playing [" in capsys.readouterr().err


def test_threads_change_nothing(corpus, table):
    for threads in (1, 3):
        pd.testing.assert_frame_equal(ls.measure(corpus, threads=threads), table)


def test_batches_hold_the_levels_in_order(directory, table, tmp_path):
    batches = list(ls.batches(directory, 7))
    assert [len(batch) for batch in batches] == [7, 7, 7, 7, 2]
    pd.testing.assert_frame_equal(pd.concat(map(ls.measure, batches), ignore_index=True), table)
    assert ls.measure(directory, output=tmp_path / "metrics.json") is None
    pd.testing.assert_frame_equal(ls.read_table(tmp_path / "metrics.json"), table)


def test_batches_of_an_endless_generator():
    endless = (np.ones((1, width), dtype=int) for width in itertools.count(1))
    second = next(itertools.islice(ls.batches(endless, 3, game="generic"), 1, None))
    assert [(level.name, level.width) for level in second] == [("3", 4), ("4", 5), ("5", 6)]


def test_a_stream_is_read_as_one_game():
    def stream(*rows):
        return (f"----------\n{row}\nXXXXXXXXXX\n" for row in rows)

    first, second = ls.batches(stream("--P--C----", "---S---S--"), 1)
    assert first[0].game == second[0].game == ls.Game("mario-schaa")
    with pytest.raises(ls.Error, match=r"mario-schaa, which lacks the symbol 'Q'.*game="):
        list(ls.batches(stream("--P--C----", "--Q--g----"), 1))
    levels = [ls.Level(["-X"], game=game) for game in ("mario", "generic")]
    with pytest.raises(ls.Error, match="later ones are of generic"):
        list(ls.batches(iter(levels), 1))


def test_batches_pass_errors_on_and_end_their_reader(directory, tmp_path):
    with pytest.raises(ls.Error):
        next(ls.batches(tmp_path))
    abandoned = ls.batches(directory, 1)
    next(abandoned)
    (reader,) = (thread for thread in threading.enumerate() if thread.name == "levelscope reader")
    del abandoned
    assert not reader.is_alive()
    left_open = f"import levelscope; batches = levelscope.batches({str(directory)!r}, 1); next(batches)"
    subprocess.run([sys.executable, "-c", left_open], cwd=Path(ls.__file__).parents[1], check=True)


def test_everything_public_has_a_docstring():
    for module in (ls, ls.plot):
        for name in set(module.__all__) - {"__version__"}:
            item = getattr(module, name)
            assert item.__doc__, name
            for member in vars(item).values() if inspect.isclass(item) else ():
                if isinstance(member, property):
                    assert member.__doc__, name


def assert_stubs_match(nodes, native):
    declared = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    public = {name for name in vars(native) if not name.startswith("_")}
    assert public == {name for name in declared if not name.startswith("_")}, native
    for name, node in declared.items():
        bound = vars(native)[name]
        if isinstance(node, ast.ClassDef):
            assert_stubs_match(node.body, bound)
        elif isinstance(bound, property):
            assert node.decorator_list, name
        else:
            signature = bound.__nb_signature__[0][0].replace("::", "_").replace("\\", "")
            arguments = ast.parse(signature.rsplit(" -> ")[0] + ": ...").body[0].args
            assert len(arguments.posonlyargs + arguments.args) == len(
                node.args.posonlyargs + node.args.args
            ), name


@pytest.mark.parametrize("name", [name for name, value in vars(ls._core).items() if inspect.ismodule(value)])
def test_the_stubs_describe_the_extension(name):
    stubs = ast.parse((PACKAGE / "_core" / f"{name}.pyi").read_text())
    assert_stubs_match(stubs.body, importlib.import_module(f"levelscope._core.{name}"))


def test_the_wheel_has_the_librarys_version():
    assert f'\nversion = "{ls.__version__}"' in (PACKAGE.parents[1] / "pyproject.toml").read_text()
