"""Each action's chance of winning, as the master's network judges it.

Playing games out would take seconds, and its luck would swamp the gaps between flips.
"""

from typing import Any

from kernels.compiler.intrinsics import as_int64, clear, local, overwrite, record_at
from kernels.compiler.jit import Record, subroutine
from kernels.compiler.records import SeatView, Weights
from kernels.games.three_line.players.features import AFTERSTATE
from kernels.games.three_line.players.master import try_tile
from kernels.games.three_line.players.networks import JUDGE, win_chances
from kernels.games.three_line.players.plans import PLAN, describe_swap, make_plan
from kernels.games.three_line.rules import advance
from kernels.games.three_line.state import KINDS, STATE, STAY, Phase
from kernels.learning.network import CHANCES

_WEIGHTS = JUDGE.weights


@subroutine
def _chance_after(view: SeatView, weights: Weights, action: int) -> float:
    """The chance to win after this choice, with the rest of the action made by the master."""
    chances = local(CHANCES)
    clear(chances)
    if view.phase == Phase.FLIP:
        for kind in range(KINDS):
            tiles = as_int64(view.board.hidden[kind])
            if tiles:
                try_tile(view, weights, action, kind, tiles, chances.by_seat)
    elif view.phase == Phase.SWAP:
        afterstate = local(AFTERSTATE)
        describe_swap(view, as_int64(view.mover) if action == STAY else action, afterstate)
        win_chances(weights, afterstate, chances.by_seat)
    else:
        # A warp or a pick touches only the view.
        state, plan = local(STATE), local(PLAN)
        overwrite(state.known, view)
        advance(state, action)
        make_plan(state.known, weights, plan)
        return plan.chances[view.seat]
    return chances.by_seat[view.seat]


def weigh(view: SeatView, config: Record, stream: Record, actions: Any, worths: Any) -> int:
    weights = record_at(config.parameters, _WEIGHTS)
    for index in range(len(actions)):
        worths[0, index] = _chance_after(view, weights, actions[index])
    return 1
