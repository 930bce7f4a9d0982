"""Shows a strategy's habits, and what its choices are worth."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.tables import strategy_tables


def terminal(result: ResultData) -> Iterator[RenderableType]:
    yield from strategy_tables.habit_tables(result.tables["habits"])
    yield strategy_tables.choice_table(result.tables["choices"])


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import strategy_charts

    for name, title, draw in (
        ("habits", "What it does, and how that pays", strategy_charts.habits),
        (
            "choices",
            "What a choice is worth: the change when it is taken away",
            strategy_charts.choices,
        ),
    ):
        yield Exhibit(name, title, WHISKERS, partial(draw, table=result.tables[name]))
