"""Reads a deck from delimited text, a workbook or TOML, and writes one."""

import io
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.sheets import Row, read_tables
from analyzer.common.text_files import blaming, decode, parse_toml, read_bytes
from analyzer.games.unchibasami import deck_cells as cells
from analyzer.games.unchibasami.deck import Deck, build_deck
from analyzer.games.unchibasami.deck_columns import HEADER, Answers
from analyzer.games.unchibasami.deck_ledger import Ledger

_FORMATS = {".csv": ",", ".tsv": "\t", ".txt": "\t", ".toml": "", ".xlsx": ""}
_TOML_KEYS = cells.HEADINGS | {"no": "label", "#": "label", "back": "back"}


class Reading(NamedTuple):
    deck: Deck
    remarks: list[str]  # on how the file was understood, with the deck's notes at more length


def read_deck(path: str, columns: Sequence[str] = ()) -> Reading:
    return parse_deck(read_bytes(path), path, columns)


def parse_deck(content: bytes, path: str, columns: Sequence[str] = ()) -> Reading:
    """`columns` are ROLE=NAME, as for --column. The path is only a name, and is not opened."""
    ledger = Ledger(Answers(path, columns))
    with blaming(path):
        if PurePath(path).suffix.lower() == ".toml":
            form, tables = "TOML", [_toml_table(decode(content)[0], ledger)]
        else:
            form, tables = read_tables(content, ledger.answers.is_header, cells.is_card)
        for table in tables:
            ledger.read_table(table)
        ledger.close()
        said = " ".join(ledger.sentences(5))
        notes = (f"In {quoted(PurePath(path).name)}: {said}",) if said else ()
        deck = build_deck(ledger.cards, path, notes)
    return Reading(deck, [f"Read as {form}.", *ledger.sentences(200)])


def _toml_table(text: str, ledger: Ledger) -> list[Row]:
    tables: list[Any] = []
    for key, value in parse_toml(text).items():
        if key.lower() in ("card", "cards"):
            tables += value if isinstance(value, list) else [value]
        elif _TOML_KEYS.get(key.lower()) == "label" or one_of(key, ["card"], "key"):
            ledger.notes["Ignored"].append(quoted(key))
    lines = [n for n, line in enumerate(text.split("\n"), 1) if line.lstrip().startswith("[[")]
    names, rows = [*HEADER], []
    for index, table in enumerate(tables):
        place = f"line {lines[index]}" if len(lines) == len(tables) else f"card {index + 1}"
        with blaming(place):
            if not isinstance(table, dict):
                raise InputError("a card is a [[card]] table with a kind, a value and a count.")
            roles = {
                key: _TOML_KEYS.get(key.lower()) or one_of(key, HEADER, "key") for key in table
            }
            card = {roles[key] if roles[key] in HEADER else key: str(table[key]) for key in table}
            if len(card) < len(table):
                raise InputError("the kind, the value or the count is given twice.")
            card = {"kind": "", "value": "", "count": "1"} | card
            cells.read_cards(cells.read_kind(card["kind"]), card["value"], card["count"])
        names += [name for name in card if name not in names]
        rows.append(Row(place, {names.index(name): cell[:200] for name, cell in card.items()}))
    return [Row("its cards", dict(enumerate(names))), *rows]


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
