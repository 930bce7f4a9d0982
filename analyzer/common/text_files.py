"""Users' files as text, however they were saved."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from analyzer.common.errors import InputError

_MOST_MEGABYTES = 5
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp932", "cp1252"]
# Western accents, if read as CP932, give such characters only next to Latin letters.
_JAPANESE = re.compile(r"(?<![A-Za-z])[\u2010-\u9fff\uff01-\uff5e](?![A-Za-z])")
# The TOML parser is slow, and its memory grows with the square of a key's parts.
_MOST_TOML_CHARACTERS = 500_000
_LONG_KEY = re.compile(r"""(\.[ \t]*+([\w-]++|"([^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}""")


def read_bytes(path: str | Path) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(_MOST_MEGABYTES * 2**20 + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(content) > _MOST_MEGABYTES * 2**20:
        raise InputError(f"{path} is over the limit of {_MOST_MEGABYTES} MB.")
    return content


def decode(content: bytes) -> tuple[str, str]:
    """The text, with plain line ends, and its encoding."""
    from charset_normalizer import from_bytes

    # The library ranks readings as prose, and on a table often puts a garbled one first. So it
    # drops none, and its order counts only where the text is not plainly UTF-8 or Japanese.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=99, language_threshold=1)
    texts = {each.encoding: str(each) for each in matches if "\0" not in str(each)}
    sure = ["utf_8", "cp932"] if _JAPANESE.search(texts.get("cp932", "")) else ["utf_8"]
    encoding = next((name for name in [*sure, *texts] if name in texts), None)
    if encoding is None:
        raise InputError("this is not text in a known encoding. Save it as UTF-8.")
    text = re.sub(r"(?<!\r)\r++\n|\r", "\n", texts[encoding]).lstrip("\ufeff").rstrip("\x1a")
    return text, encoding.replace("_", "-")


def read_text(path: str | Path) -> str:
    content = read_bytes(path)
    with blaming(path):
        return decode(content)[0]


def parse_toml(text: str) -> dict[str, Any]:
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


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a file's name, a line or the like before the message of any bad input."""
    try:
        yield
    except InputError as error:
        joint = ", " if str(error).startswith(("line ", "row ", "sheet ")) else ": "
        raise InputError(f"{place}{joint}{error}") from None
