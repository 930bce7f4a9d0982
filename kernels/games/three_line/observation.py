"""What a user's Three-Line function sees. It is public: add fields, but never change one."""

from typing import Any, NamedTuple

import numpy as np

from kernels.compiler.intrinsics import as_int64, read_only
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView
from kernels.core.records import MAX_PLAYERS
from kernels.core.streams import uniform
from kernels.games.three_line.grid import (
    CELLS,
    CROSS,
    NOWHERE,
    RAY_CENTRE,
    RAYS,
    SHORT_LINE,
    SIDE,
)
from kernels.games.three_line.rules import is_legal
from kernels.games.three_line.state import COINED, KINDS, STAY, Phase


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
    rows: int = SIDE
    columns: int = SIDE
    line_length: int = SHORT_LINE
    diagonals: bool = False
    copies: Any = None


BUFFERS = record(
    legal=(np.int64, CELLS + 1),
    tiles=(np.int64, CELLS),
    hidden=(np.int64, KINDS),
    copies=(np.int64, KINDS),
    scores=(np.int64, MAX_PLAYERS),
    lines_needed=(np.int64, MAX_PLAYERS),
    turn_actions=(np.int64, MAX_PLAYERS),
)


@inline
def _list_legal(view: SeatView, legal: Any) -> int:
    if view.phase == Phase.FLIP:
        for place in range(CELLS):
            legal[place] = view.down_cells[place]
        return view.down_count
    count = 0
    if view.phase == Phase.SWAP:
        for cell in CROSS[view.mover]:
            legal[count] = cell
            count += is_legal(view, as_int64(cell))
    else:
        for action in range(CELLS):
            legal[count] = action
            count += is_legal(view, action)
    legal[count] = STAY
    return count + is_legal(view, STAY)


@inline
def observe(view: SeatView, player_state: Record, buffers: Record) -> View:
    rules, players = view.rules, as_int64(view.rules.players)
    for cell in range(CELLS):
        buffers.tiles[cell] = view.board.tiles[cell]
    for kind in range(KINDS):
        buffers.hidden[kind], buffers.copies[kind] = view.board.hidden[kind], rules.copies[kind]
    for seat in range(players):
        buffers.scores[seat] = view.scores[seat]
        buffers.lines_needed[seat] = view.lines_needed[seat]
        buffers.turn_actions[seat] = view.turn_actions[seat]
    return View(
        as_int64(view.phase),
        as_int64(view.seat),
        read_only(buffers.legal[: _list_legal(view, buffers.legal)]),
        read_only(buffers.tiles[:]),
        read_only(buffers.hidden[:]),
        as_int64(view.mover),
        read_only(buffers.scores[:players]),
        as_int64(view.actions_left),
        buffers.turn_actions[view.seat],
        buffers.lines_needed[view.seat],
        as_int64(rules.ditto),
        as_int64(rules.ball),
        uniform(player_state.stream),
        player_state.memory[:],
        read_only(buffers.lines_needed[:players]),
        read_only(buffers.turn_actions[:players]),
        as_int64(rules.rows),
        as_int64(rules.columns),
        as_int64(rules.line_length),
        rules.diagonals != 0,
        read_only(buffers.copies[:]),
    )


@inline
def _after_exchange(view: View, first: int, second: int, cell: int) -> int:
    if cell == NOWHERE:
        return COINED
    return int(view.tiles[second if cell == first else first if cell == second else cell])


@inline
def _is_line(view: View, first: int, second: int, cells: Any) -> bool:
    kinds = dittos = 0
    for cell in cells:
        tile = _after_exchange(view, first, second, as_int64(cell))
        if tile >= KINDS:
            return False
        kinds |= (tile != view.ditto) << tile
        dittos += tile == view.ditto
    return kinds & (kinds - 1) == 0 and dittos < 2


@subroutine
def makes_line(view: View, first: int, second: int) -> bool:
    """Whether exchanging the tiles in two cells would put either in a line.

    STAY as the second cell asks about the first tile where it lies.
    """
    if not (0 <= first < CELLS and 0 <= second <= STAY):
        raise IndexError("makes_line takes cells from 0 to 80")
    source = as_int64(first)
    target = source if second == STAY else as_int64(second)
    for cell in (source, target):
        tile = _after_exchange(view, source, target, cell)
        if tile >= KINDS:
            continue
        # A line has a fitting tile next to this one, which rules most directions out at once.
        fitting = (1 << KINDS) - 1 if tile == view.ditto else 1 << tile | 1 << view.ditto
        for direction in range(4 if view.diagonals else 2):
            ray = RAYS[np.uint64(cell), np.uint64(direction)]
            before = _after_exchange(view, source, target, as_int64(ray[RAY_CENTRE - 1]))
            after = _after_exchange(view, source, target, as_int64(ray[RAY_CENTRE + 1]))
            if not fitting & (1 << before | 1 << after):
                continue
            for start in range(RAY_CENTRE + 1 - view.line_length, RAY_CENTRE + 1):
                if _is_line(view, source, target, ray[start : start + view.line_length]):
                    return True
    return False
