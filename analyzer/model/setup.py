"""A Setup: one checked description of a table, with its game, rules, deck and line-up."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from itertools import permutations
from pathlib import PurePath
from typing import Any, NamedTuple

from analyzer.common.errors import InputError
from analyzer.common.text import command_line, readable
from analyzer.model.game import Game
from analyzer.model.options import Options, as_typed, name_options
from analyzer.model.rules import Limits, Rules
from analyzer.model.strategy import Strategy
from kernels.compiler.jit import Record


class Match(NamedTuple):
    games: int
    by: str  # points or wins


@dataclass(frozen=True)
class Setup:
    game: Game
    options: Options  # resolved
    deck: Any
    lineup: tuple[Strategy, ...]
    fixed_seats: bool = False
    match: Match | None = None

    def __post_init__(self) -> None:
        _checked_limits(self.game, self.rules)

    @property
    def players(self) -> int:
        return len(self.lineup)

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.options, self.deck, tuple(each.handicap for each in self.lineup))

    @property
    def limits(self) -> Limits:
        return _checked_limits(self.game, self.rules)

    @property
    def caveats(self) -> list[str]:
        return self.game.terms.caveats(self.rules)

    def is_default(self, key: str) -> bool:
        reset = self.game.resolve(self.options.set(key, self.game.defaults[key]), self.deck)
        return reset[key] == self.options[key]

    @property
    def changed_options(self) -> dict[str, Any]:
        return {key: value for key, value in self.options.items() if not self.is_default(key)}

    @property
    def title(self) -> str:
        """The game, and any deck file that it is played with."""
        if self.deck and self.deck.path:
            return f"{self.game.title} with {readable(PurePath(self.deck.path).name)}"
        return self.game.title

    @cached_property
    def packed_rules(self) -> Record:
        return _packed_rules(self.game, self.rules)

    @cached_property
    def strategies(self) -> tuple[Strategy, ...]:
        return tuple(dict.fromkeys(self.lineup))

    @cached_property
    def seat_orders(self) -> tuple[tuple[int, ...], ...]:
        """Indices into `strategies`, by seat. Game K uses order K modulo their number."""
        given = tuple(map(self.strategies.index, self.lineup))
        return (given,) if self.fixed_seats else _distinct_orders(given)

    def __reduce__(self) -> tuple[type["Setup"], tuple[Any, ...]]:
        """Pickled without what is cached."""
        return Setup, tuple(getattr(self, each.name) for each in fields(self))

    def plays_like(self, other: "Setup") -> bool:
        """Whether the two must give the same games, however their rules were written."""
        same_table = replace(self, options=other.options, deck=other.deck) == other
        return same_table and self.packed_rules.tobytes() == other.packed_rules.tobytes()

    def varied(self, variant: Options) -> "Setup":
        """The same table, with a variant on top of its rules."""
        return replace(self, options=self.game.resolve(self.options | variant, self.deck))

    def one_among(self, strategy: Strategy, opponent: Strategy) -> "Setup":
        """The same rules, with one player of a strategy taking each seat in turn."""
        lineup = (strategy, *[opponent] * (self.players - 1))
        return replace(self, lineup=lineup, fixed_seats=False)

    def skill_table(self) -> "Setup":
        """One expert among novices, whose win share gives `skill_edge`."""
        roster = self.game.require(self.game.roster, "hand-written players to measure skill by")
        return self.one_among(self.game.expert, self.game.strategies[roster.novice])

    def seated(self, game_number: int) -> list[Strategy]:
        order = self.seat_orders[game_number % len(self.seat_orders)]
        return [self.strategies[index] for index in order]

    def rule_arguments(self, as_variant: bool = False) -> list[str]:
        """The flags that give these rules, this deck and these handicaps."""
        words = ["--deck", self.deck.path] if self.deck and self.deck.path else []
        if as_variant and self.changed_options:
            words += ["--variant", name_options(self.changed_options.items())]
        else:
            for key, value in self.changed_options.items():
                words += ["--set", f"{key}={as_typed(value)}"]
        for strategy in self.strategies:
            for key, value in strategy.handicap.items():
                words += ["--handicap", f"{strategy.typed or strategy.name}:{key}={value}"]
        return words

    def command(self, name: str, *more: object) -> str:
        """The command line for this table, with any further words after the game."""
        # In `compare`, --set would undo the variants, and --variant is what they start from.
        rules = self.rule_arguments(as_variant=name == "compare")
        words = ["analyzer", name, self.game.name, *map(str, more), *rules]
        if len(self.strategies) == 1:
            words += ["--players", str(self.players)]
        for strategy in self.lineup if len(self.strategies) > 1 else self.strategies:
            words += ["--strategy", strategy.typed]
        if self.fixed_seats:
            words.append("--fixed-seats")
        return command_line(*words)

    def replay_command(self, seed: int, game_number: int) -> str:
        mixed = len(self.strategies) > 1
        table = replace(self, lineup=tuple(self.seated(game_number)), fixed_seats=mixed)
        return table.command("replay", "--game", game_number, "--seed", seed)


# A study may play thousands of line-ups on the same rules, so these two are shared.


@lru_cache(maxsize=256)
def _checked_limits(game: Game, rules: Rules) -> Limits:
    limits = game.limits(rules)
    needs = limits._asdict() | {"players": rules.players}
    for size, room in game.kernel.capacity._asdict().items():
        if needs[size] > room:
            raise InputError(
                f"these rules need room for {needs[size]} {size}, and {game.title} has {room}."
            )
    return limits


@lru_cache(maxsize=256)
def _packed_rules(game: Game, rules: Rules) -> Record:
    return game.pack_rules(rules)


@lru_cache(maxsize=256)
def _distinct_orders(given: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """Each is followed by its rotations, so that even a short run shares the seats out."""
    turns = range(len(given))
    rotated = (order[turn:] + order[:turn] for order in permutations(given) for turn in turns)
    return tuple(dict.fromkeys(rotated))
