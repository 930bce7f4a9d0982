"""Finds the names in a game file whose values follow its options and sheets, and marks their uses.

Compiled code reads a marked value from memory, so another value compiles nothing. The names are
found by trying each option at one other value. One that this misses is compiled in, which is only
slower to change.
"""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from analyzer.common.errors import InputError
from analyzer.model.options import Count, Option, Switch
from analyzer.tabletop.card_sheets import CardSheet
from analyzer.user_code.copies import fingerprint, functions_in
from analyzer.user_code.idioms import expression
from kernels.compiler.table_data import CURRENT
from kernels.compiler.user_code import UserFunction, UserModule


class Trial(NamedTuple):
    """One run of a file with some options changed."""

    shape: object  # of its state and its moves
    functions: tuple[UserFunction, ...]


def names_that_vary(
    run: Callable[[Mapping[str, Any]], Trial],
    options: Iterable[Option],
    sheets: Iterable[CardSheet],
) -> frozenset[str]:
    """The names that the functions read, and that change while the state keeps its shape.

    A value that changes the shape needs other code anyway, and as a constant it is quicker. So is
    a number that a switch decides, which has only two values.
    """
    usual, found = run({}), set[str]()
    before = {name: fingerprint(value) for name, value in _values(usual).items()}
    for change, is_switch in _changes(options, sheets):
        with suppress(InputError):
            trial = run(change)
            for name, value in _values(trial).items() if trial.shape == usual.shape else ():
                if before.get(name) != fingerprint(value) and (
                    type(value) is bool or not is_switch
                ):
                    found.add(name[1])
    return frozenset(found)


def _values(trial: Trial) -> dict[tuple[str, str], Any]:
    """Each value that the functions read, by its file and name."""
    return {
        (function.code.co_filename, name): value
        for function in functions_in(trial.functions)
        for name, value in function.values.items()
        if not isinstance(value, UserFunction | UserModule)
    }


def _changes(
    options: Iterable[Option], sheets: Iterable[CardSheet]
) -> Iterator[tuple[dict[str, Any], bool]]:
    """A change to each option and to each column of numbers, with whether it is to a switch."""
    for each in options:
        if isinstance(each, Switch):
            yield {each.name: not each.default}, True
        elif isinstance(each, Count) and each.low < each.high:
            yield {each.name: each.default + (1 if each.default < each.high else -1)}, False
    for cells in (column for sheet in sheets for column in sheet.by_column(bool, int, float)):
        yield {key: not n if isinstance(n, bool) else n + 1 for key, n in cells.items()}, False


class MarkUses(ast.NodeTransformer):
    """Wraps `current` round each of these names, where a function reads it."""

    def __init__(self, names: Collection[str]) -> None:
        self._names, self._depth = names, 0

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> ast.AST:
        self._depth += 1
        self.generic_visit(node)
        self._depth -= 1
        return node

    visit_Lambda = visit_FunctionDef

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        pattern, node.pattern = node.pattern, ast.MatchAs()  # A pattern cannot hold a call.
        self.generic_visit(node)
        node.pattern = pattern
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if self._depth and node.id in self._names and isinstance(node.ctx, ast.Load):
            return expression(f"{CURRENT}(_VALUE)", node, _VALUE=node)
        return node
