"""Finds the players in a table, in any of its three layouts.

wide              long                  pairs
date,Aki,Ben      game,player,score     player 1,score 1,player 2,score 2
May 1,31,12       1,Aki,31              Aki,31,Ben,12
                  1,Ben,12
"""

import re
from collections.abc import Collection, Sequence
from itertools import groupby, zip_longest
from statistics import fmean
from typing import NamedTuple

from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import SheetTable
from analyzer.inputs.playtests import cells
from analyzer.model.game import Game

_NO_NAME = re.compile(
    r"\b(fun|rat(ing|ed|e)|enjoy\w*|difficulty|complexity|stars|tension|balance|luck|quality|feel"
    r"|satisfaction|replay\w*|interest\w*|excitement|closeness|weight|number|num|count|qty|quantity"
    r"|copies|amount|total|avg|mean|per|of|changes?|lead|gap|spread|diff|time|length|duration|hours?"
    r"|seconds?|minutes|mins|age|week|month|table|cards?|values?|cost|price|bids?|moves?|hints?"
    r"|questions?|mistakes?|errors?|ties?|draws?|bonus|wins?|won|winn\w+|los(ers?|ing|ses)|highest"
    r"|results?|lowest|top|rounds?|turns?|games?|players)\b"
    r"|[?%]|\d ?[-/] ?\d|/ ?\d|勝[者敗]|評価|楽し|面白|[数度率差]$"
)


class SeatColumns(NamedTuple):
    """The columns that hold one player's part in a row."""

    name: int | None  # None in a wide table, where the heading of the score is the name
    score: int | None
    won: int | None = None
    order: int | None = None


def named_seats(table: SheetTable) -> list[SeatColumns]:
    """The seats whose names are in cells: one if long, several if pairs, and none if wide."""
    names, scores = table.columns("player"), table.best.get("score", [])
    wins, orders = table.best.get("winner", []), table.columns("order")
    if not names and len(wins) == len(losers := table.columns("loser")) == 1:
        names = [] if wins[0] in number_columns(table, table.rows) else wins + losers
        own = table.columns("winner_score") + table.columns("loser_score")
        names, scores = (names, own) if own else (sorted(names), scores)
        scores = scores if len(scores) == len(names) else []
    if len(names) > max(len(scores), 1):  # A form may also ask who filled it in.
        names = [at for at in names if _is_numbered(table, at)] or names
    if not names or (len(scores) != len(names) if scores else not wins):
        return []
    # Without a column of points, `Player 1` may head scores, and `place` may be where they met.
    has_points = any(cells.COLUMNS.is_usual(table.headings[at], "score") for at in scores)
    if not has_points and len({*number_columns(table, table.rows)} - {*scores, *wins}) > 1:
        return []
    wins, orders = (each if len(each) == len(names) else [] for each in (wins, orders))
    return [SeatColumns(*columns) for columns in zip_longest(names, scores, wins, orders)]


def number_columns(table: SheetTable, rows: Sequence[Line]) -> list[int]:
    """The columns of a wide table that could be people."""
    free = [
        at
        for at, role in table.roles.items()
        if role in ("", "winner") or (role in ("player", "score") and _is_numbered(table, at))
    ]
    return [at for at in free if any(cells.is_numeric(row.cell(at)) for row in rows)]


def chosen_columns(table: SheetTable, chosen: Collection[str]) -> list[int]:
    """The columns of the people whom the user named, in lower case."""
    return [at for at in table.roles if cells.name_in(table.headings[at]).casefold() in chosen]


def doubtful_columns(
    table: SheetTable, rows: Sequence[Line], game: Game, by_range: bool = True
) -> list[int]:
    """The columns of numbers whose heading, place or range is unlike a person's."""
    columns = number_columns(table, rows)
    headings = {at: cells.name_in(table.headings[at]) for at in columns}
    numbers = {
        at: [n for row in rows if (n := cells.number_in(row.cell(at))) is not None]
        for at in columns
    }
    namelike = [at for at in columns if not re.search(r"^[a-z]| [a-z]", headings[at])]
    shown = {at: at - sum(each < at for each in table.header.hidden) for at in columns}
    runs = (list(run) for _, run in groupby(columns, lambda at: shown[at] - columns.index(at)))
    together, games = max(runs, key=len, default=[]), max(map(len, numbers.values()), default=0)

    def is_doubtful(at: int) -> bool:
        if re.sub(r" \d$", "", headings[at]) in game.strategies or re.search(r":\w", headings[at]):
            return False  # a simulated player, in a log
        if _NO_NAME.search(plain(headings[at]).replace("_", " ")):
            return True
        others = [numbers[each] for each in columns if each != at and numbers[each]]
        is_apart = at not in together and len(together) > 1
        is_odd = by_range and bool(numbers[at] and others) and _is_unlike(numbers[at], others)
        return len(others) > 1 and (
            (at not in namelike and len(namelike) > 1)
            or (len(numbers[at]) == games and (is_apart or is_odd))
        )

    return list(filter(is_doubtful, columns))


def _is_unlike(numbers: list[float], others: list[list[float]]) -> bool:
    """Whether numbers are on another scale than the others, as a rating or a serial number is."""
    count, low, high = len(numbers), min(numbers), max(numbers)
    shares = [fmean(low <= number <= high for number in each) for each in others]
    # People differ in strength, so only what could be marks out of 10 is judged strictly.
    shared, most = (fmean(shares), 0.6) if low >= 1 and high <= 10 else (max(shares), 0.25)
    # The power is the chance that a person like the others would stay between these two ends.
    is_rare = shared < most and shared ** max(count - 2, 0) < 0.002
    return count > 3 and (is_rare or numbers == [low + step for step in range(count)])


def _is_numbered(table: SheetTable, at: int) -> bool:
    return any(map(str.isdigit, table.headings[at]))
