"""One batch of a game file's practice: whole games, turned into a gradient.

It is the actor-critic of `learning/actor_critic.py`, for games of any length and size, and with two
more terms:

- A pull towards the *magnet*, a slow average of the weights (magnetic mirror descent). It damps the
  circling of self-play, and unlike the bonus for entropy it is 0 once play has settled.
- A bonus for lasting long and for ending with rare values. It leads the way in a game that random
  play never wins.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from kernels.compiler.intrinsics import call_player, clear, count_bits, local, record_at
from kernels.compiler.jit import Record, inline, record, subroutine
from kernels.compiler.records import Weights
from kernels.compiler.vectors import load, store
from kernels.core.outcomes import every_seat
from kernels.core.records import MAX_PLAYERS, STREAM
from kernels.core.seats import PLAYER_STATE, SEAT_CONFIG
from kernels.core.streams import DEAL_LANE, FIRST_SEAT_LANE, below, open_stream
from kernels.game_files import rules
from kernels.game_files.listing import layout_of
from kernels.game_files.players import (
    ACTIVATIONS,
    NETWORK,
    VALUE,
    WEIGHTS,
    WIDTH,
    Features,
    describe,
    head_of,
    rating,
)
from kernels.game_files.state import CAPACITY, MOST_MOVES
from kernels.learning.actor_critic import pick
from kernels.learning.network import CHANCES, softmax
from kernels.learning.shards import FIRST_DEAL, aligned_zeros

_LAMBDA = 0.7  # how far a target looks past the next value, in a short game
_SHORT_GAME = 25  # steps of each seat
_CRITIC = 0.5  # the weight of the value's error, beside the moves' advantages
_PULLED_EVERY = 4  # Asking the magnet is dear, so it pulls at few decisions, and harder.

BATCH = record(
    seed=np.int64,
    first_game=np.int64,
    most_games=np.int64,
    least_steps=np.int64,
    weights=np.uint64,  # These three are addresses.
    magnet=np.uint64,
    gradient=np.uint64,
    opponent=SEAT_CONFIG,  # with the address 0 for self-play
    entropy=np.float64,
    pull=np.float64,
    length_bonus=np.float64,  # for each decision
    # What the batch came to. Steps are the decisions that are learned from.
    games=np.int64,
    decisions=np.int64,
    steps=np.int64,
    payoffs=np.float64,  # the sum over the games of the learners' mean, before any bonus
    squares=np.float64,
    is_contested=np.bool_,  # Two seats' payoffs differed.
)
# A step's features and options are stretches of the tape, which end where the next step's begin.
_STEP = record(
    activations=ACTIVATIONS,
    seat=np.int64,
    chosen=np.int64,  # among its options
    first_feature=np.int64,
    first_option=np.int64,
    padding=(np.int64, 4),  # to a whole cache line
)
_SEATS = record(by_seat=(PLAYER_STATE, MAX_PLAYERS))
_SLOPES = record(by_option=(np.float64, MOST_MOVES))
_forward, _backward = NETWORK.forward, NETWORK.backward


class Tape(NamedTuple):
    """The steps of one game, packed end to end so that a small game touches little memory."""

    steps: Any
    rows: Any  # by feature
    values: Any
    heads: Any  # by option, which is a legal move
    logits: Any
    chances: Any


class RowCounts(NamedTuple):
    """Numbers for each row of the network's inputs."""

    seen: Any  # its mean value at the batch's steps
    ended: Any  # and at the last step of each game
    bonus: Any  # what a game is paid for ending with it


def blank_tape(inputs: int, moves: int) -> Tape:
    """Room for the longest game at a table of this size."""
    steps = CAPACITY.events + 2
    features, options = steps * (2 * inputs + 2), steps * moves
    by_feature = np.empty(features, np.uint16), np.empty(features, np.float32)
    by_option = np.empty(options, np.int64), np.empty(options), np.empty(options)
    return Tape(aligned_zeros(steps * _STEP.itemsize // 4).view(_STEP), *by_feature, *by_option)


@inline
def _features(tape: Tape, index: int) -> Features:
    first, end = tape.steps[index].first_feature, tape.steps[index + 1].first_feature
    return Features(end - first, tape.rows[first:end], tape.values[first:end])


@inline
def _decide(view: Record, weights: Weights, stream: Record, tape: Tape, index: int) -> int:
    """Choose a move by the network, and write that on the tape as this step."""
    step, after, count = tape.steps[index], tape.steps[index + 1], view.legal.count
    first = step.first_feature
    after.first_feature = first + describe(view, False, tape.rows[first:], tape.values[first:])
    _forward(weights, _features(tape, index), step.activations)
    first = step.first_option
    heads, logits, chances = tape.heads[first:], tape.logits[first:], tape.chances[first:]
    for option in range(count):
        heads[option] = head_of(view.legal.moves[option])
        logits[option] = rating(weights, heads[option], step.activations)
    softmax(logits, count, chances)
    step.seat, step.chosen, after.first_option = (
        view.seat,
        pick(chances, count, stream),
        first + count,
    )
    return view.legal.moves[step.chosen]


@inline
def _blame(
    weights: Weights, head: int, slope: float, activations: Record, gradient: Weights
) -> Any:
    """Add an answer's slope to its head's gradient, and return its slopes for the summary."""
    row = gradient.heads[np.uint64(head)]
    store(row, load(row, WIDTH) + load(activations.summary, WIDTH) * slope)
    return load(weights.heads[np.uint64(head)], WIDTH) * slope


@subroutine
def _learn(batch: Record, tape: Tape, steps: int, targets: Any, seen: Any) -> None:
    """Add one game's gradient, going back from each seat's payoff in `targets`."""
    weights, magnet = record_at(batch.weights, WEIGHTS), record_at(batch.magnet, WEIGHTS)
    gradient, theirs = record_at(batch.gradient, WEIGHTS), local(ACTIVATIONS)
    costs, seats = local(_SLOPES).by_option, 0
    for index in range(steps):
        seats |= 1 << tape.steps[index].seat
    # Entropy and the pull are shared out among a seat's steps. But a step's advantage shrinks only
    # as the root of their number, so a long game needs more of both. Its moves also pay off later.
    share = count_bits(seats) / steps
    stretch = max(math.sqrt(1 / (share * _SHORT_GAME)), 1.0)
    per_step, gae_lambda = share * stretch, 1 - (1 - _LAMBDA) / stretch
    entropy, pull = batch.entropy * per_step, batch.pull * per_step * _PULLED_EVERY
    for index in range(steps - 1, -1, -1):
        step, features = tape.steps[index], _features(tape, index)
        first, activations = step.first_option, step.activations
        heads, logits, chances = tape.heads[first:], tape.logits[first:], tape.chances[first:]
        count, mean_cost = tape.steps[index + 1].first_option - first, 0.0
        is_pulled = (index + batch.games) % _PULLED_EVERY == 0
        if is_pulled:
            _forward(magnet, features, theirs)
        for option in range(count):
            costs[option] = entropy * logits[option]
            if is_pulled:
                costs[option] += pull * (logits[option] - rating(magnet, heads[option], theirs))
            mean_cost += chances[option] * costs[option]

        value = rating(weights, VALUE, activations)
        advantage = targets[step.seat] - value
        targets[step.seat] = value + gae_lambda * advantage
        slopes = _blame(weights, VALUE, _CRITIC * advantage, activations, gradient)
        for option in range(count):
            slope = advantage * ((option == step.chosen) - chances[option])
            slope -= chances[option] * (costs[option] - mean_cost)
            slopes += _blame(weights, heads[option], slope, activations, gradient)
        store(activations.summary_slopes, slopes)
        _backward(weights, features, activations, gradient)
        for place in range(features.count):
            seen[features.rows[place]] += features.values[place]


@inline
def _bonus(batch: Record, last: Features, decisions: int, counts: RowCounts) -> float:
    """What every seat is paid for a game's length, and for what its last step saw."""
    bonus = batch.length_bonus * decisions
    for place in range(last.count):
        counts.ended[last.rows[place]] += last.values[place]
        bonus += counts.bonus[last.rows[place]] * last.values[place]
    return bonus


def play_batch(state: Record, batch: Record, tape: Tape, counts: RowCounts) -> tuple[bool, int]:
    """Play and learn from whole games until the batch is full, for `checked_play`.

    Half of the games have an opening in which one seat moves at random, and from which nothing is
    learned. It leads to positions that good play avoids, and into which an attacker would steer.
    The layout allows none where it would teach false beliefs.
    """
    view, weights, opponent = state.known, record_at(batch.weights, WEIGHTS), batch.opponent
    players, dealer, seats = view.rules.players, local(STREAM), local(_SEATS).by_seat
    targets = local(CHANCES).by_seat
    batch.games = batch.decisions = batch.steps = 0
    batch.payoffs, batch.squares, batch.is_contested = 0.0, 0.0, False
    for row in range(len(counts.seen)):
        counts.seen[row] = counts.ended[row] = 0
    while batch.steps < batch.least_steps and batch.games < batch.most_games:
        number = state.events.game_number = batch.first_game + batch.games
        learners = 1 << number % players if opponent.address else every_seat(players)
        for seat in range(players):
            clear(seats[seat])
            open_stream(seats[seat].stream, batch.seed, FIRST_DEAL + number, FIRST_SEAT_LANE + seat)
        open_stream(dealer, batch.seed, FIRST_DEAL + number, DEAL_LANE)
        rules.deal(state, dealer)
        rules.start(state)
        luck = seats[0].stream
        opening = below(luck, 2) * below(luck, layout_of(view).longest_opening + 1)
        stray, decisions, steps = below(luck, players), 0, 0
        while not state.history.winners:
            decisions += 1
            if not learners >> view.seat & 1:
                move = call_player(opponent.address, view, opponent, seats[view.seat])
                if not rules.is_legal(view, move):
                    return False, move
            elif view.legal.count == 1 or (decisions <= opening and view.seat == stray):
                move = view.legal.moves[below(seats[view.seat].stream, view.legal.count)]
            else:
                move = _decide(view, weights, seats[view.seat].stream, tape, steps)
                steps += decisions > opening
            rules.advance(state, move)

        bonus = _bonus(batch, _features(tape, steps - 1), decisions, counts) if steps else 0.0
        for seat in range(players):
            payoff, share = rules.payoff(state, seat), (learners >> seat & 1) / count_bits(learners)
            batch.payoffs += share * payoff
            batch.squares += share * payoff * payoff
            targets[seat] = payoff + bonus
            batch.is_contested |= targets[seat] != targets[0]
        if steps:
            _learn(batch, tape, steps, targets, counts.seen)
        batch.games += 1
        batch.decisions += decisions
        batch.steps += steps
    for row in range(len(counts.seen)):
        counts.seen[row] /= max(batch.steps, 1)
        counts.ended[row] /= batch.games
    return True, batch.games
