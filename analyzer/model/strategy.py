"""A strategy: a compiled player, its weights, and how its seat is set up."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
from immutabledict import immutabledict
from numpy.typing import NDArray

from analyzer.model.trust import Check
from kernels.core.records import TOP_LEVEL

MOST_BUDGET = 1_000_000
NOVICE, CASUAL, EXPERT, MASTER = "novice", "casual", "expert", "master"
SOLVED, BY_SIGHT, BY_MEMORY = "solved", "by sight", "by memory"


@dataclass(frozen=True)
class Network:
    """What a learned player knows. Two are equal if their weights are.

    A table's first master brings its `others` along, which take turns with it.
    """

    digest: str
    weights: NDArray[np.float16] = field(compare=False, repr=False)
    # A Setup's `learned_for`, and the number of `games` in the last lesson.
    learned_for: Mapping[str, Any] = field(compare=False, repr=False)
    others: tuple["Network", ...] = ()
    check: Check | None = field(default=None, compare=False, repr=False)  # of a table's masters

    @classmethod
    def of(cls, weights: NDArray[Any], learned_for: Mapping[str, Any]) -> "Network":
        """Make a Network of these weights, rounded as they are stored."""
        rounded = weights if learned_for.get(SOLVED) else weights.astype("<f2")
        return cls(hashlib.sha256(rounded.tobytes()).hexdigest()[:32], rounded, learned_for)

    def alone(self, turn: int) -> "Network":
        """The one of a table's masters that has this turn, as a player like any other."""
        masters = self, *self.others
        return replace(masters[turn % len(masters)], others=(), check=None)

    @property
    def is_solved(self) -> bool:
        """Whether its `weights` are no network's, but a solution's table of moves."""
        return bool(self.learned_for.get(SOLVED))

    @property
    def remembers(self) -> bool:
        """Whether it is a solution that plays by all that a seat has seen."""
        return self.learned_for.get(SOLVED) == BY_MEMORY


@dataclass(frozen=True)
class Code:
    """A user's function, as it was when it was read. One given in Python has no path or source."""

    path: str
    function: str
    source: str = field(repr=False)
    fingerprint: str  # of all that the source does not show, such as values read from a file
    copy: Any = field(repr=False, compare=False)  # None for a game file's own, which each table has
    words: frozenset[str] = field(repr=False, compare=False)  # that it or its helpers use

    def __str__(self) -> str:
        return f"{self.path}:{self.function}" if self.path else self.function


class Handicap(NamedTuple):
    strategy: str  # by name
    key: str
    value: int


@dataclass(frozen=True)
class Strategy:
    """A way to play. `name` heads its results, and `typed` is what --strategy takes, if any."""

    name: str
    player: str | Code
    description: str = field(compare=False)
    weights: immutabledict[str, float] = immutabledict()
    typed: str = field(default="", compare=False)
    handicap: immutabledict[str, int] = immutabledict()
    budget: int = 0  # rollouts for each decision, if it searches
    skipped: int = 0  # a mask of the phases in which it always declines
    network: Network | None = None  # of a learned player. A master gets its table's before play.
    level: int = TOP_LEVEL  # on the dial from random play to the network's
    inner: "Strategy | None" = None  # whom a search plays out, where that is not the expert
    script: tuple[int, ...] = ()  # the moves of a scripted player

    @property
    def is_master(self) -> bool:
        """Whether it still needs the network of its table."""
        return self.player == MASTER and self.network is None and self.level > 0

    @property
    def is_solved(self) -> bool:
        return bool(self.network and self.network.is_solved)

    @property
    def kernel_player(self) -> str | Code:
        return SOLVED if self.is_solved else self.player

    @property
    def label(self) -> str:
        """The name, with any handicap."""
        given = ", ".join(f"{key}={value}" for key, value in self.handicap.items())
        return f"{self.name} with {given}" if given else self.name

    def with_master(self, turn: int) -> "Strategy":
        """The same strategy, with only the one of its masters that has this turn."""
        network, inner = self.network and self.network.alone(turn), self.inner
        return replace(self, network=network, inner=inner and inner.with_master(turn))

    def with_weights(self, weights: Mapping[str, float]) -> "Strategy":
        return replace(self, weights=self.weights.update(dict(weights)), typed="")

    def with_handicap(self, handicap: Handicap) -> "Strategy":
        given = self.handicap.set(handicap.key, handicap.value)
        return replace(self, handicap=immutabledict(sorted(given.items())))

    def restyled(self, name: str, description: str, **weights: float) -> "Strategy":
        """Make a new style of this strategy, with some weights changed."""
        return replace(self.with_weights(weights), name=name, description=description)

    def searching(self, budget: int, description: str) -> "Strategy":
        """A player that searches, with this strategy's weights in its rollouts."""
        return replace(self.restyled("search", description), player="search", budget=budget)


def shipped_expert(package: str, description: str) -> Strategy:
    """Read a built-in game's expert from the expert.toml in its package."""
    text = resources.files(package).joinpath("expert.toml").read_text(encoding="utf-8")
    return Strategy(EXPERT, EXPERT, description).with_weights(tomllib.loads(text)["weights"])
