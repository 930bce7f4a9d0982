"""Sees that a game file's rules only add to its tallies, which then cannot change a game."""

import ast
from collections.abc import Mapping

from analyzer.common.errors import InputError
from analyzer.tabletop.effects import Effects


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
