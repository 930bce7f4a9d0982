"""How near each kind of tile is to a line, and where a flip would be lucky.

A hidden tile is lucky *now* where flipping it gives a line, and *soon* where one more pull is
needed. A `SCAN` adds these up for every cell. A swap changes few kinds, so the scan of the board
before it needs only a little mending.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from kernels.compiler.bitsets import Bits, load_bits
from kernels.compiler.intrinsics import as_int64, clear, lowest_bit
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.games.three_line.cell_sets import first_cell, lanes_of, without_first
from kernels.games.three_line.grid import NOWHERE, PADDED_CELLS
from kernels.games.three_line.players.choices import corner_hole
from kernels.games.three_line.players.lanes import add_to_lanes
from kernels.games.three_line.players.sight import Sight, holes_of, look
from kernels.games.three_line.state import KINDS

_PADDED_KINDS = 32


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

SCAN = record(
    # By cell: how many hidden tiles would be lucky there.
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
    twins=np.int64,  # how many hidden tiles are of a kind that shows
)

# By cell: the kinds whose outlook may change if it becomes a hole, or stops being one.
WATCHERS = record(by_cell=(np.int32, PADDED_CELLS), everywhere=np.int64)


@inline
def later_gaps(sight: Sight) -> Bits:
    return sight.later_pure | sight.later_by_ditto | sight.later_with_ditto


@inline
def _has_enough(board: Record, rules: Record, kind: int) -> bool:
    return board.showing[kind] + (board.showing[rules.ditto] > 0) >= rules.line_length


@inline
def distance_of(board: Record, rules: Record, kind: int, sight: Sight) -> tuple[int, int]:
    """With any cell that begins a line of two pulls from afar."""
    holes = holes_of(board, rules)
    if not _has_enough(board, rules, kind):
        return Distance.TOO_FEW.value, NOWHERE
    if sight.fills & holes:
        return Distance.ONE_PULL.value, NOWHERE
    corner = corner_hole(board, rules, kind, sight.gaps & holes) if sight.gaps & holes else NOWHERE
    ways = sight.later_fills & holes
    if ways:
        # One window gives two ways, since either of its holes may come first.
        has_many = corner != NOWHERE or bool(without_first(without_first(ways)))
        return Distance.TWO_PULLS.value - has_many, corner
    if corner != NOWHERE:
        return Distance.TWO_PULLS.value, corner
    return Distance.FAR.value - bool((sight.gaps | later_gaps(sight)) & holes), NOWHERE


@inline
def _relane(counts: Any, by_kind: Any, kind: int, lanes: int, tiles: int) -> None:
    if lanes != by_kind[kind]:
        add_to_lanes(counts, by_kind[kind], -tiles)
        add_to_lanes(counts, lanes, tiles)
        by_kind[kind] = lanes


@inline
def _with_bit(mask: int, bit: int, is_set: bool) -> int:
    return mask & ~(1 << bit) | is_set << bit


@subroutine
def _note(board: Record, rules: Record, kind: int, scan: Record) -> None:
    holes, tiles = holes_of(board, rules), as_int64(board.hidden[kind])
    sight = look(board, rules, kind, holes, NOWHERE)
    gaps, soon = sight.gaps, sight.gaps | later_gaps(sight)
    _relane(scan.luck_now, scan.now, kind, lanes_of(gaps), tiles)
    _relane(scan.luck_soon, scan.soon, kind, lanes_of(soon), tiles)
    scan.ditto_now[kind] = lanes_of(sight.ditto_gaps)
    scan.ditto_soon[kind] = lanes_of(sight.ditto_gaps | sight.later_pure)
    distance = distance_of(board, rules, kind, sight)[0]
    scan.grades[kind] = distance * _OPENINGS + bool(soon) + bool(gaps) + bool(gaps & holes)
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


@inline
def _kinds_to_scan(board: Record, rules: Record, scan: Record) -> int:
    return scan.shown if board.showing[rules.ditto] else scan.shown & board.pairs


@subroutine
def mend_scan(board: Record, rules: Record, moved_kinds: int, scan: Record) -> None:
    """After tiles have changed places. `moved_kinds` must include their watchers."""
    kinds = _kinds_to_scan(board, rules, scan)
    if not moved_kinds >> rules.ditto & 1:
        kinds &= moved_kinds
    while kinds:
        _note(board, rules, lowest_bit(kinds), scan)
        kinds &= kinds - 1
    _note_ditto(board, rules, scan)


@subroutine
def take_scan(board: Record, rules: Record, scan: Record) -> None:
    clear(scan)
    for kind in range(KINDS):
        is_shown = (board.showing[kind] > 0) & (kind != rules.ditto)
        scan.shown |= is_shown << kind
        scan.twins += is_shown * as_int64(board.hidden[kind])
    mend_scan(board, rules, scan.shown, scan)


@subroutine
def find_watchers(board: Record, rules: Record, scan: Record, watchers: Record) -> None:
    clear(watchers)
    kinds = 0 if rules.moves_any else _kinds_to_scan(board, rules, scan)
    while kinds:
        kind = lowest_bit(kinds)
        sight = look(board, rules, kind, load_bits(board.free), NOWHERE)
        # A corner may be any cell.
        watchers.everywhere |= (_has_enough(board, rules, kind) & bool(sight.gaps)) << kind
        watched = sight.gaps | sight.pulls | later_gaps(sight)
        while watched:
            watchers.by_cell[first_cell(watched)] |= 1 << kind
            watched = without_first(watched)
        kinds &= kinds - 1
