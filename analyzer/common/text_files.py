"""Users' files as text, however they were saved."""

import codecs
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError

_MOST_MEGABYTES = 5
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def read_bytes(path: str | Path) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(_MOST_MEGABYTES * 2**20 + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > _MOST_MEGABYTES * 2**20:
        raise InputError(f"{path} is over the limit of {_MOST_MEGABYTES} MB.")
    return content


def decode(content: bytes, legacy: tuple[str, ...] = ()) -> tuple[str, str]:
    """The text, with plain line ends, and the first encoding that fits all of the bytes."""
    marked = [encoding for mark, encoding in _MARKS.items() if content.startswith(mark)]
    if not marked and b"\0" in content:
        marked = ["utf-16-be" if content[::2].count(0) > content[1::2].count(0) else "utf-16-le"]
    for encoding in marked[:1] or ("utf-8", *legacy):
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r+\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x1a"), encoding
    raise InputError("this is not text in a known encoding. Save it as UTF-8.")


def read_text(path: str | Path) -> str:
    content = read_bytes(path)
    with blaming(path):
        return decode(content, ("cp932",))[0]


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {str(error)[:200]}.") from None


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a file's name, a line or the like before the message of any bad input."""
    try:
        yield
    except InputError as error:
        joint = ", " if str(error).startswith(("line ", "row ", "sheet ")) else ": "
        raise InputError(f"{place}{joint}{error}") from None
