"""From the sets of cells that a player sees, to one cell and the tile that goes there.

Seeded games depend on which of several good cells is taken. They are tried *anchor* by anchor:
first those in a window with the kind's earliest tile, then its later ones, then the Dittos.
"""

from kernels.compiler.bitsets import Bits, load_bits, no_bits, swap_pairs
from kernels.compiler.intrinsics import as_int64, lowest_bit
from kernels.compiler.jit import Record, inline, subroutine
from kernels.games.three_line.cell_sets import LANE_MATES, first_cell, has, only, without_first
from kernels.games.three_line.grid import COLUMN, IN_CROSS, LONG_LINE, NOWHERE, ROW, SIDE
from kernels.games.three_line.lines import Match, gaps_along, tiles_of
from kernels.games.three_line.players.sight import holes_of, look, windows_through
from kernels.games.three_line.state import COINED, FACE_DOWN


@inline
def anchor_count(board: Record, rules: Record, kind: int) -> int:
    return as_int64(board.showing[kind]) + as_int64(board.showing[rules.ditto])


@inline
def anchor_cell(board: Record, rules: Record, kind: int, number: int) -> int:
    own = as_int64(board.showing[kind])
    cell = board.cells[kind, number] if number < own else board.cells[rules.ditto, number - own]
    return as_int64(cell)


@inline
def cross_of(cell: int) -> Bits:
    mates = load_bits(LANE_MATES[cell])
    return mates | swap_pairs(mates) | only(cell)


@inline
def _gaps(board: Record, rules: Record, tiles: Match, anchor: int) -> Bits:
    gaps = no_bits()
    for slant in range(1 + as_int64(rules.diagonals)):
        windows = windows_through(rules, slant, anchor)
        pure, wild = gaps_along(tiles, slant, rules.line_length == LONG_LINE, windows)
        gaps |= pure | wild
    return gaps & load_bits(board.free) & ~only(anchor)


@inline
def _places_for(board: Record, rules: Record, tile: int) -> Bits:
    """The cells where the tile that lies in this one would be in a line."""
    kind = board.tiles[tile]
    if kind != rules.ditto:
        own, dittos = tiles_of(board, rules, kind)
        return _gaps(board, rules, Match(own & ~only(tile), dittos), NOWHERE)
    cells, kinds = no_bits(), board.pairs & ~(1 << kind)
    while kinds:
        own = load_bits(board.sets[lowest_bit(kinds)])
        cells |= _gaps(board, rules, Match(own, no_bits()), NOWHERE)
        kinds &= kinds - 1
    return cells


@subroutine
def _fits(board: Record, rules: Record, tile: int, gap: int) -> bool:
    return has(_places_for(board, rules, tile), gap)


@subroutine
def first_hole(board: Record, rules: Record, kind: int, pulls: int) -> int:
    """A hole that begins a line of one pull, or of two. There must be one."""
    holes = holes_of(board, rules)
    for number in range(anchor_count(board, rules, kind)):
        anchor = anchor_cell(board, rules, kind, number)
        sight = look(board, rules, kind, holes, anchor)
        cells = (sight.fills if pulls == 1 else sight.later_fills) & holes & ~only(anchor)
        if cells:
            return first_cell(cells)
    return NOWHERE


@subroutine
def tile_to_pull(board: Record, rules: Record, kind: int, hole: int) -> int:
    """The cell of the tile that makes a line in this hole."""
    for number in range(anchor_count(board, rules, kind)):
        tile = anchor_cell(board, rules, kind, number)
        if IN_CROSS[tile, hole] and _fits(board, rules, tile, hole):
            return tile
    return NOWHERE


@inline
def _is_hole(board: Record, rules: Record, cell: int) -> bool:
    tile = board.tiles[cell]
    return (tile == FACE_DOWN) | (rules.moves_any & (tile != COINED))


@subroutine
def corner_hole(board: Record, rules: Record, kind: int, gaps: Bits, ditto_gaps: Bits) -> int:
    """A hole by which a far tile gets to one of these gaps in two pulls, or NOWHERE.

    A Ditto is taken only to `ditto_gaps`, though there it may make a line of any kind.
    """
    while gaps:
        gap = first_cell(gaps)
        for number in range(anchor_count(board, rules, kind)):
            tile = anchor_cell(board, rules, kind, number)
            is_barred = board.tiles[tile] == rules.ditto and not has(ditto_gaps, gap)
            if IN_CROSS[tile, gap] or is_barred:
                continue
            corner = SIDE * as_int64(ROW[tile]) + as_int64(COLUMN[gap])
            if not _is_hole(board, rules, corner):
                corner = SIDE * as_int64(ROW[gap]) + as_int64(COLUMN[tile])
            if _is_hole(board, rules, corner) and _fits(board, rules, tile, gap):
                return corner
        gaps &= ~only(gap)
    return NOWHERE


@subroutine
def first_corner_hole(board: Record, rules: Record, kind: int) -> int:
    for anchor in board.cells[kind][: board.showing[kind]]:
        gaps = _gaps(board, rules, tiles_of(board, rules, kind), as_int64(anchor))
        corner = corner_hole(board, rules, kind, gaps & holes_of(board, rules), gaps)
        if corner != NOWHERE:
            return corner
    return NOWHERE


@subroutine
def _first_gap_among(board: Record, rules: Record, kinds: int, cells: Bits) -> int:
    while kinds:
        kind = lowest_bit(kinds)
        for anchor in board.cells[kind][: board.showing[kind]]:
            gaps = _gaps(board, rules, tiles_of(board, rules, kind), as_int64(anchor))
            while gaps:
                if has(cells, first_cell(gaps)):
                    return first_cell(gaps)
                gaps = without_first(gaps)
        kinds &= kinds - 1
    return NOWHERE


@inline
def gap_for(board: Record, rules: Record, tile: int, anywhere: bool) -> int:
    """Where this tile makes a line, in its cross or anywhere: its own cell, another or NOWHERE."""
    kind = board.tiles[tile]
    kinds = board.pairs & (~(1 << kind) if kind == rules.ditto else 1 << kind)
    if not kinds:
        return NOWHERE
    cells = _places_for(board, rules, tile) & (~no_bits() if anywhere else cross_of(tile))
    if not cells:
        return NOWHERE
    # A tile that is already in a line has no need to move.
    return as_int64(tile) if has(cells, tile) else _first_gap_among(board, rules, kinds, cells)
