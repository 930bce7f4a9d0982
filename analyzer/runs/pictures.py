"""Keeps the pictures that a run has drawn, so that only a chart that has changed is drawn again."""

import sqlite3
import zlib
from collections.abc import Callable, Sequence

from reports.exhibits import Exhibit, Pictures

_TABLE = "pictures (name TEXT PRIMARY KEY, fingerprint TEXT, png, svg, wide, narrow)"


def kept_or_drawn(
    database: sqlite3.Connection,
    exhibits: Sequence[Exhibit],
    draw: Callable[[Sequence[Exhibit]], dict[str, Pictures]],
) -> tuple[dict[str, Pictures], set[str]]:
    """Give each exhibit's pictures by its name, and the names of those that the run had before."""
    database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
    fingerprints = {each.name: each.fingerprint() for each in exhibits}
    pictures, earlier = {}, set()
    for name, fingerprint, *packed in database.execute("SELECT * FROM pictures"):
        earlier.add(name)
        if fingerprints.get(name) == fingerprint:
            pictures[name] = Pictures(*map(zlib.decompress, packed))
    changed = [each for each in exhibits if each.name not in pictures]
    drawn = draw(changed) if changed else {}
    with database:
        for name in earlier - fingerprints.keys():
            database.execute("DELETE FROM pictures WHERE name = ?", (name,))
        for name, each in drawn.items():
            row = name, fingerprints[name], *(zlib.compress(content, 1) for content in each)
            database.execute("INSERT OR REPLACE INTO pictures VALUES (?, ?, ?, ?, ?, ?)", row)
    return pictures | drawn, earlier
