"""Learning a mixed strategy, for games of hidden cards and sealed choices.

The network rates each legal move, and the player draws one by the softmax of the ratings. It also
answers how likely the seat is to win. After a game, each seat looks back over its own decisions:

    decision     1        2        3       end
    value       0.50     0.42     0.70      1       target = the next value, blended by LAMBDA
    advantage   -        +        +                 with the targets after it

A move with an advantage is made likelier. A bonus for entropy, which fades over the training, keeps
the moves mixed, so that self-play settles and does not chase its own tail.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from kernels.compiler.intrinsics import address_of_record, as_int64, local
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import SeatView, Weights
from kernels.compiler.vectors import load, total
from kernels.core.learners import Recipe
from kernels.core.streams import uniform
from kernels.learning.features import add, features_record, sum_record
from kernels.learning.network import CHANCES, Network, softmax

LAMBDA = 0.6


def moves_record(most: int, features: int) -> np.dtype[np.void]:
    """The legal moves, each with its features. Those are a `features_record` for each move."""
    return record(
        count=np.int64,
        actions=(np.int64, most),
        features=(features_record(features), most),
    )


@inline
def pick(chances: Any, count: int, stream: Record) -> int:
    """Draw one of the first `count` places, by their chances."""
    chosen, luck = 0, uniform(stream)
    for move in range(count - 1):
        luck -= chances[move]
        chosen += luck >= 0
    return chosen


@inline
def _draw(logits: Any, count: int, chances: Any, stream: Record) -> int:
    softmax(logits, count, chances)
    return pick(chances, count, stream)


def make_choose(
    network: Network, most_moves: int, describe: Callable[[SeatView, Record, Record], None]
) -> Callable[[SeatView, Weights, Record], int]:
    """Make `choose(view, weights, stream)`: the move of a recipe's `decide`, and nothing else.

    With no gradient to take, features need no list. Their rows are added up in vector registers
    while the next ones are worked out. `describe` must open each set of features with `begin`.
    """
    summarise, activations_type = network.summarise, network.activations
    [hidden], [summary] = (activations_type[name].shape for name in ("hidden", "summary"))
    assert network.weights.fields
    inputs_offset, heads_offset = (network.weights.fields[name][1] for name in ("inputs", "heads"))
    position_type = sum_record(hidden)
    moves_type = record(
        features=(sum_record(summary), most_moves), count=np.int64, actions=(np.int64, most_moves)
    )
    odds_type = record(logits=(np.float64, most_moves), chances=(np.float64, most_moves))

    @inline
    def choose(view: SeatView, weights: Weights, stream: Record) -> int:
        position, moves, odds = local(position_type), local(moves_type), local(odds_type)
        address = as_int64(address_of_record(weights))
        position.table = address + inputs_offset
        for move in range(most_moves):
            moves.features[move].table = address + heads_offset
        describe(view, position, moves)
        units = load(position.total, hidden)
        gist = summarise(weights, position.first_row, units, local(activations_type))
        for move in range(moves.count):
            odds.logits[move] = total(load(moves.features[move].total, summary) * gist)
        return moves.actions[_draw(odds.logits, moves.count, odds.chances, stream)]

    return choose


def make_actor_critic(
    network: Network,
    position_type: np.dtype[np.void],
    moves_type: np.dtype[np.void],
    describe: Callable[[SeatView, Record, Record], None],
    value_row: int,
) -> Recipe:
    """Make the recipe that trains the player.

    `describe(view, position, moves)` lists the features of both. `value_row` is a row of the heads
    that no move uses.
    """
    forward, answer, blame, backward = network[2:6]
    most_moves, question_type = moves_type["actions"].shape[0], features_record(1)
    step_type = record(
        seat=np.int64,
        chosen=np.int64,  # among the moves
        logits=(np.float64, most_moves),
        chances=(np.float64, most_moves),
        activations=network.activations,
        moves=moves_type,
        position=position_type,
    )

    @subroutine
    def decide(view: SeatView, weights: Weights, stream: Record, step: Record) -> int:
        moves = step.moves
        describe(view, step.position, moves)
        forward(weights, step.position, step.activations)
        for move in range(moves.count):
            step.logits[move] = answer(weights, step.activations, moves.features[move])
        step.seat, step.chosen = view.seat, _draw(step.logits, moves.count, step.chances, stream)
        return moves.actions[step.chosen]

    @inline
    def reinforce(
        step: Record, advantage: float, entropy: float, weights: Weights, gradient: Weights
    ) -> None:
        moves, mean_logit = step.moves, 0.0
        for move in range(moves.count):
            mean_logit += step.chances[move] * step.logits[move]
        for move in range(moves.count):
            chance = step.chances[move]
            slope = advantage * ((move == step.chosen) - chance)
            slope -= entropy * chance * (step.logits[move] - mean_logit)
            blame(weights, step.activations, moves.features[move], slope, gradient)

    @inline
    def learn(steps: Any, shares: Any, entropy: float, weights: Weights, gradient: Weights) -> None:
        targets, will_win = local(CHANCES).by_seat, local(question_type)
        for seat in range(len(shares)):
            targets[seat] = shares[seat]
        will_win.count = 0
        add(will_win, value_row, 1.0)
        for index in range(len(steps) - 1, -1, -1):
            step = steps[index]
            value = answer(weights, step.activations, will_win)
            advantage = targets[step.seat] - value
            targets[step.seat] = value + LAMBDA * advantage
            blame(weights, step.activations, will_win, advantage, gradient)
            reinforce(step, advantage, entropy, weights, gradient)
            backward(weights, step.position, step.activations, gradient)

    return Recipe(step_type, decide, learn)
