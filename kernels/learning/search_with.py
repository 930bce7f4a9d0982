"""Search as an attack: look-ahead whose play-outs seat one given player everywhere.

    search_with's config --parameters--> the inner player's config --parameters--> its weights

The inner player's own choice defends its place, as in `search`. Since the play-outs model the
rivals exactly, whatever the search wins beyond that player's share is a weakness of that player.

    inner_config = inner_seat.config()
    seat = Seat(kernel.player("search_with"), inner_config, budget=600)    # keep inner_seat alive

A player's notes are private, so in a play-out every seat begins with none. A player that is
overruled loses its notes too, as they may hold a plan that followed from its own choice.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kernels.compiler.intrinsics import call_player, clear, local, overwrite, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import GameState, SeatView
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.core.seats import SEAT_CONFIG, Player, Weigh
from kernels.core.streams import branch
from kernels.learning.search import make_search

# The search's own player state. The seat's belongs to the inner player.
_SEARCH_STATE = record(stream=STREAM, defender=np.int64)


class PlayOuts(NamedTuple):
    """How a game is played on from a view. `view` is always the searching seat's own."""

    world: np.dtype[np.void]  # what the view does not show, and a `stream` for the players
    # (view, stream, defender, challengers)
    list_challengers: Callable[[Record, Record, int, Record], None]
    # (view, config, stream, number, world)
    sample_world: Callable[[SeatView, Record, Record, int, Record], None]
    enter: Callable[[SeatView, Record, GameState], None]  # (view, world, state)
    step: Callable[[Record, Record, Record, int], bool]  # (view, world, state, action) -> go on?
    judge: Callable[[SeatView, GameState], float]  # (view, state)


@inline
def _forget(player_state: Record) -> None:
    place = player_state.stream.state
    clear(player_state)
    player_state.stream.state = place


def _make_ask(no_action: int, is_legal: Callable[[Record, int], bool]) -> Player:
    @inline
    def ask(view: SeatView, inner: Record, player_state: Record) -> int:
        action = call_player(inner.address, view, inner, player_state)
        if inner.skipped >> view.phase & 1:
            action = no_action
        if not is_legal(view, action):
            raise ValueError("the player in the search's play-outs chose an illegal action")
        return action

    return ask


def _make_play_out(
    state_type: np.dtype[np.void],
    player_state_type: np.dtype[np.void],
    ask: Player,
    play_outs: PlayOuts,
) -> Callable[[Record, Record, Record, int], float]:
    enter, step, judge = play_outs.enter, play_outs.step, play_outs.judge
    seats_type = record(by_seat=(player_state_type, MAX_PLAYERS))

    @subroutine
    def play_out(view: SeatView, inner: Record, world: Record, action: int) -> float:
        state, stream, player_states = local(state_type), local(STREAM), local(seats_type).by_seat
        overwrite(stream, world.stream)
        for seat in range(view.rules.players):
            clear(player_states[seat])
            branch(stream, player_states[seat].stream)
        enter(view, world, state)
        pending = going = True
        while going:
            player_state = player_states[state.known.seat]
            # Ours is worked out and dropped, which keeps the stream in step for every candidate.
            choice = ask(state.known, inner, player_state)
            if pending and state.known.seat == view.seat:
                if choice != action:
                    _forget(player_state)
                choice, pending = action, False
            going = step(view, world, state, choice)
        return judge(view, state)

    return play_out


def make_weigh(
    name: str,
    state_type: np.dtype[np.void],
    player_state_type: np.dtype[np.void],
    is_legal: Callable[[Record, int], bool],
    play_outs: PlayOuts,
) -> Weigh:
    """Plays every action out in each of the worlds, with the given player in all seats."""
    play_out = _make_play_out(state_type, player_state_type, _make_ask(-1, is_legal), play_outs)
    world_type, sample_world = play_outs.world, play_outs.sample_world

    def weigh(view: SeatView, config: Record, stream: Record, actions: Any, worths: Any) -> int:
        world = local(world_type)
        for number in range(len(worths)):
            sample_world(view, config, stream, number, world)
            for index in range(len(actions)):
                worths[number, index] = play_out(view, config, world, actions[index])
        return len(worths)

    weigh.__qualname__ = name
    return weigh


def make_search_with(
    name: str,
    state_type: np.dtype[np.void],
    player_state_type: np.dtype[np.void],
    action_count: int,
    no_action: int,
    is_legal: Callable[[Record, int], bool],
    play_outs: PlayOuts,
) -> Player:
    world_type, list_challengers, sample_world = play_outs[:3]
    ask = _make_ask(no_action, is_legal)
    play_inner_out = _make_play_out(state_type, player_state_type, ask, play_outs)

    @inline
    def play_out(view: SeatView, config: Record, world: Record, action: int) -> float:
        return play_inner_out(view, record_at(config.parameters, SEAT_CONFIG), world, action)

    @inline
    def list_candidates(view: SeatView, config: Record, own: Record, challengers: Record) -> int:
        list_challengers(view, own.stream, own.defender, challengers)
        return own.defender

    search = make_search(name, action_count, world_type, list_candidates, sample_world, play_out)

    def search_with(view: SeatView, config: Record, player_state: Record) -> int:
        own, stream = local(_SEARCH_STATE), local(STREAM)
        own.defender = ask(view, record_at(config.parameters, SEAT_CONFIG), player_state)
        # The seat's stream is left alone, so until the search first overrules the inner player,
        # the game is the very one that it would have played. That makes paired measures sharp.
        overwrite(stream, player_state.stream)
        branch(stream, own.stream)
        action = search(view, config, own)
        if action != own.defender:
            _forget(player_state)
        return action

    search_with.__qualname__ = name
    return search_with
