"""A script: a workbook comes in on standard input, and each sheet's rows go out as JSON.

It has a process to itself because calamine lays each sheet out in full. A small file with one far
cell can ask for gigabytes, and calamine aborts if it is denied them.

Calamine gives values only, so each format has a function that finds what is struck or hidden.
"""

import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, SheetVisibleEnum, load_workbook

_ERROR = re.compile(rb'(<(?:\w+:)?c\b[^<>]*\bt=)"e"')
_UNCOMPUTED = re.compile(
    rb'<((?:\w+:)?)c\b(?![^<>]*"str")[^<>]*\b(r="\w+")[^<>]*>'
    rb"<\1f\b[^<>]*>([^<]*)</\1f>(?:<\1v ?/>|<\1v></\1v>)?</\1c>"
)
_MAY_BE_STRUCK = re.compile(rb"""[<:]strike\b(?! val=["'](0|false))|\bhidden=["'](1|true)""")
_STRUCK_BY_RULE = "conditional formatting strikes cells through, and we cannot see which"
Cell = tuple[str, int, int]  # its sheet, row and column
_EVERY_ROW = -1  # the row of a Cell that stands for a hidden column


def _with_faults_as_text(parts: dict[str, bytes]) -> bytes:
    """An xlsx file in which #REF!, and a formula never worked out, are text and not empty."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as copy:
        for name, part in parts.items():
            xml = _ERROR.sub(rb'\1"str"', part)
            copy.writestr(name, _UNCOMPUTED.sub(rb'<\1c \2 t="str"><\1v>=\3</\1v></\1c>', xml))
    return buffer.getvalue()


def _struck_in_xlsx(content: bytes) -> Iterator[Cell]:
    import openpyxl

    for sheet in openpyxl.load_workbook(io.BytesIO(content), rich_text=True).worksheets:
        styles = (rule.dxf for each in sheet.conditional_formatting for rule in each.rules)
        is_shown = sheet.sheet_state == "visible"
        if is_shown and any(style and style.font and style.font.strike for style in styles):
            sys.exit(_STRUCK_BY_RULE)
        for columns in sheet.column_dimensions.values():
            if columns.hidden:
                yield from (
                    (sheet.title, _EVERY_ROW, at) for at in range(columns.min - 1, columns.max)
                )
        # Not `iter_rows`, which would make every empty cell up to the last formatted one.
        for (row, column), cell in sheet._cells.items():
            runs = cell.value if isinstance(cell.value, list) else []
            fonts = [cell.font, *(run.font for run in runs if not isinstance(run, str))]
            if sheet.row_dimensions[row].hidden or any(font.strike for font in fonts):
                yield sheet.title, row - 1, column - 1


def _struck_in_xls(content: bytes) -> Iterator[Cell]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=sys.stderr)
    for sheet in book.sheets():
        yield from (
            (sheet.name, _EVERY_ROW, at) for at, each in sheet.colinfo_map.items() if each.hidden
        )
        for row in range(sheet.nrows):
            is_hidden = row in sheet.rowinfo_map and sheet.rowinfo_map[row].hidden
            for column in range(sheet.ncols):
                fonts = [font for _, font in sheet.rich_text_runlist_map.get((row, column), ())]
                fonts.append(book.xf_list[sheet.cell_xf_index(row, column)].font_index)
                if is_hidden or any(book.font_list[font].struck_out for font in fonts):
                    yield sheet.name, row, column


def _struck_in_ods(parts: dict[str, bytes]) -> Iterator[Cell]:
    named, body = (
        ElementTree.fromstring(parts.get(name, b"<a/>")) for name in ("styles.xml", "content.xml")
    )
    struck = set[str]()  # the names of styles
    for style in [*named.iterfind(".//{*}style"), *body.iterfind(".//{*}style")]:
        lines = [_attribute(each, "text-line-through-style") for each in style]
        is_inherited = _attribute(style, "parent-style-name") in struck and "none" not in lines
        if is_inherited or {*lines} - {"", "none"}:
            struck.add(_attribute(style, "name"))
    if any(_attribute(each, "apply-style-name") in struck for each in body.iterfind(".//{*}map")):
        sys.exit(_STRUCK_BY_RULE)
    for sheet in body.iterfind(".//{*}table"):
        columns = _repeated(sheet.iterfind(".//{*}table-column"), "columns", only_filled=False)
        defaults = {}
        for at, each in columns:
            defaults[at] = _attribute(each, "default-cell-style-name")
            if _attribute(each, "visibility") == "collapse":
                yield _attribute(sheet, "name"), _EVERY_ROW, at
        for row, cells in _repeated(sheet.iterfind(".//{*}table-row"), "rows"):
            is_hidden = _attribute(cells, "visibility") in ("collapse", "filter")
            for column, cell in _repeated(cells, "columns"):
                styles = {_attribute(each, "style-name") for each in cell.iter()}
                if not _attribute(cell, "style-name"):
                    styles.add(
                        _attribute(cells, "default-cell-style-name") or defaults.get(column, "")
                    )
                if is_hidden or styles & struck:
                    yield _attribute(sheet, "name"), row, column


def _attribute(element: ElementTree.Element, name: str) -> str:
    """An attribute's value, whatever its namespace."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def _repeated(
    elements: Iterable[ElementTree.Element], what: str, only_filled: bool = True
) -> Iterator[tuple[int, ElementTree.Element]]:
    """Numbers the rows or columns of an ods file, which writes a run of equal ones once."""
    start = 0
    for element in elements:
        end = start + int(_attribute(element, f"number-{what}-repeated") or 1)
        if not only_filled or "".join(element.itertext()).strip():
            yield from ((at, element) for at in range(start, end))
        start = end


def _rows(
    sheet: CalamineSheet, is_xlsx: bool, struck: set[Cell]
) -> Iterator[tuple[str, list[str], list[int], list[int], list[int], str]]:
    """Each filled row's place, its texts, its unsure, struck and hidden columns, and its sheet."""
    grid, merged, name = sheet.to_python(skip_empty_area=False), set[tuple[int, int]](), sheet.name
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom + 1, len(grid))):
            filled = [at for at, cell in enumerate(grid[row]) if cell != ""]
            if column < len(grid[row]) and filled:
                grid[row][column] = grid[top][column]
                merged.add((row, column))
                if all((name, row, at) in struck for at in filled):
                    struck.add((name, row, column))
    for row, cells in enumerate(grid):
        if cells.count("") < len(cells):
            texts = [f"{cell:.15g}" if type(cell) is float else str(cell)[:200] for cell in cells]
            unsure = [
                at for at, text in enumerate(texts) if (row, at) in merged or not (text or is_xlsx)
            ]
            marked = [at for at in range(len(cells)) if (name, row, at) in struck]
            hidden = [at for at in range(len(cells)) if (name, _EVERY_ROW, at) in struck]
            yield f"sheet {name!r}, row {row + 1}", texts, unsure, marked, hidden, name


def main() -> None:
    content, parts = sys.stdin.buffer.read(), {}
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as packed:
            if sum(entry.file_size for entry in packed.infolist()) > 50 * 2**20:
                sys.exit("it unpacks to over 50 MB")
            parts = {name: packed.read(name) for name in packed.namelist()}
    is_xlsx = "xl/workbook.xml" in parts
    book = load_workbook(io.BytesIO(_with_faults_as_text(parts) if is_xlsx else content))
    if is_xlsx:  # openpyxl is slow, and most workbooks have nothing for it to find.
        has_marks = any(map(_MAY_BE_STRUCK.search, parts.values()))
        struck = set(_struck_in_xlsx(content) if has_marks else ())
    elif parts and "content.xml" not in parts:
        sys.exit("it is none of xlsx, xls and ods")
    else:
        struck = set(_struck_in_ods(parts) if parts else _struck_in_xls(content))
    sheets: list[object] = [
        list(_rows(book.get_sheet_by_name(each.name), is_xlsx, struck))
        if each.visible == SheetVisibleEnum.Visible
        else [(f"sheet {each.name!r}", ["hidden"])]  # so that it is seen to be ignored
        for each in book.sheets_metadata
    ]
    print(json.dumps(sheets))


if __name__ == "__main__":
    main()
