"""Shows what variants change."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays import simulate
from analyzer.displays.shared import FOREST_CAPTION, Words
from analyzer.model.description import Description
from analyzer.model.figures import MOVE_FAMILIES
from analyzer.model.metrics import Metric, MetricDefinition
from analyzer.model.result_data import ResultData
from analyzer.stats.metrics import MINUTES
from analyzer.studies.compare import Comparison, is_same_game
from analyzer.studies.results import as_json
from analyzer.wording import caveats, change_in_words, counts, describe_lineup, title_of
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import metric_label, unit_of_change
from reports.tables import cell_text
from reports.terminal import text_table

# A rate that moves by less than a point is called slight, however sure we are of it.
_SLIGHT = 0.01
_MOST_OF_A_FAMILY = 3  # of figures, in words


def words(result: Comparison) -> Words:
    first, has_minutes = result.setups[0], MINUTES in result.cells[0].metrics
    cells = [
        as_json(cell) | {"notes": caveats(setup, has_minutes)}
        for cell, setup in zip(result.cells, result.setups, strict=True)
    ]
    notes = [note for cell in cells if cell["players"] == first.players for note in cell["notes"]]
    if not first.game.roster:
        notes.append(f"{title_of(first)} has no hand-written players, so skill was not measured.")
    findings = []
    for variant, rows in result.differences.drop_duplicates().groupby("variant", sort=False):
        findings += [
            f"{variant} {effect}" for effect in _effects(first.game, rows, result.baseline)
        ]
    heading = (
        f"{title_of(first)}, {describe_lineup(first)}: {plural(result.games, 'game')} of each "
        f"variant at each table, on the same deals, seed {result.seed}"
    )
    return Words(
        heading, findings, list(dict.fromkeys([*notes, *result.overrides])), {"cells": cells}
    )


def _effects(game: Description, rows: pd.DataFrame, baseline: str) -> Iterator[str]:
    """Say what one variant does, the most telling first. Each sentence lacks its subject."""
    if is_same_game(rows):
        yield f"is the same game as {baseline}."
        return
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
    yield from _figure_effects(game, clear)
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
    elif of := Metric.parse(first["metric"]).of:
        change += f" for {of}"
    if metric.unit == "rate" and all(abs(row["difference"]) < _SLIGHT for row in rows):
        change += ", but only slightly"
    size = cell_text(first, "difference") + unit_of_change(first["unit"])
    rest = "".join(f", {cell_text(row, 'difference')} at {row['players']}" for row in others)
    return f"{change}: {size} at {counts([first['players']])}{rest}"


def terminal(result: ResultData) -> Iterator[RenderableType]:
    baseline, table = result.document["baseline"], result.tables["differences"].drop_duplicates()
    footer = "* Clear, allowing for the number of comparisons. Rates differ in percentage points."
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
    from reports.charts import panels, shares

    table = result.tables["differences"].drop_duplicates()
    seats, rest = table[table["seat"].notna()], table[table["seat"].isna()]
    rest = rest[~rest["metric"].str.endswith("]")]
    labels = list(map(metric_label, rest["metric"], rest["unit"]))
    frame = pd.concat(
        [
            rest.assign(panel=labels, row=[counts([each]) for each in rest["players"]]),
            seats.assign(
                panel=seats["metric"].str.replace("_", " ")
                + seats["players"].map(" at {} players".format),
                row=seats["seat"].map("seat {}".format),
            ),
        ]
    )
    # The baseline has the first colour in the other charts, so it is skipped here.
    frame["series"] = pd.Categorical(frame["variant"], ["", *frame["variant"].unique()])
    title = f"What changes from {result.document['baseline']}"
    yield Exhibit(
        "differences", title, FOREST_CAPTION, partial(panels.forest, frame=frame, columns=3)
    )
    yield from simulate.exhibits(result)
    if "skill" not in result.tables:
        return
    draw = partial(shares.win_shares, frame=result.tables["skill"], by="strategy")
    played = (
        f"{plural(result.document['games'], 'game')} of each variant at each table, seats rotated."
    )
    source = " ".join([played, *result.notes])
    yield Exhibit("skill", "One expert among novices", WHISKERS, draw, source=source)
