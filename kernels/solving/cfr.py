"""An equilibrium of two rivals who do not see everything, by discounted CFR.

The tree is first folded into its sequence form. A set is all the nodes that a seat cannot tell
apart, and each of its moves is a sequence. Sequence 0 is to have made no move yet. The payoff is
then a sum over pairs of sequences, and an iteration visits only those pairs and the sets.
"""

from typing import Any, NamedTuple

import numpy as np

from kernels.compiler.jit import inline
from kernels.solving.graphs import OVER, Graph, Numbers, UnsolvableError, run

# What a best reply may gain, as a share of the payoffs' range. It grows with the work done so far.
_LEAST_GAIN, _MOST_GAIN = 1e-5, 5e-4
_MOST_VISITS = 500_000_000  # to pairs and sequences
_ITERATIONS = 250  # between two looks at the gain
# Iteration T plays at random with this chance over T, to learn the sets that good play avoids.
_TREMBLE = 0.1
_TINY = 1e-100  # A regret that went on halving would become a subnormal number, which is slow.


class _Form(NamedTuple):
    seats: Numbers  # of each set. A set comes after those that lead to it.
    parents: Numbers  # the sequence that leads to each set
    first_move: Numbers  # each set's first sequence
    pairs: Numbers  # the two seats' sequences at an end
    payoffs: Numbers  # the first seat's there, times the chance of the throws


def equilibrium(tree: Graph) -> tuple[Numbers, Numbers]:
    """One node of each set, and the chances of all those nodes' moves."""
    choices = np.flatnonzero(tree.seats >= 0)
    _, firsts, set_of = np.unique(tree.sights[choices], return_index=True, return_inverse=True)
    examples = choices[np.sort(firsts)]
    first_move = np.cumsum([1, *np.diff(tree.first_edge)[examples]])
    offsets = np.zeros(len(tree.seats), int)
    offsets[choices] = first_move[np.searchsorted(examples, choices[firsts])][set_of]
    latest, reach = np.zeros((len(tree.seats), 2), int), np.ones(len(tree.seats))
    pairs, weights = np.zeros((len(tree.targets), 2), int), np.zeros(len(tree.targets))
    run(_trace, tree, offsets, latest, reach, pairs, weights)
    ends, seats = tree.seats[tree.targets] == OVER, tree.seats[examples]
    keys, pair = np.unique(pairs[ends] @ [first_move[-1], 1], return_inverse=True)
    payoffs = np.bincount(pair, (weights * tree.payoffs[tree.targets])[ends])
    pairs = np.column_stack(np.divmod(keys, first_move[-1]))
    form = _Form(seats, latest[examples, seats], first_move, pairs, payoffs)

    regrets, sums, policy, plan, worths = np.zeros((5, first_move[-1]))
    most, span = (
        _MOST_VISITS // (len(pairs) + len(plan)),
        np.ptp(tree.payoffs[tree.seats == OVER]) or 1,
    )
    for done in range(0, most, _ITERATIONS):
        gain = run(_iterate, form, done, regrets, sums, policy, plan, worths)
        if gain <= span * max(_LEAST_GAIN, _MOST_GAIN * (done + _ITERATIONS) / most):
            return examples, policy[1:]
    raise UnsolvableError


def _trace(tree: Graph, offsets: Any, latest: Any, reach: Any, pairs: Any, weights: Any) -> None:
    """Find both seats' latest sequences and the chance of the throws, at each node and edge."""
    for node in range(len(tree.seats)):
        seat, first = tree.seats[node], tree.first_edge[node]
        for edge in range(first, tree.first_edge[node + 1]):
            target = tree.targets[edge]
            weights[edge] = reach[target] = reach[node] * (tree.chances[edge] if seat < 0 else 1.0)
            for each in range(2):
                sequence = offsets[node] + edge - first if each == seat else latest[node, each]
                pairs[edge, each] = latest[target, each] = sequence


@inline
def _follow(form: _Form, seat: int, scores: Any, tremble: float, policy: Any, plan: Any) -> None:
    """Give each move a chance by its positive score, and each sequence the product of those."""
    plan[0] = 1.0
    for each in range(len(form.seats)):
        if form.seats[each] == seat:
            first, last, total = form.first_move[each], form.first_move[each + 1], 0.0
            for move in range(first, last):
                total += max(scores[move], 0.0)
            scale = (1 - tremble) / total if total else 0.0
            floor = (tremble if total else 1.0) / (last - first)
            for move in range(first, last):
                policy[move] = max(scores[move], 0.0) * scale + floor
                plan[move] = plan[form.parents[each]] * policy[move]


@inline
def _pay(form: _Form, seat: int, plan: Any, worths: Any) -> None:
    """What each of this seat's sequences gets from the ends, against the other's plan."""
    worths[:] = 0.0
    for pair in range(len(form.pairs)):
        payoff = (1 - 2 * seat) * form.payoffs[pair]
        worths[form.pairs[pair, seat]] += payoff * plan[form.pairs[pair, 1 - seat]]


def _iterate(
    form: _Form, done: int, regrets: Any, sums: Any, policy: Any, plan: Any, worths: Any
) -> float:
    """Go on with DCFR(1.5, 0, 2). Leaves the average policy, and returns a best reply's gain."""
    for seat in range(2):
        _follow(form, seat, regrets, _TREMBLE / (done + 1), policy, plan)
    for turn in range(2 * done, 2 * (done + _ITERATIONS)):
        seat, count = turn % 2, turn // 2 + 1.0
        kept = 1 - 1 / (count * np.sqrt(count) + 1)
        _pay(form, seat, plan, worths)
        for each in range(len(form.seats) - 1, -1, -1):
            if form.seats[each] == seat:
                first, last, mean = form.first_move[each], form.first_move[each + 1], 0.0
                for move in range(first, last):
                    mean += policy[move] * worths[move]
                for move in range(first, last):
                    regret = regrets[move] + worths[move] - mean
                    regrets[move] = regret * (kept if regret > 0 else 0.5 * (regret < -_TINY))
                    sums[move] += count * count * plan[move]
                worths[form.parents[each]] += mean
        _follow(form, seat, regrets, _TREMBLE / count, policy, plan)
    gain = 0.0
    for seat in range(2):
        _follow(form, 1 - seat, sums, 0.0, policy, plan)
        _pay(form, seat, plan, worths)
        for each in range(len(form.seats) - 1, -1, -1):
            if form.seats[each] == seat:
                best = -np.inf
                for move in range(form.first_move[each], form.first_move[each + 1]):
                    best = max(best, worths[move])
                worths[form.parents[each]] += best
        gain += worths[0] / 2
    return gain
