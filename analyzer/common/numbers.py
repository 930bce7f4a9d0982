"""Numbers as people type them."""

import math
import os
import re
import unicodedata
from decimal import Decimal

from analyzer.common.errors import InputError, quoted

MOST_GAMES = 10**12
MOST_WORKERS = 1024

_SEEDS = 2**63
_FINEST_PRECISION = 1e-6
_Z_95 = 1.959964
_QUICKEST_PACE, _SLOWEST_PACE = 0.01, 3600

_PROPORTION = re.compile(r"(?P<number>[0-9]{0,9}\.?[0-9]{1,20}(e-?[0-9]{1,2})?) ?(?P<percent>%?)")
_SECONDS = re.compile(r"(?P<number>[0-9]{0,9}\.?[0-9]{1,20}) ?s?")
_WHOLE = re.compile(r"[+-]?[0-9]{1,30}")
_DECIMAL = re.compile(r"[+-]?[0-9]{0,30}\.?[0-9]{1,20}(e-?[0-9]{1,2})?")
_POINT_FOR_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3}){1,6}")
_GAMES = re.compile(
    r"(?P<number>([0-9]{1,3}(,[0-9]{3}){1,6}|[0-9]{1,30}(_[0-9]{1,30}){0,6})"
    r"(\.[0-9]{1,12})?(e\+?[0-9]{1,2})?)(?P<suffix>[km]?)"
)


def plain(text: object) -> str:
    """The text with full-width digits and minus signs made ASCII, in lower case."""
    return unicodedata.normalize("NFKC", str(text)).replace("\N{MINUS SIGN}", "-").strip().lower()


def whole_number(text: object, name: str, low: int, high: int) -> int:
    """Reads a whole number from low to high. `name` is what the error calls it."""
    if _WHOLE.fullmatch(plain(text)) and low <= int(plain(text)) <= high:
        return int(plain(text))
    raise InputError(
        f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(str(text))}."
    )


def decimal_number(text: object, name: str, low: int, high: int) -> float:
    """Reads a number from low to high, which may have decimals."""
    if _DECIMAL.fullmatch(plain(text)) and low <= float(plain(text)) <= high:
        return float(plain(text))
    raise InputError(
        f"{name} must be a number from {low:,} to {high:,}, such as 0.5, not {quoted(str(text))}."
    )


def refuse_ambiguous_point(text: str, name: str) -> None:
    """Refuses a number such as 1.200, whose point may mark thousands or decimals."""
    if _POINT_FOR_THOUSANDS.fullmatch(text):
        raise InputError(
            f"{text} is ambiguous for {name}, as a point may mark thousands or decimals. Write it "
            f"with no point, such as {text.replace('.', '')}."
        )


def game_count(text: object, name: str = "--games", least: int = 1) -> int:
    """Reads a number of games, such as 5000, 500k, 2M or 1e6."""
    refuse_ambiguous_point(plain(text), name)
    if match := _GAMES.fullmatch(plain(text)):
        count = Decimal(match["number"].replace(",", ""))
        count *= {"": 1, "k": 1000, "m": 10**6}[match["suffix"]]
        if least <= count <= MOST_GAMES and count == int(count):
            return int(count)
    raise InputError(
        f"{name} must be a whole number from {least} to 10^12, such as 5000, 500k, 2M or 1e6, "
        f"not {quoted(str(text))}."
    )


def games_for_precision(reach: float, match_games: int = 1) -> int:
    """How many games give each win share to within this reach, with matches of this length."""
    # Enough for the widest case, a share of one half. The size then depends on no result, so the
    # intervals keep their coverage. The second term pays for their being exact and not normal.
    count = math.ceil((_Z_95 / 2 / reach) ** 2 + 2 / reach) * match_games
    if count > MOST_GAMES:
        raise InputError(f"that --precision needs {count:,} games, and the most is 10^12.")
    return count


def precision_share(text: object) -> float:
    """Reads --precision."""
    return proportion(text, "--precision", _FINEST_PRECISION, 0.5)


def proportion(text: object, name: str, low: float, high: float) -> float:
    """Reads a share, written 0.002 or 0.2%."""
    if match := _PROPORTION.fullmatch(plain(text)):
        value = float(Decimal(match["number"]) / (100 if match["percent"] else 1))
        if low <= value <= high:
            return value
    raise InputError(
        f"{name} must be a share from {low:f} to {high:g}, such as 0.002 or 0.2%, "
        f"not {quoted(str(text))}."
    )


def pace_seconds(text: object) -> float:
    """Reads --pace."""
    match = _SECONDS.fullmatch(plain(text))
    if match and _QUICKEST_PACE <= float(match["number"]) <= _SLOWEST_PACE:
        return float(match["number"])
    raise InputError(
        f"--pace must be the seconds that one decision takes, from {_QUICKEST_PACE} to "
        f"{_SLOWEST_PACE:,}, such as 8 or 7.5, not {quoted(str(text))}."
    )


def seed_number(text: object) -> int:
    """Reads --seed."""
    return whole_number(text, "--seed", 0, _SEEDS - 1)


def seed_after(seed: int, steps: int) -> int:
    """Another seed, for games that must be independent of the first one's."""
    return (seed + steps) % _SEEDS


def worker_count(text: object | None) -> int:
    """Reads --workers, whose default is every core that this process may use."""
    if text is not None:
        return whole_number(text, "--workers", 1, MOST_WORKERS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
