"""A finding, and the phrases that findings share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from analyzer.words import in_words
from reports.numbers import format_columns

# A label, and its figure at each player count.
Figures = Mapping[str, Mapping[str, str]]


class Finding(NamedTuple):
    headline: str
    text: str
    figures: Figures
    exhibit: str
    commands: Sequence[str]
    cure: str = ""
    weight: float = 0  # The heaviest come first. Those of 1 or more may go into the summary.

    def document(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if key != "weight"} | {
            "commands": list(self.commands)
        }

    def as_text(self) -> str:
        lines = [
            f"{label}: {', '.join(f'{text} at {count}' for count, text in cells.items())}."
            for label, cells in self.figures.items()
        ]
        return " ".join(filter(None, [self.headline, self.text, *lines]))


def at_counts(counts: Iterable[Any]) -> str:
    """`at 2 to 5 players`, or `at 2 and 4 players`."""
    listed = sorted(set(counts))
    is_run = len(listed) > 2 and listed[-1] - listed[0] == len(listed) - 1
    return f"at {f'{listed[0]} to {listed[-1]}' if is_run else in_words(listed)} players"


def by_count(rows: pd.DataFrame, name: str = "value") -> dict[str, str]:
    return {
        f"{row['players']} players": format_columns(
            row, name, row.get("unit", "rate"), name == "difference"
        )
        for row in rows.to_dict("records")
    }


def span(values: "pd.Series[float]", form: str = ".0%") -> str:
    """The least and the most, in round figures, for a headline."""
    least, most = (f"{value:{form}}" for value in (values.min(), values.max()))
    return f"about {most}" if least == most else f"{least} to {most}"
