"""The frame, colours and fonts that all charts share. No matplotlib setting is changed."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import cycle
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator
from rich.cells import cell_len, chop_cells

from reports.fonts import chart_families, japanese_letters
from reports.text import printable

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#555555"
BAND = "#E4E4E4"
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1}
_MARKERS = "osD^vP"
# In inches. A narrow chart is for a phone. A small one stands beside a sentence, and has no key.
_WIDE, _NARROW, _SMALL = 10.0, 4.3, 3.6
_TITLE_LINE, _CAPTION_LINE, _KEY_LINE = 0.26, 0.15, 0.22
_CLOSING_MARKS = re.compile("\n([、。」\N{FULLWIDTH RIGHT PARENTHESIS}]+)\n?")

Look = tuple[str, str]


class _Chart(Figure):
    def _repr_png_(self) -> bytes:
        """Let a notebook show it, even where pyplot was never imported."""
        buffer = BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


class Canvas:
    """A chart function asks for panels, draws on them, and names its keys."""

    def __init__(self, narrow: bool = False, is_small: bool = False) -> None:
        self.figure, self.narrow, self.is_small = _Chart(layout="constrained"), narrow, is_small
        # It keeps one renderer, and so remembers the sizes of texts.
        FigureCanvasAgg(self.figure)
        self._width = _SMALL if is_small else _NARROW if narrow else _WIDE
        self._height, self._columns = 0.0, 1
        self._keys: dict[str, Artist] = {}

    def panels(self, count: int, columns: int, height: float) -> list[Axes]:
        """Make empty panels of this height in inches. A narrow chart has one column."""
        self._columns = 1 if self.narrow else min(columns, count)
        rows = ceil(count / self._columns)
        self._height = rows * height
        grid = self.figure.add_gridspec(rows, self._columns)
        axes = [self.figure.add_subplot(grid[divmod(at, self._columns)]) for at in range(count)]
        for panel in axes:
            panel.spines[["top", "right"]].set_visible(False)
            panel.set_axisbelow(True)
            panel.tick_params(labelsize=8.5 if self.is_small else 9)
        return axes

    def titled_panels(
        self, frame: pd.DataFrame, columns: int, height: float
    ) -> Iterator[tuple[Axes, pd.DataFrame]]:
        """Make a panel for each `panel` of the frame, and yield it with its rows."""
        tables = frame.groupby("panel", sort=False)
        panels = self.panels(tables.ngroups, columns, height)
        for panel, (title, table) in zip(panels, tables, strict=True):
            self._title_panel(panel, str(title))
            yield panel, table

    def _title_panel(self, panel: Axes, text: str) -> None:
        if self.is_small:
            self.figure.suptitle(wrapped(text, 54), x=0.01, ha="left", size=8.5, color=GREY)
            return
        letters = int(8.5 * self._width / self._columns)
        # A fixed height spares matplotlib measuring every tick again.
        panel.set_title(wrapped(text, letters), loc="left", size=10.5, y=1)

    def key(self, label: str, colour: str, marker: str = "", line: Any = "") -> None:
        """Add an entry to the key. With no marker and no line, it is a block of colour."""
        if self.is_small:
            return
        drawn = Line2D([], [], color=colour, marker=marker, linestyle=line, linewidth=1)
        self._keys[wrapped(label, int(12 * self._width))] = (
            drawn if marker or line else Patch(color=colour)
        )

    def finish(self, title: str = "", caption: str = "") -> tuple[Figure, tuple[float, float]]:
        """Add the words. Return the figure, and the heights in inches between title and caption."""
        figure, width = self.figure, self._width
        title, caption = wrapped(title, int(8 * width)), wrapped(caption, int(15 * width))
        above = _TITLE_LINE * len(title.splitlines()) + (0.12 if title else 0)
        below = _CAPTION_LINE * len(caption.splitlines()) + (0.12 if caption else 0)
        longest = max((cell_len(line) for key in self._keys for line in key.split("\n")), default=1)
        across = max(int(width / (0.65 + 0.075 * longest)), 1)
        lines = [key.count("\n") + 1 for key in self._keys]
        rows = sum(lines) if across == 1 else max(lines, default=0) * ceil(len(lines) / across)
        keys = _KEY_LINE * rows + (0.08 if lines else 0)
        height = above + keys + self._height + below
        figure.set_size_inches(width, height)
        figure.set_layout_engine("constrained", rect=(0, below / height, 1, self._height / height))
        figure.text(0.01, 1 - 0.08 / height, title, va="top", size=14, weight="bold")
        figure.text(0.01, 0.05 / height, caption, va="bottom", size=8.5, color=GREY)
        if self._keys:
            place: Any = {"loc": "upper left", "bbox_to_anchor": (0, 1 - above / height)}
            handles, labels = list(self._keys.values()), list(self._keys)
            figure.legend(handles, labels, ncols=across, frameon=False, fontsize=9, **place)
        for text in figure.findobj(Text):
            text.set(text=printable(text.get_text()), parse_math=False)
            if japanese_letters(text.get_text()):
                text.set_fontfamily(chart_families())
        return figure, (below, height - above)


def distinct(names: Iterable[Any]) -> list[Any]:
    """The different names in the order that they come, or their categories if they have any."""
    if isinstance(names, pd.Series) and isinstance(names.dtype, pd.CategoricalDtype):
        return list(names.cat.categories)
    return list(dict.fromkeys(names))


def looks(names: Iterable[Any]) -> dict[Any, Look]:
    """A colour and a marker for each distinct name."""
    styles = zip(cycle(COLOURS), cycle(_MARKERS), strict=False)
    return dict(zip(distinct(names), styles, strict=False))


def percents(mark: str = "%") -> FuncFormatter:
    """Make a formatter that writes shares as percentages, with this mark."""
    return FuncFormatter(lambda value, place: f"{round(100 * value, 8):zg}{mark}")


def show_shares(panel: Axes) -> None:
    """Mark a panel's upright axis in percentages, with a grid."""
    panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    panel.yaxis.set_major_formatter(percents())
    panel.grid(axis="y", alpha=0.3)


def error_bars(rows: pd.DataFrame, name: str) -> Any:
    """Give how far each interval reaches below and above its mean, as matplotlib takes it."""
    reach = [rows[name] - rows[f"{name}_low"], rows[f"{name}_high"] - rows[name]]
    return np.maximum(np.nan_to_num(reach), 0)


def wrapped(text: object, width: int) -> str:
    """Break a text into lines. `textwrap` would not suit Japanese, whose letters are wide."""
    lines = []
    for paragraph in printable(text).splitlines():
        line = ""
        for word in (part for run in paragraph.split(" ") for part in chop_cells(run, width)):
            if line and cell_len(f"{line} {word}") > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
        lines.append(line)
    # No Japanese line starts with a closing mark.
    return _CLOSING_MARKS.sub("\\1\n", "\n".join(lines)).removesuffix("\n")
