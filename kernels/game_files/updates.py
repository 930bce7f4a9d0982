"""Adam's step for a game file's network, which knows that some rows are the values of one number.

Two changes of coordinates make learning quicker, and leave the network and its file as they are:

- *Centring.* A row steps as if its mean had been taken off the input, so that common values do not
  all act as one large bias. The seat rows make up the difference, as exactly one of them is on.
- *Trends.* All rows of a number also share one step, in proportion to their values. So what is
  learned of 3 and 4 says something of 5.
"""

import math
from typing import Any, NamedTuple

from kernels.compiler.intrinsics import record_at
from kernels.compiler.jit import Record, inline
from kernels.compiler.vectors import load, square_root, store, zeros
from kernels.game_files.players import HEADS_ROW, INPUTS_ROW, SEAT_ROWS, WIDTH
from kernels.game_files.state import LAYOUT
from kernels.learning.adam import EPSILON, MEAN_DECAY, SQUARE_DECAY

_OWN = _TREND = 0.7  # of the rate, for a row's own step and for its number's
_FOLLOW = 0.01  # how far the magnet moves to the weights
_LEAST_VARIANCE = 0.1
_OUT_OF_USE = 1e-6  # A row that is on so seldom is passed over.
_TINY = 1e-18  # This keeps idle moments from decaying into subnormal numbers, which are slow.


class Tables(NamedTuple):
    """What a step changes, as tables of rows. The first five have the weights' shape."""

    weights: Any
    magnet: Any
    gradient: Any  # It is left at 0.
    means: Any
    squares: Any
    trend_means: Any  # by input
    trend_squares: Any


@inline
def _adam(slopes: Any, means: Any, squares: Any, rate: float) -> Any:
    mean = load(means, WIDTH) * MEAN_DECAY + slopes * (1 - MEAN_DECAY) + _TINY
    square = load(squares, WIDTH) * SQUARE_DECAY + slopes * slopes * (1 - SQUARE_DECAY) + _TINY
    store(means, mean)
    store(squares, square)
    return mean * rate / (square_root(square) + EPSILON)


@inline
def _take_gradient(tables: Tables, row: int) -> Any:
    slopes = load(tables.gradient[row], WIDTH)
    store(tables.gradient[row], zeros(WIDTH))
    return slopes


@inline
def _move(tables: Tables, row: int, step: Any) -> None:
    weights, magnet = load(tables.weights[row], WIDTH) + step, load(tables.magnet[row], WIDTH)
    store(tables.weights[row], weights)
    store(tables.magnet[row], magnet + (weights - magnet) * _FOLLOW)


@inline
def _climb_plainly(tables: Tables, first: int, end: int, rate: float, shift: Any) -> None:
    for row in range(first, end):
        step = _adam(_take_gradient(tables, row), tables.means[row], tables.squares[row], rate)
        _move(tables, row, step - shift)


@inline
def _climb_input(
    tables: Tables, index: int, each: Record, shares: Any, bias_slopes: Any, rate: float
) -> Any:
    """Step the rows of one input, and return the mean change that it makes to the hidden units."""
    first, usual = INPUTS_ROW + each.row, each.usual - each.low
    mean = square = in_use = 0.0
    for place in range(len(shares)):
        in_use += shares[place]
        mean += shares[place] * (place - usual)
        square += shares[place] * (place - usual) * (place - usual)
    trend, shift = zeros(WIDTH), zeros(WIDTH)
    if not in_use:
        return shift
    # Seats have no order.
    scale = 0.0 if each.is_seat else 1 / math.sqrt(max(square - mean * mean, 0) + _LEAST_VARIANCE)
    for place in range(len(shares)):
        if shares[place]:
            slopes = load(tables.gradient[first + place], WIDTH) - bias_slopes * shares[place]
            store(tables.gradient[first + place], slopes)
            trend += slopes * ((place - usual) * scale)
    trend = _adam(trend, tables.trend_means[index], tables.trend_squares[index], rate * _TREND)
    for place in range(len(shares)):
        row, step = first + place, trend * ((place - usual) * scale)
        if shares[place]:
            slopes = _take_gradient(tables, row)
            step += _adam(slopes, tables.means[row], tables.squares[row], rate * _OWN)
            shift += step * shares[place]
        _move(tables, row, step)
    return shift


def climb(
    layout_address: int,
    moves: int,
    tables: Tables,
    shares: Any,
    seen: Any,
    gain: float,
    rate: float,
) -> None:
    """Take one step up the gradient.

    `shares` has each input row's running mean value, which first moves by `gain` to that in `seen`.
    """
    layout = record_at(layout_address, LAYOUT)
    for row in range(len(shares)):
        share = shares[row] + gain * (seen[row] - shares[row])
        shares[row] = share if seen[row] or share > _OUT_OF_USE else 0.0
    seat_rows, bias_slopes, shift = INPUTS_ROW + layout.first_row, zeros(WIDTH), zeros(WIDTH)
    for row in range(seat_rows, seat_rows + SEAT_ROWS):
        bias_slopes += load(tables.gradient[row], WIDTH)
    for index in range(layout.input_count):
        each = layout.inputs[index]
        own = shares[each.row : each.row + each.rows]
        shift += _climb_input(tables, index, each, own, bias_slopes, rate)
    _climb_plainly(tables, seat_rows, seat_rows + SEAT_ROWS, rate, shift)
    # The heads of moves that the game lacks lie between these two stretches.
    _climb_plainly(tables, 0, min(HEADS_ROW + moves, INPUTS_ROW - 1), rate, zeros(WIDTH))
    _climb_plainly(tables, INPUTS_ROW - 1, seat_rows, rate, zeros(WIDTH))
