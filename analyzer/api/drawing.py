"""The chart that a user asks for, as a file or as a figure."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from analyzer.api import groups
from analyzer.api.arguments import Argument, optional, switch
from analyzer.api.forms import Number, PathName
from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.text import listed, readable
from analyzer.common.text_files import to_path
from analyzer.model.result_data import ResultData
from analyzer.runs.files import write_whole
from reports.exhibits import Exhibit, TooSmall
from reports.language import LANGUAGES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from analyzer.displays.charts.rows import Request

_FORMATS = (".png", ".svg", ".pdf")
_SIZE = re.compile(r"(\d+\.?\d*) ?[x:\N{MULTIPLICATION SIGN}] ?(\d+\.?\d*)", re.IGNORECASE)
_INCHES, _PIXELS = (2, 50), (300, 8000)
_LEAST_DOTS_PER_INCH, _USUAL_PIXELS = 120, 1920


class Size(NamedTuple):
    """A picture's size in inches, and how finely a PNG of it is drawn."""

    inches: tuple[float, float]
    dots_per_inch: float


def _read_size(given: object) -> Size:
    """Read a width and a height, in inches or in pixels."""
    text = plain("x".join(listed(given)))
    sides = [float(each) for each in found.groups()] if (found := _SIZE.fullmatch(text)) else [0]
    if _INCHES[0] <= min(sides) and max(sides) <= _INCHES[1]:
        return Size((sides[0], sides[1]), max(_USUAL_PIXELS / max(sides), _LEAST_DOTS_PER_INCH))
    if _PIXELS[0] <= min(sides) and max(sides) <= _PIXELS[1]:
        dots = min(max(sides) / 10, _LEAST_DOTS_PER_INCH)
        return Size((sides[0] / dots, sides[1] / dots), dots)
    raise InputError(
        f"--size takes inches such as 16x9, from {_INCHES[0]} to {_INCHES[1]}, or pixels such as "
        f"1920x1080, from {_PIXELS[0]} to {_PIXELS[1]}, not {quoted(text)}."
    )


def picture_path(given: PathName | None) -> Path:
    if given is None or to_path(given).suffix.lower() not in _FORMATS:
        raise InputError("give --out a file that ends in .png, .svg or .pdf.")
    return to_path(given)


def _key(meaning: str) -> Argument[str | None, str | None]:
    return Argument("KEY", meaning, optional(readable))


class Charting(groups.Title):
    """What `chart` and `Result.plot` share."""

    metric: Argument[str | None, str | None] = Argument(
        "NAME",
        "Such as comeback or win_share[expert]. Default: the win rates, or what else the game is "
        "played for.",
        optional(readable),
    )
    x: Argument[str | None, str | None] = _key(
        "What runs across: a key that the run varies, or seat, strategy, role, team or run."
    )
    series: Argument[str | None, str | None] = _key("What has the colours, or a map's rows.")
    panel: Argument[str | None, str | None] = _key("What has a panel for each value.")
    kind: Argument[str | None, str | None] = Argument(
        "bars|lines|map",
        "Default: bars, unless a key has many values.",
        optional(one_of, ("bars", "lines", "map"), "--kind"),
    )
    difference: Argument[bool, bool] = switch(
        "Draw the change from the baseline, or with several runs from the first."
    )
    title = groups.Title.title.meaning("Default: the run's own, or what the chart shows.")
    size: Argument[str | Iterable[Number] | None, Size | None] = Argument(
        "WxH", "In inches, such as 16x9, or in pixels, such as 1920x1080.", optional(_read_size)
    )
    lang: Argument[str | None, str | None] = Argument(
        "|".join(LANGUAGES), "The language of its words.", optional(one_of, LANGUAGES, "--lang")
    )

    def request(self) -> "Request":
        from analyzer.displays.charts.rows import Request

        metrics = [] if self.metric is None else [self.metric]
        return Request(metrics, self.x, self.series, self.panel, self.kind, self.difference)

    def draw(self, exhibit: Exhibit, out: Path | None, axes: "Axes | None" = None) -> "Figure":
        """Draw a chart at the size that was asked for, and write it to any file."""
        from reports.charts.canvas import Canvas
        from reports.charts.pictures import draw_figure, image_bytes

        canvas = Canvas(size=self.size and self.size.inches, within=axes)
        try:
            draw_figure(exhibit, canvas)
        except TooSmall:
            raise InputError(
                "the chart does not fit that size. Give --size another shape, or leave it out."
            ) from None
        if self.size:
            canvas.figure.set_dpi(self.size.dots_per_inch)
        if out:
            dots = self.size.dots_per_inch if self.size else _USUAL_PIXELS / 10
            write_whole(out, [image_bytes(canvas.figure, out.suffix[1:].lower(), dots)], InputError)
        return canvas.figure


def plot(
    result: ResultData,
    name: str | None,
    axes: "Axes | None",
    file: PathName | None,
    arguments: Mapping[str, Any],
) -> "Figure":
    """Draw one of a result's own charts by its name, or else the one that the arguments ask for."""
    from matplotlib.axes import Axes

    from analyzer.displays.charts.rows import Request
    from analyzer.displays.charts.slides import make_slide
    from analyzer.displays.registry import DISPLAYED, exhibits

    out, given = optional(picture_path)(file), Charting(**arguments)
    if axes is not None and (given.size or not isinstance(axes, Axes)):
        raise InputError("ax must be matplotlib axes, which have their own size.")
    is_open = given.request() == Request([]) and not given.lang
    if result.command not in DISPLAYED or result.command == "dry_run":
        raise InputError("this result has no chart.")
    if name is not None and not is_open:
        raise InputError(f"the chart {quoted(str(name))} takes only title, size, out and ax.")
    if name is None and (not is_open or result.command in ("simulate", "compare", "sweep")):
        slide, _ = make_slide({"": result}, given.request(), given.title, given.lang)
        return given.draw(slide.exhibit, out, axes)
    own = {each.name: each for each in exhibits(result, even_if_idle=True)}
    exhibit = own[next(iter(own)) if name is None else one_of(str(name), own, "chart")]
    return given.draw(replace(exhibit, heading=given.title or exhibit.heading), out, axes)
