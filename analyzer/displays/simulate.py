"""Shows one table's games."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType

from analyzer.games import load_game
from analyzer.result import Result
from reports.numbers import format_columns
from reports.terminal import metric_table, text_table, win_table

if TYPE_CHECKING:
    from reports.exhibits import Exhibit


def terminal(result: Result) -> Iterator[RenderableType]:
    tables, unit = result.tables, load_game(result.document["game"]).score_unit
    yield win_table(tables["seats"], "seat", unit)
    yield win_table(tables["strategies"], "strategy", unit)
    yield metric_table(tables["metrics"])
    if "matches" in tables:
        rows = []
        for games, part in tables["matches"].groupby("games"):
            shares = [format_columns(row, "win_share", "rate") for _, row in part.iterrows()]
            rows.append([str(games), *shares, format_columns(part.iloc[0], "tie", "rate")])
        headers = ["games", *tables["matches"]["strategy"].unique(), "tied"]
        yield text_table("Win share of a match, by its length", headers, rows)


def exhibits(result: Result) -> Iterator["Exhibit"]:
    from reports import charts, plots
    from reports.exhibits import Exhibit

    tables, game = result.tables, load_game(result.document["game"])
    for name, by in (("seats", "seat"), ("strategies", "strategy")):
        draw = partial(charts.win_shares, frame=tables[name], by=by)
        yield Exhibit(name, f"Win rate by {by}", f"{charts.WHISKERS} Shared wins are split.", draw)
    for of, unit in (("score", game.score_unit), ("length", game.step_unit)):
        draw = partial(charts.distribution, frame=tables[f"{of}s"], of=of, unit=unit)
        caption = "Bands and whiskers are 95% intervals. The far tails are left out."
        yield Exhibit(f"{of}s", f"Distribution of {of}s", caption, draw)
    if "matches" in tables:
        panel = f"win share of matches decided by {result.document['match']['by']}, per seat played"
        frame = plots.valued(tables["matches"], "win_share")
        frame = frame.assign(panel=panel, unit="rate", x=frame["games"], series=frame["strategy"])
        frame = frame.assign(reference=1 / result.document["players"])
        draw = partial(plots.lines, frame=frame, x_label="games in a match", reference="fair share")
        yield Exhibit(
            "matches", "How long a match must be for skill to show", charts.WHISKERS, draw
        )
