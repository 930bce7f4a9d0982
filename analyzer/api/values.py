"""The forms that arguments may take in Python. On the command line all are text."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from analyzer.arguments import player_count
from analyzer.options import as_typed

Number = int | float | str
PathName = str | Path
# One value, or several where the flag repeats.
Texts = str | Path | Iterable[str | Path] | None
Counts = int | str | Iterable[int | str] | None
# The same for KEY=VALUE, or a mapping.
Pairs = str | Iterable[str] | Mapping[str, Any] | None


def listed(given: Any) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{key}={as_typed(value)}" for key, value in given.items()]
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(map(str, given))
    return [] if given is None else [str(given)]


def player_counts(given: Counts) -> list[int]:
    return sorted({*map(player_count, listed(given))})
