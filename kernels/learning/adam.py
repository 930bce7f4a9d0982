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

_MEAN_DECAY, _SQUARE_DECAY = np.float32(0.9), np.float32(0.99)
_MEAN_GAIN, _SQUARE_GAIN = 1 - _MEAN_DECAY, 1 - _SQUARE_DECAY
# Gradients are summed over a batch. This keeps a row that is seldom used from leaping on noise.
_EPSILON = np.float32(0.01)
# The moments of a row that falls out of use would decay into subnormal numbers, which are slow.
_NEGLIGIBLE, _ZERO = np.float32(1e-15), np.float32(0)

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
    rate *= math.sqrt(1 - _power(_SQUARE_DECAY, updates)) / (1 - _power(_MEAN_DECAY, updates))
    update = compiled(_update, types.void(_ROW, _ROW, _ROW, _ROWS, types.float32))
    update(weights, moments[0], moments[1], shards, rate)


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
        mean = _MEAN_DECAY * means[index] + _MEAN_GAIN * slope
        square = _SQUARE_DECAY * squares[index] + _SQUARE_GAIN * slope * slope
        means[index] = mean if abs(mean) > _NEGLIGIBLE else _ZERO
        squares[index] = square if square > _NEGLIGIBLE else _ZERO
        weights[index] += rate * mean / (np.sqrt(square) + _EPSILON)
