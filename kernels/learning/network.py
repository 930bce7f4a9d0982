"""A small network with sparse features at both ends.

    a position's features -> hidden (ReLU) -> summary (ReLU)
                                                 |
    a question's features -> sum of `heads` rows -+-> dot product -> the answer

The position is worked through once. Each question about it, such as "how good is this card?" or
"will this seat win?", then costs a few rows. As a move is described and not numbered, the same
weights serve any deck or board.

A network may have several *banks* of middle weights, for kinds of position that call for different
thinking. A position uses one, so the others cost no time. Its first feature is the bank's number.

All sums are float32 in a fixed order, so every processor gives the same bits.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.intrinsics import lowest_bit
from kernels.compiler.jit import Record, inline, record
from kernels.compiler.records import Weights
from kernels.compiler.vectors import load, positive_lanes, store, total, where_positive, zeros
from kernels.core.records import MAX_PLAYERS

CHANCES = record(by_seat=(np.float64, MAX_PLAYERS))  # to win
# How far from 0 each table's weights may start. The heads start small, so first play is even.
_FIRST_SPREADS = {"mark": 0, "inputs": 0.12, "middle": 0.2, "bias": 0.1, "heads": 0.01}


class Network(NamedTuple):
    """The records and compiled functions of a network of one size.

    `activations` holds one position's pass through it. To learn, call `blame` for each answer with
    the slope of the objective, and then `backward` once.
    """

    weights: np.dtype[np.void]
    activations: np.dtype[np.void]
    forward: Callable[[Weights, Record, Record], None]  # (weights, position, activations)
    answer: Callable[[Weights, Record, Record], float]  # (weights, activations, question)
    # (weights, activations, question, slope, gradient)
    blame: Callable[[Record, Record, Record, float, Record], None]
    # (weights, position, activations, gradient)
    backward: Callable[[Record, Record, Record, Record], None]
    # (weights, the position's first row, the sum of its rows, activations) -> the summary
    summarise: Callable[[Record, int, Any, Record], Any]

    def first_weights(self, seed: int) -> NDArray[np.float32]:
        # Of NumPy's random numbers, only the raw bits are promised to stay the same.
        bits, tables = np.random.PCG64(seed), []
        for name in self.weights.names or ():
            draws = bits.random_raw(int(np.prod(self.weights[name].shape))) >> np.uint64(40)
            tables.append((draws / 2**23 - 1) * _FIRST_SPREADS[name])
        return np.concatenate(tables).astype(np.float32)


def make_network(inputs: int, hidden: int, summary: int, heads: int, banks: int = 1) -> Network:
    """Make a network of this size.

    `inputs` and `heads` count rows of features. The widths are powers of two.
    """
    weights_type = record(
        inputs=(np.float32, (inputs, hidden)),
        middle=(np.float32, (banks * hidden, summary)),
        bias=(np.float32, summary),
        heads=(np.float32, (heads, summary)),
    )
    activations_type = record(
        hidden=(np.float32, hidden),
        summary=(np.float32, summary),
        summary_slopes=(np.float32, summary),
    )

    lanes = min(hidden, 64)  # that one mask covers

    @inline
    def bank_start(first_row: int) -> Any:
        return np.uint64(first_row * hidden if banks > 1 else 0)

    @inline
    def summarise(weights: Weights, first_row: int, units: Any, activations: Record) -> Any:
        store(activations.hidden, units)
        # Most units are off, and only the others are ever read.
        sums, bank = load(weights.bias, summary), bank_start(first_row)
        for first in range(0, hidden, lanes):
            active = positive_lanes(load(activations.hidden[first:], lanes))
            while active:
                unit = np.uint64(first + lowest_bit(active))
                sums += load(weights.middle[bank + unit], summary) * activations.hidden[unit]
                active &= active - 1
        return where_positive(sums, sums)

    @inline
    def forward(weights: Weights, position: Record, activations: Record) -> None:
        units = zeros(hidden)
        for place in range(position.count):
            units += load(weights.inputs[position.rows[place]], hidden) * position.values[place]
        store(activations.summary, summarise(weights, position.rows[0], units, activations))
        store(activations.summary_slopes, zeros(summary))

    @inline
    def head_for(weights: Weights, question: Record) -> Any:
        head = zeros(summary)
        for place in range(question.count):
            head += load(weights.heads[question.rows[place]], summary) * question.values[place]
        return head

    @inline
    def answer(weights: Weights, activations: Record, question: Record) -> float:
        return total(head_for(weights, question) * load(activations.summary, summary))

    @inline
    def blame(
        weights: Weights, activations: Record, question: Record, slope: float, gradient: Weights
    ) -> None:
        slopes = load(activations.summary_slopes, summary) + head_for(weights, question) * slope
        store(activations.summary_slopes, slopes)
        change = load(activations.summary, summary) * slope
        for place in range(question.count):
            row = gradient.heads[question.rows[place]]
            store(row, load(row, summary) + change * question.values[place])

    @inline
    def backward(
        weights: Weights, position: Record, activations: Record, gradient: Weights
    ) -> None:
        """Pass the slopes back through both layers, into the gradient.

        It uses up the activations.
        """
        slopes = where_positive(
            load(activations.summary, summary), load(activations.summary_slopes, summary)
        )
        store(gradient.bias, load(gradient.bias, summary) + slopes)
        units, bank = load(activations.hidden, hidden), bank_start(position.rows[0])
        for first in range(0, hidden, lanes):
            active = positive_lanes(load(activations.hidden[first:], lanes))
            while active:
                unit = np.uint64(first + lowest_bit(active))
                row, middle = gradient.middle[bank + unit], weights.middle[bank + unit]
                store(row, load(row, summary) + slopes * activations.hidden[unit])
                activations.hidden[unit] = total(load(middle, summary) * slopes)
                active &= active - 1
        change = where_positive(units, load(activations.hidden, hidden))
        for place in range(position.count):
            row = gradient.inputs[position.rows[place]]
            store(row, load(row, hidden) + change * position.values[place])

    return Network(weights_type, activations_type, forward, answer, blame, backward, summarise)


@inline
def exp(power: float) -> float:
    """e to a power up to 0, to five figures. The system's own differs between machines."""
    part = max(power, -20.0) / 128
    result = 1 + part * (1 + part * (1 / 2 + part * (1 / 6 + part * (1 / 24))))
    for _ in range(7):
        result *= result
    return result


@inline
def softmax(logits: Any, count: int, chances: Any) -> None:
    top, whole = logits[0], 0.0
    for index in range(1, count):
        top = max(top, logits[index])
    for index in range(count):
        chances[index] = exp(logits[index] - top)
        whole += chances[index]
    for index in range(count):
        chances[index] /= whole
