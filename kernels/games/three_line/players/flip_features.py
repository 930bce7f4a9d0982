"""What Three-Line's draw network is told about each cell that could be flipped."""

from enum import IntEnum
from typing import Any

import numpy as np

from kernels.compiler.bitsets import load_bits, no_bits
from kernels.compiler.intrinsics import as_int64, clear, local, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView
from kernels.core.records import MAX_PLAYERS
from kernels.games.three_line.cell_sets import LANE_MATES, NEAR
from kernels.games.three_line.grid import CROSS_SIZE, PADDED_CELLS
from kernels.games.three_line.players.choices import cross_of
from kernels.games.three_line.players.counts import (
    add_first,
    add_second,
    areas,
    count_in,
    crosses,
    side_by_side,
)
from kernels.games.three_line.players.features import (
    ACTIONS,
    COPIES,
    DOWN_STEPS,
    LEADS,
    NEEDS,
    ODDS_ROWS,
    PLANS,
    READY,
    RULE_ROWS,
    actions_of,
    capped,
    describe_odds,
    describe_rules,
    down_step,
    duel_row,
    lead_of,
    lead_step,
    ready_row,
    tile_share,
)
from kernels.games.three_line.players.outlooks import Opening, opening_of
from kernels.games.three_line.players.sight import has_enough, holes_of
from kernels.games.three_line.players.spoils import SPOILS, find_spoils, must_spoil
from kernels.games.three_line.rules import next_seat
from kernels.games.three_line.state import FACE_DOWN
from kernels.learning.afterstates import draws_record
from kernels.learning.features import Rows, add, features_record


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


class _Odds(IntEnum):
    """What is counted for each cell in hidden tiles: those that would be lucky, here or later.

    A flip *breaks* the chances of a kind with a tile in its cross, and *blocks* those of a hole
    there. Either leaves the next player less.
    """

    BALL_NOW = 0
    BALL_SOON = 1
    BREAKS_OPENING = 2
    BREAKS_GAP = 3
    BREAKS_HOLE = 4
    BREAKS_DITTO = 5
    BREAKS_BALL_SOON = 6
    BREAKS_BALL_NEAR = 7
    BLOCKS_HOLE = 8
    BLOCKS_BALL = 9
    BLOCKS_PULL = 10
    PULLS_FIRST_GAP = 11
    PULLS_FOR_BALL = 12
    IS_GAP_SOON = 13


_ODDS = len(_Odds)
_FIRST_ODDS_ROW = _MARKS + 6
CELL_ROWS = _FIRST_ODDS_ROW + _ODDS + 3

FLIP_INPUTS = Rows()
_CELL = FLIP_INPUTS.block(PLANS, CELL_ROWS)
_FLIP_DUEL = FLIP_INPUTS.block(PLANS, NEEDS, NEEDS)
_FLIP_READY = FLIP_INPUTS.block(ACTIONS, READY, READY)
_FLIP_DOWN = FLIP_INPUTS.block(DOWN_STEPS)
_FLIP_TABLE = FLIP_INPUTS.block(2, MAX_PLAYERS - 1)
_FLIP_DITTOS = FLIP_INPUTS.block(COPIES)
_FLIP_NEXT = FLIP_INPUTS.block(ACTIONS, LEADS)
_FLIP_OPTIONS = FLIP_INPUTS.block(RULE_ROWS)
_FLIP_ODDS = FLIP_INPUTS.block(PLANS, ODDS_ROWS)

FLIP = features_record(CELL_ROWS + RULE_ROWS + ODDS_ROWS + 6)
FLIPS = draws_record(FLIP, CELL_ROWS, PADDED_CELLS)
_MARK_COUNTS = record(by_mark=(np.uint8, (_MARKS, PADDED_CELLS)))
_ODDS_COUNTS = record(by_mark=(np.uint8, (_ODDS, PADDED_CELLS)))
_IN_CROSS, _NEAR = areas(LANE_MATES), areas(NEAR)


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
    share, scale = tile_share(view), 0.15 if rules.diagonals else 0.3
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


@inline
def _count_odds(board: Record, rules: Record, kind: int, scan: Record, odds: Any) -> None:
    place, outlook, holes = np.uint64(kind), scan.outlook, holes_of(board, rules)
    note, opening, hidden = (
        scan.notes[place],
        opening_of(outlook, kind),
        as_int64(board.hidden[place]),
    )
    dittos, balls = as_int64(board.hidden[rules.ditto]), as_int64(board.hidden[rules.ball])
    soon, pulls, has_gap = load_bits(note.soon), load_bits(note.pulls), opening >= Opening.GAP.value
    near_balls = balls * (outlook.ball_near >> kind & 1)
    reach = crosses(soon & holes, load_bits(board.sets[place]))
    add_first(odds[_Odds.BLOCKS_BALL.value], reach, near_balls)
    add_second(odds[_Odds.BREAKS_OPENING.value], reach, hidden)
    add_second(odds[_Odds.BREAKS_GAP.value], reach, hidden * has_gap)
    add_second(odds[_Odds.BREAKS_HOLE.value], reach, hidden * (opening == Opening.HOLE.value))
    add_second(odds[_Odds.BREAKS_DITTO.value], reach, dittos * (outlook.ditto_gap >> kind & 1))
    add_second(odds[_Odds.BREAKS_BALL_SOON.value], reach, balls * (outlook.ball_soon >> kind & 1))
    add_second(odds[_Odds.BREAKS_BALL_NEAR.value], reach, near_balls)
    reach, fitting = crosses(load_bits(note.gaps) & holes, pulls), outlook.ditto_hole >> kind & 1
    add_first(odds[_Odds.BLOCKS_HOLE.value], reach, hidden + dittos * fitting)
    add_second(odds[_Odds.BLOCKS_PULL.value], reach, hidden)
    cells = side_by_side(soon, pulls)
    add_first(odds[_Odds.IS_GAP_SOON.value], cells, hidden)
    add_second(odds[_Odds.PULLS_FIRST_GAP.value], cells, hidden * (not has_gap))
    add_second(odds[_Odds.PULLS_FOR_BALL.value], cells, balls * has_enough(board, rules, kind))


@inline
def _describe_odds_of_cells(view: SeatView, scan: Record, by_cell: Any) -> None:
    board, rules, counts, spoils = view.board, view.rules, local(_ODDS_COUNTS), local(SPOILS)
    clear(counts)
    odds, balls, kinds = counts.by_mark, as_int64(board.hidden[rules.ball]), scan.outlook.kinds
    add_first(odds[_Odds.BALL_NOW.value], load_bits(scan.full.of_ball), balls)
    add_second(odds[_Odds.BALL_SOON.value], load_bits(scan.full.of_ball), balls)
    while kinds:
        if opening_of(scan.outlook, lowest_bit(kinds)):
            _count_odds(board, rules, lowest_bit(kinds), scan, odds)
        kinds &= kinds - 1
    clear(spoils)
    if must_spoil(view, scan.outlook):
        find_spoils(view, scan.outlook, spoils)
    share, rest = np.float32(tile_share(view)), by_cell[_ODDS:]
    for mark in range(_ODDS):
        for cell in range(PADDED_CELLS):
            by_cell[mark, cell] = share * np.float32(odds[mark, cell])
    for cell in range(PADDED_CELLS):
        rest[0, cell] = share * np.float32(scan.full.now[cell])
        rest[1, cell] = share * np.float32(scan.full.soon[cell])
        rest[2, cell] = np.float32(spoils.by_cell[cell])


@subroutine
def describe_flips(view: SeatView, scan: Record, flips: Record) -> None:
    rules, shared = view.rules, flips.shared
    shared.count = 0
    add(shared, _FLIP_DUEL + duel_row(view), 1.0)
    add(shared, _FLIP_READY + ready_row(view, scan.outlook), 1.0)
    add(shared, _FLIP_DOWN + down_step(view), 1.0)
    add(shared, _FLIP_TABLE + rules.moves_any * (MAX_PLAYERS - 1) + rules.players - 2, 1.0)
    add(shared, _FLIP_DITTOS + capped(view.board.showing[rules.ditto], COPIES), 1.0)
    pace = capped(as_int64(view.turn_actions[next_seat(view)]) - 1, ACTIONS)
    add(shared, _FLIP_NEXT + pace * LEADS + lead_step(lead_of(view, view.seat)), 1.0)
    describe_rules(rules, _FLIP_OPTIONS, shared)
    describe_odds(view, scan, _FLIP_ODDS, shared)
    flips.first_row = _CELL + (actions_of(view) > 1) * CELL_ROWS
    _describe_cells(view, scan, flips.by_action)
    _describe_odds_of_cells(view, scan, flips.by_action[_FIRST_ODDS_ROW:])
