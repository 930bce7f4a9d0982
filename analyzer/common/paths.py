"""Paths as people type them."""

from pathlib import Path

from analyzer.common.errors import InputError


def to_path(text: str | Path) -> Path:
    if not str(text).strip() or "\0" in str(text):
        raise InputError(f"{str(text)!r} is not a path.")
    try:
        return Path(text).expanduser()
    except RuntimeError:  # It names no user's home.
        return Path(text)


def in_folder(folder: Path, path: str) -> str:
    return path if folder == Path() or path.startswith("~") else str(folder / path)
