"""The pictures that are made of an exhibit."""

import re
import warnings
from collections.abc import Callable
from io import BytesIO

from matplotlib.figure import Figure

from reports.charts.canvas import Canvas
from reports.exhibits import Exhibit, Pictures
from reports.language import paragraph, speaking


def draw_figure(exhibit: Exhibit) -> tuple[Figure, tuple[float, float]]:
    """Draw an exhibit, and give the heights between which it has neither title nor caption."""
    canvas = Canvas()
    title = "\n".join(filter(None, [exhibit.heading, exhibit.title]))
    with speaking(exhibit.language):
        exhibit.draw(canvas)
        return canvas.finish(title, paragraph(exhibit.caption, exhibit.source))


def draw_small(draw: Callable[[Canvas], None]) -> bytes:
    """Draw a small chart as SVG, to stand beside a sentence."""
    canvas = Canvas(narrow=True, is_small=True)
    draw(canvas)
    return _image_bytes(canvas.finish()[0], "svg")


def draw_pictures(exhibit: Exhibit) -> Pictures:
    """Draw an exhibit as a PNG and an SVG, and for the page both wide and narrow."""
    figure, (bottom, top) = draw_figure(exhibit)
    png, svg = _image_bytes(figure, "png"), _image_bytes(figure, "svg")
    phone = Canvas(narrow=True)
    with speaking(exhibit.language):
        exhibit.draw(phone)
    wide = _cropped(svg, figure.get_figwidth(), figure.get_figheight() - top, top - bottom)
    return Pictures(png, svg, wide, _image_bytes(phone.finish()[0], "svg"))


def _image_bytes(figure: Figure, kind: str) -> bytes:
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
    """Crop a picture to a band, which is given in inches. SVG counts in points."""
    frame = (
        f'height="{72 * height:.1f}pt" viewBox="0 {72 * top:.1f} {72 * width:g} {72 * height:.1f}"'
    )
    return re.sub(rb'height="[^"]*" viewBox="[^"]*"', frame.encode(), svg, count=1)
