"""A finding: what kind of thing some rows of a table show, and how much it matters.

It holds no figures of its own. Its sentence and its chart are both made from those rows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analyzer.model.description import Description
from analyzer.model.figures import ROLE_GAP, TEAM_GAP
from analyzer.model.metrics import MetricDefinition
from analyzer.model.strategy import MASTER
from analyzer.studies.results import NOT_IN_JSON

FIRST_PAGE_FINDINGS = 5


class Severity(IntEnum):
    DETAIL = 0
    NOTABLE = 1
    STRIKING = 2
    FLAW = 3
    HEADLINE = 4  # the answer to the designer's own question


class Kind(StrEnum):
    """Each kind has one function in `displays/balance/sentences.py`."""

    # Of seats, roles or teams. The names are the best and the worst.
    UNEQUAL = auto()
    TOO_STRONG = auto()
    TOO_WEAK = auto()
    LEANING = auto()  # clearly unequal, but perhaps within the limit
    FAIR = auto()
    FAIRNESS_UNKNOWN = auto()
    SEATS_UNSETTLED = auto()
    SCORES = auto()
    # Of a metric.
    FLAW = auto()
    FIGURE = auto()
    BY_LEVEL = auto()  # The names are the kinds of player for whom alone it is a flaw.
    # Of skill.
    LADDER = auto()
    STEPS = auto()
    BEATEN = auto()
    UNBEATEN = auto()
    # Of the cards, moves or counts that it names.
    POINTS_SHARE = auto()
    NO_POINTS = auto()
    DECIDES = auto()
    LOSES = auto()
    FIRST_HAND = auto()
    NO_PRIZE = auto()
    NEVER_CHOSEN = auto()
    ALWAYS_CHOSEN = auto()
    SELDOM_COUNTED = auto()
    # Of a variant. Advice names the metrics that are its reasons.
    CLAIM = auto()
    SAME_GAME = auto()
    AVOID = auto()
    TRADE = auto()  # It eases one flaw, and brings another.
    USE = auto()
    INDIFFERENT = auto()
    NO_REASON = auto()


class Chart(NamedTuple):
    """Some rows of a table, as bars of one estimate."""

    table: str
    by: str  # the column that names the bars
    where: Mapping[str, Any] = {}
    value: str = "value"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    severity: Severity
    chart: Chart
    players: Sequence[int]  # the counts of which it is true, the one that it tells of first
    names: Sequence[Any] = ()
    size: float = field(default=0, metadata=NOT_IN_JSON)  # It orders those of one severity.
    flaw: str | None = None  # the metric that is past its limit

    @property
    def is_win_rate(self) -> bool:
        return self.chart.table in ("seats", "roles", "teams", "ladder")

    @property
    def is_advice(self) -> bool:
        return self.chart.table == "effects" and self.kind != Kind.CLAIM


@dataclass(frozen=True)
class Figures:
    """One game's tables, as the topics read them."""

    game: Description
    tables: Mapping[str, pd.DataFrame]
    focus: int  # the usual number of players
    margin: float

    def rows(self, chart: Chart, players: int = 0, level: str = MASTER) -> pd.DataFrame:
        """A chart's settled rows: at one count or all, and for one kind of player or all."""
        table = self.tables.get(chart.table)
        if table is None or chart.value not in table:
            names = {"players", "strategy", chart.by, *columns(chart.value)}
            return pd.DataFrame(columns=sorted(names), dtype=float)
        wanted = {**chart.where, "settled": True}
        wanted |= {"players": players} if players else {}
        wanted |= {"strategy": level} if level and chart.by != "strategy" else {}
        matches = [table[name].to_numpy() == value for name, value in wanted.items()]
        return table[np.all([*matches, table[chart.value].notna()], axis=0)]

    def metric(self, name: str) -> MetricDefinition:
        """Define a metric of the table `metrics`, even where only a stored result tells of it."""
        return {**self.game.metrics, ROLE_GAP.name: ROLE_GAP, TEAM_GAP.name: TEAM_GAP}[name]

    def excess(self, rows: pd.DataFrame, metric: str, value: str = "value") -> "pd.Series[float]":
        """How far each whole interval is past its metric's limit, as a share of it, or else 0."""
        each = self.metric(metric)
        if not each.limit:
            return pd.Series(0.0, rows.index)
        _, low, high = (rows[name] for name in columns(value))
        past = each.limit - high if each.better > 0 else low - each.limit
        return (past.astype(float) / each.limit).clip(lower=0).fillna(0)


def columns(name: str) -> list[str]:
    """Name the three columns of an estimate."""
    return [name, f"{name}_low", f"{name}_high"]


def of_metric(name: str, by: str = "players") -> Chart:
    """The chart of one metric of the rules as given."""
    return Chart("metrics", by, {"metric": name})


def ranked(findings: Sequence[Finding]) -> list[Finding]:
    """Order some findings for the page. Its first sheet always has win rates, if there are any."""
    found = sorted(findings, key=lambda each: (each.is_advice, -each.severity, -each.size))
    place = next((at for at, each in enumerate(found) if each.is_win_rate), 0)
    if place >= FIRST_PAGE_FINDINGS:
        found.insert(FIRST_PAGE_FINDINGS - 1, found.pop(place))
    return found
