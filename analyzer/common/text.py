"""Pieces of sentences, and users' words as text."""

from collections.abc import Iterable


def in_words(items: Iterable[object], joint: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(given: object) -> list[str]:
    """None, one value or several, as for a flag that repeats."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(map(str, given))
    return [] if given is None else [str(given)]


def readable(text: object) -> str:
    """Bytes that the locale could not decode, as under LANG=C, are read as UTF-8."""
    try:
        return str(text).encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:
        return str(text).encode(errors="replace").decode()
