"""That training improves play, and gives the same bits however it is run."""

import hashlib
import importlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from analyzer.games import GAMES, load_game
from kernels.compiler.jit import uncached
from kernels.core.loop import PlayerError
from kernels.core.seats import Seat
from kernels.learning.training import Course, Training, begin, master_parameters, train
from tests.support.learning import (
    SHORT_TRAINING,
    duel,
    duel_table,
    least_share,
    master,
    named,
    search_with,
    short_training,
    table_of,
    trained,
)

pytestmark = pytest.mark.parametrize("name", GAMES)

# A few batches, and part of another.
FEW_GAMES = {"unchibasami": 2100, "three-line": 70}
# The code's own, by layout. If the features move one, stored weights are stale: raise the layout.
DIGESTS = {"unchibasami-2": "c2f7f10d19cf77d5", "three-line-3": "1aa0a46da347bbe7"}


def practice(name):
    return importlib.import_module(f"analyzer.games.{name.replace('-', '_')}.practice")


def mixed_tables(name):
    game = load_game(name)
    tables = [table_of(game, practice(name).practice_rules(number)) for number in range(12)]
    return [*tables, duel_table(name, named(name, "casual"))]


def test_weights_and_games_are_the_same_on_every_machine(name):
    """To stand in for another processor, run it with NUMBA_CPU_NAME=generic."""
    weights = trained(name, mixed_tables(name), FEW_GAMES[name])
    best = master(name, weights)
    games = duel(name, search_with(name, best, 10), master(name, weights, level=70), 10)
    digest = hashlib.sha256(weights.tobytes() + games.tobytes()).hexdigest()[:16]
    assert digest == DIGESTS[load_game(name).kernel.learner.layout]


def test_the_weights_depend_on_the_seed_and_not_on_the_workers(name):
    tables, games, start = mixed_tables(name), FEW_GAMES[name], short_training(name)
    alone = trained(name, tables, games, start)
    with ThreadPoolExecutor(3) as pool:
        assert trained(name, tables, games, start, pool=pool).tobytes() == alone.tobytes()
    assert trained(name, tables, games, start, seed=1).tobytes() != alone.tobytes()


@pytest.mark.parametrize("warm", [False, True])
def test_a_saved_training_resumes_exactly(name, warm):
    kernel, tables, games = load_game(name).kernel, mixed_tables(name), FEW_GAMES[name]
    start = short_training(name) if warm else None
    training = begin(kernel, None, start, Course([games]), seed=0)
    train(kernel, training, tables, until=games // 3)
    assert games // 3 <= training.played < games
    np.savez("training.npz", **training.to_arrays())
    with np.load("training.npz", allow_pickle=False) as arrays:
        resumed = Training.from_arrays(arrays)
    train(kernel, resumed, tables, until=games)
    assert resumed.weights.tobytes() == trained(name, tables, games, start).tobytes()


def test_self_play_improves_on_the_first_weights(name):
    first = master(name, load_game(name).kernel.learner.first_weights(0))
    assert least_share(name, master(name, short_training(name)), first, 400) > 0.6


def test_a_reply_learns_to_beat_its_opponent(name):
    novice = named(name, "novice")
    reply = trained(name, [duel_table(name, novice)], SHORT_TRAINING[name])
    assert least_share(name, master(name, reply), novice, 400) > 0.55


def test_an_opponents_illegal_move_stops_the_training_where_it_was(name):
    kernel = load_game(name).kernel
    cheat = Seat(uncached(lambda view, config, notes: 99, kernel.player_signature), np.empty(0))
    training = begin(kernel, None, None, Course([100]), seed=0)
    before = training.weights.copy()
    with pytest.raises(PlayerError, match="returned 99") as fault:
        train(kernel, training, [duel_table(name, cheat)], until=100)
    assert (fault.value.state.events.game_number, fault.value.state.known.seat) == (0, 1)
    assert training.played == 0
    assert np.array_equal(training.weights, before)


def test_a_master_plays_from_weights_as_they_are_stored(name):
    kernel, weights = load_game(name).kernel, short_training(name)
    parameters = master_parameters(kernel, None, weights)
    assert np.array_equal(parameters, weights.astype(np.float16))
    assert not np.array_equal(parameters, weights)
    with pytest.raises(ValueError, match="weights"):
        master_parameters(kernel, None, weights[1:])


def test_practice_tables_are_playable_and_cover_every_option(name):
    game, module = load_game(name), practice(name)
    tables = [module.practice_rules(number) for number in range(module.PRACTICE_TABLES)]
    for rules in tables:
        limits, room = game.limits(rules), game.kernel.capacity
        assert limits.steps <= room.steps
        assert limits.events <= room.events
    assert {rules.players for rules in tables} == set(game.players)
    assert all(len({rules[each.name] for rules in tables}) > 1 for each in game.options)
    assert all(any(each.name in rules.handicaps[0] for rules in tables) for each in game.handicaps)
