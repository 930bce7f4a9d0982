"""The one reader of users' sheets. Each kind of sheet declares its columns to it, in a Layout.

It finds the tables, gives their columns roles, and keeps notes on what is ignored or assumed. A
column that has no role is still there under its heading, for the caller to use or ask about.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from analyzer.common.errors import InputError, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line, LineTest, SplitFile, split_file
from analyzer.common.text import in_words

_MOST = {"rows": 100_000, "cells": 400_000, "columns": 200, "tables": 1000}
_MOST_NAMED = 5
_UNSEEN = "Left out as hidden or struck through"
_LETTERS = [chr(64 + at // 26).strip("@") + chr(65 + at % 26) for at in range(_MOST["columns"])]
_COMMENT = re.compile(r"# (?![0-9]+$)")
YES = {"yes", "y", "true", "1", "x", "○", "✓", "✔", "はい"}
NO = {"", "no", "n", "false", "0", "off", "-", "いいえ", "なし", "×", "✗", "☐"}  # noqa: RUF001
BRACKETS = re.compile(r"[(\[【](.*?)[)\]】]?$", re.DOTALL)
# Exactly three zeros could be a thousand. A triangle is a Japanese accountant's minus.
_NUMBER = re.compile(r"'?(?P<sign>[-+‐-―▲△]?) ?(?P<digits>[0-9]{1,30})(?![.,]000$)([.,]0+)?")  # noqa: RUF001
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([, '][0-9]{3})+")
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|averages?|avg|median|wins)( \w+)?|mean( score| points)?"
    r"|合計|小計|総計|総数|計|平均"
)


@lru_cache(maxsize=4096)
def word_of(cell: str) -> str:
    """The cell's words, without case, invisible characters, or a remark in brackets."""
    return BRACKETS.sub("", "".join(filter(str.isprintable, plain(cell)))).strip(" *:.")


def is_total(cell: str) -> bool:
    """Whether the cell labels a total or an average."""
    return bool(_TOTAL.fullmatch(word_of(cell)))


@lru_cache(maxsize=4096)
def whole_in(cell: str, units: str) -> int | None:
    """The cell's whole number, if it is one. `units` is a pattern for what may stand beside it."""
    text = re.sub(r"^\(([0-9.,]+)\)$", r"-\1", re.sub(units, "", plain(cell)))
    if _THOUSANDS.fullmatch(text):
        text = re.sub("[, ']", "", text)
    if re.fullmatch(r"[-+]?[0-9](\.[0-9]{1,15})?e\+?0?[0-2]", text) and float(text).is_integer():
        return int(float(text))  # as a spreadsheet's scientific format shows it
    match = _NUMBER.fullmatch(text)
    return int(match["digits"]) * (1 if match["sign"] in ("", "+") else -1) if match else None


class Column(NamedTuple):
    """A role, and patterns for its headings, in lower case and without spaces or punctuation."""

    role: str
    usual: str = ""  # besides the role's own name
    loose: str = ""  # These count only where no column has a usual heading.


NOTES = Column("notes", "note comments? remarks メモ 備考")


class Columns:
    """Tells a heading's role. `filler` matches words that a loose heading may have besides."""

    def __init__(self, *columns: Column, filler: re.Pattern[str] | None = None) -> None:
        self._usual = {role: "|".join([role, *usual.split()]) for role, usual, _ in columns}
        self._any = {
            role: "|".join([self._usual[role], *more.split()]) for role, _, more in columns
        }
        self._filler, self.role_of = filler, lru_cache(maxsize=4096)(self._role_of)

    def is_usual(self, heading: str, role: str) -> bool:
        """Whether the heading is one of the role's usual ones, and not a loose one."""
        return role in self._usual and bool(re.fullmatch(self._usual[role], _bare(heading)))

    def _role_of(self, heading: str) -> str:
        forms = _bare(heading), _bare(self._filler.sub("", plain(heading)) if self._filler else "")
        found = (
            role for form in forms for role in self._any if re.fullmatch(self._any[role], form)
        )
        return next(found, "")


def _bare(heading: str) -> str:
    return re.sub(r"[ _.?'-]", "", word_of(heading))


class Layout(NamedTuple):
    """What one kind of sheet looks like."""

    columns: Columns
    is_header: LineTest
    is_record: LineTest
    # Whether a line that looks like a header is still a row of the table above it.
    continues: Callable[["SheetTable", Line], bool]
    given: Mapping[str, str] = {}  # the roles that the user gave, by heading or letter
    needed: Collection[str] = ()  # the roles that change what the other columns mean


class SheetTable:
    """A line of headings, the role of each, and the rows under them."""

    def __init__(self, header: Line, layout: Layout) -> None:
        self.header, self.headings, self.rows = header, header.cells, list[Line]()
        named = ((self.named(name), role) for name, role in layout.given.items())
        given = {at: role for at, role in named if at is not None}
        self.roles = {at: layout.columns.role_of(text) for at, text in header.cells.items()} | given
        # Of the columns with one role, the user's word counts most, and then a usual heading.
        self.best: dict[str, list[int]] = {}
        for role in filter(None, {*self.roles.values()}):
            found = self.columns(role)
            self.best[role] = (
                [at for at in found if at in given]
                or [at for at in found if layout.columns.is_usual(self.headings[at], role)]
                or found
            )

    def columns(self, role: str) -> list[int]:
        """Every column that has this role."""
        return [at for at, each in self.roles.items() if each == role]

    def column(self, *roles: str) -> int | None:
        """The best column for the first of these roles that has one."""
        return next((at for role in roles for at in self.best.get(role, ())), None)

    def cell(self, row: Line, *roles: str) -> str:
        """A row's cell in the best column for these roles."""
        return row.cell(self.column(*roles))

    def named(self, name: str) -> int | None:
        """The one column with this heading, or else the one with this letter."""
        found = [at for at, heading in self.headings.items() if plain(heading) == plain(name)]
        if len(found) == 1:
            return found[0]
        return _LETTERS.index(name.upper()) if name.upper() in _LETTERS else None

    def name(self, at: int) -> str:
        """A column's heading, or its letter where the heading would not single it out."""
        heading = self.headings.get(at, "")
        return heading if heading.isprintable() and self.named(heading) == at else _LETTERS[at]

    def used(self) -> list[int]:
        """The columns that have a heading or a cell."""
        return sorted({at for line in [self.header, *self.rows] for at in line.cells})


class Sheet:
    """A file's tables, the lines that are in none, and notes on how it was read."""

    def __init__(self, file: SplitFile, layout: Layout) -> None:
        self.file, self.tables, self.loose = file, list[SheetTable](), list[Line]()
        self.lines: list[Line] = []  # all that are shown, in order
        self.notes: dict[str, list[str]] = defaultdict(list)  # what was done, and to what
        self._is_utf_8 = file.encoding in ("ascii", "utf-8", "utf-8-sig")
        if not self._is_utf_8:
            self.notes["Not UTF-8, so read as"].append(file.encoding.upper())
        rows = cells = 0
        for page in file.pages:
            table, hidden = None, set[int]()
            for line in page:
                for at in sorted(line.hidden.keys() - hidden):
                    hidden.add(at)
                    self.notes[_UNSEEN].append(f"column {quoted(line.hidden[at])} ({line.place})")
                if not line.cells:
                    continue
                rows, cells = rows + 1, cells + len(line.cells)
                used = rows, cells, max(line.cells) + 1, len(self.tables)
                for (what, most), number in zip(_MOST.items(), used, strict=True):
                    if number > most:
                        raise InputError(f"{line.place}: the limit is {most:,} {what}.")
                table = self._place(line, table, layout)

    def _place(self, line: Line, table: SheetTable | None, layout: Layout) -> SheetTable | None:
        """Puts a line where it belongs, and returns the table that the next would belong to."""
        texts = line.cells.values()
        if all(at in line.struck for at in line.cells):
            self.ignore(line, note=_UNSEEN)
            return table
        self.lines.append(line)
        if layout.is_header(texts) and not (table and layout.continues(table, line)):
            self.tables.append(table := SheetTable(line, layout))
            for heading in line.hidden.values():
                role = layout.columns.role_of(heading)
                if role in layout.needed and role not in table.best:
                    raise InputError(
                        f"{line.place}: the column {quoted(heading)} is hidden, and the others "
                        "depend on it. Unhide it, or delete it."
                    )
        elif not table:
            self.loose.append(line)
        elif _COMMENT.match(next(iter(texts))):
            self.ignore(line)
        else:
            table.rows.append(line)
        for at in line.struck:
            if table and at in line.cells and table.roles.get(at) not in ("notes", "ignore"):
                raise InputError(
                    f"{line.place}: {quoted(line.cells[at])} is struck through, but not the rest "
                    "of its row. Strike all of the row, or none of it."
                )
        return table

    def called(self, path: str) -> str:
        """The file's name in an error, with its encoding where that may be the cause."""
        return path if self._is_utf_8 else f"{path} (read as {self.file.encoding.upper()})"

    def ignore(self, *lines: Line, note: str = "Ignored") -> None:
        self.notes[note] += map(_described, lines)

    def sentences(self, most: int) -> list[str]:
        """The notes, each naming at most so many things."""
        return [f"{what}: {some_of(items, most)}." for what, items in self.notes.items() if items]

    def summary(self, path: str) -> tuple[str, ...]:
        """The notes as one, if there are any. It quotes cells, so it is for the terminal only."""
        said = " ".join(self.sentences(_MOST_NAMED))
        return (f"In {quoted(PurePath(path).name)}: {said}",) if said else ()


def read_sheet(content: bytes, layout: Layout) -> Sheet:
    """Finds the tables in delimited text or a workbook."""
    return Sheet(split_file(content, layout.is_header, layout.is_record), layout)


def some_of(items: Iterable[str], most: int = _MOST_NAMED, joint: str = "and") -> str:
    """The first few different items in words, and how many more there are."""
    named = list(dict.fromkeys(items))
    more = [f"{len(named) - most:,} more"] if len(named) > most else []
    return in_words([*named[:most], *more], joint)


def _described(line: Line) -> str:
    texts = (cell for at, cell in line.cells.items() if at >= 0)  # The others are a caller's own.
    return f"{line.place} ({quoted(' '.join(texts))})"
