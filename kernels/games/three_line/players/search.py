"""Three-Line's look-ahead: experts play on to the end of the next player's turn."""

import numpy as np

from kernels.compiler.intrinsics import as_int64, local, overwrite, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.outcomes import open_history
from kernels.core.rated_actions import add_rating, keep_best
from kernels.core.streams import STREAM, branch, shuffle
from kernels.games.three_line.grid import CELLS
from kernels.games.three_line.players.expert import WEIGHTS, expert, rate_swaps
from kernels.games.three_line.players.flips import rate_flips
from kernels.games.three_line.players.prospects import SURVEY, sure_lines, take_survey
from kernels.games.three_line.players.simple import move_to
from kernels.games.three_line.rules import advance
from kernels.games.three_line.state import (
    ACTION_COUNT,
    BOARD,
    KINDS,
    PLAYER_STATE,
    RATED,
    STATE,
    Phase,
)
from kernels.learning.search import make_search

_FLIP_CANDIDATES = 8
_SWAP_CANDIDATES = 16
# A swap that the expert rates this many lines below its best is not worth a play-out.
_FAR_WORSE = 0.45

# Face-down tiles are all alike, so a world is the order in which they turn up, wherever flipped.
WORLD = record(kinds=(np.uint8, CELLS), stream=STREAM)


@subroutine
def sample_world(view: Record, stream: Record, number: int, world: Record) -> None:
    """Worlds take turns at which tile comes first, which evens out most of the luck."""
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
def _line_worth(view: Record, seat: int) -> float:
    """To us, of one more line for this seat. A line nearer to the win counts for more."""
    nearness = (view.scores[seat] + 1) / view.lines_needed[seat]
    return 1.0 + nearness * nearness


@subroutine
def _play_out(view: Record, config: Record, world: Record, action: int) -> float:
    state, player_state, survey = local(STATE), local(PLAYER_STATE), local(SURVEY)
    ahead, players = state.known, view.rules.players
    overwrite(ahead, view)
    overwrite(player_state.stream, world.stream)
    state.events.wanted = False
    open_history(state.history, view.scores, players)
    choice = action
    while True:
        if ahead.phase == Phase.FLIP:
            state.secrets.kinds[choice] = world.kinds[view.down_count - ahead.down_count]
        advance(state, choice)
        if state.history.winners or state.history.steps == 2:
            break
        choice = expert(ahead, config, player_state)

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


@inline
def _list_candidates(
    view: Record, config: Record, player_state: Record, challengers: Record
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


search = make_search(
    "search_three_line", ACTION_COUNT, WORLD, _list_candidates, sample_world, _play_out
)
