"""Odd terminals, locales and limits, each in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.places import ANALYZER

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
