"""The batch loop, which plays any game whose rules advance one decision at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.intrinsics import clear, local
from kernels.jit import Record, blank, compiled
from kernels.outcomes import MAX_PLAYERS, ROWS, write_outcome
from kernels.story import MOVE, tell
from kernels.streams import DEAL_LANE, FIRST_SEAT_LANE, STREAM, open_stream

# (view, weights, mind) -> action. The mind is the seat's own stream and its notes on this game.
Player = Callable[[Record, Record, Record], int]


class IllegalMoveError(RuntimeError):
    """A player chose an action that the rules do not allow."""


@dataclass(frozen=True)
class Machine:
    """One game's records, rules and players.

    `state` has the parts `known`, `secrets`, `history` and `story`. The first is the view that
    players get, with `rules`, `seat`, `phase` and `scores`. The game is over once
    `history.winners` is set.
    """

    state: np.dtype[np.void]
    weights: np.dtype[np.void]
    mind: np.dtype[np.void]
    deal: Callable[[Record, Record], None]
    start: Callable[[Record], None]
    is_legal: Callable[[Record, int], bool]
    advance: Callable[[Record, int], None]
    players: Mapping[str, Player]

    def player(self, name: str) -> Any:
        return compiled(self.players[name], self._player_signature)

    def new_state(self, rules: Record) -> Record:
        state = blank(self.state)
        state.known.rules = rules
        return state

    def play(
        self,
        state: Record,
        strategies: Sequence[tuple[str, Mapping[str, float]]],
        orders: Sequence[Sequence[int]],
        seed: int,
        games: range,
    ) -> NDArray[np.int64]:
        """Play these games and return their outcomes. `state` is left at the end of the last one.

        A strategy is a player's name and its weights. Game K seats them as `orders[K % len]`.
        """
        weights = np.zeros(MAX_PLAYERS, self.weights)
        for index, (_, values) in enumerate(strategies):
            for name, value in values.items():
                weights[name][index] = value
        players = [self.player(name) for name, _ in strategies]
        players += players[:1] * (MAX_PLAYERS - len(players))
        minds = np.zeros(MAX_PLAYERS, self.mind)
        seating = np.array(orders, np.uint8)
        outcomes = np.zeros((ROWS, len(games)), np.int64)
        played = self._loop(
            state, tuple(players), weights, minds, seating, seed, games.start, outcomes
        )
        if played < len(games):
            seat, number = state.known.seat, games[played]
            name = strategies[orders[number % len(orders)][seat]][0]
            raise IllegalMoveError(f"{name} made an illegal move in seat {seat} of game {number}")
        return outcomes

    @cached_property
    def _player_signature(self) -> Any:
        return types.int64(*map(numba.from_dtype, (self.state["known"], self.weights, self.mind)))

    @cached_property
    def _loop(self) -> Any:
        signature = types.int64(
            numba.from_dtype(self.state),
            types.UniTuple(types.FunctionType(self._player_signature), MAX_PLAYERS),
            numba.from_dtype(self.weights)[::1],
            numba.from_dtype(self.mind)[::1],
            types.uint8[:, ::1],
            types.int64,
            types.int64,
            types.int64[:, ::1],
        )
        # Calling the overload skips the typing of the players, which is slow and warns.
        return compiled(_loop_for(self), signature).get_overload(signature)


def _loop_for(machine: Machine) -> Callable[..., int]:
    deal, start, is_legal, advance = machine.deal, machine.start, machine.is_legal, machine.advance

    def play_games(
        state: Record,
        players: Any,
        weights: Any,
        minds: Any,
        orders: Any,
        seed: int,
        first_game: int,
        outcomes: Any,
    ) -> int:
        view, history = state.known, state.history
        dealer = local(STREAM)
        for played in range(outcomes.shape[1]):
            number = first_game + played
            order = orders[number % len(orders)]
            for seat in range(len(order)):
                clear(minds[seat])
                open_stream(minds[seat].stream, seed, number, FIRST_SEAT_LANE + seat)
            open_stream(dealer, seed, number, DEAL_LANE)
            state.story.count = 0
            deal(state, dealer)
            start(state)
            while not history.winners:
                strategy = order[view.seat]
                action = players[strategy](view, weights[strategy], minds[view.seat])
                if not is_legal(view, action):
                    return played
                history.decisions += 1
                tell(state.story, MOVE, view.seat, view.phase, action)
                advance(state, action)
            write_outcome(outcomes[:, played], history, view.scores, order)
        return outcomes.shape[1]

    # Each game gets cache files of its own, so first runs side by side cannot mix them up.
    play_games.__qualname__ = f"{advance.__module__}.play_games"
    return play_games
