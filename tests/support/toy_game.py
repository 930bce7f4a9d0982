"""Climb: a game that has only the core, and two metrics of its own.

Each turn, take one sure step or the throw of a die, which shows 0 to 2. The highest climber after
some rounds wins.
"""

import numpy as np

from analyzer.model.game import Game
from analyzer.model.metrics import MetricDefinition, MetricSpec, rate_spec
from analyzer.model.options import Count
from analyzer.model.rules import Limits
from kernels.compiler.jit import blank, inline, record
from kernels.core.loop import GameKernel
from kernels.core.outcomes import close_step, leaders, open_history
from kernels.core.records import Capacity, Row, state_record
from kernels.core.streams import below

STEP, THROW = 0, 1
CAPACITY = Capacity(players=6, steps=30, actions=2, events=30)
RULES = record(players=np.int64, rounds=np.int64)
VIEW = record(rules=RULES, seat=np.int64, phase=np.int64, scores=(np.int64, CAPACITY.players))
SECRETS = record(throws=(np.int64, CAPACITY.steps))


@inline
def deal(state, stream):
    for turn in range(CAPACITY.steps):
        state.secrets.throws[turn] = below(stream, 3)


@inline
def start(state):
    view = state.known
    view.seat = 0
    for seat in range(CAPACITY.players):
        view.scores[seat] = 0
    open_history(state.history, view.scores, view.rules.players)


@inline
def is_legal(view, action):
    return STEP <= action <= THROW


@inline
def advance(state, action):
    view, history, players = state.known, state.history, state.known.rules.players
    view.scores[view.seat] += state.secrets.throws[history.steps] if action == THROW else 1
    view.seat = (view.seat + 1) % players
    close_step(history, view.scores, players)
    if history.steps == players * view.rules.rounds:
        history.winners = leaders(view.scores, players)


def random(view, config, player_state):
    return below(player_state.stream, 2)


def pack_rules(rules):
    packed = blank(RULES)
    packed.players, packed.rounds = rules.players, rules["rounds"]
    return packed


def limits(rules):
    turns = rules.players * rules["rounds"]
    return Limits(turns, 2, turns, turns, turns, 0, 2 * rules["rounds"])


def best_height(rules):
    return lambda outcomes: outcomes[Row.SEAT_SCORE : Row.SEAT_SCORE + rules.players].max(axis=0)


SUMMIT = MetricDefinition(
    "summit",
    "games that reach the summit",
    lambda rules, limits: rate_spec(
        lambda outcomes: best_height(rules)(outcomes) == limits.highest_score
    ),
)
BEST_HEIGHT = MetricDefinition(
    "height",
    "the best height",
    lambda rules, limits: MetricSpec(best_height(rules), 0, limits.highest_score),
    of="best",
    unit="score",
    rise="a higher climb",
    fall="a lower climb",
)
_KERNEL = GameKernel(
    state_record(VIEW, SECRETS, CAPACITY),
    CAPACITY,
    2,
    deal,
    start,
    is_legal,
    advance,
    {"random": random},
)
GAME = Game(
    name="climb",
    players=range(2, 7),
    options=[Count("rounds", 3, "Turns for each player.", 1, 20)],
    own_metrics=[SUMMIT, BEST_HEIGHT],
    load_kernel=lambda: _KERNEL,
    pack_rules=pack_rules,
    limits=limits,
)
