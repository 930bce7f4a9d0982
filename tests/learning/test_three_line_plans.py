"""The Three-Line master imagines moves by short cuts, which must agree with the real rules."""

from dataclasses import replace

import numba
import numpy as np
from hypothesis import example, given, settings
from numba import types

from analyzer.engine.chunks import seat_for
from analyzer.engine.scheduler import Engine
from analyzer.studies.replay import replay
from kernels.compiler.intrinsics import local, overwrite
from kernels.compiler.jit import blank, compiled, uncached
from kernels.games.three_line.grid import CROSS
from kernels.games.three_line.players.features import AFTERSTATE, SKETCH, describe_afterstate
from kernels.games.three_line.players.networks import JUDGE, win_chances
from kernels.games.three_line.players.outlooks import SCAN, take_scan
from kernels.games.three_line.players.plans import describe_swap
from kernels.games.three_line.state import STATE, STAY, VIEW
from tests.support.driver import Table, setup_of
from tests.support.generators import seeds, setups

judge = uncached(win_chances)
_VIEW, _AFTERSTATE = numba.from_dtype(VIEW), numba.from_dtype(AFTERSTATE)
_CROWDED = {"diagonals": True, "columns": 8, "kinds": 25, "actions": 1}


@uncached
def describe_afresh(view, afterstate):
    scan, sketch = local(SCAN), local(SKETCH)
    take_scan(view.board, view.rules, scan)
    describe_afterstate(view, scan, sketch)
    overwrite(afterstate.position, sketch.afterstate.position)
    for seat in range(view.rules.players):
        overwrite(afterstate.seats[seat], sketch.afterstate.seats[seat])


def listed(afterstate, players):
    return [
        (each["rows"][: each["count"]].tolist(), each["values"][: each["count"]].tolist())
        for each in (afterstate["position"], *afterstate["seats"][:players])
    ]


def real_afterstate(table, target):
    state = np.frombuffer(bytearray(table.state.tobytes()), STATE).view(np.recarray)[0]
    table.steps.advance(state, STAY if target == table.view.mover else target)
    real = blank(AFTERSTATE)
    real.players, real.winners = table.setup.players, state.history.winners
    if not real.winners:
        describe_afresh(state.known, real)
    return real


def swaps(setup, seed):
    """The table at each swap of a game, the cells that the mover may go to, and where it went."""
    record = next(replay(setup, seed, range(1))).document()
    table = Table(setup, record["deal"])
    for move in record["moves"]:
        if move["phase"] == "swap":
            mover, *others = CROSS[table.view.mover].tolist()
            chosen = move["action"] if isinstance(move["action"], int) else mover
            yield table, [mover, *filter(table.is_legal, others)], chosen
        table.play(move["action"])


@settings(max_examples=25)
# Here a swap opens a gap for a Ditto that is also a gap of a kind which the swap left alone.
@example(setup=setup_of("three-line", 3, ["casual"], **_CROWDED), seed=39)
@given(setup=setups("three-line", ["novice", "expert"]), seed=seeds)
def test_an_imagined_swap_gives_the_position_that_playing_it_does(setup, seed):
    imagine = compiled(describe_swap, types.void(_VIEW, types.int64, _AFTERSTATE))
    for table, targets, _ in swaps(setup, seed):
        for target in targets:
            imagined, real = blank(AFTERSTATE), real_afterstate(table, target)
            imagine(table.view, target, imagined)
            assert imagined.winners == real.winners
            if not imagined.winners:
                assert listed(imagined, setup.players) == listed(real, setup.players)


@settings(max_examples=15)
@given(setup=setups("three-line", ["master"]), seed=seeds)
def test_the_master_makes_the_first_of_the_best_swaps(setup, seed):
    [setup] = Engine().teacher.with_masters([replace(setup, learn_games=0)])
    weights = seat_for(setup, setup.strategies[0]).parameters.view(JUDGE.weights)[0]
    for table, targets, chosen in swaps(setup, seed):
        seat, worths, chances = int(table.view.seat), [], np.zeros(setup.players)
        for target in targets:
            real = real_afterstate(table, target)
            judge(weights, real, chances)
            worths.append((real.winners == 1 << seat, chances[seat]))
        assert chosen == targets[worths.index(max(worths))]
