"""Taking the luck out of Three-Line's results must leave their mean as it is."""

import numpy as np
import pytest

from analyzer.engine.chunks import seat_for
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.studies.play import scripted
from analyzer.studies.replay import prepare_for_replay, replay
from kernels.core.events import MOVE
from kernels.games.three_line.state import BALL, STATE, Phase
from tools.three_line_luck import advance, flip, gain_in_game


@pytest.fixture(scope="module")
def table():
    setup = read_table("three-line", strategies=["random", "master"]).setup()
    return prepare_for_replay(setup, Engine())


def test_the_luck_of_a_flip_is_nothing_on_average(table):
    [game], master = replay(table, 0, range(1)), seat_for(table, table.lineup[1])
    state = scripted(table, 0, 0, {0: (), 1: ()}).state
    for event in [each for each in game.events if each.kind == MOVE]:
        if state.known.phase == Phase.FLIP and state.known.down_count < 60:
            break
        advance(state, event.amount)
    hidden, lucks = state.known.board.hidden, {}
    for kind in np.flatnonzero(hidden):
        copy = np.frombuffer(bytearray(state.tobytes()), STATE).view(np.recarray)[0]
        copy.secrets.kinds[0] = kind
        lucks[kind] = flip(copy, int(copy.known.down_cells[0]), master)
    assert BALL in lucks
    assert np.ptp(list(lucks.values())) > 1e-3
    assert sum(hidden[kind] * luck for kind, luck in lucks.items()) == pytest.approx(0, abs=1e-4)


def test_a_hopeless_player_loses_about_its_whole_share_from_either_seat(table):
    assert np.mean([gain_in_game(table, 0, number) for number in range(8)]) == pytest.approx(
        -0.5, abs=0.2
    )
