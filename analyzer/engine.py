"""Plays games in chunks on a pool of threads, and adds up their tallies."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from analyzer.chunks import Chunk, Group, new_state, play_chunk, play_games
from analyzer.estimates import Sample
from analyzer.setups import Setup
from analyzer.tallies import Tally
from kernels.jit import on_compile

_CHUNK_SECONDS = 0.1
# These bound memory. The first also keeps a chunk's sums of squares within 64 bits.
_MOST_GAMES_IN_CHUNK = 30_000
_MOST_STORIES_IN_CHUNK = 2000


class Watcher:
    """Hears how a run is going. This one keeps it to itself."""

    def compiling(self) -> None: ...

    def planned(self, games: int) -> None: ...

    def played(self, games: int) -> None: ...


def compile_for(setups: Sequence[Setup], watcher: Watcher) -> None:
    """Compile all that these need, before any thread asks for it."""
    needs = {(setup.game_name, each.player): setup for setup in setups for each in setup.strategies}
    with on_compile(watcher.compiling):
        for setup in needs.values():
            play_games(setup, new_state(setup), 0, range(0))


@dataclass
class Engine:
    workers: int = 1
    watcher: Watcher = field(default_factory=Watcher)
    # Chunks are sized by the clock. That cannot change a result, since tallies are exact.
    _chunk_sizes: dict[object, int] = field(default_factory=dict)
    _announced: int = 0

    def announce(self, games: int) -> None:
        """Count the games of several calls to `play` as one run, for the progress bar."""
        self._announced += games
        self.watcher.planned(games)

    def play(
        self, groups: Sequence[Group], games: int, seed: int, with_habits: bool = False
    ) -> list[list[Sample]]:
        """Play games 0 to `games` - 1 on every Setup."""
        compile_for([setup for group in groups for setup in group], self.watcher)
        total = games * sum(map(len, groups))
        if total > self._announced:
            self.announce(total - self._announced)
        self._announced -= total
        samples = [[Sample(setup, Tally()) for setup in group] for group in groups]
        chunks = (
            (index, Chunk(group, seed, numbers, with_habits))
            for index, group in enumerate(groups)
            for numbers in self._split(group, games, with_habits)
        )
        for index, tallies in self._results(chunks):
            for sample, tally in zip(samples[index], tallies, strict=True):
                sample.tally.add(tally)
                self.watcher.played(tally.games)
        return samples

    def _split(self, group: Group, games: int, with_habits: bool) -> Iterator[range]:
        most = _MOST_STORIES_IN_CHUNK if with_habits else _MOST_GAMES_IN_CHUNK
        start, pace = 0, _pace_key(group)
        while start < games:
            stop = min(games, start + min(self._chunk_sizes.get(pace, 1), most))
            yield range(start, stop)
            start = stop

    def _results(self, chunks: Iterator[tuple[int, Chunk]]) -> Iterator[tuple[int, list[Tally]]]:
        """In order, so that the fault that ends a run is the same for any number of workers."""
        running: deque[tuple[int, Future[list[Tally]]]] = deque()
        pool = ThreadPoolExecutor(self.workers)
        try:
            for index, chunk in chunks:
                running.append((index, pool.submit(self._play_timed, chunk)))
                if len(running) >= 3 * self.workers:
                    oldest, future = running.popleft()
                    yield oldest, future.result()
            for index, future in running:
                yield index, future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _play_timed(self, chunk: Chunk) -> list[Tally]:
        started = time.perf_counter()
        tallies = play_chunk(chunk)
        size = len(chunk.games) * _CHUNK_SECONDS / max(time.perf_counter() - started, 1e-6)
        # A few games may happen to be short, so the size grows only so fast.
        self._chunk_sizes[_pace_key(chunk.group)] = min(int(size) + 1, 100 * len(chunk.games))
        return tallies


def _pace_key(group: Group) -> object:
    """Groups with the same key are expected to play at about the same speed."""
    return tuple(
        (setup.game_name, each.player, dict(each.weights).get("budget"))
        for setup in group
        for each in setup.lineup
    )
