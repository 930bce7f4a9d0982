"""Three-Line's records. An action is a cell, or STAY."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from kernels.compiler.records import WORDS, Record, blank, record
from kernels.core.records import (
    MAX_PLAYERS,
    MEMORY_SIZE,
    STREAM,
    Capacity,
    rated_record,
    state_record,
)
from kernels.games.three_line.bit_grid import full_set
from kernels.games.three_line.grid import NOWHERE, PADDED_CELLS, board_cells, opening_cells

KINDS = 27
USUAL_COPIES, MOST_COPIES = 3, 9
MOST_TILES = KINDS * MOST_COPIES
DITTO = 25
BALL = 26
# What a cell shows in place of a kind.
FACE_DOWN = 27
COINED = 28  # Also a cell that the board lacks.
NO_KIND = 29  # The Ditto or the Ball of a game that has none.

STAY = NOWHERE
ACTION_COUNT = STAY + 1
RATED = rated_record(ACTION_COUNT)

CAPACITY = Capacity(players=6, steps=81, actions=81, events=512)


class Phase(IntEnum):
    FLIP = 0
    WARP = 1
    PICK = 2
    SWAP = 3


class EventKind(IntEnum):
    """What can happen in a game. Each is logged with a subject and an amount."""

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
    rows=np.uint8,
    columns=np.uint8,
    line_length=np.uint8,
    diagonals=np.uint8,  # 0 or 1
    # The rest follows from those and from the set of tiles. It is ready for a quick set-up.
    copies=(np.uint8, NO_KIND + 1),  # by kind
    tile_count=np.uint8,
    tile_set=(np.uint8, MOST_TILES),
    cell_count=np.uint8,
    cells=(np.uint8, PADDED_CELLS),
    cell_places=(np.uint8, PADDED_CELLS),  # where in `cells` each is listed
    cell_set=(np.uint64, WORDS),
    first_tiles=(np.uint8, PADDED_CELLS),  # FACE_DOWN, or COINED
    opening=(np.uint8, 9),
)

# All that lies in plain sight. `tiles` says it all; the rest is the same, indexed for speed.
BOARD = record(
    sets=(np.uint64, (NO_KIND + 1, WORDS)),  # the cells that show each kind, or FACE_DOWN
    free=(np.uint64, WORDS),  # the uncoined cells
    tiles=(np.uint8, PADDED_CELLS),
    showing=(np.uint8, NO_KIND + 1),  # how many of each kind are face up and uncoined
    cells=(np.uint8, (NO_KIND + 1, MOST_COPIES)),  # theirs, in the order of flipping, then NOWHERE
    copy_at=(np.uint8, PADDED_CELLS),  # where in `cells` each cell is listed
    hidden=(np.uint8, NO_KIND + 1),  # how many of each kind are face down or in the box
    pairs=np.int64,  # a mask of the kinds with two or more showing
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
    dealt=(np.uint8, MOST_TILES),  # to the rules' `cells` in turn, and then to the box
    kinds=(np.uint8, PADDED_CELLS),  # of the tiles in `down_cells`, place for place
)

STATE = state_record(VIEW, SECRETS, CAPACITY)
PLAYER_STATE = record(
    stream=STREAM, memory=(np.int64, MEMORY_SIZE), has_plan=np.bool_, planned_swap=np.uint8
)


def pack_rules(*, ditto: bool, ball: bool, copies: Sequence[int], **settings: int) -> Record:
    """Make the rules record. `copies` says how many tiles there are of each kind."""
    rules = blank(RULES)
    rules.ditto = DITTO if ditto and copies[DITTO] else NO_KIND
    rules.ball = BALL if ball and copies[BALL] else NO_KIND
    for name, value in settings.items():
        rules[name] = value

    rules.copies[:KINDS], rules.tile_count = copies, sum(copies)
    rules.tile_set[: rules.tile_count] = np.repeat(range(KINDS), copies)
    size = settings["rows"], settings["columns"]
    cells = board_cells(*size)
    rules.cell_count, rules.cell_set = len(cells), full_set(cells)
    rules.cells[:], rules.first_tiles[:] = NOWHERE, COINED
    rules.cells[: len(cells)], rules.first_tiles[cells] = cells, FACE_DOWN
    rules.cell_places[cells] = range(len(cells))
    rules.opening[:] = opening_cells(*size)
    return rules
