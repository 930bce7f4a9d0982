"""Unchibasami's look-ahead: experts, or any other player, play each sampled world to the end."""

import numpy as np

from kernels.compiler.intrinsics import count_bits, local, lowest_bit, overwrite, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import GameState, SeatView
from kernels.core.outcomes import open_history
from kernels.core.rated_actions import add_rating
from kernels.core.records import STREAM
from kernels.core.seats import PLAYER_STATE
from kernels.core.streams import branch, shuffle, shuffled_nibbles, uniform
from kernels.games.unchibasami.players.beliefs import ODDS
from kernels.games.unchibasami.players.expert import expert
from kernels.games.unchibasami.rules import (
    advance,
    ask_first,
    is_legal,
    open_phase,
    take_up_hand,
    waiting_seats,
)
from kernels.games.unchibasami.state import ACTION_COUNT, PASS, SECRETS, STATE
from kernels.learning.search import make_search
from kernels.learning.search_with import PlayOuts, make_search_with, make_weigh

WORLD = record(secrets=SECRETS, stream=STREAM)


@subroutine
def sample_world(
    view: SeatView, config: Record, stream: Record, number: int, world: Record
) -> None:
    """Deal the unseen cards at random, but for our own hand and the back of the top card."""
    rules, secrets = view.rules, world.secrets
    unseen = secrets.pile[rules.pile_size - view.pile_left :]
    count = 0
    for card in range(rules.pile_size):
        if not view.seen[card]:
            unseen[count] = card
            count += 1
    shuffle(stream, unseen, count)
    while count and rules.backs[unseen[0]] != view.top_back:
        shuffle(stream, unseen, count)

    for seat in range(rules.players):
        cards = view.cards_left[seat]
        if seat == view.seat:
            secrets.hands[seat] = view.hand
            secrets.stocks[seat] = shuffled_nibbles(stream, cards & ~view.hand)
        else:
            take_up_hand(rules, secrets, seat, shuffled_nibbles(stream, cards), cards)
    branch(stream, world.stream)


@subroutine
def _sample_by_odds(
    view: SeatView, config: Record, stream: Record, number: int, world: Record
) -> None:
    """The same, but with each rival's hand as likely as its play has made it."""
    sample_world(view, config, stream, number, world)
    odds, secrets = record_at(config.workspace, ODDS).by_seat, world.secrets
    for seat in range(view.rules.players):
        cards = view.cards_left[seat]
        while seat != view.seat and uniform(stream) >= odds[seat, secrets.hands[seat]]:
            take_up_hand(view.rules, secrets, seat, shuffled_nibbles(stream, cards), cards)


@inline
def _enter(view: SeatView, world: Record, state: GameState) -> None:
    """Set the state up from the view and a sampled world.

    Every rival chooses afresh in this phase, so nothing sealed is needed.
    """
    overwrite(state.known, view)
    overwrite(state.secrets, world.secrets)
    state.events.wanted = False
    open_history(state.history, view.scores, view.rules.players)
    open_phase(state, view.phase)
    ask_first(state, waiting_seats(state))


@inline
def _step(view: SeatView, world: Record, state: GameState, action: int) -> bool:
    advance(state, action)
    return not state.history.winners


@inline
def _win_share(view: SeatView, state: GameState) -> float:
    return (state.history.winners >> view.seat & 1) / count_bits(state.history.winners)


@subroutine
def _play_out(view: SeatView, config: Record, world: Record, action: int) -> float:
    state, player_state = local(STATE), local(PLAYER_STATE)
    _enter(view, world, state)
    overwrite(player_state.stream, world.stream)
    pending = True
    while not state.history.winners:
        # Ours is worked out and dropped, which keeps the stream in step for every candidate.
        choice = expert(state.known, config, player_state)
        if pending and state.known.seat == view.seat:
            choice, pending = action, False
        advance(state, choice)

    # A little of the margin is mixed in, as it tells a near miss from a rout at no extra cost.
    best_rival = -np.inf
    for seat in range(view.rules.players):
        if seat != view.seat:
            best_rival = max(best_rival, state.known.scores[seat])
    margin = state.known.scores[view.seat] - best_rival
    unit = max(view.rules.full_pile.magnitude, 1) / max(view.rules.full_pile.plain, 1)
    return _win_share(view, state) + margin / (abs(margin) + 2.0 * unit)


@inline
def _list_challengers(view: SeatView, stream: Record, defender: int, challengers: Record) -> None:
    others = view.legal & ~(1 << defender)
    while others:
        add_rating(challengers, lowest_bit(others), 0.0)
        others &= others - 1


@inline
def _list_candidates(
    view: SeatView, config: Record, player_state: Record, challengers: Record
) -> int:
    choice = expert(view, config, player_state)
    _list_challengers(view, player_state.stream, choice, challengers)
    return choice


search = make_search(
    "search_unchibasami", ACTION_COUNT, WORLD, _list_candidates, sample_world, _play_out
)
_PLAY_OUTS = PlayOuts(WORLD, _list_challengers, sample_world, _enter, _step, _win_share)
search_with = make_search_with(
    "search_with_unchibasami", STATE, PLAYER_STATE, ACTION_COUNT, PASS, is_legal, _PLAY_OUTS
)
weigh = make_weigh(
    "weigh_unchibasami",
    STATE,
    PLAYER_STATE,
    is_legal,
    _PLAY_OUTS._replace(sample_world=_sample_by_odds),
)
