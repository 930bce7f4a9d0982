"""Candidates played on common deals, and how each stands against the targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from analyzer.engine.scheduler import Engine
from analyzer.model.figures import MOVE_FAMILIES
from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.metrics import SKILL_EDGE
from analyzer.stats.tallies import Extra
from analyzer.studies.pairing import Paired, pair_in_turn
from analyzer.studies.suggest.targets import Goal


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


@dataclass(frozen=True)
class Trial:
    """How one candidate stands against the goals, at every player count."""

    goals: Sequence[Goal]
    by_count: Sequence[PairedFigures]
    error_rate: float = ERROR_RATE  # of the intervals by which it is judged

    def standing(self, error_rate: float | None = None) -> int:
        """1 if every interval meets its target, -1 if one wholly misses, and else 0."""
        error_rate = error_rate or self.error_rate
        return min(goal.standing(each.bounded(goal, error_rate)) for goal, each in self._checks())

    @cached_property
    def shortfall(self) -> float:
        """By how much the means miss in all. Where none does, minus the least room to spare."""
        excesses = [each.excess(goal) for goal, each in self._checks()]
        return sum(max(each, 0) for each in excesses) or max(excesses)

    def counts_that(self, standing: int, goal: Goal) -> list[int]:
        """The player counts at which a goal has this standing."""
        standings = (
            (each, goal.standing(each.bounded(goal, self.error_rate))) for each in self.by_count
        )
        return [each.setup.players for each, found in standings if found == standing]

    def worst_check(self) -> tuple[Goal, PairedFigures]:
        """The goal and the player count at which it stands worst."""

        def badness(check: tuple[Goal, PairedFigures]) -> tuple[int, float]:
            goal, figures = check
            return -goal.standing(figures.bounded(goal, self.error_rate)), figures.excess(goal)

        return max(self._checks(), key=badness)

    def missed(self, goal: Goal) -> float:
        """By how much the means miss one goal, where they miss it most."""
        return max(0, *(each.excess(goal) for each in self.by_count))

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """A key that two trials on the same deals share only if their games went alike."""
        played = (part for each in self.by_count for part in (each.table, each.skill) if part)
        return tuple(tuple(each.sample.tally.sums.values()) for each in played)

    def _checks(self) -> Iterator[tuple[Goal, PairedFigures]]:
        return ((goal, each) for goal in self.goals for each in self.by_count)


def play_trials(
    given: Sequence[Setup],
    candidates: Sequence[Sequence[Setup]],
    goals: Sequence[Goal],
    with_skill: bool,
    games: int,
    seed: int,
    engine: Engine,
    adapted: bool = False,
    error_rate: float = ERROR_RATE,
) -> list[Trial]:
    """Play each candidate's Setups beside the given ones. If adapted, masters replace experts."""
    families = [[table, *(each[at] for each in candidates)] for at, table in enumerate(given)]
    among = [[setup.skill_table() for setup in family] for family in families if with_skill]
    if adapted:
        families = [list(map(Setup.adapted, family)) for family in families]
        among = [list(map(Setup.adapted, family)) for family in among]
    has_moves = any(goal.metric.name == each.name for goal in goals for each in MOVE_FAMILIES)
    extra = Extra.MOVES if has_moves else Extra.DETAILS
    tables = list(pair_in_turn(families, games, seed, extra, engine))
    skills = pair_in_turn(among, games, seed, Extra.NOTHING, engine)
    # These go by player count, and then by candidate after the baseline.
    figures = [PairedFigures(table, skill) for table, skill in zip_longest(tables, skills)]
    size = 1 + len(candidates)
    return [Trial(goals, figures[at::size], error_rate) for at in range(1, size)]
