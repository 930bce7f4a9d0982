"""Shows people's levels, and their games beside simulated ones."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.model.result_data import ResultData
from reports.exhibits import Exhibit
from reports.number_format import format_amount, format_range
from reports.terminal import text_table, to_paste


def terminal(result: ResultData) -> Iterator[RenderableType]:
    people = [
        [
            each["name"],
            f"{each['games']:,}",
            f"{each['wins']:.0%}",
            "{mean} ({low} to {high})".format_map(each["level"]),
        ]
        for each in result.document["players"]
    ]
    yield text_table("People", ["name", "games", "top score", "level"], people)
    figures = [
        [
            each["figure"].removeprefix("the "),
            format_amount(each["real"], each["unit"]),
            format_range(each["simulated"]["low"], each["simulated"]["high"], each["unit"])
            + " *" * each["differs"],
        ]
        for each in result.document["figures"]
    ]
    footer = "* Outside that range, as 1 figure in 20 is by luck."
    footer *= any(each["differs"] for each in result.document["figures"])
    headers = ["per game", "your sheet", "95% of simulated sheets"]
    yield text_table("Beside the simulation, at those levels", headers, figures, footer)
    for each in result.document["evidence"]:
        yield to_paste(each["headline"], each["commands"][0])


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import playtest_charts

    verdict = "looks like" if result.document["fits"] else "does not look like"
    yield Exhibit(
        "spreads",
        f"The simulation {verdict} this table",
        "The simulated games have the sheet's line-ups, at about the levels that fit best. "
        "A margin of 0 is a tie. Whiskers hold about 95% of simulated sheets of this size.",
        partial(playtest_charts.spreads, table=result.tables["spreads"]),
    )
    yield Exhibit(
        "levels",
        "How strong each person is",
        "Lines are 95% intervals. Level 0 plays at random, and level 100 is the master.",
        partial(playtest_charts.levels, table=result.tables["players"]),
        "players",
    )
