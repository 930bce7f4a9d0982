"""Gathers the rows of a playtest sheet into games."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import NO, YES, Sheet, SheetTable, some_of, word_of
from analyzer.common.text import plural
from analyzer.inputs.playtests import cells
from analyzer.inputs.playtests.log import LoggedRules, logged_rules
from analyzer.inputs.playtests.seats import SeatColumns
from analyzer.model.game import Game

BY_THE_SCORES = "Went by the scores, and not the winner"
_YES = YES | {"first", "win", "won", "winner", "w", "勝ち", "勝"}
_NO = NO | {"loss", "lose", "lost", "loser", "l", "負け", "負"}
_TIE = {"tie", "tied", "draw", "drawn", "both", "shared", "nobody", "引き分け", "引分", "同点"}


class Playtest(NamedTuple):
    """One real game."""

    place: str  # such as "line 3"
    scores: dict[str, float]  # by name, in the order of play. The highest is the best.
    first: str | None = None
    length: int | None = None
    minutes: float | None = None
    winners: tuple[str, ...] = ()  # where the sheet names them
    has_points: bool = True  # Otherwise the scores only rank the players.


@dataclass
class Entry:
    """What the rows of one game say, so far."""

    place: str
    logged: LoggedRules | None
    scores: dict[str, str] = field(default_factory=dict)  # cells, by name
    order: dict[str, int] = field(default_factory=dict)
    winners: list[str] = field(default_factory=list)  # names, or cells that may hold several
    others: dict[str, Any] = field(default_factory=dict)  # first, length and minutes


class Entries:
    """Takes a sheet's rows one by one, and then makes a game of each entry."""

    def __init__(self, sheet: Sheet, game: Game, people: Mapping[str, str]) -> None:
        self.sheet, self.game, self.step = sheet, game, f"{game.terms.step}s"
        self.people = people  # by the name without case
        self.entries: dict[object, Entry] = {}  # by whatever tells a game from the others

    def spelled(self, name: str) -> str:
        """A name as the sheet first spells it."""
        return self.people.get(name.casefold(), name)

    def add(self, table: SheetTable, seats: list[SeatColumns], row: Line) -> None:
        """Adds what a row says to its game."""

        def cell(at: int | None) -> str:
            text = row.cell(at)
            is_name = cells.name_in(text).casefold() in self.people and at not in scores
            return text if is_name or not cells.is_blank(text) else ""

        scores = {seat.score for seat in seats}
        is_long = len(seats) == 1 and seats[0].name is not None
        marks = (at for role in ("date", "game", "title") for at in table.best.get(role, ()))
        key = table, tuple(cells.value_in(cell(at)) for at in marks) if is_long else row.place
        entry = self.entries.setdefault(key, Entry(row.place, logged_rules(table, row)))
        name = ""
        for seat in seats:
            named = table.headings[seat.score or 0] if seat.name is None else cell(seat.name)
            name = self.spelled(cells.name_in(named))
            if cell(seat.score) and not name:
                raise InputError("this score has no player.")
            if cell(seat.score) or (name and seat.name is not None):
                if name in entry.scores:
                    raise InputError(
                        f"{quoted(name)} has two scores in one game. Give each game its own number."
                    )
                entry.scores[name] = cell(seat.score)
                if cell(seat.score):
                    cells.read_score(cell(seat.score), name)  # while its line is known
                if cell(seat.order):
                    entry.order[name] = cells.read_count(cell(seat.order), "turn order")
                entry.winners += self._meant(cell(seat.won), name)
        if not entry.scores:
            self.sheet.ignore(row)
            return
        if all(seat.won is None for seat in seats):
            entry.winners += self._meant(cell(table.column("winner")), "")
        others: dict[str, Any] = {}
        if first := self._meant(cell(table.column("first")), name if is_long else ""):
            others["first"] = first[0]
        if length := cell(table.column(self.step, "rounds", "turns")):
            others["length"] = cells.read_count(length, self.step)
        if minutes := cell(table.column("minutes")):
            others["minutes"] = cells.read_minutes(minutes)
        for what, value in others.items():
            if entry.others.setdefault(what, value) != value:
                raise InputError(f"the {what} of this game differs from that in an earlier row.")

    def _meant(self, cell: str, own: str) -> list[str]:
        """Whom a cell means, if anyone: by their name, or by a tick beside their `own`."""
        name, mark = cells.name_in(cell), word_of(cells.value_in(cell))
        if own and name.casefold() not in self.people and mark in _YES | _NO:
            return [own] if mark in _YES else []
        return [self.spelled(name)] if name else []

    def finish(self, entry: Entry) -> Playtest:
        """Makes a game of an entry, with its players in their order and its winners named."""
        with blaming(entry.place):
            # With no scores at all, those who are named played. Otherwise a blank one sat out.
            names = [name for name, cell in entry.scores.items() if cell]
            has_scores, names = bool(names), names or list(entry.scores)
            self._check_count(names)
            is_ordered = all(name in entry.order for name in names)
            is_ordered = is_ordered and len({entry.order[name] for name in names}) == len(names)
            people = list(self.people.values())
            names.sort(key=entry.order.__getitem__ if is_ordered else people.index)
            if first := entry.others.pop("first", names[0] if is_ordered else None):
                one_of(first, names, "first player")
            scores = {name: cells.number_in(entry.scores[name]) or 0 for name in names}
            winners = _named_in(entry.winners, names) if entry.winners else ()
            if not winners and not any(word_of(text) in _TIE for text in entry.winners):
                for text in entry.winners:
                    is_tied = [*scores.values()].count(max(scores.values())) > 1
                    if is_tied and not re.fullmatch(r"\d+\W+\d+", text):  # a result, as 2-2
                        one_of(text, [*names, "tie"], "winner")
                    self.sheet.notes[BY_THE_SCORES].append(entry.place)
                if not has_scores:
                    raise InputError("this game has no scores and no winner. Give one.")
        has_points = has_scores and "score" not in self.game.lacks
        return Playtest(
            entry.place, scores, first, winners=winners, has_points=has_points, **entry.others
        )

    def _check_count(self, names: list[str]) -> None:
        counts = self.game.players
        if len(names) not in counts:
            seats = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
            advice = "A blank is someone who sat out, so write 0 for no points."
            if len(names) > counts[-1]:
                advice = "If a column is no person, name those that are, each with --person."
            raise InputError(
                f"this game has {plural(len(names), 'score')} ({some_of(map(quoted, names))}), "
                f"but {self.game.title} is for {seats} players. {advice}"
            )


def _named_in(texts: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """The names that are in texts such as `Ann & Bo`, and not just as part of a longer name."""
    pattern = "|".join(re.escape(each.casefold()) for each in sorted(names, key=len, reverse=True))
    found = re.findall(f"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])", " & ".join(texts).casefold())
    return tuple(name for name in names if name.casefold() in found)
