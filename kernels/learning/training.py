"""Training a game's `master`, in pieces that can be saved and resumed.

A training follows a *course* of stages. In each, the rate and the bonus for entropy fall to their
least, so each ends with a finished master. An open-ended course doubles its length with each stage,
and stops once the new master gains too little on the one before:

    stage    1   2   3       4               5
             |---|---|-------|---------------|-------------------------------|
                                             trial: it gained 3 points       trial: 0.2, so stop

All of it depends only on how much has been played, and never on the workers or the clock. So the
same arguments give the same bits, however the work is shared out or interrupted.

    training = begin(kernel, rules, None, Course((100_000,)), seed=0)
    train(kernel, training, [Table(rules, [(), ()])])
    seat = Seat(kernel.player("master"), master_parameters(kernel, rules, training.weights))
"""

import json
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, wait
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.records import Record
from kernels.core.learners import Learner, Recipe, Schedule
from kernels.core.loop import GameKernel
from kernels.learning.adam import climb
from kernels.learning.shards import Shard, aligned_zeros, learner_of, pack_tables
from kernels.learning.shards import Table as Table
from kernels.learning.trials import Gain, gain

# In shares of a win: the gain of a stage that is worth another, and one that leaves more to learn.
_WORTH_GOING_ON, LARGE_GAIN = 0.01, 0.05
_TRIAL_SHARE, _MOST_TRIAL_GAMES = 1 / 16, 40_000  # of the games so far
_ARRAYS = ("weights", "moments", "previous")


class Course(NamedTuple):
    """Where each stage of a training ends, counted from its start."""

    ends: Sequence[int]
    least: float = math.inf  # From this length on, a trial ends each stage.
    counts_decisions: bool = False  # or else games
    worth: float = _WORTH_GOING_ON  # It stops once a trial shows a gain of less.


@dataclass(eq=False)
class Training:
    """All that a training carries from one batch to the next."""

    weights: NDArray[np.float32]
    moments: NDArray[np.float32]  # Adam's two rows
    previous: NDArray[np.float32]  # the weights at the start of this stage
    course: Course
    seed: int
    is_warm: bool
    notes: dict[str, NDArray[np.float32]] = field(default_factory=dict)  # a trainer's own
    played: int = 0
    decisions: int = 0
    updates: int = 0
    stage: int = 0
    last_gain: Gain | None = None  # of the latest stage that had a trial
    is_exploring: bool = False  # It is looking for its first wins, so a flat curve proves nothing.
    is_finished: bool = False

    @property
    def length(self) -> int:
        """How far it has come, in its course's unit. A game counts as at least one decision."""
        return max(self.decisions, self.played) if self.course.counts_decisions else self.played

    @property
    def games_left(self) -> int:
        """About how many more games it takes to reach the next point at which it may stop."""
        if self.is_finished:
            return 0
        ends, least = self.course[:2]
        end = next((each for each in ends[self.stage :] if each >= least), ends[-1])
        pace = self.played / self.length if self.length else 1
        return max(math.ceil((end - self.length) * pace), 1)

    @property
    def is_still_improving(self) -> bool:
        """Whether its last stage clearly gained so much that the next would too."""
        last = self.last_gain
        return last is not None and last.mean - 2 * last.error > LARGE_GAIN

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays = {name: parts.pop(name) for name in _ARRAYS}
        arrays |= {f"notes.{name}": each for name, each in parts.pop("notes").items()}
        others = {"counts": np.frombuffer(json.dumps(parts).encode(), np.uint8)}
        return arrays | others | {"played": np.array(self.played)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        parts = json.loads(arrays["counts"].tobytes())
        parts |= {name: _aligned(arrays[name]) for name in _ARRAYS}
        parts["course"] = Course(*parts["course"])
        parts["last_gain"] = parts["last_gain"] and Gain(*parts["last_gain"])
        noted = (name for name in arrays if name.startswith("notes."))
        notes = {name.removeprefix("notes."): _aligned(arrays[name]) for name in noted}
        return cls(**parts, notes=notes)


def open_course(kernel: GameKernel, rules: Record, is_warm: bool, usual_games: int) -> Course:
    """The course of self-play that goes on until it stops improving, for a lesson of this size."""
    learner = learner_of(kernel, rules)
    schedule, usual = learner.warm if is_warm else learner.fresh, float(usual_games)
    if learner.game_length:
        usual = float(f"{usual_games * learner.game_length:.2g}")
    ends = [math.ceil(usual * share) for share in schedule.stages]
    return Course(ends, usual * schedule.least, learner.game_length > 0)


def begin(
    kernel: GameKernel, rules: Record, start: NDArray[np.floating] | None, course: Course, seed: int
) -> Training:
    """A training from nothing, or a gentler one from weights that already play well."""
    learner = learner_of(kernel, rules, start)
    weights = master_parameters(
        kernel, rules, learner.first_weights(seed) if start is None else start
    )
    parts = weights, aligned_zeros(2, learner.size), _aligned(weights)
    return Training(*parts, course, seed, start is not None, is_finished=not course.ends[-1])


def train(
    kernel: GameKernel,
    training: Training,
    tables: Sequence[Table],
    until: float = math.inf,
    pool: Executor | None = None,
) -> None:
    """Play whole batches, at each table in turn, to the end or until that many games in all.

    The pool must be of threads. If an opponent faults, it raises PlayerError, and the training is
    left as it was after the last whole batch. After any other exception, Ctrl-C included, it may be
    part-way through one, so save it only between calls.
    """
    if not tables:
        raise ValueError("there is no table to learn at.")
    learner = learner_of(kernel, tables[0].rules, training.weights)
    if training.weights.shape != (learner.size,):
        raise ValueError("this training is for another network.")
    make_trainer = _Sharded if isinstance(learner.recipe, Recipe) else learner.recipe
    while not training.is_finished and training.played < until:
        schedule = _schedule(learner, training, tables)
        trainer = make_trainer(kernel, training, tables, schedule)
        first, end = [0, *training.course.ends][training.stage : training.stage + 2]
        hottest = math.prod([schedule.cooling] * training.stage, start=schedule.first_entropy)
        while training.length < end and training.played < until:
            left = 1 - (training.length - first) / (end - first)
            fading = max(hottest - schedule.last_entropy, 0) * left * left * left
            rate, entropy = schedule.rate * left, schedule.last_entropy + fading
            trainer.learn_batch(end - training.length, rate, entropy, pool)
        if training.length >= end:
            _end_stage(kernel, training, tables[0], schedule)


def master_parameters(
    kernel: GameKernel, rules: Record, weights: NDArray[np.floating]
) -> NDArray[np.float32]:
    """The weights, as the `Seat.parameters` of the game's `master` under these rules.

    They are rounded to float16, as in a file, so a master plays the same before and after saving.
    Where tables differ in size, spare weights at the end are dropped and missing ones are 0.
    """
    weights = learner_of(kernel).upgraded(weights)
    learner = learner_of(kernel, rules, weights)
    if not learner_of(kernel).can_hold(weights):
        raise ValueError(f"this game's network has {learner.size} weights, not {weights.size}.")
    parameters = aligned_zeros(learner.size)
    parameters[: weights.size] = weights[: learner.size].astype(np.float16)
    return parameters


def _end_stage(kernel: GameKernel, training: Training, table: Table, schedule: Schedule) -> None:
    """Go on to the next stage, unless this is the last or a trial shows that it gained little."""
    course, master = training.course, master_parameters(kernel, table.rules, training.weights)
    # Where no seat has ever had a choice, there is nothing to learn.
    training.is_finished = training.stage == len(course.ends) - 1 or not training.decisions
    if course.ends[training.stage] >= course.least:
        games = min(math.ceil(training.played * _TRIAL_SHARE), _MOST_TRIAL_GAMES)
        found = gain(kernel, table, master, training.previous, training.seed, games)
        training.last_gain = found
        is_flat = found.mean + found.error < course.worth
        training.is_finished |= is_flat and not training.is_exploring
        training.is_finished |= schedule.polishes and not training.is_still_improving
        if found.mean + 3 * found.error < 0:  # The stage did harm.
            training.weights = training.previous
    training.previous, training.stage = master, training.stage + 1


def _aligned(numbers: NDArray[Any]) -> NDArray[np.float32]:
    copy = aligned_zeros(*numbers.shape)
    copy[...] = numbers
    return copy


def _schedule(learner: Learner, training: Training, tables: Sequence[Table]) -> Schedule:
    if not training.is_warm or (learner.warm.polishes and training.stage):
        return learner.fresh
    return learner.reply if all(table.opponent for table in tables) else learner.warm


class _Sharded:
    """Learns by a Recipe, on any number of threads.

        weights -> a batch of games, cut into shards -> a gradient from each -> Adam -> weights

    Where a schedule has reviews, Adam then takes further steps, on one shard's games at a time.
    """

    def __init__(
        self, kernel: GameKernel, training: Training, tables: Sequence[Table], schedule: Schedule
    ) -> None:
        self._training, self._schedule = training, schedule
        self._gradients = aligned_zeros(schedule.shards, len(training.weights))
        kept = math.ceil(schedule.batch / schedule.shards) if schedule.reviews else 1
        learner = learner_of(kernel, tables[0].rules, training.weights)
        packed = pack_tables(kernel, tables)
        self._shards = [Shard(kernel, learner, packed, each, kept) for each in self._gradients]

    def learn_batch(
        self, most_games: int, rate: float, entropy: float, pool: Executor | None
    ) -> None:
        training, shards, count = self._training, self._shards, len(self._shards)
        batch = range(training.played, training.played + min(self._schedule.batch, most_games))

        def play(index: int) -> int:
            games = batch[len(batch) * index // count : len(batch) * (index + 1) // count]
            return shards[index].play(training.weights, training.seed, games, entropy)

        if pool is None or count == 1:
            decisions = sum(map(play, range(count)))
        else:
            wait(futures := [pool.submit(play, index) for index in range(count)])
            # In order, so that a fault is that of the first game to have one.
            decisions = sum(future.result() for future in futures)
        self._update(self._gradients, rate)
        for index in [*range(count)] * self._schedule.reviews:
            shards[index].review(training.weights, entropy)
            self._update(self._gradients[index : index + 1], rate)
        training.played, training.decisions = batch.stop, training.decisions + decisions

    def _update(self, gradients: NDArray[np.float32], rate: float) -> None:
        training = self._training
        training.updates += 1
        climb(training.weights, training.moments, gradients, rate, training.updates)
