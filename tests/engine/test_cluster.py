"""A real Dask scheduler and worker processes, on loopback, in folders of their own."""

import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import analyzer
from analyzer.common.errors import RunError
from analyzer.engine import cluster
from analyzer.engine.progress import WATCHER, Watcher
from tests.game_files.test_table_data import CARDS, SHOP
from tests.support.places import ANALYZER, INPUTS, ROOT

distributed = pytest.importorskip("distributed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def start(tmp_path):
    """Start a scheduler, or a worker of it. `python -m` imports first from its folder."""
    address, elsewhere = f"tcp://127.0.0.1:{free_port()}", tmp_path / "elsewhere"
    elsewhere.mkdir()
    with ExitStack() as stack:

        def start(program):
            words = {
                "scheduler": ["--host", address],
                "worker": [address, "--host", "127.0.0.1", "--no-nanny", "--nthreads", "1"],
            }[program]
            local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *words, *local]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        def start_all(workers):
            processes = [start("scheduler"), *(start("worker") for _ in range(workers))]
            with distributed.Client(address, timeout=120, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=120)
            return address, *processes

        yield start_all


def test_own_files_reach_the_workers_and_losing_one_changes_nothing(start):
    address, _, *workers = start(2)
    shutil.copy(INPUTS / "deck.csv", ".")
    shutil.copy(ROOT / "examples" / "unchibasami.py", "mine.py")
    Path("mine.toml").write_text("[weights]\ncaution = 7")
    arguments = {"deck": "deck.csv", "strategy": ["mine.py:picky", "mine.toml"], "games": 600_000}
    expected = analyzer.simulate("unchibasami", **arguments).document

    class Saboteur(Watcher):
        games = 0

        def played(self, games):
            self.games += games
            if self.games > 100_000:
                workers[0].kill()

    token = WATCHER.set(Saboteur())
    try:
        found = analyzer.simulate("unchibasami", **arguments, scheduler=address).document
    finally:
        WATCHER.reset(token)
    assert (found, workers[0].wait(10) != 0, workers[1].poll()) == (expected, True, None)

    # The workers have no side.txt, and have never heard of this test's function.
    for name in ("sidefile.py", "side.txt"):
        shutil.copy(INPUTS / "strategies" / name, ".")
    places = {"bold": [0, -1]}
    lineup = ["sidefile.py:f", lambda view: view.legal[places["bold"][view.pot < 3]]]
    arguments = {"game": "unchibasami", "strategy": lineup, "games": 500}
    found = analyzer.simulate(**arguments, scheduler=address).document
    assert found == analyzer.simulate(**arguments).document

    Path("bad.py").write_text("def bad(view):\n    return 99\n")
    with pytest.raises(analyzer.InputError, match=r"bad.py:bad returned 99.* in game 0"):
        analyzer.simulate("unchibasami", strategy="bad.py:bad", scheduler=address)


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # race.py leaves its file open.
def test_workers_play_only_the_version_of_a_game_that_the_run_began_with(start):
    address, *_ = start(1)
    shutil.copytree(INPUTS / "games" / "neighbours", ".", dirs_exist_ok=True)

    def first_seat(file, **table):
        played = analyzer.simulate(file, **table, strategy="random", games=4000, scheduler=address)
        return played.document["seats"][0]["win_share"]["mean"]

    assert first_seat("copies.py") == 1  # The worker is sent the module that this imports.
    shutil.copy("chance.csv", "elsewhere")
    assert first_seat("race.py", players=2) == pytest.approx(0.1, abs=0.02)
    Path("chance.csv").write_text("2,50\n3,10\n4,10\n")
    with pytest.raises(RunError, match="reads other values on a worker"):
        first_seat("race.py", players=2)
    shutil.copy("chance.csv", "elsewhere")
    assert first_seat("race.py", players=2) == pytest.approx(0.5, abs=0.03)


def test_workers_are_sent_a_games_sheet_and_its_own_strategies(start):
    address, *_ = start(1)
    Path("shop.py").write_text(SHOP, encoding="utf-8")
    Path("cards.csv").write_text(CARDS, encoding="utf-8")
    Path("other.csv").write_text(CARDS.replace("Forge,4,3", "Mill,0,5"), encoding="utf-8")
    table = {"strategy": "cheapest", "games": 100, "vary": "Hut.cost=0,5"}
    for deck in (None, "other.csv"):
        here = analyzer.sweep("shop.py", deck=deck, **table).document
        assert analyzer.sweep("shop.py", deck=deck, **table, scheduler=address).document == here


def test_a_local_cluster_prints_the_same_json_and_nothing_else(cli):
    command = "compare unchibasami basic reduction --players 2 --games 20k --json --workers 2"
    expected = cli(command).stdout
    ran = subprocess.run(
        [*ANALYZER, *command.split(), "--scheduler", "local"], capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, expected, "")


def test_without_dask_or_a_scheduler_the_message_says_what_to_do(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # It is bound, and does not listen.
        ours.bind(("127.0.0.1", 0))
        command = f"simulate unchibasami --scheduler tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = cli(command)
        assert (result.exit_code, "no Dask scheduler answers" in result.stderr) == (2, True)
        monkeypatch.setattr(cluster, "find_spec", lambda name: None)
        assert "[dask]" in cli(command).stderr


def test_a_worker_whose_code_differs_outside_the_kernels_is_refused(start):
    for name in ("analyzer", "kernels"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, Path("elsewhere", name), ignore=ignored)
    with Path("elsewhere/analyzer/stats/tallies.py").open("a") as file:
        file.write("# changed\n")
    with pytest.raises(analyzer.RunError, match="a worker has analyzer"):
        analyzer.simulate("unchibasami", games=9, scheduler=start(1)[0])


@pytest.mark.parametrize(
    ("victim", "said"),
    [
        ("worker", ["has lost its last worker", "Error: the cluster lost its last worker"]),
        ("scheduler", ["Error: the cluster failed"]),
    ],
)
def test_losing_the_last_worker_or_the_scheduler_ends_the_run_in_words(start, victim, said):
    address, scheduler, worker = start(1)
    program = f"""
import os
from analyzer import cli
from analyzer.engine import cluster
cluster._SECONDS_WITHOUT_WORKERS = 1
def kill(display, games):
    cli.progress_bar.ProgressBar.played = lambda display, games: None
    os.kill({(worker if victim == "worker" else scheduler).pid}, 9)
cli.progress_bar.ProgressBar.played = kill
cli.main()
"""
    words = f"simulate unchibasami --games 1e11 --out run --scheduler {address}".split()
    ran = subprocess.run(
        [sys.executable, "-c", program, *words], capture_output=True, text=True, timeout=300
    )
    lines = [line for line in ran.stderr.splitlines() if not line.startswith("Compiling")]
    assert (ran.returncode, len(lines)) == (1, len(said)), ran.stderr
    assert all(words in line for words, line in zip(said, lines, strict=True))
    assert "The same command resumes it" in lines[-1]


def test_a_script_needs_no_main_guard_for_a_local_cluster():
    Path("script.py").write_text("""
import analyzer
print("begun")
def talk(view):
    print("asked")
    return view.legal[0]
result = analyzer.simulate("unchibasami", strategy=talk, games=1, scheduler="local", workers=1)
print(result.document["games"], __spec__)
""")
    ran = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=300)
    assert (ran.returncode, ran.stdout) == (0, "begun\n1 None\n")
    assert set(ran.stderr.splitlines()) <= {"asked"}


WITH_A_CLASS = """
from numba import int64
from numba.experimental import jitclass

def middle(count):
    return (count - 1) // 2

@jitclass([("count", int64)])
class Choices:
    def __init__(self, count):
        self.count = count
    def pick(self):
        return middle(self.count)

def f(view):
    return view.legal[Choices(len(view.legal)).pick()]

def plain(view):
    return view.legal[middle(len(view.legal))]
"""


def test_a_jitclass_calls_its_helpers_here_and_on_a_cluster(document):
    Path("own.py").write_text(WITH_A_CLASS)
    command = "simulate unchibasami --games 50 --workers 1 --strategy"
    expected = document(command, "own.py:plain")["seats"]
    assert document(command, "own.py:f")["seats"] == expected
    assert document(command, "own.py:f", "--scheduler", "local")["seats"] == expected
