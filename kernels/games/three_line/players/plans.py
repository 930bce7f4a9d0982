"""How the Three-Line master finishes an action, once a tile has been flipped.

    each warp worth trying -> each tile worth picking -> each swap -> the afterstate -> its worth

All of it happens on `ahead`, a copy of the view in which the turn has already been passed on, so
that an afterstate differs from it only by the tiles that moved and the lines that they made.
"""

import numpy as np

from kernels.compiler.intrinsics import as_int64, local, lowest_bit, overwrite
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.outcomes import every_seat, leaders
from kernels.core.records import MAX_PLAYERS
from kernels.games.three_line.board import coin, exchange
from kernels.games.three_line.grid import CROSS, NOWHERE
from kernels.games.three_line.lines import NO_LINE, WILD, first_line
from kernels.games.three_line.players.expert import CELL_SET, list_warps
from kernels.games.three_line.players.features import AFTERSTATE, describe_afterstate
from kernels.games.three_line.players.networks import win_chances
from kernels.games.three_line.players.outlooks import (
    SCAN,
    WATCHERS,
    find_watchers,
    mend_scan,
    take_scan,
)
from kernels.games.three_line.rules import changed_cells, next_seat
from kernels.games.three_line.state import COINED, FACE_DOWN, VIEW, Phase
from kernels.learning.network import CHANCES

# The best way found so far. Its cells are where the mover goes, and so never STAY.
PLAN = record(
    seat=np.int64,
    worth=np.float64,
    chances=(np.float64, MAX_PLAYERS),
    warp=np.int64,
    pick=np.int64,
    swap=np.int64,
)
_WON = 2.0  # Above any chance, so that a win is taken even where it could wait.


@inline
def _pass_turn_on(view: Record, ahead: Record) -> None:
    overwrite(ahead, view)
    ahead.actions_left -= 1
    if not ahead.actions_left:
        ahead.seat = next_seat(view)
        ahead.actions_left = view.turn_actions[ahead.seat]


@inline
def _conclude(ahead: Record, scan: Record, afterstate: Record) -> None:
    rules = ahead.rules
    if ahead.down_count:
        describe_afterstate(ahead, scan, afterstate)
    elif rules.exhausted_draws:
        afterstate.winners = every_seat(rules.players)
    else:
        afterstate.winners = leaders(ahead.scores, rules.players)


@subroutine
def _score_lines(ahead: Record, seat: int, target: int, afterstate: Record) -> None:
    scored, scan = local(VIEW), local(SCAN)
    overwrite(scored, ahead)
    while True:
        changed = changed_cells(ahead, ahead.mover, target)
        line = first_line(scored.board, scored.rules, changed)
        if line == NO_LINE:
            break
        coin(scored.board, scored.rules, line % WILD)
        scored.scores[seat] += 1
        if scored.scores[seat] == scored.lines_needed[seat]:
            afterstate.winners = 1 << seat
            return
    take_scan(scored.board, scored.rules, scan)
    _conclude(scored, scan, afterstate)


@subroutine
def _try_swap(
    ahead: Record, seat: int, before: Record, watchers: Record, target: int, afterstate: Record
) -> None:
    board, rules, mover = ahead.board, ahead.rules, as_int64(ahead.mover)
    moved_kinds = (1 << board.tiles[mover] | 1 << board.tiles[target]) * (mover != target)
    if board.tiles[target] == FACE_DOWN:
        moved_kinds |= watchers.by_cell[mover] | watchers.by_cell[target] | watchers.everywhere
    afterstate.players, afterstate.winners = rules.players, 0
    exchange(board, mover, target)
    if first_line(board, rules, changed_cells(ahead, mover, target)) == NO_LINE:
        scan = local(SCAN)
        overwrite(scan, before)
        mend_scan(board, rules, moved_kinds, scan)
        _conclude(ahead, scan, afterstate)
    else:
        _score_lines(ahead, seat, target, afterstate)
    exchange(board, mover, target)


@subroutine
def _try_swaps(
    ahead: Record, weights: Record, scan: Record, watchers: Record, plan: Record
) -> None:
    afterstate, chances = local(AFTERSTATE), local(CHANCES).by_seat
    for cell in CROSS[ahead.mover]:
        if ahead.board.tiles[cell] == COINED or plan.worth == _WON:
            continue
        _try_swap(ahead, plan.seat, scan, watchers, as_int64(cell), afterstate)
        win_chances(weights, afterstate, chances)
        worth = _WON if afterstate.winners == 1 << plan.seat else chances[plan.seat]
        if worth > plan.worth:
            plan.worth, plan.warp, plan.pick, plan.swap = worth, ahead.warped, ahead.mover, cell
            for seat in range(afterstate.players):
                plan.chances[seat] = chances[seat]


@inline
def _ready_kinds(rules: Record, scan: Record) -> int:
    """Those whose tiles may be part of a line that is at most two pulls away."""
    kinds = scan.one_pull | scan.two_pulls
    return kinds | (kinds != 0) << rules.ditto


@subroutine
def _try_picks(ahead: Record, weights: Record, may_pick: bool, plan: Record) -> None:
    scan, watchers, mover = local(SCAN), local(WATCHERS), ahead.mover
    take_scan(ahead.board, ahead.rules, scan)
    find_watchers(ahead.board, ahead.rules, scan, watchers)
    _try_swaps(ahead, weights, scan, watchers, plan)
    kinds = _ready_kinds(ahead.rules, scan) * may_pick
    while kinds:
        for tile in ahead.board.cells[lowest_bit(kinds)]:
            if tile != NOWHERE and tile != mover:
                ahead.mover = tile
                _try_swaps(ahead, weights, scan, watchers, plan)
        kinds &= kinds - 1


@subroutine
def _try_warps(view: Record, ahead: Record, weights: Record, plan: Record) -> None:
    """Those that the expert would try, and those that scatter a line that is in the making."""
    ball, warps, scan = as_int64(view.mover), local(CELL_SET), local(SCAN)
    list_warps(view, warps)
    take_scan(view.board, view.rules, scan)
    ready = _ready_kinds(view.rules, scan)
    for target in range(NOWHERE):
        if warps.has[target] or ready >> view.board.tiles[target] & 1:
            exchange(ahead.board, ball, target)
            ahead.warped = ahead.mover = target
            _try_picks(ahead, weights, view.rules.moves_any, plan)
            exchange(ahead.board, ball, target)


@subroutine
def make_plan(view: Record, weights: Record, plan: Record) -> None:
    """For what is left of the action, from any phase but the flip."""
    ahead = local(VIEW)
    _pass_turn_on(view, ahead)
    # Should damaged weights give no number at all, staying is still legal.
    plan.seat, plan.worth = view.seat, -1.0
    plan.warp = plan.pick = plan.swap = view.mover
    if view.phase == Phase.WARP:
        _try_warps(view, ahead, weights, plan)
    else:
        _try_picks(ahead, weights, view.phase == Phase.PICK, plan)


@subroutine
def describe_swap(view: Record, target: int, afterstate: Record) -> None:
    ahead, scan, watchers = local(VIEW), local(SCAN), local(WATCHERS)
    _pass_turn_on(view, ahead)
    take_scan(ahead.board, ahead.rules, scan)
    find_watchers(ahead.board, ahead.rules, scan, watchers)
    _try_swap(ahead, as_int64(view.seat), scan, watchers, target, afterstate)
