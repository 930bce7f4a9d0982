"""Who sits in a seat. A player is a compiled function of three records:

    player(view, config, player_state) -> action

    view           what this seat knows of the game
    config         how the seat is set up, the same in every game of a run
    player_state   the seat's own random stream and notes, which start afresh in each game

The config has one layout for all players. Their parameters differ, from none to a whole network, so
it only points to those, and a player reads them with `record_at(config.parameters, ITS_LAYOUT)`.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.intrinsics import record_at
from kernels.compiler.jit import Record, address_of, record
from kernels.compiler.records import SeatView
from kernels.core.records import MEMORY_SIZE, STREAM, TOP_LEVEL

Player = Callable[[SeatView, Record, Record], int]
# (view, the master's config, stream, actions, worths) -> how many rows of `worths` it filled. Each
# row is a sample of what the actions are worth to the seat. One row is a judgement, with no luck.
Weigh = Callable[[SeatView, Record, Record, Any, Any], int]

MAX_HANDICAPS = 4
SEAT_CONFIG = record(
    address=np.uint64,  # of the player
    inlined=np.int64,  # the number, from 1, of the batch loop's own copy of it, if it has one
    parameters=np.uint64,  # the address of its array
    workspace=np.uint64,  # the address of memory that it may write to
    budget=np.int64,  # play-outs for each decision, for a player that searches
    skipped=np.int64,  # a mask of the phases in which the loop passes for it
    handicaps=(np.int64, MAX_HANDICAPS),  # in the game's order, with 0 for none
    level=np.int64,  # from 0 to TOP_LEVEL, for a player that has a dial
    is_solved=np.bool_,  # A master's parameters are a solution, and not a network.
)

PLAYER_STATE = record(stream=STREAM, memory=(np.int64, MEMORY_SIZE))


class Seat(NamedTuple):
    """What a SEAT_CONFIG is made from. It owns the parameters, so it must outlive that record."""

    player: Any
    parameters: NDArray[Any]
    budget: int = 0
    skipped: int = 0
    handicaps: Sequence[int] = ()
    level: int = TOP_LEVEL
    inner: Any = None  # the Seat whose config is the parameters, kept alive here
    is_solved: bool = False
    workspace: NDArray[np.uint8] = np.empty(0, np.uint8)  # of a search, for one thread

    def config(self, inlined: int = 0) -> NDArray[np.void]:
        handicaps = np.zeros(MAX_HANDICAPS, np.int64)
        handicaps[: len(self.handicaps)] = self.handicaps
        calling = address_of(self.player), inlined, self.parameters.ctypes.data
        settings = self.budget, self.skipped, handicaps, self.level, self.is_solved
        return np.array((*calling, self.workspace.ctypes.data, *settings), SEAT_CONFIG)


SCRIPTED = "scripted"
END_OF_SCRIPT = -1
# Only as much of it is there as there are moves.
_SCRIPT = record(moves=(np.int64, 2**16))


def make_scripted(name: str) -> Player:
    """Make a player of the moves in its parameters, up to END_OF_SCRIPT, which is never legal.

    So the loop stops there, and leaves the state at that decision for a person to look at.
    """

    def scripted(view: SeatView, config: Record, player_state: Record) -> int:
        player_state.memory[0] += 1
        return record_at(config.parameters, _SCRIPT).moves[player_state.memory[0] - 1]

    scripted.__qualname__ = name
    return scripted
