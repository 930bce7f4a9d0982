"""Shows the cells that a sweep would play."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType

from analyzer.result import Result
from reports.terminal import text_table

if TYPE_CHECKING:
    from reports.exhibits import Exhibit


_MOST_ROWS = 200


def terminal(result: Result) -> Iterator[RenderableType]:
    table = result.tables["planned"]
    rows = table.head(_MOST_ROWS).astype(str).to_numpy().tolist()
    footer = f"These are the first {_MOST_ROWS}. --json lists all." * (len(table) > _MOST_ROWS)
    yield text_table("Cells", list(table.columns), rows, footer)


def exhibits(result: Result) -> Iterator["Exhibit"]:
    return iter(())
