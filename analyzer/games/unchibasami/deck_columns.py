"""Gives each column of a card table its role, and asks about any other that could matter."""

from collections.abc import Collection, Iterator, Sequence

from analyzer.common.cells import BRACKETS, word_of
from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.text import command_line
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import SPECIALS
from kernels.games.unchibasami.state import MAX_PILE

HEADER = ("kind", "value", "count")
_ROLES = (*HEADER, "back", "include", "ignore")
Record = dict[str, str]  # a row's cells, by the names of their columns


class Answers:
    """What the user said with --column, and the way to ask for more."""

    def __init__(self, path: str, given: Sequence[str]) -> None:
        self.command = ["analyzer", "deck", path, *(f"--column={each}" for each in given)]
        pairs = (plain(each).partition("=") for each in given)
        self.roles = {plain(name): one_of(plain(role), _ROLES, "role") for role, _, name in pairs}

    def is_header(self, row: Collection[str]) -> bool:
        found = {self.roles.get(cell.lower()) or cells.heading_of(cell) for cell in row} & {*HEADER}
        found |= {"card"} & {cell.lower() for cell in row}  # a kind or a name, by its cells
        has_kind = (
            bool(found & {"kind", "card"}) and len(row) > 1 and not any(map(cells.is_number, row))
        )
        return (len(found) > 1 or has_kind) and not cells.is_card(row)

    def question(self, doubt: str, role: str, name: str) -> InputError:
        command = command_line(*self.command, "--column", f"{role}={name}", "--out", "clean.csv")
        how = "To leave it out" if role == "ignore" else f"If not, put ignore for {role}. If so"
        return InputError(f"{doubt} {how}, run: {command}")


class Columns:
    """The roles in one table. `free` are the columns that neither we nor the user gave one."""

    def __init__(self, headings: Record, rows: list[Record], answers: Answers) -> None:
        self.headings, self.answers = headings | {"brackets": "back"}, answers
        self.given = {name: answers.roles.get(plain(name)) for name in self.headings}
        self.free = {name: text for name, text in self.headings.items() if not self.given[name]}
        self.roles: Record = {}  # the column that has each role
        for role in (*HEADER, "include"):
            if len(found := self._candidates(role, rows[:500])) > 1:
                doubt = f"both {quoted(found[0])} and {quoted(found[1])} could be the {role}."
                raise answers.question(f"{doubt} Is it the first?", role, found[0])
            for name in found:
                self.roles[role] = name
                self.free.pop(name, "")
        self.backs = [name for name, text in self.free.items() if cells.heading_of(text) == "back"]
        for row in rows:  # What is in brackets after the kind is one more column.
            if remark := BRACKETS.search(self.cell(row, "kind")):
                row["brackets"] = remark[1].strip()

    def cell(self, row: Record, role: str) -> str:
        return row.get(self.roles.get(role, ""), "")

    def _candidates(self, role: str, rows: list[Record]) -> list[str]:
        """The user's word counts most, then the usual heading, then its words, then the cells."""
        free = self.free.items()
        return (
            [name for name in self.given if self.given[name] == role]
            or [name for name, text in free if cells.HEADINGS.get(word_of(text)) == role]
            or [name for name, text in free if cells.heading_of(text) == role]
            or [name for name in self.free if self._cells_say(role, name, rows)]
        )

    def _cells_say(self, role: str, name: str, rows: list[Record]) -> bool:
        filled = [row[name] for row in rows if name in row]
        if role == "kind" and cells.heading_of(name) != "back":
            return 2 * sum(bool(cells.kind_of(cell)) for cell in filled) > len(filled)
        is_serial = len(set(filled)) == len(filled) or filled[:3] == ["1", "2", "3"]
        return role == "count" and plain(name) == "num" and not is_serial

    def assumed(self) -> Iterator[str]:
        for role, name in self.roles.items():
            if role not in (self.given[name], cells.heading_of(self.headings[name])):
                yield f"{quoted(name)} is the {role}"
        if "count" not in self.roles:
            yield "each row is one card, as there is no count column"

    def kind(self, row: Record) -> str:
        """A plain poop is the special that its back names."""
        backs = [row.get(name, "") for name in self.backs]
        named = {kind for cell in backs for kind in cells.kinds_named(cell)}
        for name in [name for name in row if self.given[name] == "back"]:
            is_ticked = word_of(row[name]) not in cells.NO
            named |= cells.kinds_in(row[name]) or cells.kinds_in(name if is_ticked else "")
        kind = cells.read_kind(self.cell(row, "kind"))
        if len(specials := {kind, *named} & {*SPECIALS}) > 1:
            raise InputError("a card cannot be both a double and a toilet.")
        return specials.pop() if specials and kind == "poop" else kind

    def ignored(self, cards: dict[str, Record], lacking: set[str]) -> Iterator[str]:
        """The columns with an unused cell. `cards` go by place. No card is of a `lacking` kind."""
        for name in self.headings:
            filled = {place: row[name] for place, row in cards.items() if name in row}
            if name in self.backs:
                filled = {place: cell for place, cell in filled.items() if not cells.kind_of(cell)}
            for place, doubt, role in self._doubts(name, filled, cards, lacking):
                said = f"{place}: the column {quoted(name)} has {quoted(filled[place])}. {doubt}"
                raise self.answers.question(said, role, name)
            if filled and (name in self.free or self.given[name] == "ignore"):
                yield quoted(name)

    def _doubts(
        self, name: str, filled: dict[str, str], cards: dict[str, Record], lacking: set[str]
    ) -> Iterator[tuple[str, str, str]]:
        """Where and why a column with no role may change the deck, and its role if it does."""
        heading, is_back = self.headings[name], name in self.backs
        numbers = [cells.number_in(cell) or 0 for cell in filled.values() if cells.is_number(cell)]
        is_first = all(next(iter(cards[place])) == name for place in filled)
        is_serial = is_first and numbers in (list(range(n, n + len(cards))) for n in (0, 1))
        is_too_many = sum(numbers) > MAX_PILE and 2 * len(set(numbers)) > len(numbers)
        is_label = is_serial or is_too_many or cells.heading_of(heading) == "label"
        marks = {word_of(row.get(name, "")) for row in cards.values()}
        is_ticked = marks & cells.YES and marks & cells.NO
        is_switch = any(words.search(heading.lower()) for words in (cells.INCLUDES, cells.EXCLUDES))
        for place, cell in filled.items() if name in self.free else ():
            kind = self.kind(cards[place])
            hinted = cells.kinds_in(f"{heading} {cell}") & lacking | cells.kinds_named(cell)
            hinted.update(cells.nearest_kinds(cell) if is_back else ())
            if hinted & {*SPECIALS} and kind == "poop":
                yield place, "Does it say which poops are specials?", "back"
            if (cells.kinds_named(cell) | cells.kinds_named(heading)) & lacking:
                yield place, "If it lists cards, move them under the others.", "ignore"
            has_copies = cells.COPIES.search(cell) and kind != "double"  # whose x2 is its effect
            could_count = "count" not in self.roles and cells.is_number(cell) and not is_label
            if could_count or (has_copies and not self.cell(cards[place], "count")):
                yield place, "Did you mean 'count'?", "count"
            if (is_switch and is_ticked) or marks & cells.DROPPED:
                yield place, "Does it say which cards are in the deck?", "include"
            if cells.is_number(cell) and not heading and not is_first:
                yield place, "It has no heading. Did a decimal comma part a value?", "ignore"
