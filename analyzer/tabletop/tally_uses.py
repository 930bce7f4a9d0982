"""Sees that a game file's rules only add to its tallies, which then cannot change a game."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from analyzer.common.errors import InputError
from analyzer.tabletop.effects import Effects
from analyzer.tabletop.texts import GameText


def refuse_misused_tallies(
    trees: Mapping[str, ast.Module], depths: Mapping[str, int], effects: Effects
) -> None:
    """Refuse a read of a tally, or a count in `legal`. `depths` has the indices that each takes."""
    if not depths:
        return
    states, in_legal = effects.names_of_state(), effects.run_by("legal")
    for path, tree in trees.items():
        parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        uses = [node for node in parents if isinstance(node, ast.Attribute) and node.attr in depths]
        for use in sorted(uses, key=lambda node: node.lineno):
            if not (isinstance(use.value, ast.Name) and use.value.id in states):
                continue  # A card, say, may have a column of the same name.
            place, field = f"{path}, line {use.lineno}", ast.unparse(use)
            if not _is_counting(use, depths[use.attr], parents):
                example = f"{field}[seat]{'[kind]' * (depths[use.attr] - 1)} += 1"
                raise InputError(
                    f"{place}: {field} is a tally, which no rule may read. Only add to it, as in "
                    f"{example}. What the rules need to know belongs in a number."
                )
            if use in in_legal:
                raise InputError(f"{place}: legal must only look, so it cannot add to {field}.")


def _is_counting(node: ast.expr, depth: int, parents: Mapping[ast.AST, ast.AST]) -> bool:
    """Whether this tally is indexed down to one number, which is then added to or set."""
    for _ in range(depth):
        user = parents[node]
        if not (isinstance(user, ast.Subscript) and user.value is node):
            return False
        if isinstance(user.slice, ast.Slice):
            return False
        node = user
    statement = parents[node]
    is_adding = not isinstance(statement, ast.AugAssign) or isinstance(
        statement.op, ast.Add | ast.Sub
    )
    return isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store) and is_adding


def without_tallies(text: GameText, tallies: Collection[str]) -> GameText:
    """The text as it was before these tallies were added, as far as that is plain to see."""
    eraser = _Eraser(tallies, Effects(text.trees().values()))

    def erased(source: str) -> str:
        return ast.unparse(eraser.visit(ast.parse(source)))

    modules = {name: (path, erased(source)) for name, (path, source) in text.modules.items()}
    return replace(text, source=erased(text.source), modules=modules)


class _Eraser(ast.NodeTransformer):
    """Removes each line that only declares or counts a tally, and any `if` that holds no other."""

    def __init__(self, tallies: Collection[str], effects: Effects) -> None:
        self._tallies, self._effects = tallies, effects
        self._fields = {f"{state}.{name}" for state in effects.names_of_state() for name in tallies}

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        declared = tuple(f"{name} = " for name in self._tallies if node.name == "State")
        node.body = [each for each in node.body if not ast.unparse(each).startswith(declared)]
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST | None:
        target: ast.expr = node.target
        reads = [node.value]
        while isinstance(target, ast.Subscript):
            reads.append(target.slice)
            target = target.value
        is_tally = ast.unparse(target) in self._fields
        return None if is_tally and not any(map(self._effects.first_change, reads)) else node

    def generic_visit(self, node: Any) -> Any:
        super().generic_visit(node)
        if not isinstance(node, ast.stmt) or getattr(node, "body", True):
            return node
        if isinstance(node, ast.If) and not (node.orelse or self._effects.first_change(node.test)):
            return None
        vars(node)["body"] = [ast.Pass()]
        return node
