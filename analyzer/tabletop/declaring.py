"""What a game file calls as it is run, to declare its players, options and fields.

The file is run once for each table, and `players` and `option` then return plain numbers.
"""

import sys
from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import repeat
from numbers import Integral
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.text import in_words
from analyzer.model.options import Count, Option, Switch
from analyzer.tabletop.card_sheets import CardSheet
from analyzer.tabletop.texts import SheetName
from kernels.compiler.constants import is_numeric
from kernels.core.records import MAX_PLAYERS
from kernels.game_files.state import EVERYONE, MOST_NUMBERS, NOBODY

LARGEST = 30_000  # The exact best reply stores cells in 16 bits.
NARRATORS = {"say": ("to",), "print": ("sep", "end", "file", "flush")}  # with what each takes
_MOST_PLAIN_LAPS = 10_000_000  # Code outside the rules may build a large table.
_USUAL_PLAYERS = 4
_TAKEN_BY_SWEEPS = ("players", "variant", "strategy", "deck")


@dataclass
class TableRun:
    """One run of a file: what it is given, and what it has declared."""

    given: Mapping[str, Any]
    players: int | None  # None is the usual number.
    find_sheet: Callable[[SheetName], CardSheet]
    options: dict[str, Option] = field(default_factory=dict)
    counts: range | None = None
    # A set of texts has another order in each process. A second run turns them round.
    reverses_sets: bool = False
    has_ordered_set: bool = False
    has_other_numbers: bool = False  # than the file's own

    def value_of(self, key: str, default: Any) -> Any:
        """The value of an option or a cell at this table."""
        value = self.given.get(key, default)
        self.has_other_numbers |= value != default and not isinstance(value, bool)
        return value


class StoryLine(NamedTuple):
    """What the rules have said."""

    text: str
    to: int  # who sees it in `play`: a seat, EVERYONE or NOBODY


@dataclass
class Story:
    """The lines of one game."""

    players: int
    lines: list[StoryLine] = field(default_factory=list)


TABLE = ContextVar[TableRun]("table")
STORY = ContextVar[Story]("story")


@dataclass(frozen=True)
class Field:
    """One line of a file's class State, as `number`, `cards` or the like makes it."""

    kind: str  # number, seat, cards, points, teams, roles or tally
    low: int
    high: int
    size: tuple[int, ...]
    per_seat: bool
    seen: str
    start: Any  # one number, or a list for a field with a size
    line: int
    names: tuple[str, ...] = ()  # of the values from `low` up, or of the kinds of card
    copies: tuple[int, ...] = ()
    unit: str = "point"
    is_running: bool = True

    def __call__(self, *given: object, **named: object) -> None:
        raise InputError(
            f"the field at line {self.line} has taken the name of this function. Give it another."
        )


def players(fewest: int, most: int) -> int:
    """Declare the player counts. Returns the number at this table."""
    fewest = whole(fewest, "the fewest players", 1, MAX_PLAYERS)
    most, table = whole(most, "the most players", fewest, MAX_PLAYERS), _current_table()
    table.counts = range(fewest, most + 1)
    return table.players or min(max(_USUAL_PLAYERS, fewest), most)


def option(
    name: str, default: int, low: int | None = None, high: int | None = None, meaning: str = ""
) -> Any:
    """Declare a rule that --set can change. Returns its value at this table.

    It is a whole number from `low` to `high`, or a switch if the default is True or False.
    """
    table = _current_table()
    if not (isinstance(name, str) and name.isascii() and name.isidentifier() and name[0] != "_"):
        raise InputError(f"an option needs a name such as 'hand_size', not {quoted(str(name))}.")
    if name in table.options or name in _TAKEN_BY_SWEEPS:
        raise InputError(f"the name {name} is taken. Give this option another.")
    if isinstance(default, bool):
        if (low, high) != (None, None):
            raise InputError(f"{name} is a switch, so it has no range. Name any meaning=.")
        table.options[name] = Switch(name, default, str(meaning))
    else:
        default = whole(default, f"the default of {name}, unless it is True or False,")
        low = whole(low, f"the lowest value of {name}", high=default)
        high = whole(high, f"the highest value of {name}", low=default)
        table.options[name] = Count(name, default, str(meaning), low, high)
    return table.value_of(name, default)


def sheet(file: str, tab: str | None = None) -> list[Any]:
    """The rows of a sheet beside the file, with the columns as attributes: `card.cost`.

    The first column names the row, and --set Forge.cost=5 changes a cell.
    """
    table = _current_table()
    found = table.find_sheet(SheetName(str(file), tab and str(tab)))
    return [
        _row_type(found.columns)._make(
            table.value_of(f"{name}.{column}", cell)
            for column, cell in zip(found.columns, row, strict=True)
        )
        for name, row in zip(found.names, found.rows, strict=True)
    ]


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    def missing(row: Any, name: str) -> None:
        raise AttributeError(f"the sheet has no column {name}. It has {in_words(columns)}")

    made: Any = namedtuple("Card", columns)  # type: ignore[misc]
    made.__getattr__ = missing  # type: ignore[attr-defined]
    return made


def number(
    low: int,
    high: int,
    *,
    size: int | tuple[int, ...] = (),
    per_seat: bool = False,
    seen: str = "all",
    start: Any = None,
    names: Sequence[str] = (),
) -> Any:
    """A whole number from `low` to `high`, or with `size` a list of them. It starts at 0 or `low`.

    It is `seen` by "all", "owner" or "nobody". `names` are what a replay calls its values.
    """
    made = _field("number", low, high, size, per_seat, seen, start)
    if names and len(names) != made.high - made.low + 1:
        raise InputError(
            f"names needs one for each value from {low} to {high}, which is "
            f"{made.high - made.low + 1}, and has {len(names)}."
        )
    return replace(made, names=tuple(map(str, names)))


def seat(*, size: int | tuple[int, ...] = (), per_seat: bool = False, seen: str = "all") -> Any:
    """A seat or NOBODY, as it starts. Players then tell their own from the others'."""
    return replace(_field("seat", 0, MAX_PLAYERS - 1, size, per_seat, seen, 0), start=NOBODY)


def cards(
    deck: Mapping[Any, int], *, per_seat: bool = False, seen: str = "all", full: bool = False
) -> Any:
    """A pile: how many it holds of each kind in the deck, which maps names to copies.

    It starts empty, or `full`. Everyone sees how many cards it has in all.
    """
    if not (isinstance(deck, Mapping) and deck):
        raise InputError("a deck gives the copies of each card, as in {'ace': 4, 'joker': 1}.")
    copies = tuple(whole(count, f"the copies of {name}", low=0) for name, count in deck.items())
    made = _field("cards", 0, max(copies), len(copies), per_seat, seen, [*copies] if full else 0)
    return replace(made, names=tuple(map(str, deck)), copies=copies)


def points(
    low: int,
    high: int,
    *,
    seen: str = "all",
    start: int | None = None,
    unit: str = "point",
    running: bool = True,
) -> Any:
    """Each seat's score. It is not `running` if it is counted only at the end."""
    made = _field("points", low, high, (), True, seen, start)
    return replace(made, unit=str(unit), is_running=bool(running))


def teams(names: Iterable[str], *, seen: str = "all") -> Any:
    """Each seat's team, as its place among the names. All start in the first."""
    listed = _distinct_names(names, "teams", '["loyal", "spies"]')
    return replace(_field("teams", 0, len(listed) - 1, (), True, seen, 0), names=listed)


def roles(names: Iterable[str], *, seen: str = "all") -> Any:
    """Each seat's character or faction, as its place among the names. All start as the first."""
    listed = _distinct_names(names, "roles", '["Monk", "Smith"]')
    return replace(_field("roles", 0, len(listed) - 1, (), True, seen, 0), names=listed)


def tally(names: Iterable[str] | None = None) -> Any:
    """A count for each seat, or one for each of the names. No player sees it, and no rule reads it.

    It starts at 0, and its mean for one player is a metric.
    """
    listed = () if names is None else _distinct_names(names, "tally", '["Forge", "Library"]')
    made = _field("tally", 0, 0, len(listed) or (), True, "nobody", 0)
    return replace(made, names=listed)


def say(*words: object, to: int = EVERYONE) -> None:
    """Add a line to the game's replay. In `play` everyone sees it, or only the seat `to`."""
    if story := STORY.get(None):
        if to != EVERYONE and to not in range(story.players):
            raise ValueError(f"say() is given to={to!r}, which is not one of the seats")
        story.lines.append(StoryLine(" ".join(map(str, words)), to))


def tell_replay(*words: object, sep: str | None = None, **layout: object) -> None:
    """A game file's `print`, which shows in a replay and never in `play`."""
    if story := STORY.get(None):
        story.lines.append(StoryLine((" " if sep is None else sep).join(map(str, words)), NOBODY))


def in_order(items: Any) -> Any:
    """What a file loops over as it is run, with any set of texts in this run's order."""
    table = TABLE.get(None)
    if table is None or not isinstance(items, set | frozenset) or all(map(is_numeric, items)):
        return items
    table.has_ordered_set = True
    return sorted(items, key=repr, reverse=table.reverses_sets)


def count_laps(items: Iterable[Any] = repeat(None)) -> Iterator[Any]:
    """Yield a loop's items in plain Python, and raise a ValueError if there are too many."""
    for lap, item in enumerate(in_order(items)):
        if lap == _MOST_PLAIN_LAPS:
            raise ValueError(f"this loop has gone round {_MOST_PLAIN_LAPS:,} times")
        yield item


def whole(value: Any, what: str, low: int = -LARGEST, high: int = LARGEST) -> int:
    """The value as a whole number in this range. `what` names it in the error."""
    if not (isinstance(value, Integral) and low <= int(value) <= high):
        raise InputError(
            f"{what} must be a whole number from {low:,} to {high:,}, not {repr(value)[:60]}."
        )
    return int(value)


def _distinct_names(names: Any, function: str, example: str) -> tuple[str, ...]:
    """The names that a field is given, in their order. Results are listed by them."""
    is_listed = isinstance(names, Iterable) and not isinstance(names, str | set | frozenset)
    if not (listed := tuple(map(str, names)) if is_listed else ()):
        raise InputError(f"{function} takes a list of names, as in {function}({example}).")
    if twice := [name for name in listed if listed.count(name) > 1]:
        raise InputError(f"{function} is given {quoted(twice[0])} twice. Name each only once.")
    return listed


def _field(
    kind: str, low: int, high: int, size: Any, per_seat: bool, seen: str, start: Any
) -> Field:
    """Check what every kind of field is given, and note the line that declares it."""
    low = whole(low, "the lowest value")
    high = whole(high, "the highest value", low)
    sizes = size if isinstance(size, tuple | list) else [size]
    shape = tuple(whole(each, "a size", 1, MOST_NUMBERS) for each in sizes)
    if one_of(str(seen), ("all", "owner", "nobody"), "value of seen:") == "owner" and not per_seat:
        raise InputError('only a field with per_seat=True has an owner, for seen="owner".')
    if start is None:
        start = 0 if low <= 0 <= high else low
    line = sys._getframe(2).f_lineno
    return Field(kind, low, high, shape, bool(per_seat), seen, start, line)


def _current_table() -> TableRun:
    if (table := TABLE.get(None)) is None:
        raise InputError(
            "a game file is run by the analyzer, once for each table: analyzer simulate FILE.py. A "
            "strategy cannot import one, and reads view.options and view.players instead."
        )
    return table
