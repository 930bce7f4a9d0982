"""What a game declares so that its `master` can be trained. `kernels.learning` does the rest."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from kernels.compiler.jit import Record


class Schedule(NamedTuple):
    """How each stage of a training runs, from its first batch to its last."""

    batch: int  # games that are played with the same weights, or a game file's decisions
    rate: float  # Adam's, which falls to 0
    first_entropy: float = 0.0  # the bonus for keeping choices mixed
    last_entropy: float = 0.0
    # Where playing costs far more than learning: how often to go over each batch again, with an
    # update for each shard. The recipe's `learn` must then leave its steps as they are.
    reviews: int = 0
    shards: int = 8  # that a batch is cut into, and so the most threads that it can use
    # An open-ended course, in usual lessons: where its stages end, and where it may first stop.
    stages: tuple[float, ...] = (1, 2, 4)
    least: float = 1
    cooling: float = 1.0  # each stage's first entropy, as a share of the one before
    # Its first stage only polishes a start that suits the rules, and is then the whole lesson. A
    # large gain shows that the start did not, and the later stages follow the fresh schedule.
    polishes: bool = False


class Recipe(NamedTuple):
    """One way to learn from a game. A learning seat's decisions are steps, which give a gradient.

    decide(view, weights, stream, step) -> action
    learn(steps, shares, entropy, weights, gradient)        given each seat's payoff
    """

    step: np.dtype[np.void]
    decide: Callable[[Record, Record, Record, Record], int]
    learn: Callable[[Any, Any, float, Record, Record], None]


class Trainer(Protocol):
    """Takes a training on, batch by batch. It is made of (kernel, training, tables, schedule)."""

    def learn_batch(
        self, most_games: int, rate: float, entropy: float, pool: Executor | None
    ) -> None:
        """Play a batch, and bring the training's weights and counts up to date."""


def _weight_count(weights: np.dtype[np.void]) -> int:
    return weights.itemsize // np.dtype(np.float32).itemsize


class EarlierLayout(NamedTuple):
    """How a released version stored a player. Its size differs from every other layout's."""

    name: str
    weights: np.dtype[np.void]
    upgrade: Callable[[NDArray[Any]], NDArray[np.float32]]  # to weights that play the same

    def holds(self, weights: NDArray[Any]) -> bool:
        return weights.shape == (_weight_count(self.weights),)


@dataclass(frozen=True, eq=False)
class Learner:
    layout: str  # changes whenever stored weights stop meaning the same
    weights: np.dtype[np.void]  # a record of float32 arrays
    first_weights: Callable[[int], NDArray[np.float32]]  # from a seed
    recipe: Recipe | Callable[..., Trainer]
    fresh: Schedule  # from `first_weights`
    warm: Schedule  # from weights that already play well
    reply: Schedule  # the same, against an opponent
    # Where games may grow much longer or shorter as play improves, a course counts decisions.
    game_length: float = 0.0  # It is then this many for each game of the usual lesson.
    per_point: float = 0.0  # in wins, where the game is played for points
    # Where each table has a learner of its own, such as a network of its size:
    # (rules, weights that it must suit or None) -> that one
    at: Callable[[Record, Any], "Learner"] | None = None
    earlier_layouts: Sequence[EarlierLayout] = ()

    @property
    def size(self) -> int:
        """The length of the weights as one flat array."""
        return _weight_count(self.weights)

    def layout_of(self, weights: NDArray[Any]) -> str:
        """The name of the layout that these weights are in, to judge by their number."""
        return next((old.name for old in self.earlier_layouts if old.holds(weights)), self.layout)

    def upgraded(self, weights: NDArray[Any]) -> NDArray[Any]:
        """The weights in today's layout."""
        upgrades = (old.upgrade(weights) for old in self.earlier_layouts if old.holds(weights))
        return next(upgrades, weights)

    def can_hold(self, weights: NDArray[Any]) -> bool:
        """Whether these could be its weights. Where tables differ, its own size is the least."""
        return weights.ndim == 1 and (
            len(weights) >= self.size if self.at else len(weights) == self.size
        )
