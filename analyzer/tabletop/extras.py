"""Reads what a game file offers beside its rules: its VARIANTS and its STRATEGIES."""

import ast
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import FunctionType
from typing import Any

from analyzer.common.errors import InputError, quoted
from analyzer.tabletop.texts import GameText
from analyzer.user_code.copies import takes_only_the_view

STRATEGIES, VARIANTS = "STRATEGIES", "VARIANTS"
_TAKEN = ("random", "novice", "casual", "expert", "master", "search", "level")


def read_strategies(text: GameText, names: Mapping[str, Any]) -> dict[str, str]:
    """The name of each of the file's own players, with what its docstring says of it."""

    def fits(given: Any) -> bool:
        return isinstance(given, list | tuple) and all(isinstance(e, FunctionType) for e in given)

    found: dict[str, str] = {}
    for each in _declared(text, names, STRATEGIES, fits, "[money, forge], with no quotes") or ():
        name, code = each.__name__, each.__code__
        if not name.isidentifier() or name in (*_TAKEN, *found):
            raise InputError(
                f"line {code.co_firstlineno}: the name {name} is taken, or is no name. Write each "
                "strategy with def, and a name of its own."
            )
        if not takes_only_the_view(each):
            raise InputError(f"line {code.co_firstlineno}: this must be def {name}(view).")
        found[name] = " ".join((each.__doc__ or "One of the game's own strategies.").split())
    return found


def read_variants(text: GameText, names: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The file's named rules, each with its options as they were written."""

    def fits(given: Any) -> bool:
        return isinstance(given, dict) and all(isinstance(each, dict) for each in given.values())

    variants = _declared(text, names, VARIANTS, fits, '{"short": {"rounds": 3}}') or {}
    for name, options in variants.items():
        if name == "basic" and options:
            raise InputError("the variant basic is the defaults. Give this one another name.")
        if not (isinstance(name, str) and re.fullmatch(r"[^\s,;=]+( [^\s,;=]+)*", name)):
            raise InputError(f"a variant needs a name such as 'no-duel', not {quoted(str(name))}.")
    return {name: {str(k): v for k, v in options.items()} for name, options in variants.items()}


def _declared(
    text: GameText, names: Mapping[str, Any], name: str, fits: Callable[[Any], bool], example: str
) -> Any:
    """The value of this name, or None if the file lacks it or has a use of its own for it."""
    if name not in names:
        return None
    readers = [each for tree in text.trees().values() for each in _readers(tree, name)]
    if fits(names[name]):
        return None if any(isinstance(each, ast.FunctionDef) for each in readers) else names[name]
    if not readers:
        raise InputError(f"write it as in {name} = {example}.")
    return None


@lru_cache(maxsize=64)
def _readers(tree: ast.Module, name: str) -> list[ast.stmt]:
    """The statements at the top of a file that read this name."""
    return [
        statement
        for statement in tree.body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
    ]
