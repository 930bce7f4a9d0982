"""How often `playtests` is right, on sheets whose levels and pace are known.

python -m benchmarks.playtests [SHEETS [GAME]]
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from analyzer.engine.scheduler import Engine
from analyzer.inputs.playtests.sheet import Answers, read_playtests
from analyzer.inputs.table_spec import TableSpec, read_table
from analyzer.model.metrics import Outcomes
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE
from analyzer.studies.playtests.figures import lineups_of
from analyzer.studies.playtests.levels import Fitter
from analyzer.studies.playtests.report import pace_of
from kernels.core.details import Detail
from kernels.core.records import Row

PACE = 8  # seconds for a decision
_TIME_SPREAD = 0.3  # of the logarithm of one game's minutes
_SHEET_SEED = 1000


class Case(NamedTuple):
    game: str
    levels: Sequence[int]
    has_length: bool = True
    sizes: Sequence[int] = (30, 300)
    played_as: str = ""  # where the table's rules or cards are not the simulation's


CASES = [
    Case("unchibasami", (82, 43)),
    Case("unchibasami", (100, 8), has_length=False),
    Case("unchibasami", (82, 43), sizes=[100], played_as="a deck of values 2 higher"),
    Case("unchibasami", (82, 43), sizes=[100], played_as="reduction"),
    Case("three-line", (72, 43)),
    Case("three-line", (96, 12)),
    Case("three-line", (72, 43), sizes=[100], played_as="actions=3"),
    Case("unchibasami", (91, 66, 52, 27)),
]


@dataclass
class RememberingEngine(Engine):
    """Plays each rehearsal once, since sheets of one size ask for the same few."""

    played: dict[object, list[Outcomes]] = field(default_factory=dict)

    def outcomes(self, tables: Sequence[tuple[Setup, int]], seed: int) -> list[Outcomes]:
        key = *tables, seed
        found = self.played.get(key) or super().outcomes(tables, seed)
        if len(tables[0][0].lineup) == 2:  # Larger tables seldom repeat.
            self.played[key] = [each.astype(np.int16) for each in found]
        return [each.astype(np.int64) for each in found]


def simulated_sheets(
    table: TableSpec, levels: Sequence[int], games: int, sheets: int, seed: int, has_length: bool
) -> list[bytes]:
    """Simulates sheets in which P0, P1 and so on take the seats in turn, at a known PACE."""
    people = [f"P{index}" for index in range(len(levels))]
    seats = zip(people, levels, strict=True)
    lineup = tuple(replace(table.game.master, name=name, level=level) for name, level in seats)
    [played] = Engine().outcomes(
        [(replace(table, strategies=lineup).setup(), games * sheets)], seed
    )
    first = Row.STRATEGY_WIN if "score" in table.game.lacks else Row.STRATEGY_SCORE
    luck = np.random.default_rng(seed).lognormal(
        -(_TIME_SPREAD**2) / 2, _TIME_SPREAD, games * sheets
    )
    columns = dict(zip(people, played[first:].tolist(), strict=False))
    columns["minutes"] = (played[Detail.MOMENTS] * luck * PACE / 60).round(3).tolist()
    if has_length:
        columns[f"{table.game.terms.step}s"] = played[Row.LENGTH].tolist()
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return [
        "\n".join([",".join(columns), *rows[start : start + games]]).encode()
        for start in range(0, len(rows), games)
    ]


def real_table(case: Case) -> TableSpec:
    if "deck" not in case.played_as:
        return read_table(case.game, case.played_as or "basic")
    table = read_table(case.game)
    deck = table.setup().deck
    return replace(table, deck=replace(deck, poops=tuple(each + 2 for each in deck.poops)))


class Rates(NamedTuple):
    covered: float  # of the levels
    width: float  # of their intervals
    paced: float  # The interval held the pace.
    refused: float  # No levels fitted.


def measure(case: Case, games: int, sheets: int, engine: Engine, simulated: int = 0) -> Rates:
    """Fits so many simulated sheets, and counts how often the answers are right."""
    table, surveys, rows = read_table(case.game), None, []
    made = simulated_sheets(
        real_table(case), case.levels, games, sheets, _SHEET_SEED + games, case.has_length
    )
    for content in made:
        lineups = lineups_of(read_playtests(table, content, "sheet", Answers()), table)
        fitter = Fitter(lineups, len(case.levels), simulated or table.game.report_games, 0, engine)
        fitter.surveys = surveys = surveys or fitter.surveys
        fit = fitter.fit()
        pace, (_, lows, highs) = pace_of(lineups, fit), np.array(fit.levels).T
        covered = np.mean((lows <= case.levels) & (case.levels <= highs))
        has_pace = bool(pace and pace.side_of(PACE) == 0)
        rows.append((covered, np.mean(highs - lows), has_pace, fit.chance < ERROR_RATE))
    return Rates(*np.mean(rows, 0))


def said(case: Case, rates: Rates) -> str:
    covered, width, paced, refused = rates
    if case.played_as:
        return f"played with {case.played_as}: no fit {refused:.1%}"
    return f"levels covered {covered:.1%}, {width:.0f} wide, pace {paced:.1%}, no fit {refused:.1%}"


def main(sheets: int = 100, only: str = "") -> None:
    engine = RememberingEngine()
    for case in (each for each in CASES if only in ("", each.game)):
        for games in case.sizes:
            what = f"{case.game} {case.levels}{'' if case.has_length else ' without lengths'}"
            rates = measure(case, games, sheets, engine)
            print(f"{what}, {games} games: {said(case, rates)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:3])  # type: ignore[arg-type]
