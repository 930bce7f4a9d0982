"""The things that `suggest` may change, each with the values that it may take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analyzer.model.strategy import Handicap


@dataclass(frozen=True)
class RuleChange:
    """One of `value`, `handicap` and `edit` says what it does."""

    option: str  # Changes to one option count as one.
    label: str
    distance: float  # 1 for a switch, and for a number its change as a share of what it was
    sentence: str = field(default="", compare=False)
    value: Any = None  # of the option
    place: int | None = None  # where it is one number of the option's list
    handicap: Handicap | None = None
    edit: Callable[[Any], Any] | None = field(default=None, compare=False)  # of the deck


class ChangeAxis(NamedTuple):
    """Changes in either direction, each listed from the mildest outwards."""

    down: tuple[RuleChange, ...]
    up: tuple[RuleChange, ...]

    @property
    def option(self) -> str:
        """Empty where it has no change."""
        return next((change.option for change in self.down + self.up), "")

    def at(self, steps: int) -> RuleChange | None:
        side = (self.up if steps > 0 else self.down)[: abs(steps)]
        return side[-1] if side else None


def number_axis(
    now: int, values: Sequence[int], change: Callable[[int, float], RuleChange], size: int = 0
) -> ChangeAxis:
    """`change` gets a value and its distance, as a share of `size` or else of `now`."""
    ordered, size = sorted(set(values), key=lambda value: abs(value - now)), size or abs(now) or 1
    down = [change(value, (now - value) / size) for value in ordered if value < now]
    up = [change(value, (value - now) / size) for value in ordered if value > now]
    return ChangeAxis(tuple(down), tuple(up))
