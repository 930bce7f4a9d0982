"""Shows a grid: lines along each key, and heat maps across the two longest."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import in_words
from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_columns, metric_label
from reports.terminal import text_table

_MOST_ROWS = 60
_MOST_SERIES = 7
_MOST_HEAT_MAPS = 4
_LEFT_OUT = ("decisions", "score", "match_tie")


def terminal(result: ResultData) -> Iterator[RenderableType]:
    keys, figures = result.document["vary"], _main_figures(result)
    shown = list(figures["panel"].unique()[:4])
    figures = figures[figures["panel"].isin(shown) & (figures["cell"] < _MOST_ROWS)]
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
    from reports.charts import panels

    figures = _main_figures(result)
    sizes = {key: figures[key].nunique() for key in result.document["vary"]}
    keys = [key for key, size in sizes.items() if size > 1] or ["players"]
    by_size = sorted(keys, key=lambda key: (key == "players", -sizes.get(key, 1)))
    if len(keys) > 1:
        x, y, *others = by_size
        facet = [key for key in others[::-1] if sizes[key] <= 6][:1]
        part, held = _at_baseline(figures, [key for key in others if key not in facet])
        for panel, rows in list(part.groupby("panel", sort=False))[:_MOST_HEAT_MAPS]:
            names = _named(rows, facet[0]) if facet else ""
            frame = rows.assign(x=rows[x], y=rows[y], panel=names)
            caption = f"The colour is the change from the baseline. The table has intervals.{held}"
            draw = partial(panels.heat_maps, frame=frame, x_label=x, y_label=y)
            title = f"{str(panel)[0].upper()}{str(panel)[1:]} by {x} and {y}"
            yield Exhibit(f"map-{_slug(str(panel))}", title, caption, draw, "cells")
    for number, key in enumerate(keys, 1):
        series = [
            other for other in by_size[::-1] if other != key and sizes[other] <= _MOST_SERIES
        ][:1]
        part, held = _at_baseline(figures, [other for other in keys if other not in (key, *series)])
        frame = part.assign(x=part[key])
        if series:
            frame["series"] = _named(part, series[0])
        draw = partial(panels.lines, frame=frame, x_label=key)
        name = key if key.isidentifier() else f"{number}-{_slug(key)}"
        yield Exhibit(f"by-{name}", f"By {key}", WHISKERS + held, draw, "cells")


def _main_figures(result: ResultData) -> pd.DataFrame:
    """The rows worth showing, the most telling first, each with the title of its panel."""
    table = result.tables["cells"]
    is_seat = table["of"].str.fullmatch(r"seat \d")
    is_mixed = any(len(cell["strategies"]) > 1 for cell in result.document["cells"])
    parts = []
    for metric in ("win_share", "match_win_share") if is_mixed else ():
        first = table[(table["metric"] == metric) & ~is_seat].drop_duplicates("cell")
        who = in_words(first["of"].unique()) if first["of"].nunique() == 1 else "the first listed"
        if len(first):
            parts.append(first.assign(panel=f"{metric_label(metric, 'rate')} of {who}"))
    whole = table[(table["of"] == "") & ~table["metric"].isin(_LEFT_OUT)]
    whole = whole[whole.groupby("metric")["value"].transform("any") | (whole["metric"] == "tie")]
    first_ones = {"unfinished": 0, "comeback": 1}
    if "pace" in result.document["cells"][0]:
        first_ones["minutes"] = -1
    order = whole["metric"].map(first_ones).fillna(2)
    whole = whole.loc[order.sort_values(kind="stable").index]
    parts.append(whole.assign(panel=list(map(metric_label, whole["metric"], whole["unit"]))))
    first_seat = table[(table["metric"] == "win_share") & (table["of"] == "seat 0")]
    return pd.concat([*parts, first_seat.assign(panel="win share of seat 0")])


def _at_baseline(figures: pd.DataFrame, keys: list[str]) -> tuple[pd.DataFrame, str]:
    """The rows where these keys have their first value, and a sentence that says so."""
    firsts = {key: figures[key].iloc[0] for key in keys}
    for key, value in firsts.items():
        figures = figures[figures[key] == value]
    held = [f"{key}={value}" for key, value in firsts.items()]
    return figures, f" Shown at {in_words(held)}." if held else ""


def _named(rows: pd.DataFrame, key: str) -> Any:
    return rows[key].map(lambda value: f"{value} players" if key == "players" else f"{key}={value}")


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60]
