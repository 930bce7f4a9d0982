"""Everyday Python that Numba lacks, rewritten as Python that means the same and that it has.

    sum(c for c in hand if c > low)    ->    _sum_1(hand, low), a new function with a loop in it

A loop stops early where `any` would, and allocates nothing. The user's line numbers are kept.
"""

import ast
import dis
from textwrap import indent

from kernels.compiler import stand_ins
from kernels.compiler.user_code import instructions

# What rewritten code must be given. Stored fingerprints hold the names and lines of the functions
# that are written here, and what each reads, so a change must leave those as they are.
HELPERS = {
    "_py_sorted_by": stand_ins.sorted_by,
    "_py_backwards": stand_ins.backwards,
    "_py_require": stand_ins.require,
    "_py_in_any_order": stand_ins.in_any_order,
}

# What comes before the loop, in it for each `_item`, and after it.
_EXTREME = (
    "_is_first = True",
    # Numba must meet a variable being set before it meets it being read.
    "_rank = _KEY\nif _is_first:\n    _found, _best, _is_first = _item, _rank, False\n"
    "elif _rank {} _best:\n    _found, _best = _item, _rank",
    "if _is_first:\n    {}\nreturn _found",
)
_LOOPS = {
    "sum": ("_found = _other", "_found = _found + _item", "return _found"),
    "any": ("", "if _item:\n    return True", "return False"),
    "all": ("", "if not _item:\n    return False", "return True"),
    "next": ("", "return _item", "{}"),
    "max": (_EXTREME[0], _EXTREME[1].format(">"), _EXTREME[2]),
    "min": (_EXTREME[0], _EXTREME[1].format("<"), _EXTREME[2]),
}
_TAKE_LISTS = ("list", "sorted", "set", "enumerate", "zip")


def filled(template: str, at: ast.AST, **parts: ast.AST | list[ast.stmt]) -> list[ast.stmt]:
    """The template's statements, on the line of `at`, with parts in the place of their names."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> object:
            return parts.get(node.id, node)

        def visit_Expr(self, node: ast.Expr) -> object:
            part = parts.get(getattr(node.value, "id", ""))
            return part if isinstance(part, list) else self.generic_visit(node)

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return Filler().visit(tree).body


def expression(template: str, at: ast.AST, **parts: ast.AST) -> ast.expr:
    """Fill in a template that is one expression, as `filled` does for statements."""
    [statement] = filled(template, at, **parts)
    assert isinstance(statement, ast.Expr)
    return statement.value


def rewrite_idioms(tree: ast.Module) -> ast.Module:
    """The module with its functions rewritten, and before each any new ones that it calls."""
    rewriter, body = _Rewriter(_bound_in(tree)), []
    for statement in tree.body:
        rewritten = rewriter.visit(statement)
        body += [*rewriter.new_functions, rewritten]
        rewriter.new_functions.clear()
    return ast.Module(body, [])


def _bound_in(tree: ast.AST) -> set[str]:
    """Every name that this code gives a value to."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
        elif isinstance(node, ast.FunctionDef | ast.MatchAs) and node is not tree:
            names.add(node.name or "")
    return names


class _Rewriter(ast.NodeTransformer):
    """Rewrites the idioms in functions. Other code is never compiled, so it is left."""

    def __init__(self, taken: set[str]) -> None:
        self.new_functions: list[ast.stmt] = []
        self._taken, self._made = taken, 0
        self._locals: set[str] | None = None

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> ast.AST:
        outer, self._locals = self._locals, (self._locals or set()) | _bound_in(node)
        self.generic_visit(node)
        self._locals = outer
        return node

    visit_Lambda = visit_FunctionDef

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        self.generic_visit(node)
        if self._locals is None or "set" in self._taken:
            return node
        return expression("set(_ITEMS)", node, _ITEMS=_as_list(node))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", "")
        is_odd = any(isinstance(each, ast.Starred | ast.NamedExpr) for each in ast.walk(node))
        if self._locals is None or name in self._taken or is_odd or not node.args:
            return node
        if name in (*_LOOPS, *_TAKE_LISTS) and "map" not in self._taken:
            node.args[0] = _without_map(node.args[0])
        if name in _TAKE_LISTS:
            node.args = [
                _as_list(each) if isinstance(each, ast.GeneratorExp) else each for each in node.args
            ]
        if name == "reversed":
            return expression("_py_backwards(_ITEMS)", node, _ITEMS=node.args[0])
        if name == "sorted":
            return _sorted_by_key(node.args[0], node) or node
        return self._as_loop(name, node) if name in _LOOPS else node

    def visit_Expr(self, node: ast.Expr) -> object:
        """Rewrite `.sort(key=...)`, as Numba's does not keep equal items in their order."""
        self.generic_visit(node)
        match node.value:
            case ast.Call(func=ast.Attribute(value=items, attr="sort"), args=[]) as call:
                ordered = _sorted_by_key(items, call)
                if ordered and self._locals is not None and _is_simple(items):
                    return filled(f"{ast.unparse(items)}[:] = _NEW", node, _NEW=ordered)
        return node

    def _locals_in(self, node: ast.expr) -> list[str]:
        read = {step.argval for step in _steps(node) if step.opname == "LOAD_GLOBAL"}
        return sorted(read & (self._locals or set()))

    def _as_loop(self, name: str, call: ast.Call) -> ast.AST:
        """Write a call of sum, any, all, next, min or max as a new function with a loop."""
        (items, *others), named = call.args, {each.arg: each.value for each in call.keywords}
        if name in ("max", "min") and others:
            items, others = ast.copy_location(ast.Tuple(call.args, ast.Load()), call), []
        is_needed = name in ("any", "all") or (name in ("max", "min") and named)
        if not (is_needed or isinstance(items, ast.GeneratorExp)):
            return call
        if not isinstance(items, ast.GeneratorExp):
            items = expression("(_each for _each in _ITEMS)", call, _ITEMS=items)
        assert isinstance(items, ast.GeneratorExp)

        other = next(iter(others), None) or named.get("default") or named.get("start")
        before, inside, after = _LOOPS[name]
        lacking = "return _other" if other else f"raise ValueError('{name}() was given nothing')"
        rank = expression(
            "_F(_item)" if "key" in named else "_item", call, _F=named.get("key", call)
        )
        # The arguments are read first, from the function's own variables.
        head = f"({', '.join(self._locals_in(call))})"
        first = items.generators[0].iter
        items.generators[0].iter = expression("_items", call)
        _rename_loop_variables(items)
        loop = filled(f"_item = _ITEM\n{inside}", call, _ITEM=items.elt, _KEY=rank)
        for part in reversed(items.generators):
            for test in reversed(part.ifs):
                loop = filled("if _TEST:\n    _BODY", call, _TEST=test, _BODY=loop)
            parts = {"_EACH": part.target, "_ITEMS": part.iter}
            loop = filled("for _EACH in _ITEMS:\n    _BODY", call, _BODY=loop, **parts)

        self._made += 1
        head = f"_{name}_{self._made}{head}"
        start = f"_items = _FIRST\n_other = _OTHER\n{before}"
        body = indent(f"{start}\n_LOOP\n{after.format(lacking)}", "    ")
        given = {"_FIRST": first, "_OTHER": other or expression("0", call)}
        self.new_functions += filled(f"def {head}:\n{body}", call, _LOOP=loop, **given)
        return expression(head, call)


def _rename_loop_variables(items: ast.GeneratorExp) -> None:
    """Prefix a generator's variables, so that they hide no names that a `key` reads."""
    own = {name for part in items.generators for name in _bound_in(part.target)}
    for node in ast.walk(items):
        if isinstance(node, ast.Name) and node.id in own:
            node.id = f"_each_{node.id}"
        elif isinstance(node, ast.arg) and node.arg in own:
            node.arg = f"_each_{node.arg}"


def _sorted_by_key(items: ast.expr, call: ast.Call) -> ast.expr | None:
    """What stands for a sort of the items, if the call has a key."""
    named = {each.arg: each.value for each in call.keywords}
    if "key" not in named or ast.unparse(named["key"]) == "None":
        return None
    down = named.get("reverse") or expression("False", call)
    template = "_py_sorted_by([(_F(_it), _it) for _it in _ITEMS], _DOWN)"
    return expression(template, call, _F=named["key"], _ITEMS=items, _DOWN=down)


def _is_simple(value: ast.expr) -> bool:
    """Whether working it out twice does no harm."""
    return not any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(value))


def _without_map(items: ast.expr) -> ast.expr:
    match items:
        case ast.Call(func=ast.Name(id="map"), args=[function, given]):
            return expression("(_F(_it) for _it in _ITEMS)", items, _F=function, _ITEMS=given)
    return items


def _as_list(items: ast.GeneratorExp | ast.SetComp) -> ast.expr:
    return ast.copy_location(ast.ListComp(items.elt, items.generators), items)


def _steps(call: ast.expr) -> list[dis.Instruction]:
    """The bytecode of an expression, which shows the names that it reads from outside."""
    alone = ast.Expression(expression("lambda: _CALL", call, _CALL=call))
    return list(instructions(compile(alone, "", "eval")))
