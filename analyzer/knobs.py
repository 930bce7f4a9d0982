"""The things that `suggest` may change, each with the values that it may take."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Change:
    """One of `setting`, `handicap` and `edit` says what it does."""

    option: str  # Changes to one option count as one.
    label: str
    distance: float  # 1 for a switch, and for a number its change as a share of what it was
    sentence: str = field(default="", compare=False)
    setting: str = ""
    handicap: str = ""
    edit: Callable[[Any], Any] | None = field(default=None, compare=False)  # of the deck


class Knob(NamedTuple):
    """Changes in either direction, each listed from the mildest outwards."""

    down: tuple[Change, ...]
    up: tuple[Change, ...]

    def turned(self, steps: int) -> Change | None:
        side = (self.up if steps > 0 else self.down)[: abs(steps)]
        return side[-1] if side else None


def number_knob(
    now: int, values: range | list[int], change: Callable[[int, float], Change]
) -> Knob:
    """`change` gets a value and its distance."""
    ordered = sorted(values, key=lambda value: abs(value - now))
    changes = {value: change(value, abs(value - now) / max(abs(now), 1)) for value in ordered}
    down, up = (
        [each for value, each in changes.items() if side * (value - now) > 0] for side in (-1, 1)
    )
    return Knob(tuple(down), tuple(up))
