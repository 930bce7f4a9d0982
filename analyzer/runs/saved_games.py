"""One row for each game, streamed to a folder of Parquet files."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from analyzer.model.setup import Setup
from analyzer.runs.files import draft_of, publish, writing_to
from analyzer.stats.metrics import METRICS, Metric, metric_specs, of_seat
from analyzer.stats.tallies import Outcomes


class SavedGames:
    """A file counts once the database lists it. The next is written over any left by a crash."""

    def __init__(self, run_folder: Path, listed: list[str]) -> None:
        self._folder, self._count = run_folder / "games", len(listed)
        self._writer: Any = None
        with writing_to(self._folder):
            self._path.unlink(missing_ok=True)

    @property
    def _path(self) -> Path:
        return self._folder / f"part-{self._count:07}.parquet"

    def add(self, cell: int, setup: Setup, numbers: range, outcomes: Outcomes) -> None:
        from pyarrow import parquet

        rows = _rows(cell, setup, numbers, outcomes)
        with writing_to(self._path):
            if self._writer is None:
                self._folder.mkdir(exist_ok=True)
                self._writer = parquet.ParquetWriter(draft_of(self._path), rows.schema)
            self._writer.write_table(rows)

    def close_file(self) -> str | None:
        """The name of the file that is now whole, if one was open."""
        if self._writer is None:
            return None
        path = self._path
        with writing_to(path):
            self._writer.close()
            publish(path)
        self._writer, self._count = None, self._count + 1
        return path.name

    def abandon_file(self) -> None:
        if self._writer is not None:
            with suppress(OSError):
                self._writer.close()
            self._writer.is_open = False
            draft_of(self._path).unlink(missing_ok=True)


def _rows(cell: int, setup: Setup, numbers: range, outcomes: Outcomes) -> Any:
    """Every file has columns for the game's most seats, so that the folder reads as one table."""
    import pyarrow as pa

    def values(metric: Metric) -> Any:
        spec = metric_specs(setup)[metric]
        row = outcomes[spec.row]
        return pa.array(row / spec.scale if spec.scale > 1 else row.astype(np.int32))

    games = np.arange(numbers.start, numbers.stop)
    columns = {"cell": np.full(len(games), cell, np.int32), "game": games}
    columns |= {metric.name: values(metric) for metric in METRICS}
    names = pa.array([strategy.name for strategy in setup.strategies])
    orders = np.array(setup.seat_orders, np.int8)[games % len(setup.seat_orders)]
    for seat in range(setup.game.players[-1]):
        taken = min(seat, setup.players - 1)
        for name, column in (
            ("strategy", pa.DictionaryArray.from_arrays(orders[:, taken].copy(), names)),
            ("score", values(of_seat("score", taken))),
            ("win_share", values(of_seat("win_share", taken))),
        ):
            columns[f"{name}_{seat}"] = (
                column if seat == taken else pa.nulls(len(games), column.type)
            )
    return pa.table(columns)
