"""Play every cell of a grid, and pair each with its baseline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from analyzer.chunks import Chunk, Extra, Group, play_chunk
from analyzer.engine import Engine, interruptibly
from analyzer.estimates import ERROR_RATE, Estimate
from analyzer.grids import Cell, name_cell
from analyzer.measures import of_seat, of_strategy
from analyzer.reading import read_variant
from analyzer.result import Result
from analyzer.studies.pairing import Paired, play_paired
from analyzer.studies.tables import describe_lineup, sample_document, unit_of
from analyzer.words import in_words, plural
from reports.numbers import format_change, metric_label

_UNKNOWN = (None, None, None)
_TIMED_CELLS = 12
_TIMED_SECONDS = 0.05


@dataclass(frozen=True)
class Sweep:
    cells: Sequence[Cell]
    rules: str  # what all cells share, by name
    title: str | None
    games: int
    seed: int
    extra: Extra

    @property
    def heading(self) -> str:
        first, keys = self.cells[0].setup, list(self.cells[0].values)
        shared = [first.game.title if "deck" in keys else first.title, self.rules]
        shared += [] if {"players", "strategy"} & {*keys} else [f"{first.players} players"]
        shared += [] if "strategy" in keys else [describe_lineup(first, ":" not in "".join(keys))]
        by = f" by {in_words(keys)}" if keys else ""
        return (
            f"{', '.join(shared)}: {plural(len(self.cells), 'cell')}{by}, "
            f"{plural(self.games, 'game')} each, seed {self.seed}"
        )

    def families(self) -> list[list[int]]:
        """Each player count has its own baseline, unless nothing else varies."""
        by_players = defaultdict(list)
        for number, cell in enumerate(self.cells):
            by_players[cell.setup.players].append(number)
        if len(by_players) == len(self.cells):
            return [list(range(len(self.cells)))]
        return list(by_players.values())

    def document(self, findings: list[str], **more: Any) -> dict[str, Any]:
        caveats = (note for cell in self.cells for note in _caveats(cell))
        shared: dict[str, Any] = {"title": self.title, "game": self.cells[0].setup.game_name}
        shared |= {"games": self.games, "seed": self.seed, "vary": list(self.cells[0].values)}
        return shared | more | {"findings": findings, "notes": list(dict.fromkeys(caveats))}


def _caveats(cell: Cell) -> Iterator[str]:
    game, rules = cell.setup.game, cell.setup.rules
    yield from game.caveats(cell.setup)
    if variant := cell.values.get("variant"):
        for key, value in read_variant(game, variant).items():
            if game.resolve(rules | {key: value}, cell.setup.deck)[key] != rules[key]:
                yield f"{key} is set otherwise than in {variant}, in some cells of that name."


def sweep(plan: Sweep, save_games: bool, engine: Engine) -> Result:
    families = plan.families()
    setups = [[plan.cells[number].setup for number in family] for family in families]
    played = play_paired(setups, plan.games, plan.seed, plan.extra, engine, families * save_games)
    by_cell = {
        number: (family[0], paired)
        for family, results in zip(families, played, strict=True)
        for number, paired in zip(family, results, strict=True)
    }
    documents, rows = [], list[tuple[Any, ...]]()
    for number, (values, setup) in enumerate(plan.cells):
        baseline, paired = by_cell[number]
        documents.append(sample_document(paired.sample, plan.seed) | {"values": values})
        start = number, *(values | {"players": setup.players}).values(), baseline
        rows += (start + row for row in _figures(documents[-1], paired, number != baseline))
    keys = list(plan.cells[0].values | {"players": 0})
    estimates = [name + part for name in ("value", "difference") for part in ("", "_low", "_high")]
    table = pd.DataFrame(
        rows, columns=["cell", *keys, "baseline_cell", "metric", "of", "unit", *estimates]
    )
    table = table.astype(dict.fromkeys(estimates, float))
    pairs = {number: paired for number, (_, paired) in by_cell.items()}
    findings = list(_findings(plan, table, pairs))
    return Result("sweep", plan.heading, plan.document(findings, cells=documents), {"cells": table})


def _figures(document: dict[str, Any], paired: Paired, differs: bool) -> Iterator[tuple[Any, ...]]:
    """Metric, of whom, unit, value and difference."""
    baseline, sample = paired
    same_size = baseline.setup.players == sample.setup.players

    def figure(metric: str, whose: str, name: str, value: dict[str, Any]) -> tuple[Any, ...]:
        is_paired = differs and name in sample.tally.products and (same_size or not whose)
        difference = sample.minus(baseline, name) if is_paired else _UNKNOWN
        return metric, whose, unit_of(sample.setup.game, metric), *value.values(), *difference

    for metric, value in document["metrics"].items():
        yield figure(metric, "", metric, value)
    for metric in ("win_share", "score"):
        for row in document["seats"]:
            yield figure(metric, f"seat {row['seat']}", of_seat(metric, row["seat"]), row[metric])
        for row in document["strategies"]:
            yield figure(metric, row["strategy"], of_strategy(metric, row["strategy"]), row[metric])
    if match := document.get("match"):
        yield figure("match_tie", "", "", match["tie"])
        for row in match["strategies"]:
            yield figure("match_win_share", row["strategy"], "", row["win_share"])


def _findings(plan: Sweep, table: pd.DataFrame, pairs: dict[int, Paired]) -> Iterator[str]:
    """Each metric's largest change. It is picked from many, so its interval allows for that."""
    changes = table[table["difference"].notna() & (table["metric"] != "score")]
    unmoved = []
    for metric, rows in changes.groupby("metric", sort=False):
        row: Any = rows.iloc[int(rows["difference"].abs().argmax())]
        baseline, sample = pairs[row["cell"]]
        name = f"{metric}[{row['of']}]" if row["of"] else str(metric)
        change: Estimate = sample.minus(baseline, name, ERROR_RATE / len(changes))
        label = metric_label(str(metric), row["unit"])
        if not change.side_of(0):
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


def dry_run(plan: Sweep, engine: Engine) -> Result:
    """The cells, and a time estimate from a few games of a few of them."""
    stride = max(len(plan.cells) / _TIMED_CELLS, 1)
    timed = [
        (plan.cells[int(n * stride)].setup,) for n in range(min(_TIMED_CELLS, len(plan.cells)))
    ]
    engine.compile([(cell.setup,) for cell in plan.cells])
    paces = [interruptibly(partial(_seconds_per_game, plan, group)) for group in timed]
    total, workers = plan.games * len(plan.cells), engine.backend.workers()
    seconds = total * sum(paces) / len(paces) / workers
    findings = [
        f"{plural(total, 'game')} would take roughly {_duration(seconds)} on "
        f"{plural(workers, 'worker')} like this machine's cores. Nothing was written."
    ]
    rows = [{"cell": number} | cell.values for number, cell in enumerate(plan.cells)]
    document = plan.document(
        findings, planned=[cell.values for cell in plan.cells], seconds=seconds
    )
    return Result("dry_run", plan.heading, document, {"planned": pd.DataFrame(rows)})


def _seconds_per_game(plan: Sweep, group: Group) -> float:
    games = 1
    while (
        taken := play_chunk(Chunk(group, plan.seed, range(games), plan.extra)).seconds
    ) < _TIMED_SECONDS:
        games *= 3
    return taken / games


def _duration(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return plural(round(seconds / size), unit)
    return plural(max(round(seconds), 1), "second")
