"""The `master` player, and the dial that runs from random play up to it.

Below the top level, each decision is the network's only with some chance, and is otherwise random.
A slip costs more in some games than in others, so each game says what that chance is at every tenth
of the dial, to make the steps about even.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from kernels.compiler.intrinsics import record_at
from kernels.compiler.jit import Record
from kernels.core.records import TOP_LEVEL
from kernels.core.seats import Player
from kernels.core.streams import uniform


def make_master(
    name: str,
    weights_type: np.dtype[np.void],
    choose: Callable[[Record, Record, Record], int],
    random: Player,
    care_by_tenth: Sequence[float],
) -> Player:
    """`choose(view, weights, stream)` is the network's move. The care runs from 0 to 1."""
    tenth = TOP_LEVEL // 10
    care = np.array(
        [
            low + (high - low) * part / tenth
            for low, high in pairwise(care_by_tenth)
            for part in range(tenth)
        ]
    )

    def master(view: Record, config: Record, player_state: Record) -> int:
        level, stream = config.level, player_state.stream
        if level >= TOP_LEVEL or (level > 0 and uniform(stream) < care[level]):
            return choose(view, record_at(config.parameters, weights_type), stream)
        return random(view, config, player_state)

    master.__qualname__ = name
    return master
