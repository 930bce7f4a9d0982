"""The frame, colours and fonts that all charts share. No matplotlib setting is changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import cycle
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator
from rich.cells import cell_len, chop_cells

from reports.exhibits import TooSmall
from reports.fonts import chart_families, japanese_letters
from reports.text import printable

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#555555"
BAND = "#E4E4E4"
_MARKERS = "osD^vP"
DOTS_PER_INCH = 130
# In inches. A narrow chart is for a phone. A small one stands beside a sentence, and has no key.
_WIDE, _NARROW, _SMALL = 10.0, 4.3, 3.6
_SLIDE_AREA = 10 * 5.625  # A chart of any other given size has its letters scaled to suit.
_GAP, _LEAST_PLOT, _COLOUR_BAR = 0.07, 0.45, 0.95
# A word with the spaces before it. In Japanese that is a letter, with its brackets and stops.
_WORD = re.compile(" *[「（]*(?:[\u2e80-\uffff]|[^ \u2e80-\uffff]+)[、。」）：ー]*")  # noqa: RUF001
_AFTER_A_JOINT = re.compile(r"(?<=\w[-+,/_=:])")

Look = tuple[str, str]


class Words(NamedTuple):
    """The words around a chart."""

    title: str = ""
    subtitle: str = ""
    warning: str = ""
    caption: str = ""


class _Chart(Figure):
    def _repr_png_(self) -> bytes:
        """Let a notebook show it, even where pyplot was never imported."""
        buffer = BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


class Canvas:
    """A chart function asks for panels, draws on them, and names its keys.

    The chart is as high as its panels ask, unless it has a `size` in inches, or is drawn `within`
    some axes of the caller's.
    """

    def __init__(
        self,
        narrow: bool = False,
        is_small: bool = False,
        size: tuple[float, float] | None = None,
        within: Axes | None = None,
    ) -> None:
        self.figure: Any = within.figure.figure if within else _Chart(dpi=DOTS_PER_INCH)
        self.narrow, self.is_small, self._within, self._size = narrow, is_small, within, size
        self._scale = max((size[0] * size[1] / _SLIDE_AREA) ** 0.5, 0.7) if size else 1
        # All lengths are in inches before that scale.
        self.width = _SMALL if is_small else _NARROW if narrow else _WIDE
        if within:
            self.width = within.bbox.width / self.figure.dpi
        else:
            FigureCanvasAgg(self.figure)  # It keeps one renderer, which remembers sizes of texts.
            self.width = size[0] / self._scale if size else self.width
        self.columns, self._row_height = 1, 0.0
        self._panels: list[Axes] = []
        self._margins = np.zeros((0, 4))  # that each panel's labels take: left, below, right, above
        self._titles: dict[Axes, Text] = {}
        self._keys: dict[str, Artist] = {}
        self._marks: dict[str, Artist] = {}
        self._colour_bar: Axes | None = None

    @property
    def panel_width(self) -> float:
        """About how wide a panel is between its labels."""
        return (self.width - _COLOUR_BAR * bool(self._colour_bar)) / self.columns - 0.6

    def panels(self, count: int, columns: int, height: float) -> list[Axes]:
        """Make empty panels of this height in inches. A narrow chart has one column."""
        if self._size:  # The panels come nearest to a pleasant shape.
            shape = 0.8 * self._size[0] / self._size[1]
            columns = ceil(count / max(round((count / shape) ** 0.5), 1))
        self.columns, self._row_height = 1 if self.narrow else min(columns, count), height
        rows = ceil(count / self.columns)
        if not self._within:
            self.figure.set_size_inches(self._scale * self.width, self._scale * rows * height)
        for row, column in (divmod(at, self.columns) for at in range(count)):
            wide, high = 1 / self.columns, 1 / rows
            box = wide * column, 1 - high * (row + 0.82), 0.8 * wide, 0.7 * high
            if not self._within:
                self._panels.append(self.figure.add_axes(box))
            else:
                self._panels.append(self._within.inset_axes(box) if count > 1 else self._within)
        for panel in self._panels:
            panel.spines[["top", "right"]].set_visible(False)
            panel.set_axisbelow(True)
            panel.tick_params(labelsize=8.5 if self.is_small else 9, pad=3.5 * self._scale)
        return self._panels

    def titled_panels(
        self, frame: pd.DataFrame, columns: int, height: float
    ) -> Iterator[tuple[Axes, pd.DataFrame]]:
        """Make a panel for each `panel` of the frame, and yield it with its rows."""
        tables = frame.groupby("panel", sort=False)
        panels = self.panels(tables.ngroups, columns, height)
        for panel, (title, table) in zip(panels, tables, strict=True):
            text = wrapped(title, int(9.5 * self.width / self.columns))
            # A fixed height spares matplotlib measuring every tick again.
            self._titles[panel] = panel.set_title(text, loc="left", size=10.5, y=1)
            yield panel, table

    def key(self, label: str, colour: str, marker: str = "", line: Any = "", **style: Any) -> None:
        """Add an entry to the key. With no marker and no line, it is a block of colour."""
        if marker or line:
            style |= {"color": colour, "marker": marker, "linestyle": line, "linewidth": 1}
            self._keys[label] = Line2D([], [], **style)
        else:
            self._keys[label] = Patch(facecolor=colour, **style)

    def mark(self, label: str, *look: Any, **style: Any) -> None:
        """Add an entry that is no series to the end of the key."""
        self.key(label, *look, **style)
        self._marks[label] = self._keys.pop(label)

    def colour_bar(self, colours: Any, label: str, **style: Any) -> None:
        """Show a scale of colours to the right of the panels."""
        holder = self._within.inset_axes if self._within else self.figure.add_axes
        self._colour_bar = holder((1.03, 0.2, 0.025, 0.6))
        bar = self.figure.colorbar(colours, self._colour_bar, **style)
        bar.set_label(wrapped(label, 34), size=8.5, color=GREY)
        bar.ax.tick_params(labelsize=8.5)

    def finish(self, words: Words) -> tuple[float, float]:
        """Lay the chart out. Return the heights in inches between its title and its caption."""
        if self._within:
            self._finish_within(self._within, words)
            return 0, 0
        self._restyle(self.figure)
        self._margins = np.array([self._measure(panel) for panel in self._panels])
        return self._arrange(words)

    def stack(self) -> None:
        """Put a finished chart's panels in one column, without its words, for a phone."""
        self.width, self.columns = max(self.width / self.columns, _NARROW), 1
        for each in [*self.figure.texts, *self.figure.legends]:
            each.remove()
        self._arrange(Words())

    def _restyle(self, artist: Artist) -> None:
        """Keep every text as it was written, give it a font that has its letters, and scale all."""
        for each in artist.findobj():
            if isinstance(each, Text):
                each.set_parse_math(False)
                each.set_fontsize(self._scale * float(each.get_fontsize()))
                if japanese_letters(each.get_text()):
                    each.set_fontfamily(chart_families())
            elif isinstance(each, Line2D):
                each.set_markersize(self._scale * each.get_markersize())
            if self._scale != 1 and hasattr(each, "set_linewidth"):
                each.set_linewidth(np.multiply(self._scale, each.get_linewidth()))  # type: ignore[attr-defined]

    def _measure(self, panel: Axes) -> Sequence[float]:
        """Find how far a panel's labels reach on each side."""
        for axis in (panel.xaxis, panel.yaxis):
            if not axis.get_label_text():  # Or matplotlib would measure the ticks to place it.
                axis.set_label_coords(0, 0)
        outer: Any = panel.get_tightbbox(bbox_extra_artists=panel.texts, for_layout_only=True)
        reach = (outer.extents - panel.bbox.extents) * [-1, -1, 1, 1]
        return np.maximum(reach / self.figure.dpi / self._scale, 0) + _GAP

    def _arrange(self, words: Words) -> tuple[float, float]:
        """Size the figure, and place its words, its key and its panels from the top down."""
        figure, width, scale = self.figure, self.width, self._scale
        weight = "normal" if japanese_letters(words.title) else "bold"  # Their font has no bold.
        title = self._text(words.title, 7.6, size=14, weight=weight, gid="title")
        letters, size = (15, 8.5) if self.is_small else (11, 10.5)
        subtitle = self._text(words.subtitle, letters, size=size, color=GREY)
        warning = self._text(words.warning, 11, size=10.5, color=COLOURS[1])
        caption = self._text(words.caption, 14.5, size=8.5, color=GREY)
        key = self._add_key(figure, width, loc="upper left", borderaxespad=0.4)
        above = [self._height_of(each) for each in (title, subtitle, warning, key)]
        below = self._height_of(caption)

        grid = np.zeros((ceil(len(self._panels) / self.columns), self.columns, 4))
        grid.reshape(-1, 4)[: len(self._panels)] = self._margins
        (left, right), (under, over) = grid.max(0).T[::2], grid.max(1).T[1::2]
        room = width - _COLOUR_BAR * bool(self._colour_bar) - left.sum() - right.sum()
        taken = sum(above) + below + under.sum() + over.sum()
        wide, high = room / self.columns, self._row_height - (under + over).mean()
        if self._size:
            high = (self._size[1] / scale - taken) / len(grid)
            if min(wide, high) < _LEAST_PLOT:
                raise TooSmall
        else:
            wide, high = max(wide, _LEAST_PLOT), max(high, self._row_height / 2)
        height = taken + high * len(grid)

        figure.set_size_inches(self._size or (width, height))
        lefts = np.cumsum(left + wide + right) - wide - right
        bottoms = height - sum(above) - np.cumsum(over + high + under) + under
        for at, panel in enumerate(self._panels):
            x, y = lefts[at % self.columns], bottoms[at // self.columns]
            panel.set_position((x / width, y / height, wide / width, high / height))
            if heading := self._titles.get(panel):  # A long one starts over the labels.
                inches = heading.get_window_extent().width / figure.dpi / scale
                heading.set_x(min((wide + right[at % self.columns] - _GAP - inches) / wide, 0))
        if self._colour_bar:
            x, y = width - _COLOUR_BAR + _GAP, bottoms[0]
            self._colour_bar.set_position((x / width, y / height, 0.12 / width, high / height))
        *tops, key_top = height - np.cumsum([0, *above[:-1]])
        for text, top in zip((title, subtitle, warning, caption), [*tops, below], strict=True):
            text.set_position((0.1 / width, (top - _GAP) / height))
        if key:
            key.set_bbox_to_anchor((0, key_top / height))
        return below, key_top

    def _text(self, text: str, letters_an_inch: float, **style: Any) -> Text:
        added = self.figure.text(0, 0, wrapped(text, int(letters_an_inch * self.width)), **style)
        added.set(va="top", linespacing=1.25, zorder=Legend.zorder + 1)  # Last, for a page to cut.
        self._restyle(added)
        return added

    def _height_of(self, artist: Artist | None) -> float:
        dots = artist.get_window_extent().height if artist else 0
        return dots / self.figure.dpi / self._scale + 1.6 * _GAP if dots else 0

    def _add_key(self, holder: Any, width: float, **place: Any) -> Any:
        """Add a legend to a figure or some axes, with as many columns as fit."""
        entries = self._keys | self._marks
        if self.is_small or not entries:
            return None
        labels = [wrapped(label, int(11 * width)) for label in entries]
        widths = [0.65 + 0.075 * max(map(cell_len, label.split("\n"))) for label in labels]
        across = len(labels) if sum(widths) < width else max(int(width / max(widths)), 1)
        style = {"ncols": across, "frameon": False, "fontsize": 9 * self._scale, "borderpad": 0.2}
        key = holder.legend(list(entries.values()), labels, **style, **place)
        self._restyle(key)
        for text in key.get_texts():
            text.set_fontsize(9 * self._scale)
        return key

    def _finish_within(self, axes: Axes, words: Words) -> None:
        """Add the words to the caller's axes, whose layout is theirs."""
        title = "\n".join(filter(None, [words.title, words.subtitle, axes.get_title("left")]))
        axes.set_title(wrapped(title, int(11 * self.width)), loc="left", size=10.5, y=1)
        under: Any = {
            "xycoords": ("axes fraction", axes.xaxis.label),
            "textcoords": "offset points",
        }
        if axes not in self._panels:
            axes.set_axis_off()
            under["xycoords"] = "axes fraction"
        caption = wrapped(f"{words.warning} {words.caption}", int(17 * self.width))
        axes.annotate(caption, (0, 0), (0, -6), va="top", size=7, color=GREY, **under)
        self._add_key(axes, 1.5 + self.width / 2, loc="best")
        self._restyle(axes)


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
    """Break a text into lines. `textwrap` would not suit Japanese, whose letters are wide.

    A word that is longer than a line breaks at a joint such as `+` or `/`, if it has one.
    """
    lines = []
    for paragraph in printable(text).splitlines():
        line = ""
        for word in _WORD.findall(paragraph):
            parts = _AFTER_A_JOINT.split(word) if cell_len(word.strip()) > width else [word]
            for piece in (each for part in parts for each in chop_cells(part, max(width, 4) + 1)):
                if line and cell_len(line + piece) > width:
                    lines.append(line)
                    line = ""
                line = (line + piece).lstrip()
        lines.append(line)
    return "\n".join(lines)
