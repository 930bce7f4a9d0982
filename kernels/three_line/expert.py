"""The Three-Line expert, who tries each move on a copy of the board and judges what it leaves."""

import numpy as np

from kernels.intrinsics import count_bits, local, lowest_bit, overwrite, whole
from kernels.jit import Record, inline, record, subroutine
from kernels.streams import below
from kernels.three_line.board import NO_LINE, coin, exchange, first_line, toggle
from kernels.three_line.grid import (
    COLUMN,
    CROSS,
    IN_CROSS,
    LIES_AT,
    NOWHERE,
    PADDED_CELLS,
    ROW,
    SIDE,
    STAR_SIZE,
)
from kernels.three_line.players import move_to
from kernels.three_line.prospects import (
    LINE,
    LUCKY_TILE,
    ONE_PULL,
    SURVEY,
    TWO_PULLS,
    count,
    kinds_in_play,
    prospect,
    take_survey,
)
from kernels.three_line.rules import next_seat
from kernels.three_line.sight import (
    AROUND_OWN_TILES,
    anchor_cell,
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
from kernels.three_line.state import BOARD, COINED, COPIES, KINDS, Phase

WEIGHTS = record(
    **dict.fromkeys(
        ["own_sure", "own_luck", "loose_end", "gift_sure", "gift_luck", "gift_at_match_point"],
        np.float64,
    )
)

_WIN = 100.0
_LANES = record(rows=(np.int64, SIDE + 1), columns=(np.int64, SIDE + 1))
_CELL_SET = record(has=(np.uint8, PADDED_CELLS))


@inline
def _sure_lines(prospects: int, actions: int) -> int:
    quick = min(count(prospects, ONE_PULL), actions)
    return quick + min(count(prospects, TWO_PULLS), (actions - quick) >> 1)


@inline
def _worth(view: Record, weights: Record, lines: int, prospects: int) -> float:
    """In lines: this action's own, and those that it leaves to us or to the next player."""
    rules = view.rules
    if view.scores[view.seat] + lines >= rules.lines_to_win:
        return _WIN
    if not view.down_count:
        return lines + 0.0
    luck = count(prospects, LUCKY_TILE) / view.down_count
    own_actions = min(view.actions_left - 1, view.down_count)
    if own_actions:
        sure = _sure_lines(prospects, own_actions)
        loose_ends = count(prospects, ONE_PULL) + count(prospects, TWO_PULLS) - sure
        ahead = weights.own_sure * sure + weights.own_luck * luck - weights.loose_end * loose_ends
        return lines + ahead
    sure = _sure_lines(prospects, min(whole(rules.actions), view.down_count))
    gift = (weights.gift_sure * sure + weights.gift_luck * luck) / (rules.players - 1)
    if view.scores[next_seat(view)] + max(sure, 1) >= rules.lines_to_win:
        gift *= weights.gift_at_match_point * (rules.players - 1)
    return lines - gift


@subroutine
def _worth_after_scoring(
    view: Record, weights: Record, board: Record, warped: int, mover: int, target: int
) -> float:
    scored, survey = local(BOARD), local(SURVEY)
    overwrite(scored, board)
    changed = whole(view.flipped), warped, mover, target
    lines = 0
    line = first_line(scored, view.rules.ditto, changed)
    while line != NO_LINE:
        coin(scored, line)
        lines, line = lines + 1, first_line(scored, view.rules.ditto, changed)
    take_survey(scored, view.rules, survey)
    return _worth(view, weights, lines, survey.total)


@inline
def _prospects_after(board: Record, rules: Record, before: Record, moved_kinds: int) -> int:
    """Look again only at the kinds that a swap can have changed."""
    if moved_kinds >> rules.ditto & 1:
        after = local(SURVEY)
        take_survey(board, rules, after)
        return after.total
    total = before.total
    kinds = (moved_kinds | before.within_reach) & ((1 << KINDS) - 1)
    while kinds:
        kind = lowest_bit(kinds)
        total += prospect(board, rules, kind) - before.by_kind[kind]
        kinds &= kinds - 1
    return total


@subroutine
def _best_swap(
    view: Record, weights: Record, board: Record, warped: int, mover: int
) -> tuple[float, int]:
    rules, before = view.rules, local(SURVEY)
    # With the mover's cell as a hole, no swap opens a hole that the survey did not allow for.
    toggle(board.down_stars, mover)
    mover_kind = board.tiles[mover]
    take_survey(board, rules, before)
    toggle(board.down_stars, mover)

    best_worth, best = -np.inf, mover
    for cell in CROSS[mover]:
        target = whole(cell)
        if board.tiles[target] == COINED:
            continue
        moved_kinds = 1 << mover_kind | 1 << board.tiles[target]
        exchange(board, mover, target)
        prospects = _prospects_after(board, rules, before, moved_kinds)
        if prospects >= LINE:
            worth = _worth_after_scoring(view, weights, board, warped, mover, target)
        else:
            worth = _worth(view, weights, 0, prospects)
        exchange(board, mover, target)
        if worth > best_worth:
            best_worth, best = worth, target
    return best_worth, best


@subroutine
def _best_pick(view: Record, weights: Record, board: Record, warped: int) -> tuple[float, int]:
    """Try the flipped tile, and the tiles of each line that is within reach."""
    rules, survey = view.rules, local(SURVEY)
    take_survey(board, rules, survey)
    kinds = survey.within_reach | (survey.within_reach != 0) << rules.ditto
    best_worth, best = _best_swap(view, weights, board, warped, warped)[0], warped
    while kinds:
        for copy in range(COPIES):
            tile = whole(board.cells[lowest_bit(kinds), copy])
            if tile != NOWHERE and tile != warped:
                worth = _best_swap(view, weights, board, warped, tile)[0]
                if worth > best_worth:
                    best_worth, best = worth, tile
        kinds &= kinds - 1
    return best_worth, best


@inline
def _mark_warps(view: Record, kind: int, warps: Record) -> None:
    """Mark where a warp would help this kind: by filling a cell, or by bringing a tile over."""
    board, rules, ball = view.board, view.rules, view.mover
    placed, free = lying(board, rules, kind), free_chart(board, rules, kind)
    if view.actions_left > 1:
        pulled = reaching(board, rules, kind, hole_chart(board, rules, kind))
        placed = placed[0] | pulled[0], placed[1] | pulled[1], placed[2] | pulled[2]
    cells = completing(placed, reaching(board, rules, kind, free))
    if kind == rules.ball:
        cells |= beside_any(placed) & free
    while cells:
        warps.has[first_cell(board, rules, kind, cells)] = True
        cells &= cells - 1
    ball_cell = 0
    for anchor in range(2 * COPIES):
        ball_cell |= LIES_AT[ball, anchor_cell(board, rules, kind, anchor)] << STAR_SIZE * anchor
    if beside_any(placed) & ball_cell:
        for anchor in range(2 * COPIES):
            warps.has[anchor_cell(board, rules, kind, anchor)] = True


@subroutine
def _best_warp(view: Record, weights: Record, board: Record) -> int:
    ball, warps = whole(view.mover), local(_CELL_SET)
    for cell in range(PADDED_CELLS):
        warps.has[cell] = cell == ball
    kinds = board.pairs & ~(1 << view.rules.ditto)
    while kinds:
        _mark_warps(view, lowest_bit(kinds), warps)
        kinds &= kinds - 1

    best_worth, best = -np.inf, ball
    for target in range(NOWHERE):
        if warps.has[target]:
            exchange(board, ball, target)
            if view.rules.moves_any:
                worth = _best_pick(view, weights, board, target)[0]
            else:
                worth = _best_swap(view, weights, board, target, target)[0]
            exchange(board, ball, target)
            if worth > best_worth:
                best_worth, best = worth, target
    return best


@inline
def _hidden_tiles(board: Record, kind: int, first_bit: int) -> int:
    """A mask with one bit for each face-down tile of this kind."""
    return ((1 << board.hidden[kind]) - 1) << first_bit


@inline
def _want(board: Record, rules: Record, kind: int, cells: int, tiles: int, lanes: Record) -> None:
    """Note that these face-down tiles are welcome in the row or column of these cells."""
    cells *= tiles != 0
    while cells:
        cell = first_cell(board, rules, kind, cells)
        lanes.rows[ROW[cell]] |= tiles
        lanes.columns[COLUMN[cell]] |= tiles
        cells &= cells - 1


@subroutine
def _best_flip(view: Record, stream: Record) -> int:
    """Begin the quickest sure line. Failing that, flip where most tiles would give a line."""
    board, rules, lanes = view.board, view.rules, local(_LANES)
    for lane in range(SIDE + 1):
        lanes.rows[lane] = lanes.columns[lane] = 0
    plans_ahead = view.actions_left > 1 and view.down_count > 1
    first_of_two = NOWHERE
    kinds = kinds_in_play(board, rules)
    while kinds:
        kind = lowest_bit(kinds)
        placed, holes = lying(board, rules, kind), hole_chart(board, rules, kind)
        pulled, free = reaching(board, rules, kind, holes), free_chart(board, rules, kind)
        gaps = beside_any(placed) & AROUND_OWN_TILES
        if not rules.moves_any:
            sure, near = completing(placed, pulled), completing(pulled, pulled)
            if sure:
                return first_cell(board, rules, kind, sure)
            if first_of_two == NOWHERE and board.pairs >> kind & 1:
                if near:
                    first_of_two = first_cell(board, rules, kind, near)
                elif gaps & holes:
                    first_of_two = corner_hole(board, rules, kind, gaps & holes)
        if plans_ahead:
            placed = placed[0] | pulled[0], placed[1] | pulled[1], placed[2] | pulled[2]
        # A kind with a tile showing has at most two face down, so two bits each will do.
        own, dittos = _hidden_tiles(board, kind, 2 * kind), _hidden_tiles(board, rules.ditto, 60)
        free &= AROUND_OWN_TILES
        _want(board, rules, kind, beside_any(placed) & free, own, lanes)
        _want(board, rules, kind, partners(placed[0] | placed[1]) & free, dittos, lanes)
        kinds &= kinds - 1
    if plans_ahead and first_of_two != NOWHERE:
        return first_of_two

    best, best_rating = 0, -1
    place = below(stream, view.down_count)
    for _ in range(view.down_count):
        cell = view.down_cells[place]
        luck = count_bits(lanes.rows[ROW[cell]] | lanes.columns[COLUMN[cell]])
        # From the cross of a hole that the next player needs, the flipped tile can block it.
        rating = luck + 64 * IN_CROSS[first_of_two, cell]
        if rating > best_rating:
            best, best_rating = whole(cell), rating
        place = place + 1 if place + 1 < view.down_count else 0
    return best


@subroutine
def expert(view: Record, weights: Record, mind: Record) -> int:
    if view.phase == Phase.FLIP:
        return _best_flip(view, mind.stream)
    board = local(BOARD)
    overwrite(board, view.board)
    if view.phase == Phase.WARP:
        return move_to(view, _best_warp(view, weights, board))
    if view.phase == Phase.PICK:
        return _best_pick(view, weights, board, whole(view.warped))[1]
    return move_to(view, _best_swap(view, weights, board, whole(view.warped), whole(view.mover))[1])
