"""What an Unchibasami expert expects of the pile, of the rivals' bids and of the end bonus.

Only +, -, *, / and square roots are used, so that every machine makes the same choices. All of
it serves lanes too, so what differs between games is chosen with `select`, and not with `if`.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from kernels.compiler.intrinsics import count_bits, select
from kernels.compiler.jit import Record, inline, inline_by_type, record
from kernels.compiler.lanes import has_lanes
from kernels.compiler.records import SeatView, Weights
from kernels.games.unchibasami.rules import pot_worth
from kernels.games.unchibasami.state import ANY_CARD, MAX_BID_CARDS, Back, Sizes

USUAL_FLIPS = 5  # in a round
_ONE_OVER = np.array([0.0] + [1 / count for count in range(1, 256)])
# Multiplying by this repeats a set of cards once for each of the four rivals that 64 bits hold.
_EVERY_RIVAL = sum(1 << rival * MAX_BID_CARDS for rival in range(4))

# The pot at the end of this round is good, bad or flushed.
POT_FORECAST = record(
    gain=np.float64,  # the expected worth of a good pot, counting the other cases as 0
    loss=np.float64,  # the same for a bad pot, as a positive number
    later_rounds=np.float64,
    unit=np.float64,  # the size of a typical poop card, in which the weights measure points
)

# One sealed contest. The rivals are treated as alike, which is exact where there is one.
CONTEST = record(
    cards=(np.int64, 3),  # what they might play, from `count_in`
    rivals=np.int64,
    per_card=np.float64,  # the chance that a given rival plays a given one of all these cards
    beats=np.float64,  # that a better number is not lost in a tie between rivals
    quiet=np.float64,  # that all pass
)


@inline
def sizes_of(rules: Record) -> Sizes:
    flips = rules.flips
    return Sizes(
        rules.hand_size,
        flips[0],
        flips[1],
        flips[2],
        rules.double_factor,
        rules.catch_up,
        rules.players > 5,
    )


@inline
def round_flips(sizes: Sizes) -> int:
    return sizes.entry_flips + sizes.upgrade_flips + sizes.pinch_flips


@inline_by_type
def one_over(count: Any) -> Callable[[int], float]:
    """1 / count, and 0 for 0. For a single number, the table is quicker than dividing."""
    if has_lanes(count):
        return lambda count: select(count != 0, 1.0 / count, 0.0)
    return lambda count: _ONE_OVER[count & 0xFF]


@inline
def power(base: float, exponent: int) -> float:
    """The base to an exponent from 0 to 5."""
    square = base * base
    even_part = select(exponent & 4 != 0, square * square, select(exponent & 2 != 0, square, 1.0))
    return even_part * select(exponent & 1 != 0, base, 1.0)


@inline
def _chance_to_miss(specials: int, plain: int, reveals: int) -> float:
    """The chance that the next few cards to show, under a plain top card, are none of these."""
    once = 1.0 - specials * one_over(max(plain - 1, 0) + specials)
    return power(once, reveals - 1) * once if reveals else 1.0


@inline
def gap_to_last(view: SeatView) -> int:
    """Our points, less those of the rival who has the fewest."""
    fewest = 1 << 30
    for seat in range(view.rules.players):
        fewest = select(seat != view.seat, min(fewest, view.scores[seat]), fewest)
    return view.scores[view.seat] - fewest


@inline
def catch_up_gain(rules: Record, gap: float) -> float:
    """What the catch-up brings us on the best rival, if a round ends with this gap to the last."""
    return rules.catch_up * (1.0 * (gap < 0) - (gap > 0) * (rules.players == 2))


@inline
def cards_for_a_round(rules: Record) -> int:
    """The smallest pile with which a round reaches its entry."""
    return 2 if rules.plays_short_round else 2 + rules.flips[0]


@inline
def forecast_pot(
    view: SeatView, sizes: Sizes, flips_due: int, plain_appetite: float, forecast: Record
) -> None:
    rules, pot, unseen = view.rules, view.pot, view.unseen
    unit = max(rules.full_pile.magnitude, 1) * one_over(max(rules.full_pile.plain, 1))
    spare_cards = view.pile_left - flips_due - cards_for_a_round(rules)
    spare_flips = spare_cards * unseen.plain * one_over(view.pile_left)
    rounds = 0.6 + spare_flips * one_over(round_flips(sizes))
    forecast.unit, forecast.later_rounds = unit, select(spare_cards >= 0, rounds, 0.0)
    if not flips_due:
        forecast.gain = max(pot_worth(view), 0) * select(pot.doubled, 1.0, plain_appetite)
        forecast.loss = max(-pot_worth(view), 0)
        return

    reveals, doubled, doubles = flips_due, pot.doubled, unseen.doubles
    survives = 1.0
    if rules.specials_on_draw:
        shows_double = view.top_back == Back.DOUBLE.value
        doubled = select(shows_double, ~(doubled & rules.second_double_cancels), doubled)
        reveals, doubles = reveals - 1, doubles - shows_double
        survives = select(view.top_back == Back.TOILET.value, 0.0, 1.0)
    survives *= _chance_to_miss(unseen.toilets, unseen.plain, reveals)
    no_new_double = _chance_to_miss(doubles, unseen.plain, reveals)
    stays_doubled = no_new_double if rules.second_double_cancels else 1.0
    double_chance = survives * select(doubled, stays_doubled, 1.0 - no_new_double)

    flips = min(flips_due, unseen.plain)
    share = flips * one_over(unseen.plain)
    mean = pot.total + share * unseen.total
    # The plain pot is taken to follow Student's t with 2 degrees, whose halves have closed forms.
    width = math.sqrt(mean * mean + flips * unit * unit)
    half_plain = 0.5 * (survives - double_chance)
    doubled_worth = sizes.double_factor * (pot.magnitude + share * unseen.magnitude)
    forecast.gain = plain_appetite * half_plain * (width + mean) + double_chance * doubled_worth
    forecast.loss = half_plain * (width - mean)


@inline
def allow_for_catch_up(view: SeatView, forecast: Record) -> None:
    """Discount the forecast for the catch-up.

    A pot matters less where its taker forfeits the catch-up, or hands it to the one rival.
    """
    rules, gap, worth = view.rules, gap_to_last(view), forecast.gain - forecast.loss
    is_duel = rules.players == 2
    swing = catch_up_gain(rules, gap - worth * is_duel) - catch_up_gain(rules, gap + worth)
    forfeit = abs(swing) / (2.0 if is_duel else 1.0)
    # Later rounds can still undo it, so only the last pot is ever worth losing on purpose.
    forfeit = select(forecast.later_rounds > 0.0, min(forfeit, 0.5 * abs(worth)), forfeit)
    gain = forecast.gain - forfeit * (worth > 0)
    loss = forecast.loss - forfeit * (worth < 0)
    forecast.gain = max(gain, 0.0) + max(-loss, 0.0)
    forecast.loss = max(loss, 0.0) + max(-gain, 0.0)


@inline_by_type
def count_in(held: Any, cards: Any, sizes: Any) -> Callable[[Any, int, Sizes], Any]:
    """Add one rival's cards to three numbers, which start at 0.

    A plain number has 16 bits for each of four rivals, and the next is for a fifth. In lanes they
    are sets of cards: the ones, twos and fours of how many rivals hold each.
    """

    def add_digits(held: Any, cards: int, sizes: Sizes) -> Any:
        return held[0] ^ cards, held[1] ^ held[0] & cards, held[2] | held[1] & held[0] & cards

    def pack(held: Any, cards: int, sizes: Sizes) -> Any:
        fifth = held[0] >> 3 * MAX_BID_CARDS & ANY_CARD if sizes.has_fifth_rival else 0
        return held[0] << MAX_BID_CARDS | cards, fifth, 0

    return add_digits if has_lanes(cards) else pack


@inline
def open_contest(
    contest: Record, cards: Any, rivals: int, plays: float, ties: float, lean: float
) -> None:
    """Set up a sealed contest with the rivals.

    Each rival plays one of their cards with chance `plays`, and ties another with `ties`.

    They play a card that beats or ties ours `lean` times as often as they would at random.
    """
    (contest.cards[0], contest.cards[1], contest.cards[2]), contest.rivals = cards, rivals
    contest.per_card = lean * plays * one_over(_copies(contest.cards, ANY_CARD))
    contest.beats = power(1.0 - ties, max(rivals - 1, 0))
    contest.quiet = power(1.0 - plays, rivals)


@inline_by_type
def _copies(held: Any, cards: Any) -> Callable[[Any, int], int]:
    """How many of these cards the rivals might play, between them."""

    def by_digits(held: Any, cards: int) -> int:
        pairs = count_bits(held[1] & cards) + 2 * count_bits(held[2] & cards)
        return count_bits(held[0] & cards) + 2 * pairs

    def by_rival(held: Any, cards: int) -> int:
        return count_bits(held[0] & cards * _EVERY_RIVAL) + count_bits(held[1] & cards)

    return by_digits if has_lanes(held.dtype) else by_rival


@inline
def chances(contest: Record, better: int, equal: int) -> tuple[float, float]:
    """Our chances to win, and to tie a lone rival, given the cards that beat and tie ours."""
    ties = contest.per_card * _copies(contest.cards, equal)
    beaten = contest.per_card * contest.beats * _copies(contest.cards, better)
    wins = power(max(1.0 - ties - beaten, 0.0), contest.rivals)
    return wins, min(ties, 1.0) * (contest.rivals == 1)


@inline
def in_time(weights: Weights, count: int, sheds: float) -> float:
    """The chance of getting down to two cards, with about this many plays to come."""
    return min(max(0.5 + weights.shed_certainty * (sheds - (count - 2)), 0.0), 1.0)


@inline
def bonus_in_reach(rules: Record, hand: int, flies: int, maggots: int, last_is_fly: float) -> float:
    """The bonus on shedding down to two cards.

    With a hand of two they are the last one drawn, and the best one to keep. A hand of one keeps
    the last two drawn, and a larger hand any two.
    """
    two_flies, mixed, two_maggots = rules.bonus[2, 0], rules.bonus[1, 1], rules.bonus[0, 2]
    if hand == 1:
        fly, maggot = last_is_fly, 1.0 - last_is_fly
        return fly * fly * two_flies + 2.0 * fly * maggot * mixed + maggot * maggot * two_maggots
    with_fly = max(select(flies > 1, two_flies, mixed), select(maggots != 0, mixed, two_flies))
    with_maggot = select(maggots > 1, two_maggots, mixed)
    with_maggot = max(with_maggot, select(flies != 0, mixed, two_maggots))
    if hand > 2:
        last_is_fly = 1.0 * ((flies > 0) & ((maggots < 1) | (with_fly > with_maggot)))
    return with_maggot + last_is_fly * (with_fly - with_maggot)
