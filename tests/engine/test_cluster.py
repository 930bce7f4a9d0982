"""A real Dask scheduler and worker processes, on loopback, in folders of their own."""

import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import analyzer
from analyzer.engine import cluster
from analyzer.engine.progress import WATCHER, Watcher
from tests.support.places import ANALYZER, INPUTS, ROOT

distributed = pytest.importorskip("distributed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def address_and_workers(tmp_path):
    address, elsewhere = f"tcp://127.0.0.1:{free_port()}", tmp_path / "elsewhere"
    elsewhere.mkdir()
    with ExitStack() as stack:

        def start(program, *words):
            local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *words, *local]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        start("scheduler", "--host", address)
        options = "--host", "127.0.0.1", "--no-nanny", "--nthreads", "1"
        workers = [start("worker", address, *options) for _ in range(2)]
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_own_files_reach_the_workers_and_losing_one_changes_nothing(address_and_workers):
    address, workers = address_and_workers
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

    Path("bad.py").write_text("def bad(view):\n    return 99\n")
    with pytest.raises(analyzer.InputError, match=r"bad.py:bad returned 99.* in game 0"):
        analyzer.simulate("unchibasami", strategy="bad.py:bad", scheduler=address)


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
