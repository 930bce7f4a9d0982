"""Compiling on several cores."""

import os
import signal
import subprocess
import time

import psutil
import pytest

from analyzer.engine.side_by_side import LOOP, jobs_for
from analyzer.inputs.table_spec import read_table
from kernels.compiler.lanes import HAS_LANES
from tests.support.places import ANALYZER


def test_a_table_needs_lanes_only_where_they_serve_it():
    def jobs(rival, logged=False):
        setup = read_table("unchibasami", strategies=["casual", rival]).setup()
        return {(each.in_lanes, each.part) for each in jobs_for([setup], logged)}

    assert jobs("level:30") == {(HAS_LANES, each) for each in (LOOP, "casual", "master")}
    assert jobs("novice", logged=True) == {(False, each) for each in (LOOP, "casual", "novice")}
    assert jobs("search") == {(False, each) for each in (LOOP, "casual", "search")}


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal.")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_first_run_that_is_stopped_leaves_no_process(tmp_path, ending):
    words = [*ANALYZER, "simulate", "three-line", "--strategy", "master", "--workers", "2"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(words, env=environment, stderr=subprocess.PIPE, text=True) as run:
        while not (children := psutil.Process(run.pid).children()):
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(ending)
        assert "Traceback" not in run.stderr.read()
    deadline = time.monotonic() + 60
    while any(map(is_alive, children)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not [*tmp_path.rglob("*play_games*")]  # It was stopped, and did not finish its job.


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
