"""Finds the candidates that are worth confirming. None of its figures is reported."""

from collections.abc import Iterable, Sequence
from itertools import count, islice

import numpy as np

from analyzer.common.errors import InputError
from analyzer.engine.scheduler import Engine
from analyzer.model.setup import Setup
from analyzer.stats.metrics import SKILL_EDGE
from analyzer.studies.optimiser import Point, minimise
from analyzer.studies.suggest.space import Candidate, Space
from analyzer.studies.suggest.targets import Goal
from analyzer.studies.suggest.trials import Trial, play_trials

WANTED = 3
_MOST_LISTED = 1500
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


class Search:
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
        self._seeds = ((seed + step) % 2**63 for step in count(1))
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
            solved = [each.options for each in found if self._is_sure(each)]
            if level > last_level or len(set(solved)) >= WANTED:
                break
            room = _MOST_LISTED - len(self.trials)
            listed = list(islice(self.space.changing(level, solved), room + 1))
            if len(listed) > room:
                found += [] if solved else self._optimise()
                break
            found += self._race(listed)
            self.listed_up_to = level
            if any(map(self._is_sure, found)):
                last_level = min(last_level, level + 1)
        best = self._best_of(found)
        if not any(map(self._is_sure, best)):
            best += map(self._without_idle_changes, self._nearest())
        return self._distinct(best)

    def ruled_out(self) -> int:
        return sum(trial.standing(_RACE_ERROR_RATE) < 0 for trial in self.trials.values())

    def _is_sure(self, candidate: Candidate) -> bool:
        return self.trials[candidate].standing(_RACE_ERROR_RATE) > 0

    def _rank(self, candidate: Candidate) -> tuple[float, tuple[int, float]]:
        return max(self.trials[candidate].shortfall, 0), candidate.size

    def _distinct(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Without those that cannot be played. Of several that are one game, the least stands."""
        kept = []
        for candidate in sorted(candidates, key=lambda each: each.size):
            try:
                setups = self._setups.get(candidate) or self.space.setups(candidate)
            except InputError:
                continue
            self._setups[candidate] = setups
            game = setups[0].packed_rules.tobytes(), setups[0].lineup
            known = self._smallest.get(game, candidate)
            self._smallest[game] = min(known, candidate, key=lambda each: each.size)
            kept.append(self._smallest[game])
        return list(dict.fromkeys(kept))

    def _play(self, candidates: Sequence[Candidate], share: float) -> None:
        if candidates:
            games = max(int(self._games * share), min(_LEAST_GAMES, self._games))
            with_skill = any(goal.metric == SKILL_EDGE for goal in self.goals)
            tables = self.space.tables, [self._setups[each] for each in candidates]
            trials = play_trials(
                *tables, self.goals, with_skill, games, next(self._seeds), self._engine
            )
            self.trials.update(zip(candidates, trials, strict=True))

    def _race(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Those that seem to meet the targets. Only the doubtful ones play a further round."""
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
        axes = self.space.axes
        strides = np.array([max(len(axis.down + axis.up) / 4, 1) for axis in axes])
        ends = np.array([(-len(axis.down) - 0.49, len(axis.up) + 0.49) for axis in axes])

        def at(point: Point) -> list[Candidate]:
            """None where its changes do not go together."""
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
            # This notes it as the smaller way to write the same game, if that is what it is.
            self._distinct([self.space.at([*steps[:at], 0, *steps[at + 1 :]])])
            [candidate] = self._distinct([candidate])
        return candidate

    def _milder(self, candidate: Candidate) -> Iterable[Candidate]:
        steps = candidate.steps
        for at, step in enumerate(steps):
            for less in sorted({0, int(step / 2), step - int(np.sign(step))} - {step}):
                yield self.space.at([*steps[:at], less, *steps[at + 1 :]])

    def _best_of(self, found: Sequence[Candidate]) -> list[Candidate]:
        """Leaves out any that only adds to one that is sure to work."""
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
            if working < WANTED and (safe or doubtful < WANTED):
                picks += [alike[0], *safe]
                working, doubtful = working + bool(safe), doubtful + (not safe)
        return list(dict.fromkeys(picks))

    def _nearest(self) -> list[Candidate]:
        """The closest of all, the closest with few changes, and the best for each single goal."""
        ranked = sorted((each for each in self.trials if each.changes), key=self._rank)
        few = [[each for each in ranked if each.size[0] <= most][:4] for most in (1, 2)]
        self._play(list(dict.fromkeys([*ranked[:_NEAREST], *few[0], *few[1]])), _ROUNDS[2])
        closest = sorted(ranked[:_NEAREST], key=self._loss)
        picks = closest[:1] + [min(part, key=self._rank) for part in few if part]
        for goal in self.goals if ranked and len(self.goals) > 1 else ():

            def missed(each: Candidate, goal: Goal = goal) -> tuple[float, object]:
                excess = max(figures.excess(goal) for figures in self.trials[each].by_count)
                return max(excess, 0), self._rank(each)

            picks.append(min(ranked, key=missed))
        return list(dict.fromkeys(picks + closest[:WANTED]))[:5] or list(self.trials)[:1]
