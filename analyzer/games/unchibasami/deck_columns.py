"""Gives each column of a card table its role, and asks about any other that could matter."""

from collections.abc import Collection, Iterator, Sequence

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import BRACKETS, YES, Layout, SheetTable, word_of
from analyzer.common.text import command_line
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import BID_KINDS, SPECIALS
from kernels.games.unchibasami.state import MAX_PILE

HEADER = ("kind", "value", "count")
_ROLES = (*HEADER, "back", "include", "ignore")
_BID_NUMBERS = {"number", "num", "no", "#", "bid", "bid number", "card number", "番号", "数"}
IN_BRACKETS = -1  # What stands in brackets after the kind is one more column.


class GivenRoles:
    """What the user said with --column, and the way to ask for more."""

    def __init__(self, path: str, given: Sequence[str]) -> None:
        self.command = ["analyzer", "deck", path, *(f"--column={each}" for each in given)]
        pairs = (plain(each).partition("=") for each in given)
        self.roles = {plain(name): one_of(plain(role), _ROLES, "role") for role, _, name in pairs}
        needed = (*HEADER, "back", "include")
        self.layout = Layout(
            cells.COLUMNS, self.is_header, cells.is_card, _repeats, self.roles, needed
        )

    def is_header(self, row: Collection[str]) -> bool:
        """Whether these cells could be the headings of a table of cards."""
        found = {self.roles.get(cell.lower()) or cells.COLUMNS.role_of(cell) for cell in row}
        found &= {*HEADER}
        found |= {"card"} & {cell.lower() for cell in row}  # a kind or a name, by its cells
        has_kind = (
            bool(found & {"kind", "card"}) and len(row) > 1 and not any(map(cells.is_number, row))
        )
        return (len(found) > 1 or has_kind) and not cells.is_card(row)

    def question(self, doubt: str, role: str, name: str) -> InputError:
        """The error that asks about a column, with the command that answers it."""
        command = command_line(*self.command, "--column", f"{role}={name}", "--out", "clean.csv")
        how = "To leave it out" if role == "ignore" else f"If not, put ignore for {role}. If so"
        return InputError(f"{doubt} {how}, run: {command}")


def _repeats(table: SheetTable, line: Line) -> bool:
    return line.cells == table.headings


class CardColumns:
    """The roles in one table. `free` are the columns that neither we nor the user gave one."""

    def __init__(self, table: SheetTable, answers: GivenRoles) -> None:
        self.table, self.answers = table, answers
        self.names = {at: table.name(at) for at in table.used()} | {IN_BRACKETS: "brackets"}
        self.given = {at: answers.roles.get(plain(name)) for at, name in self.names.items()}
        self.free = [at for at in self.names if not self.given[at]]
        self.roles: dict[str, int] = {}  # the column that has each role
        for role in (*HEADER, "include"):
            found = (
                [at for at in self.names if self.given[at] == role]
                or [at for at in table.best.get(role, ()) if at in self.free]
                or [at for at in self.free if self._cells_say(role, at)]
            )
            if len(found) > 1:
                first, second = (self.names[at] for at in found[:2])
                doubt = f"both {quoted(first)} and {quoted(second)} could be the {role}."
                raise answers.question(f"{doubt} Is it the first?", role, first)
            table.best[role] = found
            self.roles.update((role, at) for at in found)
            self.free = [at for at in self.free if at not in found]
        self.backs = [at for at in self.free if at == IN_BRACKETS or table.roles.get(at) == "back"]
        for row in table.rows:
            remark = BRACKETS.search(table.cell(row, "kind"))
            if remark and row.cells != table.headings:
                row.cells[IN_BRACKETS] = remark[1].strip()

    def _cells_say(self, role: str, at: int) -> bool:
        """Whether a column's cells show that it has a role which no heading names."""
        rows, heading = self.table.rows[:500], word_of(self.names[at])
        filled = [row.cells[at] for row in rows if at in row.cells]
        if role == "kind" and self.table.roles.get(at) != "back":
            return 2 * sum(bool(cells.kind_of(cell)) for cell in filled) > len(filled)
        if role == "value" and heading in _BID_NUMBERS:
            kinds = [kind for row in rows if (kind := cells.kind_of(self.table.cell(row, "kind")))]
            # One row for each kind, and no count, is a summary of how many there are.
            is_list = len(kinds) > len({*kinds}) or "count" in self.table.best
            return is_list and bool(kinds) and {*kinds} <= {*BID_KINDS}
        is_serial = len(set(filled)) == len(filled) or filled[:3] == ["1", "2", "3"]
        return role == "count" and heading == "num" and not is_serial

    def assumed(self) -> Iterator[str]:
        """Says which roles were guessed, and not read from a heading."""
        for role, at in self.roles.items():
            if role not in (self.given[at], self.table.roles.get(at)):
                yield f"{quoted(self.names[at])} is the {role}"
        if "count" not in self.roles:
            yield "each row is one card, as there is no count column"

    def kind(self, row: Line) -> str:
        """The row's kind of card. A plain poop is the special that its back names."""
        named = {kind for at in self.backs for kind in cells.kinds_named(row.cell(at))}
        for at, cell in row.cells.items():
            if self.given[at] == "back":
                is_ticked = word_of(cell) not in cells.NO
                named |= cells.kinds_in(cell) or cells.kinds_in(self.names[at] if is_ticked else "")
        kind = cells.read_kind(self.table.cell(row, "kind"))
        if len(specials := {kind, *named} & {*SPECIALS}) > 1:
            raise InputError("a card cannot be both a double and a toilet.")
        return specials.pop() if specials and kind == "poop" else kind

    def ignored(self, cards: list[Line], lacking: set[str]) -> Iterator[str]:
        """The columns with an unused cell in these rows. No card is of a `lacking` kind."""
        for at, name in self.names.items():
            filled = [row for row in cards if at in row.cells]
            if at in self.backs:
                filled = [row for row in filled if not cells.kind_of(row.cells[at])]
            for row, doubt, role in self._doubts(at, filled, cards, lacking):
                said = f"{row.place}: the column {quoted(name)} has {quoted(row.cells[at])}."
                raise self.answers.question(f"{said} {doubt}", role, name)
            if filled and (at in self.free or self.given[at] == "ignore"):
                yield quoted(name)

    def _doubts(
        self, at: int, filled: list[Line], cards: list[Line], lacking: set[str]
    ) -> Iterator[tuple[Line, str, str]]:
        """Where and why a column with no role may change the deck, and its role if it does."""
        heading = "back" if at == IN_BRACKETS else self.table.headings.get(at, "")
        texts = [row.cells[at] for row in filled]
        numbers = [cells.number_in(cell) or 0 for cell in texts if cells.is_number(cell)]
        is_first = all(next(iter(row.cells)) == at for row in filled)
        is_serial = is_first and numbers in (list(range(n, n + len(cards))) for n in (0, 1))
        is_too_many = sum(numbers) > MAX_PILE and 2 * len(set(numbers)) > len(numbers)
        is_label = is_serial or is_too_many or self.table.roles.get(at) in ("label", "notes")
        marks = {word_of(row.cell(at)) for row in cards}
        is_ticked = marks & YES and marks & cells.NO
        is_switch = any(words.search(heading.lower()) for words in (cells.INCLUDES, cells.EXCLUDES))
        for row, cell in zip(filled, texts, strict=True) if at in self.free else ():
            kind = self.kind(row)
            hinted = cells.kinds_in(f"{heading} {cell}") & lacking | cells.kinds_named(cell)
            hinted.update(cells.nearest_kinds(cell) if at in self.backs else ())
            if hinted & {*SPECIALS} and kind == "poop":
                yield row, "Does it say which poops are specials?", "back"
            if (cells.kinds_named(cell) | cells.kinds_named(heading)) & lacking:
                yield row, "If it lists cards, move them under the others.", "ignore"
            has_copies = cells.COPIES.search(cell) and kind != "double"  # whose x2 is its effect
            could_count = "count" not in self.roles and cells.is_number(cell) and not is_label
            if could_count or (has_copies and not self.table.cell(row, "count")):
                yield row, "Did you mean 'count'?", "count"
            if (is_switch and is_ticked) or marks & cells.DROPPED:
                yield row, "Does it say which cards are in the deck?", "include"
            if cells.is_number(cell) and not heading and not is_first:
                yield row, "It has no heading. Did a decimal comma part a value?", "ignore"
