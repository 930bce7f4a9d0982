"""Three-Line's simple players."""

from kernels.compiler.bitsets import bit_count, load_bits
from kernels.compiler.intrinsics import as_int64, lowest_bit
from kernels.compiler.jit import Record, inline, subroutine
from kernels.compiler.records import SeatView
from kernels.core.streams import below
from kernels.games.three_line.cell_sets import BESIDE, first_cell, has, without_first
from kernels.games.three_line.grid import CELLS, CROSS, CROSS_SIZE, NOWHERE
from kernels.games.three_line.players.choices import cross_of, first_hole, gap_for, tile_to_pull
from kernels.games.three_line.players.sight import holes_of, look
from kernels.games.three_line.state import COINED, KINDS, STAY, Phase


@inline
def move_to(view: SeatView, cell: int) -> int:
    """The action that takes the mover to this cell."""
    return STAY if cell == view.mover else as_int64(cell)


@inline
def any_face_down(view: SeatView, stream: Record) -> int:
    return as_int64(view.down_cells[below(stream, view.down_count)])


@subroutine
def random(view: SeatView, config: Record, player_state: Record) -> int:
    if view.phase == Phase.FLIP:
        return any_face_down(view, player_state.stream)
    # Draw until the cell is legal. The mover's own cell stands for staying.
    while True:
        if view.phase == Phase.SWAP:
            cell = as_int64(CROSS[view.mover, below(player_state.stream, CROSS_SIZE)])
        else:
            cell = below(player_state.stream, CELLS)
        if view.phase == Phase.PICK:
            if view.board.tiles[cell] < KINDS:
                return cell
        elif view.board.tiles[cell] != COINED:
            return move_to(view, cell)


@inline
def _beside_twin(board: Record, rules: Record, tile: int, stream: Record) -> int:
    """A cell in the tile's cross next to another of its kind; failing that, its own."""
    kind = board.tiles[tile]
    for copy in range(board.showing[kind]):
        twin = board.cells[kind, copy]
        if twin == tile:
            continue
        cells = load_bits(BESIDE[rules.diagonals, twin])
        if has(cells, tile):
            break
        cells &= cross_of(tile) & load_bits(board.free)
        if cells:
            for _ in range(below(stream, bit_count(cells))):
                cells = without_first(cells)
            return first_cell(cells)
    return as_int64(tile)


@subroutine
def novice(view: SeatView, config: Record, player_state: Record) -> int:
    if view.phase == Phase.FLIP:
        return any_face_down(view, player_state.stream)
    if view.phase == Phase.PICK:
        return as_int64(view.mover)
    cell = gap_for(view.board, view.rules, view.mover, view.phase == Phase.WARP)
    if cell == NOWHERE and view.phase == Phase.SWAP:
        cell = _beside_twin(view.board, view.rules, view.mover, player_state.stream)
    return move_to(view, cell)


@inline
def _sure_line(board: Record, rules: Record) -> tuple[int, int]:
    """A tile and the hole to pull it into, or NOWHERE twice."""
    kinds, holes = board.pairs & ~(1 << rules.ditto), holes_of(board, rules)
    while kinds:
        kind = lowest_bit(kinds)
        if look(board, rules, kind, holes, NOWHERE).fills & holes:
            hole = first_hole(board, rules, kind, as_int64(1))
            return tile_to_pull(board, rules, kind, hole), hole
        kinds &= kinds - 1
    return NOWHERE, NOWHERE


@subroutine
def casual(view: SeatView, config: Record, player_state: Record) -> int:
    if player_state.has_plan:
        player_state.has_plan = view.phase == Phase.WARP
        return STAY if view.phase == Phase.WARP else move_to(view, player_state.planned_swap)
    if view.phase == (Phase.PICK if view.rules.moves_any else Phase.FLIP):
        tile, hole = _sure_line(view.board, view.rules)
        if tile != NOWHERE:
            mover, target = (tile, hole) if view.rules.moves_any else (hole, tile)
            player_state.has_plan, player_state.planned_swap = True, target
            return mover
    return novice(view, config, player_state)
