"""Whom a suggestion is for: one player's win share, as the others get a little weaker or stronger.

Only the dial has small steps. So a rival who is not on it is replaced by the level against which
that player wins as often, under this very suggestion.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from analyzer.common.text import in_words
from analyzer.engine.scheduler import Engine
from analyzer.model.setup import Setup
from analyzer.model.strategy import MASTER, Strategy
from analyzer.stats.estimates import Estimate
from analyzer.stats.metrics import Metric, wins_of
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import Trial
from kernels.core.records import TOP_LEVEL
from reports.number_format import format_estimate

_LITTLE = 5  # levels
_SHIFTS = (-2 * _LITTLE, -_LITTLE, _LITTLE, 2 * _LITTLE)
_HALVINGS = 4
# As shares of the games that confirm a suggestion.
_TO_FIND, _TO_MEASURE, _FEWEST_GAMES = 1 / 16, 1 / 8, 200


@dataclass(frozen=True, kw_only=True)
class Shifted:
    shift: int  # of every rival, in levels
    win_share: Estimate
    misses: bool  # clearly


@dataclass(frozen=True, kw_only=True)
class Sensitivity:
    player: str
    levels: dict[str, int]  # that the rivals play like
    shifts: list[Shifted]
    fragile: bool

    def figures(self) -> Iterator[tuple[str, str]]:
        for each in self.shifts:
            if each.shift:
                share = format_estimate(*each.win_share, "rate") + ", a miss" * each.misses
                yield f"  with {self._rivals(each.shift)}", share

    @property
    def sentence(self) -> str:
        rivals = in_words(
            name if name == f"level:{level}" else f"{name}, who does as well here as level {level}"
            for name, level in self.levels.items()
        )
        return f"It is for play against {rivals}." + f" It is {self.warning}" * self.fragile

    @property
    def warning(self) -> str:
        misses = (
            f"{each.win_share.mean:.0%} with {self._rivals(each.shift)}"
            for each in self.shifts
            if each.misses and abs(each.shift) == _LITTLE
        )
        return f"fragile: {self.player} wins {' and '.join(misses)}, which misses the target."

    def _rivals(self, shift: int) -> str:
        who = in_words(self.levels) if len(self.levels) == 1 else "the others"
        return f"{who} {abs(shift)} levels {'stronger' if shift > 0 else 'weaker'}"


def sensitivity(
    setup: Setup, trial: Trial, games: int, seed: int, engine: Engine
) -> Sensitivity | None:
    """None unless a target bounds one player's win share, among rivals that the dial can match."""
    bounded = {goal.metric for goal in trial.goals if not goal.is_relative}
    player = next((each for each in setup.strategies if wins_of(each) in bounded), None)
    learning = setup.game.learning
    if not player or not learning or len(setup.strategies) == 1 or trial.standing() < 0:
        return None
    if learning.folder and not setup.has_masters:
        # Levels are matched by their results, so the starting network serves, and saves a lesson.
        setup = replace(setup, learn_games=0)
    metric, given = wins_of(player), trial.by_count[0].value(wins_of(player))
    dial = _Dial(setup, metric, min(games, 2 * setup.game.report_games), seed, engine)
    levels = {}
    for rival in (each for each in setup.strategies if each != player):
        level = rival.level if rival.player == MASTER else dial.level_like(rival, given.mean)
        if level is None:
            return None
        levels[rival] = level

    goals = [goal for goal in trial.goals if goal.metric == metric and not goal.is_relative]
    rows = [Shifted(shift=0, win_share=given, misses=False)]
    for shift in _SHIFTS:
        moved = {rival: min(max(level + shift, 0), TOP_LEVEL) for rival, level in levels.items()}
        if any(moved[rival] == level + shift for rival, level in levels.items()):
            share = dial.share(moved, _TO_MEASURE)
            rows.append(Shifted(shift=shift, win_share=share, misses=_misses(goals, share)))
    return Sensitivity(
        player=player.name,
        levels={rival.name: level for rival, level in levels.items()},
        shifts=sorted(rows, key=lambda each: each.shift),
        fragile=any(each.misses and abs(each.shift) == _LITTLE for each in rows),
    )


def fragility_said(found: Sequence[Sensitivity | None]) -> Iterator[str]:
    """For the summary, given each suggestion's."""
    if found[0] and found[0].fragile:
        sturdy = [number for number, each in enumerate(found, 1) if each and not each.fragile]
        instead = f" Suggestion {sturdy[0]} has more room." if sturdy else ""
        yield (
            f"The first suggestion is {found[0].warning}{instead} `analyzer playtests` finds "
            "the levels of real people."
        )


def _misses(goals: Sequence[Goal], share: Estimate) -> bool:
    return any(goal.standing(share) < 0 for goal in goals)


@dataclass(frozen=True)
class _Dial:
    setup: Setup
    metric: Metric
    games: int
    seed: int
    engine: Engine

    def share(self, levels: dict[Strategy, int], effort: float) -> Estimate:
        """With these strategies replaced by levels, which keep their names and handicaps."""

        def turned(each: Strategy) -> Strategy:
            if each not in levels:
                return each
            master = each if each.player == MASTER else self.setup.game.master
            typed = f"level:{levels[each]}"
            return replace(
                master, name=each.name, handicap=each.handicap, level=levels[each], typed=typed
            )

        table = replace(self.setup, lineup=tuple(map(turned, self.setup.lineup)))
        games = max(int(effort * self.games), min(_FEWEST_GAMES, self.games))
        [[sample]] = self.engine.play([(table,)], games, self.seed)
        return sample.estimate(self.metric)

    def level_like(self, rival: Strategy, share: float) -> int | None:
        """By bisection, and then in proportion. None for one who is clearly beyond the dial."""
        low, high = 0, TOP_LEVEL
        against = cache(lambda level: self.share({rival: level}, _TO_FIND))
        for _ in range(_HALVINGS):
            middle = (low + high) // 2
            low, high = (middle, high) if against(middle).mean > share else (low, middle)
        if against(low).side_of(share) < 0 or against(high).side_of(share) > 0:
            return None
        above, below = against(low).mean - share, share - against(high).mean
        if min(above, below) <= 0:
            return low if above <= 0 else high
        return round(low + (high - low) * above / (above + below))
