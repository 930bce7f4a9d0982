"""The rules of Unchibasami in lanes.

All lanes are in the same phase of the same round, and a mask says which of them an action is for.
A lane whose round was flushed waits for the next, and one whose game is over for the longest game.

Bid cards are as in the plain rules. Points are INTs, so that no deck makes them wrap.
"""

from typing import Any

from numba import from_dtype, types

from kernels.compiler.intrinsics import count_bits, highest_bit, select
from kernels.compiler.jit import Record, inline
from kernels.compiler.lane_records import LaneRecord, lanes_of
from kernels.compiler.lanes import INT, MASK, SHORT, WORD, Lanes, Mask, as_mask, as_short, some
from kernels.compiler.records import GameState, SeatView
from kernels.core.lane_loop import ask
from kernels.core.lane_outcomes import close_step, open_history
from kernels.core.lane_rows import pick, shuffle
from kernels.core.records import MAX_PLAYERS
from kernels.core.streams import shuffled_nibbles
from kernels.games.unchibasami import state as plain
from kernels.games.unchibasami.rules import (
    bonus_for,
    can_enter,
    card_mask,
    last_seats,
    may_pass,
    pot_worth,
    species_of,
)
from kernels.games.unchibasami.state import MAX_PILE, PASS, Back, Phase

_BY_SEAT, _POINTS = (SHORT, MAX_PLAYERS), {"total": INT, "magnitude": INT}
VIEW = lanes_of(  # Its `legal` has only the cards, as PASS does not fit.
    "Unchibasami's view",
    plain.VIEW,
    rules=from_dtype(plain.RULES),
    phase=types.int64,
    seat=types.int64,
    true_seats=_BY_SEAT,
    asked=MASK,
    pot=lanes_of("Pot", plain.POT, **_POINTS),
    unseen=lanes_of("Unseen", plain.UNSEEN, **_POINTS),
    scores=(INT, MAX_PLAYERS),
)
STATE = LaneRecord(
    "Unchibasami",
    known=VIEW,
    pile=(SHORT, MAX_PILE + 8),  # 4 times each card's value, plus its back; then a blank card
    top_value=SHORT,
    stocks=(WORD, MAX_PLAYERS),
    hands=_BY_SEAT,
    sealed=_BY_SEAT,
)

# The pile and the pot


@inline
def _take_top(state: GameState, taking: Mask) -> None:
    view, size = state.known, state.known.rules.pile_size
    view.pile_left -= taking
    top = pick(state.pile, size + 1, size - view.pile_left)
    state.top_value, view.top_back = top >> 2, top & 3


@inline
def _clear_pot(pot: Record, cleared: Mask) -> None:
    pot.total, pot.magnitude = select(cleared, 0, pot.total), select(cleared, 0, pot.magnitude)
    pot.doubled &= ~cleared


@inline
def _specials_act(state: GameState, playing: Mask) -> Mask:
    """Let the specials on top of the pile act. Returns where a toilet flushed."""
    view, rules, pot = state.known, state.known.rules, state.known.pot
    acting, flushed = playing & (view.top_back != Back.PLAIN.value), as_mask(False)
    while some(acting):
        double = acting & (view.top_back == Back.DOUBLE.value)
        toilet = acting & ~double
        view.unseen.doubles -= double
        view.unseen.toilets -= toilet
        pot.doubled = select(double, ~(pot.doubled & rules.second_double_cancels), pot.doubled)
        _clear_pot(pot, toilet)
        _take_top(state, acting)
        flushed |= toilet
        acting &= (view.top_back != Back.PLAIN.value) & ~(toilet & rules.specials_on_draw)
    return flushed


@inline
def _flip_into_pot(state: GameState, flipping: Mask) -> Mask:
    """One flip, with the specials that it sets off. Returns where the round goes on."""
    view, rules = state.known, state.known.rules
    if rules.specials_on_draw:
        flipping &= ~_specials_act(state, flipping)
    taking = flipping & (view.pile_left > 0)
    value = select(taking, state.top_value, 0)
    view.pot.total += value
    view.pot.magnitude += abs(value)
    view.unseen.plain -= taking
    view.unseen.total -= value
    view.unseen.magnitude -= abs(value)
    _take_top(state, taking)
    if not rules.specials_on_draw:
        flipping &= ~_specials_act(state, flipping)
    return flipping & ((view.pile_left > 1) | (view.entrants != 0) | rules.plays_short_round)


@inline
def _flip_for(state: GameState, phase: int, playing: Mask) -> Mask:
    """The flips before this phase. Returns where it is reached.

    A round that is flushed before its entry is no step, so the next one's flips begin at once.
    """
    view, flips = state.known, state.known.rules.flips[phase]
    due = select(playing, flips, 0)
    while some(due > 0):
        stopped = (due > 0) & ~_flip_into_pot(state, due > 0)
        again = stopped & (view.pile_left > 1) & (phase == Phase.ENTRY.value)
        playing &= again | ~stopped
        due = select(again, flips, select(stopped, 0, due - 1))
    return playing


# A round


@inline
def _is_asked(state: GameState, seat: int) -> Mask:
    view, rules, entry = state.known, state.known.rules, state.known.entries[seat]
    if view.phase == Phase.ENTRY.value:
        return can_enter(rules, view.cards_left[seat])
    if view.phase == Phase.UPGRADE.value:
        holds_fly = state.hands[seat] & rules.flies != 0
        return (card_mask(entry) & rules.maggots != 0) & holds_fly & rules.may_upgrade
    return (entry != PASS) & (view.cards_left[seat] != 0)


@inline
def _ask_all(state: GameState, configs: Any, table: Record, playing: Mask) -> None:
    view, rules, anyone = state.known, state.known.rules, as_mask(False)
    for seat in range(rules.players):
        view.seat, view.hand, view.asked = seat, state.hands[seat], playing & _is_asked(state, seat)
        view.legal = view.hand & rules.flies if view.phase == Phase.UPGRADE.value else view.hand
        action = ask(view, configs[seat], table) if some(view.asked) else PASS
        if configs[seat].skipped >> view.phase & 1:
            assert may_pass(view), "a phase is skipped in which passing is not legal"
            action = PASS
        state.sealed[seat] = select(view.asked, action, PASS)
        anyone |= view.asked
    table.history.moments += anyone


@inline
def _reveal(state: GameState) -> None:
    """The sealed cards leave the hands, which are filled up. Before the pinch they are entries."""
    view, rules = state.known, state.known.rules
    for seat in range(rules.players):
        card, stock = state.sealed[seat], state.stocks[seat]
        draws = (card != PASS) & (view.cards_left[seat] != state.hands[seat])
        state.hands[seat] ^= card_mask(card) | draws << (as_short(stock) & 15)
        state.stocks[seat] = select(draws, stock >> 4, stock)
        view.cards_left[seat] ^= card_mask(card)
        if view.phase != Phase.PINCH.value:
            # A fly is numbered below any maggot, and a maggot below PASS.
            view.entries[seat] = min(view.entries[seat], card)
            view.entrants |= (card != PASS) << seat


@inline
def _resolve(state: GameState, playing: Mask) -> None:
    view, rules, bids = state.known, state.known.rules, state.sealed
    any_pinch = any_valid = as_mask(False)
    for seat in range(rules.players):
        valid = card_mask(bids[seat]) & species_of(rules, view.entries[seat]) != 0
        any_pinch, any_valid = any_pinch | (bids[seat] != PASS), any_valid | valid
        bids[seat] = select(valid, bids[seat], PASS)
    once = twice = 0
    for seat in range(rules.players):
        # From here on, a bid is the set of its one rank.
        bids[seat] = rules.rank_masks[select(any_valid, bids[seat], view.entries[seat])]
        once, twice = once | bids[seat], twice | once & bids[seat]
    untied = once & ~twice
    lowest, highest = untied & -untied, 1 << highest_bit(untied)
    best = select(any_valid | rules.forced_like_pinch, lowest, highest)
    carried = any_pinch & ~any_valid & rules.mismatch_carries
    taken = playing & (untied != 0) & ~carried
    for seat in range(rules.players):
        view.scores[seat] += select(taken & (bids[seat] == best), pot_worth(view), 0)
    _clear_pot(view.pot, taken)


@inline
def _catch_up(view: SeatView, playing: Mask) -> Lanes:
    """Pay a seat that is last alone. Returns the set of it."""
    last = last_seats(view)
    gifted = select(playing & (count_bits(last) == 1), last, 0)
    for seat in range(view.rules.players):
        view.scores[seat] += view.rules.catch_up * (gifted >> seat & 1)
    return gifted


@inline
def _next_round(view: SeatView) -> Mask:
    """Clear the table. Returns where there are the cards for a round."""
    view.entrants, able = 0, as_mask(False)
    for seat in range(view.rules.players):
        view.entries[seat] = PASS
        able |= can_enter(view.rules, view.cards_left[seat])
    return able & (view.pile_left > 1)


# A game


@inline
def _deal(state: GameState, table: Record) -> None:
    rules = state.known.rules
    for card in range(rules.pile_size):
        state.pile[card] = 4 * rules.values[card] + rules.backs[card]
    state.pile[rules.pile_size] = 0
    shuffle(table.dealer, state.pile, rules.pile_size)
    for true_seat in range(rules.players):
        stock = shuffled_nibbles(table.dealer, rules.flies | rules.maggots)
        for seat in range(rules.players):
            sits_here = state.known.true_seats[seat] == true_seat
            state.stocks[seat] = select(sits_here, stock, state.stocks[seat])


@inline
def _start(state: GameState, configs: Any) -> None:
    view, rules = state.known, state.known.rules
    for seat in range(rules.players):
        view.scores[seat] = configs[seat].handicaps[0]
        view.cards_left[seat], state.hands[seat] = rules.flies | rules.maggots, 0
        for _ in range(rules.hand_size):
            state.hands[seat] |= card_mask(as_short(state.stocks[seat]) & 15)
            state.stocks[seat] >>= 4
    unseen, full = view.unseen, rules.full_pile
    unseen.plain, unseen.doubles, unseen.toilets = full.plain, full.doubles, full.toilets
    unseen.total, unseen.magnitude, view.pile_left = full.total, full.magnitude, rules.pile_size
    view.pot.total, view.pot.magnitude, view.pot.doubled = 0, 0, False
    state.top_value, view.top_back = state.pile[0] >> 2, state.pile[0] & 3
    if not rules.specials_on_draw:
        _specials_act(state, as_mask(True))


@inline
def play_to_end(state: GameState, configs: Any, table: Record) -> None:
    view, rules = state.known, state.known.rules
    _deal(state, table)
    _start(state, configs)
    open_history(table.history, view.scores)
    in_game = _next_round(view)
    while some(in_game):
        in_round = in_game
        for phase in range(Phase.PINCH.value + 1):
            view.phase, in_round = phase, _flip_for(state, phase, in_round)
            if phase == Phase.ENTRY.value:
                in_game = in_round
            _ask_all(state, configs, table, in_round)
            _reveal(state)
        _resolve(state, in_round)
        gifted = _catch_up(view, in_game) if rules.catch_up else 0
        close_step(table.history, view.scores, in_game, gifted, rules.catch_up)
        in_game = _next_round(view)
    for seat in range(rules.players):
        view.scores[seat] += bonus_for(rules, view.cards_left[seat])
