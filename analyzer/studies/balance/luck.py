"""Luck against skill: how many steps of the dial lie between random play and the master.

A step wins twice as often as the one below it, which at two players is two games in three. Each
fifth of the dial plays the fifth below, and the logarithms of their odds add up, as Elo ratings do.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot, log2
from typing import NamedTuple

from analyzer.engine.scheduler import Engine
from analyzer.inputs.strategy_files import find_strategy
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate, Sample
from analyzer.stats.metrics import wins_of
from analyzer.studies.balance.plan import Plan

_RUNGS = list(pairwise(range(0, 101, 20)))


class Depth(NamedTuple):
    """The steps of skill in one variant."""

    variant: str
    players: int
    games: int
    steps: Estimate


def depth_games(plan: Plan) -> int:
    """Count the games that `depths` plays."""
    return len(_RUNGS) * len(plan.dial_tables) * plan.dial_games


def depths(plan: Plan, engine: Engine) -> list[Depth]:
    """Measure the steps of skill in each variant that has masters."""
    tables = plan.dial_tables
    # Each rung has its own deals, so that their errors are independent.
    rungs = [
        engine.play(
            [(_rung(table, *levels),) for table in tables.values()],
            plan.dial_games,
            (plan.seed + number) % 2**63,
        )
        for number, levels in enumerate(_RUNGS)
    ]
    return [
        Depth(name, table.players, plan.dial_games, _steps([each[at][0] for each in rungs]))
        for at, (name, table) in enumerate(tables.items())
    ]


def _rung(table: Setup, low: int, high: int) -> Setup:
    upper, lower = (find_strategy(table.game, f"level:{level}") for level in (high, low))
    return table.one_among(upper, lower)


def _steps(rungs: Sequence[Sample]) -> Estimate:
    shares = [each.estimate(wins_of(each.setup.lineup[0])) for each in rungs]
    return steps_between(shares, rungs[0].setup.players, rungs[0].tally.games)


def steps_between(shares: Sequence[Estimate], players: int, games: int) -> Estimate:
    """Count the steps, from the win share of each rung among players of the one below."""

    def doublings(share: float | None) -> float:
        # Half a game either way keeps a clean sweep finite.
        won = (share or 0) * games
        return log2((won + 0.5) * (players - 1) / (games - won + 0.5))

    rungs = [[doublings(value) for value in share] for share in shares]
    total = sum(mean for mean, _, _ in rungs)
    below, above = (hypot(*(rung[end] - rung[0] for rung in rungs)) for end in (1, 2))
    return Estimate(total, total - below, total + above)
