"""An actor-critic's moves in lanes, to the bit as `actor_critic.make_choose` makes them.

The features are worked out for all lanes at once, and so is the draw. In between, each lane that is
asked takes its own pass through the network, whose rows fill the vector registers by themselves.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from kernels.compiler.intrinsics import as_int64, local, lowest_bit, select
from kernels.compiler.jit import Record, inline, record
from kernels.compiler.lane_records import LaneRecord, numbers_in
from kernels.compiler.lanes import REAL, SHORT, WIDTH, Lanes, as_bits
from kernels.compiler.records import SeatView, Weights
from kernels.compiler.vectors import load, store, total, zeros
from kernels.core.streams import uniform
from kernels.learning.features import features_in_lanes
from kernels.learning.network import Network, exp


@inline
def _draw(moves: Record, stream: Record) -> Lanes:
    """One move, by the softmax of the logits. One that a lane lacks has a logit of -inf."""
    top, whole, count = -np.inf, 0.0, moves.count
    for move in range(count):
        top = max(top, moves.logits[move])
    for move in range(count):
        moves.chances[move] = select(moves.logits[move] > -np.inf, exp(moves.logits[move] - top), 0)
        whole += moves.chances[move]
    action, luck = moves.actions[0], uniform(stream)
    for move in range(1, count):
        luck -= moves.chances[move - 1] / whole
        action = select((luck >= 0) & (moves.chances[move] > 0), moves.actions[move], action)
    return action


def make_choose_in_lanes(
    network: Network,
    position: np.dtype[np.void],
    moves: np.dtype[np.void],
    describe: Callable[[SeatView, Record, Record], None],
    no_action: int,
) -> Callable[[SeatView, Weights, Record], Lanes]:
    """Make `choose(view, weights, stream)`. A lane lacks a move with `no_action` and many rows."""
    summarise, activations_type = network.summarise, network.activations
    [width], [most] = activations_type["hidden"].shape, moves["actions"].shape
    assert activations_type["summary"].shape == (width,)
    position_type = features_in_lanes(position)
    units_type = record(by_lane=(np.float32, (WIDTH, width)))
    moves_type = LaneRecord(
        "Moves",
        count=types.int64,
        features=(features_in_lanes(moves["features"].base), most),
        actions=(SHORT, most),
        logits=(REAL, most),
        chances=(REAL, most),
    )

    @inline
    def sum_of_rows(table: Any, features: Record, lane: int) -> Any:
        rows, values, sums = numbers_in(features.rows), numbers_in(features.values), zeros(width)
        for word in range((features.count + 63) >> 6):
            places = as_int64(numbers_in(features.nonzero)[word * WIDTH + lane])
            while places:
                at, places = (64 * word + lowest_bit(places)) * WIDTH + lane, places & places - 1
                sums += load(table[np.uint16(rows[at])], width) * values[at]
        return sums

    @inline
    def choose(view: SeatView, weights: Weights, stream: Record) -> Lanes:
        position, moves, units = local(position_type), local(moves_type), local(units_type).by_lane
        describe(view, position, moves)
        banks, logits = numbers_in(position.rows), numbers_in(moves.logits)
        # Layer by layer, so that the weights in use stay in the nearest cache.
        lanes = as_bits(view.asked)
        while lanes:
            lane, lanes = lowest_bit(lanes), lanes & lanes - 1
            store(units[lane], sum_of_rows(weights.inputs, position, lane))
        lanes = as_bits(view.asked)
        while lanes:
            lane, lanes = lowest_bit(lanes), lanes & lanes - 1
            hidden = load(units[lane], width)
            store(units[lane], summarise(weights, banks[lane], hidden, local(activations_type)))
        for move in range(moves.count):
            features, moves.logits[move] = moves.features[move], -np.inf
            has_move = (moves.actions[move] != no_action) | (features.count == 1)
            lanes = as_bits(view.asked & has_move)
            while lanes:
                lane, lanes = lowest_bit(lanes), lanes & lanes - 1
                head = sum_of_rows(weights.heads, features, lane)
                logits[move * WIDTH + lane] = total(head * load(units[lane], width))
        return _draw(moves, stream)

    return choose
