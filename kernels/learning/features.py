"""Sparse features: a short list of rows of a weight table, each with a value.

A game lays its rows out in blocks, and describes a position by naming a few of them:

    ROWS = Rows()
    POT = ROWS.block(PHASES, BUCKETS)
    add(features, POT + phase * BUCKETS + bucket, 1.0)
"""

import math

import numpy as np

from kernels.compiler.jit import Record, inline, record


class Rows:
    """Hands out the rows of one weight table."""

    def __init__(self) -> None:
        self.count = 0

    def block(self, *shape: int) -> int:
        """The first row of a new block, which has one for each combination."""
        first = self.count
        self.count += math.prod(shape)
        return first


def features_record(most: int) -> np.dtype[np.void]:
    # `add` writes before it counts, so there is one place to spare.
    return record(count=np.int64, rows=(np.uint16, most + 1), values=(np.float32, most + 1))


@inline
def add(features: Record, row: int, value: float) -> None:
    """A value of 0 is left out."""
    place = np.uint64(features.count)
    features.rows[place], features.values[place] = row, value
    features.count += value != 0
