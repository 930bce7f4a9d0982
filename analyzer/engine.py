"""Plays games in chunks on a pool of threads, and adds up their tallies."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from analyzer.estimates import Sample
from analyzer.setups import Setup
from analyzer.tallies import Outcomes, Tally, count_up
from kernels.jit import Record, on_compile

# Setups that are played on the same deals. The first is the baseline of the others.
Group = tuple[Setup, ...]

_CHUNK_SECONDS = 0.1
# This bounds memory, and keeps a chunk's sums of squares within 64 bits.
_MOST_GAMES_IN_CHUNK = 30_000


class Watcher:
    """Hears how a run is going. This one keeps it to itself."""

    def compiling(self) -> None: ...

    def planned(self, games: int) -> None: ...

    def played(self, games: int) -> None: ...


@dataclass(frozen=True)
class Chunk:
    group: Group
    seed: int
    games: range


def play_games(setup: Setup, state: Record, seed: int, games: range) -> Outcomes:
    strategies = [(strategy.player, dict(strategy.weights)) for strategy in setup.strategies]
    return setup.game.machine.play(state, strategies, setup.seat_orders, seed, games)


def new_state(setup: Setup) -> Record:
    return setup.game.machine.new_state(setup.packed_rules)


def play_chunk(chunk: Chunk) -> list[Tally]:
    tallies, baseline = [], None
    for setup in chunk.group:
        outcomes = play_games(setup, new_state(setup), chunk.seed, chunk.games)
        tallies.append(count_up(setup, outcomes, baseline))
        baseline = baseline or (setup, outcomes)
    return tallies


def compile_for(setups: Sequence[Setup], watcher: Watcher) -> None:
    with on_compile(watcher.compiling):
        for setup in {(setup.game_name, _players_of(setup)): setup for setup in setups}.values():
            play_games(setup, new_state(setup), 0, range(0))


@dataclass
class Engine:
    workers: int = 1
    watcher: Watcher = field(default_factory=Watcher)
    # Chunks are sized by the clock. That cannot change a result, since tallies are exact.
    _chunk_sizes: dict[object, int] = field(default_factory=dict)

    def play(self, groups: Sequence[Group], games: int, seed: int) -> list[list[Sample]]:
        """Play games 0 to `games` - 1 on every Setup."""
        compile_for([setup for group in groups for setup in group], self.watcher)
        self.watcher.planned(games * sum(map(len, groups)))
        samples = [[Sample(setup, Tally()) for setup in group] for group in groups]
        for index, tallies in self._results(self._chunks(groups, games, seed)):
            for sample, tally in zip(samples[index], tallies, strict=True):
                sample.tally.add(tally)
                self.watcher.played(tally.games)
        return samples

    def _chunks(
        self, groups: Sequence[Group], games: int, seed: int
    ) -> Iterator[tuple[int, Chunk]]:
        for index, group in enumerate(groups):
            start = 0
            while start < games:
                stop = min(games, start + self._chunk_sizes.get(_pace_key(group), 1))
                yield index, Chunk(group, seed, range(start, stop))
                start = stop

    def _results(self, chunks: Iterator[tuple[int, Chunk]]) -> Iterator[tuple[int, list[Tally]]]:
        running: dict[Future[list[Tally]], int] = {}
        pool = ThreadPoolExecutor(self.workers)
        try:
            for index, chunk in chunks:
                running[pool.submit(self._play_timed, chunk)] = index
                while len(running) >= 2 * self.workers:
                    for done in wait(running, return_when=FIRST_COMPLETED).done:
                        yield running.pop(done), done.result()
            for future, index in running.items():
                yield index, future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _play_timed(self, chunk: Chunk) -> list[Tally]:
        started = time.perf_counter()
        tallies = play_chunk(chunk)
        size = len(chunk.games) * _CHUNK_SECONDS / max(time.perf_counter() - started, 1e-6)
        self._chunk_sizes[_pace_key(chunk.group)] = min(int(size) + 1, _MOST_GAMES_IN_CHUNK)
        return tallies


def _players_of(setup: Setup) -> frozenset[str]:
    return frozenset(strategy.player for strategy in setup.strategies)


def _pace_key(group: Group) -> object:
    """Groups with the same key are expected to play at about the same speed."""
    return tuple((setup.game_name, setup.lineup) for setup in group)
