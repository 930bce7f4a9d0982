"""The cells of a sweep: every combination of the values of some keys."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.arguments import plain, player_count
from analyzer.errors import InputError, one_of, quoted
from analyzer.games import load_game
from analyzer.games.game import Game
from analyzer.options import Numbers, as_typed
from analyzer.reading import find_deck, find_strategy, in_folder, make_setup, read_variant
from analyzer.setups import Match, Setup
from analyzer.text_files import blaming
from analyzer.words import readable

MOST_CELLS = 100_000
_TABLE_KEYS = ("players", "variant", "strategy", "deck")
_BUILT_IN = "built-in"
_RANGE = re.compile(r"(-?[0-9]{1,4})\.\.(-?[0-9]{1,4})")


class Cell(NamedTuple):
    values: dict[str, Any]  # by key: a number where it is one, or else as typed
    setup: Setup


@dataclass(frozen=True)
class Grid:
    """What the user gave. Paths start from `folder`."""

    game: str
    vary: Mapping[str, Sequence[Any]]
    players: object | None = None
    strategies: Sequence[str] = ()
    variant: str = "basic"
    settings: Sequence[str] = ()
    deck: str | Path | None = None
    handicaps: Sequence[str] = ()
    fixed_seats: bool = False
    match: Match | None = None
    folder: Path = Path()

    def cells(self) -> list[Cell]:
        """All are checked. The last key changes fastest."""
        game = load_game(self.game)
        if (count := prod(map(len, self.vary.values()))) > MOST_CELLS:
            raise InputError(f"that is {count:,} cells, and the most is {MOST_CELLS:,}.")
        self._check_keys(game)
        axes = {key: _axis(game, key, values) for key, values in self.vary.items()}
        strategy_of = cache(lambda text: find_strategy(game, text, self.folder))
        deck_of = cache(
            lambda path: find_deck(self.game, path and in_folder(self.folder, str(path)))
        )

        def cell(values: dict[str, Any]) -> Cell:
            names = _split_lineup(values["strategy"]) if "strategy" in values else self.strategies
            deck = values.get("deck", self.deck)
            own = [f"{key}={value}" for key, value in values.items() if key not in _TABLE_KEYS]
            setup = make_setup(
                self.game,
                values.get("players", self.players),
                list(map(strategy_of, names)),
                [self.variant, values.get("variant", "basic")],
                [*self.settings, *(each for each in own if ":" not in each)],
                self.fixed_seats,
                deck_of(None if deck == _BUILT_IN else deck),
                [*self.handicaps, *(each for each in own if ":" in each)],
                self.match,
            )
            return Cell(
                {
                    readable(key): readable(each) if isinstance(each, str) else each
                    for key, each in values.items()
                },
                setup,
            )

        cells = []
        for combination in product(*axes.values()):
            values = dict(zip(axes, combination, strict=True))
            with blaming(f"at {name_cell(values)}") if values else blaming("in its one cell"):
                cells.append(cell(values))
        return cells

    def _check_keys(self, game: Game) -> None:
        fixed = {key for setting in self.settings for key in read_variant(game, setting)}
        given = {"players": self.players, "strategy": self.strategies, "deck": self.deck}
        fixed |= {key for key, value in given.items() if value}
        for key in self.vary:
            if ":" not in key:
                one_of(key, [*_TABLE_KEYS, *(each.name for each in game.options)], "key to vary:")
            if key in fixed:
                raise InputError(f"{key} is both fixed and varied. Leave one of the two out.")


def name_cell(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in values.items())


def read_axes(game: Game, texts: Sequence[str]) -> dict[str, list[str]]:
    """From KEY=V1,V2. Semicolons part values that hold commas, and 1..4 is a range."""
    axes = {}
    for text in texts:
        key, equals, listed = (part.strip() for part in text.partition("="))
        if not equals or not key:
            example = f"{game.options[0].name}=1,2"
            raise InputError(f"--vary takes KEY=V1,V2, such as {example}, not {quoted(text)}.")
        if key in axes:
            raise InputError(f"{key} is varied twice. List all its values in one --vary.")
        axes[key] = split_values(game, key, listed)
    return axes


def split_values(game: Game, key: str, text: str) -> list[str]:
    parts = [part.strip() for part in text.split(";" if ";" in text else ",")]
    option = next((each for each in game.options if each.name == key), None)
    if isinstance(option, Numbers) and ";" not in text:
        size = len(option.default)
        return [",".join(parts[first : first + size]) for first in range(0, len(parts), size)]
    values: list[str] = []
    for part in filter(None, parts):
        if ends := _RANGE.fullmatch(plain(part)):
            first, last = map(int, ends.groups())
            step = 1 if first <= last else -1
            values += map(str, range(first, last + step, step))
        else:
            values.append(part)
        if len(values) > MOST_CELLS:
            raise InputError(f"{key} has over {MOST_CELLS:,} values, the most cells of a sweep.")
    return values


def _axis(game: Game, key: str, given: Sequence[Any]) -> list[Any]:
    options = {option.name: option for option in game.options}
    values: list[Any] = []
    for value in given:
        if key == "players":
            value = player_count(value)
        elif key in options:
            value = options[key].parse(as_typed(value))
            value = value if type(value) is int else as_typed(value)
        elif key == "deck" and value is None:
            value = _BUILT_IN
        elif key == "strategy" and isinstance(value, list | tuple):
            value = "+".join(map(str, value))
        else:
            value = (
                int(value) if re.fullmatch("[0-9]{1,9}", str(value)) and ":" in key else str(value)
            )
        values.append(value)
    if not values:
        raise InputError(f"{key} has no values to try.")
    if len(set(values)) < len(values):
        raise InputError(f"{key} lists a value twice.")
    # A column of the results has one type.
    return values if len(set(map(type, values))) == 1 else list(map(str, values))


def _split_lineup(text: str) -> list[str]:
    return [name.strip() for name in text.split("+")]
