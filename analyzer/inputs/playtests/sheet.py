"""Reads the games in a playtest sheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import (
    NO,
    YES,
    Sheet,
    SheetTable,
    is_total,
    read_sheet,
    some_of,
    word_of,
)
from analyzer.common.text import plural
from analyzer.inputs.playtests import cells, labels, questions
from analyzer.inputs.playtests.log import LoggedRules, logged_rules, seated
from analyzer.inputs.playtests.seats import (
    SeatColumns,
    doubtful_columns,
    named_seats,
    number_columns,
)
from analyzer.inputs.table_spec import TableSpec

MOST_PEOPLE = 40
_WRITTEN_ONCE = ("date", *cells.WHAT_WAS_PLAYED)  # An empty cell means "as above".
_YES = YES | {"first", "win", "won", "winner", "w", "勝ち", "勝"}
_NO = NO | {"loss", "lose", "lost", "loser", "l", "負け", "負"}
_TIE = {"tie", "tied", "draw", "drawn", "both", "shared", "nobody", "引き分け", "引分", "同点"}
_BY_THE_SCORES = "Went by the scores, and not the winner"
_NO_GAME = "Left out, for words where the other rows have a date or a number"
_IF_GARBLED = "If these names look garbled, save the sheet as UTF-8 and run this again"


class Answers(NamedTuple):
    """What the user's flags say about the sheet."""

    people: Sequence[str] = ()
    only: Sequence[str] = ()  # COLUMN=VALUE
    lowest_wins: bool | None = None


class Playtest(NamedTuple):
    """One real game."""

    place: str  # such as "line 3"
    scores: dict[str, float]  # by name, in the order of play. The highest is the best.
    first: str | None = None
    length: int | None = None
    minutes: float | None = None
    winners: tuple[str, ...] = ()  # where the sheet names them
    has_points: bool = True  # Otherwise the scores only rank the players.


class PlaytestSheet(NamedTuple):
    path: str
    people: list[str]
    games: list[Playtest]
    notes: Sequence[str]  # on how it was read, for the terminal only


@dataclass
class _Entry:
    """What the rows of one game say, so far."""

    place: str
    logged: LoggedRules | None
    scores: dict[str, str] = field(default_factory=dict)  # cells, by name
    order: dict[str, int] = field(default_factory=dict)
    winners: list[str] = field(default_factory=list)  # names, or cells that may hold several
    others: dict[str, Any] = field(default_factory=dict)  # first, length and minutes


def read_playtests(table: TableSpec, content: bytes, path: str, answers: Answers) -> PlaytestSheet:
    """Reads the games that were played by this table's rules. The path is only a name."""
    with blaming(path):
        sheet = read_sheet(content, cells.LAYOUT)
    with blaming(sheet.called(path)):
        people, games = _Reader(table, sheet, answers).read()
    if not games:
        raise InputError(
            f"{path} holds no games. It needs a row of headings, with a column of final scores "
            "for each person, and then a row for each game."
        )
    if sheet.file.encoding in ("cp932", "cp1252"):  # A few words of one may pass for the other.
        sheet.notes[_IF_GARBLED] += [quoted(name) for name in people if not name.isascii()]
    return PlaytestSheet(path, people, games, sheet.summary(path))


class _Reader:
    """Gathers a sheet's rows into games, and notes or asks about whatever it does not use."""

    def __init__(self, rules: TableSpec, sheet: Sheet, answers: Answers) -> None:
        self.rules, self.game, self.sheet, self.answers = rules, rules.game, sheet, answers
        self.step = f"{self.game.terms.step}s"
        self.chosen = {cells.name_in(name).casefold() for name in answers.people}
        self.only: dict[str, set[str]] = defaultdict(set)
        for column, _, value in (plain(each).partition("=") for each in answers.only):
            self.only[column.strip()].add(value.strip())
        self.people: dict[str, str] = {}  # by the name without case
        self.entries: dict[object, _Entry] = {}  # by whatever tells a game from the others
        self.doubtful: list[str] = []  # headings

    def read(self) -> tuple[list[str], list[Playtest]]:
        """The people, and their games."""
        self.sheet.ignore(*self.sheet.loose)
        tables = dict(self._tables())
        labels.add_sections(self.sheet, tables, self.game)
        for column, values in self.only.items():
            questions.check_only(tables, column, values)
        for table, rows in tables.items():
            rows[:] = [row for row in rows if self._is_wanted(table, row)]
        seats = {table: self._seats(table, rows) for table, rows in tables.items()}
        questions.ask_about_columns(self.doubtful, self.people.values())
        questions.ask_about_labels(tables, self.only, self.game)
        self.sheet.notes["Pooled"] += map(
            quoted, questions.ask_about_sections(tables, self.only, self.game)
        )
        for table, rows in tables.items():
            for row in rows:
                with blaming(row.place):
                    self._add(table, seats[table], row)
        entries = self._of_these_rules([each for each in self.entries.values() if each.scores])
        games = list(map(self._finish, entries))
        playing = {name for game in games for name in game.scores}
        people = [name for name in self.people.values() if name in playing]
        for name in self.answers.people if games else ():
            one_of(self._known(cells.name_in(name)), list(self.people.values()), "person")
        questions.ask_about_names(people, [game.scores for game in games], self.chosen)
        is_typed = [not entry.logged for entry in entries]
        return people, list(self._ranked(games, is_typed))

    def _tables(self) -> Iterator[tuple[SheetTable, list[Line]]]:
        """The tables that hold games, and the rows that are games in each."""
        for table in self.sheet.tables:
            is_named = bool(named_seats(table))
            columns = number_columns(table, table.rows)
            if not is_named and len(columns) < 2 and not self._chosen_columns(table):
                self.sheet.ignore(table.header, *table.rows)
                continue
            if not is_named and not self.chosen:
                questions.refuse_games_as_columns(table, columns)
            rows = list[Line]()
            for row in table.rows:
                texts = [cell for at, cell in row.cells.items() if table.roles.get(at) != "notes"]
                is_remark = len(row.cells) == 1 and not any(map(cells.is_numeric, texts))
                is_sum = row is table.rows[-1] and not is_named and _adds_up(row, rows, columns)
                if is_remark or is_sum or any(map(is_total, texts)):
                    self.sheet.ignore(row)
                else:
                    rows.append(row)
            labels.find_versions(table, rows, self.game)
            people = self._chosen_columns(table) or columns
            summaries = labels.summary_rows(table, rows, people, self.game)
            self.sheet.ignore(*(row for row in rows if row.place in summaries), note=_NO_GAME)
            yield table, list(_filled(table, [row for row in rows if row.place not in summaries]))

    def _is_wanted(self, table: SheetTable, row: Line) -> bool:
        if all(
            plain(row.cell(table.named(column))) in values for column, values in self.only.items()
        ):
            return True
        self.sheet.notes["Left out by --only"].append(row.place)
        return False

    def _chosen_columns(self, table: SheetTable) -> list[int]:
        names = {at: cells.name_in(table.headings[at]).casefold() for at in table.roles}
        return [at for at, name in names.items() if name in self.chosen]

    def _seats(self, table: SheetTable, rows: list[Line]) -> list[SeatColumns]:
        """Finds the table's players, and checks its other columns."""
        if seats := named_seats(table):
            names = (row.cell(seat.name) for row in rows for seat in seats)
        else:
            columns = self._chosen_columns(table) if self.chosen else number_columns(table, rows)
            doubtful = [] if self.chosen else doubtful_columns(table, rows, self.game)
            self.doubtful += [table.headings[at] for at in doubtful]
            seats = [SeatColumns(None, at) for at in columns if at not in doubtful]
            names = (table.headings[at] for at in columns if at not in doubtful)
        for name in filter(None, map(cells.name_in, names)):
            self.people.setdefault(name.casefold(), name)
        if len(self.people) > MOST_PEOPLE:
            raise InputError(f"the limit is {MOST_PEOPLE} people.")
        self._check_columns(table, seats, rows)
        return seats

    def _check_columns(self, table: SheetTable, seats: list[SeatColumns], rows: list[Line]) -> None:
        """Refuses columns that repeat or have no heading, and notes those that are not read."""
        own = {at for seat in seats for at in seat}
        place, notes = table.header.place, self.sheet.notes
        is_wide = all(seat.name is None for seat in seats)
        if len(seats) == 1 and not is_wide and table.column("game", "title") is None:
            raise InputError(
                f"{place}: a sheet with the columns player and score needs one for the game."
            )
        for role, columns in table.best.items():  # A person may have a heading's name.
            is_usable = cells.is_in_minutes if role == "minutes" else bool
            columns[:] = [
                at
                for at in columns
                if is_usable(table.headings[at]) and not (is_wide and at in own)
            ]
        seen = set()
        for at in filter(lambda at: at >= 0, table.used()):
            role, heading = table.roles.get(at, ""), table.headings.get(at, "")
            is_single = role in ("first", "minutes", "rounds", "turns") and at in table.best[role]
            key = heading.casefold() if is_wide and at in own else role if is_single else at
            if key in seen:
                raise InputError(
                    f"{place}: there are two columns for {quoted(heading)}. Rename one."
                )
            seen.add(key)
            filled = [row for row in rows if at in row.cells]
            numbers = [row for row in filled if cells.is_numeric(row.cells[at])]
            if numbers and is_wide and not heading and at > min(table.roles) and not self.chosen:
                raise InputError(
                    f"{numbers[0].place}: {quoted(numbers[0].cells[at])} is in a column with no "
                    "heading. Head it with a person's name, or with notes."
                )
            is_read = at in own or is_single or role in (*_WRITTEN_ONCE, "winner", "notes")
            if filled and not is_read:
                notes["Ignored columns"].append(quoted(table.name(at)))
        lengths = table.column(self.step, "rounds", "turns")
        if lengths is not None and table.roles[lengths] != self.step:
            notes["Assumed"].append(f"the sheet's {table.roles[lengths]} are {self.step}")

    def _known(self, name: str) -> str:
        return self.people.get(name.casefold(), name)

    def _add(self, table: SheetTable, seats: list[SeatColumns], row: Line) -> None:
        """Adds what a row says to its game."""

        def cell(at: int | None) -> str:
            text = row.cell(at)
            is_name = cells.name_in(text).casefold() in self.people and at not in scores
            return text if is_name or not cells.is_blank(text) else ""

        scores = {seat.score for seat in seats}
        is_long = len(seats) == 1 and seats[0].name is not None
        marks = (at for role in ("date", "game", "title") for at in table.best.get(role, ()))
        key = table, tuple(cells.value_in(cell(at)) for at in marks) if is_long else row.place
        entry = self.entries.setdefault(key, _Entry(row.place, logged_rules(table, row)))
        name = ""
        for seat in seats:
            named = table.headings[seat.score or 0] if seat.name is None else cell(seat.name)
            name = self._known(cells.name_in(named))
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
        return [self._known(name)] if name else []

    def _of_these_rules(self, entries: list[_Entry]) -> list[_Entry]:
        """Leaves out the logged games of other titles or rules, unless --only chose them."""
        kept, others, is_ours = [], [], dict[object, bool]()
        title = cells.value_in(self.game.name)
        for entry in entries:
            logged, names = entry.logged, tuple(entry.scores)
            if logged and (logged, names) not in is_ours:
                is_ours[logged, names] = cells.value_in(logged.title) in ("", title) and (
                    "rules" in self.only
                    or len(names) not in self.game.players  # That is refused later.
                    or logged.matches(seated(self.rules, names), names)
                )
            if logged and not is_ours[logged, names]:
                others.append(logged)
                self.sheet.notes["Left out for other rules"].append(f"{entry.place} ({logged})")
            else:
                kept.append(entry)
        if others and not kept:
            raise questions.other_rules(others)
        return kept

    def _finish(self, entry: _Entry) -> Playtest:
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
                    self.sheet.notes[_BY_THE_SCORES].append(entry.place)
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

    def _ranked(self, games: list[Playtest], is_typed: list[bool]) -> Iterator[Playtest]:
        """The games with the best score highest, and with winners only where they break a tie."""
        typed = [game for game, each in zip(games, is_typed, strict=True) if each]
        if not typed:
            yield from games
            return
        limits = seated(self.rules, tuple(typed[0].scores)).limits
        results = [(game.scores, game.winners) for game in typed if any(game.scores.values())]
        if self.answers.lowest_wins is None:
            headings = [each for table in self.sheet.tables for each in table.headings.values()]
            questions.ask_who_wins(results, headings, self.game, limits)
        # Penalties are points only in a game that counts them below 0.
        are_points = limits.lowest_score < 0 and not questions.are_places(results)
        for game, may_flip in zip(games, is_typed, strict=True):
            scores, has_points = game.scores, game.has_points
            if may_flip and self.answers.lowest_wins:
                scores = {name: 0 - score for name, score in scores.items()}
                has_points = has_points and are_points
            if game.winners and not has_points:
                scores = {name: int(name in game.winners) for name in scores}
            winners = tuple(name for name in game.winners if scores[name] == max(scores.values()))
            if winners != game.winners:
                self.sheet.notes[_BY_THE_SCORES].append(game.place)
            yield game._replace(scores=scores, winners=winners, has_points=has_points)


def _filled(table: SheetTable, rows: Sequence[Line]) -> Iterator[Line]:
    """Copies of the rows, each with what was written once above it."""
    once = [at for at, role in table.roles.items() if role in _WRITTEN_ONCE]
    above: dict[int, str] = {}
    for row in rows:
        above |= {at: row.cells[at] for at in once if at in row.cells}
        yield row._replace(cells=above | row.cells)


def _named_in(texts: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """The names that are in texts such as `Ann & Bo`, and not just as part of a longer name."""
    pattern = "|".join(re.escape(each.casefold()) for each in sorted(names, key=len, reverse=True))
    found = re.findall(f"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])", " & ".join(texts).casefold())
    return tuple(name for name in names if name.casefold() in found)


def _adds_up(row: Line, above: Sequence[Line], columns: Sequence[int]) -> bool:
    """Whether a row with no label holds the sums of those above it."""
    *games, last = (
        [cells.number_in(line.cell(at)) or 0 for at in columns] for line in [*above, row]
    )
    sizes = [sum(map(abs, game)) for game in games]
    is_sum = last == [sum(column) for column in zip(*games, strict=True)]
    return len(games) > 2 and is_sum and sum(map(abs, last)) > max(sizes)
