"""Three-Line's learned player. Nobody knows more than another, so it need not mix its choices.

It flips the cell that one network rates best, and then makes the moves whose afterstate another
judges best. While it learns it also works out what two flips are really worth, by trying the tiles
that could turn up: each kind that would be lucky or risky there, and one tile for all the rest.
"""

import numpy as np

from kernels.compiler.bitsets import load_bits
from kernels.compiler.intrinsics import as_int64, local, overwrite
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView, Weights
from kernels.core.learners import Learner, Recipe, Schedule
from kernels.core.rated_actions import best_rated
from kernels.core.records import STREAM
from kernels.core.streams import below, branch
from kernels.games.three_line.board import turn_up
from kernels.games.three_line.grid import CROSS, CROSS_SIZE
from kernels.games.three_line.players.counts import one_of_two
from kernels.games.three_line.players.far_luck import kinds_with_hole
from kernels.games.three_line.players.flip_features import FLIPS, describe_flips
from kernels.games.three_line.players.networks import EARLIER_LAYOUTS, JUDGE, LAYOUT, rate_draws
from kernels.games.three_line.players.outlooks import SCAN, take_scan
from kernels.games.three_line.players.plans import PLAN, describe_swap, make_plan
from kernels.games.three_line.players.simple import move_to, random
from kernels.games.three_line.rules import hidden_count, is_legal
from kernels.games.three_line.state import KINDS, RATED, STAY, VIEW, Phase
from kernels.learning.afterstates import StepKind, describe_draw
from kernels.learning.dial import make_master
from kernels.learning.network import CHANCES

# Even steps of care give even steps here: each tenth wins about 65% against the one below.
_CARE_BY_TENTH = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
# A learner that never slipped would not see the positions that a cunning rival can lead it into.
_SWAPS_PER_SLIP = 10

_FLIPS = record(scan=SCAN, described=FLIPS, rated=RATED)


@subroutine
def _rate_flips(view: SeatView, weights: Weights, stream: Record, flips: Record) -> None:
    take_scan(view.board, view.rules, flips.scan)
    describe_flips(view, flips.scan, flips.described)
    # Starting anywhere breaks ties at random.
    count, first = view.down_count, below(stream, view.down_count)
    for index in range(count):
        place = first + index if first + index < count else first + index - count
        flips.rated.actions[index] = view.down_cells[np.uint64(place)]
    flips.rated.count = count
    rate_draws(weights, flips.described, flips.rated)


@inline
def _choose(view: SeatView, weights: Weights, stream: Record) -> int:
    if view.phase == Phase.FLIP:
        flips = local(_FLIPS)
        _rate_flips(view, weights, stream, flips)
        return flips.rated.actions[best_rated(flips.rated)]
    plan = local(PLAN)
    make_plan(view, weights, plan)
    if view.phase == Phase.PICK:
        return plan.pick
    return move_to(view, plan.warp if view.phase == Phase.WARP else plan.swap)


# Learning


@subroutine
def try_tile(
    view: SeatView, weights: Weights, cell: int, kind: int, tiles: int, expected: Record
) -> None:
    """Add what the flip is worth if it shows this kind, for so many of the hidden tiles."""
    flipped, plan, rules = local(VIEW), local(PLAN), view.rules
    overwrite(flipped, view)
    turn_up(flipped.board, cell, kind)
    flipped.down_count -= 1
    flipped.flipped = flipped.warped = flipped.mover = cell
    after_warp = Phase.PICK if rules.moves_any else Phase.SWAP
    flipped.phase = Phase.WARP if kind == rules.ball else after_warp
    make_plan(flipped, weights, plan)
    for seat in range(rules.players):
        expected[seat] += plan.chances[seat] * tiles / hidden_count(view)


@inline
def _any_hidden_kind(view: SeatView, stream: Record) -> int:
    kind, tile = 0, below(stream, hidden_count(view))
    while tile >= view.board.hidden[kind]:
        tile -= view.board.hidden[kind]
        kind += 1
    return kind


@subroutine
def _work_out_flip(
    view: SeatView, weights: Weights, scan: Record, cell: int, luck: Record, expected: Record
) -> None:
    """Work out each seat's chance to win after flipping this cell.

    Flips that are given the same `luck` mostly sample the same tile, so they compare well.
    """
    for seat in range(view.rules.players):
        expected[seat] = 0.0
    # A tile with a hole for its gap is a sure line for whoever has the next two actions.
    lucky, rest = kinds_with_hole(view.board, view.rules, scan.outlook), hidden_count(view)
    for kind in range(KINDS):
        tiles, cells = as_int64(view.board.hidden[kind]), load_bits(scan.notes[kind].lucky)
        if kind == view.rules.ball:
            cells |= load_bits(scan.full.of_ball)
        if tiles and (lucky >> kind & 1 or one_of_two(cells, view.actions_left > 1, cell)):
            try_tile(view, weights, cell, kind, tiles, expected)
            lucky, rest = lucky | 1 << kind, rest - tiles
    if rest:
        stream = local(STREAM)
        overwrite(stream, luck)
        kind = _any_hidden_kind(view, stream)
        while lucky >> kind & 1:
            kind = _any_hidden_kind(view, stream)
        try_tile(view, weights, cell, kind, rest, expected)


@inline
def _other_flip(rated: Record, best: int, stream: Record) -> int:
    """The best of a few others, since it matters most to tell good flips apart."""
    other = best
    for _ in range(min(1 << 2 * below(stream, 3), 4 * (rated.count - 1))):
        index = below(stream, rated.count - 1)
        index += index >= best
        if other == best or rated.ratings[index] > rated.ratings[other]:
            other = index
    return rated.actions[other]


@inline
def _study_flip(view: SeatView, weights: Weights, stream: Record, step: Record) -> int:
    flips, luck, otherwise = local(_FLIPS), local(STREAM), local(CHANCES).by_seat
    _rate_flips(view, weights, stream, flips)
    best = best_rated(flips.rated)
    cell, other = flips.rated.actions[best], _other_flip(flips.rated, best, stream)
    branch(stream, luck)
    _work_out_flip(view, weights, flips.scan, cell, luck, step.expected)
    _work_out_flip(view, weights, flips.scan, other, luck, otherwise)
    step.advantage = step.expected[view.seat] - otherwise[view.seat]
    for index, each in enumerate((cell, other)):
        describe_draw(flips.described, each, step.draws[index])
    return cell


@inline
def _any_swap(view: SeatView, stream: Record) -> int:
    action = move_to(view, CROSS[view.mover, below(stream, CROSS_SIZE)])
    return action if is_legal(view, action) else STAY


@subroutine
def _decide(view: SeatView, weights: Weights, stream: Record, step: Record) -> int:
    if view.phase == Phase.FLIP:
        step.kind = StepKind.DRAW.value
        return _study_flip(view, weights, stream, step)
    action, step.kind = _choose(view, weights, stream), StepKind.OTHER.value
    if view.phase == Phase.SWAP:
        step.kind = StepKind.MOVE.value
        if not below(stream, _SWAPS_PER_SLIP):
            action = _any_swap(view, stream)
        describe_swap(view, as_int64(view.mover) if action == STAY else action, step.afterstate)
    return action


LEARNER = Learner(
    layout=LAYOUT,
    earlier_layouts=EARLIER_LAYOUTS,
    weights=JUDGE.weights,
    first_weights=JUDGE.first_weights,
    recipe=Recipe(JUDGE.step, _decide, JUDGE.learn),
    fresh=Schedule(batch=64, rate=0.002, reviews=3),
    warm=Schedule(batch=64, rate=0.0003, reviews=2, polishes=True),
    reply=Schedule(batch=64, rate=0.0003, reviews=2),
)

master = make_master("master_three_line", JUDGE.weights, _choose, random, _CARE_BY_TENTH)
