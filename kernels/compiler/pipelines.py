"""Two departures from the way in which Numba optimises a function."""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """With no machine code, there is nothing to give a Python environment to."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Leaves the optimising and the machine code to the entry point.

    Kernels nest helpers deeply, and Numba would do that work again at every level.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "helper")


class _Scalar(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        passes, builder = self.codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)


class ScalarCompiler(Compiler):  # type: ignore[misc]
    """Vectorises no loop. What is written with `vectors.py` stays in vector instructions."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Scalar(self.state.targetctx.codegen(), "scalar")
        self.state.library.enable_object_caching()
