"""Plays games in chunks, on threads or a cluster, and adds up their tallies."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from analyzer.common.errors import StrategyError
from analyzer.engine.chunks import Chunk, Group, Played, compile_for, play_chunk
from analyzer.engine.paces import Paces
from analyzer.engine.progress import WATCHER, Watcher
from analyzer.engine.side_by_side import LEARNER, Job, compile_side_by_side, is_built_in, jobs_for
from analyzer.engine.teacher import Teacher
from analyzer.engine.threads import Backend, Threads, awaited, interruptibly
from analyzer.inputs.shipped_masters import shipped_master
from analyzer.model.metrics import Outcomes
from analyzer.model.setup import Setup
from analyzer.runs.checkpoints import Cells, Checkpoints, Part
from analyzer.stats.estimates import Sample
from analyzer.stats.figures import figure_names
from analyzer.stats.matches import match_lengths
from analyzer.stats.tallies import Extra, Tally
from kernels.compiler.jit import on_compile

# These bound memory. They also keep a chunk's sums of squares within 64 bits.
_MOST_GAMES_IN_CHUNK = {
    Extra.NOTHING: 30_000,
    Extra.HISTOGRAMS: 30_000,
    Extra.DETAILS: 4000,
    Extra.MOVES: 4000,
    Extra.PLAYER_RATES: 2000,
    Extra.CELL_RATES: 2000,
    Extra.CARD_RATES: 2000,
}
_MOST_COUNTS_IN_CHUNK = 1_000_000  # figures times games
_LONGEST_CHUNK_SECONDS = 0.8
_CHUNKS_PER_WORKER = 3
_LEAST_TIMED_GAMES = 100_000


@dataclass
class Engine:
    """Plays the games that a study asks for, and stores their tallies if it has a run folder."""

    backend: Backend = field(default_factory=Threads)
    checkpoints: Checkpoints | None = None
    watcher: Watcher = field(default_factory=WATCHER.get)
    # Chunks are sized by the clock. That cannot change a result, since tallies are exact.
    _chunk_sizes: dict[object, int] = field(default_factory=dict)
    _announced: int = 0
    _paces: Paces = field(default_factory=Paces)

    @cached_property
    def teacher(self) -> Teacher:
        folder = self.checkpoints.folder if self.checkpoints else None
        unstored = Engine(self.backend, None, self.watcher)
        return Teacher(self.backend, folder, self.watcher, unstored.play)

    def announce(self, games: int) -> None:
        """Count the games of several calls to `play` as one run, for the progress bar."""
        self._announced += games
        self.watcher.planned(games)

    @contextmanager
    def within(self, games: int) -> Iterator[None]:
        """Count a block as so many of the announced games, and take back those that it leaves."""
        self.announce(max(games - self._announced, 0))
        later = self._announced - games
        yield
        self.announce(min(later - self._announced, 0))

    def get_ready(self, plays: Sequence[tuple[Group, int, Extra]]) -> None:
        """Compile and learn all that several calls to `play` need, before they are announced.

        Each is a group, its games and its extra. The progress bar then weighs them by their time.
        """
        setups = [setup for group, _, _ in plays for setup in group]
        plain = [setup for group, _, extra in plays if not extra.needs_events for setup in group]
        logged = [setup for group, _, extra in plays if extra.needs_events for setup in group]
        self._compile(plain, logged)
        ready = iter(self._with_masters(setups))
        self.watcher.close()
        planned = [
            Chunk(tuple(islice(ready, len(group))), 0, range(games), extra)
            for group, games, extra in plays
        ]
        if self.watcher.tells_time and sum(map(_games_in, planned)) >= _LEAST_TIMED_GAMES:
            with suppress(StrategyError):  # The run itself meets that, in its own order.
                self._paces = interruptibly(partial(Paces, planned))

    def compile(self, setups: Sequence[Setup], logged: bool = False) -> None:
        """Compile all that these tables need, and tell the watcher if that takes time."""
        self._compile(*(((), setups) if logged else (setups, ())))

    def _compile(self, plain: Sequence[Setup], logged: Sequence[Setup]) -> None:
        def learners() -> Iterator[Job]:
            for each in (*plain, *logged):
                may_learn = is_built_in(each) and each.has_masters and each.learn_games != 0
                if may_learn and not shipped_master(each.self_play):
                    yield Job(each.game.name, False, LEARNER)

        with on_compile(self.watcher.compiling):
            jobs = [*jobs_for(plain, logged=False), *jobs_for(logged, logged=True)]
            compile_side_by_side(jobs, learners, self.backend.most_threads)
            interruptibly(partial(compile_for, plain))
            interruptibly(partial(compile_for, logged, logged=True))

    def play(
        self,
        groups: Sequence[Group],
        games: int,
        seed: int,
        extra: Extra = Extra.NOTHING,
        cells: Sequence[Cells] | None = None,
    ) -> list[list[Sample]]:
        """Play so many games on every Setup, going on from any that are stored.

        With `cells`, each Setup that has a number there has its games saved under that number.
        """
        return list(self.play_in_turn(groups, games, seed, extra, cells))

    def play_in_turn(
        self,
        groups: Sequence[Group],
        games: int,
        seed: int,
        extra: Extra = Extra.NOTHING,
        cells: Sequence[Cells] | None = None,
    ) -> Iterator[list[Sample]]:
        """Play as `play` does, but give a group at a time, as all may not fit in memory."""
        setups, checkpoints = [setup for group in groups for setup in group], self.checkpoints
        prepared = self._prepare(setups, games * len(setups), extra.needs_events)
        ready, numbers = iter(prepared), range(games)
        if checkpoints:
            checkpoints.recall_first_groups(setups, prepared)
        keeps_details = extra.has_details
        if checkpoints and cells:
            checkpoints.games.begin(setups, keeps_details)
            keeps_details = checkpoints.games.has_details
        jobs: list[list[_Job]] = []  # by group
        for at, group in enumerate(groups):
            seated, parts = tuple(islice(ready, len(group))), [Part(range(len(group)))]
            if checkpoints:
                parts = checkpoints.resume(seated, seed, extra, games, cells[at] if cells else ())
            whole = Chunk(seated, seed, numbers, extra, bool(cells), keeps_details)
            jobs.append([_Job.of(part, whole) for part in parts])
        rests = [job.rest for job in chain(*jobs)]
        if spared := games * len(setups) - sum(map(_games_in, rests)):
            self.watcher.planned(-spared)
        counted = self._paces.take(Chunk(tuple(prepared), seed, numbers, extra))
        self.watcher.weighed(sum(map(self._paces.surplus, rests)) - counted, 0)

        checks = (each.check for each in prepared)
        with closing(self._results(rests)) as results:
            for group, own in zip(groups, jobs, strict=True):
                by_place: dict[int, Tally] = {}
                for part, _ in own:
                    tallies = part.tallies()
                    while tallies[0].games < games:
                        chunk, played = next(results)
                        for tally, more in zip(tallies, played.tallies, strict=True):
                            tally.add(more)
                        if checkpoints:
                            checkpoints.save_games(
                                chunk.group, chunk.games, part.cells, played.outcomes
                            )
                            checkpoints.note(part.key, tallies, tallies[0].games == games)
                        self.watcher.weighed(0, self._paces.surplus(chunk))
                        self.watcher.played(_games_in(chunk))
                    by_place |= dict(zip(part.places, tallies, strict=True))
                yield [Sample(each, by_place[at], next(checks)) for at, each in enumerate(group)]

    def outcomes(self, tables: Sequence[tuple[Setup, int]], seed: int) -> list[Outcomes]:
        """Each table's games one by one, with details. No two share a deal, and none is stored."""
        setups, sizes = zip(*tables, strict=True)
        ready = self._prepare(setups, sum(sizes))
        wholes = [
            Chunk((setup,), seed, range(*ends), Extra.NOTHING, True, True)
            for setup, ends in zip(ready, pairwise([0, *accumulate(sizes)]), strict=True)
        ]
        kept = []
        for chunk, played in self._results(wholes):
            kept += played.outcomes
            self.watcher.played(len(chunk.games))
        return np.hsplit(np.hstack(kept), list(accumulate(sizes[:-1])))

    def _prepare(self, setups: Sequence[Setup], games: int, logged: bool = False) -> list[Setup]:
        """The tables compiled, checked and with their masters, and so many games counted in."""
        self.compile(setups, logged)
        ready = self._with_masters(setups)
        if games > self._announced:
            self.announce(games - self._announced)
        self._announced -= games
        return ready

    def _with_masters(self, setups: Sequence[Setup]) -> list[Setup]:
        for setup in setups:
            setup.refuse_flawed_rules()
        return self.teacher.with_masters(setups)

    def _results(self, wholes: Iterable[Chunk]) -> Generator[tuple[Chunk, Played]]:
        """Play the games in short chunks, and give each chunk with its result, in order.

        So what is stored has no gaps, and any fault is the same on every run.
        """
        running: deque[tuple[Chunk, Future[Played]]] = deque()
        with self.backend.session() as submit:
            for whole in wholes:
                for chunk in self._split(whole):
                    running.append((chunk, submit(play_chunk, chunk)))
                    while len(running) >= _CHUNKS_PER_WORKER * self.backend.workers():
                        yield self._collect(*running.popleft())
            while running:
                yield self._collect(*running.popleft())

    def _split(self, whole: Chunk) -> Iterator[Chunk]:
        """Cut some games into chunks, of the size that the last ones showed to be right."""
        pace, most = _pace_key(whole), _MOST_GAMES_IN_CHUNK[whole.extra]
        if figures := figure_names(whole.group[0], whole.extra.has_moves):
            most = min(most, _MOST_COUNTS_IN_CHUNK // len(figures))
        # A chunk plays its last match to the end, which must stay a small part of it.
        least = max(4 * (match_lengths(whole.group[0])[-1] - 1), 1)
        start = whole.games.start
        while start < whole.games.stop:
            size = min(max(self._chunk_sizes.get(pace, 1), least), most)
            numbers = range(start, min(whole.games.stop, start + size))
            yield replace(whole, games=numbers)
            start = numbers.stop

    def _collect(self, chunk: Chunk, future: Future[Played]) -> tuple[Chunk, Played]:
        """Wait for a chunk's result, and size later chunks by the time that it took."""
        played = awaited(future)
        # Each Setup has a fixed cost, so a larger group gets longer.
        wanted = self.backend.chunk_seconds * max(len(chunk.group) / 3, 1)
        seconds = max(played.seconds - played.seconds_on_figures, 1e-6)
        size = len(chunk.games) * min(wanted, _LONGEST_CHUNK_SECONDS) / seconds
        # A few games may happen to be short, so the size grows only so fast.
        self._chunk_sizes[_pace_key(chunk)] = min(int(size) + 1, 100 * len(chunk.games))
        return chunk, played


class _Job(NamedTuple):
    """The games of a part of a group: those that are stored, and the rest."""

    part: Part
    rest: Chunk

    @classmethod
    def of(cls, part: Part, whole: Chunk) -> "_Job":
        group = tuple(whole.group[at] for at in part.places)
        return cls(part, replace(whole, group=group, games=whole.games[part.games :]))


def _games_in(chunk: Chunk) -> int:
    return len(chunk.games) * len(chunk.group)


def _pace_key(chunk: Chunk) -> object:
    """A key that is the same for chunks that should play at about the same speed."""
    return chunk.extra, tuple(
        (setup.game, each.player, each.budget) for setup in chunk.group for each in setup.lineup
    )
