"""How near each kind of tile is to a line, and where a flip would be lucky.

A flipped tile can be swapped anywhere in its cross. So a face-down tile of some kind is *lucky* in
every cell that shares a row or a column with one of that kind's gaps. Such rows and columns are
*lanes*, one bit each:

    . . . + . .       A A   two tiles, with a gap G beside them
    + A A G + +       +     the lanes of G, where flipping the third A gives a line *now*
    . . . + . .

It gives a line *soon* where one more pull is needed. A `SCAN` adds these up for every cell. A swap
changes few kinds, so the scan of the board before it needs only a little mending.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from kernels.compiler.intrinsics import as_int64, clear, count_bits, local, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.games.three_line.board import showing
from kernels.games.three_line.grid import (
    CELLS,
    COLUMN,
    NOWHERE,
    PADDED_CELLS,
    ROW,
    SIDE,
    STAR,
    STAR_SIZE,
)
from kernels.games.three_line.players.sight import (
    AROUND_OWN_TILES,
    beside_any,
    completing,
    corner_hole,
    first_cell,
    free_chart,
    hole_chart,
    lying,
    partners,
    reaching,
)
from kernels.games.three_line.state import COPIES, KINDS

_PADDED_KINDS = 32
_ALL_ROWS = (1 << SIDE) - 1

# A cell's row, in the low bits, and its column.
LANES = np.array([1 << int(ROW[at]) | 1 << SIDE + int(COLUMN[at]) for at in range(CELLS)] + [0])
_has_bit = np.arange(1 << SIDE)[:, None] >> np.arange(SIDE + 1) & 1
# By centre and set of star cells.
_STAR_LANES = np.bitwise_or.reduce(
    LANES[STAR][:, None] * _has_bit[: 1 << STAR_SIZE, :STAR_SIZE], axis=2
).astype(np.int32)
# By set of rows or of columns: a full byte for each cell in them.
_IN_ROWS, _IN_COLUMNS = np.zeros((2, 1 << SIDE, PADDED_CELLS), np.uint8)
_IN_ROWS[:, : CELLS + 1], _IN_COLUMNS[:, : CELLS + 1] = (
    255 * _has_bit[:, ROW],
    255 * _has_bit[:, COLUMN],
)


class Distance(IntEnum):
    """From a line of tiles that are all face up."""

    TOO_FEW = 0
    ONE_PULL = 1
    TWO_PULLS_MANY_WAYS = 2
    TWO_PULLS = 3
    THREE_PULLS = 4
    FAR = 5


class Opening(IntEnum):
    """The best place that a further tile has."""

    NONE = 0
    AFTER_A_PULL = 1
    GAP = 2
    HOLE = 3


_OPENINGS = len(Opening)
GRADES = len(Distance) * _OPENINGS

# One kind's charts.
OUTLOOK = record(
    distance=np.int64,
    opening=np.int64,
    pulls=np.int64,  # holes beside one tile that another can be pulled into
    gaps=np.int64,
    later_gaps=np.int64,  # after one of those pulls
    ditto_gaps=np.int64,
    later_ditto_gaps=np.int64,
    one_pull=np.int64,  # holes that finish a line
    two_pulls=np.int64,  # holes that begin one
    corner=np.int64,  # a cell that begins one from afar, or NOWHERE
    watched=np.int64,  # where it matters whether a cell is a hole
)

SCAN = record(
    # By cell: how many face-down tiles would be lucky there.
    luck_now=(np.uint8, PADDED_CELLS),
    luck_soon=(np.uint8, PADDED_CELLS),
    # By kind: the lanes in which it is lucky, and those in which it makes a Ditto so.
    now=(np.int32, _PADDED_KINDS),
    soon=(np.int32, _PADDED_KINDS),
    ditto_now=(np.int32, _PADDED_KINDS),
    ditto_soon=(np.int32, _PADDED_KINDS),
    grades=(np.uint8, _PADDED_KINDS),  # the distance and the opening
    # Masks of kinds, without the Ditto.
    shown=np.int64,
    graded=np.int64,  # with a grade above 0
    one_pull=np.int64,
    two_pulls=np.int64,
    twins=np.int64,  # how many face-down tiles are of a kind that shows
)

# By cell: the kinds whose outlook may change if it becomes a hole, or stops being one.
WATCHERS = record(by_cell=(np.int32, PADDED_CELLS), everywhere=np.int64)


@inline
def add_to_lanes(counts: Any, lanes: int, amount: int) -> None:
    rows, columns = np.uint64(lanes & _ALL_ROWS), np.uint64(lanes >> SIDE)
    for cell in range(PADDED_CELLS):
        counts[cell] += (_IN_ROWS[rows, cell] | _IN_COLUMNS[columns, cell]) & np.uint8(amount)


@inline
def _lanes_around(cells: Any, chart: int) -> int:
    lanes = 0
    for copy in range(COPIES):
        lanes |= _STAR_LANES[cells[copy], chart >> STAR_SIZE * copy & 0xFF]
    return lanes


@inline
def lanes_of(board: Record, rules: Record, kind: int, chart: int) -> int:
    around_dittos = _lanes_around(board.cells[rules.ditto], chart >> COPIES * STAR_SIZE)
    return _lanes_around(board.cells[kind], chart) | around_dittos


@inline
def look_at(board: Record, rules: Record, kind: int, outlook: Record) -> None:
    placed, holes = lying(board, rules, kind), hole_chart(board, rules, kind)
    free = free_chart(board, rules, kind)
    reach = reaching(board, rules, kind, free)
    pulled = reach[0] & holes, reach[1] & holes, reach[2] & holes
    gaps, later_gaps = beside_any(placed) & free & AROUND_OWN_TILES, beside_any(pulled) & free
    outlook.pulls, outlook.gaps = pulled[0] | pulled[1] | pulled[2], gaps
    outlook.later_gaps = later_gaps
    outlook.ditto_gaps = partners(placed[0] | placed[1]) & gaps
    outlook.later_ditto_gaps = partners(pulled[0] | pulled[1]) & free & AROUND_OWN_TILES
    outlook.one_pull, outlook.two_pulls = completing(placed, pulled), completing(pulled, pulled)
    outlook.watched = gaps | reach[0] | reach[1] | reach[2] | beside_any(reach)
    outlook.opening = ((gaps | later_gaps) != 0) + (gaps != 0) + (gaps & holes != 0)

    outlook.corner, outlook.distance = NOWHERE, Distance.TOO_FEW.value
    if showing(board, kind) + (showing(board, rules.ditto) > 0) < 3:
        return
    if outlook.one_pull:
        outlook.distance = Distance.ONE_PULL.value
        return
    if gaps & holes:
        outlook.corner = corner_hole(board, rules, kind, gaps & holes)
    ways = count_bits(outlook.two_pulls) + (outlook.corner != NOWHERE)
    if ways:
        outlook.distance = Distance.TWO_PULLS.value - (ways > 2)
    else:
        outlook.distance = Distance.FAR.value - ((gaps | later_gaps) & holes != 0)


@inline
def _relane(counts: Any, by_kind: Any, kind: int, lanes: int, tiles: int) -> None:
    if lanes != by_kind[kind]:
        add_to_lanes(counts, by_kind[kind], -tiles)
        add_to_lanes(counts, lanes, tiles)
        by_kind[kind] = lanes


@inline
def _with_bit(mask: int, bit: int, is_set: bool) -> int:
    return mask & ~(1 << bit) | is_set << bit


@inline
def _note(board: Record, rules: Record, kind: int, outlook: Record, scan: Record) -> None:
    own, tiles, distance = board.cells[kind], as_int64(board.hidden[kind]), outlook.distance
    now = _lanes_around(own, outlook.gaps)
    soon = now | lanes_of(board, rules, kind, outlook.later_gaps)
    _relane(scan.luck_now, scan.now, kind, now, tiles)
    _relane(scan.luck_soon, scan.soon, kind, soon, tiles)
    scan.ditto_now[kind] = _lanes_around(own, outlook.ditto_gaps)
    scan.ditto_soon[kind] = _lanes_around(own, outlook.ditto_gaps | outlook.later_ditto_gaps)
    scan.grades[kind] = distance * _OPENINGS + outlook.opening
    scan.graded = _with_bit(scan.graded, kind, scan.grades[kind] != 0)
    scan.one_pull = _with_bit(scan.one_pull, kind, distance == Distance.ONE_PULL.value)
    in_two = Distance.ONE_PULL.value < distance <= Distance.TWO_PULLS.value
    scan.two_pulls = _with_bit(scan.two_pulls, kind, in_two)


@inline
def _note_ditto(board: Record, rules: Record, scan: Record) -> None:
    ditto, now, soon = as_int64(rules.ditto), np.int32(0), np.int32(0)
    for kind in range(_PADDED_KINDS):
        now, soon = np.int32(now | scan.ditto_now[kind]), np.int32(soon | scan.ditto_soon[kind])
    _relane(scan.luck_now, scan.now, ditto, as_int64(now), as_int64(board.hidden[ditto]))
    _relane(scan.luck_soon, scan.soon, ditto, as_int64(soon), as_int64(board.hidden[ditto]))


@subroutine
def mend_scan(board: Record, rules: Record, moved_kinds: int, scan: Record) -> None:
    """After tiles have changed places. `moved_kinds` must include their watchers."""
    outlook = local(OUTLOOK)
    kinds = scan.shown if moved_kinds >> rules.ditto & 1 else scan.shown & moved_kinds
    while kinds:
        look_at(board, rules, lowest_bit(kinds), outlook)
        _note(board, rules, lowest_bit(kinds), outlook, scan)
        kinds &= kinds - 1
    _note_ditto(board, rules, scan)


@subroutine
def take_scan(board: Record, rules: Record, scan: Record, watchers: Record) -> None:
    outlook = local(OUTLOOK)
    clear(scan)
    clear(watchers)
    for kind in range(KINDS):
        is_shown = (showing(board, kind) > 0) & (kind != rules.ditto)
        scan.shown |= is_shown << kind
        scan.twins += is_shown * as_int64(board.hidden[kind])
    kinds = scan.shown if showing(board, rules.ditto) else scan.shown & board.pairs
    while kinds:
        kind = lowest_bit(kinds)
        look_at(board, rules, kind, outlook)
        _note(board, rules, kind, outlook, scan)
        # A corner may be any cell.
        watchers.everywhere |= ((outlook.distance != 0) & (outlook.gaps != 0)) << kind
        while outlook.watched:
            watchers.by_cell[first_cell(board, rules, kind, outlook.watched)] |= 1 << kind
            outlook.watched &= outlook.watched - 1
        kinds &= kinds - 1
    _note_ditto(board, rules, scan)
