"""What counts as a flaw. The limits are rules of thumb, and the report states them."""

from typing import Any, NamedTuple

import pandas as pd

from reports.language import phrase, tr


class Limit(NamedTuple):
    bound: float
    side: int  # 1 if more is worse
    flaw: str

    @property
    def words(self) -> str:
        above, below = phrase("above {bound:.0%}"), phrase("below {bound:.0%}")
        return tr(above if self.side > 0 else below, bound=self.bound)

    def target(self, metric: str) -> str:
        return f"{metric}{'<' if self.side > 0 else '>'}{self.bound:g}"

    def excess(self, value: float) -> float:
        """As a share of the bound."""
        return max(self.side * (value - self.bound), 0) / self.bound


LIMITS = {
    "unfinished": Limit(0.05, 1, phrase("unfinished games")),
    "seat_gap": Limit(0.02, 1, phrase("unequal seats")),
    "empty_handed": Limit(0.25, 1, phrase("players who take nothing")),
    "tie": Limit(0.10, 1, phrase("tied games")),
    "skill_edge": Limit(0.05, -1, phrase("little reward for skill")),
}


def excesses(metrics: pd.DataFrame, spread: float = 0) -> pd.DataFrame:
    """For each limit and player count, the least and the most by which it may be passed."""
    rows: list[Any] = metrics[metrics["metric"].isin(list(LIMITS))].to_dict("records")
    ends = [
        sorted(
            map(
                LIMITS[row["metric"]].excess,
                (row["value_low"] - spread, row["value_high"] + spread),
            )
        )
        for row in rows
    ]
    return pd.DataFrame(rows).assign(
        least=[pair[0] for pair in ends], most=[pair[1] for pair in ends]
    )


def clearly_past(excesses: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The rows of the player counts at which this metric is a flaw."""
    return excesses[(excesses["metric"] == metric) & (excesses["least"] > 0)]


def best_counts(metrics: pd.DataFrame, spread: float = 0) -> list[int]:
    """The player counts whose clear flaws, added up, are not clearly worse than another's."""
    found = excesses(metrics, spread)
    found["most"] *= found["least"] > 0
    totals = found.groupby("players")[["least", "most"]].sum()
    return totals.index[totals["least"] <= totals["most"].min()].tolist()
