"""A table's rules as machine code: from memory, from the cache or compiled now, and then linked.

The code is known by all that is compiled into it. Comments are no part of that, and nor are the
values that options and sheets decide.
"""

import ast
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numba
from numba import types

from analyzer.common.errors import InputError
from analyzer.common.text import in_words
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.layout import secrets_type
from analyzer.tabletop.versions import code_of, literal_names
from analyzer.user_code import copies
from analyzer.user_code.code_cache import cached_code
from analyzer.user_code.compile_faults import IN_RULES, explain
from kernels.compiler.guards import Stop
from kernels.compiler.table_data import Block, Linked
from kernels.compiler.user_code import UserCodeError, UserFunction, instructions
from kernels.compiler.user_rules import CompiledRules, Version, compile_rules
from kernels.game_files.state import LEGAL

_NEEDS_CONSTANTS = "needs constants"  # is kept in place of code that cannot read its values
_VersionOf = Callable[[UserFunction], Version]


class LinkedRules(NamedTuple):
    linked: Linked
    stops: dict[int, Stop]  # by the status that the code returns there


def link_rules(game: Declaration) -> LinkedRules:
    """Get this table's code. Any fault is put in the user's words."""
    paths = {each.code.co_filename for each in copies.functions_in(game.rules.with_constants)}
    for path in sorted(paths - game.text.sources.keys()):
        raise InputError(
            f"{game.path} calls a function of {path}, which cannot be checked there. Copy it into "
            "the file, or into a module beside it."
        )
    # A fingerprint has bytecode and values, but of a class or a library's function only the name.
    texts = [
        code_of(each, frozenset(), game.varying | literal_names(ast.parse(each)))
        for each in game.text.sources.values()
    ]
    version_of = cache(partial(_version, [texts, repr(secrets_type(game))]))
    for function in dict.fromkeys(game.rules):
        block = Block()
        emptied = block.take_values(function)
        found = _find_code(game, emptied, version_of, function is game.rules.with_constants)
        if isinstance(found, CompiledRules):
            break
    assert isinstance(found, CompiledRules)
    return LinkedRules(Linked(found.code, block), version_of(emptied).by_line(found.stops))


def _version(shared: object, function: UserFunction) -> Version:
    """Name a function by what it shares with the others, its code, and how that lies on lines."""
    codes = [each.code for each in copies.functions_in(function)]
    lines = [
        (code.co_filename, (step.positions and step.positions.lineno) or code.co_firstlineno)
        for code in codes
        for step in instructions(code)
    ]
    places = {line: place for place, line in enumerate(sorted({*lines}))}
    layout = repr([function.code.co_name, *(places[each] for each in lines)])
    return Version(copies.fingerprint([shared, function, layout]), list(places))


def _find_code(
    game: Declaration, function: UserFunction, version_of: _VersionOf, is_last_form: bool
) -> CompiledRules | str:
    """Compile one form of the rules, unless that has been done before."""

    def compile_it(folder: Path) -> CompiledRules | str:
        try:
            return _compile(game, function, version_of, folder)
        except InputError:
            if is_last_form:
                raise
            return _NEEDS_CONSTANTS

    made_of = [version_of(function).name, is_last_form]
    return cached_code(made_of, compile_it, lambda got: isinstance(got, str) or not got.code.owner)


def _compile(
    game: Declaration, function: UserFunction, version_of: _VersionOf, folder: Path
) -> CompiledRules:
    records = map(numba.from_dtype, (secrets_type(game), LEGAL))
    try:
        return compile_rules(function, types.int64(*records, types.int64), version_of, folder)
    except UserCodeError as error:
        raise InputError(f"{error.path}, line {error.line}: this {error}.") from None
    except Exception as error:
        if isinstance(error, KeyError):
            _refuse_unknown_field(game, error.args[0])
        # Besides its own errors, Numba lets built-in ones out for some code that it cannot compile.
        advice = explain(error, function, IN_RULES)
        raise InputError(f"{game.path} does not compile{advice}") from None


def _refuse_unknown_field(game: Declaration, name: str) -> None:
    """Give the line of a field that State lacks, of which Numba gives only the name."""
    for path, tree in game.text.trees().items():
        nodes = [each for each in ast.walk(tree) if isinstance(each, ast.Attribute)]
        if lines := [each.lineno for each in nodes if each.attr == name]:
            raise InputError(
                f"{path}, line {min(lines)}: State has no field {name}. Its fields are "
                f"{in_words(['turn', *game.fields, *game.tallies])}."
            )
