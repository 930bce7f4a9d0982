"""The sizes and layouts that all games share.

Like `events.py` and each game's `state.py`, this imports no Numba, so a game can be described
without waiting for it.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kernels.compiler.records import record
from kernels.core.events import CapacityError, event_log_record

# One win, in units that stay whole when it is split up to MAX_PLAYERS ways and then halved. Stored
# tallies count in these units, so they set the most players of any game.
WHOLE_WIN = 120
MAX_PLAYERS = 6
LOST = 1 << MAX_PLAYERS  # stands for the winners of a game that is over, and that no seat has won

TOP_LEVEL = 100  # of a player's dial
MEMORY_SIZE = 8  # of its notes
STREAM = record(state=np.uint64)


class Capacity(NamedTuple):
    """What a game's records and players have room for. Rules are checked against it before play."""

    players: int
    steps: int
    actions: int  # that are legal at one decision
    events: int


class Weight(NamedTuple):
    """One of an expert's settings. A fresh fit begins at `start`, and first moves by `step`."""

    name: str
    start: float
    step: float
    low: float
    high: float
    meaning: str


def state_record(
    view: np.dtype[np.void], secrets: np.dtype[np.void], capacity: Capacity
) -> np.dtype[np.void]:
    if capacity.players > MAX_PLAYERS:
        raise CapacityError(f"a win can be shared among at most {MAX_PLAYERS} players.")
    history, events = history_record(capacity.steps), event_log_record(capacity.events)
    return record(known=view, secrets=secrets, history=history, events=events)


def history_record(steps: int) -> np.dtype[np.void]:
    return record(
        steps=np.int64,
        decisions=np.int64,
        moments=np.int64,
        winners=np.int64,
        partners=np.int64,  # the seats whose team has an earlier seat, by which it is counted
        unfinished=np.bool_,
        drawn=np.bool_,
        credits=(np.int32, MAX_PLAYERS),
        gift=np.int32,
        gifted=(np.uint8, steps + 1),
        leaders=(np.uint8, steps + 1),
        standings=(np.int32, (steps + 1, MAX_PLAYERS)),
    )


class Row(IntEnum):
    """The rows of the outcomes array, which has one column for each game."""

    LENGTH = 0
    DECISIONS = 1
    TIE = 2
    UNFINISHED = 3
    COMEBACK = 4
    LEAD_CHANGES = 5
    # Each of these starts a block with one row for each seat or strategy.
    SEAT_WIN = 6
    SEAT_SCORE = SEAT_WIN + MAX_PLAYERS
    STRATEGY_WIN = SEAT_SCORE + MAX_PLAYERS
    STRATEGY_SCORE = STRATEGY_WIN + MAX_PLAYERS


ROWS = Row.STRATEGY_SCORE + MAX_PLAYERS


def rated_record(actions: int) -> np.dtype[np.void]:
    return record(count=np.int64, actions=(np.int64, actions), ratings=(np.float64, actions))
