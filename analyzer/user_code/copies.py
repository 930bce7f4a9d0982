"""Users' Python, taken as it stands at one moment.

A function is copied together with every value and helper that it reads. The copy is what is
compiled, what a run folder is checked against and what a cluster is sent, so nothing that changes
later, or is different on a worker, can reach the games.
"""

import dataclasses
import functools
import hashlib
import sys
from collections import namedtuple
from collections.abc import Collection
from enum import Enum, EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from analyzer.common.errors import InputError
from kernels.compiler.constants import SetCopy
from kernels.compiler.table_data import Slot
from kernels.compiler.user_code import UserFunction, UserModule, instructions

# The compiler knows these by name, and every worker has them.
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba", "analyzer", "kernels"}
# Rewritten code calls helpers of ours by such names. They say nothing of the user's own.
HELPER_PREFIX = "_py_"


def as_user_function(value: Any) -> FunctionType | None:
    """Return the user's function, unwrapped from Numba, or None for any other value."""
    function = getattr(value, "py_func", value) if callable(value) else None
    if isinstance(function, FunctionType) and not is_library(function.__globals__.get("__name__")):
        return function
    return None


def copy_function(function: FunctionType) -> UserFunction:
    """The function, with a copy of every value and helper that it reads."""
    copies: dict[FunctionType, UserFunction] = {}

    def copy(value: Any, callers: tuple[FunctionType, ...], modules: tuple[Any, ...] = ()) -> Any:
        if type(value) in (int, str):  # first, as most are
            return value
        if helper := as_user_function(value):
            # Compiled code has no limit on depth, so runaway recursion would crash the process.
            if helper in callers:
                raise InputError(
                    f"{callers[-1].__name__} calls {helper.__name__}, and recursion is not "
                    "allowed. Write a loop."
                )
            if helper not in copies:
                path = *callers, helper
                values, defaults = copy(_outer_values(helper), path), helper.__defaults__ or ()
                copies[helper] = UserFunction(helper.__code__, values, copy(defaults, path))
            return copies[helper]
        if isinstance(value, ModuleType) and not is_library(value.__name__):
            used = words_in(callers[-1].__code__)
            names = [] if value in modules else sorted(used & vars(value).keys())
            inside = *modules, value
            return UserModule({name: copy(vars(value)[name], callers, inside) for name in names})
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            parts = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
            value = _record_type(tuple(parts), _comparisons(value))(*parts.values())
        if isinstance(value, dict):
            return {key: copy(each, callers) for key, each in value.items()}
        if isinstance(value, list | tuple):
            make = getattr(value, "_make", list if isinstance(value, list) else tuple)
            return make(copy(each, callers) for each in value)
        if isinstance(value, np.ndarray):
            return value.copy("K")
        return SetCopy.of(value) if isinstance(value, set | frozenset) else value

    try:
        return copy(function, ())
    except RecursionError:
        raise InputError("it reads a list or a dictionary that holds itself.") from None


def functions_in(copy: Any) -> list[UserFunction]:
    """List a copied function, and then every function that it calls, directly or not."""
    found, waiting = dict[UserFunction, None](), [copy]
    while waiting:
        each = waiting.pop()
        if isinstance(each, UserFunction) and each not in found:
            found[each] = None
            waiting += [*each.values.values(), *each.defaults]
        elif isinstance(each, UserModule | tuple):
            waiting += each.values.values() if isinstance(each, UserModule) else each
    return list(found)


def words_in(code: CodeType) -> set[str]:
    """Every name and constant that a function's code uses."""
    return {str(step.argval) for step in instructions(code)}


def all_words_in(function: UserFunction) -> frozenset[str]:
    """The same for a copied function and all that it calls."""
    return frozenset().union(*(words_in(each.code) for each in functions_in(function)))


def takes_only_the_view(strategy: FunctionType) -> bool:
    return strategy.__code__.co_argcount - len(strategy.__defaults__ or ()) == 1


@functools.cache
def _record_type(fields: tuple[str, ...], comparisons: tuple[str, ...]) -> Any:
    """The named tuple that stands for a dataclass, which compiled code cannot read."""
    made: Any = namedtuple("Record", fields, rename=True)  # type: ignore[misc]
    made.comparisons = comparisons  # type: ignore[attr-defined]
    return made


def _comparisons(instance: Any) -> tuple[str, ...]:
    """Those of "eq" and "lt" that this dataclass does field by field, as a tuple would."""
    if not all(each.compare for each in dataclasses.fields(instance)):
        return ()
    methods = {name: getattr(type(instance), f"__{name}__") for name in ("eq", "lt")}
    codes = {name: getattr(method, "__code__", None) for name, method in methods.items()}
    # The methods that `dataclass` writes come from no file.
    return tuple(name for name, code in codes.items() if code and code.co_filename == "<string>")


def is_library(module: str | None) -> bool:
    """Whether this module is Python's, NumPy's, Numba's or ours, and so is not copied."""
    return str(module).partition(".")[0] in _LIBRARIES


def _outer_values(function: FunctionType) -> dict[str, Any]:
    """The values that a function reads from outside itself, by name."""
    code, known = function.__code__, function.__globals__
    names = [step.argval for step in instructions(code) if step.opname == "LOAD_GLOBAL"]
    values = {name: known[name] for name in sorted(names) if name in known}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:
            raise InputError(f"{name} has no value yet.") from None
    return values


def fingerprint(value: Any, path: str = "", known_texts: Collection[str] = ()) -> str:
    """A hash of a copy, which is the same in any process. Run folders store it.

    The code in the file at `path` is left out: its text stands for it in any version of Python.
    For the files in `known_texts` so are the line numbers, which a comment would change.
    """

    def canonical(value: Any) -> Any:
        """Reduce a value to nested tuples whose repr is the same in any process."""
        if type(value) in (int, str):  # first, as most are
            return repr(value)
        if isinstance(value, UserFunction):
            own = {k: each for k, each in value.values.items() if not k.startswith(HELPER_PREFIX)}
            return "function", *map(canonical, (value.code, own, value.defaults))
        if isinstance(value, UserModule):
            return "module", canonical(value.values)
        if isinstance(value, CodeType):
            if value.co_filename in known_texts:
                return value.co_name
            if value.co_filename == path:
                return value.co_name, value.co_firstlineno
            names = value.co_names, value.co_varnames, value.co_freevars
            return value.co_code, names, canonical(value.co_consts)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return canonical(dataclasses.astuple(value))
        if isinstance(value, EnumMeta):
            return "enum", canonical(dict(value.__members__))
        if isinstance(value, Enum):
            return "member", canonical(value.value)
        if isinstance(value, np.ndarray | np.generic):
            # The bytes of records include padding, and those of objects are addresses.
            if value.dtype.kind in "OV":
                return value.dtype.descr, canonical(value.tolist())
            return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
        if isinstance(value, dict):
            return "dict", canonical(list(value.items()))
        if isinstance(value, list | tuple):
            return getattr(value, "_fields", isinstance(value, list)), *map(canonical, value)
        if isinstance(value, frozenset):
            return "set", *sorted(repr(canonical(each)) for each in value)
        if isinstance(value, int | float | complex | str | bytes | range | slice | np.dtype | None):
            return repr(value)
        if isinstance(value, Slot):
            return value.name
        return type(value).__name__, getattr(value, "__name__", ""), getattr(value, "_fields", ())

    return hashlib.sha256(repr(canonical(value)).encode()).hexdigest()[:32]
