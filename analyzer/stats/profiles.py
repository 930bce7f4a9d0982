"""Least squares over a few numbers that each run from 0 to a top, with profile intervals.

The misfit is the sum of the squared residuals, which are in standard errors. A value is in a
number's interval if, with all the other numbers fitted again, the misfit stays within 3.84 of its
least. So an interval allows for how little is known of the others, and needs no symmetry.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from analyzer.stats.estimates import ERROR_RATE

Array = NDArray[np.float64]
Residuals = Callable[[Array], Array]  # a row of them for each row of numbers

_WITHIN = float(chdtri(1, ERROR_RATE))
_STRIDE = 5
_NUDGE = 0.01
_MOST_STEPS = 30
_SETTLED = 0.005


class Profile(NamedTuple):
    """The least misfit, and each number's interval."""

    least: float  # misfit
    lows: list[int]
    highs: list[int]
    plausible: Array  # points from all over the region that the intervals span


def best_fit(residuals: Residuals, start: Array, top: int) -> tuple[Array, float]:
    """Find the best point and its misfit, from a start and from near both ends of the range."""
    starts = np.array([start, *(np.full_like(start, share * top) for share in (0.15, 0.85))])
    points, misfits = _descend(residuals, starts, top)
    return points[misfits.argmin()], float(misfits.min())


def profile(residuals: Residuals, start: Array, top: int) -> Profile:
    """Find each number's interval, by trying every fifth value and then those around each end."""
    best, least = best_fit(residuals, start, top)

    def held_at(index: int, values: Array) -> tuple[Array, Array]:
        starts = np.tile(best, (len(values), 1))
        starts[:, index] = values
        return _descend(residuals, starts, top, index)

    coarse = [
        held_at(index, np.append(np.arange(0, top + 1, _STRIDE), np.round(value)))
        for index, value in enumerate(best)
    ]
    least = min(least, *(misfits.min() for _, misfits in coarse))
    lows, highs, plausible = [], [], [best[None]]
    for index, (points, misfits) in enumerate(coarse):
        inside = points[misfits <= max(least + _WITHIN, misfits.min())]
        beyond = np.arange(1, _STRIDE)
        ends = np.append(inside[:, index].min() - beyond, inside[:, index].max() + beyond)
        points, misfits = held_at(index, ends.clip(0, top))
        plausible.append(np.concatenate([inside, points[misfits <= least + _WITHIN]]))
        lows.append(int(plausible[-1][:, index].min()))
        highs.append(int(plausible[-1][:, index].max()))
    return Profile(float(least), lows, highs, np.concatenate(plausible))


def _descend(
    residuals: Residuals, starts: Array, top: int, held: int | None = None
) -> tuple[Array, Array]:
    """Levenberg and Marquardt's method, from all the starts at once."""
    points, size = starts.astype(float), starts.shape[1]
    errors = residuals(points)
    misfits, damping = (errors**2).sum(1), np.full(len(points), 1e-4)
    going = np.arange(len(points))
    for _ in range(_MOST_STEPS):
        here, off = points[going], errors[going]
        nudged = [residuals(here + nudge) for nudge in _NUDGE * np.eye(size)]
        slopes = (np.stack(nudged, 1) - off[:, None]) / _NUDGE
        uphill = slopes @ off[..., None]
        is_stuck = np.where(uphill[..., 0] > 0, here <= 0, here >= top) | (np.arange(size) == held)
        slopes[is_stuck] = uphill[is_stuck] = 0
        curvature = slopes @ slopes.swapaxes(1, 2) + damping[going, None, None] * np.eye(size)
        there = (here - np.linalg.solve(curvature, uphill)[..., 0]).clip(0, top)
        new = residuals(there)
        gains = misfits[going] - (new**2).sum(1)
        better = going[gains > 0]
        points[better], errors[better] = there[gains > 0], new[gains > 0]
        misfits[better] -= gains[gains > 0]
        damping[going] *= np.where(gains > 0, 0.3, 10)
        going = going[abs(gains) > _SETTLED]
        if not len(going):
            break
    return points, misfits
