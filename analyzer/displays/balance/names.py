"""What the report calls its figures, players, seats and cards, and how it writes their values."""

from typing import Any

import pandas as pd

from analyzer.displays.wording import at_counts, counts, estimate_in, players_of, seat_name, units
from analyzer.studies.balance.findings import Figures
from reports.language import phrase, tr, translated
from reports.number_format import format_rounded

_VERDICTS = {
    "supported": phrase("supported"),
    "contradicted": phrase("contradicted"),
    "no_effect": phrase("too small to matter"),
    "undecided": phrase("undecided"),
    "depends": phrase("depends"),
}
_DIRECTIONS = {1: phrase("rises, size unclear"), -1: phrase("falls, size unclear")}


def verdict_words(row: Any) -> str:
    """Put the verdict in a row of `claims` into words."""
    if row["verdict"] == "undecided" and row.get("direction"):
        return tr(_DIRECTIONS[row["direction"]])
    return tr(_VERDICTS[row["verdict"]])


def metric_title(figures: Figures, name: str) -> str:
    """Title a metric in the game's own words."""
    terms, metric = figures.game.terms, figures.metric(name)
    if name == "score":
        return tr("Mean {unit}", unit=units(terms.score))
    decider = translated(terms.prize if terms.has_bonus else terms.step)
    title = tr(metric.title or metric.noun, unit=units(terms.step), decider=decider)
    return title[0].upper() + title[1:]


def label(figures: Figures, by: str, key: Any) -> str:
    """Name one value of a table's column. A user's own names stay as they are."""
    if by == "card" and "cards" in figures.tables:
        return figures.tables["cards"].set_index("card")["label"][key]
    if by == "variant":
        return tr("as it is") if key == "basic" else variant_name(figures, key)
    if by == "metric":
        return metric_title(figures, key)
    if by == "players":
        return counts([key])
    return seat_name(key) if by == "seat" else translated(key) if by == "strategy" else str(key)


def variant_name(figures: Figures, name: str) -> str:
    """Translate a built-in game's variant."""
    return translated(name) if figures.game.claims or not figures.game.advises_on_variants else name


def told(row: Any, name: str = "value", unit: str = "") -> str:
    """Write the estimate that a row has in three columns, for a sentence."""
    return format_rounded(*estimate_in(row, name), unit or row.get("unit", "rate"))


def by_counts(rows: pd.DataFrame) -> str:
    """List a figure by player count, such as `30% at 2 and 3 players and 45% at 4 players`."""
    alike: dict[str, list[int]] = {}
    for row in rows.sort_values("players").to_dict("records"):
        alike.setdefault(told(row), []).append(row["players"])
    values = (tr("{value} {at}", value=each, at=at_counts(alike[each])) for each in alike)
    return tr(", ").join(values)


def among(value: str, strategy: str) -> str:
    return tr("{value} among {players}", value=value, players=players_of(strategy))


def moved(title: str, before: str, after: str) -> str:
    """Tell a change of one figure, as an item of a list."""
    figure = title[0].lower() + title[1:]
    return tr("{figure} {before}→{after}", figure=figure, before=before, after=after)
