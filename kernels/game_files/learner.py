"""How a game file's master learns, with nothing for its designer to tune.

A batch is whole games up to a number of steps, so a long game gets as many updates as a short one.
Two things follow from how much the payoffs vary:

    variance    the bonus for rare endings    entropy and the pull
    none        whole                         a tenth: else they would drown the bonus
    some        gone                          in proportion to the payoffs' spread
    a duel's    gone                          whole

A team that has won only a little may forget how, and then needs the bonus again. But it must not
come back when a team nearly always wins, or when rivals draw. So the variance has a rising floor.
"""

import ctypes
import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.jit import Record, blank, compiled_for
from kernels.core.learners import Learner, Schedule
from kernels.core.loop import GameKernel, checked_play
from kernels.game_files import lookahead, updates
from kernels.game_files.players import INPUTS_ROW, NETWORK, SEAT_ROWS, WIDTH, network_of
from kernels.game_files.self_play import BATCH, RowCounts, blank_tape, play_batch
from kernels.game_files.state import LAYOUT
from kernels.learning.adam import step_size
from kernels.learning.shards import Table, aligned_zeros
from kernels.learning.training import Training

_PULL = 0.3
_MOST_GAMES = 256  # in a batch, where they are very short
_MOST_COSTLY_INPUTS = 600
_GUESSING_ENTROPY = 0.15
_RARITY_BONUS, _LENGTH_BONUS = 0.3, 0.1  # The second is for a game as long as a random one.
_RAREST = 0.003  # of the games
_ENOUGH_VARIANCE, _SAFE_VARIANCE, _WHOLE_VARIANCE = 0.04, 0.15, 0.18
_LEAST_STAKES = 0.1
_CONTESTED_BATCHES = 1000  # Among rivals, the bonus ends after so many, however rare a win.
_RECENT_GAMES, _RECENT_BATCHES = 800, 50  # that running means look back over
_FIRST_INPUTS, _FIRST_HEADS = 0.5, 1 / 12  # times the usual spread of a table of inputs


def layout_at(rules: Record) -> Record:
    """The layout that these rules point to."""
    memory = (ctypes.c_char * LAYOUT.itemsize).from_address(int(rules.layout))
    return np.frombuffer(memoryview(memory), LAYOUT).view(np.recarray)[0]


class _Trainer:
    """Learns at one table and on one thread, as a batch is too small to share."""

    def __init__(
        self, kernel: GameKernel, training: Training, tables: Sequence[Table], schedule: Schedule
    ) -> None:
        [table], self._training, notes = tables, training, training.notes
        layout, moves = layout_at(table.rules), int(table.rules.moves)
        self._inputs, self._first = (
            layout.inputs[: layout.input_count],
            layout.first_row + SEAT_ROWS,
        )
        self._input_of_row = np.repeat(np.arange(len(self._inputs)), self._inputs["rows"])
        self._length_bonus = _LENGTH_BONUS / (layout.decisions or 1)
        if not notes:
            self._drop_lowest_buckets()
            notes["magnet"] = aligned_zeros(len(training.weights))
            notes["magnet"][:] = training.weights
            notes["trends"] = aligned_zeros(2, len(self._inputs), WIDTH)
            notes["shares"] = aligned_zeros(2, layout.rows)  # at any step, and at a game's last
            notes["payoffs"] = aligned_zeros(3)  # the recent mean and variance, and its floor

        addressed = training.weights, notes["magnet"], aligned_zeros(len(training.weights))
        as_rows = [each.reshape(-1, WIDTH) for each in (*addressed, *training.moments)]
        self._counts = RowCounts(*aligned_zeros(3, layout.rows))
        tables_to_step = updates.Tables(*as_rows, *notes["trends"])
        self._to_climb = int(table.rules.layout), moves, tables_to_step, notes["shares"][0]
        self._climb = compiled_for(updates.climb, *self._to_climb, self._counts.seen, 0.0, 0.0)

        self._batch = batch = blank(BATCH)
        batch["weights"], batch["magnet"], batch["gradient"] = (a.ctypes.data for a in addressed)
        batch["seed"], batch["least_steps"] = training.seed, schedule.batch
        if table.opponent:
            batch["opponent"] = table.opponent.config()
        state, tape = kernel.new_state(table.rules), blank_tape(len(self._inputs), moves)
        self._to_play = state, batch, tape, self._counts
        self._play = compiled_for(play_batch, *self._to_play)

    def learn_batch(
        self, most_games: int, rate: float, entropy: float, pool: Executor | None
    ) -> None:
        training, counts, batch = self._training, self._counts, self._batch
        variance = max(training.notes["payoffs"].tolist()[1:])
        stakes = min(max(math.sqrt(variance / _WHOLE_VARIANCE), _LEAST_STAKES), 1)
        need = max(1 - variance / _ENOUGH_VARIANCE, 0)
        counts.bonus[self._first :] = need and need * _RARITY_BONUS * self._rarities()
        batch["first_game"], batch["most_games"] = training.played, min(most_games, _MOST_GAMES)
        batch["entropy"], batch["pull"] = stakes * entropy, stakes * _PULL
        batch["length_bonus"] = need * self._length_bonus
        games = checked_play(self._play, *self._to_play)
        training.played += games
        training.decisions += int(batch["decisions"])
        training.updates += 1
        training.is_exploring = need > 0
        means = float(batch["payoffs"]) / games, float(batch["squares"]) / games
        self._note_endings(games, *means, batch["is_contested"])
        gain = 1 / min(training.updates, _RECENT_BATCHES)
        self._climb(*self._to_climb, counts.seen, gain, step_size(rate, training.updates))

    def _note_endings(
        self, games: int, mean: float, mean_square: float, is_contested: bool
    ) -> None:
        """Bring the running means of how games end up to date with a batch's."""
        notes = self._training.notes
        usual, variance, floor = notes["payoffs"].tolist()
        gain = games / min(self._training.played, games + _RECENT_GAMES)
        usual += gain * (mean - usual)
        # This one starts from 0, so that a lucky win in the first games does not end the bonus.
        spread = mean_square - 2 * mean * usual + usual * usual
        variance += games / (games + _RECENT_GAMES) * (spread - variance)
        if is_contested and floor < _ENOUGH_VARIANCE:
            floor += _ENOUGH_VARIANCE / _CONTESTED_BATCHES
        if is_contested or variance > _SAFE_VARIANCE:
            floor = max(floor, variance)
        notes["payoffs"][:] = usual, variance, floor
        if floor < _ENOUGH_VARIANCE:
            notes["shares"][1] += np.float32(gain) * (self._counts.ended - notes["shares"][1])

    def _rarities(self) -> NDArray[np.float64]:
        """How much more of a surprise it is to end with each row than with its usual value."""
        shares = self._training.notes["shares"][1, self._first :].astype(float)
        usual = np.maximum(1 - np.bincount(self._input_of_row, shares), 0)[self._input_of_row]
        odds = (usual + _RAREST) / (shares + _RAREST)
        for _ in range(6):  # The system's `log` differs between machines.
            odds = np.sqrt(odds)
        return 64 * (odds - 1) / math.sqrt(max(len(self._inputs), 1))

    def _drop_lowest_buckets(self) -> None:
        """Set the row of each wide input's lowest bucket to 0, so that it can be left out.

        A network that has learned keeps its play, as the seat rows take on what those rows added.
        """
        rows = self._training.weights.reshape(-1, WIDTH)[INPUTS_ROW:]
        for each in self._inputs[self._inputs["buckets"] > 0]:
            own = rows[each["row"] :][: each["rows"]]
            if self._training.is_warm:
                rows[self._first - SEAT_ROWS : self._first] += own[0]
                own[1:] -= own[0]
            own[0] = 0


def _learner_at(rules: Record, weights: Any) -> Learner:
    """The learner for one table, with a network of its size. Given weights keep their kind."""
    layout, rows = layout_at(rules), int(rules.rows)
    if not (layout.looks if weights is None else lookahead.looks_ahead(weights)):
        return _actor_critic_at(rules)
    return replace(
        LEARNER,
        weights=lookahead.network_of(rows).weights,
        first_weights=partial(lookahead.first_weights, rows),
        recipe=lookahead.RECIPE,
        fresh=_LOOKING,
        warm=_LOOKING._replace(rate=0.003),
        reply=_LOOKING._replace(rate=0.003),
        game_length=float(layout.decisions),
        per_point=float(layout.per_point * layout.for_points),
    )


def _actor_critic_at(rules: Record) -> Learner:
    layout, network = layout_at(rules), network_of(int(rules.rows))

    def first_weights(seed: int) -> NDArray[np.float32]:
        weights = network.first_weights(seed)
        rows = weights.reshape(-1, WIDTH)[INPUTS_ROW:]
        rows[: layout.first_row] *= np.float32(_FIRST_HEADS)
        rows[layout.first_row :] *= np.float32(_FIRST_INPUTS)
        return weights

    def adjusted(schedule: Schedule) -> Schedule:
        """With no hidden card to vary its play, a player is only as hard to read as it is mixed."""
        return schedule._replace(last_entropy=_GUESSING_ENTROPY) if rules.is_guessing else schedule

    return replace(
        LEARNER,
        weights=network.weights,
        first_weights=first_weights,
        fresh=adjusted(LEARNER.fresh),
        warm=adjusted(LEARNER.warm),
        # Lessons are sized as if each input cost alike, but most of a large game's add nothing.
        game_length=float(layout.decisions * max(layout.input_count / _MOST_COSTLY_INPUTS, 1)),
        per_point=float(layout.per_point * layout.for_points),
    )


# Such masters play each other in too few different games for a trial, so there is one stage.
_LOOKING = Schedule(32, rate=0.01, shards=1, stages=(2.5,), least=math.inf)
_FRESH = Schedule(
    1024,
    0.005,
    0.5,
    0.02,
    stages=tuple(2**power for power in range(-5, 1)),
    least=1 / 2,
    cooling=0.7,
)
LEARNER = Learner(
    layout="game-file-1",
    weights=NETWORK.weights,
    first_weights=NETWORK.first_weights,
    recipe=_Trainer,
    fresh=_FRESH,
    warm=_FRESH._replace(rate=0.002, first_entropy=0.05, stages=_FRESH.stages[1:], least=1 / 8),
    reply=Schedule(1024, rate=0.002, first_entropy=0.1, last_entropy=0.003),
    at=_learner_at,
)
