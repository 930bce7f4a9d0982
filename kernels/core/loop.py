"""The batch loop, which plays any game whose rules advance one decision at a time.

    deal -> start -> ask the player at view.seat -> is_legal -> advance -> outcome
                        ^                                          |
                        +------- until history.winners is set -----+

A game's state is one record of four parts. Players are handed only the first.

    known     the view: `rules`, `seat`, `phase`, `scores`, and whatever else all may see
    secrets   the order of the cards, hands, sealed choices
    history   the standings after each step, and the winners
    events    the log, for replay

Options are data in `rules` and players are called by address, so the loop is compiled once for each
game, whatever the rules and the line-up. It holds its own copy of players so simple that the call
would cost as much as their choice. A game may also have `lanes`, which play the same games faster.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.compiler.intrinsics import call_player, clear, count_bits, local, overwrite
from kernels.compiler.jit import OnDemand, Record, address_of, blank, compiled, inline
from kernels.compiler.records import GameState, SeatView
from kernels.compiler.user_players import Observation
from kernels.core.counts import Counts, make_counters
from kernels.core.details import DETAILED_ROWS, write_details
from kernels.core.event_log import log_event
from kernels.core.events import MOVE, CapacityError, PlayError, RulesError
from kernels.core.lane_loop import LaneKernel
from kernels.core.learners import Learner
from kernels.core.outcomes import seat_count, winning_sides, write_outcome
from kernels.core.records import MAX_PLAYERS, ROWS, STREAM, Capacity
from kernels.core.seats import (
    PLAYER_STATE,
    SCRIPTED,
    SEAT_CONFIG,
    Player,
    Seat,
    Weigh,
    make_scripted,
)
from kernels.core.streams import DEAL_LANE, FIRST_SEAT_LANE, open_stream

_NO_COUNTS = Counts.blank(0, 0)


class PlayerError(PlayError):
    """A player raised an exception, or chose an action that the rules do not allow."""


def checked_play(loop: Any, state: GameState, *arguments: Any) -> int:
    """Call a compiled loop of games in this state, and raise any fault in them.

    The loop returns whether it finished, and then a count, or else an illegal action.
    """
    try:
        finished, returned = loop(state, *arguments)
    except CapacityError:
        raise
    except RulesError:
        raise RulesError(state=state) from None
    except Exception as error:
        raise PlayerError(f"raised {type(error).__name__}: {error}", state=state) from error
    if not finished:
        raise PlayerError(f"returned {returned}, which is not a legal action", state=state)
    return returned


class Phases(NamedTuple):
    """The parts of `advance`, by which the loop asks all the seats of a phase in one go."""

    waiting_seats: Callable[[GameState], int]  # (state) -> a mask
    ask_first: Callable[[GameState, int], int]  # (state, those still waiting) -> the seat
    seal: Callable[[GameState, int, int], None]  # (state, seat, action)
    reveal: Callable[[Record], None]


@inline
def _no_handicaps(view: SeatView, seat: int, handicaps: Any) -> None:
    pass


@inline
def _always(state: GameState) -> bool:
    return True


@inline
def win_share(state: GameState, seat: int) -> float:
    return (state.history.winners >> seat & 1) / max(count_bits(winning_sides(state.history)), 1)


@dataclass(frozen=True, eq=False)
class GameKernel:
    """One game's records, rules and players. Actions are the numbers below `action_count`."""

    state: np.dtype[np.void]
    capacity: Capacity
    action_count: int
    deal: Callable[[GameState, Record], None]  # (state, stream)
    start: Callable[[Record], None]
    is_legal: Callable[[SeatView, int], bool]  # (view, action)
    advance: Callable[[GameState, int], None]  # (state, action)
    players: Mapping[str, Player]  # Every game has `random`.
    # A game may leave out the rest.
    take_seat: Callable[[SeatView, int, Any], None] = _no_handicaps  # (view, seat, handicaps)
    no_action: int = -1  # to pass or stay
    # (state) -> whether the seat to move is the last of those that choose together
    chooses_last: Callable[[Record], bool] = _always
    phases: Phases | None = None
    cell: Callable[[GameState, int], int] | None = None  # (state, number) -> a value, for `Counts`
    inlined: Sequence[Player] = ()  # `@inline` players that the loop has its own copy of
    vectorises_loops: bool = True  # That slows a game whose loops are only over its few seats.
    lanes: LaneKernel | None = None
    payoff: Callable[[GameState, int], float] = win_share  # (state, seat): what a learner plays for
    player_state: np.dtype[np.void] = PLAYER_STATE
    observation: Observation | None = None
    learner: Learner | None = None
    # (rules, a budget of play-outs, or for hints a number of worlds) -> a Seat's workspace
    workspace: Callable[[Record, int, int], NDArray[np.uint8]] | None = None
    # Before `weigh`, it fills the master's workspace with what the seat to move may believe.
    # (a logged state, config, stream, how far each seat plays as the master) -> whether it could
    read_rivals: Callable[[GameState, Record, Record, Any], bool] | None = None
    weigh: Weigh | None = None  # for hints

    def player(self, name: str) -> Any:
        """The player of this name, for a Seat."""
        if name == SCRIPTED:
            return self._scripted_player
        compile_it = partial(self.compiled, self.players[name], self.player_signature)
        return OnDemand(self.players[name], compile_it) if self.lanes else compile_it()

    def compile_for(self, players: Sequence[Any], logged: bool = False) -> None:
        """Compile what `play` needs for a table of these players, and nothing else."""
        if lanes := self._lanes_for(players, logged):
            lanes.compile_for(players)
            return
        self.compiled_loop()
        for player in players:
            address_of(player)

    def _lanes_for(self, players: Sequence[Any], logged: bool) -> LaneKernel | None:
        functions = [each.py_func for each in players]
        return self.lanes if self.lanes and not logged and self.lanes.serves(functions) else None

    def compiled(self, function: Any, signature: Any) -> Any:
        # The disk cache notices an edit only to a built-in game.
        is_built_in = self.advance.__module__.startswith("kernels.")
        return compiled(function, signature, is_built_in, self.vectorises_loops)

    def new_state(self, rules: Record) -> GameState:
        state = blank(self.state)
        state.known.rules = rules
        return state

    def play(
        self,
        state: GameState,
        seats: Sequence[Seat],
        orders: Sequence[Sequence[int]],
        seed: int,
        games: range,
        logs: NDArray[np.void] | None = None,
        detailed: bool = False,
        counts: Counts | None = None,
    ) -> NDArray[np.int64]:
        """Play these games and return their outcomes.

        Game K is seated as `orders[K % len(orders)]`, which are indices into `seats`. Given an
        array of event logs, it fills one for each game, and likewise any `counts`. With logs, or at
        a fault, `state` is left where the last game stopped.
        """
        if lanes := self._lanes_for([seat.player for seat in seats], logs is not None):
            return lanes.play(state.known.rules, seats, orders, seed, games, detailed)
        state.events.wanted = logs is not None
        logs = np.empty(0, self.state["events"]) if logs is None else logs
        outcomes = np.zeros((DETAILED_ROWS if detailed else ROWS, len(games)), np.int64)
        copies = {player: number for number, player in enumerate(self.inlined, 1)}
        configs = np.array([seat.config(copies.get(seat.player.py_func, 0)) for seat in seats])
        table = configs, np.zeros(MAX_PLAYERS, self.player_state), np.array(orders, np.uint8)
        loop, counted = self.compiled_loop(), tuple(counts or _NO_COUNTS)
        checked_play(loop, state, *table, seed, games.start, outcomes, logs, counted)
        return outcomes

    def compiled_loop(self) -> Any:
        return self._loop

    @cached_property
    def player_signature(self) -> Any:
        records = self.state["known"], SEAT_CONFIG, self.player_state
        return types.int64(*map(numba.from_dtype, records))

    @property
    def has_sealed_choices(self) -> bool:
        return self.chooses_last is not _always

    @cached_property
    def _scripted_player(self) -> Any:
        scripted = make_scripted(f"{self.advance.__module__}.scripted")
        return self.compiled(scripted, self.player_signature)

    @cached_property
    def _loop(self) -> Any:
        signature = types.Tuple([types.boolean, types.int64])(
            numba.from_dtype(self.state),
            numba.from_dtype(SEAT_CONFIG)[::1],
            numba.from_dtype(self.player_state)[::1],
            types.uint8[:, ::1],
            types.int64,
            types.int64,
            types.int64[:, ::1],
            numba.from_dtype(self.state["events"])[::1],
            numba.typeof(tuple(_NO_COUNTS)),
        )
        return self.compiled(_loop_for(self), signature)


def _one_at_a_time(advance: Callable[[Record, int], None]) -> Phases:
    return Phases(
        waiting_seats=inline(lambda state: 1),
        ask_first=inline(lambda state, waiting: state.known.seat),
        seal=inline(lambda state, seat, action: advance(state, action)),
        reveal=inline(lambda state: None),
    )


@inline
def _call(view: SeatView, config: Record, player_state: Record) -> int:
    return call_player(config.address, view, config, player_state)


def _asker(inlined: Sequence[Player]) -> Player:
    """Make a function that asks whichever player the config names."""
    if not inlined:
        return _call
    number, player, ask_another = len(inlined), inlined[-1], _asker(inlined[:-1])

    @inline
    def ask(view: SeatView, config: Record, player_state: Record) -> int:
        if config.inlined == number:
            return player(view, config, player_state)
        return ask_another(view, config, player_state)

    return ask


def _loop_for(kernel: GameKernel) -> Callable[..., tuple[bool, int]]:
    deal, start, is_legal, ask = kernel.deal, kernel.start, kernel.is_legal, _asker(kernel.inlined)
    waiting_seats, ask_first, seal, reveal = kernel.phases or _one_at_a_time(kernel.advance)
    take_seat, no_action, chooses_last = kernel.take_seat, kernel.no_action, kernel.chooses_last
    is_counted = kernel.cell is not None
    copy_cells, count_choice = make_counters(kernel.cell, is_legal)

    def play_games(
        state: GameState,
        configs: Any,
        player_states: Any,
        orders: Any,
        seed: int,
        first_game: int,
        outcomes: Any,
        logs: Any,
        counts: Any,
    ) -> tuple[bool, int]:
        view, history = state.known, state.history
        opening_cells, openings, ending_cells, endings, moves = counts
        dealer = local(STREAM)
        for played in range(outcomes.shape[1]):
            number = first_game + played
            order = orders[number % len(orders)]
            for seat in range(seat_count(len(order))):
                take_seat(view, seat, configs[order[seat]].handicaps)
                clear(player_states[seat])
                open_stream(player_states[seat].stream, seed, number, FIRST_SEAT_LANE + seat)
            open_stream(dealer, seed, number, DEAL_LANE)
            state.events.game_number, state.events.count = number, 0
            deal(state, dealer)
            start(state)
            if is_counted:
                copy_cells(state, opening_cells, openings, played)
            decisions = moments = 0
            while not history.winners:
                waiting = waiting_seats(state)
                while waiting:
                    asked = ask_first(state, waiting)
                    config = configs[order[asked]]
                    action = ask(view, config, player_states[asked])
                    if config.skipped >> view.phase & 1:
                        action = no_action
                    if not is_legal(view, action):
                        return False, action
                    if is_counted and moves.shape[3]:
                        count_choice(view, action, moves[played, asked])
                    decisions += 1
                    moments += chooses_last(state)
                    log_event(state.events, MOVE, asked, view.phase, action)
                    seal(state, asked, action)
                    waiting &= waiting - 1
                reveal(state)
            history.decisions, history.moments = decisions, moments
            write_outcome(outcomes[:, played], history, view.scores, order)
            if len(outcomes) > ROWS:
                write_details(outcomes[:, played], history, view.scores, len(order))
            if is_counted:
                copy_cells(state, ending_cells, endings, played)
            if len(logs):
                overwrite(logs[played], state.events)
        return True, 0

    # Each game gets cache files of its own.
    play_games.__qualname__ = f"{kernel.advance.__module__}.play_games"
    return play_games
