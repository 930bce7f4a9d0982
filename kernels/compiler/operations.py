"""The instructions of a typed function, each as a named operation on some kinds of value.

`allowed.py` lists the operations that a game file's rules may have, and `guards.py` compiles them.
"""

from collections.abc import Iterator, Mapping
from enum import Flag, auto
from typing import Any, NamedTuple

from numba import types
from numba.core import ir

from kernels.compiler.constants import ConstantDict, ConstantList, ConstantSet
from kernels.compiler.table_data import Slot


class Kind(Flag):
    """What a compiled value stands for in Python."""

    TRUTH = auto()
    WHOLE = auto()
    FRACTION = auto()
    TEXT = auto()
    NONE = auto()
    MEMBER = auto()  # of an enum that is no IntEnum
    TUPLE = auto()
    DATACLASS = auto()
    LIST = auto()
    FIELD = auto()  # a list of the state, which is an array once compiled
    ROWS = auto()  # a list of those
    ARRAY = auto()  # NumPy's, from the top of the file
    SET = auto()  # whose order is not Python's
    ORDERED_SET = auto()  # of numbers, from the top of the file
    DICTIONARY = auto()
    RANGE = auto()
    ITERATOR = auto()
    GENERATOR = auto()  # of the user's own, which may never end
    SLICE = auto()
    STATE = auto()
    FUNCTION = auto()  # or a class, a module or a slot
    OTHER = auto()


# The first that fits is the kind.
_KINDS = {
    Kind.TRUTH: types.Boolean,
    Kind.WHOLE: types.IntEnumMember,
    Kind.TEXT: (types.UnicodeType, types.StringLiteral),
    Kind.NONE: types.NoneType,
    Kind.MEMBER: types.EnumMember,
    Kind.TUPLE: types.BaseTuple,
    Kind.LIST: (types.List, ConstantList),
    Kind.SET: (types.Set, ConstantSet),
    Kind.DICTIONARY: (types.DictType, ConstantDict),
    Kind.RANGE: types.RangeType,
    Kind.GENERATOR: types.Generator,
    Kind.ITERATOR: (types.IteratorType, types.SimpleIterableType),
    Kind.SLICE: types.SliceType,
    Kind.STATE: types.Record,
    Kind.FUNCTION: (types.Callable, types.Module, types.EnumClass, Slot),
}
_NUMBERS = {types.int64: Kind.WHOLE, types.float64: Kind.FRACTION}
_OPERATORS = ("binop", "inplace_binop", "unary")
# These only pass values on.
_PLUMBING = {"cast", "null", "undef", "iternext", "pair_first", "pair_second", "build_tuple"}


class Operation(NamedTuple):
    """Named as in `operator` or `builtins`, or such as "math.floor" or ".append"."""

    name: str
    variables: list[Any]  # A method's own object is the first.
    operands: list[Any]  # Numba's type of each
    result: Any
    keywords: tuple[str, ...] = ()

    @property
    def kinds(self) -> list[Kind]:
        return list(map(kind_of, self.operands))


def kind_of(typed: Any) -> Kind:
    """The kind of one of Numba's types. A value that may also be None has its other kind."""
    typed = unwrapped(typed)
    if isinstance(typed, types.Array) and typed.mutable:
        return Kind.FIELD if typed.ndim == 1 else Kind.ROWS
    if isinstance(typed, types.Array):
        return Kind.ARRAY if typed.dtype in _NUMBERS else Kind.OTHER
    if isinstance(typed, types.BaseNamedTuple) and hasattr(typed.instance_class, "comparisons"):
        return Kind.DATACLASS
    if isinstance(typed, ConstantSet) and _has_fixed_hash(member_of(typed)):
        return Kind.ORDERED_SET
    if isinstance(typed, types.Generator) and typed.gen_func.__module__.startswith("numba."):
        return Kind.ITERATOR  # from map or filter
    found = (kind for kind, classes in _KINDS.items() if isinstance(typed, classes))
    return _NUMBERS.get(typed) or next(found, Kind.OTHER)


def unwrapped(typed: Any) -> Any:
    """The type without any constant value, or any chance of being None."""
    return types.unliteral(typed.type if isinstance(typed, types.Optional) else typed)


def member_of(typed: Any) -> Any:
    """The type that a loop over this one gives, or None if it has none."""
    typed = unwrapped(typed)
    if isinstance(typed, ConstantList | ConstantSet | ConstantDict):
        typed = typed.parts[0]
    return typed.iterator_type.yield_type if isinstance(typed, types.IterableType) else None


def _has_fixed_hash(typed: Any) -> bool:
    """Python hashes texts, and so orders a set of them, differently in each process."""
    if isinstance(typed, types.BaseTuple):
        return all(map(_has_fixed_hash, typed))
    return bool(kind_of(typed) & (Kind.TRUTH | Kind.WHOLE | Kind.FRACTION))


def operations_in(blocks: Mapping[int, Any], typemap: Any) -> Iterator[tuple[Any, Operation]]:
    """Each instruction that does more than pass a value on, with what it does."""
    steps = [step for block in blocks.values() for step in block.body]
    methods = {
        typemap[step.target.name]: f".{step.value.attr}"
        for step in steps
        if isinstance(step, ir.Assign) and _is_expression(step.value, "getattr")
    }
    for step in steps:
        if found := _describe(step, typemap, methods):
            name, variables, keywords = found
            operands = [type_of(typemap, each) for each in variables]
            result = typemap[step.target.name] if isinstance(step, ir.Assign) else types.none
            yield step, Operation(name, variables, operands, result, keywords)


def type_of(typemap: Any, variable: Any) -> Any:
    """The type of a variable. One that holds a method stands for the method's own object."""
    typed = types.none if variable is None else typemap[variable.name]
    return typed.this if isinstance(typed, types.BoundFunction) else typed


def _describe(
    step: Any, typemap: Any, methods: Mapping[Any, str]
) -> tuple[str, list[Any], tuple[str, ...]] | None:
    """The name of an instruction, its variables and the names of its keyword arguments."""
    if isinstance(step, ir.SetAttr):
        return "setattr", [step.target, step.value], ()
    if isinstance(step, ir.SetItem | ir.StaticSetItem):
        index = step.index if isinstance(step, ir.SetItem) else step.index_var
        return "setitem", [step.target, index, step.value], ()
    if isinstance(step, ir.DelItem):
        return "delitem", [step.target, step.index], ()
    value = step.value if isinstance(step, ir.Assign) else None
    if not isinstance(value, ir.Expr) or value.op in _PLUMBING:
        return None
    if value.op == "call":
        function, keywords = typemap[value.func.name], dict(value.kws)
        given = [*value.args, *keywords.values()]
        if isinstance(function, types.BoundFunction):
            return methods[function], [value.func, *given], tuple(keywords)
        name = _function_name(function)
        if value.vararg:
            return f"{name}(*...)", [*given, value.vararg], tuple(keywords)
        return name, given, tuple(keywords)
    if value.op in _OPERATORS:
        given = [value.value] if value.op == "unary" else [value.lhs, value.rhs]
        return value.fn.__name__, given, ()
    if value.op in ("getitem", "static_getitem"):
        index = value.index if value.op == "getitem" else value.index_var
        return "getitem", [value.value, *filter(None, [index])], ()
    if value.op == "getattr" and isinstance(typemap[step.target.name], types.BoundFunction):
        return None  # It is seen where it is called.
    return value.op, value.list_vars(), ()


def _is_expression(value: Any, op: str) -> bool:
    return isinstance(value, ir.Expr) and value.op == op


def _function_name(function: Any) -> str:
    """A class or a function of the user's own has no name here: each is just "call"."""
    if isinstance(function, types.Dispatcher | types.NamedTupleClass | types.ExceptionClass):
        return "call"
    if not isinstance(function, types.Function):
        return str(getattr(function, "instance_type", "this function"))
    key = function.typing_key
    module, name = getattr(key, "__module__", None) or "", getattr(key, "__name__", str(key))
    if module.startswith("kernels."):
        return name if name in ("fill", "require") else "call"
    return name if module in ("builtins", "_operator") else f"{module}.{name}".removeprefix(".")
