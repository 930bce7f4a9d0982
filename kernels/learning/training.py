"""Training a game's `master`, in pieces that can be saved and resumed.

    weights -> a batch of games, cut into SHARDS -> a gradient from each -> Adam -> weights

Where a schedule has reviews, Adam then takes further steps, on one shard's games at a time.

The cut never depends on the workers, and the schedule depends only on how many games have been
played. So the same arguments give the same bits, however the work is shared out or interrupted.

    training = begin(kernel, rules, None, games=100_000, seed=0)
    train(kernel, training, [Table(rules, [(), ()])], until=training.games)
    seat = Seat(kernel.player("master"), master_parameters(kernel, rules, training.weights))
"""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, wait
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.records import Record
from kernels.core.learners import Learner, Schedule, no_pull
from kernels.core.loop import GameKernel
from kernels.learning.adam import climb
from kernels.learning.shards import Shard, Table, aligned_zeros, learner_of, pack_tables

__all__ = ["Table", "Training", "begin", "master_parameters", "train"]

SHARDS = 8
# Adam's first steps move every weight by the full rate, which would undo much of a warm start.
_WARM_UP_UPDATES = 50
_MAGNET = 2


@dataclass(eq=False)
class Training:
    """All that a training carries from one batch to the next."""

    weights: NDArray[np.float32]
    moments: NDArray[np.float32]  # Adam's two rows, and then any magnet
    games: int  # to play in all
    seed: int
    is_warm: bool
    played: int = 0
    updates: int = 0

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: np.array(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        counts = {name: int(arrays[name]) for name in ("games", "seed", "played", "updates")}
        weights, moments = _aligned(arrays["weights"]), _aligned(arrays["moments"])
        return cls(weights, moments, is_warm=bool(arrays["is_warm"]), **counts)


def begin(
    kernel: GameKernel, rules: Record, start: NDArray[np.float32] | None, games: int, seed: int
) -> Training:
    """A training from nothing, or a gentler one from weights that already play well."""
    learner = learner_of(kernel, rules)
    first = learner.first_weights(seed) if start is None else start
    moments = aligned_zeros(_moment_rows(learner), learner.size)
    moments[_MAGNET:] = weights = master_parameters(kernel, rules, first)
    return Training(weights, moments, games, seed, start is not None)


def train(
    kernel: GameKernel,
    training: Training,
    tables: Sequence[Table],
    until: int,
    pool: Executor | None = None,
) -> None:
    """Play whole batches, at each table in turn, until that many games have been played in all.

    The pool must be of threads. If an opponent faults, it raises PlayerError, and the training is
    left as it was after the last whole batch. After any other exception, Ctrl-C included, it may be
    part-way through one, so save it only between calls.
    """
    if not tables:
        raise ValueError("there is no table to learn at.")
    learner = learner_of(kernel, tables[0].rules)
    shapes = (learner.size,), (_moment_rows(learner), learner.size)
    if (training.weights.shape, training.moments.shape) != shapes:
        raise ValueError("this training is for another network.")
    schedule, packed = _schedule(learner, training, tables), pack_tables(kernel, tables)
    gradients = aligned_zeros(SHARDS, learner.size)
    kept = math.ceil(schedule.batch / SHARDS) if schedule.reviews else 1
    shards = [Shard(kernel, packed, gradient, kept) for gradient in gradients]
    while training.played < min(until, training.games):
        batch = range(training.played, min(training.played + schedule.batch, training.games))
        left = 1 - training.played / training.games
        fading = (schedule.first_entropy - schedule.last_entropy) * left * left * left
        entropy, rate = schedule.last_entropy + fading, schedule.rate * left
        _play_batch(shards, training, batch, entropy, schedule.pull, pool)
        _update(training, gradients, rate)
        for magnet in training.moments[_MAGNET:]:
            magnet += np.float32(schedule.follow) * (training.weights - magnet)
        for index in [*range(SHARDS)] * schedule.reviews:
            shards[index].review(training.weights, entropy)
            _update(training, gradients[index : index + 1], rate)
        training.played = batch.stop


def master_parameters(
    kernel: GameKernel, rules: Record, weights: NDArray[np.floating]
) -> NDArray[np.float32]:
    """The weights, as the `Seat.parameters` of the game's `master` under these rules.

    They are rounded to float16, as in a file, so a master plays the same before and after saving.
    Where tables differ in size, spare weights at the end are dropped and missing ones are 0.
    """
    learner = learner_of(kernel, rules)
    if not learner_of(kernel).can_hold(weights):
        raise ValueError(f"this game's network has {learner.size} weights, not {weights.size}.")
    parameters = aligned_zeros(learner.size)
    parameters[: weights.size] = weights[: learner.size].astype(np.float16)
    return parameters


def _aligned(numbers: NDArray[Any]) -> NDArray[np.float32]:
    copy = aligned_zeros(*numbers.shape)
    copy[...] = numbers
    return copy


def _moment_rows(learner: Learner) -> int:
    return _MAGNET + (learner.pull is not no_pull)


def _schedule(learner: Learner, training: Training, tables: Sequence[Table]) -> Schedule:
    if all(table.opponent for table in tables):
        return learner.reply if training.is_warm else learner.fresh
    return learner.warm if training.is_warm else learner.fresh


def _update(training: Training, gradients: NDArray[np.float32], rate: float) -> None:
    training.updates += 1
    rate *= min(training.updates / _WARM_UP_UPDATES, 1)
    climb(
        training.weights[: gradients.shape[1]], training.moments, gradients, rate, training.updates
    )


def _play_batch(
    shards: Sequence[Shard],
    training: Training,
    batch: range,
    entropy: float,
    pull: float,
    pool: Executor | None,
) -> None:
    magnet = training.moments[_MAGNET] if pull else None

    def play(index: int) -> None:
        games = batch[len(batch) * index // SHARDS : len(batch) * (index + 1) // SHARDS]
        shards[index].play(training.weights, training.seed, games, entropy, magnet, pull)

    if pool is None:
        for index in range(SHARDS):
            play(index)
        return
    futures = [pool.submit(play, index) for index in range(SHARDS)]
    wait(futures)
    for future in futures:  # In order, so that a fault is that of the first game to have one.
        future.result()
