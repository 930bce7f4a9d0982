"""What the rest of the analyzer knows about a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from analyzer.common.errors import InputError
from analyzer.model.game_file import GameFile
from analyzer.model.options import Choice, Count, Option, Options, name_options
from analyzer.model.parts import (
    CardRates,
    Claim,
    Decks,
    EventRates,
    Learning,
    Narration,
    Roster,
    Screen,
    Terms,
)
from analyzer.model.rules import Limits, Rules
from analyzer.model.strategy import MASTER, Strategy
from kernels.compiler.records import Record
from reports.language import paragraph, translated

if TYPE_CHECKING:
    from kernels.core.loop import GameKernel

Part = TypeVar("Part")

_RANDOM = Strategy("random", "random", "Picks any legal action with equal chance.")
_MASTER = Strategy(
    MASTER, MASTER, "A small network, learned by self-play for this table's rules and cards."
)
_USUAL_PLAYERS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    # The core, which is enough to simulate, compare and sweep.
    name: str
    players: range
    options: Sequence[Option]
    load_kernel: Callable[[], "GameKernel"]  # Not before play, as Numba is slow to import.
    pack_rules: Callable[[Rules], Record]
    limits: Callable[[Rules], Limits]

    # (options, deck) -> the same, with every default that depends on something else filled in
    resolve: Callable[[Options, Any], Options] = lambda options, deck: options
    rulebook_players: range | None = None  # where house rules allow more than those
    variants: Mapping[str, Options] = field(default_factory=lambda: {"basic": Options()})
    omissions: Mapping[str, Options] = Options()  # by the one thing that each leaves out
    handicaps: Sequence[Count] = ()  # in the kernel's order
    # For `suggest`, by the name of an option or of a change to the deck: what would undo a change
    # to it, and two options whose values can trade places without making another game.
    undone_by: Mapping[str, Sequence[str]] = Options()
    interchangeable: tuple[str, ...] = ()
    default_games: int = 100_000
    report_games: int = 20_000  # at each table of the balance report
    pace: float = 10  # the seconds that a decision is assumed to take at the table
    lacks: frozenset[str] = frozenset()  # the names of metrics that mean nothing in this game
    for_points: bool = False  # and not to win

    terms: Terms = field(default_factory=Terms)
    roster: Roster | None = None
    learning: Learning | None = None
    decks: Decks | None = None
    narration: Narration | None = None
    screen: Screen | None = None
    event_rates: EventRates | None = None
    card_rates: CardRates | None = None
    claim: Claim | None = None
    file: GameFile | None = None

    def require(self, part: Part | None, what: str) -> Part:
        if part is None:
            raise InputError(f"{self.title} has no {what}.")
        return part

    @cached_property
    def kernel(self) -> "GameKernel":
        return self.load_kernel()

    @property
    def title(self) -> str:
        return self.terms.title or self.name

    @property
    def aim_unit(self) -> str:
        """Of what it is played for."""
        return f"{self.terms.score}s" if self.for_points else "rate"

    @property
    def typed(self) -> str:
        """What a command takes as its GAME."""
        return self.file.path if self.file else self.name

    @property
    def stored_terms(self) -> dict[str, str] | None:
        """For a result. A stored one is shown without running any file."""
        return self.terms.stored() if self.file else None

    @property
    def usual_counts(self) -> range:
        """The player counts that a study covers unless it is told otherwise."""
        return self.rulebook_players or self.players

    @property
    def usual_players(self) -> int:
        return min(self.players, key=lambda count: abs(count - _USUAL_PLAYERS))

    @cached_property
    def named_options(self) -> dict[str, Option]:
        return {option.name: option for option in self.options}

    @cached_property
    def defaults(self) -> Options:
        return Options({option.name: option.default for option in self.options})

    @property
    def readings(self) -> dict[str, Choice]:
        """The options that tables play either way, by name."""
        choices = (each for each in self.options if isinstance(each, Choice))
        return {each.name: each for each in choices if each.is_reading}

    @property
    def house_rules(self) -> list[str]:
        return [each.name for each in self.options if each.is_house_rule]

    @cached_property
    def strategies(self) -> dict[str, Strategy]:
        """By name. Every game has `random`."""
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
        return [handicap.get(option.name, 0) for option in self.handicaps]

    def describe_variant(self, name: str) -> str:
        if summary := self.terms.variant_summaries.get(name):
            return translated(summary)
        return paragraph(*(self.terms.rule_sentence(*each) for each in self.variants[name].items()))

    def name_variant(self, options: Options) -> str:
        """What --variant takes for these options."""
        names = (name for name, each in self.variants.items() if each == options)
        return next(names, name_options(options.items()))
