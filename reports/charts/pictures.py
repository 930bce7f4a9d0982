"""The pictures that are made of an exhibit."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from matplotlib.figure import Figure

from reports.charts.canvas import DOTS_PER_INCH, Canvas, Words
from reports.exhibits import Exhibit, Pictures
from reports.language import paragraph, speaking


def draw_figure(exhibit: Exhibit, canvas: Canvas) -> tuple[float, float]:
    """Draw an exhibit, and give the heights between which it has neither title nor caption."""
    title, *below = filter(None, [exhibit.heading, exhibit.title, exhibit.subtitle])
    with speaking(exhibit.language), _any_letters():
        exhibit.draw(canvas)
        caption = paragraph(exhibit.caption, exhibit.source)
        return canvas.finish(Words(title, "\n".join(below), exhibit.warning, caption))


def draw_pictures(exhibit: Exhibit) -> Pictures:
    """Draw an exhibit as a PNG and an SVG, and for the page both wide and narrow.

    A small one, which stands beside a sentence, has only the last.
    """
    if exhibit.is_small:
        return Pictures(b"", b"", b"", _draw_narrow(exhibit))
    bottom, top = draw_figure(exhibit, canvas := Canvas())
    figure = canvas.figure
    png, svg = image_bytes(figure, "png"), image_bytes(figure, "svg")
    wide = _cropped(_shrunk(svg), figure.get_figwidth(), figure.get_figheight() - top, top - bottom)
    if canvas.columns == 1:
        return Pictures(png, svg, wide, _draw_narrow(exhibit))
    with _any_letters():  # Its panels are narrow already, so they need only be moved.
        canvas.stack()
    return Pictures(png, svg, wide, _shrunk(image_bytes(figure, "svg")))


def _draw_narrow(exhibit: Exhibit) -> bytes:
    canvas = Canvas(narrow=True, is_small=exhibit.is_small)
    with speaking(exhibit.language), _any_letters():
        exhibit.draw(canvas)
        canvas.finish(Words(subtitle=exhibit.title if exhibit.is_small else ""))
    return _shrunk(image_bytes(canvas.figure, "svg"))


def image_bytes(figure: Figure, kind: str, dots_per_inch: float = DOTS_PER_INCH) -> bytes:
    """Save a figure as png, svg or pdf."""
    buffer = BytesIO()
    with _any_letters():
        figure.savefig(buffer, format=kind, dpi=dots_per_inch)
    return buffer.getvalue()


@contextmanager
def _any_letters() -> Iterator[None]:
    """Let a letter that neither font has be drawn as a box. The page still shows it."""
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing from font|Matplotlib currently does not"
        )
        yield


def _shrunk(svg: bytes) -> bytes:
    """Take out of a picture for the page what only makes it readable as text, which halves it."""
    idle = rb'<!--.*?-->|<metadata>.*?</metadata>| id="[a-z2.]+_\d+"|(?<=[1-9]\.\d\d)\d+'
    svg = svg.replace(b"xlink:href", b"href")
    svg = re.sub(idle, b"", svg, flags=re.DOTALL)
    return re.sub(rb">\s+<", b"><", re.sub(rb" ?\n(?=[A-Za-z])", b"", svg))


def _cropped(svg: bytes, width: float, top: float, height: float) -> bytes:
    """Crop a picture to a band, which is given in inches. SVG counts in points.

    The title and the words after it are outside that, and their letters take much room.
    """
    svg = re.sub(rb'<g id="title">.*(?=</g>(<defs><clipPath|</svg>))', b"", svg, flags=re.DOTALL)
    frame = (
        f'height="{72 * height:.1f}pt" viewBox="0 {72 * top:.1f} {72 * width:g} {72 * height:.1f}"'
    )
    return re.sub(rb'height="[^"]*" viewBox="[^"]*"', frame.encode(), svg, count=1)
