"""Our own code for the operations whose result Numba would make differ from Python's.

Each gives Python's value or raises. Some raise at a limit that Python lacks, such as 64 bits.
"""

# mypy: allow-untyped-decorators, allow-untyped-calls

import math
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import register_jitable

from kernels.compiler.allowed import INTEGER, NUMBER
from kernels.compiler.operations import Kind, Operation, kind_of, member_of
from kernels.compiler.stand_ins import fill

MOST_ITEMS = 100_000  # in one list

_LARGEST = 2**63 - 1
TOO_LARGE = "a whole number here has more than the 18 digits that rules can hold"
_NO_POWER = f"{TOO_LARGE}, or a negative power, which needs a base such as 2.0"
NO_NUMBER = "this has no result among the ordinary numbers"

# A function, and the limit that it stops at
Replacement = tuple[Callable[..., Any], str | None]


def replacement_for(name: str, operation: Operation) -> Replacement | None:
    """What stands in for this operation, or None if Numba's own code is right."""
    operands, kinds = operation.operands, operation.kinds
    are_integers = all(kind in INTEGER for kind in kinds)
    may_be_none = any(isinstance(each, types.Optional) for each in operands)
    if name == "pow" and len(kinds) == 2:
        return (_whole_power, _NO_POWER) if are_integers else (_power, NO_NUMBER)
    if name in _ON_INTEGERS and are_integers:
        return _ON_INTEGERS[name]
    if name in _WITH_NONE and may_be_none:
        return _WITH_NONE[name], None
    if name in _SEARCHES and len(kinds) == 2 and kinds[1] in NUMBER:
        member = member_of(operands[0])
        if member is not None and (may_be_none or kind_of(member) != kinds[1]):
            return _SEARCHES[name], None
    if name == "sum" and len(kinds) == 1 and kinds[0] != Kind.FIELD:
        member = member_of(operands[0])
        return (_whole_sum, TOO_LARGE) if member and kind_of(member) == Kind.WHOLE else None
    if name == "list" and kinds == [Kind.FIELD]:
        return _list_of_field, None
    if name == "setitem" and kinds[:2] == [Kind.FIELD, Kind.SLICE]:
        return _fill_part, "a list of the state keeps its size, so a slice of it must too"
    return None


@register_jitable
def check_repeat(items: Any, times: int) -> None:
    """Stop before a list is repeated too often."""
    if times > MOST_ITEMS or len(items) * times > MOST_ITEMS:
        raise OverflowError


@register_jitable
def check_whole(number: float) -> None:
    """Stop if a fraction is too large to be made a whole number."""
    if not abs(number) < float(_LARGEST):
        raise OverflowError


@register_jitable
def _whole_power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise OverflowError
    check_whole(math.pow(float(base), float(exponent)))
    return int(base) ** int(exponent)


@register_jitable
def _power(base: float, exponent: float) -> float:
    """A power by C's `pow`, as Python has it. Numba multiplies, which rounds otherwise."""
    result = math.pow(float(base), float(exponent))
    if not math.isfinite(result):
        raise OverflowError
    return result


@register_jitable
def _shift_left(number: int, places: int) -> int:
    safe = min(int(places), 63)
    if places < 0 or (int(number) << safe) >> safe != number or (number != 0 and places > 63):
        raise OverflowError
    return int(number) << safe


@register_jitable
def _shift_right(number: int, places: int) -> int:
    if places < 0:
        raise ValueError
    return int(number) >> min(int(places), 63)


@register_jitable
def _negative(number: int) -> int:
    if number < -_LARGEST:
        raise OverflowError
    return -int(number)


@register_jitable
def _absolute(number: int) -> int:
    return max(int(number), _negative(number))


@register_jitable
def _whole_sum(numbers: Any) -> int:
    total = 0
    for each in numbers:
        number = each + 0
        if total > _LARGEST - max(number, 0) or total < -_LARGEST - min(number, 0):
            raise OverflowError
        total += number
    return total


@register_jitable
def _is_true(value: Any) -> bool:
    return value is not None and bool(value)


@register_jitable
def _is_false(value: Any) -> bool:
    return not _is_true(value)


@register_jitable
def _are_equal(one: Any, other: Any) -> bool:
    if one is None:
        return other is None
    if other is None:
        return False
    return one == other


@register_jitable
def _are_unequal(one: Any, other: Any) -> bool:
    return not _are_equal(one, other)


@register_jitable
def _count(items: Any, wanted: Any) -> int:
    """Count equal items. Numba would first convert what is wanted to their kind."""
    count = 0
    for item in items:
        count += _are_equal(item, wanted)
    return count


@register_jitable
def _contains(items: Any, wanted: Any) -> bool:
    return _count(items, wanted) > 0


@register_jitable
def _index(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if _are_equal(item, wanted):
            return place
    raise ValueError


@register_jitable
def _list_of_field(field: Any) -> list[int]:
    """Copy a field into a list. Numba's own is right, but slow, as it grows the list in steps."""
    numbers = [0] * len(field)
    for place in range(len(field)):
        numbers[place] = field[place]
    return numbers


@register_jitable
def _fill_part(target: Any, part: slice, values: Any) -> None:
    """Replace a slice of a field. Numba would spread a single value over all of it."""
    fill(target[part], list(values))


_ON_INTEGERS: dict[str, Replacement] = {
    "lshift": (_shift_left, f"{TOO_LARGE}, or is shifted by less than 0"),
    "rshift": (_shift_right, None),
    "neg": (_negative, TOO_LARGE),
    "abs": (_absolute, TOO_LARGE),
}
_WITH_NONE = {"bool": _is_true, "not_": _is_false, "eq": _are_equal, "ne": _are_unequal}
_SEARCHES = {"contains": _contains, ".count": _count, ".index": _index}
