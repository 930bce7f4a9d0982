"""Pieces of sentences."""

from collections.abc import Iterable


def in_words(items: Iterable[object], joint: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def readable(text: object) -> str:
    """Bytes that the locale could not decode, as under LANG=C, are read as UTF-8."""
    try:
        return str(text).encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:
        return str(text).encode(errors="replace").decode()
