"""How much one network gains on another, by which a training tells whether it still improves."""

import math
from collections.abc import Container
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.core.loop import GameKernel
from kernels.core.records import WHOLE_WIN, Row
from kernels.core.seats import Seat
from kernels.learning.shards import Table, learner_of

# Beyond any run's game numbers, and short of those that are learned from.
_FIRST_DEAL = 1 << 61


class Gain(NamedTuple):
    """A gain in shares of a win, and its standard error."""

    mean: float
    error: float


def gain(
    kernel: GameKernel,
    table: Table,
    new: NDArray[np.float32],
    old: NDArray[np.float32],
    seed: int,
    games: int,
) -> Gain:
    """What the new master's parameters gain on the old, in about so many games.

    One new player sits among old ones. Where all then prove to win or lose together, a table of
    new players is held against a table of old ones instead.
    """
    players, per_point = len(table.handicaps), learner_of(kernel, table.rules).per_point
    state, master = kernel.new_state(table.rules), kernel.player("master")
    orders = [np.roll(range(players), turn).tolist() for turn in range(players)]
    deals = range(_FIRST_DEAL, _FIRST_DEAL + math.ceil(games / players**2) * players**2)

    def play(newcomers: Container[int], numbers: range) -> NDArray[np.int64]:
        seats = [
            Seat(master, new if player in newcomers else old, handicaps=handicaps)
            for player, handicaps in enumerate(table.handicaps)
        ]
        return kernel.play(state, seats, orders, seed, numbers)

    def by_player(outcomes: NDArray[np.int64]) -> NDArray[np.int64]:
        return outcomes[Row.STRATEGY_SCORE if per_point else Row.STRATEGY_WIN :][:players]

    # Each player is the new one in turn, as their handicaps may differ.
    size, leads = len(deals) // players, []
    for player in range(players):
        outcomes = play([player], deals[player * size :][:size])
        if player == 0 and not np.ptp(outcomes[Row.SEAT_WIN :][:players], axis=0).any():
            after, before = by_player(play(range(players), deals)), by_player(play([], deals))
            leads = [(after - before).sum(0)]
            break
        leads.append(players * by_player(outcomes)[player] - by_player(outcomes).sum(0))
    # Python's whole numbers add up exactly, and so alike on every machine.
    values = np.concatenate(leads).tolist()
    mean, square = sum(values) / len(values), sum(each * each for each in values) / len(values)
    unit = (per_point or 1 / WHOLE_WIN) / players
    return Gain(mean * unit, math.sqrt(max(square - mean * mean, 0) / len(values)) * unit)
