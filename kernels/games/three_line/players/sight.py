"""How Three-Line players see lines coming.

To *pull* a tile is to swap it into a *hole*: a face-down cell in its cross, or any uncoined one
where any tile may move. A *gap* is the uncoined cell that the other tiles of a line still lack.

A tile that is pulled must come from outside the window. One in the window's own row or column is
told apart by counting: there must be more tiles in that lane than the window already holds.
"""

from typing import NamedTuple

import numpy as np

from kernels.compiler.bitsets import Bits, load_bits, no_bits, swap_pairs
from kernels.compiler.intrinsics import as_int64
from kernels.compiler.jit import Record, inline
from kernels.compiler.records import WORDS
from kernels.games.three_line.bit_grid import STRIDE
from kernels.games.three_line.cell_sets import LANE_MATES, WINDOWS_THROUGH
from kernels.games.three_line.grid import DIAGONAL, LONG_LINE, NOWHERE, STRAIGHT
from kernels.games.three_line.lines import (
    Match,
    at_place,
    both,
    cells_at,
    gaps_along,
    places,
    tiles_of,
)
from kernels.games.three_line.state import FACE_DOWN, USUAL_COPIES

# By two places of a diagonal window: the shift to the cell in the row of one and the column of the
# other. Down to the left that cell may come before the window's first, hence the margin.
_MARGIN = np.full(WORDS, LONG_LINE - 1, np.uint64)
_row, _column, _lean = np.ix_(range(LONG_LINE), range(LONG_LINE), (1, 1, -1, -1))
_CORNER_SHIFTS = (STRIDE * _row + _lean * _column + LONG_LINE - 1).astype(np.uint64)


class Sight(NamedTuple):
    """One kind's chances, as partial sets of cells."""

    lines: Bits
    gaps: Bits
    ditto_gaps: Bits  # those that a Ditto can fill too
    fills: Bits  # gaps that a fitting tile is one swap from
    pulls: Bits  # holes where a pull makes a gap
    # Those later gaps:
    later_pure: Bits  # with own tiles alone
    later_by_ditto: Bits  # once a Ditto is pulled
    later_with_ditto: Bits  # with a Ditto that lies there already
    later_fills: Bits  # any that yet another fitting tile is one swap from


class _Reach(NamedTuple):
    """The cells that one swap can bring a tile to."""

    # An own tile, from outside a window that holds this many fewer own tiles than a line.
    short_three: Bits
    short_two: Bits
    short_one: Bits
    ditto: Bits
    twice: Bits  # either of two own tiles


@inline
def holes_of(board: Record, rules: Record) -> Bits:
    return load_bits(board.free) if rules.moves_any else load_bits(board.sets[FACE_DOWN])


@inline
def has_enough(board: Record, rules: Record, kind: int) -> bool:
    """Whether enough tiles show for a line of this kind."""
    return board.showing[np.uint64(kind)] + (board.showing[rules.ditto] > 0) >= rules.line_length


@inline
def windows_through(rules: Record, slant: int, anchor: int) -> Bits:
    """The windows through this cell, or all windows if it is NOWHERE."""
    if anchor == NOWHERE:
        return ~no_bits()
    return load_bits(WINDOWS_THROUGH[as_int64(rules.line_length == LONG_LINE), slant, anchor])


@inline
def _count_in(counts: tuple[Bits, Bits, Bits, Bits], cell: int) -> tuple[Bits, Bits, Bits, Bits]:
    (one, two, three, four), mates = counts, load_bits(LANE_MATES[cell])
    return one | mates, two | one & mates, three | two & mates, four | three & mates


@inline
def _lane_counts(board: Record, kind: int) -> tuple[Bits, Bits, Bits, Bits]:
    """The cells with at least one to four of the kind in the rest of their row, and column."""
    row = np.uint64(kind)
    counts = no_bits(), no_bits(), no_bits(), no_bits()
    # A loop of a fixed length is much the quicker, and is mostly enough.
    for copy in range(USUAL_COPIES):
        counts = _count_in(counts, board.cells[row, copy])
    for copy in range(USUAL_COPIES, board.showing[row]):
        counts = _count_in(counts, board.cells[row, copy])
    return counts


@inline
def _reach(counts: tuple[Bits, Bits, Bits, Bits], ditto: Bits, slant: int, is_long: bool) -> _Reach:
    one, two, three, four = counts
    across = swap_pairs(one)
    if slant == DIAGONAL:
        cross = one | across
        return _Reach(cross, cross, cross, ditto, two | swap_pairs(two) | one & across)
    if is_long:
        one, two, three = two, three, four
    return _Reach(across | one, across | two, across | three, ditto, no_bits())


@inline
def _two_arrive(own: Bits, reach: _Reach, rest: Match, slant: int, first: int, last: int) -> Bits:
    """The windows that two tiles, each one swap from these two places, would complete."""
    by_ditto = at_place(reach.short_two, slant, first) & at_place(reach.ditto, slant, last)
    by_ditto |= at_place(reach.ditto, slant, first) & at_place(reach.short_two, slant, last)
    pure = at_place(reach.short_two, slant, first) & at_place(reach.short_two, slant, last)
    pure &= at_place(reach.short_one, slant, first) | at_place(reach.short_one, slant, last)
    wild = at_place(reach.short_three, slant, first) & at_place(reach.short_three, slant, last)
    wild &= at_place(reach.short_two, slant, first) | at_place(reach.short_two, slant, last)
    if slant == DIAGONAL:
        # A tile at a corner reaches both places, but can go to only one.
        own = own << load_bits(_MARGIN)
        corner = own >> load_bits(_CORNER_SHIFTS[first, last])
        corner |= own >> load_bits(_CORNER_SHIFTS[last, first])
        two = ~corner | at_place(reach.twice, slant, first) | at_place(reach.twice, slant, last)
        pure, wild = pure & two, wild & two
    return rest.pure & (pure | by_ditto) | rest.wild & wild


@inline
def _add_pull(
    sight: Sight, reach: _Reach, rest: Match, finished: Bits, slant: int, hole: int, gap: int
) -> Sight:
    """Add the pulls into one place of a window that leave a gap at another.

    `rest` has only the windows with a hole at the one place, and a free cell at the other.
    """
    pure = rest.pure & at_place(reach.short_two, slant, hole)
    by_ditto = rest.pure & at_place(reach.ditto, slant, hole)
    with_ditto = rest.wild & at_place(reach.short_three, slant, hole)
    return Sight(
        sight.lines,
        sight.gaps,
        sight.ditto_gaps,
        sight.fills,
        sight.pulls | cells_at(pure | by_ditto | with_ditto, slant, hole),
        sight.later_pure | cells_at(pure, slant, gap),
        sight.later_by_ditto | cells_at(by_ditto, slant, gap),
        sight.later_with_ditto | cells_at(with_ditto, slant, gap),
        sight.later_fills | cells_at(finished, slant, gap),
    )


class _Scene(NamedTuple):
    own: Bits
    holes: Bits
    free: Bits
    windows: Bits


@inline
def _add_pair(
    sight: Sight, scene: _Scene, reach: _Reach, rest: Match, slant: int, first: int, last: int
) -> Sight:
    """Add the windows whose `rest` matches, around these two places."""
    finished = _two_arrive(scene.own, reach, rest, slant, first, last)
    for hole, gap in ((first, last), (last, first)):
        usable = at_place(scene.holes, slant, hole) & at_place(scene.free, slant, gap)
        usable &= scene.windows
        usable_rest = Match(rest.pure & usable, rest.wild & usable)
        sight = _add_pull(sight, reach, usable_rest, finished & usable, slant, hole, gap)
    return sight


@inline
def _look_along(
    sight: Sight, tiles: Match, scene: _Scene, reach: _Reach, slant: int, is_long: bool
) -> Sight:
    pure, wild = gaps_along(tiles, slant, is_long, scene.windows)
    pure, wild = pure & scene.free, wild & scene.free
    sight = Sight(
        sight.lines | pure & (tiles.pure | tiles.wild),
        sight.gaps | pure | wild,
        sight.ditto_gaps | pure,
        sight.fills | pure & (reach.short_one | reach.ditto) | wild & reach.short_two,
        sight.pulls,
        sight.later_pure,
        sight.later_by_ditto,
        sight.later_with_ditto,
        sight.later_fills,
    )
    a, b, c, d = places(tiles, slant, is_long)
    sight = _add_pair(sight, scene, reach, both(c, d), slant, 0, 1)
    sight = _add_pair(sight, scene, reach, both(b, d), slant, 0, 2)
    sight = _add_pair(sight, scene, reach, both(a, d), slant, 1, 2)
    if is_long:
        sight = _add_pair(sight, scene, reach, both(b, c), slant, 0, 3)
        sight = _add_pair(sight, scene, reach, both(a, c), slant, 1, 3)
        sight = _add_pair(sight, scene, reach, both(a, b), slant, 2, 3)
    return sight


@inline
def has_rulebook_lines(rules: Record) -> bool:
    return rules.line_length != LONG_LINE and not rules.diagonals


@inline
def _look_straight(board: Record, tiles: Match, holes: Bits, reach: _Reach) -> Sight:
    """Look for the rulebook's lines, which take half the time as their shape is known."""
    none = no_bits()
    sight = Sight(none, none, none, none, none, none, none, none, none)
    scene = _Scene(tiles.pure, holes, load_bits(board.free), ~none)
    return _look_along(sight, tiles, scene, reach, STRAIGHT, False)


@inline
def look_at_pair(board: Record, kind: int, holes: Bits) -> Sight:
    """A quicker `look` at a kind with two tiles showing and no Ditto, for the rulebook's lines."""
    row, none = np.uint64(kind), no_bits()
    counts = _count_in((none, none, none, none), board.cells[row, 0])
    reach = _reach(_count_in(counts, board.cells[row, 1]), none, STRAIGHT, False)
    seen = _look_straight(board, Match(load_bits(board.sets[row]), none), holes, reach)
    return Sight(none, seen.gaps, seen.gaps, none, seen.pulls, seen.later_pure, none, none, none)


@inline
def holes_beside(board: Record, kind: int, holes: Bits) -> Bits:
    """The holes that share one of the rulebook's windows with a tile of this kind and a hole."""
    none = no_bits()
    own, anywhere = Match(load_bits(board.sets[np.uint64(kind)]), none), ~none
    reach = _Reach(anywhere, anywhere, anywhere, none, none)
    return _look_straight(board, own, holes, reach).later_pure & holes


@inline
def look(board: Record, rules: Record, kind: int, holes: Bits, anchor: int) -> Sight:
    """See a kind's chances in the windows through one cell, or in all if it is NOWHERE.

    The compiler leaves out the work for whatever the caller does not use.
    """
    tiles, is_long = tiles_of(board, rules, kind), rules.line_length == LONG_LINE
    counts, ditto = _lane_counts(board, kind), _lane_counts(board, rules.ditto)[0]
    ditto |= swap_pairs(ditto)
    if anchor == NOWHERE and has_rulebook_lines(rules):
        return _look_straight(board, tiles, holes, _reach(counts, ditto, STRAIGHT, False))
    none = no_bits()
    sight = Sight(none, none, none, none, none, none, none, none, none)
    for slant in range(1 + as_int64(rules.diagonals)):
        windows = windows_through(rules, slant, anchor)
        scene = _Scene(tiles.pure, holes, load_bits(board.free), windows)
        reach = _reach(counts, ditto, slant, is_long)
        sight = _look_along(sight, tiles, scene, reach, slant, is_long)
    return sight
