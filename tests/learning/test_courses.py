"""A built-in game's lesson is its usual one, unless its start proves not to suit the rules."""

import pytest

from analyzer.games import load_game
from analyzer.inputs.shipped_masters import starting_network
from kernels.learning.training import begin, open_course, train
from tests.support.learning import duel_table, least_share, master, named

NAME, USUAL_GAMES = "unchibasami", 60_000


@pytest.mark.parametrize("suits", [True, False])
def test_it_goes_on_only_from_a_start_that_does_not_suit(suits):
    game, table = load_game(NAME), duel_table(NAME)
    start = starting_network(game).weights * (1 if suits else 0.25)
    course = open_course(game.kernel, table.rules, True, USUAL_GAMES)
    training = begin(game.kernel, table.rules, start, course, seed=0)
    train(game.kernel, training, [table])
    assert training.played in ([USUAL_GAMES] if suits else [2 * USUAL_GAMES, 4 * USUAL_GAMES])
    assert least_share(NAME, master(NAME, training.weights), named(NAME, "novice"), 1000) > 0.5
