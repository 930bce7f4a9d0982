"""Whether each variant does what is claimed of it, and whether to use it."""

from collections.abc import Iterator

import pandas as pd

from analyzer.studies.balance.effects import LARGE, SMALL
from analyzer.studies.balance.findings import Chart, Figures, Finding, Kind, Severity
from analyzer.studies.compare import is_same_game

_CHANGE = "adjusted_difference"


def findings(figures: Figures) -> Iterator[Finding]:
    """Give a finding on each claim about each variant, and advice on each variant."""
    if not figures.game.advises_on_variants:
        return
    for variant in figures.game.variants:
        chart = Chart("effects", "metric", {"variant": variant}, _CHANGE)
        if (rows := figures.rows(chart, figures.focus)).empty:
            continue
        if is_same_game(rows):
            yield Finding(Kind.SAME_GAME, Severity.DETAIL, chart, [figures.focus])
            continue
        yield from _claims(figures, variant)
        kind, reasons = _advice(figures, weighed_effects(rows))
        yield Finding(kind, Severity.DETAIL, chart, [figures.focus], reasons)


def _claims(figures: Figures, variant: str) -> Iterator[Finding]:
    for claim in figures.game.claimed:
        where = {"variant": variant, "metric": str(claim.metric)}
        rows = figures.rows(chart := Chart("effects", "players", where, _CHANGE))
        large = rows[rows["size"] == LARGE]
        severity = Severity.STRIKING if len(large) else Severity.DETAIL
        if (large["doubt"] == "").any():
            severity = Severity.HEADLINE
        size = rows[_CHANGE].abs().max()
        yield Finding(Kind.CLAIM, severity, chart, rows["players"].tolist(), [claim.name], size)


def weighed_effects(rows: pd.DataFrame) -> pd.DataFrame:
    """The effects that advice weighs: on rates, the largest first, then on length and score."""
    rates = rows[rows["unit"] == "rate"].sort_values("difference", key=abs, ascending=False)
    return pd.concat([rates, rows[rows["metric"].isin(["length", "score"])]])


def _advice(figures: Figures, rows: pd.DataFrame) -> tuple[Kind, list[str]]:
    """Decide whether to use a variant. A change that depends on something is no reason to."""
    hopes = {str(claim.metric): claim.hoped for claim in figures.game.claimed}
    flaws, gains, eased = [], [], list[str]()
    for name, row in rows[rows["size"] == LARGE].groupby("metric", sort=False):
        metric = figures.metric(str(name))
        was, now = (figures.excess(row, str(name), each).item() for each in ("baseline", "value"))
        # The length is a matter of taste, though a cure should not add to it.
        wanted = hopes.get(metric.name, metric.better if metric.unit == "rate" else 0)
        if now and not was:
            flaws.append(metric.name)
        elif wanted * row["difference"].item() > 0 and not row["doubt"].item():
            gains.append(metric.name)
            eased += [metric.name] if was else []
    if flaws:
        return (Kind.TRADE, [eased[0], flaws[0]]) if eased else (Kind.AVOID, flaws)
    if gains:
        return Kind.USE, gains
    return Kind.INDIFFERENT if (rows["size"] == SMALL).all() else Kind.NO_REASON, []
