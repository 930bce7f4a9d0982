"""A Lesson: all that decides what a player learns."""

from dataclasses import dataclass

from analyzer.model.networks import Network
from analyzer.model.setup import Setup


@dataclass(frozen=True)
class Lesson:
    """By self-play, or as a reply, in which the line-up's first learns among the others."""

    label: str  # tells it from the run's other lessons at this table
    setup: Setup
    games: int
    start: Network | None  # None is from nothing.
    is_reply: bool = False
    seed: int = 0
    pause: int | None = None  # For a learning curve: the network as it is after this many games.

    @property
    def until(self) -> int:
        return self.games if self.pause is None else self.pause
