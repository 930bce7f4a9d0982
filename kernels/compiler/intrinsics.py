"""Machine operations that Numba does not expose. They work in compiled code only.

The bit counts, `wide_product` and `select` take lanes too, and `local` a record of them.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

from kernels.compiler.instructions import Code, operation
from kernels.compiler.lane_records import LaneRecord, layout_of
from kernels.compiler.lanes import MASK, SHORT, WORD, has_lanes, truth, widest


def _of_bits(mask: Any) -> Any:
    return SHORT(SHORT) if has_lanes(mask) else types.int64(types.int64)


@operation(_of_bits)
def count_bits(code: Code, mask: Any) -> Any:
    """The number of set bits."""
    return code.llvm("ctpop", mask)


@operation(_of_bits)
def lowest_bit(code: Code, mask: Any) -> Any:
    """The index of the lowest set bit, or else the number of bits: 64, or 16 in lanes."""
    return code.llvm("cttz", mask, cgutils.false_bit)


@operation(_of_bits)
def highest_bit(code: Code, mask: Any) -> Any:
    """The index of the highest set bit, or -1 where there is none."""
    last = mask.type(15 if mask.type == SHORT.vector else 63)
    return code.sub(last, code.llvm("ctlz", mask, cgutils.false_bit))


def _of_product(first: Any, second: Any) -> Any:
    if has_lanes(first, second):
        return types.UniTuple(WORD, 2)(WORD, WORD if second == WORD else SHORT)
    return types.UniTuple(types.uint64, 2)(types.uint64, types.uint64)


@operation(_of_product)
def wide_product(code: Code, first: Any, second: Any) -> Any:
    """The high and the low half of a 128-bit product. In lanes, `second` is a WORD or is small."""
    if first.type != WORD.vector:
        product = code.mul(*(code.zext(factor, ir.IntType(128)) for factor in (first, second)))
        halves = code.lshr(product, product.type(64)), product
        return cgutils.pack_array(code.builder, [code.trunc(each, first.type) for each in halves])
    # No vector unit has such a product, so it is added up from those of 32 bits by 32.
    half, lower, factors = (
        first.type(32),
        first.type(2**32 - 1),
        (first, code.zext(second, first.type)),
    )
    (a, b), (c, d) = ((code.lshr(factor, half), code.and_(factor, lower)) for factor in factors)
    least = code.mul(b, d)
    one = code.add(code.mul(a, d), code.lshr(least, half))
    other = code.add(code.mul(b, c), code.and_(one, lower))
    high = code.add(code.mul(a, c), code.add(code.lshr(one, half), code.lshr(other, half)))
    low = code.or_(code.shl(other, half), code.and_(least, lower))
    return cgutils.pack_array(code.builder, [high, low])


def _of_choice(condition: Any, *choices: Any) -> Any:
    if condition == MASK:
        return widest(*choices)(MASK, widest(*choices), widest(*choices))
    kind = cpu_target.typing_context.unify_types(*map(types.unliteral, choices))
    return kind(types.boolean, kind, kind)


@operation(_of_choice)
def select(code: Code, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A choice that is made without a branch, for where the processor would often guess wrong."""
    chosen = code.select(truth(code, condition), if_true, if_false)
    chosen.set_metadata("unpredictable", code.module.add_metadata([]))
    return chosen


@operation(lambda target: types.void(target))
def clear(code: Code, target: Any) -> None:
    """Zero every byte of a record."""
    cgutils.memset(code.builder, target, ir.IntType(64)(code.signature.args[0].size), 0)


def _named(layout: Any) -> Any:
    """The type of record that this constant describes."""
    return layout.instance_type if isinstance(layout, types.TypeRef) else layout.dtype


def _on_stack(code: Code) -> Any:
    kind, context = code.signature.return_type, code.context
    layout = (
        layout_of(context, kind) if isinstance(kind, LaneRecord) else context.get_data_type(kind)
    )
    with code.goto_entry_block():
        memory = code.alloca(layout)
    memory.align = max(context.get_abi_alignment(layout), 64)  # No vector straddles a cache line.
    return code.bitcast(memory, code.result)


@operation(lambda layout: _named(layout)(layout))
def local(code: Code, layout: Any) -> Any:
    """An unset record on the stack, valid until the calling function returns."""
    return _on_stack(code)


@operation(lambda model, *layouts: _named(layouts[isinstance(model, LaneRecord)])(model, *layouts))
def local_like(code: Code, model: Any, plain: Any, in_lanes: Any) -> Any:
    """`local(in_lanes)` if the model is a record of lanes, or else `local(plain)`."""
    return _on_stack(code)


@operation(lambda address, dtype: dtype.dtype(types.uint64, dtype))
def record_at(code: Code, address: Any, dtype: Any) -> Any:
    """The memory at this address, as a record of that layout."""
    return code.inttoptr(address, code.result)


@operation(lambda target, source: types.void(target, source) if target == source else None)
def overwrite(code: Code, target: Any, source: Any) -> None:
    """Copy one record over another of the same type."""
    cgutils.raw_memcpy(code.builder, target, source, ir.IntType(64)(code.signature.args[0].size), 1)


def _call_at(code: Code, address: Any, *arguments: Any) -> tuple[Any, Any]:
    """The status and the result of the function at this address, given the last arguments."""
    convention, signature = code.context.call_conv, code.signature
    called = signature.return_type, signature.args[-len(arguments) :]
    function = code.inttoptr(address, convention.get_function_type(*called).as_pointer())
    return convention.call_function(code.builder, function, *called, arguments)


def _of_player(address: Any, view: Any, *others: Any) -> Any:
    return (SHORT if isinstance(view, LaneRecord) else types.int64)(types.uint64, view, *others)


@operation(_of_player)
def call_player(code: Code, address: Any, view: Any, config: Any, player_state: Any) -> Any:
    """Call the compiled player at this address, and pass on any exception that it raises."""
    status, action = _call_at(code, address, view, config, player_state)
    with cgutils.if_unlikely(code.builder, status.is_error):
        code.context.call_conv.return_status_propagate(code.builder, status)
    return action


@operation(lambda address, *others: types.int64(types.uint64, *others))
def call_rules(code: Code, address: Any, first: Any, second: Any, third: Any) -> Any:
    """The count that the function at this address returns. If it stops, minus its status."""
    status, returned = _call_at(code, address, first, second, third)
    return code.select(status.is_error, code.neg(code.zext(status.code, code.result)), returned)


@operation(lambda target: types.uint64(target))
def address_of_record(code: Code, target: Any) -> Any:
    return code.ptrtoint(target, code.result)


@operation(lambda array: types.Array(array.dtype, array.ndim, array.layout, readonly=True)(array))
def read_only(code: Code, array: Any) -> Any:
    """The same array, as a type that cannot be written to."""
    return array


# Widens a record's small unsigned field. Numba would join one with a plain integer as a float.
as_int64: Any = np.int64
