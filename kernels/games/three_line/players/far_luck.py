"""The luck of tiles that make a line from afar: by way of a corner, or by a Ball's warp.

Where a gap is a hole, its tile is lucky soon in any cell. It is swapped into the gap's cross, and
then pulled. A Ball moves two other tiles, so it can finish a line of any kind that shows enough:

    the warp brings any tile to the cell that was flipped       lucky in a window of that kind
    it warps to any cell, and its swap pulls a tile there       lucky anywhere
"""

import numpy as np

from kernels.compiler.bitsets import Bits, load_bits, no_bits, store_bits
from kernels.compiler.intrinsics import as_int64, lowest_bit
from kernels.compiler.jit import Record, inline, record
from kernels.compiler.records import WORDS
from kernels.games.three_line.grid import PADDED_CELLS
from kernels.games.three_line.players.counts import (
    add_first,
    add_second,
    crosses,
    luck_of_flips,
    side_by_side,
)
from kernels.games.three_line.players.sight import (
    has_rulebook_lines,
    holes_beside,
    holes_of,
    look_at_pair,
)

# A scan's luck, near and far together.
FULL_LUCK = record(
    now=(np.uint8, PADDED_CELLS),  # by cell: how many hidden tiles would be lucky there
    of_ball=(np.uint64, WORDS),  # the cells where a Ball would be: now and soon, side by side
    soon=(np.uint8, PADDED_CELLS),
    best=(np.int64, 2),  # of any flip, now and soon
    whole=(np.int64, 2),  # of all flips together
)


@inline
def _latest_note(kind: int, mended: int, before: Record, after: Record) -> Record:
    place = np.uint64(kind)
    return after.notes[place] if mended >> kind & 1 else before.notes[place]


@inline
def _everywhere_if(kinds: int) -> Bits:
    return ~no_bits() & -as_int64(kinds != 0)


@inline
def kinds_with_hole(board: Record, rules: Record, outlook: Record) -> int:
    """The kinds of hidden tile that have a hole for a gap, the Ditto among them."""
    suits_ditto = (outlook.ditto_hole != 0) & (board.hidden[rules.ditto] > 0)
    return outlook.with_hole | suits_ditto << rules.ditto


@inline
def _cells_for_third_ball(board: Record, rules: Record) -> Bits:
    """Where a third Ball is lucky soon, as it can send one of the others to any cell in its cross.

    Either the flipped Ball lies beside one already, or it is pulled into the line last.
    """
    ball, holes = as_int64(rules.ball), holes_of(board, rules)
    last = look_at_pair(board, ball, load_bits(board.free)).later_pure & holes
    return holes_beside(board, ball, holes) | crosses(last, last)


@inline
def _cells_for_ball(
    board: Record, rules: Record, mended: int, before: Record, after: Record
) -> Bits:
    outlook = after.outlook
    now, soon = _everywhere_if(outlook.ball_now), _everywhere_if(outlook.ball_soon)
    kinds = outlook.ball_near
    while kinds:
        note = _latest_note(lowest_bit(kinds), mended, before, after)
        now, soon = now | load_bits(note.gaps), soon | load_bits(note.soon)
        kinds &= kinds - 1
    if board.pairs >> rules.ball & 1 and has_rulebook_lines(rules):
        soon |= _cells_for_third_ball(board, rules)
    return side_by_side(now, soon)


@inline
def add_far_luck(board: Record, rules: Record, mended: int, before: Record, after: Record) -> None:
    """Work out `after.full`. The notes of the `mended` kinds are in `after`, the rest `before`."""
    outlook, full, ball = after.outlook, after.full, as_int64(rules.ball)
    for cell in range(PADDED_CELLS):
        full.now[cell] = outlook.luck_now[cell]
    for cell in range(PADDED_CELLS):
        full.soon[cell] = outlook.luck_soon[cell]
    kinds = kinds_with_hole(board, rules, outlook) & ~(1 << ball)
    while kinds:
        kind = lowest_bit(kinds)
        counted = load_bits(_latest_note(kind, mended, before, after).lucky)
        add_second(full.soon, ~counted, as_int64(board.hidden[np.uint64(kind)]))
        kinds &= kinds - 1
    balls, lucky = as_int64(board.hidden[rules.ball]), no_bits()
    if balls:
        lucky = _cells_for_ball(board, rules, mended, before, after)
        counted = load_bits(_latest_note(ball, mended, before, after).lucky)
        add_first(full.now, lucky & ~counted, balls)
        add_second(full.soon, lucky & ~counted, balls)
    store_bits(full.of_ball, lucky)
    full.best[0], full.whole[0] = luck_of_flips(board, full.now)
    full.best[1], full.whole[1] = luck_of_flips(board, full.soon)
