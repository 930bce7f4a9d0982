"""What a game is, apart from how it is played. Built-in games and game files both fill this in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from analyzer.common.errors import InputError
from analyzer.common.text import phrase
from analyzer.model.events import EventTable
from analyzer.model.figures import Figure
from analyzer.model.metrics import SCORE, STANDARD_METRICS, SUCCESS, Metric, MetricDefinition
from analyzer.model.options import Choice, Count, Option, Options
from analyzer.model.rules import Rules

Part = TypeVar("Part")

_USUAL_PLAYERS = 4


class Terms(NamedTuple):
    """The game in words."""

    title: str = ""
    summary: str = ""
    step: str = "turn"
    score: str = "point"
    prize: str = "point"  # what players take, such as a pot
    for_points: bool = False  # and not to win
    is_cooperative: bool = False
    has_teams: bool = False
    has_bonus: bool = False  # that is added at the end
    has_alike_seats: bool = False  # by the rules
    variant_summaries: Mapping[str, str] = {}  # where the options' own sentences would be long
    phases: Sequence[str] = ("move",)
    assumptions: Sequence[str] = ()
    instead_of_deck: str = ""  # what to tell someone who gives a deck to a game that has none
    caveats: Callable[[Rules], list[str]] = lambda rules: []  # what every result must say
    # An option's value, and a player's handicap, as a rulebook would put them.
    rule_sentence: Callable[[str, Any], str] | None = None
    handicap_sentence: Callable[[str, str, int], str] = "The {} player has {} {}.".format

    def stored(self) -> dict[str, Any]:
        """What a result keeps of these, so that it can be shown without running any file."""
        words = {name: getattr(self, name) for name in ("title", "step", "score", "prize")}
        kinds = ("for_points", "is_cooperative", "has_teams")
        return words | {name: True for name in kinds if getattr(self, name)}


class Card(NamedTuple):
    """A distinct card or tile, as the report accounts for it."""

    name: str
    kind: str  # prize, special, or any kind of the game's own
    label: str  # for people
    copies: int


class CardMeasure(NamedTuple):
    """A rate that is taken of cards. Its words may have the game's {prize} and score {unit}."""

    name: str  # of its figures
    title: str


# What `EventTable.of_takers` counts.
TAKER_MEASURES = (
    CardMeasure("taker_wins", phrase("Its taker's wins")),
    CardMeasure("points_share", phrase("Share of the winners' {unit}")),
)


class CardSet(NamedTuple):
    """A game's distinct cards, and what each does in some games, by its name."""

    listed: Callable[[Rules], Iterator[Card]]
    rates: Callable[[Rules, EventTable], Iterator[Figure]]
    measures: Sequence[CardMeasure] = TAKER_MEASURES


class Claim(NamedTuple):
    """Something that the designer says of the variants: that they move a metric one way."""

    name: str
    metric: Metric
    hoped: int  # the sign of the change
    says: str  # as in "the rule favours skill"
    topic: str  # as in "the rule raises wins from behind"
    panel: str  # the title of its chart, with the {rule}
    # These have the {rule}, the {sizes} of the change in 100 games, and {at} which player counts.
    if_supported: str
    if_contradicted: str


class Claims(NamedTuple):
    """The designer's claims, and the decks to try them on."""

    claims: Sequence[Claim]
    statement: str  # what is claimed, and how that is measured
    # (number, rules) -> the same rules on a deck that the real one might be
    on_plausible_deck: Callable[[int, Rules], Rules]
    plausible_decks: str  # in words


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Description:
    """A game's options, variants, cards, claims, metrics and words. None of it plays."""

    name: str
    players: range = range(0)
    rulebook_players: range | None = None  # where house rules allow more than those
    options: Sequence[Option] = ()
    variants: Mapping[str, Options] = field(default_factory=lambda: {"basic": Options()})
    advises_on_variants: bool = True  # The report does so only for those that a designer proposed.
    handicaps: Sequence[Count] = ()  # in the kernel's order
    cards: CardSet | None = None
    claims: Claims | None = None
    own_metrics: Sequence[MetricDefinition] = ()
    # Of what metrics need: a "score", "standings" after each step, or an end "bonus".
    lacks: frozenset[str] = frozenset()
    pace: float = 10  # the seconds that a decision is assumed to take at the table
    terms: Terms = field(default_factory=Terms)

    def require(self, part: Part | None, what: str) -> Part:
        """Return a part that a game may leave out, or tell the user that this one has none."""
        if part is None:
            raise InputError(f"{self.title} has no {what}.")
        return part

    @property
    def title(self) -> str:
        return self.terms.title or self.name

    @property
    def claimed(self) -> Sequence[Claim]:
        return self.claims.claims if self.claims else ()

    @property
    def for_points(self) -> bool:
        """Whether it is played for points, and not to win."""
        return self.terms.for_points

    def has_rivals(self, players: int) -> bool:
        """Whether the players at a table of this size play against each other."""
        return players > 1 and not self.terms.is_cooperative

    def fair_share(self, players: int) -> float | None:
        """Each player's equal share of the wins. Those who win together have none."""
        return 1 / players if self.has_rivals(players) and not self.terms.has_teams else None

    def aim(self, players: int) -> str:
        """Name the metric that a table of this size plays for: score, success or win_share."""
        if self.for_points:
            return "score"
        return "win_share" if self.has_rivals(players) else "success"

    @property
    def aim_unit(self) -> str:
        """The unit of what it is played for."""
        return f"{self.terms.score}s" if self.for_points else "rate"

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
    def metrics(self) -> dict[str, MetricDefinition]:
        """The standard metrics and its own, by name, whether or not they mean anything here."""
        return {str(each.key): each for each in (*STANDARD_METRICS, *self.own_metrics)}

    def has(self, metric: Metric | str, players: int | None = None) -> bool:
        """Whether a metric means anything at a table of this size, or by default of any."""
        needs, counts = self._definition(metric).needs, [players] if players else self.players
        return any(needs not in self._lacks_at(count) for count in counts or [_USUAL_PLAYERS])

    def _lacks_at(self, players: int) -> set[str]:
        """Add what follows from who plays whom, and for what, to what the game itself lacks."""
        lacks = {*self.lacks, "wins"} if self.for_points else {*self.lacks}
        if not self.has_rivals(players):
            lacks |= {"rivals", "wins", "standings"}
        if not (self.terms.is_cooperative or self.aim(players) == "success"):
            lacks.add("co-operation")
        return lacks

    def unit_of(self, metric: Metric | str) -> str:
        """`rate`, `count`, `minutes`, or the game's own word for its steps or its score."""
        unit = self._definition(metric).unit
        return {"step": f"{self.terms.step}s", "score": f"{self.terms.score}s"}.get(unit, unit)

    def listed_metrics(self, with_details: bool, players: int | None = None) -> list[Metric]:
        """The metrics that every result lists for a whole table of this size, or of any.

        What a table with no rivals plays for comes first.
        """
        wanted = ("always", "with details") if with_details else ("always",)
        keys = [each.key for each in self.metrics.values() if each.listed in wanted]
        if not all(map(self.has_rivals, [players] if players else self.players)):
            keys = [*((SCORE, SUCCESS) if self.for_points else (SUCCESS, SCORE)), *keys]
        return [key for key in keys if self.has(key, players)]

    @cached_property
    def weighed_metrics(self) -> dict[str, MetricDefinition]:
        """The metrics by which the report judges a game and its rules, the most telling first."""
        weighed = (pair for pair in self.metrics.items() if pair[1].rank or pair[1].limit)
        ranked = sorted(weighed, key=lambda pair: pair[1].rank or len(self.metrics))
        return {name: each for name, each in ranked if self.has(name)}

    def _definition(self, metric: Metric | str) -> MetricDefinition:
        """A metric's own record, or else its family's. Any other is a rate, such as a match's."""
        family = metric if isinstance(metric, str) else metric.name
        return self.metrics.get(str(metric)) or self.metrics.get(family, self.metrics["win_share"])
