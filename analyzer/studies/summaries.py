"""All that was measured at one table: the result of `simulate`, or a cell of another study."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from analyzer.model.metrics import Metric
from analyzer.model.options import Options
from analyzer.stats.estimates import Estimate, Sample
from analyzer.stats.matches import TIED, match_share
from analyzer.stats.metrics import LEADER_WINS, PERCENTILES
from analyzer.studies import figure_rows
from analyzer.studies.tidy_tables import TidyRow, metric_estimates, seat_rows, strategy_rows


@dataclass(frozen=True)
class MatchSummary:
    games: int
    by: str
    matches: int
    tie: Estimate
    strategies: list[TidyRow]
    by_length: pd.DataFrame | None = None


@dataclass(frozen=True, kw_only=True)
class TableSummary:
    """One table's set-up and estimates, as its JSON has them."""

    variant: str | None = None  # in a comparison
    game: str
    terms: dict[str, Any]
    players: int
    games: int
    seed: int
    rules: Options
    lineup: list[str]
    fixed_seats: bool
    seats: list[TidyRow]
    strategies: list[TidyRow]
    metrics: dict[Metric, Estimate]
    roles: list[TidyRow] | None = None
    teams: list[TidyRow] | None = None
    moves: list[TidyRow] | None = None
    openings: list[TidyRow] | None = None
    handicaps: dict[str, Mapping[str, int]] | None = None
    leader_wins: list[Estimate] | None = None
    length_percentiles: dict[int, Estimate] | None = None
    match: MatchSummary | None = None
    pace: float | None = None  # where one was given
    values: dict[str, Any] | None = None  # in a sweep


def summarise(sample: Sample, seed: int, **labels: Any) -> TableSummary:
    """Estimate all that a sample has. The labels are further fields, which say where it stands."""
    setup = sample.setup
    if sample.has_details:
        labels["length_percentiles"] = {n: sample.estimate(each) for each, n in PERCENTILES.items()}
    if sample.has_details and setup.game.has("leader_wins", setup.players):
        labels["leader_wins"] = list(map(sample.estimate, LEADER_WINS))
    return TableSummary(
        game=setup.game.name,
        terms=setup.game.terms.stored(),
        players=setup.players,
        games=sample.tally.games,
        seed=seed,
        rules=setup.options,
        lineup=[strategy.name for strategy in setup.lineup],
        fixed_seats=setup.fixed_seats,
        seats=seat_rows(sample),
        strategies=strategy_rows(sample),
        metrics=metric_estimates(sample),
        roles=list(figure_rows.role_rows(sample)) or None,
        teams=list(figure_rows.team_rows(sample)) or None,
        moves=list(figure_rows.move_rows(sample)) or None,
        openings=list(figure_rows.opening_rows(sample)) or None,
        handicaps={each.name: each.handicap for each in setup.strategies if each.handicap} or None,
        match=_match(sample, *setup.match) if setup.match else None,
        pace=setup.pace,
        **labels,
    )


def _match(sample: Sample, games: int, by: str) -> MatchSummary:
    names = [strategy.name for strategy in sample.setup.strategies]
    shares = [{"strategy": name, "win_share": match_share(sample, games, name)} for name in names]
    matches = sample.tally.matches[games, TIED]["matches"]
    return MatchSummary(games, by, matches, match_share(sample, games, TIED), shares)
