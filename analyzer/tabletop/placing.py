"""Gives each field and tally of a file's class State its cells, its range and its first value."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Any, NamedTuple

import numpy as np

from analyzer.common.errors import InputError, blaming
from analyzer.model.figures import MOVE_FAMILIES, ROLE_GAP
from analyzer.model.metrics import STANDARD_METRICS
from analyzer.tabletop.declaring import Field
from kernels.game_files.state import (
    FIRST_FIELD,
    MOST_CELLS,
    MOST_NUMBERS,
    POINTS,
)

# What the state or a strategy's view already has.
_RESERVED = ("turn", "seat", "legal", "players", "options", "sizes", "chance", "memory")
_METRICS = {each.name for each in (*STANDARD_METRICS, ROLE_GAP, *MOVE_FAMILIES)}
_ONE_TO_A_GAME = ("points", "teams", "roles")


class Placed(NamedTuple):
    """A field among the cells. The arrays have its shape, with any seat first."""

    field: Field
    cells: Any
    start: Any
    high: Any

    @property
    def first(self) -> int:
        return int(self.cells.flat[0])

    def is_seen(self, owner: int, viewer: int) -> bool:
        return self.field.seen == "all" or (self.field.seen == "owner" and owner == viewer)

    def rows(self) -> Iterator[tuple[int, Any]]:
        """The cells of each owner, in one row."""
        return enumerate(self.cells.reshape(len(self.cells) if self.field.per_seat else 1, -1))


def place_fields(state: Any, players: int) -> dict[str, Placed]:
    """Give each field of the class State its cells, its range and its first value."""
    if not isinstance(state, type):
        raise InputError("State must be a class, with a line for each field.")
    declared = {name: each for name, each in vars(state).items() if not name.startswith("__")}
    placed, free = dict[str, Placed](), FIRST_FIELD
    for name, field in declared.items():
        if not isinstance(field, Field):
            raise InputError(
                f"State.{name} must be made by number, seat, cards or points, as in "
                f"{name} = number(0, 9). Constants and functions go outside State."
            )
        with blaming(f"line {field.line}"):
            if name in _RESERVED or name.startswith("_"):
                raise InputError(f"the name {name} is taken. Give this field another.")
            if field.kind == "tally":
                continue
            shape = (players, *field.size) if field.per_seat else field.size
            first = POINTS if field.kind == "points" else free
            if field.kind in _ONE_TO_A_GAME and any(
                each.field.kind == field.kind for each in placed.values()
            ):
                raise InputError(f"a game has only one field of {field.kind}. Make this a number.")
            free = max(free, first + prod(shape))
            if free > FIRST_FIELD + MOST_NUMBERS:
                raise InputError(f"the state has over {MOST_NUMBERS:,} numbers in all.")
            cells = np.arange(first, first + prod(shape)).reshape(shape)
            high = np.broadcast_to(_highest(field, list(declared.values()), players), shape)
            placed[name] = Placed(field, cells, _start(field, shape, high), high)
    return placed


def cells_of(fields: Mapping[str, Placed]) -> int:
    used = max([FIRST_FIELD, *(int(each.cells.max()) + 1 for each in fields.values())])
    return used + -used % 16


def place_tallies(state: type, players: int, free: int) -> dict[str, Placed]:
    """Give each tally of the class State its cells, from the first that is free."""
    placed = {}
    for name, field in vars(state).items():
        if not (isinstance(field, Field) and field.kind == "tally"):
            continue
        shape = (players, *field.size)
        with blaming(f"line {field.line}"):
            if name in _METRICS:
                raise InputError(f"there is a metric called {name}. Give this tally another name.")
            if free + prod(shape) > MOST_CELLS:
                raise InputError(f"with its tallies, the state has over {MOST_NUMBERS:,} numbers.")
        cells = np.arange(free, free + prod(shape)).reshape(shape)
        placed[name], free = Placed(field, cells, 0 * cells, 0 * cells), free + cells.size
    return placed


def _highest(field: Field, fields: list[Any], players: int) -> Any:
    """The highest value of each of a field's cells.

    One pile may come to hold the cards of all that start full.
    """
    if field.kind != "cards":
        return players - 1 if field.kind == "seat" else field.high
    full = [each for each in fields if is_same_deck(each, field) and each.start]
    return np.array(field.copies) * max(sum(players if each.per_seat else 1 for each in full), 1)


def is_same_deck(one: Any, other: Field) -> bool:
    """Whether `one` is a pile of the same cards as `other`."""
    is_pile = isinstance(one, Field) and one.kind == "cards"
    return is_pile and (one.names, one.copies) == (other.names, other.copies)


def _start(field: Field, shape: tuple[int, ...], high: Any) -> Any:
    """A field's first value, in its shape."""
    try:
        start = np.broadcast_to(field.start, shape)
    except ValueError:
        raise InputError("start must be one number, or a list of the field's size.") from None
    is_whole = start.dtype.kind in "biu"
    if field.kind != "seat" and not (is_whole and np.all((field.low <= start) & (start <= high))):
        raise InputError(f"start must be whole numbers from {field.low} to {field.high}.")
    return start.astype(np.int64)
