"""Outcomes reduced to whole numbers, so that the order in which games are added cannot matter."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from analyzer.model.metrics import Metric
from analyzer.model.metrics import Outcomes as Outcomes
from analyzer.model.setup import Setup
from analyzer.stats.metrics import metric_specs
from kernels.core.records import ROWS, Row
from kernels.core.totals import count_values, row_totals


class Extra(StrEnum):
    """What is tallied besides the sums of the metrics. The values are part of stored keys."""

    NOTHING = "nothing"
    HISTOGRAMS = "histograms"
    DETAILS = "details"  # and the histograms
    PLAYER_RATES = "habits"  # of the baseline's first strategy
    CELL_RATES = "places"  # of the baseline's board
    CARD_RATES = "cards"  # of the baseline's cards

    @property
    def needs_events(self) -> bool:
        return self in (Extra.PLAYER_RATES, Extra.CELL_RATES, Extra.CARD_RATES)


def _counters() -> defaultdict[Any, Counter[Any]]:
    return defaultdict(Counter)


@dataclass
class Tally:
    """Totals over games. `products` pairs each game with the baseline's."""

    games: int = 0
    sums: Counter[Metric] = field(default_factory=Counter)
    squares: Counter[Metric] = field(default_factory=Counter)
    products: Counter[Metric] = field(default_factory=Counter)
    # By topic and case, and by a match's length and a strategy's name.
    event_rates: defaultdict[tuple[str, ...], Counter[str]] = field(default_factory=_counters)
    matches: defaultdict[tuple[int, str], Counter[str]] = field(default_factory=_counters)
    histograms: defaultdict[str, Counter[int]] = field(default_factory=_counters)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        for part in ("sums", "squares", "products"):
            getattr(self, part).update(getattr(other, part))
        for part in ("event_rates", "matches", "histograms"):
            for key, counts in getattr(other, part).items():
                getattr(self, part)[key].update(counts)

    def followed_by(self, later: "Tally") -> "Tally":
        """The metrics of both sets of games, where the later ones have fewer."""
        both = Tally(self.games + later.games)
        for part in ("sums", "squares", "products"):
            for metric, total in getattr(later, part).items():
                getattr(both, part)[metric] = getattr(self, part)[metric] + total
        return both


def count_up(setup: Setup, outcomes: Outcomes, baseline: tuple[Setup, Outcomes] | None) -> Tally:
    """Tally some games, and pair them with any baseline's on the same deals."""
    tally = Tally(outcomes.shape[1])
    rows, outcomes = _with_a_row_each(setup, outcomes)
    their_rows, theirs = _with_a_row_each(*baseline) if baseline else ({}, outcomes)
    # A strategy may have another row under the baseline's line-up. With none, any row will do.
    totals = row_totals(
        outcomes, theirs, [(row, their_rows.get(each, 0)) for each, row in rows.items()]
    )
    for metric, (whole, squares, products) in zip(rows, totals, strict=True):
        tally.sums[metric], tally.squares[metric] = whole, squares
        if metric in their_rows:
            tally.products[metric] = products
    return tally


def _with_a_row_each(setup: Setup, outcomes: Outcomes) -> tuple[dict[Metric, int], Outcomes]:
    """Each metric's row, and the outcomes with new rows for those that are worked out."""
    rows, added = {}, list[Outcomes]()
    for metric, spec in metric_specs(setup).items():
        if callable(spec.row):
            rows[metric] = len(outcomes) + len(added)
            added.append(spec.values(outcomes[:ROWS]))
        elif spec.row < len(outcomes):
            rows[metric] = spec.row
    return rows, np.vstack([outcomes, *added]) if added else outcomes


def count_histograms(setup: Setup, outcomes: Outcomes) -> dict[str, Counter[int]]:
    scores = outcomes[Row.SEAT_SCORE : Row.SEAT_SCORE + setup.players]
    values = {"score": scores, "length": outcomes[Row.LENGTH]}
    return {name: Counter(count_values(each)) for name, each in values.items()}
