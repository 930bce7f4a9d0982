"""The optimiser behind `tune` and `suggest`: CMA-ES, for losses that are noisy."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

POPULATION = 24
Point = NDArray[np.float64]


def minimise(
    losses: Callable[[Sequence[Point], Point], Point], bounds: Point, generations: int, seed: int
) -> Point:
    """Find the point of least loss, from the origin and in first steps of 1.

    `losses` is given a generation's points and their centre.
    """
    from cmaes import CMA  # It imports SciPy's statistics, which would slow every command.

    own_seed = int(np.random.default_rng(seed).integers(2**32))
    optimiser = CMA(np.zeros(len(bounds)), 1.0, bounds, seed=own_seed, population_size=POPULATION)
    centres = []
    for _ in range(generations):
        points = [optimiser.ask() for _ in range(POPULATION)]
        optimiser.tell(list(zip(points, losses(points, optimiser.mean), strict=True)))
        centres.append(optimiser.mean.copy())
    # Luck keeps the centre wandering, so the last quarter of its path is averaged.
    return np.mean(centres[3 * generations // 4 :], axis=0)
