"""Three-Line's simple players."""

from kernels.intrinsics import lowest_bit, whole
from kernels.jit import Record, inline, subroutine
from kernels.streams import any_bit, below
from kernels.three_line.grid import (
    BESIDE,
    CELLS,
    CROSS,
    CROSS_SIZE,
    LIES_AT,
    NOWHERE,
    REACHES,
    STAR,
)
from kernels.three_line.sight import first_cell, gap_for, sure_holes, tile_to_pull
from kernels.three_line.state import COINED, COPIES, KINDS, STAY, Phase


@inline
def move_to(view: Record, cell: int) -> int:
    """The action that takes the mover to this cell."""
    return STAY if cell == view.mover else whole(cell)


@inline
def any_face_down(view: Record, stream: Record) -> int:
    return whole(view.down_cells[below(stream, view.down_count)])


@subroutine
def random(view: Record, weights: Record, mind: Record) -> int:
    if view.phase == Phase.FLIP:
        return any_face_down(view, mind.stream)
    # Draw until the cell is legal. The mover's own cell stands for staying.
    while True:
        if view.phase == Phase.SWAP:
            cell = whole(CROSS[view.mover, below(mind.stream, CROSS_SIZE)])
        else:
            cell = below(mind.stream, CELLS)
        if view.phase == Phase.PICK:
            if view.board.tiles[cell] < KINDS:
                return cell
        elif view.board.tiles[cell] != COINED:
            return move_to(view, cell)


@inline
def _beside_twin(board: Record, tile: int, stream: Record) -> int:
    """A cell in the tile's cross next to another of its kind; failing that, its own."""
    for copy in range(COPIES):
        twin = board.cells[board.tiles[tile], copy]
        if LIES_AT[tile, twin] & BESIDE:
            break
        cells = REACHES[tile, twin] & board.free_stars[twin] & BESIDE * (twin != tile)
        if cells:
            return whole(STAR[twin, any_bit(stream, cells)])
    return whole(tile)


@subroutine
def novice(view: Record, weights: Record, mind: Record) -> int:
    if view.phase == Phase.FLIP:
        return any_face_down(view, mind.stream)
    if view.phase == Phase.PICK:
        return whole(view.mover)
    cell = gap_for(view.board, view.rules, view.mover, view.phase == Phase.WARP)
    if cell == NOWHERE and view.phase == Phase.SWAP:
        cell = _beside_twin(view.board, view.mover, mind.stream)
    return move_to(view, cell)


@inline
def _sure_line(board: Record, rules: Record) -> tuple[int, int]:
    """A tile and the hole to pull it into, or NOWHERE twice."""
    kinds = board.pairs & ~(1 << rules.ditto)
    while kinds:
        kind = lowest_bit(kinds)
        holes = sure_holes(board, rules, kind)
        if holes:
            hole = first_cell(board, rules, kind, holes)
            return tile_to_pull(board, rules, kind, hole), hole
        kinds &= kinds - 1
    return NOWHERE, NOWHERE


@subroutine
def casual(view: Record, weights: Record, mind: Record) -> int:
    if mind.has_plan:
        mind.has_plan = view.phase == Phase.WARP
        return STAY if view.phase == Phase.WARP else move_to(view, mind.planned_swap)
    if view.phase == (Phase.PICK if view.rules.moves_any else Phase.FLIP):
        tile, hole = _sure_line(view.board, view.rules)
        if tile != NOWHERE:
            mover, target = (tile, hole) if view.rules.moves_any else (hole, tile)
            mind.has_plan, mind.planned_swap = True, target
            return mover
    return novice(view, weights, mind)
