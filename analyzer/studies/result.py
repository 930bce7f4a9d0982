"""What every study returns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType


@dataclass(frozen=True)
class Result:
    """Its displays are made on request, because each needs libraries that are slow to import."""

    command: str
    heading: str
    document: dict[str, Any]
    findings: list[str]
    notes: list[str]
    tables: Mapping[str, pd.DataFrame]
    show: Callable[["Result"], Iterable["RenderableType"]]
    draw: Callable[["Result"], Iterable[tuple[str, "Figure"]]]
    files: Mapping[str, str] = field(default_factory=dict)  # any others, as text

    @property
    def caption(self) -> str:
        """What a chart must say to stand on its own."""
        return " ".join([f"{self.heading}.", *self.notes])


def in_words(items: Iterable[object], joint: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
