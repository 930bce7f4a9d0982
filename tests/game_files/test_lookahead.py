"""With no chance and nothing hidden, a learned master rates the position that each move leaves."""

from dataclasses import replace

import numpy as np
import pytest

import analyzer
from analyzer.engine import teacher
from analyzer.engine.chunks import seat_for
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.model.options import Options
from analyzer.model.setup import Lesson
from analyzer.model.strategy import Network
from analyzer.studies.hints import Adviser
from analyzer.studies.play import scripted
from analyzer.studies.replay import prepare_for_replay, replay
from kernels.game_files import lookahead, players

pytestmark = pytest.mark.usefixtures("no_charts", "examples")


@pytest.fixture(autouse=True)
def _nothing_is_solved(monkeypatch):
    monkeypatch.setattr(teacher, "may_solve", lambda table: False)


def masters(game, games):
    setup = read_table(game, strategies="master", learn_games=games).setup()
    return prepare_for_replay(replace(setup, is_rough=True), Engine())


def test_a_short_lesson_leaves_little_to_exploit_and_is_stored(document):
    player = document("learn tic-tac-toe.py --games 60000 --out run")["player"]
    assert lookahead.looks_ahead(np.load(player)["weights"])
    assert analyzer.exploit("tic-tac-toe.py", strategy=player).document["gain"]["mean"] < 0.05


def test_a_game_with_chance_has_the_other_kind():
    with np.load(analyzer.learn("pig.py", set={"goal": 20}, games=10).document["player"]) as player:
        assert not lookahead.looks_ahead(player["weights"])


def test_it_keeps_all_its_weights_under_rules_that_add_chance(write):
    file = write("""
        DICE = option("dice", 0, 0, 1)
        class State:
            heap = number(0, 12)
        def play(s, move):
            s.heap += 1 + (roll(s, 2) - 1 if DICE else move)
            if s.heap > 9:
                win(s, s.turn)
            s.turn = 1 - s.turn
    """)
    lucky = masters(file, 10).varied(Options(dice=1))
    master = lucky.lineup[0]
    assert lookahead.looks_ahead(master.network.weights)
    assert np.array_equal(seat_for(lucky, master).parameters, master.network.weights)


def test_it_plays_for_points_and_its_hints_are_in_points(write):
    """Sowing costs a point, and makes each harvest worth one more. Four sowings give the most."""
    file = write("""
        PLAYERS, FOR_POINTS, LONGEST = 1, True, 9
        class State:
            sown = number(0, 9)
            grain = points(-9, 30)
        def play(s, move):
            s.sown += move
            s.grain[0] += -1 if move else s.sown
    """)
    setup = masters(file, 20_000)
    assert next(replay(setup, 0, range(1))).scores == [16]
    best, worse = Adviser(setup, Engine()).hints(scripted(setup, 0, 0, {0: [1] * 4 + [0] * 3}))
    assert (best.move, best.worth.mean) == ("a", pytest.approx(16, abs=1))
    assert (worse.move, worse.worth.mean) == ("b", pytest.approx(12, abs=1))


def test_a_network_of_the_released_kind_plays_and_learns_on_as_that():
    setup = masters("tic-tac-toe.py", 10)
    kind = players.network_of(int(setup.packed_rules.rows)).weights
    weights = np.zeros(1, kind)
    weights["bias"][0, 0], weights["heads"][0, :9, 0] = 1, 30 * np.arange(9)
    network = Network.of(weights.view(np.float32), setup.learned_for)
    stored = replace(setup, lineup=(replace(setup.lineup[0], network=network),) * 2)
    moves = [each.amount for each in next(replay(stored, 0, range(1))).events]
    assert moves == [8, 7, 6, 5, 4, 3, 2]
    [learned] = Engine().teacher.learn([Lesson("on", stored, 50, network, is_reply=True)])
    assert learned.weights.shape == network.weights.shape
    assert learned.digest != network.digest
