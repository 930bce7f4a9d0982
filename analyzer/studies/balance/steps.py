"""Luck against skill: how many steps of the dial lie between random play and the master.

A step wins twice as often as the one below it, which at two players is two games in three. Each
fifth of the dial plays the fifth below, and the logarithms of their odds add up, as Elo ratings do.
"""

from collections.abc import Iterator
from itertools import pairwise

from analyzer.engine.scheduler import Engine
from analyzer.inputs.strategy_files import find_strategy
from analyzer.model.setup import Setup
from analyzer.model.strategy import MASTER
from analyzer.stats.metrics import LENGTH, wins_of
from analyzer.stats.ratings import steps_between
from analyzer.studies.balance.plan import Plan
from analyzer.studies.tidy_tables import TidyRow

_RUNGS = list(pairwise(range(0, 101, 20)))
_SHARE, _LEAST_GAMES = 20, 200  # at each rung


def _tables(plan: Plan) -> dict[str, Setup]:
    """By variant, the smallest tables whose masters the report has anyway."""
    if plan.game.for_points or not plan.game.fair_share(plan.focus.players):
        return {}
    group = plan.with_variants(plan.table(min(each.players for each in plan.master_tables), MASTER))
    named = zip(["basic", *plan.variants], group, strict=False)
    return {name: table for name, table in named if name == "basic" or table is not group[0]}


def _games(plan: Plan) -> int:
    games = plan.games_of(MASTER)
    return max(games // _SHARE, min(games, _LEAST_GAMES))


def step_games(plan: Plan) -> int:
    """Count the games that `step_rows` plays."""
    return len(_RUNGS) * len(_tables(plan)) * _games(plan)


def step_rows(plan: Plan, engine: Engine) -> Iterator[TidyRow]:
    """Measure the steps of skill in each variant that has masters."""
    tables, games = _tables(plan), _games(plan)
    # Each rung has its own deals, so that their errors are independent.
    rungs = [
        engine.play(
            [(_rung(table, *levels),) for table in tables.values()],
            games,
            (plan.seed + number) % 2**63,
        )
        for number, levels in enumerate(_RUNGS)
    ]
    for (name, table), *groups in zip(tables.items(), *rungs, strict=True):
        shares = [each.estimate(wins_of(each.setup.lineup[0])) for [each] in groups]
        yield (
            {"variant": name, "players": table.players, "strategy": MASTER, "games": games}
            | {"steps": steps_between(shares, table.players, games), "unit": "count"}
            | {"settled": groups[0][0].settles(LENGTH)}
        )


def _rung(table: Setup, low: int, high: int) -> Setup:
    upper, lower = (find_strategy(table.game, f"level:{level}") for level in (high, low))
    return table.one_among(upper, lower)
