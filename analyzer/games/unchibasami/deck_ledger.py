"""Accounts for a deck file. Each cell is used, or is noted as ignored, or is a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

from analyzer.common.errors import InputError, quoted
from analyzer.common.sheets import Row, column_names
from analyzer.common.text import in_words
from analyzer.common.text_files import blaming
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import BID_KINDS, KINDS, Cards
from analyzer.games.unchibasami.deck_columns import HEADER, Answers, Columns, Record
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_PILE

_NO_HEADER = f"no header was found with cards under it. Put {','.join(HEADER)} above them."


class Ledger:
    def __init__(self, answers: Answers) -> None:
        self.answers, self.cards = answers, list[Cards]()
        self.notes: dict[str, list[str]] = defaultdict(list)
        self._tables: list[tuple[Row, Columns, list[Record]]] = []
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
        for role in sorted({"kind", "value"} - {*columns.roles}):
            hint = f"If one is, give analyzer deck its name: --column {role}=NAME --out clean.csv"
            fault = f"{header.place}: there is no {role} column. {hint}"
            if role == "kind":
                raise InputError(fault)
            self._loose += [(row, fault) for row in table]  # It may be a summary of the cards.
            return
        self._tables.append((header, columns, listed := []))
        earlier, start = {each.kind for each in self.cards}, len(self.cards)
        for row, record, below in zip(rows, records, [*records[1:], {}], strict=True):
            value, count = columns.cell(record, "value"), columns.cell(record, "count")
            with blaming(row.place):
                if row.cells == header.cells or _is_aside(record, columns, self.cards[start:]):
                    self.notes["Ignored"].append(_described(row))
                elif _is_remark(record, below, columns, self.cards):
                    self._loose.append((row, f"{row.place}: {_NO_HEADER}"))
                elif columns.roles.get("count", "") in map(names.get, row.unsure):
                    raise InputError("the count is merged or empty. Write one in each row.")
                elif (cards := cells.read_cards(columns.kind(record), value, count)).copies:
                    self._add(cards, earlier)
                    listed.append(record)
                    self.notes["Took a row with no count for one card"] += (
                        [] if count else [row.place]
                    )

    def _add(self, cards: Cards, in_other_tables: set[str]) -> None:
        if cards.kind in in_other_tables:
            raise InputError(
                f"an earlier table lists {cards.kind} too. Hide or remove one of them."
            )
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
        for header, columns, listed in self._tables:
            with blaming(header.place):
                self.notes["Ignored columns"] += columns.ignored(listed, {*KINDS} - {*sizes})
        for row, fault in self._loose:
            # A kind and a number are cards, unless the number only says how many the deck has.
            texts = row.cells.values()
            for kind in {kind for cell in texts for kind in cells.kinds_named(cell)}:
                numbers = {n for n in map(cells.number_in, texts) if n is not None and n < 1000}
                if numbers and not numbers & {sizes[kind], pile}:
                    raise InputError(fault)
            self.notes["Ignored"].append(_described(row))
        if not self._tables:
            raise InputError(self._loose[-1][1] if self._loose else f"line 1: {_NO_HEADER}")

    def sentences(self, most: int) -> Iterator[str]:
        for what, items in self.notes.items():
            more = [f"{len(items) - most:,} more"] if len(items) > most else []
            yield from [f"{what}: {in_words([*items[:most], *more])}."] if items else []


def _described(row: Row) -> str:
    return f"{row.place} ({quoted(' '.join(row.cells.values()))})"


def _is_aside(row: Record, columns: Columns, above: list[Cards]) -> bool:
    """A comment, a card that is switched off, or a total."""
    kind, value, count, include = (columns.cell(row, role) for role in (*HEADER, "include"))
    if next(iter(row.values())).startswith("# "):
        return True
    if "include" in columns.roles and cells.word_of(include) in cells.NO:
        return True
    is_labelled = any(map(cells.is_total, row.values()))
    if not is_labelled and (kind or value):
        return False
    adds_up = cells.number_in(count) in accumulate(each.copies for each in reversed(above))
    return adds_up or (is_labelled and not (cells.kind_of(kind) and cells.is_number(value)))


def _is_remark(row: Record, below: Record, columns: Columns, above: list[Cards]) -> bool:
    """Words that make no attempt at a card, such as the title of a section."""
    kind, value, count = (columns.cell(row, role) for role in HEADER)
    text = " ".join(row.values())
    if {*re.findall(r"\w+", text.lower())} - {"cards"} <= cells.DROPPED and text[0].isalpha():
        raise InputError(f"{quoted(text)} could mark cards that are out. Delete them, and it.")
    if named := cells.kind_of(kind):
        is_new = not above or above[-1].kind != named
        return not value + count and is_new and named == cells.kind_of(columns.cell(below, "kind"))
    if len(row) == 1 and " " in text:  # It may be a card whose cells are parted in another way.
        return not (re.search(r"\d", text) and cells.nearest_kinds(text))
    return not re.search(r"\d", kind + value + count)
