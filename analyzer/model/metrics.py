"""The numbers that are taken from games. Each is one record, with its words, unit and limit.

To give every game a new metric, add it to `STANDARD_METRICS`. A game lists any others in its
`own_metrics`. Tallies, tables, comparisons, targets and the report all go by these records.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.common.text import phrase
from analyzer.model.rules import Limits, Rules
from kernels.core.records import WHOLE_WIN, Row

# Whole numbers, with a `Row` for each thing that the kernel measures and a column for each game.
Outcomes = NDArray[np.int64]


class Metric(NamedTuple):
    """Names a number: `win_share` of `seat 0`, say. As text, that is `win_share[seat 0]`."""

    name: str
    of: str = ""  # a seat, a strategy or a stage, where it is not of the whole game

    def __str__(self) -> str:
        return f"{self.name}[{self.of}]" if self.of else self.name

    @classmethod
    def parse(cls, text: str) -> "Metric":
        name, _, of = text.removesuffix("]").partition("[")
        return cls(name, of)


# What a table with no rivals plays for. Each is that of seat 0, and so of every seat.
SUCCESS, SCORE = Metric("success"), Metric("score")


class MetricSpec(NamedTuple):
    """A metric at one table: for each game a whole number, which is its value times `scale`."""

    row: int | Callable[[Outcomes], Outcomes]  # of the outcomes, or one worked out from them
    low: int
    high: int
    scale: int = 1
    is_rate: bool = False

    def values(self, outcomes: Outcomes) -> Outcomes:
        """Take each game's whole number from the outcomes."""
        return self.row(outcomes).astype(np.int64) if callable(self.row) else outcomes[self.row]


def rate_spec(row: int | Callable[[Outcomes], Outcomes], whole: int = 1) -> MetricSpec:
    """The spec of a share, whose number runs from 0 to `whole`."""
    return MetricSpec(row, 0, whole, whole, is_rate=True)


@dataclass(frozen=True)
class MetricDefinition:
    """All that is known of a metric. Any words that are left out are made from its noun."""

    name: str
    noun: str  # as in "no clear change to tied games"
    # Where its number comes from. With none, it is no mean of one number from each game.
    spec: Callable[[Rules, Limits], MetricSpec] | None = None
    of: str = ""  # where it is one of a family, such as bought[Forge]
    unit: Literal["rate", "count", "minutes", "step", "score"] = "rate"
    listed: Literal["always", "with details", "apart"] = "always"  # among a table's metrics
    needs: str = ""  # something that a game may lack
    better: int = 0  # 1 if more is better, -1 if less is, and 0 if that is a matter of taste
    limit: float | None = None  # A rate that is clearly worse than this is a flaw.
    rank: int = 0  # from 1, among those that the report weighs: the most telling come first

    title: str = ""  # of a chart
    rise: str = ""
    fall: str = ""
    if_flawed: str = ""  # for the report, with the {values} that are past the limit

    @property
    def key(self) -> Metric:
        return Metric(self.name, self.of)


def _detail(name: str) -> int:
    """Find the row of a metric that the kernel takes only on request."""
    from kernels.core.details import Detail  # Not before play, as Numba is slow to import.

    return Detail[name]


# In the order of a result's tables. The limits are rules of thumb, and the report states them.
STANDARD_METRICS = (
    MetricDefinition(
        "success",
        phrase("success"),
        listed="apart",
        needs="co-operation",
        title=phrase("Games won"),
        rise="more success",
        fall="less success",
    ),
    MetricDefinition(
        "length",
        phrase("length"),
        lambda rules, limits: MetricSpec(Row.LENGTH, 0, limits.steps),
        unit="step",
        better=-1,
        rank=7,
        title=phrase("Length ({unit})"),
        rise=phrase("longer games"),
        fall=phrase("shorter games"),
    ),
    MetricDefinition(
        "decisions",
        "decisions",
        lambda rules, limits: MetricSpec(Row.DECISIONS, 0, limits.decisions),
        unit="count",
    ),
    MetricDefinition(
        "tie",
        phrase("tied games"),
        lambda rules, limits: rate_spec(Row.TIE),
        needs="rivals",
        better=-1,
        limit=0.10,
        rank=6,
        title=phrase("Tied games"),
        if_flawed=phrase("Too many games end in a tie: {values}."),
    ),
    MetricDefinition(
        "unfinished",
        phrase("unfinished games"),
        lambda rules, limits: rate_spec(Row.UNFINISHED),
        better=-1,
        limit=0.05,
        rank=1,
        title=phrase("Unfinished games"),
        if_flawed=phrase("Too many games run out before anyone wins: {values}."),
    ),
    MetricDefinition(
        "comeback",
        phrase("wins from behind"),
        lambda rules, limits: rate_spec(Row.COMEBACK, WHOLE_WIN),
        needs="standings",
        rank=3,
        title=phrase("Wins from behind at halfway"),
        rise=phrase("more comebacks"),
        fall=phrase("fewer comebacks"),
    ),
    MetricDefinition(
        "lead_changes",
        "lead changes",
        lambda rules, limits: MetricSpec(Row.LEAD_CHANGES, 0, limits.lead_changes),
        unit="count",
        needs="standings",
    ),
    MetricDefinition(
        "late_comeback",
        "late comebacks",
        lambda rules, limits: rate_spec(_detail("LATE_COMEBACK"), WHOLE_WIN),
        listed="with details",
        needs="standings",
        title=phrase("Wins from behind at the end"),
    ),
    MetricDefinition(
        "deficit",
        "deficits overcome",
        lambda rules, limits: MetricSpec(
            _detail("DEFICIT"),
            0,
            WHOLE_WIN * (limits.highest_score - limits.lowest_score),
            WHOLE_WIN,
        ),
        unit="score",
        listed="with details",
        needs="standings",
        rank=4,
        rise=phrase("bigger swings"),
        fall=phrase("smaller swings"),
    ),
    MetricDefinition(
        "empty_handed",
        phrase("players who take nothing"),
        lambda rules, limits: rate_spec(_detail("EMPTY_HANDED"), rules.players),
        listed="with details",
        needs="standings",
        better=-1,
        limit=0.25,
        rank=5,
        title=phrase("Players who take nothing"),
        if_flawed=phrase("Too many players take no {prize} all game: {values}."),
    ),
    MetricDefinition(
        "one_step_decides",
        "wins by one step",
        lambda rules, limits: rate_spec(_detail("ONE_STEP_DECIDES"), WHOLE_WIN),
        listed="with details",
        needs="standings",
        title=phrase("Games decided by one {decider}"),
    ),
    MetricDefinition(
        "bonus_decides",
        "wins by the bonus",
        lambda rules, limits: rate_spec(_detail("BONUS_DECIDES"), WHOLE_WIN),
        listed="with details",
        needs="bonus",
        title=phrase("Games decided by the bonus"),
    ),
    MetricDefinition(
        "minutes", "playing time", unit="minutes", listed="with details", fall="less playing time"
    ),
    # Decisions, where sealed choices made together count once. Minutes are a multiple of these.
    MetricDefinition(
        "moments",
        "moments",
        lambda rules, limits: MetricSpec(_detail("MOMENTS"), 0, limits.decisions),
        unit="count",
        listed="apart",
    ),
    MetricDefinition(
        "seat_gap",
        phrase("the best seat's lead"),
        listed="apart",
        needs="wins",
        better=-1,
        limit=0.02,
        rank=8,
        title=phrase("Gap between seats"),
    ),
    MetricDefinition(
        "skill_edge",
        phrase("the edge over novices"),
        listed="apart",
        needs="wins",
        better=1,
        limit=0.05,
        rank=2,
        title=phrase("Edge over novices"),
        rise=phrase("a bigger edge for an expert"),
        fall=phrase("a smaller edge for an expert"),
        if_flawed=phrase(
            "Skill counts for little. One master among novices beats a fair share of the wins by "
            "only {values}."
        ),
    ),
    # Each of these three is a family, with one for each seat and strategy, or for each stage.
    MetricDefinition(
        "win_share", "any seat's win share", listed="apart", rise="more wins", fall="fewer wins"
    ),
    MetricDefinition(
        "score",
        "any seat's score",
        unit="score",
        listed="apart",
        needs="score",
        rise="a higher score",
        fall="a lower score",
    ),
    MetricDefinition("leader_wins", "the leader's wins", listed="apart", needs="standings"),
    *(
        MetricDefinition(f"length_p{percent}", "length", unit="step", listed="apart")
        for percent in (5, 50, 95)
    ),
)
