"""What a game declares so that its `master` can be trained. `kernels.learning` does the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.jit import Record


class Schedule(NamedTuple):
    """How a training runs from its first batch to its last."""

    batch: int  # games that are played with the same weights
    rate: float  # Adam's, which falls to 0
    first_entropy: float = 0.0  # the bonus for keeping choices mixed
    last_entropy: float = 0.0
    # Where playing costs far more than learning: how often to go over each batch again, with an
    # update for each shard. The recipe's `learn` must then leave its steps as they are.
    reviews: int = 0


class Recipe(NamedTuple):
    """One way to learn from a game. A learning seat's decisions are steps, which give a gradient.

    decide(view, weights, stream, step) -> action
    learn(steps, shares, entropy, weights, gradient)        given each seat's win share
    """

    step: np.dtype[np.void]
    decide: Callable[[Record, Record, Record, Record], int]
    learn: Callable[[Any, Any, float, Record, Record], None]


@dataclass(frozen=True, eq=False)
class Learner:
    layout: str  # changes whenever stored weights stop meaning the same
    weights: np.dtype[np.void]  # a record of float32 arrays
    first_weights: Callable[[int], NDArray[np.float32]]  # from a seed
    recipe: Recipe
    fresh: Schedule  # from `first_weights`
    warm: Schedule  # from weights that already play well
    reply: Schedule  # the same, against an opponent

    @property
    def size(self) -> int:
        """The length of the weights as one flat array."""
        return self.weights.itemsize // np.dtype(np.float32).itemsize
