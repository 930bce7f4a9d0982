"""Outcomes reduced to whole numbers, so that the order in which games are added cannot matter."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.measures import measures, of_seat
from analyzer.setups import Setup

Outcomes = NDArray[np.int64]


def _counters() -> defaultdict[str, Counter[Any]]:
    return defaultdict(Counter)


@dataclass
class Tally:
    """Totals over games, by the measure's name. `products` pairs each game with the baseline's."""

    games: int = 0
    sums: Counter[str] = field(default_factory=Counter)
    squares: Counter[str] = field(default_factory=Counter)
    products: Counter[str] = field(default_factory=Counter)
    habits: defaultdict[str, Counter[str]] = field(default_factory=_counters)
    matches: defaultdict[str, Counter[str]] = field(default_factory=_counters)
    histograms: defaultdict[str, Counter[int]] = field(default_factory=_counters)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        for part in ("sums", "squares", "products"):
            getattr(self, part).update(getattr(other, part))
        for part in ("habits", "matches", "histograms"):
            for name, counts in getattr(other, part).items():
                getattr(self, part)[name].update(counts)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Tally":
        """The reverse of writing `vars(tally)` as JSON, which makes every key a string."""
        histograms: Any = {
            name: {int(value): count for value, count in counts.items()}
            for name, counts in stored["histograms"].items()
        }
        tally = cls()
        tally.add(cls(**stored | {"histograms": histograms}))
        return tally


def count_up(setup: Setup, outcomes: Outcomes, baseline: tuple[Setup, Outcomes] | None) -> Tally:
    tally = Tally(outcomes.shape[1])
    rows = {name: each.row for name, each in measures(setup).items() if each.row < len(outcomes)}
    sums, squares = outcomes.sum(axis=1).tolist(), _products(outcomes, outcomes)
    for name, row in rows.items():
        tally.sums[name], tally.squares[name] = sums[row], squares[row]
    if baseline:
        paired, products = measures(baseline[0]), _products(outcomes, baseline[1])
        for name in rows.keys() & paired.keys():
            ours, theirs = rows[name], paired[name].row
            # A strategy may have another row under the baseline's line-up.
            moved = ours != theirs
            tally.products[name] = (
                int(outcomes[ours] @ baseline[1][theirs]) if moved else products[ours]
            )
    return tally


def count_histograms(setup: Setup, outcomes: Outcomes) -> dict[str, Counter[int]]:
    first_score, length = (measures(setup)[name] for name in (of_seat("score", 0), "length"))
    scores = outcomes[first_score.row : first_score.row + setup.players]
    return {
        "score": _histogram(scores.ravel(), first_score.low),
        "length": _histogram(outcomes[length.row], 0),
    }


def _products(first: Outcomes, second: Outcomes) -> list[int]:
    return np.einsum("rg,rg->r", first, second).tolist()


def _histogram(values: Outcomes, lowest: int) -> Counter[int]:
    counts = np.bincount(values - lowest)
    seen = np.flatnonzero(counts)
    return Counter(dict(zip((seen + lowest).tolist(), counts[seen].tolist(), strict=True)))
