"""Play every cell of a grid, and pair each with its baseline."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer.engine.chunks import Chunk, Group, play_chunk
from analyzer.engine.scheduler import Engine
from analyzer.engine.teacher import Cost
from analyzer.engine.threads import interruptibly
from analyzer.inputs.grids import Cell, Experiment
from analyzer.model.game import Game
from analyzer.model.metrics import Metric
from analyzer.model.result_data import Packed
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import of_seat, tallied_as
from analyzer.stats.tallies import Extra
from analyzer.studies.pairing import Paired, pair_in_turn
from analyzer.studies.results import NOT_IN_JSON, StudyResult, as_json
from analyzer.studies.summaries import TableSummary, summarise

_UNKNOWN = (None, None, None)
_ESTIMATES = [name + part for name in ("value", "difference") for part in ("", "_low", "_high")]
_TIMED_CELLS = 12
_TIMED_SECONDS = 0.05


class LargestChange(NamedTuple):
    """The most that a metric moves in any cell. Its interval allows for being picked from many."""

    metric: Metric
    cell: Cell
    change: Estimate
    is_clear: bool


@dataclass(frozen=True, kw_only=True)
class GridResult(StudyResult):
    """What a sweep and its dry run have in common."""

    plan: Experiment = field(metadata=NOT_IN_JSON)
    title: str | None
    games: int
    vary: list[str]


@dataclass(frozen=True, kw_only=True)
class Sweep(GridResult):
    """Each cell's figures, and where each metric moves most."""

    cells: list[Packed]  # each a TableSummary, as JSON
    largest_changes: list[LargestChange] = field(metadata=NOT_IN_JSON)


@dataclass(frozen=True, kw_only=True)
class DryRun(GridResult):
    """The cells that a sweep would play, and how long it would take."""

    planned: list[dict[str, Any]]
    seconds: float
    learning: Cost | None = None  # which is part of the seconds
    workers: int = field(metadata=NOT_IN_JSON)


class _CellTable:
    """Builds the table, of up to millions of rows. They come a cell at a time, in any order."""

    def __init__(self) -> None:
        self._metrics: dict[Metric, int] = {}  # numbered as they are met
        self._cell_at, self._metric_at = array("i"), array("i")
        self._estimates = {name: array("d") for name in _ESTIMATES}

    def add(self, cell: int, metric: Metric, *numbers: float | None) -> None:
        """Add a row. The numbers are a value with its bounds, and a difference with its."""
        self._cell_at.append(cell)
        self._metric_at.append(self._metrics.setdefault(metric, len(self._metrics)))
        for column, number in zip(self._estimates.values(), numbers, strict=True):
            column.append(nan if number is None else number)

    def as_table(self, cells: Sequence[Cell], baselines: Mapping[int, int]) -> pd.DataFrame:
        """Put the rows in order as a DataFrame, which uses them up."""
        order = np.argsort(self._cell_at, kind="stable")
        estimates = {name: np.take(self._estimates.pop(name), order) for name in _ESTIMATES}
        by_cell = {
            "cell": range(len(cells)),
            **{key: [cell.values[key] for cell in cells] for key in cells[0].values},
            "players": [cell.setup.players for cell in cells],
            "baseline_cell": [baselines[number] for number in range(len(cells))],
        }
        by_metric = {
            "metric": [metric.name for metric in self._metrics],
            "of": [metric.of for metric in self._metrics],
            "unit": [cells[0].setup.game.unit_of(metric) for metric in self._metrics],
        }
        columns = _by_row(by_cell, np.take(self._cell_at, order))
        columns |= _by_row(by_metric, np.take(self._metric_at, order))
        return pd.DataFrame(columns | estimates, copy=False)


def _by_row(columns: Mapping[str, Sequence[Any]], places: Any) -> dict[str, Any]:
    """Give each column the value at each of these places, one for each row of the table."""
    return {name: pd.Series(values).array.take(places) for name, values in columns.items()}


class _Change(NamedTuple):
    rank: tuple[float, int]  # Of equal sizes, the first cell's counts as the largest.
    metric: Metric
    paired: Paired
    cell: Cell


def sweep(plan: Experiment, save_games: bool, engine: Engine) -> Sweep:
    """Play every cell, and sum each up at once so that its tally can go."""
    families = _families(plan.cells)
    setups = [[plan.cells[number].setup for number in family] for family in families]
    saved = families if save_games else None
    baselines = {number: family[0] for family in families for number in family}
    summaries, rows, largest = dict[int, Packed](), _CellTable(), dict[str, _Change]()
    for number, paired in zip(
        baselines,
        pair_in_turn(setups, plan.games, plan.seed, _extra(plan), engine, saved),
        strict=True,
    ):
        cell = plan.cells[number]
        summary = summarise(paired.sample, plan.seed, values=cell.values)
        summaries[number] = Packed(as_json(summary))
        for metric, value in _estimates(summary, cell.setup.game):
            change = _UNKNOWN if number == baselines[number] else _change(paired, metric)
            rows.add(number, metric, *value, *change)
            if change[0] is not None:
                rank = abs(change[0]), -number
                if metric.name not in largest or rank > largest[metric.name].rank:
                    largest[metric.name] = _Change(rank, metric, paired, cell)
    table = rows.as_table(plan.cells, baselines)
    return Sweep(
        **_grid(plan),
        cells=[summaries[number] for number in sorted(summaries)],
        largest_changes=list(_largest_changes(table, largest, plan.cells[0].setup.game)),
        tables={"cells": table},
    )


def _grid(plan: Experiment) -> dict[str, Any]:
    """The fields of a GridResult."""
    setups, keys = [cell.setup for cell in plan.cells], list(plan.cells[0].values)
    given = {"title": plan.title, "games": plan.games, "seed": plan.seed}
    return given | {"plan": plan, "setups": setups, "vary": keys}


def _extra(plan: Experiment) -> Extra:
    return Extra.detailed(plan.cells[0].setup.game) if plan.details else Extra.NOTHING


def _families(cells: Sequence[Cell]) -> list[list[int]]:
    """Group the cells that share a baseline: by player count, unless nothing else varies."""
    by_players = defaultdict(list)
    for number, cell in enumerate(cells):
        by_players[cell.setup.players].append(number)
    if len(by_players) == len(cells):
        return [list(range(len(cells)))]
    return list(by_players.values())


def _estimates(summary: TableSummary, game: Game) -> Iterator[tuple[Metric, Estimate]]:
    yield from summary.metrics.items()
    if not game.has_rivals(summary.players):  # Each seat's figures are then the table's.
        return
    for name in filter(game.has, ("win_share", "score")):
        yield from ((of_seat(name, row["seat"]), row[name]) for row in summary.seats)
        yield from ((Metric(name, row["strategy"]), row[name]) for row in summary.strategies)
    if summary.match:
        yield Metric("match_tie"), summary.match.tie
        for each in summary.match.strategies:
            yield Metric("match_win_share", each["strategy"]), each["win_share"]


def _change(paired: Paired, metric: Metric) -> tuple[float | None, ...]:
    """The paired difference. A seat or a strategy has one only between tables of one size."""
    baseline, sample = paired
    is_comparable = not metric.of or baseline.setup.players == sample.setup.players
    is_in_both = sample.has_figure(metric) and baseline.has_figure(metric)
    is_in_both |= tallied_as(sample.setup.game, metric) in sample.tally.products
    if is_comparable and is_in_both:
        return sample.minus(baseline, metric)
    return _UNKNOWN


def _largest_changes(
    table: pd.DataFrame, largest: Mapping[str, _Change], game: Game
) -> Iterator[LargestChange]:
    """Give each metric's largest change. A score is told only where it is the aim, or progress."""
    is_told = (table["metric"] != "score") | game.for_points | game.terms.is_cooperative
    changes = table["metric"][table["difference"].notna() & is_told]
    names = sorted(changes.unique(), key=lambda name: not (game.for_points and name == "score"))
    for _, metric, (baseline, sample), cell in map(largest.__getitem__, names):
        change = sample.minus(baseline, metric, ERROR_RATE / len(changes))
        yield LargestChange(metric, cell, change, change.side_of(0) != 0)


def dry_run(plan: Experiment, engine: Engine) -> DryRun:
    """List the cells, and estimate the time from a few games of a few of them."""
    stride = max(len(plan.cells) / _TIMED_CELLS, 1)
    setups = [cell.setup for cell in plan.cells]
    engine.compile(setups)
    learning = engine.teacher.cost(setups)
    # A network plays as fast before it has learned as after.
    timed = engine.teacher.with_masters(
        [
            replace(setups[int(n * stride)], learn_games=0, is_rough=True)
            for n in range(min(_TIMED_CELLS, len(setups)))
        ]
    )
    paces = [interruptibly(partial(_seconds_per_game, plan, (setup,))) for setup in timed]
    total, workers = plan.games * len(plan.cells), engine.backend.workers()
    seconds = total * sum(paces) / len(paces) / workers
    planned = [cell.values for cell in plan.cells]
    tables = {"planned": pd.DataFrame({"cell": at} | each for at, each in enumerate(planned))}
    return DryRun(
        **_grid(plan),
        workers=workers,
        planned=planned,
        seconds=seconds + learning.seconds,
        learning=learning if learning.players else None,
        tables=tables,
    )


def _seconds_per_game(plan: Experiment, group: Group) -> float:
    games = 1
    while (
        taken := play_chunk(Chunk(group, plan.seed, range(games), _extra(plan))).seconds
    ) < _TIMED_SECONDS:
        games *= 3
    return taken / games
