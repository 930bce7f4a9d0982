"""Charts for tournaments, tuning and advice."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.ticker import MaxNLocator

from reports.charts.canvas import COLOURS, Canvas, error_bars, percents, wrapped
from reports.language import tr
from reports.number_format import format_columns


def heat_map(canvas: Canvas, pairs: pd.DataFrame, order: list[str]) -> None:
    [panel] = canvas.panels(1, 1, 1.6 + 0.45 * len(order))
    matrix = pairs.pivot(index="strategy", columns="opponent", values="win_share").loc[order, order]
    scale = TwoSlopeNorm(1 / pairs["players"].iloc[0], 0, 1)
    image = panel.imshow(matrix, cmap="RdBu", norm=scale, aspect="auto")
    for _, row in pairs.iterrows():
        x, y = order.index(row["opponent"]), order.index(row["strategy"])
        colour = "white" if abs(scale(row["win_share"]) - 0.5) > 0.3 else "black"
        if canvas.narrow:
            panel.text(x, y, f"{row['win_share']:.0%}", ha="center", color=colour, size=8)
            continue
        panel.text(x, y, f"{row['win_share']:.1%}", ha="center", va="bottom", color=colour)
        beside = f"{row['tie']:.0%} | {row['unfinished']:.0%}"
        panel.text(x, y + 0.1, beside, ha="center", va="top", color=colour, size=7)
    labels = [wrapped(name, 20) for name in order]
    panel.set_xticks(range(len(order)), labels, rotation=30, ha="right")
    panel.set_yticks(range(len(order)), labels)
    panel.set(xlabel="among players of", ylabel="one player of")
    if not canvas.narrow:
        canvas.figure.colorbar(image, format=percents(), label="win share")


def ratings(canvas: Canvas, table: pd.DataFrame) -> None:
    [panel] = canvas.panels(1, 1, 1 + 0.35 * len(table))
    _bars(panel, table, "strategy", "rating", "count", signed=True)
    panel.set_xlabel("rating")


def among_experts(canvas: Canvas, pairs: pd.DataFrame) -> None:
    tables = pairs.groupby("players")
    panels = canvas.panels(tables.ngroups, 2, 0.8 + 0.24 * pairs["strategy"].nunique())
    for panel, (_, rows) in zip(panels, tables, strict=True):
        players = rows["players"].iloc[0]
        _rate_bars(panel, rows, "strategy", "win_share", 1 / players, COLOURS[1])
        panel.axvline(1 / players, color="black", linestyle="--", linewidth=1, zorder=0)
        canvas.title_panel(panel, tr("{count} players", count=players))
    canvas.key(tr("fair share"), "black", line="--")


def habits(canvas: Canvas, table: pd.DataFrame) -> None:
    topics = table.groupby("topic", sort=False)
    for panel, (topic, rows) in zip(canvas.panels(topics.ngroups, 2, 2.5), topics, strict=True):
        _rate_bars(panel, rows, "case", "rate", 0.01)
        canvas.title_panel(panel, str(topic))


def choices(canvas: Canvas, table: pd.DataFrame) -> None:
    [panel] = canvas.panels(1, 1, 1 + 0.45 * len(table))
    _bars(panel, table, "without", "difference", "rate", signed=True)
    panel.xaxis.set_major_formatter(percents(""))
    panel.set_xlabel("change in win share, in points")


def tuning(canvas: Canvas, progress: pd.DataFrame) -> None:
    [panel] = canvas.panels(1, 1, 3.5)
    generation, pale = progress["generation"], "#CCE3F0"
    panel.fill_between(generation, progress["worst"], progress["best"], color=pale, lw=0)
    panel.plot(generation, progress["median"], ".-", color=COLOURS[0])
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.yaxis.set_major_formatter(percents())
    panel.set(xlabel="generation", ylabel="win share")
    canvas.key("median", COLOURS[0], ".", "-")
    canvas.key("worst to best", pale)


def _rate_bars(
    panel: Axes, rows: pd.DataFrame, by: str, name: str, least: float, colour: str = COLOURS[0]
) -> None:
    _bars(panel, rows, by, name, "rate", signed=False, clear_of=least, colour=colour)
    top = max(rows[f"{name}_high"].max(), least)
    panel.set_xticks(MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top))
    panel.set_xlim(0, 1.55 * top)
    panel.xaxis.set_major_formatter(percents())


def _bars(
    panel: Axes,
    rows: pd.DataFrame,
    by: str,
    name: str,
    unit: str,
    signed: bool,
    clear_of: float = -np.inf,
    colour: str = COLOURS[0],
) -> None:
    places = np.arange(len(rows))
    panel.barh(places, rows[name], 0.7, xerr=error_bars(rows, name), color=colour)
    labels = [format_columns(row, name, unit, signed) for _, row in rows.iterrows()]
    ends = rows[f"{name}_high"].where(rows[name] >= 0, rows[f"{name}_low"]).fillna(rows[name])
    for place, end, mean, label in zip(places, ends, rows[name], labels, strict=True):
        side = 1 if mean >= 0 else -1
        where: Any = {
            "textcoords": "offset points",
            "va": "center",
            "ha": "left" if side > 0 else "right",
        }
        panel.annotate(label, (max(end, clear_of), place), (4 * side, 0), size=8, **where)
    panel.set_yticks(places, [wrapped(label, 22) for label in rows[by]])
    panel.invert_yaxis()
    panel.axvline(0, color="black", linewidth=0.8)
    panel.use_sticky_edges = False
    panel.margins(x=0.35 if signed else 0.2, y=0.03)
