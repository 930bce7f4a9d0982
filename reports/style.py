"""The frame and the colours that all charts share. No global matplotlib setting is touched."""

import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vP"
GREY = "#555555"
WIDTH = 10.0


def looks(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """A colour and a marker for each name."""
    return dict(zip(names, zip(cycle(COLOURS), cycle(_MARKERS), strict=False), strict=False))


def literal(text: object) -> str:
    """Text that matplotlib will not read as mathematics."""
    return str(text).replace("$", r"\$")


def new_chart(
    title: str, caption: str, panels: int, columns: int, panel_height: float
) -> tuple[Figure, list[Axes]]:
    columns = min(columns, panels)
    rows = -(-panels // columns)
    figure = Figure(figsize=(WIDTH, 1.2 + rows * panel_height), layout="constrained")
    figure.suptitle(literal(textwrap.fill(title, 85)), x=0.01, ha="left", size=14, weight="bold")
    figure.supxlabel(literal(textwrap.fill(caption, 150)), x=0.01, ha="left", size=8.5, color=GREY)
    grid = figure.add_gridspec(rows, columns)
    axes = [figure.add_subplot(grid[divmod(panel, columns)]) for panel in range(panels)]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_axisbelow(True)
        panel.tick_params(labelsize=9)
    return figure, axes


def title_panel(panel: Axes, text: str) -> None:
    panel.set_title(literal(text), loc="left", size=10.5)


def add_legend(figure: Figure, panels: Sequence[Axes]) -> None:
    entries: dict[str, Artist] = {}
    for panel in panels:
        handles, labels = panel.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        labels = [textwrap.fill(label, 24) for label in entries]
        figure.legend(list(entries.values()), labels, loc="outside right center", frameon=False)


def error_bars(rows: pd.DataFrame, name: str) -> Any:
    return np.nan_to_num([rows[name] - rows[f"{name}_low"], rows[f"{name}_high"] - rows[name]])
