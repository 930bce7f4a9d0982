"""Shows a fit."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.model.result_data import ResultData
from reports.exhibits import Exhibit
from reports.tables import strategy_tables


def terminal(result: ResultData) -> Iterator[RenderableType]:
    yield strategy_tables.weight_table(result.tables["weights"])
    yield strategy_tables.gain_table(result.tables["gains"])


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import strategy_charts

    caption = "These are the games of the fit, so the best are partly lucky."
    draw = partial(strategy_charts.tuning, progress=result.tables["progress"])
    yield Exhibit("progress", "Win share of the candidates", caption, draw)
