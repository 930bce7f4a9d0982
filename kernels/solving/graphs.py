"""A game as a graph, and what its nodes are worth.

    a seat's node --each legal move--> a position, or a node of chance --each outcome--> a position

Worths are worked back from the ends. Nodes that can come round to each other are swept together
until they settle, which is value iteration.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.jit import compiled_for

Numbers = NDArray[Any]
CHANCE, OVER = -1, -2  # in place of a seat

_SETTLED = 1e-12  # of the largest payoff, like the next
_EQUAL = 1e-10
# Each move shrinks a gain or a loss by this hair. So a winner makes progress, and a loser resists.
_DISCOUNT = 1 - 1e-8
_MOST_SWEEPS, _MOST_VISITS = 5000, 2_000_000_000  # of one cycle, and to all edges


class UnsolvableError(Exception):
    """The game is too large to solve, or is not of a kind that has a solution."""


class Graph(NamedTuple):
    """Node 0 is the start. Node K's edges run from `first_edge[K]` to `first_edge[K + 1]`."""

    seats: Numbers  # who chooses at each node
    sights: Numbers  # a hash of what a seat knows there
    payoffs: Numbers  # one seat's, if the game ends or is cut off there
    first_edge: Numbers
    targets: Numbers
    chances: Numbers  # of an outcome, or that some strategy makes the move

    def edges_of(self, nodes: Numbers) -> tuple[Numbers, Numbers]:
        """Every edge of these nodes, after the index in `nodes` of the one that it leaves."""
        counts = self.first_edge[nodes + 1] - self.first_edge[nodes]
        owners = np.repeat(np.arange(len(nodes), dtype=np.int32), counts)
        shifts = self.first_edge[nodes + 1] - np.cumsum(counts, dtype=np.int32)
        return owners, np.arange(len(owners), dtype=np.int32) + shifts[owners]


KINDS = np.int8, np.uint64, np.float64, np.int32, np.int32, np.float64  # of those arrays


def run(kernel: Any, *arguments: Any) -> Any:
    """Call a kernel, compiled for the types of these arguments."""
    return compiled_for(kernel, *arguments)(*arguments)


def are_distinct(keys: Numbers) -> bool:
    return bool(np.diff(np.sort(keys)).all())


def cycles_of(graph: Graph) -> Numbers:
    """Number the strongly connected components, so that no edge leads to a higher number."""
    from scipy.sparse import csgraph, csr_array

    shape = len(graph.seats), len(graph.seats)
    links = csr_array((graph.chances, graph.targets, graph.first_edge), shape, copy=True)
    links.sum_duplicates()
    return csgraph.connected_components(links, connection="strong")[1]


def worths_of(graph: Graph, cycles: Numbers, signs: Numbers, discount: float = 1.0) -> Numbers:
    """What each node is worth, starting from its payoff.

    A node of sign 1 takes its highest edge, one of -1 its lowest, and one of 0 goes by the chances.
    """
    order, worths = np.argsort(cycles, kind="stable"), graph.payoffs.copy()
    bounds = np.concatenate([[0], np.cumsum(np.bincount(cycles))])
    settled = _SETTLED * np.abs(worths).max()
    if not run(_settle, graph, order, bounds, signs.astype(np.int8), discount, settled, worths):
        raise UnsolvableError
    return worths


def best_moves(graph: Graph, sides: Numbers, draw: float) -> Numbers:
    """Whether each edge is one of the best from its node, where nothing is hidden.

    `sides` has each seat's sign, and `draw` is the payoff at which neither side is in a hurry.
    """
    graph = graph._replace(payoffs=graph.payoffs - draw)
    cycles, signs = cycles_of(graph), sides[graph.seats.clip(0)] * (graph.seats >= 0)
    equal = _EQUAL * np.abs(graph.payoffs).max()
    endless_is_drawn = graph._replace(payoffs=graph.payoffs * (graph.seats == OVER))
    worths = worths_of(endless_is_drawn, cycles, signs, _DISCOUNT)
    if graph.payoffs[graph.seats >= 0].any():
        # If it pays to stall until the cut-off, the best move depends on a count that nobody sees.
        with_cut_offs = worths_of(graph, cycles, signs, _DISCOUNT)
        if np.abs(with_cut_offs - worths).max() > 1000 * equal:
            raise UnsolvableError
    counts = np.diff(graph.first_edge)
    shortfalls = worths[graph.targets]
    shortfalls -= np.repeat(worths / _DISCOUNT, counts)
    return np.abs(shortfalls, out=shortfalls) <= equal


def _settle(
    graph: Graph, order: Any, bounds: Any, signs: Any, discount: float, settled: float, worths: Any
) -> bool:
    """Sweep each component in turn until its worths stop changing. False if they do not."""
    visits = 0
    for cycle in range(len(bounds) - 1):
        change, sweeps = np.inf, 0
        while change > settled:
            change, sweeps = 0.0, sweeps + 1
            for place in range(bounds[cycle + 1] - 1, bounds[cycle] - 1, -1):
                node = order[place]
                first, last = graph.first_edge[node], graph.first_edge[node + 1]
                sign, best, mean = signs[node], -np.inf, 0.0
                for edge in range(first, last):
                    worth = worths[graph.targets[edge]]
                    best, mean = max(best, sign * worth), mean + graph.chances[edge] * worth
                if last > first:
                    worth = sign * best * discount if sign else mean
                    change, worths[node] = max(change, abs(worth - worths[node])), worth
                visits += last - first
            if sweeps > _MOST_SWEEPS or visits > _MOST_VISITS:
                return False
    return True
