"""What the loop counts in each game on request, for the figures of roles, tallies, moves and hands.

A kernel that is counted keeps its state in numbered cells. The loop copies some of them at a game's
first decision and at its end. It knows nothing of what they mean.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.jit import inline

LEGAL, CHOSEN = 0, 1


class Counts(NamedTuple):
    """Room for the counts of some games. A part that is not wanted has no columns."""

    opening_cells: NDArray[np.int64]
    openings: NDArray[np.int64]  # their values, by game
    ending_cells: NDArray[np.int64]
    endings: NDArray[np.int64]
    moves: NDArray[np.int16]  # by game, seat, LEGAL or CHOSEN, and move

    @classmethod
    def blank(
        cls,
        games: int,
        players: int,
        opening_cells: Any = (),
        ending_cells: Any = (),
        moves: int = 0,
    ) -> "Counts":
        return cls(
            np.array(opening_cells, np.int64),
            np.zeros((games, len(opening_cells)), np.int64),
            np.array(ending_cells, np.int64),
            np.zeros((games, len(ending_cells)), np.int64),
            np.zeros((games, players, 2, moves), np.int16),
        )


def make_counters(cell: Any, is_legal: Any) -> tuple[Any, Any]:
    """Make the functions that copy some cells, and that count a seat's choice of a move."""
    cell = cell or inline(lambda state, number: 0)

    @inline
    def copy_cells(state: Any, wanted: Any, values: Any, game: int) -> None:
        for place in range(len(wanted)):
            values[game, place] = cell(state, wanted[place])

    @inline
    def count_choice(view: Any, action: int, moves: Any) -> None:
        for move in range(moves.shape[1]):
            moves[LEGAL, move] += is_legal(view, move)
        moves[CHOSEN, action] += 1

    return copy_cells, count_choice
