"""The terminal's tables of wins, metrics and differences."""

from collections.abc import Sequence

import pandas as pd
from rich.console import RenderableType

from reports.number_format import format_columns, metric_label
from reports.terminal import text_table


def win_table(frame: pd.DataFrame, by: str, score_unit: str) -> RenderableType:
    first = frame.iloc[0]
    rows = [
        [str(row[by]), format_columns(row, "win_share", "rate")]
        + ([format_columns(row, "score")] if "score" in frame else [])
        for _, row in frame.iterrows()
    ]
    footer = (
        f"Fair share {100 / first['players']:.3g}%. Tied {format_columns(first, 'tie', 'rate')}. "
        f"Unfinished {format_columns(first, 'unfinished', 'rate')}."
    )
    headers = [by, "win share", f"score ({score_unit})"][: len(rows[0])]
    return text_table(f"By {by}", headers, rows, footer)


def metric_table(frame: pd.DataFrame) -> RenderableType:
    rows = [
        (metric_label(row["metric"], row["unit"]), format_columns(row, "value", row["unit"]))
        for _, row in frame.iterrows()
    ]
    return text_table("Per game", ["metric", "mean"], rows)


def difference_table(frame: pd.DataFrame, baseline: str) -> RenderableType:
    """The rows of one variant."""
    variant = frame["variant"].iloc[0]
    rows: list[Sequence[str] | None] = []
    for players, part in frame.groupby("players"):
        rows += [None, [f"{players} PLAYERS"]]
        for _, row in part.iterrows():
            unit = row["unit"]
            is_seat = pd.notna(row["seat"])
            rows.append(
                (
                    f"seat {row['seat']} wins" if is_seat else metric_label(row["metric"], unit),
                    format_columns(row, "baseline", unit),
                    format_columns(row, "value", unit),
                    format_columns(row, "difference", unit, signed=True)
                    + (" *" if row["clear"] else ""),
                )
            )
    footer = "* Clear, allowing for the number of comparisons. Rates differ in percentage points."
    headers = ["metric", baseline, variant, "difference"]
    return text_table(f"{variant} against {baseline}", headers, rows[1:], footer)
