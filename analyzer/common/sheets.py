"""Finds the tables in delimited text or a workbook, whatever they are tables of."""

import csv
import io
import json
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from analyzer.common.errors import InputError
from analyzer.common.text_files import decode

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_WIDE_DELIMITERS = str.maketrans("\uff0c\uff1b\uff5c\u3000\xa0", ",;|  ")
_MOST = {"rows": 100_000, "cells": 400_000, "columns": 200, "tables": 1000}
_split = partial(csv.reader, skipinitialspace=True)
RowTest = Callable[[Collection[str]], bool]


class Row(NamedTuple):
    place: str  # such as "line 3"
    cells: dict[int, str]  # by column, without the empty ones
    unsure: Collection[int] = ()  # columns that are merged upwards, or whose blank may hide a value


def read_tables(
    content: bytes, is_header: RowTest, is_record: RowTest
) -> tuple[str, list[list[Row]]]:
    """The file's form, and all of its rows in blocks. Each sheet and each new header begins one."""
    if is_workbook(content):
        form, sheets = "a workbook", _workbook(content)
    else:
        text, encoding = decode(content)
        text, delimiter = best_split(text, is_header, is_record)
        form = f"{encoding} text with {_DELIMITERS.get(delimiter, repr(delimiter))} between cells"
        sheets = [_text_rows(text, delimiter, is_record)]
    blocks: list[list[Row]] = []
    rows = cells = 0
    for sheet in sheets:
        for index, row in enumerate(row for row in sheet if row.cells):
            rows, cells = rows + 1, cells + len(row.cells)
            used = {"rows": rows, "cells": cells, "columns": max(row.cells) + 1}
            for what, number in [*used.items(), ("tables", len(blocks))]:
                if number > _MOST[what]:
                    raise InputError(f"{row.place}: the limit is {_MOST[what]:,} {what}.")
            if not index or (row.cells != blocks[-1][0].cells and is_header(row.cells.values())):
                blocks.append([])
            blocks[-1].append(row)
    return form, blocks


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def column_names(table: list[Row]) -> dict[int, str]:
    """Each column's heading, or its letter where the heading would not single it out."""
    used = sorted({at for row in table for at in row.cells})
    letters = {at: chr(64 + at // 26).strip("@") + chr(65 + at % 26) for at in used}
    headings = {at: name for at, name in table[0].cells.items() if name.isprintable()}
    uses = Counter(name.lower() for name in [*headings.values(), *letters.values()])
    return letters | {at: name for at, name in headings.items() if uses[name.lower()] == 1}


def best_split(text: str, is_header: RowTest, is_record: RowTest) -> tuple[str, str]:
    """A full-width comma parts cells only in a file that makes more sense that way."""

    def fit(way: tuple[str, str]) -> tuple[bool, int]:
        rows = list(_split(way[0][:50_000].split("\n"), delimiter=way[1]))
        return any(map(is_header, rows)), sum(map(is_record, rows))

    if named := re.match(r'"?sep=([^"\n])"?[,;\t ]*\n', text, re.IGNORECASE):
        return "\n" + text[named.end() :], named[1]
    texts = text, text.translate(_WIDE_DELIMITERS)
    return max(((each, delimiter) for each in texts for delimiter in _DELIMITERS), key=fit)


def _text_rows(text: str, delimiter: str, is_record: RowTest) -> Iterator[Row]:
    lines = [line.lstrip(" ") for line in io.StringIO(text)]
    reader, start = _split(lines, delimiter=delimiter), 0
    try:
        for cells in reader:
            # A stray quotation mark does harm only where it swallows the lines below it.
            if reader.line_num > start + 1:
                next(_split(lines[start : reader.line_num], delimiter=delimiter, strict=True))
                inner = (line for cell in cells for line in cell.split("\n")[1:])
                if any(is_record(line.split(delimiter)) for line in inner):
                    raise csv.Error("a quoted cell runs over other rows")
            yield from [_row(f"line {start + 1}", cells)] if any(cells) else []
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {start + 1}: close the quotation mark ({error}).") from None


def _workbook(content: bytes) -> list[Iterator[Row]]:
    script = [sys.executable, "-P", str(Path(__file__).with_name("workbook_cells.py"))]
    fault = "its cells are too many, or too far apart"
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(script, input=content, capture_output=True, timeout=5)
        if done.returncode == 0:
            return [(_row(*row) for row in sheet) for sheet in json.loads(done.stdout)]
        if done.returncode == 1 and not re.search(b"MemoryError|overflow|Cell limit", done.stderr):
            fault = repr(done.stderr.decode(errors="replace").strip().split("\n")[-1][-100:])
    raise InputError(f"this workbook cannot be read: {fault}. Copy the table to a new one.")


def _row(place: str, cells: list[str], unsure: Collection[int] = ()) -> Row:
    texts = (unicodedata.normalize("NFKC", cell.strip()[:200]) for cell in cells)
    return Row(place, {at: text for at, text in enumerate(texts) if text}, unsure)
