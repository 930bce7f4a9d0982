"""A game file at one table: run with those options and players, and checked."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from inspect import signature
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from analyzer.common.errors import InputError, blaming, quoted
from analyzer.model.options import Option
from analyzer.tabletop import rewriting
from analyzer.tabletop.card_sheets import CardSheet
from analyzer.tabletop.declaring import TABLE, Field, TableRun, whole
from analyzer.tabletop.effects import Effects
from analyzer.tabletop.extras import STRATEGIES, read_strategies, read_variants
from analyzer.tabletop.placing import Placed, cells_of, place_fields, place_tallies
from analyzer.tabletop.settings import Trial, names_that_vary
from analyzer.tabletop.tally_uses import refuse_misused_tallies
from analyzer.tabletop.texts import GameText, SheetName, Sheets
from analyzer.tabletop.versions import code_of
from analyzer.user_code.copies import copy_function, fingerprint, functions_in, words_in
from analyzer.user_code.running import Rewrite, load_file
from kernels.compiler.user_code import UserFunction
from kernels.core.records import MAX_PLAYERS
from kernels.game_files.state import (
    LONGEST,
    MOST_MOVES,
)

_ARGUMENTS = {
    "setup": ("s",),
    "legal": ("s", "move"),
    "play": ("s", "move"),
    "play_together": ("s", "moves"),
    "show": ("view",),
}


class Forms(NamedTuple):
    """A function of the file, ready to compile in two ways."""

    with_data: UserFunction  # It reads from memory the values that options and sheets decide.
    with_constants: UserFunction  # for where only their values show that it can be compiled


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
    has_other_numbers: bool  # in its options or sheets, than the file gives them
    varying: frozenset[str]  # the names whose values options and sheets decide
    rules: Forms
    identity: UserFunction  # the rules again, with any modules as they were written
    strategies: Mapping[str, Forms]
    descriptions: Mapping[str, str]  # of the strategies
    variants: Mapping[str, Mapping[str, Any]]

    @property
    def path(self) -> str:
        return self.text.path

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all but the file's text, which does not show what it reads from others."""
        tallies = [(name, each.field.names) for name, each in self.tallies.items()]
        players = (each.with_constants for each in self.strategies.values())
        return fingerprint([self.identity, self.shape, *self._aims, *tallies, *players], self.path)

    @cached_property
    def bytecode(self) -> str:
        """A hash of the rules' code, which tells apart two functions of one name and line."""
        return fingerprint([each.code for each in functions_in(self.rules.with_constants)])

    @cached_property
    def version(self) -> str:
        """A hash of the rules at this table, which no comment, variant or strategy alters."""
        used = frozenset(each.code.co_name for each in functions_in(self.identity))
        code = [code_of(each, used) for each in self.text.sources.values()]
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
        return cells_of(self.fields)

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


def declare(
    text: GameText, given: Mapping[str, Any], players: int | None, sheets: Sheets | None = None
) -> Declaration:
    """Run the file with these options, players and sheets. None is what it usually has."""
    path = text.path

    def new_run(reverses_sets: bool = False) -> TableRun:
        def find_sheet(name: SheetName) -> CardSheet:
            return (sheets and sheets.get(name)) or text.sheet(name)

        return TableRun(given, players, find_sheet, reverses_sets=reverses_sets)

    names = _run_plainly(text, table := new_run())
    if table.has_ordered_set:
        other = _run_plainly(text, new_run(reverses_sets=True))
        _refuse_other_values(path, names, other)
    with blaming(path):
        count = whole(_needed(names, "PLAYERS", "PLAYERS = 2"), "PLAYERS", 1, MAX_PLAYERS)
        moves = _moves(_needed(names, "MOVES", 'MOVES = ["roll", "hold"]'))
        fields = place_fields(_needed(names, "State", "class State:"), count)
        tallies = place_tallies(names["State"], count, cells_of(fields))
        functions = _functions(text, names)
        limit = whole(names["LONGEST"], "LONGEST", 1, LONGEST) if "LONGEST" in names else None
        for_points = bool(names.get("FOR_POINTS"))
        if for_points and not any(each.field.kind == "points" for each in fields.values()):
            raise InputError("FOR_POINTS needs a field of points, such as chips = points(-9, 9).")
        # A file may have a move or a card of this name, which is then a number.
        is_cooperative = names.get("COOPERATIVE") is True
        if is_cooperative and any(each.field.kind == "teams" for each in fields.values()):
            raise InputError("a COOPERATIVE game has one team. Leave out either that or teams.")
        strategies, variants = read_strategies(text, names), read_variants(text, names)
    trees, depths = text.trees(), {name: each.cells.ndim for name, each in fields.items()}
    sources = tuple(text.sources.values())
    for_module = rewriting.ForCompiling(sources, tuple(depths.items()))
    for_game = replace(for_module, entry=(tuple(functions), len(moves)))
    tally_depths = tuple((name, each.cells.ndim) for name, each in tallies.items())
    _refuse_misused_tallies(tuple(trees.items()), tally_depths)

    def run(game: Rewrite, modules: Rewrite) -> ModuleType:
        with _at(new_run()):
            return text.run(game, modules, rewriting.NAMES)

    def take(compiled_names: dict[str, Any]) -> tuple[UserFunction, ...]:
        """Copy the rules, and then each strategy."""
        own = compiled_names[STRATEGIES] if strategies else ()
        with blaming(path):
            return tuple(map(copy_function, [compiled_names[rewriting.ENTRY], *own]))

    # A fingerprint holds a module's bytecode, which must not follow our ways of rewriting it.
    identities = load_file(path, lambda: run(for_game, rewriting.as_written), take)
    constant = marked = take(vars(run(for_game, for_module))) if text.modules else identities
    if varying := _varying(text, count):
        marked = take(vars(run(*(replace(e, varying=varying) for e in (for_game, for_module)))))
    rules, *players_forms = map(Forms, marked, constant)
    compiled = ((each.code.co_filename, each.code.co_name) for each in functions_in(constant[0]))
    _refuse_departures(tuple(trees.items()), for_module.depths, frozenset(compiled))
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
        rewriting.ends_rounds(rules.with_constants),
        "legal" in functions and Effects(trees.values()).needs_watching(declared),
        table.has_other_numbers,
        varying,
        rules,
        identities[0],
        dict(zip(strategies, players_forms, strict=True)),
        strategies,
        variants,
    )


@lru_cache(maxsize=16)
def _varying(text: GameText, players: int) -> frozenset[str]:
    """The names whose values this file's code reads from memory, at any table of these players."""
    usual = TableRun({}, players, text.sheet)

    def run(given: Mapping[str, Any]) -> Trial:
        names = _run_plainly(text, TableRun(given, players, text.sheet) if given else usual)
        fields = place_fields(names.get("State"), players).values()
        shape = len(_moves(names.get("MOVES"))), [each.cells.shape for each in fields]
        own = names[STRATEGIES] if read_strategies(text, names) else ()
        rules = [each for name, each in _functions(text, names).items() if name != "show"]
        return Trial(shape, tuple(map(copy_function, [*rules, *own])))

    try:
        return names_that_vary(run, usual.options.values(), list(text.sheets.values()))
    except InputError:  # These players may need other options than the defaults.
        return frozenset()


@lru_cache(maxsize=16)
def _refuse_misused_tallies(trees: Any, depths: Any) -> None:
    refuse_misused_tallies(dict(trees), dict(depths), Effects(dict(trees).values()))


@lru_cache(maxsize=16)
def _refuse_departures(trees: Any, depths: Any, compiled: frozenset[tuple[str, str]]) -> None:
    """Check the text once for all the tables that compile the same functions."""
    rewriting.refuse_departures(dict(trees), dict(depths), compiled)


def _run_plainly(text: GameText, table: TableRun) -> dict[str, Any]:
    """The file's names, with its functions as plain Python."""
    with _at(table):
        plain = rewriting.for_plain_play
        return vars(text.run(plain, plain, rewriting.PLAIN_NAMES))


def _refuse_other_values(path: str, names: dict[str, Any], other: dict[str, Any]) -> None:
    """Refuse a file whose game differs between two runs with its sets in opposite orders."""
    used = (words_in(each.__code__) for each in names.values() if isinstance(each, FunctionType))
    for name in sorted({"MOVES", "State"}.union(*used) & {*names}):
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


def _is_mentioned(text: GameText, name: str) -> bool:
    """Whether the file uses a name anywhere, such as in STRATEGIES."""
    nodes = ast.walk(text.trees()[text.path])
    return any(isinstance(node, ast.Name) and node.id == name for node in nodes)


def _functions(text: GameText, names: Mapping[str, Any]) -> dict[str, FunctionType]:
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
    used = {word for each in own.values() for word in words_in(each.__code__)}
    for name in sorted(own.keys() - used - functions.keys()):
        meant = get_close_matches(name.lower(), _ARGUMENTS.keys() - functions.keys(), 1, 0.7)
        if meant and not _is_mentioned(text, name):
            line = own[name].__code__.co_firstlineno
            raise InputError(f"line {line}: nothing calls {name}. Did you mean {meant[0]}?")
    return functions
