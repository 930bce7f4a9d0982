"""Shows one table's games."""

from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from analyzer.displays.terms import terms_of
from analyzer.model.result_data import ResultData
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import format_columns
from reports.tables.summary_tables import metric_table, win_table
from reports.terminal import text_table


def terminal(result: ResultData) -> Iterator[RenderableType]:
    tables, unit = result.tables, f"{terms_of(result.document).score}s"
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


def exhibits(result: ResultData) -> Iterator[Exhibit]:
    from reports.charts import panels, shares

    tables, terms = result.tables, terms_of(result.document)
    for name, by in (("seats", "seat"), ("strategies", "strategy")):
        draw = partial(shares.win_shares, frame=tables[name], by=by)
        yield Exhibit(name, f"Win rate by {by}", f"{WHISKERS} Shared wins are split.", draw)
    for of, unit in (("score", f"{terms.score}s"), ("length", f"{terms.step}s")):
        if f"{of}s" not in tables:
            continue
        draw = partial(shares.distribution, frame=tables[f"{of}s"], of=of, unit=unit)
        caption = "Bands and whiskers are 95% intervals. The far tails are left out."
        yield Exhibit(f"{of}s", f"Distribution of {of}s", caption, draw)
    if "matches" in tables:
        panel = f"win share of matches decided by {result.document['match']['by']}, per seat played"
        frame = panels.valued(tables["matches"], "win_share")
        frame = frame.assign(panel=panel, unit="rate", x=frame["games"], series=frame["strategy"])
        frame = frame.assign(fair=1 / result.document["players"])
        draw = partial(panels.lines, frame=frame, x_label="games in a match")
        fewest, most = tables["matches"]["matches"].agg(["min", "max"])
        caption = (
            f"The same games make {most:,} of the shortest matches, and {fewest:,} of the longest. "
            f"{WHISKERS}"
        )
        yield Exhibit("matches", "How long a match must be for skill to show", caption, draw)
