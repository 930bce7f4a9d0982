"""The tiles in plain sight, and the lines among them.

The rules change the real board with these functions, and players try moves on a copy.
"""

from typing import Any

from kernels.compiler.jit import Record, inline, subroutine
from kernels.games.three_line.grid import (
    CELLS,
    LIES_AT,
    NOWHERE,
    PADDED_CELLS,
    WHOLE_STAR,
    WINDOWS,
    WINDOWS_THROUGH,
)
from kernels.games.three_line.state import COINED, COPIES, FACE_DOWN, KINDS, NO_KIND

# A line is its window, plus WILD if it has a Ditto, so the lowest line is scored first.
WILD = 128
NO_LINE = 2 * WILD


@inline
def toggle(stars: Any, cell: int) -> None:
    """Add the cell to all stars that it is part of, or take it out of them."""
    for centre in range(PADDED_CELLS):
        stars[centre] ^= LIES_AT[cell, centre]


@inline
def lay_face_down(board: Record) -> None:
    for cell in range(PADDED_CELLS):
        board.tiles[cell] = FACE_DOWN if cell < CELLS else COINED
        board.down_stars[cell] = board.free_stars[cell] = WHOLE_STAR[cell]
        board.copy_at[cell] = 0
    for kind in range(NO_KIND + 1):
        board.hidden[kind] = COPIES if kind < KINDS else 0
        for copy in range(COPIES + 1):
            board.cells[kind, copy] = NOWHERE
    board.pairs = 0


@inline
def showing(board: Record, kind: int) -> int:
    """How many tiles of this kind are face up and uncoined."""
    cells = board.cells[kind]
    return (cells[0] != NOWHERE) + (cells[1] != NOWHERE) + (cells[2] != NOWHERE)


@inline
def turn_up(board: Record, cell: int, kind: int) -> None:
    board.pairs |= (showing(board, kind) > 0) << kind
    copy = COPIES - board.hidden[kind]
    board.hidden[kind] -= 1
    board.tiles[cell] = kind
    board.cells[kind, copy] = cell
    board.copy_at[cell] = copy
    toggle(board.down_stars, cell)


@inline
def exchange(board: Record, mover: int, target: int) -> None:
    """Exchange two uncoined tiles, which keep their facing. Doing it again undoes it."""
    kind, other = board.tiles[mover], board.tiles[target]
    copy, other_copy = board.copy_at[mover], board.copy_at[target]
    board.tiles[mover], board.tiles[target] = other, kind
    board.copy_at[mover], board.copy_at[target] = other_copy, copy
    board.cells[kind, copy], board.cells[other, other_copy] = target, mover
    board.cells[FACE_DOWN, copy] = board.cells[FACE_DOWN, other_copy] = NOWHERE
    same_facing = (kind == FACE_DOWN) == (other == FACE_DOWN)
    toggle(board.down_stars, NOWHERE if same_facing else mover)
    toggle(board.down_stars, NOWHERE if same_facing else target)


@inline
def is_line(first: int, second: int, third: int, ditto: int) -> bool:
    """Three of a kind but for Dittos, or two of a kind and one Ditto."""
    kinds = (1 << first | 1 << second | 1 << third) & ~(1 << ditto)
    dittos = (first == ditto) + (second == ditto) + (third == ditto)
    return (kinds & (kinds - 1) == 0) & (kinds < 1 << KINDS) & (dittos < 2)


@inline
def _may_be_in_line(board: Record, cell: int, ditto: int) -> bool:
    """A quick test that most cells fail: a tile in a line has its like nearby, or is a Ditto."""
    kind = board.tiles[cell]
    cells = board.cells[kind]
    twins = LIES_AT[cells[0], cell] | LIES_AT[cells[1], cell] | LIES_AT[cells[2], cell]
    return (twins != 0) | (kind == ditto)


@subroutine
def _first_line_through(board: Record, cell: int, ditto: int) -> int:
    first = NO_LINE
    for window in WINDOWS_THROUGH[cell]:
        cells = WINDOWS[window]
        a, b, c = board.tiles[cells[0]], board.tiles[cells[1]], board.tiles[cells[2]]
        wild = (a == ditto) | (b == ditto) | (c == ditto)
        first = min(first, window + WILD * wild if is_line(a, b, c, ditto) else NO_LINE)
    return first


@inline
def first_line(board: Record, ditto: int, changed: tuple[int, int, int, int]) -> int:
    """The line to score next, or NO_LINE. A new line must pass through a `changed` cell."""
    first = NO_LINE
    for cell in changed:
        if _may_be_in_line(board, cell, ditto):
            first = min(first, _first_line_through(board, cell, ditto))
    return first


@subroutine
def coin(board: Record, line: int) -> None:
    for cell in WINDOWS[line % WILD]:
        kind = board.tiles[cell]
        board.tiles[cell] = COINED
        board.cells[kind, board.copy_at[cell]] = NOWHERE
        board.pairs &= ~((showing(board, kind) < 2) << kind)
        toggle(board.free_stars, cell)
