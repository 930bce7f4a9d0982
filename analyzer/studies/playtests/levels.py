"""Finds the levels whose simulated totals come nearest to a sheet's, and says if they come near."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil

import numpy as np
from numpy.typing import NDArray

from analyzer.engine.scheduler import Engine
from analyzer.stats.estimates import Estimate
from analyzer.stats.profiles import Array, best_fit, profile
from analyzer.studies.playtests.figures import Figure, Lineup, simulated_figures, totals_map
from analyzer.studies.playtests.survey import Formula, survey, terms
from kernels.core.seats import TOP_LEVEL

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
_TERMS_IN_DOUBT = 2


class Expectation:
    """The formula's totals for a sheet, at many sets of levels at once."""

    def __init__(self, lineups: Sequence[Lineup], formulas: Sequence[Formula]) -> None:
        self.lineups, self._formulas = lineups, formulas

    def of(self, weights: Sequence[Array]) -> "partial[Array]":
        """For totals that have these weights for each line-up, by player, figure and total."""
        by_count: dict[int, tuple[list[tuple[int, ...]], list[Array]]] = {}
        for lineup, formula, each in zip(self.lineups, self._formulas, weights, strict=True):
            people, rows = by_count.setdefault(len(lineup.people), ([], []))
            people.append(lineup.people)
            rows.extend(formula.weights(lineup.setup) @ each)
        parts = [(np.array(people), np.concatenate(rows)) for people, rows in by_count.values()]
        return partial(_totals, parts)


def _totals(parts: Sequence[tuple[NDArray[np.int64], Array]], levels: Array) -> Array:
    return np.sum(
        [terms(levels[:, people]).reshape(len(levels), -1) @ rows for people, rows in parts], 0
    )


@dataclass(frozen=True)
class Rehearsal:
    levels: Array
    figures: Sequence[Array]  # for each line-up
    totals: Array  # that a sheet of this size would have on average
    luck: Array  # by copy of the sheet: how its totals differ from those


@dataclass(frozen=True)
class Fit:
    levels: list[Estimate]
    plausible: Array  # sets of levels
    chance: float  # that luck alone leaves as large a misfit
    real: Array  # the sheet's totals
    copies: Array  # those of simulated sheets at the best levels
    rehearsal: Rehearsal
    expectation: Expectation


class Fitter:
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
        rehearsals = sum(sum(self._shares(share)) for share, _ in _ROUNDS)
        self._engine.announce(self._surveyed + rehearsals)
        levels = np.full(self._people, TOP_LEVEL / 2)
        for share, step in _ROUNDS:
            step = 1 if self._size >= _LARGE_SHEET else step
            rehearsal = self._rehearse(step * np.round(levels / step), share)
            whiten = np.linalg.inv(np.linalg.cholesky(np.cov(rehearsal.luck.T) + self._doubt)).T
            offset = rehearsal.totals - self._expected(rehearsal.levels[None])
            residuals = partial(self._residuals, offset, whiten)
            levels = best_fit(partial(_leaning, residuals), levels, TOP_LEVEL)[0].round()

        found = profile(residuals, levels, TOP_LEVEL)
        levels = levels.clip(found.lows, found.highs)
        # These copies are set against their true levels, which fit worse than the best would.
        # So the test errs on the side of a fit.
        by_luck = ((rehearsal.luck @ whiten) ** 2).sum(1)
        return Fit(
            list(map(Estimate, levels.astype(int).tolist(), found.lows, found.highs)),
            found.plausible,
            float(np.mean(by_luck >= found.least)),
            self._real,
            self._expected(levels[None]) + offset + rehearsal.luck,
            rehearsal,
            Expectation(self._lineups, self.formulas),
        )

    def _residuals(self, offset: Array, whiten: Array, levels: Array) -> Array:
        return (self._expected(levels) + offset - self._real) @ whiten

    @cached_property
    def formulas(self) -> list[Formula]:
        return survey(self._lineups, self._surveyed, self._seed, self._engine)

    @cached_property
    def _expected(self) -> "partial[Array]":
        pairs = zip(self._lineups, self._maps, strict=True)
        weights = [len(lineup.games) * each for lineup, each in pairs]
        return Expectation(self._lineups, self.formulas).of(weights)

    @cached_property
    def _doubt(self) -> Array:
        """A variance beyond luck, for each total: the formula's own, and that of one more game.

        The extra game keeps an event that the rehearsal hardly saw from counting as impossible.
        """
        ones = [
            np.ones((len(each.people), len(Figure))) * len(each.games) for each in self._lineups
        ]
        counts = self._add_up(ones)
        spreads = [
            each * formula.variances for each, formula in zip(ones, self.formulas, strict=True)
        ]
        variances = self._add_up(spreads) / np.maximum(counts, 1)
        formulas = [
            each / formula.games for each, formula in zip(spreads, self.formulas, strict=True)
        ]
        return np.diag(variances + _TERMS_IN_DOUBT * counts * self._add_up(formulas) + 1e-6)

    def _add_up(self, figures: Sequence[Array]) -> Array:
        return np.sum([np.tensordot(*each) for each in zip(figures, self._maps, strict=True)], 0)

    def _shares(self, share: float) -> list[int]:
        """The games of each line-up in a rehearsal. All seats are taken equally often."""
        each_game = share * self._rehearsed / self._size
        return [
            _FEWEST_REHEARSED * ceil(each_game * len(each.games) / _FEWEST_REHEARSED)
            for each in self._lineups
        ]

    def _rehearse(self, levels: Array, share: float) -> Rehearsal:
        tables = [
            each.at([int(levels[person]) for person in each.people]) for each in self._lineups
        ]
        sizes = self._shares(share)
        played = self._engine.outcomes(list(zip(tables, sizes, strict=True)), self._seed ^ 1)
        figures = list(map(simulated_figures, tables, played))
        random, luck = np.random.default_rng(self._seed), np.zeros((_COPIES, len(self._real)))
        for lineup, each, weights in zip(self._lineups, figures, self._maps, strict=True):
            count, rows = len(lineup.games), np.tensordot(each - each.mean(0), weights)
            drawn = min(count, _NORMAL_FROM)
            sums = sum(rows[random.integers(len(rows), size=_COPIES)] for _ in range(drawn))
            # The rehearsal's own mean is a matter of luck too.
            luck += sums * np.sqrt(count / drawn * (1 + count / len(rows)))
        pairs = zip(self._lineups, figures, strict=True)
        totals = self._add_up([len(lineup.games) * each.mean(0) for lineup, each in pairs])
        return Rehearsal(levels, figures, totals, luck)


def _leaning(residuals: "partial[Array]", levels: Array) -> Array:
    return np.hstack([residuals(levels), (levels - TOP_LEVEL / 2) / _LEANING])
