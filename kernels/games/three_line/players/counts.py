"""Counts by cell, kept by adding to whole sets of cells at once.

A flipped tile can be swapped anywhere in its cross. So a hidden tile of some kind is *lucky* in
every cell that shares a row or a column with one of that kind's gaps:

    . . . + . .       A A   two tiles, with a gap G beside them
    + A A G + +       +     the cross of G, where flipping the third A gives a line
    . . . + . .

Once directions no longer matter, a set needs only one pair of words. So two sets travel *side by
side*, and are worked on together. Rows 0 to 5 are then read from the first word of each pair.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.bitsets import (
    Bits,
    join_pairs,
    load_bits,
    make_add_where,
    no_bits,
    swap_pairs,
    swap_within_pairs,
    word,
)
from kernels.compiler.intrinsics import as_int64, count_bits
from kernels.compiler.jit import Record, inline
from kernels.compiler.records import BIT_COUNT
from kernels.games.three_line.bit_grid import HALF_ROWS, IS_AT, LOWER_HALF_START, STRIDE, packed
from kernels.games.three_line.cell_sets import IS_REPEATED, has
from kernels.games.three_line.grid import CELLS, PADDED_CELLS, SIDE
from kernels.games.three_line.state import FACE_DOWN

_HALF = LOWER_HALF_START * STRIDE
_WHOLE_ROW = (1 << SIDE) - 1
_ROW_STARTS = sum(1 << STRIDE * row for row in range(HALF_ROWS))
_UPPER_WORDS = np.array([-1, 0, -1, 0]).astype(np.uint64)

# Past the board, the counts follow a bit that is in no cell.
_BITS = [*IS_AT[:CELLS].argmax(axis=1).tolist(), *[SIDE] * (PADDED_CELLS - CELLS)]
# (counts, sets side by side, amount)
add_first = make_add_where(_BITS)
add_second = make_add_where([bit + BIT_COUNT // 2 for bit in _BITS])


@inline
def side_by_side(first: Bits, second: Bits) -> Bits:
    sets = join_pairs(first, second) | swap_pairs(join_pairs(second, first))
    return sets | swap_within_pairs(sets) << _HALF & load_bits(_UPPER_WORDS)


@inline
def one_of_two(sets: Bits, is_second: bool, cell: int) -> bool:
    """Whether the cell is in that one of two sets side by side."""
    return has(join_pairs(no_bits(), sets) if is_second else join_pairs(sets, no_bits()), cell)


@inline
def crosses(first: Bits, second: Bits) -> Bits:
    """Side by side: the cells that share a row or a column with any of each set."""
    sets = side_by_side(first, second)
    # Filling a row up carries into its empty bit.
    carries = (sets + _WHOLE_ROW * _ROW_STARTS) & _ROW_STARTS << SIDE
    columns = sets | swap_within_pairs(sets)
    columns |= columns >> _HALF
    columns = (columns | columns >> STRIDE | columns >> 2 * STRIDE) & _WHOLE_ROW
    columns |= columns << STRIDE | columns << 2 * STRIDE
    return carries - (carries >> SIDE) | columns | columns << _HALF


@inline
def luck_of_flips(board: Record, counts: Any) -> tuple[int, int]:
    """The most that any face-down cell counts, and what they all do together."""
    best, whole = np.uint8(0), np.uint16(0)
    for cell in range(PADDED_CELLS):
        count = np.uint8(counts[cell] * (board.tiles[cell] == FACE_DOWN))
        best, whole = max(best, count), np.uint16(whole + count)
    return as_int64(best), as_int64(whole)


def areas(sets: NDArray[np.uint64]) -> NDArray[np.int64]:
    """A table of sets by cell, for `count_in`. It goes by word and then cell, with no repeats."""
    words = (sets[..., :2] | sets[..., 2:]) & ~packed(IS_REPEATED)[:2]
    table = np.zeros((*sets.shape[:-2], 2, PADDED_CELLS), np.int64)
    table[..., : CELLS + 1] = words.swapaxes(-1, -2)
    return table


@inline
def count_in(table: Any, cell: int, cells: Bits) -> int:
    """How many of a full set lie in this cell's area."""
    return count_bits(table[0, cell] & word(cells, 0)) + count_bits(table[1, cell] & word(cells, 1))
