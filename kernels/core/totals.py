"""Adds up the rows of an outcomes array, in one pass and without Python's lock."""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from kernels.compiler.jit import compiled

_ADDING = types.void(*[types.int64[:, ::1]] * 4)
_COUNTING = types.void(types.int64[::1], types.int64, types.int64[::1])


def _add_up(outcomes: Any, baseline: Any, pairs: Any, totals: Any) -> None:
    for index in range(len(pairs)):
        ours, theirs = outcomes[pairs[index, 0]], baseline[pairs[index, 1]]
        whole = squares = products = 0
        for game in range(len(ours)):
            whole += ours[game]
            squares += ours[game] * ours[game]
            products += ours[game] * theirs[game]
        totals[index, 0], totals[index, 1], totals[index, 2] = whole, squares, products


def _count(values: Any, lowest: int, counts: Any) -> None:
    for value in values:
        counts[np.uint64(value - lowest)] += 1


def compiled_totals() -> tuple[Any, Any]:
    return compiled(_add_up, _ADDING), compiled(_count, _COUNTING)


def count_values(values: NDArray[np.int64]) -> dict[int, int]:
    """How often each value comes up."""
    lowest = values.min()
    counts = np.zeros(values.max() - lowest + 1, np.int64)
    compiled_totals()[1](values.ravel(), lowest, counts)
    seen = np.flatnonzero(counts)
    return dict(zip((seen + lowest).tolist(), counts[seen].tolist(), strict=True))


def row_totals(
    outcomes: NDArray[np.int64], baseline: NDArray[np.int64], pairs: list[tuple[int, int]]
) -> list[list[int]]:
    """For each pair of a row and a baseline's row: the row's sum, squares, and their products."""
    assert outcomes.shape[1] == baseline.shape[1]
    totals = np.empty((len(pairs), 3), np.int64)
    compiled_totals()[0](*map(np.ascontiguousarray, (outcomes, baseline, pairs)), totals)
    return totals.tolist()
