"""What an Unchibasami expert expects of the pile, of the rivals' bids and of the end bonus.

Only +, -, *, / and square roots are used, so that every machine makes the same choices.
"""

import math

import numpy as np

from kernels.compiler.intrinsics import as_int64, count_bits
from kernels.compiler.jit import Record, inline, record
from kernels.games.unchibasami.rules import pot_worth
from kernels.games.unchibasami.state import MAX_BID_CARDS, Back

FLIPS_IN_ROUND = 5
_ONE_OVER = np.array([0.0] + [1 / count for count in range(1, 256)])
# Multiplying by this repeats a set of cards once for each of up to four rivals.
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
    rivals=np.int64,
    per_card=np.float64,  # the chance that a given rival plays a given one of all these cards
    beats=np.float64,  # that a better number is not lost in a tie between rivals
    quiet=np.float64,  # that all pass
)


@inline
def one_over(count: int) -> float:
    """1 / count, and 0 for 0. The table is quicker than dividing."""
    return _ONE_OVER[count & 0xFF]


@inline
def _power(base: float, exponent: int) -> float:
    """For exponents from 0 to 4."""
    square = base * base
    power = (base if exponent & 1 else 1.0) * (square if exponent & 2 else 1.0)
    return square * square if exponent & 4 else power


@inline
def _chance_to_miss(specials: int, plain: int, reveals: int) -> float:
    """That the next one or two cards to show, under a plain top card, are none of these."""
    once = 1.0 - specials * one_over(max(plain - 1, 0) + specials)
    return once * once if reveals > 1 else once if reveals else 1.0


@inline
def forecast_pot(view: Record, flips_due: int, plain_appetite: float, forecast: Record) -> None:
    rules, pot, unseen = view.rules, view.pot, view.unseen
    unit = max(rules.full_pile.magnitude, 1) * one_over(max(rules.full_pile.plain, 1))
    spare_cards = view.pile_left - flips_due - (2 if rules.plays_short_round else FLIPS_IN_ROUND)
    rounds = 0.6 + spare_cards * unseen.plain * one_over(view.pile_left) * (1.0 / FLIPS_IN_ROUND)
    forecast.unit, forecast.later_rounds = unit, rounds if spare_cards >= 0 else 0.0
    if not flips_due:
        forecast.gain = max(pot_worth(pot), 0) * (1.0 if pot.doubled else plain_appetite)
        forecast.loss = max(-pot_worth(pot), 0)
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
    doubled_worth = 2.0 * (pot.magnitude + share * unseen.magnitude)
    forecast.gain = plain_appetite * half_plain * (width + mean) + double_chance * doubled_worth
    forecast.loss = half_plain * (width - mean)


@inline
def open_contest(
    contest: Record, cards: int, rivals: int, plays: float, ties: float, lean: float
) -> None:
    """Each rival plays one of their cards with chance `plays`, and ties another with `ties`.

    They play a card that beats or ties ours `lean` times as often as they would at random.
    """
    contest.cards, contest.rivals = cards, rivals
    contest.per_card = lean * plays * one_over(count_bits(cards))
    contest.beats = _power(1.0 - ties, max(rivals - 1, 0))
    contest.quiet = _power(1.0 - plays, rivals)


@inline
def chances(contest: Record, better: int, equal: int) -> tuple[float, float]:
    """That we win, and that we tie with a lone rival, given the cards that beat and tie ours."""
    ties = contest.per_card * count_bits(contest.cards & equal * _EVERY_RIVAL)
    beaten = contest.per_card * contest.beats * count_bits(contest.cards & better * _EVERY_RIVAL)
    wins = _power(max(1.0 - ties - beaten, 0.0), contest.rivals)
    return wins, min(ties, 1.0) * (contest.rivals == 1)


@inline
def in_time(weights: Record, count: int, sheds: float) -> float:
    """The chance of getting down to two cards, with about this many plays to come."""
    return min(max(0.5 + weights.shed_certainty * (sheds - (count - 2)), 0.0), 1.0)


@inline
def bonus_in_reach(rules: Record, flies: int, maggots: int, last_is_fly: float) -> float:
    """The bonus on shedding down to two cards: the last one drawn, and the best one to keep."""
    two_flies, mixed, two_maggots = rules.bonus[2, 0], rules.bonus[1, 1], rules.bonus[0, 2]
    with_fly = max(two_flies if flies > 1 else mixed, mixed if maggots else two_flies)
    with_maggot = max(two_maggots if maggots > 1 else mixed, mixed if flies else two_maggots)
    return with_maggot + last_is_fly * (with_fly - with_maggot)
