"""The batch loop in lanes, which plays the games of `loop.py`, WIDTH of them side by side.

It is for a game in which all seats choose together and have the same rights. The lanes can then
share one seating, so that each seat has one player to ask. Only a player's deal, random stream and
rows of the outcomes go by their *true seat* in each game, which is in `view.true_seats`.

    player(view, config, player_state) -> actions, which count only where `view.asked`
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import from_dtype, types
from numpy.typing import NDArray

from kernels.compiler.intrinsics import call_player, local, select
from kernels.compiler.jit import Record, compiled, inline
from kernels.compiler.lane_records import LaneRecord
from kernels.compiler.lanes import HAS_LANES, SHORT, WIDTH, WORD, Lanes, as_uint64, load_lanes
from kernels.compiler.records import GameState, SeatView
from kernels.core.details import DETAILED_ROWS
from kernels.core.lane_outcomes import HISTORY, write_details, write_outcomes
from kernels.core.records import MAX_PLAYERS, ROWS
from kernels.core.seats import SEAT_CONFIG, Player, Seat
from kernels.core.streams import DEAL_LANE, FIRST_SEAT_LANE, open_stream

_LANE_NUMBERS = np.arange(WIDTH, dtype=np.int16)
_STREAMS = LaneRecord("Streams", state=WORD)
_PLAYER_STATE = LaneRecord("Player", stream=_STREAMS)
_TABLE = LaneRecord("Table", dealer=_STREAMS, streams=(WORD, MAX_PLAYERS), history=HISTORY)


@inline
def ask(view: SeatView, config: Record, table: Record) -> Lanes:
    """The action of the view's seat. Its stream moves on only in the lanes where it is asked."""
    player_state, before = local(_PLAYER_STATE), table.streams[view.seat]
    player_state.stream.state = before
    action = call_player(config.address, view, config, player_state)
    table.streams[view.seat] = select(view.asked, player_state.stream.state, before)
    table.history.decisions += view.asked
    return action


@dataclass(frozen=True, eq=False)
class LaneKernel:
    """A game's records, rules and players in lanes."""

    state: LaneRecord
    play_to_end: Callable[[GameState, Any, Record], None]  # (state, each seat's config, table)
    players: Mapping[Player, Player]  # by the plain player that each stands for

    def serves(self, players: Sequence[Player | None]) -> bool:
        return HAS_LANES and all(player in self.players for player in players)

    def compile_for(self, players: Sequence[Any]) -> list[Any]:
        """The loop, and then each of these players in lanes."""
        return [self.compiled_loop(), *(self.compiled_player(each.py_func) for each in players)]

    def compiled_loop(self) -> Any:
        return _compiled_loop(self)

    def compiled_player(self, plain: Player) -> Any:
        return _compiled_player(self, self.players[plain])

    def play(
        self,
        rules: Record,
        seats: Sequence[Seat],
        orders: Sequence[Sequence[int]],
        seed: int,
        games: range,
        detailed: bool,
    ) -> NDArray[np.int64]:
        """As `GameKernel.play`."""
        loop, *players = self.compile_for([seat.player for seat in seats])
        pairs = zip(seats, players, strict=True)
        configs = np.array([seat._replace(player=player).config() for seat, player in pairs])
        lineup, true_seats = _seating(tuple(map(tuple, orders)))
        outcomes = np.zeros((DETAILED_ROWS if detailed else ROWS, max(len(games), WIDTH)), np.int64)
        loop(rules, configs[lineup], lineup, true_seats, seed, games.start, outcomes)
        return outcomes[:, : len(games)]


@functools.cache
def _compiled_player(kernel: LaneKernel, player: Player) -> Any:
    signature = SHORT(kernel.state.members["known"], from_dtype(SEAT_CONFIG), _PLAYER_STATE)
    return compiled(player, signature, vectorises_loops=False)


@functools.lru_cache(maxsize=256)
def _seating(orders: tuple[tuple[int, ...], ...]) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    """The strategy of each lane seat, and its true seat under each order and for WIDTH more."""
    lineup = sorted(orders[0])
    assert all(sorted(order) == lineup for order in orders), "each order seats the same players"
    true_seats = np.argsort(orders, kind="stable")[np.arange(len(orders) + WIDTH) % len(orders)]
    return np.array(lineup, np.int64), np.ascontiguousarray(true_seats.T, np.int16)


@functools.cache
def _compiled_loop(kernel: LaneKernel) -> Any:
    state_type, play_to_end = kernel.state, kernel.play_to_end

    def play_games(
        rules: Record,
        configs: Any,
        lineup: Any,
        true_seats: Any,
        seed: int,
        first_game: int,
        outcomes: Any,
    ) -> None:
        state, table, stream = local(state_type), local(_TABLE), local(_STREAMS)
        view = state.known
        view.rules, table.history.players = rules, len(lineup)
        table.history.detailed_seats = len(lineup) if len(outcomes) > ROWS else 0
        order_count = true_seats.shape[1] - WIDTH
        for start in range(0, outcomes.shape[1], WIDTH):
            played = min(start, outcomes.shape[1] - WIDTH)  # The last batch may repeat some games.
            number = first_game + played
            numbers = as_uint64(load_lanes(_LANE_NUMBERS)) + number
            for seat in range(len(lineup)):
                view.true_seats[seat] = load_lanes(true_seats[seat, number % order_count :])
                open_stream(stream, seed, numbers, FIRST_SEAT_LANE + view.true_seats[seat])
                table.streams[seat] = stream.state
            open_stream(table.dealer, seed, numbers, DEAL_LANE)
            play_to_end(state, configs, table)
            write_outcomes(outcomes, played, table.history, view, lineup)
            if table.history.detailed_seats:
                write_details(outcomes, played, table.history, view.scores)

    play_games.__qualname__ = f"{play_to_end.__module__}.play_games"
    rules, configs = state_type.members["known"].members["rules"], from_dtype(SEAT_CONFIG)
    table = rules, configs[::1], types.int64[::1], types.int16[:, ::1]
    signature = types.void(*table, types.int64, types.int64, types.int64[:, ::1])
    return compiled(play_games, signature, vectorises_loops=False)
