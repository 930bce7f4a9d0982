"""Three-Line's records. An action is a cell, or STAY."""

from enum import IntEnum

import numpy as np

from kernels.compiler.jit import Record, blank, record
from kernels.core.loop import Capacity, state_record
from kernels.core.outcomes import MAX_PLAYERS
from kernels.core.rated_actions import rated_record
from kernels.core.seats import MEMORY_SIZE
from kernels.core.streams import STREAM
from kernels.games.three_line.grid import CELLS, NOWHERE, PADDED_CELLS

KINDS = 27
COPIES = 3
DITTO = 25
BALL = 26
# What a cell shows in place of a kind.
FACE_DOWN = 27
COINED = 28
NO_KIND = 29  # The Ditto or the Ball of a game that has none.

STAY = NOWHERE
ACTION_COUNT = STAY + 1
RATED = rated_record(ACTION_COUNT)

CAPACITY = Capacity(players=5, steps=81, actions=81, events=512)


class Phase(IntEnum):
    FLIP = 0
    WARP = 1
    PICK = 2
    SWAP = 3


class EventKind(IntEnum):
    """Each is logged with a subject and an amount."""

    LINE = 1  # the window, and whether it has a Ditto
    TURN_OVER = 2


RULES = record(
    players=np.uint8,
    lines_to_win=np.uint8,
    actions=np.uint8,
    first_turn_actions=np.uint8,
    ditto=np.uint8,  # DITTO or NO_KIND
    ball=np.uint8,  # BALL or NO_KIND
    opens_nine=np.bool_,
    moves_any=np.bool_,
    exhausted_draws=np.bool_,
)

# All that lies in plain sight. `tiles` says it all; the rest is the same, indexed for speed.
BOARD = record(
    tiles=(np.uint8, PADDED_CELLS),
    down_stars=(np.uint8, PADDED_CELLS),  # the face-down cells of each cell's star
    free_stars=(np.uint8, PADDED_CELLS),  # the uncoined ones
    cells=(np.uint8, (NO_KIND + 1, COPIES + 1)),  # of each kind's face-up uncoined tiles
    copy_at=(np.uint8, PADDED_CELLS),  # where in `cells` each cell is listed
    hidden=(np.uint8, NO_KIND + 1),  # how many of each kind are face down
    pairs=np.int64,  # a mask of the kinds with two or more in `cells`
)

VIEW = record(
    board=BOARD,
    rules=RULES,
    phase=np.uint8,
    seat=np.uint8,
    actions_left=np.uint8,  # in this turn, this action included
    flipped=np.uint8,  # the cell that was flipped
    warped=np.uint8,  # where the flipped tile lay after any warp
    mover=np.uint8,  # the cell of the tile that is about to move
    scores=(np.int32, MAX_PLAYERS),
    # By seat: the rules' `lines_to_win` and `actions`, but for any handicap.
    lines_needed=(np.uint8, MAX_PLAYERS),
    turn_actions=(np.uint8, MAX_PLAYERS),
    down_count=np.int64,
    down_cells=(np.uint8, PADDED_CELLS),  # in no order
    down_places=(np.uint8, PADDED_CELLS),  # where in `down_cells` each cell is listed
)

SECRETS = record(
    dealt=(np.uint8, CELLS),
    kinds=(np.uint8, PADDED_CELLS),  # Only the face-down cells are kept up to date.
)

STATE = state_record(VIEW, SECRETS, CAPACITY)
PLAYER_STATE = record(
    stream=STREAM, memory=(np.int64, MEMORY_SIZE), has_plan=np.bool_, planned_swap=np.uint8
)


def pack_rules(*, ditto: bool, ball: bool, **settings: int) -> Record:
    rules = blank(RULES)
    rules.ditto = DITTO if ditto else NO_KIND
    rules.ball = BALL if ball else NO_KIND
    for name, value in settings.items():
        rules[name] = value
    return rules
