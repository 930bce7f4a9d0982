"""Unchibasami's simple players. They serve lanes too, so they choose with `select`."""

from kernels.compiler.intrinsics import count_bits, highest_bit, select
from kernels.compiler.jit import Record, inline
from kernels.compiler.lanes import as_int, some
from kernels.compiler.records import SeatView
from kernels.core.streams import below, take_back
from kernels.games.unchibasami.players.forecast import USUAL_FLIPS
from kernels.games.unchibasami.rules import (
    bonus_for,
    card_mask,
    first_card,
    may_pass,
    pot_worth,
    species_of,
)
from kernels.games.unchibasami.state import PASS, Phase


@inline
def _low_and_high(rules: Record, cards: int) -> tuple[int, int]:
    """The best pinch and the worst, by rank, among some cards from a hand."""
    first, last = first_card(cards), highest_bit(cards)
    is_reversed = rules.ranks[last & 15] < rules.ranks[first & 15]
    low, high = select(is_reversed, last, first), select(is_reversed, first, last)
    for _ in range(2, rules.hand_size):
        cards &= cards - 1
        card = min(first_card(cards), last)
        low = select(rules.ranks[card] < rules.ranks[low], card, low)
        high = select(rules.ranks[card] > rules.ranks[high], card, high)
    return low, high


@inline
def _dodge(view: SeatView) -> int:
    """Pass if that is legal, or else play the card that is least likely to win a forced auction."""
    if may_pass(view):
        return PASS
    low, high = _low_and_high(view.rules, view.hand)
    return high if view.rules.forced_like_pinch else low


@inline
def _any_of(rules: Record, stream: Record, cards: int, or_pass: bool) -> int:
    """One of some cards from a hand, or perhaps PASS, each as likely as the next."""
    # There are usually at most two cards. Dropping those without a loop saves a wrong branch.
    skipped = below(stream, count_bits(cards) + or_pass)
    cards &= cards - (skipped > 0)
    cards &= cards - (skipped > 1)
    for place in range(2, rules.hand_size):
        cards &= cards - (skipped > place)
    return first_card(cards)


@inline
def random(view: SeatView, config: Record, player_state: Record) -> int:
    return _any_of(view.rules, player_state.stream, view.legal & view.hand, may_pass(view))


@inline
def novice(view: SeatView, config: Record, player_state: Record) -> int:
    stream, before, cards = player_state.stream, player_state.stream.state, view.hand
    if view.phase == Phase.PINCH.value:
        cards &= species_of(view.rules, view.entries[view.seat])
    plays = (pot_worth(view) > 0) & (cards != 0)
    if view.phase == Phase.UPGRADE.value or not some(plays):
        return _dodge(view)
    card = _any_of(view.rules, stream, cards, False)
    take_back(stream, before, plays)
    return select(plays, card, _dodge(view))


@inline
def _worth_playing(view: SeatView, card: int, worth: int) -> bool:
    """Whether the pot is good, and an even chance at it makes up for any bonus that is broken."""
    cards_left = view.cards_left[view.seat]
    if not some(count_bits(cards_left) <= 3):
        return worth > 0
    lost = bonus_for(view.rules, cards_left) - bonus_for(view.rules, cards_left & ~card_mask(card))
    return worth > as_int(max(2 * lost, 0)) * max(view.unseen.plain, 1)


@inline
def _has_cards_to_spare(view: SeatView) -> bool:
    """Whether the seat can afford to shed a card.

    Short rounds are many, and each will want a card.
    """
    flips, cards = view.rules.round_flips, count_bits(view.cards_left[view.seat])
    return True if flips >= USUAL_FLIPS else view.unseen.plain < (cards - 2) * flips


@inline
def _casual_entry(view: SeatView, stream: Record, worth: int) -> int:
    if not some(worth > 0):
        return _dodge(view)
    cards, before = view.hand, stream.state
    if view.rules.hand_size > 2:
        # A large hand has two of a species: one to enter, and one to pinch with.
        flies, maggots = cards & view.rules.flies, cards & view.rules.maggots
        cards = select(count_bits(cards) > 2, select(count_bits(flies) > 1, flies, maggots), cards)
    low, high = _low_and_high(view.rules, cards)
    # The low card is for the pinch, though not so reliably that rivals can count on it.
    card = select(below(stream, 4) != 0, high, low)
    take_back(stream, before, worth > 0)
    plays = _worth_playing(view, card, worth) if may_pass(view) else worth > 0
    return select(plays, card, _dodge(view))


@inline
def casual(view: SeatView, config: Record, player_state: Record) -> int:
    rules, count = view.rules, count_bits(view.cards_left[view.seat])
    # What the pot should come to, times the number of plain cards left, which keeps it whole.
    to_come = select(view.pot.doubled, 0, rules.flips_to_come[view.phase] * view.unseen.total)
    worth = pot_worth(view) * max(view.unseen.plain, 1) + to_come
    if view.phase == Phase.ENTRY.value:
        return _casual_entry(view, player_state.stream, worth)

    matching = view.hand & species_of(rules, view.entries[view.seat])
    if view.phase == Phase.UPGRADE.value:
        # Flies cannot pinch on a maggot, but one can cover it for the next.
        high = _low_and_high(rules, view.hand)[1]
        stuck = (matching == 0) & (count > 1) & _has_cards_to_spare(view)
        return select(stuck & _worth_playing(view, high, worth), high, PASS)

    low, spare = _low_and_high(rules, matching)[0], view.hand & ~matching
    has_rival = view.entrants & (view.entrants - 1) != 0
    pinches = (matching != 0) & has_rival & _worth_playing(view, low, worth)
    # A mismatched pinch sheds a card, which brings the bonus nearer.
    sheds = (spare != 0) & (count > 2) & _has_cards_to_spare(view) & (not rules.mismatch_carries)
    return select(pinches, low, select(sheds, _low_and_high(rules, spare)[1], PASS))
