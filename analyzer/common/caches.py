"""The user's cache, which only saves time: anything in it may be deleted."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

MOST_CACHED_BYTES = 250_000_000  # in each folder


def cache_folder(name: str) -> Path:
    """The path of one folder of the user's cache, which may not exist yet."""
    return user_cache_path("analyzer", appauthor=False) / name


def trim_cache(folder: Path) -> None:
    """Delete the files that were touched longest ago, until the folder is small enough."""
    with suppress(OSError):
        files, kept = {path: path.stat() for path in folder.iterdir()}, 0
        for path in sorted(files, key=lambda each: -files[each].st_mtime):
            kept += files[path].st_size
            if kept > MOST_CACHED_BYTES:
                path.unlink()
