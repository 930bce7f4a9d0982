"""Rows of float32 numbers that live in vector registers. They work in compiled code only.

    row = load(weights[3], 32) * 0.5 + zeros(32)        the width is a constant, and a power of two
    store(target, where_positive(row, row))

LLVM vectorises a plain loop only when it can prove much about it, and says nothing when it cannot.
These always are. Each lane is rounded as a lone float32 would be, and `total` adds in one fixed
order, so the results do not depend on how wide the processor's registers are.
"""

from typing import Any

from llvmlite import ir
from numba import types

from kernels.compiler.instructions import Code, operation
from kernels.compiler.lanes import LaneKind

_FLOAT_BYTES = 4


def _vector(width: Any) -> LaneKind:
    return LaneKind(types.float32, width.literal_value)


def _is_row(array: Any) -> bool:
    return isinstance(array, types.Array) and (array.dtype, array.layout) == (types.float32, "C")


@operation(lambda width: _vector(width)(width), literal=True)
def zeros(code: Code, width: Any) -> Any:
    return code.result(None)


@operation(lambda row, width: _vector(width)(row, width) if _is_row(row) else None, literal=True)
def load(code: Code, array: Any, width: Any) -> Any:
    """The first `width` numbers of the array."""
    return code.load(code.start_of(array, code.result), align=_FLOAT_BYTES)


@operation(lambda *given: _vector(given[2])(types.int64, types.float32, given[2]), literal=True)
def in_lanes(code: Code, mask: Any, number: Any, width: Any) -> Any:
    """The number in each lane whose bit is set in the mask, and 0 in the others."""
    lanes = code.result.count
    is_set = code.bitcast(code.trunc(mask, ir.IntType(lanes)), ir.VectorType(ir.IntType(1), lanes))
    return code.select(is_set, code.repeated(number, lanes), code.result(None))


@operation(lambda array, row: types.void(array, row) if _is_row(array) else None)
def store(code: Code, array: Any, row: Any) -> None:
    code.store(row, code.start_of(array, row.type), align=_FLOAT_BYTES)


@operation(lambda gate, row: row(row, row))
def where_positive(code: Code, gate: Any, row: Any) -> Any:
    """The row, with 0 in each lane where the gate is not above 0."""
    return code.select(code.fcmp_ordered(">", gate, row.type(None)), row, row.type(None))


@operation(lambda row: row(row))
def square_root(code: Code, row: Any) -> Any:
    return code.llvm("sqrt", row)


@operation(lambda row: types.int64(row))
def positive_lanes(code: Code, row: Any) -> Any:
    """A bit mask of the lanes that are above 0, for a row of at most 64."""
    is_positive = code.fcmp_ordered(">", row, row.type(None))
    return code.zext(code.bitcast(is_positive, ir.IntType(row.type.count)), code.result)


@operation(lambda row: types.float32(row))
def total(code: Code, row: Any) -> Any:
    """The sum of the lanes, by adding the upper half to the lower until one is left."""
    while (width := row.type.count) > 1:
        halves = range(width // 2), range(width // 2, width)
        row = code.fadd(*(code.shuffled(row, half) for half in halves))
    return code.extract_element(row, ir.IntType(32)(0))
