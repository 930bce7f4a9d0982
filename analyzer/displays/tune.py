"""Shows a fit."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType

from analyzer.result import Result
from reports import strategy_tables

if TYPE_CHECKING:
    from reports.exhibits import Exhibit


def terminal(result: Result) -> Iterator[RenderableType]:
    yield strategy_tables.weight_table(result.tables["weights"])
    yield strategy_tables.gain_table(result.tables["gains"])


def exhibits(result: Result) -> Iterator["Exhibit"]:
    from reports import strategy_charts
    from reports.exhibits import Exhibit

    caption = "These are the games of the fit, so the best are partly lucky."
    draw = partial(strategy_charts.tuning, progress=result.tables["progress"])
    yield Exhibit("progress", "Win share of the candidates", caption, draw)
