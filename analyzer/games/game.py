"""What the rest of the analyzer needs to know about a game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from analyzer.options import Choice, Count, Option
from analyzer.strategies import Strategy, Weight
from kernels.jit import Record
from kernels.loop import Machine

if TYPE_CHECKING:
    from analyzer.habits import Events, Habit
    from analyzer.knobs import Knob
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


class Claim(NamedTuple):
    """The variants of which the designer says that they leave fewer comebacks and suit experts."""

    variants: Sequence[str]
    # (number, a Setup) -> the same rules on a deck that the real one might be
    on_plausible_deck: Callable[[int, "Setup"], "Setup"]
    family: str  # those decks, in words
    # What a change in points is measured against.
    points_in_play: Callable[["Setup"], int]


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    summary: str
    step_unit: str
    score_unit: str
    default_games: int
    report_games: int  # at each table of the balance report
    options: Sequence[Option]
    handicaps: Sequence[Count]  # A kernel finds them among a player's weights.
    variants: Mapping[str, str]
    strategies: tuple[Strategy, ...]
    weights: Sequence[Weight]
    # (weights, players) -> the weights that the kernel takes
    suit_table: Callable[[dict[str, float], int], dict[str, float]]
    assumptions: Sequence[str]
    # A deck has `path`, which is empty for the built-in one, and `cards()`.
    deck: Any
    read_deck: Callable[[str], Any] | None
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
    # For `suggest`: an option's value, and a player's handicap, as a rulebook would put them.
    rule_sentence: Callable[[str, Any], str]
    handicap_sentence: Callable[[str, str, int], str]
    # For the balance report: variants that each leave one thing out, by the name of that thing.
    omissions: Mapping[str, str]
    # What players take, such as a pot, and whether a bonus is added at the end.
    prize: str
    has_bonus: bool
    # For a game with a board: how often each cell is part of a score, row by row.
    count_places: Callable[["Setup", "Events"], Iterator["Habit"]] | None = None
    claim: "Claim | None" = None
    # For a game with a deck: other decks that `suggest` may try, by the name that --vary takes.
    deck_knobs: Callable[[Any], Mapping[str, Sequence["Knob"]]] | None = None
    write_deck: Callable[[Any], bytes] | None = None

    @property
    def readings(self) -> dict[str, Choice]:
        """The options that tables play either way, by name."""
        choices = (each for each in self.options if isinstance(each, Choice))
        return {each.name: each for each in choices if each.is_reading}


def card_records(deck: Any) -> list[dict[str, Any]]:
    """A deck as JSON, with the names that its file has."""
    return [dict(zip(("kind", "value", "count"), cards, strict=True)) for cards in deck.cards()]
