"""A game file's sheets as its deck, so that --deck, --set and run folders treat them like any."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from immutabledict import immutabledict

from analyzer.common.errors import InputError
from analyzer.model.game import Game
from analyzer.model.options import Cell, Options
from analyzer.model.parts import Decks
from analyzer.tabletop.texts import GameText, SheetName, Sheets


@dataclass(frozen=True)
class SheetDeck:
    """The sheets of one table. With a `path`, that file has replaced the first."""

    sheets: Sheets
    path: str = field(default="", compare=False)

    @classmethod
    def of(cls, text: GameText) -> "SheetDeck":
        """The sheets that a game file has read so far."""
        return cls(immutabledict(text.sheets), text.deck_path)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(note for each in self.sheets.values() for note in each.notes)

    def records(self) -> list[dict[str, Any]]:
        """Every row, as JSON."""
        sheets = self.sheets.values()
        return [dict(zip(each.columns, row, strict=True)) for each in sheets for row in each.rows]

    @cached_property
    def numbers(self) -> Mapping[str, Any]:
        """The value of each cell that --set can change."""
        return {each.name: each.default for each in cells_of(self.sheets)}


def cells_of(sheets: Sheets) -> Iterator[Cell]:
    """An option for each number of these sheets."""
    owners: dict[str, SheetName] = {}
    for name, sheet in sheets.items():
        columns = dict(zip(sheet.columns, zip(*sheet.rows, strict=True), strict=True))
        ranges = {key: (min(cells), max(cells)) for key, cells in columns.items()}
        for row, column, value in sheet.numbers():
            if owners.setdefault(key := f"{row}.{column}", name) != name:
                raise InputError(
                    f"{owners[key].file} and {name.file} both have {key}. Give one of the two rows "
                    "another name."
                )
            yield Cell(key, value, f"The {column} of {row}.", row, column, *ranges[column])


def decks_of(text: GameText, game_from: Callable[[GameText], Game]) -> Decks:
    """The deck of a file that has read a sheet, and how others take its place."""
    own, first = SheetDeck.of(text), next(iter(text.sheets))

    def read(content: bytes, path: str) -> SheetDeck:
        return SheetDeck(own.sheets.set(first, text.read_sheet(content, path, first.tab)), path)

    def game_with(deck: SheetDeck) -> Game:
        return game_from(replace(text, sheets=dict(deck.sheets), deck_path=deck.path))

    def defaults(options: Options, deck: SheetDeck) -> Options:
        return options | {key: each for key, each in deck.numbers.items() if key in options}

    return Decks(own, read, game_with=game_with, defaults=defaults)
