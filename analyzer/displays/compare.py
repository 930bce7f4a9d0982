"""Shows what variants change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays import simulate
from analyzer.displays.charts.chart import stock_chart
from analyzer.displays.charts.estimates import estimates_of, from_tables
from analyzer.displays.charts.words import footer_notes
from analyzer.displays.shared import Words
from analyzer.displays.wording import caveats, change_in_words, counts, describe_lineup, title_of
from analyzer.model.description import Description
from analyzer.model.figures import MOVE_FAMILIES
from analyzer.model.metrics import Metric, MetricDefinition
from analyzer.model.result_data import ResultData
from analyzer.stats.metrics import MINUTES
from analyzer.studies.compare import Comparison
from analyzer.studies.results import as_json
from reports.exhibits import Exhibit
from reports.number_format import metric_label, unit_of_change
from reports.tables import cell_text
from reports.terminal import text_table

# A rate that moves by less than a point is called slight, however sure we are of it.
_SLIGHT = 0.01
_MOST_OF_A_FAMILY = 3  # of figures, in words
_MOST_PANELS = 15


def words(result: Comparison) -> Words:
    first, has_minutes = result.setups[0], MINUTES in result.cells[0].metrics
    cells = [
        as_json(cell) | {"notes": caveats(setup, has_minutes)}
        for cell, setup in zip(result.cells, result.setups, strict=True)
    ]
    notes = [note for cell in cells if cell["players"] == first.players for note in cell["notes"]]
    if not first.game.roster:
        notes.append(f"{title_of(first)} has no hand-written players, so skill was not measured.")
    same, changes = result.same_games or {}, result.differences.drop_duplicates()
    changes, findings = changes[~changes["variant"].isin(same)], []
    lineup = result.cells[0].lineup
    for variant, rows in _first_players(changes, lineup).groupby("variant", sort=False):
        findings.append(f"{variant} {_effect_on_a_player(rows)}")
    findings += [f"{variant} is the same game as {other}." for variant, other in same.items()]
    for variant, rows in changes.groupby("variant", sort=False):
        findings += [f"{variant} {effect}" for effect in _effects(first.game, rows, lineup)]
    largest = result.setups[-1]
    seated = describe_lineup(largest, any_size=largest.players > first.players)
    heading = (
        f"{title_of(first)}, {seated}: {plural(result.games, 'game')} of each "
        f"variant at each table, on the same deals, seed {result.seed}"
    )
    return Words(
        heading, findings, list(dict.fromkeys([*notes, *result.overrides])), {"cells": cells}
    )


def _first_players(changes: pd.DataFrame, lineup: Sequence[str]) -> pd.DataFrame:
    """The changes in what the first strategy of a mixed line-up plays for."""
    names = [f"{name}[{lineup[0]}]" for name in ("score", "win_share")]
    own = changes[changes["metric"].isin(names)]
    return own[own["metric"] == next(iter(own["metric"]), "")]


def _effect_on_a_player(rows: pd.DataFrame) -> str:
    """Say how a variant changes one player's wins or score. The sentence lacks its subject."""
    name, player = Metric.parse(rows["metric"].iloc[0])
    sizes = [
        f"{cell_text(row, 'difference')} at {counts([row['players']])}"
        + ("" if row["clear"] else " (which could be chance)")
        for row in rows.to_dict("records")
    ]
    unit = unit_of_change(rows["unit"].iloc[0]).strip()
    what = "win rate" if name == "win_share" else name
    return f"changes the {what} of {player}, in {unit}, by {in_words(sizes)}."


def _effects(game: Description, rows: pd.DataFrame, lineup: Sequence[str]) -> Iterator[str]:
    """Say what one variant does, the most telling first. Each sentence lacks its subject."""
    clear, unmoved = rows[rows["clear"]], []
    aims = {name: game.metrics[name] for name in ("success", "score")}
    for name, metric in (aims | game.weighed_metrics | game.metrics).items():
        if len(changes := clear[clear["metric"] == name]):
            for _, alike in changes.groupby(
                [changes["seat"].fillna(-1), changes["difference"] < 0]
            ):
                yield f"gives {_change(metric, alike.to_dict('records'))}."
        elif (rows["metric"] == name).any():
            is_of_table = name == "score" and rows["seat"].isna().all()
            unmoved.append("the score" if is_of_table else metric.noun)
    told = lineup if len(set(lineup)) == 2 else lineup[:1]  # The second of two mirrors the first.
    is_new = [Metric.parse(each).of not in told for each in clear["metric"]]
    yield from _figure_effects(game, clear.loc[is_new])
    if clear.empty:
        yield "makes no clear change. The intervals show how big one could still be."
    elif unmoved:
        yield f"makes no clear change to {in_words(unmoved, 'or')}."


def _figure_effects(game: Description, clear: pd.DataFrame) -> Iterator[str]:
    """Tell the largest clear changes of each family of figures, such as a tally's."""
    figures = clear[clear["metric"].str.endswith("]")]
    figures = figures.sort_values("difference", key=abs, ascending=False, kind="stable")
    families = figures["metric"].map(lambda name: Metric.parse(name).name)
    for name in filter(set(families).__contains__, game.metrics):
        changes = figures[families == name]
        for metric in changes["metric"].unique()[:_MOST_OF_A_FAMILY]:
            rows = changes[changes["metric"] == metric].sort_values("players")
            for _, alike in rows.groupby(rows["difference"] < 0):
                yield f"gives {_change(game.metrics[name], alike.to_dict('records'))}."


def _change(metric: MetricDefinition, rows: Sequence[Any]) -> str:
    """Tell one change, with its size at each player count."""
    first, *others = rows
    change = change_in_words(metric, first["difference"])
    if pd.notna(first["seat"]):
        change += f" for seat {first['seat']}"
    elif (of := Metric.parse(first["metric"]).of) and not metric.key.of:
        change += f" for {of}"
    if metric.unit == "rate" and all(abs(row["difference"]) < _SLIGHT for row in rows):
        change += ", but only slightly"
    size = cell_text(first, "difference") + unit_of_change(first["unit"])
    rest = "".join(f", {cell_text(row, 'difference')} at {row['players']}" for row in others)
    return f"{change}: {size} at {counts([first['players']])}{rest}"


def terminal(result: ResultData) -> Iterator[RenderableType]:
    baseline, table = result.document["baseline"], result.tables["differences"].drop_duplicates()
    footer = "* Clear, allowing for the number of comparisons. Rates differ in percentage points."
    table = table[~table["variant"].isin(result.document.get("same_games", ()))]
    if len(lead := _first_players(table, result.document["cells"][0]["lineup"])):
        name, player = Metric.parse(lead["metric"].iloc[0])
        lines = [
            [f"{row['variant']}, {counts([row['players']])}", *_terminal_row(row)[1:]]
            for row in lead.to_dict("records")
        ]
        title = f"The {'win rate' if name == 'win_share' else name} of {player}"
        yield text_table(title, ["variant", baseline, "with it", "difference"], lines, footer)
    is_of_move = table["metric"].str.startswith(tuple(f"{each.name}[" for each in MOVE_FAMILIES))
    if is_of_move.any():
        footer += " Moves and opening cards are listed only where their change is clear."
    for variant, changes in table[table["clear"] | ~is_of_move].groupby("variant", sort=False):
        rows: list[Sequence[str] | None] = []
        for players, part in changes.groupby("players"):
            rows += [
                None,
                [counts([players]).upper()],
                *map(_terminal_row, part.to_dict("records")),
            ]
        headers = ["metric", baseline, str(variant), "difference"]
        yield text_table(f"{variant} against {baseline}", headers, rows[1:], footer)


def _terminal_row(row: Any) -> list[str]:
    label = metric_label(row["metric"], row["unit"])
    if pd.notna(row["seat"]):
        label = f"seat {row['seat']} {'wins' if row['metric'] == 'win_share' else label}"
    was, now, change = (cell_text(row, name) for name in ("baseline", "value", "difference"))
    return [label, was, now, f"{change} *" if row["clear"] else change]


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    document, changes, run = result.document, result.tables["differences"], estimates_of(result)
    repeats = document.get("same_games", {}).keys() - {document["baseline"]}
    run = run.at(~run.cells["variant"].isin(repeats))
    changed = partial(stock_chart, run=run, table="differences", series="variant", difference=True)
    if run.cells["variant"].nunique() > 1:
        lead = list(_first_players(changes, document["cells"][0]["lineup"])["metric"][:1])
        if lead:
            yield changed("first-player", metrics=lead, x="players")
        whole = changes["metric"][changes["seat"].isna() & ~changes["metric"].str.endswith("]")]
        moved = whole[changes["difference"] != 0].unique()[:_MOST_PANELS]
        yield changed("differences", metrics=list(moved) or ["length"], x="players")
        if changes["seat"].notna().any():
            yield changed("seat-differences", x="seat")
    yield from simulate.table_charts(run)
    if "skill" in result.tables:
        skill = from_tables(
            result, run.game, [result.tables["skill"].merge(run.cells)], ["variant"]
        )
        played = (
            f"{plural(document['games'], 'game')} of each variant at each table, seats rotated."
        )
        source = " ".join([played, *footer_notes(result.notes)])
        chart = stock_chart(
            "skill", skill, metrics=["win_share[expert]"], x="players", series="variant"
        )
        yield replace(chart, title="Win rate of one expert among novices", source=source)
