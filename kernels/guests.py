"""Users' own players.

A guest is a function of one argument: a named tuple of numbers and read-only arrays. The arrays are
copies, and every index is checked, so a guest can neither read secrets nor change the game.
"""

import dis
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any

import numba
from numba import types

from kernels.intrinsics import local
from kernels.jit import Record, uncached

if TYPE_CHECKING:
    from kernels.loop import Machine

MEMORY_SIZE = 8

# Numba does not check the indices or sizes that these are given.
_UNCHECKED = {"flat", "ctypes", "as_strided", "carray", "farray", "frombuffer"}

_settings_lock = threading.Lock()


class GuestError(Exception):
    """The function compiles, but would not play soundly."""


def compile_guest(
    machine: "Machine", namespace: dict[str, Any], functions: dict[str, FunctionType], name: str
) -> Any:
    """A player made from one of a module's functions, which may call the others."""
    _refuse_unsound_code(functions, [name])
    # Whatever is not said here would be inherited from the kernel that calls the guest.
    careful = numba.njit(nogil=True, boundscheck=True, error_model="python", _nrt=True)
    for key, function in functions.items():
        namespace[key] = careful(function)
    guest, show, notes = namespace[name], machine.show_guest, machine.guest_notes

    def player(view: Record, weights: Record, mind: Record) -> Any:
        return guest(show(view, mind, local(notes)))

    with _checked_indices():
        # Compiled first without a return type, which would turn 1.7 or True into an action.
        uncached(player).compile(machine.player_signature.args)
        [signature] = guest.nopython_signatures
        if not isinstance(signature.return_type, types.Integer):
            raise GuestError(
                f"must return a whole number on every path, but returns {signature.return_type}"
            )
        if "_random_state" in guest.inspect_llvm(signature.args):
            raise GuestError("draws its own random numbers, which no seed repeats: use view.chance")
        return uncached(player, machine.player_signature)


def _refuse_unsound_code(functions: dict[str, FunctionType], path: list[str]) -> None:
    steps = list(_instructions(functions[path[-1]].__code__))
    unchecked = _UNCHECKED - {*functions}
    for before, step in pairwise(steps):
        # The view holds plain numbers, so `view.phase is Phase.ENTRY` would always be false.
        if step.opname == "IS_OP" and (before.opname, before.argval) != ("LOAD_CONST", None):
            raise GuestError("must compare with == or != in place of `is`, except with None")
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_GLOBAL") and step.argval in unchecked:
            raise GuestError(f"may not use {step.argval}, whose indices go unchecked")
    for callee in {step.argval for step in steps if step.opname == "LOAD_GLOBAL"} & {*functions}:
        # Compiled code has no limit on depth, so runaway recursion would crash the process.
        if callee in path:
            raise GuestError(f"may not use recursion, but {path[-1]} calls {callee}")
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
