"""Compiles a game file's operations so that each gives Python's value, or stops and says where.

Numba would let a whole number wrap round, a loop run for ever and a list fill the memory. Here each
of those is a stop. A function that stops returns the number of its `Stop` in place of Numba's own
status, as it does for any other error.
"""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir, lowering
from numba.core.analysis import compute_cfg_from_blocks

from kernels.compiler.allowed import INTEGER, refusal_of
from kernels.compiler.operations import Kind, Operation, kind_of, operations_in, type_of
from kernels.compiler.replacements import (
    MOST_ITEMS,
    NO_NUMBER,
    TOO_LARGE,
    check_repeat,
    check_whole,
    replacement_for,
)

MOST_LAPS = 1_000_000  # of one loop
FIRST_STOP = 2  # Numba's own status for an error is 1.

_STATUSES = 2**30
_INT64 = llvm.IntType(64)
_TOO_LONG = f"a list here has grown past {MOST_ITEMS:,} items"
_UNSET = "{} has no value here, as no line that sets it has run"
_ENDLESS = f"this loop has gone round {MOST_LAPS:,} times"
_LONG_RANGE = f"this range has over {MOST_LAPS:,} numbers"

_WITH_OVERFLOW = {"add": "sadd", "sub": "ssub", "mul": "smul"}
_GROW_THEMSELVES = {".append", ".insert", ".extend", "setitem"}
_MAKE_WHOLE = {"int", "round", "math.floor", "math.ceil", "math.trunc"}


class Stop(NamedTuple):
    """A place where compiled rules may stop."""

    path: str
    line: int
    # What a guard stops for. Python may have no such limit, so it is not asked to go there.
    limit: str | None


@dataclass
class Findings:
    """What compiling one file's functions has found."""

    name: str  # of all that is compiled
    stops: dict[int, Stop] = field(default_factory=dict)  # by status
    refusals: list[tuple[str, int, str]] = field(default_factory=list)  # path, line and fault

    def status_of(self, stop: Stop) -> int:
        """Number a stop. Numbers are scattered, so that those of stored helpers seldom meet."""
        status = FIRST_STOP + zlib.crc32(ascii([self.name, stop]).encode()) % _STATUSES
        while self.stops.setdefault(status, stop) != stop:
            status += 1
        return status


FINDINGS = ContextVar[Findings]("findings")


class GuardedLower(lowering.Lower):  # type: ignore[misc]
    """Numba's step from typed instructions to LLVM, with the guards."""

    def pre_lower(self) -> None:
        super().pre_lower()
        found = list(operations_in(self.blocks, self.fndesc.typemap))
        self._operations = {id(step): operation for step, operation in found}
        self._looped = {each.variables[0].name for _, each in found if each.name == "getiter"}
        self._loops = [
            (loop, cgutils.alloca_once(self.builder, _INT64, zfill=True))
            for loop in compute_cfg_from_blocks(self.blocks).loops().values()
        ]
        for step, operation in found:
            if fault := refusal_of(operation):
                FINDINGS.get().refusals.append((step.loc.filename, step.loc.line, fault))

    def pre_block(self, block: Any) -> None:
        """Count the laps of each loop, from where it is entered."""
        super().pre_block(block)
        builder = self.builder
        for loop, counter in self._loops:
            if any(block is self.blocks[entry] for entry in loop.entries):
                builder.store(_INT64(0), counter)
            if block is self.blocks[loop.header]:
                places = (self.blocks[label].terminator.loc for label in loop.body)
                self.loc = min(places, key=lambda place: place.line)
                laps = builder.add(builder.load(counter), _INT64(1))
                builder.store(laps, counter)
                self._stop_if(builder.icmp_signed(">", laps, laps.type(MOST_LAPS)), _ENDLESS)

    def lower_inst(self, step: Any) -> None:
        operation = self._operations.get(id(step))
        if isinstance(step, ir.Return) or isinstance(getattr(step, "value", None), ir.Yield):
            super().lower_inst(step)  # These return a status that is no error.
            return
        with self._errors_marked():
            if operation is None or refusal_of(operation):
                super().lower_inst(step)
            else:
                self._lower_operation(step, operation)

    def _lower_operation(self, step: Any, operation: Operation) -> None:
        """Compile one allowed operation, with any guard or replacement that it needs."""
        name, kinds = _plain_name(operation), operation.kinds
        are_integers = all(kind in INTEGER for kind in kinds)
        if name in _WITH_OVERFLOW and are_integers:
            checked = getattr(self.builder, f"{_WITH_OVERFLOW[name]}_with_overflow")
            pair = checked(*(self._cast_var(each, types.int64) for each in operation.variables))
            self._stop_if(self.builder.extract_value(pair, 1), TOO_LARGE)
            self._store(step, self.builder.extract_value(pair, 0), types.int64)
            return
        if name == "require":
            flag = operation.variables[0]
            unset = flag.unversioned_name.rpartition("_has_")[2].partition(".")[0]
            is_set = self._cast_var(flag, types.boolean)
            self._stop_if(self.builder.not_(is_set), _UNSET.format(unset))
            self._store(step, is_set, types.boolean)
            return
        variables = operation.variables
        if name == "mul" and Kind.LIST in kinds:
            self._call(check_repeat, variables[:: 1 if kinds[0] == Kind.LIST else -1], _TOO_LONG)
        elif name in _MAKE_WHOLE and kinds == [Kind.FRACTION]:
            self._call(check_whole, variables, TOO_LARGE)
        if replacement := replacement_for(name, operation):
            function, limit = replacement
            self._store(step, *self._call(function, variables, limit))
            return
        super().lower_inst(step)
        self._check_result(step, name, operation)

    def _check_result(self, step: Any, name: str, operation: Operation) -> None:
        """Stop if the operation has made too long a list, or no ordinary number."""
        result = kind_of(operation.result)
        if name in _GROW_THEMSELVES and operation.kinds[0] == Kind.LIST:
            if name != "setitem" or operation.kinds[1] == Kind.SLICE:
                self._limit_length(operation.variables[0], MOST_ITEMS, _TOO_LONG)
        elif name in ("add", ".join") and result in Kind.LIST | Kind.TEXT:
            self._limit_length(step.target, MOST_ITEMS, _TOO_LONG)
        elif name == "range" and step.target.name not in self._looped:
            self._limit_length(step.target, MOST_LAPS, _LONG_RANGE)
        elif name.startswith("math.") and result == Kind.FRACTION:
            value = self._cast_var(step.target, types.float64)
            self._stop_if(self.builder.fcmp_unordered("uno", value, value), NO_NUMBER)
            for end in (math.inf, -math.inf):
                self._stop_if(self.builder.fcmp_ordered("==", value, value.type(end)), NO_NUMBER)

    def _limit_length(self, variable: Any, most: int, limit: str) -> None:
        length, _ = self._call(len, [variable], None)
        self._stop_if(self.builder.icmp_signed(">", length, length.type(most)), limit)

    def _call(self, function: Any, variables: list[Any], limit: str | None) -> tuple[Any, Any]:
        """Call a function on these variables. Returns its value and the type of that."""
        held = [type_of(self.fndesc.typemap, each) for each in variables]
        typed = self.context.typing_context.resolve_value_type(function)
        given = tuple(map(types.unliteral, held))
        signature = typed.get_call_type(self.context.typing_context, given, {})
        values = [
            self.context.cast(self.builder, self.loadvar(variable.name), actual, wanted)
            for variable, actual, wanted in zip(variables, held, signature.args, strict=True)
        ]
        with self._errors_marked(limit):
            value = self.context.get_function(typed, signature)(self.builder, values)
        return value, signature.return_type

    def _store(self, step: Any, value: Any, typed: Any) -> None:
        if isinstance(step, ir.Assign):
            name = step.target.name
            self.storevar(self.context.cast(self.builder, value, typed, self.typeof(name)), name)

    def _stop_if(self, condition: Any, limit: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.builder.ret(self._status(limit))

    def _status(self, limit: str | None) -> Any:
        stop = Stop(self.loc.filename, self.loc.line, limit)
        return cgutils.int32_t(FINDINGS.get().status_of(stop))

    @contextmanager
    def _errors_marked(self, limit: str | None = None) -> Iterator[None]:
        """Make each error that is compiled within this a stop here, unless it is one already."""
        first, count = self.builder.block, len(self.function.blocks)
        yield
        for block in (first, *self.function.blocks[count:]):
            if not isinstance(leaving := block.terminator, llvm.Ret):
                continue
            status, here = leaving.return_value, self._status(limit)
            if isinstance(status, llvm.Constant):
                marked = status if status.constant >= FIRST_STOP else here
            else:
                builder = llvm.IRBuilder(block)
                builder.position_before(leaving)
                is_stop = builder.icmp_signed(">=", status, status.type(FIRST_STOP))
                marked = builder.select(is_stop, status, here)
            leaving.replace_usage(status, marked)


def _plain_name(operation: Operation) -> str:
    """An operator's name, whether or not it works in place."""
    in_place = ("iadd", "isub", "imul", "ipow", "ilshift", "irshift", "ifloordiv")
    return operation.name[1:] if operation.name in in_place else operation.name
