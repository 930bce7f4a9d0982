"""The `master` player, and the dial that runs from random play up to it.

Below the top level, each decision is the network's only with some chance, and is otherwise random.
A slip costs more in some games than in others, so each game says what that chance is at every tenth
of the dial, to make the steps about even.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise, product

import numpy as np

from kernels.compiler.intrinsics import record_at, select
from kernels.compiler.jit import Record
from kernels.compiler.lanes import some
from kernels.compiler.records import SeatView, Weights
from kernels.core.records import TOP_LEVEL
from kernels.core.seats import Player
from kernels.core.streams import take_back, uniform


def make_master(
    name: str,
    weights_type: np.dtype[np.void],
    choose: Callable[[SeatView, Weights, Record], int],
    random: Player,
    care_by_tenth: Sequence[float],
) -> Player:
    """Make the player that follows a network with as much care as its level says.

    `choose(view, weights, stream)` is the network's move. The care runs from 0 to 1.

    It serves lanes too, where `choose` and `random` do.
    """
    tenth = TOP_LEVEL // 10
    steps = product(pairwise(care_by_tenth), range(tenth))
    care = np.array([low + (high - low) * part / tenth for (low, high), part in steps])

    def master(view: SeatView, config: Record, player_state: Record) -> int:
        level, stream, action = config.level, player_state.stream, 0
        is_careful = uniform(stream) < care[level] if 0 < level < TOP_LEVEL else level > 0
        before = stream.state
        if some(is_careful):
            action = choose(view, record_at(config.parameters, weights_type), stream)
            take_back(stream, before, is_careful)
        if some(~is_careful):
            before = stream.state
            action = select(is_careful, action, random(view, config, player_state))
            take_back(stream, before, ~is_careful)
        return action

    master.__qualname__ = name
    return master
