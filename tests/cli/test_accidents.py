"""Odd terminals, locales and limits, each in a process of its own."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.places import ANALYZER, INPUTS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sets up POSIX surroundings")


def run(*words, before="", **environment):
    program = [sys.executable, "-c", f"{before}\nfrom analyzer.cli import main; main()"]
    return subprocess.run(
        [*program, *words], capture_output=True, env=os.environ | environment, timeout=300
    )


@pytest.mark.parametrize(
    "environment",
    [
        {
            "LC_ALL": "C",
            "PYTHONUTF8": "0",
            "PYTHONCOERCECLOCALE": "0",
            "MPLBACKEND": "TkAgg",
            "DISPLAY": "",
        },
        {"PYTHONIOENCODING": "cp932", "COLUMNS": "30", "NO_COLOR": "1"},
    ],
    ids=["C locale and no display", "narrow CP932 console"],
)
def test_a_report_on_a_deck_with_a_japanese_path(cli, environment):
    cli("deck --out", "私の カード/deck é.csv")
    words = [
        "sweep",
        "unchibasami",
        "--vary",
        "doubles=2,0",
        "--games",
        "9",
        "--title",
        "上級é",
        "--deck",
    ]
    ran = run(*words, "私の カード/deck é.csv", "--out", "結果 1", **environment)
    assert (ran.returncode, b"Traceback" in ran.stderr, b"\x1b" in ran.stdout) == (0, False, False)
    assert "<h1>上級é</h1>" in Path("結果 1/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "words",
    [
        "replay three-line --count 500",
        "replay three-line --count 500 --json",
        "rules three-line",
        "deck",
    ],
)
def test_a_pipe_that_is_closed_early(words):
    with subprocess.Popen(
        [*ANALYZER, *words.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        complaints = process.stderr.read()
    assert (b"Traceback" in complaints, b"Broken" in complaints, process.returncode in (0, 1)) == (
        False,
        False,
        True,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize(
    "words",
    [
        "simulate unchibasami --deck /dev/zero",
        "simulate unchibasami --deck huge.csv",
        "simulate unchibasami --games 9e99",
        "sweep unchibasami --vary doubles=0..9999 --vary toilets=0..9999 --vary players=2..5",
    ],
)
def test_a_refusal_past_a_limit_is_quick_and_small(words):
    Path("huge.csv").write_text("kind,value,count\n" + "poop,1,128\n" * 400_000)
    caps = (
        "import resource as r; r.setrlimit(r.RLIMIT_DATA, (2**30,) * 2); "
        "r.setrlimit(r.RLIMIT_CPU, (30, 30))"
    )
    ran = run(*words.split(), before=caps, OPENBLAS_NUM_THREADS="1")
    assert (ran.returncode, ran.stderr.count(b"\n")) == (2, 1)


def test_nothing_needs_fork_or_a_posix_module():
    before = "import os, sys; del os.fork, os.sched_getaffinity; sys.modules['resource'] = None"
    assert (
        run("simulate", "unchibasami", "--games", "9", "--out", "run", before=before).returncode
        == 0
    )


ENDLESS = """
def endless(view):
    if view.memory[0] == 0:
        print("playing")
    while view.pot < 9999:
        view.memory[0] += 1
    return 0
"""


@pytest.mark.parametrize(
    "command",
    ["replay", "sweep --vary doubles=1,2 --dry-run", "simulate --scheduler local --workers 1"],
)
def test_ctrl_c_ends_a_game_that_never_would(command):
    Path("mine.py").write_text(ENDLESS)
    words = [*ANALYZER, *command.split(), "unchibasami", "--strategy", "mine.py:endless"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "start_new_session": True}
    with subprocess.Popen(
        words, env=os.environ | {"PYTHONUNBUFFERED": "1"}, text=True, **options
    ) as process:
        try:
            assert any("playing" in line for line in process.stdout)
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
            rest = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert (process.returncode, "Interrupted." in rest, "Traceback" in rest) == (130, True, False)


# The stuck games keep the cores busy for as long as they are waited for.
IMPATIENT = "from analyzer.engine import threads; threads._SECONDS_FOR_EARLIER_CHUNKS = 0.2\n"


# With seed 1 the first game raises. With seed 0 it never ends, and a later one raises.
@pytest.mark.parametrize("words", ["--seed 1", "--seed 0", "--seed 1 --scheduler local"])
def test_an_error_ends_the_process_while_another_game_is_stuck(words):
    strategy = f"{INPUTS}/strategies/raise_then_loop.py:f"
    command = "simulate", "unchibasami", "--workers", "3", "--strategy", strategy
    ran = run(*command, *words.split(), before=IMPATIENT)
    assert (ran.returncode, b"bug one" in ran.stderr.splitlines()[-1]) == (2, True)


def test_it_ends_a_script_too():
    script = f"import analyzer, sys\n{IMPATIENT}"
    script += "analyzer.simulate('unchibasami', strategy=sys.argv[1], seed=1, workers=8)"
    words = [sys.executable, "-c", script, f"{INPUTS}/strategies/raise_then_loop.py:f"]
    ran = subprocess.run(words, capture_output=True, timeout=300)
    assert (ran.returncode, b"bug one" in ran.stderr.splitlines()[-1]) == (1, True)


@pytest.mark.parametrize(
    ("module", "action"),
    [
        ("typer", "interrupt()"),
        ("analyzer.api", "interrupt()"),
        ("numba", "interrupt()"),
        ("numba", "as_another_error()"),
        ("numba", "InFinaliser()"),
    ],
)
def test_ctrl_c_while_a_module_is_imported(module, action):
    program = f"""
import runpy, signal, sys
def interrupt(*_):
    signal.raise_signal(signal.SIGINT)
def as_another_error():
    try:
        interrupt()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None
class InFinaliser:
    __del__ = interrupt
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            {action}
sys.meta_path.insert(0, Finder())
runpy.run_module("analyzer", run_name="__main__")
"""
    words = [sys.executable, "-c", program, "simulate", "unchibasami", "--games", "9"]
    ran = subprocess.run(words, capture_output=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (130, b"", b"Interrupted.\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "words",
    ["--help", "deck", "rules three-line --json", "replay unchibasami", "simulate unchibasami"],
)
def test_a_full_standard_output(words):
    with Path("/dev/full").open("wb") as full:
        ran = subprocess.run([*ANALYZER, *words.split()], stdout=full, stderr=subprocess.PIPE)
    message = b"Error: cannot write to standard output: No space left on device."
    assert (ran.returncode, ran.stderr.splitlines()[-1]) == (1, message)
    assert b"Traceback" not in ran.stderr


def test_control_characters_are_written_out_wherever_they_are_shown(cli):
    odd = "a\x1b[2J\x07\x9b\x0c\uffffb"
    cli("deck --out", f"{odd}.csv")
    Path(f"{odd}.toml").write_text("[weights]")
    table = "--deck", f"{odd}.csv", "--strategy", f"{odd}.toml", "--strategy", "novice"
    results = [
        cli("sweep unchibasami --vary doubles=2,0 --games 9 --out run --title", odd, *table),
        cli("simulate unchibasami --games 9", *table, "--out", odd),
        cli("replay unchibasami", *table),
        cli("deck", f"{odd}.csv"),
        cli("deck", f"{odd}.missing"),
    ]
    pictures = list(Path().glob("*/*.svg"))
    pages = [path.read_text("utf-8") for path in Path().glob("*/report.html")]
    for text in [*(each.output for each in results), *pages]:
        assert r"a\x1b[2J\x07" in text
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)
    assert len([ElementTree.parse(path) for path in pictures]) > 4
