"""Files that are written whole or not at all."""

import errno
import json
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError, RunError, writing_to
from analyzer.model.result_data import Packed

_PIECES_IN_PART = 100_000


def json_parts(document: Any) -> Iterator[str]:
    """A document as JSON, in parts, so that a large one need never be in memory as a whole."""
    encoder = json.JSONEncoder(indent=2, allow_nan=False, default=Packed.unpacked)
    pieces = encoder.iterencode(document)
    while part := "".join(islice(pieces, _PIECES_IN_PART)):
        yield part
    yield "\n"


def draft_of(path: Path) -> Path:
    """The hidden name under which a file is written, until it is whole."""
    return path.with_name(f".{path.name}.part")


def write_whole(path: Path, parts: Iterable[bytes], fault: type[Exception] = RunError) -> None:
    """Write a file, or leave it as it was and raise the fault."""
    with writing_to(path, fault):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft_of(path).open("wb") as file:
                file.writelines(parts)
            publish(path)
        finally:
            draft_of(path).unlink(missing_ok=True)


def write_new(path: Path, content: bytes, advice: str) -> None:
    """Write a file for the user to edit. If there is one already, refuse with this advice."""
    refuse_existing(path, advice)
    write_whole(path, [content], InputError)


def refuse_existing(path: Path, advice: str) -> None:
    """Raise an InputError with this advice, if the path is taken."""
    with writing_to(path, InputError):
        if path.exists():
            raise InputError(f"{path} already exists. {advice}")


def publish(path: Path) -> None:
    """Put a finished draft in its place, once it is safely on the disk."""
    with draft_of(path).open("rb+") as file:
        os.fsync(file.fileno())
    draft_of(path).replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Put a folder's list of files on the disk. Until then, a power cut may undo a rename."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:  # Windows opens no folder.
        return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Nor can every file system sync one.
            raise
    finally:
        os.close(descriptor)
