"""A game file at one table: run with those options and players, and checked."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from inspect import signature
from math import prod
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from analyzer.common.errors import InputError, blaming, quoted
from analyzer.model.figures import MOVE_FAMILIES, ROLE_GAP
from analyzer.model.metrics import STANDARD_METRICS
from analyzer.model.options import Option
from analyzer.tabletop import rewriting
from analyzer.tabletop.declaring import TABLE, Field, TableRun, whole
from analyzer.tabletop.effects import Effects
from analyzer.tabletop.tally_uses import refuse_misused_tallies
from analyzer.tabletop.texts import GameText
from analyzer.user_code.copies import copy_function, fingerprint
from analyzer.user_code.running import Rewrite, load_file
from kernels.compiler.user_code import UserFunction
from kernels.core.records import MAX_PLAYERS
from kernels.game_files.state import (
    FIRST_FIELD,
    LONGEST,
    MOST_CELLS,
    MOST_MOVES,
    MOST_NUMBERS,
    POINTS,
)

_ARGUMENTS = {
    "setup": ("s",),
    "legal": ("s", "move"),
    "play": ("s", "move"),
    "play_together": ("s", "moves"),
    "show": ("view",),
}
# What the state or a strategy's view already has.
_RESERVED = ("turn", "seat", "legal", "players", "options", "sizes", "chance", "memory")
_METRICS = {each.name for each in (*STANDARD_METRICS, ROLE_GAP, *MOVE_FAMILIES)}
_ONE_TO_A_GAME = ("points", "teams", "roles")


class Placed(NamedTuple):
    """A field among the cells. The arrays have its shape, with any seat first."""

    field: Field
    cells: Any
    start: Any
    high: Any

    @property
    def first(self) -> int:
        return int(self.cells.flat[0])

    def is_seen(self, owner: int, viewer: int) -> bool:
        return self.field.seen == "all" or (self.field.seen == "owner" and owner == viewer)

    def rows(self) -> Iterator[tuple[int, Any]]:
        """The cells of each owner, in one row."""
        return enumerate(self.cells.reshape(len(self.cells) if self.field.per_seat else 1, -1))


@dataclass(frozen=True, eq=False)
class Declaration:
    """What a game file says of itself at one table."""

    text: GameText
    title: str
    summary: str
    counts: range
    players: int
    options: Mapping[str, Option]
    values: Mapping[str, Any]  # of the options
    moves: tuple[str, ...]
    fields: Mapping[str, Placed]
    tallies: Mapping[str, Placed]  # in the cells after the state's
    functions: Mapping[str, FunctionType]  # as plain Python
    for_points: bool
    is_cooperative: bool  # as declared. A table of one is so anyway.
    limit: int | None  # on the moves of a game
    has_rounds: bool
    watches_legal: bool
    copy: UserFunction  # of the rules, to compile
    identity: UserFunction  # the same, with any modules as they were written

    @property
    def path(self) -> str:
        return self.text.path

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all but the file's text, which does not show what it reads from others."""
        tallies = [(name, each.field.names) for name, each in self.tallies.items()]
        return fingerprint([self.identity, self.shape, *self._aims, *tallies], self.path)

    @cached_property
    def version(self) -> str:
        """A hash of the rules at this table, which no comment or change of layout alters."""
        code = list(map(ast.unparse, self.text.trees().values()))
        parts = [code, self.identity, self.shape, *self._aims]
        return fingerprint(parts, known_texts=self.text.sources)

    @property
    def _aims(self) -> list[object]:
        """What decides who wins, besides the rules' code. Sides are listed only if it has any."""
        sides = [self.is_cooperative, self.teams and self.teams.first]
        return [self.for_points, self.limit, *(sides if any(sides) else ())]

    @cached_property
    def shape(self) -> str:
        """A hash of what a network's weights mean."""
        fields = [
            (name, each.field.low, each.field.seen, each.cells, each.start, each.high)
            for name, each in self.fields.items()
        ]
        return fingerprint([self.players, self.moves, fields])

    @cached_property
    def cells(self) -> int:
        """How many the state has, rounded up so that loops over them are all in vector steps."""
        return _cells_of(self.fields)

    @property
    def is_open(self) -> bool:
        return all(each.field.seen == "all" for each in self.fields.values())

    @property
    def points(self) -> Field | None:
        return next((f for f, *_ in self.fields.values() if f.kind == "points"), None)

    @property
    def teams(self) -> Placed | None:
        return next((each for each in self.fields.values() if each.field.kind == "teams"), None)

    @property
    def roles(self) -> Placed | None:
        return next((each for each in self.fields.values() if each.field.kind == "roles"), None)


def declare(text: GameText, given: Mapping[str, Any], players: int | None) -> Declaration:
    """Run the file with these options and players. None is its usual number of players."""
    path = text.path
    names = _run_plainly(text, table := TableRun(given, players))
    if table.has_ordered_set:
        other = _run_plainly(text, TableRun(given, players, reverses_sets=True))
        _refuse_other_values(path, names, other)
    with blaming(path):
        count = whole(_needed(names, "PLAYERS", "PLAYERS = 2"), "PLAYERS", 1, MAX_PLAYERS)
        moves = _moves(_needed(names, "MOVES", 'MOVES = ["roll", "hold"]'))
        fields = _place(_needed(names, "State", "class State:"), count)
        tallies = _place_tallies(names["State"], count, _cells_of(fields))
        functions = _functions(names)
        limit = whole(names["LONGEST"], "LONGEST", 1, LONGEST) if "LONGEST" in names else None
        for_points = bool(names.get("FOR_POINTS"))
        if for_points and not any(each.field.kind == "points" for each in fields.values()):
            raise InputError("FOR_POINTS needs a field of points, such as chips = points(-9, 9).")
        # A file may have a move or a card of this name, which is then a number.
        is_cooperative = names.get("COOPERATIVE") is True
        if is_cooperative and any(each.field.kind == "teams" for each in fields.values()):
            raise InputError("a COOPERATIVE game has one team. Leave out either that or teams.")
    trees, depths = text.trees(), {name: each.cells.ndim for name, each in fields.items()}
    effects, sources = Effects(trees.values()), tuple(text.sources.values())
    for_module = rewriting.ForCompiling(sources, tuple(depths.items()))
    for_game = replace(for_module, entry=(tuple(functions), len(moves)))
    refuse_misused_tallies(trees, {key: each.cells.ndim for key, each in tallies.items()}, effects)

    def run(for_modules: Rewrite) -> ModuleType:
        with _at(TableRun(given, players)):
            return text.run(for_game, for_modules, rewriting.NAMES)

    def take(compiled_names: dict[str, Any]) -> UserFunction:
        with blaming(path):
            return copy_function(compiled_names[rewriting.ENTRY])

    # A fingerprint holds a module's bytecode, which must not follow our ways of rewriting it.
    identity = load_file(path, lambda: run(rewriting.as_written), take)
    copy = take(vars(run(for_module))) if text.modules else identity
    rewriting.refuse_departures(trees, depths, effects, copy)
    options, declared = table.options, {name: each.field for name, each in fields.items()}
    title, _, summary = (ast.get_docstring(trees[path]) or "").partition("\n")
    return Declaration(
        text,
        title.strip().rstrip("."),
        " ".join(summary.split()),
        table.counts or range(count, count + 1),
        count,
        options,
        {name: given.get(name, each.default) for name, each in options.items()},
        moves,
        fields,
        tallies,
        functions,
        for_points,
        is_cooperative,
        limit,
        rewriting.ends_rounds(copy),
        "legal" in functions and effects.needs_watching(declared),
        copy,
        identity,
    )


def _run_plainly(text: GameText, table: TableRun) -> dict[str, Any]:
    """The file's names, with its functions as plain Python."""
    with _at(table):
        plain = rewriting.for_plain_play
        return vars(text.run(plain, plain, rewriting.PLAIN_NAMES))


def _refuse_other_values(path: str, names: dict[str, Any], other: dict[str, Any]) -> None:
    """Refuse a file whose game differs between two runs with its sets in opposite orders."""
    functions = [each for each in names.values() if isinstance(each, FunctionType)]
    for name in sorted({"MOVES", "State"}.union(*map(rewriting.words_in, functions)) & {*names}):
        values = [each.get(name) for each in (names, other)]
        if name == "State":
            values = [[f for f in vars(each).values() if isinstance(f, Field)] for each in values]
        if not isinstance(values[0], ModuleType) and len(set(map(fingerprint, values))) > 1:
            raise InputError(
                f"{path} makes {name} from a set of texts, whose order is different each time "
                "that Python starts. Write a list in its place, or sorted(...) round it."
            )


@contextmanager
def _at(table: TableRun) -> Iterator[None]:
    token = TABLE.set(table)
    try:
        yield
    finally:
        TABLE.reset(token)


def _needed(names: Mapping[str, Any], name: str, example: str) -> Any:
    if name not in names:
        raise InputError(f"a game needs {name}, as in `{example}`. `analyzer new` starts one.")
    return names[name]


def _moves(given: Any) -> tuple[str, ...]:
    """The names of the moves, from a list of them or their number."""
    if not isinstance(given, list | tuple | range):
        given = range(whole(given, "MOVES, unless it is a list of names,", 1, MOST_MOVES))
    if not given or given[MOST_MOVES:]:  # A range may be too long for len().
        raise InputError(
            f"MOVES has {'too many moves' if given else 'no move'}, and there must be 1 to "
            f"{MOST_MOVES:,}. A large choice can be made in two moves."
        )
    moves = tuple(map(str, given))
    if twice := [name for name in moves if moves.count(name) > 1]:
        raise InputError(f"MOVES has {quoted(twice[0])} twice. Give each a name of its own.")
    return moves


def _functions(names: Mapping[str, Any]) -> dict[str, FunctionType]:
    """The functions that the analyzer calls, checked for their arguments and their spelling."""
    functions = {name: names[name] for name in _ARGUMENTS if name in names}
    for name, function in functions.items():
        wanted = f"def {name}({', '.join(_ARGUMENTS[name])})"
        if not isinstance(function, FunctionType):
            raise InputError(f"{name} must be a function: {wanted}.")
        if len(signature(function).parameters) != len(_ARGUMENTS[name]):
            raise InputError(f"line {function.__code__.co_firstlineno}: this must be {wanted}.")
    if not {"play", "play_together"} & functions.keys():
        raise InputError("a game needs def play(s, move), or def play_together(s, moves).")
    # A misspelt `legal` or `setup` would quietly make another game.
    own = {key: each for key, each in names.items() if isinstance(each, FunctionType)}
    used = {word for each in own.values() for word in rewriting.words_in(each)}
    for name in sorted(own.keys() - used - functions.keys()):
        if meant := get_close_matches(name.lower(), _ARGUMENTS.keys() - functions.keys(), 1, 0.7):
            line = own[name].__code__.co_firstlineno
            raise InputError(f"line {line}: nothing calls {name}. Did you mean {meant[0]}?")
    return functions


def _place(state: Any, players: int) -> dict[str, Placed]:
    """Give each field of the class State its cells, its range and its first value."""
    if not isinstance(state, type):
        raise InputError("State must be a class, with a line for each field.")
    declared = {name: each for name, each in vars(state).items() if not name.startswith("__")}
    placed, free = dict[str, Placed](), FIRST_FIELD
    for name, field in declared.items():
        if not isinstance(field, Field):
            raise InputError(
                f"State.{name} must be made by number, seat, cards or points, as in "
                f"{name} = number(0, 9). Constants and functions go outside State."
            )
        with blaming(f"line {field.line}"):
            if name in _RESERVED or name.startswith("_"):
                raise InputError(f"the name {name} is taken. Give this field another.")
            if field.kind == "tally":
                continue
            shape = (players, *field.size) if field.per_seat else field.size
            first = POINTS if field.kind == "points" else free
            if field.kind in _ONE_TO_A_GAME and any(
                each.field.kind == field.kind for each in placed.values()
            ):
                raise InputError(f"a game has only one field of {field.kind}. Make this a number.")
            free = max(free, first + prod(shape))
            if free > FIRST_FIELD + MOST_NUMBERS:
                raise InputError(f"the state has over {MOST_NUMBERS:,} numbers in all.")
            cells = np.arange(first, first + prod(shape)).reshape(shape)
            high = np.broadcast_to(_highest(field, list(declared.values()), players), shape)
            placed[name] = Placed(field, cells, _start(field, shape, high), high)
    return placed


def _cells_of(fields: Mapping[str, Placed]) -> int:
    used = max([FIRST_FIELD, *(int(each.cells.max()) + 1 for each in fields.values())])
    return used + -used % 16


def _place_tallies(state: type, players: int, free: int) -> dict[str, Placed]:
    """Give each tally of the class State its cells, from the first that is free."""
    placed = {}
    for name, field in vars(state).items():
        if not (isinstance(field, Field) and field.kind == "tally"):
            continue
        shape = (players, *field.size)
        with blaming(f"line {field.line}"):
            if name in _METRICS:
                raise InputError(f"there is a metric called {name}. Give this tally another name.")
            if free + prod(shape) > MOST_CELLS:
                raise InputError(f"with its tallies, the state has over {MOST_NUMBERS:,} numbers.")
        cells = np.arange(free, free + prod(shape)).reshape(shape)
        placed[name], free = Placed(field, cells, 0 * cells, 0 * cells), free + cells.size
    return placed


def _highest(field: Field, fields: list[Any], players: int) -> Any:
    """The highest value of each of a field's cells.

    One pile may come to hold the cards of all that start full.
    """
    if field.kind != "cards":
        return players - 1 if field.kind == "seat" else field.high
    full = [each for each in fields if is_same_deck(each, field) and each.start]
    return np.array(field.copies) * max(sum(players if each.per_seat else 1 for each in full), 1)


def is_same_deck(one: Any, other: Field) -> bool:
    """Whether `one` is a pile of the same cards as `other`."""
    is_pile = isinstance(one, Field) and one.kind == "cards"
    return is_pile and (one.names, one.copies) == (other.names, other.copies)


def _start(field: Field, shape: tuple[int, ...], high: Any) -> Any:
    """A field's first value, in its shape."""
    try:
        start = np.broadcast_to(field.start, shape)
    except ValueError:
        raise InputError("start must be one number, or a list of the field's size.") from None
    is_whole = start.dtype.kind in "biu"
    if field.kind != "seat" and not (is_whole and np.all((field.low <= start) & (start <= high))):
        raise InputError(f"start must be whole numbers from {field.low} to {field.high}.")
    return start.astype(np.int64)
