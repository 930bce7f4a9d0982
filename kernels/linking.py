"""Makes plain functions callable from kernels, without making machine code for each.

Numba optimises and assembles every function together with all that it calls, so a deep tree of
small helpers is compiled many times over. Here a helper stays as LLVM code until an entry point
links it in, which makes the first run several times quicker. This leans on Numba's internals, and
is why `pyproject.toml` puts an upper bound on its version.
"""

import functools
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import compiler, config
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _Unassembled(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


def register_helper(function: Callable[..., Any], inline: bool) -> None:
    """It takes positional arguments only, and counts no references, so it may not allocate."""
    build = functools.cache(functools.partial(_build, function, inline))

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return None if keywords else build(*map(types.unliteral, arguments)).signature

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        built = build(*signature.args)
        context.add_linking_libs([built.library])
        return context.call_internal(builder, built.fndesc, signature, arguments)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _build(function: Callable[..., Any], inline: bool, *arguments: Any) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Unassembled(target.codegen(), function.__qualname__)
    # Helpers are shared, so they must not pick up the index checks that a guest is compiled with.
    checks, config.BOUNDSCHECK = config.BOUNDSCHECK, None
    try:
        return compiler.compile_extra(typing, target, function, arguments, None, flags, {}, library)
    finally:
        config.BOUNDSCHECK = checks
