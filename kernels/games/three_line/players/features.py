"""What Three-Line's networks are told about an afterstate, and about a cell to flip.

No feature names a cell or a kind. The board is told as how many kinds stand how near to a line, and
how lucky the next flip can be. Seats are counted from the one to act, and by the lines that they
still *need*, so that the same weights serve any goal and any handicap.

A change to the rows, or to what one means, needs a new LAYOUT.
"""

from enum import IntEnum

import numpy as np

from kernels.compiler.bitsets import Bits, bit_count, load_bits
from kernels.compiler.intrinsics import as_int64, clear, count_bits, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.records import MAX_PLAYERS
from kernels.games.three_line.cell_sets import LANES, NEAR, first_cell, lanes_of, without_first
from kernels.games.three_line.grid import (
    CELLS,
    COLUMN,
    LONG_LINE,
    NOWHERE,
    PADDED_CELLS,
    ROW,
    SIDE,
)
from kernels.games.three_line.players.lanes import add_to_lanes
from kernels.games.three_line.players.outlooks import GRADES, Distance, distance_of
from kernels.games.three_line.players.sight import holes_of, look
from kernels.games.three_line.rules import hidden_count, next_seat
from kernels.games.three_line.state import COINED, FACE_DOWN, KINDS, NO_KIND, USUAL_COPIES
from kernels.learning.afterstates import afterstate_record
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

# All that the flips of one decision are described from.
FLIP_MAP = record(
    marks=(np.uint8, (_MARKS, PADDED_CELLS)),
    down_in_lane=(np.int64, 2 * SIDE),
    coins_in_lane=(np.int64, 2 * SIDE),
)


@inline
def _step(count: int, steps: int) -> int:
    return min(as_int64(count), steps - 1)


@inline
def _actions(view: Record) -> int:
    return min(as_int64(view.actions_left), view.down_count)


@inline
def _need(view: Record, seat: int) -> int:
    return as_int64(view.lines_needed[seat]) - view.scores[seat]


@inline
def _lead(view: Record, seat: int) -> int:
    best = 0
    for rival in range(view.rules.players):
        best = max(best, view.scores[rival] * (rival != seat))
    return view.scores[seat] - best


@inline
def _lead_step(lead: int) -> int:
    return _step(max(lead + _LEADS // 2, 0), _LEADS)


@inline
def _down_step(view: Record) -> int:
    return min(view.down_count, _EXACT_DOWN + (view.down_count - _EXACT_DOWN + 3) // 4)


@inline
def _duel(view: Record) -> int:
    own, rival = _need(view, view.seat), _need(view, next_seat(view))
    plans = _actions(view) > 1
    return (plans * _NEEDS + _step(own - 1, _NEEDS)) * _NEEDS + _step(rival - 1, _NEEDS)


@inline
def _ready(view: Record, scan: Record) -> int:
    one, two = _step(count_bits(scan.one_pull), _READY), _step(count_bits(scan.two_pulls), _READY)
    return (_step(_actions(view) - 1, _ACTIONS) * _READY + one) * _READY + two


@inline
def _describe_luck(view: Record, counts: Record, row: int, position: Record) -> None:
    most, whole = np.uint8(0), np.uint16(0)
    for cell in range(PADDED_CELLS):
        count = np.uint8(counts[cell] * (view.board.tiles[cell] == FACE_DOWN))
        most, whole = max(most, count), np.uint16(whole + count)
    share = 5.0 / hidden_count(view)
    add(position, row, most * share)
    add(position, row + 1, whole * share / view.down_count)


@inline
def _describe_rules(rules: Record, row: int, features: Record) -> None:
    """Each is 0 under the rulebook's own."""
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
def _describe_board(view: Record, scan: Record, position: Record) -> None:
    board, rules, plans = view.board, view.rules, as_int64(_actions(view) > 1)
    dittos, kinds = board.showing[rules.ditto], scan.graded
    fewest = as_int64(rules.line_length) - 2  # Copies count by how near they come to a line.
    while kinds:
        kind = lowest_bit(kinds)
        showing = _step(max(as_int64(board.showing[kind]) - fewest, 0), _COPIES)
        row = ((plans * 2 + (dittos > 0)) * _COPIES + showing) * _COPIES
        row += _step(board.hidden[kind], _COPIES)
        add(position, _KIND + row * GRADES + scan.grades[kind], 1.0)
        kinds &= kinds - 1
    row = (plans * _COPIES + _step(dittos, _COPIES)) * _COPIES
    add(position, _DITTOS + row + _step(board.hidden[rules.ditto], _COPIES), 1.0)
    add(position, _BALLS + plans * _COPIES + _step(board.hidden[rules.ball], _COPIES), 1.0)
    add(position, _DOWN + plans * _DOWN_STEPS + _down_step(view), 1.0)
    add(position, _TWINS, scan.twins / hidden_count(view))
    _describe_luck(view, scan.luck_now, _LUCK + plans * 4, position)
    _describe_luck(view, scan.luck_soon, _LUCK + plans * 4 + 2, position)


@inline
def _describe_turn(view: Record, scan: Record, position: Record) -> None:
    rules, actions, need = view.rules, _actions(view), _need(view, view.seat)
    plans = as_int64(actions > 1)
    add(position, _PLAYERS + rules.players - 2, 1.0)
    _describe_rules(rules, _OPTIONS + plans * _RULE_ROWS, position)
    left, whole = as_int64(view.actions_left), as_int64(view.turn_actions[view.seat])
    add(position, _TURN + _step(left - 1, _ACTIONS) * _ACTIONS + _step(whole - 1, _ACTIONS), 1.0)
    add(position, _DUEL + _duel(view), 1.0)
    add(position, _READY_LINES + _ready(view, scan), 1.0)
    quick = min(count_bits(scan.one_pull), actions)
    sure = quick + min(count_bits(scan.two_pulls), (actions - quick) >> 1)
    row = (plans * _NEEDS + _step(need - 1, _NEEDS)) * _READY + _step(sure, _READY)
    add(position, _SURE_LINES + row, 1.0)
    add(position, _WINS_FOR_SURE, 1.0 * (sure >= need))


@inline
def _describe_seats(view: Record, afterstate: Record) -> None:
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


@subroutine
def describe_afterstate(view: Record, scan: Record, afterstate: Record) -> None:
    """Of a game that goes on, with `view.seat` about to flip."""
    afterstate.position.count = 0
    _describe_board(view, scan, afterstate.position)
    _describe_turn(view, scan, afterstate.position)
    _describe_seats(view, afterstate)


@subroutine
def _mark_cells(cells: Bits, amount: int, counts: Record) -> None:
    while cells:
        counts[first_cell(cells)] += amount
        cells = without_first(cells)


@inline
def _mark_kind(board: Record, rules: Record, kind: int, marks: Record) -> None:
    holes, one = holes_of(board, rules), as_int64(1)
    sight = look(board, rules, kind, holes, NOWHERE)
    distance, corner = distance_of(board, rules, kind, sight)
    tiles, is_pair = lanes_of(load_bits(board.sets[kind])), board.pairs >> kind & 1
    luck = as_int64(board.hidden[kind]) + is_pair * as_int64(board.hidden[rules.ditto])
    _mark_cells(sight.pulls, luck, marks[_Mark.PULLS_FOR_LUCK.value])
    add_to_lanes(marks[_Mark.REACHES_PAIR.value], tiles, is_pair)
    if sight.gaps:
        _mark_cells(sight.gaps, one, marks[_Mark.IS_GAP.value])
        add_to_lanes(marks[_Mark.REACHES_GAP.value], lanes_of(sight.gaps), 1)
        add_to_lanes(marks[_Mark.REACHES_OPEN.value], tiles, 1)
    if distance == Distance.TOO_FEW.value:
        return
    _mark_cells(sight.pulls, one, marks[_Mark.PULLS_THIRD.value])
    if distance > Distance.TWO_PULLS.value:
        return
    add_to_lanes(marks[_Mark.REACHES_READY.value], tiles, 1)
    slow = distance != Distance.ONE_PULL.value
    ways = (sight.later_fills if slow else sight.fills) & holes
    _mark_cells(ways, one, marks[_Mark.FINISHES.value + slow])
    marks[_Mark.BEGINS.value, corner] += 1
    add_to_lanes(marks[_Mark.BLOCKS_ONE_PULL.value + slow], lanes_of(ways) | LANES[corner], 1)


@subroutine
def map_flips(view: Record, scan: Record, flip_map: Record) -> None:
    board, rules = view.board, view.rules
    clear(flip_map)
    kinds = scan.graded | scan.shown & board.pairs
    while kinds:
        _mark_kind(board, rules, lowest_bit(kinds), flip_map.marks)
        kinds &= kinds - 1
    for ditto in board.cells[rules.ditto][: board.showing[rules.ditto]]:
        add_to_lanes(flip_map.marks[_Mark.REACHES_DITTO.value], LANES[ditto], 1)
    for cell in range(CELLS):
        for lane in (as_int64(ROW[cell]), SIDE + as_int64(COLUMN[cell])):
            flip_map.down_in_lane[lane] += board.tiles[cell] == FACE_DOWN
            flip_map.coins_in_lane[lane] += board.tiles[cell] == COINED


@inline
def describe_flip(view: Record, scan: Record, flip_map: Record, cell: int, flip: Record) -> None:
    board, rules = view.board, view.rules
    flip.count = 0
    add(flip, _FLIP_DUEL + _duel(view), 1.0)
    add(flip, _FLIP_READY + _ready(view, scan), 1.0)
    add(flip, _FLIP_DOWN + _down_step(view), 1.0)
    add(flip, _FLIP_TABLE + rules.moves_any * (MAX_PLAYERS - 1) + rules.players - 2, 1.0)
    add(flip, _FLIP_DITTOS + _step(board.showing[rules.ditto], _COPIES), 1.0)
    pace = _step(as_int64(view.turn_actions[next_seat(view)]) - 1, _ACTIONS)
    add(flip, _FLIP_NEXT + pace * _LEADS + _lead_step(_lead(view, view.seat)), 1.0)
    _describe_rules(rules, _FLIP_OPTIONS, flip)

    first, share = _CELL + (_actions(view) > 1) * _CELL_ROWS, 5.0 / hidden_count(view)
    for mark in range(_MARKS - 1):
        add(flip, first + mark, np.float64(_MARK_WEIGHTS[mark]) * flip_map.marks[mark, cell])
    first += _MARKS - 1
    add(flip, first, flip_map.marks[_Mark.PULLS_FOR_LUCK.value, cell] * share)
    add(flip, first + 1, scan.luck_now[cell] * share)
    add(flip, first + 2, scan.luck_soon[cell] * share)
    row, column = as_int64(ROW[cell]), SIDE + as_int64(COLUMN[cell])
    add(flip, first + 3, 0.15 * (flip_map.down_in_lane[row] + flip_map.down_in_lane[column] - 8))
    add(flip, first + 4, 0.2 * (flip_map.coins_in_lane[row] + flip_map.coins_in_lane[column]))
    near, scale = load_bits(NEAR[rules.diagonals, cell]), 0.15 if rules.diagonals else 0.3
    add(flip, first + 5, scale * bit_count(near & load_bits(board.free)) - 1.8)
    add(flip, first + 6, scale * bit_count(near & load_bits(board.sets[FACE_DOWN])) - 0.9)
