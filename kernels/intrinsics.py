"""Machine operations that Numba does not expose. They work in compiled code only."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _count_bits(typing_context: Any, mask: Any) -> Any:
    """The number of set bits."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), build


def _lowest_bit(typing_context: Any, mask: Any) -> Any:
    """The index of the lowest set bit, or 64 where there is none."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), build


def _highest_bit(typing_context: Any, mask: Any) -> Any:
    """The index of the highest set bit, or -1 where there is none."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(ir.IntType(64)(63), builder.ctlz(arguments[0], cgutils.false_bit))

    return types.int64(types.int64), build


def _clear(typing_context: Any, target: Any) -> Any:
    """Zero every byte of a record."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], ir.IntType(64)(target.size), 0)
        return context.get_dummy_value()

    return types.void(target), build


def _local(typing_context: Any, dtype: Any) -> Any:
    """An unset record on the stack, valid until the calling function returns."""
    record_type = dtype.dtype

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(record_type))
        memory.align = 16
        return memory

    return record_type(dtype), build


def _overwrite(typing_context: Any, target: Any, source: Any) -> Any:
    """Copy one record over another of the same type."""
    if target != source:
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, ir.IntType(64)(target.size), 1)
        return context.get_dummy_value()

    return types.void(target, source), build


count_bits: Any = intrinsic(_count_bits)
lowest_bit: Any = intrinsic(_lowest_bit)
highest_bit: Any = intrinsic(_highest_bit)
clear: Any = intrinsic(_clear)
local: Any = intrinsic(_local)
overwrite: Any = intrinsic(_overwrite)

# Widens a record's small unsigned field. Numba would join one with a plain integer as a float.
whole: Any = np.int64
