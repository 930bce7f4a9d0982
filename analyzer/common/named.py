"""What Python callers give in place of a file."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False)
class Named:
    """A function or a DataFrame, with the name that results give it where a file has its path."""

    name: str
    value: Any = field(repr=False)

    def __str__(self) -> str:
        return self.name


def source(given: object) -> str | Named:
    return given if isinstance(given, Named) else str(given)


def sources(given: object) -> list[str | Named]:
    """None, one or several, as for a flag that repeats."""
    if isinstance(given, list | tuple | dict):
        return list(map(source, given))
    return [] if given is None else [source(given)]
