"""Finds which tables, rows and columns of a playtest sheet hold games, and notes the others."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from analyzer.common.errors import InputError, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line
from analyzer.common.sheets import Sheet, SheetTable, is_total
from analyzer.inputs.playtests import cells, labels, questions
from analyzer.inputs.playtests.seats import SeatColumns, chosen_columns, named_seats, number_columns
from analyzer.model.game import Game

_WRITTEN_ONCE = ("date", *cells.WHAT_WAS_PLAYED)  # An empty cell means "as above".
_NO_GAME = "Left out, for words where the other rows have a date or a number"


def game_rows(
    sheet: Sheet, game: Game, chosen: Collection[str], only: Mapping[str, Collection[str]]
) -> dict[SheetTable, list[Line]]:
    """The rows that are games, by their table. The last two arguments are --person and --only."""
    sheet.ignore(*sheet.loose)
    tables = dict(_tables(sheet, game, chosen))
    labels.add_sections(sheet, tables, game)
    for column, values in only.items():
        questions.check_only(tables, column, values)

    def is_wanted(table: SheetTable, row: Line) -> bool:
        if all(plain(row.cell(table.named(column))) in only[column] for column in only):
            return True
        sheet.notes["Left out by --only"].append(row.place)
        return False

    return {table: [row for row in tables[table] if is_wanted(table, row)] for table in tables}


def _tables(
    sheet: Sheet, game: Game, chosen: Collection[str]
) -> Iterator[tuple[SheetTable, list[Line]]]:
    """The tables that hold games, and the rows that are games in each."""
    for table in sheet.tables:
        is_named = bool(named_seats(table))
        columns = number_columns(table, table.rows)
        if not is_named and len(columns) < 2 and not chosen_columns(table, chosen):
            sheet.ignore(table.header, *table.rows)
            continue
        if not is_named and not chosen:
            questions.refuse_games_as_columns(table, columns)
        rows = list[Line]()
        for row in table.rows:
            texts = [cell for at, cell in row.cells.items() if table.roles.get(at) != "notes"]
            is_remark = len(row.cells) == 1 and not any(map(cells.is_numeric, texts))
            is_sum = row is table.rows[-1] and not is_named and _adds_up(row, rows, columns)
            if is_remark or is_sum or any(map(is_total, texts)):
                sheet.ignore(row)
            else:
                rows.append(row)
        labels.find_versions(table, rows, game)
        people = chosen_columns(table, chosen) or columns
        summaries = labels.summary_rows(table, rows, people, game)
        sheet.ignore(*(row for row in rows if row.place in summaries), note=_NO_GAME)
        yield table, list(_filled(table, [row for row in rows if row.place not in summaries]))


def _filled(table: SheetTable, rows: Sequence[Line]) -> Iterator[Line]:
    """Copies of the rows, each with what was written once above it."""
    once = [at for at, role in table.roles.items() if role in _WRITTEN_ONCE]
    above: dict[int, str] = {}
    for row in rows:
        above |= {at: row.cells[at] for at in once if at in row.cells}
        yield row._replace(cells=above | row.cells)


def _adds_up(row: Line, above: Sequence[Line], columns: Sequence[int]) -> bool:
    """Whether a row with no label holds the sums of those above it."""
    *games, last = (
        [cells.number_in(line.cell(at)) or 0 for at in columns] for line in [*above, row]
    )
    sizes = [sum(map(abs, game)) for game in games]
    is_sum = last == [sum(column) for column in zip(*games, strict=True)]
    return len(games) > 2 and is_sum and sum(map(abs, last)) > max(sizes)


def check_columns(
    sheet: Sheet,
    table: SheetTable,
    seats: list[SeatColumns],
    rows: list[Line],
    step: str,
    are_chosen: bool,
) -> None:
    """Refuses columns that repeat or have no heading, and notes those that are not read.

    `step` is the game's word for its rounds or turns. The seats `are_chosen` by --person.
    """
    own = {at for seat in seats for at in seat}
    place, notes = table.header.place, sheet.notes
    is_wide = all(seat.name is None for seat in seats)
    if len(seats) == 1 and not is_wide and table.column("game", "title") is None:
        raise InputError(
            f"{place}: a sheet with the columns player and score needs one for the game."
        )
    for role, columns in table.best.items():  # A person may have a heading's name.
        is_usable = cells.is_in_minutes if role == "minutes" else bool
        columns[:] = [
            at for at in columns if is_usable(table.headings[at]) and not (is_wide and at in own)
        ]
    seen = set()
    for at in filter(lambda at: at >= 0, table.used()):
        role, heading = table.roles.get(at, ""), table.headings.get(at, "")
        is_single = role in ("first", "minutes", "rounds", "turns") and at in table.best[role]
        key = heading.casefold() if is_wide and at in own else role if is_single else at
        if key in seen:
            raise InputError(f"{place}: there are two columns for {quoted(heading)}. Rename one.")
        seen.add(key)
        filled = [row for row in rows if at in row.cells]
        numbers = [row for row in filled if cells.is_numeric(row.cells[at])]
        if numbers and is_wide and not heading and at > min(table.roles) and not are_chosen:
            raise InputError(
                f"{numbers[0].place}: {quoted(numbers[0].cells[at])} is in a column with no "
                "heading. Head it with a person's name, or with notes."
            )
        is_read = at in own or is_single or role in (*_WRITTEN_ONCE, "winner", "notes")
        if filled and not is_read:
            notes["Ignored columns"].append(quoted(table.name(at)))
    lengths = table.column(step, "rounds", "turns")
    if lengths is not None and table.roles[lengths] != step:
        notes["Assumed"].append(f"the sheet's {table.roles[lengths]} are {step}")
