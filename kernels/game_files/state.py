"""The records of a game file. One layout serves every file, so the kernel is compiled only once.

    cells    turn  asked  moves made | sealed moves | points | the file's fields ... | pile sizes
                                                                                       (in a sight)

The file's own code sees the secrets under the names of its fields. The kernel sees only numbered
cells, and a LAYOUT that says what range each has and who sees it.

The records have room for the largest game. Only their used part is ever touched, so that a small
game does not pay for the rest: never copy or clear a whole one.
"""

from enum import IntEnum

import numpy as np

from kernels.compiler.jit import record
from kernels.core.records import MAX_PLAYERS, STREAM, Capacity, state_record

# Both are out of range as an index, so `s.score[NOBODY]` is a fault and not the last seat's score.
NOBODY, EVERYONE = -100, -200

MOST_MOVES = 1000  # to choose from
LONGEST = 2000  # moves in a game
MOST_NUMBERS = 4000  # in the file's fields
MOST_PILES = 256
MOST_ROUNDS = 16  # that end in one move
MOST_SCRIPTED = 32  # throws in one move, where chance is enumerated
KEYS = 64  # that decide the throws of one move, in an imagined game. Further throws share them.

TURN, ASKED, MADE = 0, 1, 2
SEALED = 3
POINTS = SEALED + MAX_PLAYERS
FIRST_FIELD = POINTS + MAX_PLAYERS
MOST_CELLS = -(-(FIRST_FIELD + MOST_NUMBERS) // 16) * 16  # in whole vector steps
SIGHT_CELLS = MOST_CELLS + MOST_PILES
MOST_INPUTS = SIGHT_CELLS + MAX_PLAYERS

# What the file's compiled code is asked to do. From 0 up, it is to play that move.
SET_UP, PLAY_TOGETHER, LIST_LEGAL = -1, -2, -3
# The legal moves were different once the hidden cells were changed, as they then stay.
PEEKED = -1


class Ending(IntEnum):
    NONE = 0
    WON = 1
    TIED = 2
    BY_POINTS = 3
    LOST = 4


# A sealed round that has begun is played out, whatever the limit.
_ROOM = LONGEST + MAX_PLAYERS
CAPACITY = Capacity(players=MAX_PLAYERS, steps=_ROOM, actions=MOST_MOVES, events=_ROOM)

PILE = record(first=np.int64, kinds=np.int64)
# One number that the network is told: a cell less another, each by the seat that looks.
INPUT = record(
    cell=(np.uint16, MAX_PLAYERS),
    less=(np.uint16, MAX_PLAYERS),
    low=np.int32,
    row=np.int32,
    rows=np.int32,
    usual=np.int32,  # a value that needs no row
    is_seat=np.bool_,
    buckets=np.int32,  # 0 where each value has a row
    per_bucket=np.float32,
)
LAYOUT = record(
    code=np.uint64,  # the address of the file's compiled rules
    cells=np.int64,
    cells_with_tallies=np.int64,  # Those come after the state, and are no part of a position.
    cells_with_spares=np.int64,  # None after these has one, so they are quicker to check.
    longest=np.int64,
    has_limit=np.bool_,  # of its own
    is_open=np.bool_,  # All see every field.
    looks=np.float64,  # Where the master looks ahead: at how many moves, on average. Else 0.
    has_turns=np.bool_,
    has_sealed=np.bool_,
    has_rounds=np.bool_,
    watches_legal=np.bool_,  # Reading it did not show that it only looks at what the seat sees.
    has_points=np.bool_,
    for_points=np.bool_,
    is_cooperative=np.bool_,  # as is every table of one
    first_team=np.int64,  # the cell of seat 0's team, or 0 in a game that has none
    # Learning is tuned to payoffs about as large as a win, so points are brought to that size.
    usual_points=np.float64,
    per_point=np.float64,
    decisions=np.float64,  # in a random game, on average
    longest_opening=np.int64,  # of a practice game, in moves
    start=(np.int64, MOST_CELLS),
    low=(np.int64, MOST_CELLS),
    high=(np.int64, MOST_CELLS),
    spare=(np.int64, MOST_CELLS),  # one more value that is allowed, such as NOBODY
    shown=(np.int64, (MAX_PLAYERS, MOST_CELLS)),  # all ones where that seat sees the cell
    hides=np.bool_,  # a field or a sealed move
    # A position's hash is the sum of its cells times these, and a seat's sight likewise.
    position_keys=(np.uint64, MOST_CELLS),
    sight_keys=(np.uint64, (MAX_PLAYERS, MOST_CELLS)),
    pile_count=np.int64,
    piles=(PILE, MOST_PILES),
    input_count=np.int64,
    inputs=(INPUT, MOST_INPUTS),
    first_row=np.int64,  # of the network's inputs
    lowest_row=np.int64,  # of the first input that has buckets
    rows=np.int64,
)
RULES = record(
    players=np.int64,
    layout=np.uint64,
    moves=np.int64,
    rows=np.int64,  # the end of the network's inputs
    is_guessing=np.bool_,  # It has sealed moves, and hides nothing else.
    remembers=np.bool_,  # whether `recall` is kept, which takes time
)

LEGAL = record(count=np.int64, moves=(np.int64, MOST_MOVES + 1), allowed=(np.uint8, MOST_MOVES))
VIEW = record(
    rules=RULES,
    seat=np.int64,
    phase=np.int64,  # 1 for a sealed move
    scores=(np.int64, MAX_PLAYERS),
    legal=LEGAL,
    # The address of the secrets. Only `look` follows it, so that random play copies nothing.
    table=np.uint64,
)
SIGHT = record(cells=(np.int64, SIGHT_CELLS))

# The names with an underscore are those that `verbs` uses.
SECRETS = record(
    _stream=STREAM,
    _players=np.int64,
    _has_points=np.bool_,
    _for_points=np.bool_,
    _is_cooperative=np.bool_,
    _has_teams=np.bool_,
    _ending=np.int64,
    _winners=np.int64,
    _rounds=np.int64,
    _standings=(np.int64, (MOST_ROUNDS, MAX_PLAYERS)),
    _is_scripted=np.bool_,
    _is_keyed=np.bool_,
    _keys=(np.uint32, KEYS),
    _throws=np.int64,
    _script=(np.int64, MOST_SCRIPTED),
    _sides=(np.int64, MOST_SCRIPTED),
    cells=(np.int64, MOST_CELLS),
    is_first_asked=np.bool_,
    recall=(np.uint64, MAX_PLAYERS),  # a hash of all that each seat has seen and done
    # With these, a game can be played again in plain Python.
    first_stream=np.uint64,
    moves=(np.int16, _ROOM),
    offered=np.int64,  # the legal moves so far, counted to compare with Python's
    stop=np.int64,  # after a fault: the status of the file's code, or PEEKED
)
STATE = state_record(VIEW, SECRETS, CAPACITY)
