"""A Game: its description, and all that the analyzer needs to play it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from analyzer.model.description import Description
from analyzer.model.game_file import GameFile
from analyzer.model.options import Options
from analyzer.model.parts import Decks, EventRates, Learning, Narration, Roster, Screen
from analyzer.model.rules import Limits, Rules
from analyzer.model.strategy import MASTER, Strategy
from kernels.compiler.records import Record

if TYPE_CHECKING:
    from kernels.core.loop import GameKernel

_RANDOM = Strategy("random", "random", "Picks any legal action with equal chance.")
_MASTER = Strategy(
    MASTER, MASTER, "A small network, learned by self-play for this table's rules and cards."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Game(Description):
    """A game that can be played. The first three fields are enough to simulate and compare it."""

    load_kernel: Callable[[], "GameKernel"]  # Not before play, as Numba is slow to import.
    pack_rules: Callable[[Rules], Record]
    limits: Callable[[Rules], Limits]

    # (options, deck) -> the same, with every default that depends on something else filled in
    resolve: Callable[[Options, Any], Options] = lambda options, deck: options
    origin: GameFile = field(default_factory=GameFile)
    default_games: int = 100_000
    report_games: int = 20_000  # at each table of the balance report
    # For `suggest`: the most values of one option to try, and by the name of an option or of a
    # change to the deck, what would undo a change to it.
    most_values_tried: int = 200
    undone_by: Mapping[str, Sequence[str]] = Options()

    roster: Roster | None = None
    learning: Learning | None = None
    decks: Decks | None = None
    narration: Narration | None = None
    screen: Screen | None = None
    event_rates: EventRates | None = None

    @cached_property
    def kernel(self) -> "GameKernel":
        return self.load_kernel()

    @property
    def typed(self) -> str:
        """What a command takes as its GAME."""
        return self.origin.path or self.name

    @cached_property
    def strategies(self) -> dict[str, Strategy]:
        """Its built-in strategies, by name. Every game has `random`."""
        listed = [_RANDOM, *(self.roster.strategies if self.roster else ())]
        if self.learning:
            listed.append(_MASTER)
        return {each.name: replace(each, typed=each.name) for each in listed}

    @property
    def master(self) -> Strategy:
        self.require(self.learning, "player that learns")
        return self.strategies[MASTER]

    @property
    def expert(self) -> Strategy:
        """The strongest hand-written player, whatever its name."""
        roster = self.require(self.roster, "hand-written players, which this command needs")
        return self.strategies[roster.expert]

    def pack_handicap(self, handicap: Mapping[str, int]) -> list[int]:
        """Put a player's handicap in the kernel's order."""
        return [handicap.get(option.name, 0) for option in self.handicaps]
