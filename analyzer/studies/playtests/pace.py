"""The seconds that a decision took: the minutes of a sheet, over simulated decisions."""

from collections.abc import Sequence
from math import exp, hypot, sqrt

import numpy as np
from scipy.special import stdtrit

from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.playtests.figures import Figure, Lineup
from analyzer.studies.playtests.levels import Fit


def pace_of(lineups: Sequence[Lineup], fit: Fit) -> Estimate | None:
    """The interval has the spread between games, and what is not known of the levels."""
    seconds, moments, weights = [], [], []
    for lineup, figures in zip(lineups, fit.rehearsal.figures, strict=True):
        lengths, decisions = figures[:, 0, Figure.LENGTH], figures[:, 0, Figure.MOMENTS]
        slope = 0.0  # A game of known length has so many more decisions for each further step.
        if lineup.has_length:
            is_varied = lengths.var() > 0
            slope = np.polyfit(lengths, decisions, 1)[0] if is_varied else 0.0
        timed = [game for game in lineup.games if game.minutes]
        seconds += [60 * (game.minutes or 0) for game in timed]
        moments += [
            decisions.mean() + slope * ((game.length or 0) - lengths.mean()) for game in timed
        ]
        weight = np.zeros((len(lineup.people), len(Figure), 1))
        weight[:, Figure.MOMENTS], weight[:, Figure.LENGTH] = 1, -slope
        weights.append(weight * len(timed) / len(lineup.people))
    if not seconds:
        return None

    best = np.array([level.mean for level in fit.levels])
    levels = np.vstack([fit.rehearsal.levels, best, fit.plausible])
    rehearsed, *totals = fit.rehearsal.expectation.of(weights)(levels)[:, 0]
    paces = sum(seconds) / np.maximum(sum(moments) + np.array(totals) - rehearsed, 1)
    pace, games = float(paces[0]), len(seconds)
    if games == 1:
        return Estimate(pace, None, None)
    # Times are skewed, so the interval is even about the logarithm.
    errors = np.array(seconds) / np.mean(seconds) - np.array(moments) / max(np.mean(moments), 1)
    luck = -stdtrit(games - 1, ERROR_RATE / 2) * errors.std(ddof=1) / sqrt(games)
    down, up = (hypot(luck, np.log(end / pace)) for end in (paces.min(), paces.max()))
    return Estimate(pace, pace * exp(-down), pace * exp(min(up, 10)))
