"""The chart function: a tidy table of estimates as bars, lines or a heat map."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, TwoSlopeNorm
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from rich.cells import cell_len

from reports.charts.canvas import (
    BAND,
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
from reports.number_format import format_columns

# An axis of rates spans at least this, so that noise does not fill a panel.
LEAST_SPAN = 0.02
_MOST_TICKS, _MOST_MARKS, _MOST_LABELLED_CELLS = 12, 20, 144
_LETTERS_AN_INCH = 13
_FORMATS = {"rate": "%", "change": ""}
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85}
_PATTERNS = ("", "///", "...")  # for each round of the colours


def plot(
    canvas: Canvas,
    frame: pd.DataFrame,
    kind: str = "lines",
    x_label: str = "",
    y_label: str = "",
    one_scale: bool = False,
    wanted: tuple[float, float] | None = None,
    **map_style: Any,
) -> None:
    """Draw `value` by `x`, for each `panel` and any `series`, which are a map's rows.

    Its `unit` is a rate, a change of one, or any other. A row may have a `fair` share, and a
    flaw's `limit`. It is outlined if it is the `baseline`, and hollow if it is not `clear`. Any
    `wanted` range is shaded.
    """
    count = frame["panel"].nunique()
    columns, height = 2 if count in (2, 4) else 3, 3.6 if count == 1 else 2.5
    frame = frame.reset_index(drop=True)
    frame = frame.assign(baseline=frame.get("baseline", False), clear=frame.get("clear", True))
    if kind == "map":
        _heat_maps(canvas, frame, columns, x_label, y_label, **map_style)
        return
    panels: list[Axes] = []
    for panel, table in canvas.titled_panels(frame, columns, height):
        places = _place_along_x(panel, table["x"], kind, canvas.panel_width)
        table = table.assign(place=places)
        (_bars if kind == "bars" else _lines)(canvas, panel, frame, table)
        _mark_levels(canvas, panel, table, kind)
        for bound in filter(np.isfinite, wanted or ()):
            panel.axhline(bound, color=GREY, linewidth=0.6)
        _scale_y(panel, table)
        if wanted:
            panel.axhspan(*np.clip(wanted, *panel.get_ylim()), color=BAND, zorder=0)
            canvas.key("on target", BAND)
        panel.set_xlabel(wrapped(x_label, 50), size=9, color=GREY)
        if len(panels) % canvas.columns == 0:
            panel.set_ylabel(wrapped(y_label, int(9 * height)), size=9, color=GREY)
        panels.append(panel)
    lows, highs = zip(*(panel.get_ylim() for panel in panels), strict=True)
    for panel in panels if one_scale else ():
        panel.set_ylim(min(lows), max(highs))


def series_of(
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


def figures(values: "pd.Series[float]", unit: str, more_digits: int = 0) -> list[str]:
    """Write some values shortly, all with the same digits."""
    largest = values.abs().max()
    if unit == "change":
        return [f"{100 * value:+z.1f}" for value in values]
    if unit == "rate":
        return [f"{value:z.{more_digits if largest >= 0.1 else 1}%}" for value in values]
    digits = 0 if largest >= 100 else 1 + more_digits * (largest < 10) if largest >= 1 else 2
    return [f"{value:z.{digits}f}" for value in values]


def _place_along_x(panel: Axes, xs: "pd.Series[Any]", kind: str, inches: float) -> Any:
    """Mark the axis, and give each row's place on it. A few bars are evenly spaced."""
    names = list(xs.unique())
    is_numeric = pd.api.types.is_numeric_dtype(xs)
    if is_numeric and len(names) > (1 if kind == "lines" else _MOST_TICKS):
        steps = [1, 2, 5, 10]
        panel.xaxis.set_major_locator(MaxNLocator(6, steps=steps, integer=True, min_n_ticks=1))
        return xs
    names = sorted(names) if is_numeric else names
    _name_ticks(panel.xaxis, names, inches)
    spare = 0.6 if len(names) > 1 else 1
    panel.set_xlim(-spare, len(names) - 1 + spare)
    return xs.map(names.index).astype(float)


def _name_ticks(axis: Any, names: Sequence[Any], inches: float = 0) -> None:
    """Label an axis of names. Where a word would not fit its share of the inches, they slant."""
    places = range(0, len(names), ceil(len(names) / max(_MOST_TICKS, 4 * inches)))
    shown = [str(names[place]) for place in places]
    room = int(_LETTERS_AN_INCH * inches / len(shown))
    labels = [wrapped(name, max(room, 4)) for name in shown]
    longest = max(cell_len(word) for name in shown for word in wrapped(name, 16).split() or [""])
    is_tight = any(label.count("\n") > 3 for label in labels) or longest > room
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if inches else {}
    if is_tight:
        labels = [wrapped(name, 28) for name in shown]
    axis.set_ticks(places, labels, **(slant if is_tight else {}))


def _slots(table: pd.DataFrame) -> tuple["pd.Series[float]", float]:
    """The middle of each row's bar, with the series side by side, and their width."""
    indices, names = pd.factorize(table["series"] if "series" in table else np.zeros(len(table)))
    return table["place"] + 0.8 * (indices - (len(names) - 1) / 2) / len(names), 0.8 / len(names)


def _bars(canvas: Canvas, panel: Axes, frame: pd.DataFrame, table: pd.DataFrame) -> None:
    """Draw the series side by side, with their figures where there is room."""
    styles = looks(frame["series"]) if "series" in frame else looks([""])
    table = table if "series" in frame else table.assign(series="")
    names, unit = list(table["series"].unique()), table["unit"].iloc[0]
    middles, width = _slots(table)
    inches = width * canvas.panel_width / max(np.ptp(table["place"]) + 1, 2)
    is_close = (table["value_high"] - table["value_low"]).max() < 0.05 * table["value"].abs().max()
    table = table.assign(text=figures(table["value"], unit, int(is_close and inches > 0.42)))
    if inches > 1.1 and unit != "change":
        table["text"] = [format_columns(row, "value", unit) for row in table.to_dict("records")]
    for name in names:
        rows, colour = table[table["series"] == name], styles[name][0]
        places = middles[rows.index]
        pattern = _PATTERNS[list(styles).index(name) // 7 % len(_PATTERNS)]
        faces = np.where(rows["clear"], colour, "white")
        edges = np.where(rows["baseline"], "black", GREY if pattern else colour)
        style: Any = {"hatch": pattern}
        # The baseline's outline is thick and unclipped, so that at zero it stands out of the axis.
        outline = {"edgecolor": edges, "linewidth": 1 + 1.5 * rows["baseline"], "clip_on": False}
        panel.bar(places, rows["value"], 0.88 * width, color=faces, **outline, **style)
        panel.vlines(places, rows["value_low"], rows["value_high"], "black", linewidth=0.9)
        if "series" in frame:
            canvas.key(str(name), colour, **style)
        if _LETTERS_AN_INCH * inches < 0.95 * table["text"].str.len().max():
            continue
        for place, row in zip(places, rows.to_dict("records"), strict=True):
            side = -1 if row["value"] < 0 else 1
            end = np.nan_to_num(row["value_low" if side < 0 else "value_high"], nan=row["value"])
            beside: Any = {"textcoords": "offset points", "va": "top" if side < 0 else "bottom"}
            beside |= {"ha": "center", "size": 8, "bbox": _BACKING}
            panel.annotate(row["text"], (place, end), (0, 3 * side), **beside)
    panel.margins(y=0.16)
    panel.use_sticky_edges = bool(table["value"].min() >= 0)
    if table["baseline"].any():
        canvas.mark(tr("baseline"), "white", edgecolor="black", linewidth=2)


def _lines(canvas: Canvas, panel: Axes, frame: pd.DataFrame, table: pd.DataFrame) -> None:
    """Draw marks with whiskers, or for many values a band. A line between names is dotted."""
    is_numeric = pd.api.types.is_numeric_dtype(table["x"])
    series = list(series_of(canvas, frame, table))
    for index, (rows, (colour, marker)) in enumerate(series):
        rows = rows.sort_values("place")
        places, values = rows["place"], rows["value"]
        if table["x"].nunique() == 1:  # Side by side, or their whiskers would merge.
            places = places + 0.6 * (index - (len(series) - 1) / 2) / len(series)
        style: Any = {"c": colour, "lw": 1.2, "linestyle": "-" if is_numeric else ":"}
        if len(rows) > _MOST_MARKS:
            panel.plot(places, values, **style)
            band = rows["value_low"], rows["value_high"]
            panel.fill_between(places, *band, color=colour, alpha=0.25, lw=0)
        else:
            panel.errorbar(
                places, values, error_bars(rows, "value"), marker=marker, ms=4.5, **style
            )
        if not (clear := rows["clear"]).all():
            panel.plot(places[~clear], values[~clear], marker, ms=4.5, c=colour, mfc="w", zorder=3)
        if (ringed := rows["baseline"]).any():
            panel.plot(places[ringed], values[ringed], "ko", ms=10, mfc="none")
            canvas.mark(tr("baseline"), "black", "o", mfc="none", ms=9)


def _mark_levels(canvas: Canvas, panel: Axes, table: pd.DataFrame, kind: str) -> None:
    """Mark the fair share, which may differ from one place to the next, and any limit."""
    if "fair" in table and table["fair"].notna().any():
        levels = table.dropna(subset="fair").drop_duplicates(["place", "fair"]).sort_values("place")
        places, fair = levels["place"], levels["fair"]
        dashed: Any = {"linestyle": "--", "linewidth": 1}
        if fair.nunique() == 1:
            panel.axhline(fair.iloc[0], color="black", **dashed)
        elif kind == "lines" and places.is_unique:
            panel.plot(places, fair, color="black", **dashed)
        elif places.is_unique:
            panel.hlines(fair, places - 0.47, places + 0.47, "black", **dashed)
        else:
            middles, width = _slots(table)
            panel.hlines(table["fair"], middles - width / 2, middles + width / 2, "k", **dashed)
        canvas.mark(tr("fair share"), "black", line="--")
    if "limit" in table and pd.notna(limit := table["limit"].iloc[0]):
        panel.axhline(limit, color="black", linestyle=":", linewidth=1.2)
        canvas.mark(tr("our limit"), "black", line=":")
    if table["value"].min() < 0 or table["unit"].iloc[0] == "change":
        panel.axhline(0, color="black", linewidth=0.8)


def _scale_y(panel: Axes, table: pd.DataFrame) -> None:
    (low, high), unit = panel.get_ylim(), table["unit"].iloc[0]
    panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    panel.grid(axis="y", alpha=0.3)
    if unit in _FORMATS:
        spare = max(LEAST_SPAN - (high - low), 0) / 2
        is_share = unit == "rate" and table["value"].min() >= 0
        floor = (low and -0.02 * (high - low + 2 * spare)) if is_share else -np.inf
        low, high = max(low - spare, floor), high + spare
        panel.yaxis.set_major_formatter(percents(_FORMATS[unit]))
    panel.set_ylim(low, high)


def _heat_maps(
    canvas: Canvas,
    frame: pd.DataFrame,
    columns: int,
    x_label: str,
    y_label: str,
    colour_label: str = "",
    span: tuple[float, float, float] | None = None,
    aspect: Any = "auto",
) -> None:
    """Colour each cell by its value: with a `span`, red, white and blue across it.

    A cell shows any `text` that it has, and else its estimate. It may have another `shade`.
    """
    frame = frame.assign(shade=frame.get("shade", frame["value"]))
    values, unit = frame["shade"], frame.get("shade_unit", frame["unit"]).iloc[0]
    spare = max((LEAST_SPAN if unit in _FORMATS else 1e-9) - np.ptp(values), 0) / 2
    colours: Any = ScalarMappable(Normalize(values.min() - spare, values.max() + spare), "Blues")
    if span:
        colours = ScalarMappable(TwoSlopeNorm(span[1], span[0], span[2]), "RdBu")
    height = min(1.5 + 0.5 * frame["series"].nunique(), 5.5)
    if colour_label:
        marks = {"format": percents(_FORMATS[unit])} if unit in _FORMATS else {}
        canvas.colour_bar(colours, colour_label, ticks=MaxNLocator(5), **marks)
    for panel, table in canvas.titled_panels(frame, columns, height):
        xs, ys = (distinct(table[axis]) for axis in ("x", "series"))
        shades = table.pivot(index="series", columns="x", values="shade").reindex(ys, columns=xs)
        panel.imshow(shades, colours.cmap, colours.norm, aspect=aspect)
        room = _LETTERS_AN_INCH * canvas.panel_width / len(xs)
        for row in table.to_dict("records") if len(table) <= _MOST_LABELLED_CELLS else ():
            x, y = xs.index(row["x"]), ys.index(row["series"])
            text = row.get("text") or _cell_text(row)
            if max(map(len, text.split("\n"))) > room:
                text = text.partition("\n")[0]
            letters = max(map(len, text.split("\n")))
            is_dark = np.dot(colours.to_rgba(row["shade"]), [0.3, 0.6, 0.1, 0]) < 0.5
            ink, size = "white" if is_dark else "black", 10.0 if room > 14 else 8.0
            if letters < 1.5 * room:
                size = min(size, 9 * room / letters)
                panel.text(x, y, text, ha="center", va="center", color=ink, size=size)
            if row["baseline"]:
                outline = Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, lw=2, clip_on=False)
                panel.add_patch(outline)
                canvas.mark(tr("baseline"), "white", edgecolor="black", linewidth=2)
        _name_ticks(panel.xaxis, xs, canvas.panel_width)
        _name_ticks(panel.yaxis, ys)
        panel.set_xlabel(wrapped(x_label, 50), size=9, color=GREY)
        panel.set_ylabel(wrapped(y_label, 30), size=9, color=GREY)


def _cell_text(row: Any) -> str:
    """An estimate, with its interval on a second line."""
    if row["value_low"] == row["value_high"] == 0:
        return "0"
    is_change = row["unit"] == "change"
    text = format_columns(row, "value", "rate" if is_change else row["unit"], signed=is_change)
    return text.replace(" ", "\n", 1) if " " in text else text.replace("（", "\n（")  # noqa: RUF001
