"""Pieces of sentences, and users' words as text."""

import re
import shlex
import sys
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


def command_line(*words: object) -> str:
    """A command to print. A report is passed on, so it suits every shell where that can be done."""
    return " ".join(_shell_word(str(word)) for word in words)


def _shell_word(word: str) -> str:
    if re.fullmatch(r"[\w+=:,./-]+", word):
        return word
    if not re.search(r'["\\$`!]|%.*%', word):
        return f'"{word}"'
    if sys.platform != "win32":
        return shlex.quote(word)
    # cmd.exe reads %NAME% even in quotes, and a backslash matters only before a quote.
    parts = (re.sub(r'(\\+)(?="|$)', r"\1\1", part).replace('"', '""') for part in word.split("%"))
    return "^%".join(f'"{part}"' for part in parts)


def duration(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return plural(round(seconds / size), unit)
    return plural(max(round(seconds), 1), "second")
