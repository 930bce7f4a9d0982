"""Reads a deck from delimited text, a workbook or TOML, and writes one."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.sheets import Row, Sheet, text_sheets, workbook_sheets
from analyzer.common.text_files import blaming, decode, parse_toml, read_bytes
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import BID_KINDS, Cards, Deck, build_deck
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_PILE

_HEADER = ("kind", "value", "count")
_FORMATS = {".csv": ",", ".tsv": "\t", ".txt": "\t", ".toml": "", ".xlsx": ""}


class Reading(NamedTuple):
    deck: Deck
    remarks: list[str]  # on how the file was understood


class _Header(NamedTuple):
    sheet: Sheet
    row: Row
    columns: dict[str, int]


def read_deck(path: str) -> Reading:
    content, remarks = read_bytes(path), list[str]()
    with blaming(path):
        if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            headers = _headers(workbook_sheets(content))
            if len(whole := [each for each in headers if "value" in each.columns]) > 1:
                names = " and ".join(each.sheet.description for each in whole[:2])
                raise InputError(f"both {names} list cards. Hide or remove all but one.")
            rows = _sheet_cards(headers, "a workbook,", remarks)
        else:
            text, encoding = decode(content, ("cp932", "cp1252"))
            if Path(path).suffix.lower() == ".toml":
                remarks.append(f"Read as {encoding} TOML.")
                rows = _toml_cards(text)
            else:
                rows = _sheet_cards(_headers(text_sheets(text)), f"{encoding} text,", remarks)
        return Reading(build_deck(_within_limits(rows), path), remarks)


def _within_limits(rows: Iterable[Row]) -> Iterator[Cards]:
    totals = Counter[bool]()
    for row in rows:
        with blaming(row.place):
            cards = cells.read_cards(*row.cells)
            is_bid = cards.kind in BID_KINDS
            totals[is_bid] += cards.copies
            most, what = (MAX_BID_CARDS, "bid cards") if is_bid else (MAX_PILE, "cards in the pile")
            if totals[is_bid] > most:
                raise InputError(f"this makes {totals[is_bid]} {what}, and the most is {most}.")
        yield cards


def _headers(sheets: Iterable[Sheet]) -> list[_Header]:
    """Each sheet's first row that names the kind column, with its other rows still to be read."""
    found, faults = [], []
    for sheet in sheets:
        try:
            for row in sheet.rows:
                names = [cells.COLUMNS.get(cells.word_of(cell), "") for cell in row.cells[:200]]
                if "kind" in names or {"value", "count"} <= {*names}:
                    columns = {name: names.index(name) for name in _HEADER if name in names}
                    found.append(_Header(sheet, row, columns))
                    break
        except InputError as fault:
            faults.append(fault)
    if faults and not found:
        raise faults[0]
    return found


def _sheet_cards(headers: list[_Header], form: str, remarks: list[str]) -> Iterator[Row]:
    """Rows of kind, value and count."""
    if not headers:
        raise InputError(f"line 1: no header was found. Put {','.join(_HEADER)} above the cards.")
    sheet, header, columns = max(headers, key=lambda each: len(each.columns))
    with blaming(header.place):
        _check_header(header, columns)
    remarks.append(f"Read as {form} {sheet.description}. The header is at {header.place}.")
    if "count" not in columns:
        remarks.append("There is no count column, so each row is one card.")
    skipped = 0
    for row in sheet.rows:
        padded = row.cells + [""] * len(header.cells)
        card = [padded[columns[name]] if name in columns else "" for name in _HEADER]
        filled = [cell for cell in row.cells if cell]
        if not filled:
            continue
        # One cell of prose is a remark, unless it could be a card that is split wrongly.
        is_prose = len(filled) == 1 and " " in filled[0] and not cells.mentions_kind(filled[0])
        is_rule = not re.search(r"\w", "".join(filled))
        is_remark = is_prose or is_rule or filled[0].startswith("# ") or row.cells == header.cells
        if is_remark or not any(card) or cells.is_total(card[0]):
            skipped += 1
            remarks += [f"Skipped {row.place}: {quoted(' '.join(filled))}."] * (skipped <= 20)
            continue
        with blaming(row.place):
            _check_other_cells(row, header, columns)
        if "count" in columns and not card[2]:
            remarks.append(f"The count at {row.place} is empty, so that is one card.")
        yield Row(row.place, card)


def _check_header(header: Row, columns: dict[str, int]) -> None:
    words = [cells.word_of(cell) for cell in header.cells]
    for name in _HEADER:
        if len(alike := [word for word in words if cells.COLUMNS.get(word) == name]) > 1:
            raise InputError(f"both {alike[0]!r} and {alike[1]!r} could be the {name} column.")
        if name not in columns and name != "count":
            unknown = [word for word in words if word and word not in cells.COLUMNS]
            hint = f" If {quoted(unknown[0])} is meant, call it {name}." if unknown else ""
            raise InputError(f"there is no {name} column.{hint}")


def _check_other_cells(row: Row, header: Row, columns: dict[str, int]) -> None:
    """A number that would be ignored may be a count under another name, or half of a fraction."""
    for column, cell in enumerate(row.cells):
        if column in columns.values() or not cells.is_number(cell):
            continue
        name = header.cells[column] if column < len(header.cells) else ""
        if not name and column > min(columns.values()):
            raise InputError(f"{quoted(cell)} is in a column that has no name in the header.")
        if name and "count" not in columns and cells.word_of(name) not in cells.COLUMNS:
            raise InputError(
                f"the column {quoted(name)} holds numbers. Did you mean 'count'? If not, call it "
                "notes."
            )


def _toml_cards(text: str) -> Iterator[Row]:
    tables: list[Any] = []
    for key, value in parse_toml(text).items():
        if key.lower() in ("card", "cards"):
            tables += value if isinstance(value, list) else [value]
        elif cells.COLUMNS.get(key.lower()) != "notes":
            one_of(key, ["card"], "key")
    lines = [n for n, line in enumerate(text.split("\n"), 1) if line.lstrip().startswith("[[")]
    for index, table in enumerate(tables):
        place = f"line {lines[index]}" if len(lines) == len(tables) else f"card {index + 1}"
        found: dict[str, str] = {}
        with blaming(place):
            if not isinstance(table, dict):
                raise InputError("a card is a [[card]] table with a kind, a value and a count.")
            for key, value in table.items():
                name = cells.COLUMNS.get(key.lower()) or one_of(key, _HEADER, "key")
                if name in found and name != "notes":
                    raise InputError(f"the {name} is given twice.")
                found[name] = str(value)
        yield Row(place, [found.get(name, "") for name in _HEADER])


def deck_bytes(deck: Deck, suffix: str = ".csv") -> bytes:
    """The deck as a file of that kind."""
    suffix = one_of(suffix.lower(), _FORMATS, "kind of deck file")
    rows = [_HEADER, *deck.cards()]
    if suffix == ".toml":
        table = '[[card]]\nkind = "{}"\nvalue = {}\ncount = {}\n'
        return "\n".join(table.format(*cards) for cards in deck.cards()).encode()
    if suffix != ".xlsx":
        return "".join(_FORMATS[suffix].join(map(str, row)) + "\n" for row in rows).encode()
    import openpyxl

    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.worksheets[0].append(list(row))
    book.save(buffer)
    return buffer.getvalue()
