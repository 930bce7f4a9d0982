"""The players of every game file: `random`, and a `master` whose inputs come from the layout."""

from dataclasses import replace
from typing import Any

from kernels.compiler.intrinsics import count_bits, local, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.core.learners import Learner, Schedule
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.core.streams import below
from kernels.game_files.listing import layout_of
from kernels.game_files.rules import look
from kernels.game_files.state import ASKED, MADE, MOST_INPUTS, MOST_MOVES, SECRETS, SIGHT
from kernels.learning.actor_critic import make_actor_critic, make_pull, moves_record
from kernels.learning.dial import make_master
from kernels.learning.features import add, features_record
from kernels.learning.network import Network, make_network

# The first inputs say which seat is asked, and whether in turn or for a sealed move.
SEAT_ROWS = 2 * MAX_PLAYERS
_WIDTH = 64
_VALUE = 256  # The moves' heads lie on both sides of the value's.


def _network(rows: int) -> Network:
    """The network of a table whose inputs end at this row.

    They come last, so that all tables share one compiled player, and each stores only its own rows.
    """
    network = make_network(rows, _WIDTH, _WIDTH, _VALUE + 1)
    tables = {name: network.weights[name] for name in ("middle", "bias", "heads", "inputs")}
    return network._replace(weights=record(**tables))


_NETWORK = _network(SEAT_ROWS)


def first_input_row(moves: int) -> int:
    """Where a table's inputs begin. Heads that the table of heads has no room for come first."""
    return max(moves - _VALUE, 0)


@inline
def head_of(move: int) -> int:
    """The row of the heads that rates this move."""
    return move + (move >= _VALUE)


@subroutine
def random(view: Record, config: Record, player_state: Record) -> int:
    return view.legal.moves[below(player_state.stream, view.legal.count)]


@inline
def _describe(view: Record, position: Record, moves: Record) -> None:
    """Turn what the seat sees into the network's features.

    A narrow range has a row for each value. A wide one blends the two nearest buckets.
    """
    layout, sight, seat = layout_of(view), local(SIGHT).cells, view.seat
    look(view, sight)
    position.count = 0
    add(position, layout.first_row + view.phase * MAX_PLAYERS + seat, 1.0)
    for index in range(layout.input_count):
        each = layout.inputs[index]
        value = sight[each.cell[seat]] - sight[each.less[seat]]
        if each.buckets:
            place = (value - each.low) * each.per_bucket
            bucket = min(int(place), each.buckets - 2)
            add(position, each.row + bucket, 1 - (place - bucket))
            add(position, each.row + bucket + 1, place - bucket)
        elif each.is_seat:
            onward = value - seat + view.rules.players * (value < seat)
            add(position, each.row + onward, value >= 0)
        else:
            add(position, each.row + value - each.low, value != each.usual)
    moves.count = view.legal.count
    for index in range(moves.count):
        moves.actions[index], moves.features[index].count = view.legal.moves[index], 0
        add(moves.features[index], head_of(view.legal.moves[index]), 1.0)


RECIPE = make_actor_critic(
    _NETWORK, features_record(2 * MOST_INPUTS + 1), moves_record(MOST_MOVES, 1), _describe, _VALUE
)
_decide, _learn, _pull = RECIPE.decide, RECIPE.learn, make_pull(_NETWORK)
_STEP = RECIPE.step
_IN_OPENING = -1  # in place of a step's choice


@inline
def choose(view: Record, weights: Record, stream: Record) -> int:
    """Pick a move as the network would.

    By a list of features, which leaves out the many inputs that have their usual value.
    """
    return _decide(view, weights, stream, local(_STEP))


@inline
def _decide_or_stray(view: Record, weights: Record, stream: Record, step: Record) -> int:
    """Choose a move in practice, by the network or at random.

    Half of all practice games have an opening in which one seat moves at random.

    Nothing is learned from the opening. It leads to positions that good play avoids, and into which
    an attacker would steer. The layout allows none where it would teach false beliefs.
    """
    secrets, chance = record_at(view.table, SECRETS), local(STREAM)
    chance.state = ~secrets.first_stream
    length = below(chance, 2) * below(chance, layout_of(view).longest_opening + 1)
    move = _decide(view, weights, stream, step)
    if secrets.cells[MADE] - secrets.cells[ASKED] >= length:
        return move
    step.chosen = _IN_OPENING
    strays = below(chance, view.rules.players) == view.seat
    return view.legal.moves[below(stream, view.legal.count)] if strays else move


@inline
def _opening(steps: Any) -> int:
    first = 0
    while first < len(steps) and steps[first].chosen == _IN_OPENING:
        first += 1
    return first


@inline
def _per_decision(steps: Any) -> float:
    """Scale a bonus to the length of the game.

    A bonus is paid at every decision, so in a long game it must be smaller.
    """
    seats = 0
    for index in range(len(steps)):
        seats |= 1 << steps[index].seat
    return count_bits(seats) / max(len(steps), 1)


@inline
def _learn_any_length(
    steps: Any, shares: Any, entropy: float, weights: Record, gradient: Record
) -> None:
    _learn(steps[_opening(steps) :], shares, entropy * _per_decision(steps), weights, gradient)


@inline
def _pull_any_length(
    steps: Any, strength: float, magnet: Record, weights: Record, gradient: Record
) -> None:
    _pull(steps[_opening(steps) :], strength * _per_decision(steps), magnet, weights, gradient)


def _learner_at(rules: Record) -> Learner:
    """The learner for one table, with a network of its size."""
    network = _network(int(rules.rows))
    learner = replace(LEARNER, weights=network.weights, first_weights=network.first_weights)
    if not rules.is_guessing:
        return learner
    return replace(learner, fresh=_kept_mixed(learner.fresh), warm=_kept_mixed(learner.warm))


def _kept_mixed(schedule: Schedule) -> Schedule:
    """With no hidden card to vary its play, a player is only as hard to read as it is mixed."""
    first = max(schedule.first_entropy, _GUESSING_ENTROPY)
    return schedule._replace(first_entropy=first, last_entropy=_GUESSING_ENTROPY)


_GUESSING_ENTROPY = 0.15
_FRESH = Schedule(256, rate=0.005, first_entropy=0.5, last_entropy=0.02, pull=0.3, follow=0.01)
LEARNER = Learner(
    layout="game-file-1",
    weights=_NETWORK.weights,
    first_weights=_NETWORK.first_weights,
    recipe=RECIPE._replace(decide=_decide_or_stray, learn=_learn_any_length),
    fresh=_FRESH,
    warm=_FRESH._replace(rate=0.002, first_entropy=0.05),
    reply=Schedule(256, rate=0.002, first_entropy=0.1, last_entropy=0.003),
    pull=_pull_any_length,
    at=_learner_at,
)

# Level N makes N in 100 of its choices as the master would.
master = make_master(
    "master_game_file", _NETWORK.weights, choose, random, [tenth / 10 for tenth in range(11)]
)
