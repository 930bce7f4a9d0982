"""A script: a workbook comes in on standard input, and each sheet's rows go out as JSON.

It has a process to itself because calamine lays each sheet out in full. A small file with one far
cell can ask for gigabytes, and calamine aborts if it is denied them.
"""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import CalamineSheet, SheetVisibleEnum, load_workbook

_ERROR = re.compile(rb'(<(?:\w+:)?c\b[^<>]*\bt=)"e"')
_UNCOMPUTED = re.compile(
    rb'<((?:\w+:)?)c\b(?![^<>]*"str")[^<>]*\b(r="\w+")[^<>]*>'
    rb"<\1f\b[^<>]*>([^<]*)</\1f>(?:<\1v ?/>|<\1v></\1v>)?</\1c>"
)


def _with_faults_as_text(content: bytes) -> bytes:
    """Calamine takes #REF!, and a formula that was never worked out, for an empty cell."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as given, zipfile.ZipFile(buffer, "w") as copy:
        if sum(entry.file_size for entry in given.infolist()) > 50 * 2**20:
            sys.exit("it unpacks to over 50 MB")
        for name in given.namelist():
            xml = _ERROR.sub(rb'\1"str"', given.read(name))
            copy.writestr(name, _UNCOMPUTED.sub(rb'<\1c \2 t="str"><\1v>=\3</\1v></\1c>', xml))
    return buffer.getvalue()


def _rows(sheet: CalamineSheet, is_xlsx: bool) -> Iterator[tuple[str, list[str], list[int]]]:
    grid, merged = sheet.to_python(skip_empty_area=False), set[tuple[int, int]]()
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom + 1, len(grid))):
            if column < len(grid[row]) and any(cell != "" for cell in grid[row]):
                grid[row][column] = grid[top][column]
                merged.add((row, column))
    for row, cells in enumerate(grid):
        if cells.count("") < len(cells):
            texts = [f"{cell:.15g}" if type(cell) is float else str(cell)[:200] for cell in cells]
            unsure = [
                at for at, text in enumerate(texts) if (row, at) in merged or not (text or is_xlsx)
            ]
            yield f"sheet {sheet.name!r}, row {row + 1}", texts, unsure


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # Not every system limits memory.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
    content = sys.stdin.buffer.read()
    is_xlsx = content.startswith(b"PK") and b"xl/workbook.xml" in content
    book = load_workbook(io.BytesIO(_with_faults_as_text(content) if is_xlsx else content))
    sheets: list[object] = [
        list(_rows(book.get_sheet_by_name(each.name), is_xlsx))
        if each.visible == SheetVisibleEnum.Visible
        else [(f"sheet {each.name!r}", ["hidden"], [])]  # so that it is seen to be ignored
        for each in book.sheets_metadata
    ]
    print(json.dumps(sheets))
