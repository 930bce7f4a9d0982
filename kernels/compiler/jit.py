"""The one way in which kernel code is compiled and cached.

Python calls only entry points, which come from `compiled`. What they call is marked `@inline` or
`@subroutine`. Reference counting is off, so none of it may allocate.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import overload, register_jitable

from kernels.compiler.cache import use_disk_cache
from kernels.compiler.helpers import helpers_shared
from kernels.compiler.pipelines import EntryCompiler, HelperCompiler, ScalarCompiler
from kernels.compiler.records import Record as Record
from kernels.compiler.records import blank as blank
from kernels.compiler.records import record as record

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


def inline(function: Function) -> Function:
    """Make a function callable from kernels, and copy it into each caller."""
    return register_jitable(forceinline=True, pipeline_class=HelperCompiler, **_OPTIONS)(function)


def subroutine(function: Function) -> Function:
    """Make a function callable from kernels, where it is too big or too rare to inline."""
    return register_jitable(forceinline=False, pipeline_class=HelperCompiler, **_OPTIONS)(function)


def inline_by_type(choose: Function, stands_for: Any = None) -> Any:
    """An inlined function with several forms. Given its arguments' types, `choose` returns one."""
    options = _OPTIONS | {"forceinline": True, "pipeline_class": HelperCompiler}
    return overload(stands_for or choose, jit_options=options, strict=False)(choose)


def uncached(function: Any, *signatures: Any, **options: Any) -> Any:
    return numba.njit(*signatures, nogil=True, **_OPTIONS, **options)(function)


@functools.cache
def compiled(
    function: Any, signature: Any, cached: bool = True, vectorises_loops: bool = True
) -> Any:
    """Machine code that Python can call, from the disk cache where possible."""
    pipeline = EntryCompiler if vectorises_loops else ScalarCompiler
    dispatcher = uncached(function, pipeline_class=pipeline)
    if cached:
        use_disk_cache(dispatcher)
    with helpers_shared():
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def compiled_for(function: Any, *arguments: Any) -> Any:
    """The entry point for arguments of the types that these have."""
    return compiled(function, tuple(map(numba.typeof, arguments)))


class OnDemand:
    """Stands for an entry point, which is compiled only if it is used."""

    def __init__(self, function: Any, compile_it: Callable[[], Any]) -> None:
        self.py_func, self._compile = function, compile_it

    def __call__(self, *arguments: Any) -> Any:
        return self._compile()(*arguments)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._compile(), name)


def address_of(function: Any) -> int:
    """The address of some machine code: a function's latest, or a copy that knows its own."""
    if not callable(function):
        return function.address
    *_, built = function.overloads.values()
    return built.library.get_pointer_to_function(built.fndesc.llvm_func_name)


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
