"""How Three-Line players see lines coming.

To *pull* a tile is to swap it into a *hole*: a face-down cell in its cross, or any uncoined one
where any tile may move. A *gap* is the uncoined cell that two tiles of a line still lack.

A kind's line has to pass through one of six *anchors*: its three tiles and the three Dittos. A
*chart* is a set of cells around them, as six stars in the bytes of one integer, so a few bit
operations look at every window of every anchor.
"""

from typing import Any

from kernels.compiler.intrinsics import as_int64, lowest_bit
from kernels.compiler.jit import Record, inline, subroutine
from kernels.games.three_line.board import is_line
from kernels.games.three_line.grid import (
    COLUMN,
    IN_CROSS,
    LIES_AT,
    NOWHERE,
    REACHES,
    ROW,
    SIDE,
    STAR,
    STAR_SIZE,
    WINDOWS,
    WINDOWS_THROUGH,
)
from kernels.games.three_line.state import COINED, COPIES, FACE_DOWN

AROUND_OWN_TILES = (1 << COPIES * STAR_SIZE) - 1

# The three tiles or groups of tiles that could join each anchor. Any two of them make its line.
Trio = tuple[int, int, int]


@inline
def partners(chart: int) -> int:
    """The cells that make a window with an anchor and one of the chart's cells."""
    return (chart << 1) & 0xEEEE_EEEE_EEEE | (chart >> 1) & 0x7777_7777_7777


@inline
def anchor_cell(board: Record, rules: Record, kind: int, anchor: int) -> int:
    return board.cells[kind if anchor < COPIES else as_int64(rules.ditto), anchor % COPIES]


@inline
def first_cell(board: Record, rules: Record, kind: int, chart: int) -> int:
    bit = lowest_bit(chart)
    return as_int64(STAR[anchor_cell(board, rules, kind, bit // STAR_SIZE), bit % STAR_SIZE])


@inline
def _bytes(first: int, second: int, third: int) -> int:
    return as_int64(first) | as_int64(second) << STAR_SIZE | as_int64(third) << 2 * STAR_SIZE


@inline
def _stars_of(stars: Any, cells: Any) -> int:
    return _bytes(stars[cells[0]], stars[cells[1]], stars[cells[2]])


@inline
def free_chart(board: Record, rules: Record, kind: int) -> int:
    own, dittos = board.cells[kind], board.cells[rules.ditto]
    return _stars_of(board.free_stars, own) | _stars_of(board.free_stars, dittos) << 24


@inline
def hole_chart(board: Record, rules: Record, kind: int) -> int:
    stars = board.free_stars if rules.moves_any else board.down_stars
    return _stars_of(stars, board.cells[kind]) | _stars_of(stars, board.cells[rules.ditto]) << 24


@inline
def _trio(table: Any, board: Record, rules: Record, kind: int) -> Trio:
    """An own tile is joined by the other two and the Dittos; a Ditto, by the three own tiles."""
    own, dittos = board.cells[kind], board.cells[rules.ditto]
    a, b, c = own[0], own[1], own[2]
    next_twin = _bytes(table[b, a], table[c, b], table[a, c])
    last_twin = _bytes(table[c, a], table[a, b], table[b, c])
    any_ditto = _stars_of(table[dittos[0]], own) | _stars_of(table[dittos[1]], own)
    any_ditto |= _stars_of(table[dittos[2]], own)
    return (
        next_twin | _stars_of(table[a], dittos) << 24,
        last_twin | _stars_of(table[b], dittos) << 24,
        any_ditto | _stars_of(table[c], dittos) << 24,
    )


@inline
def lying(board: Record, rules: Record, kind: int) -> Trio:
    """Where the joining tiles lie now."""
    return _trio(LIES_AT, board, rules, kind)


@inline
def reaching(board: Record, rules: Record, kind: int, allowed: int) -> Trio:
    """Where, among the allowed cells, one swap can bring the joining tiles."""
    x, y, z = _trio(REACHES, board, rules, kind)
    return x & allowed, y & allowed, z & allowed


@inline
def completing(placed: Trio, arriving: Trio) -> int:
    """The cells of `arriving` that make a line with an anchor and another tile of `placed`."""
    x, y, z = partners(placed[0]), partners(placed[1]), partners(placed[2])
    return arriving[0] & (y | z) | arriving[1] & (x | z) | arriving[2] & (x | y)


@inline
def beside_any(placed: Trio) -> int:
    return partners(placed[0] | placed[1] | placed[2])


@inline
def is_hole(board: Record, rules: Record, cell: int) -> bool:
    tile = board.tiles[cell]
    return (tile == FACE_DOWN) | (rules.moves_any & (tile != COINED))


@inline
def sure_holes(board: Record, rules: Record, kind: int) -> int:
    """The chart of holes where one pull makes a line."""
    placed = lying(board, rules, kind)
    return completing(placed, reaching(board, rules, kind, hole_chart(board, rules, kind)))


@subroutine
def fits(board: Record, rules: Record, tile: int, gap: int) -> bool:
    """Whether the tile in one cell would be in a line after moving to the gap."""
    for window in WINDOWS_THROUGH[gap]:
        a, b, c = WINDOWS[window, 0], WINDOWS[window, 1], WINDOWS[window, 2]
        first, second = (b, c) if a == gap else (a, c) if b == gap else (a, b)
        kinds = board.tiles[tile], board.tiles[first], board.tiles[second]
        if tile != first and tile != second and is_line(kinds[0], kinds[1], kinds[2], rules.ditto):
            return True
    return False


@subroutine
def tile_to_pull(board: Record, rules: Record, kind: int, hole: int) -> int:
    """The cell of the tile that makes a line in one of the `sure_holes`."""
    for anchor in range(2 * COPIES):
        tile = anchor_cell(board, rules, kind, anchor)
        if IN_CROSS[tile, hole] and fits(board, rules, tile, hole):
            return as_int64(tile)
    return NOWHERE


@subroutine
def corner_hole(board: Record, rules: Record, kind: int, gaps: int) -> int:
    """A hole by which a far tile gets to one of these gaps in two pulls, or NOWHERE."""
    while gaps:
        gap = first_cell(board, rules, kind, gaps)
        for anchor in range(2 * COPIES):
            tile = anchor_cell(board, rules, kind, anchor)
            if tile == NOWHERE or IN_CROSS[tile, gap]:
                continue
            corner = SIDE * ROW[tile] + COLUMN[gap]
            if not is_hole(board, rules, corner):
                corner = SIDE * ROW[gap] + COLUMN[tile]
            if is_hole(board, rules, corner) and fits(board, rules, tile, gap):
                return corner
        gaps &= gaps - 1
    return NOWHERE


@inline
def _gap_of_kind(board: Record, rules: Record, kind: int, tile: int, anywhere: bool) -> int:
    gaps = beside_any(lying(board, rules, kind)) & free_chart(board, rules, kind)
    gaps &= AROUND_OWN_TILES
    while gaps:
        gap = first_cell(board, rules, kind, gaps)
        if (anywhere or IN_CROSS[tile, gap]) and fits(board, rules, tile, gap):
            return gap
        gaps &= gaps - 1
    return NOWHERE


@subroutine
def gap_for(board: Record, rules: Record, tile: int, anywhere: bool) -> int:
    """Where this tile makes a line, in its cross or anywhere: its own cell, another or NOWHERE."""
    kind = board.tiles[tile]
    kinds = board.pairs & (~(1 << kind) if kind == rules.ditto else 1 << kind)
    while kinds:
        gap = _gap_of_kind(board, rules, lowest_bit(kinds), tile, anywhere)
        if gap != NOWHERE:
            # A tile that is already in a line has no need to move.
            return as_int64(tile) if fits(board, rules, tile, tile) else gap
        kinds &= kinds - 1
    return NOWHERE
