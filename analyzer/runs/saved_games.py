"""One row for each game, streamed to a folder of Parquet files.

The files themselves say which games are saved. A list kept elsewhere could be lost, or disagree.
"""

import json
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from analyzer.common.errors import InputError, writing_to
from analyzer.model.metrics import SCORE, SUCCESS, Metric, Outcomes
from analyzer.model.setup import Setup
from analyzer.runs.files import draft_of, publish, sync_folder, write_whole
from analyzer.runs.migrations import REVISION, corrections_to
from analyzer.stats.metrics import DEFICIT, LEADER_WINS, MINUTES, metric_specs, of_seat, tallied_as

_STAGE_COLUMNS = {f"{metric.name}_{stage}": metric for stage, metric in enumerate(LEADER_WINS, 1)}
_SEAT_COLUMNS = ("strategy", "score", "win_share")
_SEAT_COLUMN = re.compile(rf"({'|'.join(_SEAT_COLUMNS)})_\d+")
# Readers of Parquet pass over these names. The first is there once the cells have been renumbered,
# and lists the place in the manifest of the table that each number stands for.
_ORDER, _DRAFTS, _REWRITTEN = "_cells.json", ".rewriting", ".rewritten"


class SavedGames:
    """A run's folder games/. Each cell's games run from 0, in the order of the files.

    A folder that is otherwise is refused. Where the run has other cells than the last one had,
    `tables` gives the place of each in the manifest. The rows keep their old numbers until
    `renumber`, so that they always go with the folder's last finished result.
    """

    def __init__(self, run_folder: Path, tables: Sequence[int] = ()) -> None:
        self._folder, self._tables = run_folder / "games", tables
        self._finish_rewriting()
        self._numbers = self._read_numbers()  # in the files, by a table's place in the manifest
        self._saved = Counter[int]()  # how many games, by that number
        self.notices: list[str] = []
        self._columns: list[str] = []
        self._revision = REVISION
        self._pace = 0.0  # of the minutes that are saved
        self._count = 0
        self._writer: Any = None
        for path in sorted(self._folder.glob("[!._]*.parquet")):
            self._check_and_count(path)

    @property
    def has_details(self) -> bool:
        """Whether the saved rows have the detail metrics."""
        return not {DEFICIT.name, MINUTES.name}.isdisjoint(self._columns)

    @property
    def _path(self) -> Path:
        """The file that comes next."""
        return self._folder / f"part-{self._count:07}.parquet"

    def count(self, cell: int) -> int:
        """How many games of one of this run's cells are saved."""
        return self._saved[self._number_of(cell)]

    def _number_of(self, cell: int) -> int:
        table = self._tables[cell] if self._tables else cell
        return self._numbers.get(table, table)

    def _read_numbers(self) -> dict[int, int]:
        path = self._folder / _ORDER
        try:
            order = json.loads(path.read_bytes()) if path.exists() else []
            if sorted(order) == list(range(len(order))):
                return {table: number for number, table in enumerate(order)}
        except (OSError, ValueError, TypeError):
            pass
        raise InputError(f"{path} is damaged. Restore it, or remove all of {self._folder}.")

    def _check_and_count(self, path: Path) -> None:
        """Check a file by its footer, and add its games to `saved`.

        A row group holds consecutive games of one cell.
        """
        if path.name != self._path.name:
            if self._path.exists() or not path.match("part-" + "[0-9]" * 7 + ".parquet"):
                raise InputError(f"{path} is not one of this run's files. Move it elsewhere.")
            raise self._refusal("is missing")
        try:
            footer = parquet.read_metadata(path)
        except (OSError, pa.ArrowException) as error:
            raise self._refusal(f"is cut off or damaged ({str(error).rstrip('.')})") from error
        self._columns = self._columns or footer.schema.names
        if footer.schema.names != self._columns or self._columns[:2] != ["cell", "game"]:
            raise self._refusal("has other columns than the run wrote")
        for group in map(footer.row_group, range(footer.num_row_groups)):
            cells, games = (group.column(at).statistics for at in (0, 1))
            if not (cells and games and cells.min == cells.max):
                raise self._refusal("was written by another program")
            first = self._saved[cells.min]
            if (games.min, games.max + 1) != (first, first + group.num_rows):
                raise self._refusal("repeats games" if games.min < first else "skips games")
            self._saved[cells.min] += group.num_rows
        metadata = footer.metadata or {}
        self._revision = min(self._revision, int(metadata.get(b"revision", 0)))
        self._pace = float(metadata.get(b"pace", 0))
        self._count += 1

    def _refusal(self, fault: str) -> InputError:
        return InputError(
            f"{self._path} {fault}. Restore it, or remove the parts from that number on, or all of "
            f"{self._folder}. The run's command with --save-games then saves those games again."
        )

    def begin(self, setups: Sequence[Setup], details: bool) -> None:
        """Get ready for these tables' games. A folder already begun keeps its columns and pace."""
        seats = range(max(setup.players for setup in setups))
        game = setups[0].game
        usual = game.listed_metrics(False)
        further = [each for each in game.listed_metrics(True) if each not in (*usual, MINUTES)]
        names = ["cell", "game", *map(str, usual)]
        names += [f"{name}_{seat}" for seat in seats for name in filter(game.has, _SEAT_COLUMNS)]
        if details:
            stages = _STAGE_COLUMNS if game.has(LEADER_WINS[0]) else ()
            names += [*map(str, further), *stages, MINUTES.name]
        self._columns = self._columns or names
        pace = setups[0].seconds_per_decision
        self._pace = self._pace or pace
        if corrections_to(setups, self._columns, self._revision):
            self._set_aside()
        self._widen([name for name in names if _SEAT_COLUMN.fullmatch(name)])
        if details and not self.has_details:
            self.notices.append(
                f"{self._folder} was begun without the detail metrics, and keeps its columns. To "
                "get them, remove it and give this command again."
            )
        elif details and MINUTES.name in self._columns and self._pace != pace:
            self.notices.append(
                f"{self._folder} was begun at --pace {self._pace:g}, and its minutes keep to that."
            )

    def _set_aside(self) -> None:
        """Move outdated games to a folder of their own, and begin again."""
        names = (self._folder.with_name(f"games-outdated-{number}") for number in count(1))
        aside = next(path for path in names if not path.exists())
        with writing_to(aside):
            self._folder.rename(aside)
            sync_folder(aside.parent)
        self._saved, self._numbers, self._count, self._revision = Counter(), {}, 0, REVISION
        self.notices.append(
            f"Some metrics in {self._folder} have since been corrected, so its games were saved "
            f"again. The earlier rows are in {aside}."
        )

    def _widen(self, seat_columns: Sequence[str]) -> None:
        """Give the rows so far empty columns for the seats of a larger table."""
        old = self._columns
        if added := [name for name in seat_columns if name not in old]:
            end = 1 + max(at for at, name in enumerate(old) if _SEAT_COLUMN.fullmatch(name))
            self._columns = [*old[:end], *added, *old[end:]]
            self._rewrite(self._numbers)

    def renumber(self) -> None:
        """Give the rows the numbers of this run's cells. Those of other cells come after them."""
        size = max(len(self._numbers), max(self._tables, default=0) + 1)
        order = dict.fromkeys([*self._tables, *range(size)])
        numbers = {table: number for number, table in enumerate(order)}
        if any(self._numbers.get(table, table) != number for table, number in numbers.items()):
            self._rewrite(numbers)

    def _rewrite(self, numbers: dict[int, int]) -> None:
        """Write every file again, with these numbers and today's columns: all of them, or none."""
        if not self._count:
            return
        new = {self._numbers.get(table, table): number for table, number in numbers.items()}
        drafts = self._folder / _DRAFTS
        try:
            with writing_to(drafts):
                drafts.mkdir()
                for path in self._folder.glob("part-*.parquet"):
                    _copy_part(path, draft_of(drafts / path.name), self._columns, new)
                    publish(drafts / path.name)
                write_whole(drafts / _ORDER, [json.dumps(list(numbers)).encode()])
                drafts.rename(self._folder / _REWRITTEN)
                sync_folder(self._folder)
        finally:
            self._finish_rewriting()
        self._saved = Counter({new.get(old, old): games for old, games in self._saved.items()})
        self._numbers = numbers

    def _finish_rewriting(self) -> None:
        """Put rewritten files in their places if all were written, and else drop them."""
        shutil.rmtree(self._folder / _DRAFTS, ignore_errors=True)
        if (rewritten := self._folder / _REWRITTEN).exists():
            with writing_to(self._folder):
                for path in list(rewritten.iterdir()):
                    path.replace(self._folder / path.name)
                sync_folder(self._folder)
                rewritten.rmdir()

    def add(self, cell: int, setup: Setup, numbers: range, outcomes: Outcomes) -> None:
        """Write the rows of a cell's games, but for those that are already saved."""
        cell = self._number_of(cell)
        skipped = self._saved[cell] - numbers.start
        if skipped >= len(numbers):
            return
        paced = replace(setup, pace=self._pace)
        rows = _arrow_table(self._columns, cell, paced, numbers[skipped:], outcomes[:, skipped:])
        with writing_to(self._path):
            if self._writer is None:
                self._folder.mkdir(exist_ok=True)
                self._writer = parquet.ParquetWriter(draft_of(self._path), rows.schema)
            self._writer.write_table(rows)
        self._saved[cell] = numbers.stop

    def close_file(self) -> None:
        """Finish the file that is being written. Only then do its games count as saved."""
        if self._writer is not None:
            with writing_to(self._path):
                self._writer.close()
                publish(self._path)
            self._writer, self._count = None, self._count + 1

    def abandon_file(self) -> None:
        """Delete the file that is being written."""
        if self._writer is not None:
            with suppress(OSError):
                self._writer.close()
            self._writer.is_open = False
            draft_of(self._path).unlink(missing_ok=True)


def _copy_part(path: Path, to: Path, names: list[str], numbers: dict[int, int]) -> None:
    """Copy a file with new numbers for its cells, and empty columns for any seats that it lacks."""
    with parquet.ParquetFile(path) as old:
        had = old.schema_arrow
        like = (name if name in had.names else _SEAT_COLUMN.sub(r"\1_0", name) for name in names)
        fields = (had.field(old).with_name(name) for old, name in zip(like, names, strict=True))
        schema = pa.schema(fields, had.metadata)
        with parquet.ParquetWriter(to, schema) as writer:
            for rows in map(old.read_row_group, range(old.num_row_groups)):
                cell, size = rows["cell"][0].as_py(), len(rows)
                columns = {each.name: pa.nulls(size, each.type) for each in schema}
                columns |= dict(zip(had.names, rows.columns, strict=True))
                columns["cell"] = np.full(size, numbers.get(cell, cell), np.int32)
                writer.write_table(pa.table(columns, schema))


def _arrow_table(
    names: list[str], cell: int, setup: Setup, numbers: range, outcomes: Outcomes
) -> Any:
    """Some games as an Arrow table. All have the same columns, so that the folder reads as one."""

    def values(metric: Metric) -> Any:
        if not (spec := metric_specs(setup).get(metric)):  # as success is, beside a solo table
            return pa.nulls(len(numbers), pa.float64() if metric == SUCCESS else pa.int32())
        row = spec.values(outcomes)
        return pa.array(row / spec.scale if spec.scale > 1 else row.astype(np.int32))

    games = np.arange(numbers.start, numbers.stop)
    columns = {"cell": np.full(len(games), cell, np.int32), "game": games}
    tallied = {name: each.key for name, each in setup.game.metrics.items() if each.spec}
    tallied |= {each.name: each for each in (SUCCESS, SCORE)}
    columns |= {
        name: values(each) for name, each in (tallied | _STAGE_COLUMNS).items() if name in names
    }
    if MINUTES.name in names:
        moments = metric_specs(setup)[tallied_as(setup.game, MINUTES)].values(outcomes)
        columns[MINUTES.name] = moments * (setup.seconds_per_decision / 60)
    strategies = pa.array([strategy.name for strategy in setup.strategies])
    orders = np.array(setup.seat_orders, np.int8)[games % len(setup.seat_orders)]
    for seat in range(sum(name.startswith("strategy_") for name in names)):
        taken = min(seat, setup.players - 1)
        for name, column in (
            ("strategy", pa.DictionaryArray.from_arrays(orders[:, taken].copy(), strategies)),
            ("score", values(of_seat("score", taken))),
            ("win_share", values(of_seat("win_share", taken))),
        ):
            columns[f"{name}_{seat}"] = (
                column if seat == taken else pa.nulls(len(games), column.type)
            )
    metadata = {"revision": str(REVISION), "pace": str(setup.seconds_per_decision)}
    return pa.table(columns, metadata=metadata).select(names)
