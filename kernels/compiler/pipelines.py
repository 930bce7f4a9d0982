"""How a function is optimised: an entry point as a whole, and a helper hardly at all."""

from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Numba would also set its optimiser up for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _make_helpers_private(self) -> None:
        """Hide the helpers from the linker, which would give them to any code with their names.

        Those names end in a serial number, which means something else in another process.
        """
        for each in self._final_module.functions:
            if each.linkage == Linkage.linkonce_odr and not each.name.startswith("NRT_"):
                each.name, each.linkage = f"{each.name}.private", Linkage.internal


class LinkedOnly(_Library):
    """A helper's code, which leaves the optimising and the machine code to the entry point.

    Kernels nest helpers deeply, and Numba would do that work again at every level.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """With no machine code, there is nothing to give a Python environment to."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class _Entry(_Library):
    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        self._make_helpers_private()


class _Scalar(_Library):
    def _optimize_final_module(self) -> None:
        passes, builder = self.codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)
        self._make_helpers_private()


class _Merged(_Library):
    def _optimize_final_module(self) -> None:
        self._make_helpers_private()
        super()._optimize_final_module()


def link_only(state: Any) -> None:
    """Have the function of this compiler's state compiled as a helper."""
    state.library = LinkedOnly(state.targetctx.codegen(), "helper")
    state.flags.no_cfunc_wrapper = True


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Compiles a helper."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        link_only(self.state)


class EntryCompiler(Compiler):  # type: ignore[misc]
    """Compiles an entry point, with its own copy of each helper."""

    library_class: type[_Library] = _Entry

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = self.library_class(self.state.targetctx.codegen(), "entry")
        self.state.library.enable_object_caching()
        self.state.flags.no_cfunc_wrapper = True


class ScalarCompiler(EntryCompiler):
    """Vectorises no loop. What is written with `vectors.py` stays in vector instructions."""

    library_class = _Scalar


class MergingCompiler(EntryCompiler):
    """Leaves the optimiser free to merge the helpers, and to change how they are called."""

    library_class = _Merged
