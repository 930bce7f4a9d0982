"""Runs a user's file, rewritten, as a module of its own."""

import ast
import io
import itertools
import pickle
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from analyzer.common.errors import InputError
from analyzer.user_code.copies import fingerprint
from kernels.compiler.user_code import UserFunction, UserModule, careful

Taken = TypeVar("Taken")
Rewrite = Callable[[ast.Module], ast.Module]

# Two tosses of a coin may well agree, so a file that is seen to draw numbers is run more often.
_RERUNS_AFTER_DRAWING = 30

_module_numbers = itertools.count()


def load_file(
    path: str, run: Callable[[], ModuleType], take: Callable[[dict[str, Any]], Taken]
) -> Taken:
    """Run a file, and take copies from its names. They must be the same every time it is run."""
    with _generators_restored():
        names = vars(run())
        taken, generators = take(names), _generators()
        # The methods of a jitclass are not copied, and look their helpers up here.
        for name, value in names.items():
            if isinstance(value, FunctionType) and value.__globals__ is names:
                names[name] = careful(value)
        first = fingerprint(taken, path)
        for _ in range(_RERUNS_AFTER_DRAWING):
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                again = take(vars(run()))
            if fingerprint(again, path) != first:
                raise InputError(
                    f"{path} gives {_changed_name(taken, again, path)} another value each time it "
                    "is run, so no seed would repeat its games. Give any random numbers a seed of "
                    "their own, as in np.random.default_rng(1).random(64)."
                )
            if _generators() == generators:
                break
    return taken


def new_module(given: Mapping[str, Any]) -> ModuleType:
    """An empty module with these names in it."""
    module = ModuleType(f"user_code_{next(_module_numbers)}")
    vars(module).update(given)
    return module


def run_file(path: str, source: str, rewrite: Rewrite, module: ModuleType) -> ModuleType:
    """Run the text in this module, and return it. Any error is told with its line."""
    module.__file__ = path
    sys.modules[module.__name__] = module  # A dataclass looks its own module up there.
    try:
        exec(_bytecode(path, source, rewrite), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == path]
        where = lines[-1] if lines else ""
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{path} cannot be loaded{where}: {kind}{error}") from None
    finally:
        del sys.modules[module.__name__]
    return module


@lru_cache(maxsize=64)
def _bytecode(path: str, source: str, rewrite: Rewrite) -> CodeType:
    """The rewritten text, compiled. A file is run many times, and this is most of the cost."""
    return compile(rewrite(ast.parse(source, path)), path, "exec")


def _generators() -> bytes:
    return pickle.dumps([random.getstate(), np.random.get_state()])


@contextmanager
def _generators_restored() -> Iterator[None]:
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


def _changed_name(first: Any, second: Any, path: str) -> str:
    if isinstance(first, tuple) and isinstance(second, tuple):
        for one, other in zip(first, second, strict=False):
            if fingerprint(one, path) != fingerprint(other, path):
                return _changed_name(one, other, path)
    if isinstance(first, UserFunction | UserModule) and type(first) is type(second):
        for name, value in first.values.items():
            if fingerprint(value, path) != fingerprint(other := second.values.get(name), path):
                deeper = isinstance(value, UserFunction | UserModule)
                return _changed_name(value, other, path) if deeper else name
    return "something"
