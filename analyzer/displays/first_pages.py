"""Shows each game's first page of the balance report."""

from collections.abc import Iterator
from functools import partial

from analyzer.model.result_data import ResultData
from reports.charts.bars import bars
from reports.charts.pictures import draw_small
from reports.html.page import FirstPage, Point


def first_pages(result: ResultData) -> Iterator[FirstPage]:
    """Reports that an earlier version stored have none."""
    for part in result.document.get("by_game", ()):
        if not (page := part.get("first_page")):
            continue
        points, marks = [], set[str]()
        for number, text in enumerate(page["findings"], 1):
            table = result.tables[f"{part['game']}-first-page"]
            rows = table[table["finding"] == number]
            picture = draw_small(partial(bars, frame=rows.assign(panel=rows["axis"])))
            points.append(Point(text, rows["axis"].iloc[0], picture))
            marks |= set(rows.dropna(axis="columns", how="all").columns)
        yield FirstPage(page["title"], page["about"], points, page["advice"], page["limits"], marks)
