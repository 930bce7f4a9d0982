"""Shows the cells that a sweep would play."""

from collections.abc import Iterator

from rich.console import RenderableType

from analyzer.common.text import duration, plural
from analyzer.displays.shared import Words
from analyzer.displays.sweep import grid_words
from analyzer.model.result_data import ResultData
from analyzer.studies.sweep import DryRun
from reports.exhibits import Exhibit
from reports.terminal import text_table

_MOST_ROWS = 200


def words(result: DryRun) -> Words:
    findings, seconds = [], result.seconds
    if result.learning:
        findings.append(f"{result.learning} That comes first, and --learn-games sets the effort.")
        seconds -= result.learning.seconds
    games = plural(result.games * len(result.planned), "game")
    findings.append(
        f"{games} would take roughly {duration(seconds)} on {plural(result.workers, 'worker')} "
        "like this machine's cores. Nothing was written."
    )
    return grid_words(result, findings)


def terminal(result: ResultData) -> Iterator[RenderableType]:
    table = result.tables["planned"]
    rows = table.head(_MOST_ROWS).astype(str).to_numpy().tolist()
    footer = (
        f"These are the first {_MOST_ROWS}. --json lists all." if len(table) > len(rows) else ""
    )
    yield text_table("Cells", list(table.columns), rows, footer)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    return iter(())
