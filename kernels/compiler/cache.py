"""The files of Numba's disk cache, made safe to trust.

Numba's own would keep old code after an edit to a helper in another file, and would run machine
code that was damaged on the disk. Here each file is sealed with a hash of its content and of every
kernel source. There is no index, so first runs side by side cannot mix files up.
"""

import functools
import hashlib
import pickle
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

_SEAL_BYTES = 32


def use_disk_cache(dispatcher: Any) -> None:
    """Keep this function's machine code on the disk, in sealed files."""
    with suppress(RuntimeError):  # Nowhere to write: compile on every run.
        dispatcher.enable_caching()
        cache = dispatcher._cache
        cache._cache_file = SealedFiles(Path(cache.cache_path), cache._impl.filename_base)
        # The public method first imports all of the compiler, which stored kernels do not need.
        cache.load_overload = cache._load_overload


def has_disk_cache() -> bool:
    """Whether there is anywhere to keep the kernels."""
    with suppress(RuntimeError):
        numba.njit(cache=True)(has_disk_cache)
        return True
    return False


def hash_of(paths: Iterable[Path]) -> str:
    """A short hash of these files, whatever their line ends."""
    digest = hashlib.sha256()
    for path in sorted(paths, key=lambda each: each.parts):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


@functools.cache
def source_hash() -> str:
    """The hash of all the kernels' source."""
    return hash_of(Path(__file__).parents[1].rglob("*.py"))


def processor_key() -> tuple[Any, ...]:
    """The key under which `SealedFiles` keeps users' code for this processor."""
    return "", cpu_target.target_context.codegen().magic_tuple(), None


class SealedFiles:
    """Loads and saves one function's machine code, ignoring stale or damaged files."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            seal, body = content[:_SEAL_BYTES], content[_SEAL_BYTES:]
            if seal == _seal(body):
                return pickle.loads(body)
        return None

    def save(self, key: Any, compiled: Any) -> None:
        body, draft = dumps(compiled), self._folder / f"{uuid.uuid4().hex}.part"
        with suppress(OSError):  # A full disk only costs the next run its head start.
            try:
                draft.write_bytes(_seal(body) + body)
                draft.replace(self._path(key))
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        """The file for this signature and processor, as other machines may share the folder."""
        signature, processor, _ = key
        variety = hashlib.sha256(repr((signature, processor)).encode()).hexdigest()[:12]
        return self._folder / f"{self._name}.{variety}.nbc"


def _seal(body: bytes) -> bytes:
    """A checksum of the content, the kernels' source and Numba's version."""
    return hashlib.sha256(f"{source_hash()} {numba.__version__}".encode() + body).digest()
