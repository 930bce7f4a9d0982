"""Accounts for a deck file. Each cell is used, or is noted as ignored, or is a question."""

import re
from collections import Counter
from itertools import accumulate

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import Sheet, SheetTable, word_of
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import BID_KINDS, KINDS, SPECIALS, Cards
from analyzer.games.unchibasami.deck_columns import HEADER, IN_BRACKETS, CardColumns, GivenRoles
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_PILE

_NO_HEADER = f"no header was found with cards under it. Put {','.join(HEADER)} above them."
_BESIDE = "there are cards beside the table. Move them under it."


class Ledger:
    """Takes the cards from a sheet's tables, and adds to the sheet's notes."""

    def __init__(self, sheet: Sheet, answers: GivenRoles) -> None:
        self.sheet, self.answers, self.cards = sheet, answers, list[Cards]()
        self._tables: list[tuple[CardColumns, list[Line]]] = []  # each with its rows of cards
        # Lines that were set aside, each with what is wrong, should it hold cards after all.
        self._loose = [(line, f"{line.place}: {_NO_HEADER}") for line in sheet.loose]

    def read(self) -> list[Cards]:
        """Returns the cards of all the tables, or asks about whatever is in doubt."""
        for table in self.sheet.tables:
            self._read_table(table)
        self._judge_the_rest()
        return self.cards

    def _read_table(self, table: SheetTable) -> None:
        """Takes a table's cards, or sets it aside if it lacks the columns for any."""
        place = table.header.place
        if not table.rows:
            self._loose.append((table.header, f"{place}: {_NO_HEADER}"))
            return
        with blaming(place):
            columns = CardColumns(table, self.answers)
        if missing := [role for role in HEADER[:2] if role not in columns.roles]:
            hint = f"Rename one, or name it: analyzer deck FILE --column {missing[0]}=NAME"
            fault = f"{place}: there is no {missing[0]} column. {hint}"
            if {"value", "count"} <= {*columns.roles}:
                raise InputError(fault)
            # It may be a summary of the cards.
            self._loose += [(line, fault) for line in [table.header, *table.rows]]
            return
        self.sheet.notes["Assumed"] += columns.assumed()
        self._read_rows(table, columns)

    def _read_rows(self, table: SheetTable, columns: CardColumns) -> None:
        """Takes each row as cards, or notes it as ignored, or sets it aside to be judged later."""
        listed, used, count_column = list[Line](), table.used(), table.column("count")
        self._tables.append((columns, listed))
        gap = min(at + 1 for at in used if at >= max(columns.roles.values()) and at + 1 not in used)
        # A second version of the deck must not be added to the first.
        start, taken = len(self.cards), set[object](each.kind for each in self.cards)
        lines = [table.header, *table.rows, Line("", {})]
        for above, row, below in zip(lines, lines[1:], lines[2:], strict=False):
            value, count = table.cell(row, "value"), table.cell(row, "count")
            if row.cells == table.headings and count:
                taken |= {(each.kind, each.value) for each in self.cards}
            with blaming(row.place):
                if row.cells == table.headings or _is_aside(row, table, self.cards[start:]):
                    self.sheet.ignore(row)
                elif _is_remark(row, below, table, self.cards):
                    self._loose.append((row, f"{row.place}: {_NO_HEADER}"))
                elif count_column in row.unsure:
                    raise InputError("the count is merged or empty. Write one in each row.")
                elif (cards := cells.read_cards(columns.kind(row), value, count)).copies:
                    if not count and _is_tally(cards, self.cards, above not in listed[-1:]):
                        raise InputError("this may be a total. Give it a count, or delete it.")
                    self._add(cards, taken)
                    listed.append(row)
                    if count_column is not None and not count:
                        self.sheet.notes["Took an empty count for 1"].append(row.place)
                    beside = Line(row.place, {at: row.cells[at] for at in row.cells if at > gap})
                    if cells.is_card(beside.cells.values()):
                        self._loose.append((beside, f"{row.place}: {_BESIDE}"))

    def _add(self, cards: Cards, taken: set[object]) -> None:
        """Adds cards, unless an earlier table had them or they make the deck too large."""
        if taken & {cards.kind, (cards.kind, cards.value)}:
            raise InputError(f"an earlier table lists this {cards.kind} too. Keep only one.")
        self.cards.append(cards)
        is_bid = cards.kind in BID_KINDS
        total = sum(each.copies for each in self.cards if (each.kind in BID_KINDS) == is_bid)
        most, what = (MAX_BID_CARDS, "bid cards") if is_bid else (MAX_PILE, "cards in the pile")
        if total > most:
            raise InputError(f"this makes {total} {what}, and the most is {most}.")

    def _judge_the_rest(self) -> None:
        """Notes or asks about what was set aside, which needs the whole deck to be known."""
        sizes = Counter(each.kind for each in self.cards for _ in range(each.copies))
        pile = sum(sizes[kind] for kind in KINDS if kind not in BID_KINDS)
        for columns, listed in self._tables:
            self.sheet.notes["Ignored columns"] += columns.ignored(listed, {*KINDS} - {*sizes})
        for row, fault in self._loose:
            # A kind and a number are cards, unless the number only says how many the deck has.
            texts = row.cells.values()
            for kind in {kind for cell in texts for kind in cells.kinds_named(cell)}:
                numbers = {n for n in map(cells.number_in, texts) if n is not None and n < 1000}
                if any(numbers) and not (sizes[kind] and numbers & {sizes[kind], pile}):
                    raise InputError(fault)
            self.sheet.ignore(row)
        names = [plain(name) for columns, _ in self._tables for name in columns.names.values()]
        for name in self.answers.roles if names else ():
            one_of(name, names, "column")
        if not names:
            faults = [fault for _, fault in self._loose if not fault.endswith(_NO_HEADER)]
            raise InputError(faults[0] if faults else f"line 1: {_NO_HEADER}")


def _is_tally(cards: Cards, above: list[Cards], is_apart: bool) -> bool:
    """Whether the value only says how many of its kind are above, as in a summary."""
    values = [each.value for each in above if each.kind == cards.kind for _ in range(each.copies)]
    return cards.value == len(values) > max(3 if is_apart else 10, *values, 0)


def _is_aside(row: Line, table: SheetTable, above: list[Cards]) -> bool:
    """Whether the row is a total, or a card that is switched off."""
    kind, value, count, include = (table.cell(row, role) for role in (*HEADER, "include"))
    switch = "".join(table.headings.get(at, "?").lower() for at in table.best["include"])
    if switch and (word_of(include) in cells.NO) != bool(cells.EXCLUDES.search(switch)):
        return True
    is_labelled = any(map(cells.is_total, row.cells.values()))
    if not is_labelled and (kind or value):
        return False
    sums = [*accumulate(each.copies for each in reversed(above))]
    if cells.kind_of(kind) and cells.is_number(value):  # It may be a card, such as Average poop.
        is_subtotal = re.search("total|計", " ".join(row.cells.values()).lower())
        return bool(is_subtotal) and cells.number_in(count) in sums[1:]
    return is_labelled or cells.number_in(count) in sums


def _is_remark(row: Line, below: Line, table: SheetTable, above: list[Cards]) -> bool:
    """Whether the row makes no attempt at a card, as the title of a section does not."""
    kind, value, count = (table.cell(row, role) for role in HEADER)
    texts = [cell for at, cell in row.cells.items() if at != IN_BRACKETS]
    text = " ".join(texts)
    if word_of(text).removesuffix(" cards").removesuffix("カード") in cells.DROPPED:
        raise InputError(f"{quoted(text)} could mark cards that are out. Delete them, and it.")
    if named := cells.kind_of(kind) or min(cells.kinds_named(text) & {*SPECIALS}, default=""):
        is_new = not above or above[-1].kind != named
        return (
            not value + count and is_new and named in cells.kinds_in(" ".join(below.cells.values()))
        )
    if len(texts) == 1 and " " in text:  # It may be a card whose cells are parted in another way.
        return not (re.search(r"\d", text) and cells.kinds_in(text.split()[0]))
    could_be_header = len(texts) > 1 and re.search(r"\w", value + count)
    return not could_be_header and not re.search(r"\d", kind + value + count)
