"""What counts as a flaw: a metric whose whole interval is on the wrong side of its limit."""

import pandas as pd

from analyzer.model.description import Description
from analyzer.model.metrics import MetricDefinition
from reports.language import phrase, tr, translated


def limits(game: Description) -> dict[str, float]:
    """The limit of each metric that has one, by the metric's name."""
    return {name: each.limit for name, each in game.weighed_metrics.items() if each.limit}


def flaw_name(metric: MetricDefinition) -> str:
    """Name the flaw of a metric that is past its limit."""
    return translated(metric.flaw or metric.noun)


def limit_in_words(metric: MetricDefinition) -> str:
    """Say where a metric becomes a flaw, such as `above 10%`."""
    above, below = phrase("above {bound:.0%}"), phrase("below {bound:.0%}")
    return tr(below if metric.better > 0 else above, bound=metric.limit)


def target(metric: MetricDefinition) -> str:
    """The --target that asks `suggest` for a cure."""
    return f"{metric.key}{'>' if metric.better > 0 else '<'}{metric.limit:g}"


def excesses(game: Description, metrics: pd.DataFrame) -> pd.DataFrame:
    """For each limit and player count, the least and the most share by which it may be passed."""
    rows = metrics[metrics["metric"].isin(list(limits(game)))].reset_index(drop=True)
    bound = rows["metric"].map(limits(game)).astype(float)
    worse = [-1 if game.metrics[name].better > 0 else 1 for name in rows["metric"]]
    ends = rows["value_low"], rows["value_high"]
    passed = pd.concat([((end - bound) * worse).clip(lower=0) / bound for end in ends], axis=1)
    return rows.assign(least=passed.min(axis=1), most=passed.max(axis=1))


def clearly_past(excesses: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The rows of the player counts at which this metric is a flaw."""
    return excesses[(excesses["metric"] == metric) & (excesses["least"] > 0)]


def best_counts(game: Description, metrics: pd.DataFrame) -> list[int]:
    """The player counts whose clear flaws, added up, are not clearly worse than another's."""
    found = excesses(game, metrics)
    found["most"] = found["most"].where(found["least"] > 0, 0)
    totals = found.groupby("players")[["least", "most"]].sum()
    return totals.index[totals["least"] <= totals["most"].min()].tolist()
