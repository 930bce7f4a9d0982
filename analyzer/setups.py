"""A Setup: one checked description of a table, with its game, rules, deck and line-up."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import permutations
from typing import Any

from analyzer.arguments import player_count, whole_number
from analyzer.errors import InputError, one_of, quoted
from analyzer.games import load_game
from analyzer.games.game import Game
from analyzer.options import as_typed
from analyzer.strategies import MOST_BUDGET, Strategy
from analyzer.strategy_files import read_code, read_weights
from kernels.jit import Record

DEFAULT_PLAYERS = 4
DEFAULT_STRATEGY = "casual"

_COMMA_BEFORE_KEY = re.compile(r",(?=\s*[A-Za-z_][\w-]*\s*=)")


@dataclass(frozen=True)
class Setup:
    game_name: str
    options: tuple[tuple[str, Any], ...]
    deck: Any
    lineup: tuple[Strategy, ...]
    fixed_seats: bool = False

    @property
    def game(self) -> Game:
        return load_game(self.game_name)

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def rules(self) -> dict[str, Any]:
        return dict(self.options)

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
        if self.fixed_seats:
            return (given,)
        # Each order is followed by its rotations, so that even a short run shares the seats out.
        turns = range(self.players)
        rotated = (order[turn:] + order[:turn] for order in permutations(given) for turn in turns)
        return tuple(dict.fromkeys(rotated))

    def plays_like(self, other: "Setup") -> bool:
        """Whether the two must give the same games, however their rules were written."""
        same_table = replace(self, options=other.options, deck=other.deck) == other
        return same_table and self.packed_rules.tobytes() == other.packed_rules.tobytes()

    def one_among(self, strategy: Strategy, opponent: Strategy) -> "Setup":
        """The same rules, with one player of a strategy taking each seat in turn."""
        lineup = (strategy, *[opponent] * (self.players - 1))
        return replace(self, lineup=lineup, fixed_seats=False)

    def seated(self, game_number: int) -> list[Strategy]:
        order = self.seat_orders[game_number % len(self.seat_orders)]
        return [self.strategies[index] for index in order]

    def replay_command(self, seed: int, game_number: int) -> str:
        words = ["analyzer", "replay", self.game_name, "--game", str(game_number)]
        words += ["--seed", str(seed), "--fixed-seats"]
        for strategy in self.seated(game_number):
            words += ["--strategy", strategy.typed]
        defaults = {option.name: option.default for option in self.game.options}
        for key, value in self.options:
            if value != self.game.resolve(self.rules | {key: defaults[key]}, self.deck)[key]:
                words += ["--set", f"{key}={as_typed(value)}"]
        return shlex.join(words)


@lru_cache(maxsize=256)
def _packed_rules(setup: Setup) -> Record:
    """Shared by all line-ups of a size, as a study may play thousands on the same rules."""
    return setup.game.pack_rules(setup)


def make_setup(
    game_name: str,
    players: object | None = None,
    strategies: Sequence[str] | None = None,
    variants: Sequence[str] = (),
    settings: Sequence[str] | None = None,
    fixed_seats: bool = False,
    deck: Any = None,
) -> Setup:
    """Check what the user typed. The variants apply in order, and then the settings."""
    game = load_game(game_name)
    options = {option.name: option.default for option in game.options}
    for variant in variants:
        options |= read_variant(game, variant)
    for setting in settings or ():
        options |= read_settings(game, setting)
    deck = deck or game.deck
    resolved = tuple(game.resolve(options, deck).items())
    return Setup(game.name, resolved, deck, _lineup(game, players, strategies), fixed_seats)


def name_rules(variant: str, settings: Sequence[str] | None) -> str:
    """The rules as one variant, which `read_variant` takes."""
    return ",".join([variant, *(settings or ())])


def overridden(game: Game, variant: str, settings: Sequence[str] | None) -> list[str]:
    """A warning for each of a variant's own options that a setting changes."""
    own, played = read_variant(game, variant), read_variant(game, name_rules(variant, settings))
    return [f"--set overrides {key} in {variant}." for key in own if played[key] != own[key]]


def read_variant(game: Game, text: str) -> dict[str, Any]:
    """A variant's name, a list of options, or a name and then a list."""
    name, *settings = _COMMA_BEFORE_KEY.split(text, maxsplit=1)
    if "=" in name:
        return read_settings(game, text)
    named = game.variants[one_of(name.strip(), game.variants, f"{game.title} variant")]
    lists = filter(None, [named, *settings])
    return {key: value for part in lists for key, value in read_settings(game, part).items()}


def read_settings(game: Game, text: str) -> dict[str, Any]:
    options = {option.name: option for option in game.options}
    values = {}
    for setting in _COMMA_BEFORE_KEY.split(text):
        key, equals, value = setting.partition("=")
        if not equals:
            example = f"{game.options[0].name}=1"
            raise InputError(
                f"an option is set as KEY=VALUE, such as {example}, not {quoted(text)}."
            )
        option = options[one_of(key.strip(), options, f"{game.title} option")]
        values[option.name] = option.parse(value)
    return values


def find_strategy(game: Game, text: str) -> Strategy:
    """A name, `search:BUDGET`, `FILE.toml` or `FILE.py:NAME`."""
    known = {strategy.name: strategy for strategy in game.strategies}
    head, _, tail = text.rpartition(":")
    if text.lower().endswith(".toml"):
        found = read_weights(game, text, known["expert"])
    elif head.lower().endswith(".py"):
        found = read_code(head, tail)
    elif text.lower().endswith(".py"):
        raise InputError(f"name the function too, as in {text}:NAME.")
    elif head == "search":
        budget = whole_number(tail, "the budget of search", 1, MOST_BUDGET)
        found = known["search"].with_weights({"budget": budget})
    else:
        found = known[one_of(text, known, f"{game.title} strategy")]
    return replace(found, name=text, typed=text)


def _lineup(
    game: Game, players: object | None, names: Sequence[str] | None
) -> tuple[Strategy, ...]:
    lineup = tuple(find_strategy(game, name) for name in names or [DEFAULT_STRATEGY])
    if len(lineup) == 1:
        return lineup * (DEFAULT_PLAYERS if players is None else player_count(players))
    if players is None and len(lineup) > 5:
        raise InputError(f"{len(lineup)} strategies were given, but a game has at most 5 players.")
    if players is not None and player_count(players) != len(lineup):
        raise InputError(
            f"{len(lineup)} strategies were given for {player_count(players)} players. "
            "Give --strategy once, or once for each seat."
        )
    return lineup
