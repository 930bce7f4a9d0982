"""The players of every game file: `random`, and a network whose inputs come from the layout."""

from typing import Any, NamedTuple

import numpy as np

from kernels.compiler.intrinsics import local
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import Weights
from kernels.compiler.vectors import load, positive_lanes, total
from kernels.core.records import MAX_PLAYERS
from kernels.core.streams import below
from kernels.game_files.listing import layout_of
from kernels.game_files.rules import look
from kernels.game_files.state import MOST_INPUTS, SIGHT
from kernels.learning.features import features_record
from kernels.learning.network import Network, make_network, softmax

# The first inputs say which seat is asked, and whether in turn or for a sealed move.
SEAT_ROWS = 2 * MAX_PLAYERS
WIDTH = 64
VALUE = 256  # The moves' heads lie on both sides of the value's.


def network_of(rows: int) -> Network:
    """The network of a table whose inputs end at this row.

    They come last, so that all tables share one compiled player, and each stores only its own rows.
    """
    network = make_network(rows, WIDTH, WIDTH, VALUE + 1)
    tables = {name: network.weights[name] for name in ("middle", "bias", "heads", "inputs")}
    return network._replace(weights=record(**tables))


NETWORK = network_of(SEAT_ROWS)
WEIGHTS, ACTIVATIONS, _forward = NETWORK.weights, NETWORK.activations, NETWORK.forward
# Where the heads and the inputs begin, with all the weights seen as one table of rows.
HEADS_ROW = WIDTH + 1
INPUTS_ROW = HEADS_ROW + VALUE + 1

_FEATURES = features_record(2 * MOST_INPUTS + 1)
_UNUSUAL = record(inputs=(np.uint16, MOST_INPUTS + 1))


class Features(NamedTuple):
    """What a `features_record` holds, in arrays of any length."""

    count: int  # type: ignore[assignment]
    rows: Any
    values: Any


def first_input_row(moves: int) -> int:
    """Where a table's inputs begin. Heads that the table of heads has no room for come first."""
    return max(moves - VALUE, 0)


@inline
def head_of(move: int) -> int:
    """The row of the heads that rates this move."""
    return move + (move >= VALUE)


@subroutine
def random(view: Record, config: Record, player_state: Record) -> int:
    return view.legal.moves[below(player_state.stream, view.legal.count)]


@subroutine
def describe(view: Record, uses_lowest: bool, rows: Any, values: Any) -> int:
    """List what the seat sees as the network's features, and return their number.

    A narrow range has a row for each value but its usual one. A wide one blends the two nearest
    buckets, of which the lowest counts only with `uses_lowest`. So most inputs add nothing.
    """
    layout, sight, seat = layout_of(view), local(SIGHT).cells, np.uint64(view.seat)
    look(view, sight)
    unusual, found = local(_UNUSUAL).inputs, 0
    for index in range(layout.input_count):
        each, unusual[np.uint64(found)] = layout.inputs[index], index
        value = sight[each.cell[seat]] - sight[each.less[seat]]
        found += (value != each.usual) | (uses_lowest & (each.buckets > 0))
    rows[0], values[0], count = layout.first_row + view.phase * MAX_PLAYERS + view.seat, 1.0, 1
    for index in range(found):
        each, last = layout.inputs[unusual[index]], np.uint64(count)
        value = sight[each.cell[seat]] - sight[each.less[seat]]
        if each.buckets:
            place = (value - each.low) * each.per_bucket
            bucket = min(int(place), each.buckets - 2)
            rows[last], values[last] = each.row + bucket, 1 - (place - bucket)
            count += (place - bucket != 1) & (uses_lowest | (bucket > 0))
            last = np.uint64(count)
            rows[last], values[last] = each.row + bucket + 1, place - bucket
            count += place != bucket
        else:
            onward = value - view.seat + view.rules.players * (value < view.seat)
            rows[last] = each.row + (onward if each.is_seat else value - each.low)
            values[last], count = 1.0, count + 1
    return count


@inline
def rating(weights: Weights, head: int, activations: Record) -> float:
    """One head's answer, for the position that the network has been through."""
    return total(load(weights.heads[np.uint64(head)], WIDTH) * load(activations.summary, WIDTH))


@inline
def rate_moves(view: Record, weights: Weights, chances: Any) -> None:
    """Fill in the chance that this network makes each of the legal moves."""
    features, activations = local(_FEATURES), local(ACTIVATIONS)
    # Learning leaves the rows of all lowest buckets at 0. A stored network may have used them.
    lowest = load(weights.inputs[layout_of(view).lowest_row], WIDTH)
    uses_lowest = positive_lanes(lowest * lowest) != 0
    features.count = describe(view, uses_lowest, features.rows, features.values)
    _forward(weights, features, activations)
    for place in range(view.legal.count):
        chances[place] = rating(weights, head_of(view.legal.moves[place]), activations)
    softmax(chances, view.legal.count, chances)
