"""Shows the cells that a sweep would play."""

from collections.abc import Iterator

from rich.console import RenderableType

from analyzer.model.result_data import ResultData
from reports.exhibits import Exhibit
from reports.terminal import text_table

_MOST_ROWS = 200


def terminal(result: ResultData) -> Iterator[RenderableType]:
    table = result.tables["planned"]
    rows = table.head(_MOST_ROWS).astype(str).to_numpy().tolist()
    footer = (
        f"These are the first {_MOST_ROWS}. --json lists all." if len(table) > len(rows) else ""
    )
    yield text_table("Cells", list(table.columns), rows, footer)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    return iter(())
