"""A game file's rules as one function of machine code."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numba
from llvmlite.binding import Linkage
from numba import types
from numba.core import compiler, ir, ir_utils, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import MakeFunctionToJitFunction

from kernels.compiler.guards import FINDINGS, Findings, GuardedLower, Stop
from kernels.compiler.pipelines import HelperCompiler
from kernels.compiler.table_data import MachineCode
from kernels.compiler.user_code import UserCodeError, UserFunction, checked_indices, jitted

Line = tuple[str, int]  # a path, and a number in that file
_MAY_FAIL = ("call", "getitem", "static_getitem", "binop", "inplace_binop", "exhaust_iter")


class CompiledRules(NamedTuple):
    code: MachineCode
    stops: dict[int, Stop]  # by the status that the code returns there


def processor_key() -> tuple[Any, ...]:
    """The key under which `SealedFiles` keeps code for this processor."""
    return "", registry.cpu_target.target_context.codegen().magic_tuple(), None


def compile_rules(
    entry: UserFunction, signature: Any, name: str, lines: Sequence[Line]
) -> CompiledRules:
    """Compile the rules. `name` is a hash of all that is compiled.

    A stop on one of these lines is given with no path and its place among them, which an edit to a
    comment leaves as it is.
    """
    with checked_indices():
        outermost = jitted(entry, _jit_for(name, entry.code))
        findings = Findings()
        token = FINDINGS.set(findings)
        try:
            with _unused_values_kept():
                outermost.compile(signature)
        finally:
            FINDINGS.reset(token)
            # A refusal says more than any error that follows from it.
            if findings.refusals:
                path, line, fault = min(findings.refusals, key=lambda each: each[:2])
                raise UserCodeError(fault, line, path)
    [built] = outermost.overloads.values()
    places = {line: ("", place) for place, line in enumerate(lines)}
    stops = {
        status: Stop(*places.get((path, line), (path, line)), limit)
        for (path, line, limit), status in findings.stops.items()
    }
    return CompiledRules(MachineCode.of(built), stops)


@contextmanager
def _unused_values_kept() -> Iterator[None]:
    """Keep unread values while compiling.

    Numba would drop `card = DECK[i]` if nothing reads `card`, and with it Python's error.
    """
    usual = ir_utils.has_no_side_effect

    def cannot_fail(value: Any, *more: Any) -> bool:
        may_fail = isinstance(value, ir.Expr) and value.op in _MAY_FAIL
        return not may_fail and usual(value, *more)

    with global_compiler_lock:
        ir_utils.has_no_side_effect = cannot_fail
        try:
            yield
        finally:
            ir_utils.has_no_side_effect = usual


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(NativeLowering):  # type: ignore[misc]
    _name = "guarded_lowering"
    lowering_class = GuardedLower


@register_pass(mutates_CFG=False, analysis_only=False)
class _GuardLambdas(FunctionPass):  # type: ignore[misc]
    """Has a lambda that is passed to a function compiled with the guards too."""

    _name = "guard_lambdas"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for step in block.find_insts(ir.Assign):
                made = step.value.value if isinstance(step.value, ir.Global) else None
                if isinstance(made, registry.CPUDispatcher) and not made.overloads:
                    made._compiler.pipeline_class = _AsPart
        return True


class _Guarded(compiler.Compiler):  # type: ignore[misc]
    """Numba's steps, with ours in place of its last."""

    def define_pipelines(self) -> list[Any]:
        [steps] = super().define_pipelines()
        steps.add_pass_after(_GuardLambdas, MakeFunctionToJitFunction)
        steps.passes = [
            (_GuardedLowering if step is NativeLowering else step, about)
            for step, about in steps.passes
        ]
        steps.finalize()
        return [steps]


class _AsPart(_Guarded, HelperCompiler):
    """Compiles a helper only to be linked into the whole."""


class _AsWhole(_Guarded):
    """Keeps the helpers private, so that the optimiser is free to merge them."""

    def compile_extra(self, function: FunctionType) -> Any:
        state = self.state
        state.library = library = state.targetctx.codegen().create_library(function.__qualname__)
        library.enable_object_caching()
        optimise = library._optimize_final_module

        def optimise_as_whole() -> None:
            for each in library._final_module.functions:
                if each.linkage == Linkage.linkonce_odr and not each.name.startswith("NRT_"):
                    # The optimiser may change how a private function is called, and the linker
                    # would give it to any later code that asks for the same name.
                    each.name, each.linkage = f"{each.name}.private", Linkage.internal
            optimise()

        library._optimize_final_module = optimise_as_whole
        return super().compile_extra(function)


def _jit_for(name: str, entry: CodeType) -> Callable[[FunctionType], Any]:
    """The decorator that compiles each function of one file's rules."""

    def jit(function: FunctionType) -> Any:
        # Numba links by name, so a name must mean one thing in a process.
        function.__qualname__ = f"{function.__name__}_{name}"
        function.__module__ = function.__globals__["__name__"] = __name__
        pipeline = _AsWhole if function.__code__ is entry else _AsPart
        function.__code__ = _without_handlers(function.__code__)
        dispatcher = numba.njit(
            pipeline_class=pipeline,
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
        return dispatcher

    return jit


def _without_handlers(code: CodeType) -> CodeType:
    """The code with nothing that catches an error, which would hide where the rules stopped.

    Rules have no `try`, but since Python 3.12 a comprehension is compiled as if it were one.
    """
    if code.co_flags & inspect.CO_GENERATOR:  # Numba expects the handler that each of these has.
        return code
    inner = (_without_handlers(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_exceptiontable=b"", co_consts=tuple(inner))
