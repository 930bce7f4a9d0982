"""What Python may ask of a game that has stopped at a decision. It gives away no secret."""

from collections.abc import Sequence

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.compiler.jit import blank
from kernels.compiler.records import GameState, SeatView
from kernels.core.loop import GameKernel
from kernels.core.records import STREAM
from kernels.core.seats import SEAT_CONFIG, Seat


def legal_actions(kernel: GameKernel, view: SeatView) -> list[int]:
    signature = types.boolean(numba.from_dtype(kernel.state["known"]), types.int64)
    is_legal = kernel.compiled(kernel.is_legal, signature)
    return [action for action in range(kernel.action_count) if is_legal(view, action)]


def choices_of(kernel: GameKernel, view: SeatView, seat: Seat, tries: int) -> list[int]:
    """What a player that keeps no notes does, so many times over."""
    config, player_state = seat.config()[()], blank(kernel.player_state)
    return [seat.player(view, config, player_state) for _ in range(tries)]


def worths_of(
    kernel: GameKernel,
    state: GameState,
    master: Seat,
    care: Sequence[float],
    actions: Sequence[int],
    worlds: int,
    luck: int,
) -> NDArray[np.float64]:
    """What each action is worth to a master, by world and action.

    `care` is the share of each seat's moves that are read as the master's, and the rest as random.
    The same `luck` gives the same worlds. There are none if none is found that could be true.
    """
    view, whole, *records = map(
        numba.from_dtype, (kernel.state["known"], kernel.state, SEAT_CONFIG, STREAM)
    )
    config, stream, worths = master.config()[()], blank(STREAM), np.zeros((worlds, len(actions)))
    stream.state = luck
    if kernel.read_rivals:
        read = kernel.compiled(
            kernel.read_rivals, types.boolean(whole, *records, types.float64[::1])
        )
        if not read(state, config, stream, np.array(care, float)):
            return worths[:0]
    signature = types.int64(view, *records, types.int64[::1], types.float64[:, ::1])
    weigh = kernel.compiled(kernel.weigh, signature)
    return worths[: weigh(state.known, config, stream, np.array(actions, np.int64), worths)]
