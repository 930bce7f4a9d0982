"""Outcomes reduced to whole numbers, so that the order in which games are added cannot matter."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from analyzer.model.figures import Figure
from analyzer.model.game import Game
from analyzer.model.metrics import Metric, Outcomes
from analyzer.model.setup import Setup
from analyzer.stats.metrics import GROW_WITH_LENGTH, metric_specs
from kernels.core.records import ROWS, Row
from kernels.core.totals import count_values, row_totals

# The products that pair a figure with the baseline's: 0 is what was taken, and 1 the chances.
CROSSED = {
    "taken_by_taken": (0, 0),
    "taken_by_chances": (0, 1),
    "chances_by_taken": (1, 0),
    "chances_by_chances": (1, 1),
}


class Extra(StrEnum):
    """What is tallied besides the sums of the metrics. The values are part of stored keys."""

    NOTHING = "nothing"
    HISTOGRAMS = "histograms"
    DETAILS = "details"  # and the histograms
    MOVES = "moves"  # and opening hands, and the details
    PLAYER_RATES = "habits"  # of the baseline's first strategy
    CELL_RATES = "places"  # of the baseline's board
    CARD_RATES = "cards"  # of the baseline's cards

    @classmethod
    def detailed(cls, game: Game) -> "Extra":
        """All that --details asks of this game."""
        return cls.MOVES if game.kernel.cell else cls.DETAILS

    @property
    def has_details(self) -> bool:
        return self in (Extra.DETAILS, Extra.MOVES)

    @property
    def has_moves(self) -> bool:
        return self in (Extra.MOVES, Extra.PLAYER_RATES)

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
    figures: defaultdict[Metric, Counter[str]] = field(default_factory=_counters)
    # The least and the most in one game, of each metric that has no range of its own.
    extremes: dict[Metric, tuple[int, int]] = field(default_factory=dict)
    # By a match's length and a strategy's name.
    matches: defaultdict[tuple[int, str], Counter[str]] = field(default_factory=_counters)
    histograms: defaultdict[str, Counter[int]] = field(default_factory=_counters)
    # Where several masters take turns, the same totals over each one's own games.
    by_master: dict[int, "Tally"] = field(default_factory=dict)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        for part in ("sums", "squares", "products"):
            getattr(self, part).update(getattr(other, part))
        for part in ("figures", "matches", "histograms"):
            for key, counts in getattr(other, part).items():
                getattr(self, part)[key].update(counts)
        for metric, ends in other.extremes.items():
            both = *ends, *self.extremes.get(metric, ())
            self.extremes[metric] = min(both), max(both)
        for master, tally in other.by_master.items():
            self.by_master.setdefault(master, Tally()).add(tally)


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
        if setup.limits.is_open_ended and metric in GROW_WITH_LENGTH:
            tally.extremes[metric] = 0, int(outcomes[rows[metric]].max())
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


def add_figures(
    tally: Tally, game: Game, figures: Mapping[Metric, Figure], baseline: Mapping[Metric, Figure]
) -> None:
    """Put the totals of some figures in a new tally, each paired with the baseline's."""
    if not figures:
        return
    rows = _rows_of(figures)
    theirs = _rows_of(baseline) if baseline else rows
    places = {metric: 2 * at for at, metric in enumerate(baseline)}
    own, paired = [], []
    for at, metric in enumerate(figures):
        own += [(2 * at, 2 * at + 1), (2 * at + 1, 2 * at)]
        if metric in places:
            paired += [(2 * at + ours, places[metric] + other) for ours, other in CROSSED.values()]
    sums = iter(row_totals(rows, rows, own))
    crossed = iter(row_totals(rows, theirs, paired) if paired else ())
    games = np.count_nonzero(rows[1::2], axis=1).tolist()
    for (metric, figure), with_a_chance in zip(figures.items(), games, strict=True):
        totals = tally.figures[metric]
        totals["games"] = with_a_chance
        totals["taken"], totals["taken_squares"], totals["products"] = next(sums)
        totals["chances"], totals["chance_squares"], _ = next(sums)
        for key in CROSSED if metric in places else ():
            _, _, totals[key] = next(crossed)
        if game.unit_of(metric) == "count":
            tally.extremes[metric] = int(figure.taken.min()), int(figure.taken.max())


def _rows_of(figures: Mapping[Metric, Figure]) -> Outcomes:
    return np.array([row for each in figures.values() for row in (each.taken, each.chances)])


def count_histograms(setup: Setup, outcomes: Outcomes) -> dict[str, Counter[int]]:
    scores = outcomes[Row.SEAT_SCORE : Row.SEAT_SCORE + setup.players]
    values = {"score": scores, "length": outcomes[Row.LENGTH]}
    return {name: Counter(count_values(each)) for name, each in values.items()}
