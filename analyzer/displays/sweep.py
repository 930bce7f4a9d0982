"""Shows a grid: lines along each key, and heat maps across the two longest."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays.charts.chart import stock_chart
from analyzer.displays.charts.estimates import Estimates, estimates_of
from analyzer.displays.shared import Words
from analyzer.displays.wording import caveats, counts, describe_lineup, pace_note, title_of
from analyzer.inputs.grids import Cell, name_cell
from analyzer.model.description import Description
from analyzer.model.metrics import Metric
from analyzer.model.result_data import ResultData
from analyzer.studies.sweep import GridResult, Sweep
from reports.exhibits import Exhibit
from reports.language import phrase, tr
from reports.number_format import format_change, metric_label
from reports.tables import cell_text
from reports.terminal import text_table

_MOST_ROWS = 60
_LINE, _COLUMN = 80, 15  # in letters
_MOST_PANELS = 15
_MOST_COLUMNS = _MOST_HEAT_MAPS = 4
_MOST_FIGURES = 3
_LEFT_OUT = ("decisions", "success", "score", "match_tie")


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
        message = phrase("{key} is set otherwise than in {variant}, in some cells of that name.")
        yield tr(message, key=key, variant=cell.values["variant"])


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
    run, keys = estimates_of(result), result.document["vary"]
    cells = run.cells[keys][:_MOST_ROWS].astype(str)
    taken = sum(2 + max(map(len, [key, *cells[key]])) for key in keys)
    room = min(max((_LINE - taken) // _COLUMN, 2), _MOST_COLUMNS)  # More need a second table.
    every, needed = _panels(run)
    spare = [title for title in every if title not in needed][: max(room - len(needed), 0)]
    panels = {title: rows for title, rows in every.items() if title in (*needed, *spare)}
    columns = [
        {row["cell"]: cell_text(row, "value") for row in rows.to_dict("records")}
        for rows in panels.values()
    ]
    footer = "--out and --json have every metric, and --out its paired differences."
    if len(run.cells) > _MOST_ROWS:
        footer = f"These are the first {_MOST_ROWS} cells. {footer}"
    for first in range(0, len(panels), room):
        part = slice(first, first + room)
        rows = (
            [*values, *(texts.get(cell, "") for texts in columns[part])]
            for cell, *values in cells.itertuples()
        )
        is_last = part.stop >= len(panels)
        yield text_table("Cells", [*keys, *list(panels)[part]], rows, footer if is_last else "")


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    run = estimates_of(result)
    panels, needed = _panels(run)

    def metrics(first: int) -> dict[str, str]:
        """The metrics of so many panels and of those that are needed, by their titles."""
        return {
            title: _metric(panels[title])
            for at, title in enumerate(panels)
            if at < first or title in needed
        }

    sizes = run.cells[result.document["vary"]].nunique()
    keys = [str(key) for key, size in sizes.items() if size > 1] or ["players"]
    if len(keys) > 1:
        x, y, *_ = sorted(keys, key=lambda key: (key == "players", -sizes[key]))
        style = {"x": x, "series": y, "kind": "map", "shades_changes": True}
        for title, metric in metrics(_MOST_HEAT_MAPS).items():
            yield stock_chart(f"map-{_slug(title)}", run, "cells", metrics=[metric], **style)
    shown = list(dict.fromkeys(metrics(_MOST_PANELS).values()))
    for number, key in enumerate(keys, 1):
        name = f"by-{key}" if key.isidentifier() else f"by-{number}-{_slug(key)}"
        series = "players" if "players" in keys and key != "players" else None
        yield stock_chart(name, run, "cells", metrics=shown, x=key, series=series, kind="lines")


def _metric(rows: pd.DataFrame) -> str:
    """Name the metric of a panel, as a chart is asked for it."""
    return str(
        Metric(rows["metric"].iloc[0], rows["of"].iloc[0] if rows["of"].nunique() == 1 else "")
    )


def _panels(run: Estimates) -> tuple[dict[str, pd.DataFrame], set[str]]:
    """The rows worth showing by their titles, the most telling first, and the titles most needed.

    Those are what is played for, what each key moves most, and the figure of a card that it edits.
    A sweep may be huge, so the rows are those of its first cells and of each key on its own.
    """
    cells, game = run.cells[run.result.document["vary"]], run.game
    changed_keys = (cells != cells.iloc[0]).sum(axis="columns")
    rows = run.at((changed_keys < 2) | (cells.index < _MOST_ROWS)).rows
    rows = rows.assign(kind=run.kinds(rows))
    aims, usual = dict(_aims(game, rows)), dict(_usual(run, rows))
    is_echo = (rows["metric"] == "score") & (not game.for_points)  # of the wins
    own = rows[rows["kind"].isin(["role", "team", "of"]) & ~is_echo]
    figures = {_metric(each): each for _, each in own.groupby(["metric", "of"], sort=False)}
    every = {title: each for title, each in (aims | figures | usual).items() if len(each)}

    needed, moved = [title for title in aims if title in every][:1], []
    for key in cells.columns:
        gaps = _gaps(every, cells.drop(columns=key))
        card = key.rpartition(".")[0]  # whose cell the key is
        needed += [title for title in gaps.index if card and Metric.parse(title).of == card][:1]
        if key != "players":  # That moves nearly everything.
            needed += list(gaps.index[gaps > 0][:1])
        moved += [title for title in gaps.index[gaps > 0] if title in figures]
    moved = [title for title in needed if title in figures] + moved[:_MOST_FIGURES]
    return {title: every[title] for title in [*aims, *moved, *usual] if title in every}, {*needed}


def _gaps(panels: Mapping[str, pd.DataFrame], held: pd.DataFrame) -> "pd.Series[float]":
    """How far apart each panel's intervals get, in their widths, while the `held` keys stay put.

    The furthest comes first. Below 0, they overlap.
    """
    rows = pd.concat(panels, names=["title", None])
    lines = held.groupby(list(held)).ngroup() if held.size else pd.Series(0, held.index)
    ends = rows[["value_low", "value_high"]].assign(width=rows["value_high"] - rows["value_low"])
    alike = ends.groupby(["title", rows["cell"].map(lines)])
    gaps = (alike["value_low"].max() - alike["value_high"].min()) / alike["width"].max()
    return gaps.groupby("title").max().sort_values(ascending=False)


def _aims(game: Description, rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield what is played for, with its title: by the table, a first strategy and a first seat."""

    def title(metric: str) -> str:
        return metric_label(metric, game.unit_of(metric))

    for metric in ("score", "success") if game.for_points else ("success", "score"):
        yield title(metric), _rows_of(rows, metric)
    strategies = rows[rows["kind"] == "strategy"]
    if strategies.duplicated(["cell", "metric"]).any():
        for metric in ["score"] * game.for_points + ["win_share", "match_win_share"]:
            if len(first := strategies[strategies["metric"] == metric].drop_duplicates("cell")):
                who, *others = first["of"].unique()
                yield f"{title(metric)} of {'the first listed' if others else who}", first
    if game.for_points:
        yield f"{title('score')} of seat 0", _rows_of(rows, "score", "seat 0")


def _usual(run: Estimates, rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each metric of the whole table that is not always 0, the most telling first."""
    first_ones = {"role_gap": -2, "unfinished": 0, "comeback": 1}
    if "pace" in next(run.summaries()):
        first_ones["minutes"] = -1
    seen = {"tie", *run.rows["metric"][run.rows["value"] != 0].unique()}
    for metric in sorted(rows["metric"].unique(), key=lambda name: first_ones.get(name, 2)):
        if metric in seen and metric not in _LEFT_OUT and len(found := _rows_of(rows, metric)):
            yield metric_label(metric, found["unit"].iloc[0]), found
    yield "win share of seat 0", _rows_of(rows, "win_share", "seat 0")


def _rows_of(rows: pd.DataFrame, metric: str, of: str = "") -> pd.DataFrame:
    return rows[(rows["metric"] == metric) & (rows["of"] == of)]


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60]
