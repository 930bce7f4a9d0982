"""A chart with its words and its table, and the pictures that are made of it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from reports.canvas import Canvas


class Pictures(NamedTuple):
    """Two files that stand on their own, and two bare SVGs for the page, which has its own words."""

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
        for text in figure.texts:
            text.set_visible(False)
        wide = _saved(figure, "svg", bbox_inches=Bbox([[0, bottom], [figure.get_figwidth(), top]]))
        phone = Canvas(narrow=True)
        self.draw(phone)
        return Pictures(png, svg, wide, _saved(phone.finish()[0], "svg"))

    def _drawn(self) -> tuple[Figure, tuple[float, float]]:
        canvas = Canvas()
        self.draw(canvas)
        title = "\n".join(filter(None, [self.heading, self.title]))
        return canvas.finish(title, f"{self.caption} {self.source}".strip())


def _saved(figure: Figure, kind: str, **options: Any) -> bytes:
    buffer = BytesIO()
    with warnings.catch_warnings():
        # A letter that neither font has is drawn as a box. The page still shows it.
        warnings.filterwarnings(
            "ignore", "Glyph .* missing from font|Matplotlib currently does not"
        )
        figure.savefig(buffer, format=kind, dpi=130, **options)
    # The layout is the slow part, and holds for the next format.
    figure.set_layout_engine(None)
    return buffer.getvalue()
