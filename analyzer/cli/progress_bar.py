"""A run's progress, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from analyzer.cli.output import say
from analyzer.common.errors import RunError
from analyzer.engine.progress import WATCHER, Watcher

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 10


class ProgressBar(Watcher):
    """A bar on a terminal, and a line now and then in a log. A short run shows neither."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self._said_compiling = False
        self._bar: Progress | None = None
        self.total = self._done = 0
        self._last_shown = time.monotonic()

    def compiling(self) -> None:
        if not self._said_compiling:
            self.said("Compiling. Later runs reuse the games and the built-in players.")
        self._said_compiling = True

    def said(self, message: str) -> None:
        say(message, err=True)

    def saving_to(self, folder: Path) -> None:
        self.folder = folder

    def planned(self, games: int) -> None:
        if not self.total:
            self._last_shown = time.monotonic()
        self.total += games

    def played(self, games: int) -> None:
        if not self.total:  # as when a master learns from no games
            return
        self._done += games
        waited = time.monotonic() - self._last_shown
        if self._bar is None and waited > _QUIET_SECONDS and sys.stderr.isatty():
            self._bar = _start_bar()
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=self._done, total=self.total)
        elif waited > _SECONDS_BETWEEN_LINES:
            self._last_shown += waited
            share = self._done / self.total
            self.said(f"Played {self._done:,} of {self.total:,} games ({share:.0%})")

    def close(self) -> None:
        """Take the bar away. Later games begin one of their own."""
        if self._bar is not None:
            self._bar.stop()
        self._bar, self.total, self._done = None, 0, 0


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
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    bar = Progress(
        BarColumn(),
        "{task.completed:,} of {task.total:,} games",
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("games")
    bar.start()
    return bar
