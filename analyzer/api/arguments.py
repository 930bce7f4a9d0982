"""The forms that arguments may take in Python. On the command line all are text."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class DataFrame(Protocol):
    """Stands for pandas's, which is slow to import."""

    @property
    def columns(self) -> Any: ...

    def to_csv(self, *arguments: Any, **options: Any) -> Any: ...


Number = int | float | str
PathName = str | Path
Cards = PathName | DataFrame
Player = PathName | Callable[[Any], int]
# One value, or several where the flag repeats.
Texts = PathName | Iterable[PathName] | None
Players = Player | Iterable[Player] | None
Counts = Number | Iterable[Number] | None
# The same for KEY=VALUE, or a mapping.
Pairs = str | Iterable[str] | Mapping[str, Any] | None
