"""Outcomes reduced to whole numbers, so that the order in which games are added cannot matter."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from analyzer.measures import measures, of_seat
from analyzer.setups import Setup

Outcomes = NDArray[np.int64]


@dataclass
class Tally:
    """Totals over games, by the measure's name. `products` pairs each game with the baseline's."""

    games: int = 0
    sums: Counter[str] = field(default_factory=Counter)
    squares: Counter[str] = field(default_factory=Counter)
    products: Counter[str] = field(default_factory=Counter)
    habits: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    histograms: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.sums.update(other.sums)
        self.squares.update(other.squares)
        self.products.update(other.products)
        for name, totals in other.habits.items():
            self.habits[name].update(totals)
        for name, counts in other.histograms.items():
            self.histograms[name].update(counts)


def count_up(setup: Setup, outcomes: Outcomes, baseline: tuple[Setup, Outcomes] | None) -> Tally:
    tally, measured = Tally(outcomes.shape[1]), measures(setup)
    sums = outcomes.sum(axis=1).tolist()
    squares = np.einsum("rg,rg->r", outcomes, outcomes).tolist()
    for name, measure in measured.items():
        tally.sums[name], tally.squares[name] = sums[measure.row], squares[measure.row]
    if baseline:
        for name, paired in measures(baseline[0]).items():
            if name in measured:
                values = outcomes[measured[name].row]
                tally.products[name] = int(np.einsum("g,g->", values, baseline[1][paired.row]))

    first_score = measured[of_seat("score", 0)]
    scores = outcomes[first_score.row : first_score.row + setup.players]
    tally.histograms["score"] = _histogram(scores.ravel(), first_score.low)
    tally.histograms["length"] = _histogram(outcomes[measured["length"].row], 0)
    return tally


def _histogram(values: Outcomes, lowest: int) -> Counter[int]:
    counts = np.bincount(values - lowest)
    seen = np.flatnonzero(counts)
    return Counter(dict(zip((seen + lowest).tolist(), counts[seen].tolist(), strict=True)))
