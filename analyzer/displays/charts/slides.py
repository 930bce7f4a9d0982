"""A chart that stands alone, as `chart` and `Result.plot` give it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from analyzer.displays.charts import words
from analyzer.displays.charts.chart import Chart, held_note, make_chart
from analyzer.displays.charts.estimates import estimates_of
from analyzer.displays.charts.rows import Request
from analyzer.displays.privacy import without_private_texts
from analyzer.model.result_data import ResultData, is_packed_list
from reports.language import paragraph, speaking, tr


def make_slide(
    results: Mapping[str, ResultData],
    request: Request,
    title: str | None,
    language: str | None,
    manifests: Sequence[Mapping[str, Any]] = (),
) -> tuple[Chart, list[str]]:
    """Chart some runs, given by name. Also give what it says of what differs or is left out."""
    first = next(iter(results.values()))
    language = language or first.language
    runs = {name: estimates_of(_shareable(each)) for name, each in results.items()}
    if title is None and len(runs) == 1:
        title = first.document.get("title")
    with speaking(language):
        chart, game = make_chart(runs, request), next(iter(runs.values())).game
        differences = words.differences(runs, manifests) if len(runs) > 1 else ""
        warned = {name: words.warning_of(each.document) for name, each in results.items()}
        named = (
            tr("{key}: {value}", key=name, value=text) for name, text in warned.items() if text
        )
        exhibit = replace(
            chart.exhibit,
            subtitle=differences,
            source=words.footer(runs, "minutes" in request.metrics),
            warning=paragraph(*(named if len(runs) > 1 else warned.values())),
            heading=title or "",
            language=language,
        )
        remarks = [exhibit.warning, differences, held_note(game, chart.places)]
    return chart._replace(exhibit=exhibit), list(filter(None, remarks))


def _shareable(result: ResultData) -> ResultData:
    """A result with nothing private in it, even in the cells that a sweep keeps packed."""
    if result.paths and is_packed_list(cells := result.document.get("cells")):
        unpacked = [each.unpacked() for each in cells or ()]
        result = replace(result, document=result.document | {"cells": unpacked})
    return without_private_texts(result)
