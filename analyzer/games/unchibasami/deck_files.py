"""Reads a deck from delimited text, a workbook or TOML, and writes one."""

import io
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.sheet_lines import Line, SplitFile
from analyzer.common.sheets import Sheet, read_sheet
from analyzer.common.text_files import decode, parse_toml
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import Deck, build_deck
from analyzer.games.unchibasami.deck_columns import HEADER, GivenRoles
from analyzer.games.unchibasami.deck_ledger import Ledger

_FORMATS = {".csv": ",", ".tsv": "\t", ".txt": "\t", ".toml": "", ".xlsx": ""}


class ParsedDeck(NamedTuple):
    deck: Deck
    remarks: list[str]  # on how the file was understood, with the deck's notes at more length


def parse_deck(content: bytes, path: str, columns: Sequence[str] = ()) -> ParsedDeck:
    """Reads a deck from a file's bytes.

    `columns` are ROLE=NAME, as for --column. The path is only a name, and is not opened.
    """
    answers = GivenRoles(path, columns)
    with blaming(path):
        if PurePath(path).suffix.lower() == ".toml":
            sheet = _toml_sheet(content, answers)
        else:
            sheet = read_sheet(content, answers.layout)
    with blaming(sheet.called(path)):
        # A few Japanese words may pass for Western text, and the cards that they mark be missed.
        if sheet.file.encoding == "cp1252" and cells.JAPANESE.search(
            content.decode("cp932", "replace")
        ):
            raise InputError(
                "its few Japanese words leave its encoding in doubt. Save it as UTF-8."
            )
        cards = Ledger(sheet, answers).read()
        deck = build_deck(cards, path, sheet.summary(path))
    return ParsedDeck(deck, [f"Read as {sheet.file.form}.", *sheet.sentences(200)])


def _toml_sheet(content: bytes, answers: GivenRoles) -> Sheet:
    """The [[card]] tables, as the rows of a sheet."""
    (text, encoding), ignored = decode(content), []
    tables: list[Any] = []
    for key, value in parse_toml(text).items():
        if key.lower() in ("card", "cards"):
            tables += value if isinstance(value, list) else [value]
        elif _role_of_key(key) in ("label", "notes"):
            ignored.append(quoted(key))
        else:
            one_of(key, ["card"], "key")  # which refuses it
    lines = [n for n, line in enumerate(text.split("\n"), 1) if line.lstrip().startswith("[[")]
    names, rows = [*HEADER], []
    for index, table in enumerate(tables):
        place = f"line {lines[index]}" if len(lines) == len(tables) else f"card {index + 1}"
        with blaming(place):
            if not isinstance(table, dict):
                raise InputError("a card is a [[card]] table with a kind, a value and a count.")
            roles = {key: _role_of_key(key) or one_of(key, HEADER, "key") for key in table}
            card = {roles[key] if roles[key] in HEADER else key: str(table[key]) for key in table}
            if len(card) < len(table):
                raise InputError("the kind, the value or the count is given twice.")
            card = {"kind": "", "value": "", "count": "1"} | card
            cells.read_cards(cells.read_kind(card["kind"]), card["value"], card["count"])
        names += [name for name in card if name not in names]
        rows.append(Line(place, {names.index(name): cell[:200] for name, cell in card.items()}))
    header = Line("its cards", dict(enumerate(names)))
    sheet = Sheet(SplitFile("TOML", [[header, *rows]], encoding), answers.layout)
    sheet.notes["Ignored"] += ignored
    return sheet


def _role_of_key(key: str) -> str:
    return "label" if key.lower() in ("no", "#") else cells.COLUMNS.role_of(key)


def deck_bytes(deck: Deck, suffix: str = ".csv") -> bytes:
    """The deck as a file of that kind."""
    suffix = one_of(suffix.lower(), _FORMATS, "kind of deck file")
    rows = [HEADER, *deck.cards()]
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
