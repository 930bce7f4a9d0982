"""Users' Python, taken as it stands at one moment.

A function is copied together with every value and helper that it reads. The copy is what is
compiled, what a run folder is checked against and what a cluster is sent, so nothing that changes
later, or is different on a worker, can reach the games.
"""

import ast
import dataclasses
import functools
import hashlib
import io
import random
import sys
import traceback
from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from enum import Enum, EnumMeta
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from analyzer.common.errors import InputError
from analyzer.user_code.idioms import rewrite_idioms
from kernels.compiler.user_code import UserFunction, UserModule, careful, instructions

Taken = TypeVar("Taken")
Rewrite = Callable[[ast.Module], ast.Module]

# The compiler knows these by name, and every worker has them.
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba", "analyzer", "kernels"}
# Two tosses of a coin may well agree, so a file that is seen to draw numbers is run more often.
_RERUNS_AFTER_DRAWING = 30


def load_file(
    path: str,
    source: str,
    take: Callable[[dict[str, Any]], Taken],
    rewrite: Rewrite = rewrite_idioms,
    given: Mapping[str, Any] | None = None,
) -> Taken:
    """Run a file, and take copies from its names. They must be the same every time it is run."""
    with _generators_restored():
        names = run_file(path, source, rewrite, given)
        taken, generators = take(names), _generators()
        # The methods of a jitclass are not copied, and look their helpers up here.
        for name, value in names.items():
            if isinstance(value, FunctionType) and value.__globals__ is names:
                names[name] = careful(value)
        first = fingerprint(taken, path)
        for _ in range(_RERUNS_AFTER_DRAWING):
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                again = take(run_file(path, source, rewrite, given))
            if fingerprint(again, path) != first:
                raise InputError(
                    f"{path} gives {_changed_name(taken, again, path)} another value each time it "
                    "is run, so no seed would repeat its games. Give any random numbers a seed of "
                    "their own, as in np.random.default_rng(1).random(64)."
                )
            if _generators() == generators:
                break
    return taken


def run_file(
    path: str, source: str, rewrite: Rewrite, given: Mapping[str, Any] | None
) -> dict[str, Any]:
    names = vars(ModuleType("strategy")) | {"__file__": path, **(given or {})}
    try:
        exec(compile(rewrite(ast.parse(source, path)), path, "exec"), names)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == path]
        where = lines[-1] if lines else ""
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{path} cannot be loaded{where}: {kind}{error}") from None
    return names


def _generators() -> str:
    return fingerprint([random.getstate(), np.random.get_state()])


@contextmanager
def _generators_restored() -> Iterator[None]:
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


def _changed_name(first: Any, second: Any, path: str) -> str:
    if isinstance(first, UserFunction | UserModule) and type(first) is type(second):
        for name, value in first.values.items():
            if fingerprint(value, path) != fingerprint(other := second.values.get(name), path):
                deeper = isinstance(value, UserFunction | UserModule)
                return _changed_name(value, other, path) if deeper else name
    return "something"


def users_function(value: Any) -> FunctionType | None:
    """The Python function that this is or that Numba has wrapped, unless it is a library's."""
    function = getattr(value, "py_func", value) if callable(value) else None
    if isinstance(function, FunctionType) and not _is_library(function.__globals__.get("__name__")):
        return function
    return None


def copy_function(function: FunctionType) -> UserFunction:
    copies: dict[FunctionType, UserFunction] = {}

    def copy(value: Any, callers: tuple[FunctionType, ...], modules: tuple[Any, ...] = ()) -> Any:
        if helper := users_function(value):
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
        if isinstance(value, ModuleType) and not _is_library(value.__name__):
            used = {str(step.argval) for step in instructions(callers[-1].__code__)}
            names = [] if value in modules else sorted(used & vars(value).keys())
            inside = *modules, value
            return UserModule({name: copy(vars(value)[name], callers, inside) for name in names})
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            parts = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
            value = _record_type(tuple(parts))(*parts.values())
        if isinstance(value, dict):
            return {key: copy(each, callers) for key, each in value.items()}
        if isinstance(value, list | tuple):
            make = getattr(value, "_make", list if isinstance(value, list) else tuple)
            return make(copy(each, callers) for each in value)
        if isinstance(value, np.ndarray):
            return value.copy("K")
        return frozenset(value) if isinstance(value, set) else value

    try:
        return copy(function, ())
    except RecursionError:
        raise InputError("it reads a list or a dictionary that holds itself.") from None


@functools.cache
def _record_type(fields: tuple[str, ...]) -> Any:
    """Compiled code can read a named tuple, but not a dataclass."""
    return namedtuple("Record", fields, rename=True)


def _is_library(module: str | None) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


def _outer_values(function: FunctionType) -> dict[str, Any]:
    code, known = function.__code__, function.__globals__
    names = [step.argval for step in instructions(code) if step.opname == "LOAD_GLOBAL"]
    values = {name: known[name] for name in sorted(names) if name in known}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:
            raise InputError(f"{name} has no value yet.") from None
    return values


def fingerprint(value: Any, path: str = "") -> str:
    """Of a copy, and the same in any process.

    The code in the file at `path` is left out: its text stands for it in any version of Python.
    """

    def described(value: Any) -> Any:
        if isinstance(value, UserFunction):
            return "function", *map(described, (value.code, value.values, value.defaults))
        if isinstance(value, UserModule):
            return "module", described(value.values)
        if isinstance(value, CodeType):
            if value.co_filename == path:
                return value.co_name, value.co_firstlineno
            names = value.co_names, value.co_varnames, value.co_freevars
            return value.co_code, names, described(value.co_consts)
        if isinstance(value, EnumMeta):
            return "enum", described(dict(value.__members__))
        if isinstance(value, Enum):
            return "member", described(value.value)
        if isinstance(value, np.ndarray | np.generic):
            # The bytes of records include padding, and those of objects are addresses.
            if value.dtype.kind in "OV":
                return value.dtype.descr, described(value.tolist())
            return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
        if isinstance(value, dict):
            return "dict", described(list(value.items()))
        if isinstance(value, list | tuple):
            return getattr(value, "_fields", isinstance(value, list)), *map(described, value)
        if isinstance(value, frozenset):
            return "set", *sorted(repr(described(each)) for each in value)
        if isinstance(value, int | float | complex | str | bytes | range | slice | np.dtype | None):
            return repr(value)
        return type(value).__name__, getattr(value, "__name__", ""), getattr(value, "_fields", ())

    return hashlib.sha256(repr(described(value)).encode()).hexdigest()[:32]
