"""Shows the figures of a game's roles, teams, tallies, moves and opening cards."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import in_words
from analyzer.stats.metrics import ROLE_GAP
from analyzer.studies.figure_rows import move_remarks, tally_remarks
from analyzer.studies.simulate import Simulation
from reports.exhibits import WHISKERS, Exhibit
from reports.language import phrase
from reports.number_format import format_estimate, unit_of_change
from reports.tables import cell_text
from reports.terminal import frame_table

NOT_WHY = phrase(
    "These figures show what happens, and not why: a card or a move may go with winning only "
    "because those who are ahead can afford it. To see what it causes, change it and compare."
)
CAPTION = f"{WHISKERS} A long list shows only its highest and lowest."
MOST_DRAWN = 20
_MOST_NAMED = 8  # in a sentence
_MOST_ROWS = 60  # in the terminal


def notes(tables: Mapping[str, pd.DataFrame]) -> list[str]:
    """What must be said of these tables."""
    return [NOT_WHY] if {"roles", "teams", "tallies", "moves", "openings"} & tables.keys() else []


def findings(result: Simulation) -> Iterator[str]:
    """Say which role, team and opening card does best, and what is seldom or never used."""
    tables, game = result.tables, result.setups[0].game
    aim = "score" if game.for_points else "win_share"
    for name, by, kind in (
        ("roles", "role", "role"),
        ("teams", "team", "team"),
        ("openings", "card", "opening card"),
    ):
        if len(tables.get(name, ())) > 1:
            yield ranking(tables[name], by, kind, aim, result.leaders[by])
    if (gap := result.metrics.get(ROLE_GAP)) and gap.side_of(0) > 0:
        size = format_estimate(*gap, "rate").replace("%", "") + unit_of_change("rate")
        yield f"The gap between the best role and the worst is {size}."
    if "tallies" in tables:
        for tally, rows in tables["tallies"].groupby("tally", sort=False):
            yield from _tally_findings(str(tally), rows)
    if "moves" in tables:
        yield from _move_findings(tables["moves"])


def ranking(table: pd.DataFrame, by: str, kind: str, aim: str, leaders: Sequence[str]) -> str:
    """Name the best and the worst, and any that are too close to the best to tell."""
    verb = "scores" if aim == "score" else "wins"
    if len(leaders) == len(table):
        return f"No {kind} clearly {verb} more than another."
    best, *between, worst = table.sort_values(aim, ascending=False).to_dict("records")
    # An interval that is missing is NaN, which is not above any other.
    near = [each[by] for each in between if not each[f"{aim}_low"] > worst[f"{aim}_high"]]
    last_doubt = f", though {_some(near, 'or')} may do as badly" if near else ""
    close = [name for name in leaders if name != best[by]]
    doubt = f", though {_some(close, 'or')} may do as well" if close else ""
    return (
        f"The {kind} that {verb} most is {best[by]} ({cell_text(best, aim)}){doubt}. "
        f"Last comes {worst[by]} ({cell_text(worst, aim)}){last_doubt}."
    )


def _tally_findings(tally: str, rows: pd.DataFrame) -> Iterator[str]:
    remarks = tally_remarks(rows)
    if never := rows["of"][remarks == "never"].tolist():
        yield f"The tally {tally} is 0 in every game{f' for {_some(never)}' if never[0] else ''}."
    if seldom := rows[remarks == "seldom"].sort_values("value")["of"].tolist():
        yield (
            f"Among these players, the tally {tally} is under a tenth of its average for "
            f"{_some(seldom)}."
        )


def _move_findings(moves: pd.DataFrame) -> Iterator[str]:
    remarks = move_remarks(moves)
    for remark, opening in (
        ("never chosen", "Never chosen, though legal"),
        ("seldom", "Seldom chosen, at under a tenth of the average move's rate"),
        ("never legal", "Never legal"),
    ):
        if named := moves[remarks == remark].sort_values("chosen", kind="stable")["move"].tolist():
            yield f"{opening}: {_some(named)}."


def _some(names: Sequence[str], joiner: str = "and") -> str:
    """List some names, or the first few of many."""
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1:,} others"]
    return in_words(names, joiner)


def terminal(
    tables: Mapping[str, pd.DataFrame], results: Mapping[str, str]
) -> Iterator[RenderableType]:
    """Give a table for each kind of figure that the game has. `results` heads wins and scores."""
    for name, by in (("roles", "role"), ("teams", "team")):
        if name in tables:
            yield frame_table(f"By {by}", tables[name], {by: by, **results})
    if "tallies" in tables:
        for tally, rows in tables["tallies"].groupby("tally", sort=False):
            if rows["of"].any():
                headers = {"of": str(tally), "value": "mean for one player", "remark": ""}
                yield table_of_ends("", rows.assign(remark=tally_remarks(rows)), "value", headers)
    if "moves" in tables:
        moves = tables["moves"].assign(remark=move_remarks(tables["moves"]))
        moves["chosen"] = moves["chosen"].where(moves["legal"] > 0)
        headers = {"move": "move", "chosen": "chosen when legal"}
        headers |= {key: f"its maker's {each}" for key, each in results.items()}
        yield table_of_ends("By move", moves, "chosen", headers | {"remark": ""})
    if "openings" in tables:
        aim = "score" if "score" in tables["openings"] else "win_share"
        cards = tables["openings"].sort_values(aim, ascending=False)
        yield table_of_ends("By opening card", cards, aim, {"card": "starts with", **results})


def exhibits(tables: Mapping[str, pd.DataFrame], fair: float | None) -> Iterator[Exhibit]:
    """Chart each named tally, each move's use, and how each opening card fares."""
    from reports.charts import panels

    def bars(
        name: str, title: str, parts: Mapping[Any, pd.DataFrame], by: str, value: str
    ) -> Exhibit:
        unit = "rate" if value in ("chosen", "win_share") else "count"
        ranked = ((key, rows.sort_values(value, ascending=False)) for key, rows in parts.items())
        frame = pd.concat(
            ends_of(rows, value, MOST_DRAWN).assign(panel=key) for key, rows in ranked
        )
        frame = panels.valued(frame, value).assign(row=frame[by], unit=unit)
        return Exhibit(name, title, CAPTION, partial(panels.bars, frame=frame))

    if "tallies" in tables and len(named := tables["tallies"].query("of != ''")):
        tallies = dict(list(named.groupby("tally", sort=False)))
        yield bars("tallies", "Each tally's mean for one player", tallies, "of", "value")
    if "moves" in tables and len(legal := tables["moves"].query("legal > 0")):
        yield bars("moves", "By move", {"chosen when it is legal": legal}, "move", "chosen")
    if "openings" in tables:
        aim = "score" if "score" in tables["openings"] else "win_share"
        panel = f"{aim.replace('_', ' ')} of a player who starts with it"
        cards = tables["openings"].assign(fair=fair if aim == "win_share" else None)
        yield bars("openings", "By opening card", {panel: cards}, "card", aim)


def ends_of(table: pd.DataFrame, by: str, most: int) -> pd.DataFrame:
    """A table, or of a longer one than `most` the rows that are highest and lowest in a column."""
    if len(table) <= most:
        return table
    ordered, half = table.dropna(subset=by).sort_values(by, ascending=False), most // 2
    return pd.concat([ordered[:half], ordered[half:][-half:]])


def table_of_ends(
    title: str, table: pd.DataFrame, by: str, headers: Mapping[str, str]
) -> RenderableType:
    """Show a table, or both ends of a long one."""
    footer = f"These are the highest and the lowest of {len(table):,}. --out and --json have all."
    shown = ends_of(table, by, _MOST_ROWS)
    return frame_table(title, shown, headers, footer if len(shown) < len(table) else "")
