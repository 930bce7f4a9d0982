"""A table's rules as machine code: from memory, from the cache or compiled now, and then linked.

The code is known by all that is compiled into it. Comments are no part of that, and nor are the
values that options and sheets decide.
"""

import ast
import sys
from contextlib import suppress
from typing import NamedTuple

import numba
from numba import types

from analyzer.common.caches import cache_folder, trim_cache
from analyzer.common.errors import InputError
from analyzer.common.text import in_words
from analyzer.tabletop.declaration import Declaration
from analyzer.tabletop.layout import secrets_type
from analyzer.tabletop.versions import code_of
from analyzer.user_code import copies
from analyzer.user_code.compile_faults import IN_RULES, explain
from kernels.compiler.cache import SealedFiles
from kernels.compiler.guards import Stop
from kernels.compiler.table_data import Block, Linked
from kernels.compiler.user_code import UserCodeError, UserFunction, instructions
from kernels.compiler.user_rules import CompiledRules, Line, compile_rules, processor_key
from kernels.game_files.state import LEGAL

_NEEDS_CONSTANTS = "needs constants"  # is kept in place of code that cannot read its values

_compiled: dict[str, CompiledRules | str] = {}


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
    for function in dict.fromkeys(game.rules):
        block = Block()
        emptied, lines = block.take_values(function), _lines_of(function)
        found = _find_code(game, emptied, lines, function is game.rules.with_constants)
        if isinstance(found, CompiledRules):
            break
    assert isinstance(found, CompiledRules)
    in_order = sorted({*lines})
    stops = {
        status: stop if stop.path else Stop(*in_order[stop.line], stop.limit)
        for status, stop in found.stops.items()
    }
    return LinkedRules(Linked(found.code, block), stops)


def _lines_of(function: UserFunction) -> list[Line]:
    """The line of each instruction of a function and of its helpers."""
    codes = [each.code for each in copies.functions_in(function)]
    return [
        (code.co_filename, (step.positions and step.positions.lineno) or code.co_firstlineno)
        for code in codes
        for step in instructions(code)
    ]


def _find_code(
    game: Declaration, function: UserFunction, lines: list[Line], is_last_form: bool
) -> CompiledRules | str:
    """Compile one form of the rules, unless that has been done before."""
    sources, in_order = game.text.sources, sorted({*lines})
    places = {line: place for place, line in enumerate(in_order)}
    # The fingerprint has the bytecode, but of a class or a library's function only the name.
    texts = [code_of(each, frozenset(), game.varying) for each in sources.values()]
    parts = [texts, function, repr([places[each] for each in lines]), repr(secrets_type(game))]
    name = copies.fingerprint([sys.version, is_last_form, *parts])
    if name in _compiled:
        return _compiled[name]
    folder = cache_folder("games")
    files, key = SealedFiles(folder, name), processor_key()
    if not (found := files.load(key)):
        try:
            found = _compile(game, function, name, in_order)
        except InputError:
            if is_last_form:
                raise
            found = _NEEDS_CONSTANTS
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        trim_cache(folder)
        if isinstance(found, str) or not found.code.owner:
            files.save(key, found)
    return _compiled.setdefault(name, found)


def _compile(
    game: Declaration, function: UserFunction, name: str, lines: list[Line]
) -> CompiledRules:
    records = map(numba.from_dtype, (secrets_type(game), LEGAL))
    try:
        return compile_rules(function, types.int64(*records, types.int64), name, lines)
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
