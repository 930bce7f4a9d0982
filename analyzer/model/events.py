"""The events of games, one at a time for narration, and in bulk for counting what players do."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.model.figures import Figure, Integers
from kernels.core.records import WHOLE_WIN, Row

Flags = NDArray[np.bool_]
HOW_IT_WENT = "Its win share, by how the game went"


class Event(NamedTuple):
    """One thing that happened. A move's subject is the phase, and its amount the action."""

    kind: int
    seat: int
    subject: int
    amount: int


@dataclass(frozen=True)
class EventTable:
    """The events of several games, end to end. `ours` marks those of the first strategy's seat."""

    game: Integers
    kind: Integers
    seat: Integers
    subject: Integers
    amount: Integers
    ours: Flags
    wins: Integers  # by game, in units of WHOLE_WIN
    seat_wins: Integers  # by seat and game
    scores: Integers

    @classmethod
    def read(
        cls, logs: NDArray[np.void], outcomes: Integers, players: int, our_seats: Integers
    ) -> "EventTable":
        """Join some games' logs. `our_seats` has the first strategy's seat in each game."""
        counts = logs["count"]
        game = np.repeat(np.arange(len(logs)), counts)
        place = np.arange(len(game)) - np.repeat(np.cumsum(counts) - counts, counts)
        kind, seat, subject, amount = (
            logs[name][game, place].astype(np.int64) for name in Event._fields
        )
        ours = seat == our_seats[game]
        by_seat = (outcomes[row : row + players] for row in (Row.SEAT_WIN, Row.SEAT_SCORE))
        return cls(game, kind, seat, subject, amount, ours, outcomes[Row.STRATEGY_WIN], *by_seat)

    def subset(self, indices: Integers) -> "EventTable":
        """Keep only the events at these indices. One may be taken more than once."""
        names = "game", *Event._fields, "ours"
        return replace(self, **{name: getattr(self, name)[indices] for name in names})

    def per_game(self, marked: Flags, amounts: Any = 1) -> Integers:
        """The number of marked events in each game, or the sum of their amounts."""
        return np.bincount(self.game, marked * amounts, len(self.wins)).astype(np.int64)

    def per_seat(self, marked: Flags, amounts: Any = 1) -> Integers:
        """Count the marked events, or add up their amounts, by seat and game."""
        places = self.seat[marked] * len(self.wins) + self.game[marked]
        totals = np.bincount(places, (marked * amounts)[marked], self.scores.size)
        return totals.astype(np.int64).reshape(self.scores.shape)

    def so_far(self, marked: Flags) -> Integers:
        """For each event, the number of marked ones in its game up to it."""
        counts = self.per_game(marked)
        return np.cumsum(marked) - (np.cumsum(counts) - counts)[self.game]

    def latest(self, marked: Flags) -> Integers:
        """For each event, the index of the last marked one up to it."""
        return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))

    def followed_by(self, starts: Flags, later: Flags) -> Flags:
        """The marked starts that are followed by a `later` event before the next start."""
        followed = np.zeros_like(starts)
        followed[self.latest(starts)[later]] = True
        return followed & starts

    def rate(self, topic: str, case: str, chances: Flags, taken: Flags) -> Figure:
        """Count the events that are chances, and those of them that were taken."""
        return Figure(topic, case, self.per_game(chances & taken), self.per_game(chances))

    def win_share(self, case: str, games: Flags) -> Figure:
        """Count the first strategy's wins in the marked games."""
        return Figure(HOW_IT_WENT, case, self.wins * games, WHOLE_WIN * games.astype(np.int64))

    def seat_win_share(self, topic: str, case: str, seats: Flags) -> Figure:
        """The win share of the players who are marked, by seat and game."""
        wins = (self.seat_wins * seats).sum(axis=0)
        return Figure(topic, case, wins, WHOLE_WIN * seats.sum(axis=0))

    def of_takers(self, card: str, gains: Flags, points: Any = 1) -> tuple[Figure, Figure]:
        """How the players fare who make these gains, and their part in the winners' scores."""
        won = self.seat_wins > 0
        part, whole = (
            (each * won).sum(axis=0) for each in (self.per_seat(gains, points), self.scores)
        )
        return (
            self.seat_win_share("taker_wins", card, self.per_seat(gains) > 0),
            Figure("points_share", card, part, whole),
        )
