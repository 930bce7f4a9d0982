"""The forms that an argument may take in Python. On the command line all are text."""

import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from types import NoneType
from typing import Any, Protocol, get_origin, runtime_checkable

from analyzer.common.errors import InputError
from analyzer.common.shapes import alternatives, fits
from analyzer.common.text import in_words
from analyzer.common.text_files import Named
from analyzer.games import GAMES, load_game


@runtime_checkable
class DataFrame(Protocol):
    """Stands for pandas's, which is slow to import."""

    @property
    def columns(self) -> Any: ...

    def to_csv(self, *arguments: Any, **options: Any) -> Any: ...


Number = int | float | str
PathName = str | Path
SheetSource = PathName | DataFrame
StrategySource = PathName | Callable[[Any], int]
# One value, or several where the flag repeats.
Texts = PathName | Iterable[PathName] | None
StrategySources = StrategySource | Iterable[StrategySource] | None
Counts = Number | Iterable[Number] | None
# The same for KEY=VALUE, or a mapping.
Pairs = str | Iterable[str] | Mapping[str, Any] | None

PYTHON_WORDS: dict[Any, str] = {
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


def kinds_of(form: Any) -> list[Any]:
    """The types that a form allows, without what they hold: Iterable for Iterable[str]."""
    return [get_origin(each) or each for each in alternatives(form)]


def describe_form(form: Any, words: Mapping[Any, str]) -> str:
    """Put a form into words, such as "text, a path or None". A type with no word is left out."""
    return in_words(dict.fromkeys(words[kind] for kind in kinds_of(form) if kind in words), "or")


def check_form(name: str, value: Any, form: Any, words: Mapping[Any, str] = PYTHON_WORDS) -> None:
    """Refuse a plain value that is not of this form."""
    if not fits(value, form):
        text = "a DataFrame" if isinstance(value, DataFrame) else " ".join(repr(value).split())
        shown = text if len(text) <= 60 else f"{text[:57]}..."
        raise InputError(f"{name} must be {describe_form(form, words)}, not {shown}.")


def to_plain(value: Any, depth: int = 0) -> Any:
    """The value in built-in types, so that NumPy's numbers and any iterable serve as ours do."""
    is_too_deep = depth > 4  # No argument needs more than a dictionary of lists of lists.
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool | bytes | range | type | DataFrame) or is_too_deep:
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
        return {to_plain(key): to_plain(each, depth + 1) for key, each in value.items()}
    if hasattr(value, "scheduler_address"):  # a Dask cluster
        return value.scheduler_address
    if getattr(value, "shape", None) == ():  # NumPy's truth values
        return to_plain(value.item(), depth + 1)
    if isinstance(value, Iterable):
        items = [to_plain(each, depth + 1) for each in value]
        # The order of a set of texts is different in every process.
        is_shuffled = isinstance(value, set | frozenset) and str in map(type, items)
        return sorted(items, key=str) if is_shuffled else items
    return value


def with_names(value: Any, names: dict[int, Named]) -> Any:
    """The value with each function and DataFrame in it as a Named, which `names` keeps by id.

    Results tell strategies and decks apart by name, so each object gets one of its own.
    """
    if isinstance(value, dict):
        return {key: with_names(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [with_names(each, names) for each in value]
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
