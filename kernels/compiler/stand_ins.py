"""The functions that users' code calls once it is rewritten. Each runs compiled and as Python."""

# mypy: allow-untyped-defs, allow-untyped-decorators
# ruff: noqa: RET503

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import intrinsic, models, overload, register_jitable, register_model

from kernels.compiler.constants import ConstantSet


def sliced(part: Any) -> Any:
    """Copy a slice of an array that stands for a list, as Python copies a slice of a list."""
    return part


@overload(sliced)
def _sliced(part):
    is_field = isinstance(part, types.Array) and part.mutable
    return (lambda part: list(part)) if is_field else (lambda part: part)


def fill(target, values):
    """Replace all of a list's items. Numba's own code for this takes seconds to compile."""
    target[:] = values


@overload(fill)
def _fill(target, values):
    def fill_array(target, values):
        if len(values) != len(target):
            raise ValueError("a field keeps its size")
        for place in range(len(target)):
            target[place] = values[place]

    return fill_array if isinstance(target, types.Array) else fill


def require(is_set: bool) -> bool:
    """Stop if a variable has no value yet. Python does that by itself."""
    return True


@overload(require)
def _require(is_set):
    def check(is_set):
        if not is_set:
            raise UnboundLocalError("a variable has no value yet")
        return True

    return check


@overload(bool)
def _truth(value):
    """Numba has none for a number that may be None, as from a function that falls off its end."""
    if isinstance(value, types.Optional):
        return lambda value: value is not None and bool(_present(value))


@overload(operator.not_)
def _falsehood(value):
    if isinstance(value, types.Optional):
        return lambda value: not bool(value)


@intrinsic
def _present(typing_context, value):
    return value.type(value.type), lambda context, builder, signature, arguments: arguments[0]


def in_any_order(items: Any) -> Any:
    """Make a set into something to loop over, where the order can make no difference."""
    return items


@overload(in_any_order)
def _in_any_order(items):
    is_set = isinstance(items, types.Set | ConstantSet)
    return (lambda items: list(items)) if is_set else (lambda items: items)


@register_jitable
def sorted_by(ranked: Any, reverse: bool) -> Any:
    """The items of (key, item) pairs, by their keys. Equal ones keep their order, as in Python."""
    step = -1 if reverse else 1
    order = [(pair[0], step * place) for place, pair in enumerate(ranked)]
    return [ranked[step * pair[1]][1] for pair in sorted(order, reverse=bool(reverse))]


def backwards(items: Any) -> Any:
    """Python's `reversed`, which reads each item of a list only when it comes to it."""
    return reversed(items)


@overload(backwards)
def _backwards(items):
    if isinstance(items, types.List | types.Array):
        return lambda items: _count_down(items)
    if isinstance(items, types.Set | ConstantSet):
        return None
    return lambda items: _count_down(list(items))


class _Backwards(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, items: Any) -> None:
        self.items = items
        super().__init__(f"backwards({items})", items.iterator_type.yield_type)


@register_model(_Backwards)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Backwards) -> None:
        super().__init__(manager, kind, [("items", kind.items), ("left", _COUNTER)])


# On the heap, as the iterator outlives the function that makes it.
_COUNTER = types.List(types.int64)


@register_jitable
def _count_down(items: Any) -> Any:
    return _iterator(items, [len(items)])


@intrinsic
def _iterator(typing_context, items, left):
    def build(context, builder, signature, arguments):
        made = cgutils.make_anonymous_struct(builder, arguments)
        context.nrt.incref(builder, signature.return_type, made)
        return made

    return _Backwards(items)(items, _COUNTER), build


def _step_back(items: Any, left: Any) -> int:
    """The index of the next item, or -1. The list may have shrunk since the last."""
    left[0] = left[0] - 1 if 0 <= left[0] <= len(items) else -1
    return left[0]


@lower_builtin("iternext", _Backwards)
@iternext_impl(RefType.NEW)
def _next(context, builder, signature, arguments, result):
    [kind], (items, left) = signature.args, cgutils.unpack_tuple(builder, arguments[0])
    stepping = types.int64(kind.items, _COUNTER)
    place = context.compile_internal(builder, _step_back, stepping, [items, left])
    result.set_valid(has_item := builder.icmp_signed(">=", place, place.type(0)))
    with builder.if_then(has_item):
        reading = kind.yield_type(kind.items, types.int64)
        read = context.compile_internal(builder, lambda a, at: a[at], reading, [items, place])
        result.yield_(read)
