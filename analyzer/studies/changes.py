"""A table of differences, put into words."""

from collections.abc import Iterator

import pandas as pd

from analyzer.common.text import in_words
from reports.number_format import format_columns

# A rate that moves by less than a point is called slight, however sure we are of it.
_SLIGHT = 0.01

# The name of each metric, and the words for a rise and for a fall. The most telling come first.
WORDS = {
    "comeback": ("comebacks", "more comebacks", "fewer comebacks"),
    "skill_edge": (
        "the expert's edge",
        "a bigger edge for an expert",
        "a smaller edge for an expert",
    ),
    "unfinished": ("unfinished games", "more unfinished games", "fewer unfinished games"),
    "length": ("length", "longer games", "shorter games"),
    "minutes": ("playing time", "more playing time", "less playing time"),
    "tie": ("ties", "more ties", "fewer ties"),
    "lead_changes": ("lead changes", "more lead changes", "fewer lead changes"),
    "decisions": ("decisions", "more decisions", "fewer decisions"),
    "late_comeback": ("late comebacks", "more late comebacks", "fewer late comebacks"),
    "deficit": ("deficits overcome", "bigger deficits overcome", "smaller deficits overcome"),
    "empty_handed": (
        "players who take nothing",
        "more players who take nothing",
        "fewer players who take nothing",
    ),
    "one_step_decides": ("wins by one step", "more wins by one step", "fewer wins by one step"),
    "bonus_decides": ("wins by the bonus", "more wins by the bonus", "fewer wins by the bonus"),
    "win_share": ("any seat's win share", "more wins for seat {}", "fewer wins for seat {}"),
    "score": ("any seat's score", "a higher score for seat {}", "a lower score for seat {}"),
}


def is_same_game(differences: pd.DataFrame) -> bool:
    """Only rules that resolve to the same game have intervals of no width."""
    return bool((differences[["difference_low", "difference_high"]] == 0).all(axis=None))


def describe_changes(differences: pd.DataFrame, baseline: str) -> Iterator[str]:
    for variant, rows in differences.groupby("variant", sort=False):
        if is_same_game(rows):
            yield f"{variant} is the same game as {baseline}."
            continue
        clear = rows[rows["clear"]]
        for metric in WORDS:
            for change in _changes_in(clear[clear["metric"] == metric], metric):
                yield f"{variant} gives {change}."
        unmoved = set(rows["metric"]) - set(clear["metric"])
        unclear = [words[0] for metric, words in WORDS.items() if metric in unmoved]
        if clear.empty:
            yield f"{variant} makes no clear change. The intervals show how big one could still be."
        elif unclear:
            yield f"{variant} makes no clear change to {in_words(unclear, 'or')}."


def _changes_in(rows: pd.DataFrame, metric: str) -> Iterator[str]:
    keys = [rows["seat"].fillna(-1), rows["difference"] < 0]
    for _, alike in rows.groupby(keys):
        first = alike.iloc[0]
        change = WORDS[metric][2 if first["difference"] < 0 else 1].format(first["seat"])
        if first["unit"] == "rate" and (alike["difference"].abs() < _SLIGHT).all():
            change = f"a slightly {change[2:]}" if change.startswith("a ") else f"slightly {change}"
        unit = {"rate": " percentage points", "count": ""}.get(first["unit"], f" {first['unit']}")
        (size, players), *others = [
            (format_columns(row, "difference", row["unit"], signed=True), row["players"])
            for _, row in alike.iterrows()
        ]
        rest = "".join(f", {size} at {players}" for size, players in others)
        yield f"{change}: {size}{unit} at {players} players{rest}"
