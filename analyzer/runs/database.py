"""The SQLite file in which a run keeps its tallies and its last finished result."""

import io
import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from analyzer.common.errors import InputError, RunError
from analyzer.model.result_data import Packed, ResultData, is_packed_list
from analyzer.runs.migrations import REVISION, upgraded_result

DATABASE = "run.sqlite"
# SQLite keeps the others beside it while it is open.
DATABASE_FILES = {DATABASE + end for end in ("", "-wal", "-shm", "-journal")}
_TABLES = (
    "tallies (key TEXT, games INTEGER, finished INTEGER, content BLOB, PRIMARY KEY (key, games))",
    # The digests of the tables whose tallies share a row, with spaces between them.
    "groups (tables TEXT PRIMARY KEY)",
    "result (name TEXT PRIMARY KEY, content BLOB)",
    # The document's packed lists, a block to a row. The summary has an empty list in their place.
    "result_lists (key TEXT, content BLOB)",
)
_SUMMARY = ""  # The row of `result` that is no table.
# These bound the memory that it takes to store a large sweep.
_ITEMS_IN_BLOCK, _ROWS_IN_GROUP = 1000, 50_000
_PATIENCE_SECONDS = 5.0


@contextmanager
def open_database(folder: Path, to_write: bool = False) -> Iterator[sqlite3.Connection]:
    """Open a folder's database, or make it. SQLite's errors within become our own."""
    path = folder / DATABASE
    with _own_errors(path), closing(sqlite3.connect(path, timeout=_PATIENCE_SECONDS)) as database:
        if to_write:
            # With a write-ahead log, another program that reads the file holds nothing up.
            database.execute("PRAGMA journal_mode = WAL")
        for table in _TABLES:
            database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        yield database


@contextmanager
def read_database(folder: Path) -> Iterator[sqlite3.Connection]:
    """Open a folder's database and change nothing, even while a run goes on or it is read-only."""
    path = folder / DATABASE
    # SQLite can read a write-ahead log only if it may make files beside it.
    mode = "mode=rw" if os.access(folder, os.W_OK) else "immutable=1"
    address = f"{path.absolute().as_uri()}?{mode}" if path.exists() else "file::memory:"
    with (
        _own_errors(path),
        closing(sqlite3.connect(address, _PATIENCE_SECONDS, uri=True)) as database,
    ):
        database.execute("BEGIN")  # So that all of a result is from one moment.
        known = [name for (name,) in database.execute("SELECT name FROM sqlite_master")]
        for table in _TABLES:
            if table.split()[0] not in known:
                database.execute(f"CREATE TEMPORARY TABLE {table}")
        yield database


@contextmanager
def _own_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise InputError(
                f"another program has locked {path}. Close it, and give the same command again."
            ) from error
        raise RunError(f"cannot write to {path}: {error}.") from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise InputError(
            f"{path} is damaged ({error}). Delete that file to play the run again."
        ) from error


def pack(value: Any) -> bytes:
    """A value as compressed JSON. The compression also gives it a checksum."""
    return zlib.compress(json.dumps(value, allow_nan=False).encode(), 1)


def unpack(content: bytes) -> Any:
    """The value that `pack` made these bytes of."""
    return json.loads(zlib.decompress(content))


def is_empty(database: sqlite3.Connection) -> bool:
    """Whether the database holds no tally and no result."""
    return not database.execute("SELECT 1 FROM tallies UNION ALL SELECT 1 FROM result").fetchone()


def store_result(database: sqlite3.Connection, result: ResultData) -> None:
    """Keep a finished result, in place of the last."""
    parts = "command", "heading", "document", "files", "paths", "private_notes", "translations"
    summary = {part: getattr(result, part) for part in parts}
    lists = {key: value for key, value in result.document.items() if is_packed_list(value)}
    summary |= {"document": result.document | {key: [] for key in lists}, "revision": REVISION}
    blocks = (
        (key, pack([each.unpacked() for each in items[first : first + _ITEMS_IN_BLOCK]]))
        for key, items in lists.items()
        for first in range(0, len(items), _ITEMS_IN_BLOCK)
    )
    rows = [
        (name, zlib.compress(table.to_parquet(row_group_size=_ROWS_IN_GROUP), 1))
        for name, table in result.tables.items()
    ]
    with database:
        database.execute("DELETE FROM result")
        database.executemany("INSERT INTO result VALUES (?, ?)", [(_SUMMARY, pack(summary)), *rows])
        database.execute("DELETE FROM result_lists")
        database.executemany("INSERT INTO result_lists VALUES (?, ?)", blocks)


def table_names(database: sqlite3.Connection) -> set[str]:
    """Name the tables of the last finished result."""
    return {name for (name,) in database.execute("SELECT name FROM result")} - {_SUMMARY}


def load_result(database: sqlite3.Connection, manifest: Mapping[str, Any]) -> ResultData | None:
    """The last finished result, if there is one."""
    rows = dict(database.execute("SELECT name, content FROM result ORDER BY rowid"))
    if not rows:
        return None
    summary = unpack(rows.pop(_SUMMARY))
    for key, block in database.execute("SELECT key, content FROM result_lists ORDER BY rowid"):
        summary["document"][key] += map(Packed, unpack(block))
    tables = {name: pd.read_parquet(io.BytesIO(zlib.decompress(row))) for name, row in rows.items()}
    return upgraded_result(summary | {"tables": tables}, manifest)
