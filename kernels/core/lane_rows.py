"""Long rows of lanes, such as a pile, in which each lane wants another row.

Vector units are slow to gather and scatter, so the rows are blended, unless there are many.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from kernels.compiler.intrinsics import local, select, wide_product
from kernels.compiler.jit import Record, inline, inline_by_type
from kernels.compiler.lane_records import LaneRecord, numbers_in, one_of
from kernels.compiler.lanes import SHORT, WIDTH, Lanes, as_short, has_lanes, some
from kernels.core.streams import next_64_bits

_INDEX = LaneRecord("Index", row=(SHORT, 1))


@inline
def shuffle(stream: Record, rows: Any, count: int) -> None:
    """Put the first rows in the order that `streams.shuffle` would."""
    bits, items, others = np.uint64(0), numbers_in(rows), local(_INDEX).row
    for place in range(1, count):
        if place & 3 == 1:
            bits = next_64_bits(stream)
        drawn, bits = wide_product(bits, place + 1)
        others[0], new = as_short(drawn), rows[place]
        if place < WIDTH:
            distance, taken = others[0], new
            for row in range(place):
                taken = select(distance == 0, rows[row], taken)
                rows[row], distance = select(distance == 0, new, rows[row]), distance - 1
            rows[place] = taken
        else:
            for lane in range(WIDTH):
                here, there = place * WIDTH + lane, numbers_in(others)[lane] * WIDTH + lane
                items[here], items[there] = items[there], items[here]


@inline_by_type
def pick(rows: Any, count: Any, index: Any) -> Callable[[Any, int, Lanes], Lanes]:
    """`rows[index]`, among the first `count`. Lanes read up to the next multiple of eight rows."""

    def blend(rows: Any, count: int, index: Lanes) -> Lanes:
        found = one_of(rows, 0, 8, index)
        for first in range(8, count, 8):
            if count <= 32 or some((index >= first) & (index < first + 8)):
                found = select(index >= first, one_of(rows, first, 8, index), found)
        return found

    return blend if has_lanes(index) else lambda rows, count, index: rows[index]
