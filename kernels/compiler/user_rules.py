"""A game file's rules as one function of machine code, which is kept on the disk.

Numba would store a fraction as a whole number, and treat a field as an array where Python has a
list. The types that it has worked out show both, so they are refused with their line.
"""

import copy
import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba
from llvmlite.binding import Linkage
from numba import types
from numba.core import compiler, ir, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

from kernels.compiler.cache import SealedFiles
from kernels.compiler.constants import fill
from kernels.compiler.user_code import UserCodeError, UserFunction, checked_indices, jitted

_OPERATORS = ("binop", "inplace_binop", "unary", "arrayexpr")
_BY_ROW = "Keep old = [list(row) for row in rows], and fill each as in rows[seat][:] = old[other]"
_STORES = (ir.SetAttr, ir.SetItem, ir.StaticSetItem)


def compile_rules(entry: UserFunction, signature: Any, identity: str, folder: Path) -> Any:
    """Numba's result, from the folder if it is there. `identity` covers all that is compiled."""
    context = registry.cpu_target.target_context
    name = hashlib.sha256(identity.encode()).hexdigest()[:24]
    files, key = SealedFiles(folder, name), ("", context.codegen().magic_tuple(), None)
    with checked_indices():
        if stored := files.load(key):
            with global_compiler_lock:
                rtsys.initialize(context)
                return compiler.CompileResult._rebuild(context, *stored)
        dispatchers: list[Any] = []
        outermost = jitted(entry, _jit_for(name, entry.code, dispatchers))
        outermost.compile(signature)
    for dispatcher in dispatchers:
        for built in dispatcher.overloads.values():
            for line, fault in sorted(_departures(built.type_annotation)):
                raise UserCodeError(fault, line)
    [built] = outermost.overloads.values()
    if not built.library.has_dynamic_globals:
        files.save(key, built._reduce())
    return built


def entry_address(built: Any) -> int:
    return built.library.get_pointer_to_function(built.fndesc.llvm_func_name)


class _AsPart(compiler.Compiler):  # type: ignore[misc]
    """Compiles a helper only to be linked. Numba would optimise it again within each caller."""

    def compile_extra(self, function: FunctionType) -> Any:
        state = self.state
        state.library = library = state.targetctx.codegen().create_library(function.__qualname__)
        library._optimize_final_module = lambda: None
        library._finalize_final_module = lambda: setattr(library, "_finalized", True)
        # Any distinct built-in function serves as the key by which callers find it.
        state.targetctx = copy.copy(state.targetctx)
        state.targetctx.get_executable = lambda *_: object().__dir__
        return super().compile_extra(function)


class _AsWhole(compiler.Compiler):  # type: ignore[misc]
    """Keeps the helpers private, so that the optimiser is free to merge them."""

    def compile_extra(self, function: FunctionType) -> Any:
        state = self.state
        state.library = library = state.targetctx.codegen().create_library(function.__qualname__)
        library.enable_object_caching()
        optimise = library._optimize_final_module

        def optimise_as_whole() -> None:
            for each in library._final_module.functions:
                if each.linkage == Linkage.linkonce_odr and not each.name.startswith("NRT_"):
                    each.linkage = Linkage.internal
            optimise()

        library._optimize_final_module = optimise_as_whole
        return super().compile_extra(function)


def _jit_for(name: str, entry: CodeType, dispatchers: list[Any]) -> Callable[[FunctionType], Any]:
    def jit(function: FunctionType) -> Any:
        # Stored code from many processes meets in one, where a name must mean one thing.
        function.__qualname__ = f"{function.__name__}_{name}"
        function.__module__ = function.__globals__["__name__"] = __name__
        dispatcher = numba.njit(
            pipeline_class=_AsWhole if function.__code__ is entry else _AsPart,
            boundscheck=True,
            error_model="python",
            _nrt=True,
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
        )(function)
        # Numba would compile a helper anew for each constant that it is given.
        template_for = dispatcher.get_call_template
        dispatcher.get_call_template = lambda given, named: template_for(
            tuple(map(types.unliteral, given)),
            {key: types.unliteral(each) for key, each in named.items()},
        )
        dispatchers.append(dispatcher)
        return dispatcher

    return jit


def _departures(typed: Any) -> Iterator[tuple[int, str]]:
    """Where compiled code would quietly give what Python would not."""
    kinds = typed.typemap
    for step in (step for block in typed.blocks.values() for step in block.body):
        line = step.loc.line
        if stored := _store_in(step, kinds):
            if _has_rows(kinds[stored[0].name]):
                yield line, f"replaces a row of the state. {_BY_ROW}"
            held, given = (_innermost(kinds[each.name]) for each in stored)
            if isinstance(given, types.Float) and not isinstance(held, types.Float):
                yield line, "stores a fraction among whole numbers. Divide with //, or use round()"
            if isinstance(held, types.Boolean) and isinstance(given, types.Integer):
                yield line, "stores a number among True and False. Start the list with numbers"
        if not isinstance(step, ir.Assign):
            continue
        kind, value = kinds.get(step.target.name), step.value
        if isinstance(kind, types.Module | types.Function) and "random" in str(kind).lower():
            yield line, "takes chance from another source. Use roll, draw or shuffle"
        is_copy = isinstance(value, ir.Expr) and value.op == "getattr" and value.attr == "copy"
        if is_copy and _has_rows(kinds[value.value.name]):
            yield line, f"copies a list of lists, whose rows Python would share. {_BY_ROW}"
        if isinstance(value, ir.Expr) and _treats_field_as_array(value, kinds):
            yield (
                line,
                "uses a whole list of the state with an operator, or as true or false. Write "
                "list(s.hand) in place of s.hand, or use sum() or any()",
            )


def _has_rows(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.mutable and kind.ndim > 1


def _store_in(step: Any, kinds: Any) -> Any:
    """The variables that stand for the place and for the value."""
    if isinstance(step, _STORES):
        return step.target, step.value
    call: Any = getattr(step, "value", None)
    is_call = isinstance(call, ir.Expr) and call.op == "call"
    return is_call and getattr(kinds[call.func.name], "typing_key", None) is fill and call.args


def _treats_field_as_array(expression: Any, kinds: Any) -> bool:
    operands = [kinds[each.name] for each in expression.list_vars()]
    fields = [each for each in operands if isinstance(each, types.Array) and each.mutable]
    if expression.op == "call":
        return bool(fields) and getattr(kinds[expression.func.name], "typing_key", None) is bool
    if getattr(getattr(expression, "_kws", {}).get("fn"), "__name__", "") == "contains":
        return any(each.ndim > 1 for each in fields)
    return bool(fields) and expression.op in _OPERATORS


def _innermost(kind: Any) -> Any:
    if isinstance(kind, types.Optional):
        return _innermost(kind.type)
    return _innermost(kind.dtype) if hasattr(kind, "dtype") else kind
