"""The Three-Line master's two networks: one judges afterstates, and one rates cells to flip."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.core.learners import EarlierLayout
from kernels.games.three_line.grid import CELLS
from kernels.games.three_line.players.features import AFTERSTATE, HEADS, INPUTS
from kernels.games.three_line.players.flip_features import CELL_ROWS, FLIP, FLIP_INPUTS
from kernels.learning.afterstates import make_judge
from kernels.learning.network import make_network

LAYOUT = "three-line-3"
JUDGE = make_judge(
    make_network(INPUTS.count, 64, 32, HEADS.count),
    make_network(FLIP_INPUTS.count, 32, 16, 1),
    AFTERSTATE,
    FLIP,
    CELLS,
)
win_chances, rate_draws = JUDGE.win_chances, JUDGE.rate_draws

# The layout of version 0.1.0 has a narrower value network, and lacks the last rows of each table.
_LAYOUT_2 = np.dtype(
    [
        ("value", make_network(1845, 32, 32, 70).weights),
        ("draw", make_network(182, 32, 16, 1).weights),
    ]
)
_CELL_ROWS_2 = 18


def _from_layout_2(weights: NDArray[Any]) -> NDArray[np.float32]:
    """The same networks, with a weight of 0 for each unit and each feature that they lack."""
    old, new = weights.astype(np.float32).view(_LAYOUT_2)[0], np.zeros(1, JUDGE.weights)
    for network in ("value", "draw"):
        for name in ("inputs", "middle", "bias", "heads"):
            table = old[network][name]
            if (network, name) == ("draw", "inputs"):
                # It begins with two runs of rows for a cell, and each has grown at its end.
                ends = np.repeat([_CELL_ROWS_2, 2 * _CELL_ROWS_2], CELL_ROWS - _CELL_ROWS_2)
                table = np.insert(table, ends, 0, axis=0)
            new[0][network][name][tuple(map(slice, table.shape))] = table
    return new.view(np.float32)


EARLIER_LAYOUTS = (EarlierLayout("three-line-2", _LAYOUT_2, _from_layout_2),)
