"""Shows who beats whom."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import widest_reach
from reports.tables import strategy_tables


def terminal(result: ResultData) -> Iterator[RenderableType]:
    tables = result.tables
    yield from strategy_tables.matrix_tables(tables["pairs"], list(tables["ratings"]["strategy"]))
    yield strategy_tables.rating_table(tables["ratings"], tables.get("equilibrium"))


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import strategy_charts

    pairs, ratings = result.tables["pairs"], result.tables["ratings"]
    caption = (
        f"White is the fair share of {100 / result.document['players']:.3g}%. With 95% confidence "
        f"each win share is within {widest_reach(pairs, 'win_share')}. Any small figures are the "
        "tied and the unfinished games."
    )
    draw = partial(strategy_charts.heat_map, pairs=pairs, order=list(ratings["strategy"]))
    yield Exhibit("pairs", "Who beats whom", caption, draw)
    caption = f"On the Elo scale, 400 more means ten times the odds. {WHISKERS}"
    yield Exhibit("ratings", "Ratings", caption, partial(strategy_charts.ratings, table=ratings))
