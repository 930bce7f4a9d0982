"""The report's charts: one for each table, and a small one beside each finding of a first page."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import nan
from typing import Any

import pandas as pd

from analyzer.displays.balance.evidence import axis_title, unit_in
from analyzer.displays.balance.names import label, metric_title, variant_name
from analyzer.displays.charts.chart import distribution
from analyzer.displays.figures import MOST_DRAWN, ends_of
from analyzer.displays.wording import at_counts, players_of, units
from analyzer.games import description_of, load_game
from analyzer.model.result_data import ResultData
from analyzer.runs.migrations import balance_tables
from analyzer.studies.balance.effects import LARGE
from analyzer.studies.balance.findings import Figures
from analyzer.studies.balance.plan import QUICK
from reports.charts import panels
from reports.charts.plots import plot
from reports.exhibits import WHISKERS, Exhibit, Pictures
from reports.html.page import ChartedFinding, DrawnFirstPage
from reports.language import paragraph, phrase, tr, translated

# A title, how to read it, and the function that draws it.
Drawn = tuple[str, str, Callable[[Any], None]]
_Charter = Callable[[Figures, pd.DataFrame], Drawn | None]

_OWN_SCALES = phrase("Each panel has its own scale.")
_WIDENED = phrase(
    "Lines are 95% intervals of the change on the same deals, widened for the number of "
    "comparisons. A filled mark is wholly beyond the grey margin."
)
# Drawing is slow.
_NOT_IF_QUICK = ("checks", "effects", "metrics", "ladder", "cards", "strategies", "luck")
# The tables that are drawn as bars at one count: what names a bar, and its estimate.
_BARS = {
    "roles": ("role", "win_share"),
    "teams": ("team", "win_share"),
    "strategies": ("strategy", "win_share"),
    "moves": ("move", "chosen"),
    "tallies": ("of", "value"),
    "openings": ("card", "win_share"),
    "luck": ("variant", "steps"),
}


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    """Chart each game's tables, in the order of the page."""
    charts: dict[str, _Charter] = {"claims": _claims, "checks": _checks, "effects": _effects}
    charts |= {"metrics": _metrics, "seats": _seats, "ladder": _ladder, "cards": _cards}
    charts |= {name: partial(_bars, name) for name in _BARS}
    charts |= {"leader": _leader, "lengths": _lengths, "board": _board}
    for part in result.document["by_game"]:
        # An earlier version's report, which has no cure, keeps all its charts.
        spared = _NOT_IF_QUICK if result.document["size"] == QUICK and "cure" in part else ()
        game, tables = description_of(part), balance_tables(result, part["game"])
        figures = Figures(game, tables, part["focus"], result.document["margin"])
        source = paragraph(part["source"], *result.outdated)
        for name in filter(tables.__contains__, charts):
            if drawn := charts[name](figures, tables[name]):
                chart = Exhibit(f"{game.name}-{name}", *drawn, part=translated(game.title))
                yield replace(chart, source=source, says_nothing=name in spared)


def _strongest(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the strongest kind of player, which come last."""
    return table[table["strategy"] == table["strategy"].iloc[-1]]


def _who(rows: pd.DataFrame) -> str:
    return players_of(rows["strategy"].iloc[0])


def _labels(figures: Figures, rows: pd.DataFrame, by: str) -> list[str]:
    return [label(figures, by, each) for each in rows[by]]


def _forest(figures: Figures, rows: pd.DataFrame, columns: int = 2, **more: Any) -> Any:
    shown = "adjusted_difference" if "adjusted_difference" in rows else "difference"
    frame = panels.valued(rows, shown, "difference").assign(unit=rows.get("unit", "rate"), **more)
    return partial(panels.forest, frame=frame, columns=columns, margin=figures.margin)


def _claim_marks(figures: Figures, rows: pd.DataFrame, verdict: str) -> dict[str, Any]:
    titles = {each.name: each.panel for each in figures.game.claimed}
    named = zip(rows["claim"], rows["variant"], strict=True)
    panel = [tr(titles[claim], rule=variant_name(figures, variant)) for claim, variant in named]
    return {"panel": panel, "clear": rows[verdict].isin(("supported", "contradicted"))}


def _claims(figures: Figures, rows: pd.DataFrame) -> Drawn:
    marks = _claim_marks(figures, rows, "main_verdict")
    names = _labels(figures, rows, "players")
    for at, row in enumerate(rows.to_dict("records")):
        if row["decks"] and row.get("direction") and row["verdict"] != "no_effect":
            decks = {"some": row["holds_on_decks"], "decks": row["decks"]}
            names[at] += "\n" + tr("same way on {some} of {decks} decks", **decks)
    if "least_by_player" in rows:
        marks |= {"least": rows["least_by_player"], "most": rows["most_by_player"]}
    title = tr("What the rules change among {players}", players=_who(rows))
    return title, tr(_WIDENED), _forest(figures, rows, row=names, **marks)


def _checks(figures: Figures, table: pd.DataFrame) -> Drawn:
    rows = table[table["players"] == figures.focus]
    is_deck = rows["kind"] == "deck"
    decks = tr("{decks} plausible decks", decks=rows.loc[is_deck, "check"].nunique())
    names = rows["check"].map(translated).mask(is_deck, decks)
    marks = _claim_marks(figures, rows, "verdict")
    caption = tr("Experts played the rows with an =, which are other readings, and the decks.")
    title = tr("The claims, checked in other ways {at}", at=at_counts([figures.focus]))
    return title, paragraph(caption, tr(_WIDENED)), _forest(figures, rows, row=names, **marks)


def _titled(figures: Figures, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of the metrics that have a title and ever came up, with a panel for each."""
    game = figures.game
    idle = ["seat_gap"] if game.terms.has_alike_seats else []
    parts = [
        own.assign(panel=metric_title(figures, str(name)))
        for name, own in rows[~rows["metric"].isin(idle)].groupby("metric", sort=False)
        if (name == "score" or figures.metric(str(name)).title) and own["value"].any()
    ]
    return pd.concat(parts)


def _effects(figures: Figures, table: pd.DataFrame) -> Drawn:
    rows = _titled(figures, _strongest(table))
    row, series = (_labels(figures, rows, by) for by in ("players", "variant"))
    clear = rows["size"] == LARGE if "size" in rows else rows["clear"]
    title = tr("Each rule's effects among {players}", players=_who(rows))
    draw = _forest(figures, rows, 3, row=row, series=series, clear=clear)
    return title, paragraph(tr(_WIDENED), tr(_OWN_SCALES)), draw


def _metrics(figures: Figures, table: pd.DataFrame) -> Drawn:
    rows = _titled(figures, table)
    # The masters come first, and so have the same colour on every chart.
    levels = pd.Categorical(rows["strategy"], rows["strategy"].unique()[::-1])
    frame = rows.assign(x=rows["players"], series=levels.rename_categories(players_of))
    frame["limit"] = [figures.metric(each).limit or nan for each in rows["metric"]]
    draw = partial(plot, frame=frame, x_label=tr("players"))
    return tr("How games go, by level of play"), paragraph(tr(_OWN_SCALES), tr(WHISKERS)), draw


def _shares(figures: Figures, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with their scores in a game for points, and else their win shares."""
    if figures.game.for_points:
        return panels.valued(rows, "score").assign(unit="count")
    fair = [figures.game.fair_share(each) or nan for each in rows["players"]]
    return panels.valued(rows, "win_share").assign(unit="rate", fair=fair)


def _seats(figures: Figures, table: pd.DataFrame) -> Drawn | None:
    if figures.game.terms.has_alike_seats or not figures.game.has_rivals(figures.focus):
        return None
    rows = _shares(figures, _strongest(table))
    frame = rows.assign(panel=_labels(figures, rows, "players"), x=_labels(figures, rows, "seat"))
    axis = axis_title(figures, "seats", figures.game.aim(figures.focus))
    title = tr("The seats, among {players}", players=_who(rows))
    caption = paragraph(tr("Shared wins are split."), tr(WHISKERS))
    return title, caption, partial(plot, frame=frame, kind="bars", y_label=axis)


def _ladder(figures: Figures, table: pd.DataFrame) -> Drawn:
    rows = _shares(figures, table[::-1])
    pairs = zip(rows["strategy"].map(translated), rows["opponent"].map(players_of), strict=True)
    series = [tr("{one} among {others}", one=one, others=others) for one, others in pairs]
    panel = axis_title(figures, "seats", figures.game.aim(figures.focus))
    frame = rows.assign(x=rows["players"], series=series, panel=panel)
    caption = paragraph(tr("That player takes each seat in turn."), tr(WHISKERS))
    draw = partial(plot, frame=frame, x_label=tr("players"))
    return tr("One player among weaker ones"), caption, draw


def _bar_rows(figures: Figures, rows: pd.DataFrame, name: str, by: str, value: str) -> pd.DataFrame:
    """The rows of a panel of bars. Of a long list, they are both ends."""
    rows = ends_of(rows.dropna(subset=value), value, MOST_DRAWN)
    fair = figures.game.fair_share(figures.focus) if value.endswith(("win_share", "wins")) else None
    rows = rows.assign(unit=unit_in(rows, value), fair=fair or nan, row=_labels(figures, rows, by))
    return panels.valued(rows, value).assign(panel=axis_title(figures, name, value))


def _cards(figures: Figures, table: pd.DataFrame) -> Drawn | None:
    cards = figures.game.require(figures.game.cards, "cards")
    parts = []
    for value in (each.name for each in cards.measures if each.name in table):
        rows = _bar_rows(figures, table, "cards", "card", value)
        if value == "points_share" and rows["kind"].nunique() > 1:  # These would not add up.
            apart = tr("{figure}, with the cards that it acts on", figure=rows["panel"].iloc[0])
            rows = rows.assign(panel=rows["panel"].mask(rows["kind"] == "special", apart))
        parts.append(rows)
    if not parts:
        return None
    caption = tr(
        "Whoever scores at all wins more than a fair share, and so does any card's taker. Points "
        "count both for a special and for each card that it acts on, so those shares overlap."
    )
    title = tr("Card by card, among masters {at}", at=at_counts([figures.focus]))
    draw = partial(panels.bars, frame=pd.concat(parts), columns=3)
    return title, paragraph(caption, tr(WHISKERS)), draw


def _bars(name: str, figures: Figures, table: pd.DataFrame) -> Drawn | None:
    """Draw a table's rows as bars, at the usual count or else the one that it has."""
    by, value = _BARS[name]
    if figures.game.for_points and "score" in table and name != "moves":
        value = "score"
    rows = table if by == "strategy" else _strongest(table)
    rows = rows[rows["opponent"] == "expert"] if "opponent" in rows else rows
    if figures.focus in set(rows["players"]):
        rows = rows[rows["players"] == figures.focus]
    if len(rows := rows[rows[by] != ""].dropna(subset=value)) < 2:
        return None
    parts = [
        _bar_rows(figures, own, name, by, value).assign(panel=tally)
        for tally, own in rows.assign(tally=rows.get("tally", "")).groupby("tally", sort=False)
    ]
    axis, at = axis_title(figures, name, value), at_counts(rows["players"])
    title = tr("{figure}, {at}", figure=axis, at=at)
    cut = sum(map(len, parts)) < len(rows) and tr("A long list shows only its highest and lowest.")
    return title, paragraph(tr(WHISKERS), cut or ""), partial(panels.bars, frame=pd.concat(parts))


def _leader(figures: Figures, table: pd.DataFrame) -> Drawn:
    rows = panels.valued(table, "leader_wins").assign(series=_labels(figures, table, "players"))
    frame = rows.assign(panel="", unit="rate", x=rows["percent_played"])
    caption = paragraph(tr("Joint leaders share the lead."), tr(WHISKERS))
    draw = partial(plot, frame=frame, x_label=tr("% of the game played"))
    return tr("The leader's chance to win"), caption, draw


def _lengths(figures: Figures, table: pd.DataFrame) -> Drawn:
    labels = tr("length ({unit})", unit=units(figures.game.terms.step)), tr("share of games")
    frame = table.assign(variant=table["strategy"].map(players_of))
    return metric_title(figures, "length"), tr(WHISKERS), distribution(frame, "length", *labels)


def _board(figures: Figures, table: pd.DataFrame) -> Drawn:
    game = load_game(figures.game.name)
    rows, columns = divmod(table["cell"], game.require(game.event_rates, "board").row_stride)
    cells = table.assign(x=columns + 1, series=rows + 1, panel="", unit="", value=table["rate"])
    cells = cells.assign(text=(100 * cells["rate"]).map("{:.0f}".format))
    top = max(cells["rate"].max(), 0.01)
    style: Any = {"x_label": tr("column"), "y_label": tr("row"), "span": (-top, 0, top)}
    caption = tr("The percentage of games among experts in which each cell scored.")
    title = tr("The board, {at}", at=at_counts(table["players"]))
    return title, caption, partial(plot, frame=cells, kind="map", aspect="equal", **style)


def _first_page_rows(result: ResultData, game: str) -> dict[Any, pd.DataFrame]:
    table = balance_tables(result, game).get("first-page")
    return {} if table is None else dict(list(table.groupby("finding")))


def small_charts(result: ResultData) -> Iterator[Exhibit]:
    """The chart beside each finding of the first pages."""
    for game in (part["game"] for part in result.document.get("by_game", ())):
        for number, rows in _first_page_rows(result, game).items():
            draw, axis = partial(panels.bars, frame=rows.assign(panel="")), rows["axis"].iloc[0]
            name = f"{game}-finding-{number}"
            yield Exhibit(name, axis, "", draw, language=result.language, is_small=True)


def first_pages(result: ResultData, pictures: Mapping[str, Pictures]) -> Iterator[DrawnFirstPage]:
    """Put each game's first page together. The earliest stored reports have none."""
    for part in result.document.get("by_game", ()):
        if page := part.get("first_page"):
            charts, points = _first_page_rows(result, part["game"]), []
            for number, text in enumerate(page["findings"], 1):
                axis = charts[number]["axis"].iloc[0] if number in charts else ""
                picture = axis and pictures[f"{part['game']}-finding-{number}"].narrow
                points.append(ChartedFinding(text, axis, picture or b""))
            marks = {
                str(name) for rows in charts.values() for name in rows.dropna(axis=1, how="all")
            }
            yield DrawnFirstPage(
                page["title"], page["about"], points, page["advice"], page["limits"], marks
            )
