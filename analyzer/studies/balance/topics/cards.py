"""The cards and moves that decide games, or do nothing. All is at the usual player count."""

from collections.abc import Iterator

import pandas as pd

from analyzer.studies.balance.findings import Chart, Figures, Finding, Kind, Severity, columns
from analyzer.studies.balance.plan import RANDOM
from analyzer.studies.figure_rows import move_remarks, tally_remarks

# These rules of thumb must hold for a whole interval.
_MOST_OF_THE_POINTS, _NEXT_TO_NOTHING = 0.5, 0.02
_DECISIVE_SHARE, _TIMES_THE_NEXT = 0.15, 2  # for each copy of a prize card
_DECISIVE_WINS = 0.06  # off the fair share
_IDLE = 0.2  # of a typical card's rate
_ALWAYS = 0.95
_UNFORCED = 0.6  # Random players choose a move more often than this only where it may be forced.


def findings(figures: Figures) -> Iterator[Finding]:
    """Give a finding on each card, move or count that stands out."""
    for topic in (_specials, _prizes, _first_hands, _idle_bids, _moves):
        for kind, severity, chart, names in topic(figures):
            if len(names):
                yield Finding(kind, severity, chart, [figures.focus], list(names))


_Found = Iterator[tuple[Kind, Severity, Chart, "pd.Series[str]"]]


def _specials(figures: Figures) -> _Found:
    """Find the special that brings most points, and any that brings next to none."""
    chart = Chart("cards", "card", {"kind": "special"}, "points_share")
    rows = figures.rows(chart).dropna(subset="points_share_low")
    rows = rows.sort_values("points_share", ascending=False)
    is_idle = rows[columns("points_share")].abs().max(axis=1) < _NEXT_TO_NOTHING
    yield Kind.NO_POINTS, Severity.STRIKING, chart, rows.loc[is_idle, "card"]
    top = rows[~is_idle][:1]
    is_most = (top["points_share_low"] > _MOST_OF_THE_POINTS).any()
    yield Kind.POINTS_SHARE, Severity.STRIKING if is_most else Severity.DETAIL, chart, top["card"]


def _prizes(figures: Figures) -> _Found:
    """Find a prize card that decides games, or that loses them."""
    chart = Chart("cards", "card", {"kind": "prize"}, "points_share")
    if len(rows := figures.rows(chart)) < 2:
        return
    each = rows[columns("points_share")].div(rows["copies"], axis=0)
    following = each["points_share"].nlargest(2).iloc[1]
    decides = each["points_share_low"] > max(_DECISIVE_SHARE, _TIMES_THE_NEXT * following)
    takers = chart._replace(value="taker_wins")
    yield Kind.DECIDES, Severity.FLAW, takers, rows.loc[decides, "card"]
    loses = rows["taker_wins_high"] < _IDLE * rows["taker_wins"].median()
    yield Kind.LOSES, Severity.FLAW, takers, rows[loses].nsmallest(1, "taker_wins")["card"]


def _first_hands(figures: Figures) -> _Found:
    """Find the card in the first hand that moves the chance to win furthest, if that is far."""
    fair = figures.game.fair_share(figures.focus)
    for table, value in (("cards", "opening_wins"), ("openings", "win_share")):
        chart = Chart(table, "card", {}, value)
        if fair and not figures.game.for_points and len(rows := figures.rows(chart, figures.focus)):
            _, low, high = (rows[name] for name in columns(chart.value))
            rows = rows.assign(beyond=pd.concat([low - fair, fair - high], axis=1).max(axis=1))
            far = rows[rows["beyond"] > _DECISIVE_WINS].nlargest(1, "beyond")
            yield Kind.FIRST_HAND, Severity.STRIKING, chart, far["card"]


def _idle_bids(figures: Figures) -> _Found:
    rows = figures.rows(chart := Chart("cards", "card", {}, "takes_pot"))
    idle = rows[rows["takes_pot_high"] < _IDLE * rows["takes_pot"].mean()]
    yield Kind.NO_PRIZE, Severity.NOTABLE, chart, idle.sort_values("takes_pot")["card"]


def _moves(figures: Figures) -> _Found:
    """Find the moves that masters shun or always make, and the counts that hardly come up."""
    rows = figures.rows(chart := Chart("moves", "move", {}, "chosen"), figures.focus)
    shunned = rows[:0]
    if len(rows):
        shunned = rows[move_remarks(rows).isin(["seldom", "never chosen"])].sort_values("chosen")
        # With a few chances, a move that was never chosen shows nothing.
        shunned = shunned[shunned["chosen_high"] < 1 - _ALWAYS]
        yield Kind.NEVER_CHOSEN, Severity.STRIKING, chart, shunned["move"]
        by_chance = figures.rows(chart, figures.focus, RANDOM)
        unforced = rows["move"].isin(by_chance.loc[by_chance["chosen_high"] < _UNFORCED, "move"])
        always = rows.loc[unforced & (rows["chosen_low"] > _ALWAYS), "move"]
        yield Kind.ALWAYS_CHOSEN, Severity.STRIKING, chart, always
    counted = figures.rows(Chart("tallies", "of"), figures.focus)
    # Where moves are shunned, they are mostly the same cards.
    for tally, counts in counted.groupby("tally") if len(counted) and not len(shunned) else ():
        seldom = counts[(tally_remarks(counts) != "") & (counts["of"] != "")].sort_values("value")
        chart = Chart("tallies", "of", {"tally": tally})
        yield Kind.SELDOM_COUNTED, Severity.STRIKING, chart, seldom["of"]
