"""Tells when a fault in a game file comes from a cell of its sheet, by trying it without that."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, quoted
from analyzer.tabletop.decks import SheetDeck

_MOST_TRIED = 5


class _Suspect(NamedTuple):
    """A cell that is unlike the rest of its column."""

    oddness: float
    words: str
    mended: Mapping[str, Any]  # as options


def with_bad_cell(
    fault: str,
    deck: SheetDeck | None,
    works: Callable[[Mapping[str, Any]], object],
    only_kinds: bool = False,
) -> str:
    """The fault's message, after that of any odd cell without which the game works.

    `works` is given other values for some cells, and returns a truth or raises an InputError.
    With `only_kinds`, a whole number is never suspected.
    """
    suspects = _suspects(deck, only_kinds) if deck else ()
    for suspect in sorted(suspects, key=lambda each: -each.oddness)[:_MOST_TRIED]:
        with suppress(InputError):
            if works(suspect.mended):
                return f"{suspect.words}. Mend that, or else what fails only with it: {fault}"
    return fault


def _suspects(deck: SheetDeck, only_kinds: bool) -> Iterator[_Suspect]:
    for at, (name, sheet) in enumerate(deck.sheets.items()):
        file = deck.path if deck.path and at == 0 else name.file
        for cells in sheet.by_column(int, float, str):
            found = [*_of_another_kind(cells), *(() if only_kinds else _outliers(cells))]
            yield from (each._replace(words=f"{file}: {each.words}") for each in found)


def _of_another_kind(cells: Mapping[str, Any]) -> Iterator[_Suspect]:
    """A fraction, or a word among blanks. Either decides the kind of its whole column."""
    if fractions := [key for key, value in cells.items() if type(value) is float and value % 1]:
        words = f"{fractions[0]} is {cells[fractions[0]]}, which is not whole"
        yield _Suspect(inf, words, {key: round(value) for key, value in cells.items()})
    elif len(texts := [key for key, value in cells.items() if type(value) is str and value]) == 1:
        words = f"{texts[0]} is {quoted(cells[texts[0]])}, which is no number"
        yield _Suspect(inf, words, dict.fromkeys(cells, 0))


def _outliers(cells: Mapping[str, Any]) -> Iterator[_Suspect]:
    """Either end of a column, where few cells have it and it is far out or not above 0."""
    values = sorted({value for value in cells.values() if not isinstance(value, str)})
    for end, *others in (values, values[::-1]) if len(values) > 1 else ():
        keys = [key for key, value in cells.items() if value == end]
        oddness = abs(end - others[0]) / max(abs(others[-1] - others[0]), 1)
        if (oddness > 1 or end <= 0) and len(keys) <= max(len(cells) / 4, 1):
            words = f"{keys[0]} is {end or 'blank or 0'}"
            yield _Suspect(oddness, words, dict.fromkeys(keys, others[0]))
