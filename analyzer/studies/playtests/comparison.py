"""A sheet's figures beside those of simulated sheets of the same size."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from analyzer.inputs.playtests.sheet import PlaytestSheet
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.stats.profiles import Array
from analyzer.studies.playtests.figures import OWN, SHARED, Figure, Lineup
from analyzer.studies.playtests.levels import Fit
from analyzer.studies.tidy_tables import TidyRow

_MOST_BARS = 25
_TOO_RARE = 0.002


@dataclass(frozen=True)
class ComparedFigure:
    """One figure of the sheet, as a mean for a game, beside that of simulated sheets."""

    figure: str
    unit: str
    real: float
    simulated: Estimate  # Its bounds hold 95% of the simulated sheets.
    differs: bool

    @property
    def distance(self) -> float:
        """How far the real figure is from the simulated mean, in widths of the usual range."""
        mean, low, high = self.simulated
        return abs(self.real - mean) / max((high or 0) - (low or 0), 1e-9)


def comparisons(
    sheet: PlaytestSheet, lineups: Sequence[Lineup], fit: Fit
) -> Iterator[ComparedFigure]:
    """Compares each figure that the sheet has: the table's first, and then each person's."""
    game, people = lineups[0].setup.game, len(sheet.people)
    scored = [each.scores for each in sheet.games if each.has_points]
    points = f"{game.terms.score}s"

    def compare(figure: str, unit: str, totals: slice, count: int) -> ComparedFigure:
        real, copies = fit.real[totals].sum() / count, fit.copies[:, totals].sum(1) / count
        usual = np.array(
            [copies.mean(), *np.quantile(copies, [ERROR_RATE / 2, 1 - ERROR_RATE / 2])]
        )
        mean, low, high = (usual.clip(0, 1) if unit == "rate" else usual).round(9).tolist()
        # A count of rare events moves in whole games, which the formula's shift has blurred.
        slack = 0.5 / count
        differs = bool(real < low - slack or real > high + slack)
        return ComparedFigure(figure, unit, float(real), Estimate(mean, low, high), differs)

    def column(index: int) -> slice:
        return slice(index, index + 1)

    shared, games = OWN.stop * people - SHARED.start, len(sheet.games)
    if scored:
        seats = sum(map(len, scored))
        yield compare("the mean score", points, slice(0, OWN.stop * people, OWN.stop), seats)
        yield compare("the top score", points, column(shared + Figure.TOP), len(scored))
    if not game.terms.has_teams:  # There the first two are mostly partners, with one score.
        if scored:
            yield compare("the winning margin", points, column(shared + Figure.MARGIN), len(scored))
        yield compare("the share of ties", "rate", column(shared + Figure.TIE), games)
    if counted := sum(each.length is not None for each in sheet.games):
        yield compare("the length", f"{game.terms.step}s", column(shared + Figure.LENGTH), counted)
    for index, name in enumerate(sheet.people):
        own, played = OWN.stop * index, sum(name in each.scores for each in sheet.games)
        yield compare(
            f"the share of top scores of {name}", "rate", column(own + Figure.WIN), played
        )
        if played := sum(name in each for each in scored):
            yield compare(f"the score of {name}", points, column(own + Figure.SCORE), played)


def histograms(lineups: Sequence[Lineup], fit: Fit) -> Iterator[TidyRow]:
    """Yield the bars of the real and simulated histograms of scores, margins and lengths."""
    game = lineups[0].setup.game
    points = f"{game.terms.score}s"
    drawn = {f"Scores ({points})": Figure.SCORE, f"Winning margins ({points})": Figure.MARGIN}
    if not any(each.has_points for each in lineups):
        drawn = {"Ties (1 is a tie)": Figure.TIE}
    if game.terms.has_teams:
        drawn = {f"Scores ({points})": Figure.SCORE}
    for title, figure in (drawn | {f"Lengths ({game.terms.step}s)": Figure.LENGTH}).items():
        real, simulated = Counter[float](), Counter[float]()
        for lineup, rehearsed in zip(lineups, fit.rehearsal.figures, strict=True):
            is_known = lineup.has_length if figure == Figure.LENGTH else lineup.has_points
            if is_known or figure == Figure.TIE:
                seats = slice(None if figure == Figure.SCORE else 1)
                _add_counts(real, lineup.figures[:, seats, figure], 1)
                _add_counts(
                    simulated, rehearsed[:, seats, figure], len(lineup.games) / len(rehearsed)
                )
        for row in _bars(real, simulated) if real else ():
            yield {"figure": title, **row}


def _add_counts(counts: Counter[float], values: Array, weight: float) -> None:
    for value, count in zip(*np.unique(values, return_counts=True), strict=True):
        counts[float(value)] += weight * count


def _bars(real: Counter[float], simulated: Counter[float]) -> Iterator[TidyRow]:
    """Groups the values into bars of one width, leaving out the rarest simulated ones."""
    total, values = real.total(), sorted(simulated)
    below = np.cumsum([simulated[each] for each in values]) / total
    ends = [values[np.searchsorted(below, share)] for share in (_TOO_RARE, 1 - _TOO_RARE)]
    low, high = int(min(*real, *ends)), int(max(*real, *ends))
    width = ceil((high - low + 1) / _MOST_BARS)
    for start in range(low - low % width, high + 1, width):
        here, there = (
            sum(count for value, count in counts.items() if start <= value < start + width)
            for counts in (real, simulated)
        )
        shares = {"real": here / total, "simulated": there / total}
        yield {"from": start, "to": start + width - 1, "count": round(here), **shares}
