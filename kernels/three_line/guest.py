"""What a user's Three-Line function sees. It is public: add fields, but never change one."""

from typing import Any, NamedTuple

import numpy as np

from kernels.intrinsics import read_only, whole
from kernels.jit import Record, inline, record, subroutine
from kernels.outcomes import MAX_PLAYERS
from kernels.streams import uniform
from kernels.three_line.board import is_line
from kernels.three_line.grid import CELLS, CROSS, NO_WINDOW, WINDOWS, WINDOWS_THROUGH
from kernels.three_line.rules import is_legal
from kernels.three_line.state import KINDS, STAY, Phase


class View(NamedTuple):
    phase: int
    seat: int
    legal: Any
    tiles: Any
    hidden: Any
    mover: int
    scores: Any
    actions_left: int
    actions: int
    lines_to_win: int
    ditto: int
    ball: int
    chance: float
    memory: Any
    lines_needed: Any
    turn_actions: Any


NOTES = record(
    legal=(np.int64, CELLS + 1),
    tiles=(np.int64, CELLS),
    hidden=(np.int64, KINDS),
    scores=(np.int64, MAX_PLAYERS),
    lines_needed=(np.int64, MAX_PLAYERS),
    turn_actions=(np.int64, MAX_PLAYERS),
)


@inline
def _list_legal(view: Record, legal: Any) -> int:
    if view.phase == Phase.FLIP:
        for place in range(CELLS):
            legal[place] = view.down_cells[place]
        return view.down_count
    count = 0
    if view.phase == Phase.SWAP:
        for cell in CROSS[view.mover]:
            legal[count] = cell
            count += is_legal(view, whole(cell))
    else:
        for action in range(CELLS):
            legal[count] = action
            count += is_legal(view, action)
    legal[count] = STAY
    return count + is_legal(view, STAY)


@inline
def show(view: Record, mind: Record, notes: Record) -> View:
    rules, players = view.rules, whole(view.rules.players)
    for cell in range(CELLS):
        notes.tiles[cell] = view.board.tiles[cell]
    for kind in range(KINDS):
        notes.hidden[kind] = view.board.hidden[kind]
    for seat in range(players):
        notes.scores[seat] = view.scores[seat]
        notes.lines_needed[seat] = view.lines_needed[seat]
        notes.turn_actions[seat] = view.turn_actions[seat]
    return View(
        whole(view.phase),
        whole(view.seat),
        read_only(notes.legal[: _list_legal(view, notes.legal)]),
        read_only(notes.tiles[:]),
        read_only(notes.hidden[:]),
        whole(view.mover),
        read_only(notes.scores[:players]),
        whole(view.actions_left),
        notes.turn_actions[view.seat],
        notes.lines_needed[view.seat],
        whole(rules.ditto),
        whole(rules.ball),
        uniform(mind.stream),
        mind.memory[:],
        read_only(notes.lines_needed[:players]),
        read_only(notes.turn_actions[:players]),
    )


@inline
def _after_exchange(view: View, first: int, second: int, cell: int) -> int:
    return view.tiles[second if cell == first else first if cell == second else cell]


@subroutine
def makes_line(view: View, first: int, second: int) -> bool:
    """Whether exchanging the tiles in two cells would put either in a line.

    STAY as the second cell asks about the first tile where it lies.
    """
    if not (0 <= first < CELLS and 0 <= second <= STAY):
        raise IndexError("makes_line takes cells from 0 to 80")
    source = whole(first)
    target = source if second == STAY else whole(second)
    for cell in (source, target):
        for window in WINDOWS_THROUGH[cell]:
            if window != NO_WINDOW and is_line(
                _after_exchange(view, source, target, whole(WINDOWS[window, 0])),
                _after_exchange(view, source, target, whole(WINDOWS[window, 1])),
                _after_exchange(view, source, target, whole(WINDOWS[window, 2])),
                view.ditto,
            ):
                return True
    return False
