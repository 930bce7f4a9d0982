"""Reads the games in a playtest sheet that were played by some rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import Sheet, SheetTable, read_sheet
from analyzer.inputs.playtests import cells, questions
from analyzer.inputs.playtests.entries import BY_THE_SCORES, Entries, Entry, Playtest
from analyzer.inputs.playtests.log import seated
from analyzer.inputs.playtests.seats import (
    SeatColumns,
    chosen_columns,
    doubtful_columns,
    named_seats,
    number_columns,
)
from analyzer.inputs.playtests.tables import check_columns, game_rows
from analyzer.inputs.table_spec import TableSpec

MOST_PEOPLE = 40
_IF_GARBLED = "If these names look garbled, save the sheet as UTF-8 and run this again"


class Answers(NamedTuple):
    """What the user's flags say about the sheet."""

    people: Sequence[str] = ()
    only: Sequence[str] = ()  # COLUMN=VALUE
    lowest_wins: bool | None = None


class PlaytestSheet(NamedTuple):
    path: str
    people: list[str]
    games: list[Playtest]
    notes: Sequence[str]  # on how it was read, for the terminal only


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
    """Takes a sheet through each step of its reading, and asks the user what is in doubt."""

    def __init__(self, rules: TableSpec, sheet: Sheet, answers: Answers) -> None:
        self.rules, self.game, self.sheet, self.answers = rules, rules.game, sheet, answers
        self.chosen = {cells.name_in(name).casefold() for name in answers.people}
        self.only: dict[str, set[str]] = defaultdict(set)
        for column, _, value in (plain(each).partition("=") for each in answers.only):
            self.only[column.strip()].add(value.strip())
        self.people: dict[str, str] = {}  # by the name without case
        self.doubtful: list[str] = []  # headings

    def read(self) -> tuple[list[str], list[Playtest]]:
        """The people, and their games."""
        tables = game_rows(self.sheet, self.game, self.chosen, self.only)
        seats = {table: self._seats(table, rows) for table, rows in tables.items()}
        questions.ask_about_columns(self.doubtful, self.people.values())
        questions.ask_about_labels(tables, self.only, self.game)
        self.sheet.notes["Pooled"] += map(
            quoted, questions.ask_about_sections(tables, self.only, self.game)
        )
        found = Entries(self.sheet, self.game, self.people)
        for table, rows in tables.items():
            for row in rows:
                with blaming(row.place):
                    found.add(table, seats[table], row)
        entries = self._of_these_rules([each for each in found.entries.values() if each.scores])
        games = list(map(found.finish, entries))
        playing = {name for game in games for name in game.scores}
        people = [name for name in self.people.values() if name in playing]
        for name in self.answers.people if games else ():
            one_of(found.spelled(cells.name_in(name)), list(self.people.values()), "person")
        questions.ask_about_names(people, [game.scores for game in games], self.chosen)
        is_typed = [not entry.logged for entry in entries]
        return people, list(self._ranked(games, is_typed))

    def _seats(self, table: SheetTable, rows: list[Line]) -> list[SeatColumns]:
        """Finds the table's players, and checks its other columns."""
        if seats := named_seats(table):
            names = (row.cell(seat.name) for row in rows for seat in seats)
        else:
            columns = (
                chosen_columns(table, self.chosen) if self.chosen else number_columns(table, rows)
            )
            doubtful = [] if self.chosen else doubtful_columns(table, rows, self.game)
            self.doubtful += [table.headings[at] for at in doubtful]
            seats = [SeatColumns(None, at) for at in columns if at not in doubtful]
            names = (table.headings[at] for at in columns if at not in doubtful)
        for name in filter(None, map(cells.name_in, names)):
            self.people.setdefault(name.casefold(), name)
        if len(self.people) > MOST_PEOPLE:
            raise InputError(f"the limit is {MOST_PEOPLE} people.")
        check_columns(self.sheet, table, seats, rows, f"{self.game.terms.step}s", bool(self.chosen))
        return seats

    def _of_these_rules(self, entries: list[Entry]) -> list[Entry]:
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
                self.sheet.notes[BY_THE_SCORES].append(game.place)
            yield game._replace(scores=scores, winners=winners, has_points=has_points)
