"""Adam (Kingma and Ba, 2015), over a gradient that comes in shards.

The shards are added in their own order, whichever finished first, and every weight is worked out by
itself. So neither the number of workers nor the processor changes a bit.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.compiler.jit import compiled

MEAN_DECAY, SQUARE_DECAY = np.float32(0.9), np.float32(0.99)
_MEAN_GAIN, _SQUARE_GAIN = 1 - MEAN_DECAY, 1 - SQUARE_DECAY
# Gradients are summed over a batch. This keeps a row that is seldom used from leaping on noise.
EPSILON = np.float32(0.01)
# The moments of a row that falls out of use would decay into subnormal numbers, which are slow.
_NEGLIGIBLE, _ZERO = np.float32(1e-15), np.float32(0)
# The first steps move every weight by the full rate, which would undo much of a warm start.
_WARM_UP_UPDATES = 50

_ROW, _ROWS = types.float32[::1], types.float32[:, ::1]


def climb(
    weights: NDArray[np.float32],
    moments: NDArray[np.float32],
    shards: NDArray[np.float32],
    rate: float,
    updates: int,
) -> None:
    """Take step number `updates`, from 1, up the sum of the shards. It overwrites the first shard.

    `moments` has two rows: the running means of the gradient and of its square.
    """
    update = compiled(_update, types.void(_ROW, _ROW, _ROW, _ROWS, types.float32))
    update(weights, moments[0], moments[1], shards, step_size(rate, updates))


def step_size(rate: float, updates: int) -> float:
    """The rate for step number `updates`, corrected for moments that began at 0."""
    rate *= min(updates / _WARM_UP_UPDATES, 1)
    return rate * (math.sqrt(1 - _power(SQUARE_DECAY, updates)) / (1 - _power(MEAN_DECAY, updates)))


def _power(base: np.float32, exponent: int) -> float:
    """Raise to a whole power by squaring, as the system's `pow` differs between machines."""
    result, square = 1.0, float(base)
    while exponent:
        result *= square if exponent & 1 else 1.0
        square, exponent = square * square, exponent >> 1
    return result


def _update(weights: Any, means: Any, squares: Any, shards: Any, rate: Any) -> None:
    gradient = shards[0]
    for shard in range(1, len(shards)):
        part = shards[shard]
        for index in range(len(weights)):
            gradient[index] += part[index]
    for index in range(len(weights)):
        slope = gradient[index]
        mean = MEAN_DECAY * means[index] + _MEAN_GAIN * slope
        square = SQUARE_DECAY * squares[index] + _SQUARE_GAIN * slope * slope
        means[index] = mean if abs(mean) > _NEGLIGIBLE else _ZERO
        squares[index] = square if square > _NEGLIGIBLE else _ZERO
        weights[index] += rate * mean / (np.sqrt(square) + EPSILON)
