"""The changes that a search may make, and the tables that they lead to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from math import prod
from typing import Any

from analyzer.errors import InputError, one_of
from analyzer.grids import split_values
from analyzer.knobs import Change, Knob, number_knob
from analyzer.options import Choice, Count, Numbers, Option, as_typed
from analyzer.reading import make_setup, read_variant
from analyzer.setups import Setup
from analyzer.strategies import Strategy
from analyzer.studies.suggest.targets import Goal

_MOST_VALUES = 200
_LEAST_TOP_BONUS = 10


@dataclass(frozen=True)
class Candidate:
    """How far each knob is turned."""

    steps: tuple[int, ...]
    changes: tuple[Change, ...]

    @property
    def options(self) -> frozenset[str]:
        return frozenset(change.option for change in self.changes)

    @property
    def size(self) -> tuple[int, float]:
        return len(self.options), round(sum(change.distance for change in self.changes), 9)


@dataclass(frozen=True)
class Space:
    tables: Sequence[Setup]  # as given, at each player count
    rules: Sequence[str]  # as typed, so that a default can still follow the option that it names
    knobs: Sequence[Knob]

    @property
    def changes_deck(self) -> bool:
        return any(change.edit for knob in self.knobs for change in knob.down + knob.up)

    @property
    def count(self) -> int:
        return prod(1 + len(knob.down + knob.up) for knob in self.knobs)

    def at(self, steps: Sequence[int]) -> Candidate:
        pairs = list(zip(self.knobs, steps, strict=True))
        kept = tuple(max(min(step, len(knob.up)), -len(knob.down)) for knob, step in pairs)
        return Candidate(kept, tuple(filter(None, (knob.turned(step) for knob, step in pairs))))

    def turning(self, count: int, avoided: Sequence[frozenset[str]]) -> Iterator[Candidate]:
        """Every candidate with this many knobs turned, but none that includes an avoided set."""
        places = range(len(self.knobs))
        for chosen in combinations(places, count):
            options = {(self.knobs[at].up + self.knobs[at].down)[0].option for at in chosen}
            if not any(each <= options for each in avoided):
                turns = (_turns(self.knobs[at]) if at in chosen else [0] for at in places)
                yield from map(self.at, product(*turns))

    def setups(self, candidate: Candidate) -> list[Setup]:
        """An InputError means that its changes do not go together."""
        first, changes = self.tables[0], candidate.changes
        deck = first.deck
        for change in changes:
            deck = change.edit(deck) if change.edit else deck
        handicaps = [change.handicap for change in changes if change.handicap]
        rules = [*self.rules, *_settings(first, changes)]
        return [
            make_setup(
                first.game_name, None, each.lineup, rules, (), each.fixed_seats, deck, handicaps
            )
            for each in self.tables
        ]

    def sentence(self, candidate: Candidate) -> str:
        """The changes as a rulebook would put them."""
        game, rules = self.tables[0].game, self.setups(candidate)[0].rules
        sentences = (
            each.sentence or game.rule_sentence(each.option, rules[each.option])
            for each in candidate.changes
        )
        return " ".join(dict.fromkeys(sentences)) or "Keep the rules as they are."


def _turns(knob: Knob) -> list[int]:
    return [step for step in range(-len(knob.down), len(knob.up) + 1) if step]


def _settings(table: Setup, changes: Sequence[Change]) -> Iterator[str]:
    """A setting such as bonus[4]=7 changes one number of a list."""
    lists: dict[str, list[Any]] = {}
    for change in changes:
        key, _, value = change.setting.partition("=")
        if key.endswith("]"):
            numbers = lists.setdefault(change.option, list(table.rules[change.option]))
            numbers[int(key[key.index("[") + 1 : -1])] = value
        elif key:
            yield change.setting
    yield from (f"{key}={as_typed(numbers)}" for key, numbers in lists.items())


def read_space(
    vary: Sequence[str], tables: Sequence[Setup], rules: Sequence[str], goals: Sequence[Goal]
) -> Space:
    table, game = tables[0], tables[0].game
    options = {option.name: option for option in game.options}
    readings = list(game.readings)
    fixed = {key for text in rules for key in read_variant(game, text)}
    players = {
        f"{strategy.name}:{option.name}": (strategy, option)
        for strategy in table.strategies
        for option in game.handicaps
        if len(table.strategies) > 1
    }
    cards = game.deck_knobs(table.deck) if game.deck_knobs else {}
    plain = [name for name, each in options.items() if not isinstance(each, Numbers)]
    groups = {"options": [name for name in plain if name not in {*readings, *fixed}]}
    groups |= {"readings": readings, "handicaps": list(players)}

    named = {f"win_share[{strategy.name}]" for strategy in table.strategies}
    is_about_a_player = players and any(goal.metric in named for goal in goals)
    knobs: dict[str, Sequence[Knob]] = {}
    for text in vary or ["handicaps" if is_about_a_player else "options"]:
        key, equals, listed = (part.strip() for part in text.partition("="))
        if not players and (key == "handicaps" or ":" in key):
            raise InputError(
                "a handicap needs a mixed line-up. Give --strategy once for each seat."
            )
        names = [*options, *players] if equals else [*groups, *cards, *options, *players]
        one_of(key, names, "thing to vary:")
        values = split_values(game, key, listed) if equals else None
        if values == []:
            raise InputError(f"{key} has no values to try.")
        for name in groups.get(key, [key]):
            if name in knobs and name != key:
                continue
            if name in players:
                knobs[name] = [_handicap_knob(table, *players[name], values)]
            else:
                knobs[name] = cards.get(name) or _option_knobs(table, options[name], values)
    turnable = [knob for each in knobs.values() for knob in each if knob.down or knob.up]
    if not turnable:
        raise InputError("there is nothing to change. Give --vary an option, or other values.")
    return Space(tables, rules, turnable)


def _option_knobs(table: Setup, option: Option, texts: list[str] | None) -> list[Knob]:
    name, now = option.name, table.rules[option.name]

    def change(value: Any, distance: float, key: str = name) -> Change:
        setting = f"{key}={as_typed(value)}"
        return Change(name, setting, distance, setting=setting)

    def resolved(value: Any) -> Any:
        return table.game.resolve(table.rules | {name: value}, table.deck)[name]

    given = [resolved(option.parse(text)) for text in texts or ()]
    if isinstance(option, Count):
        most = resolved("all") if option.default == "all" else option.high
        knob = number_knob(now, given or range(option.low, most + 1), change)
        # An option that follows another has to be set, to stay as it is while that one moves.
        may_stay = option.default in table.rules and now in (given or [now])
        return [knob._replace(up=(change(now, 0), *knob.up)) if may_stay else knob]
    if isinstance(option, Numbers) and not given:
        top = min(max(2 * max(map(abs, now)), _LEAST_TOP_BONUS), option.limit)
        values = range(0, top + 1, max(top // 20, 1))
        # Each number's distance is measured against the whole list, as some of them are 0.
        whole = max(sum(map(abs, now)), 1)
        return [
            number_knob(was, values, partial(_scaled, change, f"{name}[{at}]", was, whole))
            for at, was in enumerate(now)
        ]
    if isinstance(option, Numbers):
        whole = max(sum(map(abs, now)), 1)
        gaps = {new: sum(abs(a - b) for a, b in zip(new, now, strict=True)) for new in given}
        changes = (
            change(new, gaps[new] / whole)
            for new in sorted(gaps, key=gaps.__getitem__)
            if gaps[new]
        )
        return [Knob((), tuple(changes))]
    both = [option.default, option.other] if isinstance(option, Choice) else [True, False]
    return [
        Knob((), tuple(change(value, 1) for value in dict.fromkeys(given or both) if value != now))
    ]


def _scaled(change: Any, key: str, was: int, whole: int, value: int, distance: float) -> Change:
    return change(value, abs(value - was) / whole, key)


def _handicap_knob(
    table: Setup, strategy: Strategy, option: Count, texts: list[str] | None
) -> Knob:
    key, game = f"{strategy.name}:{option.name}", table.game
    now = (table.rules | dict(strategy.handicap)).get(option.name, option.default)

    def change(value: int, distance: float) -> Change:
        sentence = game.handicap_sentence(strategy.name, option.name, value)
        return Change(key, f"{key}={value}", distance, sentence, handicap=f"{key}={value}")

    # A head start beyond any score that can be made changes nothing more.
    limits = game.limits(table)
    most = option.high if option.name in table.rules else min(option.high, limits.highest_score)
    values = range(option.low, most + 1, max(most // _MOST_VALUES, 1))
    return number_knob(
        now, [int(option.parse(text)) for text in texts] if texts else values, change
    )
