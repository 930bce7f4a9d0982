"""Counts by cell, kept by adding to whole rows and columns.

A flipped tile can be swapped anywhere in its cross. So a hidden tile of some kind is *lucky* in
every cell that shares a lane with one of that kind's gaps:

    . . . + . .       A A   two tiles, with a gap G beside them
    + A A G + +       +     the lanes of G, where flipping the third A gives a line
    . . . + . .
"""

from typing import Any

import numpy as np

from kernels.compiler.jit import inline
from kernels.games.three_line.cell_sets import WHOLE_ROW
from kernels.games.three_line.grid import CELLS, COLUMN, PADDED_CELLS, ROW, SIDE

_has_bit = np.arange(1 << SIDE)[:, None] >> np.arange(SIDE + 1) & 1
# By set of rows or of columns: a full byte for each cell in them.
_IN_ROWS, _IN_COLUMNS = np.zeros((2, 1 << SIDE, PADDED_CELLS), np.uint8)
_IN_ROWS[:, : CELLS + 1] = 255 * _has_bit[:, ROW]
_IN_COLUMNS[:, : CELLS + 1] = 255 * _has_bit[:, COLUMN]


@inline
def add_to_lanes(counts: Any, lanes: int, amount: int) -> None:
    rows, columns = np.uint64(lanes & WHOLE_ROW), np.uint64(lanes >> SIDE)
    for cell in range(PADDED_CELLS):
        counts[cell] += (_IN_ROWS[rows, cell] | _IN_COLUMNS[columns, cell]) & np.uint8(amount)
