"""What a game declares so that its `master` can be trained. `kernels.learning` does the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.jit import Record, inline
from kernels.compiler.records import Weights


class Schedule(NamedTuple):
    """How a training runs from its first batch to its last."""

    batch: int  # games that are played with the same weights
    rate: float  # Adam's, which falls to 0
    first_entropy: float = 0.0  # the bonus for keeping choices mixed
    last_entropy: float = 0.0
    # Where playing costs far more than learning: how often to go over each batch again, with an
    # update for each shard. The recipe's `learn` must then leave its steps as they are.
    reviews: int = 0
    # For a learner that has a `pull`: its strength, and how far the magnet moves after each batch.
    pull: float = 0.0
    follow: float = 0.0


class Recipe(NamedTuple):
    """One way to learn from a game. A learning seat's decisions are steps, which give a gradient.

    decide(view, weights, stream, step) -> action
    learn(steps, shares, entropy, weights, gradient)        given each seat's payoff
    """

    step: np.dtype[np.void]
    decide: Callable[[Record, Record, Record, Record], int]
    learn: Callable[[Any, Any, float, Record, Record], None]


@inline
def no_pull(
    steps: Any, strength: float, magnet: Weights, weights: Weights, gradient: Weights
) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Learner:
    layout: str  # changes whenever stored weights stop meaning the same
    weights: np.dtype[np.void]  # a record of float32 arrays
    first_weights: Callable[[int], NDArray[np.float32]]  # from a seed
    recipe: Recipe
    fresh: Schedule  # from `first_weights`
    warm: Schedule  # from weights that already play well
    reply: Schedule  # the same, against an opponent
    # Called before the recipe's `learn`, to draw play to the magnet: a slow average of weights.
    pull: Callable[[Any, float, Record, Record, Record], None] = no_pull
    # Where each table has a learner of its own, such as a network of its size: (rules) -> that one
    at: Callable[[Record], "Learner"] | None = None

    @property
    def size(self) -> int:
        """The length of the weights as one flat array."""
        return self.weights.itemsize // np.dtype(np.float32).itemsize

    def can_hold(self, weights: NDArray[Any]) -> bool:
        """Whether these could be its weights. Where tables differ, its own size is the least."""
        return weights.ndim == 1 and (
            len(weights) >= self.size if self.at else len(weights) == self.size
        )
