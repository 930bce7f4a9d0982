"""What Unchibasami's network is told about a position, and about each move in it.

Everything is put in terms that mean the same with any deck:

    points      in typical poop cards, and then in buckets that widen away from 0
    bid cards   by species, and by where their number stands among the deck's: a *slot*
    rivals      in order of their standing, the leader first
    moves       by what they do, and by how many of the rivals' cards beat or tie them

A change to the rows, or to what one means, needs a new LAYOUT.
"""

import numpy as np

from kernels.compiler.intrinsics import as_int64, count_bits, highest_bit, local, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.outcomes import MAX_PLAYERS
from kernels.games.unchibasami.players.forecast import FLIPS_IN_ROUND, one_over
from kernels.games.unchibasami.rules import bonus_for, can_enter, card_mask, pot_worth, species_of
from kernels.games.unchibasami.state import MAX_BID_CARDS, PASS, Back, Phase
from kernels.learning.actor_critic import moves_record
from kernels.learning.features import Rows, add, features_record

LAYOUT = "unchibasami-1"

_PHASES, _MOST_RIVALS, _MOST_MOVES = len(Phase), MAX_PLAYERS - 1, 5
_TYPICAL_CARD = 2.6  # The built-in deck's, so that its points are not scaled at all.
_BUCKET_STARTS = (1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 15, 19, 23, 28, 35, 50)
_SIDE, _MOST_POINTS = len(_BUCKET_STARTS), _BUCKET_STARTS[-1]
_BUCKET_OF = np.searchsorted(_BUCKET_STARTS, np.arange(_MOST_POINTS + 1), side="right")
_BUCKETS = 2 * _SIDE + 1
_HEIGHTS = 8
_SLOTS = 2 * _HEIGHTS
_COUNTS = 6  # of one species, the last for that many or more
_SHAPES = _COUNTS * _COUNTS
_PILE_SIZES, _ROUNDS, _SPECIALS, _BACKS = 32, 8, 4, len(Back)
_NOBODY, _WE, _THEY = range(3)  # who would take a forced auction
_ENTER, _UPGRADE, _PINCH, _MISMATCH = range(4)
_DEEDS = 4

INPUTS = Rows()
_PLAYERS = INPUTS.block(_PHASES, _MOST_RIVALS)
_OPTIONS = INPUTS.block(_PHASES, 16)  # Those past the five in use are free for more rules.
_BONUSES = INPUTS.block(3)
_HAND = INPUTS.block(_PHASES, _SLOTS)
_HAND_ENDS = INPUTS.block(_PHASES, _SLOTS // 2, _SLOTS // 2)
_STOCK = INPUTS.block(_SLOTS)
_SHAPE = INPUTS.block(_PHASES, _SHAPES)
_ENTRY = INPUTS.block(_PHASES - 1, _SLOTS)
_FORCED = INPUTS.block(_PHASES - 1, 3)
_BEST_PINCH = INPUTS.block(_PHASES - 1, 3)
_POT = INPUTS.block(_PHASES, _BUCKETS)
_DOUBLED = INPUTS.block(_PHASES)
_TOP_BACK = INPUTS.block(_PHASES, _BACKS)
_PILE = INPUTS.block(_PILE_SIZES)
_LATER_ROUNDS = INPUTS.block(_ROUNDS)
_SPECIALS_LEFT = INPUTS.block(_SPECIALS, _SPECIALS)
_POT_WORTH, _POT_MAGNITUDE, _MEAN_CARD, _CARD_COUNT = (INPUTS.block() for _ in range(4))
_LEAD_IF_TAKEN = INPUTS.block(_BUCKETS)
_LEAD_IF_LOST = INPUTS.block(_BUCKETS)
_LEAD = INPUTS.block(_MOST_RIVALS, _BUCKETS)
_LEAD_SIZE = INPUTS.block(_MOST_RIVALS)
_RIVAL_SHAPE = INPUTS.block(_MOST_RIVALS, _SHAPES)
_RIVAL_ENTRY = INPUTS.block(_MOST_RIVALS, 2, 3)
_RIVALS_ENTRIES = INPUTS.block(_PHASES - 1, _SLOTS)
_RIVALS_USABLE = INPUTS.block(_PHASES, _SLOTS)
_RIVALS_OTHER = INPUTS.block(_SLOTS)

HEADS = Rows()
VALUE = HEADS.block()
_PASSES = HEADS.block(_PHASES)
_DEED = HEADS.block(_DEEDS, 2)
_CARD = HEADS.block(_DEEDS, _SLOTS)
_BEATEN, _TIED, _UNBEATEN, _DRAWS_PINCH, _HOLDS_PINCH, _HOLDS_WINNER = (
    HEADS.block(_DEEDS) for _ in range(6)
)
_FORCED_AFTER = HEADS.block(3)
_BONUS_CHANGE = HEADS.block()

POSITION = features_record(32 + 3 * MAX_BID_CARDS + 5 * _MOST_RIVALS)
MOVES = moves_record(_MOST_MOVES, 10)

_SURVEY = record(
    scale=np.float64,
    slots=(np.uint8, MAX_BID_CARDS),
    # By card: how many rivals are likely to hold it, and could or could not bid it in this round.
    usable=(np.float32, MAX_BID_CARDS),
    other=(np.float32, MAX_BID_CARDS),
    usable_cards=np.int64,
    ranks_once=np.int64,  # among the rivals' entries
    ranks_twice=np.int64,
    rivals=(np.int64, _MOST_RIVALS),
    standings=(np.int64, _MOST_RIVALS),
)


@inline
def _bucket(points: float) -> int:
    """However large the cards, one point ahead is not level."""
    size = _BUCKET_OF[int(min(abs(points) + 0.5, _MOST_POINTS))]
    size = max(size, points != 0)
    return _SIDE + (size if points > 0 else -size)


@inline
def _tens(points: float) -> float:
    return min(max(points * 0.1, -4.0), 4.0)


@inline
def _shape(rules: Record, cards: int) -> int:
    flies, maggots = count_bits(cards & rules.flies), count_bits(cards & rules.maggots)
    # A long suit of both loses some of each, so that it still shows which is longer.
    excess = max(min(max(flies, maggots) - _COUNTS + 1, min(flies, maggots) - 3), 0)
    return min(flies - excess, _COUNTS - 1) * _COUNTS + min(maggots - excess, _COUNTS - 1)


@inline
def _standing(view: Record, seat: int) -> int:
    return view.scores[seat] + bonus_for(view.rules, view.cards_left[seat])


@inline
def _take_survey(view: Record, survey: Record) -> None:
    rules = view.rules
    survey.scale = _TYPICAL_CARD * rules.full_pile.plain / max(rules.full_pile.magnitude, 1)
    step = (_HEIGHTS - 1) * one_over(rules.rank_count - 1)
    for card in range(MAX_BID_CARDS):
        height = np.int32(rules.ranks[card] * step + 0.5)
        survey.slots[card] = height + _HEIGHTS * (rules.maggots >> card & 1)
        survey.usable[card] = survey.other[card] = 0
    survey.usable_cards = survey.ranks_once = survey.ranks_twice = 0
    for rival in range(rules.players - 1):
        seat = rival + (rival >= view.seat)
        cards, entry = view.cards_left[seat], view.entries[seat]
        entering = view.phase == Phase.ENTRY
        usable = cards * can_enter(rules, cards) if entering else cards & species_of(rules, entry)
        held = np.float32(2 * one_over(max(count_bits(cards), 2)))
        for card in range(MAX_BID_CARDS):
            survey.usable[card] += held if usable >> card & 1 else np.float32(0)
            survey.other[card] += held if (cards ^ usable) >> card & 1 else np.float32(0)
        survey.usable_cards |= usable
        survey.ranks_twice |= survey.ranks_once & rules.rank_masks[entry]
        survey.ranks_once |= rules.rank_masks[entry]

        place, standing = rival, _standing(view, seat)
        while place and survey.standings[place - 1] < standing:
            survey.rivals[place] = survey.rivals[place - 1]
            survey.standings[place] = survey.standings[place - 1]
            place -= 1
        survey.rivals[place], survey.standings[place] = seat, standing


@inline
def _held_by_rivals(survey: Record, cards: int) -> float:
    held, rest = 0.0, cards & survey.usable_cards
    while rest:
        held += survey.usable[lowest_bit(rest)]
        rest &= rest - 1
    return held


@inline
def _share(held: float) -> float:
    """From 0 to 1: roughly, the chance that one of so many cards is there."""
    return held / (1.0 + held)


@inline
def _forced_taker(rules: Record, survey: Record, entry: int) -> int:
    rank = rules.rank_masks[entry]
    untied = (survey.ranks_once | rank) & ~(survey.ranks_twice | survey.ranks_once & rank)
    return _NOBODY if not untied else _WE if untied >> rules.ranks[entry] == 1 else _THEY


@inline
def _describe_rules(view: Record, scale: float, position: Record) -> None:
    rules, options = view.rules, _OPTIONS + view.phase * 16
    add(position, _PLAYERS + view.phase * _MOST_RIVALS + rules.players - 2, 1.0)
    add(position, options, 1.0 * (rules.second_double_cancels & (view.unseen.doubles > 0)))
    add(position, options + 1, 1.0 * rules.entry_is_mandatory)
    add(position, options + 2, 1.0 * rules.mismatch_carries)
    add(position, options + 3, 1.0 * rules.specials_on_draw)
    add(position, options + 4, 1.0 * rules.plays_short_round)
    # As departures from the rulebook's bonuses, which then cost nothing to read.
    for maggots, usual in enumerate((0, 5, 10)):
        add(position, _BONUSES + maggots, _tens(rules.bonus[2 - maggots, maggots] * scale - usual))


@inline
def _describe_pile(view: Record, scale: float, position: Record) -> None:
    phase, unseen, worth = as_int64(view.phase), view.unseen, pot_worth(view.pot) * scale
    add(position, _POT + phase * _BUCKETS + _bucket(worth), 1.0)
    add(position, _POT_WORTH, _tens(worth))
    add(position, _POT_MAGNITUDE, _tens(view.pot.magnitude * scale) * (unseen.doubles > 0))
    add(position, _DOUBLED + phase, 1.0 * view.pot.doubled)
    add(position, _TOP_BACK + phase * _BACKS + view.top_back, 1.0 * (view.top_back != 0))
    later_flips = max(unseen.plain - (Phase.PINCH.value - phase), 0)
    add(position, _PILE + min(later_flips, _PILE_SIZES - 1), 1.0)
    add(position, _LATER_ROUNDS + min((later_flips + 1) // FLIPS_IN_ROUND, _ROUNDS - 1), 1.0)
    doubles, toilets = min(unseen.doubles, _SPECIALS - 1), min(unseen.toilets, _SPECIALS - 1)
    add(position, _SPECIALS_LEFT + doubles * _SPECIALS + toilets, 1.0)
    add(position, _MEAN_CARD, _tens(5 * unseen.total * one_over(unseen.plain) * scale))


@inline
def _describe_cards(view: Record, survey: Record, position: Record) -> None:
    rules, phase, slots = view.rules, as_int64(view.phase), survey.slots
    cards, entry = view.cards_left[view.seat], view.entries[view.seat]
    for card in range(rules.bid_cards):
        slot = as_int64(slots[card])
        row = _HAND + phase * _SLOTS if view.hand >> card & 1 else _STOCK
        add(position, row + slot, 0.5 * ((cards >> card & 1) + (view.hand >> card & 1)))
        add(position, _RIVALS_USABLE + phase * _SLOTS + slot, np.float64(survey.usable[card]))
        add(position, _RIVALS_OTHER + slot, 0.5 * survey.other[card])
    low, high = slots[lowest_bit(view.hand)] // 2, slots[highest_bit(view.hand)] // 2
    add(position, _HAND_ENDS + (phase * _HEIGHTS + low) * _HEIGHTS + high, 1.0)
    add(position, _SHAPE + phase * _SHAPES + _shape(rules, cards), 1.0)
    add(position, _CARD_COUNT, 0.25 * max(count_bits(cards) - 8, 0))
    if phase == Phase.ENTRY.value:
        return
    add(position, _ENTRY + (phase - 1) * _SLOTS + slots[entry], 1.0)
    add(position, _FORCED + (phase - 1) * 3 + _forced_taker(rules, survey, entry), 1.0)
    matching = view.hand & species_of(rules, entry)
    if matching:
        best, row = lowest_bit(matching), _BEST_PINCH + (phase - 1) * 3
        add(position, row, 1.0)
        add(position, row + 1, 2 * _share(_held_by_rivals(survey, rules.lower_cards[best])))
        add(position, row + 2, 2 * _share(_held_by_rivals(survey, rules.equal_cards[best])))


@inline
def _describe_rivals(view: Record, survey: Record, position: Record) -> None:
    rules, standing, scale = view.rules, _standing(view, view.seat), survey.scale
    lead, worth = standing - survey.standings[0], pot_worth(view.pot)
    add(position, _LEAD_IF_TAKEN + _bucket((lead + worth) * scale), 1.0)
    add(position, _LEAD_IF_LOST + _bucket((lead - worth) * scale), 1.0)
    our_rank = rules.ranks[view.entries[view.seat]]
    for place in range(rules.players - 1):
        seat, gap = survey.rivals[place], (standing - survey.standings[place]) * scale
        add(position, _LEAD + place * _BUCKETS + _bucket(gap), 1.0)
        add(position, _LEAD_SIZE + place, _tens(gap))
        add(position, _RIVAL_SHAPE + place * _SHAPES + _shape(rules, view.cards_left[seat]), 1.0)
        entry = view.entries[seat]
        if entry != PASS:
            species, rank = rules.maggots >> entry & 1, rules.ranks[entry]
            height = as_int64(rank >= our_rank) + (rank > our_rank)
            add(position, _RIVAL_ENTRY + (place * 2 + species) * 3 + height, 1.0)
            add(position, _RIVALS_ENTRIES + (view.phase - 1) * _SLOTS + survey.slots[entry], 1.0)


@inline
def _describe_move(view: Record, survey: Record, card: int, move: Record) -> None:
    rules, cards, deed = view.rules, view.cards_left[view.seat], as_int64(view.phase)
    species = species_of(rules, card)
    if deed == _PINCH and species != species_of(rules, view.entries[view.seat]):
        deed = _MISMATCH
    add(move, _DEED + deed * 2 + (rules.maggots >> card & 1), 1.0)
    add(move, _CARD + deed * _SLOTS + survey.slots[card], 1.0)
    change = bonus_for(rules, cards & ~card_mask(card)) - bonus_for(rules, cards)
    add(move, _BONUS_CHANGE, _tens(change * survey.scale))
    beaten = _held_by_rivals(survey, rules.lower_cards[card])
    tied = _held_by_rivals(survey, rules.equal_cards[card])
    add(move, _BEATEN + deed, _share(beaten))
    add(move, _TIED + deed, _share(tied))
    add(move, _UNBEATEN + deed, 1.0 * (beaten == 0))
    if deed == _UPGRADE:
        add(move, _FORCED_AFTER + _forced_taker(rules, survey, card), 1.0)
    if deed <= _UPGRADE:
        stock, kept = cards & ~view.hand, view.hand & species & ~card_mask(card)
        add(move, _DRAWS_PINCH + deed, count_bits(stock & species) * one_over(count_bits(stock)))
        if kept:
            threat = _share(_held_by_rivals(survey, rules.lower_cards[lowest_bit(kept)]))
            add(move, _HOLDS_PINCH + deed, 1.0)
            add(move, _HOLDS_WINNER + deed, 1.0 - threat)


@subroutine
def describe(view: Record, position: Record, moves: Record) -> None:
    survey = local(_SURVEY)
    _take_survey(view, survey)
    position.count = moves.count = 0
    _describe_rules(view, survey.scale, position)
    _describe_pile(view, survey.scale, position)
    _describe_cards(view, survey, position)
    _describe_rivals(view, survey, position)
    legal = as_int64(view.legal)
    while legal:
        action, move = lowest_bit(legal), moves.features[moves.count]
        moves.actions[moves.count], move.count = action, 0
        if action == PASS:
            add(move, _PASSES + view.phase, 1.0)
        else:
            _describe_move(view, survey, action, move)
        moves.count += 1
        legal &= legal - 1
