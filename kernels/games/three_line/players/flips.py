"""Where a Three-Line expert flips."""

import numpy as np

from kernels.compiler.bitsets import no_bits
from kernels.compiler.intrinsics import as_int64, clear, local, lowest_bit
from kernels.compiler.jit import Record, record, subroutine
from kernels.compiler.records import SeatView
from kernels.core.rated_actions import add_rating
from kernels.core.streams import below
from kernels.games.three_line.grid import IN_CROSS, NOWHERE, PADDED_CELLS
from kernels.games.three_line.players.choices import first_corner_hole, first_hole
from kernels.games.three_line.players.counts import add_first, crosses
from kernels.games.three_line.players.prospects import kinds_in_play
from kernels.games.three_line.players.sight import holes_of, look
from kernels.games.three_line.state import MOST_TILES

_LUCK = record(by_cell=(np.uint8, PADDED_CELLS))
_BLOCKS = MOST_TILES + 1.0  # which outweighs any luck


@subroutine
def rate_flips(view: SeatView, stream: Record, rated: Record) -> None:
    """Begin the quickest sure line. Failing that, flip where most tiles would give a line."""
    board, rules, luck = view.board, view.rules, local(_LUCK)
    clear(luck)
    rated.count = 0
    plans_ahead = view.actions_left > 1 and view.down_count > 1
    first_of_two, holes, ditto_gaps = NOWHERE, holes_of(board, rules), no_bits()
    kinds = kinds_in_play(board, rules)
    while kinds:
        kind = lowest_bit(kinds)
        sight = look(board, rules, kind, holes, NOWHERE)
        if not rules.moves_any:
            if sight.fills & holes:
                add_rating(rated, first_hole(board, rules, kind, as_int64(1)), 0.0)
                return
            if first_of_two == NOWHERE and board.pairs >> kind & 1:
                if sight.later_fills & holes:
                    first_of_two = first_hole(board, rules, kind, as_int64(2))
                elif sight.gaps & holes:
                    first_of_two = first_corner_hole(board, rules, kind)
        gaps = sight.gaps
        ditto_gaps |= sight.ditto_gaps
        if plans_ahead:
            gaps |= sight.later_pure | sight.later_by_ditto
            ditto_gaps |= sight.later_pure
        add_first(luck.by_cell, crosses(gaps, gaps), as_int64(board.hidden[kind]))
        kinds &= kinds - 1
    if plans_ahead and first_of_two != NOWHERE:
        add_rating(rated, first_of_two, 0.0)
        return
    add_first(luck.by_cell, crosses(ditto_gaps, ditto_gaps), as_int64(board.hidden[rules.ditto]))

    # Starting anywhere breaks ties at random.
    place = below(stream, view.down_count)
    for _ in range(view.down_count):
        cell = view.down_cells[place]
        # From the cross of a hole that the next player needs, the flipped tile can block it.
        add_rating(rated, cell, luck.by_cell[cell] + _BLOCKS * IN_CROSS[first_of_two, cell])
        place = place + 1 if place + 1 < view.down_count else 0
