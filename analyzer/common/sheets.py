"""Rows of cells, from delimited text or a workbook. A file may be read in several ways."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from analyzer.common.errors import InputError

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_MOST_ROWS = 100_000
_MOST_COLUMNS = 200
_MOST_UNPACKED_BYTES = 50 * 2**20


class Row(NamedTuple):
    place: str  # such as "line 3"
    cells: list[str]


class Sheet(NamedTuple):
    description: str
    rows: Iterator[Row]


def text_sheets(text: str) -> Iterator[Sheet]:
    """The text as split by each likely delimiter, or by the one that Excel's `sep=` line names."""
    text = unicodedata.normalize("NFKC", text)
    named = re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE)
    for delimiter in [named[1]] if named and named[1] != '"' else _DELIMITERS:
        between = _DELIMITERS.get(delimiter, repr(delimiter))
        yield Sheet(f"with {between} between the cells", _text_rows(text, delimiter))


def _text_rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = (line.lstrip(" ") for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # An open quote swallows the lines below it, and with them their cards.
            if any(cell.count("\n") and cell.count(delimiter) > cell.count("\n") for cell in cells):
                raise csv.Error("a quoted cell runs over other rows, so close its quotation mark")
            if any(cells):
                yield Row(f"line {line}", [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}.") from None


def workbook_sheets(content: bytes) -> list[Sheet]:
    """The sheets that are not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise InputError("this workbook unpacks to over 50 MB. Keep only the cards.")
        values, formulas = _cells(content, True), _cells(content, False)
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in many ways, deep in the libraries.
        raise InputError("this is not an xlsx workbook. Save it as xlsx or CSV.") from None
    return [
        Sheet(f"sheet {name!r}", _workbook_rows(name, rows, formulas[name]))
        for name, rows in values.items()
    ]


def _cells(content: bytes, computed: bool) -> dict[str, list[tuple[Any, ...]]]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
        found = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            if sheet.sheet_state == "visible":
                rows = (row[:_MOST_COLUMNS] for row in sheet.iter_rows(values_only=True))
                found[sheet.title] = list(islice(rows, _MOST_ROWS))
                if any(any(row) for row in rows):
                    raise InputError(f"sheet {sheet.title!r} has over {_MOST_ROWS:,} rows.")
        return found


def _workbook_rows(
    name: str, values: list[tuple[Any, ...]], formulas: list[tuple[Any, ...]]
) -> Iterator[Row]:
    for number, pair in enumerate(zip(values, formulas, strict=True), 1):
        # A formula that was never worked out is passed on as it stands, and not as an empty cell.
        cells = [formula if value is None else value for value, formula in zip(*pair, strict=True)]
        texts = ["" if cell is None else unicodedata.normalize("NFKC", str(cell)) for cell in cells]
        yield Row(f"sheet {name!r}, row {number}", [text.strip() for text in texts])
