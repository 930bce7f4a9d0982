"""Users' functions, compiled with every index checked."""

import dis
import functools
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba

from kernels.compiler.constants import as_constant

# Numba does not check the indices or sizes that these are given.
_UNCHECKED = {"flat", "ctypes", "as_strided", "carray", "farray", "frombuffer"}

_settings_lock = threading.Lock()


class UserCodeError(Exception):
    """The code would not play soundly. The message goes on from the function's name."""

    def __init__(self, fault: str, line: int | None = None, path: str = "") -> None:
        super().__init__(fault)
        self.line, self.path = line, path


@dataclass(frozen=True, eq=False)
class UserFunction:
    """A function, with its own copy of all that it reads from outside itself."""

    code: CodeType
    values: dict[str, Any]  # by the names that it uses: data, libraries, and more of these two
    defaults: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class UserModule:
    """As much of a user's module as a function reads."""

    values: dict[str, Any]


def careful(function: FunctionType, **options: Any) -> Any:
    """Wrap a function so that it is compiled with every check."""
    # Whatever is not said here would be inherited from the kernel that calls the function.
    checks = {"boundscheck": True, "error_model": "python", "_nrt": True}
    return numba.njit(**checks, **options)(function)


def jitted(function: UserFunction, jit: Callable[[FunctionType, UserFunction], Any]) -> Any:
    """Make a copied function, and all that it calls, ready to compile.

    `jit` wraps each, given it and its copy. It is compiled when it is first called, which must be
    within `checked_indices`.
    """
    done: dict[UserFunction, Any] = {}

    def prepared(value: Any) -> Any:
        if isinstance(value, UserModule):
            module = ModuleType("module")
            vars(module).update({name: prepared(each) for name, each in value.values.items()})
            return module
        if not isinstance(value, UserFunction):
            return as_constant(tuple(map(prepared, value)) if type(value) is tuple else value)
        if value not in done:
            _refuse_unsound_code(value)
            names = {name: prepared(each) for name, each in value.values.items()}
            cells = tuple(CellType(names[name]) for name in value.code.co_freevars)
            defaults = tuple(map(prepared, value.defaults))
            done[value] = jit(FunctionType(value.code, names, None, defaults, cells), value)
        return done[value]

    return prepared(function)


def _refuse_unsound_code(function: UserFunction) -> None:
    """Refuse `is`, and whatever reads memory unchecked."""
    helpers = {name for name, each in function.values.items() if isinstance(each, UserFunction)}
    unchecked = _UNCHECKED - helpers
    for before, step in pairwise(instructions(function.code)):
        place = step.positions and step.positions.lineno, function.code.co_filename
        # The view holds plain numbers, so `view.phase is Phase.ENTRY` would always be false.
        if step.opname == "IS_OP" and (before.opname, before.argval) != ("LOAD_CONST", None):
            raise UserCodeError(
                "must compare with == or != in place of `is`, except with None", *place
            )
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_GLOBAL") and step.argval in unchecked:
            raise UserCodeError(f"may not use {step.argval}, whose indices go unchecked", *place)


@functools.lru_cache(maxsize=1024)
def instructions(code: CodeType) -> Sequence[dis.Instruction]:
    """The bytecode of this code, and of the functions and comprehensions inside it."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return (*dis.get_instructions(code), *(step for each in inner for step in instructions(each)))


@contextmanager
def checked_indices() -> Iterator[None]:
    """Have all that is compiled within this check its indices.

    Numba's own switch for one function misses the library code that it calls.
    """
    with _settings_lock, warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)  # They speak of its own affairs.
        before, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, True
        try:
            yield
        finally:
            numba.config.BOUNDSCHECK = before
