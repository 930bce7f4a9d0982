"""The Three-Line master imagines moves by short cuts, which must agree with the real rules."""

import numba
import numpy as np
from hypothesis import given, settings
from numba import types

from analyzer.studies.replay import replay
from kernels.compiler.intrinsics import local
from kernels.compiler.jit import blank, compiled, uncached
from kernels.games.three_line.players.features import AFTERSTATE, describe_afterstate
from kernels.games.three_line.players.outlooks import SCAN, take_scan
from kernels.games.three_line.players.plans import describe_swap
from kernels.games.three_line.rules import advance
from kernels.games.three_line.state import STATE, STAY, VIEW
from tests.support.driver import Table
from tests.support.generators import seeds, setups

_VIEW, _AFTERSTATE = numba.from_dtype(VIEW), numba.from_dtype(AFTERSTATE)


@uncached
def describe_afresh(view, afterstate):
    scan = local(SCAN)
    take_scan(view.board, view.rules, scan)
    describe_afterstate(view, scan, afterstate)


def listed(afterstate, players):
    return [
        (each["rows"][: each["count"]].tolist(), each["values"][: each["count"]].tolist())
        for each in (afterstate["position"], *afterstate["seats"][:players])
    ]


def check_every_swap(table):
    imagine = compiled(describe_swap, types.void(_VIEW, types.int64, _AFTERSTATE))
    play = compiled(advance, types.void(numba.from_dtype(STATE), types.int64))
    for action in filter(table.is_legal, range(STAY + 1)):
        imagined, real = blank(AFTERSTATE), blank(AFTERSTATE)
        imagine(table.view, table.view.mover if action == STAY else action, imagined)
        state = np.frombuffer(bytearray(table.state.tobytes()), STATE).view(np.recarray)[0]
        play(state, action)
        assert imagined.winners == state.history.winners
        if not imagined.winners:
            describe_afresh(state.known, real)
            assert listed(imagined, table.setup.players) == listed(real, table.setup.players)


@settings(max_examples=25)
@given(setup=setups("three-line", ["novice", "expert"]), seed=seeds)
def test_an_imagined_swap_gives_the_position_that_playing_it_does(setup, seed):
    record = next(replay(setup, seed, range(1))).document()
    table = Table(setup, record["deal"])
    for move in record["moves"]:
        if move["phase"] == "swap":
            check_every_swap(table)
        table.play(move["action"])
