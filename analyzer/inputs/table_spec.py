"""Reads a table as the user gave it, once, into types. The Setups of a study are made from that."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError, one_of, quoted
from analyzer.common.numbers import plain, whole_number
from analyzer.common.text import listed, plural
from analyzer.common.text_files import sources
from analyzer.inputs.game_files import find_game, with_deck
from analyzer.inputs.strategy_files import find_strategy
from analyzer.model.game import Game
from analyzer.model.options import Options, name_options
from analyzer.model.setup import Match, Setup
from analyzer.model.strategy import CASUAL, NOVICE, Handicap, Strategy

_LONGEST_MATCH = 1000
_COMMA_BEFORE_KEY = re.compile(r",(?=[^,=]+=)")


@dataclass(frozen=True)
class TableSpec:
    """A table as the user gave it. What is None or empty is left to the game."""

    game: Game
    rules_name: str = "basic"  # the variant and the settings, as typed
    variant: Options = Options()
    settings: Options = Options()  # on top of the variant
    deck: Any = None
    strategies: tuple[Strategy, ...] = ()  # one for all seats, or one for each
    handicaps: tuple[Handicap, ...] = ()
    fixed_seats: bool = False
    players: int | None = None
    match: Match | None = None
    learn_games: int | None = None
    pace: float | None = None
    learn_seed: int = 0
    is_rough: bool = False
    among: Strategy | None = None  # With this, `strategies` have a seat each, and it has the rest.

    @property
    def match_games(self) -> int:
        return self.match.games if self.match else 1

    @property
    def usual_counts(self) -> list[int]:
        """The player counts that a study of several covers, unless it is told which."""
        given, counts = len(self.strategies), self.game.usual_counts
        fitting = [each for each in counts if (each > given if self.among else given < 2)]
        return fitting or [self.setup().players]

    def with_variant(self, options: Options) -> "TableSpec":
        return replace(self, variant=self.variant | options)

    def with_settings(self, options: Options) -> "TableSpec":
        return replace(self, settings=self.settings | options)

    def with_handicaps(self, *handicaps: Handicap) -> "TableSpec":
        return replace(self, handicaps=self.handicaps + handicaps)

    def setup(self, players: int | None = None) -> Setup:
        """Make the checked Setup, for this many players or else as many as the user gave."""
        game = self.game
        deck = self.deck or (game.decks and game.decks.built_in)
        options = game.resolve(game.defaults_on(deck) | self.variant | self.settings, deck)
        lineup = self._lineup(players or self.players)
        for handicap in self.handicaps:
            lineup = _handicapped(lineup, handicap)
        rest = self.fixed_seats, self.match, self.learn_games, self.pace
        return Setup(game, options, deck, lineup, *rest, self.learn_seed, self.is_rough)

    def _lineup(self, players: int | None) -> tuple[Strategy, ...]:
        game, given = self.game, len(self.strategies)
        if self.among:
            players = players or max(game.usual_players, min(given + 1, game.players[-1]))
            if given > players:
                raise InputError(f"{given} strategies were given for a table of {players}.")
            return self.strategies + (self.among,) * (players - given)
        if given < 2:
            usual = game.strategies[CASUAL if game.roster else "random"]
            return (self.strategies or (usual,)) * (players or game.usual_players)
        if players not in (None, given):
            raise InputError(
                f"{given} strategies were given for {players} players. "
                "Give --strategy once, or once for each seat."
            )
        if given not in game.players:
            bound = (
                f"most {game.players[-1]}"
                if given > game.players[0]
                else f"least {game.players[0]}"
            )
            raise InputError(f"{given} strategies were given, but a game has at {bound} players.")
        return self.strategies


def read_table(
    game_name: str | Path,
    variant: str = "basic",
    settings: Any = None,
    deck: Any = None,
    strategies: Any = None,
    handicaps: Any = None,
    fixed_seats: bool = False,
    players: Any = None,
    match: Any = None,
    match_by: str | None = None,
    folder: Path = Path(),
    learn_games: int | None = None,
    pace: float | None = None,
    learn_seed: int = 0,
    among: Any = None,
) -> TableSpec:
    """Read a table from the forms that the public functions take. Paths start from `folder`."""
    game, cards = with_deck(find_game(game_name, folder), deck, folder)
    pairs = split_settings(game, settings)
    return TableSpec(
        game,
        f"{variant},{name_options(pairs)}" if pairs else variant,
        read_variant(game, variant),
        read_options(game, pairs),
        cards,
        tuple(find_strategy(game, name, folder) for name in sources(strategies)),
        read_handicaps(game, handicaps),
        fixed_seats,
        None if players is None else player_count(game, players),
        _read_match(game, match, match_by),
        learn_games,
        pace,
        learn_seed,
        among=next((find_strategy(game, name, folder) for name in sources(among)), None),
    )


def share_out_rules(games: Sequence[Game], variant: str, settings: Any) -> list[tuple[str, Any]]:
    """Give each game the variant and those of the settings that it knows."""
    if len(games) == 1:
        return [(variant, settings)]
    given = {key.strip(): value for key, value in split_settings(games[0], settings)}
    first_word = re.split("[=,]", variant)[0].strip()
    known = [[*game.variants, *game.named_options] for game in games]
    for word in (first_word, *given):
        one_of(word, dict.fromkeys(name for names in known for name in names), "variant or option")
    return [
        (variant if first_word in names else "basic", {k: given[k] for k in given if k in names})
        for names in known
    ]


def player_count(game: Game, given: object) -> int:
    """Read one --players, within the counts that the game allows."""
    if isinstance(given, list | tuple):
        if len(given) != 1:
            raise InputError("give one --players here. `sweep --vary players=2,4` plays several.")
        [given] = given
    try:
        return whole_number(given, "--players", game.players[0], game.players[-1])
    except InputError:
        if len(game.players) > 1:
            raise
        raise InputError(f"{game.title} is for {plural(game.players[0], 'player')} only.") from None


def player_counts(game: Game, given: Any) -> list[int]:
    """Read a --players that repeats, as its different counts in order."""
    return sorted({player_count(game, each) for each in listed(given)})


def read_variant(game: Game, text: str) -> Options:
    """Read a variant's name, a list of options, or a name and then a list."""
    name, *settings = _COMMA_BEFORE_KEY.split(text, maxsplit=1)
    if "=" in name:
        return read_options(game, split_settings(game, text))
    named = game.variants[one_of(name.strip(), game.variants, f"{game.title} variant")]
    return named | read_options(game, split_settings(game, settings))


def read_variants(game: Game, given: Any) -> list[tuple[str, Options]]:
    """Read some variants with their names, from texts or from one mapping of options."""
    if isinstance(given, Mapping):
        return [(name_options(given.items()), read_options(game, split_settings(game, given)))]
    return [(text, read_variant(game, text)) for text in listed(given)]


def split_settings(game: Game, given: Any) -> list[tuple[str, Any]]:
    """Keys and values, from a mapping or from texts such as `doubles=1,toilets=0`."""
    if isinstance(given, Mapping):
        return [(str(key), value) for key, value in given.items()]
    pairs = []
    for text in listed(given):
        for setting in _COMMA_BEFORE_KEY.split(text):
            key, equals, value = setting.partition("=")
            if not equals:
                example = f", such as {game.options[0].name}=1" if game.options else ""
                raise InputError(f"an option is set as KEY=VALUE{example}, not {quoted(text)}.")
            pairs.append((key, value))
    return pairs


def read_options(game: Game, pairs: Iterable[tuple[str, Any]]) -> Options:
    """Read the values of some of a game's options, by their names."""
    values = {}
    for key, value in pairs:
        name = one_of(key.strip(), game.named_options, f"{game.title} option")
        values[name] = game.named_options[name].parse(value)
    return Options(values)


def read_handicaps(game: Game, given: Any) -> tuple[Handicap, ...]:
    """Read handicaps from {"novice:actions": 3}, or from texts such as `novice:actions=3`."""
    if isinstance(given, Mapping):
        return tuple(read_handicap(game, str(key), value) for key, value in given.items())
    return tuple(read_handicap(game, *text.rsplit("=", 1)) for text in listed(given))


def read_handicap(game: Game, target: str, value: Any = None) -> Handicap:
    """Read one handicap, whose target is STRATEGY:KEY."""
    options = game.require({each.name: each for each in game.handicaps} or None, "handicaps")
    name, colon, key = target.rpartition(":")
    if value is None or not colon:
        typed = quoted(target if value is None else f"{target}={value}")
        example = f"{NOVICE if game.roster else 'random'}:{game.handicaps[0].name}=1"
        raise InputError(f"a handicap is STRATEGY:KEY=VALUE, such as {example}, not {typed}.")
    option = options[one_of(key.strip(), options, f"{game.title} handicap")]
    return Handicap(name.strip(), option.name, int(option.parse(value)))


def _handicapped(lineup: tuple[Strategy, ...], handicap: Handicap) -> tuple[Strategy, ...]:
    """The line-up, with this handicap on each player of the strategy that it names."""
    names = {each.name: each.name for each in lineup} | {each.typed: each.name for each in lineup}
    name = names[one_of(handicap.strategy, names, "strategy at this table:")]
    changed = {
        each: each.with_handicap(handicap) for each in dict.fromkeys(lineup) if each.name == name
    }
    return tuple(changed.get(each, each) for each in lineup)


def _read_match(game: Game, games: object | None, by: str | None) -> Match | None:
    if games is None and by is not None:
        raise InputError("--match-by needs --match N, the number of games in a match.")
    if games is None:
        return None
    ways = ["wins"] if "score" in game.lacks else ["points", "wins"]
    decider = one_of(plain(by or ways[0]), ways, "value of --match-by")
    return Match(whole_number(games, "--match", 1, _LONGEST_MATCH), decider)
