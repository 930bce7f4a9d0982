"""The batch loop, which plays any game whose rules advance one decision at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.details import DETAILED_ROWS, write_details
from kernels.intrinsics import call_player, clear, local, overwrite
from kernels.jit import Record, blank, compiled, record
from kernels.outcomes import MAX_PLAYERS, ROWS, seat_count, write_outcome
from kernels.story import MOVE, STORY, tell
from kernels.streams import DEAL_LANE, FIRST_SEAT_LANE, STREAM, open_stream

# (view, weights, mind) -> action. The mind is the seat's own stream and its notes on this game.
Player = Callable[[Record, Record, Record], int]


class PlayerError(Exception):
    """A player raised an exception, or chose an action that the rules do not allow."""

    def __init__(self, game_number: int, seat: int, phase: int, cause: str) -> None:
        super().__init__(game_number, seat, phase, cause)
        self.game_number, self.seat, self.phase, self.cause = self.args


def weights_record(*names: str) -> np.dtype[np.void]:
    """A game's weights and handicaps, and the address of the player that they are for.

    In the phases of the `skipped` mask, the loop passes for the player.
    """
    return record(
        address=np.uint64, skipped=np.int64, budget=np.int64, **dict.fromkeys(names, np.float64)
    )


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
    no_action: int
    # (view, seat, weights): give a seat the handicap of the strategy that sits in it.
    take_seat: Callable[[Record, int, Record], None]
    deal: Callable[[Record, Record], None]
    start: Callable[[Record], None]
    is_legal: Callable[[Record, int], bool]
    advance: Callable[[Record, int], None]
    players: Mapping[str, Player]
    # How a user's function sees the game: see `guests`.
    guest_notes: np.dtype[np.void]
    show_guest: Callable[[Record, Record, Record], Any]

    def player(self, name: str) -> Any:
        return compiled(self.players[name], self.player_signature)

    def compiled_loop(self) -> Any:
        return self._loop

    def new_state(self, rules: Record) -> Record:
        state = blank(self.state)
        state.known.rules = rules
        return state

    def play(
        self,
        state: Record,
        strategies: Sequence[tuple[Any, Mapping[str, float]]],
        orders: Sequence[Sequence[int]],
        seed: int,
        games: range,
        stories: NDArray[np.void] | None = None,
        detailed: bool = False,
    ) -> NDArray[np.int64]:
        """Play these games and return their outcomes. `state` is left where the last one ended.

        A strategy is a compiled player and its weights. Game K seats them as `orders[K % len]`.
        Given an array of STORY records, each game is told in one of them.
        """
        weights = np.zeros(len(strategies), self.weights)
        for index, (player, values) in enumerate(strategies):
            for name, value in {**values, "address": self._address_of(player)}.items():
                weights[name][index] = value
        state.story.wanted = stories is not None
        outcomes = np.zeros((DETAILED_ROWS if detailed else ROWS, len(games)), np.int64)
        loop, minds = self._loop, np.zeros(MAX_PLAYERS, self.mind)
        table = state, weights, minds, np.array(orders, np.uint8)
        stories = np.empty(0, STORY) if stories is None else stories
        try:
            finished, action = loop(*table, seed, games.start, outcomes, stories)
        except Exception as error:
            raise _fault(state, f"raised {type(error).__name__}: {error}") from error
        if not finished:
            raise _fault(state, f"returned {action}, which is not a legal action")
        return outcomes

    def _address_of(self, player: Any) -> int:
        built = player.overloads[self.player_signature.args]
        return built.library.get_pointer_to_function(built.fndesc.llvm_func_name)

    @cached_property
    def player_signature(self) -> Any:
        return types.int64(*map(numba.from_dtype, (self.state["known"], self.weights, self.mind)))

    @cached_property
    def _loop(self) -> Any:
        signature = types.Tuple([types.boolean, types.int64])(
            numba.from_dtype(self.state),
            numba.from_dtype(self.weights)[::1],
            numba.from_dtype(self.mind)[::1],
            types.uint8[:, ::1],
            types.int64,
            types.int64,
            types.int64[:, ::1],
            numba.from_dtype(STORY)[::1],
        )
        return compiled(_loop_for(self), signature)


def _fault(state: Record, cause: str) -> PlayerError:
    view = state.known
    return PlayerError(int(state.story.game_number), int(view.seat), int(view.phase), cause)


def _loop_for(machine: Machine) -> Callable[..., tuple[bool, int]]:
    deal, start, is_legal, advance = machine.deal, machine.start, machine.is_legal, machine.advance
    take_seat, no_action = machine.take_seat, machine.no_action

    def play_games(
        state: Record,
        weights: Any,
        minds: Any,
        orders: Any,
        seed: int,
        first_game: int,
        outcomes: Any,
        stories: Any,
    ) -> tuple[bool, int]:
        view, history = state.known, state.history
        dealer = local(STREAM)
        for played in range(outcomes.shape[1]):
            number = first_game + played
            order = orders[number % len(orders)]
            for seat in range(seat_count(len(order))):
                take_seat(view, seat, weights[order[seat]])
                clear(minds[seat])
                open_stream(minds[seat].stream, seed, number, FIRST_SEAT_LANE + seat)
            open_stream(dealer, seed, number, DEAL_LANE)
            state.story.game_number, state.story.count = number, 0
            deal(state, dealer)
            start(state)
            decisions = 0
            while not history.winners:
                strategy = weights[order[view.seat]]
                action = call_player(strategy.address, view, strategy, minds[view.seat])
                if strategy.skipped >> view.phase & 1:
                    action = no_action
                if not is_legal(view, action):
                    return False, action
                decisions += 1
                tell(state.story, MOVE, view.seat, view.phase, action)
                advance(state, action)
            history.decisions = decisions
            write_outcome(outcomes[:, played], history, view.scores, order)
            if len(outcomes) > ROWS:
                write_details(outcomes[:, played], history, view.scores, len(order))
            if len(stories):
                overwrite(stories[played], state.story)
        return True, 0

    # Each game gets cache files of its own.
    play_games.__qualname__ = f"{advance.__module__}.play_games"
    return play_games
