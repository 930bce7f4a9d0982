"""Means with their intervals.

Every metric has a known range. The upper bound treats the sample as if it held one more game at
the top of that range, and the lower bound one more at the bottom. The games are given Dirichlet
weights, and a Beta distribution with the same mean and variance stands for their weighted mean.
For a yes-or-no metric that is exactly the Clopper-Pearson interval, and for many games it is the
usual normal one. Unlike that, it does not shrink to nothing when all games so far were alike.

A figure is a ratio of two sums, and is treated as a mean of games that are weighted by their
chances. Its variance is the delta method's, by game, so seats and moves need not be independent.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from scipy.special import betaincinv, ndtri, stdtrit

from analyzer.model.metrics import MetricSpec, rate_spec
from analyzer.stats.tallies import CROSSED

ERROR_RATE = 0.05
# With both parameters beyond this, a Beta is normal to more digits than we print.
_NORMAL_FROM = 10**8
_MANY_GAMES = 200
_CLEARLY = 10  # standard errors


class Estimate(NamedTuple):
    """A value, and its interval if it has one."""

    mean: float
    low: float | None
    high: float | None

    def shifted(self, by: float) -> "Estimate":
        low, high = (None if bound is None else bound + by for bound in (self.low, self.high))
        return type(self)(self.mean + by, low, high)

    def scaled(self, by: float) -> "Estimate":
        low, high = (None if bound is None else bound * by for bound in (self.low, self.high))
        return type(self)(self.mean * by, low, high)

    def widened(self, by: float, least: float = -math.inf, most: float = math.inf) -> "Estimate":
        """Move each bound outwards by this much, as far as the metric can go."""
        if self.low is None or self.high is None or not by:
            return self
        return Estimate(self.mean, max(self.low - by, least), min(self.high + by, most))

    @property
    def of_these_players(self) -> "Estimate":
        """The same figure as a fact about who played, which holds however weak they are."""
        return Estimate(*self)

    def side_of(self, value: float) -> int:
        """1 if the whole interval is above the value, -1 if it is below, and else 0."""
        if self.low is None or self.high is None:
            return 0
        if self.low > value:
            return 1
        return -1 if self.high < value else 0


class Unsettled(Estimate):
    """What some masters do, where better play might give anything. No conclusion follows."""

    def side_of(self, value: float) -> int:
        return 0


def estimate(
    games: int, total: int, squares: int, spec: MetricSpec, error_rate: float = ERROR_RATE
) -> Estimate:
    """Estimate a metric's mean, from the sum and the sum of squares of its whole numbers."""
    mean = total / (games * spec.scale)
    if games == 1 and not spec.is_rate:
        return Estimate(mean, None, None)
    low, high, tail = spec.low, spec.high, error_rate / 2
    span = high - low
    above_low = total - games * low, squares - 2 * low * total + games * low**2
    below_high = games * high - total, squares - 2 * high * total + games * high**2
    return Estimate(
        mean,
        min(mean, (low + _lower_bound(games, *above_low, span, tail)) / spec.scale),
        max(mean, (high - _lower_bound(games, *below_high, span, tail)) / spec.scale),
    )


def share(count: int, chances: int, games: int) -> Estimate:
    """A share of seats or games. It is as wide as if a game's seats always came out alike."""
    seats = chances // games
    return estimate(games, count, count * seats, rate_spec(0, seats))


def ratio(totals: Mapping[str, int], spec: MetricSpec, error_rate: float = ERROR_RATE) -> Estimate:
    """Estimate a figure from its totals. With no chance to go by, it may be anywhere in range."""
    if not totals["chances"]:
        return Estimate(float(min(max(0, spec.low), spec.high)), float(spec.low), float(spec.high))
    return _as_a_mean(_rate(totals), _variance(totals), _effective_games(totals), spec, error_rate)


def ratio_difference(
    ours: Mapping[str, int], theirs: Mapping[str, int], spec: MetricSpec, error_rate: float
) -> Estimate:
    """Estimate the paired difference of two figures. `ours` has their crossed totals too."""
    together = _covariance(ours, theirs, [ours[key] for key in CROSSED])
    variance = max(_variance(ours) + _variance(theirs) - 2 * together, 0)
    games = min(_effective_games(ours), _effective_games(theirs))
    return _as_a_mean(_rate(ours) - _rate(theirs), variance, games, spec, error_rate)


def _as_a_mean(
    value: float, variance: float, games: float, spec: MetricSpec, error_rate: float
) -> Estimate:
    """Bound a value as if it were the mean of so many games, and had this variance."""
    if games == 1 and not spec.is_rate:
        return Estimate(value, None, None)
    if variance:  # No more games than could vary so much within the range.
        games = min(games, (value - spec.low) * (spec.high - value) / variance)

    def least_distance(distance: float) -> float:
        """The lower bound on how far it is from one end of the range."""
        total, squares = games * distance, games * (distance**2 + games * variance)
        return _lower_bound(games, total, squares, spec.high - spec.low, error_rate / 2)

    low = min(value, spec.low + least_distance(value - spec.low))
    return Estimate(value, low, max(value, spec.high - least_distance(spec.high - value)))


def _rate(totals: Mapping[str, int]) -> float:
    return totals["taken"] / totals["chances"]


def _variance(totals: Mapping[str, int]) -> float:
    products = [totals[key] for key in ("taken_squares", "products", "products", "chance_squares")]
    return _covariance(totals, totals, products)


def _covariance(one: Mapping[str, int], other: Mapping[str, int], products: list[int]) -> float:
    """The covariance of two figures, from what each game took beyond their rates of its chances.

    `products` are in the order of CROSSED. All stays whole up to the division, so no digit is lost.
    """
    ours, theirs = ((each["chances"], -each["taken"]) for each in (one, other))
    pairs = zip(CROSSED.values(), products, strict=True)
    together = sum(ours[first] * theirs[second] * total for (first, second), total in pairs)
    return together / (one["chances"] * other["chances"]) ** 2


def _effective_games(totals: Mapping[str, int]) -> float:
    """Kish's number of games, which is less than their count where some bring more chances."""
    return totals["chances"] ** 2 / totals["chance_squares"]


def gap(shares: Sequence[Estimate]) -> Estimate:
    """The best of some win shares minus the worst.

    The bounds hold if every share's interval does, so they allow for picking the extremes.
    """
    means, lows, highs = zip(*shares, strict=True)
    return type(shares[0])(
        max(means) - min(means), max(max(lows) - min(highs), 0), max(highs) - min(lows)
    )


def gap_change(
    before: Sequence[Estimate], after: Sequence[Estimate], changes: Sequence[Estimate]
) -> Estimate:
    """The change in a gap, from its shares and their paired changes.

    It is no more than the new best share gained on the new worst, and no less than the old best
    gained on the old worst. So every share's interval must hold, but only four bounds of changes.
    """
    gaps = map(gap, (before, after))
    (was, now), (was_low, now_low), (was_high, now_high) = zip(*gaps, strict=True)
    _, lows, highs = zip(*changes, strict=True)
    low = min(lows[best] - highs[worst] for best, worst in _possible_extremes(before))
    high = max(highs[best] - lows[worst] for best, worst in _possible_extremes(after))
    return type(changes[0])(now - was, max(low, now_low - was_high), min(high, now_high - was_low))


def _possible_extremes(shares: Sequence[Estimate]) -> list[tuple[int, int]]:
    """The places of each two shares that may be the best and the worst."""
    _, lows, highs = zip(*shares, strict=True)
    pairs = permutations(range(len(shares)), 2)
    return [(a, b) for a, b in pairs if highs[a] >= max(lows) and lows[b] <= min(highs)]


def signed_ratio(totals: Mapping[str, int], games: int) -> Estimate | None:
    """A part of a total, where either may be negative in a game.

    The interval is the delta method's, so it is given only for many games that differ. Without a
    total that is clearly above 0, a share of it means nothing.
    """
    whole = totals["chances"]
    if whole <= 0 or whole**2 < _CLEARLY**2 * (totals["chance_squares"] - whole**2 / games):
        return None
    rate, variance = _rate(totals), _variance(totals)
    if games < _MANY_GAMES or not variance:
        return Estimate(rate, None, None)
    reach = -stdtrit(games - 1, ERROR_RATE / 2) * (variance * games / (games - 1)) ** 0.5
    return Estimate(rate, float(rate - reach), float(rate + reach))


def _lower_bound(games: float, total: float, squares: float, span: int, tail: float) -> float:
    """The lower bound on the mean of values from 0 to `span`."""
    if total == 0:
        return 0.0
    # Whole numbers stay so up to the divisions, so that no digit is lost to cancelling.
    top, spread = span * (games + 1), squares * (games + 1) - total**2
    weight = (total * (top - total) * (games + 2) - spread) / spread
    alpha, beta = total / top * weight, (top - total) / top * weight
    if min(alpha, beta) > _NORMAL_FROM:
        return (total + float(ndtri(tail)) * (spread / (games + 2)) ** 0.5) / (games + 1)
    return span * float(betaincinv(alpha, beta, tail))
