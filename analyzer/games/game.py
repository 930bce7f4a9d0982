"""What the rest of the analyzer needs to know about a game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from analyzer.options import Option
from analyzer.strategies import Strategy, Weight
from kernels.jit import Record
from kernels.loop import Machine

if TYPE_CHECKING:
    from analyzer.habits import Events, Habit
    from analyzer.setups import Setup


class Happening(NamedTuple):
    """One event of a kernel's story. A move has the phase as subject and the action as amount."""

    event: int
    seat: int
    subject: int
    amount: int


class Limits(NamedTuple):
    """What no game can go beyond. The intervals allow for unseen games at these extremes."""

    length: int
    decisions: int
    lead_changes: int
    lowest_score: int
    highest_score: int


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    summary: str
    step_unit: str
    score_unit: str
    default_games: int
    options: Sequence[Option]
    variants: Mapping[str, str]
    strategies: tuple[Strategy, ...]
    weights: Sequence[Weight]
    # (weights, players) -> the weights that the kernel takes
    suit_table: Callable[[dict[str, float], int], dict[str, float]]
    assumptions: Sequence[str]
    deck: Any
    machine: Machine
    phases: Sequence[str]
    # (options, deck) -> the same, with every default that depends on something else filled in
    resolve: Callable[[dict[str, Any], Any], dict[str, Any]]
    pack_rules: Callable[["Setup"], Record]
    limits: Callable[["Setup"], Limits]
    # What every result on this Setup must say.
    caveats: Callable[["Setup"], list[str]]
    # For replay: the deal and an action as JSON, and a whole game in words.
    read_deal: Callable[["Setup", Record], dict[str, Any]]
    read_action: Callable[["Setup", int], Any]
    narrate: Callable[["Setup", Record, Sequence[Happening]], Iterator[str]]
    # For advice: what a player did in some games, and the phases in which it could always decline.
    count_habits: Callable[["Setup", "Events"], Iterator["Habit"]]
    dispensable: Callable[["Setup"], Mapping[str, str]]
