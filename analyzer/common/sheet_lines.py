"""Splits delimited text or a workbook into lines of cells."""

import csv
import io
import json
import re
import subprocess
import sys
import time
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from analyzer.common.errors import InputError
from analyzer.common.text_files import decode

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_WIDE_DELIMITERS = str.maketrans("\uff0c\uff1b\uff5c\u3000\xa0", ",;|  ")
_WORKBOOK_SECONDS, _WORKBOOK_BYTES = 15, 2**29
LONGEST_CELL = 200
_split = partial(csv.reader, skipinitialspace=True)
LineTest = Callable[[Collection[str]], bool]


class Line(NamedTuple):
    """A line of text, or a row of a workbook. Its columns count from 0."""

    place: str  # such as "line 3"
    cells: dict[int, str]  # by column, without the empty ones
    unsure: Collection[int] = ()  # columns that are merged upwards, or whose blank may hide a value
    struck: Collection[int] = ()  # columns that are struck through, or all in a hidden row
    hidden: Mapping[int, str] = {}  # the cells in hidden columns, which `cells` lacks
    tab: str = ""  # the name of a workbook's sheet

    def cell(self, at: int | None) -> str:
        """The text in a column. It is empty where there is no such column."""
        return "" if at is None else self.cells.get(at, "")


class SplitFile(NamedTuple):
    """A file's lines, and how it was saved."""

    form: str  # in words
    pages: list[Iterable[Line]]  # one for each sheet of a workbook
    encoding: str = "utf-8"
    delimiter: str = ""


def split_file(content: bytes, is_header: LineTest, is_record: LineTest) -> SplitFile:
    """Splits text at the delimiter that gives a header and the most records."""
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        pages = _workbook(content)
        return SplitFile("a workbook", [(_line(*row) for row in page) for page in pages])

    def fit(way: tuple[str, str]) -> tuple[bool, int]:
        rows = list(_split(way[0][:50_000].split("\n"), delimiter=way[1]))
        return any(map(is_header, rows)), sum(map(is_record, rows))

    text, encoding = decode(content)
    if named := re.match(r'"?sep=([^"\n])"?[,;\t ]*\n', text, re.IGNORECASE):
        text, delimiter = "\n" + text[named.end() :], named[1]
    else:
        # A full-width comma parts cells only in a file that makes more sense that way.
        texts = text, text.translate(_WIDE_DELIMITERS)
        text, delimiter = max(((each, mark) for each in texts for mark in _DELIMITERS), key=fit)
    form = f"{encoding} text with {_DELIMITERS.get(delimiter, repr(delimiter))} between cells"
    return SplitFile(form, [_text_lines(text, delimiter, is_record)], encoding, delimiter)


def _text_lines(text: str, delimiter: str, is_record: LineTest) -> Iterator[Line]:
    """Splits text into lines of cells, and refuses a quotation mark that is left open."""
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
            if any(cells):
                yield _line(f"line {start + 1}", cells)
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {start + 1}: close the quotation mark ({error}).") from None


def _workbook(
    content: bytes,
) -> list[list[tuple[str, list[str], list[int], list[int], list[int], str]]]:
    """Each sheet's rows, read by a process that is stopped if it gets too slow or too large."""
    import psutil

    script = [sys.executable, "-P", str(Path(__file__).with_name("workbook_cells.py"))]
    pipe, deadline = subprocess.PIPE, time.monotonic() + _WORKBOOK_SECONDS
    fault, is_stopped = "its cells are too many, or too far apart", False
    with ThreadPoolExecutor(1) as pool:
        reader = psutil.Popen(script, stdin=pipe, stdout=pipe, stderr=pipe)
        reading = pool.submit(reader.communicate, content)
        # We watch its size, since neither Windows nor macOS enforces a process's RLIMIT_AS.
        while not wait([reading], timeout=0.01).done:
            with suppress(psutil.Error):  # It has just ended.
                # On Windows, the Python of a virtual environment only starts the real one.
                family = [*reader.children(), reader] if sys.platform == "win32" else [reader]
                size = sum(each.memory_info().rss for each in family)
                if size > _WORKBOOK_BYTES or time.monotonic() > deadline:
                    is_stopped = True
                    for each in family:
                        each.kill()
    output, errors = reading.result()
    if reader.returncode == 0 and not is_stopped:
        return json.loads(output)
    is_too_large = is_stopped or re.search(b"MemoryError|overflow|Cell limit", errors)
    if reader.returncode == 1 and not is_too_large:
        fault = repr(errors.decode(errors="replace").strip().split("\n")[-1][-100:])
    raise InputError(f"this workbook cannot be read: {fault}. Copy the table to a new one.")


def _line(
    place: str,
    cells: list[str],
    unsure: Collection[int] = (),
    struck: Collection[int] = (),
    hidden: Collection[int] = (),
    tab: str = "",
) -> Line:
    texts = (unicodedata.normalize("NFKC", cell.strip()[:LONGEST_CELL]) for cell in cells)
    shown = {at: text for at, text in enumerate(texts) if text}
    unseen = {at: shown.pop(at) for at in hidden if at in shown}
    return Line(place, shown, unsure, struck, unseen, tab)
