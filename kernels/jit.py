"""The one way in which kernel code is compiled and cached."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
from numba.core import event

from kernels.cache import use_disk_cache
from kernels.linking import register_helper

# One element of a structured array. Compiled code receives it as a pointer.
Record: TypeAlias = Any
Function = TypeVar("Function", bound=Callable[..., Any])


def record(**fields: Any) -> np.dtype[np.void]:
    """A record type, laid out like a C struct."""
    return np.dtype(list(fields.items()), align=True)


def blank(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record, for Python callers."""
    return np.zeros(1, dtype).view(np.recarray)[0]


def inline(function: Function) -> Function:
    """Make a function callable from kernels, and copy it into each caller."""
    register_helper(function, inline=True)
    return function


def subroutine(function: Function) -> Function:
    """Make a function callable from kernels, where it is too big or too rare to inline."""
    register_helper(function, inline=False)
    return function


def uncached(function: Any, *signatures: Any) -> Any:
    # Kernels allocate nothing, so Numba's reference counting is switched off.
    return numba.njit(*signatures, nogil=True, error_model="numpy", _nrt=False)(function)


@functools.cache
def compiled(function: Any, signature: Any) -> Any:
    """Machine code that Python can call, from the disk cache where possible."""
    dispatcher = uncached(function)
    use_disk_cache(dispatcher)
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


@contextmanager
def on_compile(callback: Callable[[], None]) -> Iterator[None]:
    """Call back whenever code is compiled rather than read from the cache."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, event: Any) -> None:
            callback()

        def on_end(self, event: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
