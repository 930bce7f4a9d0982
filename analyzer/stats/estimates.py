"""A sample of games, and the estimate that it gives of each metric or of a change in one.

`intervals.py` has the formulas for the error of luck. Among masters, a Sample adds the error of
learning to each interval: see `disagreement.py`.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate

from scipy.special import ndtri

from analyzer.model.metrics import Metric, MetricSpec, rate_spec
from analyzer.model.setup import Setup
from analyzer.model.trust import Check
from analyzer.stats.disagreement import Games, Measured, shipped_reach, stretch
from analyzer.stats.figures import role_names
from analyzer.stats.intervals import (
    ERROR_RATE,
    Estimate,
    Unsettled,
    estimate,
    gap,
    gap_change,
    ratio,
    ratio_difference,
)
from analyzer.stats.metrics import (
    DEFICIT,
    LENGTH,
    MINUTES,
    PERCENTILES,
    ROLE_GAP,
    SEAT_GAP,
    SKILL_EDGE,
    metric_specs,
    of_seat,
    tallied_as,
    wins_of,
)
from analyzer.stats.tallies import CROSSED, Tally

__all__ = ["ERROR_RATE", "Estimate", "Sample", "Unsettled", "kind_of"]


@dataclass(frozen=True)
class Sample:
    """The games played on one Setup."""

    setup: Setup
    tally: Tally
    check: Check | None = None  # of its masters. Without one, intervals cover only luck.
    # How its masters disagree, on it and on changes, by the `id` of the baseline's tally.
    _measured: dict[int, Measured] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def by_luck(self) -> "Sample":
        """The same games, with intervals that leave out the error of learning."""
        return Sample(self.setup, self.tally)

    @cached_property
    def by_master(self) -> list["Sample"]:
        """Each master's own games, where several took turns."""
        return [Sample(self.setup, tally) for _, tally in sorted(self.tally.by_master.items())]

    @cached_property
    def specs(self) -> dict[Metric, MetricSpec]:
        """Each metric's spec. One with no limit of its own may reach twice the most seen."""
        specs = metric_specs(self.setup)
        return specs | {
            metric: specs[metric]._replace(high=min(max(2 * most, 1), specs[metric].high))
            for metric, (_, most) in self.tally.extremes.items()
            if metric in specs
        }

    @property
    def has_details(self) -> bool:
        return DEFICIT in self.tally.sums

    @property
    def metrics(self) -> list[Metric]:
        return self.setup.game.listed_metrics(self.has_details, self.setup.players)

    @cached_property
    def figures(self) -> list[Metric]:
        """The figures that had a chance in these games, and then any gap between roles."""
        counted = [metric for metric, totals in self.tally.figures.items() if totals["chances"]]
        return [*counted, ROLE_GAP] if len(self._roles) > 1 else counted

    @property
    def _roles(self) -> list[Metric]:
        """The win share of each role that anybody held."""
        shares = (Metric("win_share", name) for name in role_names(self.setup).values())
        return [each for each in shares if self.has_figure(each)]

    def has_figure(self, metric: Metric) -> bool:
        """Whether this is one of its `figures`."""
        if metric == ROLE_GAP:
            return len(self._roles) > 1
        return metric in self.tally.figures and self.tally.figures[metric]["chances"] != 0

    def _figure_spec(self, metric: Metric) -> MetricSpec:
        """The range of what one chance brings. A tally's is the widest that any game has shown."""
        unit, limits = self.setup.game.unit_of(metric), self.setup.limits
        if unit == "rate":
            return rate_spec(0)
        if unit != "count":
            return MetricSpec(0, limits.lowest_score, limits.highest_score)
        if metric not in self.tally.extremes:
            return MetricSpec(0, 0, 1)
        least, most = self.tally.extremes[metric]
        seats = self.tally.figures[metric]["chances"] // self.tally.games
        return MetricSpec(0, min(least // seats, 0), max(math.ceil(most / seats), 1))

    def estimate(self, metric: Metric, error_rate: float = ERROR_RATE) -> Estimate:
        """Estimate any metric. The skill edge needs one player among weaker ones."""
        if metric == MINUTES:
            return self._in_minutes(self.estimate(tallied_as(self.setup.game, metric), error_rate))
        if metric == SKILL_EDGE and metric not in self.specs:
            return self.estimate(self._first_wins, error_rate).shifted(-1 / self.setup.players)
        if shares := self._shares_in(metric):
            return gap([self.estimate(each, error_rate / len(shares)) for each in shares])
        if self.check:
            if metric in PERCENTILES:
                found = self._length_percentile(PERCENTILES[metric], error_rate)
                reach = self._measured_reach(None, metric)
            else:
                found, reach = (
                    self.by_luck.estimate(metric, error_rate),
                    self._learning_reach(metric),
                )
            found = found.widened(reach * stretch(error_rate), *self._range(metric))
            return found if self.settles(metric) else Unsettled(*found)
        if metric not in PERCENTILES and metric not in self.specs:
            # Other rules may lack a card or a role, which then has no chance.
            totals = self.tally.figures.get(metric, Counter())
            return ratio(totals, self._figure_spec(metric), error_rate)
        if metric in PERCENTILES:
            return self._length_percentile(PERCENTILES[metric], error_rate)
        tally, spec = self.tally, self.specs[metric]
        return estimate(tally.games, tally.sums[metric], tally.squares[metric], spec, error_rate)

    def _in_minutes(self, moments: Estimate) -> Estimate:
        return moments.scaled(self.setup.seconds_per_decision / 60)

    def measure(
        self,
        figure: Callable[[Tally, float], Estimate | None],
        like: Metric,
        error_rate: float = ERROR_RATE,
        ends: tuple[float, float] = (0, 1),
    ) -> Estimate | None:
        """Estimate something that is no metric, with the error that learning adds to it.

        `figure` works it out from a tally and an error rate, and `ends` are how far it can go.
        """
        if (found := figure(self.tally, error_rate)) is None or not self.check:
            return found

        def games_of(sample: Sample) -> Games:
            return Games(sample.tally.games, lambda _: figure(sample.tally, ERROR_RATE))

        reach = Measured(games_of(self), list(map(games_of, self.by_master))).reach(like)
        reach = max(reach, self._shipped_reach(games_of(self).variance_per_game(like), like))
        found = found.widened(reach * stretch(error_rate), *ends)
        return found if self.settles(like) else Unsettled(*found)

    def settles(self, metric: Metric) -> bool:
        """Whether these players are good enough for a conclusion on a metric."""
        if self.check is None or self.check.trust == "solved":
            return True
        is_of_seats = metric == SEAT_GAP or metric.of.startswith("seat ")
        return self.check.trust != "weak" and not (is_of_seats and self.setup.has_no_luck)

    def readings(self, baseline: "Sample | None" = None) -> Games:
        """These games as luck alone leaves their metrics, or the changes from a baseline."""
        return Games(self.tally.games, partial(self.by_luck._read, baseline and baseline.by_luck))

    def _read(self, baseline: "Sample | None", metric: Metric) -> Estimate | None:
        """A metric or its change, unless it is a figure that had no chance."""
        is_figure = metric not in self.specs and metric not in (*PERCENTILES, SEAT_GAP)
        if is_figure and not all(each.has_figure(metric) for each in (self, baseline or self)):
            return None
        return self.minus(baseline, metric) if baseline else self.estimate(metric)

    def _learning_reach(self, metric: Metric) -> float:
        """How far the masters' disagreement on a metric reaches, at 95%."""
        return max(self._measured_reach(None, metric), self._shipped_reach_alone(metric))

    def _shipped_reach_alone(self, metric: Metric) -> float:
        return self._shipped_reach(self.readings().variance_per_game(metric), metric)

    def _change_reach(self, baseline: "Sample", metric: Metric) -> float:
        """The same for a change. Where seeds are paired, what a seed does to both cancels."""
        both = self, baseline
        ours, theirs = ([part.tally.games for part in each.by_master] for each in both)
        if ours == theirs:
            measured = self._measured_reach(baseline, metric)
        else:
            measured = math.hypot(*(each._measured_reach(None, metric) for each in both))
        known = (each.check and each.check.disagreement for each in both)
        if all(each and each.changes for each in known):
            per_game = self.readings(baseline).variance_per_game(metric)
            return max(measured, *(each._shipped_reach(per_game, metric, True) for each in both))
        return max(measured, math.hypot(*(each._shipped_reach_alone(metric) for each in both)))

    def _shipped_reach(self, per_game: float, metric: Metric, is_change: bool = False) -> float:
        """The reach that was measured for its game, given the variance of one game.

        A kind of metric that was left out gets the widest.
        """
        if not (shipped := self.check and self.check.disagreement):
            return 0
        deviations = shipped.changes if is_change else shipped.figures
        deviation = deviations.get(kind_of(metric), max(deviations.values()))
        return shipped_reach(deviation, shipped.degrees_of_freedom, per_game)

    def _measured_reach(self, baseline: "Sample | None", metric: Metric) -> float:
        if not self.by_master:
            return 0
        key = id(baseline and baseline.tally)
        if key not in self._measured:
            paired = baseline.by_master if baseline else [None] * len(self.by_master)
            masters = list(map(Sample.readings, self.by_master, paired))
            self._measured[key] = Measured(self.readings(baseline), masters)
        if metric in self.tally.figures:
            is_count = self.setup.game.unit_of(metric) == "count"
            return self._measured[key].reach(metric, self._families[metric.name], is_count)
        means = self.tally.products if baseline else self.tally.sums
        return self._measured[key].reach(metric, tuple(means))

    @cached_property
    def _families(self) -> dict[str, tuple[Metric, ...]]:
        """The figures by their name, such as all the cards of one tally."""
        names = {metric.name for metric in self.tally.figures}
        return {name: tuple(m for m in self.tally.figures if m.name == name) for name in names}

    def _range(self, metric: Metric) -> tuple[float, float]:
        """The least and the most that a metric can be. A tally has no top."""
        if spec := self.specs.get(metric):
            return spec.low / spec.scale, spec.high / spec.scale
        if metric in PERCENTILES:
            return 0, math.inf
        if metric in (SEAT_GAP, ROLE_GAP):
            return 0, 1
        spec, is_count = self._figure_spec(metric), self.setup.game.unit_of(metric) == "count"
        return (-math.inf if spec.low else 0, math.inf) if is_count else (spec.low, spec.high)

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

    def _shares_in(self, metric: Metric) -> list[Metric]:
        """The win shares of which a gap is the best minus the worst. No other metric has any."""
        if metric == SEAT_GAP:
            return [of_seat("win_share", seat) for seat in range(self.setup.players)]
        return self._roles if metric == ROLE_GAP else []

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
        # Another master would put another share of the games below any given length.
        per_game = percent / 100 * (1 - percent / 100)
        reach += games * self._shipped_reach(per_game, LENGTH) * stretch(error_rate)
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
        if len(shares := self._shares_in(metric)) > 1 and shares == baseline._shares_in(metric):
            rate = error_rate / 3  # for the shares before, for those after, and for the changes
            return gap_change(
                [baseline.estimate(each, rate / len(shares)) for each in shares],
                [self.estimate(each, rate / len(shares)) for each in shares],
                [self.minus(baseline, each, rate / 2) for each in shares],
            )
        if self.check or baseline.check:
            if metric in PERCENTILES:
                found = self._unpaired_minus(baseline, metric, error_rate)
            elif (found := self.by_luck.minus(baseline.by_luck, metric, error_rate)) != (0, 0, 0):
                reach = self._change_reach(baseline, metric) * stretch(error_rate)
                (low, high), (was_low, was_high) = self._range(metric), baseline._range(metric)
                found = found.widened(reach, low - was_high, high - was_low)
            return found if self.settles(metric) and baseline.settles(metric) else Unsettled(*found)
        if metric != ROLE_GAP and self.has_figure(metric) and baseline.has_figure(metric):
            return self._figure_minus(baseline, metric, error_rate)
        if metric not in self.specs:  # Only the mean of a value that each game has can be paired.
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
        change = MetricSpec(ours.row, low, high, scale, ours.is_rate)
        return estimate(self.tally.games, total, squares, change, error_rate)

    def _figure_minus(self, baseline: "Sample", metric: Metric, error_rate: float) -> Estimate:
        """The difference in a figure, which is paired if the two were counted in one group."""
        ours, theirs = self.tally.figures[metric], baseline.tally.figures[metric]
        if not CROSSED.keys() <= ours.keys() or self.setup.plays_like(baseline.setup):
            return self._unpaired_minus(baseline, metric, error_rate)
        now, was = self._figure_spec(metric), baseline._figure_spec(metric)
        change = now._replace(low=now.low - was.high, high=now.high - was.low)
        return ratio_difference(ours, theirs, change, error_rate)

    def _unpaired_minus(self, baseline: "Sample", metric: Metric, error_rate: float) -> Estimate:
        """The difference in a metric that cannot be paired. Both intervals must hold at once."""
        if self.setup.plays_like(baseline.setup):
            return Estimate(0.0, 0.0, 0.0)
        old, new = (each.estimate(metric, error_rate / 2) for each in (baseline, self))
        if old.low is None or old.high is None or new.low is None or new.high is None:
            return Estimate(new.mean - old.mean, None, None)
        return Estimate(new.mean - old.mean, new.low - old.high, new.high - old.low)


def kind_of(metric: Metric) -> str:
    """Name the metrics that share one shipped measurement of the masters' disagreement."""
    return f"{metric.name}[seat]" if metric.of.startswith("seat ") else metric.name
