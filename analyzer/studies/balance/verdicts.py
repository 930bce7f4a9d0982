"""From intervals to one of five verdicts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from analyzer.common.numbers import MOST_GAMES
from analyzer.stats.estimates import Estimate

_OPPOSITE = {"supported": "contradicted", "contradicted": "supported"}
_DECISIVE_SHARE_OF_DECKS = 0.1


class Verdict(NamedTuple):
    verdict: str
    depends_on: list[str]


def judge(adjusted: Estimate, margin: float, hoped: int) -> str:
    """One difference on its own. `hoped` is the sign that the claim expects."""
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
        against.append(f"{contrary} of {len(decks)} decks")
    return Verdict("depends" if against else primary, against)


def games_needed(adjusted: Estimate, margin: float, games: int, spread: float = 0) -> int:
    """For the interval to clear the margin, if the difference stays as it is. To two figures."""
    reach = ((adjusted.high or 0) - (adjusted.low or 0)) / 2 - spread
    room = abs(abs(adjusted.mean) - margin) - spread
    # With room to spare, since the bare number would settle it only half of the time.
    needed = (
        min(max(games * (1.5 * reach / room) ** 2, 2 * games), MOST_GAMES) if room else MOST_GAMES
    )
    unit = 10 ** max(math.floor(math.log10(needed)) - 1, 0)
    return math.ceil(needed / unit) * unit
