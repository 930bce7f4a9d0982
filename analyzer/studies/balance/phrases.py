"""The pieces that the report's sentences take as values."""

from typing import Any

import pandas as pd

from analyzer.stats.estimates import Estimate
from analyzer.wording import counts
from reports.language import tr, translated
from reports.number_format import format_columns


def units(noun: str) -> str:
    return translated(f"{noun}s")


def among(one: str, others: str) -> str:
    return tr("{one} among {others}", one=translated(one), others=translated(others))


def over_counts(rows: pd.DataFrame, name: str = "value", form: str = ".0%") -> str:
    """Give the least and the most in round figures, each with its player count."""
    ordered = rows.sort_values(name, key=abs)
    (least, some), (most, others) = (
        (f"{row[name]:{form}}", int(row["players"])) for row in (ordered.iloc[0], ordered.iloc[-1])
    )
    if least == most:
        return tr("about {value} at {counts}", value=most, counts=counts(rows["players"]))
    return tr(
        "from {least} at {some} players to {most} at {others}",
        least=least,
        some=some,
        most=most,
        others=others,
    )


def by_count(rows: pd.DataFrame, name: str = "value") -> dict[str, str]:
    return {
        counts([row["players"]]): format_columns(
            row, name, row.get("unit", "rate"), name == "difference"
        )
        for row in rows.to_dict("records")
    }


def estimate_in(row: Any, name: str = "value") -> Estimate:
    return Estimate(*(row[name + end] for end in ("", "_low", "_high")))
