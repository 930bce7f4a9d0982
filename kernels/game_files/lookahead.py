"""The master of a game with no chance and nothing hidden: it rates the position that a move leaves.

It is Three-Line's critic of afterstates, with a payoff for each seat. It learns by Watkins's
Q(lambda), so the random moves of practice lead to new positions and teach nothing false:

    target of an afterstate = worth of the best move from it
                              + LAMBDA * the surprise at the next one, if about that move was made

The network is wider than the others, as it has to see for itself what a board's patterns are.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.intrinsics import local, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import Weights
from kernels.compiler.vectors import load, store, zeros
from kernels.core.learners import Recipe
from kernels.core.outcomes import open_history
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.core.streams import below, uniform
from kernels.game_files.listing import layout_of
from kernels.game_files.players import describe
from kernels.game_files.rules import make_move, open_state, payoff
from kernels.game_files.state import LEGAL, MADE, MOST_MOVES, SECRETS, STATE
from kernels.learning.actor_critic import pick
from kernels.learning.afterstates import afterstate_record, make_critic
from kernels.learning.features import begin
from kernels.learning.network import CHANCES, Network, exp, make_network, softmax

MOST_ROWS = 4096  # of inputs. A larger game would learn too slowly in this way.
_HIDDEN, _SUMMARY = 256, 32
_LAMBDA = 0.7
# A move that is worth this much less is made e times less often.
_HEAT_IN_PRACTICE, _HEAT_IN_PLAY = 0.03, 0.005
_SECOND_LOOKS = 3  # at most, in play
_STRAY_MOVES = 0.05  # in practice
_CERTAINTY = 0.2  # So much of a real win or loss is added to it, as any judgement may be wrong.
_MARK = 60_000  # The first weight, which tells these networks from those that rate moves.


def network_of(rows: int) -> Network:
    """The network of a table with so many rows of inputs, which come last."""
    network = make_network(max(rows, 64), _HIDDEN, _SUMMARY, MAX_PLAYERS)
    tables = {name: network.weights[name] for name in ("middle", "bias", "heads", "inputs")}
    return network._replace(weights=record(mark=(np.float32, 16), **tables))


def first_weights(rows: int, seed: int) -> NDArray[np.float32]:
    network = network_of(rows)
    weights = network.first_weights(seed)
    weights.view(network.weights)["middle"] /= 2  # It has four times the usual units.
    weights[0] = _MARK
    return weights


@inline
def looks_ahead(weights: Any) -> bool:
    """Whether these weights, as one row, are of this kind."""
    return weights[0] == _MARK


@inline
def _to_payoffs(afterstate: Record, answers: Any) -> None:
    """A share of a win is an answer's logistic function, and points are the answer itself."""
    for seat in range(afterstate.players):
        if not afterstate.for_points:
            odds = exp(-abs(answers[seat]))
            answers[seat] = (1 if answers[seat] > 0 else odds) / (1 + odds)


_NETWORK = network_of(0)
WEIGHTS, _ACTIVATIONS = _NETWORK.weights, _NETWORK.activations
_AFTERSTATE = afterstate_record(MOST_ROWS // 2, 1, for_points=np.bool_)
_summarise, _ZERO = _NETWORK.summarise, np.float32(0)
_expect, _learn_value = make_critic(_NETWORK, _to_payoffs)
_MOVES = record(worths=(np.float64, (MOST_MOVES, MAX_PLAYERS)), chances=(np.float64, MOST_MOVES))
_STEP = record(best=(np.float64, MAX_PLAYERS), is_best=np.bool_, afterstate=_AFTERSTATE)


@subroutine
def _try_move(view: Record, move: int, state: Record, afterstate: Record) -> None:
    """Make a move in another state, and describe what it leaves as the next mover sees that."""
    layout, cells, after = layout_of(view), record_at(view.table, SECRETS).cells, state.known
    for cell in range(layout.cells):
        state.secrets.cells[cell] = cells[cell]
    open_history(state.history, view.scores, view.rules.players)
    state.secrets._stream.state = 0  # for a throw so rare that no trial game met it
    afterstate.players, afterstate.for_points = view.rules.players, layout.for_points
    # Where the rules go wrong, the move stays in the running, so that playing it shows the fault.
    afterstate.winners = state.history.winners if make_move(state, move) else -1
    if not afterstate.winners:
        position = afterstate.position
        position.count = describe(after, False, position.rows, position.values)
        for seat in range(afterstate.players):
            onward = seat - after.seat + afterstate.players * (seat < after.seat)
            begin(afterstate.seats[seat], onward)


@inline
def _shifted(units: Any, weights: Weights, old: Record, new: Record) -> Any:
    """The hidden units for new features, from those for old ones. Both are in order of row."""
    old.rows[old.count] = new.rows[new.count] = MOST_ROWS
    at_old = at_new = 0
    while at_old < old.count or at_new < new.count:
        old_row, new_row = old.rows[np.uint64(at_old)], new.rows[np.uint64(at_new)]
        is_old, is_new = old_row <= new_row, new_row <= old_row
        change = new.values[np.uint64(at_new)] if is_new else _ZERO
        change -= old.values[np.uint64(at_old)] if is_old else _ZERO
        if change:
            units += load(weights.inputs[min(old_row, new_row)], _HIDDEN) * change
        at_old, at_new = at_old + is_old, at_new + is_new
    return units


@subroutine
def _look(view: Record, weights: Weights, worths: Any, ratings: Any) -> int:
    """Work out each move's worth to each seat, and its rating. Returns the place of the best."""
    state, activations, best = local(STATE), local(_ACTIVATIONS), 0
    open_state(view, state)
    # One move's position is much like another's, so the first layer only takes in the difference.
    afterstate, previous, units = local(_AFTERSTATE), local(_AFTERSTATE), zeros(_HIDDEN)
    previous.position.count = 0
    for place in range(view.legal.count):
        _try_move(view, view.legal.moves[place], state, afterstate)
        is_certain = afterstate.winners and not afterstate.for_points
        if afterstate.winners:
            for seat in range(afterstate.players):
                worths[place, seat] = payoff(state, seat) if afterstate.winners > 0 else 0.5
        else:
            units = _shifted(units, weights, previous.position, afterstate.position)
            store(activations.summary, _summarise(weights, 0, units, activations))
            _expect(weights, afterstate, activations, worths[place])
            afterstate, previous = previous, afterstate
        worth = worths[place, view.seat]
        ratings[place] = worth + (_CERTAINTY * (worth - 0.5) if is_certain else 0)
        best = place if ratings[place] > ratings[best] else best
    return best


@inline
def _soften(ratings: Any, count: int, heat: float) -> None:
    """Turn ratings into chances."""
    for place in range(count):
        ratings[place] /= heat
    softmax(ratings, count, ratings)


@subroutine
def judge_moves(view: Record, weights: Weights, ratings: Any) -> int:
    """Rate each legal move, and return the place of the best.

    The best so far is rated again by the best reply to it, a few times over, to catch a blunder.
    """
    state, afterstate, replies = local(STATE), local(_AFTERSTATE), local(_MOVES)
    best, is_checked = _look(view, weights, replies.worths, ratings), local(LEGAL).allowed
    is_checked[: view.legal.count] = False
    open_state(view, state)
    for _ in range(_SECOND_LOOKS):
        _try_move(view, view.legal.moves[best], state, afterstate)
        if is_checked[best] or afterstate.winners:
            break
        reply = _look(state.known, weights, replies.worths, replies.chances)
        ratings[best], is_checked[best] = replies.worths[reply, view.seat], True
        for place in range(view.legal.count):
            best = place if ratings[place] > ratings[best] else best
    return best


@inline
def rate_moves(view: Record, weights: Weights, chances: Any) -> None:
    """Fill in the chance that this network makes each of the legal moves."""
    top = chances[judge_moves(view, weights, chances)]
    # A game that is nearly decided leaves little between its moves.
    spread = 1 if layout_of(view).for_points else max(4 * top * (1 - top), 0.02)
    _soften(chances, view.legal.count, _HEAT_IN_PLAY * spread)


@subroutine
def _decide(view: Record, weights: Weights, stream: Record, step: Record) -> int:
    """Choose a move in practice. Half of the games open with one seat moving at random."""
    moves, state, luck = local(_MOVES), local(STATE), local(STREAM)
    secrets, count, worths = record_at(view.table, SECRETS), view.legal.count, moves.worths
    best = _look(view, weights, worths, moves.chances)
    _soften(moves.chances, count, _HEAT_IN_PRACTICE)
    luck.state = ~secrets.first_stream
    opening = below(luck, 2) * below(luck, layout_of(view).longest_opening + 1)
    strays = secrets.cells[MADE] < opening and below(luck, view.rules.players) == view.seat
    if strays or uniform(stream) < _STRAY_MOVES:
        chosen = below(stream, count)
    else:
        chosen = pick(moves.chances, count, stream)
    for seat in range(view.rules.players):
        step.best[seat] = worths[best, seat]
    step.is_best = worths[chosen, view.seat] > worths[best, view.seat] - _HEAT_IN_PRACTICE
    open_state(view, state)
    _try_move(view, view.legal.moves[chosen], state, step.afterstate)
    return view.legal.moves[chosen]


@inline
def _learn(steps: Any, payoffs: Any, entropy: float, weights: Weights, gradient: Weights) -> None:
    targets, surprises = local(CHANCES).by_seat, local(CHANCES).by_seat
    for seat in range(len(payoffs)):
        targets[seat], surprises[seat] = payoffs[seat], 0.0
    for index in range(len(steps) - 1, -1, -1):
        step = steps[index]
        if not step.afterstate.winners:
            _learn_value(step.afterstate, targets, surprises, weights, gradient)
        for seat in range(len(payoffs)):
            targets[seat] = step.best[seat] + _LAMBDA * step.is_best * surprises[seat]
            if not step.afterstate.for_points:
                targets[seat] = min(max(targets[seat], 0), 1)


RECIPE = Recipe(_STEP, _decide, _learn)
