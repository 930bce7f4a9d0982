"""Where a Three-Line expert flips."""

import numpy as np

from kernels.compiler.intrinsics import count_bits, local, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.rated_actions import add_rating
from kernels.core.streams import below
from kernels.games.three_line.grid import (
    COLUMN,
    IN_CROSS,
    NOWHERE,
    ROW,
    SIDE,
)
from kernels.games.three_line.players.prospects import (
    kinds_in_play,
)
from kernels.games.three_line.players.sight import (
    AROUND_OWN_TILES,
    beside_any,
    completing,
    corner_hole,
    first_cell,
    free_chart,
    hole_chart,
    lying,
    partners,
    reaching,
)

_LANES = record(rows=(np.int64, SIDE + 1), columns=(np.int64, SIDE + 1))


@inline
def _hidden_tiles(board: Record, kind: int, first_bit: int) -> int:
    """A mask with one bit for each face-down tile of this kind."""
    return ((1 << board.hidden[kind]) - 1) << first_bit


@inline
def _want(board: Record, rules: Record, kind: int, cells: int, tiles: int, lanes: Record) -> None:
    """Note that these face-down tiles are welcome in the row or column of these cells."""
    cells *= tiles != 0
    while cells:
        cell = first_cell(board, rules, kind, cells)
        lanes.rows[ROW[cell]] |= tiles
        lanes.columns[COLUMN[cell]] |= tiles
        cells &= cells - 1


@subroutine
def rate_flips(view: Record, stream: Record, rated: Record) -> None:
    """Begin the quickest sure line. Failing that, flip where most tiles would give a line."""
    board, rules, lanes = view.board, view.rules, local(_LANES)
    for lane in range(SIDE + 1):
        lanes.rows[lane] = lanes.columns[lane] = 0
    rated.count = 0
    plans_ahead = view.actions_left > 1 and view.down_count > 1
    first_of_two = NOWHERE
    kinds = kinds_in_play(board, rules)
    while kinds:
        kind = lowest_bit(kinds)
        placed, holes = lying(board, rules, kind), hole_chart(board, rules, kind)
        pulled, free = reaching(board, rules, kind, holes), free_chart(board, rules, kind)
        gaps = beside_any(placed) & AROUND_OWN_TILES
        if not rules.moves_any:
            sure, near = completing(placed, pulled), completing(pulled, pulled)
            if sure:
                add_rating(rated, first_cell(board, rules, kind, sure), 0.0)
                return
            if first_of_two == NOWHERE and board.pairs >> kind & 1:
                if near:
                    first_of_two = first_cell(board, rules, kind, near)
                elif gaps & holes:
                    first_of_two = corner_hole(board, rules, kind, gaps & holes)
        if plans_ahead:
            placed = placed[0] | pulled[0], placed[1] | pulled[1], placed[2] | pulled[2]
        # A kind with a tile showing has at most two face down, so two bits each will do.
        own, dittos = _hidden_tiles(board, kind, 2 * kind), _hidden_tiles(board, rules.ditto, 60)
        free &= AROUND_OWN_TILES
        _want(board, rules, kind, beside_any(placed) & free, own, lanes)
        _want(board, rules, kind, partners(placed[0] | placed[1]) & free, dittos, lanes)
        kinds &= kinds - 1
    if plans_ahead and first_of_two != NOWHERE:
        add_rating(rated, first_of_two, 0.0)
        return

    # Starting anywhere breaks ties at random.
    place = below(stream, view.down_count)
    for _ in range(view.down_count):
        cell = view.down_cells[place]
        luck = count_bits(lanes.rows[ROW[cell]] | lanes.columns[COLUMN[cell]])
        # From the cross of a hole that the next player needs, the flipped tile can block it.
        add_rating(rated, cell, luck + 64.0 * IN_CROSS[first_of_two, cell])
        place = place + 1 if place + 1 < view.down_count else 0
