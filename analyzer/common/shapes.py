"""Checks plain data, such as an argument or what was read from JSON, against a type."""

from collections.abc import Iterable, Mapping
from types import UnionType
from typing import Any, Union, get_args, get_origin, is_typeddict


def alternatives(shape: Any) -> tuple[Any, ...]:
    """The members of a union, or else the one type."""
    return get_args(shape) if get_origin(shape) in (Union, UnionType) else (shape,)


def fits(value: Any, shape: Any) -> bool:
    """Whether a value is of this type, with all that it holds. A TypedDict may have more keys."""
    if len(alternatives(shape)) > 1:
        return any(fits(value, each) for each in alternatives(shape))
    if is_typeddict(shape):
        fields = shape.__annotations__.items()
        return isinstance(value, dict) and all(fits(value.get(key), each) for key, each in fields)
    kind, inner = get_origin(shape) or shape, get_args(shape)
    if kind is Mapping:
        return isinstance(value, dict) and all(fits(key, inner[0]) for key in value)
    if kind is Iterable:
        items = value[:1] if isinstance(value, range) else value
        return isinstance(items, list | range) and all(fits(each, inner[0]) for each in items)
    if kind is bool:
        return value is None or (isinstance(value, int) and value in (0, 1))
    return isinstance(value, kind) and not isinstance(value, bool)
