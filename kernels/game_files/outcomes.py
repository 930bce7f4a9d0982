"""Writes a game file out as a graph of every position, and of every way from one to the next.

Chance is enumerated by playing a move again and again, while a script counts through its throws.

A move that may go on throwing for ever is split instead, into a node for each throw. The rules'
local variables cannot be seen, so such a node is known by what comes of it: two are the same if the
same further throws end alike. Each match is tried with fresh throws, and one failure gives up.
"""

from typing import Any, NamedTuple

import numpy as np

from kernels.compiler.intrinsics import as_int64, call_player, local
from kernels.compiler.jit import Record, blank, inline, record, subroutine
from kernels.core.events import RulesError
from kernels.core.loop import PlayerError
from kernels.core.seats import PLAYER_STATE, SEAT_CONFIG, Seat
from kernels.core.streams import DEAL_LANE, below, mix, open_stream
from kernels.game_files.chances import BY_PLACE, move_chances
from kernels.game_files.listing import layout_of
from kernels.game_files.rules import (
    aim,
    ask,
    end_game,
    is_forced,
    is_legal,
    known_key,
    load_position,
    make_move,
    save_position,
    set_up,
    sight_key,
    take_table,
)
from kernels.game_files.state import LEGAL, MADE, MOST_MOVES, MOST_SCRIPTED, SET_UP, Ending
from kernels.solving.graphs import CHANCE, KINDS, OVER, Graph, Numbers, UnsolvableError, run

MOST_POSITIONS = 5_000_000  # nodes of any kind
PLAYS_PER_POSITION = 6  # that there is time for, on average
MOST_SCRIPTS = 2.0**20  # of one move that is not split
_USUAL_CELLS = 64  # A larger state lowers the limits in proportion.
_PROBES = 32  # ways of throwing on, by which a split move's node is known
_NEGLIGIBLE = 1e-7  # A master gives every move some chance. To follow less would only cost time.
_NO_HERO = -1

_NODE = record(
    key=np.uint64,
    parent=np.int32,  # With the next two, the _Way to a node of chance.
    step=np.int32,
    throws=np.int32,
    last_edge=np.int32,  # that leads here
)
_WORK = record(
    hero=np.int64,  # who replies to the strategy
    strategy=SEAT_CONFIG,
    has_dial=np.bool_,
    splits=np.bool_,
    source=np.int64,  # the position that is loaded, or -1 before the set-up
    nodes=np.int64,
    edges=np.int64,
    endings=np.int64,
    plays=np.int64,
)
SAMPLE = record(
    made=np.int64,
    position=np.uint64,
    sight=np.uint64,
    history=np.uint64,  # the position, and all that the seats recall
    moves=np.int64,
    scripts=np.float64,  # the product of the sides of the throws that followed
)


class _Room(NamedTuple):
    nodes: Numbers
    slots: Numbers  # a hash table of the nodes' numbers, plus 1
    cells: Numbers
    recalls: Numbers
    endings: Numbers  # every seat's payoff, in each way that the game can end


class _Way(NamedTuple):
    """One step from a node. It is a move, or the last of so many throws of a split move."""

    node: int
    step: int
    throws: int


class _EndlessThrowsError(UnsolvableError):
    """A move has too many series of throws to count through."""


def scaled(size: int, layout: Record) -> int:
    """What a size comes to for a state as large as this one."""
    return size * _USUAL_CELLS // max(int(layout.cells), _USUAL_CELLS)


def write_out(
    state: Record,
    layout: Record,
    most: int,
    hero: int = _NO_HERO,
    strategy: Seat | None = None,
    has_dial: bool = False,
) -> tuple[Graph, Numbers]:
    """The game's graph of at most so many nodes, and its endings. With recall, it is a tree.

    With a hero, it has that seat's payoffs and sights, and only the moves that the others'
    strategy makes. Without, it has the first seat's payoffs, and what each mover knows.
    A RulesError holds the cells of the position before the move that went wrong.
    """
    players, edges = int(state.known.rules.players), most * PLAYS_PER_POSITION
    # Only a pile that gathers several large decks needs more than 16 bits.
    cell = np.int16 if layout.high.max() <= np.iinfo(np.int16).max else np.int32
    for splits in [False] if layout.hides or state.known.rules.remembers else [False, True]:
        work = blank(_WORK)
        work.hero, work.has_dial, work.splits = hero, has_dial, splits
        if strategy:
            work.strategy = strategy.config()
        room = _Room(
            np.zeros(most, _NODE),
            np.zeros(2 << most.bit_length(), np.int32),
            np.empty((most, layout.cells), cell),
            np.empty((most, players * int(state.known.rules.remembers)), np.uint64),
            np.empty((most, players)),
        )
        graph = Graph(*map(np.zeros, (most, most, most, most + 1, edges, edges), KINDS))
        try:
            run(_write_out, state, work, room, graph)
        except _EndlessThrowsError:
            continue
        except RulesError:
            cells = room.cells[work.source].tolist() if work.source >= 0 else None
            raise RulesError(cells) from None
        sizes = (*[work.nodes] * 3, work.nodes + 1, work.edges, work.edges)
        parts = (part[:size] for part, size in zip(graph, sizes, strict=True))
        return Graph(*parts), room.endings[: work.endings]
    raise UnsolvableError


def sample_positions(state: Record, count: int) -> tuple[Numbers, Numbers]:
    """So many positions of random games, as SAMPLEs, and the endings of those games."""
    samples, endings = np.zeros(count, SAMPLE), np.zeros((count, state.known.rules.players))
    return samples, endings[: run(_sample, state, samples, endings)]


def _sample(state: Record, samples: Any, endings: Any) -> int:
    view, secrets, games = state.known, state.secrets, 0
    secrets._is_scripted = True
    for sample in samples:
        _leave_to_chance(secrets, 0)
        if games == 0 or state.history.winners:
            open_stream(secrets._stream, 0, games, DEAL_LANE)
            games, is_sound = games + 1, set_up(state)
        else:
            sample.made, sample.moves = secrets.cells[MADE], view.legal.count
            sample.position = sample.history = _position_key(state)
            sample.sight = sight_key(view, view.seat)
            for seat in range(view.rules.players):
                sample.history = mix(sample.history + secrets.recall[seat])
            is_sound = make_move(state, view.legal.moves[below(secrets._stream, view.legal.count)])
        if not is_sound:
            raise RulesError
        sample.scripts = _scripts(secrets)
        for seat in range(view.rules.players if state.history.winners else 0):
            endings[games - 1, seat] = aim(state, seat)
    return games - (state.history.winners == 0)


@inline
def _leave_to_chance(secrets: Record, scripted: int) -> None:
    """Have all but the first throws of the next move drawn from the stream."""
    secrets._throws = 0
    for throw in range(scripted, MOST_SCRIPTED):
        secrets._script[throw] = -1


@inline
def _scripts(secrets: Record) -> float:
    """One over the chance of the last move's throws."""
    product = 1.0 if secrets._throws <= MOST_SCRIPTED else np.inf
    for throw in range(min(secrets._throws, MOST_SCRIPTED)):
        product *= secrets._sides[throw]
    return product


@inline
def _next_script(secrets: Record) -> bool:
    """Count on to the next series of throws. False after the last."""
    for throw in range(secrets._throws - 1, -1, -1):
        secrets._script[throw] += 1
        if secrets._script[throw] < secrets._sides[throw]:
            return True
        secrets._script[throw] = 0
    return False


@inline
def _position_key(state: Record) -> Any:
    """A hash of the position. Games that have ended with the same payoffs have the same one."""
    layout, key = layout_of(state.known), np.uint64(0)
    if state.history.winners:
        for seat in range(state.known.rules.players):
            key = mix(key + np.uint64(as_int64(aim(state, seat) * 2**20) + 2**60))
        return key
    for cell in range(layout.cells):
        key += layout.position_keys[cell] * np.uint64(state.secrets.cells[cell])
    return mix(key)


@subroutine
def _play(state: Record, work: Record, room: _Room, way: _Way) -> None:
    """Play the move that goes this way, from the position at which it begins."""
    node, step, throws = way
    for throw in range(throws - 1, -1, -1):
        state.secrets._script[throw] = step
        node, step, _ = _way_to(room.nodes[node])
    work.source, work.plays, state.secrets._throws = node, work.plays + 1, 0
    if work.plays > len(room.nodes) * PLAYS_PER_POSITION:
        raise UnsolvableError
    if node >= 0:
        load_position(state, room.cells[node], room.recalls[node])
    if not (make_move(state, step) if node >= 0 else set_up(state)):
        raise RulesError


@inline
def _way_to(node: Record) -> _Way:
    return _Way(as_int64(node.parent), as_int64(node.step), as_int64(node.throws))


@inline
def _way_key(way: _Way) -> Any:
    return mix(np.uint64(way.node * MOST_MOVES + way.step + 1))


@subroutine
def _probe(state: Record, work: Record, room: _Room, way: _Way, seeds: range) -> Any:
    """A hash of how a split move ends, when it goes this way and throws on from each seed."""
    secrets, key = state.secrets, np.uint64(0)
    for seed in seeds:
        open_stream(secrets._stream, 1, seed, DEAL_LANE)
        _leave_to_chance(secrets, way.throws)
        _play(state, work, room, way)
        key = mix(key + _position_key(state) + np.uint64(secrets._throws - way.throws))
        key += np.uint64(secrets._sides[way.throws])
    return key


@inline
def _find(work: Record, room: _Room, key: Any) -> tuple[int, bool]:
    """The node that has this key, and whether it had to be added."""
    last = len(room.slots) - 1
    slot = as_int64(key) & last
    while room.slots[slot]:
        if room.nodes[room.slots[slot] - 1].key == key:
            return room.slots[slot] - 1, False
        slot = (slot + 1) & last
    if work.nodes == len(room.nodes):
        raise UnsolvableError
    room.nodes[work.nodes].key, room.nodes[work.nodes].last_edge = key, -1
    room.slots[slot] = work.nodes = work.nodes + 1
    return work.nodes - 1, True


@subroutine
def _arrive(state: Record, work: Record, room: _Room, graph: Graph, way: _Way) -> int:
    """The node of the position that has just been reached, by this way."""
    view, secrets, key = state.known, state.secrets, _position_key(state)
    is_over, hero = state.history.winners != 0, work.hero
    if view.rules.remembers and not is_over:
        key = mix(key + _way_key(way))
    node, is_new = _find(work, room, key)
    if not is_new:
        return node
    if is_over:
        graph.seats[node], graph.sights[node] = OVER, key
        for seat in range(view.rules.players):
            room.endings[work.endings, seat] = aim(state, seat)
        work.endings += 1
    else:
        # Without a limit that needs the count, a position that comes round again is the same one.
        secrets.cells[MADE] *= layout_of(view).has_limit
        save_position(state, room.cells[node], room.recalls[node])
        sight = known_key(view, view.rules.remembers) if hero < 0 else sight_key(view, hero)
        graph.seats[node], graph.sights[node] = view.seat, sight
        end_game(state, Ending.NONE.value)
    graph.payoffs[node] = aim(state, max(hero, 0))
    return node


@subroutine
def _go(state: Record, work: Record, room: _Room, graph: Graph, way: _Way) -> int:
    """The node that this way leads to: a position, or one of chance if there is more to throw."""
    _leave_to_chance(state.secrets, way.throws)
    _play(state, work, room, way)
    if state.secrets._throws == way.throws:
        return _arrive(state, work, room, graph, way)
    if way.throws == MOST_SCRIPTED:
        raise UnsolvableError
    key = _probe(state, work, room, way, range(_PROBES)) if work.splits else ~_way_key(way)
    node, is_new = _find(work, room, key)
    # A match gets 2,000 trials at first and 4 in the end, so a small game is well tested too.
    trials = 4 + 2**24 // (work.plays + 2**13)
    found, fresh = room.nodes[node], range(work.plays, work.plays + trials)
    if is_new:
        found.parent, found.step, found.throws = way
        graph.seats[node], graph.payoffs[node] = CHANCE, graph.payoffs[way.node]
    elif _probe(state, work, room, way, fresh) != _probe(state, work, room, _way_to(found), fresh):
        raise UnsolvableError
    return node


@inline
def _add_edge(work: Record, graph: Graph, target: int, chance: float) -> None:
    graph.targets[work.edges], graph.chances[work.edges] = target, chance
    work.edges += 1


@inline
def _add_throws(state: Record, work: Record, room: _Room, graph: Graph, node: int) -> None:
    """Add the edges of a node of chance."""
    secrets, way, has_more = state.secrets, _way_to(room.nodes[node]), True
    if work.splits:
        _leave_to_chance(secrets, way.throws)
        _play(state, work, room, way)
        sides = secrets._sides[way.throws]
        for face in range(sides):
            target = _go(state, work, room, graph, _Way(node, face, way.throws + 1))
            _add_edge(work, graph, target, 1 / sides)
        return
    secrets._script[:] = 0
    while has_more:
        _play(state, work, room, way)
        if _scripts(secrets) > MOST_SCRIPTS:
            raise _EndlessThrowsError
        target = _arrive(state, work, room, graph, way)
        if room.nodes[target].last_edge < graph.first_edge[node]:
            room.nodes[target].last_edge = work.edges
            _add_edge(work, graph, target, 0.0)
        graph.chances[room.nodes[target].last_edge] += 1 / _scripts(secrets)
        has_more = _next_script(secrets)


@inline
def _add_moves(state: Record, work: Record, room: _Room, graph: Graph, node: int) -> None:
    """Add the edges of a seat's node. A player with no dial must leave nothing to chance."""
    view, moves, chances = state.known, local(LEGAL).moves, local(BY_PLACE).chances
    load_position(state, room.cells[node], room.recalls[node])
    ask(state)
    count, is_free = view.legal.count, work.hero < 0 or work.hero == view.seat
    for place in range(count):
        moves[place], chances[place] = view.legal.moves[place], 1.0
    if work.has_dial:
        move_chances(view, work.strategy, chances)
    elif work.hero >= 0 and not is_forced(state):
        move = call_player(work.strategy.address, view, work.strategy, local(PLAYER_STATE))
        if not is_legal(view, move):
            raise PlayerError("returned an action that is not legal")
        for place in range(count):
            chances[place] = moves[place] == move
    for place in range(count):
        if is_free or chances[place] > _NEGLIGIBLE:
            target = _go(state, work, room, graph, _Way(node, moves[place], 0))
            _add_edge(work, graph, target, chances[place])


def _write_out(state: Record, work: Record, room: _Room, graph: Graph) -> None:
    take_table(state)
    state.secrets._is_scripted, node = True, 0
    _go(state, work, room, graph, _Way(-1, SET_UP, 0))
    while node < work.nodes:
        if graph.seats[node] == CHANCE:
            _add_throws(state, work, room, graph, node)
        elif graph.seats[node] != OVER:
            _add_moves(state, work, room, graph, node)
        node += 1
        graph.first_edge[node] = work.edges
