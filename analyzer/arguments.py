"""Numbers as people type them."""

import os
import re
import unicodedata
from decimal import Decimal

from analyzer.errors import InputError, quoted

PLAYER_COUNTS = range(2, 6)
MOST_GAMES = 10**12
MOST_WORKERS = 1024

_WHOLE = re.compile(r"[+-]?[0-9]{1,30}")
_GAMES = re.compile(
    r"(?P<number>([0-9]{1,3}(,[0-9]{3}){1,6}|[0-9]{1,30}(_[0-9]{1,30}){0,6})"
    r"(\.[0-9]{1,12})?(e\+?[0-9]{1,2})?)(?P<suffix>[km]?)"
)


def plain(text: object) -> str:
    """The text with full-width digits and minus signs made ASCII, in lower case."""
    return unicodedata.normalize("NFKC", str(text)).replace("\N{MINUS SIGN}", "-").strip().lower()


def whole_number(text: object, name: str, low: int, high: int) -> int:
    if _WHOLE.fullmatch(plain(text)) and low <= int(plain(text)) <= high:
        return int(plain(text))
    raise InputError(
        f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(str(text))}."
    )


def game_count(text: object, name: str = "--games", default: int | None = None) -> int:
    if text is None and default is not None:
        return default
    if match := _GAMES.fullmatch(plain(text)):
        count = Decimal(match["number"].replace(",", ""))
        count *= {"": 1, "k": 1000, "m": 10**6}[match["suffix"]]
        if 1 <= count <= MOST_GAMES and count == int(count):
            return int(count)
    raise InputError(
        f"{name} must be a whole number from 1 to 10^12, such as 5000, 500k, 2M or 1e6, "
        f"not {quoted(str(text))}."
    )


def player_count(text: object) -> int:
    return whole_number(text, "--players", PLAYER_COUNTS[0], PLAYER_COUNTS[-1])


def seed_number(text: object) -> int:
    return whole_number(text, "--seed", 0, 2**63 - 1)


def worker_count(text: object | None) -> int:
    if text is not None:
        return whole_number(text, "--workers", 1, MOST_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
