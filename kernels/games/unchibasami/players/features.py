"""What Unchibasami's network is told about a position, and about each move in it.

Everything is put in terms that mean the same with any deck:

    points      in typical poop cards, and then in buckets that widen away from 0
    bid cards   by species, and by where their rank stands among the deck's: a *slot*
    rivals      in order of their standing, the leader first
    moves       by what they do, and by how many of the rivals' cards beat or tie them
    the pile    in rounds to come, whatever the flips in a round

A change to the rows, or to what one means, needs a new LAYOUT. All of this serves lanes too.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from kernels.compiler.intrinsics import as_int64, count_bits, local_like, lowest_bit, select
from kernels.compiler.jit import Record, inline, inline_by_type, record
from kernels.compiler.lane_records import lanes_of
from kernels.compiler.lanes import INT, as_float32, as_float64, as_short, has_lanes, some
from kernels.compiler.records import SeatView
from kernels.compiler.vectors import in_lanes, load, store
from kernels.core.lane_rows import pick
from kernels.core.records import MAX_PLAYERS
from kernels.games.unchibasami.players.forecast import (
    USUAL_FLIPS,
    cards_for_a_round,
    catch_up_gain,
    gap_to_last,
    one_over,
)
from kernels.games.unchibasami.rules import (
    best_pinch,
    bonus_for,
    can_enter,
    card_mask,
    may_pass,
    pot_worth,
    species_of,
)
from kernels.games.unchibasami.state import HEIGHTS, MAX_BID_CARDS, MAX_HAND, PASS, Back, Phase
from kernels.learning.actor_critic import moves_record
from kernels.learning.features import Rows, add, add_if_any, begin, features_record

LAYOUT = "unchibasami-2"

_PHASES, _MOST_RIVALS, _MOST_MOVES = len(Phase), MAX_PLAYERS - 1, MAX_HAND + 1
_TYPICAL_CARD = 2.6  # The built-in deck's, so that its points are not scaled at all.
_BUCKET_STARTS = (1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 15, 19, 23, 28, 35, 50)
_SIDE, _MOST_POINTS = len(_BUCKET_STARTS), _BUCKET_STARTS[-1]
_BUCKET_OF = np.searchsorted(_BUCKET_STARTS, np.arange(_MOST_POINTS + 1), side="right")
_BUCKETS = 2 * _SIDE + 1
_SLOTS = 2 * HEIGHTS
_COUNTS = 6  # of one species, the last for that many or more
_SHAPES = _COUNTS * _COUNTS
_PILE_SIZES, _ROUNDS, _SPECIALS, _BACKS = 32, 8, 4, len(Back)
_NOBODY, _WE, _THEY = range(3)  # who would take a forced auction
_ENTER, _UPGRADE, _PINCH, _MISMATCH = range(4)
_DEEDS = 4
_TAKEN, _LOST, _STAYS = range(3)  # what becomes of the pot
_STAGES = 3  # the last round, the one before, and any other

INPUTS = Rows()
_BANK, BANKS = INPUTS.block(_PHASES, _STAGES), _PHASES * _STAGES
_PLAYERS = INPUTS.block(_PHASES, _MOST_RIVALS)
_OPTIONS = INPUTS.block(_PHASES, 16)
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
_MANY_ROUNDS = INPUTS.block()
_GAP_TO_LAST = INPUTS.block(_BUCKETS)
_CATCH_UP = INPUTS.block(_STAGES, 3)
_OUTLOOK = INPUTS.block(_PHASES, _STAGES, 3)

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
_OUTLOOK_CHANGE = HEADS.block(_DEEDS, 3)
_AT_STAKE = HEADS.block(2)

POSITION = features_record(56 + 3 * MAX_BID_CARDS + 5 * _MOST_RIVALS)
MOVES = moves_record(_MOST_MOVES, 15)

_SURVEY = record(
    scale=np.float64,
    # By card: how many rivals are likely to hold it, and could or could not bid it in this round.
    usable=(np.float32, MAX_BID_CARDS),
    other=(np.float32, MAX_BID_CARDS),
    # By rank: how many usable cards the rivals are likely to hold of it, and of the better ones.
    tying=(np.float64, MAX_BID_CARDS),
    beating=(np.float64, MAX_BID_CARDS),
    ranks_once=np.int64,  # among the rivals' entries
    ranks_twice=np.int64,
    rivals=(np.int64, _MOST_RIVALS),  # as `_rival_at` reads them
    progress=np.int64,  # the flips after this round, as if rounds were of the usual length
    stage=np.int64,
    doubt=np.float64,  # the lead that is worth three wins in four
    # By what becomes of the pot: what the catch-up brings us, and our lead then.
    gifts=(np.float64, 3),
    leads=(np.float64, 3),
    outlooks=(np.float64, 3),
)
_SURVEYS = lanes_of("Survey", _SURVEY, rivals=(INT, _MOST_RIVALS))


@inline_by_type
def _starts_reached(size: Any) -> Callable[[int], int]:
    """How many buckets start at this size or below."""

    def count(size: int) -> int:
        reached = 0
        for start in _BUCKET_STARTS:
            reached += size >= start
        return reached

    return count if has_lanes(size) else lambda size: _BUCKET_OF[np.uint32(size)]


@inline_by_type
def _add_to_cards(by_card: Any, count: Any, cards: Any, amount: Any) -> Callable[..., None]:
    """Add the amount for each card of the set, which is out of `count` cards."""

    def one_by_one(by_card: Any, count: int, cards: int, amount: float) -> None:
        for card in range(count):
            by_card[card] += select(cards & 1 << card != 0, amount, 0.0)

    def all_at_once(by_card: Any, count: int, cards: int, amount: float) -> None:
        store(by_card, load(by_card, MAX_BID_CARDS) + in_lanes(cards, amount, MAX_BID_CARDS))

    return one_by_one if has_lanes(cards) else all_at_once


@inline
def _bucket(points: float) -> int:
    """The bucket that these points fall in.

    However large the cards, one point ahead is not level.
    """
    size = _starts_reached(as_short(min(abs(points) + 0.5, _MOST_POINTS)))
    size = max(size, points != 0)
    return _SIDE + select(points > 0, size, -size)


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
def _standing(view: SeatView, seat: int) -> int:
    return view.scores[seat] + bonus_for(view.rules, view.cards_left[seat])


@inline
def _take_survey(view: SeatView, survey: Record) -> None:
    rules = view.rules
    survey.scale = _TYPICAL_CARD * rules.full_pile.plain / max(rules.full_pile.magnitude, 1)
    for card in range(MAX_BID_CARDS):
        survey.usable[card] = survey.other[card] = as_float32(0)
    survey.ranks_once = survey.ranks_twice = 0
    for rival in range(rules.players - 1):
        seat = rival + (rival >= view.seat)
        cards, entry = view.cards_left[seat], view.entries[seat]
        entering = view.phase == Phase.ENTRY
        usable = cards * can_enter(rules, cards) if entering else cards & species_of(rules, entry)
        held = as_float32(rules.hand_size * one_over(max(count_bits(cards), rules.hand_size)))
        _add_to_cards(survey.usable, rules.bid_cards, usable, held)
        _add_to_cards(survey.other, rules.bid_cards, cards ^ usable, held)
        survey.ranks_twice |= survey.ranks_once & rules.rank_masks[entry]
        survey.ranks_once |= rules.rank_masks[entry]

        # Sorted by swaps with no branch. Of two that are level, the earlier seat goes first.
        key = _standing(view, seat) << 3 | 7 - seat
        for place in range(rival):
            survey.rivals[place], key = (
                max(survey.rivals[place], key),
                min(survey.rivals[place], key),
            )
        survey.rivals[rival] = key
    better = 0.0
    for rank in range(rules.rank_count):
        tying, cards = 0.0, as_int64(rules.cards_of_rank[rank])
        while cards:
            tying += as_float64(survey.usable[lowest_bit(cards) & 15])
            cards &= cards - 1
        survey.tying[rank], survey.beating[rank] = tying, better
        better += tying


@inline
def _rival_at(survey: Record, place: int) -> tuple[int, int]:
    """The seat and the standing of the rival in this place, the leader first."""
    return 7 - as_short(survey.rivals[place] & 7), survey.rivals[place] >> 3


@inline
def _outlook(survey: Record, lead: float) -> float:
    """What a lead promises, from -1 for a sure loss to 1 for a sure win."""
    return lead / (survey.doubt + abs(lead))


@inline
def _look_ahead(view: SeatView, survey: Record) -> None:
    rules, worth = view.rules, pot_worth(view)
    flips_due = rules.flips_to_come[view.phase]
    # A round is bid for if a card is left after its first flips.
    flips = max(view.unseen.plain - flips_due, 0) + rules.flips_to_come[0] - 1
    usual_flips = as_short((flips * USUAL_FLIPS + 0.5) * one_over(rules.round_flips))
    survey.progress = max(usual_flips - 1, 0)
    rounds = (survey.progress + 1) // USUAL_FLIPS
    is_last = view.pile_left - flips_due < cards_for_a_round(rules)
    survey.stage = select(is_last, 0, min(max(rounds, 1), _STAGES - 1))
    survey.doubt = (0.25 + 1.5 * flips_due + 5.0 * survey.stage) / survey.scale

    gifts, lead = survey.gifts, _standing(view, view.seat) - _rival_at(survey, 0)[1]
    gifts[_TAKEN] = gifts[_LOST] = gifts[_STAYS] = 0.0
    if rules.catch_up:
        gap = gap_to_last(view)
        gifts[_TAKEN], gifts[_STAYS] = catch_up_gain(rules, gap + worth), catch_up_gain(rules, gap)
        gifts[_LOST] = catch_up_gain(rules, gap - worth * (rules.players == 2))
    for fate, sign in enumerate((1, -1, 0)):
        survey.leads[fate] = lead + sign * worth + gifts[fate]
        survey.outlooks[fate] = _outlook(survey, survey.leads[fate])


@inline
def _share(held: float) -> float:
    """From 0 to 1: roughly, the chance that one of so many cards is there."""
    return held / (1.0 + held)


@inline
def _forced_taker(rules: Record, survey: Record, entry: int) -> int:
    rank = rules.rank_masks[entry]
    untied = (survey.ranks_once | rank) & ~(survey.ranks_twice | survey.ranks_once & rank)
    is_ours = untied & (rank | rules.better_entry_ranks[entry]) == rank
    return select(untied == 0, _NOBODY, select(is_ours, _WE, _THEY))


@inline
def _describe_rules(view: SeatView, scale: float, position: Record) -> None:
    rules, options = view.rules, _OPTIONS + view.phase * 16
    add(position, _PLAYERS + view.phase * _MOST_RIVALS + rules.players - 2, 1.0)
    add_if_any(position, options, 1.0 * (rules.second_double_cancels & (view.unseen.doubles > 0)))
    add_if_any(position, options + 1, 1.0 * rules.entry_is_mandatory)
    add_if_any(position, options + 2, 1.0 * rules.mismatch_carries)
    add_if_any(position, options + 3, 1.0 * rules.specials_on_draw)
    add_if_any(position, options + 4, 1.0 * rules.plays_short_round)
    add_if_any(position, options + 5, 1.0 * rules.forced_like_pinch)
    add_if_any(position, options + 6, 1.0 * (not rules.may_upgrade))
    # The rest are departures from the rulebook's numbers, which then cost nothing to read.
    if not rules.has_usual_sizes:
        add_if_any(position, options + 6 + rules.hand_size, 1.0 * (rules.hand_size != 2))
        add_if_any(
            position, options + 11, 0.5 * (rules.double_factor - 2) * (view.unseen.doubles > 0)
        )
        usual_to_come = Phase.PINCH.value - view.phase
        add_if_any(position, options + 12, 0.5 * (rules.flips_to_come[view.phase] - usual_to_come))
        add_if_any(
            position, options + 13, 1.0 * (usual_to_come and not rules.flips_to_come[view.phase])
        )
        add_if_any(position, options + 14, 0.25 * (rules.round_flips - USUAL_FLIPS))
        add_if_any(position, options + 15, 2 * _share(_tens(rules.catch_up * scale)))
    for maggots, usual in enumerate((0, 5, 10)):
        add_if_any(
            position, _BONUSES + maggots, _tens(rules.bonus[2 - maggots, maggots] * scale - usual)
        )


@inline
def _describe_pile(view: SeatView, survey: Record, position: Record) -> None:
    phase, unseen, scale = as_int64(view.phase), view.unseen, survey.scale
    worth, rounds = pot_worth(view) * scale, (survey.progress + 1) // USUAL_FLIPS
    add(position, _POT + phase * _BUCKETS + _bucket(worth), 1.0)
    add(position, _POT_WORTH, _tens(worth))
    add(position, _POT_MAGNITUDE, _tens(view.pot.magnitude * scale) * (unseen.doubles > 0))
    add(position, _DOUBLED + phase, 1.0 * view.pot.doubled)
    add_if_any(position, _TOP_BACK + phase * _BACKS + view.top_back, 1.0 * (view.top_back != 0))
    add(position, _PILE + min(survey.progress, _PILE_SIZES - 1), 1.0)
    add(position, _LATER_ROUNDS + min(rounds, _ROUNDS - 1), 1.0)
    add_if_any(position, _MANY_ROUNDS, min(0.1 * max(rounds - _ROUNDS + 1, 0), 2.0))
    doubles, toilets = min(unseen.doubles, _SPECIALS - 1), min(unseen.toilets, _SPECIALS - 1)
    add(position, _SPECIALS_LEFT + doubles * _SPECIALS + toilets, 1.0)
    add(position, _MEAN_CARD, _tens(5 * unseen.total * one_over(unseen.plain) * scale))


@inline
def _describe_cards(view: SeatView, survey: Record, position: Record) -> None:
    rules, phase, slots = view.rules, as_int64(view.phase), view.rules.slots
    cards, entry = view.cards_left[view.seat], view.entries[view.seat]
    for card in range(rules.bid_cards):
        slot = as_int64(slots[card])
        row = select(view.hand >> card & 1 != 0, _HAND + phase * _SLOTS, _STOCK)
        add(position, row + slot, 0.5 * ((cards >> card & 1) + (view.hand >> card & 1)))
        add(position, _RIVALS_USABLE + phase * _SLOTS + slot, survey.usable[card])
        add(position, _RIVALS_OTHER + slot, 0.5 * survey.other[card])
    low, high, rest = HEIGHTS, 0, view.hand
    while some(rest != 0):
        pair = as_short(slots[lowest_bit(rest)]) // 2
        low, high, rest = select(rest != 0, min(low, pair), low), max(high, pair), rest & rest - 1
    add(position, _HAND_ENDS + (phase * HEIGHTS + low) * HEIGHTS + high, 1.0)
    add(position, _SHAPE + phase * _SHAPES + _shape(rules, cards), 1.0)
    add_if_any(position, _CARD_COUNT, 0.25 * max(count_bits(cards) - 8, 0))
    if phase == Phase.ENTRY.value:
        return
    add(position, _ENTRY + (phase - 1) * _SLOTS + slots[entry], 1.0)
    add(position, _FORCED + (phase - 1) * 3 + _forced_taker(rules, survey, entry), 1.0)
    matching = view.hand & species_of(rules, entry)
    rank, row = rules.ranks[best_pinch(rules, matching)], _BEST_PINCH + (phase - 1) * 3
    has_pinch = 1.0 * (matching != 0)
    add(position, row, has_pinch)
    add(position, row + 1, 2 * has_pinch * _share(pick(survey.beating, rules.rank_count, rank)))
    add(position, row + 2, 2 * has_pinch * _share(pick(survey.tying, rules.rank_count, rank)))


@inline
def _describe_rivals(view: SeatView, survey: Record, position: Record) -> None:
    rules, standing, scale = view.rules, _standing(view, view.seat), survey.scale
    add(position, _LEAD_IF_TAKEN + _bucket(survey.leads[_TAKEN] * scale), 1.0)
    add(position, _LEAD_IF_LOST + _bucket(survey.leads[_LOST] * scale), 1.0)
    for fate in range(3):
        row = _OUTLOOK + (view.phase * _STAGES + survey.stage) * 3 + fate
        add(position, row, survey.outlooks[fate])
    if rules.catch_up:
        weight = 2 * _share(_tens(rules.catch_up * scale))
        add(position, _GAP_TO_LAST + _bucket(gap_to_last(view) * scale), weight)
        for fate in range(3):
            add(position, _CATCH_UP + survey.stage * 3 + fate, _tens(survey.gifts[fate] * scale))
    our_rank = rules.ranks[view.entries[view.seat]]
    for place in range(rules.players - 1):
        seat, their_standing = _rival_at(survey, place)
        gap = (standing - their_standing) * scale
        add(position, _LEAD + place * _BUCKETS + _bucket(gap), 1.0)
        add(position, _LEAD_SIZE + place, _tens(gap))
        add(position, _RIVAL_SHAPE + place * _SHAPES + _shape(rules, view.cards_left[seat]), 1.0)
        if view.phase != Phase.ENTRY:
            entry = view.entries[seat]
            species, rank = rules.maggots & card_mask(entry) != 0, rules.ranks[entry]
            height, entered = as_short(rank >= our_rank) + (rank > our_rank), 1.0 * (entry != PASS)
            add(position, _RIVAL_ENTRY + (place * 2 + species) * 3 + height, entered)
            add(position, _RIVALS_ENTRIES + (view.phase - 1) * _SLOTS + rules.slots[entry], entered)


@inline
def _describe_move(view: SeatView, survey: Record, card: int, move: Record) -> None:
    rules, cards, deed = view.rules, view.cards_left[view.seat], as_int64(view.phase)
    species = species_of(rules, card)
    if view.phase == Phase.PINCH:
        deed = select(species == species_of(rules, view.entries[view.seat]), _PINCH, _MISMATCH)
    begin(move, _DEED + deed * 2 + (rules.maggots & card_mask(card) != 0))
    add(move, _CARD + deed * _SLOTS + rules.slots[card], 1.0)
    change = bonus_for(rules, cards & ~card_mask(card)) - bonus_for(rules, cards)
    add(move, _BONUS_CHANGE, _tens(change * survey.scale))
    beaten = pick(survey.beating, rules.rank_count, rules.ranks[card])
    tied = pick(survey.tying, rules.rank_count, rules.ranks[card])
    add(move, _BEATEN + deed, _share(beaten))
    add(move, _TIED + deed, _share(tied))
    add(move, _UNBEATEN + deed, 1.0 * (beaten == 0))
    if some(change != 0):
        for fate in range(3):
            shift = _outlook(survey, survey.leads[fate] + change) - survey.outlooks[fate]
            add(move, _OUTLOOK_CHANGE + deed * 3 + fate, shift)
    if view.phase == Phase.PINCH:
        is_valid = 1.0 * (deed == _PINCH)
        taken = _outlook(survey, survey.leads[_TAKEN] + change)
        lost = _outlook(survey, survey.leads[_LOST] + change)
        stays = _outlook(survey, survey.leads[_STAYS] + change)
        add(move, _AT_STAKE, (1.0 - _share(beaten + tied)) * (taken - lost) * is_valid)
        add(move, _AT_STAKE + 1, _share(tied) * (taken - stays) * is_valid)
    if view.phase == Phase.UPGRADE:
        add(move, _FORCED_AFTER + _forced_taker(rules, survey, card), 1.0)
    if view.phase != Phase.PINCH:
        stock, kept = cards & ~view.hand, view.hand & species & ~card_mask(card)
        add(move, _DRAWS_PINCH + deed, count_bits(stock & species) * one_over(count_bits(stock)))
        rank, holds = rules.ranks[best_pinch(rules, kept)], 1.0 * (kept != 0)
        threat = _share(pick(survey.beating, rules.rank_count, rank))
        add(move, _HOLDS_PINCH + deed, holds)
        add(move, _HOLDS_WINNER + deed, holds * (1.0 - threat))


@inline
def describe(view: SeatView, position: Record, moves: Record) -> None:
    survey = local_like(view, _SURVEY, _SURVEYS)
    _take_survey(view, survey)
    _look_ahead(view, survey)
    begin(position, _BANK + view.phase * _STAGES + survey.stage)
    _describe_rules(view, survey.scale, position)
    _describe_pile(view, survey, position)
    _describe_cards(view, survey, position)
    _describe_rivals(view, survey, position)
    cards, count = view.legal & view.hand, 0
    while some(cards != 0):  # In lanes, those that have run out of cards get PASS.
        moves.actions[count] = card = lowest_bit(cards)
        _describe_move(view, survey, card, moves.features[count])
        cards, count = cards & cards - 1, count + 1
    moves.actions[count], moves.count = PASS, count + may_pass(view)
    begin(moves.features[count], _PASSES + view.phase)
