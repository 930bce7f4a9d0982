"""Every way in which some positions can go on by one move, with the chance of each.

Chance is enumerated by playing a move again and again, while a script counts through its throws.
"""

from enum import IntEnum
from typing import Any

import numba
import numpy as np
from numba import types

from kernels.compiler.intrinsics import call_player, local, record_at
from kernels.compiler.jit import Record, compiled, inline, record, subroutine
from kernels.core.loop import win_share
from kernels.core.outcomes import open_history
from kernels.core.records import TOP_LEVEL
from kernels.core.seats import PLAYER_STATE, SEAT_CONFIG
from kernels.game_files.listing import layout_of
from kernels.game_files.players import WEIGHTS, rate_moves
from kernels.game_files.rules import (
    ask,
    is_forced,
    is_legal,
    make_move,
    set_up,
    take_table,
)
from kernels.game_files.state import ASKED, MADE, MOST_MOVES, MOST_SCRIPTED, STATE

OUTCOME = record(
    source=np.int64,  # the position that it comes from
    move=np.int64,  # where the hero made it, and else -1
    habit=np.float64,  # the chance that the strategy would have made the hero's move
    chance=np.float64,  # of all else: another seat's move, and the throws
    is_over=np.bool_,
    payoff=np.float64,  # the hero's
    sight=np.uint64,  # a hash of what the hero then sees
    position=np.uint64,  # and of all the cells
)


class Stop(IntEnum):
    """What is returned in place of a number of outcomes."""

    FULL = -1
    TOO_MANY_THROWS = -2
    RULES_FAULT = -3
    PLAYER_FAULT = -4


_CHANCES = record(by_place=(np.float64, MOST_MOVES), moves=(np.int64, MOST_MOVES))
# A master gives every move some chance. Below this, following it would only cost time.
_NEGLIGIBLE = 1e-7


@inline
def _mix(bits: Any, value: int) -> Any:
    bits = (bits ^ np.uint64(value)) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(1)
    return (bits ^ (bits >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)


@inline
def _strategy(view: Record, config: Record, has_dial: bool, chances: Any) -> bool:
    """The chance of each legal move. A player with no dial must leave nothing to chance."""
    count, player_state = view.legal.count, local(PLAYER_STATE)
    if not has_dial:
        move = call_player(config.address, view, config, player_state)
        for place in range(count):
            chances[place] = view.legal.moves[place] == move
        return is_legal(view, move)
    care = config.level / TOP_LEVEL
    if care:
        rate_moves(view, record_at(config.parameters, WEIGHTS), chances)
    for place in range(count):
        chances[place] = (1 - care) / count + (care * chances[place] if care else 0.0)
    return True


@inline
def _load(state: Record, cells: Any) -> None:
    for cell in range(len(cells)):
        state.secrets.cells[cell] = cells[cell]
    open_history(state.history, state.known.scores, state.known.rules.players)


@subroutine
def _write(state: Record, hero: int, outcome: Record, position: Any) -> None:
    """Record the position after a move, with its hashes and the hero's payoff."""
    view, cells = state.known, state.secrets.cells
    layout = layout_of(view)
    outcome.is_over, outcome.payoff = state.history.winners != 0, 0.0
    if outcome.is_over:
        outcome.payoff = view.scores[hero] if layout.for_points else win_share(state, hero)
    # Without a limit that needs the count, a position that comes round again is the same one.
    cells[MADE] *= layout.has_limit
    sight = whole = _mix(np.uint64(0), cells[ASKED])
    for cell in range(layout.cells):
        position[cell] = cells[cell]
        sight, whole = _mix(sight, cells[cell] & layout.shown[hero, cell]), _mix(whole, cells[cell])
    for pile in layout.piles[: layout.pile_count]:
        size = 0
        for kind in range(pile.kinds):
            size += cells[pile.first + kind]
        sight = _mix(sight, size)
    outcome.sight, outcome.position = sight, whole


@inline
def _next_script(secrets: Record) -> bool:
    """Count on to the next series of throws. False after the last."""
    for throw in range(secrets._throws - 1, -1, -1):
        secrets._script[throw] += 1
        if secrets._script[throw] < secrets._sides[throw]:
            return True
        secrets._script[throw] = 0
    return False


def _list_outcomes(
    state: Record,
    configs: Any,
    has_dial: bool,
    hero: int,
    sources: Any,
    is_start: bool,
    outcomes: Any,
    positions: Any,
) -> tuple[int, int]:
    """List every outcome of each source position.

    Returns their number or a Stop, and the source that it had reached.
    """
    view, secrets, listed, count = state.known, state.secrets, local(_CHANCES), 0
    take_table(state)
    secrets._is_scripted = True
    for throw in range(MOST_SCRIPTED):
        secrets._script[throw] = 0
    for source in range(len(sources)):
        choices, is_heros = 1, False
        listed.by_place[0] = 1.0
        if not is_start:
            _load(state, sources[source])
            ask(state)
            choices, is_heros = view.legal.count, view.seat == hero
            for place in range(choices):
                listed.moves[place] = view.legal.moves[place]
            if not (is_forced(state) or _strategy(view, configs[0], has_dial, listed.by_place)):
                return Stop.PLAYER_FAULT.value, source
        for place in range(choices):
            has_more = is_heros or listed.by_place[place] > _NEGLIGIBLE
            while has_more:
                _load(state, sources[source])
                secrets._throws = 0
                if not (set_up(state) if is_start else make_move(state, listed.moves[place])):
                    return Stop.RULES_FAULT.value, source
                if secrets._throws > MOST_SCRIPTED:
                    return Stop.TOO_MANY_THROWS.value, source
                if count == len(outcomes):
                    return Stop.FULL.value, source
                outcome = outcomes[count]
                outcome.source, outcome.move = source, listed.moves[place] if is_heros else -1
                outcome.habit = listed.by_place[place] if is_heros else 1.0
                outcome.chance = 1.0 if is_heros else listed.by_place[place]
                for throw in range(secrets._throws):
                    outcome.chance /= secrets._sides[throw]
                _write(state, hero, outcome, positions[count])
                count += 1
                has_more = _next_script(secrets)
    return count, len(sources)


def list_outcomes(cell: np.dtype[Any]) -> Any:
    """The compiled function, for positions whose cells are stored as this type."""
    signature = types.UniTuple(types.int64, 2)(
        numba.from_dtype(STATE),
        numba.from_dtype(SEAT_CONFIG)[::1],
        types.boolean,
        types.int64,
        numba.from_dtype(cell)[:, ::1],
        types.boolean,
        numba.from_dtype(OUTCOME)[::1],
        numba.from_dtype(cell)[:, ::1],
    )
    return compiled(_list_outcomes, signature)
