"""Keeps a run's tallies as it goes, so that it can be resumed or made longer.

Nothing is written while an exception passes, as Ctrl-C may strike halfway through adding a tally.
"""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.model.metrics import Metric, Outcomes
from analyzer.model.setup import Setup
from analyzer.runs.database import pack, unpack
from analyzer.runs.growth import Growth
from analyzer.runs.manifest import digest, setup_digest
from analyzer.runs.migrations import tally_revisions
from analyzer.runs.saved_games import SavedGames
from analyzer.stats.tallies import Extra, Tally

_SECONDS_BETWEEN_WRITES = 1.0
_LONGEST = "SELECT games, content FROM tallies WHERE key = ? AND games <= ? ORDER BY games DESC"
_NOT_GROWN = Growth()

# For each Setup of a group, the number under which its games are saved, if they are.
Cells = Sequence[int | None]


def tally_key(group: Sequence[Setup], seed: int, extra: Extra, digests: Sequence[str]) -> str:
    """The name under which the tallies of the tables with these digests are stored.

    `group` has those of them that are at hand.
    """
    return digest([digests, seed, extra, *tally_revisions(group, extra)])


class Stored(NamedTuple):
    """Where one table's tally of its first games is: in a row, beside its baseline's."""

    games: int = 0
    content: bytes = b""
    place: int = 0


class Part(NamedTuple):
    """Those of a group that have equally many games stored, led by the baseline."""

    places: Sequence[int]  # in the group
    cells: Cells = ()
    key: str = ""
    stored: Sequence[Stored] = ()

    @property
    def games(self) -> int:
        return self.stored[0].games if self.stored else 0

    def tallies(self) -> list[Tally]:
        """Unpack the stored tallies. Until its turn comes, a part takes little memory."""
        if not self.games:
            return [Tally() for _ in self.places]
        rows = {content: unpack(content) for content in {each.content for each in self.stored}}
        return [_from_stored(rows[each.content][each.place]) for each in self.stored]


class Checkpoints:
    """One run's stored tallies and saved games. New ones reach the disk about every second."""

    def __init__(
        self, folder: Path, database: sqlite3.Connection, growth: Growth = _NOT_GROWN
    ) -> None:
        self.folder, self._database, self._growth = folder, database, growth
        self._unwritten: dict[tuple[str, int], tuple[list[Tally], bool]] = {}
        self._written_at = time.monotonic()
        self.games = SavedGames(folder, growth.tables)
        self._unlisted: dict[str, str] = {}  # by key, the groups that the database may not list
        # The groups that earlier runs played, by the digests of a baseline and of one member.
        self._groups = defaultdict[tuple[str, str], list[Sequence[str]]](list)
        for (tables,) in database.execute("SELECT tables FROM groups") if growth.tables else ():
            self._know(tables.split())

    def _know(self, digests: Sequence[str]) -> None:
        for each in digests:
            self._groups[digests[0], each].append(digests)

    def recall_first_groups(self, setups: Sequence[Setup], seated: Sequence[Setup]) -> None:
        """Name the groups of the folder's first run, now that these tables have their masters."""
        if self._growth.first_groups:
            digests: dict[Any, str] = dict(zip(setups, map(setup_digest, seated), strict=True))
            for group in self._growth.first_groups:
                if group[0] in digests:
                    self._know([digests.get(each) or str(each) for each in group])

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """Write what is left once the study within ends, or drop any half-written file."""
        try:
            yield
            self.write()
        finally:
            self.games.abandon_file()

    def resume(
        self, group: Sequence[Setup], seed: int, extra: Extra, wanted: int, cells: Cells
    ) -> list[Part]:
        """Cut a group into parts, each of which goes on from the tallies that are stored of it.

        A tally depends only on its table and its baseline, so it may come from any group.
        """
        digests, cells = list(map(setup_digest, group)), cells or [None] * len(group)
        at_hand = dict(zip(digests, group, strict=True))

        @cache
        def stored_row(tables: tuple[str, ...], most: int) -> tuple[int, bytes]:
            known = [at_hand[each] for each in tables if each in at_hand]
            key = tally_key(known, seed, extra, tables)
            return self._database.execute(_LONGEST, (key, most)).fetchone() or (0, b"")

        def longest(at: int) -> Stored:
            cell, name = cells[at], digests[at]
            most = wanted if cell is None else min(wanted, self.games.count(cell))
            # A table that repeats its baseline is paired with it, and the baseline itself is not.
            found = (
                Stored(*stored_row(tuple(tables), most), tables.index(name, 1) if at else 0)
                for tables in [digests, *self._groups.get((digests[0], name), ())]
                if not at or name in tables[1:]
            )
            return max(found, key=lambda each: each.games)

        stored, parts = list(map(longest, range(len(group)))), []
        for games in dict.fromkeys(each.games for each in stored):
            alike = [at for at, each in enumerate(stored) if each.games == games]
            places = [0, *filter(None, alike)]
            names = [digests[at] for at in places]
            key = tally_key([group[at] for at in places], seed, extra, names)
            self._unlisted[key] = " ".join(names)
            saved = [cells[at] if at in alike else None for at in places]
            rows = [stored[alike[0]]._replace(place=0), *(stored[at] for at in places[1:])]
            parts.append(Part(places, saved, key, rows))
        return parts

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
                if tables := self._unlisted.pop(key, None):
                    database.execute("INSERT OR IGNORE INTO groups VALUES (?)", (tables,))
        self._unwritten.clear()
        self._written_at = time.monotonic()


def _to_stored(tally: Tally) -> dict[str, Any]:
    """A tally in the types of JSON, whose keys are text."""
    stored: dict[str, Any] = {"games": tally.games, "histograms": tally.histograms}
    for part in ("sums", "squares", "products"):
        stored[part] = {str(metric): total for metric, total in getattr(tally, part).items()}
    for part, counts in (("habits", tally.figures), ("matches", tally.matches)):
        stored[part] = {f"{first}|{second}": each for (first, second), each in counts.items()}
    if tally.extremes:
        stored["extremes"] = {str(metric): ends for metric, ends in tally.extremes.items()}
    if tally.by_master:
        stored["by_master"] = {str(key): _to_stored(each) for key, each in tally.by_master.items()}
    return stored


def _from_stored(stored: dict[str, Any]) -> Tally:
    tally = Tally(stored["games"])
    for part in ("sums", "squares", "products"):
        getattr(tally, part).update({Metric.parse(key): n for key, n in stored[part].items()})
    for key, counts in stored["habits"].items():
        tally.figures[Metric(*key.split("|", 1))].update(counts)
    for key, (least, most) in stored.get("extremes", {}).items():
        tally.extremes[Metric.parse(key)] = least, most
    for key, counts in stored["matches"].items():
        length, name = key.split("|", 1)
        tally.matches[int(length), name].update(counts)
    for name, counts in stored["histograms"].items():
        tally.histograms[name].update({int(value): n for value, n in counts.items()})
    for master, each in stored.get("by_master", {}).items():
        tally.by_master[int(master)] = _from_stored(each)
    return tally
