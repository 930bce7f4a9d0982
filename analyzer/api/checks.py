"""Checks each argument of a public function against its annotation, and makes it plain Python."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from analyzer.api.arguments import DataFrame
from analyzer.common.errors import InputError
from analyzer.common.named import Named
from analyzer.common.text import in_words
from analyzer.games import GAMES, load_game

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_IN_WORDS: dict[Any, str] = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "text",
    Path: "a path",
    Callable: "a function",
    DataFrame: "a DataFrame",
    Iterable: "a list of those",
    Mapping: "a dictionary with text for keys",
    NoneType: "None",
}


def public(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """The function is given built-in types only, and functions and DataFrames as Named."""
    signature, hints = inspect.signature(function), get_type_hints(function)

    @functools.wraps(function)
    def checked(*given: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        call, names = signature.bind(*given, **keywords), dict[int, Named]()
        for name, value in call.arguments.items():
            plain = _plain(value)
            is_starred = signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL
            for each in plain if is_starred else [plain]:
                if not _fits(each, hints[name]):
                    raise InputError(f"{name} must be {_wanted(hints[name])}, not {_shown(each)}.")
            call.arguments[name] = _named(plain, names)
        return function(*call.args, **call.kwargs)

    return checked


def _plain(value: Any, depth: int = 0) -> Any:
    """No argument needs more depth than a dictionary of lists of lists."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool | bytes | range | type | DataFrame) or depth > 4:
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        # By way of its digits, so that a 32-bit 0.1 stays 0.1.
        number = float(str(value)) if hasattr(value, "dtype") else float(value)
        return int(number) if number.is_integer() else number
    if isinstance(value, os.PathLike):
        return Path(os.fsdecode(value))
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each, depth + 1) for key, each in value.items()}
    if hasattr(value, "scheduler_address"):  # a Dask cluster
        return value.scheduler_address
    if getattr(value, "shape", None) == ():  # NumPy's truth values
        return _plain(value.item(), depth + 1)
    if isinstance(value, Iterable):
        items = [_plain(each, depth + 1) for each in value]
        # The order of a set of texts is different in every process.
        is_shuffled = isinstance(value, set | frozenset) and str in map(type, items)
        return sorted(items, key=str) if is_shuffled else items
    return value


def _forms(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _fits(value: Any, hint: Any) -> bool:
    if len(_forms(hint)) > 1:
        return any(_fits(value, form) for form in _forms(hint))
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind is Mapping:
        return isinstance(value, dict) and all(_fits(key, inner[0]) for key in value)
    if kind is Iterable:
        items = value[:1] if isinstance(value, range) else value
        return isinstance(items, list | range) and all(_fits(each, inner[0]) for each in items)
    if kind is bool:
        return value is None or (isinstance(value, int) and value in (0, 1))
    return isinstance(value, kind) and not isinstance(value, bool)


def _wanted(hint: Any) -> str:
    forms = (get_origin(form) or form for form in _forms(hint))
    return in_words(dict.fromkeys(_IN_WORDS[form] for form in forms), "or")


def _shown(value: Any) -> str:
    if isinstance(value, DataFrame):
        return "a DataFrame"
    text = " ".join(repr(value).split())
    return text if len(text) <= 60 else f"{text[:57]}..."


def _named(value: Any, names: dict[int, Named]) -> Any:
    """Results tell strategies and decks apart by name, so each object gets one of its own."""
    if isinstance(value, dict):
        return {key: _named(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_named(each, names) for each in value]
    if not (callable(value) or isinstance(value, DataFrame)):
        return value
    if id(value) not in names:
        taken = {"itself", *map(str, names.values())}
        if callable(value):
            taken.update(name for game in GAMES for name in load_game(game).strategies)
        own = value.__name__ if callable(value) and hasattr(value, "__name__") else None
        stem = (own or type(value).__name__).strip("<>")
        choices = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        names[id(value)] = Named(next(name for name in choices if name not in taken), value)
    return names[id(value)]
