"""Means with their intervals.

Every metric has a known range. The upper bound treats the sample as if it held one more game at
the top of that range, and the lower bound one more at the bottom. The games are given Dirichlet
weights, and a Beta distribution with the same mean and variance stands for their weighted mean.
For a yes-or-no metric that is exactly the Clopper-Pearson interval, and for many games it is the
usual normal one. Unlike that, it does not shrink to nothing when all games so far were alike.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from scipy.special import betaincinv, ndtri, stdtrit

from analyzer.model.metrics import Metric, MetricSpec, rate_spec
from analyzer.model.setup import Setup
from analyzer.stats.metrics import (
    DEFICIT,
    MINUTES,
    PERCENTILES,
    SEAT_GAP,
    SKILL_EDGE,
    metric_specs,
    of_seat,
    tallied_as,
    wins_of,
)
from analyzer.stats.tallies import Tally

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
        return Estimate(self.mean + by, low, high)

    def scaled(self, by: float) -> "Estimate":
        low, high = (None if bound is None else bound * by for bound in (self.low, self.high))
        return Estimate(self.mean * by, low, high)

    def widened(self, by: float) -> "Estimate":
        """Move each bound outwards by this much."""
        return Estimate(self.mean, self.shifted(-by).low, self.shifted(by).high)

    def side_of(self, value: float) -> int:
        """1 if the whole interval is above the value, -1 if it is below, and else 0."""
        if self.low is None or self.high is None:
            return 0
        if self.low > value:
            return 1
        return -1 if self.high < value else 0


@dataclass(frozen=True)
class Sample:
    """The games played on one Setup."""

    setup: Setup
    tally: Tally

    @cached_property
    def specs(self) -> dict[Metric, MetricSpec]:
        return metric_specs(self.setup)

    @property
    def has_details(self) -> bool:
        return DEFICIT in self.tally.sums

    @property
    def metrics(self) -> list[Metric]:
        return self.setup.game.listed_metrics(self.has_details, self.setup.players)

    def _is_mean(self, metric: Metric) -> bool:
        """Whether it is the mean of a value that each game has. Only those can be paired."""
        return metric in self.specs or metric == MINUTES

    def estimate(self, metric: Metric, error_rate: float = ERROR_RATE) -> Estimate:
        """Estimate any metric. The skill edge needs one player among weaker ones."""
        if metric == MINUTES:
            return self._in_minutes(self.estimate(tallied_as(self.setup.game, metric), error_rate))
        if metric == SKILL_EDGE and metric not in self.specs:
            return self.estimate(self._first_wins, error_rate).shifted(-1 / self.setup.players)
        if metric == SEAT_GAP:
            return self._seat_gap(error_rate)
        if metric in PERCENTILES:
            return self._length_percentile(PERCENTILES[metric], error_rate)
        tally, spec = self.tally, self.specs[metric]
        return estimate(tally.games, tally.sums[metric], tally.squares[metric], spec, error_rate)

    def _in_minutes(self, moments: Estimate) -> Estimate:
        return moments.scaled(self.setup.seconds_per_decision / 60)

    def doubted(self, metric: Metric, found: Estimate) -> Estimate:
        """Widen an estimate among masters by what another learning seed might change."""
        spread = self.spread(metric, found.mean)
        return found.widened(spread) if spread and found != (0, 0, 0) else found

    def spread(self, metric: Metric, value: float = 0) -> float:
        """How far another learning seed may move a metric. One that is no mean needs its value."""
        learning = self.setup.game.learning
        if not (learning and self.setup.has_masters):
            return 0
        if self.setup.game.unit_of(metric) == "rate":
            return learning.spread_of(metric.name)
        if metric.name == "score" and self.setup.game.for_points:
            return learning.rate_spread * self.stake
        size = self.estimate(metric).mean if self._is_mean(metric) else value
        return learning.count_spread * abs(size)

    @property
    def stake(self) -> float:
        """What separates a win from a loss: in points, twice their standard deviation."""
        if not self.setup.game.for_points:
            return 1
        scores = [of_seat("score", seat) for seat in range(self.setup.players)]
        count = self.tally.games * len(scores)
        mean = sum(self.tally.sums[each] for each in scores) / count
        return 2 * math.sqrt(
            max(sum(self.tally.squares[each] for each in scores) / count - mean**2, 0)
        )

    def _seat_gap(self, error_rate: float) -> Estimate:
        """The best seat's win share minus the worst's.

        The bounds hold if every seat's interval does, so they allow for picking the extremes.
        """
        seats = range(self.setup.players)
        shares = [
            self.estimate(of_seat("win_share", seat), error_rate / len(seats)) for seat in seats
        ]
        means, lows, highs = zip(*shares, strict=True)
        return Estimate(
            max(means) - min(means), max(max(lows) - min(highs), 0), max(highs) - min(lows)
        )

    @property
    def _first_wins(self) -> Metric:
        return wins_of(self.setup.lineup[0])

    def _length_percentile(self, percent: int, error_rate: float) -> Estimate:
        """A percentile of the length, bounded by the lengths at the ranks that it lies between."""
        games = self.tally.games
        lengths, counts = zip(*sorted(self.tally.histograms["length"].items()), strict=True)
        totals = list(accumulate(counts))

        def at_rank(rank: float) -> float | None:
            return lengths[bisect_left(totals, rank)] if 0 < rank <= totals[-1] else None

        middle = games * percent / 100
        z = float(-ndtri(error_rate / 2))
        # The ranks added pay for a binomial's steps, and far out in its tail for its skew.
        reach = z * (middle * (1 - percent / 100)) ** 0.5 + max(1, 0.5 + (z**2 - 1) / 6)
        low, high = at_rank(middle - reach), at_rank(middle + reach)
        known = low is not None and high is not None
        return Estimate(at_rank(middle) or 0, *((low, high) if known else (None, None)))

    def minus(self, baseline: "Sample", metric: Metric, error_rate: float = ERROR_RATE) -> Estimate:
        """The paired difference from the first Setup of the group that this one was played in."""
        if metric == MINUTES:
            moments = tallied_as(self.setup.game, metric)
            return self._in_minutes(self.minus(baseline, moments, error_rate))
        if metric == SKILL_EDGE and metric not in self.specs:
            return self.minus(baseline, self._first_wins, error_rate)
        if not self._is_mean(metric):
            return self._unpaired_minus(baseline, metric, error_rate)
        ours, theirs = self.specs[metric], baseline.specs[metric]
        # A metric that adds up seats has another scale at another table.
        scale = math.lcm(ours.scale, theirs.scale)
        new, old = scale // ours.scale, scale // theirs.scale
        total = new * self.tally.sums[metric] - old * baseline.tally.sums[metric]
        squares = new**2 * self.tally.squares[metric] + old**2 * baseline.tally.squares[metric]
        squares -= 2 * new * old * self.tally.products[metric]
        if squares == 0 and self.setup.plays_like(baseline.setup):
            return Estimate(0.0, 0.0, 0.0)
        low, high = new * ours.low - old * theirs.high, new * ours.high - old * theirs.low
        gap = MetricSpec(ours.row, low, high, scale, ours.is_rate)
        return estimate(self.tally.games, total, squares, gap, error_rate)

    def _unpaired_minus(self, baseline: "Sample", metric: Metric, error_rate: float) -> Estimate:
        """The difference in a metric that cannot be paired. Both intervals must hold at once."""
        if self.setup.plays_like(baseline.setup):
            return Estimate(0.0, 0.0, 0.0)
        old, new = (each.estimate(metric, error_rate / 2) for each in (baseline, self))
        if old.low is None or old.high is None or new.low is None or new.high is None:
            return Estimate(new.mean - old.mean, None, None)
        return Estimate(new.mean - old.mean, new.low - old.high, new.high - old.low)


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


def ratio(totals: Mapping[str, int]) -> Estimate:
    """How often a chance was taken, where one game may bring several. See `EventRate.totals`.

    This is Korn and Graubard's interval: Clopper-Pearson, for as many independent chances as
    would give the same variance. With no variance to go by, each game counts as one chance.
    """
    rate, games = Fraction(totals["taken"], totals["chances"]), totals["games"]
    spread = _squared_residuals(totals, rate)
    independent = float(games)
    if spread:
        # A variance from few games is itself in doubt, which Student's t allows for.
        doubt = (stdtrit(games - 1, ERROR_RATE / 2) / ndtri(ERROR_RATE / 2)) ** 2
        independent = float(rate * (1 - rate) * totals["chances"] ** 2 / spread)
        independent *= (games - 1) / games / doubt
        independent = min(independent, totals["most_independent"])
    taken, missed = float(rate * independent), float((1 - rate) * independent)
    low = float(betaincinv(taken, missed + 1, ERROR_RATE / 2)) if taken else 0.0
    high = float(betaincinv(taken + 1, missed, 1 - ERROR_RATE / 2)) if missed else 1.0
    return Estimate(float(rate), low, high)


def signed_ratio(totals: Mapping[str, int], games: int) -> Estimate | None:
    """A part of a total, where either may be negative in a game. See `EventRate.totals`.

    The interval is the delta method's, so it is given only for many games that differ. Without a
    total that is clearly above 0, a share of it means nothing.
    """
    whole = totals["chances"]
    if whole <= 0 or whole**2 < _CLEARLY**2 * (totals["chance_squares"] - whole**2 / games):
        return None
    rate = Fraction(totals["taken"], whole)
    spread = _squared_residuals(totals, rate)
    if games < _MANY_GAMES or not spread:
        return Estimate(float(rate), None, None)
    reach = -stdtrit(games - 1, ERROR_RATE / 2) * float(spread * games / (games - 1)) ** 0.5 / whole
    return Estimate(float(rate), float(rate - reach), float(rate + reach))


def _squared_residuals(totals: Mapping[str, int], rate: Fraction) -> Fraction:
    """Sum over the games the square of what each took, less this rate of its chances."""
    squares = totals["taken_squares"] - 2 * rate * totals["products"]
    return squares + rate**2 * totals["chance_squares"]


def _lower_bound(games: int, total: int, squares: int, span: int, tail: float) -> float:
    """The lower bound on the mean of values from 0 to `span`."""
    if total == 0:
        return 0.0
    # These stay whole numbers up to the divisions, so that no digit is lost to cancelling.
    top, spread = span * (games + 1), squares * (games + 1) - total**2
    weight = (total * (top - total) * (games + 2) - spread) / spread
    alpha, beta = total / top * weight, (top - total) / top * weight
    if min(alpha, beta) > _NORMAL_FROM:
        return (total + float(ndtri(tail)) * (spread / (games + 2)) ** 0.5) / (games + 1)
    return span * float(betaincinv(alpha, beta, tail))
