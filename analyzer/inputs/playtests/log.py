"""Adds one game to a playtest sheet that is kept as text, in that sheet's own layout."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress

from analyzer.common.errors import InputError
from analyzer.common.sheets import best_split, is_workbook
from analyzer.common.text_files import blaming, decode
from analyzer.inputs.playtests import cells
from analyzer.inputs.playtests.sheet import Playtest, Sheet, Table, parse_sheet
from analyzer.model.game import Game

_WORKBOOKS = (".xlsx", ".xls", ".ods")


def with_game(
    game: Game, content: bytes, path: str, new: Playtest, remarks: dict[str, str]
) -> bytes:
    """The sheet with a row for the game, and a column for whatever had none.

    `remarks` go by the role of their column. The result is read back, so no sheet is spoilt.
    """
    if is_workbook(content) or path.lower().endswith(_WORKBOOKS):
        raise InputError(f"--log writes only text sheets, such as CSV, and {path} is a workbook.")
    before = parse_sheet(game, content, path) if content.strip() else Sheet(path, [], [], [], None)
    with blaming(path):
        text = decode(content)[0].rstrip("\n") if content.strip() else ""
        if text and not before.last_table:
            raise InputError("this is no playtest sheet. Give --log a new name.")
    lines = text.split("\n") if text else [""]
    delimiter = "\t" if path.lower().endswith(".tsv") else ","
    if text:
        delimiter = best_split(text, cells.is_header, cells.is_record)[1]

    headings, rows = _laid_out(game, before, new, remarks)
    top = int(before.last_table.header.place.split()[-1]) - 1 if before.last_table else 0
    lines[top] = _line(headings, delimiter)
    lines += (_line(row, delimiter) for row in rows)
    text = "".join(line + ("\r\n" if b"\r\n" in content else "\n") for line in lines)
    # A spreadsheet needs the byte-order mark to read Japanese.
    written = text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")
    with suppress(InputError):
        after = parse_sheet(game, written, path).games
        if list(map(_content, after)) == list(map(_content, [*before.games, new])):
            return written
    raise InputError(
        f"{path} would not read back with this game in it. Give --name a name that is no heading "
        "and no rival's, or --log a new file."
    )


def _laid_out(
    game: Game, sheet: Sheet, new: Playtest, remarks: dict[str, str]
) -> tuple[dict[int, str], list[dict[int, str]]]:
    """The header and the new rows, by column."""
    table, step = sheet.last_table, f"{game.terms.step}s"
    headings = dict(table.header.cells) if table else {}
    used = {at for row in (table.rows if table else ()) for at in row.cells}

    def column(heading: str, known: int | None) -> int:
        if known is None:
            headings[known := max([-1, *headings, *used]) + 1] = cells.as_cell(heading)
        return known

    def of_role(*roles: str) -> int:
        return column(roles[0], table.column(*roles) if table else None)

    row = {of_role("date"): remarks["date"]}
    if table and table.is_long:
        row[of_role("game")] = _new_number(table)
        rows = [
            {of_role("player"): cells.as_cell(name), of_role("score"): str(score)}
            for name, score in new.scores.items()
        ]
    else:
        known = {name.casefold(): at for at, name in table.names.items()} if table else {}
        scores = new.scores.items()
        rows = [{column(name, known.get(name.casefold())): str(score) for name, score in scores}]
    row[of_role("first")] = cells.as_cell(new.first or "")
    row[of_role(step, "rounds", "turns")] = str(new.length)
    row[of_role("notes")] = cells.as_cell(remarks["notes"])
    return headings, [row | each for each in rows]


def _new_number(table: Table) -> str:
    numbers = (cells.number_in(table.cell(row, "game")) or 0 for row in table.rows)
    return str(int(max(numbers, default=0)) + 1)


def _line(row: dict[int, str], delimiter: str) -> str:
    buffer, texts = io.StringIO(), [row.get(at, "") for at in range(max(row) + 1)]
    csv.writer(buffer, delimiter=delimiter).writerow(texts)
    return buffer.getvalue().removesuffix("\r\n")


def _content(game: Playtest) -> Iterable[object]:
    scores = {name.casefold(): score for name, score in game.scores.items()}
    return scores, game.first and game.first.casefold(), game.length, game.minutes
