"""Reads a game file's text to learn what a piece of it may change, and what it may look at.

The reading errs on the safe side. `say` is left out of compiled rules, so one that may change
anything is refused. A `legal` that may change anything, or see too much, is watched as it runs.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import inf

from analyzer.tabletop.declaring import Field

_VERBS = {"roll", "draw", "shuffle", "win", "lose", "tie", "finish", "end_round"}
_GIVEN_STATE = ("setup", "legal", "play", "play_together")
_ADDERS = {"append", "insert", "add", "setdefault"}
_CHANGERS = _ADDERS | {"extend", "update", "pop", "remove", "discard", "clear", "sort", "reverse"}
_WHOLLY_NEW = {"deepcopy", "defaultdict", "Counter"}


class Effects:
    """Finds the side effects and hidden reads of a game file's code, following calls by name."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self._defined: dict[str, list[ast.AST]] = defaultdict(list)
        for tree in trees:
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef):
                    self._defined[node.name].append(node)
                elif isinstance(node, ast.alias) and node.asname:
                    self._defined[node.asname].append(ast.Name(node.name, ast.Load()))
            for node in tree.body:
                if isinstance(node, ast.Assign):
                    for name in (each.id for each in node.targets if isinstance(each, ast.Name)):
                        self._defined[name].append(node.value)

    def first_change(self, code: ast.AST) -> str | None:
        """The text of the first thing by which this code may change the game, or use chance."""
        parts = list(self._reached(code))
        values = _NewValues(self._defined, parts)
        for part in parts:
            for node in ast.walk(part):
                if self._calls_verb(node, part) or values.mutates_shared(node, part):
                    return ast.unparse(node)
        return None

    def needs_watching(self, fields: Mapping[str, Field]) -> bool:
        """Whether `legal` may change something, or read what the seat cannot see."""
        call = ast.Call(ast.Name("legal", ast.Load()), [], [])
        parts = list(self._reached(call))
        return bool(self.first_change(call)) or any(
            self._calls_unknown(part) or _may_peek(part, fields) for part in parts
        )

    def run_by(self, function: str) -> set[ast.AST]:
        """Every node of the code that this function may run."""
        call = ast.Call(ast.Name(function, ast.Load()), [], [])
        return {node for part in self._reached(call) for node in ast.walk(part)}

    def names_of_state(self) -> set[str]:
        """The names under which the state may be known, as it is handed from call to call."""
        nodes = [n for found in self._defined.values() for each in found for n in ast.walk(each)]
        functions = [each for each in nodes if isinstance(each, ast.FunctionDef | ast.Lambda)]
        arguments = [
            (getattr(f, "name", ""), [each.arg for each in f.args.args]) for f in functions
        ]
        names = {first for name, own in arguments if name in _GIVEN_STATE for first in own[:1]}
        given: list[tuple[str, ast.AST]] = []
        for node in nodes:
            given += [(t.id, value) for t, value in _assignments(node) if isinstance(t, ast.Name)]
            if isinstance(node, ast.Call):
                for own in self._possible_callees(node, arguments):
                    given += zip(own, node.args, strict=False)
                given += [(each.arg or "", each.value) for each in node.keywords]
        while more := {
            name for name, value in given if isinstance(value, ast.Name) and value.id in names
        }.difference(names):
            names |= more
        return names

    def _possible_callees(
        self, call: ast.Call, arguments: list[tuple[str, list[str]]]
    ) -> list[list[str]]:
        """The arguments of each function that may be called. From a variable, that is any."""
        called = _name_of(call.func)
        named = [own for name, own in arguments if name and name == called]
        if named or hasattr(builtins, called) or called in _VERBS:
            return named
        return [] if isinstance(call.func, ast.Attribute) else [own for _, own in arguments]

    def _reached(self, code: ast.AST) -> Iterator[ast.AST]:
        """The code, and the definition of all that it may call."""
        waiting, seen = [code], {code}
        while waiting:
            yield (part := waiting.pop())
            own = _local_names(part)
            for name, is_called in _mentions(part):
                for found in () if name in own else self._defined.get(name, ()):
                    if found not in seen and (is_called or isinstance(found, ast.FunctionDef)):
                        seen.add(found)
                        waiting.append(found)

    def _calls_verb(self, node: ast.AST, part: ast.AST) -> bool:
        """Whether this node calls one of the game's verbs, such as `roll`, `draw` or `win`.

        A part that is a lone name counts too, since it is an alias, as in `take = draw`.
        """
        used = node.func if isinstance(node, ast.Call) else node if node is part else None
        name = used and _name_of(used)
        return name in _VERBS and name not in self._defined and name not in _local_names(part)

    def _calls_unknown(self, part: ast.AST) -> bool:
        """Whether it calls a function that is held in a variable or a list."""
        own = _local_names(part)
        for node in ast.walk(part):
            if isinstance(node, ast.Call) and not isinstance(node.func, ast.Attribute):
                name = _name_of(node.func)
                if name in own or not (name in self._defined or hasattr(builtins, name)):
                    return True
        return False


class _NewValues:
    """Tells what some code has made for itself from what is the game's.

    The first of its parts is the code, and the rest are the functions that it may call.
    """

    def __init__(self, defined: Mapping[str, list[ast.AST]], parts: list[ast.AST]) -> None:
        self._defined, self._parts = defined, parts

    def mutates_shared(self, node: ast.AST, part: ast.AST) -> bool:
        """Whether this node of that part stores into anything that is not new."""
        if isinstance(node, ast.NamedExpr):
            return part is self._parts[0]
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            return self._fresh_depth(node.value, part) < 1
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return node.func.attr in _CHANGERS and self._fresh_depth(node.func.value, part) < 1
        return False

    def _fresh_depth(self, value: ast.AST, part: ast.AST, asked: tuple[ast.AST, ...] = ()) -> float:
        """How many levels of this value are surely new: 1 for list(s.hand), and 0 for s.hand."""
        if value in asked:
            return inf

        def least(values: Iterable[ast.AST], within: ast.AST = part) -> float:
            return min((self._fresh_depth(v, within, (*asked, value)) for v in values), default=inf)

        match value:
            case ast.Constant() | ast.JoinedStr() | ast.Compare() | ast.UnaryOp():
                return inf
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
                return 1 + least(items)
            case ast.ListComp(elt=item) | ast.SetComp(elt=item) | ast.DictComp(value=item):
                return 1 + least([item])
            case ast.BinOp(left=left, right=right, op=op):
                sides = least([left]), least([right])
                return max(1, max(sides) if isinstance(op, ast.Mult) else min(sides))
            case ast.IfExp(body=one, orelse=other):
                return least([one, other])
            case ast.Subscript(value=whole, slice=ast.Slice()):
                return max(least([whole]), 1)
            case ast.Subscript(value=whole):
                return max(least([whole]) - 1, 0)
            case ast.Call(func=called) if _name_of(called) in _WHOLLY_NEW:
                return inf
            case ast.Call(func=called):
                own = self._defined.get(_name_of(called), ())
                bodies = [each for each in own if isinstance(each, ast.FunctionDef)]
                return min((least(_returns_of(each), each) for each in bodies), default=1)
            case ast.Name(id=name) if name in _local_names(part):
                return least(_values_of(name, part))
            case ast.arg() if isinstance(part, ast.FunctionDef) and value in part.args.args:
                given = self._arguments(part, part.args.args.index(value))
                return min((least([each], caller) for each, caller in given), default=0)
        return 0

    def _arguments(self, function: ast.FunctionDef, place: int) -> list[tuple[ast.AST, ast.AST]]:
        """What each call gives for this argument, and the part that calls. [] if one is unclear."""
        nodes = [(node, part) for part in self._parts for node in ast.walk(part)]
        uses = sum(_name_of(node) == function.name for node, _ in nodes)
        given = [
            (node.args[place], part)
            for node, part in nodes
            if isinstance(node, ast.Call)
            and _name_of(node.func) == function.name
            and place < len(node.args)
        ]
        return [*given] if len(given) == uses else []


def _may_peek(part: ast.AST, fields: Mapping[str, Field]) -> bool:
    """Whether it reads more of a hidden field than the seat's own part, or the size of a pile."""
    parents = {child: node for node in ast.walk(part) for child in ast.iter_child_nodes(node)}
    for node in ast.walk(part):
        field = fields.get(node.attr) if isinstance(node, ast.Attribute) else None
        if field is None or field.seen == "all":
            continue
        if field.per_seat:
            row = parents.get(node)
            if not (isinstance(row, ast.Subscript) and row.value is node):
                return True
            if field.seen == "owner" and _is_seat_to_move(row.slice, part):
                continue
            node = row
        user = parents.get(node)
        is_summed = isinstance(user, ast.Call) and _name_of(user.func) == "sum"
        if not (field.kind == "cards" and is_summed):
            return True
    return False


def _is_seat_to_move(index: ast.AST, part: ast.AST) -> bool:
    values = list(_values_of(index.id, part)) if isinstance(index, ast.Name) else [index]
    return bool(values) and all(
        isinstance(each, ast.Attribute) and each.attr == "turn" for each in values
    )


def _values_of(name: str, function: ast.AST) -> Iterator[ast.AST]:
    """Each value that a function gives this variable, or else a node that stands for any value."""
    known = set[ast.AST]()
    for node in ast.walk(function):
        for target, value in _assignments(node):
            if isinstance(target, ast.Name) and target.id == name:
                known.add(target)
                yield value
    for node in ast.walk(function):
        is_store = isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
        bound = node.arg if isinstance(node, ast.arg) else is_store and _name_of(node)
        if bound == name and node not in known:
            yield node if isinstance(node, ast.arg) else ast.arg(name)


def _assignments(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """What this node gives to what. Adding to a list counts as giving it a list of that."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            yield from zip(targets, values, strict=False)
        case ast.Assign(targets=[ast.Subscript(value=whole)], value=value):
            yield whole, ast.List([value])
        case ast.Assign(targets=targets, value=value):
            yield from ((target, value) for target in targets)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield target, value
        case ast.AugAssign(target=target, op=op, value=value):
            yield target, ast.BinOp(ast.Constant(0), op, value)
        case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
            yield target, ast.Subscript(items, ast.Constant(0))
        case ast.Call(func=ast.Attribute(value=whole, attr=verb), args=[*_, added]):
            if verb in _ADDERS:
                yield whole, ast.List([added])


def _returns_of(function: ast.FunctionDef) -> list[ast.AST]:
    return [n.value for n in ast.walk(function) if isinstance(n, ast.Return) and n.value]


def _mentions(part: ast.AST) -> Iterator[tuple[str, bool]]:
    """The names that it uses, each with whether it is called."""
    if isinstance(part, ast.Name | ast.Attribute):
        yield _name_of(part), True
    for node in ast.walk(part):
        if isinstance(node, ast.Call):
            called = node.func.value if isinstance(node.func, ast.Subscript) else node.func
            yield _name_of(called), True
        elif isinstance(node, ast.Name):
            yield node.id, False


def _local_names(part: ast.AST) -> set[str]:
    """The names of this code's arguments, and of the variables that it assigns."""
    names = {node.arg for node in ast.walk(part) if isinstance(node, ast.arg)}
    stored = (node for node in ast.walk(part) if isinstance(getattr(node, "ctx", 0), ast.Store))
    return names | {node.id for node in stored if isinstance(node, ast.Name)}


def _name_of(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")
