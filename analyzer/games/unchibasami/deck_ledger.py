"""Accounts for a deck file. Each cell is used, or is noted as ignored, or is a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

from analyzer.common.cells import word_of
from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheets import Row, column_names
from analyzer.common.text import in_words
from analyzer.common.text_files import blaming
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import BID_KINDS, KINDS, SPECIALS, Cards
from analyzer.games.unchibasami.deck_columns import HEADER, Answers, Columns, Record
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_PILE

_NO_HEADER = f"no header was found with cards under it. Put {','.join(HEADER)} above them."
_BESIDE = "there are cards beside the table. Move them under it."


class Ledger:
    """Give it each table in turn, and close it. It then has the cards and the notes."""

    def __init__(self, answers: Answers) -> None:
        self.answers, self.cards = answers, list[Cards]()
        self.notes: dict[str, list[str]] = defaultdict(list)
        self._tables: list[tuple[Columns, dict[str, Record]]] = []
        self._loose: list[tuple[Row, str]] = []  # each with what is wrong, should it hold cards

    def read_table(self, table: list[Row]) -> None:
        if len(table) < 2 or not self.answers.is_header(table[0].cells.values()):
            self._loose += [(row, f"{row.place}: {_NO_HEADER}") for row in table]
            return
        (header, *rows), names = table, column_names(table)
        records = [{names[at]: cell for at, cell in row.cells.items()} for row in rows]
        headings = {name: header.cells.get(at, "") for at, name in names.items()}
        with blaming(header.place):
            columns = Columns(headings, records, self.answers)
        if missing := [role for role in HEADER[:2] if role not in columns.roles]:
            hint = f"Rename one, or name it: analyzer deck FILE --column {missing[0]}=NAME"
            fault = f"{header.place}: there is no {missing[0]} column. {hint}"
            if {"value", "count"} <= {*columns.roles}:
                raise InputError(fault)
            self._loose += [(row, fault) for row in table]  # It may be a summary of the cards.
            return
        self.notes["Assumed"] += columns.assumed()
        self._read_rows(table, records, columns)

    def _read_rows(self, table: list[Row], records: list[Record], columns: Columns) -> None:
        (header, *rows), names = table, column_names(table)
        self._tables.append((columns, listed := {}))
        last = max(at for at in names if names[at] in columns.roles.values())
        gap = min(at + 1 for at in names if at >= last and at + 1 not in names)
        # A second version of the deck must not be added to the first.
        start, taken = len(self.cards), set[object](each.kind for each in self.cards)
        below = [*records[1:], {}]
        for above, row, record, following in zip(table, rows, records, below, strict=False):
            value, count = columns.cell(record, "value"), columns.cell(record, "count")
            if row.cells == header.cells and count:
                taken |= {(each.kind, each.value) for each in self.cards}
            with blaming(row.place):
                if row.cells == header.cells or _is_aside(record, columns, self.cards[start:]):
                    self.notes["Ignored"].append(_described(row))
                elif _is_remark(record, following, columns, self.cards):
                    self._loose.append((row, f"{row.place}: {_NO_HEADER}"))
                elif columns.roles.get("count", "") in map(names.get, row.unsure):
                    raise InputError("the count is merged or empty. Write one in each row.")
                elif (cards := cells.read_cards(columns.kind(record), value, count)).copies:
                    if not count and _is_tally(cards, self.cards, above.place not in listed):
                        raise InputError("this may be a total. Give it a count, or delete it.")
                    self._add(cards, taken)
                    listed[row.place] = record
                    if "count" in columns.roles and not count:
                        self.notes["Took an empty count for 1"].append(row.place)
                    beside = Row(row.place, {at: row.cells[at] for at in row.cells if at > gap})
                    if cells.is_card(beside.cells.values()):
                        self._loose.append((beside, f"{row.place}: {_BESIDE}"))

    def _add(self, cards: Cards, taken: set[object]) -> None:
        if taken & {cards.kind, (cards.kind, cards.value)}:
            raise InputError(f"an earlier table lists this {cards.kind} too. Keep only one.")
        self.cards.append(cards)
        is_bid = cards.kind in BID_KINDS
        total = sum(each.copies for each in self.cards if (each.kind in BID_KINDS) == is_bid)
        most, what = (MAX_BID_CARDS, "bid cards") if is_bid else (MAX_PILE, "cards in the pile")
        if total > most:
            raise InputError(f"this makes {total} {what}, and the most is {most}.")

    def close(self) -> None:
        """What was set aside can be judged only once the whole deck is known."""
        sizes = Counter(each.kind for each in self.cards for _ in range(each.copies))
        pile = sum(sizes[kind] for kind in KINDS if kind not in BID_KINDS)
        for columns, listed in self._tables:
            self.notes["Ignored columns"] += columns.ignored(listed, {*KINDS} - {*sizes})
        for row, fault in self._loose:
            # A kind and a number are cards, unless the number only says how many the deck has.
            texts = row.cells.values()
            for kind in {kind for cell in texts for kind in cells.kinds_named(cell)}:
                numbers = {n for n in map(cells.number_in, texts) if n is not None and n < 1000}
                if any(numbers) and not (sizes[kind] and numbers & {sizes[kind], pile}):
                    raise InputError(fault)
            self.notes["Ignored"].append(_described(row))
        names = [plain(name) for columns, _ in self._tables for name in columns.headings]
        for name in self.answers.roles if names else ():
            one_of(name, names, "column")
        if not names:
            faults = [fault for _, fault in self._loose if not fault.endswith(_NO_HEADER)]
            raise InputError(faults[0] if faults else f"line 1: {_NO_HEADER}")

    def sentences(self, most: int) -> Iterator[str]:
        for what, noted in self.notes.items():
            items = [*dict.fromkeys(noted)]
            more = [f"{len(items) - most:,} more"] if len(items) > most else []
            yield from [f"{what}: {in_words([*items[:most], *more])}."] if items else []


def _described(row: Row) -> str:
    return f"{row.place} ({quoted(' '.join(row.cells.values()))})"


def _is_tally(cards: Cards, above: list[Cards], is_apart: bool) -> bool:
    """Whether the value only says how many of its kind are above, as in a summary."""
    values = [each.value for each in above if each.kind == cards.kind for _ in range(each.copies)]
    return cards.value == len(values) > max(3 if is_apart else 10, *values, 0)


def _is_aside(row: Record, columns: Columns, above: list[Cards]) -> bool:
    """A comment, a card that is switched off, or a total."""
    kind, value, count, include = (columns.cell(row, role) for role in (*HEADER, "include"))
    if next(iter(row.values())).startswith("# "):
        return True
    switch = columns.roles.get("include", "").lower()
    if switch and (word_of(include) in cells.NO) != bool(cells.EXCLUDES.search(switch)):
        return True
    is_labelled = any(map(cells.is_total, row.values()))
    if not is_labelled and (kind or value):
        return False
    sums = [*accumulate(each.copies for each in reversed(above))]
    if cells.kind_of(kind) and cells.is_number(value):  # It may be a card, such as Average poop.
        is_subtotal = re.search("total|計", " ".join(row.values()).lower())
        return bool(is_subtotal) and cells.number_in(count) in sums[1:]
    return is_labelled or cells.number_in(count) in sums


def _is_remark(row: Record, below: Record, columns: Columns, above: list[Cards]) -> bool:
    """Words that make no attempt at a card, such as the title of a section."""
    kind, value, count = (columns.cell(row, role) for role in HEADER)
    texts = [cell for name, cell in row.items() if name != "brackets"]
    text = " ".join(texts)
    if word_of(text).removesuffix(" cards").removesuffix("カード") in cells.DROPPED:
        raise InputError(f"{quoted(text)} could mark cards that are out. Delete them, and it.")
    if named := cells.kind_of(kind) or min(cells.kinds_named(text) & {*SPECIALS}, default=""):
        is_new = not above or above[-1].kind != named
        return not value + count and is_new and named in cells.kinds_in(" ".join(below.values()))
    if len(texts) == 1 and " " in text:  # It may be a card whose cells are parted in another way.
        return not (re.search(r"\d", text) and cells.kinds_in(text.split()[0]))
    could_be_header = len(texts) > 1 and re.search(r"\w", value + count)
    return not could_be_header and not re.search(r"\d", kind + value + count)
