"""The Unchibasami expert, who plays for the best chance of winning the game.

Each action is judged by who would then take the pot and by what the cards left are worth. A lead
becomes a chance of winning on an S-curve, which steepens as the pile runs out.

It serves lanes too, so what differs between games is chosen with `select`.
"""

import numpy as np

from kernels.compiler.intrinsics import (
    as_int64,
    count_bits,
    highest_bit,
    local_like,
    lowest_bit,
    record_at,
    select,
)
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.lane_records import lanes_of
from kernels.compiler.lanes import some
from kernels.compiler.records import SeatView, Weights
from kernels.core.outcomes import seat_count
from kernels.core.streams import take_back, uniform
from kernels.games.unchibasami.players.forecast import (
    CONTEST,
    POT_FORECAST,
    USUAL_FLIPS,
    allow_for_catch_up,
    bonus_in_reach,
    chances,
    count_in,
    forecast_pot,
    in_time,
    one_over,
    open_contest,
    power,
    round_flips,
    sizes_of,
)
from kernels.games.unchibasami.players.weights import WEIGHTS
from kernels.games.unchibasami.rules import (
    best_pinch,
    bonus_for,
    can_enter,
    card_mask,
    may_pass,
    species_of,
)
from kernels.games.unchibasami.state import PASS, USUAL_SIZES, Phase, Sizes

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
_OUTLOOKS = lanes_of("Outlook", _OUTLOOK)


@inline
def _size_up_rivals(
    view: SeatView, sizes: Sizes, weights: Weights, outlook: Record, entering: bool
) -> None:
    rules, pot = view.rules, outlook.pot
    best, all_usable = -(1 << 30), (0, 0, 0)
    matching = rivals = cards_of_rivals = once = twice = any_rivals = able = 0
    for rival in range(seat_count(rules.players) - 1):
        seat = rival + (rival >= view.seat)
        cards, entry = view.cards_left[seat], view.entries[seat]
        if entering:
            usable = cards * can_enter(rules, cards)
        else:
            usable = cards & species_of(rules, entry)
            rank = rules.rank_masks[entry]
            once, twice = once | rank, twice | once & rank
        all_usable = count_in(all_usable, usable, sizes)
        matching += count_bits(usable)
        rivals += usable != 0
        cards_of_rivals += count_bits(cards) * (usable != 0)
        any_rivals |= cards
        able += can_enter(rules, cards)
        best = max(best, view.scores[seat] + bonus_for(rules, cards))

    plays = weights.rival_pinch * pot.gain / (pot.gain + weights.rival_patience * pot.unit + 1e-9)
    ties = min(weights.rival_ties * one_over(rules.rank_count), 1.0)
    if entering:
        enters = 1.0 if rules.entry_is_mandatory else weights.rival_enters
        open_contest(outlook.entries, all_usable, rivals, enters, enters * ties, 1.0)
        plays *= weights.rival_reaches_pinch
    else:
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
    view: SeatView, sizes: Sizes, weights: Weights, outlook: Record, pinching: bool
) -> None:
    """Value our cards, by the bonus to come and the pots that they may yet fight for."""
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
    if some(count <= 3):
        fly = select(count <= 3, rules.bonus[max(flies - 1, 0), min(maggots, 2)], fly)
        maggot = select(count <= 3, rules.bonus[min(flies, 2), max(maggots - 1, 0)], maggot)
        keeping = select(count < 3, bonus_for(rules, cards), keeping)
        if rules.entry_is_mandatory:
            # Two of a species would have to enter, and so lose one.
            is_forced = (pot.later_rounds > 0.0) & (count == 3)
            fly = select(is_forced & (flies == 1), rules.bonus[0, 1], fly)
            maggot = select(is_forced & (flies == 0), rules.bonus[0, 1], maggot)

    later = outlook.later
    scarcity = min(max(3.0 * pot.later_rounds - (count - 2), 0.0), 1.0)
    outlook.keeping = weights.bonus_appetite * keeping + weights.card_worth * later * scarcity
    outlook.playing_fly = weights.bonus_appetite * fly
    outlook.playing_maggot = weights.bonus_appetite * maggot
    outlook.lowest_card = weights.lowest_card_worth * later
    outlook.low_card = weights.low_card_worth * later * one_over(rules.rank_count)


@inline
def _after_playing(
    view: SeatView, weights: Weights, outlook: Record, card: int, plays: bool
) -> tuple[float, bool]:
    """What our cards are then worth, and whether they can still enter a round."""
    rules = view.rules
    able = can_enter(rules, view.cards_left[view.seat] & ~card_mask(card))
    worth = weights.entry_right_worth * outlook.later * able
    if not plays:
        return worth + outlook.keeping, able
    worth += select(rules.flies & card_mask(card) != 0, outlook.playing_fly, outlook.playing_maggot)
    worth -= outlook.lowest_card * (outlook.rivals_cards & rules.better_pinches[card] == 0)
    return worth + outlook.low_card * (2 * rules.ranks[card] + 1 - rules.rank_count), able


@inline
def _edge(outlook: Record, points: float) -> float:
    """Our edge if we gain these points on the best rival: from -1, a sure loss, to 1."""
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
    return 1.0 * ours, 1.0 * ((untied != 0) & ~ours)


@inline
def _judge_pinch(
    view: SeatView, weights: Weights, outlook: Record, card: int, plays: bool
) -> float:
    rules, pot, entry = view.rules, outlook.pot, view.entries[view.seat]
    valid = (card_mask(card) & species_of(rules, entry)) != 0
    # Nobody is expected to pinch for a bad pot, so the contest is then quiet.
    quiet = outlook.pinches.quiet
    forced = 0.0 if rules.mismatch_carries and plays else quiet
    ours, theirs = _forced_auction(rules, outlook, entry)
    ours, theirs = ours * forced, theirs * forced + 1.0 - quiet
    cards, able = _after_playing(view, weights, outlook, card, plays)
    if plays:
        pinch_ours, pinch_theirs = _pinch(rules, outlook, card)
        ours, theirs = select(valid, pinch_ours, ours), select(valid, pinch_theirs, theirs)
        cards += pot.unit * select(valid, weights.pinch_bias, weights.mismatch_bias)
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
def _judge_bid(
    view: SeatView, weights: Weights, outlook: Record, card: int, plays: bool, entering: bool
) -> float:
    """Judge an entry or an upgrade, with the pinch that could follow it."""
    rules, pot, quiet = view.rules, outlook.pot, outlook.pinches.quiet
    entry = select(plays, card, view.entries[view.seat])
    cards = _after_playing(view, weights, outlook, card, plays)[0]
    if not entering:
        ours, theirs = _forced_auction(rules, outlook, entry)
        cards += weights.upgrade_bias * pot.unit * plays
    elif not plays:
        ours, theirs = 0.0, 1.0 - outlook.entries.quiet
    else:
        better, equal = rules.better_entries[card], rules.equal_cards[card]
        ours, spoiled = chances(outlook.entries, better, equal)
        theirs = 1.0 - ours - spoiled
        is_maggot = rules.maggots & card_mask(card) != 0
        cards += pot.unit * select(is_maggot, weights.maggot_entry_bias, weights.entry_bias)

    # Our share of the pot, less what we mind of the rivals'.
    forced_share = ours - outlook.denial * theirs
    share = quiet * forced_share - outlook.denial * (1.0 - quiet)
    if not entering or plays:
        species = species_of(rules, entry)
        held = view.hand & ~card_mask(card) & species
        stock = view.cards_left[view.seat] & ~view.hand
        draws_one = count_bits(stock & species) * one_over(count_bits(stock)) * plays
        # These are with the best pinch that we hold, and the best that we might draw.
        with_held = _gain_by_pinching(rules, outlook, held, share) * weights.held_pinch
        with_drawn = _gain_by_pinching(rules, outlook, stock & species, share)
        trust = weights.drawn_pinch if entering else weights.drawn_pinch_after_upgrade
        share += with_held + draws_one * trust * max(with_drawn - with_held, 0.0)
    stakes = outlook.pot.gain * share - weights.caution * pot.loss * forced_share
    return _edge(outlook, cards + stakes)


@inline
def _judge(
    view: SeatView, weights: Weights, outlook: Record, card: int, plays: bool, phase: int
) -> float:
    """The edge that this action gives. `plays` is whether it is a card, and not PASS."""
    if phase == Phase.PINCH.value:
        return _judge_pinch(view, weights, outlook, card, plays)
    return _judge_bid(view, weights, outlook, card, plays, phase == Phase.ENTRY.value)


@inline
def _choose_among_many(
    view: SeatView, weights: Weights, outlook: Record, stream: Record, passing: float, phase: int
) -> int:
    """Choose from a large hand.

    `card_mixing` sways which card is played, but not whether one is.
    """
    openness = 1.0 - passing * passing
    noise = weights.mixing * openness
    passing = passing + noise * uniform(stream) if may_pass(view) else -np.inf
    cards, best, best_appeal, playing = view.legal & view.hand, PASS, -np.inf, -np.inf
    while some(cards != 0):
        card, before, luck = lowest_bit(cards), stream.state, uniform(stream)
        take_back(stream, before, cards != 0)
        edge = _judge(view, weights, outlook, card, True, phase) + noise * luck
        edge = select(cards != 0, edge, -np.inf)
        appeal = edge + weights.card_mixing * openness * luck
        best, best_appeal = select(appeal > best_appeal, card, best), max(best_appeal, appeal)
        playing = max(edge, playing)
        cards &= cards - 1
    return select(passing >= playing, PASS, best)


@inline
def _choose(view: SeatView, sizes: Sizes, weights: Weights, stream: Record, phase: int) -> int:
    outlook = local_like(view, _OUTLOOK, _OUTLOOKS)
    entering, pinching = phase == Phase.ENTRY.value, phase == Phase.PINCH.value
    flips_due = sizes.upgrade_flips * entering + sizes.pinch_flips * (not pinching)
    forecast_pot(view, sizes, flips_due, weights.plain_appetite, outlook.pot)
    if sizes.catch_up:
        allow_for_catch_up(view, outlook.pot)
    _size_up_rivals(view, sizes, weights, outlook, entering)
    _value_cards(view, sizes, weights, outlook, pinching)
    passing = _judge(view, weights, outlook, PASS, False, phase)
    if sizes.hand > 2:
        return _choose_among_many(view, weights, outlook, stream, passing, phase)
    # Noise mixes close choices, so that a rival cannot read them.
    noise = weights.mixing * (1.0 - passing * passing)
    cards = view.legal & view.hand
    # Two cards are judged side by side, which is far quicker than in a loop.
    first, second = lowest_bit(cards) & 15, highest_bit(cards) & 15
    first_edge = second_edge = _judge(view, weights, outlook, first, True, phase)
    if some(second != first):
        second_edge = _judge(view, weights, outlook, second, True, phase)
    passing = passing + noise * uniform(stream) if may_pass(view) else -np.inf
    first_edge += noise * uniform(stream)
    second_edge += noise * uniform(stream)
    card = select(second_edge > first_edge, second, first)
    return select(passing >= max(first_edge, second_edge), PASS, card)


@subroutine
def expert_by_any_rules(view: SeatView, config: Record, player_state: Record) -> int:
    weights = record_at(config.parameters, WEIGHTS)
    return _choose(view, sizes_of(view.rules), weights, player_state.stream, as_int64(view.phase))


@subroutine
def expert(view: SeatView, config: Record, player_state: Record) -> int:
    weights, stream = record_at(config.parameters, WEIGHTS), player_state.stream
    if not view.rules.has_usual_sizes:
        return expert_by_any_rules(view, config, player_state)
    # With the sizes and the phase as constants, each call compiles to far quicker code.
    if view.phase == Phase.ENTRY:
        return _choose(view, USUAL_SIZES, weights, stream, Phase.ENTRY.value)
    if view.phase == Phase.UPGRADE:
        return _choose(view, USUAL_SIZES, weights, stream, Phase.UPGRADE.value)
    return _choose(view, USUAL_SIZES, weights, stream, Phase.PINCH.value)
