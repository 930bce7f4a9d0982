"""Pieces of sentences, and users' words as text."""

import re
import shlex
import sys
from collections.abc import Iterable


def phrase(message: str) -> str:
    """Mark a message for the catalogues. It is translated later, where it is shown."""
    return message


def in_words(items: Iterable[object], joint: str = "and") -> str:
    """List some things in English: `a, b and c`, or with the joint `or`."""
    from babel.lists import format_list  # Only when needed, so that --help stays quick.

    return format_list(list(map(str, items)), "or" if joint == "or" else "standard", "en_GB")


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(given: object) -> list[str]:
    """Make a list of texts from None, one value or several, as for a flag that repeats."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(map(str, given))
    return [] if given is None else [str(given)]


def readable(text: object) -> str:
    """Mend a name whose bytes the locale could not decode, as under LANG=C, by reading UTF-8."""
    try:
        return str(text).encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:
        return str(text).encode(errors="replace").decode()


def command_line(*words: object) -> str:
    """Quote a command to print. A report is passed on, so it suits every shell where it can."""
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
    """Give a time roughly, in the largest unit of which it has two or more."""
    from babel.dates import format_timedelta

    return format_timedelta(max(round(seconds), 1), threshold=2, locale="en_GB")
