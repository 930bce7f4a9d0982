"""The rules of Three-Line. A turn is some actions, and an action is:

    FLIP -> WARP, if that showed a Ball -> PICK, if any tile may move -> SWAP -> score the lines

`mover` follows the tile that is about to move. A new line must pass through a cell that the action
changed, so only those are looked at.
"""

from typing import Any

from kernels.compiler.intrinsics import as_int64
from kernels.compiler.jit import Record, inline
from kernels.compiler.records import GameState, SeatView
from kernels.core.event_log import log_event
from kernels.core.outcomes import close_step, every_seat, leaders, open_history
from kernels.core.streams import below, shuffle
from kernels.games.three_line.board import coin, exchange, lay_face_down, turn_up
from kernels.games.three_line.grid import IN_CROSS, NOWHERE, PADDED_CELLS
from kernels.games.three_line.lines import NO_LINE, WILD, first_line
from kernels.games.three_line.state import (
    COINED,
    FACE_DOWN,
    KINDS,
    MOST_TILES,
    STAY,
    EventKind,
    Phase,
)


@inline
def _flip(state: GameState, cell: int) -> None:
    view = state.known
    kinds = state.secrets.kinds
    place = view.down_places[cell]
    turn_up(view.board, cell, kinds[place])
    view.down_count -= 1
    last = view.down_cells[view.down_count]
    view.down_cells[place], view.down_places[last] = last, place
    kinds[place] = kinds[view.down_count]


@inline
def _move(state: GameState, action: int) -> int:
    """Exchange the mover with the chosen tile, or stay. Returns where the mover then lies."""
    view = state.known
    mover = as_int64(view.mover)
    target = mover if action == STAY else action
    # A face-down target takes its place in the list, and so its secret, to the mover's cell.
    place = view.down_places[target] if view.board.tiles[target] == FACE_DOWN else NOWHERE
    view.down_cells[place], view.down_places[mover] = mover, place
    exchange(view.board, mover, target)
    return target


@inline
def changed_cells(view: SeatView, mover: int, target: int) -> tuple[int, int, int, int]:
    return as_int64(view.flipped), as_int64(view.warped), as_int64(mover), as_int64(target)


@inline
def _score_lines(state: GameState, target: int) -> bool:
    """Score the lines one at a time. True if that wins the game."""
    view, rules = state.known, state.known.rules
    while True:
        line = first_line(view.board, rules, changed_cells(view, view.mover, target))
        if line == NO_LINE:
            return False
        coin(view.board, rules, line % WILD)
        view.scores[view.seat] += 1
        log_event(state.events, EventKind.LINE, view.seat, line % WILD, line // WILD)
        if view.scores[view.seat] == view.lines_needed[view.seat]:
            return True


@inline
def next_seat(view: SeatView) -> int:
    return view.seat + 1 if view.seat + 1 < view.rules.players else 0


@inline
def hidden_count(view: SeatView) -> int:
    """The tiles that the next flip could show: those face down, and those in the box."""
    return view.down_count + as_int64(view.rules.tile_count) - as_int64(view.rules.cell_count)


@inline
def _close_action(state: GameState, won: bool) -> None:
    view, rules, history = state.known, state.known.rules, state.history
    view.phase = Phase.FLIP
    view.actions_left -= 1
    if view.actions_left and view.down_count and not won:
        return
    close_step(history, view.scores, rules.players)
    log_event(state.events, EventKind.TURN_OVER, view.seat, 0, 0)
    if won:
        history.winners = 1 << view.seat
    elif not view.down_count:
        history.unfinished, history.drawn = True, rules.exhausted_draws
        most_lines = leaders(view.scores, rules.players)
        history.winners = every_seat(rules.players) if history.drawn else most_lines
    else:
        view.seat = next_seat(view)
        view.actions_left = view.turn_actions[view.seat]


# What the batch loop calls


@inline
def take_seat(view: SeatView, seat: int, handicaps: Any) -> None:
    """Apply a seat's handicaps. A handicap of 0 is none."""
    view.lines_needed[seat] = handicaps[0] or as_int64(view.rules.lines_to_win)
    view.turn_actions[seat] = handicaps[1] or as_int64(view.rules.actions)


@inline
def deal(state: GameState, stream: Record) -> None:
    rules = state.known.rules
    dealt = state.secrets.dealt
    tiles, cells = as_int64(rules.tile_count), as_int64(rules.cell_count)
    for place in range(MOST_TILES):
        dealt[place] = rules.tile_set[place]
    if tiles == cells:
        shuffle(stream, dealt, cells)
        return
    # To shuffle the box as well would take longer than a game on a small board.
    for place in range(cells):
        other = place + below(stream, tiles - place)
        dealt[place], dealt[other] = dealt[other], dealt[place]


@inline
def start(state: GameState) -> None:
    """Set up the dealt tiles."""
    view, rules = state.known, state.known.rules
    lay_face_down(view.board, rules)
    for place in range(PADDED_CELLS):
        state.secrets.kinds[place] = state.secrets.dealt[place]
        view.down_cells[place] = rules.cells[place]
        view.down_places[place] = rules.cell_places[place]
    view.down_count = rules.cell_count
    view.flipped = view.warped = view.mover = NOWHERE
    if rules.opens_nine:
        for cell in rules.opening:
            _flip(state, cell)
    for seat in range(rules.players):
        view.scores[seat] = 0
        # The standings go by the lines still needed, which a handicap may make unequal.
        state.history.credits[seat] = -as_int64(view.lines_needed[seat])
    open_history(state.history, view.scores, rules.players)
    extra_actions = as_int64(view.turn_actions[0]) - as_int64(rules.actions)
    view.phase, view.seat = Phase.FLIP, 0
    view.actions_left = max(as_int64(rules.first_turn_actions) + extra_actions, 1)


@inline
def is_legal(view: SeatView, action: int) -> bool:
    if not 0 <= action <= STAY:
        return False
    tile = view.board.tiles[action]
    if view.phase == Phase.FLIP:
        return tile == FACE_DOWN
    if view.phase == Phase.PICK:
        return tile < KINDS
    in_reach = (view.phase == Phase.WARP) | IN_CROSS[view.mover, action]
    return (action == STAY) | (in_reach & (tile != COINED) & (action != view.mover))


@inline
def advance(state: GameState, action: int) -> None:
    view, rules = state.known, state.known.rules
    after_warp = Phase.PICK if rules.moves_any else Phase.SWAP
    if view.phase == Phase.FLIP:
        _flip(state, action)
        view.flipped = view.warped = view.mover = action
        view.phase = Phase.WARP if view.board.tiles[action] == rules.ball else after_warp
    elif view.phase == Phase.PICK:
        view.mover, view.phase = action, Phase.SWAP
    else:
        target = _move(state, action)
        if view.phase == Phase.WARP:
            view.warped, view.mover, view.phase = target, target, after_warp
        else:
            _close_action(state, _score_lines(state, target))
