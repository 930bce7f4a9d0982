"""The geometry of the largest board, worked out once as tables. A smaller one is its top left.

 0  1  2 ..  8        A cell's *cross* is its row and column.
 9 10 11 .. 17        A *window* is a place for a line: a first cell and a direction.
 :  :  :     :        The directions come in two *slants*, the straight and the diagonal.
72 73 74 .. 80
"""

import numpy as np

SIDE = 9
CELLS = SIDE * SIDE
NOWHERE = CELLS  # Every table has an empty row for it, which saves kernels a branch.
PADDED_CELLS = 96  # A whole number of vector registers.
CROSS_SIZE = 2 * SIDE - 1
SHORT_LINE, LONG_LINE = 3, 4
STRAIGHT, DIAGONAL = SLANTS = range(2)
# In the order of scoring, as a step down and a step to the right.
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))

ROW = np.array([cell // SIDE for cell in range(CELLS)] + [SIDE], np.uint8)
COLUMN = np.array([cell % SIDE for cell in range(CELLS)] + [SIDE], np.uint8)

# IN_CROSS[a, b]: the cells are the same, or share a row or a column.
IN_CROSS = (ROW[:, None] == ROW) | (COLUMN[:, None] == COLUMN)
IN_CROSS[NOWHERE, NOWHERE] = False

# CROSS[cell]: the cell itself, then the rest of its cross.
CROSS = np.array(
    [[cell, *np.setdiff1d(np.flatnonzero(IN_CROSS[cell]), cell)] for cell in range(CELLS)], np.uint8
)


def step_from(cell: int, direction: int, distance: int) -> int:
    """The cell so far from this one, or NOWHERE if that is beyond the edge."""
    (row, column), (down, right) = divmod(cell, SIDE), DIRECTIONS[direction]
    row, column = row + down * distance, column + right * distance
    is_on_board = cell != NOWHERE and 0 <= row < SIDE and 0 <= column < SIDE
    return SIDE * row + column if is_on_board else NOWHERE


# RAYS[cell, direction, RAY_CENTRE + distance]: every cell that could share a line with it.
RAY_CENTRE = LONG_LINE - 1
RAYS = np.array(
    [
        [
            [step_from(cell, direction, distance) for distance in range(-RAY_CENTRE, LONG_LINE)]
            for direction in range(len(DIRECTIONS))
        ]
        for cell in range(CELLS + 1)
    ],
    np.uint8,
)


def board_cells(rows: int, columns: int) -> list[int]:
    return [SIDE * row + column for row in range(rows) for column in range(columns)]


def opening_cells(rows: int, columns: int) -> list[int]:
    """The cells that start face up: where the first, middle and last rows cross those columns."""
    return [
        SIDE * row + column
        for row in (0, rows // 2, rows - 1)
        for column in (0, columns // 2, columns - 1)
    ]
