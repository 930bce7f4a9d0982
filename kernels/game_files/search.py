"""Search in a game file, over worlds that could be true.

`search` is Monte Carlo tree search with random play-outs. A node is what the mover sees, so each
seat in the tree chooses by its own knowledge, and for its own payoff. `search_with` and `weigh`
have a given player play on instead. A play-out in which the rules go wrong counts for nothing.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.intrinsics import (
    as_int64,
    call_player,
    highest_bit,
    local,
    overwrite,
    record_at,
)
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.rated_actions import add_rating
from kernels.core.records import STREAM
from kernels.core.seats import PLAYER_STATE, SEAT_CONFIG
from kernels.core.streams import below, branch
from kernels.game_files import lookahead, rules
from kernels.game_files.chances import BY_PLACE
from kernels.game_files.listing import layout_of
from kernels.game_files.rules import aim, make_move, open_state, payoff, sight_key, skip_forced
from kernels.game_files.state import CAPACITY, MADE, MOST_MOVES, STATE
from kernels.game_files.verbs import lot
from kernels.game_files.worlds import (
    BELIEFS,
    belief_of,
    catch_up,
    enter,
    imagine,
    new_beliefs,
)
from kernels.learning.search_with import PlayOuts, make_search_with, make_weigh

_EFFORT = 10_000  # moves that a decision may try for each world, to bring them up to date
_EXPLORATION = math.sqrt(0.693)  # UCB1's bonus is the root of ln(tries at the node) / tries.

# A move at a node. The tree is a hash table of these, and only as much of it is there as is needed.
_EDGE = record(key=np.uint64, tries=np.int64, ends=np.int64, total=np.float64)
_WORKSPACE = record(beliefs=BELIEFS, edges=(_EDGE, 2**24))
_PATH = record(edges=(np.int64, CAPACITY.events), seats=(np.int64, CAPACITY.events))
_WORLD = record(position=np.int64, chance=STREAM, stream=STREAM)


def workspace(rules: Record, budget: int, worlds: int = 0) -> NDArray[np.uint8]:
    """The memory for seats that search with this budget, or else for one seat's worlds."""
    if worlds:
        return new_beliefs(worlds, 1, 0)
    tree = 2 * budget * int(rules.players) * _EDGE.itemsize
    return new_beliefs(min(max(budget // 64, 4), 32), int(rules.players), tree)


@inline
def _node(view: Record, made: int) -> int:
    return lot(sight_key(view, view.seat), made)


@inline
def _find(edges: Record, node: int, move: int) -> int:
    """The place of this move's edge. Until it has been tried, that is a free one."""
    key = lot(node, move)
    place = as_int64((key >> np.uint64(32)) * np.uint64(len(edges)) >> np.uint64(32))
    while edges[place].tries and edges[place].key != key:
        place = place + 1 if place + 1 < len(edges) else 0
    edges[place].key = key
    return place


@inline
def _mean(edge: Record) -> float:
    return edge.total / edge.ends if edge.ends else 0.5


@subroutine
def _select(edges: Record, node: int, legal: Record, stream: Record) -> int:
    """A move that has not been tried here, or else the one with the best upper bound."""
    offset, tries, best, best_bound = below(stream, legal.count), 0, 0, -np.inf
    places = local(_PATH).edges
    for index in range(legal.count):
        place = index + offset - legal.count * (index + offset >= legal.count)
        places[place] = _find(edges, node, legal.moves[place])
        if not edges[places[place]].tries:
            return legal.moves[place]
        tries += edges[places[place]].tries
    reach = _EXPLORATION * math.sqrt(highest_bit(tries) + 0.5)
    for place in range(legal.count):
        edge = edges[places[place]]
        bound = _mean(edge) + reach / math.sqrt(edge.tries)
        if bound > best_bound:
            best, best_bound = place, bound
    return legal.moves[best]


@subroutine
def _grow(edges: Record, state: Record, seat: int, stream: Record) -> None:
    """Play one game on, by the tree until that gains an edge, and then at random."""
    view, legal, path, depth = state.known, state.known.legal, local(_PATH), 0
    is_in_tree = is_pending = is_sound = True
    while is_sound and not state.history.winners:
        if is_in_tree and legal.count > 1:
            node = _node(view, state.secrets.cells[MADE])
            move = _select(edges, node, legal, stream)
            path.edges[depth], path.seats[depth] = _find(edges, node, move), view.seat
            edges[path.edges[depth]].tries += 1
            # In a sealed round, earlier seats choose before the one that searches.
            is_pending &= view.seat != seat
            is_in_tree = is_pending or edges[path.edges[depth]].tries > 1
            depth += 1
        else:
            is_pending &= view.seat != seat
            move = legal.moves[below(stream, legal.count)]
        is_sound = make_move(state, move)
    for index in range(depth if is_sound else 0):
        edges[path.edges[index]].ends += 1
        edges[path.edges[index]].total += payoff(state, path.seats[index])


def search(view: Record, config: Record, player_state: Record) -> int:
    legal, stream, belief = view.legal, player_state.stream, belief_of(view, config)
    if legal.count == 1:
        return legal.moves[0]
    catch_up(view, belief, stream, _EFFORT * belief.size)
    most_new = view.rules.players if view.phase else 1  # edges, in one play-out
    edges = record_at(config.workspace, _WORKSPACE).edges[: 2 * config.budget * most_new]
    for edge in edges:
        edge.tries, edge.ends, edge.total = 0, 0, 0.0
    state = local(STATE)
    open_state(view, state)
    for number in range(config.budget):
        branch(stream, state.secrets._stream)
        if enter(state, imagine(view, belief, number)):
            _grow(edges, state, view.seat, stream)
    root, best, best_rating = (
        _node(view, belief.asked_at),
        legal.moves[below(stream, legal.count)],
        (0, 0.0),
    )
    for move in legal.moves[: legal.count]:
        edge = edges[_find(edges, root, move)]
        if edge.ends and (edge.ends, _mean(edge)) > best_rating:
            best, best_rating = move, (edge.ends, _mean(edge))
    return best


# Play-outs by a given player


@inline
def _sample_world(view: Record, config: Record, stream: Record, number: int, world: Record) -> None:
    world.position = imagine(view, belief_of(view, config), number)
    branch(stream, world.chance)
    branch(stream, world.stream)


@subroutine
def _enter(view: Record, world: Record, state: Record) -> None:
    open_state(view, state)
    overwrite(state.secrets._stream, world.chance)
    enter(state, world.position)
    if not skip_forced(state):  # The first move then meets the same fault.
        enter(state, world.position)


@inline
def _step(view: Record, world: Record, state: Record, action: int) -> bool:
    is_sound = make_move(state, action) and skip_forced(state)
    return is_sound and not state.history.winners


@inline
def _payoff(view: Record, state: Record) -> float:
    return payoff(state, view.seat) if state.history.winners else np.nan


@inline
def _result(view: Record, state: Record) -> float:
    """A play-out's result in the game's own unit."""
    return aim(state, view.seat) if state.history.winners else np.nan


@inline
def _list_challengers(view: Record, stream: Record, defender: int, challengers: Record) -> None:
    for move in view.legal.moves[: view.legal.count]:
        if move != defender:
            add_rating(challengers, move, 0.0)


_PLAY_OUTS = PlayOuts(_WORLD, _list_challengers, _sample_world, _enter, _step, _payoff)
_search_with = subroutine(
    make_search_with("in_worlds", STATE, PLAYER_STATE, MOST_MOVES, -1, rules.is_legal, _PLAY_OUTS)
)
_weigh = subroutine(
    make_weigh(
        "weigh_game_file", STATE, PLAYER_STATE, rules.is_legal, _PLAY_OUTS._replace(judge=_result)
    )
)


def weigh(view: Record, config: Record, stream: Record, actions: Any, worths: Any) -> int:
    """A master that looks ahead would play much the same game each time, so it judges instead."""
    weights, ratings = record_at(config.parameters, lookahead.WEIGHTS), local(BY_PLACE).chances
    if config.is_solved or not lookahead.looks_ahead(weights.mark):
        return _weigh(view, config, stream, actions, worths)
    layout = layout_of(view)
    lookahead.judge_moves(view, weights, ratings)
    for place in range(view.legal.count):
        points = layout.usual_points + (ratings[place] - 0.5) / layout.per_point
        for index in range(len(actions)):
            if actions[index] == view.legal.moves[place]:
                worths[0, index] = points if layout.for_points else min(max(ratings[place], 0), 1)
    return 1


def search_with(view: Record, config: Record, player_state: Record) -> int:
    """Search with the inner player. Where no world could be true, that player's choice stands."""
    belief = belief_of(view, config)
    if catch_up(view, belief, player_state.stream, _EFFORT * belief.size):
        return _search_with(view, config, player_state)
    inner = record_at(config.parameters, SEAT_CONFIG)
    return call_player(inner.address, view, inner, player_state)
