"""Lines, and the gaps that would complete one, found in every window at once.

A kind's tiles are two sets of cells: its own, and the Dittos. Shifted, they tell what lies at the
second, third or fourth place of each window. Some places of a window are *pure* if all hold own
tiles, and *wild* if one holds a Ditto instead. A window is known by its first cell.
"""

from typing import NamedTuple

import numpy as np

from kernels.compiler.bitsets import Bits, first_bit, load_bits, no_bits
from kernels.compiler.intrinsics import as_int64, lowest_bit
from kernels.compiler.jit import Record, inline, subroutine
from kernels.compiler.records import BIT_COUNT
from kernels.games.three_line.bit_grid import WINDOWS
from kernels.games.three_line.cell_sets import NEAR, SHIFTS
from kernels.games.three_line.grid import LONG_LINE

# A line is its window's number, plus WILD if it has a Ditto, so the lowest line is scored first.
WILD = len(WINDOWS)
NO_LINE = 2 * WILD


class Match(NamedTuple):
    pure: Bits
    wild: Bits


@inline
def tiles_of(board: Record, rules: Record, kind: int) -> Match:
    return Match(load_bits(board.sets[np.uint64(kind)]), load_bits(board.sets[rules.ditto]))


@inline
def at_place(cells: Bits, slant: int, place: int) -> Bits:
    """The windows that have one of these cells at this place."""
    return cells >> load_bits(SHIFTS[np.uint64(slant), place]) if place else cells


@inline
def cells_at(windows: Bits, slant: int, place: int) -> Bits:
    return windows << load_bits(SHIFTS[np.uint64(slant), place]) if place else windows


@inline
def both(first: Match, second: Match) -> Match:
    return Match(first.pure & second.pure, first.pure & second.wild | first.wild & second.pure)


@inline
def _match_at(tiles: Match, slant: int, place: int) -> Match:
    return Match(at_place(tiles.pure, slant, place), at_place(tiles.wild, slant, place))


@inline
def places(tiles: Match, slant: int, is_long: bool) -> tuple[Match, Match, Match, Match]:
    """What each place of each window holds. A short line's fourth place always matches."""
    fourth = _match_at(tiles, slant, 3) if is_long else Match(~no_bits(), no_bits())
    return tiles, _match_at(tiles, slant, 1), _match_at(tiles, slant, 2), fourth


@inline
def _add_gap(gaps: Match, rest: Match, windows: Bits, slant: int, place: int) -> Match:
    return Match(
        gaps.pure | cells_at(rest.pure & windows, slant, place),
        gaps.wild | cells_at(rest.wild & windows, slant, place),
    )


@inline
def gaps_along(tiles: Match, slant: int, is_long: bool, windows: Bits) -> Match:
    """The cells that the rest of one of these windows matches around. Some are off the board."""
    a, b, c, d = places(tiles, slant, is_long)
    gaps = _add_gap(Match(no_bits(), no_bits()), both(b, both(c, d)), windows, slant, 0)
    gaps = _add_gap(gaps, both(a, both(c, d)), windows, slant, 1)
    gaps = _add_gap(gaps, both(both(a, b), d), windows, slant, 2)
    return _add_gap(gaps, both(both(a, b), c), windows, slant, 3) if is_long else gaps


@subroutine
def _first_line_among(board: Record, rules: Record, kinds: int) -> int:
    first = NO_LINE
    while kinds:
        tiles = tiles_of(board, rules, lowest_bit(kinds))
        for slant in range(1 + as_int64(rules.diagonals)):
            a, b, c, d = places(tiles, slant, rules.line_length == LONG_LINE)
            pure, wild = both(both(a, b), both(c, d))
            if pure | wild:
                line = first_bit(pure) if pure else WILD + first_bit(wild)
                first = min(first, slant * BIT_COUNT + line)
        kinds &= kinds - 1
    return first


@inline
def first_line(board: Record, rules: Record, changed: tuple[int, int, int, int]) -> int:
    """The line to score next, or NO_LINE. A new line must pass through a `changed` cell."""
    kinds = 0
    for cell in changed:
        kind = board.tiles[np.uint64(cell)]
        twins = load_bits(board.sets[kind]) & load_bits(NEAR[rules.diagonals, np.uint64(cell)])
        kinds |= (bool(twins) | (kind == rules.ditto)) << kind
    ditto = 1 << rules.ditto
    kinds = board.pairs & (~ditto if kinds & ditto else kinds)
    return _first_line_among(board, rules, kinds) if kinds else NO_LINE
