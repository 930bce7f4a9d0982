"""Monte Carlo look-ahead, for any game.

The expert's own choice defends its place against the other candidates. All of them are played out
in the same sampled worlds, and the worse half of the challengers is dropped after each heat.
"""

import math
from collections.abc import Callable

import numpy as np

from kernels.intrinsics import clear, highest_bit, local
from kernels.jit import Record, inline, record, subroutine
from kernels.loop import Player
from kernels.ratings import MOST_ACTIONS, RATED, keep_best

# In standard errors: the lead that unseats the expert's choice, and the deficit that ends a run.
_CONVINCING = 0.5
_HOPELESS = -2.0

# By action: what it has gained on the expert's choice.
_GAINS = record(totals=(np.float64, MOST_ACTIONS + 1), squares=(np.float64, MOST_ACTIONS + 1))


@inline
def _standard_error(gains: Record, action: int, worlds: int) -> float:
    spread = gains.squares[action] - gains.totals[action] ** 2 / worlds
    return math.sqrt(max(spread, 0.0)) / worlds


def make_search(
    name: str,
    world_type: np.dtype[np.void],
    list_candidates: Callable[[Record, Record, Record, Record], int],
    sample_world: Callable[[Record, Record, int, Record], None],
    play_out: Callable[[Record, Record, Record, int], float],
) -> Player:
    """A player that spends about `weights.budget` play-outs on each decision.

    `list_candidates(view, weights, mind, challengers)` returns the expert's choice.
    `sample_world(view, stream, number, world)` fills in what the view does not show.
    `play_out(view, weights, world, action)` says how well the action turns out in that world.
    """

    def search(view: Record, weights: Record, mind: Record) -> int:
        challengers, gains, world = local(RATED), local(_GAINS), local(world_type)
        challengers.count = 0
        defender = list_candidates(view, weights, mind, challengers)
        clear(gains)
        heats, worlds = highest_bit(challengers.count) + 3, 0
        for _ in range(heats):
            if not challengers.count:
                return defender
            for _ in range(max(weights.budget // (heats * (challengers.count + 1)), 1)):
                sample_world(view, mind.stream, worlds, world)
                worlds += 1
                par = play_out(view, weights, world, defender)
                for action in challengers.actions[: challengers.count]:
                    gain = play_out(view, weights, world, action) - par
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
