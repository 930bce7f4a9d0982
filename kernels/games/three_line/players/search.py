"""Three-Line's look-ahead: experts, or any other player, play on through the next player's turn."""

import numpy as np

from kernels.compiler.intrinsics import as_int64, local, overwrite, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import GameState, SeatView
from kernels.core.outcomes import open_history
from kernels.core.rated_actions import add_rating, keep_best
from kernels.core.records import STREAM
from kernels.core.streams import branch, shuffle
from kernels.games.three_line.grid import CROSS
from kernels.games.three_line.players.expert import expert, rate_swaps
from kernels.games.three_line.players.flips import rate_flips
from kernels.games.three_line.players.prospects import SURVEY, sure_lines, take_survey
from kernels.games.three_line.players.simple import move_to
from kernels.games.three_line.players.weights import WEIGHTS
from kernels.games.three_line.rules import advance, is_legal
from kernels.games.three_line.state import (
    ACTION_COUNT,
    BOARD,
    KINDS,
    MOST_TILES,
    PLAYER_STATE,
    RATED,
    STATE,
    STAY,
    Phase,
)
from kernels.learning.search import make_search
from kernels.learning.search_with import PlayOuts, make_search_with

_FLIP_CANDIDATES = 8
_SWAP_CANDIDATES = 16
# A swap that the expert rates this many lines below its best is not worth a play-out.
_FAR_WORSE = 0.45

# Hidden tiles are all alike, so a world is the order in which they turn up, wherever flipped.
WORLD = record(kinds=(np.uint8, MOST_TILES), stream=STREAM)


@subroutine
def sample_world(
    view: SeatView, config: Record, stream: Record, number: int, world: Record
) -> None:
    """Deal the hidden tiles at random.

    Worlds take turns at which tile comes first, which evens out most of the luck.
    """
    count = 0
    for kind in range(KINDS):
        for _ in range(view.board.hidden[kind]):
            world.kinds[count] = kind
            count += 1
    if count:
        first = number % count
        world.kinds[0], world.kinds[first] = world.kinds[first], world.kinds[0]
        shuffle(stream, world.kinds[1:], count - 1)
    branch(stream, world.stream)


@inline
def _line_worth(view: SeatView, seat: int) -> float:
    """What one more line for this seat is worth to us. A line nearer to the win counts for more."""
    nearness = (view.scores[seat] + 1) / view.lines_needed[seat]
    return 1.0 + nearness * nearness


@inline
def _enter(view: SeatView, world: Record, state: GameState) -> None:
    overwrite(state.known, view)
    state.events.wanted = False
    open_history(state.history, view.scores, view.rules.players)


@inline
def _step(view: SeatView, world: Record, state: GameState, action: int) -> bool:
    if state.known.phase == Phase.FLIP:
        flips = view.down_count - state.known.down_count
        state.secrets.kinds[state.known.down_places[action]] = world.kinds[flips]
    advance(state, action)
    return not state.history.winners and state.history.steps < 2


@inline
def _lines_gained(view: SeatView, state: GameState) -> float:
    """The lines that we have gained on the rivals, with those that the player to act is sure of."""
    ahead, players, survey = state.known, view.rules.players, local(SURVEY)
    value = 0.0
    for seat in range(players):
        lines = float(ahead.scores[seat] - view.scores[seat])
        if seat == ahead.seat and not state.history.winners:
            take_survey(ahead.board, ahead.rules, survey)
            lines += sure_lines(survey.total, min(as_int64(ahead.actions_left), ahead.down_count))
        value += (
            lines * _line_worth(view, seat) * (1.0 if seat == view.seat else -1 / (players - 1))
        )
    return value


@subroutine
def _play_out(view: SeatView, config: Record, world: Record, action: int) -> float:
    state, player_state = local(STATE), local(PLAYER_STATE)
    _enter(view, world, state)
    overwrite(player_state.stream, world.stream)
    choice = action
    while _step(view, world, state, choice):
        choice = expert(state.known, config, player_state)
    return _lines_gained(view, state)


@inline
def _list_candidates(
    view: SeatView, config: Record, player_state: Record, challengers: Record
) -> int:
    rated = local(RATED)
    if view.phase == Phase.FLIP:
        rate_flips(view, player_state.stream, rated)
        keep_best(rated, _FLIP_CANDIDATES)
        for action in rated.actions[1 : rated.count]:
            add_rating(challengers, action, 0.0)
        return rated.actions[0]
    if view.phase != Phase.SWAP:
        return expert(view, config, player_state)
    board = local(BOARD)
    overwrite(board, view.board)
    weights = record_at(config.parameters, WEIGHTS)
    rate_swaps(view, weights, board, as_int64(view.warped), as_int64(view.mover), rated)
    keep_best(rated, _SWAP_CANDIDATES)
    for index in range(1, rated.count):
        if rated.ratings[index] > rated.ratings[0] - _FAR_WORSE:
            add_rating(challengers, move_to(view, rated.actions[index]), 0.0)
    return move_to(view, rated.actions[0])


@inline
def _list_challengers(view: SeatView, stream: Record, defender: int, challengers: Record) -> None:
    """List the likeliest flips, or every swap. Warps and picks are too many to tell apart."""
    if view.phase == Phase.FLIP:
        rated = local(RATED)
        rate_flips(view, stream, rated)
        keep_best(rated, _FLIP_CANDIDATES)
        for action in rated.actions[: rated.count]:
            if action != defender:
                add_rating(challengers, action, 0.0)
    elif view.phase == Phase.SWAP:
        for cell in CROSS[view.mover]:
            action = move_to(view, cell)
            if action != defender and is_legal(view, action):
                add_rating(challengers, action, 0.0)


search = make_search(
    "search_three_line", ACTION_COUNT, WORLD, _list_candidates, sample_world, _play_out
)
search_with = make_search_with(
    "search_with_three_line",
    STATE,
    PLAYER_STATE,
    ACTION_COUNT,
    STAY,
    is_legal,
    PlayOuts(WORLD, _list_challengers, sample_world, _enter, _step, _lines_gained),
)
