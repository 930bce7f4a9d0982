"""A chart with its words and its table, and the pictures that are made of it."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

from matplotlib.figure import Figure

from reports.canvas import Canvas


class Pictures(NamedTuple):
    """Two files that stand alone, and two bare SVGs for the page, which has its own words."""

    png: bytes
    svg: bytes
    wide: bytes
    narrow: bytes


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    caption: str  # how to read it
    draw: Callable[[Canvas], None]
    table: str = ""  # the name of the table behind it, if that is not its own
    part: str = ""  # of the page
    source: str = ""  # what was played, and what is assumed
    heading: str = ""  # the user's title for the whole run

    def figure(self) -> Figure:
        return self._drawn()[0]

    def pictures(self) -> Pictures:
        figure, (bottom, top) = self._drawn()
        png, svg = _saved(figure, "png"), _saved(figure, "svg")
        phone = Canvas(narrow=True)
        self.draw(phone)
        wide = _cropped(svg, figure.get_figwidth(), figure.get_figheight() - top, top - bottom)
        return Pictures(png, svg, wide, _saved(phone.finish()[0], "svg"))

    def _drawn(self) -> tuple[Figure, tuple[float, float]]:
        canvas = Canvas()
        self.draw(canvas)
        title = "\n".join(filter(None, [self.heading, self.title]))
        return canvas.finish(title, f"{self.caption} {self.source}".strip())


def _saved(figure: Figure, kind: str) -> bytes:
    buffer = BytesIO()
    with warnings.catch_warnings():
        # A letter that neither font has is drawn as a box. The page still shows it.
        warnings.filterwarnings(
            "ignore", "Glyph .* missing from font|Matplotlib currently does not"
        )
        # Left to `savefig`, the layout would cost a whole extra drawing for each format.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(buffer, format=kind, dpi=130)
    return buffer.getvalue()


def _cropped(svg: bytes, width: float, top: float, height: float) -> bytes:
    """A band of the picture. It is given in inches, and SVG counts in points."""
    frame = (
        f'height="{72 * height:.1f}pt" viewBox="0 {72 * top:.1f} {72 * width:g} {72 * height:.1f}"'
    )
    return re.sub(rb'height="[^"]*" viewBox="[^"]*"', frame.encode(), svg, count=1)
