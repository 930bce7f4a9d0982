"""How much skill counts, and whether a simple way to play beats it."""

from collections.abc import Iterator

from scipy.special import ndtri

from analyzer.model.strategy import MASTER
from analyzer.stats.estimates import ERROR_RATE
from analyzer.studies.balance.findings import Chart, Figures, Finding, Kind, Severity

_MOST_STEPS_IN_DOUBT = 2


def findings(figures: Figures) -> Iterator[Finding]:
    """Give the win rates by level of play, the steps of skill, and how the experts hold up."""
    focus = figures.focus
    ladder = Chart("ladder", "strategy", value="score" if figures.game.for_points else "win_share")
    if MASTER in figures.rows(ladder, focus)["strategy"].tolist():
        yield Finding(Kind.LADDER, Severity.NOTABLE, ladder, [focus], size=1)

    steps = Chart("luck", "variant", value="steps")
    for given in figures.rows(steps)[:1].to_dict("records"):
        if given["steps_high"] - given["steps_low"] <= max(given["steps"], _MOST_STEPS_IN_DOUBT):
            yield Finding(Kind.STEPS, Severity.NOTABLE, steps, [given["players"]])

    styles = Chart("strategies", "strategy", value="win_share")
    rows = figures.rows(styles, focus)
    if len(rows := rows[~rows["strategy"].str.startswith("search")] if len(rows) else rows):
        # Any one of them might win by luck, so the intervals are stretched for their number.
        stretch = ndtri(ERROR_RATE / len(rows) / 2) / ndtri(ERROR_RATE / 2)
        least = rows["edge"] - stretch * (rows["edge"] - rows["edge_low"])
        if better := rows.loc[least > 0, "strategy"].tolist():
            yield Finding(Kind.BEATEN, Severity.FLAW, styles, [focus], better, least.max())
        else:
            yield Finding(Kind.UNBEATEN, Severity.DETAIL, styles, [focus])
