"""Unchibasami's simple players."""

from kernels.compiler.intrinsics import count_bits, highest_bit, lowest_bit
from kernels.compiler.jit import Record, inline
from kernels.core.streams import any_bit, below
from kernels.games.unchibasami.players.forecast import USUAL_FLIPS
from kernels.games.unchibasami.rules import bonus_for, card_mask, pot_worth, species_of
from kernels.games.unchibasami.state import PASS, Phase


@inline
def _may_pass(view: Record) -> bool:
    return (view.legal >> PASS) == 1


@inline
def _low_and_high(rules: Record, cards: int) -> tuple[int, int]:
    """Of some cards from a hand, by rank: the best pinch and the worst."""
    first, last = lowest_bit(cards), highest_bit(cards)
    low, high = (last, first) if rules.ranks[last] < rules.ranks[first] else (first, last)
    others = cards & ~(1 << first | 1 << last)
    while rules.hand_size > 2 and others:
        card = lowest_bit(others)
        low = card if rules.ranks[card] < rules.ranks[low] else low
        high = card if rules.ranks[card] > rules.ranks[high] else high
        others &= others - 1
    return low, high


@inline
def _dodge(view: Record) -> int:
    """Pass at entry, or else play the card that is least likely to win a forced auction."""
    if _may_pass(view):
        return PASS
    low, high = _low_and_high(view.rules, view.hand)
    return high if view.rules.forced_like_pinch else low


@inline
def random(view: Record, config: Record, player_state: Record) -> int:
    # There are usually at most three actions. Dropping two without a loop saves a wrong branch.
    skipped = below(player_state.stream, count_bits(view.legal))
    legal = view.legal & (view.legal - (skipped > 0))
    legal &= legal - (skipped > 1)
    for _ in range(2, skipped):
        legal &= legal - 1
    return lowest_bit(legal)


@inline
def novice(view: Record, config: Record, player_state: Record) -> int:
    wants_pot = pot_worth(view) > 0
    if view.phase == Phase.ENTRY:
        return any_bit(player_state.stream, view.hand) if wants_pot else _dodge(view)
    matching = view.hand & species_of(view.rules, view.entries[view.seat])
    if view.phase == Phase.PINCH and wants_pot and matching:
        return any_bit(player_state.stream, matching)
    return PASS


@inline
def _worth_playing(view: Record, card: int, worth: float) -> bool:
    """Whether an even chance at the pot makes up for any bonus that this card would break."""
    cards_left = view.cards_left[view.seat]
    lost = bonus_for(view.rules, cards_left) - bonus_for(view.rules, cards_left & ~card_mask(card))
    return worth / 2 > lost


@inline
def _has_cards_to_spare(view: Record) -> bool:
    """Short rounds are many, and each will want a card."""
    flips, cards = view.rules.round_flips, count_bits(view.cards_left[view.seat])
    return flips >= USUAL_FLIPS or view.unseen.plain < (cards - 2) * flips


@inline
def _casual_entry(view: Record, stream: Record, worth: float) -> int:
    if worth <= 0:
        return _dodge(view)
    cards = view.hand
    if view.rules.hand_size > 2 and count_bits(cards) > 2:
        # A large hand has two of a species: one to enter, and one to pinch with.
        flies = cards & view.rules.flies
        cards = flies if count_bits(flies) > 1 else cards & view.rules.maggots
    low, high = _low_and_high(view.rules, cards)
    # The low card is for the pinch, though not so reliably that rivals can count on it.
    card = high if below(stream, 4) else low
    return card if _worth_playing(view, card, worth) or not _may_pass(view) else PASS


@inline
def casual(view: Record, config: Record, player_state: Record) -> int:
    rules, worth = view.rules, float(pot_worth(view))
    if view.phase != Phase.PINCH and view.unseen.plain:
        flips_to_come = rules.flips_to_come[view.phase]
        worth += flips_to_come * view.unseen.total / view.unseen.plain * (not view.pot.doubled)
    if view.phase == Phase.ENTRY:
        return _casual_entry(view, player_state.stream, worth)

    matching = view.hand & species_of(rules, view.entries[view.seat])
    if view.phase == Phase.UPGRADE:
        # Flies cannot pinch on a maggot, but one can cover it for the next.
        high = _low_and_high(rules, view.hand)[1]
        stuck = not matching and count_bits(view.cards_left[view.seat]) > 1
        stuck &= _has_cards_to_spare(view)
        return high if stuck and worth > 0 and _worth_playing(view, high, worth) else PASS

    alone = count_bits(view.entrants) == 1
    if matching and worth > 0 and not alone:
        low = _low_and_high(rules, matching)[0]
        if _worth_playing(view, low, worth):
            return low
    # A mismatched pinch sheds a card, which brings the bonus nearer.
    spare = view.hand & ~matching if _has_cards_to_spare(view) else 0
    if spare and count_bits(view.cards_left[view.seat]) > 2 and not rules.mismatch_carries:
        return _low_and_high(rules, spare)[1]
    return PASS
