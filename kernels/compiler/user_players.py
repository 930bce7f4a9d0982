"""Users' own players.

A user writes a function of one argument, the observation: a named tuple of numbers and read-only
arrays. The arrays are copies, and every index is checked, so the function can neither read secrets
nor change the game.

    view -> observe -> observation -> the user's function -> action
"""

import dis
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from kernels.compiler.intrinsics import local
from kernels.compiler.jit import Record, uncached

# Numba does not check the indices or sizes that these are given.
_UNCHECKED = {"flat", "ctypes", "as_strided", "carray", "farray", "frombuffer"}

_settings_lock = threading.Lock()


class Observation(NamedTuple):
    """How a game shows itself to a user's function."""

    buffers: np.dtype[np.void]  # room for the copies
    observe: Callable[[Record, Record, Record], Any]  # (view, player_state, buffers)


class UserPlayerError(Exception):
    """The function compiles, but would not play soundly."""


def compile_user_player(
    observation: Observation,
    signature: Any,
    namespace: dict[str, Any],
    functions: dict[str, FunctionType],
    name: str,
) -> Any:
    """A player made from one of a module's functions, which may call the others."""
    _refuse_unsound_code(functions, [name])
    # Whatever is not said here would be inherited from the kernel that calls the function.
    careful = numba.njit(nogil=True, boundscheck=True, error_model="python", _nrt=True)
    for key, function in functions.items():
        namespace[key] = careful(function)
    choose, (buffers, observe) = namespace[name], observation

    def player(view: Record, config: Record, player_state: Record) -> Any:
        return choose(observe(view, player_state, local(buffers)))

    # Helpers are compiled once and shared with the kernels, so ours go first, without the checks.
    uncached(lambda view, config, state: len(observe(view, state, local(buffers))), signature)
    with _checked_indices():
        # Compiled first without a return type, which would turn 1.7 or True into an action.
        uncached(player).compile(signature.args)
        [found] = choose.nopython_signatures
        if not isinstance(found.return_type, types.Integer):
            raise UserPlayerError(
                f"must return a whole number on every path, but returns {found.return_type}"
            )
        if "_random_state" in choose.inspect_llvm(found.args):
            raise UserPlayerError(
                "draws its own random numbers, which no seed repeats: use view.chance"
            )
        return uncached(player, signature)


def _refuse_unsound_code(functions: dict[str, FunctionType], path: list[str]) -> None:
    steps = list(_instructions(functions[path[-1]].__code__))
    unchecked = _UNCHECKED - {*functions}
    for before, step in pairwise(steps):
        # The view holds plain numbers, so `view.phase is Phase.ENTRY` would always be false.
        if step.opname == "IS_OP" and (before.opname, before.argval) != ("LOAD_CONST", None):
            raise UserPlayerError("must compare with == or != in place of `is`, except with None")
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_GLOBAL") and step.argval in unchecked:
            raise UserPlayerError(f"may not use {step.argval}, whose indices go unchecked")
    for callee in {step.argval for step in steps if step.opname == "LOAD_GLOBAL"} & {*functions}:
        # Compiled code has no limit on depth, so runaway recursion would crash the process.
        if callee in path:
            raise UserPlayerError(f"may not use recursion, but {path[-1]} calls {callee}")
        _refuse_unsound_code(functions, [*path, callee])


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@contextmanager
def _checked_indices() -> Iterator[None]:
    """Numba's own switch for one function misses the library code that it calls."""
    with _settings_lock:
        before, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, True
        try:
            yield
        finally:
            numba.config.BOUNDSCHECK = before
