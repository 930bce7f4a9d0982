"""Finds each table's master, and learns what is not stored yet.

    the run folder -> shipped with the game -> the user's cache -> learned now, from the start

Lessons go to the workers as short pieces of practice. So they share the cores, show progress, and
lose only a moment to Ctrl-C.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

from analyzer.common.text import duration, plural
from analyzer.engine.practice import Practice, Practised, practise
from analyzer.engine.progress import Watcher
from analyzer.engine.threads import Backend, awaited, interruptibly
from analyzer.inputs.shipped_masters import START, shipped_master, starting_network
from analyzer.model.setup import Lesson, Setup
from analyzer.model.strategy import MASTER, Network
from analyzer.runs.networks import NetworkStore, pinned_name
from kernels.compiler.jit import on_compile

_PRACTICE_SECONDS = 2.0
_TIMED_LESSONS, _TIMED_SECONDS = 4, 0.25
_WORTH_SAYING_SECONDS = 3


class Cost(NamedTuple):
    """The size of the learning that is still to do, and about how long it takes."""

    players: int
    games: int
    seconds: float

    def __str__(self) -> str:
        return (
            f"Learning {plural(self.players, 'player')} from {plural(self.games, 'game')} takes "
            f"roughly {duration(self.seconds)}."
        )


class Teacher:
    """Gets the networks that one run needs, from where they are stored or by learning them."""

    def __init__(self, backend: Backend, run_folder: Path | None, watcher: Watcher) -> None:
        self._backend, self._watcher, self._store = backend, watcher, NetworkStore(run_folder)
        self._masters: dict[Setup, Network] = {}  # by the table of self-play
        self._games_left: dict[Lesson, int] = {}  # of those begun, as the watcher was last told

    def with_masters(self, setups: Sequence[Setup]) -> list[Setup]:
        """The same tables, in which each master has its network."""
        lessons = self._master_lessons(setups)
        self._masters |= zip((each.setup for each in lessons), self.learn(lessons), strict=True)
        return [
            each.with_network(self._masters[each.self_play]) if each.has_masters else each
            for each in setups
        ]

    def cost(self, setups: Sequence[Setup]) -> Cost:
        """Estimate the cost of learning these tables' masters, from a moment's practice."""
        lessons = [each for each in self._master_lessons(setups) if not self._stored(each)]
        if not lessons:
            return Cost(0, 0, 0)
        timed = lessons[:: ceil(len(lessons) / _TIMED_LESSONS)]
        with on_compile(self._watcher.compiling):
            trials = [
                interruptibly(partial(practise, Practice(each, None, _TIMED_SECONDS)))
                for each in timed
            ]
        pace = sum(trial.seconds_per_game for trial in trials) / len(trials)
        games = sum(each.games + each.games_left for each in trials) * len(lessons) // len(trials)
        return self._cost(len(lessons), games, pace)

    def learn(self, lessons: Sequence[Lesson]) -> list[Network]:
        """Get each lesson's network, and train only those that are not stored."""
        found = {lesson: self._stored(lesson) for lesson in lessons}
        if missing := [lesson for lesson, network in found.items() if network is None]:
            with on_compile(self._watcher.compiling):
                found |= self._train(missing)
        return [network for lesson in lessons if (network := found[lesson])]

    def _master_lessons(self, setups: Iterable[Setup]) -> list[Lesson]:
        """Make a lesson for each master of these tables that this run has not met yet."""
        lessons = []
        for table in dict.fromkeys(each.self_play for each in setups if each.has_masters):
            if table not in self._masters:
                with on_compile(self._watcher.compiling):
                    interruptibly(table.refuse_flawed_rules)
                table.game.require(table.game.learning, "master")
                start = starting_network(table.game)
                lessons.append(Lesson(MASTER, table, table.learn_games, start))
        return lessons

    def _stored(self, lesson: Lesson) -> Network | None:
        """Find a lesson's network. One from outside the run folder is then pinned in it."""
        game, name = lesson.setup.game, pinned_name(lesson)
        if pinned := self._store.pinned(game, name):
            return pinned
        is_master = lesson.label == MASTER
        network = shipped_master(lesson.setup) if is_master else None
        if is_master and network is None and lesson.games == 0 and lesson.start:
            # One copy serves all the cells of a sweep.
            if pinned := self._store.pinned(game, START):
                return pinned
            name, network = START, lesson.start
        if network := network or self._store.cached(lesson):
            self._store.pin(game, name, network)
        return network

    def _train(self, lessons: Sequence[Lesson]) -> Iterable[tuple[Lesson, Network]]:
        """Share the lessons among the workers, and give each one's network as it is finished."""
        is_told = False
        waiting, running = deque(lessons), deque[tuple[Lesson, Future[Practised]]]()
        with self._backend.session() as submit:
            while waiting or running:
                workers, left = self._backend.workers(), len(waiting) + len(running)
                threads = min(ceil(workers / left), self._backend.most_threads)
                while waiting and len(running) < workers:
                    lesson = waiting.popleft()
                    piece = Practice(
                        lesson, self._store.unfinished(lesson), _PRACTICE_SECONDS, threads
                    )
                    running.append((lesson, submit(practise, piece)))
                lesson, future = running.popleft()
                done = awaited(future)
                if done.network is None or done.games_left:
                    self._store.keep_unfinished(lesson, done.training)
                whole = replace(lesson, label="", pause=None)
                games = done.games + done.games_left
                if not is_told and whole not in self._games_left and done.seconds_per_game:
                    self._tell(self._cost(left, left * games, done.seconds_per_game))
                    is_told = True
                self._watcher.planned(games - self._games_left.get(whole, 0))
                self._watcher.played(done.games)
                self._games_left[whole] = done.games_left
                if done.network is None:
                    waiting.appendleft(lesson)
                else:
                    yield lesson, self._finish(lesson, done.network, done.games_left)

    def _finish(self, lesson: Lesson, network: Network, games_left: int) -> Network:
        """Store the network of a training that is finished or paused."""
        self._store.pin(lesson.setup.game, pinned_name(lesson), network)
        self._store.cache(lesson, network)
        if not games_left:
            self._store.drop_unfinished(lesson)
        return network

    def _cost(self, players: int, games: int, seconds_per_game: float) -> Cost:
        cores = min(self._backend.workers(), players * self._backend.most_threads)
        return Cost(players, games, games * seconds_per_game / cores)

    def _tell(self, cost: Cost) -> None:
        if cost.seconds > _WORTH_SAYING_SECONDS:
            self._watcher.said(f"{cost} It is kept for later runs.")
