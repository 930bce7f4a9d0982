"""All that was measured at one table: the result of `simulate`, or a cell of another study."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from analyzer.model.metrics import Metric
from analyzer.model.options import Options
from analyzer.stats.estimates import Estimate, Sample
from analyzer.stats.matches import TIED, match_share
from analyzer.stats.metrics import LEADER_WINS, PERCENTILES, of_seat, wins_of
from analyzer.studies.tidy_tables import metric_estimates


@dataclass(frozen=True)
class SeatSummary:
    seat: int
    win_share: Estimate
    score: Estimate | None = None


@dataclass(frozen=True)
class StrategySummary:
    strategy: str
    win_share: Estimate
    score: Estimate | None = None


@dataclass(frozen=True)
class MatchSummary:
    games: int
    by: str
    matches: int
    tie: Estimate
    strategies: list[StrategySummary]
    by_length: pd.DataFrame | None = None


@dataclass(frozen=True, kw_only=True)
class TableSummary:
    variant: str | None = None  # in a comparison
    game: str
    terms: dict[str, str]
    players: int
    games: int
    seed: int
    rules: Options
    lineup: list[str]
    fixed_seats: bool
    seats: list[SeatSummary]
    strategies: list[StrategySummary]
    metrics: dict[Metric, Estimate]
    handicaps: dict[str, Mapping[str, int]] | None = None
    leader_wins: list[Estimate] | None = None
    length_percentiles: dict[int, Estimate] | None = None
    match: MatchSummary | None = None
    pace: float | None = None  # where one was given
    values: dict[str, Any] | None = None  # in a sweep


def summarise(sample: Sample, seed: int, **labels: Any) -> TableSummary:
    setup, of = sample.setup, sample.estimate

    def score(metric: Metric) -> Estimate | None:
        return of(metric) if setup.game.has(metric) else None

    if sample.has_details:
        if setup.game.has("leader_wins"):
            labels["leader_wins"] = list(map(of, LEADER_WINS))
        labels["length_percentiles"] = {
            n: sample.length_percentile(n) for n in PERCENTILES.values()
        }
    return TableSummary(
        game=setup.game.name,
        terms=setup.game.terms.stored(),
        players=setup.players,
        games=sample.tally.games,
        seed=seed,
        rules=setup.options,
        lineup=[strategy.name for strategy in setup.lineup],
        fixed_seats=setup.fixed_seats,
        seats=[
            SeatSummary(seat, of(of_seat("win_share", seat)), score(of_seat("score", seat)))
            for seat in range(setup.players)
        ],
        strategies=[
            StrategySummary(each.name, of(wins_of(each)), score(Metric("score", each.name)))
            for each in setup.strategies
        ],
        metrics=metric_estimates(sample),
        handicaps={each.name: each.handicap for each in setup.strategies if each.handicap} or None,
        match=_match(sample, *setup.match) if setup.match else None,
        pace=setup.pace,
        **labels,
    )


def _match(sample: Sample, games: int, by: str) -> MatchSummary:
    names = [strategy.name for strategy in sample.setup.strategies]
    shares = [StrategySummary(name, match_share(sample, games, name)) for name in names]
    matches = sample.tally.matches[games, TIED]["matches"]
    return MatchSummary(games, by, matches, match_share(sample, games, TIED), shares)
