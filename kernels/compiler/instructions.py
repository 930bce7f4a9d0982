"""How a function of compiled code is written directly in LLVM's instructions."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_INDEX = ir.IntType(32)


class Code:
    """Writes the instructions for one call. It has all the methods of llvmlite's IRBuilder."""

    def __init__(self, context: Any, builder: Any, signature: Any = None) -> None:
        self.context, self.builder, self.signature = context, builder, signature

    def __getattr__(self, name: str) -> Any:
        return getattr(self.builder, name)

    @property
    def result(self) -> Any:
        """The LLVM type of what the call returns."""
        return self.context.get_value_type(self.signature.return_type)

    def start_of(self, array: Any, target: Any) -> Any:
        """A pointer to that type, at the start of an array that is the call's first argument."""
        data = self.context.make_array(self.signature.args[0])(self.context, self.builder, array)
        return self.bitcast(data.data, target.as_pointer())

    def shuffled(self, first: Any, places: Sequence[int], second: Any = None) -> Any:
        """A vector of the numbers at these places, which run on from `first` into `second`."""
        order = ir.VectorType(_INDEX, len(places))(list(places))
        return self.shuffle_vector(first, second or first.type(None), order)

    def repeated(self, number: Any, count: int) -> Any:
        alone = self.insert_element(ir.VectorType(number.type, 1)(None), number, _INDEX(0))
        return self.shuffled(alone, [0] * count)

    def llvm(self, name: str, *values: Any) -> Any:
        """Call one of LLVM's own functions, which returns the type of its first argument."""
        kind = values[0].type
        vector = f"v{kind.count}" if isinstance(kind, ir.VectorType) else ""
        suffix = f".{vector}{getattr(kind, 'element', kind).intrinsic_name}"
        function = ir.FunctionType(kind, [value.type for value in values])
        name = f"llvm.{name}{'' if name.startswith('x86.') else suffix}"
        return self.call(cgutils.get_or_insert_function(self.module, function, name), values)


def operation(signature_for: Callable[..., Any], literal: bool = False) -> Callable[[Any], Any]:
    """Make `write(code, *arguments)` callable from kernels, without its `code`.

    `signature_for` gets the arguments' types, and returns a signature, or None if they do not fit.
    With `literal`, the type of a constant has its value.
    """

    def decorate(write: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return write(Code(context, builder, signature), *arguments)

        @functools.wraps(write)
        def typed(typing_context: Any, *types: Any) -> Any:
            signature = signature_for(*types)
            return signature and (signature, build)

        return intrinsic(prefer_literal=literal)(typed)

    return decorate
