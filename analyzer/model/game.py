"""A Game: its description, where it comes from, and all that the analyzer needs to play it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from analyzer.model.description import Description
from analyzer.model.figures import Counted
from analyzer.model.options import Options
from analyzer.model.parts import Decks, EventRates, Learning, Narration, Roster, Screen
from analyzer.model.rules import Limits, Rules
from analyzer.model.strategy import EXPERT, MASTER, Strategy
from kernels.compiler.records import Record

if TYPE_CHECKING:
    from kernels.compiler.user_players import Observation
    from kernels.core.loop import GameKernel

_RANDOM = Strategy("random", "random", "Picks any legal action with equal chance.")
_MASTER = Strategy(
    MASTER,
    MASTER,
    "A small network that learned this table by self-play, or a small game's solution.",
)


class Flaw(NamedTuple):
    """A mistake in a game file, and the game of seed 0 among random players that shows it."""

    message: str
    game: int


class BalanceGames(NamedTuple):
    """The games that the balance report plays. The defaults are enough to judge the seats."""

    quick: int = 40_000  # at each table of masters, at this size and the next
    default: int = 100_000
    others: int = 10_000  # at each table of other players
    cure: int = 200_000  # in all


class GameFile(NamedTuple):
    """Where a game comes from. A file is run anew for each table, so much goes by that.

    The defaults are those of a built-in game, which has no text to keep and no mistakes to find.
    """

    path: str = ""
    source: str = ""
    text: object = None  # what a worker makes the same Game from
    fingerprint_at: Callable[[Rules], str] = lambda rules: ""  # of all that the source hides
    version_at: Callable[[Rules], str] = lambda rules: ""  # of the rules, whatever the comments
    # A network suits only tables of its own shape.
    shape_at: Callable[[Rules], str | None] = lambda rules: None
    observation_at: Callable[[Rules], "Observation | None"] = lambda rules: None
    has_no_luck_at: Callable[[Rules], bool] = lambda rules: False  # and nothing hidden
    # (weights, the rules that they learned, other rules) -> the weights that play alike under those
    carry_over: Callable[[Any, Rules, Rules], Any] | None = None
    compile_at: Callable[[Rules], object] | None = None  # only the rules, into the cache
    flaw_at: Callable[[Rules], Flaw | None] = lambda rules: None  # what a short check finds
    has_other_numbers: Callable[[Rules], bool] = lambda rules: False  # than the file gives
    # (rules, the state after a game, whether a person is shown it) -> what Python finds wrong
    follow: Callable[[Rules, Record, bool], str | None] | None = None
    explain: Callable[[Rules, Record], str] = lambda rules, state: ""  # why the kernel stopped
    last_moves: Callable[[Rules, Record], str] = lambda rules, state: ""  # of a state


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
    report_games: int = 20_000  # at each table of a study that has many
    balance_games: BalanceGames = field(default_factory=BalanceGames)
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
    counted: Callable[[Rules], Counted] = lambda rules: Counted()  # It needs the kernel's `cell`.

    @cached_property
    def kernel(self) -> "GameKernel":
        return self.load_kernel()

    @property
    def typed(self) -> str:
        """What a command takes as its GAME."""
        return self.origin.path or self.name

    def defaults_on(self, deck: Any) -> Options:
        """The options' defaults, which a deck's own numbers may be."""
        if deck is None or self.decks is None or deck is self.decks.built_in:
            return self.defaults
        return self.decks.defaults(self.defaults, deck)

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
        """The strongest hand-written player."""
        self.require(self.roster, "hand-written players, which this command needs")
        return self.strategies[EXPERT]

    def pack_handicap(self, handicap: Mapping[str, int]) -> list[int]:
        """Put a player's handicap in the kernel's order."""
        return [handicap.get(option.name, 0) for option in self.handicaps]
