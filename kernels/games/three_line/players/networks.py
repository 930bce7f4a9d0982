"""The Three-Line master's two networks: one judges afterstates, and one rates cells to flip."""

from kernels.games.three_line.grid import CELLS
from kernels.games.three_line.players import features
from kernels.learning.afterstates import make_judge
from kernels.learning.network import make_network

JUDGE = make_judge(
    make_network(features.INPUTS.count, 32, 32, features.HEADS.count),
    make_network(features.FLIP_INPUTS.count, 32, 16, 1),
    features.AFTERSTATE,
    features.FLIP,
    CELLS,
)
win_chances, rate_draws = JUDGE.win_chances, JUDGE.rate_draws
