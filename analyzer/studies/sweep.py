"""Play every cell of a grid, and pair each with its baseline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd

from analyzer.common.text import duration, in_words, plural
from analyzer.engine.chunks import Chunk, Group, play_chunk
from analyzer.engine.scheduler import Engine
from analyzer.engine.teacher import Cost
from analyzer.engine.threads import interruptibly
from analyzer.inputs.grids import Cell, Experiment, name_cell
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import Metric, of_seat, tallied_as, unit_of
from analyzer.stats.tallies import Extra
from analyzer.studies.pairing import Paired, play_paired
from analyzer.studies.results import StudyResult
from analyzer.studies.sentences import describe_lineup
from analyzer.studies.summaries import TableSummary, summarise
from reports.number_format import format_change, metric_label

_UNKNOWN = (None, None, None)
_TIMED_CELLS = 12
_TIMED_SECONDS = 0.05


@dataclass(frozen=True, kw_only=True)
class Sweep(StudyResult):
    title: str | None
    game: str
    games: int
    seed: int
    vary: list[str]
    cells: list[TableSummary] | None = None
    # Of a dry run:
    planned: list[dict[str, Any]] | None = None
    seconds: float | None = None
    learning: Cost | None = None  # which is part of the seconds


def sweep(plan: Experiment, save_games: bool, engine: Engine) -> Sweep:
    families = _families(plan.cells)
    setups = [[plan.cells[number].setup for number in family] for family in families]
    saved = families if save_games else None
    played = play_paired(setups, plan.games, plan.seed, _extra(plan), engine, saved)
    pairs = dict(zip(chain(*families), chain(*played), strict=True))
    baselines = {number: family[0] for family in families for number in family}
    summaries, rows = [], list[tuple[Any, ...]]()
    for number, (values, setup, _) in enumerate(plan.cells):
        summaries.append(summarise(pairs[number].sample, plan.seed, values=values))
        start = number, *(values | {"players": setup.players}).values(), baselines[number]
        for metric, value in _estimates(summaries[-1]):
            change = _UNKNOWN if number == baselines[number] else _change(pairs[number], metric)
            rows.append((*start, *metric, unit_of(setup.game, metric), *value, *change))
    keys = list(plan.cells[0].values | {"players": 0})
    estimates = [name + part for name in ("value", "difference") for part in ("", "_low", "_high")]
    columns = ["cell", *keys, "baseline_cell", "metric", "of", "unit", *estimates]
    table = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(estimates, float))
    findings = list(_findings(plan, table, pairs))
    return _result(plan, findings=findings, cells=summaries, tables={"cells": table})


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


def _findings(plan: Experiment, table: pd.DataFrame, pairs: dict[int, Paired]) -> Iterator[str]:
    """Each metric's largest change. It is picked from many, so its interval allows for that."""
    changes = table[table["difference"].notna() & (table["metric"] != "score")]
    unmoved = []
    for metric, rows in changes.groupby("metric", sort=False):
        row: Any = rows.iloc[int(rows["difference"].abs().argmax())]
        baseline, sample = pairs[row["cell"]]
        name = Metric(str(metric), row["of"])
        change: Estimate = sample.minus(baseline, name, ERROR_RATE / len(changes))
        label = metric_label(str(metric), row["unit"])
        if not sample.doubted(name, change).side_of(0):
            unmoved.append(label)
            continue
        size = format_change(*change, row["unit"])
        where = name_cell(plan.cells[row["cell"]].values)
        whose = f" for {row['of']}" if row["of"] else ""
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
