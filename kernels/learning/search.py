"""Monte Carlo look-ahead, for any game.

A hand-written player's own choice defends its place against the other candidates. All of them are
played out in the same sampled worlds, and the worse half of the challengers is dropped after each
heat, so the budget goes to those that are still in the running:

    heat 1    a b c d e f g h    few worlds each
    heat 2      b   d   f g
    heat 3          d     g      many
    then the best one, but only if its lead over the defender is convincing
"""

import math
from collections.abc import Callable

import numpy as np

from kernels.compiler.intrinsics import clear, highest_bit, local
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView
from kernels.core.rated_actions import keep_best
from kernels.core.records import rated_record
from kernels.core.seats import Player

# In standard errors: the lead that unseats the defender, and the deficit that ends a run.
_CONVINCING = 0.5
_HOPELESS = -2.0


@inline
def _standard_error(gains: Record, action: int, worlds: int) -> float:
    spread = gains.squares[action] - gains.totals[action] ** 2 / worlds
    return math.sqrt(max(spread, 0.0)) / worlds


def make_search(
    name: str,
    action_count: int,
    world_type: np.dtype[np.void],
    list_candidates: Callable[[Record, Record, Record, Record], int],
    sample_world: Callable[[Record, Record, Record, int, Record], None],
    play_out: Callable[[Record, Record, Record, int], float],
) -> Player:
    """A player that spends about `config.budget` play-outs on each decision.

    `list_candidates(view, config, player_state, challengers)` returns the defender.
    `sample_world(view, config, stream, number, world)` fills in what the view does not show.
    `play_out(view, config, world, action)` says how well the action turns out there, or NaN.
    """
    rated_type = rated_record(action_count)
    # By action: what it has gained on the defender.
    gains_type = record(totals=(np.float64, action_count), squares=(np.float64, action_count))

    def search(view: SeatView, config: Record, player_state: Record) -> int:
        challengers, gains, world = local(rated_type), local(gains_type), local(world_type)
        challengers.count = 0
        defender = list_candidates(view, config, player_state, challengers)
        clear(gains)
        heats, worlds = highest_bit(challengers.count) + 3, 0
        for _ in range(heats):
            if not challengers.count:
                return defender
            for _ in range(max(config.budget // (heats * (challengers.count + 1)), 1)):
                sample_world(view, config, player_state.stream, worlds, world)
                worlds += 1
                par = play_out(view, config, world, defender)
                for action in challengers.actions[: challengers.count]:
                    gain = play_out(view, config, world, action) - par
                    if not math.isnan(gain):
                        gains.totals[action] += gain
                        gains.squares[action] += gain * gain
            hopeful = 0
            for index in range(challengers.count):
                action = challengers.actions[index]
                mean, error = gains.totals[action] / worlds, _standard_error(gains, action, worlds)
                in_the_running = mean >= _HOPELESS * error
                challengers.ratings[index] = (
                    mean - _CONVINCING * error if in_the_running else -np.inf
                )
                hopeful += in_the_running
            keep_best(challengers, min(hopeful, (challengers.count + 1) // 2))
        return (
            challengers.actions[0] if challengers.count and challengers.ratings[0] > 0 else defender
        )

    search.__qualname__ = name
    return subroutine(search)
