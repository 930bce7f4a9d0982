"""A game file's text without what an edit may change for nothing, such as its comments."""

import ast
from collections.abc import Collection
from functools import lru_cache

from analyzer.tabletop.extras import STRATEGIES, VARIANTS

_DOCUMENTED = ast.Module | ast.FunctionDef | ast.ClassDef


@lru_cache(maxsize=64)
def code_of(
    source: str, functions: frozenset[str] | None = None, values: frozenset[str] = frozenset()
) -> str:
    """The text with no comments or docstrings.

    Given the names of the `functions` that matter, it has no others, and no list of variants or
    strategies. Nor has it the lines that only set these `values`.
    """
    for node in ast.walk(tree := ast.parse(source)):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node):
            node.body = node.body[1:]
    if functions is not None:
        unset = values | {STRATEGIES, VARIANTS}
        tree.body = [each for each in tree.body if _matters(each, functions, unset)]
    return ast.unparse(tree)


def literal_names(tree: ast.Module) -> frozenset[str]:
    """The names that the top of a file sets to nothing but values that are written out."""
    literal, others = set[str](), set[str]()
    for each in tree.body:
        if isinstance(each, ast.Assign):
            is_literal = not any(isinstance(part, ast.Name) for part in ast.walk(each.value))
            (literal if is_literal else others).update(_names_set_by(each))
    return frozenset(literal - others)


def _names_set_by(statement: ast.stmt) -> set[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else ()
    return {n.id for each in targets for n in ast.walk(each) if isinstance(n, ast.Name)}


def _matters(statement: ast.stmt, functions: Collection[str], values: frozenset[str]) -> bool:
    if isinstance(statement, ast.FunctionDef):
        inner = (
            each for each in ast.walk(statement) if isinstance(each, ast.FunctionDef | ast.Lambda)
        )
        return any(getattr(each, "name", "<lambda>") in functions for each in inner)
    names = _names_set_by(statement)
    return not (names and names <= values)
