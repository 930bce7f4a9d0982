"""A run's progress, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from analyzer.cli.output import say
from analyzer.common.errors import RunError
from analyzer.common.text import duration
from analyzer.engine.progress import WATCHER, Watcher

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 10
_LEAST_TELLING_SHARE, _TELLING_GAMES = 0.01, 1000


class ProgressBar(Watcher):
    """A bar on a terminal, and a line now and then in a log. A short run shows neither."""

    tells_time = True

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.compiling_notice = "Compiling. Later runs reuse the games and the players."
        self._bar: Progress | None = None
        self.total = self._done = 0
        self._work_planned = self._work_done = 0.0  # in games of average weight
        self._started = self._last_shown = time.monotonic()

    def compiling(self) -> None:
        if self.compiling_notice:
            self.said(self.compiling_notice)
        self.compiling_notice = ""

    def said(self, message: str) -> None:
        say(message, err=True)

    def saving_to(self, folder: Path) -> None:
        self.folder = folder

    def planned(self, games: int) -> None:
        if not self.total:
            self._started = self._last_shown = time.monotonic()
        self.total += games
        self._work_planned += games

    def weighed(self, planned: float, played: float) -> None:
        self._work_planned += planned
        self._work_done += played

    def played(self, games: int) -> None:
        if not self.total:  # as when a master learns from no games
            return
        self._done += games
        self._work_done += games
        waited = time.monotonic() - self._last_shown
        if self._bar is None and waited > _QUIET_SECONDS and sys.stderr.isatty():
            self._bar = _start_bar()
        if self._bar is not None:
            [task], done, whole = self._bar.task_ids, self._work_done, self._work_planned
            self._bar.update(task, description=self._in_words(), completed=done, total=whole)
        elif waited > _SECONDS_BETWEEN_LINES:
            self._last_shown += waited
            self.said(f"Played {self._in_words()}")

    def _in_words(self) -> str:
        """Give the games so far, and the time left once enough are done to tell."""
        share = min(self._work_done / max(self._work_planned, 1), 1)
        games = f"{self._done:,} of {self.total:,} games"
        if share < _LEAST_TELLING_SHARE and self._done < _TELLING_GAMES:
            return games
        seconds = (time.monotonic() - self._started) * (1 - share) / share
        return f"{games}, with about {duration(seconds)} left"

    def close(self) -> None:
        """Take the bar away. Later games begin one of their own."""
        if self._bar is not None:
            self._bar.stop()
        self._bar, self.total, self._done = None, 0, 0
        self._work_planned = self._work_done = 0


@contextmanager
def watched() -> Iterator[ProgressBar]:
    """Show the progress of the games played within. If they are cut off, say how to resume."""
    display = ProgressBar()
    token = WATCHER.set(display)
    try:
        # What a user's strategy prints must not spoil the JSON.
        with redirect_stdout(sys.stderr):
            yield display
    except (KeyboardInterrupt, RunError) as error:
        if display.folder is not None:
            error.add_note(f"The run is kept in {display.folder}. The same command resumes it.")
        elif display.total:
            error.add_note("With --out DIR, a run is kept and can be resumed.")
        raise
    finally:
        WATCHER.reset(token)
        display.close()


def _start_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    bar = Progress(
        BarColumn(),
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("")
    bar.start()
    return bar
