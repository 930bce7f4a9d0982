"""How near each kind of tile is to a line, and where a flip would be lucky.

A hidden tile is lucky *now* where flipping it gives a line, and *soon* where one more pull is
needed. A `SCAN` has a note on each kind, and their sum, the `outlook`. A swap changes few kinds, so
the scan of the board before it needs only a little mending.

The luck of a note is that of a tile swapped straight into a gap. `far_luck.py` adds the rest.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from kernels.compiler.bitsets import Bits, load_bits, no_bits, store_bits
from kernels.compiler.intrinsics import as_int64, clear, count_bits, lowest_bit, overwrite
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import WORDS
from kernels.games.three_line.cell_sets import only, without_first
from kernels.games.three_line.grid import NOWHERE, PADDED_CELLS
from kernels.games.three_line.players.choices import corner_hole
from kernels.games.three_line.players.counts import add_first, add_second, crosses, luck_of_flips
from kernels.games.three_line.players.far_luck import FULL_LUCK, add_far_luck
from kernels.games.three_line.players.sight import (
    Sight,
    has_enough,
    has_rulebook_lines,
    holes_of,
    look,
    look_at_pair,
)
from kernels.games.three_line.state import KINDS, NO_KIND

_PADDED_KINDS = 32


class Distance(IntEnum):
    """How far a kind is from a line of tiles that are all face up."""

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

# Random numbers to add up, so that different outlooks all but surely differ in their `signature`.
_SALTS = np.random.PCG64(0).random_raw(_PADDED_KINDS).astype(np.int64) | 1
_SET = np.uint64, WORDS

_NOTE = record(
    lucky=_SET,  # now and soon, side by side
    gaps=_SET,
    soon=_SET,  # those, and the gaps that one pull makes
    ditto_now=_SET,  # the gaps that a Ditto can fill
    ditto_soon=_SET,
    pulls=_SET,
    ways=_SET,  # the holes that begin its quickest line, if that takes one pull or two
    corner=_SET,  # any one that does so from afar
    watched=_SET,  # It changes only if one of its tiles moves, or one of these holes is filled.
)
_OUTLOOK = record(
    # By cell: how many hidden tiles would be lucky there. Each starts on a cache line.
    luck_now=(np.uint8, PADDED_CELLS),
    grades=(np.uint8, _PADDED_KINDS),  # by kind: the distance and the opening
    luck_soon=(np.uint8, PADDED_CELLS),
    # Masks of kinds, without the Ditto.
    kinds=np.int64,  # that have a note
    in_line=np.int64,
    one_pull=np.int64,
    two_pulls=np.int64,
    with_hole=np.int64,  # that have a hidden tile, and a hole for a gap
    ditto_gap=np.int64,  # that have a gap for a Ditto
    ditto_hole=np.int64,
    ball_now=np.int64,  # of which a Ball gives a line, wherever it is flipped
    ball_soon=np.int64,
    ball_near=np.int64,  # or only if it is flipped in one of the kind's windows
    by_opening=(np.int32, _OPENINGS),  # how many hidden tiles have each
    best_luck=(np.int64, 2),  # of any flip, now and soon
    whole_luck=(np.int64, 2),  # of all flips together
    twins=np.int64,  # how many hidden tiles are of a kind that shows
    grade_signature=np.int64,
    spare=(np.int64, 2),  # The notes start on a cache line.
)
SCAN = record(outlook=_OUTLOOK, notes=(_NOTE, NO_KIND + 1), full=FULL_LUCK)


@subroutine
def _near_distance(
    board: Record, rules: Record, kind: int, gaps: Bits, ways: Bits, note: Record
) -> int:
    """The Distance of a kind that has enough tiles, but no line in one pull.

    `gaps` has only holes.
    """
    # With this kind's own gaps for a Ditto, the note does not depend on other kinds.
    corner = corner_hole(board, rules, kind, gaps, load_bits(note.ditto_now)) if gaps else NOWHERE
    store_bits(note.corner, only(corner))
    store_bits(note.watched, load_bits(note.watched) | only(corner))
    if ways:
        # One window gives two ways, since either of its holes may come first.
        has_many = corner != NOWHERE or bool(without_first(without_first(ways)))
        return Distance.TWO_PULLS.value - has_many
    return Distance.THREE_PULLS.value - (corner != NOWHERE)


@inline
def _move_luck(outlook: Record, old: Record, new: Record, lucky: Bits, tiles: int) -> None:
    before = load_bits(old.lucky)
    store_bits(new.lucky, lucky)
    add_first(outlook.luck_now, before, -tiles)
    add_first(outlook.luck_now, lucky, tiles)
    add_second(outlook.luck_soon, before, -tiles)
    add_second(outlook.luck_soon, lucky, tiles)


@inline
def _note_far_chances(
    board: Record, rules: Record, kind: int, sight: Sight, soon: Bits, outlook: Record
) -> None:
    """Put the kind in those masks that `far_luck.py` reads."""
    holes, is_enough = holes_of(board, rules), has_enough(board, rules, kind)
    has_hole, is_ball = bool(sight.gaps & holes), kind == rules.ball
    outlook.with_hole |= (has_hole & (board.hidden[np.uint64(kind)] > 0)) << kind
    outlook.ditto_gap |= bool(sight.ditto_gaps) << kind
    outlook.ditto_hole |= bool(sight.ditto_gaps & holes) << kind
    can_finish = has_hole | bool(sight.fills | sight.later_fills)
    outlook.ball_now |= (is_enough & bool(sight.fills) | is_ball & bool(sight.gaps)) << kind
    outlook.ball_soon |= (is_enough & can_finish | is_ball & bool(soon)) << kind
    outlook.ball_near |= (is_enough & bool(soon & holes)) << kind


@inline
def opening_of(outlook: Record, kind: int) -> int:
    return as_int64(outlook.grades[np.uint64(kind)]) % _OPENINGS


@inline
def _note_kind(
    board: Record, rules: Record, kind: int, sight: Sight, is_enough: bool, scan: Record
) -> None:
    place, holes, outlook = np.uint64(kind), holes_of(board, rules), scan.outlook
    note, gaps = scan.notes[place], sight.gaps
    soon = gaps | sight.later_pure | sight.later_by_ditto | sight.later_with_ditto
    store_bits(note.gaps, gaps)
    store_bits(note.soon, soon)
    store_bits(note.ditto_now, sight.ditto_gaps)
    store_bits(note.ditto_soon, sight.ditto_gaps | sight.later_pure)
    store_bits(note.pulls, sight.pulls)
    store_bits(note.watched, gaps | sight.pulls | soon & -as_int64(is_enough))

    distance = is_enough * (Distance.FAR.value - bool(soon & holes))
    if (gaps | sight.later_fills) & holes & -as_int64(is_enough):
        if sight.fills & holes:
            distance = Distance.ONE_PULL.value
            store_bits(note.ways, sight.fills & holes)
            store_bits(note.corner, no_bits())
            outlook.one_pull |= 1 << kind
        else:
            store_bits(note.ways, sight.later_fills & holes)
            distance = _near_distance(board, rules, kind, gaps & holes, load_bits(note.ways), note)
            outlook.two_pulls |= (distance <= Distance.TWO_PULLS.value) << kind
    opening = as_int64(bool(soon)) + bool(gaps) + bool(gaps & holes)
    outlook.by_opening[np.uint64(opening_of(outlook, kind))] -= board.hidden[place]
    outlook.by_opening[np.uint64(opening)] += board.hidden[place]
    grade = distance * _OPENINGS + opening
    outlook.grade_signature += (grade - as_int64(outlook.grades[place])) * _SALTS[place]
    outlook.grades[place] = grade
    outlook.in_line |= bool(sight.lines) << kind
    _note_far_chances(board, rules, kind, sight, soon, outlook)


@inline
def _note_kinds(board: Record, rules: Record, kinds: int, scan: Record) -> None:
    holes, has_ditto = holes_of(board, rules), board.showing[rules.ditto] > 0
    while kinds:
        kind = lowest_bit(kinds)
        is_enough = has_enough(board, rules, kind)
        if has_rulebook_lines(rules) and not (has_ditto or is_enough):
            _note_kind(board, rules, kind, look_at_pair(board, kind, holes), False, scan)
        else:
            sight = look(board, rules, kind, holes, NOWHERE)
            _note_kind(board, rules, kind, sight, is_enough, scan)
        kinds &= kinds - 1


@inline
def _add_ditto_gaps(scan: Record, kinds: int, now: Bits, soon: Bits) -> tuple[Bits, Bits]:
    while kinds:
        note = scan.notes[np.uint64(lowest_bit(kinds))]
        now, soon = now | load_bits(note.ditto_now), soon | load_bits(note.ditto_soon)
        kinds &= kinds - 1
    return now, soon


@inline
def _leave_out(outlook: Record, kinds: int) -> None:
    """Take the kinds out of every mask that their notes decide."""
    outlook.in_line &= ~kinds
    outlook.one_pull &= ~kinds
    outlook.two_pulls &= ~kinds
    outlook.with_hole &= ~kinds
    outlook.ditto_gap &= ~kinds
    outlook.ditto_hole &= ~kinds
    outlook.ball_now &= ~kinds
    outlook.ball_soon &= ~kinds
    outlook.ball_near &= ~kinds


@subroutine
def mend_scan(board: Record, rules: Record, kinds: int, before: Record, after: Record) -> None:
    """Look again at these kinds. `after` gets the whole outlook, but no notes on other kinds."""
    outlook, ditto = after.outlook, rules.ditto
    overwrite(outlook, before.outlook)
    _leave_out(outlook, kinds)
    _note_kinds(board, rules, kinds, after)
    # Luck has a short loop of its own, so that the processor can overlap its rounds.
    now, soon, rest = no_bits(), no_bits(), kinds
    while rest:
        place = np.uint64(lowest_bit(rest))
        note = after.notes[place]
        lucky = crosses(load_bits(note.gaps), load_bits(note.soon))
        _move_luck(outlook, before.notes[place], note, lucky, board.hidden[place])
        now, soon = now | load_bits(note.ditto_now), soon | load_bits(note.ditto_soon)
        rest &= rest - 1
    # Only pairs give a Ditto its gaps.
    if kinds & board.pairs and board.hidden[ditto]:
        now, soon = _add_ditto_gaps(before, outlook.kinds & board.pairs & ~kinds, now, soon)
        lucky = crosses(now, soon)
        _move_luck(outlook, before.notes[ditto], after.notes[ditto], lucky, board.hidden[ditto])
        kinds |= 1 << ditto
    outlook.best_luck[0], outlook.whole_luck[0] = luck_of_flips(board, outlook.luck_now)
    outlook.best_luck[1], outlook.whole_luck[1] = luck_of_flips(board, outlook.luck_soon)
    add_far_luck(board, rules, kinds, before, after)


@subroutine
def take_scan(board: Record, rules: Record, scan: Record) -> None:
    outlook, shown, twins = scan.outlook, 0, 0
    clear(outlook)
    for kind in range(KINDS):
        is_shown = (board.showing[kind] > 0) & (kind != rules.ditto)
        shown |= is_shown << kind
        twins += is_shown * as_int64(board.hidden[kind])
    for kind in range(NO_KIND + 1):
        store_bits(scan.notes[kind].lucky, no_bits())
    outlook.kinds = shown if board.showing[rules.ditto] else shown & board.pairs
    outlook.twins = twins
    mend_scan(board, rules, outlook.kinds, scan, scan)


@inline
def watchers(scan: Record, kinds: int, cells: Bits) -> int:
    """Those of the kinds whose notes may change if one of these holes is filled."""
    found = 0
    while kinds:
        kind = lowest_bit(kinds)
        found |= bool(load_bits(scan.notes[np.uint64(kind)].watched) & cells) << kind
        kinds &= kinds - 1
    return found


@inline
def _hash_luck(best: Any, whole: Any) -> int:
    luck = best[0] | best[1] << 16 | whole[0] << 32 | whole[1] << 48
    return luck ^ luck >> 29


@inline
def signature(scan: Record) -> int:
    """A hash of all that the networks are told about a scan."""
    outlook, full = scan.outlook, scan.full
    dittos = (outlook.ditto_gap != 0) | (outlook.ditto_hole != 0) << 1
    balls = (outlook.ball_now != 0) | count_bits(outlook.ball_soon) << 1
    return (
        outlook.grade_signature
        + _hash_luck(outlook.best_luck, outlook.whole_luck) * _SALTS[-1]
        + _hash_luck(full.best, full.whole) * _SALTS[-2]
        + (dittos | balls << 2) * _SALTS[-3]
    )
