"""Whether the seats, the roles and the teams have equal chances."""

from collections.abc import Iterator

import pandas as pd

from analyzer.studies.balance.findings import Chart, Figures, Finding, Kind, Severity, of_metric


def findings(figures: Figures) -> Iterator[Finding]:
    """Give one finding on each of the three that the game has."""
    game = figures.game
    for by in ("role", "team", "seat") if game.has_rivals(figures.focus) else ():
        chart = Chart(f"{by}s", by, value="score" if game.for_points else "win_share")
        if by == "seat" and game.terms.has_alike_seats:
            continue
        if len(figures.rows(chart)) > 1:
            yield from _scores(figures, chart) if game.for_points else _shares(figures, chart)
        elif by == "seat" and len(figures.rows(of_metric("length"))):
            # The masters are sound, but this game's seats are beyond them.
            yield Finding(Kind.SEATS_UNSETTLED, Severity.NOTABLE, chart, [figures.focus])


def _scores(figures: Figures, chart: Chart) -> Iterator[Finding]:
    if len(rows := figures.rows(chart, figures.focus)) > 1:
        ends = _best_and_worst(rows, chart)
        yield Finding(Kind.SCORES, Severity.STRIKING, chart, [figures.focus], ends)


def _shares(figures: Figures, chart: Chart) -> Iterator[Finding]:
    """Judge the gap between the best and the worst, and tell of the count where it is widest."""
    name = f"{chart.by}_gap"
    gaps, limit = figures.rows(of_metric(name)), figures.metric(name).limit
    if gaps.empty:
        return
    gaps = gaps.assign(excess=figures.excess(gaps, name)).sort_values("value", ascending=False)
    doubtful = gaps[~(gaps["value_high"] < limit)]
    kind, severity, told = next(
        case
        for case in (
            (Kind.UNEQUAL, Severity.FLAW, gaps[gaps["excess"] > 0]),
            (Kind.LEANING, Severity.NOTABLE, doubtful[doubtful["value_low"] > 0]),
            (Kind.FAIRNESS_UNKNOWN, Severity.DETAIL, doubtful),
            (Kind.FAIR, Severity.NOTABLE, gaps),
        )
        if len(case[2])
    )
    counts = told["players"].tolist()
    if kind in (Kind.UNEQUAL, Kind.LEANING):
        counts.sort(key=lambda each: each != figures.focus)
    rows = figures.rows(chart, counts[0])
    flaw = name if kind == Kind.UNEQUAL else None
    if flaw and chart.by == "role":
        kind = _culprit(rows.sort_values("win_share"))
    # A seat's limit is so tight that its share would put any other flaw in the shade.
    size = told["value_low"].max() - (limit or 0)
    yield Finding(kind, severity, chart, counts, _best_and_worst(rows, chart), size, flaw)


def _culprit(roles: pd.DataFrame) -> Kind:
    """Blame the role that is furthest from the middle, if it stands clear of all the others."""
    (worst, next_worst), (next_best, best) = (
        each.to_dict("records") for each in (roles[:2], roles[-2:])
    )
    middle = roles["win_share"].median()
    if best["win_share"] - middle >= middle - worst["win_share"]:
        is_alone = best["win_share_low"] > next_best["win_share_high"]
        return Kind.TOO_STRONG if is_alone else Kind.UNEQUAL
    return Kind.TOO_WEAK if worst["win_share_high"] < next_worst["win_share_low"] else Kind.UNEQUAL


def _best_and_worst(rows: pd.DataFrame, chart: Chart) -> list[object]:
    names = rows.sort_values(chart.value)[chart.by].tolist()
    return [names[-1], names[0]]
