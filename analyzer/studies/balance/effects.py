"""What each variant changes, and the verdicts on the designer's claims.

Every change is judged once, by one interval, which allows for the number of comparisons. A change
among masters is then checked against other players, other readings and other decks.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from analyzer.common.numbers import MOST_GAMES
from analyzer.model.metrics import Metric
from analyzer.model.strategy import MASTER
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample, Unsettled
from analyzer.stats.metrics import SEAT_GAP, SKILL_EDGE
from analyzer.studies.balance.plan import Batch, Plan
from analyzer.studies.balance.tables import Played, table_metrics
from analyzer.studies.tidy_tables import TidyRow, change_row, tidy

LARGE, SMALL, UNKNOWN = "large", "small", "unknown"
MOST_DECKS = 0.75  # A change that goes the same way on fewer of them depends on the deck.
_COUNT_MARGIN = 0.05  # of a figure that is no rate, such as the length


class Judged(NamedTuple):
    """What one interval says of a change."""

    change: float
    direction: int  # 0 unless the interval leaves out 0
    size: str  # against the margin


class Check(NamedTuple):
    """The same change at another table: of another `level`, `reading` or `deck`."""

    purpose: str
    label: str
    found: Judged


def judge(adjusted: Estimate, margin: float) -> Judged:
    """Judge a change. It is large or small only if its whole interval is."""
    below, above = adjusted.side_of(-margin), adjusted.side_of(margin)
    size = LARGE if below < 0 or above > 0 else SMALL if below > 0 > above else UNKNOWN
    return Judged(adjusted.mean, adjusted.side_of(0), size)


def weigh(main: Judged, checks: Sequence[Check], margin: float) -> TidyRow:
    """Count the decks that agree with a change, and find any `doubt` that the checks cast on it."""
    decks = [each.found.change for each in checks if each.purpose == "deck"]
    alike = sum(change * main.change > 0 for change in decks)
    against = [
        (each.purpose, each.label)
        for each in checks
        if each.purpose != "deck" and each.found[1:] == (-main.direction, LARGE)
    ]
    if alike < MOST_DECKS * len(decks):
        against.insert(0, ("deck", "decks"))
    if not main.direction or main.size == SMALL:  # There is no change for anything to undo.
        against = []
    return {
        "doubt": against[0][0] if against else "",
        "depends_on": "; ".join(label for _, label in against),
        "decks": len(decks),
        "holds_on_decks": alike,
        "small_on_decks": sum(abs(change) < margin for change in decks),
    }


def verdict_on(found: Judged, hoped: int, doubt: str = "") -> str:
    """Give the verdict on a claim that a change has the sign `hoped`."""
    if doubt:
        return "depends"
    if found.size == LARGE:
        return "supported" if found.direction == hoped else "contradicted"
    return "no_effect" if found.size == SMALL else "undecided"


def games_needed(adjusted: Estimate, by_luck: Estimate, margin: float, games: int) -> int | None:
    """The games that would settle a change if it stayed as it is, or None if no number would."""
    if by_luck.low is None or by_luck.high is None or adjusted.low is None:
        return None
    luck = (by_luck.high - by_luck.low) / 2
    room = abs(abs(adjusted.mean) - margin) - (by_luck.low - adjusted.low)
    if room <= 0:  # The error of learning alone reaches the margin.
        return None
    # With room to spare, since the bare number would settle it only half of the time.
    needed = games * max((1.5 * luck / room) ** 2, 2)
    unit = 10 ** max(math.floor(math.log10(needed)) - 1, 0)
    return math.ceil(needed / unit) * unit if needed < MOST_GAMES else None


class _Change(NamedTuple):
    """One metric at one table, under the rules as given and under a variant."""

    batch: Batch
    variant: str
    metric: Metric
    baseline: Sample
    sample: Sample

    @property
    def is_main(self) -> bool:
        return (self.batch.purpose, self.batch.label) == ("level", MASTER)

    @property
    def key(self) -> tuple[str, int, Metric]:
        return self.variant, self.batch.players, self.metric


def _changes(plan: Plan, played: Played) -> Iterator[_Change]:
    for batch, (baseline, *samples) in played:
        for variant, sample in zip(plan.variants, samples, strict=False):
            for metric in [SKILL_EDGE] if batch.is_mixed else table_metrics(baseline):
                is_idle = metric == SEAT_GAP and plan.game.terms.has_alike_seats
                is_shared = batch.is_mixed or metric in table_metrics(sample)
                if plan.game.has(metric) and is_shared and not is_idle:
                    yield _Change(batch, variant, metric, baseline, sample)


class Effects:
    """The tables of what one game's variants change."""

    def __init__(self, plan: Plan, played: Played) -> None:
        self._plan, self._changes = plan, list(_changes(plan, played))
        self._claims = {each.metric: each for each in plan.game.claimed}
        self._families = Counter(map(self._family, self._changes))
        self._adjusted = [
            each.sample.minus(each.baseline, each.metric, self._error_rate(each))
            for each in self._changes
        ]
        self._checks = defaultdict[object, list[Check]](list)
        for each, adjusted in zip(self._changes, self._adjusted, strict=True):
            if not each.is_main:
                found = judge(adjusted, self._margin(each))
                self._checks[each.key].append(Check(each.batch.purpose, each.batch.label, found))

    def tables(self) -> dict[str, pd.DataFrame]:
        """Make `effects`, and for a game with claims `claims` and `checks`."""
        pairs = list(zip(self._changes, self._adjusted, strict=True))
        levels = (pair for pair in pairs if pair[0].batch.purpose == "level")
        claimed = [pair for pair in pairs if pair[0].metric in self._claims]
        claimed.sort(key=lambda pair: ([*self._claims].index(pair[0].metric), *pair[0].key[:2]))
        claims = tidy(self._claim(*pair) for pair in claimed if pair[0].is_main)
        return {
            "effects": tidy(self._effect(*pair) for pair in levels),
            "claims": claims.astype({"games_needed": "Int64"}) if len(claims) else claims,
            "checks": tidy(self._check(*pair) for pair in claimed),
        }

    def _family(self, change: _Change) -> object:
        """The comparisons that share one 5% chance of error."""
        if change.is_main and change.metric in self._claims:
            return "claims"
        return change.batch.label, change.batch.players

    def _error_rate(self, change: _Change) -> float:
        return ERROR_RATE / self._families[self._family(change)]

    def _margin(self, change: _Change) -> float:
        if self._plan.game.unit_of(change.metric) == "rate":
            return self._plan.margin
        return _COUNT_MARGIN * abs(change.baseline.by_luck.estimate(change.metric).mean)

    def _effect(self, change: _Change, adjusted: Estimate) -> TidyRow:
        batch, variant, metric, baseline, sample = change
        found = judge(adjusted, margin := self._margin(change))
        return (
            {"variant": variant, "players": batch.players, "strategy": batch.label}
            | {"metric": metric, "unit": self._plan.game.unit_of(metric)}
            | change_row(baseline, sample, metric)
            | {"adjusted_difference": adjusted, "clear": found.direction != 0, "size": found.size}
            | weigh(found, self._checks[change.key] if change.is_main else (), margin)
            | {"settled": not isinstance(adjusted, Unsettled)}
        )

    def _named(self, change: _Change, adjusted: Estimate) -> TidyRow:
        return {
            "claim": self._claims[change.metric].name,
            "variant": change.variant,
            "players": change.batch.players,
            "games": change.batch.games,
            "difference": change.sample.minus(change.baseline, change.metric),
            "adjusted_difference": adjusted,
        }

    def _check(self, change: _Change, adjusted: Estimate) -> TidyRow:
        batch, hoped = change.batch, self._claims[change.metric].hoped
        kind = "main" if change.is_main else "skill" if batch.purpose == "level" else batch.purpose
        verdict = verdict_on(judge(adjusted, self._plan.margin), hoped)
        checked = {"kind": kind, "check": batch.label, "verdict": verdict}
        return self._named(change, adjusted) | checked

    def _claim(self, change: _Change, adjusted: Estimate) -> TidyRow:
        margin, checks = self._plan.margin, self._checks[change.key]
        found, hoped = judge(adjusted, margin), self._claims[change.metric].hoped
        weighed = weigh(found, checks, margin)
        levels = [found.change, *(each.found.change for each in checks if each.purpose == "level")]
        by_luck = change.sample.by_luck.minus(
            change.baseline.by_luck, change.metric, self._error_rate(change)
        )
        needed = games_needed(adjusted, by_luck, margin, change.batch.games)
        return (
            self._named(change, adjusted)
            | {"verdict": verdict_on(found, hoped, weighed["doubt"]), "direction": found.direction}
            | {"strategy": MASTER, "main_verdict": verdict_on(found, hoped)}
            | {"games_needed": needed if found.size == UNKNOWN else None}
            | weighed
            | {"settled": not isinstance(adjusted, Unsettled)}
            | {"least_by_player": min(levels), "most_by_player": max(levels)}
        )
