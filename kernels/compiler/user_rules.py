"""A game file's rules as one function of machine code.

Each of their functions is also stored as a helper. So an edit compiles only the function that it
is in, and those that call it.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from numba import types
from numba.core import compiler, ir, ir_utils, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import MakeFunctionToJitFunction

from kernels.compiler.guards import FINDINGS, Findings, GuardedLower, Stop
from kernels.compiler.helpers import StoredHelper, helpers_shared
from kernels.compiler.pipelines import HelperCompiler, MergingCompiler
from kernels.compiler.table_data import MachineCode
from kernels.compiler.user_code import UserCodeError, UserFunction, careful, checked_indices, jitted

Line = tuple[str, int]  # a path, and a number in that file
_MAY_FAIL = ("call", "getitem", "static_getitem", "binop", "inplace_binop", "exhaust_iter")


class Version(NamedTuple):
    """One function of the rules, with all that it calls."""

    name: str  # a hash of all that is compiled into it
    lines: Sequence[Line]  # in order

    def by_place(self, stops: Mapping[int, Stop]) -> dict[int, Stop]:
        """Give the stops on these lines by their place among them, which no comment changes."""
        places = {line: ("", place) for place, line in enumerate(self.lines)}
        return {
            status: Stop(*places.get((path, line), (path, line)), limit)
            for status, (path, line, limit) in stops.items()
        }

    def by_line(self, stops: Mapping[int, Stop]) -> dict[int, Stop]:
        """Undo `by_place`."""
        return {
            status: stop if stop.path else Stop(*self.lines[stop.line], stop.limit)
            for status, stop in stops.items()
        }


class CompiledRules(NamedTuple):
    code: MachineCode
    stops: dict[int, Stop]  # by the status that the code returns there, and `by_place`


def compile_rules(
    entry: UserFunction, signature: Any, version_of: Callable[[UserFunction], Version], folder: Path
) -> CompiledRules:
    """Compile the rules, with the helpers that are stored in this folder, and store the others."""
    whole = version_of(entry)

    def jit(function: FunctionType, copy: UserFunction) -> Any:
        version = version_of(copy)
        vars(function)["stored"] = folder, version, {*whole.lines} - {*version.lines}
        return _guarded(function, version.name, _AsWhole if copy is entry else _AsPart)

    with checked_indices(), helpers_shared(folder):
        outermost, findings = jitted(entry, jit), Findings(whole.name)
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
    return CompiledRules(MachineCode.of(built), whole.by_place(findings.stops))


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
    """Compiles a helper only to be linked into the whole, unless it is stored."""

    def compile_extra(self, function: FunctionType) -> Any:
        if "stored" not in vars(function):  # a lambda, which is stored with its caller
            return super().compile_extra(function)
        (folder, version, other_lines), findings = vars(function)["stored"], FINDINGS.get()
        stored = StoredHelper(folder, version.name, self.state)
        if found := stored.load():
            helper, stops = found[0], version.by_line(found[1])
            if all(findings.stops.get(status, stop) == stop for status, stop in stops.items()):
                findings.stops |= stops
                return helper.result(self.state)
        built = super().compile_extra(function)
        if not findings.refusals:
            own = {key: stop for key, stop in findings.stops.items() if stop[:2] not in other_lines}
            stored.save(built, version.by_place(own))
        return built


class _AsWhole(_Guarded, MergingCompiler):
    """Compiles the one function that the kernel calls."""


def _guarded(function: FunctionType, name: str, pipeline: type[_Guarded]) -> Any:
    """Wrap one function of the rules."""
    # Numba links by name, so a name must mean one thing in a process.
    function.__qualname__ = f"{function.__name__}_{name}"
    function.__module__ = function.__globals__["__name__"] = __name__
    function.__code__ = _without_handlers(function.__code__)
    dispatcher = careful(function, pipeline_class=pipeline, no_cpython_wrapper=True)
    # Numba would compile a helper anew for each constant that it is given.
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template_for(
        tuple(map(types.unliteral, given)),
        {key: types.unliteral(each) for key, each in named.items()},
    )
    return dispatcher


def _without_handlers(code: CodeType) -> CodeType:
    """The code with nothing that catches an error, which would hide where the rules stopped.

    Rules have no `try`, but since Python 3.12 a comprehension is compiled as if it were one.
    """
    if code.co_flags & inspect.CO_GENERATOR:  # Numba expects the handler that each of these has.
        return code
    inner = (_without_handlers(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_exceptiontable=b"", co_consts=tuple(inner))
