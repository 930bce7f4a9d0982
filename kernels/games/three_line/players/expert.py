"""The Three-Line expert, who tries each move on a copy of the board and judges what it leaves."""

import numpy as np

from kernels.compiler.intrinsics import as_int64, local, lowest_bit, overwrite, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView, Weights
from kernels.core.rated_actions import add_rating, best_rated
from kernels.games.three_line.board import coin, exchange, toggle
from kernels.games.three_line.cell_sets import first_cell, has, only, without_first
from kernels.games.three_line.grid import CROSS, NOWHERE, PADDED_CELLS
from kernels.games.three_line.lines import NO_LINE, WILD, first_line
from kernels.games.three_line.players.choices import anchor_cell, anchor_count
from kernels.games.three_line.players.flips import rate_flips
from kernels.games.three_line.players.prospects import (
    LINE,
    LUCKY_TILE,
    ONE_PULL,
    SURVEY,
    TWO_PULLS,
    count,
    prospect,
    sure_lines,
    take_survey,
)
from kernels.games.three_line.players.sight import holes_of, look
from kernels.games.three_line.players.simple import move_to
from kernels.games.three_line.players.weights import WEIGHTS
from kernels.games.three_line.rules import hidden_count, next_seat
from kernels.games.three_line.state import BOARD, COINED, FACE_DOWN, KINDS, RATED, Phase

_WIN = 100.0
CELL_SET = record(has=(np.uint8, PADDED_CELLS))


@inline
def _worth(view: SeatView, weights: Weights, lines: int, prospects: int) -> float:
    """An action's worth in lines: its own, and those that it leaves to us or the next player."""
    rules = view.rules
    if view.scores[view.seat] + lines >= view.lines_needed[view.seat]:
        return _WIN
    if not view.down_count:
        return lines + 0.0
    luck = count(prospects, LUCKY_TILE) / hidden_count(view)
    own_actions = min(view.actions_left - 1, view.down_count)
    if own_actions:
        sure = sure_lines(prospects, own_actions)
        loose_ends = count(prospects, ONE_PULL) + count(prospects, TWO_PULLS) - sure
        ahead = weights.own_sure * sure + weights.own_luck * luck - weights.loose_end * loose_ends
        return lines + ahead
    rival = next_seat(view)
    sure = sure_lines(prospects, min(as_int64(view.turn_actions[rival]), view.down_count))
    gift = (weights.gift_sure * sure + weights.gift_luck * luck) / (rules.players - 1)
    if view.scores[rival] + max(sure, 1) >= view.lines_needed[rival]:
        gift *= weights.gift_at_match_point * (rules.players - 1)
    return lines - gift


@subroutine
def _worth_after_scoring(
    view: SeatView, weights: Weights, board: Record, warped: int, mover: int, target: int
) -> float:
    scored, survey = local(BOARD), local(SURVEY)
    overwrite(scored, board)
    changed = as_int64(view.flipped), warped, mover, target
    lines = 0
    line = first_line(scored, view.rules, changed)
    while line != NO_LINE:
        coin(scored, view.rules, line % WILD)
        lines, line = lines + 1, first_line(scored, view.rules, changed)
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
def rate_swaps(
    view: SeatView, weights: Weights, board: Record, warped: int, mover: int, rated: Record
) -> None:
    rules, before = view.rules, local(SURVEY)
    # With the mover's cell as a hole, no swap opens a hole that the survey did not allow for.
    toggle(board.sets[FACE_DOWN], only(mover))
    mover_kind = board.tiles[mover]
    take_survey(board, rules, before)
    toggle(board.sets[FACE_DOWN], only(mover))

    rated.count = 0
    for cell in CROSS[mover]:
        target = as_int64(cell)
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
        add_rating(rated, target, worth)


@inline
def _best_swap(
    view: SeatView, weights: Weights, board: Record, warped: int, mover: int
) -> tuple[float, int]:
    rated = local(RATED)
    rate_swaps(view, weights, board, warped, mover, rated)
    best = best_rated(rated)
    return rated.ratings[best], rated.actions[best]


@subroutine
def _best_pick(view: SeatView, weights: Weights, board: Record, warped: int) -> tuple[float, int]:
    """Try the flipped tile, and the tiles of each line that is within reach."""
    rules, survey = view.rules, local(SURVEY)
    take_survey(board, rules, survey)
    kinds = survey.within_reach | (survey.within_reach != 0) << rules.ditto
    best_worth, best = _best_swap(view, weights, board, warped, warped)[0], warped
    while kinds:
        kind = lowest_bit(kinds)
        for copy in range(board.showing[kind]):
            tile = as_int64(board.cells[kind, copy])
            if tile != warped:
                worth = _best_swap(view, weights, board, warped, tile)[0]
                if worth > best_worth:
                    best_worth, best = worth, tile
        kinds &= kinds - 1
    return best_worth, best


@inline
def _mark_warps(view: SeatView, kind: int, warps: Record) -> None:
    """Mark where a warp would help this kind: by filling a cell, or by bringing a tile over."""
    board, rules, ball = view.board, view.rules, view.mover
    sight = look(board, rules, kind, holes_of(board, rules), NOWHERE)
    cells, gaps = sight.fills, sight.gaps
    if view.actions_left > 1:
        cells |= sight.later_fills
        gaps |= sight.later_pure | sight.later_by_ditto | sight.later_with_ditto
    if kind == rules.ball:
        cells |= gaps
    while cells:
        warps.has[first_cell(cells)] = True
        cells = without_first(cells)
    if has(gaps, ball):
        for number in range(anchor_count(board, rules, kind)):
            warps.has[anchor_cell(board, rules, kind, number)] = True


@inline
def list_warps(view: SeatView, warps: Record) -> None:
    """The cells worth warping to, with the Ball's own."""
    for cell in range(PADDED_CELLS):
        warps.has[cell] = cell == view.mover
    kinds = view.board.pairs & ~(1 << view.rules.ditto)
    while kinds:
        _mark_warps(view, lowest_bit(kinds), warps)
        kinds &= kinds - 1


@subroutine
def _best_warp(view: SeatView, weights: Weights, board: Record) -> int:
    ball, warps = as_int64(view.mover), local(CELL_SET)
    list_warps(view, warps)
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


@subroutine
def expert(view: SeatView, config: Record, player_state: Record) -> int:
    weights = record_at(config.parameters, WEIGHTS)
    if view.phase == Phase.FLIP:
        rated = local(RATED)
        rate_flips(view, player_state.stream, rated)
        return rated.actions[best_rated(rated)]
    board = local(BOARD)
    overwrite(board, view.board)
    if view.phase == Phase.WARP:
        return move_to(view, _best_warp(view, weights, board))
    if view.phase == Phase.PICK:
        return _best_pick(view, weights, board, as_int64(view.warped))[1]
    return move_to(
        view, _best_swap(view, weights, board, as_int64(view.warped), as_int64(view.mover))[1]
    )
