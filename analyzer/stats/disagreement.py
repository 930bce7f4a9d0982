"""The error that learning adds to an estimate, as the reach of its 95% interval.

Masters that learned from other seeds play differently, and no number of games evens that out. So
the seed is a second unit of sampling, beside the game, as in a one-way random-effects model.

Three masters may agree on a figure by accident. So a figure is never taken to be surer than is
usual among its kin, such as the other cards of one tally.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from statistics import mean, median, variance
from typing import NamedTuple

from scipy.special import ndtri, stdtrit

from analyzer.model.metrics import Metric

_UPPER_QUANTILE = 0.975
_NORMAL_REACH = float(ndtri(_UPPER_QUANTILE))

# A mean and its 95% bounds by luck alone, or None where the games brought no chance to tell.
Reading = tuple[float, float | None, float | None] | None


class Games(NamedTuple):
    """Some games, with the function that reads a metric from them, or its change."""

    number: int
    read: Callable[[Metric], Reading]

    def variance_per_game(self, metric: Metric) -> float:
        """The variance of one game, as the width of the metric's interval implies it."""
        _, low, high = self.read(metric) or (0, None, None)
        if low is None or high is None:
            return 0
        return self.number * ((high - low) / 2 / _NORMAL_REACH) ** 2


class Scatter(NamedTuple):
    """How the masters' values of one metric differ."""

    games: list[int]  # of each master that has a value
    per_game: float  # the variance of one game
    between: float  # their variance, less what luck explains, so it may be negative
    is_constant: bool


def scatter(whole: Games, masters: Sequence[Games], metric: Metric) -> Scatter | None:
    """Compare the masters on one metric, if at least two have a value."""
    values = [(each.number, found[0]) for each in masters if (found := each.read(metric))]
    if len(values) < 2:
        return None
    games, per_game = [number for number, _ in values], whole.variance_per_game(metric)
    seen = variance(float(value) for _, value in values)
    return Scatter(games, per_game, seen - mean(per_game / each for each in games), not seen)


class Measured:
    """The disagreement of masters who took turns: on a table's metrics, or on their changes."""

    def __init__(self, whole: Games, masters: Sequence[Games]) -> None:
        self._scatter = cache(lambda metric: scatter(whole, masters, metric))
        self._usual = cache(self._usual_variance)

    def reach(self, metric: Metric, kin: tuple[Metric, ...] = (), is_count: bool = False) -> float:
        """Student's interval for the mean of the masters, or the normal one that its kin give.

        Kin that are counts share a unit. Any others are compared in units of one game's variance.
        """
        if not (found := self._scatter(metric)):
            return 0
        usual = self._usual(kin, is_count) * (1 if is_count else found.per_game)
        student = float(stdtrit(len(found.games) - 1, _UPPER_QUANTILE))
        weight = sum(each**2 for each in found.games) / sum(found.games) ** 2
        return math.sqrt(weight * max(student**2 * found.between, _NORMAL_REACH**2 * usual, 0))

    def _usual_variance(self, kin: tuple[Metric, ...], is_count: bool) -> float:
        found = [each for each in map(self._scatter, kin) if each]
        if is_count:
            return mean([each.between for each in found] or [0])
        varied = (each for each in found if each.per_game and not each.is_constant)
        return median([each.between / each.per_game for each in varied] or [0])


def shipped_reach(deviation: float, degrees_of_freedom: int, per_game: float) -> float:
    """The reach for one master, from a deviation that was measured for its game."""
    return float(stdtrit(degrees_of_freedom, _UPPER_QUANTILE)) * deviation * math.sqrt(per_game)


def stretch(error_rate: float) -> float:
    """How much further than at 95% a normal interval reaches. Few masters show no tails."""
    return float(-ndtri(error_rate / 2)) / _NORMAL_REACH
