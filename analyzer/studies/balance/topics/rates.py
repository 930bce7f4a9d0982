"""How games go and end: success, ties, unfinished games, comebacks and length."""

from collections.abc import Iterator

import pandas as pd

from analyzer.model.strategy import MASTER
from analyzer.studies.balance.findings import Figures, Finding, Kind, Severity, of_metric
from analyzer.studies.balance.plan import LEVELS

_OF_OTHER_TOPICS = ("seat_gap", "role_gap")
_LARGE_SPREAD = 0.05  # of a rate, from one kind of player to another


def findings(figures: Figures) -> Iterator[Finding]:
    """Give each figure that is a flaw or worth knowing, and each that turns on skill."""
    game = figures.game
    if not game.has_rivals(figures.focus):
        aim = game.aim(figures.focus)
        yield from _figure(figures, aim, Severity.HEADLINE)
        if len(figures.rows(of_metric(aim), figures.focus)):
            yield Finding(Kind.BY_LEVEL, Severity.FLAW, of_metric(aim, "strategy"), [figures.focus])
    for name, metric in game.weighed_metrics.items():
        if metric.unit == "rate" and name not in _OF_OTHER_TOPICS:
            yield from _rate(figures, name)
    yield from _figure(figures, "length", Severity.DETAIL)


def _figure(figures: Figures, name: str, severity: Severity) -> Iterator[Finding]:
    if len(rows := figures.rows(of_metric(name))):
        yield Finding(Kind.FIGURE, severity, of_metric(name), rows["players"].tolist())


def _rate(figures: Figures, name: str) -> Iterator[Finding]:
    rows, metric = figures.rows(chart := of_metric(name)), figures.metric(name)
    if (excess := figures.excess(rows, name)).any():
        counts = rows.loc[excess[excess > 0].sort_values(ascending=False).index, "players"].tolist()
        counts.sort(key=lambda each: each != figures.focus)
        size = excess.max() * (metric.limit or 0)
        yield Finding(Kind.FLAW, Severity.FLAW, chart, counts, size=size, flaw=name)
    elif name != "skill_edge" and (rows["value_low"] > figures.margin).any():
        yield from _figure(figures, name, Severity.DETAIL)
    if metric.limit and name != "skill_edge":
        yield from _by_level(figures, name)


def _by_level(figures: Figures, name: str) -> Iterator[Finding]:
    """Find a count at which a rate is a flaw only for weaker players, or else turns on skill."""
    chart, limit = of_metric(name, "strategy"), figures.metric(name).limit or 0
    counts = figures.rows(of_metric(name))["players"].tolist()
    counts.sort(key=lambda each: each != figures.focus)
    for players in counts:
        rows = figures.rows(chart, players)
        flawed = rows.loc[figures.excess(rows, name) > 0, "strategy"].tolist()
        flawed = [each for each in flawed if each in LEVELS]
        if flawed and (rows.loc[rows["strategy"] == MASTER, "value_high"] < limit).all():
            yield Finding(Kind.BY_LEVEL, Severity.STRIKING, chart, [players], flawed)
            return
    for players in counts[:1]:
        rows = figures.rows(chart, players)
        rows = rows[rows["strategy"].isin(LEVELS)]
        if (spread := rows["value_low"].max() - rows["value_high"].min()) > _LARGE_SPREAD:
            yield Finding(Kind.BY_LEVEL, Severity.NOTABLE, chart, [players], size=spread)


def best_counts(figures: Figures) -> list[int]:
    """The player counts whose clear flaws, added up, are not clearly worse than another's."""
    least = most = pd.Series(0.0, figures.rows(of_metric("length"))["players"])
    for name, metric in (pair for pair in figures.game.weighed_metrics.items() if pair[1].limit):
        rows = figures.rows(of_metric(name)).set_index("players")
        excess = figures.excess(rows, name)
        width = (rows["value_high"] - rows["value_low"]).astype(float) / (metric.limit or 1)
        least = least.add(excess, fill_value=0)
        most = most.add((excess + width).where(excess > 0, 0), fill_value=0)
    return least.index[least <= most.min()].tolist()
