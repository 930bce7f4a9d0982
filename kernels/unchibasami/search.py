"""Unchibasami's look-ahead: experts play each sampled world to the end."""

import numpy as np

from kernels.intrinsics import count_bits, local, lowest_bit, overwrite
from kernels.jit import Record, inline, record, subroutine
from kernels.lookahead import make_search
from kernels.outcomes import open_history
from kernels.ratings import add_rating
from kernels.streams import STREAM, branch, shuffle, shuffled_nibbles
from kernels.unchibasami.expert import expert
from kernels.unchibasami.rules import advance, ask_next, open_phase, take_up_hand
from kernels.unchibasami.state import MIND, SECRETS, STATE

WORLD = record(secrets=SECRETS, stream=STREAM)


@subroutine
def sample_world(view: Record, stream: Record, number: int, world: Record) -> None:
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
            take_up_hand(secrets, seat, shuffled_nibbles(stream, cards), cards)
    branch(stream, world.stream)


@subroutine
def _play_out(view: Record, weights: Record, world: Record, action: int) -> float:
    """Every rival chooses afresh in this phase, so nothing sealed is needed."""
    state, mind = local(STATE), local(MIND)
    overwrite(state.known, view)
    overwrite(state.secrets, world.secrets)
    overwrite(mind.stream, world.stream)
    state.story.wanted = False
    open_history(state.history, view.scores, view.rules.players)
    open_phase(state, view.phase)
    ask_next(state)
    pending = True
    while not state.history.winners:
        # Ours is worked out and dropped, which keeps the stream in step for every candidate.
        choice = expert(state.known, weights, mind)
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
    share = (state.history.winners >> view.seat & 1) / count_bits(state.history.winners)
    return share + margin / (abs(margin) + 2.0 * unit)


@inline
def _list_candidates(view: Record, weights: Record, mind: Record, challengers: Record) -> int:
    choice = expert(view, weights, mind)
    others = view.legal & ~(1 << choice)
    while others:
        add_rating(challengers, lowest_bit(others), 0.0)
        others &= others - 1
    return choice


search = make_search("search_unchibasami", WORLD, _list_candidates, sample_world, _play_out)
