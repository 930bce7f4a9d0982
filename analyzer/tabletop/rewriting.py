"""A game file's text, made ready to compile so that it does just what Python would.

In Python a field with a size is a list. Compiled, it is a fixed place in the state. The two differ
only where a list is replaced or sliced, which is rewritten or refused here, and under operators,
which `kernels.compiler.allowed` refuses.
"""

import ast
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from analyzer.common.errors import InputError
from analyzer.tabletop.declaring import NARRATORS, count_laps, in_order, tell_replay
from analyzer.tabletop.effects import Effects
from analyzer.tabletop.settings import MarkUses
from analyzer.user_code.copies import functions_in
from analyzer.user_code.idioms import HELPERS, expression, filled, rewrite_idioms
from analyzer.user_code.unset_variables import flag_unset_variables
from kernels.compiler.stand_ins import fill, sliced
from kernels.compiler.table_data import CURRENT, current
from kernels.compiler.user_code import UserFunction, instructions
from kernels.game_files import verbs
from kernels.game_files.state import LIST_LEGAL, PLAY_TOGETHER, SET_UP

ENTRY = "_rules"
# What the rewritten text must be given, for plain play and for compiling.
PLAIN_NAMES = {"print": tell_replay, "_py_count_laps": count_laps, "_py_in_order": in_order}
NAMES = {"print": tell_replay, "_sliced": sliced, "_fill": fill, CURRENT: current, **HELPERS}
# These keep no hold on a list that they are given.
_READERS = {"len", "sum", "min", "max", "any", "all", "list", "sorted", "set", "draw", "shuffle"}
_READERS |= {"enumerate", "zip", "map", "filter", "reversed", "say", "print"}
_TAKE_IN_ORDER = {"list", "tuple", "enumerate", "zip", "iter", "map", "filter", "sorted", "min"}
_TAKE_IN_ORDER |= {"max", "extend", "fromkeys"}
_ORDER_FREE = {"sum", "any", "all", "len", "set", "sorted", "min", "max"}

Depths = Mapping[str, int]  # by field: how many indices lead to a number


def for_plain_play(tree: ast.Module) -> ast.Module:
    """The text with a limit on every loop, and an order for every set of texts."""
    return _LapCounter().visit(tree)


def as_written(tree: ast.Module) -> ast.Module:
    return tree


@dataclass(frozen=True)
class ForCompiling:
    """Rewrites a text in the Python that Numba has, with no `say` or `print`.

    It holds all that the result depends on, so that equal ones can share their work.
    """

    sources: tuple[str, ...]  # of the game file and its modules
    depths: tuple[tuple[str, int], ...]
    entry: tuple[tuple[str, ...], int] | None = None  # the game file's functions and moves
    varying: frozenset[str] = frozenset()  # the names whose values are read from memory

    def __call__(self, tree: ast.Module) -> ast.Module:
        effects = Effects(map(ast.parse, self.sources))
        tree = _OrderFree(effects).visit(_AsFields(dict(self.depths)).visit(tree))
        tree = MarkUses(self.varying).visit(rewrite_idioms(flag_unset_variables(tree)))
        return _with_entry(*self.entry, tree) if self.entry else tree


def _with_entry(functions: Collection[str], moves: int, tree: ast.Module) -> ast.Module:
    """The text with one more function, which is all that the kernel calls."""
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
    line = tree.body[0].lineno  # only one, however long the file's docstring grows
    place = ast.Pass(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return ast.Module([*tree.body, *filled(entry, place)], [])


class _LapCounter(ast.NodeTransformer):
    """Has each loop count its laps, and whatever takes items in order ask for that order."""

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = expression("_py_count_laps(_ITEMS)", node.iter, _ITEMS=node.iter)
        return node

    visit_comprehension = visit_For

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _called(node) in _TAKE_IN_ORDER:
            node.args = [e if isinstance(e, ast.Starred) else _in_order(e) for e in node.args]
        return node

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        self.generic_visit(node)
        node.value = _in_order(node.value) if isinstance(node.ctx, ast.Load) else node.value
        return node

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        laps = f"__laps_{node.lineno}__"  # In a class, this is neither renamed nor a field.
        node.body[:0] = filled(f"{laps}.__next__()", node)
        return [*filled(f"{laps} = _py_count_laps()", node), node]


def _in_order(items: ast.expr) -> ast.expr:
    return expression("_py_in_order(_ITEMS)", items, _ITEMS=items)


class _OrderFree(ast.NodeTransformer):
    """Lets a comprehension loop over a set, where the order can make no difference."""

    def __init__(self, effects: Effects) -> None:
        self._effects = effects

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        return self._free(self.generic_visit(node))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name, has_key = _called(node), any(each.arg == "key" for each in node.keywords)
        if name in _ORDER_FREE and len(node.args) == 1 and not has_key:
            items = node.args[0]
            node.args[0] = _in_any_order(items) if name in ("any", "all") else items
            self._free(items)
        return node

    def _free(self, items: Any) -> Any:
        if hasattr(items, "generators") and not self._effects.first_change(items):
            for part in items.generators:
                part.iter = _in_any_order(part.iter)
        return items


def _in_any_order(items: ast.expr) -> ast.expr:
    is_no_set = isinstance(items, ast.GeneratorExp | ast.ListComp) or (
        isinstance(items, ast.Call) and _called(items) in ("range", "enumerate", "zip", "map")
    )
    return items if is_no_set else expression("_py_in_any_order(_ITEMS)", items, _ITEMS=items)


class _AsFields(ast.NodeTransformer):
    """Drops what only tells the game, and makes a field's slices and stores a list's."""

    def __init__(self, depths: Depths) -> None:
        self._depths, self._counter = depths, count()

    def visit_Expr(self, node: ast.Expr) -> Any:
        return filled("pass", node) if _is_narration(node) else self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        is_slice = isinstance(node.slice, ast.Slice) and isinstance(node.ctx, ast.Load)
        return expression("_sliced(_PART)", node, _PART=node) if is_slice else node

    def visit_Assign(self, node: ast.Assign) -> Any:
        """Fill a field's list where Python would replace it.

        Every new list is worked out before any is stored, as in `a, b = b, a`.
        """
        pairs = list(_pairs(node))
        is_list = [bool(_list_of(target, self._depths)) for target, _ in pairs]
        self.generic_visit(node)
        if not (any(is_list) or any(_is_whole_slice(target) for target, _ in pairs)):
            return node
        reads, writes = [], []
        for number, (target, value) in enumerate(_pairs(node)):
            new = f"_new_{next(self._counter)}"
            is_copied = is_list[number] and len(pairs) > 1
            reads += filled(f"{new} = {'list(_V)' if is_copied else '_V'}", node, _V=value)
            if is_list[number]:
                writes += filled(f"_fill({ast.unparse(target)}, {new})", node)
            elif _is_whole_slice(target):
                writes += filled(f"_fill({ast.unparse(target)[:-3]}, {new})", node)
            else:
                writes += filled(f"_TARGET = {new}", node, _TARGET=target)
        return reads + writes


def _is_narration(node: ast.AST) -> bool:
    call = node.value if isinstance(node, ast.Expr) else None
    return isinstance(call, ast.Call) and _called(call) in NARRATORS


def refuse_departures(
    trees: Mapping[str, ast.Module], depths: Depths, compiled: Collection[tuple[str, str]]
) -> None:
    """Refuse what rewriting cannot make the same as in Python.

    The trees go by their paths, and the functions that are compiled by their paths and names.
    """
    effects = Effects(trees.values())
    paths = {
        node: path
        for path, tree in trees.items()
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef | ast.Lambda)
        and (path, getattr(function, "name", "<lambda>")) in compiled
        for node in ast.walk(function)
    }
    parents = {child: node for node in paths for child in ast.iter_child_nodes(node)}
    faults: list[tuple[Any, str | None]] = [*_shared_lists(parents, depths)]
    for node, user in parents.items():
        if isinstance(node, ast.Call) and _is_narration(user):
            faults.append((node, _narration_fault(node, effects)))
        elif isinstance(node, ast.Try | ast.TryStar | ast.With):
            faults.append((node, "a rule cannot use `try` or `with`. Test first, with `if`"))
        elif _needs_laziness(node, user, effects):
            advice = "Put it in square brackets, as in enumerate([x for x in cards])"
            faults.append((node, f"this generator would be worked out all at once. {advice}"))
    for node, fault in faults:
        if fault:
            raise InputError(f"{paths[node]}, line {node.lineno}: {fault}.")


def _needs_laziness(node: ast.AST, user: ast.AST, effects: Effects) -> bool:
    """Whether this pairs up a generator whose items may differ if all are worked out first."""
    if not (isinstance(node, ast.Call) and _called(node) in ("enumerate", "zip")):
        return False
    return any(
        isinstance(user, ast.For) or effects.first_change(each)
        for each in node.args
        if isinstance(each, ast.GeneratorExp)
        or (isinstance(each, ast.Call) and _called(each) == "map")
    )


def _narration_fault(call: ast.Call, effects: Effects) -> str | None:
    """What is wrong with this call of `say` or `print`, if anything."""
    name = _called(call)
    for keyword in call.keywords:
        if keyword.arg not in NARRATORS[name]:
            return (
                f"{name}() takes no {keyword.arg or '**'}=. A line for one seat alone is "
                "say(text, to=seat), and print() shows only in a replay"
            )
    if change := effects.first_change(call):
        return (
            f"{name}() runs only when a game is told, so it may neither use chance nor change "
            f"anything, as {change} may. Do that on a line of its own, or on a copy"
        )
    return None


def _shared_lists(
    parents: Mapping[ast.AST, ast.AST], depths: Depths
) -> Iterator[tuple[ast.AST, str]]:
    """Each place where a field's list is replaced unsafely, with what to write.

    A list may be replaced only if no other name can still hold the old one, or the new.
    """
    named: dict[str, int] = {}
    replaced = []
    for node in parents:
        if not (isinstance(node, ast.expr) and (field := _list_of(node, depths))):
            continue
        user = parents[node]
        statement = parents[user] if isinstance(user, ast.Tuple) else user
        if isinstance(statement, ast.Assign) and _is_swap(statement, depths):
            replaced.append((field, node))
        elif isinstance(user, ast.AugAssign) and node is user.target:
            text = ast.unparse(node)
            yield node, f"{text} keeps its size. Change one place of it, as in {text}[card] += 1"
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            value = dict(_pairs(statement)).get(node) if isinstance(statement, ast.Assign) else None
            if _depth(node, depths) > 1:
                yield _refusal(node, "it is a list of lists", "[row]")
            elif not _is_new(value):
                yield _refusal(node, "Python would not copy the new list")
            replaced.append((field, node))
        elif _may_be_kept(node, user, _depth(node, depths)):
            named.setdefault(field, node.lineno)
    for field, node in replaced:
        if field in named:
            yield _refusal(node, f"the name that it gets at line {named[field]} would keep the old")


def _refusal(target: ast.expr, why: str, index: str = "") -> tuple[ast.AST, str]:
    text = ast.unparse(target)
    return target, (
        f"{text} cannot be replaced here, as {why}. Fill one row at a time, as in "
        f"{text}{index}[:] = new, and keep any old one as list({text}{index})"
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
    """Whether this only swaps some lists of the state."""
    lists = [pair for pair in _pairs(node) if any(_list_of(each, depths) for each in pair)]
    targets, values = (sorted(ast.unparse(pair[side]) for pair in lists) for side in (0, 1))
    return bool(lists) and targets == values and all(_depth(t, depths) == 1 for t, _ in lists)


def _is_whole_slice(target: ast.expr) -> bool:
    return isinstance(target, ast.Subscript) and ast.unparse(target.slice) == ":"


def _is_new(value: ast.expr | None) -> bool:
    """Whether this plainly makes a new list."""
    if isinstance(value, ast.Call):
        return _called(value) in ("list", "sorted", "copy")
    is_slice = isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Slice)
    return is_slice or isinstance(value, ast.List | ast.ListComp | ast.BinOp)


def _may_be_kept(node: ast.expr, user: ast.AST, depth: int) -> bool:
    """Whether this use of a field's list may give it another name."""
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
    """How many more indices lead from this part of a field to a number."""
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


def ends_rounds(rules: UserFunction) -> bool:
    """Whether the rules call `end_round`, by any name."""
    return any(
        any(value is verbs.end_round for value in each.values.values())
        or any(
            step.argval == "end_round" and step.opname in ("LOAD_ATTR", "LOAD_METHOD")
            for step in instructions(each.code)
        )
        for each in functions_in(rules)
    )
