"""From intervals to one of five verdicts, and the games that it takes to reach one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import ndtri

from analyzer.common.numbers import MOST_GAMES
from analyzer.stats.estimates import ERROR_RATE, Estimate
from reports.language import tr

_OPPOSITE = {"supported": "contradicted", "contradicted": "supported"}
_DECISIVE_SHARE_OF_DECKS = 0.1
_CLOSELY = 0.5  # of the margin
# A pilot's difference may be this many standard errors nearer to the margin than it looks, and
# so may the final one.
_DOUBT = 2


class Verdict(NamedTuple):
    """A verdict, and the checks that go against it."""

    verdict: str
    depends_on: list[str]


def judge(adjusted: Estimate, margin: float, hoped: int) -> str:
    """Judge one difference on its own. `hoped` is the sign that the claim expects."""
    if adjusted.side_of(hoped * margin) == hoped:
        return "supported"
    if adjusted.side_of(-hoped * margin) == -hoped:
        return "contradicted"
    is_inside = adjusted.side_of(-margin) > 0 > adjusted.side_of(margin)
    return "no_effect" if is_inside else "undecided"


def weigh(primary: str, others: Sequence[tuple[str, str]], decks: Sequence[str]) -> Verdict:
    """The main verdict, unless a labelled check or enough decks are decisive against it."""
    opposite = _OPPOSITE.get(primary)
    against = [label for label, verdict in others if verdict == opposite]
    contrary = sum(verdict == opposite for verdict in decks)
    if contrary and contrary / len(decks) >= _DECISIVE_SHARE_OF_DECKS:
        against.append(tr("{some} of {decks} decks", some=contrary, decks=len(decks)))
    return Verdict("depends" if against else primary, against)


def reach_of(found: Estimate) -> float:
    """Half the interval's width."""
    return math.inf if found.low is None or found.high is None else (found.high - found.low) / 2


def learning_reach(found: Estimate, by_luck: Estimate) -> float:
    """The part of an interval's reach that is not luck."""
    return 0 if by_luck.low is None else reach_of(found) - reach_of(by_luck)


def is_at_margin(undecided: Estimate, margin: float) -> bool:
    """Whether it is known so closely that it is undecided only for lying by the margin."""
    return reach_of(undecided) <= _CLOSELY * margin


def games_needed(undecided: Estimate, margin: float, games: int, spread: float = 0) -> int:
    """The games that would clear the margin if the difference stayed, or show it to lie there."""
    # With room to spare, since the bare number would settle it only half of the time.
    room = (abs(abs(undecided.mean) - margin) - spread) / 1.5
    wanted = max(room, 0.9 * _CLOSELY * margin)
    return in_two_figures(max(games * (min(reach_of(undecided), 1) / wanted) ** 2, 2 * games))


def in_two_figures(games: float) -> int:
    """Round a number of games up to two figures."""
    unit = 10 ** max(math.floor(math.log10(games)) - 1, 0)
    return min(math.ceil(games / unit) * unit, MOST_GAMES)


def games_to_settle(
    pilot: Estimate, games: int, margin: float, spread: float, comparisons: int, finest: float
) -> int:
    """Work out the games that a verdict needs, from a pilot's 95% interval on so many games.

    No interval need reach less far than `finest`.
    """
    error = reach_of(pilot) / -ndtri(ERROR_RATE / 2)
    if error in (0, math.inf):
        return 0
    z = -ndtri(ERROR_RATE / comparisons / 2)
    room = abs(abs(pilot.mean) - margin) - spread - _DOUBT * error
    final_error = max(room / (z + _DOUBT), finest / z)
    return in_two_figures(games * (error / final_error) ** 2)
