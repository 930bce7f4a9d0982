"""The figures that need no code of a game's own, from what the loop counts. See model/figures.py.

The arrays here go by seat, by name and by game, in that order.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from analyzer.common.errors import InputError
from analyzer.model import figures
from analyzer.model.figures import Figure, Integers, SeatField
from analyzer.model.metrics import Metric, Outcomes
from analyzer.model.setup import Setup
from analyzer.stats.metrics import metric_specs
from kernels.core.counts import CHOSEN, LEGAL, Counts
from kernels.core.records import ROWS, WHOLE_WIN, Row

_LARGEST_TALLY = 1_000_000  # This keeps a chunk's sums of squares within 64 bits.


def blank_counts(setup: Setup, games: int, with_moves: bool) -> Counts:
    """Make room for the loop to count this table's games in."""
    counted = setup.counted
    hands, moves = (counted.hands, len(counted.moves)) if with_moves else ((), 0)
    return Counts.blank(games, setup.players, _cells(hands), _cells(_at_end(setup)), moves)


@lru_cache(maxsize=256)
def figure_names(setup: Setup, with_moves: bool) -> tuple[Metric, ...]:
    """List the figures of a table, whether or not any game will bring them a chance."""
    outcomes, counts = np.zeros((ROWS, 0), np.int64), blank_counts(setup, 0, with_moves)
    return tuple(each.metric for each in count_figures(setup, counts, outcomes))


def role_names(setup: Setup) -> dict[str, str]:
    """What each role is called in a metric, which is its name unless a player has that too."""
    return _distinct(setup.counted.roles, "role", _player_names(setup))


def team_names(setup: Setup) -> dict[str, str]:
    """What each team is called in a metric, which is its name unless that is taken."""
    taken = {*_player_names(setup), *role_names(setup).values()}
    return _distinct(setup.counted.teams, "team", taken)


def count_figures(
    setup: Setup, counts: Counts, outcomes: Outcomes, only_seats: Integers | None = None
) -> Iterator[Figure]:
    """Count each figure in these games: over all the seats, or over one seat of each game."""
    seats, counted = _Seats(setup, outcomes, only_seats), setup.counted
    endings = _values(_at_end(setup), counts.endings)
    if counted.roles:
        yield from seats.results(list(role_names(setup).values()), next(endings))
    if counted.teams:
        yield from seats.results(list(team_names(setup).values()), next(endings), as_one=True)
    for tally, values in zip(counted.tallies, endings, strict=True):
        if abs(values).max(initial=0) > _LARGEST_TALLY:
            raise InputError(
                f"{setup.game.typed}: the tally {tally.name} passes {_LARGEST_TALLY:,} for one "
                "seat in one game. Count it in larger units."
            )
        yield from _each(tally.name, tally.names, seats.total(values), seats.number)
    if counts.moves.shape[-1]:
        yield from _of_moves(counted.moves, counts.moves, seats)
        yield from _of_hands(counted.hands, counts.openings, seats)


class _Seats:
    """The seats that are counted in some games, and how each fared."""

    def __init__(self, setup: Setup, outcomes: Outcomes, only: Integers | None) -> None:
        self.game, players = setup.game, setup.players
        self.wins, self.scores = (
            outcomes[row : row + players, None] for row in (Row.SEAT_WIN, Row.SEAT_SCORE)
        )
        self._marked = None if only is None else np.arange(players)[:, None, None] == only
        self.number = np.full((1, outcomes.shape[1]), players if only is None else 1)

    def _only(self, values: Any) -> Any:
        return values if self._marked is None else values * self._marked

    def total(self, values: Any) -> Integers:
        """Add up the seats of each game."""
        return self._only(values).sum(axis=0, dtype=np.int64)

    def results(self, names: Sequence[str], holds: Any, as_one: bool = False) -> Iterator[Figure]:
        """The win share and any score of each role. A team wins `as_one`, whatever its size."""
        if as_one:
            wins, present = (self._only(each).max(axis=0) for each in (holds * self.wins, holds))
            yield from _each("win_share", names, wins, WHOLE_WIN * present.astype(np.int64))
        else:
            yield from self.win_shares("win_share", names, holds)
        if self.game.has("score"):
            yield from self.mean_scores("score", names, holds)

    def win_shares(self, name: str, names: Sequence[str], marked: Any) -> Iterator[Figure]:
        return _each(name, names, self.total(marked * self.wins), WHOLE_WIN * self.total(marked))

    def mean_scores(self, name: str, names: Sequence[str], marked: Any) -> Iterator[Figure]:
        return _each(name, names, self.total(marked * self.scores), self.total(marked))


def _of_moves(names: Sequence[str], moves: Any, seats: _Seats) -> Iterator[Figure]:
    """How often each move is chosen when it is legal, and how those fare who make it at all."""
    legal, chosen = (moves[:, :, part].transpose(1, 2, 0).copy() for part in (LEGAL, CHOSEN))
    yield from _each(figures.MOVE_CHOSEN.name, names, seats.total(chosen), seats.total(legal))
    yield from seats.win_shares(figures.MOVE_WINS.name, names, chosen > 0)
    if seats.game.for_points:
        yield from seats.mean_scores(figures.MOVE_SCORE.name, names, chosen > 0)


def _of_hands(hands: Sequence[SeatField], openings: Integers, seats: _Seats) -> Iterator[Figure]:
    """How those fare who start with each card. One of another pile than the hand says where."""
    for hand, held in zip(hands, _values(hands, openings), strict=True):
        place = "" if hand.name == "hand" or len(hands) == 1 else f" in {hand.name}"
        names = [name + place for name in hand.names]
        yield from seats.win_shares(figures.OPENING_WINS.name, names, held > 0)
        if seats.game.for_points:
            yield from seats.mean_scores(figures.OPENING_SCORE.name, names, held > 0)


def _each(name: str, names: Sequence[str], taken: Integers, chances: Integers) -> Iterator[Figure]:
    for of, *counts in zip(names, taken, np.broadcast_to(chances, taken.shape), strict=True):
        yield Figure(name, of, *counts)


def _at_end(setup: Setup) -> list[SeatField]:
    counted = setup.counted
    return [*filter(None, (counted.roles, counted.teams)), *counted.tallies]


def _cells(fields: Sequence[SeatField]) -> list[int]:
    return [cell for each in fields for cell in each.cells.ravel().tolist()]


def _values(fields: Sequence[SeatField], by_game: Integers) -> Iterator[Any]:
    """Split the copied cells into their fields. A named value becomes a flag for each name."""
    by_cell, first = np.ascontiguousarray(by_game.T), 0
    for field in fields:
        values = by_cell[first : first + field.cells.size].reshape(*field.cells.shape, len(by_game))
        first += field.cells.size
        if field.low is None:
            yield values
        else:
            yield values == field.low + np.arange(len(field.names))[:, None]


def _player_names(setup: Setup) -> set[str]:
    """The names of the seats, and of all the strategies that a study may seat here."""
    seated = (metric.of for metric in metric_specs(setup) if metric.name == "win_share")
    return {*seated, *setup.game.strategies}


def _distinct(field: SeatField | None, kind: str, taken: set[str]) -> dict[str, str]:
    names = field.names if field else ()
    return {name: f"{kind} {name}" if name in taken else name for name in names}
