"""Shows a strategy's habits, and what its choices are worth."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType

from analyzer.result import Result
from reports import strategy_tables

if TYPE_CHECKING:
    from reports.exhibits import Exhibit


def terminal(result: Result) -> Iterator[RenderableType]:
    yield from strategy_tables.habit_tables(result.tables["habits"])
    yield strategy_tables.choice_table(result.tables["choices"])


def exhibits(result: Result) -> Iterator["Exhibit"]:
    from reports import charts, strategy_charts
    from reports.exhibits import Exhibit

    for name, title, draw in (
        ("habits", "What it does, and how that pays", strategy_charts.habits),
        (
            "choices",
            "What a choice is worth: the change when it is taken away",
            strategy_charts.choices,
        ),
    ):
        yield Exhibit(name, title, charts.WHISKERS, partial(draw, table=result.tables[name]))
