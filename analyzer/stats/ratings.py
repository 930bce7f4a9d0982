"""What a matrix of win shares says about its strategies: ratings, an equilibrium and cycles."""

import math
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from analyzer.stats.estimates import ERROR_RATE, Estimate

# One of the first strategy among players of the second.
Pair = tuple[str, str]

_ELO_PER_LOG_ODDS = 400 / math.log(10)
_RESAMPLES = 200


def ratings(
    names: Sequence[str], shares: Mapping[Pair, Estimate], players: float, games: int
) -> dict[str, Estimate]:
    """Bradley-Terry strengths on the Elo scale, with a mean of 0.

    A seat's chance is taken to be in proportion to its strength. All pairs play the same deals, so
    their errors are not independent, and the interval adds them up as if none cancelled another.
    In a game of teams, `players` is as many as would each have the usual share of one win.
    """
    from scipy.optimize import root  # It is slow to import, and few commands need it.

    design = np.zeros((len(shares), len(names)))
    for row, (one, other) in enumerate(shares):
        design[row, [names.index(one), names.index(other)]] = 1, -1
    means, lows, highs = np.array(list(shares.values()), float).T
    # One more game, shared fairly, keeps the rating of a strategy that never wins finite.
    observed = (means * games + 1 / players) / (games + 1)

    def expected(strengths: NDArray[np.float64]) -> NDArray[np.float64]:
        return expit(design @ strengths - math.log(players - 1))

    def information(strengths: NDArray[np.float64]) -> NDArray[np.float64]:
        chances = expected(strengths)
        return design.T * (chances * (1 - chances)) @ design + 1

    # Adding their sum to each equation pins the strengths' mean at 0.
    strengths = root(
        lambda trial: design.T @ (expected(trial) - observed) + trial.sum(),
        np.zeros(len(names)),
        jac=information,
        method="lm",
    ).x
    influence = np.linalg.solve(information(strengths), design.T)
    reach = np.abs(influence) @ np.maximum(highs - means, means - lows)
    found = {}
    for index, name in enumerate(names):
        rating, error = _ELO_PER_LOG_ODDS * strengths[index], _ELO_PER_LOG_ODDS * reach[index]
        found[name] = Estimate(float(rating), float(rating - error), float(rating + error))
    return found


def equilibrium(
    names: Sequence[str], shares: Mapping[Pair, Estimate], random: np.random.Generator
) -> dict[str, Estimate]:
    """The mix that wins at least half against each strategy, at two players.

    Its interval is the spread of the mixes for matrices drawn from the shares' own intervals.
    """
    edges, draws = np.zeros((len(names),) * 2), np.zeros((_RESAMPLES, len(names), len(names)))
    for (one, other), share in shares.items():
        row, column = names.index(one), names.index(other)
        edges[row, column] = share.mean - 0.5
        # A draw may be as far out as the interval's longer side, in either direction.
        reach = max((share.high or 0) - share.mean, share.mean - (share.low or 0))
        if row < column:
            drawn = np.clip(random.normal(share.mean, reach / 1.96, _RESAMPLES), 0, 1) - 0.5
            draws[:, row, column], draws[:, column, row] = drawn, -drawn
    mix, mixes = _unbeatable_mix(edges), [_unbeatable_mix(draw) for draw in draws]
    lows, highs = np.quantile(mixes, [ERROR_RATE / 2, 1 - ERROR_RATE / 2], axis=0)
    # What did not turn up in this many draws may still have a small chance.
    unseen = 3 / _RESAMPLES
    return {
        name: Estimate(
            float(part), float(min(low, part, 1 - unseen)), float(max(high, part, unseen))
        )
        for name, part, low, high in zip(names, mix, lows, highs, strict=True)
    }


def _unbeatable_mix(edges: NDArray[np.float64]) -> NDArray[np.float64]:
    """Maximise the least edge over the opponent's choices. That edge is the last unknown."""
    from scipy.optimize import linprog

    count = len(edges)
    solution = linprog(
        c=[0] * count + [-1],
        A_ub=np.c_[-edges.T, np.ones(count)],
        b_ub=np.zeros(count),
        A_eq=[[1] * count + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * count + [(None, None)],
    )
    return np.abs(solution.x[:count])


def cycles(names: Sequence[str], beats: set[Pair]) -> list[list[str]]:
    """Every ring of three in which each beats the next. Failing that, one longer ring if any."""
    rings = [
        [a, b, c]
        for a, b, c in permutations(names, 3)
        if {(a, b), (b, c), (c, a)} <= beats and names.index(a) < min(map(names.index, (b, c)))
    ]
    if not rings:
        beaten_by = {name: [one for one in names if (one, name) in beats] for name in names}
        try:
            TopologicalSorter(beaten_by).prepare()
        except CycleError as error:
            rings.append(error.args[1][:-1])
    return rings


def steps_between(shares: Sequence[Estimate], players: int, games: int) -> Estimate:
    """Count the steps, from the win share of each rung among players of the one below."""

    def doublings(share: float | None) -> float:
        # Half a game either way keeps a clean sweep finite.
        won = (share or 0) * games
        return math.log2((won + 0.5) * (players - 1) / (games - won + 0.5))

    rungs = [[doublings(value) for value in share] for share in shares]
    total = sum(mean for mean, _, _ in rungs)
    below, above = (math.hypot(*(rung[end] - rung[0] for rung in rungs)) for end in (1, 2))
    return Estimate(total, total - below, total + above)
