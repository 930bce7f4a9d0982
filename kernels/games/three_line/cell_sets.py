"""Sets of cells in compiled code, and tables of them. `bit_grid.py` has their layout."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.bitsets import Bits, first_bit, load_bits
from kernels.compiler.intrinsics import as_int64
from kernels.compiler.jit import inline
from kernels.compiler.records import BIT_COUNT, WORD_BITS, WORDS
from kernels.games.three_line.bit_grid import (
    CELL_AT,
    HALF_ROWS,
    IS_AT,
    STRIDE,
    packed,
)
from kernels.games.three_line.grid import (
    COLUMN,
    DIRECTIONS,
    LONG_LINE,
    RAY_CENTRE,
    RAYS,
    ROW,
    SHORT_LINE,
    SLANTS,
)

# The tables below are first written as a truth for each bit.
_IN_SECOND_PAIR = np.arange(BIT_COUNT) >= BIT_COUNT // 2
IS_REPEATED = (np.arange(BIT_COUNT) // WORD_BITS % 2 == 1) & (ROW[CELL_AT[:-1]] < HALF_ROWS)


def _along(slant: int, distances: Iterable[int]) -> NDArray[np.bool_]:
    """By cell: those so far from it, each in the words of its direction."""
    places = [RAY_CENTRE + distance for distance in distances]
    first, second = (IS_AT[RAYS[:, 2 * slant + pair, places]].any(axis=1) for pair in range(2))
    return np.where(_IN_SECOND_PAIR, second, first)


def _around(distances: Iterable[int]) -> NDArray[np.uint64]:
    """The cells at these distances along a line, by whether lines may be diagonal and by cell.

    Each has one bit, so they can be counted.
    """
    straight, diagonal = (_along(slant, list(distances)) for slant in SLANTS)
    return packed(np.array([straight, straight | diagonal]) & ~IS_REPEATED)


ONLY = packed(IS_AT)
BESIDE = _around((-1, 1))
# Each tile of a line but a Ditto has its like this near.
NEAR = _around((-2, -1, 1, 2))

# By cell: the rest of its row in the first pair of words, and of its column in the second.
_shares_lane = np.where(
    _IN_SECOND_PAIR, COLUMN[:, None] == COLUMN[CELL_AT[:-1]], ROW[:, None] == ROW[CELL_AT[:-1]]
)
LANE_MATES = packed(_shares_lane & IS_AT.any(axis=0) & ~IS_AT)

# By whether lines are long, slant and cell: the first cells of the windows through it.
WINDOWS_THROUGH = packed(
    np.array(
        [
            [_along(slant, range(1 - length, 1)) for slant in SLANTS]
            for length in (SHORT_LINE, LONG_LINE)
        ]
    )
)

# By slant and place in a window: the shift between that cell and the first.
_steps = np.repeat([STRIDE * down + right for down, right in DIRECTIONS], 2).reshape(-1, 1, WORDS)
SHIFTS = (_steps * np.arange(LONG_LINE)[:, None]).astype(np.uint64)


@inline
def only(cell: int) -> Bits:
    return load_bits(ONLY[np.uint64(cell)])


@inline
def has(cells: Bits, cell: int) -> bool:
    return bool(cells & only(cell))


@inline
def first_cell(cells: Bits) -> int:
    """The lowest cell in the first direction that has any, or NOWHERE."""
    return as_int64(CELL_AT[np.uint64(first_bit(cells))])


@inline
def without_first(cells: Bits) -> Bits:
    return cells & ~only(first_cell(cells))
