"""Sets of cells as bits, laid out so that one shift steps every cell along two directions at once.

    word 0: rows 0 to 5     word 2: rows 0 to 5         A row is ten bits, of which the last stays
    word 1: rows 3 to 8     word 3: rows 3 to 8         empty, so that no line runs off its end.
    a slant's first direction   its second

The halves overlap, so that every window lies whole in one of them. A *full* set has each of its
cells in every word that has a place for it, as those of the board do. What shifting gives is only
*partial*: a cell is in it if any word has it. So of two sets that meet in an `&`, one must be full.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.records import BIT_COUNT, WORD_BITS, WORDS
from kernels.games.three_line.grid import CELLS, DIRECTIONS, NOWHERE, RAY_CENTRE, RAYS, SIDE, SLANTS

STRIDE = SIDE + 1
HALF_ROWS, LOWER_HALF_START = 6, 3


def _cell_at(bit: int) -> int:
    word_number, place = divmod(bit, WORD_BITS)
    row, column = divmod(place, STRIDE)
    if row >= HALF_ROWS or column == SIDE or word_number == WORDS:
        return NOWHERE
    return SIDE * (row + word_number % 2 * LOWER_HALF_START) + column


CELL_AT = np.array([_cell_at(bit) for bit in range(BIT_COUNT + 1)], np.uint8)

# By cell and bit.
IS_AT = np.arange(CELLS + 1)[:, None] == CELL_AT[:BIT_COUNT]
IS_AT[NOWHERE] = False

# A window's number is its slant and then its bit, which is the order of scoring.
_numbers = np.arange(len(SLANTS) * BIT_COUNT)
# By window: its cells. A short line has only the first three.
WINDOWS = RAYS[
    CELL_AT[_numbers % BIT_COUNT], _numbers * len(DIRECTIONS) // len(_numbers), RAY_CENTRE:
].copy()


def packed(truths: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.ascontiguousarray(np.packbits(truths, axis=-1, bitorder="little")).view(np.uint64)


def full_set(cells: Iterable[int]) -> NDArray[np.uint64]:
    return packed(np.asarray(IS_AT[list(cells)].any(axis=0)))
