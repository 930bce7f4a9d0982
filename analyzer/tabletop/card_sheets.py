"""A designer's own sheet of cards: any columns, of which the first names the row."""

import ast
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.sheet_lines import Line, SplitFile
from analyzer.common.sheets import (
    NO,
    NOTES,
    YES,
    Columns,
    Layout,
    Sheet,
    SheetTable,
    is_total,
    read_sheet,
    some_of,
    whole_in,
)
from analyzer.common.text_files import decode, parse_toml
from analyzer.model.options import LARGEST_CELL
from analyzer.user_code.copies import is_library

MOST_ROWS = 1000
_CURRENCY = "[$€£¥円]"
_BLANK = re.compile("[-‐-―]?")  # noqa: RUF001
_FRACTION = re.compile(
    r"(?P<number>[-+]?([0-9]{1,9}|[0-9]{0,9}[.,][0-9]{1,20})(e[-+]?[0-9]{1,2})?) ?(?P<percent>%?)"
)
_THOUSAND_OR_FRACTION = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_NO_VALUE = re.compile(r"=.|#[A-Z/0]+[!?]$|#N/A$")
_SPLIT_WRONGLY = re.compile(r"[;\t|]|,\S")


class CardSheet(NamedTuple):
    """A sheet as it was read. A column holds one kind of value: numbers, truths or texts."""

    columns: tuple[str, ...]  # as attributes
    rows: tuple[tuple[Any, ...], ...]
    names: tuple[str, ...]  # of the rows, as --set takes them
    notes: tuple[str, ...] = ()  # on how it was read, for the terminal only

    def numbers(self) -> Iterator[tuple[str, str, Any]]:
        """The row's name, the column and the value of each cell that --set can change."""
        for name, row in zip(self.names, self.rows, strict=True):
            cells = list(zip(self.columns, row, strict=True))[1:]
            yield from ((name, key, cell) for key, cell in cells if not isinstance(cell, str))

    def by_column(self, *kinds: type) -> Iterator[dict[str, Any]]:
        """The cells of each later column of these kinds, by the names that --set gives them."""
        for at, column in enumerate(self.columns[1:], 1):
            if type(self.rows[0][at]) in kinds:
                rows = zip(self.names, self.rows, strict=True)
                yield {f"{name}.{column}": row[at] for name, row in rows}


class Uses(NamedTuple):
    """What a game's text shows of how it uses a sheet's columns."""

    words: Collection[object] | None  # all that may name one, or None where that cannot be told
    texts: Mapping[str, set[str]]  # that it compares a column with, if never with a number

    def has(self, column: str) -> bool:
        return self.words is None or column in self.words


def uses_in(tree: ast.Module) -> Uses:
    """Read a game file for its use of columns. A module that it imports may use any."""
    words, is_whole, compared = set[object](), True, defaultdict[str, set[Any]](set)
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=word) | ast.Constant(value=word):
                words.add(word)
            case ast.Import(names=modules):
                is_whole &= all(is_library(each.name) for each in modules)
            case ast.ImportFrom(module=module):
                is_whole &= is_library(module)
            case ast.Compare(left=ast.Attribute(attr=column), comparators=[other]):
                listed = getattr(other, "elts", [other])
                compared[column] |= {e.value for e in listed if isinstance(e, ast.Constant)}
    texts = {key: each for key, each in compared.items() if {*map(type, each)} == {str}}
    return Uses(words if is_whole else None, texts)


def read_cards(content: bytes, path: str, tab: str | None, uses: Uses) -> CardSheet:
    """Read a sheet from a file's bytes. The path is only a name.

    A column of words that the game does not use is left out, so that it is as free as a comment.
    """
    with blaming(path):
        is_toml = PurePath(path).suffix.lower() == ".toml"
        sheet = _toml_sheet(content) if is_toml else read_sheet(content, _LAYOUT)
    with blaming(sheet.called(path)):
        table = _only_table(sheet, tab)
        rows, columns = _card_rows(sheet, table), dict[str, list[Any]]()
        for at in table.used():
            if at not in table.headings:
                sheet.notes["Ignored, as it has no heading"].append(f"column {table.name(at)}")
                continue
            name = _attribute(table.headings[at])
            if name in columns:
                raise InputError(f"{table.header.place}: two columns are both called {name}.")
            is_free = not columns or table.roles[at] == NOTES.role or not uses.has(name)
            if name in uses.texts:
                cells = _texts(rows, at, uses.texts[name])
            else:
                cells = _column(sheet, rows, at, name, is_free)
            if not columns and isinstance(cells[0], bool):  # Cards may be called X and Y.
                cells = [row.cell(at) for row in rows]
            if not columns or uses.has(name) or not isinstance(cells[0], str):
                columns[name] = cells
        names = _row_names(rows, min(table.headings))
    cards = tuple(zip(*columns.values(), strict=True))
    return CardSheet(tuple(columns), cards, names, sheet.summary(path))


def _is_header(cells: Collection[str]) -> bool:
    return _is_split(cells) and not _has_number(cells)


def _is_record(cells: Collection[str]) -> bool:
    return _is_split(cells) and _has_number(cells)


def _is_split(cells: Collection[str]) -> bool:
    """Whether a line has been parted into cells at the right mark."""
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and not _SPLIT_WRONGLY.search(filled[0])


def _has_number(cells: Collection[str]) -> bool:
    return any(_number(cell) is not None for cell in cells)


def _continues(table: SheetTable, line: Line) -> bool:
    """Whether a line of words is a card. If it is wider, the headings so far were only a title."""
    is_wider = len(line.cells) > len(table.headings)
    return not is_wider or any(_has_number(row.cells.values()) for row in table.rows)


_LAYOUT = Layout(Columns(NOTES), _is_header, _is_record, _continues)


def _toml_sheet(content: bytes) -> Sheet:
    """The file's one list of tables, such as [[card]], as the rows of a sheet."""
    text, encoding = decode(content)
    lists = [each for each in parse_toml(text).values() if isinstance(each, list)]
    if len(lists) != 1 or not all(isinstance(each, dict) for each in lists[0]):
        raise InputError("a sheet in TOML has one [[card]] table for each card, and no other list.")
    keys = list(dict.fromkeys(key for card in lists[0] for key in card))
    rows = (
        Line(f"card {number}", {keys.index(key): str(card[key]) for key in card if card[key] != ""})
        for number, card in enumerate(lists[0], 1)
    )
    header = Line("its cards", dict(enumerate(keys)))
    return Sheet(SplitFile("TOML", [[header, *rows]], encoding), _LAYOUT)


def _only_table(sheet: Sheet, tab: str | None) -> SheetTable:
    """The table of cards. What else the file has is noted, or refused if it may be cards too."""
    tabs = dict.fromkeys(line.tab for line in sheet.lines if line.tab)
    chosen = tab and tabs and one_of(tab, tabs, "tab")
    tables = [each for each in sheet.tables if each.rows and chosen in (None, {}, each.header.tab)]
    found = [each for each in tables if any(_is_record(r.cells.values()) for r in each.rows)]
    if len(found := found or tables[-1:]) > 1:
        raise InputError(
            f"it has cards on the tabs {some_of(quoted(each.header.tab) for each in found)}. Name "
            'one, as in sheet("cards.xlsx", tab="Cards").'
        )
    if not found:
        raise InputError(
            "it needs a line of two or more headings in words, and a row for each card."
        )
    [table] = found
    others = [
        line for line in sheet.lines if line is not table.header and line.tab == table.header.tab
    ]
    for line in others[: len(others) - len(table.rows)]:
        if _is_record(line.cells.values()) and len(line.cells) >= len(table.headings):
            raise InputError(
                f"{line.place} has numbers, but comes before the headings. Begin with a line that "
                "has a word over each column."
            )
        sheet.ignore(line)
    if not chosen:
        sheet.notes["Ignored"] += (f"the tab {quoted(e)}" for e in tabs if e != table.header.tab)
    return table


def _card_rows(sheet: Sheet, table: SheetTable) -> list[Line]:
    """The rows that are cards, and not totals or the headings again."""
    first, rows = min(table.headings), list[Line]()
    for row in table.rows:
        name = row.cell(first)
        if is_total(name) or row.cells == table.headings or (not name and _adds_up(row, rows)):
            sheet.ignore(row)
        elif not name:
            raise InputError(f"{row.place} has no name under {quoted(table.headings[first])}.")
        elif len(row.cells) == 1:
            raise InputError(
                f"{row.place} has only {quoted(name)}. If that is a card, put a 0 in its row, and "
                "if it is a heading or a remark, begin it with '# '."
            )
        else:
            rows.append(row)
    if not 0 < len(rows) <= MOST_ROWS:
        raise InputError(f"it has {len(rows):,} cards, and there must be 1 to {MOST_ROWS:,}.")
    return rows


def _adds_up(row: Line, above: Sequence[Line]) -> bool:
    """Whether each of a row's cells is the sum of those above it."""
    return len(above) > 1 and all(
        _number(cell) == sum(_number(each.cell(at)) or 0 for each in above)
        for at, cell in row.cells.items()
    )


def _attribute(heading: str) -> str:
    """A heading in lower case with underscores, and made into a name that Python allows."""
    name = re.sub(r"[\W_]+", "_", plain(heading)).strip("_")
    name = name if name.isidentifier() else f"column_{name}".strip("_")
    return f"{name}_" if keyword.iskeyword(name) else name


def _row_names(rows: Sequence[Line], first: int) -> tuple[str, ...]:
    """The rows' names, with underscores for the marks that part the words of a command."""
    names = tuple(re.sub(r"[\s,;:=]+", "_", row.cell(first)) for row in rows)
    counts = Counter(names)
    for name in (name for name, count in counts.items() if count > 1):
        places = (row.place for row, each in zip(rows, names, strict=True) if each == name)
        raise InputError(
            f"{quoted(name)} is the name on {some_of(places)}. The first column needs another "
            "name for each row, so count a card's copies in a column."
        )
    return names


def _texts(rows: Sequence[Line], at: int, wanted: Collection[str]) -> list[Any]:
    """A column that the rules compare with these texts. A cell that nearly matches is refused."""
    spellings = {_bare(text): text for text in wanted if text}
    for row in rows:
        if (cell := row.cell(at)) not in wanted and (meant := spellings.get(_bare(cell))):
            raise InputError(
                f"{row.place} has {quoted(cell)}, where the rules look for {quoted(meant)}. Spell "
                "the two alike."
            )
    return [row.cell(at) for row in rows]


def _bare(text: str) -> str:
    return plain(text).rstrip(".")


def _column(sheet: Sheet, rows: Sequence[Line], at: int, name: str, is_free: bool) -> list[Any]:
    """A column's values, where a blank is 0, False or no text. A free one may mix their kinds."""
    cells = [row.cell(at) for row in rows]
    filled = [row for row in rows if not _BLANK.fullmatch(row.cell(at))]
    words = [row for row in filled if _number(row.cell(at)) is None]
    for row in () if is_free else words:
        if _NO_VALUE.match(row.cell(at)):
            raise InputError(
                f"{row.place}: {name} is {quoted(row.cell(at))}, a formula with no value saved. "
                "Type the value, or save the file from a spreadsheet."
            )
    others = [row for row in filled if plain(row.cell(at)) not in YES | NO]
    if words and not others:
        return [plain(cell) in YES for cell in cells]
    # As a text, "no" would count as true.
    has_no = any(plain(row.cell(at)) in NO for row in words)
    if has_no and not is_free and 2 * len(others) <= len(filled) < 2 * len(words):
        raise InputError(
            f"{others[0].place}: {name} is {quoted(others[0].cell(at))}, but yes or no in other "
            "rows. Make it one of those."
        )
    if len(words) == len(filled) > 0 or (words and is_free):
        return ["" if _BLANK.fullmatch(cell) else cell for cell in cells]
    for row in words:
        raise InputError(
            f"{row.place}: {name} is {quoted(row.cell(at))}, but a number in other rows. Make it a "
            "number, and keep any words in a column of their own."
        )
    numbers = [_checked_number(sheet, row, at) for row in rows]
    return numbers if all(isinstance(each, int) for each in numbers) else list(map(float, numbers))


def _checked_number(sheet: Sheet, row: Line, at: int) -> float:
    """A cell's number. Only where commas do not part the cells may either mark mean decimals."""
    cell = row.cell(at)
    if sheet.file.delimiter not in ("", ",") and _THOUSAND_OR_FRACTION.fullmatch(cell):
        raise InputError(
            f"{row.place}: in {quoted(cell)} the mark may part thousands or decimals. Leave it "
            "out, or add a 0 to the decimals."
        )
    if abs(number := _number(cell) or 0) > LARGEST_CELL:
        raise InputError(f"{row.place}: {quoted(cell)} is beyond ±{LARGEST_CELL:,}.")
    return number


def _number(cell: str) -> float | None:
    """The cell's number, which is an int if it is whole. None if it has none."""
    if (whole := whole_in(cell, _CURRENCY)) is not None:
        return whole
    if not (match := _FRACTION.fullmatch(re.sub(_CURRENCY, "", plain(cell)))):
        return None
    number = float(match["number"].replace(",", ".")) / (100 if match["percent"] else 1)
    return int(number) if number.is_integer() else number
