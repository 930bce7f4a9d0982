"""Keeps the machine code of users' rules and strategies, in memory and in the user's cache."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from analyzer.common.caches import cache_folder, trim_cache
from analyzer.user_code.copies import fingerprint
from kernels.compiler.cache import SealedFiles, processor_key

Compiled = TypeVar("Compiled")

_compiled: dict[str, Any] = {}


def cached_code(
    made_of: list[Any],
    compile_it: Callable[[Path], Compiled],
    is_portable: Callable[[Compiled], bool],
) -> Compiled:
    """Compile something, unless that has been done before for all that it is made of.

    `compile_it` gets a folder for its helpers. Only a portable result is kept for other processes.
    """
    name = fingerprint([sys.version, *made_of])
    if name in _compiled:
        return _compiled[name]
    folder = cache_folder("games")
    files = SealedFiles(folder, name)
    if not (found := files.load(processor_key())):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        trim_cache(folder)
        if is_portable(found := compile_it(folder)):
            files.save(processor_key(), found)
    return _compiled.setdefault(name, found)
