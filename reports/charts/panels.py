"""Estimates in rows, and trade-offs. A frame has a `panel`, a `unit` and perhaps a `series`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reports.charts.canvas import (
    BAND,
    COLOURS,
    GREY,
    Canvas,
    error_bars,
    looks,
    percents,
    wrapped,
)
from reports.charts.plots import LEAST_SPAN, figures, series_of
from reports.language import tr

_ROW_INCHES, _LABEL_LETTERS = 0.19, 24  # of a bar


def valued(table: pd.DataFrame, name: str, becomes: str = "value") -> pd.DataFrame:
    """The table, with one of its estimates under the name that a plot looks for."""
    return table.assign(**{becomes + end: table[name + end] for end in ("", "_low", "_high")})


def forest(canvas: Canvas, frame: pd.DataFrame, columns: int, margin: float = 0) -> None:
    """Draw `difference` by `row`, filled where `clear`. Many that share a row make a swarm.

    A row may have the `least` and `most` that other kinds of player find.
    """
    tallest = frame.groupby("panel")["row"].nunique().max()
    shares_rows = (
        "series" in frame and frame.groupby(["panel", "row"])["series"].nunique().max() > 1
    )
    series = frame["series"].nunique() if shares_rows else 1
    height = 0.95 + tallest * max(0.11 * series, 0.3)
    for panel, table in canvas.titled_panels(frame, columns, height):
        names, is_rate = list(table["row"].unique()), table["unit"].iloc[0] == "rate"
        scale = 100 if is_rate else 1
        for index, (rows, (colour, marker)) in enumerate(series_of(canvas, frame, table)):
            places = (
                rows["row"].map(names.index) + 0.7 * (index % series - (series - 1) / 2) / series
            )
            means, crowded = scale * rows["difference"], rows["row"].duplicated(keep=False)
            errors = scale * error_bars(rows[~crowded], "difference")
            panel.errorbar(means[~crowded], places[~crowded], xerr=errors, fmt="none", c=colour)
            places += crowded * (np.arange(len(rows)) * 0.618 % 1 - 0.5) * 0.7
            faces = [colour if clear else "white" for clear in rows["clear"]]
            sizes = np.where(crowded, 9, 26)
            panel.scatter(means, places, sizes, faces, marker=marker, edgecolors=colour, zorder=3)
        if "least" in table:
            _draw_other_players(canvas, panel, scale * table[["least", "most"]], 0.28)
        panel.axvline(0, color="black", linewidth=0.8)
        if margin and is_rate:
            panel.axvspan(-scale * margin, scale * margin, color=BAND, zorder=0)
        left, right = panel.get_xlim()
        least = scale * max(LEAST_SPAN / 2, 1.5 * margin) if is_rate else 0
        panel.set_xlim(min(left, -least), max(right, least))
        panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        panel.grid(axis="x", alpha=0.3)
        panel.set_yticks(range(len(names)), [wrapped(name, 26) for name in names])
        panel.set_ylim(len(names) - 0.5, -0.5)
        if series > 1:
            panel.hlines(np.arange(1, len(names)) - 0.5, *panel.get_xlim(), BAND, lw=0.8, zorder=0)
        panel.set_xlabel(
            tr("percentage points") if is_rate else tr("per game"), size=8.5, color=GREY
        )
    if margin:
        canvas.key(tr("too small to matter"), BAND)


def bars(canvas: Canvas, frame: pd.DataFrame, columns: int = 1) -> None:
    """Draw `value` by `row`, in a `unit` of rate, change or count, for each `panel`.

    It may have the `least` and `most` among other players, a `fair` share, a `limit`, and what is
    too small to matter, from `band_from` to `band_to`.
    """
    label_lines = max(wrapped(row, _LABEL_LETTERS).count("\n") + 1 for row in frame["row"])
    row_inches = _ROW_INCHES if canvas.is_small else _ROW_INCHES * (0.5 + 0.7 * label_lines)
    height = (0.22 if canvas.is_small else 0.9) + row_inches * frame["panel"].value_counts().max()
    for panel, table in canvas.titled_panels(frame, columns, height):
        _draw_bars(canvas, panel, table)


def _draw_bars(canvas: Canvas, panel: Axes, table: pd.DataFrame) -> None:
    rows, errors = table.dropna(axis="columns", how="all"), error_bars(table, "value")
    places, unit = np.arange(len(rows)), rows["unit"].iloc[0]
    has_others = "least" in rows
    width, thin = 0.5 if has_others else 0.65, {"elinewidth": 1}
    panel.barh(places, rows["value"], width, xerr=errors, color=COLOURS[0], error_kw=thin)
    if has_others:
        _draw_other_players(canvas, panel, rows[["least", "most"]], 0.36)
    if "fair" in rows:
        panel.axvline(rows["fair"].iloc[0], color="black", linestyle="--", linewidth=1)
        canvas.key(tr("fair share"), "black", line="--")
    if "limit" in rows:
        panel.axvline(rows["limit"].iloc[0], color="black", linestyle=":", linewidth=1.2)
    if "band_from" in rows:
        panel.axvspan(rows["band_from"].iloc[0], rows["band_to"].iloc[0], color=BAND, zorder=0)
        canvas.key(tr("too small to matter"), BAND)
    panel.axvline(0, color="black", linewidth=0.8)
    panel.set_yticks(places, [wrapped(each, _LABEL_LETTERS) for each in rows["row"]])
    panel.set_ylim(len(rows) - 0.4, -0.6)
    panel.tick_params(axis="y", length=0)
    panel.spines["left"].set_visible(False)
    panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))
    if unit != "count":
        panel.xaxis.set_major_formatter(percents("%" if unit == "rate" else ""))
    # The figures stand in a column of their own, where no mark can run into them.
    beside: Any = {"xycoords": ("axes fraction", "data"), "textcoords": "offset points"}
    for place, label in zip(places, figures(rows["value"], unit), strict=True):
        panel.annotate(label, (1, place), (30, 0), ha="right", va="center", size=8.5, **beside)


def trade_offs(
    canvas: Canvas, points: pd.DataFrame, axes: Sequence[tuple[str, str, float, float]]
) -> None:
    """Draw named points at `x` and `y`. Each axis has a label, a unit and a wanted range."""
    [panel] = canvas.panels(1, 1, 4)
    for (_, point), (colour, marker) in zip(
        points.iterrows(), looks(points.index).values(), strict=True
    ):
        errors = {f"{name}err": error_bars(pd.DataFrame([point]), name) for name in "xy"}
        style: Any = errors | {"marker": marker, "ms": 9, "c": colour, "mfc": "none", "mew": 1.5}
        panel.errorbar([point["x"]], [point["y"]], **style)
        canvas.key(point["name"], colour, marker)
    corners = []
    for axis, name, (label, unit, low, high) in zip(
        (panel.xaxis, panel.yaxis), "xy", axes, strict=True
    ):
        reached = [*points[name], *points[f"{name}_low"], *points[f"{name}_high"], low, high]
        shown = list(filter(np.isfinite, reached))
        spare = 0.08 * (max(shown) - min(shown)) or 0.05
        ends = min(shown) - spare, max(shown) + spare
        panel.set(**{f"{name}lim": ends, f"{name}label": label})
        corners.append(np.clip([low, high], *ends))
        if unit == "rate":
            axis.set_major_formatter(percents())
        elif unit == "whole":
            axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    panel.fill_between(corners[0], *corners[1], color=BAND, zorder=0)
    panel.grid(alpha=0.3)
    canvas.key("on target", BAND)


def _draw_other_players(canvas: Canvas, panel: Axes, ends: pd.DataFrame, offset: float) -> None:
    """Mark under each row the least and the most that other kinds of player find."""
    for place, pair in enumerate(ends.to_numpy()):
        panel.plot(pair, [place + offset] * 2, "-|", color=COLOURS[1], lw=1.6, ms=5, mew=1.6)
    canvas.key(tr("novices to masters"), COLOURS[1], "|", "-")
