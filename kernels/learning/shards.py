"""A shard: some games of a batch, played with fixed weights and turned into one gradient.

Game K of a training is at table `K % tables`, and each visit to a table moves every player on by
one seat. Its deal and its players' luck come from the seed and K alone, so any thread may play it.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.compiler.intrinsics import call_player, clear, local, overwrite, record_at
from kernels.compiler.jit import Record, blank, record
from kernels.core.events import CapacityError
from kernels.core.learners import Learner, Recipe
from kernels.core.loop import GameKernel, checked_play
from kernels.core.outcomes import every_seat
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.core.seats import MAX_HANDICAPS, SEAT_CONFIG, Seat
from kernels.core.streams import DEAL_LANE, FIRST_SEAT_LANE, open_stream

# Far beyond any run's game numbers, so that no player is measured on a deal that it learned on.
FIRST_DEAL = 1 << 62
# A game that has been played, and where its steps lie.
_GAME = record(first=np.int64, end=np.int64, players=np.int64, shares=(np.float64, MAX_PLAYERS))
_CACHE_LINE = 64


class Table(NamedTuple):
    """Where to learn: by self-play, or as one player among copies of an opponent.

    `handicaps` has a row for each player. Against an opponent, the first is the learner's.
    """

    rules: Record
    handicaps: Sequence[Sequence[int]]
    opponent: Seat | None = None


def learner_of(kernel: GameKernel, rules: Record = None, weights: Any = None) -> Learner:
    """The game's learner, or the one that it has for these rules and any such weights."""
    if (learner := kernel.learner) is None:
        raise ValueError("this game has no player that learns.")
    return learner if rules is None or learner.at is None else learner.at(rules, weights)


def aligned_zeros(*shape: int) -> NDArray[np.float32]:
    """Zeros that start on a cache line.

    A row of weights that straddles cache lines takes up to twice as long to read.
    """
    size = int(np.prod(shape)) * np.dtype(np.float32).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(np.float32).reshape(shape)


def _table_record(kernel: GameKernel) -> np.dtype[np.void]:
    return record(
        rules=kernel.state["known"]["rules"],
        players=np.int64,
        handicaps=(np.int64, (MAX_PLAYERS, MAX_HANDICAPS)),
        opponent=SEAT_CONFIG,  # with the address 0 for self-play
    )


def pack_tables(kernel: GameKernel, tables: Sequence[Table]) -> NDArray[np.void]:
    """Lay the tables out for compiled code.

    It points into the opponents' seats, so the tables must outlive it.
    """
    packed = np.zeros(len(tables), _table_record(kernel))
    for index, table in enumerate(tables):
        packed["rules"][index], packed["players"][index] = table.rules, len(table.handicaps)
        for player, handicaps in enumerate(table.handicaps):
            packed["handicaps"][index, player, : len(handicaps)] = handicaps
        if table.opponent:
            packed["opponent"][index] = table.opponent.config()
    return packed


class Shard:
    """One thread's room to play in, and the row that its gradient goes to.

    It remembers its last `kept` games, to review them.
    """

    def __init__(
        self,
        kernel: GameKernel,
        learner: Learner,
        tables: NDArray[np.void],
        gradient: NDArray[np.float32],
        kept: int,
    ) -> None:
        assert isinstance(learner.recipe, Recipe)
        self._parts, self._gradient = (kernel, learner.weights, learner.recipe), gradient
        self._play = _compiled_play(*self._parts)
        # Every decision is an event, so there are no more steps than those.
        self._steps = np.empty(kept * kernel.capacity.events, learner.recipe.step)
        self._games, self._played = np.zeros(kept, _GAME), 0
        player_states = np.zeros(MAX_PLAYERS, kernel.player_state)
        self._room = blank(kernel.state), tables, player_states, self._steps, self._games

    def play(self, weights: NDArray[np.float32], seed: int, games: range, entropy: float) -> int:
        """Work out the gradient of these games, and return how many decisions it learned from."""
        self._gradient.fill(0)
        self._played = len(games)
        given = weights.ctypes.data, self._gradient.ctypes.data, seed, games.start, games.stop
        return checked_play(self._play, *self._room, *given, entropy)

    def review(self, weights: NDArray[np.float32], entropy: float) -> None:
        """The gradient of the same games again, for weights that have moved on."""
        self._gradient.fill(0)
        addresses = weights.ctypes.data, self._gradient.ctypes.data
        _compiled_review(*self._parts)(
            self._steps, self._games[: self._played], *addresses, entropy
        )


def compile_learner(kernel: GameKernel) -> None:
    """Compile the part of a game's learning that takes long to compile."""
    if kernel.learner and isinstance(kernel.learner.recipe, Recipe):
        _compiled_play(kernel, kernel.learner.weights, kernel.learner.recipe)


@functools.cache
def _compiled_play(kernel: GameKernel, weights_type: np.dtype[np.void], recipe: Recipe) -> Any:
    arrays = _table_record(kernel), kernel.player_state, recipe.step, _GAME
    signature = types.Tuple([types.boolean, types.int64])(
        numba.from_dtype(kernel.state),
        *(numba.from_dtype(each)[::1] for each in arrays),
        *[types.uint64] * 2,
        *[types.int64] * 3,
        types.float64,
    )
    return kernel.compiled(_play_for(kernel, weights_type, recipe), signature)


@functools.cache
def _compiled_review(kernel: GameKernel, weights_type: np.dtype[np.void], recipe: Recipe) -> Any:
    step_type, _, learn = recipe

    def review_shard(
        steps: Any, games: Any, weights_address: int, gradient_address: int, entropy: float
    ) -> None:
        weights = record_at(weights_address, weights_type)
        gradient = record_at(gradient_address, weights_type)
        for game in games:
            shares = game.shares[: game.players]
            learn(steps[game.first : game.end], shares, entropy, weights, gradient)

    review_shard.__qualname__ = f"{kernel.advance.__module__}.review_shard"
    arrays = (numba.from_dtype(each)[::1] for each in (step_type, _GAME))
    signature = types.void(*arrays, types.uint64, types.uint64, types.float64)
    return kernel.compiled(review_shard, signature)


def _play_for(
    kernel: GameKernel, weights_type: np.dtype[np.void], recipe: Recipe
) -> Callable[..., tuple[bool, int]]:
    deal, start, is_legal, advance = kernel.deal, kernel.start, kernel.is_legal, kernel.advance
    take_seat, no_action, room = kernel.take_seat, kernel.no_action, kernel.capacity.events
    payoff, (_, decide, learn) = kernel.payoff, recipe

    def play_shard(
        state: Record,
        tables: Any,
        player_states: Any,
        steps: Any,
        games: Any,
        weights_address: int,
        gradient_address: int,
        seed: int,
        first_game: int,
        end_game: int,
        entropy: float,
    ) -> tuple[bool, int]:
        weights = record_at(weights_address, weights_type)
        gradient = record_at(gradient_address, weights_type)
        view, history, dealer, decisions = state.known, state.history, local(STREAM), 0
        for number in range(first_game, end_game):
            table, visit = tables[number % len(tables)], number // len(tables)
            opponent = table.opponent
            learners = 1 << visit % table.players if opponent.address else every_seat(table.players)
            overwrite(view.rules, table.rules)
            for seat in range(table.players):
                take_seat(view, seat, table.handicaps[(seat - visit) % table.players])
                clear(player_states[seat])
                lane = FIRST_SEAT_LANE + seat
                open_stream(player_states[seat].stream, seed, FIRST_DEAL + number, lane)
            open_stream(dealer, seed, FIRST_DEAL + number, DEAL_LANE)
            state.events.game_number = number
            deal(state, dealer)
            start(state)
            place = (number - first_game) % len(games)
            game = games[place]
            game.first = game.end = place * room
            while not history.winners:
                if game.end == game.first + room:
                    raise CapacityError("the game has more decisions than its kernel has room for.")
                player_state = player_states[view.seat]
                if learners >> view.seat & 1:
                    action = decide(view, weights, player_state.stream, steps[game.end])
                    game.end += 1
                else:
                    action = call_player(opponent.address, view, opponent, player_state)
                    if opponent.skipped >> view.phase & 1:
                        action = no_action
                if not is_legal(view, action):
                    return False, action
                advance(state, action)
            game.players, shares = table.players, game.shares[: table.players]
            for seat in range(table.players):
                shares[seat] = payoff(state, seat)
            learn(steps[game.first : game.end], shares, entropy, weights, gradient)
            decisions += game.end - game.first
        return True, decisions

    play_shard.__qualname__ = f"{advance.__module__}.play_shard"
    return play_shard
