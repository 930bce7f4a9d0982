"""Reads a playtest sheet, in either of its forms.

date,Parent,Child,turns          game,player,score,turns
2026-03-01,3,1,24                1,Parent,3,24
                                 1,Child,1,
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from analyzer.common.cells import word_of
from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.sheets import Row, read_tables
from analyzer.common.text import in_words, plural
from analyzer.common.text_files import blaming
from analyzer.inputs.playtests import cells
from analyzer.model.game import Game
from analyzer.model.setup import Setup

MOST_PEOPLE = 40
_MOST_NAMED = 5
_YES = {"yes", "y", "true", "1", "x", "first", "○", "✓", "✔", "はい"}
_NO = {"no", "n", "false", "0", "×", "いいえ"}  # noqa: RUF001
_LAYOUT = (
    "It needs a row of headings, with a column of final scores for each person, and then a row "
    "for each game."
)


class Playtest(NamedTuple):
    place: str  # such as "line 3"
    scores: dict[str, float]  # by name, in the order of the sheet's people
    first: str | None = None
    length: int | None = None
    minutes: float | None = None


@dataclass
class Table:
    """A row of headings, and the rows under it."""

    header: Row
    rows: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.roles = {at: cells.role_of(text) for at, text in self.header.cells.items()}
        self.is_long = {"player", "score"} <= {*self.roles.values()}
        free = (at for at, role in self.roles.items() if not role and not self.is_long)
        self.names = {at: cells.name_in(self.header.cells[at]) for at in free}

    def column(self, *roles: str) -> int | None:
        """Of the first of these roles that has one."""
        return next((at for role in roles for at in self.roles if self.roles[at] == role), None)

    def name(self, row: Row, role: str) -> str:
        at = self.column(role)
        return "" if at is None else cells.name_in(row.cells.get(at, ""))

    def cell(self, row: Row, *roles: str) -> str:
        """Empty too where it holds a dash, or the like."""
        at = self.column(*roles)
        text = "" if at is None else row.cells.get(at, "")
        return "" if cells.is_blank(text) else text

    def holds_game(self, row: Row) -> bool:
        scores = [self.cell(row, "score"), *(row.cells.get(at, "") for at in self.names)]
        return sum(cells.number_in(each) is not None for each in scores) > (not self.is_long)

    def ends_at(self, row: Row) -> bool:
        """Whether this row is the next table's header. A title may have passed for ours."""
        if not cells.is_header(row.cells.values()) or self.holds_game(row):
            return False
        other = Table(row)
        is_doubtful = not self.is_long and (len(self.names) < 2 or not any(self.roles.values()))
        if is_doubtful and not any(map(self.holds_game, self.rows)):
            return True
        is_new = any(role and self.roles.get(at) != "notes" for at, role in other.roles.items())
        is_alike = any(self.header.cells.get(at) == text for at, text in row.cells.items())
        return is_alike or (is_new and (other.is_long or len(other.names) > 1))


class Sheet(NamedTuple):
    path: str
    people: list[str]
    games: list[Playtest]
    notes: list[str]
    last_table: Table | None


class Answers(NamedTuple):
    """What the user's flags say about the sheet."""

    people: Sequence[str] = ()
    only: Sequence[str] = ()  # COLUMN=VALUE
    lowest_wins: bool | None = None


def read_sheet(rules: Setup, content: bytes, path: str, answers: Answers | None = None) -> Sheet:
    if answers and any(answers):
        raise InputError("--person, --only and --lowest-wins are not read yet.")
    sheet = parse_sheet(rules.game, content, path)
    if not sheet.games:
        raise InputError(f"{path} holds no games. {_LAYOUT}")
    return sheet


def parse_sheet(game: Game, content: bytes, path: str) -> Sheet:
    """It may hold no games yet. The path is only a name, and is not opened."""
    reader, table = _Reader(game), None
    with blaming(path):
        blocks = read_tables(content, cells.is_header, cells.is_record)[1]
        for table in reader.tables([row for block in blocks for row in block]):
            reader.read(table)
        games = [reader.finish(*each) for each in reader.games.values()]
    people = list(reader.people.values())
    notes = [f"Ignored in the sheet: {_some(reader.ignored)}."] if reader.ignored else []
    return Sheet(path, people, games, [*notes, *dict.fromkeys(reader.notes)], table)


class _Reader:
    def __init__(self, game: Game) -> None:
        self.game, self.step = game, f"{game.terms.step}s"
        self.people: dict[str, str] = {}  # by the name without case
        # By whatever tells it from the others: its place, its scores, and its other values.
        self.games: dict[object, tuple[str, dict[str, float], dict[str, Any]]] = {}
        self.ignored: list[str] = []
        self.notes: list[str] = []

    def tables(self, rows: Sequence[Row]) -> Iterator[Table]:
        """Each sheet of a workbook begins afresh."""
        found: list[Table] = []
        for _, on_sheet in groupby(rows, lambda row: row.place.rpartition(" ")[0]):
            table = None
            for row in on_sheet:
                if table.ends_at(row) if table else cells.is_header(row.cells.values()):
                    found.append(table := Table(row))
                elif table:
                    table.rows.append(row)
                else:
                    self.ignored.append(row.place)
        has_games = any(each.holds_game(row) for each in found for row in each.rows)
        for table in found:
            if any(map(table.holds_game, table.rows)) or (table is found[-1] and not has_games):
                yield table
            else:
                self.ignored += [row.place for row in [table.header, *table.rows]]

    def read(self, table: Table) -> None:
        with blaming(table.header.place):
            self._check_headings(table)
        rows = []
        for row in table.rows:
            labels = (text for at, text in row.cells.items() if table.roles.get(at) != "notes")
            if any(map(cells.is_total, labels)):
                self.ignored.append(row.place)
            else:
                rows.append(row)
        names, key = self._people_in(table, rows), ("", "")
        for row in rows:
            with blaming(row.place):
                if table.is_long:
                    # A game's number and date are often written only once.
                    key = table.cell(row, "date") or key[0], table.cell(row, "game") or key[1]
                    name = table.name(row, "player")
                    self._add(table, row, key, {name: table.cell(row, "score")})
                else:
                    given = {name: row.cells.get(at, "") for at, name in names.items()}
                    self._add(table, row, row.place, given)

    def finish(self, place: str, scores: dict[str, float], others: dict[str, Any]) -> Playtest:
        counts = self.game.players
        with blaming(place):
            if len(scores) not in counts:
                seats = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
                raise InputError(
                    f"this game has {plural(len(scores), 'score')} ({_some(map(quoted, scores))}), "
                    f"but {self.game.title} is for {seats} players. A blank is someone who sat "
                    "out, so write 0 for no points."
                )
            if first := others.get("first"):
                name = self.people.get(first.casefold(), first)
                others["first"] = one_of(name, scores, "first player")
        in_order = {name: scores[name] for name in self.people.values() if name in scores}
        return Playtest(place, in_order, **others)

    def _check_headings(self, table: Table) -> None:
        if table.is_long and table.column("game") is None:
            raise InputError("a sheet with the columns player and score needs one for the game.")
        seen = set()
        for at, role in table.roles.items():
            word = role or table.names.get(at, "").casefold()
            if word in seen and word not in ("", "other", "notes", "game"):
                raise InputError(
                    f"there are two columns for {quoted(table.header.cells[at])}. Rename one."
                )
            seen.add(word)
        lengths = table.column(self.step, "rounds", "turns")
        if lengths is not None and table.roles[lengths] != self.step:
            self.notes.append(f"The sheet's {table.roles[lengths]} are taken as {self.step}.")

    def _people_in(self, table: Table, rows: Sequence[Row]) -> dict[int, str]:
        """By column. One that has no number at all is nobody's."""
        names = {}
        for at in sorted({at for row in rows for at in row.cells}):
            numbered = [row for row in rows if cells.number_in(row.cells.get(at, "")) is not None]
            if numbered and at in table.names:
                names[at] = self._person(table.names[at])
            elif at in table.roles:
                if table.roles[at] in ("", "other"):
                    self.ignored.append(f"the column {quoted(table.header.cells[at])}")
            elif numbered and not table.is_long and at > min(table.roles):
                raise InputError(
                    f"{numbered[0].place}: {quoted(numbered[0].cells[at])} is in a column with "
                    "no heading. Head it with a person's name, or with notes."
                )
        return names

    def _person(self, name: str) -> str:
        self.people.setdefault(name.casefold(), name)
        if len(self.people) > MOST_PEOPLE:
            raise InputError(f"the limit is {MOST_PEOPLE} people.")
        return self.people[name.casefold()]

    def _add(self, table: Table, row: Row, key: object, given: dict[str, str]) -> None:
        given = {name: cell for name, cell in given.items() if not cells.is_blank(cell)}
        is_remark = len(row.cells) == 1 and not any(map(str.isdigit, given.values()))
        if is_remark or not given:
            # Someone who sat out has such a row in the long form.
            self.ignored += [row.place] * (is_remark or not table.is_long)
            return
        _, scores, others = self.games.setdefault((table.header.place, key), (row.place, {}, {}))
        for name, cell in given.items():
            if not name:
                raise InputError("this score has no player.")
            if (person := self._person(name)) in scores:
                raise InputError(
                    f"{quoted(name)} has two scores in one game. Give each game its own number."
                )
            scores[person] = cells.read_score(cell, name)
        for what, value in self._others_in(table, row):
            if str(others.setdefault(what, value)).casefold() != str(value).casefold():
                raise InputError(f"the {what} of this game differs from that in an earlier row.")

    def _others_in(self, table: Table, row: Row) -> Iterator[tuple[str, Any]]:
        first = table.name(row, "first")
        if first.casefold() in self.people or not cells.is_blank(first):
            # The long form may mark the row of whoever began, instead of naming them.
            is_mark = table.is_long and first.casefold() not in self.people
            if is_mark and word_of(first) in _YES:
                yield "first", table.name(row, "player")
            elif not (is_mark and word_of(first) in _NO):
                yield "first", first
        if length := table.cell(row, self.step, "rounds", "turns"):
            yield "length", cells.read_length(length, self.step)
        if minutes := table.cell(row, "minutes"):
            yield "minutes", cells.read_minutes(minutes)


def _some(items: Any) -> str:
    named = list(dict.fromkeys(items))
    more = [f"{len(named) - _MOST_NAMED:,} more"] * (len(named) > _MOST_NAMED)
    return in_words([*named[:_MOST_NAMED], *more])
