"""Rows of float32 numbers that live in vector registers. They work in compiled code only.

    row = load(weights[3], 32) * 0.5 + zeros(32)        the width is a constant, and a power of two
    store(target, where_positive(row, row))

LLVM vectorises a plain loop only when it can prove much about it, and says nothing when it cannot.
These always are. Each lane is rounded as a lone float32 would be, and `total` adds in one fixed
order, so the results do not depend on how wide the processor's registers are.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_FLOAT_BYTES = 4


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Vector{width}")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.FloatType(), vector.width))


register_model(_Vector)(_VectorModel)


def _is_row(array: Any) -> bool:
    return isinstance(array, types.Array) and (array.dtype, array.layout) == (types.float32, "C")


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, vector: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, context.get_value_type(vector).as_pointer())


def _pick(builder: Any, row: Any, lanes: Any) -> Any:
    indices = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
    return builder.shuffle_vector(row, row, indices)


def _in_every_lane(builder: Any, row_type: Any, number: Any) -> Any:
    first_lane = builder.insert_element(row_type(None), number, ir.IntType(32)(0))
    return _pick(builder, first_lane, [0] * row_type.count)


def _is_positive(builder: Any, row: Any) -> Any:
    return builder.fcmp_ordered(">", row, row.type(None))


def _zeros(typing_context: Any, width: Any) -> Any:
    if not isinstance(width, types.IntegerLiteral):
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_value_type(signature.return_type)(None)

    return _Vector(width.literal_value)(width), build


def _load(typing_context: Any, array: Any, width: Any) -> Any:
    """The first `width` numbers of the array."""
    if not (_is_row(array) and isinstance(width, types.IntegerLiteral)):
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = _pointer(context, builder, array, arguments[0], signature.return_type)
        return builder.load(source, align=_FLOAT_BYTES)

    return _Vector(width.literal_value)(array, width), build


def _in_lanes(typing_context: Any, mask: Any, number: Any, width: Any) -> Any:
    """The number in each lane whose bit is set in the mask, and 0 in the others."""
    if not isinstance(width, types.IntegerLiteral):
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row_type, lanes = context.get_value_type(signature.return_type), width.literal_value
        bits = builder.trunc(arguments[0], ir.IntType(lanes))
        is_set = builder.bitcast(bits, ir.VectorType(ir.IntType(1), lanes))
        return builder.select(
            is_set, _in_every_lane(builder, row_type, arguments[1]), row_type(None)
        )

    return _Vector(width.literal_value)(types.int64, types.float32, width), build


def _store(typing_context: Any, array: Any, row: Any) -> Any:
    if not _is_row(array):
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _pointer(context, builder, array, arguments[0], row)
        builder.store(arguments[1], target, align=_FLOAT_BYTES)
        return context.get_dummy_value()

    return types.void(array, row), build


def _where_positive(typing_context: Any, gate: Any, row: Any) -> Any:
    """The row, with 0 in each lane where the gate is not above 0."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        gates, lanes = arguments
        return builder.select(_is_positive(builder, gates), lanes, lanes.type(None))

    return row(row, row), build


def _positive_lanes(typing_context: Any, row: Any) -> Any:
    """A bit mask of the lanes that are above 0, for a row of at most 64."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.bitcast(_is_positive(builder, arguments[0]), ir.IntType(row.width))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(row), build


def _total(typing_context: Any, row: Any) -> Any:
    """The sum of the lanes, by adding the upper half to the lower until one is left."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = arguments[0]
        while (width := lanes.type.count) > 1:
            halves = range(width // 2), range(width // 2, width)
            lanes = builder.fadd(*(_pick(builder, lanes, half) for half in halves))
        return builder.extract_element(lanes, ir.IntType(32)(0))

    return types.float32(row), build


zeros: Any = intrinsic(prefer_literal=True)(_zeros)
load: Any = intrinsic(prefer_literal=True)(_load)
in_lanes: Any = intrinsic(prefer_literal=True)(_in_lanes)
store: Any = intrinsic(_store)
where_positive: Any = intrinsic(_where_positive)
positive_lanes: Any = intrinsic(_positive_lanes)
total: Any = intrinsic(_total)


def _type_sum(typing_context: Any) -> Any:
    return lambda first, second: first if isinstance(first, _Vector) and first == second else None


def _type_product(typing_context: Any) -> Any:
    def result(row: Any, factor: Any) -> Any:
        fits = row == factor or isinstance(factor, types.Float)
        return row if isinstance(row, _Vector) and fits else None

    return result


def _add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.fadd(*arguments)


def _multiply(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.fmul(*arguments)


def _scale(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The factor is first rounded to float32."""
    row, factor = arguments
    factor = context.cast(builder, factor, signature.args[1], types.float32)
    return builder.fmul(row, _in_every_lane(builder, row.type, factor))


for _plus in (operator.add, operator.iadd):
    type_callable(_plus)(_type_sum)
    lower_builtin(_plus, _Vector, _Vector)(_add)
type_callable(operator.mul)(_type_product)
lower_builtin(operator.mul, _Vector, _Vector)(_multiply)
lower_builtin(operator.mul, _Vector, types.Float)(_scale)
