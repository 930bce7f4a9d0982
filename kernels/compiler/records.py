"""The memory that Python shares with compiled code. Laying it out needs no compiler."""

from typing import Any, TypeAlias

import numpy as np

# One element of a structured array. Compiled code receives it as a pointer.
Record: TypeAlias = Any
GameState: TypeAlias = Record  # a whole game, secrets included
SeatView: TypeAlias = Record  # the part of a state that the seat to move may see
Weights: TypeAlias = Record  # a network's weights, or an expert's

# A set of `bitsets.py`.
WORDS, WORD_BITS = 4, 64
BIT_COUNT = WORDS * WORD_BITS


def record(**fields: Any) -> np.dtype[np.void]:
    """A record type, laid out like a C struct."""
    return np.dtype(list(fields.items()), align=True)


def blank(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record, for Python callers."""
    return np.zeros(1, dtype).view(np.recarray)[0]
