"""Shows who beats whom."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays.shared import Words, fair_share, table_heading
from analyzer.displays.wording import caveats
from analyzer.model.result_data import ResultData
from analyzer.studies.tournament import Tournament
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import widest_reach
from reports.tables import cell_text
from reports.terminal import frame_table, text_table

_SMALLEST_PART = 0.005
_UNSETTLED = 0.5  # the width of an interval, beyond which a mix says nothing
_MATRICES = {
    "score": "Score of one of the row among players of the column",
    "win_share": "Win share (%) of one of the row among players of the column",
    "tie": "Tied games (%)",
    "unfinished": "Unfinished games (%)",
}


def words(result: Tournament) -> Words:
    played = (
        f"{result.players} players, seats rotated, {plural(result.games, 'game')} for each pair"
    )
    return Words(table_heading(result, played), list(_findings(result)), caveats(result.setups[0]))


def _findings(result: Tournament) -> Iterator[str]:
    game, names = result.setups[0].game, result.pairs["strategy"].unique()
    if result.dominant:
        yield (
            f"{result.dominant} dominates: it clearly wins more than its share among each of the "
            "others, and none of them wins its share against it."
        )
    else:
        unbeaten = [name for name in names if all(loser != name for _, loser in result.beats)]
        rest = f" Nothing clearly beats {in_words(unbeaten, 'or')}." if unbeaten else ""
        yield f"No strategy is shown to dominate.{rest}"
    for first, *others in result.cycles:
        yield f"Rock-paper-scissors: {first} beats {', which beats '.join([*others, first])}."
    if not result.cycles and len(names) > 2:
        yield "The clear results hold no rock-paper-scissors cycle."
    if game.for_points:
        yield f"These verdicts go by {game.aim_unit}. The ratings go only by win share."
    if (mix := result.equilibrium) is None:
        return
    if (mix["part_high"] - mix["part_low"]).max() > _UNSETTLED:
        yield "These games do not settle the mix that none of them can beat."
    else:
        rows = mix[mix["part"] > _SMALLEST_PART].itertuples()
        parts = in_words(f"{row.strategy} {row.part:.0%}" for row in rows)
        yield f"The mix of these that none of them can beat is {parts}."


def terminal(result: ResultData) -> Iterator[RenderableType]:
    pairs, ratings = result.tables["pairs"], result.tables["ratings"]
    for name in _MATRICES:
        if name == "unfinished" and not pairs[name].any():
            yield "No game was unfinished."
        elif name in pairs:
            yield _matrix(pairs, name, list(ratings["strategy"]), "in_teams" in result.document)
    if "equilibrium" in result.tables:
        ratings = ratings.merge(result.tables["equilibrium"])
    headers = {"strategy": "strategy", "rating": "rating", "part": "part of the equilibrium mix"}
    yield frame_table("Ratings", ratings, headers, "Elo scale: 400 more means ten times the odds.")


def _matrix(pairs: pd.DataFrame, name: str, order: list[str], in_teams: bool) -> RenderableType:
    """Tabulate one figure of every pair. Columns are numbered, so that ten fit in 80 characters."""
    if name == "score":
        cells, footer = [cell_text(row, name) for row in pairs.to_dict("records")], ""
    else:
        cells = [f"{100 * rate:.1f}" for rate in pairs[name]]
        footer = f"Each is within {widest_reach(pairs, name)}."
    if name == "win_share" and not in_teams:
        footer = f"Fair share {fair_share(pairs['players'].iloc[0])}. {footer}"
    matrix = pairs.assign(cell=cells).pivot(index="strategy", columns="opponent", values="cell")
    matrix = matrix.loc[order, order].fillna("-")
    rows = [[f"{number} {one}", *matrix.loc[one]] for number, one in enumerate(order, 1)]
    headers = ["", *(str(number) for number in range(1, len(order) + 1))]
    return text_table(_MATRICES[name], headers, rows, footer)


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels, plots

    pairs, ratings = result.tables["pairs"], result.tables["ratings"]
    players = result.document["players"]
    middle, white = 1 / players, f"the fair share of {fair_share(players)}"
    if "in_teams" in result.document:
        middle, white = min(max(pairs["win_share"].mean(), 0.01), 0.99), "the mean of these shares"
    caption = (
        f"White is {white}. With 95% confidence each win share is "
        f"within {widest_reach(pairs, 'win_share')}. Any figures under it are the tied and the "
        "unfinished games."
    )
    texts = map(
        "{:.1%}\n{:.0%} | {:.0%}".format, pairs["win_share"], pairs["tie"], pairs["unfinished"]
    )
    x, y = (
        pd.Categorical(pairs[name], ratings["strategy"], ordered=True)
        for name in ("opponent", "strategy")
    )
    frame = panels.valued(pairs, "win_share").assign(x=x, series=y, panel="", unit="rate")
    labels: Any = {
        "x_label": "among players of",
        "y_label": "one player of",
        "colour_label": "win share",
    }
    frame["text"] = list(texts)
    draw = partial(plots.plot, frame=frame, kind="map", span=(0, middle, 1), **labels)
    yield Exhibit("pairs", "Who beats whom", caption, draw)
    frame = panels.valued(ratings, "rating").assign(panel="", row=ratings["strategy"], unit="count")
    caption = f"On the Elo scale, 400 more means ten times the odds. {WHISKERS}"
    yield Exhibit("ratings", "Ratings", caption, partial(panels.bars, frame=frame))
