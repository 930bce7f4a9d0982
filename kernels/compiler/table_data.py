"""Values that compiled code reads from memory, so that changing one compiles nothing.

    COST[card]    is rewritten as    current(COST)[card]

Each such value has a slot in one block of words, and the code depends only on the slot's type. A
table gets its own copy of the machine code, linked to its own block. That takes a millisecond, and
spares every function a further argument.
"""

# mypy: allow-untyped-defs, allow-untyped-decorators

import operator
from dataclasses import replace
from itertools import count, pairwise
from typing import Any, NamedTuple

import llvmlite.binding as binding
import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import RefType, impl_ret_borrowed, iternext_impl, lower_builtin
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import intrinsic, models, overload, register_model, type_callable, typeof_impl
from numba.np.arrayobj import populate_array
from numba.np.numpy_support import from_dtype

from kernels.compiler.constants import Constant, ConstantType, as_constant
from kernels.compiler.user_code import UserFunction, UserModule, instructions

CURRENT = "_py_current"  # what rewritten code calls `current`
_BLOCK = "analyzer_table_data"
_WORD = llvm.IntType(64)
_ENCODINGS = {1: "latin-1", 2: "utf-16-le", 4: "utf-32-le"}  # as Python holds a text

binding.add_symbol(_BLOCK, 1)  # Numba links all that it compiles, though only our copies are run.


def current(value: Any) -> Any:
    """Mark a value that may be another at the next table."""
    return value


class Slot(types.Dummy):  # type: ignore[misc]
    """Stands for one value of the block, and is its own type. Its name tells it in any process."""

    def __init__(self, number: int, held: Any, fields: str) -> None:
        self.number, self.held = number, held
        super().__init__(f"slot({number}, {held}, {fields})")

    @property
    def key(self) -> Any:
        return self.number, self.held


class Block:
    """The values of one table. They are written as `_read` expects them."""

    def __init__(self) -> None:
        self._words: list[int] = []
        self._starts: list[int] = []  # of each slot's value
        self._fields: set[tuple[str, ...]] = set()  # of the named tuples in one value

    def add(self, value: Any) -> Any:
        """Return a new slot that holds the value, or the value itself if it is not plain data."""
        self._fields = set()
        try:
            held, words = self._written(as_constant(value))
        except TypeError:
            return value
        self._starts.append(self._append(words))
        return Slot(len(self._starts) - 1, held, repr(sorted(self._fields)))

    def take_values(self, function: UserFunction) -> UserFunction:
        """The function and its helpers, with a slot in place of each value that is marked."""
        done: dict[UserFunction, UserFunction] = {}
        slots: dict[tuple[str, str], Any] = {}

        def emptied(value: Any) -> Any:
            if isinstance(value, UserModule):
                return UserModule({name: emptied(each) for name, each in value.values.items()})
            if not isinstance(value, UserFunction):
                return value
            if value not in done:
                values = {name: emptied(each) for name, each in value.values.items()}
                for name in _marked_in(value):
                    if (key := (value.code.co_filename, name)) not in slots:
                        slots[key] = self.add(values[name])
                    values[name] = slots[key]
                done[value] = replace(value, values=values)
            return done[value]

        return emptied(function)

    def words(self) -> np.ndarray:
        """The block. Word -1 - N says where slot N's value starts."""
        return np.array([*reversed(self._starts), *self._words, 0], np.int64)[len(self._starts) :]

    def _append(self, words: list[int]) -> int:
        self._words += words
        return len(self._words) - len(words)

    def _written(self, value: Any) -> tuple[Any, list[int]]:
        """The value's type, and its words, whose number depends only on that type."""
        if type(value) in (bool, int, float) or isinstance(value, np.generic):
            number = np.array(value)
            return _number_type(number), _as_words(number.tobytes())[:1]
        if type(value) is str:
            top = max(map(ord, value), default=0)
            size = 1 if top < 2**8 else 2 if top < 2**16 else 4
            start = self._append(_as_words(value.encode(_ENCODINGS[size], "surrogatepass")))
            return types.unicode_type, [start, len(value), size, top < 2**7]
        if isinstance(value, np.ndarray) and value.ndim == 1:
            held = types.Array(_number_type(value), 1, "C", readonly=True)
            return held, [self._append(_as_words(value.tobytes())), len(value)]
        if isinstance(value, Constant):
            parts = self._series(value.members), self._series(value.contents)
            kinds, words = _joined([*parts, self._written(value.fields)])
            return value.kind(kinds, value.names), words
        if isinstance(value, tuple):
            self._fields.add(getattr(value, "_fields", ()))
            kinds, words = _joined(list(map(self._written, value)))
            return types.BaseTuple.from_types(kinds, type(value)), words
        raise TypeError(value)

    def _series(self, members: Any) -> tuple[Any, list[int]]:
        """As `_written`, but members of one type are kept apart, to be read one at a time."""
        held, words = self._written(members)
        if not isinstance(held, types.UniTuple):
            return held, words
        return _Series(held.dtype, len(words) // len(held)), [self._append(words), len(held)]


def _marked_in(function: UserFunction) -> list[str]:
    """The names from the top of its file that a function gives to `current`."""
    loads = (step for step in instructions(function.code) if step.opname.startswith("LOAD_"))
    marked = (step for before, step in pairwise(loads) if before.argval == CURRENT)
    names = {step.argval for step in marked if step.opname == "LOAD_GLOBAL"}
    return sorted(names & function.values.keys())


def _number_type(numbers: np.ndarray) -> Any:
    if numbers.dtype not in (np.bool_, np.int64, np.float64):
        raise TypeError(numbers.dtype)
    return from_dtype(numbers.dtype)


def _as_words(content: bytes) -> list[int]:
    return np.frombuffer(content + bytes(8 - len(content) % 8), np.int64).tolist()


def _joined(parts: list[tuple[Any, list[int]]]) -> tuple[tuple[Any, ...], list[int]]:
    return tuple(held for held, _ in parts), [word for _, words in parts for word in words]


class MachineCode(NamedTuple):
    """A compiled function that is not linked to any table's values yet."""

    content: bytes
    name: str
    owner: Any = None  # Numba's result, where the code points into memory that it owns

    @classmethod
    def of(cls, built: Any) -> "MachineCode":
        built.library.get_pointer_to_function(name := built.fndesc.llvm_func_name)
        owner = built if built.library.has_dynamic_globals else None
        return cls(built.library._get_compiled_object(), name, owner)


class Linked:
    """A copy of some machine code that reads one block. It owns the memory of both."""

    py_func = None  # Unlike a built-in player, it has no second form.

    def __init__(self, code: MachineCode, block: Block) -> None:
        self.code, self._words = code, block.words()
        with global_compiler_lock:
            rtsys.initialize(cpu_target.target_context)  # The code may allocate.
            machine = binding.Target.from_default_triple().create_target_machine()
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
            binding.add_symbol(_BLOCK, self._words.ctypes.data)
            self._engine.add_object_file(binding.ObjectFileRef.from_data(code.content))
            self._engine.finalize_object()
            self.address = self._engine.get_function_address(code.name)


# How compiled code reads the block


class _Series(types.IterableType):  # type: ignore[misc]
    """Values of one type that lie in the block, as their first word's place and their number."""

    def __init__(self, dtype: Any, stride: int) -> None:
        self.dtype, self.stride = dtype, stride
        super().__init__(f"series({dtype})")

    @property
    def key(self) -> Any:
        return self.dtype

    @property
    def iterator_type(self) -> Any:
        return _Reader(self)


class _Reader(types.SimpleIteratorType):  # type: ignore[misc]
    """A loop's way through a series, as a pointer to the part that is left."""

    def __init__(self, series: _Series) -> None:
        self.series = series
        super().__init__(f"reader({series})", series.dtype)

    @property
    def key(self) -> Any:
        return self.series


_SPAN = llvm.LiteralStructType([_WORD, _WORD])
register_model(Slot)(models.OpaqueModel)
register_model(_Series)(lambda manager, kind: models.PrimitiveModel(manager, kind, _SPAN))
register_model(_Reader)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _SPAN.as_pointer())
)
typeof_impl.register(Slot)(lambda slot, context: slot)


def _address(builder: Any, place: Any, pointed: Any) -> Any:
    """A pointer to this word of the block."""
    block = builder.module.globals.get(_BLOCK)
    if block is None:
        block = cgutils.add_global_variable(builder.module, _WORD, _BLOCK)
        block.global_constant = True
    # By arithmetic, as LLVM takes a pointer into a global to stay within its declared size.
    address = builder.add(builder.ptrtoint(block, _WORD), builder.mul(place, _WORD(8)))
    return builder.inttoptr(address, pointed.as_pointer())


def _read(context: Any, builder: Any, held: Any, start: Any) -> Any:
    """The value of this type whose words start here."""
    places = (builder.add(start, _WORD(offset)) for offset in count())

    def word(pointed: Any = _WORD) -> Any:
        loaded = builder.load(_address(builder, next(places), pointed))
        loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return loaded

    def value(held: Any) -> Any:
        if held == types.boolean:
            return builder.trunc(word(), cgutils.bool_t)
        if isinstance(held, types.Number):
            return word(context.get_value_type(held))
        if isinstance(held, _Series):
            return cgutils.make_anonymous_struct(builder, [word(), word()])
        if isinstance(held, ConstantType):
            return cgutils.make_anonymous_struct(builder, list(map(value, held.parts)))
        if isinstance(held, types.BaseTuple):
            return context.make_tuple(builder, held, list(map(value, held)))
        if isinstance(held, types.Array):
            array, item = context.make_array(held)(context, builder), held.dtype
            size = _WORD(context.get_abi_sizeof(stored := context.get_data_type(item)))
            data = _address(builder, word(), stored)
            populate_array(array, data, [word()], [size], size, None)
            return array._getvalue()
        text = cgutils.create_struct_proxy(held)(context, builder)
        text.data, text.length = _address(builder, word(), cgutils.int8_t), word()
        text.kind, text.is_ascii = (builder.trunc(word(), cgutils.int32_t) for _ in range(2))
        text.hash = _WORD(-1)
        return text._getvalue()

    return value(held)


@type_callable(current)
def _type_of_current(context):
    return lambda value: value.held if isinstance(value, Slot) else value


@lower_builtin(current, types.Any)
def _current(context, builder, signature, arguments):
    if not isinstance(slot := signature.args[0], Slot):
        return impl_ret_borrowed(context, builder, slot, arguments[0])
    start = _read(context, builder, types.int64, _WORD(-1 - slot.number))
    return _read(context, builder, slot.held, start)


@intrinsic
def _count(typing_context, series):
    return types.int64(series), lambda _, builder, __, given: builder.extract_value(given[0], 1)


@intrinsic
def _member(typing_context, series, place):
    def read(context, builder, signature, arguments):
        offset = builder.mul(arguments[1], _WORD(series.stride))
        start = builder.add(builder.extract_value(arguments[0], 0), offset)
        return _read(context, builder, series.dtype, start)

    return series.dtype(series, types.int64), read


@overload(len, jit_options={"forceinline": True})
def _length(series):
    return (lambda series: _count(series)) if isinstance(series, _Series) else None


@overload(operator.getitem, jit_options={"forceinline": True})
def _item(series, place):
    def item(series, place):
        if not -len(series) <= place < len(series):
            raise IndexError("list index out of range")
        return _member(series, place + len(series) * (place < 0))

    return item if isinstance(series, _Series) and isinstance(place, types.Integer) else None


@lower_builtin("getiter", _Series)
def _iterate(context, builder, signature, arguments):
    return cgutils.alloca_once_value(builder, arguments[0])


@lower_builtin("iternext", _Reader)
@iternext_impl(RefType.BORROWED)
def _next(context, builder, signature, arguments, result):
    series = signature.args[0].series
    start, left = cgutils.unpack_tuple(builder, builder.load(arguments[0]), 2)
    result.set_valid(has_member := builder.icmp_signed(">", left, _WORD(0)))
    with builder.if_then(has_member):
        result.yield_(_read(context, builder, series.dtype, start))
        rest = builder.add(start, _WORD(series.stride)), builder.sub(left, _WORD(1))
        builder.store(cgutils.make_anonymous_struct(builder, rest), arguments[0])
