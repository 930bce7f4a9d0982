"""The log of one game's events, which replay and advice read without knowing the rules.

The rules write it as they go, but only on request, so that plain simulation pays one branch for it.

    kind    seat     subject     amount
    MOVE    2        the phase   the action      the loop writes one for each decision
    1...    or -1    as the game's EventKind says
"""

import numpy as np

from kernels.compiler.records import GameState, record

# Each game numbers its own kinds of event from 1.
MOVE = 0
NOBODY = -1


class CapacityError(RuntimeError):
    """A game went past the limits that it declared. That is a fault in its code."""


class PlayError(Exception):
    """A fault in one game. `checked_play` adds the state in which that game stopped."""

    def __init__(self, *arguments: object, state: GameState = None) -> None:
        super().__init__(*arguments)
        self.state = state


class RulesError(PlayError):
    """A user's own rules went wrong in play."""


def event_log_record(events: int) -> np.dtype[np.void]:
    return record(
        wanted=np.bool_,
        game_number=np.int64,
        count=np.int64,
        kind=(np.int8, events),
        seat=(np.int8, events),
        subject=(np.int16, events),
        amount=(np.int32, events),
    )
