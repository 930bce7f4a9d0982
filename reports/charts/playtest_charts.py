"""Charts of real games."""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator
from scipy.stats import binom

from reports.charts.canvas import COLOURS, GREY, Canvas, error_bars, show_shares, wrapped

_REAL = COLOURS[5]


def spreads(canvas: Canvas, table: pd.DataFrame) -> None:
    """Draws each figure's real histogram, under the simulated shares and their 95% ranges."""
    for panel, rows in canvas.titled_panels(table.assign(panel=table["figure"]), 3, 2.9):
        middles, width = (rows["from"] + rows["to"]) / 2, (rows["to"] - rows["from"] + 1).iloc[0]
        panel.bar(middles, rows["real"], 0.85 * width, color=_REAL)
        size, shares = rows["count"].sum(), rows["simulated"].clip(0, 1)
        low, high = (binom.ppf(tail, size, shares) / size for tail in (0.025, 0.975))
        panel.vlines(middles, low, high, "black", linewidth=0.7)
        panel.plot(middles, shares, "ko", ms=3, clip_on=False)
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        show_shares(panel)
        panel.set_ylim(bottom=0)
    canvas.key("your sheet", _REAL)
    canvas.key("simulated", "black", "o")


def levels(canvas: Canvas, table: pd.DataFrame) -> None:
    """Draws each person's level, with its interval."""
    [panel] = canvas.panels(1, 1, 0.8 + 0.42 * len(table))
    places = np.arange(len(table))
    errors = error_bars(table, "level")
    panel.errorbar(table["level"], places, xerr=errors, fmt="o", color=COLOURS[0], capsize=3)
    for place, level in zip(places, table["level"], strict=True):
        panel.annotate(f"{level}", (level, place), (0, 6), textcoords="offset points", ha="center")
    panel.set_yticks(places, [wrapped(name, 22) for name in table["name"]])
    panel.set(xlim=(-2, 102), ylim=(len(table) - 0.5, -0.7))
    panel.set_xlabel("level", size=9, color=GREY)
    panel.grid(axis="x", alpha=0.3)
