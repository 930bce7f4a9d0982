"""What Three-Line's networks are told about an afterstate, and about a cell to flip.

No feature names a cell or a kind. The board is told as how many kinds stand how near to a line, and
how lucky the next flip can be. Seats are counted from the one to act, and by the lines that they
still *need*, so that the same weights serve any goal and any handicap.

A change to the rows, or to what one means, needs a new LAYOUT.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from kernels.compiler.bitsets import load_bits, no_bits
from kernels.compiler.intrinsics import as_int64, clear, count_bits, local, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView
from kernels.core.records import MAX_PLAYERS
from kernels.games.three_line.cell_sets import LANE_MATES, NEAR
from kernels.games.three_line.grid import CELLS, CROSS_SIZE, LONG_LINE, PADDED_CELLS
from kernels.games.three_line.players.choices import cross_of
from kernels.games.three_line.players.counts import (
    add_first,
    add_second,
    areas,
    count_in,
    crosses,
    side_by_side,
)
from kernels.games.three_line.players.outlooks import GRADES
from kernels.games.three_line.players.sight import has_enough
from kernels.games.three_line.rules import hidden_count, next_seat
from kernels.games.three_line.state import FACE_DOWN, KINDS, NO_KIND, USUAL_COPIES
from kernels.learning.afterstates import afterstate_record, draws_record
from kernels.learning.features import Rows, add, features_record

LAYOUT = "three-line-2"

# Each of these counts has a last step for "that many or more".
_ACTIONS = 4  # left in a turn, from 1
_NEEDS = 4  # lines, from 1
_LEADS = 5  # from 2 lines behind the best rival
_TURNS = 4  # that a seat has still to come
_READY = 3  # lines that are one pull away, or two
_COPIES = 4  # of a kind, showing or hidden
_EXACT_DOWN, _DOWN_STEPS = 12, 32
_PLANS = 2  # whether the seat to act has a second action
_RULE_ROWS = 12


class _Mark(IntEnum):
    """What is counted for each cell."""

    FINISHES = 0  # a line, by a pull into it
    BEGINS = 1  # a line of two pulls
    BLOCKS_ONE_PULL = 2  # It is in the cross of a hole that finishes a line.
    BLOCKS_TWO_PULLS = 3
    REACHES_READY = 4  # It is in the cross of a tile of such a line.
    REACHES_PAIR = 5
    REACHES_OPEN = 6  # a tile with a gap beside it
    REACHES_DITTO = 7
    REACHES_GAP = 8
    IS_GAP = 9
    PULLS_THIRD = 10  # Kinds with enough tiles showing, of which one can be pulled beside another.
    PULLS_FOR_LUCK = 11  # The hidden tiles that such a pull would make a gap for.


_MARKS = len(_Mark)
_MARK_WEIGHTS = np.array([1, 1, 1, 1, 1, 0.2, 0.5, 1, 0.5, 0.5, 0.5], np.float32)
_CELL_ROWS = _MARKS + 6

INPUTS = Rows()
_KIND = INPUTS.block(_PLANS, 2, _COPIES, _COPIES, GRADES)  # by Ditto, copies showing, and hidden
_PLAYERS = INPUTS.block(MAX_PLAYERS - 1)
_OPTIONS = INPUTS.block(_PLANS, _RULE_ROWS)
_TURN = INPUTS.block(_ACTIONS, _ACTIONS)  # left, and in all
_DUEL = INPUTS.block(_PLANS, _NEEDS, _NEEDS)
_NEED = INPUTS.block(MAX_PLAYERS, _NEEDS)
_SEAT_ACTIONS = INPUTS.block(MAX_PLAYERS, _ACTIONS)
_LEAD = INPUTS.block(2, _LEADS)
_DOWN = INPUTS.block(_PLANS, _DOWN_STEPS)
_DITTOS = INPUTS.block(_PLANS, _COPIES, _COPIES)
_BALLS = INPUTS.block(_PLANS, _COPIES)
_READY_LINES = INPUTS.block(_ACTIONS, _READY, _READY)
_SURE_LINES = INPUTS.block(_PLANS, _NEEDS, _READY)
_WINS_FOR_SURE, _TWINS = INPUTS.block(), INPUTS.block()
_LUCK = INPUTS.block(_PLANS, 4)

HEADS = Rows()
_PLACE = HEADS.block(MAX_PLAYERS, _NEEDS)
_LONG_NEED = HEADS.block()
_SEAT_LEAD = HEADS.block(2, _TURNS, _LEADS)
_FAR_AHEAD = HEADS.block()
_PACE = HEADS.block(_ACTIONS)

FLIP_INPUTS = Rows()
_CELL = FLIP_INPUTS.block(_PLANS, _CELL_ROWS)
_FLIP_DUEL = FLIP_INPUTS.block(_PLANS, _NEEDS, _NEEDS)
_FLIP_READY = FLIP_INPUTS.block(_ACTIONS, _READY, _READY)
_FLIP_DOWN = FLIP_INPUTS.block(_DOWN_STEPS)
_FLIP_TABLE = FLIP_INPUTS.block(2, MAX_PLAYERS - 1)
_FLIP_DITTOS = FLIP_INPUTS.block(_COPIES)
_FLIP_NEXT = FLIP_INPUTS.block(_ACTIONS, _LEADS)
_FLIP_OPTIONS = FLIP_INPUTS.block(_RULE_ROWS)

AFTERSTATE = afterstate_record(KINDS + 2 * MAX_PLAYERS + _RULE_ROWS + 16, 5)
FLIP = features_record(_CELL_ROWS + _RULE_ROWS + 6)

# The afterstates of one action differ in few features. Those keep their places, even at 0.
SKETCH = record(afterstate=AFTERSTATE, luck_place=np.int64, ready_place=np.int64)
_LUCK_FEATURES, _READY_FEATURES = 4, 3

FLIPS = draws_record(FLIP, _CELL_ROWS, PADDED_CELLS)
_MARK_COUNTS = record(by_mark=(np.uint8, (_MARKS, PADDED_CELLS)))
_IN_CROSS, _NEAR = areas(LANE_MATES), areas(NEAR)


@inline
def _step(count: int, steps: int) -> int:
    return min(as_int64(count), steps - 1)


@inline
def _actions(view: SeatView) -> int:
    return min(as_int64(view.actions_left), view.down_count)


@inline
def _need(view: SeatView, seat: int) -> int:
    return as_int64(view.lines_needed[seat]) - view.scores[seat]


@inline
def _lead(view: SeatView, seat: int) -> int:
    best = 0
    for rival in range(view.rules.players):
        best = max(best, view.scores[rival] * (rival != seat))
    return view.scores[seat] - best


@inline
def _lead_step(lead: int) -> int:
    return _step(max(lead + _LEADS // 2, 0), _LEADS)


@inline
def _down_step(view: SeatView) -> int:
    return min(view.down_count, _EXACT_DOWN + (view.down_count - _EXACT_DOWN + 3) // 4)


@inline
def _duel(view: SeatView) -> int:
    own, rival = _need(view, view.seat), _need(view, next_seat(view))
    plans = _actions(view) > 1
    return (plans * _NEEDS + _step(own - 1, _NEEDS)) * _NEEDS + _step(rival - 1, _NEEDS)


@inline
def _ready(view: SeatView, outlook: Record) -> int:
    one, two = count_bits(outlook.one_pull), count_bits(outlook.two_pulls)
    row = _step(_actions(view) - 1, _ACTIONS) * _READY + _step(one, _READY)
    return row * _READY + _step(two, _READY)


@inline
def _reserve(features: Record, count: int) -> int:
    features.count += count
    return features.count - count


@inline
def _put(features: Record, place: int, row: int, value: float) -> None:
    features.rows[np.uint64(place)], features.values[np.uint64(place)] = row, value


@inline
def _describe_rules(rules: Record, row: int, features: Record) -> None:
    """Add a feature for each house rule. Each is 0 under the rulebook's own."""
    add(features, row, 1.0 * rules.moves_any)
    add(features, row + 1, 1.0 * rules.exhausted_draws)
    add(features, row + 2, 1.0 * (rules.ditto == NO_KIND))
    add(features, row + 3, 1.0 * (rules.ball == NO_KIND))
    add(features, row + 4, 1.0 * (rules.line_length == LONG_LINE))
    add(features, row + 5, 1.0 * rules.diagonals)
    add(features, row + 6, 0.02 * (CELLS - as_int64(rules.cell_count)))
    add(features, row + 7, 0.01 * (as_int64(rules.tile_count) - as_int64(rules.cell_count)))
    copies = as_int64(rules.copies[0])
    add(features, row + 8, 1.0 * (copies > USUAL_COPIES))
    add(features, row + 9, 0.2 * (copies - USUAL_COPIES))
    add(features, row + 10, 0.2 * max(as_int64(rules.copies[rules.ditto]) - USUAL_COPIES, 0))
    add(features, row + 11, 0.2 * max(as_int64(rules.copies[rules.ball]) - USUAL_COPIES, 0))


@inline
def _put_kinds(view: SeatView, outlook: Record, kinds: int, position: Record) -> None:
    board, rules, plans = view.board, view.rules, as_int64(_actions(view) > 1)
    first = (plans * 2 + (board.showing[rules.ditto] > 0)) * _COPIES
    fewest = as_int64(rules.line_length) - 2  # Copies count by how near they come to a line.
    while kinds:
        kind = np.uint64(lowest_bit(kinds))
        showing = _step(max(as_int64(board.showing[kind]) - fewest, 0), _COPIES)
        row = (first + showing) * _COPIES + _step(board.hidden[kind], _COPIES)
        grade, place = (
            as_int64(outlook.grades[kind]),
            count_bits(outlook.kinds & (1 << lowest_bit(kinds)) - 1),
        )
        _put(position, place, _KIND + row * GRADES + grade, 1.0 * (grade > 0))
        kinds &= kinds - 1


@inline
def _put_luck(view: SeatView, outlook: Record, place: int, position: Record) -> None:
    row, share = _LUCK + (_actions(view) > 1) * _LUCK_FEATURES, 5.0 / hidden_count(view)
    for when in range(2):
        best, mean = outlook.best_luck[when] * share, outlook.whole_luck[when] * share
        _put(position, place + 2 * when, row + 2 * when, best)
        _put(position, place + 2 * when + 1, row + 2 * when + 1, mean / view.down_count)


@inline
def _put_ready(view: SeatView, outlook: Record, place: int, position: Record) -> None:
    actions, need = _actions(view), _need(view, view.seat)
    quick = min(count_bits(outlook.one_pull), actions)
    sure = quick + min(count_bits(outlook.two_pulls), (actions - quick) >> 1)
    row = ((actions > 1) * _NEEDS + _step(need - 1, _NEEDS)) * _READY + _step(sure, _READY)
    _put(position, place, _READY_LINES + _ready(view, outlook), 1.0)
    _put(position, place + 1, _SURE_LINES + row, 1.0)
    _put(position, place + 2, _WINS_FOR_SURE, 1.0 * (sure >= need))


@inline
def _describe_tiles(view: SeatView, outlook: Record, position: Record) -> None:
    board, rules, plans = view.board, view.rules, as_int64(_actions(view) > 1)
    row = (plans * _COPIES + _step(board.showing[rules.ditto], _COPIES)) * _COPIES
    add(position, _DITTOS + row + _step(board.hidden[rules.ditto], _COPIES), 1.0)
    add(position, _BALLS + plans * _COPIES + _step(board.hidden[rules.ball], _COPIES), 1.0)
    add(position, _DOWN + plans * _DOWN_STEPS + _down_step(view), 1.0)
    add(position, _TWINS, outlook.twins / hidden_count(view))


@inline
def _describe_turn(view: SeatView, position: Record) -> None:
    add(position, _PLAYERS + view.rules.players - 2, 1.0)
    _describe_rules(view.rules, _OPTIONS + (_actions(view) > 1) * _RULE_ROWS, position)
    left, whole = as_int64(view.actions_left), as_int64(view.turn_actions[view.seat])
    add(position, _TURN + _step(left - 1, _ACTIONS) * _ACTIONS + _step(whole - 1, _ACTIONS), 1.0)
    add(position, _DUEL + _duel(view), 1.0)


@inline
def _describe_seats(view: SeatView, afterstate: Record) -> None:
    rules, position, players = view.rules, afterstate.position, as_int64(view.rules.players)
    cycle = 0
    for seat in range(players):
        cycle += view.turn_actions[seat]
    seat, flips = as_int64(view.seat), view.down_count  # those left when the seat's turn comes
    for place in range(players):
        need, lead, actions = (
            _need(view, seat),
            _lead(view, seat),
            as_int64(view.turn_actions[seat]),
        )
        need_row = place * _NEEDS + _step(need - 1, _NEEDS)
        pace = _step(actions - 1, _ACTIONS)
        add(position, _NEED + need_row, 1.0 * (place > 1))
        add(position, _SEAT_ACTIONS + place * _ACTIONS + pace, 1.0 * (actions != 2))
        if place < 2:
            add(position, _LEAD + place * _LEADS + _lead_step(lead), 1.0)

        question = afterstate.seats[seat]
        question.count = 0
        add(question, _PLACE + need_row, 1.0)
        add(question, _LONG_NEED, 0.3 * max(need - _NEEDS, 0))
        turns = as_int64(flips > 0) + (flips > cycle) + (flips > 3 * cycle)
        row = (rules.exhausted_draws * _TURNS + turns) * _LEADS + _lead_step(lead)
        add(question, _SEAT_LEAD + row, 1.0)
        add(question, _FAR_AHEAD, 0.5 * (lead + _LEADS // 2 - _lead_step(lead)))
        add(question, _PACE + pace, 1.0 * (actions != 2))
        flips -= actions if place else as_int64(view.actions_left)
        seat = seat + 1 if seat + 1 < players else 0


@inline
def redescribe(view: SeatView, outlook: Record, kinds: int, sketch: Record) -> None:
    """Mend the sketch after tiles have only changed places.

    Kinds other than these must have kept their grades.
    """
    position = sketch.afterstate.position
    _put_kinds(view, outlook, kinds, position)
    _put_luck(view, outlook, sketch.luck_place, position)
    _put_ready(view, outlook, sketch.ready_place, position)


@subroutine
def describe_afterstate(view: SeatView, outlook: Record, sketch: Record) -> None:
    """List the features of a game that goes on, with `view.seat` about to flip."""
    position = sketch.afterstate.position
    position.count = count_bits(outlook.kinds)
    _describe_tiles(view, outlook, position)
    sketch.luck_place = _reserve(position, _LUCK_FEATURES)
    _describe_turn(view, position)
    sketch.ready_place = _reserve(position, _READY_FEATURES)
    _describe_seats(view, sketch.afterstate)
    redescribe(view, outlook, outlook.kinds, sketch)


@inline
def _mark_kind(board: Record, rules: Record, kind: int, scan: Record, marks: Any) -> None:
    place, outlook = np.uint64(kind), scan.outlook
    note, is_pair = scan.notes[place], board.pairs >> kind & 1
    gaps = load_bits(note.gaps)
    cells, reach = (
        side_by_side(gaps, load_bits(note.pulls)),
        crosses(gaps, load_bits(board.sets[place])),
    )
    luck = as_int64(board.hidden[place]) + is_pair * as_int64(board.hidden[rules.ditto])
    add_first(marks[_Mark.IS_GAP.value], cells, 1)
    add_second(marks[_Mark.PULLS_FOR_LUCK.value], cells, luck)
    add_second(marks[_Mark.PULLS_THIRD.value], cells, has_enough(board, rules, kind))
    add_first(marks[_Mark.REACHES_GAP.value], reach, 1)
    add_second(marks[_Mark.REACHES_PAIR.value], reach, is_pair)
    add_second(marks[_Mark.REACHES_OPEN.value], reach, bool(gaps))
    if (outlook.one_pull | outlook.two_pulls) >> kind & 1:
        slow, ways, corner = (
            outlook.two_pulls >> kind & 1,
            load_bits(note.ways),
            load_bits(note.corner),
        )
        add_second(marks[_Mark.REACHES_READY.value], reach, 1)
        add_first(marks[_Mark.FINISHES.value + slow], side_by_side(ways, ways), 1)
        add_first(marks[_Mark.BEGINS.value], corner, 1)
        add_first(marks[_Mark.BLOCKS_ONE_PULL.value + slow], crosses(ways | corner, no_bits()), 1)


@inline
def _mark_cells(board: Record, rules: Record, scan: Record, marks: Any) -> None:
    kinds = scan.outlook.kinds
    while kinds:
        _mark_kind(board, rules, lowest_bit(kinds), scan, marks)
        kinds &= kinds - 1
    for ditto in board.cells[rules.ditto][: board.showing[rules.ditto]]:
        add_first(marks[_Mark.REACHES_DITTO.value], cross_of(ditto), 1)


@inline
def _describe_cells(view: SeatView, scan: Record, by_cell: Any) -> None:
    board, rules, counts = view.board, view.rules, local(_MARK_COUNTS)
    clear(counts)
    marks = counts.by_mark
    _mark_cells(board, rules, scan, marks)
    for mark in range(_MARKS - 1):
        for cell in range(PADDED_CELLS):
            by_cell[mark, cell] = _MARK_WEIGHTS[mark] * np.float32(marks[mark, cell])
    free, down, near = (
        load_bits(board.free),
        load_bits(board.sets[FACE_DOWN]),
        _NEAR[rules.diagonals],
    )
    share, scale = 5.0 / hidden_count(view), 0.15 if rules.diagonals else 0.3
    rest = by_cell[_MARKS - 1 :]
    for cell in range(PADDED_CELLS):
        rest[0, cell] = marks[_Mark.PULLS_FOR_LUCK.value, cell] * share
    for cell in range(PADDED_CELLS):
        rest[1, cell] = scan.outlook.luck_now[cell] * share
        rest[2, cell] = scan.outlook.luck_soon[cell] * share
    for cell in range(PADDED_CELLS):
        rest[3, cell] = 0.15 * (count_in(_IN_CROSS, cell, down) - 6)
        rest[4, cell] = 0.2 * (CROSS_SIZE - 1 - count_in(_IN_CROSS, cell, free))
        rest[5, cell] = scale * count_in(near, cell, free) - 1.8
        rest[6, cell] = scale * count_in(near, cell, down) - 0.9


@subroutine
def describe_flips(view: SeatView, scan: Record, flips: Record) -> None:
    rules, shared = view.rules, flips.shared
    shared.count = 0
    add(shared, _FLIP_DUEL + _duel(view), 1.0)
    add(shared, _FLIP_READY + _ready(view, scan.outlook), 1.0)
    add(shared, _FLIP_DOWN + _down_step(view), 1.0)
    add(shared, _FLIP_TABLE + rules.moves_any * (MAX_PLAYERS - 1) + rules.players - 2, 1.0)
    add(shared, _FLIP_DITTOS + _step(view.board.showing[rules.ditto], _COPIES), 1.0)
    pace = _step(as_int64(view.turn_actions[next_seat(view)]) - 1, _ACTIONS)
    add(shared, _FLIP_NEXT + pace * _LEADS + _lead_step(_lead(view, view.seat)), 1.0)
    _describe_rules(rules, _FLIP_OPTIONS, shared)
    flips.first_row = _CELL + (_actions(view) > 1) * _CELL_ROWS
    _describe_cells(view, scan, flips.by_action)
