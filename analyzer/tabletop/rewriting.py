"""A game file's text, made ready to compile so that it does just what Python would.

In Python a field with a size is a list. Compiled, it is a fixed place in the state. The two differ
only where a list is replaced or sliced, which is rewritten or refused here, and under operators,
which `kernels.compiler.user_rules` refuses.
"""

import ast
from collections.abc import Collection, Iterator, Mapping
from types import FunctionType
from typing import Any

from analyzer.common.errors import InputError
from analyzer.user_code.idioms import expression, filled, rewrite_idioms
from kernels.compiler.constants import fill, sliced
from kernels.compiler.user_code import UserFunction, UserModule, instructions
from kernels.game_files import verbs
from kernels.game_files.state import LIST_LEGAL, PLAY_TOGETHER, SET_UP

ENTRY = "_rules"
NAMES = {"_sliced": sliced, "_fill": fill}
_MOST_LAPS = 100_000
# These keep no hold on a list that they are given.
_READERS = {"len", "sum", "min", "max", "any", "all", "list", "sorted", "set", "draw", "shuffle"}
_READERS |= {"enumerate", "zip", "map", "filter", "reversed", "say", "print"}

Depths = Mapping[str, int]  # by field: how many indices lead to a number


def for_plain_play(tree: ast.Module) -> ast.Module:
    return _LapCounter().visit(tree)


def for_compiling(
    depths: Depths, functions: Collection[str], moves: int, tree: ast.Module
) -> ast.Module:
    """With one more function, which is all that the kernel calls."""
    tree = rewrite_idioms(_AsFields(depths).visit(for_plain_play(tree)))
    entry = f"""def {ENTRY}(s, listed, call):
    count = 0
    if call == {LIST_LEGAL}:
        for move in range({moves}):
            allowed = 1 if {"legal(s, move)" if "legal" in functions else "True"} else 0
            listed.allowed[move], listed.moves[count] = allowed, move
            count += allowed
    elif call == {SET_UP}:
        {"setup(s)" if "setup" in functions else "pass"}
    elif call == {PLAY_TOGETHER}:
        {"play_together(s, s._sealed)" if "play_together" in functions else "pass"}
    else:
        {"play(s, call)" if "play" in functions else "pass"}
    return count"""
    return ast.Module([*tree.body, *filled(entry, tree.body[0])], [])


class _LapCounter(ast.NodeTransformer):
    """Nothing can interrupt compiled code, so a `while` in a function must give up by itself."""

    is_inside = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self.is_inside = self.is_inside, True
        self.generic_visit(node)
        self.is_inside = outer
        return node

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        if not self.is_inside:
            return node
        laps, fault = f"_laps_{node.lineno}", f"this loop has gone round {_MOST_LAPS:,} times"
        count = f"{laps} += 1\nif {laps} > {_MOST_LAPS}:\n    raise ValueError('{fault}')"
        node.body[:0] = filled(count, node)
        return [*filled(f"{laps} = 0", node), node]


class _AsFields(ast.NodeTransformer):
    def __init__(self, depths: Depths) -> None:
        self._depths = depths

    def visit_Expr(self, node: ast.Expr) -> Any:
        is_told = isinstance(node.value, ast.Call) and _called(node.value) in ("say", "print")
        return filled("pass", node) if is_told else self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        is_slice = isinstance(node.slice, ast.Slice) and isinstance(node.ctx, ast.Load)
        return expression("_sliced(_PART)", node, _PART=node) if is_slice else node

    def visit_Assign(self, node: ast.Assign) -> Any:
        """Every new list is worked out before any is stored, as in `a, b = b, a`."""
        pairs = list(_pairs(node))
        is_list = [bool(_list_of(target, self._depths)) for target, _ in pairs]
        self.generic_visit(node)
        if not (any(is_list) or any(_is_whole_slice(target) for target, _ in pairs)):
            return node
        reads, writes = [], []
        for number, (target, value) in enumerate(_pairs(node)):
            new = f"_new_{node.lineno}_{number}"
            is_copied = is_list[number] and len(pairs) > 1
            reads += filled(f"{new} = {'list(_V)' if is_copied else '_V'}", node, _V=value)
            if is_list[number]:
                writes += filled(f"_fill({ast.unparse(target)}, {new})", node)
            elif _is_whole_slice(target):
                writes += filled(f"_fill({ast.unparse(target)[:-3]}, {new})", node)
            else:
                writes += filled(f"_TARGET = {new}", node, _TARGET=target)
        return reads + writes


def refuse_shared_lists(tree: ast.Module, depths: Depths) -> None:
    """A list may be replaced only if no other name can still hold the old one, or the new."""
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    named: dict[str, int] = {}
    replaced = []
    for node in ast.walk(tree):
        if not (isinstance(node, ast.expr) and (field := _list_of(node, depths))):
            continue
        user = parents[node]
        statement = parents[user] if isinstance(user, ast.Tuple) else user
        if isinstance(statement, ast.Assign) and _is_swap(statement, depths):
            replaced.append((field, node))
        elif isinstance(user, ast.AugAssign) and node is user.target:
            raise InputError(
                f"line {node.lineno}: {ast.unparse(node)} is a list that keeps its size. Change "
                f"one place of it, as in {ast.unparse(node)}[card] += 1."
            )
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            value = dict(_pairs(statement)).get(node) if isinstance(statement, ast.Assign) else None
            if _depth(node, depths) > 1:
                raise _refusal(node, "it is a list of lists", "[row]")
            if not _is_new(value):
                raise _refusal(node, "Python would not copy the new list")
            replaced.append((field, node))
        elif _may_be_kept(node, user, _depth(node, depths)):
            named.setdefault(field, node.lineno)
    for field, node in replaced:
        if field in named:
            raise _refusal(node, f"the name that it gets at line {named[field]} would keep the old")


def _refusal(target: ast.expr, why: str, index: str = "") -> InputError:
    text = ast.unparse(target)
    return InputError(
        f"line {target.lineno}: {text} cannot be replaced here, as {why}. Fill one row at a time, "
        f"as in {text}{index}[:] = new, and keep any old one as list({text}{index})."
    )


def _pairs(node: ast.Assign) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target with its value, where that is plain to see."""
    target, value = node.targets[0], node.value
    if len(node.targets) > 1:
        return
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        if len(target.elts) == len(value.elts):
            yield from zip(target.elts, value.elts, strict=True)
    else:
        yield target, value


def _is_swap(node: ast.Assign, depths: Depths) -> bool:
    lists = [pair for pair in _pairs(node) if any(_list_of(each, depths) for each in pair)]
    targets, values = (sorted(ast.unparse(pair[side]) for pair in lists) for side in (0, 1))
    return bool(lists) and targets == values and all(_depth(t, depths) == 1 for t, _ in lists)


def _is_whole_slice(target: ast.expr) -> bool:
    return isinstance(target, ast.Subscript) and ast.unparse(target.slice) == ":"


def _is_new(value: ast.expr | None) -> bool:
    if isinstance(value, ast.Call):
        return _called(value) in ("list", "sorted", "copy")
    is_slice = isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Slice)
    return is_slice or isinstance(value, ast.List | ast.ListComp | ast.BinOp)


def _may_be_kept(node: ast.expr, user: ast.AST, depth: int) -> bool:
    if isinstance(user, ast.Subscript) and not isinstance(user.slice, ast.Slice):
        return False
    if isinstance(user, ast.FormattedValue | ast.Compare):
        return False
    if isinstance(user, ast.Call):
        return _called(user) != "len" and (depth > 1 or _called(user) not in _READERS)
    return depth > 1 or not isinstance(
        user, ast.For | ast.comprehension | ast.Subscript | ast.Attribute
    )


def _depth(node: ast.expr, depths: Depths) -> int:
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
        return _depth(node.value, depths) - 1
    return depths.get(node.attr, 0) if isinstance(node, ast.Attribute) else 0


def _list_of(node: ast.expr, depths: Depths) -> str:
    """The field, if this is one of its lists, as `s.hand[seat]` may be."""
    if _depth(node, depths) < 1:
        return ""
    return _list_of(node.value, depths) if isinstance(node, ast.Subscript) else node.attr  # type: ignore[attr-defined]


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def words_in(function: FunctionType) -> set[str]:
    return {str(step.argval) for step in instructions(function.__code__)}


def ends_rounds(copy: Any) -> bool:
    if isinstance(copy, UserFunction) and any(
        (step.opname, step.argval) in (("LOAD_ATTR", "end_round"), ("LOAD_METHOD", "end_round"))
        for step in instructions(copy.code)
    ):
        return True
    if isinstance(copy, UserFunction | UserModule):
        return any(map(ends_rounds, copy.values.values()))
    return copy is verbs.end_round
