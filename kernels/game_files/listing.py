"""Calls a file's compiled rules, and watches a `legal` that may do more than it should.

It may change nothing, and depend on nothing that the seat cannot see. So the moves are listed
twice, the second time with other values in the hidden cells.
"""

from typing import Any

from kernels.compiler.intrinsics import call_rules, local, record_at
from kernels.compiler.jit import Record, inline, subroutine
from kernels.core.records import STREAM
from kernels.core.streams import below, open_stream
from kernels.game_files.state import (
    LAYOUT,
    LEGAL,
    LIST_LEGAL,
    MADE,
    PEEKED,
    POINTS,
    SIGHT,
    Ending,
)


@inline
def layout_of(view: Record) -> Record:
    return record_at(view.rules.layout, LAYOUT)


@inline
def call(state: Record, what: int) -> int:
    """Have the file's code do one thing. Returns any count of legal moves, or below 0 a fault."""
    view = state.known
    count = call_rules(layout_of(view).code, state.secrets, view.legal, what + 0)
    if count < 0:
        state.secrets.stop = -count
    return count


@inline
def list_legal(state: Record) -> int:
    """List the moves of the seat that is asked. Returns their number, or below 0 a fault."""
    return _watch_legal(state) if layout_of(state.known).watches_legal else call(state, LIST_LEGAL)


@subroutine
def _watch_legal(state: Record) -> int:
    """List the moves as `list_legal` does, and fail if that changes or reveals anything."""
    view, secrets, layout = state.known, state.secrets, layout_of(state.known)
    cells, before, other = secrets.cells, local(SIGHT).cells, local(LEGAL)
    for cell in range(layout.cells):
        before[cell] = cells[cell]
    dice, throws, rounds = secrets._stream.state, secrets._throws, secrets._rounds
    secrets._ending = Ending.NONE.value
    count = call(state, LIST_LEGAL)
    changes = (secrets._stream.state != dice) | (secrets._throws != throws)
    changes |= (secrets._rounds != rounds) | (secrets._ending != Ending.NONE.value)
    for cell in range(layout.cells):
        changes |= before[cell] != cells[cell]
    if count <= 0 or changes:
        return -1

    stream = local(STREAM)
    open_stream(stream, dice, cells[MADE], view.seat)
    _scramble(layout, view.seat, stream, cells)
    # The rules need not work in a position that they never reach, so a fault there is no matter.
    other_count = call_rules(layout.code, secrets, other, LIST_LEGAL + 0)
    peeked = 0 <= other_count != count
    for place in range(count if other_count == count else 0):
        peeked |= other.moves[place] != view.legal.moves[place]
    if peeked:
        secrets.stop = PEEKED
        return -1
    for cell in range(layout.cells):
        cells[cell] = before[cell]
    secrets._stream.state, secrets._throws, secrets._rounds = dice, throws, rounds
    return count


@inline
def draw_from_range(layout: Record, cell: int, stream: Record) -> int:
    """Any value that this cell may have."""
    has_spare = layout.spare[cell] < layout.low[cell]
    drawn = layout.low[cell] + below(stream, layout.high[cell] - layout.low[cell] + 1 + has_spare)
    return drawn if drawn <= layout.high[cell] else layout.spare[cell]


@inline
def _scramble(layout: Record, seat: int, stream: Record, cells: Any) -> None:
    """Put other values wherever this seat cannot see. A pile keeps its size."""
    shown, sizes = layout.shown[seat], local(SIGHT).cells
    for index in range(layout.pile_count):
        pile, sizes[index] = layout.piles[index], 0
        for cell in range(pile.first, pile.first + pile.kinds):
            sizes[index] += cells[cell]
    for cell in range(POINTS, layout.cells):
        if not shown[cell]:
            cells[cell] = draw_from_range(layout, cell, stream)
    for index in range(layout.pile_count):
        pile = layout.piles[index]
        if shown[pile.first]:
            continue
        for cell in range(pile.first, pile.first + pile.kinds):
            cells[cell] = 0
        for _ in range(sizes[index]):
            kind = below(stream, pile.kinds)
            for _ in range(pile.kinds):
                if cells[pile.first + kind] < layout.high[pile.first + kind]:
                    break
                kind = (kind + 1) % pile.kinds
            cells[pile.first + kind] += 1
