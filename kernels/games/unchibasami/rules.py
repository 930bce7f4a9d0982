"""The rules of Unchibasami.

    flip x3 -> ENTRY -> flip -> UPGRADE -> flip -> PINCH -> resolve -> the next round
        a toilet after any flip flushes the table, and starts the next round at once

Those are the rulebook's numbers of flips, which house rules may change.

The state rests wherever a player has to choose. The seats of a phase are asked one at a time, and
their choices stay sealed until the last has made one, so that they choose as if together.
"""

from typing import Any

from kernels.compiler.intrinsics import (
    as_int64,
    clear,
    count_bits,
    highest_bit,
    lowest_bit,
    overwrite,
    select,
)
from kernels.compiler.jit import Record, inline, subroutine
from kernels.compiler.records import GameState, SeatView
from kernels.core.event_log import log_event
from kernels.core.events import NOBODY
from kernels.core.outcomes import close_step, leaders, open_history, seat_count
from kernels.core.records import MAX_PLAYERS
from kernels.core.streams import shuffle, shuffled_nibbles
from kernels.games.unchibasami.state import (
    ANY_CARD,
    MAX_HAND,
    MAX_PILE,
    PASS,
    Back,
    EventKind,
    Phase,
)

# Cards


@inline
def card_mask(card: int) -> int:
    """The set that holds this card, which is empty for PASS."""
    return (1 << card) & ANY_CARD


@inline
def first_card(cards: int) -> int:
    """The lowest-numbered card of a set, or PASS for none."""
    return lowest_bit(cards | 1 << PASS)


@inline
def species_of(rules: Record, card: int) -> int:
    """All cards of this card's species, and none for PASS."""
    return rules.species[card]


@inline
def can_enter(rules: Record, cards_left: int) -> bool:
    """Whether a seat may enter: with three cards or more, or with two of one species."""
    is_mixed = (cards_left & rules.flies != 0) & (cards_left & rules.maggots != 0)
    but_one = cards_left & (cards_left - 1)
    return but_one & (but_one - is_mixed) != 0


@inline
def bonus_for(rules: Record, cards_left: int) -> int:
    but_one = cards_left & (cards_left - 1)
    cards = select(but_one & (but_one - 1) == 0, cards_left, 0)
    return rules.bonus[count_bits(cards & rules.flies), count_bits(cards & rules.maggots)]


@inline
def best_pinch(rules: Record, cards: int) -> int:
    """The best pinch among some cards of one species, or PASS for none."""
    best = highest_bit(cards) if rules.highest_pinch_wins else lowest_bit(cards)
    return select(cards != 0, best, PASS)


@inline
def may_pass(view: SeatView) -> bool:
    return (view.phase != Phase.ENTRY.value) | (not view.rules.entry_is_mandatory)


@inline
def pot_worth(view: SeatView) -> int:
    return select(view.pot.doubled, view.rules.double_factor * view.pot.magnitude, view.pot.total)


@inline
def take_up_hand(rules: Record, secrets: Record, seat: int, stock: int, cards: int) -> None:
    """Draw from the top of a stock that holds this set of cards."""
    hand = 0
    for place in range(min(rules.hand_size, MAX_HAND)):
        hand |= 1 << (stock >> 4 * place & 15)
    secrets.hands[seat] = hand if count_bits(cards) > rules.hand_size else cards
    secrets.stocks[seat] = stock >> 4 * rules.hand_size


@inline
def _untied_ranks(rules: Record, cards: Any) -> int:
    once = twice = 0
    for seat in range(seat_count(rules.players)):
        rank = rules.rank_masks[cards[seat]]
        twice |= once & rank
        once |= rank
    return once & ~twice


@inline
def _seat_with_rank(rules: Record, cards: Any, rank: int) -> int:
    seats = 0
    for seat in range(seat_count(rules.players)):
        seats |= (rules.cards_of_rank[rank] >> cards[seat] & 1) << seat
    return lowest_bit(seats)


@inline
def lowest_untied(rules: Record, cards: Any) -> int:
    """The seat that played the lowest untied rank, or NOBODY."""
    ranks = _untied_ranks(rules, cards)
    return _seat_with_rank(rules, cards, lowest_bit(ranks)) if ranks else NOBODY


@inline
def highest_untied(rules: Record, cards: Any) -> int:
    """The seat that played the highest untied rank, or NOBODY."""
    ranks = _untied_ranks(rules, cards)
    return _seat_with_rank(rules, cards, highest_bit(ranks)) if ranks else NOBODY


# The pile and the pot


@inline
def _show_top(state: GameState) -> None:
    view, rules = state.known, state.known.rules
    if view.pile_left:
        view.top_back = rules.backs[state.secrets.pile[rules.pile_size - view.pile_left]]
    else:
        view.top_back = Back.PLAIN


@inline
def _take_top(state: GameState) -> int:
    view = state.known
    card = state.secrets.pile[view.rules.pile_size - view.pile_left]
    view.pile_left -= 1
    view.seen[card] = True
    _show_top(state)
    return card


@inline
def _clear_table(view: SeatView) -> None:
    view.entrants = 0
    for seat in range(MAX_PLAYERS):
        view.entries[seat] = PASS


@inline
def _specials_act(state: GameState) -> bool:
    """Let the specials on top of the pile act. True if a toilet flushed."""
    view, pot = state.known, state.known.pot
    flushed = False
    while view.top_back != Back.PLAIN:
        if view.top_back == Back.DOUBLE:
            view.unseen.doubles -= 1
            pot.doubled = not (pot.doubled and view.rules.second_double_cancels)
            log_event(state.events, EventKind.DOUBLE, NOBODY, pot.doubled, pot_worth(view))
        else:
            view.unseen.toilets -= 1
            clear(pot)
            _clear_table(view)
            flushed = True
            log_event(state.events, EventKind.TOILET, NOBODY, 0, 0)
        _take_top(state)
        if flushed and view.rules.specials_on_draw:
            break
    return flushed


@inline
def _flip_into_pot(state: GameState) -> bool:
    """One flip, with the specials that it sets off. True if the round goes on."""
    view, rules = state.known, state.known.rules
    if rules.specials_on_draw and view.top_back != Back.PLAIN and _specials_act(state):
        return False
    if view.pile_left:
        card = _take_top(state)
        value = rules.values[card]
        view.pot.total += value
        view.pot.magnitude += abs(value)
        view.unseen.plain -= 1
        view.unseen.total -= value
        view.unseen.magnitude -= abs(value)
        log_event(state.events, EventKind.FLIP, NOBODY, card, pot_worth(view))
    if not rules.specials_on_draw and view.top_back != Back.PLAIN and _specials_act(state):
        return False
    return (view.pile_left > 1) | (view.entrants != 0) | rules.plays_short_round


@inline
def _flip_for(state: GameState, phase: int) -> bool:
    """The flips that lead up to this phase. True if the round goes on."""
    flips = state.known.rules.flips[phase]
    while flips and _flip_into_pot(state):
        flips -= 1
    return flips == 0


# A round


@inline
def _seats_that_can_enter(view: SeatView) -> int:
    seats = 0
    for seat in range(seat_count(view.rules.players)):
        seats |= can_enter(view.rules, view.cards_left[seat]) << seat
    return seats


@inline
def _seats_that_can_upgrade(state: GameState) -> int:
    view, rules = state.known, state.known.rules
    seats = 0
    for seat in range(seat_count(rules.players)):
        holds_fly = (state.secrets.hands[seat] & rules.flies) != 0
        seats |= (rules.maggots >> view.entries[seat] & holds_fly) << seat
    return seats * rules.may_upgrade


@inline
def _seats_that_can_pinch(view: SeatView) -> int:
    seats = 0
    for seat in range(seat_count(view.rules.players)):
        seats |= (view.cards_left[seat] != 0) << seat
    return seats & view.entrants


@inline
def open_phase(state: GameState, phase: int) -> None:
    view, secrets = state.known, state.secrets
    view.phase, view.playable = phase, ANY_CARD | 1 << PASS
    if phase == Phase.ENTRY.value:
        secrets.waiting = _seats_that_can_enter(view)
        view.playable ^= view.rules.entry_is_mandatory << PASS
    elif phase == Phase.UPGRADE.value:
        secrets.waiting = _seats_that_can_upgrade(state)
        view.playable ^= view.rules.maggots
    else:
        secrets.waiting = _seats_that_can_pinch(view)
    for seat in range(MAX_PLAYERS):
        secrets.sealed[seat] = PASS


@inline
def _reveal_entries(state: GameState) -> None:
    """Reveal entries or upgrades: either way, a played card becomes the entry."""
    view, entrants = state.known, 0
    for seat in range(seat_count(view.rules.players)):
        card = state.secrets.sealed[seat]
        view.cards_left[seat] &= ~card_mask(card)
        # A fly is numbered below any maggot, and a maggot below PASS.
        view.entries[seat] = min(view.entries[seat], card)
        entrants |= (card != PASS) << seat
    view.entrants |= entrants


@inline
def _resolve(state: GameState) -> None:
    view, rules, pinches = state.known, state.known.rules, state.secrets.sealed
    any_pinch = any_valid = False
    for seat in range(seat_count(rules.players)):
        played = card_mask(pinches[seat])
        valid = (played & species_of(rules, view.entries[seat])) != 0
        view.cards_left[seat] &= ~played
        pinches[seat] = select(valid, pinches[seat], PASS)
        any_pinch |= played != 0
        any_valid |= valid

    carried = rules.mismatch_carries and any_pinch and not any_valid
    if any_valid:
        taker = lowest_untied(rules, pinches)
    elif carried:
        taker = NOBODY
    elif rules.forced_like_pinch:
        taker = lowest_untied(rules, view.entries)
    else:
        taker = highest_untied(rules, view.entries)

    if taker == NOBODY:
        log_event(state.events, EventKind.POT_STAYS, NOBODY, any_valid, carried)
    else:
        worth = pot_worth(view)
        view.scores[taker] += worth
        clear(view.pot)
        if any_valid:
            log_event(state.events, EventKind.PINCHED, taker, pinches[taker], worth)
        else:
            log_event(state.events, EventKind.FORCED, taker, view.entries[taker], worth)
    _clear_table(view)


@inline
def last_seats(view: SeatView) -> int:
    """The seats with the fewest points."""
    fewest, last = view.scores[0], 0
    for seat in range(1, view.rules.players):
        fewest = min(fewest, view.scores[seat])
    for seat in range(view.rules.players):
        last |= (view.scores[seat] == fewest) << seat
    return last


@subroutine
def _catch_up(state: GameState) -> None:
    view, history, last = state.known, state.history, last_seats(state.known)
    history.gifted[history.steps] = last if count_bits(last) == 1 else 0
    if count_bits(last) == 1:
        view.scores[lowest_bit(last)] += view.rules.catch_up
        log_event(state.events, EventKind.CATCH_UP, lowest_bit(last), 0, view.rules.catch_up)


@inline
def _end_game(state: GameState) -> None:
    view = state.known
    log_event(state.events, EventKind.END, NOBODY, view.pile_left, 0)
    for seat in range(seat_count(view.rules.players)):
        bonus = bonus_for(view.rules, view.cards_left[seat])
        view.scores[seat] += bonus
        log_event(state.events, EventKind.BONUS, seat, count_bits(view.cards_left[seat]), bonus)
    state.history.winners = leaders(view.scores, view.rules.players)


@inline
def _next_round(state: GameState) -> None:
    """Flip until a round reaches its entry, or the game ends."""
    view = state.known
    open_phase(state, Phase.ENTRY.value)
    while state.secrets.waiting and view.pile_left > 1:
        log_event(state.events, EventKind.ROUND, NOBODY, 0, 0)
        if _flip_for(state, Phase.ENTRY.value):
            return
    _end_game(state)


@inline
def close_phase(state: GameState) -> None:
    view = state.known
    if view.phase == Phase.PINCH:
        _resolve(state)
    else:
        _reveal_entries(state)
        if _flip_for(state, view.phase + 1):
            open_phase(state, view.phase + 1)
            return
    if view.rules.catch_up:
        _catch_up(state)
    close_step(state.history, view.scores, view.rules.players)
    _next_round(state)


# What the batch loop calls


@inline
def waiting_seats(state: GameState) -> int:
    return as_int64(state.secrets.waiting)


@inline
def ask_first(state: GameState, waiting: int) -> int:
    """Turn the view to the first of these seats, which is returned."""
    view, seat = state.known, lowest_bit(waiting) & 7  # With nobody waiting, this is seat 0.
    state.secrets.waiting, hand = waiting, state.secrets.hands[seat]
    view.seat, view.hand, view.legal = seat, hand, (hand | 1 << PASS) & view.playable
    return seat


@inline
def take_seat(view: SeatView, seat: int, handicaps: Any) -> None:
    view.head_starts[seat] = handicaps[0]


@inline
def deal(state: GameState, stream: Record) -> None:
    """Shuffle the pile and the stocks.

    It moves positions, not cards, so that every variant gets the same deal.
    """
    rules, secrets = state.known.rules, state.secrets
    for card in range(rules.pile_size):
        secrets.pile[card] = card
    shuffle(stream, secrets.pile, rules.pile_size)
    for seat in range(seat_count(rules.players)):
        secrets.dealt[seat] = shuffled_nibbles(stream, rules.flies | rules.maggots)


@inline
def start(state: GameState) -> None:
    """Set up the dealt cards, and play up to the first decision."""
    view, rules, secrets = state.known, state.known.rules, state.secrets
    for seat in range(seat_count(rules.players)):
        view.scores[seat] = view.head_starts[seat]
        view.cards_left[seat] = rules.flies | rules.maggots
        take_up_hand(rules, secrets, seat, secrets.dealt[seat], view.cards_left[seat])
        log_event(state.events, EventKind.FIRST_HAND, seat, 0, secrets.hands[seat])
    open_history(state.history, view.scores, rules.players)
    state.history.gift = rules.catch_up
    for card in range(MAX_PILE):
        view.seen[card] = False
    view.pile_left = rules.pile_size
    overwrite(view.unseen, rules.full_pile)
    clear(view.pot)
    _clear_table(view)
    _show_top(state)
    if not rules.specials_on_draw:
        _specials_act(state)
    _next_round(state)
    ask_first(state, waiting_seats(state))


@inline
def is_legal(view: SeatView, action: int) -> bool:
    return 0 <= action <= PASS and (view.legal >> action & 1) == 1


@inline
def chooses_last(state: GameState) -> bool:
    waiting = state.secrets.waiting
    return waiting & (waiting - 1) == 0


@inline
def seal(state: GameState, seat: int, action: int) -> None:
    view, secrets = state.known, state.secrets
    draws = (action != PASS) & (count_bits(view.cards_left[seat]) > view.rules.hand_size)
    secrets.hands[seat] ^= card_mask(action) | draws << (secrets.stocks[seat] & 15)
    secrets.stocks[seat] >>= 4 * draws
    secrets.sealed[seat] = action


@inline
def reveal(state: GameState) -> None:
    """Play on from the last sealed choice, up to a phase in which someone has to choose."""
    state.secrets.waiting = 0
    while not state.secrets.waiting and not state.history.winners:
        close_phase(state)


@inline
def advance(state: GameState, action: int) -> None:
    """Seal one choice, and play up to the next decision."""
    seal(state, as_int64(state.known.seat), action)
    if chooses_last(state):
        reveal(state)
    else:
        state.secrets.waiting &= state.secrets.waiting - 1
    ask_first(state, waiting_seats(state))
