"""The exact best reply of one seat, the hero, to a strategy in all the others.

Where the hero cannot tell some positions apart, it chooses by what it believes after all that it
has seen: some positions, each with its chance. So the game is first made into a graph of beliefs.

    belief --the hero's move, or none--> option --the others' moves and chance--> beliefs

Equal beliefs are one node, so a game that can come round again still has an end.
"""

from typing import Any, NamedTuple

import numpy as np

from kernels.solving.graphs import (
    CHANCE,
    Graph,
    Numbers,
    UnsolvableError,
    are_distinct,
    cycles_of,
    worths_of,
)

_MOST_BELIEVED = 5_000_000  # positions, in all beliefs together
_GRAINS = 2**32  # Chances that agree to one part in this many are equal.


class Worth(NamedTuple):
    """The hero's payoff: its win share, or its points."""

    of_reply: float
    of_strategy: float


class _Rows(NamedTuple):
    """The positions of some beliefs or options."""

    owner: Numbers
    node: Numbers
    chance: Numbers


def best_reply(graph: Graph, hero: int) -> Worth:
    """What the hero gets by the best reply, and by the strategy whose chances the graph has."""
    if not are_distinct(graph.sights[graph.seats == hero]):
        graph = _beliefs(graph, hero)
    cycles, is_heros = cycles_of(graph), graph.seats == hero
    return Worth(*(float(worths_of(graph, cycles, signs)[0]) for signs in (is_heros, 0 * is_heros)))


def _beliefs(graph: Graph, hero: int) -> Graph:
    """The graph of the hero's beliefs, followed by their options."""
    beliefs = _Rows(np.zeros(1, int), np.zeros(1, int), np.ones(1))
    numbers, believed = {-1: 0}, 0  # by the hash of the belief
    layers: list[tuple[Numbers, ...]] = []
    while len(beliefs.node):
        believed += len(beliefs.node)
        if believed > _MOST_BELIEVED:
            raise UnsolvableError
        firsts = np.flatnonzero(_changes(beliefs.owner))
        payoffs = np.add.reduceat(beliefs.chance * graph.payoffs[beliefs.node], firsts)
        seats = graph.seats[beliefs.node[firsts]]
        options, owners, habits = _options(graph, beliefs, hero)
        beliefs, *edges = _observe(graph, options, numbers)
        layers.append((seats, payoffs, owners, habits, *edges))
    seats, payoffs, owners, habits, counts, targets, chances = map(
        np.concatenate, zip(*layers, strict=True)
    )
    counts = np.concatenate([[0], np.bincount(owners, minlength=len(seats)), counts])
    return Graph(
        np.concatenate([seats, np.full(len(owners), CHANCE, seats.dtype)]),
        graph.sights[:0],
        np.concatenate([payoffs, payoffs[owners]]),
        np.cumsum(counts, dtype=np.int32),
        np.concatenate([len(seats) + np.arange(len(owners)), targets], dtype=np.int32),
        np.concatenate([habits, chances]),
    )


def _options(graph: Graph, beliefs: _Rows, hero: int) -> tuple[_Rows, Numbers, Numbers]:
    """The positions that each option leads to, and its belief and chance under the strategy."""
    row, edge = graph.edges_of(beliefs.node)
    is_heros = graph.seats[beliefs.node[row]] == hero
    place = (edge - graph.first_edge[beliefs.node[row]]) * is_heros
    keys = beliefs.owner[row] << 32 | place
    _, example, option = np.unique(keys, return_index=True, return_inverse=True)
    habits = np.where(is_heros, graph.chances[edge], 1)[example]
    chance = beliefs.chance[row] * np.where(is_heros, 1, graph.chances[edge])
    moved = _Rows(option, graph.targets[edge], chance)

    waits = graph.seats[moved.node] == CHANCE
    thrown, edge = graph.edges_of(moved.node[waits])
    chance = chance[waits][thrown] * graph.chances[edge]
    outcomes = option[waits][thrown], graph.targets[edge], chance
    rows = (np.concatenate([one[~waits], more]) for one, more in zip(moved, outcomes, strict=True))
    return _Rows(*rows), keys[example] >> 32, habits


def _observe(graph: Graph, options: _Rows, numbers: dict[int, int]) -> tuple[_Rows, Any, Any, Any]:
    """Split each option's positions by what the hero sees there.

    Returns the new beliefs, each option's number of edges, and each edge's belief and chance.
    """
    order = np.lexsort((options.node, graph.sights[options.node], options.owner))
    option, node, chance = (column[order] for column in options)
    starts_edge = _changes(option) | _changes(graph.sights[node])
    distinct = np.flatnonzero(starts_edge | _changes(node))
    edge, firsts = np.cumsum(starts_edge)[distinct] - 1, np.flatnonzero(starts_edge[distinct])
    node, weight = node[distinct], np.add.reduceat(chance, distinct)
    edge_chance = np.add.reduceat(weight, firsts)
    weight /= edge_chance[edge]

    marks = node.astype(np.uint64) << 33 | (weight * _GRAINS + 0.5).astype(np.uint64)
    for _ in range(3):
        marks = (marks ^ marks >> 31) * np.uint64(0x9E3779B97F4A7C15)
    hashes = np.add.reduceat(marks, firsts)
    hashes, first_edge, belief = np.unique(hashes, return_index=True, return_inverse=True)
    known = len(numbers)
    found = np.array([numbers.setdefault(each, len(numbers)) for each in hashes.tolist()], int)
    target, is_new = found[belief], np.zeros(len(firsts), bool)
    is_new[first_edge[found >= known]] = True
    kept = np.flatnonzero(is_new[edge])
    kept = kept[np.argsort(target[edge[kept]], kind="stable")]
    beliefs = _Rows(target[edge[kept]], node[kept], weight[kept])
    return beliefs, np.bincount(option[starts_edge]), target, edge_chance


def _changes(values: Numbers) -> Numbers:
    """Where each run of equal values starts."""
    return np.concatenate([np.ones(min(len(values), 1), bool), values[1:] != values[:-1]])
