"""Finds the candidates that are worth confirming. None of its figures is reported."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count, islice

import numpy as np

from analyzer.common.errors import InputError
from analyzer.common.numbers import seed_after
from analyzer.engine.scheduler import Engine
from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.stats.metrics import SKILL_EDGE
from analyzer.studies.optimiser import Point, minimise
from analyzer.studies.suggest.space import Candidate, Space
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import Trial, play_trials

WANTED = 3
MOST_PARTS_OF_A_MISS = 2
_MOST_LISTED = 1500
# Many of those listed may be refused by the rules, or be one game.
_MOST_LOOKED_AT = 6000
# A race's rounds, as shares of the games that confirm a winner. After the first, each may spend
# _ROUND_BUDGET times those games.
_ROUNDS = (1 / 128, 1 / 32, 1 / 8, 1 / 2)
_ROUND_BUDGET = 3
_DECIDING_ROUND = 2
_LEAST_GAMES = 100
_RACE_ERROR_RATE = 0.01
_BEYOND_LUCK = 1e-6
_GENERATIONS = 20
_MOST_TRIMS = 8
# To the optimiser, one more option changed is as bad as missing a rate by this much.
_COST_OF_CHANGE = 0.001
_NEAREST = 24
# A trade-off's further part, or a number doubled, must bring this share of the most that any does.
_WORTH_A_CHANGE = 0.05
_MOST_TRADE_OFFS = 5


class Search:
    """Searches by racing: all candidates play a few games, and only the doubtful play more."""

    def __init__(
        self,
        space: Space,
        goals: Sequence[Goal],
        games: int,
        may_grow: bool,
        seed: int,
        engine: Engine,
    ) -> None:
        self.space, self.goals, self._games, self._engine = space, goals, games, engine
        self._may_grow = may_grow
        # Every round has deals of its own, and none has those of the run's seed.
        self._seeds = (seed_after(seed, step) for step in count(1))
        self._fingerprint_seed = seed_after(seed, -1)
        self._fingerprints: dict[Candidate, object] = {}
        self._setups: dict[Candidate, list[Setup]] = {}
        self._smallest: dict[object, Candidate] = {}
        self._raced: set[Candidate] = set()
        self.trials: dict[Candidate, Trial] = {}  # the latest of each
        self.listed_up_to = -1  # All with this many axes moved were tried, or were not needed.

    def finalists(self) -> list[Candidate]:
        """For each set of options that works, its smallest change, and a safer one behind it."""
        found: list[Candidate] = []
        last_level = len(self.space.axes)
        for level in range(last_level + 1):
            cures = {each.options for each in self._best_of(found) if self._is_sure(each)}
            if level > last_level or len(cures) >= WANTED:
                break
            solved = [each.options for each in found if self._is_sure(each)]
            listed = self._listed(level, solved)
            if listed is None:
                found += [] if solved else self._optimise()
                break
            found += self._race(listed)
            self.listed_up_to = level
            if any(map(self._is_sure, found)):
                last_level = min(last_level, level + 1)
        best = self._best_of(found)
        if not any(map(self._is_sure, best)):
            best += self._trade_offs()
        elif all(each.size[0] > MOST_PARTS_OF_A_MISS for each in best):
            best += self._trade_offs()[:1]  # to offer if none of those is confirmed
        lean = self._distinct(map(self._without_idle_changes, best))
        return self._unlike(lean) if len(lean) > 1 else lean

    def _listed(self, level: int, solved: Sequence[frozenset[str]]) -> list[Candidate] | None:
        """List all that move this many axes, or None where they are too many to try."""
        listed = list(islice(self.space.changing(level, solved), _MOST_LOOKED_AT + 1))
        if len(listed) > _MOST_LOOKED_AT:
            return None
        listed = self._distinct(listed)
        return listed if len({*listed, *self.trials}) <= _MOST_LISTED else None

    def can_meet(self, metric: Metric) -> bool:
        """Whether anything tried was shown to meet the targets on this one metric."""
        goals = [goal for goal in self.goals if goal.metric == metric]
        error_rate = _RACE_ERROR_RATE / len(self.trials)
        return any(
            Trial(goals, trial.by_count).standing(error_rate) > 0 for trial in self.trials.values()
        )

    def ruled_out(self) -> int:
        """Count the candidates that clearly missed."""
        return sum(trial.standing(_RACE_ERROR_RATE) < 0 for trial in self.trials.values())

    def _is_sure(self, candidate: Candidate) -> bool:
        return self.trials[candidate].standing(_RACE_ERROR_RATE) > 0

    def _rank(self, candidate: Candidate) -> tuple[float, tuple[int, float]]:
        return max(self.trials[candidate].shortfall, 0), candidate.size

    def _distinct(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Drop those that cannot be played, and keep the least of any with the same rules."""
        kept = []
        for candidate in sorted(candidates, key=lambda each: each.size):
            try:
                setups = self._setups.get(candidate) or self.space.setups(candidate)
                game = _identity(setups)
            except InputError:
                continue
            self._setups[candidate] = setups
            known = self._smallest.get(game, candidate)
            self._smallest[game] = min(known, candidate, key=lambda each: each.size)
            kept.append(self._smallest[game])
        return list(dict.fromkeys(kept))

    def _unlike(
        self, candidates: Sequence[Candidate], taken: Sequence[Candidate] = ()
    ) -> list[Candidate]:
        """Drop any that plays the same games as one before it, or as one that is taken.

        Other rules can still be the same game, as when a handicap overrides an option.
        """
        new = [
            each for each in dict.fromkeys([*taken, *candidates]) if each not in self._fingerprints
        ]
        trials = self._trials(new, _ROUNDS[0], self._fingerprint_seed) if new else []
        self._fingerprints.update(zip(new, (each.fingerprint for each in trials), strict=True))
        first: dict[object, Candidate] = {}
        for each in (*taken, *candidates):
            first.setdefault(self._fingerprints[each], each)
        return [each for each in first.values() if each not in taken]

    def _trials(self, candidates: Sequence[Candidate], share: float, seed: int) -> list[Trial]:
        games = max(int(self._games * share), min(_LEAST_GAMES, self._games))
        with_skill = any(goal.metric == SKILL_EDGE for goal in self.goals)
        tables = self.space.tables, [self._setups[each] for each in candidates]
        return play_trials(*tables, self.goals, with_skill, games, seed, self._engine)

    def _play(self, candidates: Sequence[Candidate], share: float) -> None:
        if candidates:
            trials = self._trials(candidates, share, next(self._seeds))
            self.trials.update(zip(candidates, trials, strict=True))

    def _race(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Race some candidates, and return those that seem to meet the targets."""
        alive = [each for each in self._distinct(candidates) if each not in self._raced]
        self._raced.update(alive)
        sure: list[Candidate] = []
        for number, share in enumerate(_ROUNDS):
            if number:
                alive = sorted(alive, key=self._rank)[: int(_ROUND_BUDGET / share)]
            self._play(alive, share)
            sure += filter(self._is_sure, alive)
            alive = [
                each
                for each in alive
                if self.trials[each].standing(_RACE_ERROR_RATE) == 0
                and not any(won.options == each.options and won.size <= each.size for won in sure)
            ]
        hopeful = [
            each for each in sorted(alive, key=self._rank) if self.trials[each].shortfall <= 0
        ]
        if self._may_grow and not sure:
            self._play(hopeful[:2], _DECIDING_ROUND)
        return sure + [each for each in hopeful if self.trials[each].shortfall <= 0]

    def _optimise(self) -> list[Candidate]:
        """Search a space that is too large to list, and then trim what works."""
        axes = self.space.axes
        strides = np.array([max(len(axis.down + axis.up) / 4, 1) for axis in axes])
        ends = np.array([(-len(axis.down) - 0.49, len(axis.up) + 0.49) for axis in axes])

        def at(point: Point) -> list[Candidate]:
            """The candidate at a point, or none where its changes do not go together."""
            return self._distinct([self.space.at(np.rint(point * strides).astype(int).tolist())])

        def losses(points: Sequence[Point], centre: Point) -> Point:
            tried = list(map(at, points))
            self._play(list(dict.fromkeys(each for one in tried for each in one)), _ROUNDS[1])
            return np.array([self._loss(one[0]) if one else np.inf for one in tried])

        centre = minimise(losses, ends / strides[:, None], _GENERATIONS, next(self._seeds))
        best = [*at(centre), *sorted(self.trials, key=self._loss)[:_NEAREST]]
        found = self._race(best)
        for _ in range(_MOST_TRIMS):
            smallest = sorted(found, key=lambda each: (not self._is_sure(each), each.size))
            trimmed = self._race(
                milder for each in smallest[:WANTED] for milder in self._milder(each)
            )
            if not trimmed:
                break
            found += trimmed
        return found

    def _loss(self, candidate: Candidate) -> float:
        # Room to spare counts only up to a point, or the largest change would always win.
        spare = 10 * _COST_OF_CHANGE
        return max(self.trials[candidate].shortfall, -spare) + _COST_OF_CHANGE * sum(candidate.size)

    def _without_idle_changes(self, candidate: Candidate) -> Candidate:
        for at in range(len(candidate.steps)):
            steps = candidate.steps
            if steps[at] and len(candidate.changes) > 1:
                for less in self._distinct([self.space.at([*steps[:at], 0, *steps[at + 1 :]])]):
                    candidate = candidate if self._unlike([candidate], [less]) else less
        return candidate

    def _milder(self, candidate: Candidate) -> Iterable[Candidate]:
        steps = candidate.steps
        for at, step in enumerate(steps):
            for less in sorted({0, int(step / 2), step - int(np.sign(step))} - {step}):
                yield self.space.at([*steps[:at], less, *steps[at + 1 :]])

    def _best_of(self, found: Sequence[Candidate]) -> list[Candidate]:
        """Pick those worth confirming, and none that only adds to one that is sure to work."""
        ordered = sorted(dict.fromkeys(found), key=lambda each: each.size)
        sure = list(filter(self._is_sure, ordered))
        by_options: dict[frozenset[str], list[Candidate]] = {}
        for each in ordered:
            if not any(won.options < each.options for won in sure):
                by_options.setdefault(each.options, []).append(each)
        # A doubtful one is worth confirming only if it is smaller than one that will be shown.
        picks: list[Candidate] = []
        working = doubtful = 0
        for alike in by_options.values():
            safe = [each for each in alike if each in sure][:2]
            # Of the many that were raced, the smallest to pass may have been lucky.
            if safe and self.trials[safe[0]].standing(_BEYOND_LUCK) > 0:
                del safe[1:]
            is_wanted = working < WANTED and (safe or doubtful < WANTED)
            if is_wanted and (not picks or self._unlike((safe or alike)[:1], picks)):
                picks += [alike[0], *safe]
                if safe:
                    working += 1
                else:
                    doubtful += 1
        return list(dict.fromkeys(picks))

    def _trade_offs(self) -> list[Candidate]:
        """The nearest single changes, the best of them for each goal, and pairs that beat them."""
        given = self.space.at([0] * len(self.space.axes))
        simple = [each for each in self.trials if 0 < each.size[0] <= MOST_PARTS_OF_A_MISS]
        gain = self._rank(given)[0] - min(self._rank(each)[0] for each in [given, *simple])

        def loss(each: Candidate) -> tuple[float, object]:
            return self._rank(each)[0] + _WORTH_A_CHANGE * gain * sum(each.size), each.size

        def missed(goal: Goal, each: Candidate) -> tuple[float, object]:
            return self.trials[each].missed(goal), loss(each)

        def leaders(parts: int, each_set: int) -> list[Candidate]:
            by_options: dict[frozenset[str], list[Candidate]] = {}
            for each in sorted((one for one in simple if one.size[0] == parts), key=loss):
                by_options.setdefault(each.options, []).append(each)
            return [
                each for alike in list(by_options.values())[:WANTED] for each in alike[:each_set]
            ]

        singles = [given, *(each for each in simple if each.size[0] == 1)]
        for_goals = [min(singles, key=partial(missed, goal)) for goal in self.goals]
        # The race dropped them after a few games, which are too few to rank them by.
        shortlist = [*leaders(1, _NEAREST // 6), *leaders(2, _NEAREST // 6)]
        simple = list(dict.fromkeys([given, *shortlist, *for_goals]))
        self._play(simple, _ROUNDS[2])
        picks = [each for each in leaders(1, 1) if self._rank(each) < self._rank(given)]
        nearest = min(map(loss, [given, *picks]))
        pairs = [each for each in leaders(2, 1) if loss(each) < nearest]
        picks += [*pairs[:1], *for_goals] if len(self.goals) > 1 else pairs[:1]
        picks = self._unlike(picks, [given])
        picks += self._unlike(pairs, [given, *picks])[: max(WANTED - len(picks), 0)]
        return picks[:_MOST_TRADE_OFFS] or [given]


def _identity(setups: Sequence[Setup]) -> object:
    """A key that is equal for two ways to write one table. It refuses one that cannot be played."""
    first = setups[0]
    if first.game.roster:
        first.skill_table()
    return first.packed_rules.tobytes(), first.lineup
