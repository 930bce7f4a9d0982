"""A game's own figures: those of its roles, teams, tallies, moves, cards and habits.

Each is a metric that is a ratio of two counts, which every game adds to: what was taken, and the
chances that there were. A game may bring no chance, as when a role is not dealt, or several, as
when two seats hold it. Seats of one game are not independent, so they are added up within it.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.common.text import phrase
from analyzer.model.metrics import Metric, MetricDefinition

Integers = NDArray[np.int64]


class Figure(NamedTuple):
    """One figure's counts, by game. Where it is a win share, both are in units of WHOLE_WIN."""

    name: str
    of: str
    taken: Integers
    chances: Integers

    @property
    def metric(self) -> Metric:
        return Metric(self.name, self.of)


class SeatField(NamedTuple):
    """A part of the state that each seat has, and by which results are split."""

    name: str
    names: Sequence[str]  # of its cells, or else of the values of its one cell
    cells: Integers  # with a row for each seat
    low: int | None = None  # the first of those values, where they are what is named


class Counted(NamedTuple):
    """What can be counted at one table with no code of the game's own."""

    moves: Sequence[str] = ()
    hands: Sequence[SeatField] = ()  # at the first decision
    # These are taken at the end.
    roles: SeatField | None = None
    teams: SeatField | None = None
    tallies: Sequence[SeatField] = ()


ROLE_GAP = MetricDefinition(
    "role_gap",
    "the best role's lead",
    listed="apart",
    better=-1,
    limit=0.1,
    title=phrase("Gap between roles"),
    rise="a wider gap between roles",
    fall="a narrower gap between roles",
)
TEAM_GAP = MetricDefinition(
    "team_gap",
    phrase("the best team's lead"),
    better=-1,
    limit=ROLE_GAP.limit,
    title=phrase("Gap between teams"),
)


def _family(name: str, noun: str, unit: Literal["rate", "count", "score"]) -> MetricDefinition:
    rise, fall = f"a higher {noun}", f"a lower {noun}"
    return MetricDefinition(name, noun, unit=unit, listed="apart", rise=rise, fall=fall)


# Each of these has a figure for each move or card.
MOVE_CHOSEN, MOVE_WINS, MOVE_SCORE, OPENING_WINS, OPENING_SCORE = MOVE_FAMILIES = (
    _family("move_chosen", "pick rate", "rate"),
    _family("move_wins", "maker's win share", "rate"),
    _family("move_score", "maker's score", "score"),
    _family("opening_wins", "first holder's win share", "rate"),
    _family("opening_score", "first holder's score", "score"),
)


def tally_metric(name: str) -> MetricDefinition:
    """Define the metric, or the family, that a designer's tally gives."""
    return _family(name, f"count of {name}", "count")
