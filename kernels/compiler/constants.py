"""Lists, sets and dictionaries as constants of compiled code, which Numba by itself refuses.

They can be read as in Python, and have no way to be changed. A plain array would not do: `a + b`
and `a == b` would compile, and mean something else.
"""

# mypy: allow-untyped-defs, allow-untyped-decorators
# ruff: noqa: RET503, SIM401

import operator
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_constant
from numba.extending import (
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_jitable,
    register_model,
    typeof_impl,
)

_NUMBERS = int, float, np.integer, np.floating, np.bool_
_PARTS = "members", "contents", "fields"


@dataclass(frozen=True, eq=False)
class Constant:
    """A list, set or dictionary as Numba is given it. Numbers are in arrays, all else in tuples."""

    kind: type["ConstantType"]
    given: Any
    members: Any  # what a loop gives
    contents: Any = ()  # a dictionary's, made alike so that a variable can be the key
    fields: tuple[Any, ...] = ()  # the same as they were given, for a key written out as text
    names: tuple[str, ...] = ()  # of the fields

    # Numba settles an `if` on constants beforehand, by asking these.

    def __len__(self) -> int:
        return len(self.given)

    def __contains__(self, wanted: Any) -> bool:
        return getattr(wanted, "given", wanted) in self.given

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Constant) and self.given == other.given

    __hash__ = object.__hash__


class SetCopy(frozenset[Any]):
    """A set, with the order in which Python looped over the original."""

    order: tuple[Any, ...]

    @classmethod
    def of(cls, original: Iterable[Any]) -> "SetCopy":
        copy = cls(original)
        copy.order = tuple(original)
        return copy


def _in_order(members: Set[Any]) -> Sequence[Any]:
    """Python's own order, but sorted where that differs from one process to the next."""
    order = getattr(members, "order", tuple(members))
    return order if all(map(is_numeric, order)) else sorted(order)


def is_numeric(value: Any) -> bool:
    """Whether this is a number or a tuple of them, which hashes alike in every process."""
    return all(map(is_numeric, value)) if isinstance(value, tuple) else isinstance(value, _NUMBERS)


def as_constant(value: Any) -> Any:
    """The value, in a form that compiled code can read."""
    return _alike([value])[0]


def _alike(values: Sequence[Any]) -> list[Any]:
    """Constants of one type if they can be, since only then can a variable choose among them."""

    def all_are(kinds: Any) -> bool:
        return bool(values) and all(isinstance(value, kinds) for value in values)

    if all_are(list | range):
        return list(map(partial(Constant, ConstantList), values, _stores(values)))
    if all_are(set | frozenset):
        return list(map(partial(Constant, ConstantSet), values, _stores([*map(_in_order, values)])))
    if all_are(dict):
        return _dictionaries(values)
    if all_are(tuple) and len({(type(value), len(value)) for value in values}) == 1:
        return list(map(getattr(values[0], "_make", tuple), _by_column(values)))
    if len(values) < 2:
        return list(values)
    if all_are(_NUMBERS):
        return list(np.array(values))
    return list(map(as_constant, values))


def _dictionaries(tables: Sequence[dict[Any, Any]]) -> list[Constant]:
    """Constants of one type for these dictionaries."""
    names = tuple(tables[0])
    are_texts = all(isinstance(name, str) for name in names)
    if not are_texts or any(table.keys() != {*names} for table in tables):
        names = ()
    keys, values = _stores(tables), _stores([table.values() for table in tables])
    fields = _by_column([[table[name] for name in names] for table in tables])
    return list(map(partial(Constant, ConstantDict, names=names), tables, keys, values, fields))


def _by_column(rows: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    columns = [_alike(column) for column in zip(*rows, strict=True)]
    return [tuple(column[row] for column in columns) for row in range(len(rows))]


def _stores(groups: Sequence[Any]) -> list[Any]:
    """What holds the members of each group: an array, or a tuple of constants."""
    members = [member for group in groups for member in group]
    if all(isinstance(member, _NUMBERS) for member in members):
        dtype = np.array(members or [0]).dtype
        return [np.array(list(group), dtype) for group in groups]
    alike = iter(_alike(members))
    return [tuple(islice(alike, len(group))) for group in groups]


class ConstantType(types.IterableType):  # type: ignore[misc]
    """Numba's type for a constant, from the types of its parts."""

    def __init__(self, parts: tuple[Any, ...], names: tuple[str, ...]) -> None:
        self.parts, self.names = parts, names
        super().__init__(f"{type(self).__name__}({parts}, {names})")

    @property
    def key(self) -> Any:
        """What tells types apart. Names would not: two classes of named tuple may share one."""
        return self.parts, self.names

    @property
    def iterator_type(self) -> Any:
        if not isinstance(self.parts[0], types.IterableType):
            raise numba.TypingError(f"Invalid use of getiter with {self.parts[0]}")
        return self.parts[0].iterator_type


class ConstantList(ConstantType):
    pass


class ConstantSet(ConstantType):
    pass


class ConstantDict(ConstantType):
    pass


class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: ConstantType) -> None:
        super().__init__(manager, kind, list(zip(_PARTS, kind.parts, strict=True)))


for _kind in (ConstantList, ConstantSet, ConstantDict):
    register_model(_kind)(_Model)
for _part in _PARTS:
    make_attribute_wrapper(ConstantType, _part, _part)


@typeof_impl.register(Constant)
def _type_of(constant: Constant, context: Any) -> Any:
    parts = tuple(numba.typeof(getattr(constant, part), context.purpose) for part in _PARTS)
    return constant.kind(parts, constant.names)


@lower_constant(ConstantType)
def _lower(context: Any, builder: Any, kind: ConstantType, constant: Constant) -> Any:
    parts = [
        context.get_constant_generic(builder, part_type, getattr(constant, part))
        for part, part_type in zip(_PARTS, kind.parts, strict=True)
    ]
    return cgutils.make_anonymous_struct(builder, parts)


@lower_builtin("getiter", ConstantType)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    iterate = context.get_function("getiter", signature.return_type(signature.args[0].parts[0]))
    return iterate(builder, [builder.extract_value(arguments[0], 0)])


@register_jitable
def _place(constant: Any, wanted: Any) -> int:
    for place, member in enumerate(constant.members):
        if member == wanted:
            return place
    return -1


# Each of these is given types, and returns the code for them, or None if it has none. Numba wants
# the two to have the very same parameters, so neither is annotated.


@overload(len)
def _length(constant):
    if isinstance(constant, ConstantType):
        return lambda constant: len(constant.members)


@overload(sum)
def _sum(constant):
    if isinstance(constant, ConstantType):
        return lambda constant: sum(constant.members)


@overload(np.array)
def _array(constant):
    if isinstance(constant, ConstantList):
        return lambda constant: np.array(list(constant))


@overload(bool)
def _truth(constant):
    if isinstance(constant, ConstantType):
        return lambda constant: len(constant.members) > 0


@overload(operator.not_, strict=False)
def _is_empty(items):
    """Give `not cards` a value. Numba has only `if cards`."""
    if isinstance(
        items, (types.Container, types.BaseTuple, ConstantList, ConstantSet, ConstantDict)
    ):
        return lambda items: len(items) == 0


@overload(operator.contains)
def _contains(constant, wanted):
    if isinstance(constant, ConstantType):
        return lambda constant, wanted: _place(constant, wanted) >= 0


@overload(operator.getitem, prefer_literal=True, jit_options={"forceinline": True})
def _item(constant, key):
    """Indexing, of a list by a number or a slice and of a dictionary by a key."""
    if isinstance(constant, ConstantList):
        if isinstance(key, types.SliceType):
            return lambda constant, key: list(constant)[key]
        if isinstance(key, types.IntegerLiteral):
            place = key.literal_value
            return lambda constant, key: constant.members[place]
        if isinstance(key, types.Integer | types.Boolean | types.IntEnumMember):
            return lambda constant, key: constant.members[key + 0]
    if isinstance(constant, ConstantDict):
        if isinstance(key, types.StringLiteral) and key.literal_value in constant.names:
            place = constant.names.index(key.literal_value)
            return lambda constant, key: constant.fields[place]

        def look_up(constant, key):
            place = _place(constant, key)
            if place < 0:
                raise KeyError("the dictionary has no such key")
            return constant.contents[place]

        return look_up


@overload_method(ConstantDict, "get", prefer_literal=True)
def _get(constant, key, default=None):
    if isinstance(key, types.StringLiteral) and constant.names:
        if key.literal_value not in constant.names:
            return lambda constant, key, default=None: default
        place = constant.names.index(key.literal_value)
        return lambda constant, key, default=None: constant.fields[place]
    return lambda constant, key, default=None: constant[key] if key in constant else default


@overload_method(ConstantDict, "keys")
def _keys(constant):
    return lambda constant: list(constant)


@overload_method(ConstantDict, "values")
def _values(constant):
    return lambda constant: list(constant.contents)


@overload_method(ConstantDict, "items")
def _items(constant):
    return lambda constant: list(zip(constant.members, constant.contents))  # noqa: B905


@overload_method(ConstantList, "index")
def _index(constant, wanted):
    return lambda constant, wanted: list(constant).index(wanted)


@overload_method(ConstantList, "count")
def _count(constant, wanted):
    return lambda constant, wanted: list(constant).count(wanted)


@overload_method(types.Array, "index")
def _index_in_array(array, wanted):
    def index(array, wanted):
        for place in range(len(array)):
            if array[place] == wanted:
                return place
        raise ValueError("that value is not in the list")

    return index


@overload_method(types.Array, "count")
def _count_in_array(array, wanted):
    def count(array, wanted):
        found = 0
        for member in array:
            found += member == wanted
        return found

    return count


@overload_method(ConstantList, "copy")
def _copy(constant):
    return lambda constant: list(constant)
