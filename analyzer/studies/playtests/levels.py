"""Finds the levels whose simulated totals come nearest to a sheet's, and says if they come near."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil

import numpy as np
from numpy.typing import NDArray

from analyzer.engine.scheduler import Engine
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.profiles import Array, Residuals, best_fit, profile
from analyzer.studies.playtests.figures import OWN, Figure, Lineup, simulated_figures, totals_map
from analyzer.studies.playtests.survey import Survey, polynomial_terms, survey
from kernels.core.records import TOP_LEVEL

# Simulated games for each real one, where the usual number would be too few.
_SURVEYED, _REHEARSED, _MOST_GROWTH = 80, 20, 10
_FEWEST_REHEARSED = 60  # for any line-up
# Each rehearsal's share of the games, and the steps in which its levels go.
_ROUNDS = ((0.1, 10), (0.2, 10), (1, 5))
_LARGE_SHEET = 1000  # It is rehearsed at the very levels.
_COPIES = 4000  # of the sheet, drawn from a rehearsal
_NORMAL_FROM = 200  # games
# Where the games say little, the best guess leans to the middle of the dial. No interval does.
_LEANING = 35
# The formula's change over a typical interval is in doubt as if by this many fitted terms.
_TERMS_IN_DOUBT = 10
_SLACK = 10  # with no fit: a total's added variance, for each time that the misfit exceeds luck's


class Expectation:
    """The formula's totals for a sheet, at many sets of levels at once."""

    def __init__(self, lineups: Sequence[Lineup], surveys: Sequence[Survey], near: Array) -> None:
        tables = defaultdict(list)
        for lineup, each in zip(lineups, surveys, strict=True):
            tables[each].append(near[list(lineup.people)])
        formulas = {each: each.formula(levels) for each, levels in tables.items()}
        self._lineups = lineups
        self._formulas = [  # by line-up, player, term and figure
            np.array([formulas[each][player.handicap] for player in lineup.setup.lineup])
            for lineup, each in zip(lineups, surveys, strict=True)
        ]

    def of(self, weights: Sequence[Array]) -> Callable[[Array], Array]:
        """The function from levels to totals.

        Each line-up's weights go by player, figure and total.
        """
        by_count: dict[int, tuple[list[tuple[int, ...]], list[Array]]] = {}
        for lineup, formula, each in zip(self._lineups, self._formulas, weights, strict=True):
            people, rows = by_count.setdefault(len(lineup.people), ([], []))
            people.append(lineup.people)
            rows.extend(formula @ each)
        parts = [(np.array(people), np.concatenate(rows)) for people, rows in by_count.values()]
        return partial(_totals, parts)


def _totals(parts: Sequence[tuple[NDArray[np.int64], Array]], levels: Array) -> Array:
    each = [polynomial_terms(levels[:, at]).reshape(len(levels), -1) @ rows for at, rows in parts]
    return np.sum(each, 0)


@dataclass(frozen=True)
class Rehearsal:
    """The sheet's own line-ups, simulated at one set of levels."""

    levels: Array
    figures: Sequence[Array]  # for each line-up
    expectation: Expectation
    expected: Callable[[Array], Array]  # the mean totals of such a sheet, at any levels
    luck: Array  # by copy of the sheet: how its totals differ from the mean


@dataclass(frozen=True)
class Fit:
    """Each person's level, and how well those levels explain the sheet."""

    levels: list[Estimate]
    plausible: Array  # sets of levels
    chance: float  # that luck alone leaves as large a misfit
    real: Array  # the sheet's totals
    copies: Array  # those of simulated sheets at the best levels
    rehearsal: Rehearsal


class Fitter:
    """Fits a level to each person, by turns of rehearsing and solving for the best levels."""

    def __init__(
        self, lineups: Sequence[Lineup], people: int, games: int, seed: int, engine: Engine
    ) -> None:
        self._lineups, self._people, self._seed, self._engine = lineups, people, seed, engine
        self._size = size = sum(len(each.games) for each in lineups)
        self._surveyed = min(max(games, _SURVEYED * size), _MOST_GROWTH * games)
        self._rehearsed = min(max(games // 4, _REHEARSED * size), _MOST_GROWTH * games)
        self._maps = [totals_map(each, people) for each in lineups]
        self._real = self._add_up([each.figures.sum(0) for each in lineups])

    def fit(self) -> Fit:
        """Finds the levels and their intervals, and the chance of so large a misfit."""
        rehearsals = sum(sum(self._shares(share)) for share, _ in _ROUNDS)
        self._engine.announce(self._surveyed + rehearsals)
        levels = np.full(self._people, TOP_LEVEL / 2)
        for share, step in _ROUNDS:
            rehearsal = self._rehearse(levels, step, share)
            levels = _best_guess(self._residuals(rehearsal), levels)
        found = profile(self._residuals(rehearsal), levels, TOP_LEVEL)
        # These copies are set against their true levels, which fit worse than the best would.
        # So the test errs on the side of a fit.
        by_luck = ((rehearsal.luck @ self._whitening(rehearsal, 0)) ** 2).sum(1)
        chance = float(np.mean(by_luck >= found.least))

        if chance < ERROR_RATE:
            # Absurd levels would be bent to the wrong rules, with narrow intervals. So all but who
            # won is doubted the more, the worse the fit.
            slack = _SLACK * found.least / by_luck.mean()
            for share, step in _ROUNDS[1:]:
                levels = _best_guess(self._residuals(rehearsal, slack), levels)
                rehearsal = self._rehearse(levels, step, share)
            found = profile(self._residuals(rehearsal, slack), levels, TOP_LEVEL)
        levels = levels.clip(found.lows, found.highs)
        return Fit(
            list(map(Estimate, levels.astype(int).tolist(), found.lows, found.highs)),
            found.plausible,
            chance,
            self._real,
            rehearsal.expected(levels[None]) + rehearsal.luck,
            rehearsal,
        )

    def _residuals(self, rehearsal: Rehearsal, slack: float = 0) -> Residuals:
        whitening = self._whitening(rehearsal, slack)
        return lambda levels: (rehearsal.expected(levels) - self._real) @ whitening

    def _whitening(self, rehearsal: Rehearsal, slack: float) -> Array:
        """The matrix that makes the totals' errors independent, with a variance of 1."""
        covariance = np.cov(rehearsal.luck.T) + self._doubt
        variances = slack * covariance.diagonal()
        variances[Figure.WIN : OWN.stop * self._people : OWN.stop] = 0
        return np.linalg.inv(np.linalg.cholesky(covariance + np.diag(variances))).T

    @cached_property
    def surveys(self) -> list[Survey]:
        return survey(self._lineups, self._surveyed, self._seed, self._engine)

    @cached_property
    def _doubt(self) -> Array:
        """A variance beyond luck, for each total: the formula's own, and that of one more game.

        The extra game keeps an event that the rehearsal hardly saw from counting as impossible.
        """
        counts, variances, fitted = [], [], []
        for lineup, surveyed in zip(self._lineups, self.surveys, strict=True):
            counts.append(np.full((len(lineup.people), len(Figure)), float(len(lineup.games))))
            variances.append(counts[-1] * surveyed.variances)
            fitted.append(variances[-1] * _TERMS_IN_DOUBT / surveyed.games)
        games = self._add_up(counts)
        one_game = self._add_up(variances) / np.maximum(games, 1)
        return np.diag(one_game + games * self._add_up(fitted) + 1e-6)

    def _add_up(self, figures: Sequence[Array]) -> Array:
        return np.sum([np.tensordot(*each) for each in zip(figures, self._maps, strict=True)], 0)

    def _shares(self, share: float) -> list[int]:
        """The games of each line-up in a rehearsal. All seats are taken equally often."""
        each_game = share * self._rehearsed / self._size
        return [
            _FEWEST_REHEARSED * ceil(each_game * len(each.games) / _FEWEST_REHEARSED)
            for each in self._lineups
        ]

    def _rehearse(self, near: Array, step: int, share: float) -> Rehearsal:
        """Plays the sheet's line-ups near these levels, to learn its mean totals and their luck."""
        levels = near if self._size >= _LARGE_SHEET else step * np.round(near / step)
        tables = [
            each.at([int(levels[person]) for person in each.people]) for each in self._lineups
        ]
        sizes = self._shares(share)
        played = self._engine.outcomes(list(zip(tables, sizes, strict=True)), self._seed ^ 1)
        figures = list(
            map(simulated_figures, tables, played, (each.has_winners for each in self._lineups))
        )
        random, luck = np.random.default_rng(self._seed), np.zeros((_COPIES, len(self._real)))
        for lineup, each, weights in zip(self._lineups, figures, self._maps, strict=True):
            count, rows = len(lineup.games), np.tensordot(each - each.mean(0), weights)
            drawn = min(count, _NORMAL_FROM)
            sums = sum(rows[random.integers(len(rows), size=_COPIES)] for _ in range(drawn))
            # The rehearsal's own mean is a matter of luck too.
            luck += sums * np.sqrt(count / drawn * (1 + count / len(rows)))
        pairs = zip(self._lineups, figures, strict=True)
        totals = self._add_up([len(lineup.games) * each.mean(0) for lineup, each in pairs])
        expectation = Expectation(self._lineups, self.surveys, levels)
        sizes = [len(each.games) for each in self._lineups]
        formula = expectation.of(
            [size * each for size, each in zip(sizes, self._maps, strict=True)]
        )
        offset = totals - formula(levels[None])
        return Rehearsal(levels, figures, expectation, lambda at: formula(at) + offset, luck)


def _best_guess(residuals: Residuals, start: Array) -> Array:
    """The levels that fit best, leaning to the middle of the dial where the games say little."""

    def leaning(levels: Array) -> Array:
        return np.hstack([residuals(levels), (levels - TOP_LEVEL / 2) / _LEANING])

    return best_fit(leaning, start, TOP_LEVEL)[0].round()
