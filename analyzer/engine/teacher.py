"""Finds each table's masters, and learns and checks what is not stored yet.

    the run folder -> shipped with the game -> the user's cache -> solved, or learned from seeds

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
from analyzer.engine.checks import Play, check_masters, together
from analyzer.engine.practice import Practice, Practised, practise
from analyzer.engine.progress import Watcher
from analyzer.engine.solving import may_solve, solved_master
from analyzer.engine.threads import Backend, awaited, interruptibly
from analyzer.inputs.shipped_masters import (
    START,
    shipped_check,
    shipped_disagreement,
    shipped_master,
    starting_network,
)
from analyzer.model.game import Game
from analyzer.model.setup import Lesson, Setup
from analyzer.model.strategy import MASTER, Network
from analyzer.model.trust import SOLVED, UNCHECKED, Check
from analyzer.runs.networks import NetworkStore, pinned_name
from kernels.compiler.jit import on_compile

SEEDS = 3  # for each table
_SEEDS_APART = 16  # for each --learn-seed
_PRACTICE_SECONDS = 2.0
_TIMED_LESSONS, _TIMED_SECONDS = 4, 0.25
_WORTH_SAYING_SECONDS = 3
_NO_SEED = -1  # of a solution, which the cache keeps as it does a lesson's network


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


def _seed_count(table: Setup) -> int:
    """How many masters a table learns."""
    usual = SEEDS - table.has_no_luck  # A master that looks ahead costs twice as much.
    return 1 if table.is_rough or table.learn_games == 0 else usual


def _plain_lesson(table: Setup, number: int) -> Lesson:
    """The whole lesson of one seed, which starts from no other table's masters."""
    seed, start = table.learn_seed * _SEEDS_APART + number, starting_network(table.game)
    return Lesson(f"seed-{number}", table, table.lesson_games, start, seed=seed)


def _going_on(table: Setup, number: int, start: Network) -> Lesson:
    """A brief lesson of self-play that goes on from a network of this table."""
    seed = table.learn_seed * _SEEDS_APART + SEEDS + number
    return Lesson(f"more-{number}", table, table.lesson_games, start, seed=seed, is_brief=True)


def _first_lesson(lesson: Lesson) -> Lesson:
    """The lesson whose network this one starts from, or else itself."""
    if lesson.start_table is None:
        return lesson
    return replace(lesson, setup=lesson.start_table, start_table=None, is_brief=False)


class Teacher:
    """Gets the networks that one run needs, from where they are stored or by learning them."""

    def __init__(self, backend: Backend, folder: Path | None, watcher: Watcher, play: Play) -> None:
        self._backend, self._watcher, self._store = backend, watcher, NetworkStore(folder)
        self._play = play  # for checks
        self._masters: dict[Setup, Network] = {}  # by the table of self-play
        self._is_solved: dict[Setup, bool] = {}  # of the tables that others would start from
        self._starts: dict[Game, str] = {}  # the names under which starting networks are pinned
        self._games_left: dict[Lesson, int] = {}  # of those begun, as the watcher was last told

    @property
    def seated(self) -> list[Setup]:
        """The tables of self-play that the run's result rests on, with their masters."""
        tables = (table.with_network(masters) for table, masters in self._masters.items())
        return [each for each in tables if not each.is_rough]

    def with_masters(self, setups: Sequence[Setup]) -> list[Setup]:
        """The same tables, in which each master has its networks."""
        found = {table: self._stored_masters(table) for table in self._new_tables(setups)}
        lessons = {table: self._lessons(table) for table in found if not found[table]}
        learned = iter(self.learn([each for own in lessons.values() for each in own]))
        for table, masters in found.items():
            self._masters[table] = masters or self._checked(
                table, [next(learned) for _ in lessons[table]]
            )
        return [
            each.with_network(self._masters[each.self_play]) if each.has_masters else each
            for each in setups
        ]

    def cost(self, setups: Sequence[Setup]) -> Cost:
        """Estimate the cost of learning these tables' masters, from a moment's practice."""
        tables = [each for each in self._new_tables(setups) if not self._stored_masters(each)]
        # A warm start is short, so only the lesson that it starts from is counted.
        firsts = dict.fromkeys(_first_lesson(each) for at in tables for each in self._lessons(at))
        lessons = [each for each in firsts if not self._stored(each)]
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
        found = self._learned(map(_first_lesson, lessons))
        whole = [
            replace(each, start=found[_first_lesson(each)]) if each.start_table else each
            for each in lessons
        ]
        found |= self._learned(each for each in whole if each not in found)
        return [found[each] for each in whole]

    def _learned(self, lessons: Iterable[Lesson]) -> dict[Lesson, Network]:
        found = {lesson: self._stored(lesson) for lesson in lessons}
        if missing := [lesson for lesson, network in found.items() if network is None]:
            with on_compile(self._watcher.compiling):
                found |= self._train(missing)
        return {lesson: network for lesson, network in found.items() if network}

    def _new_tables(self, setups: Iterable[Setup]) -> list[Setup]:
        """The tables of self-play for these, of which this run has not met the masters yet."""
        tables = dict.fromkeys(each.self_play for each in setups if each.has_masters)
        new = [each for each in tables if each not in self._masters]
        for table in new:
            table.game.require(table.game.learning, "master")
            with on_compile(self._watcher.compiling):
                interruptibly(table.refuse_flawed_rules)
        return new

    def _lessons(self, table: Setup) -> list[Lesson]:
        """The lessons of a table's masters."""
        return [self._lesson(table, number) for number in range(_seed_count(table))]

    def _lesson(self, table: Setup, number: int) -> Lesson:
        """The lesson of one seed. Other rules of a file start from the default rules' masters.

        The last seed starts from nothing, as a warm start keeps its old habits.
        """
        lesson = _plain_lesson(table, number)
        if not (usual := self._start_table(table)):
            return lesson
        # With no rival, every point that is left unlearned would show in the result.
        is_brief = table.game.has_rivals(table.players)
        return replace(lesson, start_table=usual if number < SEEDS - 1 else None, is_brief=is_brief)

    def _start_table(self, table: Setup) -> Setup | None:
        """The table under its file's default rules, if masters of this one can start from those."""
        if table.learn_games is not None or not (usual := table.usual_table):
            return None
        if usual not in self._is_solved:
            stored = self._stored_masters(usual)
            self._is_solved[usual] = bool(stored and stored.is_solved)
        # A master that looks ahead is of another kind, which is not carried over.
        return None if self._is_solved[usual] or usual.has_no_luck or table.has_no_luck else usual

    def _checked(self, table: Setup, networks: list[Network]) -> Network:
        """The masters to keep of these, with their check.

        One that loses may have the better plan, and only never have met the others'. So it gets a
        rematch before it is dropped.
        """
        if table.is_rough:
            return networks[0]
        learning = table.game.require(table.game.learning, "master")
        has_own_plans = table.learn_games is None and not learning.has_start
        if has_own_plans and table.game.has_rivals(table.players):
            check = self._check(table, networks, least=len(networks))
            networks = self._after_rematches(table, networks, check.kept)
        check = self._check(table, networks, least=min(len(networks), 2))
        if len(check.kept) == 1 < len(networks):  # One alone shows no disagreement.
            [winner] = check.kept
            networks = [*networks, *self.learn([_going_on(table, SEEDS, networks[winner])])]
            check = self._check(table, networks, kept=[winner, len(networks) - 1])
        return replace(together(networks, check.kept), check=check)

    def _after_rematches(
        self, table: Setup, networks: list[Network], kept: Sequence[int]
    ) -> list[Network]:
        """The masters, of which each loser has learned against a winner and then against itself."""
        learning, master = table.game.require(table.game.learning, "master"), table.game.master
        duel = table.one_among(master, replace(master, name="winner", network=networks[kept[0]]))
        games = learning.games_at(table.rules, learning.reply_games)
        losers = [at for at in range(len(networks)) if at not in kept]
        replies = self.learn(
            [Lesson(f"rematch-{at}", duel, games, networks[at], is_reply=True) for at in losers]
        )
        settled = self.learn(list(map(partial(_going_on, table), losers, replies)))
        replaced = dict(zip(losers, settled, strict=True))
        return [replaced.get(at, each) for at, each in enumerate(networks)]

    def _check(
        self, table: Setup, networks: Sequence[Network], least: int = 1, kept: Sequence[int] = ()
    ) -> Check:
        """Find the check of these masters, or else carry it out. It is pinned either way."""
        if not (check := self._store.pinned_check(table, networks)):
            if not (check := self._store.cached_check(table, networks)):
                check = check_masters(table, networks, self._play, least, kept)
                self._store.cache_check(table, networks, check)
            # Seeds that share a starting network agree more closely than they are right.
            check = check._replace(disagreement=shipped_disagreement(table.game))
            self._store.pin_check(table, networks, check)
        return check

    def _stored_masters(self, table: Setup) -> Network | None:
        """Find the one master of a table that takes no lessons, and pin it in the run folder."""
        game, name = table.game, pinned_name(MASTER, table)
        if network := self._store.pinned(game, name):
            check = SOLVED if network.is_solved else self._store.pinned_check(table, [network])
            return replace(network, check=check or UNCHECKED)
        if not table.learn_seed and (network := shipped_master(table)):
            check = shipped_check(game, network)
            self._store.pin_check(table, [network], check)  # First, or Ctrl-C might lose it.
            self._store.pin(game, name, network)
            return replace(network, check=check)
        if table.learn_games == 0 and (start := starting_network(game)):
            # One copy serves all the cells of a sweep. A report may have a second game.
            name = self._starts.setdefault(game, f"{START}-{game.name}" if self._starts else START)
            if not (network := self._store.pinned(game, name)):
                self._store.pin(game, name, network := start)
            return replace(network, check=UNCHECKED)
        # Where a lesson is stored, solving has been tried already.
        if may_solve(table) and not self._has_lesson(table):
            return self._solved(table)
        return None

    def _has_lesson(self, table: Setup) -> bool:
        """Whether the table's last lesson is stored, either whole or brief.

        To tell which of the two it needs, the default rules would have to be solved first.
        """
        whole = _plain_lesson(table, _seed_count(table) - 1)
        pinned = self._store.pinned(table.game, pinned_name(whole.label, table))
        return bool(pinned) or any(map(self._store.cached, [whole, replace(whole, is_brief=True)]))

    def _solved(self, table: Setup) -> Network | None:
        """Find the table's solution in the cache, or else try to solve it. It is then pinned."""
        in_cache = Lesson(MASTER, table, None, None, seed=_NO_SEED)
        if not (network := self._store.cached(in_cache)):
            with on_compile(self._watcher.compiling):
                if not (network := solved_master(table)):
                    return None
            self._store.cache(in_cache, network)
        self._store.pin(table.game, pinned_name(MASTER, table), network)
        return replace(network, check=SOLVED)

    def _stored(self, lesson: Lesson) -> Network | None:
        """Find a lesson's network. One from the cache is then pinned in the run folder."""
        game, name = lesson.setup.game, pinned_name(lesson.label, lesson.setup)
        if pinned := self._store.pinned(game, name):
            return pinned
        if network := self._store.cached(lesson):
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
                if done.network is None or lesson.stops_short:
                    self._store.keep_unfinished(lesson, done.training)
                whole = replace(lesson, label="", pause=None)
                games = done.games + done.games_left
                if not is_told and whole not in self._games_left and done.seconds_per_game:
                    self._tell(self._cost(left, left * games, done.seconds_per_game))
                    is_told = True
                # Those not heard from are taken to be as long, so that the total is known early.
                for each in {replace(one, label="", pause=None) for one in lessons}:
                    if each not in self._games_left:
                        self._games_left[each] = games
                        self._watcher.planned(games)
                self._watcher.planned(games - self._games_left[whole])
                self._watcher.played(done.games)
                self._games_left[whole] = done.games_left
                if done.network is None:
                    waiting.appendleft(lesson)
                else:
                    yield lesson, self._finish(lesson, done.network)

    def _finish(self, lesson: Lesson, network: Network) -> Network:
        """Store the network of a training that is finished or paused."""
        self._store.pin(lesson.setup.game, pinned_name(lesson.label, lesson.setup), network)
        self._store.cache(lesson, network)
        if not lesson.stops_short:
            self._store.drop_unfinished(lesson)
        return network

    def _cost(self, players: int, games: int, seconds_per_game: float) -> Cost:
        cores = min(self._backend.workers(), players * self._backend.most_threads)
        return Cost(players, games, games * seconds_per_game / cores)

    def _tell(self, cost: Cost) -> None:
        if cost.seconds > _WORTH_SAYING_SECONDS:
            self._watcher.said(f"{cost} It may go on while they improve, and is kept for later.")
