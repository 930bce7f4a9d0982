"""A finding, and the phrases that findings share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from analyzer.model.setup import Setup
from analyzer.studies.results import NOT_IN_JSON
from reports.language import listing, paragraph, tr

DEPENDS = "The answer depends on how well people play"
# A label, and its figure at each player count.
Figures = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Finding:
    headline: str
    text: str
    figures: Figures
    exhibit: str
    commands: list[str]
    cure: str = ""
    # The heaviest come first.
    weight: float = field(default=0, metadata=NOT_IN_JSON)
    part: str | None = None  # of the page

    def as_text(self) -> str:
        lines = []
        for label, cells in self.figures.items():
            placed = (tr("{value} at {counts}", value=cells[at], counts=at) for at in cells)
            lines.append(tr("{label}: {figures}.", label=label, figures=tr(", ").join(placed)))
        return paragraph(self.headline, self.text, *lines)


def describe_lineup(setup: Setup, with_handicaps: bool = True) -> str:
    names = [strategy.label if with_handicaps else strategy.name for strategy in setup.lineup]
    if len(setup.strategies) == 1:
        return f"all {names[0]}"
    return f"{', '.join(names)} ({'fixed seats' if setup.fixed_seats else 'seats rotated'})"


def counts(players: Iterable[Any]) -> str:
    """`2 to 5 players`, or `2 and 4 players`."""
    listed = sorted(set(players))
    if len(listed) > 2 and listed[-1] - listed[0] == len(listed) - 1:
        return tr("{fewest} to {most} players", fewest=listed[0], most=listed[-1])
    return tr("{count} players", count=listing(listed))


def at_counts(players: Iterable[Any]) -> str:
    return f"at {counts(players)}"
