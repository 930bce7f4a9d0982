"""The one list of what a game file's compiled rules may do.

Numba compiles much that then means something else than in Python: a set has another order, a field
is an array, and a fraction is cut short to fit. So an operation is refused unless it is listed
here, with the kinds of value for which it is known to be the same. Some are the same only as
`guards.py` compiles them. tests/game_files/test_made_up_rules.py tries them against Python.
"""

from collections.abc import Iterator
from typing import Any

from numba import types

from kernels.compiler.operations import Kind, Operation, kind_of, member_of, unwrapped

INTEGER = Kind.TRUTH | Kind.WHOLE
NUMBER = INTEGER | Kind.FRACTION
_TEXT, _TUPLE, _LIST, _FIELD, _DICTIONARY = (
    Kind.TEXT,
    Kind.TUPLE,
    Kind.LIST,
    Kind.FIELD,
    Kind.DICTIONARY,
)
_SET = Kind.SET | Kind.ORDERED_SET
_VALUE = NUMBER | _TEXT | _TUPLE | _LIST | _SET | Kind.NONE | Kind.MEMBER | Kind.DATACLASS
_INDEXED = _TEXT | _TUPLE | _LIST | _FIELD | Kind.ROWS | Kind.ARRAY
_SIZED = _INDEXED | _SET | _DICTIONARY | Kind.RANGE
_IN_ORDER = (_SIZED | Kind.ITERATOR) & ~Kind.SET
_ITEMS = _IN_ORDER | Kind.SET
_INDEX = INTEGER | Kind.SLICE
_ANY = ~Kind.OTHER

# Names, and the kinds of their operands in each form. The last kind stands for any further ones.
_FORMS: dict[str, list[tuple[Kind, ...]]] = {
    "add iadd": [(NUMBER,), (_TEXT,), (_TUPLE,), (_LIST,)],
    "sub isub": [(NUMBER,), (_SET,)],
    "mul imul": [(NUMBER,), (_LIST, INTEGER), (INTEGER, _LIST)],
    "truediv itruediv floordiv ifloordiv mod imod divmod pow ipow neg pos abs": [(NUMBER,)],
    "lshift ilshift rshift irshift range math.gcd": [(INTEGER,)],
    "and_ iand or_ ior xor ixor": [(INTEGER,), (_SET,)],
    "invert": [(Kind.WHOLE,)],
    "int math.floor math.ceil math.trunc math.fabs math.isinf": [(NUMBER,)],
    "math.sqrt math.pow math.hypot math.exp math.log math.log2 math.log10": [(NUMBER,)],
    "float": [(NUMBER | _TEXT,)],
    "round": [(NUMBER, Kind(0))],
    "bool not_": [(_VALUE | _DICTIONARY,)],
    "eq ne lt le gt ge": [(_VALUE,)],
    "is_ is_not": [(_ANY, Kind.NONE)],
    "contains": [(_ITEMS, _VALUE)],
    "len": [(_SIZED,)],
    "getattr": [(Kind.STATE | _TUPLE | Kind.DATACLASS | Kind.MEMBER | Kind.WHOLE | Kind.FUNCTION,)],
    "setattr": [(Kind.STATE, INTEGER)],
    "getitem": [(_INDEXED, _INDEX), (Kind.ARRAY, _TUPLE), (_DICTIONARY, _VALUE)],
    "setitem": [(_LIST, _INDEX, _ANY), (_FIELD, _INDEX, _ANY), (_DICTIONARY, _VALUE, _ANY)],
    ".__setitem__": [(_DICTIONARY, _VALUE, _ANY)],  # as a comprehension fills one
    "delitem": [(_LIST, _INDEX), (_DICTIONARY, _VALUE)],
    "fill": [(_LIST | _FIELD, _INDEXED | Kind.RANGE)],
    "slice": [(INTEGER | Kind.NONE,)],
    "getiter exhaust_iter": [(_IN_ORDER | Kind.GENERATOR,)],
    "list iter next": [(_IN_ORDER,)],
    "tuple max(*...) min(*...)": [(_TUPLE,)],
    "zip": [(_IN_ORDER | Kind.GENERATOR,)],
    "enumerate": [(_IN_ORDER | Kind.GENERATOR, INTEGER)],
    "map filter": [(Kind.FUNCTION, _IN_ORDER)],
    "sum": [(_ITEMS, NUMBER)],
    "min max": [(_ITEMS, Kind(0)), (_VALUE & ~_SET,)],
    "sorted": [(_ITEMS, INTEGER)],
    "set": [(_ITEMS,)],
    "build_list build_map call call(*...) require": [(_ANY,)],
    "build_set": [(_VALUE,)],
    ".index .count": [(_LIST | _FIELD | _TUPLE, _VALUE, INTEGER), (_TEXT,)],
    ".append .insert": [(_LIST, _ANY)],
    ".extend": [(_LIST, _IN_ORDER)],
    ".remove .add .discard": [(_LIST | _SET, _VALUE)],
    ".pop": [(_LIST, INTEGER), (_DICTIONARY, _VALUE)],
    ".sort .reverse": [(_LIST | _FIELD, INTEGER)],
    ".copy .clear": [(_LIST | _FIELD | _SET | _DICTIONARY,)],
    ".union .intersection .difference .issubset .issuperset .isdisjoint": [(_SET,)],
    ".update": [(_SET, _ITEMS)],
    ".get .keys .values .items": [(_DICTIONARY, _ANY)],
    "str": [(Kind.WHOLE | _TEXT,)],
    "ord .startswith .endswith .find .split .strip .lower .upper .isdigit": [(_TEXT,)],
    ".join": [(_TEXT, _LIST | _TUPLE)],
}
ALLOWED = {name: forms for names, forms in _FORMS.items() for name in names.split()}
_KEYWORDS = {"sorted": "reverse", ".sort": "reverse", "enumerate": "start", "sum": "start"}

_BY_EQUALITY = {"eq", "ne", "contains", "set", "build_set", ".index", ".count", ".remove", ".add"}
_BY_ORDER = {"lt", "le", "gt", "ge", "min", "max", "sorted", ".sort"}
# These put their last operand into the first, or look for it there after converting it.
_PUT_ONE = {"setitem", ".append", ".insert", ".remove", ".add", ".discard"}
_PUT_MANY = {"fill", "iadd", ".extend", ".update"}
_WIDTHS = {Kind.TRUTH: 1, Kind.WHOLE: 2, Kind.FRACTION: 3}

_BY_ROW = "Keep old = [list(row) for row in rows], and fill each as in rows[seat][:] = old[other]"
_FRACTION = "stores a fraction among whole numbers. Divide with //, or use round()"


def refusal_of(operation: Operation) -> str | None:
    """Why this may not be compiled, as the end of a sentence that starts "this". None if it may."""
    if not _is_listed(operation):
        return _advice(operation)
    if isinstance(unwrapped(operation.result), types.Number | types.Array) and (
        kind_of(operation.result) == Kind.OTHER
    ):
        return _advice(operation)
    for held, given in _stores(operation):
        if loss := _loss(held, given):
            return loss
    if operation.name in _BY_EQUALITY | _BY_ORDER | {"sum"}:
        return _comparison_fault(operation)
    return None


def _is_listed(operation: Operation) -> bool:
    name, kinds = operation.name, operation.kinds
    if not name.startswith("call") and any(
        each != _KEYWORDS.get(name) for each in operation.keywords
    ):
        return False
    return any(
        all(kind in form[min(place, len(form) - 1)] for place, kind in enumerate(kinds))
        for form in ALLOWED.get(name, ())
    )


def _stores(operation: Operation) -> Iterator[tuple[Any, Any]]:
    """The type of each place that is filled or looked in, and of the value that is given."""
    name, operands = operation.name, operation.operands
    if name == "build_map":
        made = unwrapped(operation.result)
        for place, given in enumerate(operands):
            yield made.value_type if place % 2 else made.key_type, given
    elif len(operands) < 2:
        return
    elif isinstance(table := unwrapped(operands[0]), types.DictType) and name != "call":
        yield from zip((table.key_type, table.value_type), operands[1:], strict=False)
    elif name in _PUT_MANY or (name == "setitem" and kind_of(operands[1]) == Kind.SLICE):
        yield member_of(operands[0]), member_of(operands[-1])
    elif name in _PUT_ONE:
        yield member_of(operands[0]), operands[-1]


def _loss(held: Any, given: Any) -> str | None:
    """What is lost when a value is converted to fit its place."""
    if held is None or given is None:
        return None
    if kind_of(held) == kind_of(given) == Kind.TUPLE:
        return next(filter(None, map(_loss, unwrapped(held), unwrapped(given))), None)
    if _WIDTHS.get(kind_of(given), 0) <= _WIDTHS.get(kind_of(held), len(_WIDTHS)):
        return None
    if kind_of(given) == Kind.FRACTION:
        return _FRACTION
    return "stores a number among True and False. Start the list with numbers"


def _comparison_fault(operation: Operation) -> str | None:
    """Values that are compared or added up must behave as Python's all the way down."""
    compared = operation.operands
    if operation.name not in ("eq", "ne", "lt", "le", "gt", "ge"):
        first = compared[0] if compared else None
        has_items = first is not None and kind_of(first) in _ITEMS & ~_TUPLE
        compared = [member_of(first), *compared[1:]] if has_items else compared
    comparison = "lt" if operation.name in _BY_ORDER else "eq"
    for part in (part for each in compared for part in _parts(each)):
        if kind_of(part) in _FIELD | Kind.ROWS | Kind.ARRAY:
            return "compares or adds whole lists of the state. Write list(s.hand) for each s.hand"
        if kind_of(part) == Kind.DATACLASS and comparison not in part.instance_class.comparisons:
            return "compares dataclasses that Python does not compare by their fields. Name a field"
    return None


def _parts(typed: Any) -> Iterator[Any]:
    """The type, and those of all that it holds."""
    if typed is None:
        return
    yield (typed := unwrapped(typed))
    if isinstance(typed, types.BaseTuple):
        for each in typed:
            yield from _parts(each)
    elif kind_of(typed) in _LIST | _SET:
        yield from _parts(member_of(typed))


def _advice(operation: Operation) -> str:
    """For an operation that is not listed: the likeliest way to write it."""
    name, kinds = operation.name, operation.kinds
    if "random" in name:
        return "takes chance from another source. Use roll, draw or shuffle"
    if name.startswith("numpy.") or Kind.ARRAY in kinds:
        return "uses NumPy for more than reading a number. Use lists, as from .tolist()"
    if Kind.ROWS in kinds[:1] and name == ".copy":
        return f"copies a list of lists, whose rows Python would share. {_BY_ROW}"
    if Kind.ROWS in kinds[:1] and name in ("setitem", "fill"):
        return f"replaces a row of the state. {_BY_ROW}"
    if name == "setattr" and Kind.FRACTION in kinds:
        return _FRACTION
    if name == "setattr" and Kind.TEXT in kinds:
        return (
            "stores text in a field, whose `names` are only for showing it. Name the numbers at "
            "the top of the file, such as BIDDING, PLAYING = 0, 1"
        )
    if name == "setattr":
        return "stores what a field cannot hold: only whole numbers, or with a size a list of them"
    if name in ("getitem", "setitem") and kinds[0] == Kind.STATE:
        return "needs a dot, as in s.turn"
    if name == "round":
        return "rounds to some digits, which rules cannot. Multiply first, as in round(100 * x)"
    if name == "invert":
        return "uses ~ on True or False, which gives -2 or -1. Write `not`"
    if Kind.SET in kinds and name in ALLOWED:
        return "depends on the order of a set, which has none. Write sorted(seen) in place of seen"
    if Kind.GENERATOR in kinds:
        return "takes all that a function yields at once. Write [x for x in ...] round the call"
    if Kind.FRACTION in kinds and name in ALLOWED:
        return "needs a whole number where it has a fraction. Divide with //, or use int()"
    if (_FIELD in kinds or Kind.ROWS in kinds) and name[0] != "." and name != "getitem":
        return (
            "uses a whole list of the state with an operator, or as true or false. Write "
            "list(s.hand) in place of s.hand, or use sum() or any()"
        )
    return (
        "is not among what compiled rules do just as Python does. Keep to the list in "
        "docs/game-files.md, or write it as a loop"
    )
