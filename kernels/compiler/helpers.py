"""Compiles each helper once: in a process, and for a game file's rules from one edit to the next.

Numba would compile a helper again for each kind of caller, and would make machine code of each of
its own, such as `sum`. A helper is stored as LLVM's bitcode, with all that it calls.
"""

import copy
import hashlib
import io
import marshal
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding
from numba import types
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment

from kernels.compiler.cache import SealedFiles, processor_key
from kernels.compiler.pipelines import LinkedOnly, link_only

_LIBRARIES = {"builtins", "copyreg", "kernels", "numba", "numpy"}
_PLAIN = bool | int | float | str | None | types.Number | types.Boolean
_STORED = ".stored."  # in a symbol's name, before the name of its file

_compile = compiler.CompilerBase.compile_extra


class Helper(NamedTuple):
    """A compiled helper."""

    library: Any
    description: Any  # Numba's, with its symbol
    signature: Any

    def result(self, state: Any) -> Any:
        """The helper as Numba's result of compiling. Each that asks must have one of its own."""
        context, environment = state.targetctx, Environment.from_fndesc(self.description)
        entry_point = context.get_executable(self.library, self.description, environment)
        context.insert_user_function(entry_point, self.description, [self.library])
        return compiler.compile_result(
            typing_context=state.typingctx,
            target_context=context,
            entry_point=entry_point,
            library=self.library,
            signature=self.signature,
            objectmode=False,
            lifted=(),
            fndesc=self.description,
            environment=environment,
            reload_init=list(self.library._reload_init),
        )


_compiled: dict[Any, Helper] = {}


@contextmanager
def helpers_shared(folder: Path | None = None) -> Iterator[None]:
    """Share the libraries' helpers among all that is compiled within this, and keep them there."""

    def compile_once(pipeline: Any, function: FunctionType) -> Any:
        state = pipeline.state
        if type(pipeline) is compiler.Compiler and state.flags.no_cpython_wrapper:
            link_only(state)
        if not (isinstance(state.library, LinkedOnly) and _is_of_library(function)):
            return _compile(pipeline, function)
        identity = _identity(function)
        key = identity or function, tuple(state.args), state.return_type, _settings(state)
        if key in _compiled:
            return _compiled[key].result(state)
        stored = StoredHelper(folder, identity, state) if folder and identity else None
        if stored and (found := stored.load()):
            return _compiled.setdefault(key, found[0]).result(state)
        built = _compile(pipeline, function)
        if stored:
            stored.save(built)
        _compiled[key] = Helper(built.library, built.fndesc, built.signature)
        return built

    with global_compiler_lock:
        before = compiler.CompilerBase.compile_extra
        compiler.CompilerBase.compile_extra = compile_once
        try:
            yield
        finally:
            compiler.CompilerBase.compile_extra = before


def _is_of_library(function: FunctionType) -> bool:
    """Whether this is written in our kernels or in Numba, whose versions seal each file."""
    name = str(function.__globals__.get("__name__"))
    names = getattr(sys.modules.get(name), "__dict__", None)
    return function.__globals__ is names and name.partition(".")[0] in _LIBRARIES


def _identity(function: FunctionType) -> str | None:
    """What tells a library's function from all others in any process, if anything does."""
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    if not all(isinstance(each, _PLAIN) for each in values):
        return None
    code = marshal.dumps(function.__code__, 2)  # Later formats differ from process to process.
    return repr([function.__globals__["__name__"], code, values])


def _settings(state: Any) -> tuple[str, bool]:
    return state.flags.summary(), state.targetctx.enable_boundscheck


class _LibraryPickler(pickle.Pickler):
    """Refuses a user's classes and functions, which another process would not know."""

    def reducer_override(self, value: Any) -> Any:
        is_named = isinstance(value, type | FunctionType)
        if is_named and str(value.__module__).partition(".")[0] not in _LIBRARIES:
            raise pickle.PicklingError
        return NotImplemented


class StoredHelper:
    """The file of one helper, for the types and settings of a compiler's state."""

    def __init__(self, folder: Path, identity: str, state: Any) -> None:
        made_of = identity, state.args, state.return_type, _settings(state)
        whole = repr([made_of, sys.version, np.__version__])
        self._name, self._state = hashlib.sha256(whole.encode()).hexdigest()[:32], state
        self._files = SealedFiles(folder, self._name)

    def load(self) -> tuple[Helper, Any] | None:
        """The helper and its note, if they are stored."""
        if not (content := self._files.load(processor_key())):
            return None
        bitcode, description, signature, note = pickle.loads(content)
        if signature.args != tuple(self._state.args):  # Two types may have one name.
            return None
        library = LinkedOnly(self._state.targetctx.codegen(), "helper")
        library._final_module, library._finalized = binding.parse_bitcode(bitcode), True
        return Helper(library, description, signature), note

    def save(self, built: Any, note: Any = None) -> None:
        """Keep a helper that has just been compiled, unless it depends on this process."""
        built.library._ensure_finalized()  # Numba may not have linked in what it calls yet.
        module = built.library._final_module
        has_addresses = any(each.name.startswith("numba.dyn") for each in module.global_variables)
        is_generator = isinstance(built.signature.return_type, types.Generator)
        if has_addresses or is_generator or built.reload_init:
            return
        # Numba's names end in a serial number, which means something else in another process.
        suffix = _STORED + self._name
        for each in module.functions:
            if each.name.startswith("_ZN") and not (each.is_declaration or _STORED in each.name):
                each.name += suffix
        built.fndesc.mangled_name += suffix
        description, content = copy.copy(built.fndesc), io.BytesIO()
        description.typemap = description.calltypes = None
        with suppress(pickle.PicklingError, TypeError, AttributeError):
            _LibraryPickler(content).dump((module.as_bitcode(), description, built.signature, note))
            pickle.loads(content.getvalue())  # Some types can be written, but not read back.
            self._files.save(processor_key(), content.getvalue())
