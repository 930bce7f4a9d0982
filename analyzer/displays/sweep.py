"""Shows a grid: lines along each key, and heat maps across the two longest."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays.charts.chart import stock_chart
from analyzer.displays.charts.estimates import estimates_of
from analyzer.displays.shared import Words
from analyzer.games import description_of
from analyzer.inputs.grids import Cell, name_cell
from analyzer.model.metrics import Metric
from analyzer.model.result_data import Packed, ResultData
from analyzer.studies.sweep import GridResult, Sweep
from analyzer.wording import caveats, counts, describe_lineup, pace_note, title_of
from reports.exhibits import Exhibit
from reports.number_format import format_change, metric_label
from reports.tables import cell_text
from reports.terminal import text_table

_MOST_ROWS = 60
_MOST_PANELS = 15
_MOST_HEAT_MAPS = 4
_MOST_FIGURES = 3
_LEFT_OUT = ("decisions", "success", "score", "match_tie")

_Places = NDArray[np.intp]  # of some rows in the table


def words(result: Sweep) -> Words:
    shared: dict[tuple[str, ...], Any] = {}  # Most cells have the same notes.
    for cell, setup in zip(result.cells, result.setups, strict=True):
        notes = caveats(setup, result.plan.details)
        cell.more = shared.setdefault(tuple(notes), {"notes": notes})
    return grid_words(result, list(_findings(result)))


def grid_words(result: GridResult, findings: list[str]) -> Words:
    """Add the heading and the notes of a sweep or its dry run."""
    plan, first, keys = result.plan, result.setups[0], result.vary
    shared = [first.game.title if "deck" in keys else title_of(first), plan.rules_name]
    if "players" not in keys and "strategy" not in keys:
        shared.append(counts([first.players]))
    if "strategy" not in keys:
        largest = max(result.setups, key=lambda setup: setup.players)
        shared.append(describe_lineup(largest, ":" not in "".join(keys), "players" in keys))
    by = f" by {in_words(keys)}" if keys else ""
    heading = (
        f"{', '.join(shared)}: {plural(len(plan.cells), 'cell')}{by}, "
        f"{plural(plan.games, 'game')} each, seed {plan.seed}"
    )
    notes = list(dict.fromkeys(note for cell in plan.cells for note in _cell_caveats(cell)))
    return Words(heading, findings, [*notes, pace_note(first)] if plan.details else notes)


def _cell_caveats(cell: Cell) -> Iterator[str]:
    yield from caveats(cell.setup)
    for key in cell.overridden:
        variant = cell.values["variant"]
        yield f"{key} is set otherwise than in {variant}, in some cells of that name."


def _findings(result: Sweep) -> Iterator[str]:
    unmoved = []
    for metric, cell, change, is_clear in result.largest_changes:
        unit = cell.setup.game.unit_of(metric)
        label, whose = metric_label(metric.name, unit), f" for {metric.of}" if metric.of else ""
        if is_clear:
            size, where = format_change(*change, unit), name_cell(cell.values)
            yield f"The largest change in {label} is {size}{whose}, at {where}."
        else:
            unmoved.append(label)
    if unmoved:
        yield f"The largest change in {in_words(unmoved)} could be chance."
    if result.largest_changes:
        yield (
            "Changes are from the baseline, which has the first value of each list, at the same "
            "player count where others vary. These intervals allow for picking the largest."
        )


def terminal(result: ResultData) -> Iterator[RenderableType]:
    keys, table, panels = result.document["vary"], result.tables["cells"], _panels(result)
    shown = dict(list(panels.items())[:4])
    figures = _figures(table, shown, table["cell"] < _MOST_ROWS)
    rows = []
    for _, cell in figures.groupby("cell"):
        texts = {row["panel"]: cell_text(row, "value") for row in cell.to_dict("records")}
        values = " ".join(str(cell[key].iloc[0]) for key in keys)
        rows.append([values, *(texts.get(name, "") for name in shown)])
    footer = "--out and --json have every metric, and --out its paired differences."
    if len(result.document["cells"]) > _MOST_ROWS:
        footer = f"These are the first {_MOST_ROWS} cells. {footer}"
    yield text_table("Cells", ["\n".join(keys), *shown], rows, footer)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    run, metrics = estimates_of(result), {}
    for title, places in _panels(result).items():
        rows = run.rows.iloc[places]
        of = rows["of"].iloc[0] if rows["of"].nunique() == 1 else ""
        metrics[title] = str(Metric(rows["metric"].iloc[0], of))
    sizes = run.cells[result.document["vary"]].nunique()
    keys = [str(key) for key, size in sizes.items() if size > 1] or ["players"]
    if len(keys) > 1:
        x, y, *_ = sorted(keys, key=lambda key: (key == "players", -sizes[key]))
        for title, metric in list(metrics.items())[:_MOST_HEAT_MAPS]:
            name = f"map-{_slug(title)}"
            style = {"kind": "map", "shades_changes": True}
            yield stock_chart(name, run, "cells", metrics=[metric], x=x, series=y, **style)
    for number, key in enumerate(keys, 1):
        name = f"by-{key}" if key.isidentifier() else f"by-{number}-{_slug(key)}"
        shown = list(dict.fromkeys(metrics.values()))[:_MOST_PANELS]
        series = "players" if "players" in keys and key != "players" else None
        yield stock_chart(name, run, "cells", metrics=shown, x=key, series=series, kind="lines")


def _panels(result: ResultData) -> dict[str, _Places]:
    """The rows worth showing, the most telling first, by the title of their panel."""
    table, panels = result.tables["cells"], {}

    def rows_of(metric: str, wanted: "pd.Series[bool]") -> _Places:
        return np.flatnonzero((table["metric"] == metric) & wanted)

    is_strategy, is_whole = ~table["of"].str.fullmatch(r"seat \d"), table["of"] == ""
    is_figure = _is_figure(result)
    is_strategy &= ~is_figure & ~is_whole
    is_mixed = table["cell"].iloc[rows_of("win_share", is_strategy)].duplicated().any()
    cell = _unpacked(result.document["cells"][0])
    game = description_of(cell)
    for metric in ("score", "success") if game.for_points else ("success", "score"):
        if len(rows := rows_of(metric, is_whole)):
            panels[metric_label(metric, game.unit_of(metric))] = rows
    shares = ["score"] * game.for_points + ["win_share", "match_win_share"]
    for metric in shares if is_mixed else ():
        if len(rows := rows_of(metric, is_strategy)):
            rows = rows[~table["cell"].iloc[rows].duplicated()]
            who, *others = table["of"].iloc[rows].unique()
            who = "the first listed" if others else who
            panels[f"{metric_label(metric, game.unit_of(metric))} of {who}"] = rows
    if game.for_points and len(rows := rows_of("score", table["of"] == "seat 0")):
        panels[f"{metric_label('score', game.unit_of('score'))} of seat 0"] = rows
    for metric, of in _most_moved(table[is_figure]):
        panels[str(Metric(metric, of))] = rows_of(metric, table["of"] == of)
    first_ones = {"role_gap": -2, "unfinished": 0, "comeback": 1}
    if "pace" in cell:
        first_ones["minutes"] = -1
    for metric in sorted(table["metric"].unique(), key=lambda name: first_ones.get(name, 2)):
        rows = rows_of(metric, is_whole)
        if metric not in _LEFT_OUT and (table["value"].iloc[rows].any() or metric == "tie"):
            panels[metric_label(metric, table["unit"].iloc[rows[0]])] = rows
    if len(rows := rows_of("win_share", table["of"] == "seat 0")):
        panels["win share of seat 0"] = rows
    return panels


def _unpacked(cell: Any) -> Any:
    return cell.unpacked() if isinstance(cell, Packed) else cell


def _is_figure(result: ResultData) -> "pd.Series[bool]":
    """Mark the rows of roles, teams, tallies' names, moves and cards."""
    table, cells = result.tables["cells"], result.document["cells"]
    # A cell's own metrics have those, and no seat or strategy. Names may differ by the table.
    firsts = table.drop_duplicates(["metric", "of"])["cell"].unique()
    listed = (_unpacked(cells[number]) for number in firsts)
    figures = {Metric.parse(name) for cell in listed for name in cell["metrics"] if "[" in name}
    is_figure = pd.Series(False, table.index)
    for name in {each.name for each in figures}:
        names = [each.of for each in figures if each.name == name]
        is_figure |= (table["metric"] == name) & table["of"].isin(names)
    return is_figure


def _most_moved(figures: pd.DataFrame) -> list[tuple[str, str]]:
    """The few figures that change most, in widths of their intervals. Scores only echo wins."""
    widths = figures["difference"].abs() / (figures["difference_high"] - figures["difference_low"])
    moved = figures.assign(widths=widths).query("widths > 1 and metric != 'score'")
    moved = moved.sort_values("widths", ascending=False).drop_duplicates(["metric", "of"])
    return list(zip(moved["metric"], moved["of"], strict=True))[:_MOST_FIGURES]


def _figures(table: pd.DataFrame, panels: dict[str, _Places], wanted: Any) -> pd.DataFrame:
    """Pick the panels' rows that are wanted. To copy them all would take much memory."""
    chosen = {title: rows[np.asarray(wanted)[rows]] for title, rows in panels.items()}
    return pd.concat(table.iloc[rows].assign(panel=title) for title, rows in chosen.items())


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60]
