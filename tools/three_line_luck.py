"""Measures a Three-Line player's gain over its fair share, with most of the luck taken out.

The luck of a flip is the master's chance to win with the tile that turned up, less its chance over
all the hidden tiles. However well the master judges, that is 0 on average, so a game's result less
its luck has the same mean as the result. This is a control variate, as in White and Bowling's
MIVAT. The better the master judges, the less it varies.
"""

from collections.abc import Sequence
from statistics import mean

import numba
from numba import types
from scipy.stats import sem, t

from analyzer.engine.chunks import seat_for
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate
from analyzer.studies.play import scripted
from analyzer.studies.replay import replay
from kernels.compiler.records import GameState
from kernels.core.events import MOVE
from kernels.core.positions import choices_of, worths_of
from kernels.core.seats import Seat
from kernels.games.three_line.kernel import KERNEL
from kernels.games.three_line.state import Phase

_ADVANCE = types.void(numba.from_dtype(KERNEL.state), types.int64)


def advance(state: GameState, action: int) -> None:
    KERNEL.compiled(KERNEL.advance, _ADVANCE)(state, action)


def flip(state: GameState, cell: int, master: Seat) -> float:
    """Flip a cell, and return the luck of the seat that does so."""

    def chance_after(action: int) -> float:
        return worths_of(KERNEL, state, master, (), [action], 1, 0).item()

    expected = chance_after(cell)
    advance(state, cell)
    return chance_after(*choices_of(KERNEL, state.known, master, 1)) - expected


def gain_in_game(table: Setup, seed: int, number: int) -> float:
    """What the first of the line-up gains in one game, less its luck. The others are masters."""
    [game], master = replay(table, seed, range(number, number + 1)), table.lineup[-1]
    own, judge = table.seated(number).index(table.lineup[0]), seat_for(table, master)
    gain = (own in game.winners) / len(game.winners) - 1 / table.players
    state = scripted(table, seed, number, dict.fromkeys(range(table.players), ())).state
    for kind, seat, phase, action in game.events:
        if kind == MOVE and phase == Phase.FLIP:
            gain -= flip(state, action, judge) * (1 if seat == own else -1 / (table.players - 1))
        elif kind == MOVE:
            advance(state, action)
    return gain


def mean_gain(gains: Sequence[float]) -> Estimate:
    """The mean of some games' gains, with Student's interval."""
    bounds = t.interval(1 - ERROR_RATE, len(gains) - 1, mean(gains), sem(gains))
    return Estimate(mean(gains), *map(float, bounds))
