"""Charts for tournaments, tuning and advice."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reports.numbers import format_columns, widest_reach
from reports.style import COLOURS, add_legend, error_bars, literal, new_chart, title_panel

_WHISKERS = " Whiskers are 95% intervals, and may be too short to see."


def heat_map(pairs: pd.DataFrame, order: list[str], caption: str) -> Figure:
    fair = 1 / pairs["players"].iloc[0]
    caption += (
        f" White is the fair share of {100 * fair:.3g}%. With 95% confidence each win share is "
        f"within {widest_reach(pairs, 'win_share')}. The small figures are the tied and the "
        "unfinished games."
    )
    figure, [panel] = new_chart("Who beats whom", caption, 1, 1, 2.2 + 0.5 * len(order))
    matrix = pairs.pivot(index="strategy", columns="opponent", values="win_share").loc[order, order]
    scale = TwoSlopeNorm(fair, 0, 1)
    image = panel.imshow(matrix, cmap="RdBu", norm=scale, aspect="auto")
    for _, row in pairs.iterrows():
        x, y = order.index(row["opponent"]), order.index(row["strategy"])
        colour = "white" if abs(scale(row["win_share"]) - 0.5) > 0.3 else "black"
        panel.text(x, y, f"{row['win_share']:.1%}", ha="center", va="bottom", color=colour)
        beside = f"{row['tie']:.0%} | {row['unfinished']:.0%}"
        panel.text(x, y + 0.1, beside, ha="center", va="top", color=colour, size=7)
    labels = [literal(name) for name in order]
    panel.set_xticks(range(len(order)), labels, rotation=30, ha="right")
    panel.set_yticks(range(len(order)), labels)
    panel.set(xlabel="among players of", ylabel="one player of")
    figure.colorbar(image, format=PercentFormatter(1), label="win share")
    return figure


def ratings(table: pd.DataFrame, caption: str) -> Figure:
    figure, [panel] = new_chart("Ratings", caption + _WHISKERS, 1, 1, 1 + 0.35 * len(table))
    _bars(panel, table, "strategy", "rating", "count", signed=True)
    panel.set_xlabel("rating (Elo scale: 400 more means ten times the odds)")
    return figure


def habits(table: pd.DataFrame, caption: str) -> Figure:
    topics = table.groupby("topic", sort=False)
    title = "What it does, and how that pays"
    figure, panels = new_chart(title, caption + _WHISKERS, topics.ngroups, 2, 2.5)
    for panel, (topic, rows) in zip(panels, topics, strict=True):
        _bars(panel, rows, "case", "rate", "rate", signed=False)
        top = max(rows["rate_high"].max(), 0.01)
        panel.set_xticks(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top))
        panel.set_xlim(0, 1.55 * top)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        title_panel(panel, str(topic))
    return figure


def choices(table: pd.DataFrame, caption: str) -> Figure:
    title = "What a choice is worth: the change when it is taken away"
    figure, [panel] = new_chart(title, caption + _WHISKERS, 1, 1, 1 + 0.45 * len(table))
    _bars(panel, table, "without", "difference", "rate", signed=True)
    panel.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))
    panel.set_xlabel("change in win share (percentage points)")
    return figure


def tuning(progress: pd.DataFrame, caption: str) -> Figure:
    caption += " These are the games of the fit, so the best are partly lucky."
    figure, [panel] = new_chart("Win share of the candidates", caption, 1, 1, 3.5)
    generation = progress["generation"]
    spread = progress["worst"], progress["best"]
    panel.fill_between(
        generation, *spread, color=COLOURS[0], alpha=0.2, lw=0, label="worst to best"
    )
    panel.plot(generation, progress["median"], ".-", color=COLOURS[0], label="median")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.set(xlabel="generation", ylabel="win share")
    add_legend(figure, [panel])
    return figure


def _bars(panel: Axes, rows: pd.DataFrame, by: str, name: str, unit: str, signed: bool) -> None:
    places = np.arange(len(rows))
    bars = panel.barh(places, rows[name], 0.7, xerr=error_bars(rows, name), color=COLOURS[0])
    labels = [format_columns(row, name, unit, signed) for _, row in rows.iterrows()]
    panel.bar_label(bars, labels, padding=4, size=8)
    panel.set_yticks(places, [literal(label) for label in rows[by]])
    panel.invert_yaxis()
    panel.axvline(0, color="black", linewidth=0.8)
    panel.use_sticky_edges = False
    panel.margins(x=0.2)
