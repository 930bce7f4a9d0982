"""Records whose fields are lanes. They live on the stack, in compiled code only.

    view = local(VIEW)      given VIEW = LaneRecord("View", seat=types.int64, scores=(INT, 6))

A field is a kind of lanes, a plain type, another such record, or (type, count) for a row.
Lanes can index such a row, and a small table in a plain record, each lane with its own number.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate

from kernels.compiler.instructions import Code, operation
from kernels.compiler.jit import inline_by_type
from kernels.compiler.lanes import MASK, REAL, SHORT, SINGLE, pick_bytes


class LaneRecord(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, /, **fields: Any) -> None:
        self.members = fields
        super().__init__(f"{name} in lanes")


class _LaneRows(types.CPointer):  # type: ignore[misc]
    def __init__(self, kind: Any, count: int) -> None:
        super().__init__(kind)
        self.count, self.name = count, f"{count} rows of {kind}"

    @property
    def key(self) -> Any:
        return self.name


def lanes_of(name: str, plain: np.dtype[Any], **others: Any) -> Any:
    """The same record in lanes, but for these other fields. A whole number becomes a SHORT."""
    if plain.shape:
        return lanes_of(name, plain.base), *plain.shape
    if not plain.names:
        return {"float32": SINGLE, "float64": REAL, "bool": MASK}.get(plain.name, SHORT)
    fields = {each: lanes_of(f"{name}.{each}", plain[each]) for each in plain.names}
    return LaneRecord(name, **fields | others)


def layout_of(context: Any, field: Any) -> Any:
    """The LLVM type of a field or a record in memory."""
    if isinstance(field, tuple):
        return ir.ArrayType(layout_of(context, field[0]), field[1])
    if isinstance(field, LaneRecord):
        return ir.LiteralStructType([layout_of(context, each) for each in field.members.values()])
    return context.get_value_type(field)


def _type_of(field: Any) -> Any:
    if not isinstance(field, tuple):
        return field
    return (types.UniTuple if isinstance(field[0], LaneRecord) else _LaneRows)(*field)


def _member(context: Any, builder: Any, record: Any, pointer: Any, name: str) -> Any:
    typed = builder.bitcast(pointer, layout_of(context, record).as_pointer())
    return cgutils.gep_inbounds(builder, typed, 0, list(record.members).index(name))


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = LaneRecord

    def generic_resolve(self, record: LaneRecord, name: str) -> Any:
        return _type_of(record.members.get(name))


def _get(context: Any, builder: Any, record: Any, pointer: Any, name: str) -> Any:
    field, member = record.members[name], _member(context, builder, record, pointer, name)
    if isinstance(field, tuple) and isinstance(field[0], LaneRecord):
        each = (cgutils.gep_inbounds(builder, member, 0, place) for place in range(field[1]))
        return cgutils.pack_array(builder, [builder.bitcast(one, pointer.type) for one in each])
    if isinstance(field, tuple | LaneRecord):
        return builder.bitcast(member, context.get_value_type(_type_of(field)))
    return builder.load(member)


def _set(context: Any, builder: Any, signature: Any, operands: Any, name: str) -> None:
    (record, source), field = signature.args, signature.args[0].members[name]
    value = context.cast(builder, operands[1], source, field)
    if isinstance(field, LaneRecord):  # It is copied.
        value = builder.load(builder.bitcast(value, layout_of(context, field).as_pointer()))
    builder.store(value, _member(context, builder, record, operands[0], name))


extending.register_model(_LaneRows)(extending.models.PointerModel)
extending.register_model(LaneRecord)(extending.models.OpaqueModel)
extending.infer_getattr(_Fields)
extending.lower_getattr_generic(LaneRecord)(_get)
extending.lower_setattr_generic(LaneRecord)(_set)


@operation(lambda table, index: SHORT(table, SHORT) if table.nitems <= 17 else None)
def _look_up(code: Code, table: Any, index: Any) -> Any:
    """Each lane's entry. One instruction picks the low bytes of 16 entries, and one the high."""
    size, bits = code.signature.args[0].nitems, code.signature.args[0].dtype.bitwidth
    row = code.load(code.start_of(table, ir.VectorType(ir.IntType(bits), size)), align=1)
    entries = (code.trunc if bits > 16 else code.zext)(row, ir.VectorType(ir.IntType(16), size))
    in_bytes = code.bitcast(entries, ir.VectorType(ir.IntType(8), 2 * size))
    lows = [2 * min(entry, size) for entry in range(16)]
    low, high = (pick_bytes(code, in_bytes, [at + up for at in lows], index) for up in range(2))
    found = code.or_(code.and_(low, index.type(255)), code.shl(high, index.type(8)))
    if size <= 16:
        return found
    is_last = code.icmp_signed("==", index, index.type(16))
    return code.select(is_last, code.shuffled(entries, [16] * index.type.count), found)


@operation(
    lambda rows, first, count, index: rows.dtype(rows, types.int64, count, SHORT), literal=True
)
def one_of(code: Code, rows: Any, first: Any, count: Any, index: Any) -> Any:
    """`rows[first + index]` in each lane, by a tree of blends over `count` rows, a constant."""
    start, bit, count = code.gep(rows, [first]), 1, code.signature.args[2].literal_value
    left = [code.load(cgutils.gep(code.builder, start, row)) for row in range(count)]
    while len(left) > 1:
        is_odd = cgutils.is_not_null(code.builder, code.and_(index, index.type(bit)))
        pairs = [left[place : place + 2] for place in range(0, len(left), 2)]
        left, bit = [code.select(is_odd, pair[-1], pair[0]) for pair in pairs], 2 * bit
    return left[0]


@operation(lambda rows: types.CPointer(rows.dtype.plain)(rows))
def numbers_in(code: Code, rows: Any) -> Any:
    """The rows as plain numbers, of which lane K of row R is number `R * WIDTH + K`."""
    return code.bitcast(rows, code.result)


def _index_by_lanes(table: Any, index: Any) -> Any:
    if isinstance(table, _LaneRows) and index == SHORT:
        count = table.count
        return lambda table, index: one_of(table, 0, count, index)
    if isinstance(table, types.NestedArray) and index == SHORT:
        return lambda table, index: _look_up(table, index)
    if isinstance(table, types.NestedArray) and index == types.UniTuple(SHORT, 2):
        return lambda table, index: _look_up(table, index[0] * table.shape[1] + index[1])
    return None


inline_by_type(_index_by_lanes, stands_for=operator.getitem)
