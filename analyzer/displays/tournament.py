"""Shows who beats whom."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType

from analyzer.result import Result
from reports import strategy_tables
from reports.numbers import widest_reach

if TYPE_CHECKING:
    from reports.exhibits import Exhibit


def terminal(result: Result) -> Iterator[RenderableType]:
    tables = result.tables
    yield from strategy_tables.matrix_tables(tables["pairs"], list(tables["ratings"]["strategy"]))
    yield strategy_tables.rating_table(tables["ratings"], tables.get("equilibrium"))


def exhibits(result: Result) -> Iterator["Exhibit"]:
    from reports import charts, strategy_charts
    from reports.exhibits import Exhibit

    pairs, ratings = result.tables["pairs"], result.tables["ratings"]
    caption = (
        f"White is the fair share of {100 / result.document['players']:.3g}%. With 95% confidence "
        f"each win share is within {widest_reach(pairs, 'win_share')}. Any small figures are the "
        "tied and the unfinished games."
    )
    draw = partial(strategy_charts.heat_map, pairs=pairs, order=list(ratings["strategy"]))
    yield Exhibit("pairs", "Who beats whom", caption, draw)
    caption = f"On the Elo scale, 400 more means ten times the odds. {charts.WHISKERS}"
    yield Exhibit("ratings", "Ratings", caption, partial(strategy_charts.ratings, table=ratings))
