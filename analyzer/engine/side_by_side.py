"""Compiles the built-in games' kernels on several cores.

Numba compiles on one thread at a time. So other processes take some of the kernels, and leave them
in the disk cache. They start only once something is found to need compiling.
"""

import gc
import json
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial
from queue import SimpleQueue
from typing import NamedTuple

from analyzer.engine.threads import interruptibly
from analyzer.games import GAMES, load_game
from analyzer.model.setup import Setup
from kernels.compiler.cache import has_disk_cache
from kernels.compiler.jit import address_of, on_compile
from kernels.learning.shards import compile_learner

LOOP, LEARNER = "the loop", "the learner"
_MOST_PROCESSES = 4  # Each takes 400 MB, and compiles its own copy of the shared helpers.


class Job(NamedTuple):
    """One kernel to compile."""

    game: str
    in_lanes: bool
    part: str  # the loop, the learner, or a player's name

    def run(self) -> None:
        kernel = load_game(self.game).kernel
        lanes = kernel.lanes if self.in_lanes else None
        if self.part == LEARNER:
            compile_learner(kernel)
        elif self.part == LOOP:
            (lanes or kernel).compiled_loop()
        elif lanes:
            lanes.compiled_player(kernel.players[self.part])
        else:
            address_of(kernel.player(self.part))


def is_built_in(setup: Setup) -> bool:
    return setup.game.name in GAMES and not setup.game.origin.path


def jobs_for(setups: Iterable[Setup], logged: bool) -> Iterator[Job]:
    """List the kernels that play these tables, with event logs or without."""
    lineups = {(each.game, each.kernel_players) for each in setups if is_built_in(each)}
    for game, players in lineups:
        known, lanes = game.kernel.players, game.kernel.lanes
        functions = [known.get(each) if isinstance(each, str) else None for each in players]
        in_lanes = lanes is not None and not logged and lanes.serves(functions)
        for part in [LOOP, *(each for each in known if each in players)]:
            yield Job(game.name, in_lanes, part)


def compile_side_by_side(
    jobs: Iterable[Job], later_jobs: Callable[[], Iterable[Job]], processes: int
) -> None:
    """Do the jobs. If any needs compiling, share them out, together with the later ones.

    This process works from one end and the others from the other, so each mostly keeps to one game.
    """
    waiting, helpers = deque(sorted({*jobs})), list[threading.Thread]()

    @cache
    def start_helpers() -> None:
        if processes > 1 and has_disk_cache():
            waiting.extend(sorted({*later_jobs()}))
            for _ in range(min(min(processes, _MOST_PROCESSES) - 1, len(waiting))):
                lend = partial(_lend_jobs, _start_child(running), waiting)
                helpers.append(threading.Thread(target=lend, daemon=True))
                helpers[-1].start()

    def work() -> None:
        for job in _taken(waiting.popleft):
            job.run()
        for each in helpers:
            each.join()

    with ExitStack() as running, on_compile(start_helpers):
        running.callback(waiting.clear)
        interruptibly(work)


def _taken(take: Callable[[], Job]) -> Iterator[Job]:
    with suppress(IndexError):
        while True:
            yield take()


def _start_child(running: ExitStack) -> "subprocess.Popen[str]":
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    running.callback(child.kill)
    return child


def _lend_jobs(child: "subprocess.Popen[str]", waiting: deque[Job]) -> None:
    """Give a child one job after another. What it fails at is compiled when it is needed."""
    assert child.stdin
    assert child.stdout
    with suppress(OSError), child:
        for job in _taken(waiting.pop):
            print(json.dumps(job), file=child.stdin, flush=True)
            if not child.stdout.readline():
                break


def _serve() -> None:
    """Do the jobs of standard input. Its end stops even one in hand, as the parent may be gone."""
    jobs = SimpleQueue[Job]()

    def listen() -> None:
        for line in sys.stdin:
            jobs.put(Job(*json.loads(line)))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            jobs.get().run()
            print(flush=True)
    finally:
        os._exit(1)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # As the command does, since compiling makes many small objects.
    _serve()
