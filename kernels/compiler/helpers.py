"""Compiles a helper only as far as its callers need it.

Numba optimises each function together with all that it calls, and makes machine code of it. Kernels
nest helpers deeply, so that did the same work many times over. Here only the entry point does it.
"""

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
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "helper")
