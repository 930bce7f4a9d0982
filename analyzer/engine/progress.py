"""How a run tells of its progress. The command line listens; a Python caller hears little."""

import logging
import time
from contextvars import ContextVar
from pathlib import Path


class Watcher:
    """Hears of a run's progress. This one only logs what is said: why a run is held up."""

    tells_time = False  # If it does, a run of mixed games times each kind first.

    def compiling(self) -> None: ...

    def saving_to(self, folder: Path) -> None: ...

    def planned(self, games: int) -> None: ...

    def played(self, games: int) -> None: ...

    def weighed(self, planned: float, played: float) -> None:
        """Count so much more work, in average games, than those two have been told of."""

    def close(self) -> None:
        """End the count. Later games begin one of their own."""

    def said(self, message: str) -> None:
        logging.getLogger("analyzer").warning(message)


class Countdown(Watcher):
    """Passes on the progress of a run that finds its size as it goes, with a total that only falls.

    The total begins as a generous bound. Any games beyond a stage's part of it are not counted.
    """

    def __init__(self, watcher: Watcher, games: int) -> None:
        self._watcher, self._left, self._later, self._done = watcher, games, 0, 0
        self._started, self._least_seconds, self._added_work = time.monotonic(), 0.0, 0.0
        watcher.planned(games)

    def stage(self, games: int, later: int = 0, slow_seconds: float = 0) -> None:
        """Begin a stage of at most so many games, which at most `later` will follow.

        Some that are still to come may be known to take `slow_seconds`, however quick the first.
        """
        spare = max(self._left - games - later, 0)
        self._watcher.planned(-spare)
        self._left -= spare
        self._later = min(later, self._left)
        self._least_seconds = time.monotonic() - self._started + slow_seconds

    def played(self, games: int) -> None:
        counted = min(games, self._left - self._later)
        self._left -= counted
        self._done += counted
        # At the pace so far, the slow part is worth this many games more than are planned.
        pace = self._done / max(time.monotonic() - self._started, 1e-6)
        added = max(pace * self._least_seconds - self._done - self._left, 0)
        self._watcher.weighed(added - self._added_work, 0)
        self._added_work = added
        self._watcher.played(counted)

    def compiling(self) -> None:
        self._watcher.compiling()

    def said(self, message: str) -> None:
        self._watcher.said(message)


WATCHER = ContextVar("watcher", default=Watcher())  # noqa: B039
