"""Lanes: one number for each of WIDTH games, in vector registers. They work in compiled code only.

    pot = select(flushed, 0, pot + value)       a plain number counts for every lane
    while some(pot > 0): ...                    comparisons give masks, which & | ^ ~ combine
    rules.ranks[card]                           a record's table of up to 17 short numbers

The wider kind of two operands wins: MASK < SHORT < INT < WORD < SINGLE < REAL. A plain number takes
the kind of the other operand, as in NumPy, or else is a SHORT or a REAL. Points need an INT.

Masks have no truth value: `if`, `and`, `or` and `not` do not compile. A function that does without
them serves both lanes and plain numbers, for which `if some(...)` is an ordinary branch.
`vectors.py` and `bitsets.py` use the same operators on vectors of other lengths.
"""

import itertools
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import codegen, config
from numba.core.cgutils import false_bit, is_not_null
from numba.core.typeconv import Conversion
from numba.core.utils import OPERATORS_TO_BUILTINS
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from kernels.compiler.instructions import Code, operation

Lanes: TypeAlias = Any
Mask: TypeAlias = Any

_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
HAS_LANES = "+avx2" in _FEATURES  # With narrower registers, they can be the slower.
WIDTH = 32 if "+avx512bw" in _FEATURES else 16
_ELEMENTS = {  # from the narrowest
    types.boolean: ir.IntType(16),  # all ones or all zeros
    types.int16: ir.IntType(16),
    types.int32: ir.IntType(32),
    types.uint64: ir.IntType(64),
    types.float32: ir.FloatType(),
    types.float64: ir.DoubleType(),
}


class LaneKind(types.Type):  # type: ignore[misc]
    def __init__(self, plain: Any, width: int = WIDTH) -> None:
        self.plain, self.width, self.order = plain, width, list(_ELEMENTS).index(plain)
        self.vector = ir.VectorType(_ELEMENTS[plain], width)
        super().__init__(f"{width} x {plain}")

    def unify(self, typing_context: Any, other: Any) -> Any:
        return widest(self, other)

    def can_convert_from(self, typing_context: Any, other: Any) -> Any:
        return Conversion.safe if widest(self, other) == self else None


register_model(LaneKind)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
MASK, SHORT, INT, WORD, SINGLE, REAL = map(LaneKind, _ELEMENTS)
_KIND_OF_PLAIN = {types.Boolean: MASK, types.Integer: SHORT, types.Float: REAL}


def has_lanes(*operands: Any) -> bool:
    return any(isinstance(each, LaneKind) for each in operands)


def widest(*operands: Any) -> Any:
    """The kind that these types have in common, or None."""
    kinds = [each for each in operands if has_lanes(each)]
    plain = [type(types.unliteral(each)) for each in operands if not has_lanes(each)]
    if len({kind.width for kind in kinds}) > 1 or not set(plain) <= _KIND_OF_PLAIN.keys():
        return None
    if not any(kind.plain == types.float32 for kind in kinds):
        kinds += [_KIND_OF_PLAIN[each] for each in plain]
    return max(kinds, key=lambda kind: kind.order)


def truth(builder: Any, mask: Any) -> Any:
    """The mask with one bit a lane, as LLVM's instructions want it. A plain one stays as it is."""
    return builder.icmp_signed("<", mask, mask.type(None)) if mask.type == MASK.vector else mask


def _convert(context: Any, builder: Any, source: Any, kind: Any, value: Any) -> Any:
    if not has_lanes(source):
        number = context.cast(builder, value, source, kind.plain)
        number = builder.sext(number, kind.vector.element) if kind == MASK else number
        return Code(context, builder).repeated(number, kind.width)
    if source == kind:
        return value
    value, is_signed = truth(builder, value) if source == MASK else value, source in (SHORT, INT)
    if {source, kind} == {SINGLE, REAL}:
        return (builder.fpext if kind == REAL else builder.fptrunc)(value, kind.vector)
    if kind in (SINGLE, REAL):
        return (builder.sitofp if is_signed else builder.uitofp)(value, kind.vector)
    if kind.order > source.order:
        return (builder.sext if is_signed else builder.zext)(value, kind.vector)
    return (builder.fptosi if source == REAL else builder.trunc)(value, kind.vector)


for _source in (types.Boolean, types.Number, types.IntegerLiteral, types.BooleanLiteral, LaneKind):
    lower_cast(_source, LaneKind)(_convert)


def pick_bytes(code: Code, table: Any, places: list[int], indices: Any) -> Any:
    """Replace each byte K of the SHORTs with the table's byte at `places[K]`, or 0 from 128 up."""
    name = "x86.avx512.pshuf.b.512" if WIDTH == 32 else "x86.avx2.pshuf.b"
    spread = code.shuffled(table, places * (WIDTH // 8))
    return code.bitcast(code.llvm(name, spread, code.bitcast(indices, spread.type)), SHORT.vector)


_Emit = Callable[..., Any]  # (code, kind, *operands) -> the result


def _define(function: Any, emit: _Emit, least: Any = types.boolean, result: Any = None) -> None:
    """A binary operator. Both operands become the widest of their kinds, and at least `least`."""

    def result_of(first: Any, second: Any) -> Any:
        kind = widest(least, first, second) if has_lanes(first, second) else None
        return kind and (result or kind)

    def build(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        kind, typed = widest(least, *signature.args), zip(signature.args, operands, strict=True)
        converted = (_convert(context, builder, source, kind, value) for source, value in typed)
        value = emit(Code(context, builder), kind, *converted)
        return builder.sext(value, MASK.vector) if result else value

    type_callable(function)(lambda typing_context: result_of)
    for pair in itertools.product((LaneKind, types.Number, types.Boolean), repeat=2):
        if LaneKind in pair:
            lower_builtin(function, *pair)(build)


def _instruction(whole: str, real: str = "", word: str = "") -> _Emit:
    names = {types.float32: real, types.float64: real, types.uint64: word or whole}
    return lambda code, kind, a, b: getattr(code, names.get(kind.plain, whole))(a, b)


def _compare(symbol: str, code: Code, kind: Any, a: Any, b: Any) -> Any:
    whole = code.icmp_signed if kind in (SHORT, INT) else code.icmp_unsigned
    return (code.fcmp_ordered if kind in (SINGLE, REAL) else whole)(symbol, a, b)


def _shift_left(code: Code, kind: Any, bits: Any, distance: Any) -> Any:
    """A SHORT may move by -1 to 16, and is 0 at both. LLVM leaves those two undefined."""
    if kind != SHORT:
        return code.shl(bits, distance)
    if WIDTH == 32:
        is_near = code.icmp_unsigned("<", distance, bits.type(16))
        return code.select(is_near, code.shl(bits, distance), bits.type(0))
    # AVX2 has no such shift, so it multiplies by a power of two, whose two bytes are looked up.
    powers = ir.VectorType(ir.IntType(8), 9)([1 << bit for bit in range(8)] + [0])
    each = code.mul(code.add(code.and_(distance, bits.type(31)), bits.type(112)), bits.type(257))
    places = [min(place, 8) for place in range(16)]
    return code.mul(bits, pick_bytes(code, powers, places, code.xor(each, bits.type(8 << 8))))


for _name, (_emit, _least) in {
    "and": (_instruction("and_"), types.boolean),
    "or": (_instruction("or_"), types.boolean),
    "xor": (_instruction("xor"), types.boolean),
    "add": (_instruction("add", real="fadd"), types.int64),
    "sub": (_instruction("sub", real="fsub"), types.int64),
    "mul": (_instruction("mul", real="fmul"), types.int64),
    "truediv": (_instruction("", real="fdiv"), types.float64),
    "floordiv": (_instruction("sdiv"), types.int64),  # of numbers that are not negative
    "lshift": (_shift_left, types.int64),
    "rshift": (_instruction("ashr", word="lshr"), types.int64),
}.items():
    _define(getattr(operator, f"__{_name}__"), _emit, _least)
    _define(getattr(operator, f"__i{_name}__"), _emit, _least)
for _function in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
    _define(_function, partial(_compare, OPERATORS_TO_BUILTINS[_function]), result=MASK)
_define(max, lambda code, kind, a, b: code.select(_compare(">", code, kind, b, a), b, a))
_define(min, lambda code, kind, a, b: code.select(_compare("<", code, kind, b, a), b, a))


def _define_unary(function: Any, whole: Any = None, real: Any = None) -> None:
    def build(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return (real if signature.return_type == REAL else whole)(Code(context, builder), *operands)

    type_callable(function)(lambda typing_context: lambda kind: kind if has_lanes(kind) else None)
    lower_builtin(function, LaneKind)(build)


_define_unary(operator.invert, lambda code, a: code.not_(a))
_define_unary(operator.neg, lambda code, a: code.sub(a.type(None), a), lambda code, a: code.fneg(a))
_define_unary(math.sqrt, real=lambda code, a: code.llvm("sqrt", a))
_define_unary(
    abs, lambda code, a: code.llvm("abs", a, false_bit), lambda code, a: code.llvm("fabs", a)
)


def _conversion(kind: Any, plain: Any) -> Any:
    """A function by which lanes become this kind, and a plain number that type."""

    @operation(lambda value: (kind if has_lanes(value) else plain)(value))
    def convert(code: Code, value: Any) -> Any:
        return code.context.cast(
            code.builder, value, *code.signature.args, code.signature.return_type
        )

    return convert


as_mask = _conversion(MASK, MASK)
as_short = _conversion(SHORT, types.int64)
as_int = _conversion(INT, types.int64)
as_uint64 = _conversion(WORD, types.uint64)
as_float32 = _conversion(SINGLE, types.float32)
as_float64 = _conversion(REAL, types.float64)


@operation(lambda mask: types.int64(MASK))
def as_bits(code: Code, mask: Any) -> Any:
    """A plain number, with a bit for each lane of the mask."""
    return code.zext(code.bitcast(truth(code, mask), ir.IntType(WIDTH)), code.result)


@operation(lambda mask: types.boolean(MASK if mask == MASK else types.boolean))
def some(code: Code, mask: Any) -> Any:
    """Whether the mask is set in any lane. A plain truth value stays as it is."""
    bits = code.bitcast(truth(code, mask), ir.IntType(WIDTH if mask.type == MASK.vector else 1))
    return is_not_null(code.builder, bits)


@operation(lambda array: SHORT(array) if array.dtype == types.int16 else None)
def load_lanes(code: Code, array: Any) -> Any:
    """The first WIDTH numbers of a contiguous row of int16."""
    return code.load(code.start_of(array, SHORT.vector), align=2)


@operation(lambda array, start, lanes: types.void(types.int64[::1], types.int64, WORD))
def store_lanes(code: Code, array: Any, start: Any, lanes: Any) -> None:
    """Write WIDTH neighbours in a row of int64."""
    first = code.gep(code.start_of(array, start.type), [start])
    code.store(lanes, code.bitcast(first, lanes.type.as_pointer()), align=8)
