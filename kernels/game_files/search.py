"""Search in a game file, in worlds that are dealt from the declaration alone.

Hidden piles keep their sizes, and are filled from the cards that the seat cannot see. Any other
hidden number is drawn from its range. That may give a position that the rules never reach, so a
play-out in which they go wrong is simply dropped.
"""

import numpy as np

from kernels.compiler.intrinsics import local, overwrite
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.outcomes import open_history
from kernels.core.rated_actions import add_rating
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.core.seats import PLAYER_STATE
from kernels.core.streams import below, branch
from kernels.game_files import rules
from kernels.game_files.listing import draw_from_range, layout_of
from kernels.game_files.rules import ask, look, make_move, payoff, skip_forced
from kernels.game_files.state import ASKED, MOST_MOVES, POINTS, SIGHT, SIGHT_CELLS, STATE
from kernels.learning.search_with import PlayOuts, make_search_with, make_weigh

WORLD = record(cells=(np.int64, SIGHT_CELLS), chance=STREAM, stream=STREAM)


@subroutine
def sample_world(view: Record, stream: Record, number: int, world: Record) -> None:
    """Draw values for all that the seat cannot see."""
    layout, cells, unseen = layout_of(view), world.cells, local(SIGHT).cells
    shown = layout.shown[view.seat]
    look(view, cells)
    for cell in range(layout.cells):
        unseen[cell] = layout.pool_cards[cell]
        if cell >= POINTS and not shown[cell]:
            cells[cell] = draw_from_range(layout, cell, stream)
    for pile in layout.piles[: layout.pile_count]:
        for kind in range(pile.kinds):
            cells[pile.first + kind] &= shown[pile.first]
            left = unseen[pile.pool + kind] - cells[pile.first + kind]
            unseen[pile.pool + kind] = max(left, 0)
    for index in range(layout.pile_count):
        pile, left = layout.piles[index], 0
        for kind in range(pile.kinds):
            left += unseen[pile.pool + kind]
        for dealt in range(0 if shown[pile.first] else min(cells[layout.cells + index], left)):
            place, kind = below(stream, left - dealt), 0
            while place >= unseen[pile.pool + kind]:
                place -= unseen[pile.pool + kind]
                kind += 1
            unseen[pile.pool + kind] -= 1
            cells[pile.first + kind] += 1
    branch(stream, world.chance)
    branch(stream, world.stream)


@subroutine
def _enter(view: Record, world: Record, state: Record) -> None:
    """Put the state in this world. A sealed round begins again, so nothing sealed is needed."""
    known, secrets = state.known, state.secrets
    overwrite(known.rules, view.rules)
    rules.take_table(state)
    overwrite(secrets._stream, world.chance)
    secrets._is_scripted = False
    for cell in range(layout_of(view).cells):
        secrets.cells[cell] = world.cells[cell]
    for seat in range(MAX_PLAYERS):
        known.scores[seat] = world.cells[POINTS + seat]
    open_history(state.history, known.scores, view.rules.players)
    if not (ask(state) and skip_forced(state)) or state.history.winners:
        secrets.cells[ASKED], known.seat = view.seat, view.seat
        overwrite(known.legal, view.legal)


@inline
def _step(view: Record, world: Record, state: Record, action: int) -> bool:
    return make_move(state, action) and skip_forced(state) and not state.history.winners


@inline
def _judge(view: Record, state: Record) -> float:
    return payoff(state, view.seat) if state.history.winners else 0.0


@inline
def _list_challengers(view: Record, stream: Record, defender: int, challengers: Record) -> None:
    for move in view.legal.moves[: view.legal.count]:
        if move != defender:
            add_rating(challengers, move, 0.0)


@inline
def _result(view: Record, state: Record) -> float:
    """A play-out's result in the game's own unit, or NaN where it was dropped."""
    if not state.history.winners:
        return np.nan
    return state.known.scores[view.seat] if layout_of(view).for_points else payoff(state, view.seat)


_PLAY_OUTS = PlayOuts(WORLD, _list_challengers, sample_world, _enter, _step, _judge)
search_with = make_search_with(
    "search_with_game_file", STATE, PLAYER_STATE, MOST_MOVES, -1, rules.is_legal, _PLAY_OUTS
)
weigh = make_weigh(
    "weigh_game_file", STATE, PLAYER_STATE, rules.is_legal, _PLAY_OUTS._replace(judge=_result)
)
