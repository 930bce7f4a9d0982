"""A formula for a player's mean figures at any table of levels, fitted to simulated games.

It is a polynomial in the player's own level and in the mean and variance of the rivals'. So one
formula serves all the line-ups that have the same number of players and the same handicaps.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, cos, pi

import numpy as np

from analyzer.common.dice import Dice
from analyzer.engine.scheduler import Engine
from analyzer.stats.profiles import Array
from analyzer.studies.playtests.figures import Lineup, simulated_figures
from kernels.core.records import TOP_LEVEL

_TABLES = 400
# A table counts for less beyond so many levels, but always for something.
_REACH, _FAR_WEIGHT = 15, 0.002
_DEGREE, _DEGREE_WITH_VARIANCE = 5, 2
_POWERS = sorted(
    ((own, rivals) for own in range(_DEGREE + 1) for rivals in range(_DEGREE + 1 - own)), key=sum
)
_OWN_POWERS, _RIVALS_POWERS = np.array(_POWERS).T
_WITH_VARIANCE = sum(sum(powers) <= _DEGREE_WITH_VARIANCE for powers in _POWERS)


@dataclass(frozen=True, eq=False)
class Survey:
    """The mean figures of one kind of table, simulated at many levels.

    The arrays go by simulated table and player.
    """

    games: int
    handicaps: list[object]  # by player
    levels: Array
    means: Array  # and by figure
    variances: Array  # by figure alone: of one game, by luck

    def formula(self, near: Sequence[Array]) -> dict[object, Array]:
        """Fits the polynomial, most closely near these tables of levels.

        Its coefficients go by a player's handicap, term and figure.
        """
        places = _own_and_rival_levels(self.levels)
        wanted = np.unique(np.vstack(list(map(_own_and_rival_levels, near))), axis=0)
        distances = ((places[..., None, :] - wanted) ** 2).sum(-1).min(-1)
        weights = np.sqrt(np.exp(-distances / (2 * _REACH**2)) + _FAR_WEIGHT)[..., None]
        inputs, outputs, found = weights * polynomial_terms(self.levels), weights * self.means, {}
        for handicap in dict.fromkeys(self.handicaps):
            same = [each == handicap for each in self.handicaps]
            given, means = (np.concatenate(each[:, same]) for each in (inputs, outputs))
            found[handicap] = np.linalg.lstsq(given, means)[0]
        return found


def _own_and_rival_levels(levels: Array) -> Array:
    """Each player's own level, and the mean of the rivals'."""
    rivals = (levels.sum(-1, keepdims=True) - levels) / (levels.shape[-1] - 1)
    return np.stack([levels, rivals], -1)


def polynomial_terms(levels: Array) -> Array:
    """The polynomial's terms for each player, on a new axis after the players of `levels`."""
    own, rivals = 2 * levels / TOP_LEVEL - 1, levels.shape[-1] - 1
    mean = (own.sum(-1, keepdims=True) - own) / rivals
    owns, means = (np.polynomial.polynomial.polyvander(each, _DEGREE) for each in (own, mean))
    products = owns[..., _OWN_POWERS] * means[..., _RIVALS_POWERS]
    if rivals == 1:
        return products
    variance = ((own**2).sum(-1, keepdims=True) - own**2) / rivals - mean**2
    return np.concatenate([products, variance[..., None] * products[..., :_WITH_VARIANCE]], -1)


def survey(lineups: Sequence[Lineup], games: int, seed: int, engine: Engine) -> list[Survey]:
    """Gives each line-up a survey. Each kind of table gets its share of the games."""
    kinds, in_all = defaultdict(list), sum(len(each.games) for each in lineups)
    for each in lineups:
        kinds[each.setup.self_play].append(each)
    surveys = {}
    for kind, alike in kinds.items():
        share = max(sum(len(each.games) for each in alike) / in_all, 0.25)
        surveys[kind] = _survey(alike[0], ceil(games * share), seed, engine)
    return [surveys[each.setup.self_play] for each in lineups]


def _survey(lineup: Lineup, games: int, seed: int, engine: Engine) -> Survey:
    dice, players = Dice(seed), lineup.setup.players
    levels = [_spread_levels(dice, players) for _ in range(_TABLES)]
    # Seats take turns here, and the rehearsal puts their effect back.
    tables = [replace(lineup.at(each), fixed_seats=False) for each in levels]
    each_plays = players * ceil(games / _TABLES / players)
    played = engine.outcomes([(table, each_plays) for table in tables], seed)
    means, variances = [], []
    for table, outcomes in zip(tables, played, strict=True):
        figures = simulated_figures(table, outcomes)
        means.append(figures.mean(0))
        variances.append(figures.var(0, ddof=1).mean(0))
    handicaps: list[object] = [each.handicap for each in lineup.setup.lineup]
    arrays = np.array(levels, float), np.array(means), np.mean(variances, 0)
    return Survey(each_plays * _TABLES, handicaps, *arrays)


def _spread_levels(dice: Dice, players: int) -> list[int]:
    """Draws a table's levels, more near the ends of the dial, where a polynomial is least sure.

    Levels drawn apart would seldom give a large table that is all weak or all strong.
    """
    places = [dice.draw() for _ in range(players)]
    if players > 2:
        centre, pull = dice.draw(), dice.draw()
        places = [place + pull * (centre - place) for place in places]
        places[dice.between(0, players - 1)] = dice.draw()
    return [round(TOP_LEVEL * (1 - cos(pi * place)) / 2) for place in places]
