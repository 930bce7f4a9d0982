"""Sets of 256 bits that live in a vector register, as four words. They work in compiled code only.

    bits = load_bits(table[3]) & ~other             & | ^ ~ and truth, as for an integer
    bits >> load_bits(distances)                    each word moves by its own distance
    (bits + other) >> 3                             + - and shifts go by word; a number is in each

In memory a set is an array of four uint64.
"""

import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from kernels.compiler.records import BIT_COUNT, WORD_BITS, WORDS

Bits: TypeAlias = Any

_WORD_BYTES, _REGISTER_BYTES = 8, 64
_BYTE = ir.IntType(8)
_VECTOR = ir.VectorType(ir.IntType(WORD_BITS), WORDS)


class _Bits(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Bits")


class _BitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bits: _Bits) -> None:
        super().__init__(manager, bits, _VECTOR)


register_model(_Bits)(_BitsModel)
_BITS = _Bits()


def _is_row(array: Any, dtype: Any = types.uint64) -> bool:
    return isinstance(array, types.Array) and (array.dtype, array.layout) == (dtype, "C")


def _pointer(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, _VECTOR.as_pointer())


def _as_integer(builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, ir.IntType(BIT_COUNT))


def _no_bits(typing_context: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _VECTOR(None)

    return _BITS(), build


def _load_bits(typing_context: Any, array: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, array, arguments[0]), align=_WORD_BYTES)

    return (_BITS(array), build) if _is_row(array) else None


def _store_bits(typing_context: Any, array: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _pointer(context, builder, array, arguments[0])
        builder.store(arguments[1], target, align=_WORD_BYTES)
        return context.get_dummy_value()

    return (types.void(array, _BITS), build) if _is_row(array) else None


def _first_bit(typing_context: Any, bits: Any) -> Any:
    """The index of the lowest set bit, or 256 where there is none."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index = builder.cttz(_as_integer(builder, arguments[0]), cgutils.false_bit)
        return builder.trunc(index, ir.IntType(64))

    return types.int64(_BITS), build


def _bit_count(typing_context: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(_as_integer(builder, arguments[0])), ir.IntType(64))

    return types.int64(_BITS), build


def _word(typing_context: Any, bits: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return types.int64(_BITS, types.int64), build


def _shuffle(builder: Any, first: Any, second: Any, order: Sequence[int]) -> Any:
    indices = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), list(order))
    return builder.shuffle_vector(first, second, indices)


def _repeated(builder: Any, number: Any, count: int) -> Any:
    alone = builder.insert_element(ir.VectorType(number.type, 1)(None), number, ir.IntType(32)(0))
    return _shuffle(builder, alone, alone, [0] * count)


def _reordering(*order: int) -> Any:
    def reorder(typing_context: Any, bits: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _shuffle(builder, arguments[0], arguments[0], order)

        return _BITS(_BITS), build

    return intrinsic(reorder)


def _join_pairs(typing_context: Any, first: Any, second: Any) -> Any:
    """The first two words of one set, and the last two of another."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _shuffle(builder, arguments[0], arguments[1], (0, 1, 6, 7))

    return _BITS(_BITS, _BITS), build


def _add_to_bytes(
    builder: Any, first_byte: Any, bits: Any, amount: Any, places: Sequence[int]
) -> None:
    row = ir.VectorType(_BYTE, len(places))
    source = builder.bitcast(bits, ir.VectorType(_BYTE, BIT_COUNT // 8))
    spread = _shuffle(builder, source, source, [place // 8 for place in places])
    masked = builder.and_(spread, row([1 << place % 8 for place in places]))
    amounts = _repeated(builder, builder.trunc(amount, _BYTE), len(places))
    added = builder.select(builder.icmp_unsigned("!=", masked, row(None)), amounts, row(None))
    target = builder.bitcast(first_byte, row.as_pointer())
    builder.store(builder.add(builder.load(target, align=1), added), target, align=1)


def make_add_where(places: Sequence[int]) -> Any:
    """`add_where(counts, bits, amount)`, which adds to byte K if bit `places[K]` is set."""

    def add_where(typing_context: Any, counts: Any, bits: Any, amount: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(counts)(context, builder, arguments[0]).data
            # LLVM may split a vector into single bytes, unless its length is a power of two.
            for start in range(0, len(places), _REGISTER_BYTES):
                first_byte = builder.gep(data, [ir.IntType(64)(start)])
                part = places[start : start + _REGISTER_BYTES]
                _add_to_bytes(builder, first_byte, arguments[1], arguments[2], part)
            return context.get_dummy_value()

        fits = _is_row(counts, types.uint8)
        return (types.void(counts, _BITS, types.int64), build) if fits else None

    return intrinsic(add_where)


no_bits: Any = intrinsic(_no_bits)
load_bits: Any = intrinsic(_load_bits)
store_bits: Any = intrinsic(_store_bits)
first_bit: Any = intrinsic(_first_bit)
bit_count: Any = intrinsic(_bit_count)
word: Any = intrinsic(_word)
swap_pairs: Any = _reordering(2, 3, 0, 1)
swap_within_pairs: Any = _reordering(1, 0, 3, 2)
join_pairs: Any = intrinsic(_join_pairs)


def _define_binary(function: Any, instruction: str) -> None:
    def result(first: Any, second: Any) -> Any:
        return _BITS if first == _BITS and second in (_BITS, types.int64) else None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second = arguments
        words = second if signature.args[1] == _BITS else _repeated(builder, second, WORDS)
        return getattr(builder, instruction)(first, words)

    type_callable(function)(lambda typing_context: result)
    for operand in (_Bits, types.int64):
        lower_builtin(function, _Bits, operand)(build)


def _invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.xor(arguments[0], _VECTOR([-1] * WORDS))


def _has_any(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.is_not_null(builder, _as_integer(builder, arguments[0]))


for _function, _instruction in {
    operator.and_: "and_",
    operator.iand: "and_",
    operator.or_: "or_",
    operator.ior: "or_",
    operator.xor: "xor",
    operator.add: "add",
    operator.sub: "sub",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}.items():
    _define_binary(_function, _instruction)
type_callable(operator.invert)(lambda _: lambda bits: _BITS if bits == _BITS else None)
lower_builtin(operator.invert, _Bits)(_invert)
type_callable(bool)(lambda _: lambda bits: types.boolean if bits == _BITS else None)
lower_builtin(bool, _Bits)(_has_any)
