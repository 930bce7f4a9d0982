"""The geometry of the 9 x 9 board, worked out once as tables.

 0  1  2 ..  8        A cell's cross is its row and column.             4
 9 10 11 .. 17        Its star is the 8 cells that can share a line     5
 :  :  :     :        with it. A set of star cells is one byte,     0 1 * 2 3
72 73 74 .. 80        with these bits:                                  6
                                                                        7
"""

import numpy as np

SIDE = 9
CELLS = SIDE * SIDE
NOWHERE = CELLS  # Every table has an empty row for it, which saves kernels a branch.
PADDED_CELLS = 96  # A whole number of vector registers.
CROSS_SIZE = 2 * SIDE - 1
STAR_SIZE = 8
BESIDE = 0b0110_0110  # the star's four nearest cells

OPENING = np.array([SIDE * row + column for row in (0, 4, 8) for column in (0, 4, 8)], np.uint8)

ROW = np.array([cell // SIDE for cell in range(CELLS)] + [SIDE], np.uint8)
COLUMN = np.array([cell % SIDE for cell in range(CELLS)] + [SIDE], np.uint8)

# IN_CROSS[a, b]: the cells are the same, or share a row or a column.
IN_CROSS = (ROW[:, None] == ROW) | (COLUMN[:, None] == COLUMN)
IN_CROSS[NOWHERE, NOWHERE] = False

# CROSS[cell]: the cell itself, then the rest of its cross.
CROSS = np.array(
    [[cell, *np.setdiff1d(np.flatnonzero(IN_CROSS[cell]), cell)] for cell in range(CELLS)], np.uint8
)


def _cell_at(row: int, column: int) -> int:
    return SIDE * row + column if 0 <= row < SIDE and 0 <= column < SIDE else NOWHERE


def _star(row: int, column: int) -> list[int]:
    steps = (-2, -1, 1, 2)
    across = [_cell_at(row, column + step) for step in steps]
    return across + [_cell_at(row + step, column) for step in steps]


# STAR[centre, bit]: a cell, or NOWHERE beyond the edge.
STAR = np.array(
    [_star(*divmod(cell, SIDE)) for cell in range(CELLS)] + [[NOWHERE] * STAR_SIZE], np.uint8
)

_BITS = (1 << np.arange(STAR_SIZE)) * (STAR != NOWHERE)
_is_at = np.arange(CELLS + 1)[:, None, None] == STAR

# LIES_AT[cell, centre]: the cell's bit in the centre's star, if it has one.
LIES_AT = np.zeros((CELLS + 1, PADDED_CELLS), np.uint8)
LIES_AT[:, : CELLS + 1] = (_is_at * _BITS).sum(axis=2)

# REACHES[cell, centre]: the star cells that one swap can bring a tile to from the cell.
REACHES = np.zeros_like(LIES_AT)
REACHES[:, : CELLS + 1] = ((IN_CROSS[:, STAR] & ~_is_at) * _BITS).sum(axis=2)

WHOLE_STAR = np.bitwise_or.reduce(LIES_AT)

# Every place for a line, in the order of scoring: horizontal first, then by first cell.
_across = [(cell, cell + 1, cell + 2) for cell in range(CELLS) if cell % SIDE < SIDE - 2]
_down = [(cell, cell + SIDE, cell + 2 * SIDE) for cell in range(CELLS - 2 * SIDE)]
WINDOWS = np.array([*_across, *_down, (NOWHERE,) * 3], np.uint8)
NO_WINDOW = len(WINDOWS) - 1


def _windows_through(cell: int) -> list[int]:
    windows = np.flatnonzero(np.equal(WINDOWS, cell).any(axis=1)).tolist()
    return windows + [NO_WINDOW] * (6 - len(windows))


WINDOWS_THROUGH = np.array([_windows_through(cell) for cell in range(CELLS + 1)], np.uint8)
