"""The exact best reply of one seat, the hero, to a strategy in all the others.

A node is what the hero believes after all that it has seen: some positions, each with its chance.

    node --the hero's move, or none--> option --the others' moves and chance--> nodes, and payoffs

Equal beliefs are one node, so a game that can come round again is a graph with cycles. Value
iteration then gives each node's worth under the best options, and under the strategy's own.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.compiler.jit import Record, compiled
from kernels.core.events import RulesError
from kernels.core.loop import PlayerError
from kernels.core.seats import Seat
from kernels.game_files.outcomes import OUTCOME, Stop, list_outcomes
from kernels.game_files.state import MOST_MOVES

MOST_POSITIONS = 3_000_000  # in all beliefs together
_MOST_OUTCOMES = 1_000_000  # of the beliefs that are one move further on
_MOST_SWEEPS = 2000
_SETTLED = 1e-8
_GRAINS = 2**32  # Chances that agree to one part in this many are equal.

Numbers = NDArray[Any]


class TooLargeError(Exception):
    """The game is beyond what can be enumerated."""


class Worth(NamedTuple):
    """The hero's payoff: its win share, or its points."""

    of_reply: float
    of_strategy: float


class _Beliefs(NamedTuple):
    """Some beliefs, with a row for each position, in the order of the nodes."""

    node: Numbers
    chance: Numbers
    cells: Numbers


class _Options(NamedTuple):
    node: Numbers
    habit: Numbers
    payoff: Numbers  # from the games that end at once
    edges: Numbers  # how many


def best_reply(state: Record, layout: Record, seat: Seat, has_dial: bool, hero: int) -> Worth:
    """What the hero gets by the best reply, and by the strategy itself.

    A RulesError holds the cells of the position before the move that went wrong.
    """
    # Only a pile that gathers several large decks needs more than 16 bits.
    cell = np.dtype(np.int16 if layout.high.max() <= np.iinfo(np.int16).max else np.int32)
    room = np.empty(_MOST_OUTCOMES, OUTCOME), np.empty((_MOST_OUTCOMES, layout.cells), cell)
    beliefs = _Beliefs(np.zeros(1, np.int64), np.ones(1), np.zeros((1, layout.cells), cell))
    nodes: dict[int, int] = {}  # by the hash of the belief. Node 0 is before the set-up.
    options, targets, chances, stored = list[Any](), list[Any](), list[Any](), 0
    while len(beliefs.node):
        count, source = list_outcomes(cell)(
            state, np.array([seat.config()]), has_dial, hero, beliefs.cells, not options, *room
        )
        if count == Stop.RULES_FAULT:
            raise RulesError(beliefs.cells[source].tolist() if options else None)
        if count == Stop.PLAYER_FAULT:
            raise PlayerError("returned an action that is not legal")
        stored += len(beliefs.node)
        if count < 0 or stored > MOST_POSITIONS:
            raise TooLargeError
        beliefs, *layer = _go_on(beliefs, room[0][:count], room[1], nodes)
        for parts, part in zip((options, targets, chances), layer, strict=True):
            parts.append(part)
    joined = _Options(*map(np.concatenate, zip(*options, strict=True)))
    graph = (
        np.searchsorted(joined.node, np.arange(len(nodes) + 2)),
        joined.habit,
        joined.payoff,
        np.concatenate([[0], np.cumsum(joined.edges)]),
        np.concatenate(targets),
        np.concatenate(chances),
    )
    ints, floats = types.int64[::1], types.float64[::1]
    signature = types.boolean(ints, floats, floats, ints, ints, floats, types.float64[:, ::1])
    worths = np.zeros((len(nodes) + 1, 2))
    if not compiled(_iterate, signature)(*graph, worths):
        raise TooLargeError
    return Worth(*worths[0].tolist())


def _go_on(
    beliefs: _Beliefs, outcomes: Numbers, positions: Numbers, nodes: dict[int, int]
) -> tuple[_Beliefs, Any, Any, Any]:
    """Take the beliefs one move further.

    Returns the new beliefs, these ones' options, and each edge's node and chance.
    """
    source = outcomes["source"]
    chance = beliefs.chance[source] * outcomes["chance"]
    keys = beliefs.node[source] * (MOST_MOVES + 1) + outcomes["move"] + 1
    keys, example, option = np.unique(keys, return_index=True, return_inverse=True)
    payoffs = np.bincount(option, chance * outcomes["payoff"], len(keys))

    rows = np.flatnonzero(~outcomes["is_over"])
    rows = rows[np.lexsort((outcomes["position"][rows], outcomes["sight"][rows], option[rows]))]
    option, sight, position = option[rows], outcomes["sight"][rows], outcomes["position"][rows]
    starts_edge = _changes(option) | _changes(sight)
    distinct = np.flatnonzero(starts_edge | _changes(position))
    edge, firsts = np.cumsum(starts_edge)[distinct] - 1, np.flatnonzero(starts_edge[distinct])
    weight = np.add.reduceat(chance[rows], distinct)
    edge_chance = np.add.reduceat(weight, firsts)
    weight /= edge_chance[edge]

    grains = (weight * _GRAINS + 0.5).astype(np.uint64)
    marks = (position[distinct] ^ grains) * np.uint64(0x9E3779B97F4A7C15)
    hashes = np.add.reduceat(marks ^ (marks >> np.uint64(31)), firsts)
    hashes, first_edge, belief = np.unique(hashes, return_index=True, return_inverse=True)
    known = len(nodes)
    numbers = np.array([nodes.setdefault(each, len(nodes) + 1) for each in hashes.tolist()], int)
    target, is_new = numbers[belief], np.zeros(len(firsts), bool)
    is_new[first_edge[numbers > known]] = True
    kept = np.flatnonzero(is_new[edge])
    kept = kept[np.argsort(target[edge[kept]], kind="stable")]

    edges = np.bincount(option[starts_edge], minlength=len(keys))
    return (
        _Beliefs(target[edge[kept]], weight[kept], positions[rows[distinct[kept]]]),
        _Options(keys // (MOST_MOVES + 1), outcomes["habit"][example], payoffs, edges),
        target,
        edge_chance,
    )


def _changes(values: Numbers) -> Numbers:
    """Where each run of equal values starts."""
    return np.concatenate([np.ones(min(len(values), 1), bool), values[1:] != values[:-1]])


def _iterate(
    first_option: Any,
    habits: Any,
    payoffs: Any,
    first_edge: Any,
    targets: Any,
    chances: Any,
    worths: Any,
) -> bool:
    """Work out each node's two worths by value iteration, and say whether they settled.

    Later nodes go first, so with no cycle few sweeps do.
    """
    for _ in range(_MOST_SWEEPS):
        change = 0.0
        for node in range(len(worths) - 1, -1, -1):
            best, usual = -np.inf, 0.0
            for option in range(first_option[node], first_option[node + 1]):
                with_reply = with_strategy = payoffs[option]
                for edge in range(first_edge[option], first_edge[option + 1]):
                    with_reply += chances[edge] * worths[targets[edge], 0]
                    with_strategy += chances[edge] * worths[targets[edge], 1]
                best, usual = max(best, with_reply), usual + habits[option] * with_strategy
            change = max(change, abs(best - worths[node, 0]), abs(usual - worths[node, 1]))
            worths[node, 0], worths[node, 1] = best, usual
        if change < _SETTLED:
            return True
    return False
