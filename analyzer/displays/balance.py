"""Shows the balance report. A chart's title is its finding."""

from collections.abc import Iterator, Mapping

import pandas as pd
from rich.console import RenderableType

from analyzer.games import description_of
from analyzer.model.result_data import ResultData
from analyzer.studies.balance import plan
from analyzer.studies.balance.claim_findings import by_claim, shown_verdict
from analyzer.wording import counts
from reports.exhibits import Exhibit
from reports.language import listing, paragraph, tr, translated
from reports.terminal import text_table


def terminal(result: ResultData) -> Iterator[RenderableType]:
    for part in result.document["by_game"]:
        tables, claims = _tables_of(result, part["game"]), description_of(part).claims
        for name, header in (
            ("master-claims", tr("The claim, among masters")),
            ("claims", tr("The claim, among experts")),
        ):
            if claims and name in tables:
                says = {claim.name: translated(claim.says) for claim in claims.claims}
                rows = [
                    [f"{translated(variant)}: {says[claim]}"]
                    + [shown_verdict(row) for row in alike.to_dict("records")]
                    for (claim, variant), alike in by_claim(tables, name).items()
                ]
                players = [counts([count]) for count in tables[name]["players"].unique()]
                yield text_table("", [header, *players], rows)
        if advice := part.get("first_page", {}).get("advice"):
            advised = [(each["variant"], each["text"]) for each in advice]
            yield text_table("", [part["first_page"]["title"], tr("When to use it")], advised)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from analyzer.displays.balance_charts import Charts, level_charts

    document = result.document
    for part in document["by_game"]:
        game, tables = description_of(part), _tables_of(result, part["game"])
        if "levels" in tables:
            charts = level_charts(game, tables["levels"], part["focus"])
        else:
            charts = Charts(game, tables, part["focus"], document["margin"]).all()
        for chart in charts:
            name = f"{part['game']}-{chart.topic}"
            headlines = (
                each["headline"] for each in document["evidence"] if each["exhibit"] == name
            )
            if title := next(headlines, chart.title):
                played = _games_behind(chart.topic, tables, part["games"], document["size"])
                source = part["source"]
                if played != plan.at_main_tables(part["games"]):
                    source = paragraph(tr("This chart: {played}.", played=played), source)
                yield Exhibit(
                    name,
                    title.rstrip(".。"),
                    chart.caption,
                    chart.draw,
                    table=chart.table and f"{part['game']}-{chart.table}",
                    part=translated(game.title),
                    source=paragraph(source, *result.outdated),
                )


def _tables_of(result: ResultData, game: str) -> dict[str, pd.DataFrame]:
    return {
        name.removeprefix(f"{game}-"): table
        for name, table in result.tables.items()
        if name.startswith(f"{game}-")
    }


def _games_behind(topic: str, tables: Mapping[str, pd.DataFrame], games: int, size: str) -> str:
    """Say how many games a chart rests on, since not all rest on the main tables."""
    masters = tr("{games:,} games at each table of masters", games=plan.share_of(games, "masters"))
    if topic == "strategies":
        return tr(
            "{games:,} games for each strategy at each table", games=plan.share_of(games, "pairs")
        )
    if topic in ("board", "cards"):
        return tr("{games:,} games", games=plan.share_of(games, topic))
    if topic == "luck":
        return tr(
            "{games:,} games for each fifth of the dial", games=tables[topic]["games"].iloc[0]
        )
    if topic == "master-seats":
        return masters
    if topic == "master-metrics":
        return listing([tr("{games:,} games at each table of experts", games=games), masters])
    if topic == "exploitability":
        return tr("attacked as by `analyzer exploit`")
    if topic in ("claims", "master-claims") and "games" in tables[topic]:
        sizes = {"fewest": tables[topic]["games"].min(), "most": tables[topic]["games"].max()}
        if sizes["fewest"] == sizes["most"]:
            return tr("{most:,} games for each comparison", **sizes)
        return tr("{fewest:,} to {most:,} games for a comparison, by how close it was", **sizes)
    played = [plan.at_main_tables(games)]
    if topic in ("ladder", "checks") and (fewest := tables["ladder"]["games"].min()) < games:
        played.append(tr("{games:,} with a search player", games=fewest))
    if topic == "checks" and (tables["checks"]["kind"] == "deck").any():
        played.append(tr("{games:,} on each deck", games=min(plan.SIZES[size].deck_games, games)))
    return listing(played)
