"""Learning what positions are worth, for games where all see the same and chance comes by choice.

    a *draw*: choose where to try one's luck -> chance -> a *move* -> its afterstate -> a draw ...

Two networks share the work. The *value* network gives each seat's chance to win from an afterstate,
and a move is the one with the best afterstate. To rate a draw in that way would take every outcome
of chance and every move after it, so the *draw* network learns to give that rating at a glance.

While learning, each draw is worked out in full, and so is one other. The draw network learns the
difference between the two. The value network learns by TD(lambda), with the luck taken out:

    target of an afterstate = expected value of the next draw + LAMBDA * surprise at the next one
    surprise                = target - value

Against an opponent only the learner's own afterstates are learned, as it asks about no others.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.intrinsics import as_int64, count_bits, local, lowest_bit, overwrite
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import Weights
from kernels.compiler.vectors import load, positive_lanes, store, total, where_positive, zeros
from kernels.core.records import MAX_PLAYERS
from kernels.learning.features import add, features_record
from kernels.learning.network import CHANCES, Network, softmax

LAMBDA = 0.6
# Draws differ by a point or so of win share. This brings that to a size that suits the weights.
DRAW_SCALE = 10.0

_QUESTION = features_record(1)


class StepKind(IntEnum):
    OTHER = 0  # part of a move
    DRAW = 1
    MOVE = 2


def afterstate_record(position: int, seat: int, **more: Any) -> np.dtype[np.void]:
    """The layout of an afterstate with room for so many features.

    Where `winners` has a seat, the rest is not filled in.
    """
    return record(
        players=np.int64,
        winners=np.int64,
        **more,
        position=features_record(position),
        seats=(features_record(seat), MAX_PLAYERS),
    )


def draws_record(draw_type: np.dtype[np.void], rows: int, actions: int) -> np.dtype[np.void]:
    """The draws of one decision. Each has the shared features, then a run of rows with its own."""
    return record(by_action=(np.float32, (rows, actions)), first_row=np.int64, shared=draw_type)


@inline
def describe_draw(draws: Record, action: int, features: Record) -> None:
    overwrite(features, draws.shared)
    for row in range(len(draws.by_action)):
        add(features, draws.first_row + row, draws.by_action[row, action])


@inline
def _rows_in_use(draws: Record) -> int:
    """A mask of the rows in which any draw has a value."""
    rows = 0
    for row in range(len(draws.by_action)):
        count = np.int32(0)
        for action in range(draws.by_action.shape[1]):
            count = np.int32(count + (draws.by_action[row, action] != 0))
        rows |= as_int64(count > 0) << row
    return rows


@inline
def _four_from(index: int, count: int) -> tuple[Any, Any, Any, Any]:
    """Four places of a list. Its last place stands in for any beyond it."""
    last = count - 1
    return (
        np.uint64(index),
        np.uint64(min(index + 1, last)),
        np.uint64(min(index + 2, last)),
        np.uint64(min(index + 3, last)),
    )


@inline
def _add_to_four(sums: Any, row: Any, values: Any, places: Any) -> tuple[Any, Any, Any, Any]:
    """Add the row to each of four sums, times the value at that sum's place."""
    (a, b, c, d), (i, j, k, m) = sums, places
    return a + row * values[i], b + row * values[j], c + row * values[k], d + row * values[m]


def make_critic(value: Network, to_payoffs: Callable[[Record, Any], None]) -> tuple[Any, Any]:
    """Make `expect` and `learn_value` for a network that answers once for each seat.

    `to_payoffs(afterstate, answers)` turns those answers into what each seat may expect.
    """
    activations_type, forward, answer, blame, backward = value[1:6]

    @inline
    def expect(weights: Weights, afterstate: Record, activations: Record, payoffs: Any) -> None:
        """Each seat's payoff, for an afterstate that the network has been through."""
        for seat in range(afterstate.players):
            payoffs[seat] = answer(weights, activations, afterstate.seats[seat])
        to_payoffs(afterstate, payoffs)

    @subroutine
    def learn_value(
        afterstate: Record, targets: Any, surprises: Any, weights: Weights, gradient: Weights
    ) -> None:
        activations, payoffs = local(activations_type), local(CHANCES).by_seat
        forward(weights, afterstate.position, activations)
        expect(weights, afterstate, activations, payoffs)
        for seat in range(afterstate.players):
            surprises[seat] = slope = targets[seat] - payoffs[seat]
            blame(weights, activations, afterstate.seats[seat], slope, gradient)
        backward(weights, afterstate.position, activations, gradient)

    return expect, learn_value


@inline
def _share_one_win(afterstate: Record, answers: Any) -> None:
    softmax(answers, afterstate.players, answers)


class Judge(NamedTuple):
    """The two networks as one, with the step that a game fills in at each decision."""

    weights: np.dtype[np.void]
    first_weights: Callable[[int], NDArray[np.float32]]
    step: np.dtype[np.void]
    win_chances: Callable[[Weights, Record, Any], None]  # (weights, afterstate, chances by seat)
    rate_draws: Callable[[Weights, Record, Record], None]  # (weights, draws, actions to rate)
    learn: Callable[[Any, Any, float, Record, Record], None]


def make_judge(
    value: Network,
    draw: Network,
    afterstate_type: np.dtype[np.void],
    draw_type: np.dtype[np.void],
    most_draws: int,
) -> Judge:
    """Join a value network and a draw network into one learner.

    The draw network has one row of heads.
    """
    weights_type = record(value=value.weights, draw=draw.weights)
    step_type = record(
        kind=np.int64,
        afterstate=afterstate_type,  # of a move
        expected=(np.float64, MAX_PLAYERS),  # each seat's chance to win, after a draw
        draws=(draw_type, 2),  # that one, and the other
        advantage=np.float64,  # of the first over the second, to the seat that draws
    )
    # Compiled code cannot read a Network's fields, so each gets a name here.
    value_pass, value_forward = value[1:3]
    expect, learn_value = make_critic(value, _share_one_win)
    draw_pass, draw_forward, draw_answer, draw_blame, draw_backward = draw[1:6]

    def first_weights(seed: int) -> NDArray[np.float32]:
        return np.concatenate([value.first_weights(2 * seed), draw.first_weights(2 * seed + 1)])

    @inline
    def win_chances(weights: Weights, afterstate: Record, chances: Any) -> None:
        if afterstate.winners:
            for seat in range(afterstate.players):
                chances[seat] = (afterstate.winners >> seat & 1) / count_bits(afterstate.winners)
        else:
            activations = local(value_pass)
            value_forward(weights.value, afterstate.position, activations)
            expect(weights.value, afterstate, activations, chances)

    @inline
    def rating(weights: Weights, features: Record, activations: Record, question: Record) -> float:
        question.count = 0
        add(question, 0, 1.0)
        draw_forward(weights.draw, features, activations)
        return np.float64(draw_answer(weights.draw, activations, question))

    hidden, summary = draw.weights["middle"].shape
    units_type = record(by_draw=(np.float32, (most_draws, hidden)))

    @inline
    def rate_draws(weights: Weights, draws: Record, rated: Record) -> None:
        """Rate each draw as `rating` would, to the bit.

        All take the same steps, so no branch is mispredicted, and four share each row of weights.
        """
        network, shared, common = weights.draw, draws.shared, zeros(hidden)
        for place in range(shared.count):
            common += load(network.inputs[shared.rows[place]], hidden) * shared.values[place]
        by_draw, first, ever_active = local(units_type).by_draw, np.uint64(draws.first_row), 0
        in_use, listed = _rows_in_use(draws), rated.actions.view(np.uint64)
        for index in range(0, rated.count, 4):
            places = _four_from(index, rated.count)
            actions = listed[places[0]], listed[places[1]], listed[places[2]], listed[places[3]]
            units, rows = (common, common, common, common), in_use
            while rows:
                row = np.uint64(lowest_bit(rows))
                inputs = load(network.inputs[first + row], hidden)
                units = _add_to_four(units, inputs, draws.by_action[row], actions)
                rows &= rows - 1
            for each in range(4):
                store(by_draw[places[each]], where_positive(units[each], units[each]))
                ever_active |= positive_lanes(units[each])
        bias, head = load(network.bias, summary), load(network.heads[0], summary)
        for index in range(0, rated.count, 4):
            places = _four_from(index, rated.count)
            sums, active = (bias, bias, bias, bias), ever_active
            while active:
                unit = np.uint64(lowest_bit(active))
                middle = load(network.middle[unit], summary)
                sums = _add_to_four(sums, middle, by_draw[:, unit], places)
                active &= active - 1
            for each in range(4):
                rated.ratings[places[each]] = total(head * where_positive(sums[each], sums[each]))

    @subroutine
    def learn_draws(step: Record, weights: Weights, gradient: Weights) -> None:
        first, second, question = local(draw_pass), local(draw_pass), local(_QUESTION)
        error = DRAW_SCALE * step.advantage - rating(weights, step.draws[0], first, question)
        error += rating(weights, step.draws[1], second, question)
        draw_blame(weights.draw, first, question, error, gradient.draw)
        draw_backward(weights.draw, step.draws[0], first, gradient.draw)
        draw_blame(weights.draw, second, question, -error, gradient.draw)
        draw_backward(weights.draw, step.draws[1], second, gradient.draw)

    @inline
    def learn(steps: Any, shares: Any, entropy: float, weights: Weights, gradient: Weights) -> None:
        targets, surprises = local(CHANCES).by_seat, local(CHANCES).by_seat
        for seat in range(len(shares)):
            targets[seat], surprises[seat] = shares[seat], 0.0
        for index in range(len(steps) - 1, -1, -1):
            step = steps[index]
            if step.kind == StepKind.MOVE.value and not step.afterstate.winners:
                learn_value(step.afterstate, targets, surprises, weights.value, gradient.value)
            elif step.kind == StepKind.DRAW.value:
                learn_draws(step, weights, gradient)
                for seat in range(len(shares)):
                    targets[seat] = step.expected[seat] + LAMBDA * surprises[seat]

    return Judge(weights_type, first_weights, step_type, win_chances, rate_draws, learn)
