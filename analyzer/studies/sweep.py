"""Play every cell of a grid, and pair each with its baseline."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer.common.packed import Packed
from analyzer.common.text import duration, in_words, plural
from analyzer.engine.chunks import Chunk, Group, play_chunk
from analyzer.engine.scheduler import Engine
from analyzer.engine.teacher import Cost
from analyzer.engine.threads import interruptibly
from analyzer.inputs.grids import Cell, Experiment, name_cell
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import Metric, of_seat, tallied_as, unit_of
from analyzer.stats.tallies import Extra
from analyzer.studies.pairing import Paired, pair_in_turn
from analyzer.studies.results import StudyResult, as_json
from analyzer.studies.sentences import describe_lineup
from analyzer.studies.summaries import TableSummary, summarise
from reports.number_format import format_change, metric_label

_UNKNOWN = (None, None, None)
_ESTIMATES = [name + part for name in ("value", "difference") for part in ("", "_low", "_high")]
_TIMED_CELLS = 12
_TIMED_SECONDS = 0.05


@dataclass(frozen=True, kw_only=True)
class Sweep(StudyResult):
    title: str | None
    game: str
    games: int
    seed: int
    vary: list[str]
    cells: list[Packed] | None = None  # each a TableSummary, as JSON
    # Of a dry run:
    planned: list[dict[str, Any]] | None = None
    seconds: float | None = None
    learning: Cost | None = None  # which is part of the seconds


class _Rows:
    """The table, which may have millions of rows. They come a cell at a time, in any order."""

    def __init__(self) -> None:
        self._metrics: dict[Metric, int] = {}  # numbered as they are met
        self._cell_at, self._metric_at = array("i"), array("i")
        self._estimates = {name: array("d") for name in _ESTIMATES}

    def add(self, cell: int, metric: Metric, *numbers: float | None) -> None:
        self._cell_at.append(cell)
        self._metric_at.append(self._metrics.setdefault(metric, len(self._metrics)))
        for column, number in zip(self._estimates.values(), numbers, strict=True):
            column.append(nan if number is None else number)

    def as_table(self, cells: Sequence[Cell], baselines: Mapping[int, int]) -> pd.DataFrame:
        """This uses the rows up."""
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
            "unit": [unit_of(cells[0].setup.game, metric) for metric in self._metrics],
        }
        columns = _spread(by_cell, np.take(self._cell_at, order))
        columns |= _spread(by_metric, np.take(self._metric_at, order))
        return pd.DataFrame(columns | estimates, copy=False)


def _spread(columns: Mapping[str, Sequence[Any]], places: Any) -> dict[str, Any]:
    return {name: pd.Series(values).array.take(places) for name, values in columns.items()}


class _Change(NamedTuple):
    rank: tuple[float, int]  # Of equal sizes, the first cell's counts as the largest.
    metric: Metric
    paired: Paired
    cell: Cell


def sweep(plan: Experiment, save_games: bool, engine: Engine) -> Sweep:
    """Each cell is summed up as soon as it has been played, so that its tally can go."""
    families = _families(plan.cells)
    setups = [[plan.cells[number].setup for number in family] for family in families]
    saved = families if save_games else None
    baselines = {number: family[0] for family in families for number in family}
    summaries, rows, largest = dict[int, Packed](), _Rows(), dict[str, _Change]()
    for number, paired in zip(
        baselines,
        pair_in_turn(setups, plan.games, plan.seed, _extra(plan), engine, saved),
        strict=True,
    ):
        cell = plan.cells[number]
        summary = summarise(paired.sample, plan.seed, values=cell.values)
        summaries[number] = Packed(as_json(summary))
        for metric, value in _estimates(summary):
            change = _UNKNOWN if number == baselines[number] else _change(paired, metric)
            rows.add(number, metric, *value, *change)
            if change[0] is not None:
                rank = abs(change[0]), -number
                if metric.name not in largest or rank > largest[metric.name].rank:
                    largest[metric.name] = _Change(rank, metric, paired, cell)
    table = rows.as_table(plan.cells, baselines)
    findings = list(_findings(table, largest))
    cells = [summaries[number] for number in sorted(summaries)]
    return _result(plan, findings=findings, cells=cells, tables={"cells": table})


def _result(plan: Experiment, **more: Any) -> Sweep:
    first, keys = plan.cells[0].setup, list(plan.cells[0].values)
    shared = [first.game.title if "deck" in keys else first.title, plan.rules_name]
    if "players" not in keys and "strategy" not in keys:
        shared.append(f"{first.players} players")
    if "strategy" not in keys:
        shared.append(describe_lineup(first, with_handicaps=":" not in "".join(keys)))
    by = f" by {in_words(keys)}" if keys else ""
    notes = list(dict.fromkeys(note for cell in plan.cells for note in _caveats(cell)))
    return Sweep(
        heading=f"{', '.join(shared)}: {plural(len(plan.cells), 'cell')}{by}, "
        f"{plural(plan.games, 'game')} each, seed {plan.seed}",
        title=plan.title,
        game=first.game.name,
        games=plan.games,
        seed=plan.seed,
        vary=keys,
        setups=[cell.setup for cell in plan.cells],
        notes=notes + [first.pace_note] * plan.details,
        **more,
    )


def _extra(plan: Experiment) -> Extra:
    return Extra.DETAILS if plan.details else Extra.NOTHING


def _families(cells: Sequence[Cell]) -> list[list[int]]:
    """Each player count has its own baseline, unless nothing else varies."""
    by_players = defaultdict(list)
    for number, cell in enumerate(cells):
        by_players[cell.setup.players].append(number)
    if len(by_players) == len(cells):
        return [list(range(len(cells)))]
    return list(by_players.values())


def _caveats(cell: Cell) -> Iterator[str]:
    setup = cell.setup
    yield from setup.caveats
    for key, value in cell.variant.items():
        if setup.game.resolve(setup.options.set(key, value), setup.deck)[key] != setup.options[key]:
            variant = cell.values["variant"]
            yield f"{key} is set otherwise than in {variant}, in some cells of that name."


def _estimates(summary: TableSummary) -> Iterator[tuple[Metric, Estimate]]:
    yield from summary.metrics.items()
    for name in ("win_share", "score") if summary.seats[0].score else ("win_share",):
        yield from ((of_seat(name, row.seat), getattr(row, name)) for row in summary.seats)
        yield from ((Metric(name, row.strategy), getattr(row, name)) for row in summary.strategies)
    if summary.match:
        yield Metric("match_tie"), summary.match.tie
        for each in summary.match.strategies:
            yield Metric("match_win_share", each.strategy), each.win_share


def _change(paired: Paired, metric: Metric) -> tuple[float | None, ...]:
    """A seat or a strategy is compared only between tables of one size."""
    baseline, sample = paired
    is_comparable = not metric.of or baseline.setup.players == sample.setup.players
    if is_comparable and tallied_as(sample.setup.game, metric) in sample.tally.products:
        return sample.minus(baseline, metric)
    return _UNKNOWN


def _findings(table: pd.DataFrame, largest: Mapping[str, _Change]) -> Iterator[str]:
    """Each metric's largest change. It is picked from many, so its interval allows for that."""
    changes = table["metric"][table["difference"].notna() & (table["metric"] != "score")]
    unmoved = []
    for _, metric, (baseline, sample), cell in map(largest.__getitem__, changes.unique()):
        change = sample.minus(baseline, metric, ERROR_RATE / len(changes))
        unit = unit_of(sample.setup.game, metric)
        label = metric_label(metric.name, unit)
        if not sample.doubted(metric, change).side_of(0):
            unmoved.append(label)
            continue
        size, where = format_change(*change, unit), name_cell(cell.values)
        whose = f" for {metric.of}" if metric.of else ""
        yield f"The largest change in {label} is {size}{whose}, at {where}."
    if unmoved:
        yield f"The largest change in {in_words(unmoved)} could be chance."
    if not changes.empty:
        yield (
            "Changes are from the baseline, which has the first value of each list, at the same "
            "player count where others vary. These intervals allow for picking the largest."
        )


def dry_run(plan: Experiment, engine: Engine) -> Sweep:
    """The cells, and a time estimate from a few games of a few of them."""
    stride = max(len(plan.cells) / _TIMED_CELLS, 1)
    setups = [cell.setup for cell in plan.cells]
    engine.compile([(setup,) for setup in setups])
    learning = engine.teacher.cost(setups)
    # A network plays as fast before it has learned as after.
    timed = engine.teacher.with_masters(
        [
            replace(setups[int(n * stride)], learn_games=0)
            for n in range(min(_TIMED_CELLS, len(setups)))
        ]
    )
    paces = [interruptibly(partial(_seconds_per_game, plan, (setup,))) for setup in timed]
    total, workers = plan.games * len(plan.cells), engine.backend.workers()
    seconds = total * sum(paces) / len(paces) / workers
    findings = [
        f"{plural(total, 'game')} would take roughly {duration(seconds)} on "
        f"{plural(workers, 'worker')} like this machine's cores. Nothing was written."
    ]
    if learning.players:
        findings.insert(0, f"{learning} That comes first, and --learn-games sets the effort.")
    planned = [cell.values for cell in plan.cells]
    tables = {"planned": pd.DataFrame({"cell": at} | each for at, each in enumerate(planned))}
    return _result(
        plan,
        findings=findings,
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
