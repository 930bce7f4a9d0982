"""How the Three-Line master finishes an action, once a tile has been flipped.

    each warp worth trying -> each tile worth picking -> each swap -> the afterstate -> its worth

All of it happens on `ahead`, a copy of the view in which the turn has already been passed on, so
that an afterstate differs from it only by the tiles that moved and the lines that they made.
"""

import numpy as np

from kernels.compiler.intrinsics import as_int64, clear, local, lowest_bit, overwrite
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView, Weights
from kernels.core.outcomes import every_seat, leaders
from kernels.core.records import MAX_PLAYERS
from kernels.games.three_line.board import coin, exchange, toggle
from kernels.games.three_line.cell_sets import only
from kernels.games.three_line.grid import CROSS, NOWHERE
from kernels.games.three_line.lines import NO_LINE, WILD, first_line
from kernels.games.three_line.players.choices import cross_of
from kernels.games.three_line.players.expert import CELL_SET, list_warps
from kernels.games.three_line.players.features import SKETCH, describe_afterstate, redescribe
from kernels.games.three_line.players.networks import win_chances
from kernels.games.three_line.players.outlooks import (
    SCAN,
    mend_scan,
    signature,
    take_scan,
    watchers,
)
from kernels.games.three_line.players.spoils import must_spoil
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

# About half of all swaps look to the network like an earlier one, and so cannot beat it.
_SEEN_BITS = 7
_SEEN = record(signatures=(np.int64, 1 << _SEEN_BITS))

# What the swaps from one board share.
_TRIALS = record(
    before=SCAN,
    after=SCAN,
    seen=_SEEN,
    sketch=SKETCH,  # of the latest afterstate
    is_sketched=np.bool_,  # so that it can be redescribed
    stale=np.int64,  # the kinds whose grades it does not have from `before`
    watching=np.int64,  # the kinds that watch any hole in the mover's cross
)


@inline
def _pass_turn_on(view: SeatView, ahead: SeatView) -> None:
    overwrite(ahead, view)
    ahead.actions_left -= 1
    if not ahead.actions_left:
        ahead.seat = next_seat(view)
        ahead.actions_left = view.turn_actions[ahead.seat]


@inline
def _last_winners(ahead: SeatView) -> int:
    """The winners of a game with no tile left to flip."""
    rules = ahead.rules
    return (
        every_seat(rules.players) if rules.exhausted_draws else leaders(ahead.scores, rules.players)
    )


@subroutine
def _score_lines(ahead: SeatView, seat: int, target: int, trials: Record) -> None:
    scored, afterstate = local(VIEW), trials.sketch.afterstate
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
    if scored.down_count:
        take_scan(scored.board, scored.rules, trials.after)
        describe_afterstate(scored, trials.after, trials.sketch)
    else:
        afterstate.winners = _last_winners(scored)


@subroutine
def _begin_trials(ahead: SeatView, trials: Record) -> None:
    """Scan the board that all the mover's swaps start from.

    With the mover's cell as a hole, every swap fills one hole, and opens none.
    """
    board, mover, before = ahead.board, as_int64(ahead.mover), trials.before
    trials.is_sketched, trials.watching = False, 0
    if ahead.rules.moves_any:
        take_scan(board, ahead.rules, before)
        return
    kind, board.tiles[mover] = board.tiles[mover], FACE_DOWN
    toggle(board.sets[FACE_DOWN], only(mover))
    take_scan(board, ahead.rules, before)
    toggle(board.sets[FACE_DOWN], only(mover))
    board.tiles[mover] = kind
    trials.watching = watchers(before, before.outlook.kinds, cross_of(mover))


@inline
def _changed_kinds(ahead: SeatView, trials: Record, target: int) -> int:
    mover, tiles, noted = ahead.mover, ahead.board.tiles, trials.before.outlook.kinds
    moved = 1 << tiles[mover] | 1 << tiles[np.uint64(target)]
    if moved >> ahead.rules.ditto & 1:
        return noted
    filled = target if moved >> FACE_DOWN & 1 else as_int64(mover)
    return moved & noted | watchers(trials.before, trials.watching, only(filled))


@inline
def _is_new(seen: Record, scan: Record) -> bool:
    """Whether this scan is not yet among those seen, which it joins.

    Some may be forgotten, and no signature is 0.
    """
    key = signature(scan) | 1
    place = np.uint64(key >> 64 - _SEEN_BITS & (1 << _SEEN_BITS) - 1)
    known, seen.signatures[place] = seen.signatures[place], key
    return known != key


@inline
def _try_swap(ahead: SeatView, seat: int, trials: Record, target: int) -> bool:
    """Sketch the afterstate, unless it is like one already seen."""
    board, rules, mover = ahead.board, ahead.rules, as_int64(ahead.mover)
    kinds, after, sketch = _changed_kinds(ahead, trials, target), trials.after, trials.sketch
    sketch.afterstate.players, sketch.afterstate.winners, is_new = rules.players, 0, True
    exchange(board, mover, target)
    mend_scan(board, rules, kinds, trials.before, after)
    if after.outlook.in_line or not ahead.down_count:
        _score_lines(ahead, seat, target, trials)
        trials.is_sketched = False
    # Scans that are alike may differ in how a line can be spoilt.
    elif must_spoil(ahead, after.outlook) or _is_new(trials.seen, after):
        if trials.is_sketched:
            redescribe(ahead, after, kinds | trials.stale, sketch)
        else:
            describe_afterstate(ahead, after, sketch)
        trials.is_sketched, trials.stale = True, kinds
    else:
        is_new = False
    exchange(board, mover, target)
    return is_new


@subroutine
def _rate(ahead: SeatView, weights: Weights, afterstate: Record, target: int, plan: Record) -> None:
    chances = local(CHANCES).by_seat
    win_chances(weights, afterstate, chances)
    worth = _WON if afterstate.winners == 1 << plan.seat else chances[plan.seat]
    if worth > plan.worth:
        plan.worth, plan.warp, plan.pick, plan.swap = worth, ahead.warped, ahead.mover, target
        for seat in range(afterstate.players):
            plan.chances[seat] = chances[seat]


@subroutine
def _try_swaps(ahead: SeatView, weights: Weights, trials: Record, plan: Record) -> None:
    for cell in CROSS[ahead.mover]:
        target = as_int64(cell)
        is_open = ahead.board.tiles[cell] != COINED and plan.worth != _WON
        if is_open and _try_swap(ahead, plan.seat, trials, target):
            _rate(ahead, weights, trials.sketch.afterstate, target, plan)


@inline
def _ready_kinds(rules: Record, scan: Record) -> int:
    """The kinds whose tiles may be part of a line that is at most two pulls away."""
    kinds = scan.outlook.one_pull | scan.outlook.two_pulls
    return kinds | (kinds != 0) << rules.ditto


@subroutine
def _try_picks(
    ahead: SeatView, weights: Weights, may_pick: bool, trials: Record, plan: Record
) -> None:
    mover = ahead.mover
    _begin_trials(ahead, trials)
    _try_swaps(ahead, weights, trials, plan)
    kinds = _ready_kinds(ahead.rules, trials.before) * may_pick
    while kinds:
        for tile in ahead.board.cells[lowest_bit(kinds)]:
            if tile != NOWHERE and tile != mover:
                ahead.mover = tile
                _try_swaps(ahead, weights, trials, plan)
        kinds &= kinds - 1


@subroutine
def _try_warps(
    view: SeatView, ahead: SeatView, weights: Weights, trials: Record, plan: Record
) -> None:
    """Try the warps that the expert would, and those that scatter a line that is in the making."""
    ball, warps = as_int64(view.mover), local(CELL_SET)
    list_warps(view, warps)
    take_scan(view.board, view.rules, trials.before)
    ready = _ready_kinds(view.rules, trials.before)
    for target in range(NOWHERE):
        if warps.has[target] or ready >> view.board.tiles[target] & 1:
            exchange(ahead.board, ball, target)
            ahead.warped = ahead.mover = target
            _try_picks(ahead, weights, view.rules.moves_any, trials, plan)
            exchange(ahead.board, ball, target)


@subroutine
def make_plan(view: SeatView, weights: Weights, plan: Record) -> None:
    """Find the best way through what is left of the action, from any phase but the flip."""
    ahead, trials = local(VIEW), local(_TRIALS)
    _pass_turn_on(view, ahead)
    clear(trials.seen)
    # Should damaged weights give no number at all, staying is still legal.
    plan.seat, plan.worth = view.seat, -1.0
    plan.warp = plan.pick = plan.swap = view.mover
    if view.phase == Phase.WARP:
        _try_warps(view, ahead, weights, trials, plan)
    else:
        _try_picks(ahead, weights, view.phase == Phase.PICK, trials, plan)


@subroutine
def describe_swap(view: SeatView, target: int, afterstate: Record) -> None:
    ahead, trials = local(VIEW), local(_TRIALS)
    _pass_turn_on(view, ahead)
    clear(trials.seen)
    _begin_trials(ahead, trials)
    _try_swap(ahead, as_int64(view.seat), trials, target)
    overwrite(afterstate, trials.sketch.afterstate)
