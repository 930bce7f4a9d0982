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


def _wide_product(typing_context: Any, first: Any, second: Any) -> Any:
    """The high and the low half of a 128-bit product."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.mul(*(builder.zext(factor, ir.IntType(128)) for factor in arguments))
        halves = builder.lshr(product, product.type(64)), product
        return cgutils.pack_array(builder, [builder.trunc(half, ir.IntType(64)) for half in halves])

    return types.UniTuple(types.uint64, 2)(types.uint64, types.uint64), build


def _select(typing_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A choice that is made without a branch, for where the processor would often guess wrong."""
    kind = typing_context.unify_types(types.unliteral(if_true), types.unliteral(if_false))

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return kind(types.boolean, kind, kind), build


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
        memory.align = 64  # so that no vector straddles two cache lines
        return memory

    return record_type(dtype), build


def _record_at(typing_context: Any, address: Any, dtype: Any) -> Any:
    """The memory at this address, as a record of that layout."""
    record_type = dtype.dtype

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(record_type))

    return record_type(types.uint64, dtype), build


def _overwrite(typing_context: Any, target: Any, source: Any) -> Any:
    """Copy one record over another of the same type."""
    if target != source:
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, ir.IntType(64)(target.size), 1)
        return context.get_dummy_value()

    return types.void(target, source), build


def _call_player(
    typing_context: Any, address: Any, view: Any, config: Any, player_state: Any
) -> Any:
    """Call the compiled player at this address, and pass on any exception that it raises."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, player = context.call_conv, (types.int64, (view, config, player_state))
        function = builder.inttoptr(
            arguments[0], convention.get_function_type(*player).as_pointer()
        )
        status, action = convention.call_function(builder, function, *player, arguments[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return action

    return types.int64(types.uint64, view, config, player_state), build


def _call_rules(typing_context: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    """The count that the function at this address returns. If it stops, minus its status."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, called = context.call_conv, (types.int64, (first, second, third))
        function = builder.inttoptr(
            arguments[0], convention.get_function_type(*called).as_pointer()
        )
        status, returned = convention.call_function(builder, function, *called, arguments[1:])
        stop = builder.neg(builder.zext(status.code, returned.type))
        return builder.select(status.is_error, stop, returned)

    return types.int64(types.uint64, first, second, third), build


def _address_of_record(typing_context: Any, target: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], ir.IntType(64))

    return types.uint64(target), build


def _read_only(typing_context: Any, array: Any) -> Any:
    """The same array, as a type that cannot be written to."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return arguments[0]

    return types.Array(array.dtype, array.ndim, array.layout, readonly=True)(array), build


count_bits: Any = intrinsic(_count_bits)
lowest_bit: Any = intrinsic(_lowest_bit)
highest_bit: Any = intrinsic(_highest_bit)
wide_product: Any = intrinsic(_wide_product)
select: Any = intrinsic(_select)
clear: Any = intrinsic(_clear)
local: Any = intrinsic(_local)
record_at: Any = intrinsic(_record_at)
overwrite: Any = intrinsic(_overwrite)
call_player: Any = intrinsic(_call_player)
call_rules: Any = intrinsic(_call_rules)
address_of_record: Any = intrinsic(_address_of_record)
read_only: Any = intrinsic(_read_only)

# Widens a record's small unsigned field. Numba would join one with a plain integer as a float.
as_int64: Any = np.int64
