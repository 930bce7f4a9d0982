"""A finding, and the phrases that findings share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from analyzer.words import in_words
from reports.numbers import format_columns


class Finding(NamedTuple):
    headline: str
    text: str
    exhibit: str
    commands: Sequence[str]
    cure: str = ""
    weight: float = 0  # The heaviest come first. Those of 1 or more go into the summary.


def at_counts(counts: Iterable[Any]) -> str:
    """`at 2 to 5 players`, or `at 2 and 4 players`."""
    listed = sorted(set(counts))
    is_run = len(listed) > 2 and listed[-1] - listed[0] == len(listed) - 1
    return f"at {f'{listed[0]} to {listed[-1]}' if is_run else in_words(listed)} players"


def by_count(rows: pd.DataFrame, name: str = "value", unit: str = "rate") -> str:
    """`12.0% ±0.2 at 2 players, 13.1% ±0.2 at 3`. A difference has its unit once."""
    signed, parts = name == "difference", list[str]()
    for row in rows.to_dict("records"):
        words = "" if parts or unit == "count" or (unit == "rate" and not signed) else f" {unit}"
        text = format_columns(row, name, unit, signed) + words.replace("rate", "percentage points")
        parts.append(f"{text} at {row['players']}{'' if parts else ' players'}")
    return in_words(parts)


def span(values: "pd.Series[float]", form: str = ".0%") -> str:
    """The least and the most, in round figures, for a headline."""
    least, most = (f"{value:{form}}" for value in (values.min(), values.max()))
    return f"about {most}" if least == most else f"{least} to {most}"
