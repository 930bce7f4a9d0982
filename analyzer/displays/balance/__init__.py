"""Shows the balance report: its findings in words, its pages and its charts."""

from collections.abc import Iterator

from rich.console import RenderableType

from analyzer.displays.balance.names import verdict_words
from analyzer.displays.balance.pages import words
from analyzer.displays.wording import counts, players_of
from analyzer.games import description_of
from analyzer.model.result_data import ResultData
from analyzer.runs.migrations import balance_tables
from reports.exhibits import Exhibit
from reports.language import tr, translated
from reports.terminal import text_table

__all__ = ["exhibits", "terminal", "words"]


def terminal(result: ResultData) -> Iterator[RenderableType]:
    """Give each game's verdicts, and its advice."""
    for part in result.document["by_game"]:
        if (claims := balance_tables(result, part["game"]).get("claims")) is not None:
            says = {claim.name: tr(claim.says) for claim in description_of(part).claimed}
            rows = [
                [f"{translated(str(variant))}: {says[str(claim)]}"]
                + [verdict_words(row) for _, row in alike.iterrows()]
                for (claim, variant), alike in claims.groupby(["claim", "variant"], sort=False)
            ]
            who = players_of(claims["strategy"].iloc[0])
            header = tr("The claim, among {players}", players=who)
            players = [counts([count]) for count in claims["players"].unique()]
            yield text_table("", [header, *players], rows)
        if advice := part.get("first_page", {}).get("advice"):
            advised = [(each["variant"], each["text"]) for each in advice]
            yield text_table("", [part["first_page"]["title"], tr("When to use it")], advised)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    """List the report's charts. Only now is matplotlib imported."""
    from analyzer.displays.balance import charts

    return charts.exhibits(result)
