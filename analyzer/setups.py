"""A Setup: one checked description of a table, with its game, rules, deck and line-up."""

import shlex
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from itertools import permutations
from pathlib import PurePath
from typing import Any, NamedTuple

from analyzer.games import load_game
from analyzer.games.game import Game
from analyzer.options import as_typed
from analyzer.strategies import Strategy
from analyzer.words import readable
from kernels.jit import Record


class Match(NamedTuple):
    games: int
    by: str  # points or wins


@dataclass(frozen=True)
class Setup:
    game_name: str
    options: tuple[tuple[str, Any], ...]
    deck: Any
    lineup: tuple[Strategy, ...]
    fixed_seats: bool = False
    match: Match | None = None

    @property
    def game(self) -> Game:
        return load_game(self.game_name)

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def rules(self) -> dict[str, Any]:
        return dict(self.options)

    @property
    def changed_rules(self) -> dict[str, str]:
        """The options that are not at their defaults, as they would be typed."""
        defaults = {option.name: option.default for option in self.game.options}
        return {
            key: as_typed(value)
            for key, value in self.options
            if value != self.game.resolve(self.rules | {key: defaults[key]}, self.deck)[key]
        }

    @property
    def title(self) -> str:
        """The game, and any deck file that it is played with."""
        path = self.deck and self.deck.path
        return (
            f"{self.game.title} with {readable(PurePath(path).name)}" if path else self.game.title
        )

    @cached_property
    def packed_rules(self) -> Record:
        return _packed_rules(replace(self, lineup=self.game.strategies[:1] * self.players))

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

    def one_among(self, strategy: Strategy, opponent: Strategy) -> "Setup":
        """The same rules, with one player of a strategy taking each seat in turn."""
        lineup = (strategy, *[opponent] * (self.players - 1))
        return replace(self, lineup=lineup, fixed_seats=False)

    def among(self, name: str, opponent: str) -> "Setup":
        """`one_among`, for two of the game's own strategies."""
        known = {each.name: replace(each, typed=each.name) for each in self.game.strategies}
        return self.one_among(known[name], known[opponent])

    def seated(self, game_number: int) -> list[Strategy]:
        order = self.seat_orders[game_number % len(self.seat_orders)]
        return [self.strategies[index] for index in order]

    def rule_arguments(self, as_variant: bool = False) -> list[str]:
        """The flags that give these rules, this deck and these handicaps."""
        words = ["--deck", self.deck.path] if self.deck and self.deck.path else []
        settings = [f"{key}={value}" for key, value in self.changed_rules.items()]
        if as_variant and settings:
            words += ["--variant", ",".join(settings)]
        else:
            words += [word for setting in settings for word in ("--set", setting)]
        for strategy in self.strategies:
            for key, value in strategy.handicap:
                words += ["--handicap", f"{strategy.typed}:{key}={value}"]
        return words

    def command(self, name: str, *more: object) -> str:
        """The command line for this table, with any further words after the game."""
        # In `compare`, --set would undo the variants, and --variant is what they start from.
        rules = self.rule_arguments(as_variant=name == "compare")
        words = ["analyzer", name, self.game_name, *map(str, more), *rules]
        if len(self.strategies) == 1:
            words += ["--players", str(self.players)]
        for strategy in self.lineup if len(self.strategies) > 1 else self.strategies:
            words += ["--strategy", strategy.typed]
        return shlex.join(words + ["--fixed-seats"] * self.fixed_seats)

    def replay_command(self, seed: int, game_number: int) -> str:
        mixed = len(self.strategies) > 1
        table = replace(self, lineup=tuple(self.seated(game_number)), fixed_seats=mixed)
        return table.command("replay", "--game", game_number, "--seed", seed)


@lru_cache(maxsize=256)
def _packed_rules(setup: Setup) -> Record:
    """Shared by all line-ups of a size, as a study may play thousands on the same rules."""
    return setup.game.pack_rules(setup)


@lru_cache(maxsize=256)
def _distinct_orders(given: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """Each is followed by its rotations, so that even a short run shares the seats out."""
    turns = range(len(given))
    rotated = (order[turn:] + order[:turn] for order in permutations(given) for turn in turns)
    return tuple(dict.fromkeys(rotated))
