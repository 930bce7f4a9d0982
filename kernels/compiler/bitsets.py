"""Sets of 256 bits that live in a vector register, as four words. They work in compiled code only.

    bits = load_bits(table[3]) & ~other             & | ^ ~ and truth, as for an integer
    bits >> load_bits(distances)                    each word moves by its own distance
    (bits + other) >> 3                             + - and shifts go by word; a number is in each

In memory a set is an array of four uint64.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from kernels.compiler.instructions import Code, operation
from kernels.compiler.lanes import LaneKind
from kernels.compiler.records import BIT_COUNT, WORDS

Bits: TypeAlias = Any

_WORD_BYTES, _REGISTER_BYTES = 8, 64
_BYTE = ir.IntType(8)
_BITS = LaneKind(types.uint64, WORDS)
_AS_INTEGER = ir.IntType(BIT_COUNT)


def _is_row(array: Any, dtype: Any = types.uint64) -> bool:
    return isinstance(array, types.Array) and (array.dtype, array.layout) == (dtype, "C")


@operation(lambda: _BITS())
def no_bits(code: Code) -> Any:
    return code.result(None)


@operation(lambda array: _BITS(array) if _is_row(array) else None)
def load_bits(code: Code, array: Any) -> Any:
    return code.load(code.start_of(array, code.result), align=_WORD_BYTES)


@operation(lambda array, bits: types.void(array, _BITS) if _is_row(array) else None)
def store_bits(code: Code, array: Any, bits: Any) -> None:
    code.store(bits, code.start_of(array, bits.type), align=_WORD_BYTES)


@operation(lambda bits: types.int64(_BITS))
def first_bit(code: Code, bits: Any) -> Any:
    """The index of the lowest set bit, or 256 where there is none."""
    return code.trunc(code.cttz(code.bitcast(bits, _AS_INTEGER), cgutils.false_bit), code.result)


@operation(lambda bits: types.int64(_BITS))
def bit_count(code: Code, bits: Any) -> Any:
    return code.trunc(code.ctpop(code.bitcast(bits, _AS_INTEGER)), code.result)


@operation(lambda bits, index: types.int64(_BITS, types.int64))
def word(code: Code, bits: Any, index: Any) -> Any:
    return code.extract_element(bits, index)


@operation(lambda bits: _BITS(_BITS))
def swap_pairs(code: Code, bits: Any) -> Any:
    return code.shuffled(bits, (2, 3, 0, 1))


@operation(lambda bits: _BITS(_BITS))
def swap_within_pairs(code: Code, bits: Any) -> Any:
    return code.shuffled(bits, (1, 0, 3, 2))


@operation(lambda first, second: _BITS(_BITS, _BITS))
def join_pairs(code: Code, first: Any, second: Any) -> Any:
    """The first two words of one set, and the last two of another."""
    return code.shuffled(first, (0, 1, 6, 7), second)


def _add_to_bytes(
    code: Code, first_byte: Any, bits: Any, amount: Any, places: Sequence[int]
) -> None:
    row = ir.VectorType(_BYTE, len(places))
    source = code.bitcast(bits, ir.VectorType(_BYTE, BIT_COUNT // 8))
    spread = code.shuffled(source, [place // 8 for place in places])
    masked = code.and_(spread, row([1 << place % 8 for place in places]))
    amounts = code.repeated(code.trunc(amount, _BYTE), len(places))
    added = code.select(code.icmp_unsigned("!=", masked, row(None)), amounts, row(None))
    target = code.bitcast(first_byte, row.as_pointer())
    code.store(code.add(code.load(target, align=1), added), target, align=1)


def _of_adding(counts: Any, bits: Any, amount: Any) -> Any:
    return types.void(counts, _BITS, types.int64) if _is_row(counts, types.uint8) else None


def make_add_where(places: Sequence[int]) -> Any:
    """`add_where(counts, bits, amount)`, which adds to byte K if bit `places[K]` is set."""

    @operation(_of_adding)
    def add_where(code: Code, counts: Any, bits: Any, amount: Any) -> None:
        # LLVM may split a vector into single bytes, unless its length is a power of two.
        for start in range(0, len(places), _REGISTER_BYTES):
            first_byte = code.gep(code.start_of(counts, _BYTE), [ir.IntType(64)(start)])
            _add_to_bytes(code, first_byte, bits, amount, places[start : start + _REGISTER_BYTES])

    return add_where


def _has_any(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.is_not_null(builder, builder.bitcast(arguments[0], _AS_INTEGER))


type_callable(bool)(lambda _: lambda bits: types.boolean if bits == _BITS else None)
lower_builtin(bool, _BITS)(_has_any)
