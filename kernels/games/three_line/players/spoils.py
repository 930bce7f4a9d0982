"""Where a turn's last flip can spoil a line that the next player would be sure of.

The flipped tile is taken to be of no use. Its swap may still pull one of the line's tiles away, or
fill a hole that the line needs. A line that no flip can spoil is as good as given away.
"""

import numpy as np

from kernels.compiler.intrinsics import as_int64, clear, count_bits, local, lowest_bit, overwrite
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView
from kernels.games.three_line.board import exchange, toggle
from kernels.games.three_line.cell_sets import first_cell, only, without_first
from kernels.games.three_line.grid import CROSS, NOWHERE, PADDED_CELLS
from kernels.games.three_line.players.choices import anchor_cell, anchor_count, corner_hole
from kernels.games.three_line.players.prospects import TWO_PULLS, prospect
from kernels.games.three_line.players.sight import holes_of, look
from kernels.games.three_line.state import BOARD, FACE_DOWN, NO_KIND

SPOILS = record(by_cell=(np.uint8, PADDED_CELLS))  # 1 where a flip can spoil the line
# With more tiles to move, trying them all is slow, and seldom finds a way.
_MOST_TILES = 5


@inline
def must_spoil(view: SeatView, outlook: Record) -> bool:
    """Whether the turn's last action is to come, with just one line two pulls away."""
    if view.actions_left > 1 or view.rules.moves_any:
        return False
    if outlook.one_pull or count_bits(outlook.two_pulls) != 1:
        return False
    return anchor_count(view.board, view.rules, lowest_bit(outlook.two_pulls)) <= _MOST_TILES


@subroutine
def _is_spoilt_by_filling(board: Record, rules: Record, kind: int, hole: int) -> bool:
    board.tiles[hole] = NO_KIND
    toggle(board.sets[FACE_DOWN], only(hole))
    is_spoilt = prospect(board, rules, kind) < TWO_PULLS
    toggle(board.sets[FACE_DOWN], only(hole))
    board.tiles[hole] = FACE_DOWN
    return is_spoilt


@subroutine
def find_spoils(view: SeatView, outlook: Record, spoils: Record) -> None:
    """Mark the flips that can spoil the line, in a position where the player `must_spoil` one."""
    board, rules, kind = local(BOARD), view.rules, lowest_bit(outlook.two_pulls)
    overwrite(board, view.board)
    clear(spoils)
    holes = holes_of(board, rules)
    sight = look(board, rules, kind, holes, NOWHERE)
    gaps = sight.gaps & holes
    needed = gaps | sight.later_fills & holes | only(corner_hole(board, rules, kind, gaps, gaps))
    while needed:
        if _is_spoilt_by_filling(board, rules, kind, first_cell(needed)):
            for cell in CROSS[first_cell(needed)]:
                spoils.by_cell[cell] = board.tiles[cell] == FACE_DOWN
        needed = without_first(needed)
    for number in range(anchor_count(board, rules, kind)):
        tile = anchor_cell(board, rules, kind, number)
        for cell in CROSS[tile]:
            if board.tiles[cell] == FACE_DOWN and not spoils.by_cell[cell]:
                exchange(board, tile, as_int64(cell))
                spoils.by_cell[cell] = _is_spoilt_by_filling(board, rules, kind, tile)
                exchange(board, tile, as_int64(cell))
