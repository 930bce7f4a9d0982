"""The rules at one table, whoever sits at it. A game's own code sees only these."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from analyzer.model.options import Options


@dataclass(frozen=True)
class Rules:
    """`rules[name]` is an option's resolved value."""

    options: Options
    deck: Any
    handicaps: tuple[Options, ...]  # one for each player

    @property
    def players(self) -> int:
        return len(self.handicaps)

    @property
    def real_handicaps(self) -> list[Options]:
        """Without those that only give a player what the rules give anyway."""
        return [
            Options({key: n for key, n in each.items() if n != self.options.get(key, 0)})
            for each in self.handicaps
        ]

    def __getitem__(self, name: str) -> Any:
        return self.options[name]


class Limits(NamedTuple):
    """What no game under some rules can go beyond.

    They must fit the kernel's Capacity, and the intervals allow for unseen games at these extremes.
    """

    steps: int
    actions: int  # that are legal at one decision
    events: int
    decisions: int
    lead_changes: int
    lowest_score: int
    highest_score: int
