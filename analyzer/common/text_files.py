"""Finds and reads users' files, however they were saved, and what Python gives in their place."""

import hashlib
import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError, blaming

_MOST_MEGABYTES = 5
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp932 cp1252"
# The TOML parser is slow, and its memory grows with the square of a key's parts.
_MOST_TOML_CHARACTERS = 500_000
_LONG_KEY = re.compile(r"""(\.[ \t]*+([\w-]++|"([^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}""")


@dataclass(frozen=True, eq=False)
class Named:
    """A function or a DataFrame, with the name that results give it where a file has its path."""

    name: str
    value: Any = field(repr=False)

    def __str__(self) -> str:
        return self.name


def sources(given: object) -> list[str | Named]:
    """Make a list of names, paths as text and Nameds, from None, one value or several."""
    if isinstance(given, list | tuple | dict):
        return [each if isinstance(each, Named) else str(each) for each in given]
    return [] if given is None else sources([given])


def to_path(text: str | Path) -> Path:
    """Reads a path as people type it, with ~ for the home folder."""
    if not str(text).strip() or "\0" in str(text):
        raise InputError(f"{str(text)!r} is not a path.")
    try:
        return Path(text).expanduser()
    except RuntimeError:  # It names no user's home.
        return Path(text)


def in_folder(folder: Path, path: str) -> str:
    """The path as seen from here, of one that was written to start from this folder."""
    return path if folder == Path() or path.startswith("~") else str(folder / path)


def read_bytes(path: str | Path) -> bytes:
    """Reads a user's file, of at most 5 MB."""
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(_MOST_MEGABYTES * 2**20 + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > _MOST_MEGABYTES * 2**20:
        raise InputError(f"{path} is over the limit of {_MOST_MEGABYTES} MB.")
    return content


def sheet_file(given: object, what: str, folder: Path = Path()) -> tuple[bytes, str]:
    """Reads a path, or a DataFrame as its CSV file would be. Returns the bytes and a name."""
    if not isinstance(given, Named):
        path = in_folder(folder, str(given))
        return read_bytes(path), path
    if not hasattr(frame := given.value, "to_csv"):
        raise InputError(f"{what} is a file or a DataFrame, and {given} is neither.")
    # An index is a column like any other, unless it only numbers the rows.
    has_index = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    return frame.to_csv(index=has_index).encode(errors="replace"), given.name


def sheet_key(given: object) -> str:
    """A few characters that tell sheets of one name apart, and stay the same as a file grows."""
    if isinstance(given, Named):
        origin = sheet_file(given, "a sheet")[0]
    else:
        origin = os.fsencode(to_path(str(given)).resolve())
    return hashlib.sha256(origin).hexdigest()[:6]


def decode(content: bytes) -> tuple[str, str]:
    """The text, with plain line ends, and its encoding."""
    import chardet

    # A sheet's digits and repeats would drown its few words. UTF-16 and 32 cannot be split so.
    cells = [] if b"\0" in content else dict.fromkeys(re.split(rb"[,;\t\r\n]", content))
    words = b"".join(cell + b"\n" for cell in cells if not cell.isascii())
    encoding = chardet.detect(
        words or content.rstrip(b"\x1a"),  # DOS ended files with it.
        include_encodings=_ENCODINGS.split(),
        max_bytes=len(content) + 2,
        compat_names=False,
        no_match_encoding="cp932",  # It has no model for rare kanji or half-width kana.
    )["encoding"]
    text = content.decode(encoding or "ascii", "replace")
    if encoding is None or (encoding == "cp932" and "\ufffd" in text):
        raise InputError("this is not text in a known encoding. Save it as UTF-8.")
    if encoding.startswith("cp") and content.isascii():  # as it calls ASCII with a control code
        encoding = "ascii"
    text = re.sub(r"(?<!\r)\r++\n|\r", "\n", text)
    return text.lstrip("\ufeff").rstrip("\x1a"), encoding


def read_text(path: str | Path) -> str:
    """Reads a user's file as text, in whichever encoding it has."""
    content = read_bytes(path)
    with blaming(path):
        return decode(content)[0]


def parse_toml(text: str) -> dict[str, Any]:
    """Parses TOML, and refuses text that would keep the parser busy."""
    if len(text) > _MOST_TOML_CHARACTERS:
        raise InputError(f"this is over TOML's limit of {_MOST_TOML_CHARACTERS:,} characters.")
    if long := _LONG_KEY.search(text) or re.search(r"\b0[xob]\w{1000}", text):
        line = text.count("\n", 0, long.start()) + 1
        raise InputError(
            f"line {line}: the limit is 16 parts in a key and 1,000 digits in a number."
        )
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {str(error)[:200]}.") from None
