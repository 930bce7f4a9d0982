"""The tiles in plain sight.

The rules change the real board with these functions, and players try moves on a copy.
"""

from typing import Any

import numpy as np

from kernels.compiler.bitsets import Bits, load_bits, store_bits
from kernels.compiler.intrinsics import clear
from kernels.compiler.jit import Record, inline, subroutine
from kernels.games.three_line.bit_grid import WINDOWS
from kernels.games.three_line.cell_sets import only
from kernels.games.three_line.grid import NOWHERE, PADDED_CELLS
from kernels.games.three_line.state import COINED, FACE_DOWN, MOST_COPIES, NO_KIND


@inline
def toggle(stored: Any, cells: Bits) -> None:
    """Add the cells to a stored set, or take them out of it."""
    store_bits(stored, load_bits(stored) ^ cells)


@inline
def lay_face_down(board: Record, rules: Record) -> None:
    clear(board)
    store_bits(board.free, load_bits(rules.cell_set))
    store_bits(board.sets[FACE_DOWN], load_bits(rules.cell_set))
    for cell in range(PADDED_CELLS):
        board.tiles[cell] = rules.first_tiles[cell]
    for kind in range(NO_KIND + 1):
        board.hidden[kind] = rules.copies[kind]
    for kind in range(NO_KIND + 1):
        for copy in range(MOST_COPIES):
            board.cells[kind, copy] = NOWHERE


@inline
def turn_up(board: Record, cell: int, kind: int) -> None:
    copy = board.showing[kind]
    board.pairs |= (copy > 0) << kind
    board.showing[kind] += 1
    board.hidden[kind] -= 1
    board.tiles[cell] = kind
    board.cells[kind, copy] = cell
    board.copy_at[cell] = copy
    toggle(board.sets[kind], only(cell))
    toggle(board.sets[FACE_DOWN], only(cell))


@inline
def exchange(board: Record, mover: int, target: int) -> None:
    """Exchange two uncoined tiles, which keep their facing. Doing it again undoes it.

    The `cells` of FACE_DOWN mean nothing.
    """
    first, second = np.uint64(mover), np.uint64(target)
    kind, other = board.tiles[first], board.tiles[second]
    copy, other_copy = board.copy_at[first], board.copy_at[second]
    board.tiles[first], board.tiles[second] = other, kind
    board.copy_at[first], board.copy_at[second] = other_copy, copy
    board.cells[kind, copy], board.cells[other, other_copy] = target, mover
    toggle(board.sets[kind], only(mover) ^ only(target))
    toggle(board.sets[other], only(mover) ^ only(target))


@subroutine
def coin(board: Record, rules: Record, window: int) -> None:
    for cell in WINDOWS[window][: rules.line_length]:
        kind = board.tiles[cell]
        board.tiles[cell] = COINED
        board.showing[kind] -= 1
        board.pairs &= ~((board.showing[kind] < 2) << kind)
        toggle(board.sets[kind], only(cell))
        toggle(board.free, only(cell))
        cells = board.cells[kind]
        for copy in range(board.copy_at[cell], board.showing[kind]):
            cells[copy] = cells[copy + 1]
            board.copy_at[cells[copy]] = copy
        cells[board.showing[kind]] = NOWHERE
