"""What stands beside a finding's words: its small chart, its figures and its commands."""

from collections.abc import Iterator

import pandas as pd

from analyzer.displays.balance.names import label, metric_title, verdict_words
from analyzer.displays.wording import counts, estimate_in, players_of, units
from analyzer.model.strategy import EXPERT, MASTER, NOVICE
from analyzer.studies.balance.effects import LARGE
from analyzer.studies.balance.findings import Figures, Finding, Kind
from analyzer.studies.balance.plan import LEVELS, Plan
from analyzer.studies.suggest.cure import search_command
from analyzer.studies.suggest.targets import within_limit
from analyzer.studies.tidy_tables import TidyRow
from reports.language import phrase, tr, translated
from reports.number_format import format_columns

_MOST_BARS = 6
# By a table and its estimate. Any other is a win share or a score.
_AXES = {
    ("ladder", "win_share"): phrase("Games won by one player among novices"),
    ("strategies", "win_share"): phrase("Games won by one player among experts"),
    ("openings", "win_share"): phrase("Wins with it in the first hand"),
    ("luck", "steps"): phrase("Steps of skill"),
    ("moves", "chosen"): phrase("Chosen when it is legal"),
    ("tallies", "value"): phrase("Mean count for one player"),
}


def axis_title(figures: Figures, table: str, value: str) -> str:
    """Say what one estimate of a table is."""
    game = figures.game
    measures = {each.name: each.title for each in game.cards.measures} if game.cards else {}
    other = phrase("Mean {unit}") if value == "score" else phrase("Games won")
    title = _AXES.get((table, value)) or measures.get(value, other)
    return tr(title, unit=units(game.terms.score), prize=translated(game.terms.prize))


def unit_in(rows: pd.DataFrame, value: str) -> str:
    """Say whether an estimate of some rows is a `rate` or a `count`."""
    is_rate = value != "score" and ("unit" not in rows or rows["unit"].iloc[0] == "rate")
    return "rate" if is_rate else "count"


def _shown(figures: Figures, finding: Finding) -> pd.DataFrame:
    """The rows that a finding's chart shows. Of many, those that it names and the nearest ends."""
    chart = finding.chart
    rows = figures.rows(chart, 0 if chart.by == "players" else finding.players[0])
    if finding.is_advice:
        return rows[(rows["size"] == LARGE) & (rows["unit"] == "rate")]
    if chart.table == "moves":
        rows = rows[rows["legal"] > 0]
    if chart.by not in ("players", "seat", "strategy", "variant"):
        rows = rows.sort_values(chart.value, ascending=False)
    if len(rows) <= _MOST_BARS or chart.by == "strategy":
        return rows
    named = rows.index[rows[chart.by].isin(finding.names)][: _MOST_BARS - 1]
    ends = [each for pair in zip(rows.index, rows.index[::-1], strict=True) for each in pair]
    return rows[rows.index.isin(list(dict.fromkeys([*named, *ends]))[:_MOST_BARS])]


def chart_rows(figures: Figures, finding: Finding) -> Iterator[TidyRow]:
    """Give the bars of a finding's small chart, each with what other kinds of player find."""
    chart, rows = finding.chart, _shown(figures, finding)
    if rows.empty:
        return
    metric, axis = chart.where.get("metric", ""), axis_title(figures, chart.table, chart.value)
    axis = metric_title(figures, metric) if metric else axis
    marks: TidyRow = {"unit": unit_in(rows, chart.value)}
    if finding.kind == Kind.CLAIM:
        axis = tr("{figure}: change in 100 games", figure=axis)
        marks = {"unit": "change", "band_from": -figures.margin, "band_to": figures.margin}
    elif metric:
        marks["limit"] = figures.metric(metric).limit
    elif chart.value.endswith(("win_share", "wins")):
        marks["fair"] = figures.game.fair_share(finding.players[0])
    others = figures.rows(chart, level="")
    others = others[others["strategy"].isin(LEVELS)]
    for row in rows.to_dict("records"):
        bar = {"axis": axis, "row": label(figures, chart.by, row[chart.by])}
        alike = others[(others["players"] == row["players"]) & (others[chart.by] == row[chart.by])]
        if chart.by != "strategy" and len(alike) > 1:
            bar |= {"least": alike[chart.value].min(), "most": alike[chart.value].max()}
        yield bar | {"value": estimate_in(row, chart.value)} | marks


def figures_of(figures: Figures, finding: Finding) -> dict[str, dict[str, str]]:
    """Tabulate a finding by player count: for each kind of player, or for each of its bars."""
    chart, shown = finding.chart, _shown(figures, finding)
    by = "strategy" if chart.by == "players" else chart.by
    rows = figures.rows(chart, level="" if by == "strategy" else MASTER)
    sizes, table = {each: counts([each]) for each in sorted(rows["players"])}, {}
    is_change, unit = chart.table == "effects", unit_in(shown, chart.value) if len(shown) else ""
    is_kind = by == "strategy" and chart.table not in ("ladder", "strategies")
    cells = {(row[by], row["players"]): row for row in rows.to_dict("records")}
    for name in rows[by].unique() if chart.by in ("players", "seat") else shown[by]:
        title = players_of(name) if is_kind else label(figures, by, name)
        title = tr("{figure}: change in 100 games", figure=title) if is_change else title
        found = {column: cells.get((name, each)) for each, column in sizes.items()}
        table[title] = {
            column: format_columns(row, chart.value, unit, is_change) if row else ""
            for column, row in found.items()
        }
    if finding.kind == Kind.CLAIM:
        where = {"claim": finding.names[0], "variant": chart.where["variant"]}
        own = figures.rows(chart._replace(table="claims", where=where))
        verdicts = {sizes[row["players"]]: verdict_words(row) for _, row in own.iterrows()}
        table[tr("Verdict on the claim")] = dict.fromkeys(sizes.values(), "") | verdicts
    return table


def commands(plan: Plan, finding: Finding) -> list[str]:
    """Write the command that gives a finding's figures again, at the count that it tells of."""
    chart, metric = finding.chart, finding.chart.where.get("metric")
    players = plan.focus.players if plan.focus.players in finding.players else finding.players[0]
    is_mixed = chart.table == "ladder" or metric == "skill_edge"
    table = plan.table(players, MASTER, NOVICE if is_mixed else "")
    size = "--details", "--games", plan.games_of(MASTER), "--seed", plan.seed
    if chart.table == "effects":
        return [table.command("compare", "basic", chart.where["variant"], *size)]
    is_own = chart.table in ("cards", "luck", "strategies")  # No other command plays these.
    return [] if is_own else [table.command("simulate", *size)]


def cure_command(plan: Plan, finding: Finding) -> str:
    """Write the command that looks further for a flaw's cure."""
    if not ((metric := plan.game.metrics.get(finding.flaw or "")) and plan.game.options):
        return ""
    return search_command(plan.table(finding.players[0], EXPERT), within_limit(metric))
