"""Sparse features: a short list of rows of a weight table, each with a value.

A game lays its rows out in blocks, and describes a position by naming a few of them:

    ROWS = Rows()
    POT = ROWS.block(PHASES, BUCKETS)
    add(features, POT + phase * BUCKETS + bucket, 1.0)
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from kernels.compiler.intrinsics import record_at, select
from kernels.compiler.jit import Record, inline, inline_by_type, record
from kernels.compiler.lane_records import LaneRecord, lanes_of
from kernels.compiler.lanes import WORD, as_float32, as_uint64, some
from kernels.compiler.vectors import load, store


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


def features_in_lanes(features: np.dtype[np.void]) -> LaneRecord:
    """The layout of one list for all lanes. Each lane has a bit for each value that is not 0."""
    [most] = features["rows"].shape
    return lanes_of(f"{most} features", features, count=types.int64, nonzero=(WORD, most // 64 + 1))


def sum_record(width: int) -> np.dtype[np.void]:
    """The layout of a sum of features, for play. Each one's row is added as it is named."""
    return record(total=(np.float32, width), table=np.int64, first_row=np.int64)


@inline
def _row_of(features: Record, row: int, row_type: np.dtype[np.void]) -> Record:
    return record_at(features.table + row * 4 * len(features.total), row_type)


@inline_by_type
def add(features: Any, row: Any, value: Any) -> Callable[[Record, int, float], None]:
    """Add a row at this value to a list or a sum of features. A list leaves out a value of 0."""

    def add_to_list(features: Record, row: int, value: float) -> None:
        place = np.uint64(features.count)
        features.rows[place], features.values[place] = row, value
        features.count += value != 0

    def add_in_lanes(features: Record, row: int, value: float) -> None:
        place, bit, value = features.count, features.count & 63, as_float32(value)
        features.rows[place], features.values[place] = row, value
        bits = features.nonzero[place >> 6] if bit else as_uint64(0)
        features.nonzero[place >> 6] = select(value != 0, bits | as_uint64(1 << bit), bits)
        features.count += 1

    if isinstance(features, LaneRecord):
        return add_in_lanes
    if "rows" in features.fields:
        return add_to_list
    [width], row_type = features.dtype["total"].shape, record(numbers=features.dtype["total"])

    def add_to_sum(features: Record, row: int, value: float) -> None:
        weights = load(_row_of(features, row, row_type).numbers, width)
        store(features.total, load(features.total, width) + weights * value)

    return add_to_sum


@inline_by_type
def begin(features: Any, row: Any) -> Callable[[Record, int], None]:
    """Start afresh with this row, at a value of 1."""

    def begin_list(features: Record, row: int) -> None:
        features.count, features.rows[0], features.values[0] = 1, row, 1.0

    def begin_in_lanes(features: Record, row: int) -> None:
        features.count = 0
        add(features, row, 1.0)

    if isinstance(features, LaneRecord):
        return begin_in_lanes
    if "rows" in features.fields:
        return begin_list
    [width], row_type = features.dtype["total"].shape, record(numbers=features.dtype["total"])

    def begin_sum(features: Record, row: int) -> None:
        features.first_row = row
        store(features.total, load(_row_of(features, row, row_type).numbers, width))

    return begin_sum


@inline
def add_if_any(features: Record, row: int, value: float) -> None:
    """Add a feature unless it is 0. It is for a value that is nearly always 0, or nearly never."""
    if some(value != 0):
        add(features, row, value)
