"""Terminal tables for tournaments, tuning and advice."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from rich.console import RenderableType

from reports.number_format import format_columns, widest_reach
from reports.terminal import text_table

_MATRICES = {
    "win_share": "Win share (%) of one of the row among players of the column",
    "tie": "Tied games (%)",
    "unfinished": "Unfinished games (%)",
}


def matrix_tables(pairs: pd.DataFrame, order: list[str]) -> Iterator[RenderableType]:
    """Columns are numbered, so that ten strategies fit in 80 characters."""
    headers = ["", *(str(number) for number in range(1, len(order) + 1))]
    if "score" in pairs:
        cells = pairs.assign(cell=[format_columns(row, "score") for _, row in pairs.iterrows()])
        matrix = cells.pivot(index="strategy", columns="opponent", values="cell").loc[order, order]
        rows = [
            [f"{number} {strategy}", *values]
            for number, (strategy, values) in enumerate(matrix.fillna("-").iterrows(), 1)
        ]
        yield text_table("Score of one of the row among players of the column", headers, rows)
    for name, title in _MATRICES.items():
        if name == "unfinished" and not pairs[name].any():
            yield "No game was unfinished."
            continue
        matrix = pairs.pivot(index="strategy", columns="opponent", values=name).loc[order, order]
        rows = [
            [f"{number} {strategy}", *("-" if pd.isna(v) else f"{100 * v:.1f}" for v in values)]
            for number, (strategy, values) in enumerate(matrix.iterrows(), 1)
        ]
        fair = f"Fair share {100 / pairs['players'].iloc[0]:.3g}%. " if name == "win_share" else ""
        yield text_table(title, headers, rows, f"{fair}Each is within {widest_reach(pairs, name)}.")


def rating_table(ratings: pd.DataFrame, equilibrium: pd.DataFrame | None) -> RenderableType:
    headers = ["strategy", "rating"]
    rows = [
        [row["strategy"], format_columns(row, "rating", signed=True)]
        for _, row in ratings.iterrows()
    ]
    if equilibrium is not None:
        headers.append("part of the equilibrium mix")
        parts = equilibrium.set_index("strategy")
        rows = [[*row, format_columns(parts.loc[row[0]], "part", "rate")] for row in rows]
    return text_table("Ratings", headers, rows, "Elo scale: 400 more means ten times the odds.")


def weight_table(weights: pd.DataFrame) -> RenderableType:
    rows = [
        [row["weight"], f"{row['start']:g}", f"{row['tuned']:g}"] for _, row in weights.iterrows()
    ]
    return text_table("Weights", ["weight", "start", "tuned"], rows)


def gain_table(gains: pd.DataFrame) -> RenderableType:
    rows = [
        [f"{row['variant']}, {row['players']} players, against {row['opponent']}", *_change(row)]
        for _, row in gains.iterrows()
    ]
    headers = ["table", "start", "tuned", "gain"]
    return text_table("Win share on fresh deals", headers, rows, _ties_and_unfinished(gains))


def habit_tables(habits: pd.DataFrame) -> Iterator[RenderableType]:
    for topic, cases in habits.groupby("topic", sort=False):
        rows = [
            [row["case"], format_columns(row, "rate", "rate"), f"{row['games']:,}"]
            for _, row in cases.iterrows()
        ]
        yield text_table(str(topic), ["", "rate", "from games"], rows)


def choice_table(choices: pd.DataFrame) -> RenderableType:
    rows = [[row["without"], *_change(row)] for _, row in choices.iterrows()]
    headers = ["if it", "win share", "becomes", "difference"]
    return text_table("What a choice is worth", headers, rows, _ties_and_unfinished(choices))


def _change(row: Any) -> list[str]:
    shares = [format_columns(row, name, "rate") for name in ("baseline", "value")]
    return [*shares, format_columns(row, "difference", "rate", signed=True)]


def _ties_and_unfinished(table: pd.DataFrame) -> str:
    tied, unfinished = (
        f"{table[name].min():.1%} to {table[name].max():.1%}" for name in ("tie", "unfinished")
    )
    return f"Tied {tied}. Unfinished {unfinished}. Differences are in percentage points."
