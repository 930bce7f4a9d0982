"""What the rivals' hands may be, given how they have played.

A rival's choices depend on no secret but its own hand. So the odds of every hand are followed
exactly, for each rival by itself: weighed by the chance of each choice, and moved on by its draw.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.intrinsics import as_int64, count_bits, local, overwrite, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import GameState
from kernels.core.events import MOVE
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.games.unchibasami.players.master import NETWORK, RECIPE
from kernels.games.unchibasami.rules import ask_first, close_phase, open_phase, start
from kernels.games.unchibasami.state import ANY_CARD, PASS, STATE, Phase

# By seat and hand. A seat's likeliest hand has 1.
ODDS = record(by_seat=(np.float32, (MAX_PLAYERS, ANY_CARD + 1)))
_WEIGHTS, _STEP, _decide = NETWORK.weights, RECIPE.step, RECIPE.decide


def workspace(rules: Record, budget: int, worlds: int = 0) -> NDArray[np.uint8]:
    """The memory for the odds, which only hints use."""
    return np.zeros(ODDS.itemsize if worlds else 0, np.uint8)


@inline
def _chance_of(state: GameState, seat: int, action: int, config: Record, care: float) -> float:
    """The chance of this choice. A seat that is not asked looks just like one that passes."""
    view, step, by_master = state.known, local(_STEP), 0.0
    open_phase(state, view.phase)
    if not state.secrets.waiting >> seat & 1:
        return action == PASS
    ask_first(state, 1 << seat)
    _decide(view, record_at(config.parameters, _WEIGHTS), local(STREAM), step)
    for move in range(step.moves.count):
        by_master += step.chances[move] * (step.moves.actions[move] == action)
    return (view.legal >> action & 1) * (care * by_master + (1 - care) / count_bits(view.legal))


@subroutine
def _take_in(real: GameState, seat: int, config: Record, care: float, odds: Any) -> None:
    """Bring one rival's odds past the phase whose choices are all sealed."""
    state, action = local(STATE), as_int64(real.secrets.sealed[seat])
    overwrite(state.known, real.known)
    for other in range(MAX_PLAYERS):
        state.secrets.hands[other] = 0
    for hand in range(len(odds)):
        if odds[hand]:
            state.secrets.hands[seat] = hand
            odds[hand] *= _chance_of(state, seat, action, config, care)
    for hand in range(len(odds)):
        if odds[hand] and hand >> action & 1:
            kept, stock = hand ^ 1 << action, real.known.cards_left[seat] & ~hand
            odds[kept] += odds[hand] * (stock == 0)
            while stock:
                odds[kept | stock & -stock] += odds[hand]
                stock &= stock - 1
            odds[hand] = 0
    top = 0.0
    for chance in odds:
        top = max(top, chance)
    for hand in range(len(odds)):
        odds[hand] /= top


def read_rivals(played: GameState, config: Record, stream: Record, care: Any) -> bool:
    """Work the odds out from a logged game, up to the phase in which it rests."""
    state, log, event = local(STATE), played.events, 0
    rules, odds = played.known.rules, record_at(config.workspace, ODDS).by_seat
    overwrite(state.known, played.known)
    overwrite(state.secrets, played.secrets)
    state.events.wanted = False
    start(state)
    for seat in range(rules.players):
        for hand in range(1 << rules.bid_cards):
            odds[seat, hand] = count_bits(hand) == rules.hand_size
    while True:
        # Who is asked at an upgrade is a secret, so that phase is known by its moves alone.
        is_upgrade = state.known.phase == Phase.UPGRADE
        left = rules.players if is_upgrade else count_bits(state.secrets.waiting)
        while left and event < log.count:
            if log.kind[event] == MOVE:
                if log.subject[event] != state.known.phase:
                    break
                state.secrets.sealed[log.seat[event]] = log.amount[event]
                left -= 1
            event += 1
        if left and event == log.count and (played.known.phase == Phase.UPGRADE or not is_upgrade):
            return True
        for seat in range(rules.players):
            if seat != played.known.seat:
                _take_in(state, seat, config, care[seat], odds[seat, : 1 << rules.bid_cards])
        close_phase(state)
