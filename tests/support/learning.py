"""Tiny seeded trainings, and games between seats, straight on the kernels."""

import functools

import numpy as np

from analyzer.engine.chunks import seat_for
from analyzer.games import load_game
from kernels.core.records import TOP_LEVEL, WHOLE_WIN, Row
from kernels.core.seats import Seat
from kernels.learning.training import Course, Table, begin, master_parameters, train
from tests.support.driver import setup_of

# Enough to play far better than at random.
SHORT_TRAINING = {"unchibasami": 60_000, "three-line": 640}


def table_of(game, rules, opponent=None):
    handicaps = [[own.get(each.name, 0) for each in game.handicaps] for own in rules.handicaps]
    return Table(game.pack_rules(rules), handicaps, opponent)


def duel_table(name, opponent=None):
    return table_of(load_game(name), setup_of(name, 2).rules, opponent)


def trained(name, tables, games, start=None, seed=0, pool=None):
    kernel = load_game(name).kernel
    training = begin(kernel, tables[0].rules, start, Course([games]), seed)
    train(kernel, training, tables, games, pool)
    return training.weights


@functools.cache
def short_training(name):
    return trained(name, [duel_table(name)], SHORT_TRAINING[name])


def master(name, weights, level=TOP_LEVEL):
    kernel = load_game(name).kernel
    return Seat(kernel.player("master"), master_parameters(kernel, None, weights), level=level)


def named(name, strategy):
    setup = setup_of(name, 2, [strategy])
    return seat_for(setup, setup.lineup[0])


def search_with(name, inner, budget):
    """The caller must keep `inner` alive."""
    return Seat(load_game(name).kernel.player("search_with"), inner.config(), budget)


def duel(name, first, second, games):
    setup = setup_of(name, 2)
    kernel = setup.game.kernel
    state = kernel.new_state(setup.packed_rules)
    return kernel.play(state, [first, second], [(0, 1), (1, 0)], 5, range(games))


def least_share(name, first, second, games):
    """The first seat's win share, less three standard errors."""
    shares = duel(name, first, second, games)[Row.STRATEGY_WIN] / WHOLE_WIN
    return shares.mean() - 3 * shares.std() / np.sqrt(games)
