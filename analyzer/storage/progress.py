"""Keeps a run's tallies as it goes, so that it can be resumed or made longer.

Nothing is written while an exception passes, as Ctrl-C may strike halfway through adding a tally.
"""

import json
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

from analyzer.chunks import Chunk
from analyzer.storage.database import pack, unpack
from analyzer.storage.game_files import GameFiles
from analyzer.storage.manifests import digest, setup_digest
from analyzer.tallies import Outcomes, Tally

_SECONDS_BETWEEN_WRITES = 1.0


class Progress:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database
        self._unwritten: dict[tuple[str, int], tuple[list[Tally], bool]] = {}
        self._written_at = time.monotonic()
        self._saved: dict[str, int] = dict(database.execute("SELECT key, games FROM saved_games"))
        self._newly_saved: dict[str, int] = {}
        self.games = GameFiles(
            folder, [row[0] for row in database.execute("SELECT * FROM game_files")]
        )

    def resume(self, whole: Chunk, cells: Sequence[int | None]) -> tuple[str, list[Tally]]:
        """The key of these games, and the tallies of as many of the first of them as are stored."""
        key = digest([list(map(setup_digest, whole.group)), whole.seed, whole.extra])
        most = len(whole.games)
        if cells:
            most = min(most, self._saved.get(_saved_key(key, cells), 0))
        query = "SELECT content FROM tallies WHERE key = ? AND games <= ? ORDER BY games DESC"
        row = self._database.execute(query, (key, most)).fetchone()
        return key, list(map(Tally.from_json, unpack(row[0]))) if row else []

    def save_games(
        self, key: str, chunk: Chunk, cells: Sequence[int | None], outcomes: Sequence[Outcomes]
    ) -> None:
        key = _saved_key(key, cells)
        skipped = max(self._saved.get(key, 0) - chunk.games.start, 0)
        if chunk.keeps_games and (numbers := chunk.games[skipped:]):
            for cell, setup, games in zip(cells, chunk.group, outcomes, strict=True):
                if cell is not None:
                    self.games.add(cell, setup, numbers, games[:, skipped:])
            self._saved[key] = self._newly_saved[key] = numbers.stop

    def note(self, key: str, tallies: list[Tally], finished: bool) -> None:
        """A finished tally is kept for good. Any other is kept until it is overtaken."""
        self._unwritten.pop((key, 0), None)
        self._unwritten[key, tallies[0].games * finished] = tallies, finished
        if time.monotonic() - self._written_at > _SECONDS_BETWEEN_WRITES:
            self.write()

    def write(self) -> None:
        name = self.games.close_file()
        with self._database as database:
            if name:
                database.execute("INSERT INTO game_files VALUES (?)", (name,))
            for (key, _), (tallies, finished) in self._unwritten.items():
                games = tallies[0].games
                overtaken = "DELETE FROM tallies WHERE key = ? AND games <= ? AND NOT finished"
                database.execute(overtaken, (key, games))
                row = key, games, finished, pack(list(map(vars, tallies)))
                database.execute("INSERT OR IGNORE INTO tallies VALUES (?, ?, ?, ?)", row)
            database.executemany(
                "REPLACE INTO saved_games VALUES (?, ?)", self._newly_saved.items()
            )
        self._newly_saved.clear()
        self._unwritten.clear()
        self._written_at = time.monotonic()


def _saved_key(key: str, cells: Sequence[int | None]) -> str:
    """Two cells may be the same table, and each has its own rows."""
    return f"{key} {json.dumps(cells)}"
