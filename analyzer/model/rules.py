"""The rules at one table, whoever sits at it, and the changes that `suggest` may make to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer.model.options import Options
from analyzer.model.strategy import Handicap


@dataclass(frozen=True)
class Rules:
    """All that a game's own code sees of a table. `rules[name]` is an option's resolved value."""

    options: Options
    deck: Any
    handicaps: tuple[Options, ...]  # one for each player

    @property
    def players(self) -> int:
        return len(self.handicaps)

    @property
    def real_handicaps(self) -> list[Options]:
        """The handicaps, without any that only give a player what the rules give."""
        return [
            Options({key: n for key, n in each.items() if n != self.options.get(key, 0)})
            for each in self.handicaps
        ]

    def __getitem__(self, name: str) -> Any:
        return self.options[name]


class Limits(NamedTuple):
    """Bounds on the length, choices and scores of any game under some rules.

    They must fit the kernel's Capacity, and the intervals allow for unseen games at these extremes.
    """

    steps: int
    actions: int  # that are legal at one decision
    events: int
    decisions: int
    lead_changes: int
    lowest_score: int
    highest_score: int
    is_open_ended: bool = (
        False  # Then the bounds on its length are only where a runaway is stopped.
    )


@dataclass(frozen=True)
class RuleChange:
    """One change to a table: an option's `value`, a `handicap`, or an `edit` of the deck."""

    option: str  # Changes to one option count as one.
    label: str
    distance: float  # 1 for a switch, and for a number its change as a share of what it was
    value: Any = None  # of the option, or the number by which the game puts an edit in words
    place: int | None = None  # where it is one number of the option's list
    handicap: Handicap | None = None
    edit: Callable[[Any], Any] | None = field(default=None, compare=False)  # of the deck


class ChangeAxis(NamedTuple):
    """Changes in either direction, each listed from the mildest outwards."""

    down: tuple[RuleChange, ...]
    up: tuple[RuleChange, ...]

    @property
    def option(self) -> str:
        """The option that it changes, or nothing where it has no change."""
        return next((change.option for change in self.down + self.up), "")

    def at(self, steps: int) -> RuleChange | None:
        """The change that lies this many steps up, or down if negative."""
        side = (self.up if steps > 0 else self.down)[: abs(steps)]
        return side[-1] if side else None


def number_axis(
    now: int, values: Sequence[int], change: Callable[[int, float], RuleChange], size: int = 0
) -> ChangeAxis:
    """Make the axis of changes that take a number from `now` to each of `values`.

    `change(value, distance)` makes each one. The distance is a share of `size`, or else of `now`.
    """
    ordered, size = sorted(set(values), key=lambda value: abs(value - now)), size or abs(now) or 1
    down = [change(value, (now - value) / size) for value in ordered if value < now]
    up = [change(value, (value - now) / size) for value in ordered if value > now]
    return ChangeAxis(tuple(down), tuple(up))
