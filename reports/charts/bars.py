"""Estimates as labelled bars, with whatever they should be seen against."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reports.charts.canvas import BAND, COLOURS, Canvas, error_bars, percents, wrapped
from reports.charts.panels import titled_panels
from reports.language import tr

_OWN, _OTHERS = COLOURS[:2]
_ROW_INCHES = 0.19
_LABEL_LETTERS = 24


def bars(canvas: Canvas, frame: pd.DataFrame, columns: int = 1) -> None:
    """Draw `value` by `row`, in a `unit` of rate, change or count, for each `panel`.

    It may have the `least` and `most` among other players, a `fair` share, and what is too small
    to matter, from `band_from` to `band_to`.
    """
    lines = max(wrapped(row, _LABEL_LETTERS).count("\n") + 1 for row in frame["row"])
    row_inches = _ROW_INCHES if canvas.is_small else _ROW_INCHES * (0.5 + 0.7 * lines)
    height = (0.48 if canvas.is_small else 0.9) + row_inches * frame["panel"].value_counts().max()
    for panel, table in titled_panels(canvas, frame, columns, height):
        _draw(canvas, panel, table.dropna(axis="columns", how="all"), error_bars(table, "value"))


def _draw(canvas: Canvas, panel: Axes, rows: pd.DataFrame, errors: Any) -> None:
    places, unit = np.arange(len(rows)), rows["unit"].iloc[0]
    thin = {"elinewidth": 1}
    has_others = "least" in rows
    panel.barh(
        places, rows["value"], 0.5 if has_others else 0.65, xerr=errors, color=_OWN, error_kw=thin
    )
    if has_others:
        ends = rows[["least", "most"]].to_numpy()
        for place, pair in zip(places, ends, strict=True):
            panel.plot(pair, [place + 0.36] * 2, "-|", color=_OTHERS, lw=1.6, ms=5, mew=1.6)
        canvas.key(tr("other kinds of player"), _OTHERS, "|", "-")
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
    for place, label in zip(places, _labels(rows["value"], unit), strict=True):
        panel.annotate(label, (1, place), (30, 0), ha="right", va="center", size=8.5, **beside)


def _labels(values: "pd.Series[float]", unit: str) -> list[str]:
    largest = values.abs().max()
    if unit == "change":
        return [f"{100 * value:+z.1f}" for value in values]
    if unit == "rate":
        return [f"{value:z.{0 if largest >= 0.1 else 1}%}" for value in values]
    return [f"{value:z.{0 if largest >= 100 else 1 if largest >= 1 else 2}f}" for value in values]
