"""The changes that a search may make, and the tables that they lead to."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product
from math import ceil, prod
from typing import Any

import numpy as np

from analyzer.common.errors import InputError, one_of
from analyzer.common.text import listed
from analyzer.inputs.grids import split_values
from analyzer.inputs.table_spec import TableSpec
from analyzer.model.options import (
    Cell,
    Choice,
    Count,
    DeckCount,
    Numbers,
    Option,
    Options,
    as_typed,
)
from analyzer.model.rules import ChangeAxis, RuleChange, number_axis
from analyzer.model.setup import Setup
from analyzer.model.strategy import Handicap, Strategy
from analyzer.stats.metrics import wins_of
from analyzer.studies.suggest.targets import Goal

_MOST_HANDICAPS = 200
_MOST_HOUSE_VALUES = 25  # They are many, and are searched in pairs.
_LEAST_TOP_BONUS = 10
_HASTE = 10  # With no starting network, the search gives each master this part of a lesson.


@dataclass(frozen=True)
class Candidate:
    """A set of changes to try, and how far it goes along each axis."""

    steps: tuple[int, ...]
    changes: tuple[RuleChange, ...]

    @property
    def options(self) -> frozenset[str]:
        return frozenset(change.option for change in self.changes)

    @property
    def size(self) -> tuple[int, float]:
        return len(self.options), round(sum(change.distance for change in self.changes), 9)


@dataclass(frozen=True)
class Space:
    """The tables as given, and the axes along which a search may change them."""

    spec: TableSpec  # unresolved, so that a default can still follow the option that it names
    tables: Sequence[Setup]  # as given, at each player count
    axes: Sequence[ChangeAxis]

    @property
    def changes_deck(self) -> bool:
        return any(change.edit for axis in self.axes for change in axis.down + axis.up)

    @property
    def count(self) -> int:
        return prod(1 + len(axis.down + axis.up) for axis in self.axes)

    def unlearned(self) -> "Space":
        """The same space with little learning, as the search tries too many rules for more."""
        games, learning = 0, self.spec.game.learning
        if learning and not learning.has_start:
            games = learning.games_at(self.tables[0].rules, learning.first_use_games // _HASTE)
            games = games if self.spec.learn_games is None else min(games, self.spec.learn_games)
        tables = [replace(table, learn_games=games, is_rough=True) for table in self.tables]
        spec = replace(self.spec, learn_games=games, is_rough=True)
        return replace(self, spec=spec, tables=tables)

    def at(self, steps: Sequence[int]) -> Candidate:
        """The candidate at these steps along the axes, without any that another would undo."""
        pairs = list(zip(self.axes, steps, strict=True))
        moved = {axis.option for axis, step in pairs if axis.at(step)}
        undone = self._undone(moved)
        kept = tuple(
            0 if axis.option in undone else max(min(step, len(axis.up)), -len(axis.down))
            for axis, step in pairs
        )
        return Candidate(kept, tuple(filter(None, map(ChangeAxis.at, self.axes, kept))))

    def _undone(self, options: set[str]) -> set[str]:
        undone_by = self.spec.game.undone_by
        return {each for each in options if options.intersection(undone_by.get(each, ()))}

    def changing(self, count: int, avoided: Sequence[frozenset[str]]) -> Iterator[Candidate]:
        """Every candidate that moves on this many axes, but none that includes an avoided set."""
        places = range(len(self.axes))
        for chosen in combinations(places, count):
            options = {self.axes[at].option for at in chosen}
            if not (self._undone(options) or any(each <= options for each in avoided)):
                steps = (_steps(self.axes[at]) if at in chosen else [0] for at in places)
                yield from map(self.at, product(*steps))

    def setups(self, candidate: Candidate) -> list[Setup]:
        """A candidate's table at each player count. An InputError means that its changes clash."""
        spec, first, settings = self.spec, self.tables[0], dict[str, Any]()
        for change in candidate.changes:
            if change.edit:
                spec = replace(spec, deck=change.edit(spec.deck or first.deck))
            elif change.handicap:
                spec = spec.with_handicaps(change.handicap)
            elif change.place is None:
                settings[change.option] = change.value
            else:
                numbers = list((first.options | settings)[change.option])
                numbers[change.place] = change.value
                settings[change.option] = tuple(numbers)
        return [spec.with_settings(Options(settings)).setup(each.players) for each in self.tables]


def _steps(axis: ChangeAxis) -> list[int]:
    return [step for step in range(-len(axis.down), len(axis.up) + 1) if step]


def split_vary(given: Any) -> list[tuple[str, Any]]:
    """List what to vary, each with its values or None."""
    if isinstance(given, Mapping):
        return list(given.items())
    parts = (text.partition("=") for text in listed(given))
    return [(key, values if equals else None) for key, equals, values in parts]


def read_space(
    vary: Sequence[tuple[str, Any]], spec: TableSpec, tables: Sequence[Setup], goals: Sequence[Goal]
) -> Space:
    """Turn what --vary names into axes of change. With nothing named, the goals decide."""
    table, game, options = tables[0], spec.game, spec.game.named_options
    players = {
        f"{strategy.name}:{option.name}": (strategy, option)
        for strategy in table.strategies
        for option in game.handicaps
        if len(table.strategies) > 1
    }
    cards = game.decks.changes(table.deck) if game.decks else {}
    cards = {**cards, **{axis.option: [axis] for group in cards.values() for axis in group}}
    chosen = spec.variant | spec.settings
    fixed = {*game.readings, *game.house_rules, *chosen}
    free = [key for key, each in options.items() if not (key in fixed or isinstance(each, Numbers))]
    cells = [each for key in free if isinstance(each := options[key], Cell)]
    # Most blank cells are powers that a card lacks. They are tried where their group is named.
    blank = {each.name for each in cells if not table.options[each.name]}
    groups = {
        **_groups_of(cells, options),
        "options": [key for key in free if key not in blank],
        "readings": list(game.readings),
        "house": [key for key in game.house_rules if key not in chosen],
        "handicaps": list(players),
    }

    shares = list(map(wins_of, table.strategies))
    is_about_a_player = players and any(goal.metric in shares for goal in goals)
    axes: dict[str, Sequence[ChangeAxis]] = {}
    for word, given in vary or [("handicaps" if is_about_a_player else "options", None)]:
        key = word.strip()
        if not players and (key == "handicaps" or ":" in key):
            raise InputError(
                "a handicap needs a mixed line-up. Give --strategy once for each seat."
            )
        names = [*groups, *cards, *options, *players] if given is None else [*options, *players]
        one_of(key, names, "thing to vary:")
        values = [] if given is None else split_values(game, key, given)
        if given is not None and not values:
            raise InputError(f"{key} has no values to try.")
        for name in groups.get(key, [key]):
            if name in axes and name != key:
                continue
            if name in players:
                axes[name] = [_handicap_axis(table, *players[name], values)]
            else:
                axes[name] = cards.get(name) or _option_axes(table, options[name], values)
    # More of a thing that the given rules switch off would be undone too.
    switched = {key for key, value in chosen.items() if value != game.defaults[key]}
    worthwhile = (
        axis._replace(up=()) if switched.intersection(game.undone_by.get(axis.option, ())) else axis
        for each in axes.values()
        for axis in each
    )
    return Space(spec, tables, [axis for axis in dict.fromkeys(worthwhile) if axis.option])


def _groups_of(cells: Sequence[Cell], taken: Collection[str]) -> dict[str, list[str]]:
    """The cells of each row and of each column of a sheet, unless an option has its name."""
    groups: dict[str, list[str]] = {}
    for cell in cells:
        for name in {cell.row, cell.column}.difference(taken):
            groups.setdefault(name, []).append(cell.name)
    return groups


def _option_axes(table: Setup, option: Option, values: list[Any]) -> list[ChangeAxis]:
    """The axes along which one option may move: to these values, or by default to any."""
    name, now = option.name, table.options[option.name]

    def change(value: Any, distance: float, place: int | None = None) -> RuleChange:
        key = name if place is None else f"{name}[{place}]"
        return RuleChange(name, f"{key}={as_typed(value)}", distance, value=value, place=place)

    def resolved(value: Any) -> Any:
        """Fill in a default. A refused value is kept, as another change may make room for it."""
        if value != option.default and not isinstance(option, DeckCount):
            return value
        return table.game.resolve(table.options.set(name, value), table.deck)[name]

    given = list(dict.fromkeys(resolved(option.parse(value)) for value in values))
    if isinstance(option, Count):
        high = resolved(option.default) if isinstance(option, DeckCount) else option.high
        most = _MOST_HOUSE_VALUES if option.is_house_rule else table.game.most_values_tried
        axis = number_axis(now, given or _values_about(now, option.low, high, most), change)
        # An option that follows another has to be set, to stay as it is while that one moves.
        may_stay = option.default in table.options and now in (given or [now])
        return [axis._replace(up=(change(now, 0), *axis.up)) if may_stay else axis]
    if isinstance(option, Cell) and not isinstance(now, bool):
        return [
            number_axis(
                now, given or _values_for(option, now, table.game.most_values_tried), change
            )
        ]
    if isinstance(option, Numbers):
        # Distances are measured against the whole list, as some of its numbers are 0.
        size = max(sum(map(abs, now)), 1)
        if not given:
            top = min(max(2 * max(map(abs, now)), _LEAST_TOP_BONUS), option.limit)
            tried = range(0, top + 1, max(top // 20, 1))
            return [
                number_axis(was, tried, partial(change, place=at), size)
                for at, was in enumerate(now)
            ]
        gaps = {new: sum(abs(a - b) for a, b in zip(new, now, strict=True)) for new in given}
        nearest = sorted((new for new in given if new != now), key=lambda new: gaps[new])
        return [ChangeAxis((), tuple(change(new, gaps[new] / size) for new in nearest))]
    both = [option.default, option.other] if isinstance(option, Choice) else [True, False]
    return [ChangeAxis((), tuple(change(value, 1) for value in given or both if value != now))]


def _values_for(cell: Cell, now: Any, most: int) -> Sequence[Any]:
    """The values to try in a cell: from 0 or its column's lowest, to a little past its highest."""
    low, high = min(cell.low, now, 0), max(cell.high, now * 1.5, now + isinstance(now, int))
    if isinstance(now, int):
        return _values_about(now, int(low), ceil(high), most)
    return [float(f"{value:.3g}") for value in np.linspace(low, high, most)]


def _values_about(now: int, low: int, high: int, most: int) -> Sequence[int]:
    """The values from low to high, or if too many, ever fewer as they get further from now."""
    if high - low < most:
        return range(low, high + 1)
    gaps = [round(gap) for gap in np.geomspace(1, high - low, most // 2).tolist()]
    return [min(max(now + side * gap, low), high) for gap in gaps for side in (-1, 1)]


def _handicap_axis(
    table: Setup, strategy: Strategy, option: Count, values: list[Any]
) -> ChangeAxis:
    """The axis along which one player's handicap may move."""
    key = f"{strategy.name}:{option.name}"
    now = (table.options | strategy.handicap).get(option.name, option.default)

    def change(value: int, distance: float) -> RuleChange:
        handicap = Handicap(strategy.name, option.name, value)
        return RuleChange(key, f"{key}={value}", distance, handicap=handicap)

    most = option.high
    if option.name not in table.options:
        # A head start beyond any score that can be made changes nothing more.
        most = min(most, table.limits.highest_score)
    every = range(option.low, most + 1, max(most // _MOST_HANDICAPS, 1))
    return number_axis(now, [int(option.parse(value)) for value in values] or every, change)
