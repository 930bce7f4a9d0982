"""Small multiples of any estimates. A frame has a `panel` and a `unit`, and may have a `series`."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.ticker import MaxNLocator

from reports.charts.canvas import (
    BAND,
    COLOURS,
    GREY,
    Canvas,
    Look,
    distinct,
    error_bars,
    looks,
    percents,
    wrapped,
)
from reports.language import tr

_MOST_TICKS = 12
_MOST_LABELLED_CELLS = 144
# An axis of rates spans at least this, so that noise does not fill a panel.
_LEAST_SPAN = 0.02
_ROW_INCHES, _LABEL_LETTERS = 0.19, 24  # of a bar


def valued(table: pd.DataFrame, name: str, becomes: str = "value") -> pd.DataFrame:
    """The table, with one of its estimates under the name that a plot looks for."""
    return table.assign(**{becomes + end: table[name + end] for end in ("", "_low", "_high")})


def lines(
    canvas: Canvas, frame: pd.DataFrame, x_label: str, wanted: tuple[float, float] | None = None
) -> None:
    """Draw `value` by `x`, with any `fair` share, and any level up to which it is `harmless`."""
    count = frame["panel"].nunique()
    columns = 2 if count in (2, 4) else 3
    for panel, table in canvas.titled_panels(frame, columns, 3.4 if count == 1 else 2.4):
        is_numeric = pd.api.types.is_numeric_dtype(table["x"])
        names = list(table["x"].unique())
        series = list(_series(canvas, frame, table))
        for index, (rows, (colour, marker)) in enumerate(series):
            rows = rows.sort_values("x") if is_numeric else rows
            places = rows["x"] if is_numeric else rows["x"].map(names.index)
            if is_numeric and len(names) == 1:  # Side by side, or their whiskers would merge.
                places = places + 0.6 * (index - (len(series) - 1) / 2) / len(series)
                panel.set_xlim(names[0] - 0.5, names[0] + 0.5)
            style: Any = {"marker": marker, "ms": 4.5 if len(rows) < 20 else 1.5, "lw": 1.2}
            style["linestyle"] = "-" if is_numeric else ":"
            panel.errorbar(places, rows["value"], error_bars(rows, "value"), c=colour, **style)
        if is_numeric:
            panel.xaxis.set_major_locator(
                MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
            )
        else:
            _name_ticks(panel.xaxis, names)
            panel.set_xlim(-0.4, len(names) - 0.6)
        if "fair" in table:
            levels = table.drop_duplicates("x").sort_values("x")
            if levels["fair"].nunique() > 1:
                panel.plot(levels["x"], levels["fair"], "k--", linewidth=1)
            else:
                panel.axhline(levels["fair"].iloc[0], color="black", linestyle="--", linewidth=1)
        if "harmless" in table and pd.notna(level := table["harmless"].iloc[0]):
            panel.axhspan(0, level, color=BAND, zorder=0)
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        if table["unit"].iloc[0] == "rate":
            low, high = panel.get_ylim()
            spare = max(_LEAST_SPAN - (high - low), 0) / 2
            floor = -0.02 * (high - low + 2 * spare) if table["value"].min() >= 0 else -1
            panel.set_ylim(max(low - spare, floor), high + spare)
            panel.yaxis.set_major_formatter(percents())
        if wanted:
            ends = panel.get_ylim()
            panel.axhspan(*np.clip(wanted, *ends), color=BAND, zorder=0)
            panel.set_ylim(ends)
            canvas.key("on target", BAND)
        panel.grid(axis="y", alpha=0.3)
        panel.set_xlabel(x_label, size=9, color=GREY)
    if "fair" in frame:
        canvas.key(tr("fair share"), "black", line="--")
    if "harmless" in frame and frame["harmless"].notna().any():
        canvas.key(tr("too small to matter"), BAND)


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
        for index, (rows, (colour, marker)) in enumerate(_series(canvas, frame, table)):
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
        if margin:
            panel.axvspan(-scale * margin, scale * margin, color=BAND, zorder=0)
        left, right = panel.get_xlim()
        least = scale * max(_LEAST_SPAN / 2, 1.5 * margin) if is_rate else 0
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

    It may have the `least` and `most` among other players, a `fair` share, and what is too small
    to matter, from `band_from` to `band_to`.
    """
    label_lines = max(wrapped(row, _LABEL_LETTERS).count("\n") + 1 for row in frame["row"])
    row_inches = _ROW_INCHES if canvas.is_small else _ROW_INCHES * (0.5 + 0.7 * label_lines)
    height = (0.48 if canvas.is_small else 0.9) + row_inches * frame["panel"].value_counts().max()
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
    if "band_from" in rows:
        panel.axvspan(rows["band_from"].iloc[0], rows["band_to"].iloc[0], color=BAND, zorder=0)
        canvas.key(tr("too small to matter"), BAND)
    panel.axvline(0, color="black", linewidth=0.8)
    panel.set_yticks(places, [wrapped(each, _LABEL_LETTERS) for each in rows["row"]])
    panel.set_ylim(len(rows) - 0.4, -0.6)
    panel.tick_params(axis="y", length=0)
    panel.spines["left"].set_visible(False)
    panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    if unit != "count":
        panel.xaxis.set_major_formatter(percents("%" if unit == "rate" else ""))
    # The figures stand in a column of their own, where no mark can run into them.
    beside: Any = {"xycoords": ("axes fraction", "data"), "textcoords": "offset points"}
    for place, label in zip(places, _bar_labels(rows["value"], unit), strict=True):
        panel.annotate(label, (1, place), (30, 0), ha="right", va="center", size=8.5, **beside)


def _bar_labels(values: "pd.Series[float]", unit: str) -> list[str]:
    largest = values.abs().max()
    if unit == "change":
        return [f"{100 * value:+z.1f}" for value in values]
    if unit == "rate":
        return [f"{value:z.{0 if largest >= 0.1 else 1}%}" for value in values]
    return [f"{value:z.{0 if largest >= 100 else 1 if largest >= 1 else 2}f}" for value in values]


def heat_maps(
    canvas: Canvas,
    frame: pd.DataFrame,
    labels: tuple[str, str, str],
    span: tuple[float, float, float],
    aspect: Literal["auto", "equal"] = "auto",
) -> None:
    """Draw `text` at `x` and `y`, coloured by `shade`: red, white and blue across the span.

    The labels are those of the two axes and of any colour bar. A phone shows one line of text.
    """
    (x_label, y_label, colour_label), (low, middle, high) = labels, span
    scale, panels = TwoSlopeNorm(middle, low, high), []
    height = min(1.5 + 0.42 * frame["y"].nunique(), 5.5)
    columns = 2 if frame["panel"].nunique() == 4 else 3
    for panel, table in canvas.titled_panels(frame, columns, height):
        xs, ys = (distinct(table[axis]) for axis in "xy")
        shades = table.pivot(index="y", columns="x", values="shade").loc[ys, xs]
        image = panel.imshow(shades, cmap="RdBu", norm=scale, aspect=aspect)
        for row in table.to_dict("records") if len(table) <= _MOST_LABELLED_CELLS else ():
            text = row["text"].partition("\n")[0] if canvas.narrow else row["text"]
            ink = "white" if abs(scale(row["shade"]) - 0.5) > 0.28 else "black"
            place = xs.index(row["x"]), ys.index(row["y"])
            panel.text(*place, text, ha="center", va="center", color=ink, size=8)
        _name_ticks(panel.xaxis, xs)
        _name_ticks(panel.yaxis, ys)
        panel.set(xlabel=x_label, ylabel=y_label)
        panels.append(panel)
    if colour_label:
        canvas.figure.colorbar(image, ax=panels, label=wrapped(colour_label, 26))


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
        shown = [*points[name], *(bound for bound in (low, high) if np.isfinite(bound))]
        spare = 0.15 * (max(shown) - min(shown)) or 0.05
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


def _series(
    canvas: Canvas, frame: pd.DataFrame, table: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, Look]]:
    """Yield each series' rows and look. A categorical one has the look of its category."""
    if "series" not in frame:
        yield table, looks([""])[""]
        return
    styles = looks(frame["series"])
    for name, rows in table.groupby("series", sort=False, observed=True):
        canvas.key(str(name), *styles[name])
        yield rows, styles[name]


def _draw_other_players(canvas: Canvas, panel: Axes, ends: pd.DataFrame, offset: float) -> None:
    """Mark under each row the least and the most that other kinds of player find."""
    for place, pair in enumerate(ends.to_numpy()):
        panel.plot(pair, [place + offset] * 2, "-|", color=COLOURS[1], lw=1.6, ms=5, mew=1.6)
    canvas.key(tr("other kinds of player"), COLOURS[1], "|", "-")


def _name_ticks(axis: Any, names: Sequence[Any]) -> None:
    places = range(0, len(names), ceil(len(names) / _MOST_TICKS))
    labels = [wrapped(names[place], 18) for place in places]
    is_tight = axis.axis_name == "x" and len(labels) * max(map(len, labels)) > 28
    axis.set_ticks(places, labels, **({"rotation": 35, "ha": "right"} if is_tight else {}))
