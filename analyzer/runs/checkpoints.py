"""Keeps a run's tallies as it goes, so that it can be resumed or made longer.

Nothing is written while an exception passes, as Ctrl-C may strike halfway through adding a tally.
"""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.model.metrics import Metric, Outcomes
from analyzer.model.setup import Setup
from analyzer.runs.database import pack, unpack
from analyzer.runs.manifest import digest, setup_digest
from analyzer.runs.migrations import tally_revisions
from analyzer.runs.saved_games import SavedGames
from analyzer.stats.tallies import Extra, Tally

_SECONDS_BETWEEN_WRITES = 1.0

# For each Setup of a group, the number under which its games are saved, if they are.
Cells = Sequence[int | None]


def tally_key(group: Sequence[Setup], seed: int, extra: Extra, first: int = 0) -> str:
    """The name under which a group's tallies are stored, of the games from `first` on."""
    parts = [list(map(setup_digest, group)), seed, extra, *tally_revisions(group, extra)]
    return digest([*parts, {"first": first}] if first else parts)


class Stored(NamedTuple):
    """A group's tallies of its first games, which stay packed until their turn comes."""

    games: int = 0
    content: bytes = b""

    def tallies(self) -> list[Tally]:
        return list(map(_from_stored, unpack(self.content))) if self.games else []


class Checkpoints:
    """One run's stored tallies and saved games. New ones reach the disk about every second."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database
        self._unwritten: dict[tuple[str, int], tuple[list[Tally], bool]] = {}
        self._written_at = time.monotonic()
        self.games = SavedGames(folder)

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """Write what is left once the study within ends, or drop any half-written file."""
        try:
            yield
            self.write()
        finally:
            self.games.abandon_file()

    def resume(self, key: str, games: int, cells: Cells) -> Stored:
        """The tallies of as many of the first of these games as are stored."""
        games = min([games, *(self.games.saved[cell] for cell in cells if cell is not None)])
        query = (
            "SELECT games, content FROM tallies WHERE key = ? AND games <= ? ORDER BY games DESC"
        )
        row = self._database.execute(query, (key, games)).fetchone()
        return Stored(*row or ())

    def save_games(
        self, group: Sequence[Setup], games: range, cells: Cells, kept: list[Outcomes]
    ) -> None:
        """Save a chunk's rows, for each table of the group whose games are saved."""
        for at, cell in enumerate(cells):
            if cell is not None:
                self.games.add(cell, group[at], games, kept[at])

    def note(self, key: str, tallies: list[Tally], finished: bool) -> None:
        """Take a group's tallies. Finished ones are kept for good, and others until overtaken."""
        self._unwritten.pop((key, 0), None)
        self._unwritten[key, tallies[0].games if finished else 0] = tallies, finished
        if time.monotonic() - self._written_at > _SECONDS_BETWEEN_WRITES:
            self.write()

    def write(self) -> None:
        """Put the saved games on the disk, and then the tallies that count them."""
        self.games.close_file()
        with self._database as database:
            for (key, _), (tallies, finished) in self._unwritten.items():
                games = tallies[0].games
                overtaken = "DELETE FROM tallies WHERE key = ? AND games <= ? AND NOT finished"
                database.execute(overtaken, (key, games))
                row = key, games, finished, pack(list(map(_to_stored, tallies)))
                database.execute("INSERT OR IGNORE INTO tallies VALUES (?, ?, ?, ?)", row)
        self._unwritten.clear()
        self._written_at = time.monotonic()


def _to_stored(tally: Tally) -> dict[str, Any]:
    """A tally in the types of JSON, whose keys are text."""
    stored: dict[str, Any] = {"games": tally.games, "histograms": tally.histograms}
    for part in ("sums", "squares", "products"):
        stored[part] = {str(metric): total for metric, total in getattr(tally, part).items()}
    for part, counts in (("habits", tally.event_rates), ("matches", tally.matches)):
        stored[part] = {f"{first}|{second}": each for (first, second), each in counts.items()}
    return stored


def _from_stored(stored: dict[str, Any]) -> Tally:
    tally = Tally(stored["games"])
    for part in ("sums", "squares", "products"):
        getattr(tally, part).update({Metric.parse(key): n for key, n in stored[part].items()})
    for key, counts in stored["habits"].items():
        tally.event_rates[tuple(key.split("|"))].update(counts)
    for key, counts in stored["matches"].items():
        length, name = key.split("|", 1)
        tally.matches[int(length), name].update(counts)
    for name, counts in stored["histograms"].items():
        tally.histograms[name].update({int(value): n for value, n in counts.items()})
    return tally
