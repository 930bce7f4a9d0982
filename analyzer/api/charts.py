"""The command that draws stored runs."""

from collections.abc import Callable, Sequence
from inspect import Parameter
from os.path import abspath
from pathlib import Path
from typing import cast

from analyzer.api.arguments import Argument, Unparsed, positional
from analyzer.api.drawing import Charting, picture_path
from analyzer.api.forms import PathName, Texts
from analyzer.api.public import public
from analyzer.common.errors import InputError
from analyzer.common.text import listed, readable
from analyzer.common.text_files import to_path
from analyzer.model.result_data import ResultData


class ChartArguments(Charting):
    folders: Unparsed[Texts] = positional(
        "DIR",
        "A run's folder. Several are drawn side by side.",
        kw_only=False,
        kind=Parameter.VAR_POSITIONAL,
    )
    out: Argument[PathName | None, Path] = Argument(
        "FILE", "The picture to write: .png, .svg or .pdf.", picture_path
    )


@public(cast(Callable[..., ChartArguments], ChartArguments))
def chart(given: ChartArguments) -> ResultData:
    """Draw any metric of stored runs, by any of their keys, as a picture for a slide.

    Returns:
        A Result whose table `rows` has what was drawn, by `x`, `series` and `panel`.

    Example:
        >>> played = analyzer.compare("three-line", "basic", "no-ball", games=100, out="runs/ball")
        >>> drawn = analyzer.chart("runs/ball", metric="length", x="players", out="length.png")
    """
    from analyzer.api.runner import stored_run
    from analyzer.displays.charts.slides import make_slide
    from analyzer.studies.results import as_json

    folders = [to_path(name) for each in given.folders for name in listed(each)]
    if not folders:
        raise InputError("give the folder of a run to draw.")
    results, manifests = zip(*map(stored_run, folders), strict=True)
    runs = dict(zip(_run_names(folders), results, strict=True))
    drawn, remarks = make_slide(runs, given.request(), given.title, given.lang, manifests)
    given.draw(drawn.exhibit, given.out)
    rows, places = drawn.table(), drawn.places
    keys = {"x": places.x, "series": places.series, "panel": places.panel, "held": places.held}
    document = {"file": str(given.out), "rows": as_json(rows), "kind": places.kind, "keys": keys}
    document |= {"findings": remarks, "notes": [drawn.exhibit.source]}
    return ResultData("chart", f"Wrote {given.out}", document, {"rows": rows})


def _run_names(folders: Sequence[Path]) -> list[str]:
    """Name each run by as little of the end of its path as tells it from the others."""
    paths = [Path(abspath(each)).parts for each in folders]  # noqa: PTH100 (A link keeps its name.)
    if len(set(paths)) < len(paths):
        raise InputError("a folder is given twice.")
    names = []
    for parts in paths:
        size = 1
        while sum(other[-size:] == parts[-size:] for other in paths) > 1:
            size += 1
        names.append(readable("/".join(parts[-size:])))
    return names
