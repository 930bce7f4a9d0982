"""The Unchibasami expert, who plays for the best chance of winning the game.

Each action is judged by who would then take the pot and by what the cards left are worth. A lead
becomes a chance of winning on an S-curve, which steepens as the pile runs out.
"""

import numpy as np

from kernels.compiler.intrinsics import (
    as_int64,
    count_bits,
    highest_bit,
    local,
    lowest_bit,
    record_at,
)
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.outcomes import seat_count
from kernels.core.streams import uniform
from kernels.games.unchibasami.players.forecast import (
    CONTEST,
    POT_FORECAST,
    USUAL_FLIPS,
    allow_for_catch_up,
    bonus_in_reach,
    chances,
    forecast_pot,
    in_time,
    one_over,
    open_contest,
    power,
    round_flips,
    sizes_of,
)
from kernels.games.unchibasami.players.weights import WEIGHTS
from kernels.games.unchibasami.rules import best_pinch, bonus_for, can_enter, card_mask, species_of
from kernels.games.unchibasami.state import ANY_CARD, MAX_BID_CARDS, PASS, USUAL_SIZES, Phase, Sizes

_OUTLOOK = record(
    pot=POT_FORECAST,
    pinches=CONTEST,
    entries=CONTEST,
    ranks_once=np.int64,  # among the rivals' entries
    ranks_twice=np.int64,
    doubt=np.float64,  # the lead, in points, that is worth three wins in four
    lead=np.float64,  # over the best rival, before our own cards are counted
    denial=np.float64,  # what we lose for each point that a rival takes
    # What our cards are worth, in points, after each kind of action.
    keeping=np.float64,
    playing_fly=np.float64,
    playing_maggot=np.float64,
    low_card=np.float64,  # what each rank lower adds to a card that we keep
    lowest_card=np.float64,  # what it adds that no rival has a lower one
    later=np.float64,  # the size of the pots to come, which all these are in proportion to
    rivals_cards=np.int64,
    rivals_able=np.int64,  # to enter the next round, as their cards stand
)


@inline
def _size_up_rivals(
    view: Record, sizes: Sizes, weights: Record, outlook: Record, entering: bool
) -> None:
    rules, pot = view.rules, outlook.pot
    best = -(1 << 30)
    usable_cards = fifth_cards = rivals = cards_of_rivals = once = twice = any_rivals = able = 0
    for rival in range(seat_count(rules.players) - 1):
        seat = rival + (rival >= view.seat)
        cards, entry = view.cards_left[seat], view.entries[seat]
        if entering:
            usable = cards * can_enter(rules, cards)
        else:
            usable = cards & species_of(rules, entry)
            rank = rules.rank_masks[entry]
            once, twice = once | rank, twice | once & rank
        if sizes.has_fifth_rival:
            fifth_cards = usable_cards >> 3 * MAX_BID_CARDS & ANY_CARD
        usable_cards = usable_cards << MAX_BID_CARDS | usable
        rivals += usable != 0
        cards_of_rivals += count_bits(cards) * (usable != 0)
        any_rivals |= cards
        able += can_enter(rules, cards)
        best = max(best, view.scores[seat] + bonus_for(rules, cards))

    plays = weights.rival_pinch * pot.gain / (pot.gain + weights.rival_patience * pot.unit + 1e-9)
    ties = min(weights.rival_ties * one_over(rules.rank_count), 1.0)
    all_usable = usable_cards, fifth_cards
    if entering:
        enters = 1.0 if rules.entry_is_mandatory else weights.rival_enters
        open_contest(outlook.entries, all_usable, rivals, enters, enters * ties, 1.0)
        plays *= weights.rival_reaches_pinch
    else:
        matching = count_bits(usable_cards) + count_bits(fifth_cards)
        plays *= 1.0 - power(1.0 - matching * one_over(cards_of_rivals), sizes.hand)
    open_contest(
        outlook.pinches, all_usable, rivals, plays, plays * ties, weights.rival_pinches_low
    )
    outlook.ranks_once, outlook.ranks_twice = once, twice
    outlook.lead = view.scores[view.seat] - best - weights.rival_bonus * rules.bonus[0, 2]
    outlook.rivals_cards, outlook.rivals_able = any_rivals, able
    doubles = weights.double_to_come * min(view.unseen.doubles, 2) * (0.5 * sizes.double_factor)
    outlook.later = pot.unit * min(pot.later_rounds, 1.0) * (1.0 + doubles)
    outlook.later *= round_flips(sizes) * (1.0 / USUAL_FLIPS)
    outlook.doubt = weights.doubt_at_end * pot.unit
    outlook.doubt += weights.doubt_per_round * outlook.later * max(pot.later_rounds, 1.0)
    outlook.denial = weights.denial * one_over(max(rivals, 1))


@inline
def _value_cards(
    view: Record, sizes: Sizes, weights: Record, outlook: Record, pinching: bool
) -> None:
    """Cards are worth the bonus to come, and the pots that they may yet fight for."""
    rules, pot = view.rules, outlook.pot
    cards = view.cards_left[view.seat]
    stock = cards & ~view.hand
    count, flies = count_bits(cards), count_bits(cards & rules.flies)
    maggots = count - flies
    last_is_fly = count_bits(stock & rules.flies) * one_over(count_bits(stock))
    sheds = weights.shed_per_round * pot.later_rounds
    keeping_chance = in_time(weights, count, sheds)
    playing_chance = in_time(weights, count - 1, sheds + weights.shed_this_round * (not pinching))
    keeping = keeping_chance * bonus_in_reach(rules, sizes.hand, flies, maggots, last_is_fly)
    fly = playing_chance * bonus_in_reach(rules, sizes.hand, flies - 1, maggots, last_is_fly)
    maggot = playing_chance * bonus_in_reach(rules, sizes.hand, flies, maggots - 1, last_is_fly)
    if count <= 3:
        fly = rules.bonus[max(flies - 1, 0), min(maggots, 2)] + 0.0
        maggot = rules.bonus[min(flies, 2), max(maggots - 1, 0)] + 0.0
        keeping = keeping if count == 3 else bonus_for(rules, cards) + 0.0
        if rules.entry_is_mandatory and pot.later_rounds > 0.0:
            # Two of a species would have to enter, and so lose one.
            fly = rules.bonus[0, 1] + 0.0 if (flies, maggots) == (1, 2) else fly
            maggot = rules.bonus[0, 1] + 0.0 if (flies, maggots) == (0, 3) else maggot

    later = outlook.later
    scarcity = min(max(3.0 * pot.later_rounds - (count - 2), 0.0), 1.0)
    outlook.keeping = weights.bonus_appetite * keeping + weights.card_worth * later * scarcity
    outlook.playing_fly = weights.bonus_appetite * fly
    outlook.playing_maggot = weights.bonus_appetite * maggot
    outlook.lowest_card = weights.lowest_card_worth * later
    outlook.low_card = weights.low_card_worth * later * one_over(rules.rank_count)


@inline
def _after_playing(view: Record, weights: Record, outlook: Record, card: int) -> tuple[float, bool]:
    """What our cards are then worth, and whether they can still enter a round."""
    rules = view.rules
    able = can_enter(rules, view.cards_left[view.seat] & ~card_mask(card))
    worth = weights.entry_right_worth * outlook.later * able
    if card == PASS:
        return worth + outlook.keeping, able
    worth += outlook.playing_fly if rules.flies >> card & 1 else outlook.playing_maggot
    worth -= outlook.lowest_card * (outlook.rivals_cards & rules.better_pinches[card] == 0)
    return worth + outlook.low_card * (2 * rules.ranks[card] + 1 - rules.rank_count), able


@inline
def _edge(outlook: Record, points: float) -> float:
    """From -1 for a sure loss to 1 for a sure win, if we gain these points on the best rival."""
    lead = outlook.lead + points
    return lead / (outlook.doubt + abs(lead))


@inline
def _pinch(rules: Record, outlook: Record, card: int) -> tuple[float, float]:
    """The chances that we take the pot with this pinch, and that a rival does."""
    ours, spoiled = chances(outlook.pinches, rules.better_pinches[card], rules.equal_cards[card])
    return ours, 1.0 - ours - spoiled


@inline
def _forced_auction(rules: Record, outlook: Record, entry: int) -> tuple[float, float]:
    """Whether we or a rival would take the pot, with the rivals' entries as they stand."""
    rank = 1 << rules.ranks[entry]
    untied = (outlook.ranks_once | rank) & ~(outlook.ranks_twice | outlook.ranks_once & rank)
    ours = untied & (rank | rules.better_entry_ranks[entry]) == rank
    return 1.0 * ours, 1.0 * ((untied != 0) & (not ours))


@inline
def _judge_pinch(view: Record, weights: Record, outlook: Record, card: int) -> float:
    rules, pot, entry = view.rules, outlook.pot, view.entries[view.seat]
    valid = (card_mask(card) & species_of(rules, entry)) != 0
    # Nobody is expected to pinch for a bad pot, so the contest is then quiet.
    quiet = outlook.pinches.quiet
    forced = 0.0 if rules.mismatch_carries and card != PASS else quiet
    ours, theirs = _forced_auction(rules, outlook, entry)
    ours, theirs = ours * forced, theirs * forced + 1.0 - quiet
    cards, able = _after_playing(view, weights, outlook, card)
    if card != PASS:
        pinch_ours, pinch_theirs = _pinch(rules, outlook, card)
        ours, theirs = pinch_ours if valid else ours, pinch_theirs if valid else theirs
        cards += pot.unit * (weights.pinch_bias if valid else weights.mismatch_bias)
    worth = pot.gain - pot.loss
    # A pot that stays is fought over again, by whoever can still enter.
    contenders = (able + outlook.rivals_able) * (pot.later_rounds > 0.0)
    next_share = (able - outlook.denial * outlook.rivals_able) * one_over(contenders)
    stays = _edge(outlook, cards + weights.carry_over * pot.gain * next_share)
    taken, lost = _edge(outlook, cards + worth), _edge(outlook, cards - outlook.denial * worth)
    return stays + ours * (taken - stays) + theirs * (lost - stays)


@inline
def _gain_by_pinching(rules: Record, outlook: Record, cards: int, share: float) -> float:
    ours, theirs = _pinch(rules, outlook, best_pinch(rules, cards))
    return max(ours - outlook.denial * theirs - share, 0.0) * (cards != 0)


@inline
def _judge_bid(view: Record, weights: Record, outlook: Record, card: int, entering: bool) -> float:
    """Judge an entry or an upgrade, with the pinch that could follow it."""
    rules, pot, quiet = view.rules, outlook.pot, outlook.pinches.quiet
    entry = as_int64(view.entries[view.seat]) if card == PASS else card
    cards = _after_playing(view, weights, outlook, card)[0]
    if not entering:
        ours, theirs = _forced_auction(rules, outlook, entry)
        cards += weights.upgrade_bias * pot.unit * (card != PASS)
    elif card == PASS:
        ours, theirs = 0.0, 1.0 - outlook.entries.quiet
    else:
        better, equal = rules.better_entries[card], rules.equal_cards[card]
        ours, spoiled = chances(outlook.entries, better, equal)
        theirs = 1.0 - ours - spoiled
        is_maggot = rules.maggots >> card & 1
        cards += pot.unit * (weights.maggot_entry_bias if is_maggot else weights.entry_bias)

    # Our share of the pot, less what we mind of the rivals'.
    forced_share = ours - outlook.denial * theirs
    share = quiet * forced_share - outlook.denial * (1.0 - quiet)
    if not entering or card != PASS:
        species = species_of(rules, entry)
        held = view.hand & ~card_mask(card) & species
        stock = view.cards_left[view.seat] & ~view.hand
        draws_one = count_bits(stock & species) * one_over(count_bits(stock)) * (card != PASS)
        # These are with the best pinch that we hold, and the best that we might draw.
        with_held = _gain_by_pinching(rules, outlook, held, share) * weights.held_pinch
        with_drawn = _gain_by_pinching(rules, outlook, stock & species, share)
        trust = weights.drawn_pinch if entering else weights.drawn_pinch_after_upgrade
        share += with_held + draws_one * trust * max(with_drawn - with_held, 0.0)
    stakes = outlook.pot.gain * share - weights.caution * pot.loss * forced_share
    return _edge(outlook, cards + stakes)


@inline
def _judge(view: Record, weights: Record, outlook: Record, card: int, phase: int) -> float:
    if phase == Phase.PINCH.value:
        return _judge_pinch(view, weights, outlook, card)
    return _judge_bid(view, weights, outlook, card, phase == Phase.ENTRY.value)


@inline
def _choose_among_many(
    view: Record, weights: Record, outlook: Record, stream: Record, passing: float, phase: int
) -> int:
    """For a large hand. `card_mixing` sways which card is played, but not whether one is."""
    openness = 1.0 - passing * passing
    noise = weights.mixing * openness
    passing = passing + noise * uniform(stream) if view.legal >> PASS else -np.inf
    cards, best, best_appeal, playing = as_int64(view.legal & view.hand), PASS, -np.inf, -np.inf
    while cards:
        card, luck = lowest_bit(cards), uniform(stream)
        edge = _judge(view, weights, outlook, card, phase) + noise * luck
        appeal = edge + weights.card_mixing * openness * luck
        if appeal > best_appeal:
            best, best_appeal = card, appeal
        playing = max(edge, playing)
        cards &= cards - 1
    return PASS if passing >= playing else best


@inline
def _choose(view: Record, sizes: Sizes, weights: Record, stream: Record, phase: int) -> int:
    outlook = local(_OUTLOOK)
    entering, pinching = phase == Phase.ENTRY.value, phase == Phase.PINCH.value
    flips_due = sizes.upgrade_flips * entering + sizes.pinch_flips * (not pinching)
    forecast_pot(view, sizes, flips_due, weights.plain_appetite, outlook.pot)
    if sizes.catch_up:
        allow_for_catch_up(view, outlook.pot)
    _size_up_rivals(view, sizes, weights, outlook, entering)
    _value_cards(view, sizes, weights, outlook, pinching)
    passing = _judge(view, weights, outlook, PASS, phase)
    if sizes.hand > 2:
        return _choose_among_many(view, weights, outlook, stream, passing, phase)
    # Noise mixes close choices, so that a rival cannot read them.
    noise = weights.mixing * (1.0 - passing * passing)
    cards = as_int64(view.legal & view.hand)
    # Two cards are judged side by side, which is far quicker than in a loop.
    first, second = lowest_bit(cards) & 15, highest_bit(cards) & 15
    first_edge = second_edge = _judge(view, weights, outlook, first, phase)
    if second != first:
        second_edge = _judge(view, weights, outlook, second, phase)
    passing = passing + noise * uniform(stream) if view.legal >> PASS else -np.inf
    first_edge += noise * uniform(stream)
    second_edge += noise * uniform(stream)
    card = second if second_edge > first_edge else first
    return PASS if passing >= max(first_edge, second_edge) else card


@subroutine
def _choose_by_any_rules(view: Record, weights: Record, stream: Record) -> int:
    return _choose(view, sizes_of(view.rules), weights, stream, as_int64(view.phase))


@subroutine
def expert(view: Record, config: Record, player_state: Record) -> int:
    weights, stream = record_at(config.parameters, WEIGHTS), player_state.stream
    if not view.rules.has_usual_sizes:
        return _choose_by_any_rules(view, weights, stream)
    # With the sizes and the phase as constants, each call compiles to far quicker code.
    if view.phase == Phase.ENTRY:
        return _choose(view, USUAL_SIZES, weights, stream, Phase.ENTRY.value)
    if view.phase == Phase.UPGRADE:
        return _choose(view, USUAL_SIZES, weights, stream, Phase.UPGRADE.value)
    return _choose(view, USUAL_SIZES, weights, stream, Phase.PINCH.value)
