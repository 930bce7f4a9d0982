"""Makes compiled code stop where Python would, on reading a variable that has no value yet.

Numba would read 0. So a variable that is not set on every way to where it is read gets a flag.
"""

import ast
from collections.abc import Iterator
from typing import Any

from analyzer.user_code.idioms import expression, filled

_LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def flag_unset_variables(tree: ast.Module) -> ast.Module:
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        shared = (n for n in ast.walk(function) if isinstance(n, ast.Global | ast.Nonlocal))
        unset = {name for each in function.body for name in _stored_in(each)}
        unset -= {name for each in shared for name in each.names} | _own_names(function)
        doubtful: list[ast.Name] = []
        _follow(function.body, unset, doubtful)
        if doubtful:
            _Flagger(doubtful).rewrite(function)
    return tree


def _follow(block: list[ast.stmt], unset: set[str], doubtful: list[ast.Name]) -> set[str]:
    """Note each read of a variable that may be unset. Returns those still so after the block."""
    for statement in block:
        inner = [each for name in ("body", "orelse") for each in getattr(statement, name, [])]
        for part in ast.iter_child_nodes(statement):
            if part not in inner and not isinstance(part, ast.match_case):
                doubtful += _reads_of_unset(part, unset)
        match statement:
            case ast.If(body=body, orelse=otherwise):
                unset = _follow(body, unset, doubtful) | _follow(otherwise, unset, doubtful)
            case ast.For(target=target, body=body, orelse=otherwise):
                _follow(body, unset - set(_stored_in(target)), doubtful)
                _follow(otherwise, unset, doubtful)
            case ast.Match(cases=cases):
                for case in cases:
                    left = unset - set(_stored_in(case.pattern))
                    doubtful += _reads_of_unset(case.guard, left) if case.guard else []
                    _follow(case.body, left, doubtful)
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                unset = unset - {name for each in _targets(statement) for name in _stored_in(each)}
            case ast.AugAssign(target=ast.Name() as target) if target.id in unset:
                doubtful.append(target)
            case ast.FunctionDef():
                doubtful += _reads_of_unset(statement, unset)
            case _:
                _follow(inner, unset, doubtful)
        if isinstance(statement, _LEAVING):
            return set()
    return unset


def _reads_of_unset(node: ast.AST, unset: set[str]) -> Iterator[ast.Name]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in unset:
        yield node
    hidden = _own_names(node) if isinstance(node, _SCOPES) else set()
    if isinstance(node, ast.FunctionDef):
        hidden |= {name for each in node.body for name in _stored_in(each)}
    for part in ast.iter_child_nodes(node):
        # Numba must see for itself which lambda is called.
        if not (isinstance(node, ast.Call) and part is node.func and isinstance(part, ast.Name)):
            yield from _reads_of_unset(part, unset - hidden)


def _own_names(scope: ast.AST) -> set[str]:
    """A function's arguments, or what a comprehension loops with."""
    if isinstance(scope, ast.FunctionDef | ast.Lambda):
        return {each.arg for each in ast.walk(scope.args) if isinstance(each, ast.arg)}
    return {name for each in getattr(scope, "generators", ()) for name in _stored_in(each.target)}


def _stored_in(node: ast.AST) -> Iterator[str]:
    """The function's own variables that this may set."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    if isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
        yield node.name
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        for part in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.comprehension) and part is node.target):
                yield from _stored_in(part)


def _targets(statement: Any) -> list[ast.expr]:
    return statement.targets if isinstance(statement, ast.Assign) else [statement.target]


class _Flagger(ast.NodeTransformer):
    """Sets the flag wherever its variable is set, and tests it at each doubtful read."""

    def __init__(self, doubtful: list[ast.Name]) -> None:
        self._doubtful, self._names = doubtful, sorted({each.id for each in doubtful})
        self._is_nested = False

    def rewrite(self, function: ast.FunctionDef) -> None:
        self.generic_visit(function)
        function.body[:0] = filled("\n".join(f"_has_{n} = False" for n in self._names), function)

    def _flags(self, target: ast.AST, at: ast.AST) -> list[ast.stmt]:
        names = [] if self._is_nested else sorted({*_stored_in(target)} & {*self._names})
        return filled("\n".join(f"_has_{name} = True" for name in names), at)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._is_nested = self._is_nested, True
        self.generic_visit(node)
        self._is_nested = outer
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node not in self._doubtful or not isinstance(node.ctx, ast.Load):
            return node
        return expression(f"{node.id} if _py_require(_has_{node.id}) else {node.id}", node)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> Any:
        flags = [flag for each in _targets(node) for flag in self._flags(each, node)]
        return [self.generic_visit(node), *(flags if node.value else [])]

    visit_AnnAssign = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        name = ast.unparse(node.target) if node.target in self._doubtful else None
        return [
            *filled(f"_py_require(_has_{name})" if name else "", node),
            self.generic_visit(node),
        ]

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        self.generic_visit(node)
        if not self._flags(node.target, node):
            return node
        return expression(f"(_NEW, _has_{node.target.id} := True)[0]", node, _NEW=node)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = self._flags(node.target, node)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = self._flags(node.pattern, node.pattern)
        return node
