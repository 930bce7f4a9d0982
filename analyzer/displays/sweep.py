"""Shows a grid: lines along each key, and heat maps across the two longest."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rich.console import RenderableType

from analyzer.common.packed import Packed
from analyzer.common.text import in_words
from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_columns, metric_label
from reports.terminal import text_table

_MOST_ROWS = 60
_MOST_SERIES = 7
_MOST_HEAT_MAPS = 4
_LEFT_OUT = ("decisions", "score", "match_tie")

_Rows = NDArray[np.intp]  # their places in the table


def terminal(result: ResultData) -> Iterator[RenderableType]:
    keys, table, panels = result.document["vary"], result.tables["cells"], _panels(result)
    shown = dict(list(panels.items())[:4])
    figures = _figures(table, shown, table["cell"] < _MOST_ROWS)
    rows = []
    for _, cell in figures.groupby("cell"):
        texts = {
            row["panel"]: format_columns(row, "value", row["unit"]) for _, row in cell.iterrows()
        }
        rows.append(
            [
                " ".join(str(cell[key].iloc[0]) for key in keys),
                *(texts.get(name, "") for name in shown),
            ]
        )
    footer = "--out and --json have every metric, and --out its paired differences."
    if len(result.document["cells"]) > _MOST_ROWS:
        footer = f"These are the first {_MOST_ROWS} cells. {footer}"
    yield text_table("Cells", ["\n".join(keys), *shown], rows, footer)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts.panels import heat_maps, lines

    table, panels = result.tables["cells"], _panels(result)
    sizes = {key: table[key].nunique() for key in result.document["vary"]}
    keys = [key for key, size in sizes.items() if size > 1] or ["players"]
    by_size = sorted(keys, key=lambda key: (key == "players", -sizes.get(key, 1)))
    if len(keys) > 1:
        x, y, *others = by_size
        facet = [key for key in others[::-1] if sizes[key] <= 6][:1]
        wanted, held = _at_baseline(table, [key for key in others if key not in facet])
        for panel in list(panels)[:_MOST_HEAT_MAPS]:
            rows = _figures(table, {panel: panels[panel]}, wanted)
            names = _named(rows, facet[0]) if facet else ""
            frame = rows.assign(x=rows[x], y=rows[y], panel=names)
            caption = f"The colour is the change from the baseline. The table has intervals.{held}"
            draw = partial(heat_maps, frame=frame, x_label=x, y_label=y)
            title = f"{panel[0].upper()}{panel[1:]} by {x} and {y}"
            yield Exhibit(f"map-{_slug(panel)}", title, caption, draw, "cells")
    for number, key in enumerate(keys, 1):
        series = [
            other for other in by_size[::-1] if other != key and sizes[other] <= _MOST_SERIES
        ][:1]
        wanted, held = _at_baseline(table, [other for other in keys if other not in (key, *series)])
        part = _figures(table, panels, wanted)
        frame = part.assign(x=part[key])
        if series:
            frame["series"] = _named(part, series[0])
        draw = partial(lines, frame=frame, x_label=key)
        name = key if key.isidentifier() else f"{number}-{_slug(key)}"
        yield Exhibit(f"by-{name}", f"By {key}", WHISKERS + held, draw, "cells")


def _panels(result: ResultData) -> dict[str, _Rows]:
    """The rows worth showing, the most telling first, by the title of their panel."""
    table, panels = result.tables["cells"], {}

    def rows_of(metric: str, wanted: "pd.Series[bool]") -> _Rows:
        return np.flatnonzero((table["metric"] == metric) & wanted)

    is_strategy, is_whole = ~table["of"].str.fullmatch(r"seat \d"), table["of"] == ""
    is_mixed = table["cell"].iloc[rows_of("win_share", is_strategy)].duplicated().any()
    for metric in ("win_share", "match_win_share") if is_mixed else ():
        if len(rows := rows_of(metric, is_strategy)):
            rows = rows[~table["cell"].iloc[rows].duplicated()]
            who, *others = table["of"].iloc[rows].unique()
            who = "the first listed" if others else who
            panels[f"{metric_label(metric, 'rate')} of {who}"] = rows
    first_ones, cell = {"unfinished": 0, "comeback": 1}, result.document["cells"][0]
    if "pace" in (cell.unpacked() if isinstance(cell, Packed) else cell):
        first_ones["minutes"] = -1
    for metric in sorted(table["metric"].unique(), key=lambda name: first_ones.get(name, 2)):
        rows = rows_of(metric, is_whole)
        if metric not in _LEFT_OUT and (table["value"].iloc[rows].any() or metric == "tie"):
            panels[metric_label(metric, table["unit"].iloc[rows[0]])] = rows
    return panels | {"win share of seat 0": rows_of("win_share", table["of"] == "seat 0")}


def _figures(table: pd.DataFrame, panels: dict[str, _Rows], wanted: Any) -> pd.DataFrame:
    """Those of the panels' rows that are wanted. To copy them all would take much memory."""
    chosen = {title: rows[np.asarray(wanted)[rows]] for title, rows in panels.items()}
    return pd.concat(table.iloc[rows].assign(panel=title) for title, rows in chosen.items())


def _at_baseline(table: pd.DataFrame, keys: list[str]) -> tuple[NDArray[np.bool_], str]:
    """Which rows have these keys at their first value, and a sentence that says so."""
    wanted = np.ones(len(table), bool)
    for key in keys:
        wanted &= (table[key] == table[key].iloc[0]).to_numpy()
    held = [f"{key}={table[key].iloc[0]}" for key in keys]
    return wanted, f" Shown at {in_words(held)}." if held else ""


def _named(rows: pd.DataFrame, key: str) -> Any:
    return rows[key].map(lambda value: f"{value} players" if key == "players" else f"{key}={value}")


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60]
