"""What an Unchibasami expert expects of the pile, of the rivals' bids and of the end bonus.

Only +, -, *, / and square roots are used, so that every machine makes the same choices.
"""

import math

import numpy as np

from kernels.compiler.intrinsics import as_int64, count_bits
from kernels.compiler.jit import Record, inline, record
from kernels.games.unchibasami.rules import pot_worth
from kernels.games.unchibasami.state import MAX_BID_CARDS, Back, Sizes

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
    cards=np.int64,  # what they might play: 16 bits for each rival
    fifth_cards=np.int64,  # those of a fifth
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


@inline
def one_over(count: int) -> float:
    """1 / count, and 0 for 0. The table is quicker than dividing."""
    return _ONE_OVER[count & 0xFF]


@inline
def power(base: float, exponent: int) -> float:
    """For exponents from 0 to 5."""
    square = base * base
    even_part = square * square if exponent & 4 else square if exponent & 2 else 1.0
    return even_part * (base if exponent & 1 else 1.0)


@inline
def _chance_to_miss(specials: int, plain: int, reveals: int) -> float:
    """That the next few cards to show, under a plain top card, are none of these."""
    once = 1.0 - specials * one_over(max(plain - 1, 0) + specials)
    return power(once, reveals - 1) * once if reveals else 1.0


@inline
def gap_to_last(view: Record) -> int:
    """Our points, less those of the rival who has the fewest."""
    fewest = 1 << 30
    for seat in range(view.rules.players):
        if seat != view.seat:
            fewest = min(fewest, view.scores[seat])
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
    view: Record, sizes: Sizes, flips_due: int, plain_appetite: float, forecast: Record
) -> None:
    rules, pot, unseen = view.rules, view.pot, view.unseen
    unit = max(rules.full_pile.magnitude, 1) * one_over(max(rules.full_pile.plain, 1))
    spare_cards = view.pile_left - flips_due - cards_for_a_round(rules)
    spare_flips = spare_cards * unseen.plain * one_over(view.pile_left)
    rounds = 0.6 + spare_flips * one_over(round_flips(sizes))
    forecast.unit, forecast.later_rounds = unit, rounds if spare_cards >= 0 else 0.0
    if not flips_due:
        forecast.gain = max(pot_worth(view), 0) * (1.0 if pot.doubled else plain_appetite)
        forecast.loss = max(-pot_worth(view), 0)
        return

    reveals, doubled, doubles = flips_due, pot.doubled, as_int64(unseen.doubles)
    survives = 1.0
    if rules.specials_on_draw:
        reveals -= 1
        if view.top_back == Back.DOUBLE:
            doubled, doubles = not (doubled and rules.second_double_cancels), doubles - 1
        elif view.top_back == Back.TOILET:
            survives = 0.0
    survives *= _chance_to_miss(unseen.toilets, unseen.plain, reveals)
    no_new_double = _chance_to_miss(doubles, unseen.plain, reveals)
    stays_doubled = no_new_double if rules.second_double_cancels else 1.0
    double_chance = survives * (stays_doubled if doubled else 1.0 - no_new_double)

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
def allow_for_catch_up(view: Record, forecast: Record) -> None:
    """A pot matters less where its taker forfeits the catch-up, or hands it to the one rival."""
    rules, gap, worth = view.rules, gap_to_last(view), forecast.gain - forecast.loss
    is_duel = rules.players == 2
    swing = catch_up_gain(rules, gap - worth * is_duel) - catch_up_gain(rules, gap + worth)
    forfeit = abs(swing) / (2.0 if is_duel else 1.0)
    if forecast.later_rounds > 0.0:
        # Later rounds can still undo it, so only the last pot is ever worth losing on purpose.
        forfeit = min(forfeit, 0.5 * abs(worth))
    gain = forecast.gain - forfeit * (worth > 0)
    loss = forecast.loss - forfeit * (worth < 0)
    forecast.gain = max(gain, 0.0) + max(-loss, 0.0)
    forecast.loss = max(loss, 0.0) + max(-gain, 0.0)


@inline
def open_contest(
    contest: Record, cards: tuple[int, int], rivals: int, plays: float, ties: float, lean: float
) -> None:
    """Each rival plays one of their cards with chance `plays`, and ties another with `ties`.

    They play a card that beats or ties ours `lean` times as often as they would at random.
    """
    (contest.cards, contest.fifth_cards), contest.rivals = cards, rivals
    contest.per_card = lean * plays * one_over(count_bits(cards[0]) + count_bits(cards[1]))
    contest.beats = power(1.0 - ties, max(rivals - 1, 0))
    contest.quiet = power(1.0 - plays, rivals)


@inline
def _copies(contest: Record, cards: int) -> int:
    """How many of these the rivals might play, between them."""
    among_four = count_bits(contest.cards & cards * _EVERY_RIVAL)
    return among_four + count_bits(contest.fifth_cards & cards)


@inline
def chances(contest: Record, better: int, equal: int) -> tuple[float, float]:
    """That we win, and that we tie with a lone rival, given the cards that beat and tie ours."""
    ties = contest.per_card * _copies(contest, equal)
    beaten = contest.per_card * contest.beats * _copies(contest, better)
    wins = power(max(1.0 - ties - beaten, 0.0), contest.rivals)
    return wins, min(ties, 1.0) * (contest.rivals == 1)


@inline
def in_time(weights: Record, count: int, sheds: float) -> float:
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
    with_fly = max(two_flies if flies > 1 else mixed, mixed if maggots else two_flies)
    with_maggot = max(two_maggots if maggots > 1 else mixed, mixed if flies else two_maggots)
    if hand > 2:
        last_is_fly = 1.0 * (flies > 0 and (maggots < 1 or with_fly > with_maggot))
    return with_maggot + last_is_fly * (with_fly - with_maggot)
