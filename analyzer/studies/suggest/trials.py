"""Candidates played on common deals, and how each stands against the targets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from analyzer.engine.scheduler import Engine
from analyzer.model.figures import MOVE_FAMILIES
from analyzer.model.metrics import SCORE, SUCCESS, Metric
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import LENGTH, MINUTES, ROLE_GAP, SEAT_GAP, SKILL_EDGE, wins_of
from analyzer.stats.tallies import Extra
from analyzer.studies.pairing import Paired, pair_in_turn
from analyzer.studies.suggest.targets import Goal

# A side effect is named if it is clear, and at least this: a point of a rate, or 2% of a count.
_NOTABLE_RATE, _NOTABLE_SHARE = 0.01, 0.02


@dataclass(frozen=True)
class PairedFigures:
    """One candidate at one player count, paired with the rules as given."""

    table: Paired
    skill: Paired | None

    @property
    def setup(self) -> Setup:
        return self.table.sample.setup

    def value(self, metric: Metric, error_rate: float = ERROR_RATE) -> Estimate:
        """Estimate a metric for the candidate."""
        return self._pair(metric).sample.estimate(metric, error_rate)

    def baseline(self, metric: Metric) -> Estimate:
        """Estimate a metric for the rules as given."""
        return self._pair(metric).baseline.estimate(metric)

    def difference(self, metric: Metric, error_rate: float = ERROR_RATE) -> Estimate:
        """Estimate a metric's change from the rules as given."""
        baseline, sample = self._pair(metric)
        return sample.minus(baseline, metric, error_rate)

    def bounded(self, goal: Goal, error_rate: float = ERROR_RATE) -> Estimate:
        """Estimate what a goal bounds: the metric, or its change."""
        return (self.difference if goal.is_relative else self.value)(goal.metric, error_rate)

    def _pair(self, metric: Metric) -> Paired:
        return self.skill if metric == SKILL_EDGE and self.skill else self.table

    def excess(self, goal: Goal) -> float:
        """How far it misses a goal: in points for a rate, and else as a share of the baseline."""
        is_rate = self.setup.game.unit_of(goal.metric) == "rate"
        scale = 1 if is_rate else max(abs(self.baseline(goal.metric).mean), 1)
        return goal.excess(self.bounded(goal).mean) / scale

    def size_of_change(self, metric: Metric) -> float:
        """How far a metric moves: in points for a rate, and else as a share of the baseline."""
        was, now = self.baseline(metric).mean, self.value(metric).mean
        return abs(now - was) / (1 if self.setup.game.unit_of(metric) == "rate" else abs(was) or 1)


@dataclass(frozen=True)
class Trial:
    """How one candidate stands against the goals, at every player count."""

    goals: Sequence[Goal]
    by_count: Sequence[PairedFigures]
    error_rate: float = ERROR_RATE  # of the intervals by which it is judged

    def standing(self, error_rate: float | None = None) -> int:
        """1 if every interval meets its target, -1 if one wholly misses, and else 0."""
        error_rate = error_rate or self.error_rate
        return min(goal.standing(each.bounded(goal, error_rate)) for goal, each in self.checks())

    @cached_property
    def shortfall(self) -> float:
        """By how much the means miss in all. Where none does, minus the least room to spare."""
        excesses = [each.excess(goal) for goal, each in self.checks()]
        return sum(max(each, 0) for each in excesses) or max(excesses)

    def counts_that(self, standing: int, goal: Goal) -> list[int]:
        """The player counts at which a goal has this standing."""
        standings = (
            (each, goal.standing(each.bounded(goal, self.error_rate))) for each in self.by_count
        )
        return [each.setup.players for each, found in standings if found == standing]

    def missed(self, goal: Goal) -> float:
        """By how much the means miss one goal, where they miss it most."""
        return max(0, *(each.excess(goal) for each in self.by_count))

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """A key that two trials on the same deals share only if their games went alike."""
        played = (part for each in self.by_count for part in (each.table, each.skill) if part)
        return tuple(tuple(each.sample.tally.sums.values()) for each in played)

    def checks(self) -> Iterator[tuple[Goal, PairedFigures]]:
        """Each goal at each player count."""
        return ((goal, each) for goal in self.goals for each in self.by_count)

    @cached_property
    def metrics(self) -> list[Metric]:
        """The metrics that are reported: the targets' first."""
        first, sizes = self.by_count[0], [each.setup.players for each in self.by_count]
        game, strategies = first.setup.game, first.setup.strategies
        others = [wins_of(each) for each in strategies if len(strategies) > 1]
        if not game.has_rivals(max(sizes)):
            others = [SUCCESS, SCORE]
        others += [LENGTH, MINUTES, *game.listed_metrics(False, max(sizes))]
        others += [SKILL_EDGE, SEAT_GAP] if first.skill else [SEAT_GAP]
        others += game.listed_metrics(True, max(sizes))
        others = [each for each in others if all(game.has(each, size) for size in sizes)]
        samples = [sample for each in self.by_count for sample in each.table]
        sides = [each for each in samples[0].figures if each.name in ("win_share", ROLE_GAP.name)]
        sides = [each for each in sides if all(sample.has_figure(each) for sample in samples)]
        return list(dict.fromkeys([*(goal.metric for goal in self.goals), *sides, *others]))

    def is_clear(self, figures: PairedFigures, metric: Metric) -> bool:
        """Whether a metric's change is significant, allowing for the number of comparisons."""
        comparisons = len(self.metrics) * len(self.by_count)
        return figures.difference(metric, ERROR_RATE / comparisons).side_of(0) != 0

    def is_notable(self, metric: Metric) -> bool:
        """Whether a metric has a target, or a side effect that is clear and not small."""
        is_rate = self.by_count[0].setup.game.unit_of(metric) == "rate"
        least = _NOTABLE_RATE if is_rate else _NOTABLE_SHARE
        return any(goal.metric == metric for goal in self.goals) or any(
            each.size_of_change(metric) >= least and self.is_clear(each, metric)
            for each in self.by_count
        )


def shows_skill(table: Setup, goals: Sequence[Goal]) -> bool:
    """Whether a confirmation measures the edge over novices too."""
    is_wanted = table.shows_skill or any(goal.metric == SKILL_EDGE for goal in goals)
    return is_wanted and table.game.has(SKILL_EDGE, table.players)


def play_trials(
    given: Sequence[Setup],
    candidates: Sequence[Sequence[Setup]],
    goals: Sequence[Goal],
    with_skill: bool,
    games: int,
    seed: int,
    engine: Engine,
    seat: Callable[[Setup], Setup] | None = None,
    error_rate: float = ERROR_RATE,
) -> list[Trial]:
    """Play each candidate's Setups beside the given ones. `seat` changes who plays each."""
    families = [[table, *(each[at] for each in candidates)] for at, table in enumerate(given)]
    among = [[setup.skill_table() for setup in family] for family in families if with_skill]
    if seat:
        families = [list(map(seat, family)) for family in families]
        among = [list(map(seat, family)) for family in among]
    has_moves = any(goal.metric.name == each.name for goal in goals for each in MOVE_FAMILIES)
    extra = Extra.MOVES if has_moves else Extra.DETAILS
    tables = list(pair_in_turn(families, games, seed, extra, engine))
    skills = pair_in_turn(among, games, seed, Extra.NOTHING, engine)
    # These go by player count, and then by candidate after the baseline.
    figures = [PairedFigures(table, skill) for table, skill in zip_longest(tables, skills)]
    size = 1 + len(candidates)
    return [Trial(goals, figures[at::size], error_rate) for at in range(1, size)]
