"""The cells of a sweep: every combination of the values of some keys."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, blaming, one_of, quoted
from analyzer.common.numbers import plain
from analyzer.common.text import listed, readable
from analyzer.common.text_files import Named, sources
from analyzer.inputs.game_files import find_deck
from analyzer.inputs.strategy_files import find_strategy
from analyzer.inputs.table_spec import (
    TableSpec,
    player_count,
    read_handicap,
    read_options,
    read_variant,
)
from analyzer.model.game import Game
from analyzer.model.options import Numbers, Options, as_typed
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy

MOST_CELLS = 100_000
BUILT_IN_DECK = "built-in"
_RANGE = re.compile(r"(-?[0-9]{1,4})\.\.(-?[0-9]{1,4})")


class Cell(NamedTuple):
    """One combination of a sweep's values, and the table that it gives."""

    values: dict[str, Any]  # by key: a number where it is one, or else as typed
    setup: Setup
    variant: Options

    @property
    def overridden(self) -> list[str]:
        """The options of its variant that other values have set otherwise."""
        game, options, deck = self.setup.game, self.setup.options, self.setup.deck
        return [
            key
            for key, value in self.variant.items()
            if game.resolve(options.set(key, value), deck)[key] != options[key]
        ]


class Experiment(NamedTuple):
    """A sweep, checked and ready to play."""

    cells: Sequence[Cell]
    rules_name: str  # of what all cells share
    title: str | None
    games: int
    seed: int
    details: bool


class _Level(NamedTuple):
    """One value of one key."""

    label: int | str
    apply: Callable[[TableSpec], TableSpec]
    variant: Options = Options()


def read_cells(table: TableSpec, axes: Mapping[str, Sequence[Any]], folder: Path) -> list[Cell]:
    """Make and check every combination of the values. The last key changes fastest."""
    if (count := prod(map(len, axes.values()))) > MOST_CELLS:
        raise InputError(f"that is {count:,} cells, and the most is {MOST_CELLS:,}.")
    fixed = {
        "players": table.players,
        "variant": None,
        "strategy": table.strategies,
        "deck": table.deck,
    }
    for key in axes:
        if ":" not in key:
            one_of(key, [*fixed, *table.game.named_options], "key to vary:")
        if fixed.get(key) or key in table.settings:
            raise InputError(f"{key} is both fixed and varied. Leave one of the two out.")
    keys = list(map(readable, axes))
    cells, lineups = [], dict[tuple[Strategy, ...], tuple[Strategy, ...]]()
    for levels in product(*(_levels(table.game, key, axes[key], folder) for key in axes)):
        values = {key: level.label for key, level in zip(keys, levels, strict=True)}
        spec, variant = table, Options()
        for level in levels:
            spec, variant = level.apply(spec), level.variant or variant
        with blaming(f"at {name_cell(values)}" if values else "in its one cell"):
            setup = spec.setup()
        lineup = lineups.setdefault(setup.lineup, setup.lineup)  # One copy serves many cells.
        cells.append(Cell(values, replace(setup, lineup=lineup), variant))
    return cells


def name_cell(values: Mapping[str, Any]) -> str:
    """Name a cell by its values, as in `doubles=1, players=2`."""
    return ", ".join(f"{key}={value}" for key, value in values.items())


def read_axes(game: Game, given: Any) -> dict[str, list[Any]]:
    """Read the values to vary, from a mapping or from texts such as KEY=V1,V2."""
    if isinstance(given, Mapping):
        return {key: split_values(game, key, values) for key, values in given.items()}
    axes = {}
    for text in listed(given):
        key, equals, values = (part.strip() for part in text.partition("="))
        if not equals or not key:
            example = f"{next(iter(game.named_options), 'players')}=1,2"
            raise InputError(f"--vary takes KEY=V1,V2, such as {example}, not {quoted(text)}.")
        if key in axes:
            raise InputError(f"{key} is varied twice. List all its values in one --vary.")
        axes[key] = split_values(game, key, values)
    return axes


def split_values(game: Game, key: str, given: Any) -> list[Any]:
    """List one key's values. In text, semicolons part any with commas, and 1..4 is a range."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        parts = list(given)
    elif isinstance(given, Named):
        parts = [given]
    else:
        parts = [part.strip() for part in str(given).split(";" if ";" in str(given) else ",")]
    option = game.named_options.get(key)
    if isinstance(option, Numbers) and not any("," in as_typed(part) for part in parts):
        size = len(option.default)
        return [parts[first : first + size] for first in range(0, len(parts), size)]
    values: list[Any] = []
    for part in parts:
        if ends := _RANGE.fullmatch(plain(part)):
            first, last = map(int, ends.groups())
            step = 1 if first <= last else -1
            values += range(first, last + step, step)
        elif str(part):
            values.append(part)
        if len(values) > MOST_CELLS:
            raise InputError(f"{key} has over {MOST_CELLS:,} values, the most cells of a sweep.")
    return values


def _levels(game: Game, key: str, given: Sequence[Any], folder: Path) -> list[_Level]:
    levels = [_level(game, key, value, folder) for value in given]
    labels = [level.label for level in levels]
    if not levels:
        raise InputError(f"{key} has no values to try.")
    if len(set(labels)) < len(labels):
        raise InputError(f"{key} lists a value twice.")
    # A column of the results has one type.
    if all(type(label) is int for label in labels):
        return levels
    return [level._replace(label=readable(as_typed(level.label))) for level in levels]


def _level(game: Game, key: str, value: Any, folder: Path) -> _Level:
    """Read one value of a key, as its label and the change that it makes to a table."""
    if key == "players":
        players = player_count(game, value)
        return _Level(players, lambda table: replace(table, players=players))
    if key == "variant":
        variant = read_variant(game, str(value))
        return _Level(str(value), lambda table: table.with_variant(variant), variant)
    if key == "strategy":
        label = "+".join(listed(value))
        given = sources(value if isinstance(value, list | tuple | Named) else label.split("+"))
        names = [each.strip() if isinstance(each, str) else each for each in given]
        lineup = tuple(find_strategy(game, name, folder) for name in names)
        return _Level(label, lambda table: replace(table, strategies=lineup))
    if key == "deck":
        label = BUILT_IN_DECK if value is None else str(value)
        deck = None if label == BUILT_IN_DECK else find_deck(game, value, folder)
        return _Level(label, lambda table: replace(table, deck=deck))
    if ":" in key:
        handicap = read_handicap(game, key, value)
        return _Level(handicap.value, lambda table: table.with_handicaps(handicap))
    setting = read_options(game, [(key, value)])
    return _Level(setting[key], lambda table: table.with_settings(setting))
