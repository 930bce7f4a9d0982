"""`master`, its dial and `search_with`, under any rules."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer.engine.chunks import new_logs
from analyzer.games import GAMES, load_game
from analyzer.model.options import Options
from analyzer.studies.replay import replay
from kernels.compiler.jit import uncached
from kernels.core.loop import PlayerError
from kernels.core.records import MAX_PLAYERS, Row
from kernels.core.seats import Seat
from tests.games.test_every_strategy import RESHUFFLES
from tests.support.driver import Table, setup_of
from tests.support.generators import seeds, setups
from tests.support.learning import (
    duel,
    least_share,
    master,
    named,
    search_with,
    short_training,
    table_of,
    trained,
)

pytestmark = pytest.mark.parametrize("name", GAMES)


def line_up(name):
    """The first two are inside the searches. `casual` keeps notes, which a search may overrule."""
    best, casual = master(name, short_training(name)), named(name, "casual")
    halfway = master(name, short_training(name), level=50)
    return [best, casual, halfway, search_with(name, best, 4), search_with(name, casual, 30)]


@settings(max_examples=25)
@given(data=st.data(), seed=seeds)
def test_they_make_only_legal_moves(name, data, seed):
    """The loop raises PlayerError at any other."""
    setup, seats = data.draw(setups(name, ["casual", "random"])), line_up(name)
    table, kernel = table_of(setup.game, setup.rules), setup.game.kernel
    seated = [
        data.draw(st.sampled_from(seats))._replace(handicaps=handicaps)
        for handicaps in table.handicaps
    ]
    state = kernel.new_state(table.rules)
    kernel.play(state, seated, [range(setup.players)], seed, range(1), new_logs(setup, 1))
    assert state.history.winners


@settings(max_examples=25)
@given(data=st.data(), seed=seeds)
def test_learning_stays_finite_under_any_rules(name, data, seed):
    setup = data.draw(setups(name, ["casual", "random"]))
    weights = trained(name, [table_of(setup.game, setup.rules)], 3, seed=seed)
    assert np.isfinite(weights).all()


@settings(max_examples=40)
@given(data=st.data(), seed=seeds)
def test_they_make_the_same_choice_when_what_is_hidden_is_reshuffled(name, data, seed):
    setup = data.draw(setups(name, ["casual", "random"]))
    record, chance = next(replay(setup, seed, range(1))).document(), random.Random(seed)
    if not record["moves"]:
        return
    moves = record["moves"][: chance.randrange(len(record["moves"]))]
    table = Table(setup, record["deal"]).play(*(move["action"] for move in moves))
    other = RESHUFFLES[name](table, record["deal"], moves, chance)
    before, seats = table.view.tobytes(), line_up(name)
    for seat in seats:
        first, second = (
            seat.player(each.view, seat.config()[()], each.new_player_state(seed))
            for each in (table, other)
        )
        assert table.read(first) == other.read(second)
    assert table.view.tobytes() == before


def test_there_is_room_for_the_most_seats_of_any_game(name):
    setup = setup_of(name, 2)
    rules = replace(setup.rules, handicaps=(Options(),) * MAX_PLAYERS)
    table, kernel = table_of(setup.game, rules), setup.game.kernel
    seat = master(name, trained(name, [table], 16, short_training(name)))
    outcomes = kernel.play(
        kernel.new_state(table.rules), [seat], [[0] * MAX_PLAYERS], 0, range(150)
    )
    assert outcomes[Row.SEAT_WIN : Row.SEAT_SCORE].any(axis=1).all()


def test_damaged_weights_still_give_legal_moves(name):
    damaged = master(name, np.full(load_game(name).kernel.learner.size, np.nan))
    assert duel(name, damaged, damaged, 20).any()


def test_level_0_is_the_random_player(name):
    lowest, chance = master(name, short_training(name), level=0), named(name, "random")
    assert np.array_equal(duel(name, lowest, lowest, 50), duel(name, chance, chance, 50))


@pytest.mark.parametrize(("higher", "lower"), [(50, 0), (100, 50)])
def test_a_higher_level_wins(name, higher, lower):
    seats = (master(name, short_training(name), level) for level in (higher, lower))
    assert least_share(name, *seats, 600) > 0.5


def test_search_beats_the_player_in_its_play_outs(name):
    novice = named(name, "novice")
    assert least_share(name, search_with(name, novice, 200), novice, 200) > 0.5


def test_search_reports_an_illegal_move_in_a_play_out(name):
    kernel, chance = load_game(name).kernel, named(name, "random")
    honest = chance.player

    def cheat(view, config, player_state):
        return 99 if view.seat else honest(view, config, player_state)

    inner = Seat(uncached(cheat, kernel.player_signature), np.empty(0))
    with pytest.raises(PlayerError, match="play-outs"):
        duel(name, search_with(name, inner, 10), chance, 1)
