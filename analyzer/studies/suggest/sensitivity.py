"""Whom a suggestion is for: one player's win share, as the others get a little weaker or stronger.

Only the dial has small steps. So a rival who is not on it is replaced by the level against which
that player wins as often, under this very suggestion.
"""

from dataclasses import dataclass, replace
from functools import cache

from analyzer.engine.scheduler import Engine
from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.model.strategy import MASTER, Strategy
from analyzer.stats.estimates import Estimate
from analyzer.stats.metrics import wins_of
from analyzer.studies.suggest.trials import Trial
from kernels.core.records import TOP_LEVEL

LITTLE_SHIFT = 5  # levels
_SHIFTS = (-2 * LITTLE_SHIFT, -LITTLE_SHIFT, LITTLE_SHIFT, 2 * LITTLE_SHIFT)
_HALVINGS = 4
# As shares of the games that confirm a suggestion.
_TO_FIND, _TO_MEASURE, _FEWEST_GAMES = 1 / 16, 1 / 8, 200


@dataclass(frozen=True, kw_only=True)
class Shifted:
    """The player's win share with the rivals made weaker or stronger."""

    shift: int  # of every rival, in levels
    win_share: Estimate
    misses: bool  # clearly


@dataclass(frozen=True, kw_only=True)
class Sensitivity:
    """How a player's win share moves with the rivals' levels. If fragile, a little shift misses."""

    player: str
    levels: dict[str, int]  # that the rivals play like
    shifts: list[Shifted]
    fragile: bool


def sensitivity(
    setup: Setup, trial: Trial, games: int, seed: int, engine: Engine
) -> Sensitivity | None:
    """Measure the win share that a target bounds, as the rivals' levels shift.

    It is None without such a target, or where the dial cannot match a rival.
    """
    bounded = {goal.metric for goal in trial.goals if not goal.is_relative}
    player = next((each for each in setup.strategies if wins_of(each) in bounded), None)
    learning = setup.game.learning
    if not player or not learning or len(setup.strategies) == 1 or trial.standing() < 0:
        return None
    if learning.has_start and not setup.has_masters:
        # Levels are matched by their results, so the starting network serves, and saves a lesson.
        setup = replace(setup, learn_games=0, is_rough=True)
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
            misses = any(goal.standing(share) < 0 for goal in goals)
            rows.append(Shifted(shift=shift, win_share=share, misses=misses))
    return Sensitivity(
        player=player.name,
        levels={rival.name: level for rival, level in levels.items()},
        shifts=sorted(rows, key=lambda each: each.shift),
        fragile=any(each.misses and abs(each.shift) == LITTLE_SHIFT for each in rows),
    )


@dataclass(frozen=True)
class _Dial:
    setup: Setup
    metric: Metric
    games: int
    seed: int
    engine: Engine

    def share(self, levels: dict[Strategy, int], effort: float) -> Estimate:
        """The win share with these strategies replaced by levels of the same name and handicap."""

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
        """Find by bisection the level that a rival plays like, or None if it is beyond the dial."""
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
