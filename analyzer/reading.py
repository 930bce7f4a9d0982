"""Reads what the user typed into a Setup."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from analyzer.arguments import plain, player_count, whole_number
from analyzer.errors import InputError, one_of, quoted
from analyzer.games import load_game
from analyzer.games.game import Game
from analyzer.setups import Match, Setup
from analyzer.strategies import MOST_BUDGET, Strategy
from analyzer.strategy_files import read_code, read_weights
from analyzer.words import readable

DEFAULT_PLAYERS = 4
DEFAULT_STRATEGY = "casual"
_LONGEST_MATCH = 1000

_COMMA_BEFORE_KEY = re.compile(r",(?=\s*[A-Za-z_][\w-]*\s*=)")


def make_setup(
    game_name: str,
    players: object | None = None,
    strategies: Sequence[str | Strategy] | None = None,
    variants: Sequence[str] = (),
    settings: Sequence[str] | None = None,
    fixed_seats: bool = False,
    deck: Any = None,
    handicaps: Sequence[str] = (),
    match: Match | None = None,
) -> Setup:
    """The variants apply in order, and then the settings. `deck` is from `find_deck`."""
    game = load_game(game_name)
    options = {option.name: option.default for option in game.options}
    for variant in variants:
        options |= read_variant(game, variant)
    for setting in settings or ():
        options |= read_settings(game, setting)
    deck = deck or game.deck
    resolved = tuple(game.resolve(options, deck).items())
    lineup = _lineup(game, players, strategies)
    for handicap in handicaps:
        lineup = _handicapped(game, lineup, handicap)
    return Setup(game.name, resolved, deck, lineup, fixed_seats, match)


def varied(setup: Setup, variant: str) -> Setup:
    """The same table, with a variant on top of its rules."""
    options = setup.game.resolve(setup.rules | read_variant(setup.game, variant), setup.deck)
    return replace(setup, options=tuple(options.items()))


def find_deck(game_name: str, path: str | Path | None) -> Any:
    """The deck in a file, or None for the built-in one."""
    game = load_game(game_name)
    if path is None:
        return None
    if game.read_deck is None:
        raise InputError(f"{game.title} has no deck to replace, so it takes no deck file.")
    return game.read_deck(str(path))


def read_match(games: object | None, by: str | None) -> Match | None:
    if games is None and by is not None:
        raise InputError("--match-by needs --match N, the number of games in a match.")
    if games is None:
        return None
    decider = one_of(plain(by or "points"), ("points", "wins"), "value of --match-by")
    return Match(whole_number(games, "--match", 1, _LONGEST_MATCH), decider)


def name_rules(variant: str, settings: Sequence[str] | None) -> str:
    """The rules as one variant, which `read_variant` takes."""
    return ",".join([variant, *(settings or ())])


def share_out_rules(
    games: Sequence[Game], variant: str, settings: Sequence[str]
) -> list[list[str]]:
    """For each game, those of the variant and the settings that are its own."""
    shares: list[list[str]] = [[] for _ in games]
    for text, read in [(variant, read_variant), *((each, read_settings) for each in settings)]:
        name = re.split("[=,]", text)[0].strip()
        known = [[*game.variants, *(option.name for option in game.options)] for game in games]
        if len(games) > 1:
            one_of(name, list(dict.fromkeys(chain(*known))), "variant or option")
        for game, names, share in zip(games, known, shares, strict=True):
            if name in names or len(games) == 1:
                read(game, text)
                share.append(text)
    return shares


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


def find_strategy(game: Game, text: str, folder: Path = Path()) -> Strategy:
    """A name, `search:BUDGET`, or `FILE.toml` or `FILE.py:NAME` in the folder."""
    known = {strategy.name: strategy for strategy in game.strategies}
    head, _, tail = text.rpartition(":")
    typed = text
    if text.lower().endswith(".toml"):
        typed = in_folder(folder, text)
        found = read_weights(game, typed, known["expert"])
    elif head.lower().endswith(".py"):
        found = read_code(in_folder(folder, head), tail)
        typed = found.name
    elif text.lower().endswith(".py"):
        raise InputError(f"name the function too, as in {text}:NAME.")
    elif head == "search":
        budget = whole_number(tail, "the budget of search", 1, MOST_BUDGET)
        found = known["search"].with_weights({"budget": budget})
    else:
        found = known[one_of(text, known, f"{game.title} strategy")]
    return replace(found, name=readable(text), typed=typed)


def in_folder(folder: Path, path: str) -> str:
    return path if folder == Path() or path.startswith("~") else str(folder / path)


def _lineup(
    game: Game, players: object | None, given: Sequence[str | Strategy] | None
) -> tuple[Strategy, ...]:
    lineup = tuple(
        find_strategy(game, each) if isinstance(each, str) else each
        for each in given or [DEFAULT_STRATEGY]
    )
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


def _handicapped(game: Game, lineup: tuple[Strategy, ...], text: str) -> tuple[Strategy, ...]:
    options = {option.name: option for option in game.handicaps}
    target, equals, value = text.rpartition("=")
    name, colon, key = target.rpartition(":")
    if not equals or not colon:
        example = f"novice:{game.handicaps[0].name}=1"
        raise InputError(
            f"a handicap is STRATEGY:KEY=VALUE, such as {example}, not {quoted(text)}."
        )
    names = {each.name: each.name for each in lineup} | {each.typed: each.name for each in lineup}
    name = names[one_of(name.strip(), names, "strategy at this table:")]
    option = options[one_of(key.strip(), options, f"{game.title} handicap")]
    given = {option.name: int(option.parse(value))}
    return tuple(
        replace(each, handicap=tuple(sorted((dict(each.handicap) | given).items())))
        if each.name == name
        else each
        for each in lineup
    )
