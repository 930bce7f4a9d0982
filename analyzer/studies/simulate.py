"""Play one Setup many times."""

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

from analyzer.engine.scheduler import Engine
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.stats.estimates import ERROR_RATE, Sample
from analyzer.stats.matches import match_lengths, match_share
from analyzer.stats.metrics import of_seat
from analyzer.stats.tallies import Extra
from analyzer.studies.figure_rows import leaders
from analyzer.studies.results import NOT_IN_JSON, StudyResult
from analyzer.studies.summaries import TableSummary, summarise
from analyzer.studies.tidy_tables import match_table, sample_tables

_RELIABLE = 0.9


class BetterPlayer(NamedTuple):
    """The strategy that clearly wins most single games."""

    strategy: Strategy
    reliable_from: int | None  # the shortest match that it clearly wins 9 times in 10


@dataclass(frozen=True, kw_only=True)
class Simulation(StudyResult, TableSummary):
    """One table's figures, and which seats and players are clearly ahead."""

    # By seat: 1 if it clearly wins more than the fair share, -1 if less, and else 0.
    seat_sides: list[int] = field(metadata=NOT_IN_JSON)
    better_player: BetterPlayer | None = field(metadata=NOT_IN_JSON)  # where matches are played
    leaders: dict[str, list[str]] = field(metadata=NOT_IN_JSON)  # among roles, teams and cards


def simulate(
    setup: Setup,
    variant: str,
    games: int,
    seed: int,
    extra: Extra,
    save_games: bool,
    engine: Engine,
) -> Simulation:
    """Play a table and sum it up. `variant` only names its rules."""
    [[sample]] = engine.play([(setup,)], games, seed, extra, [[0]] if save_games else None)
    summary, tables = summarise(sample, seed), sample_tables([(variant, sample)])
    if summary.match:
        tables["matches"] = match_table(sample)
        summary = replace(summary, match=replace(summary.match, by_length=tables["matches"]))
    return Simulation(
        setups=[setup],
        rules_name=variant,
        tables=tables,
        seat_sides=[_seat_side(sample, seat) for seat in range(setup.players)],
        better_player=_better_player(sample) if setup.match else None,
        leaders=leaders(sample),
        **vars(summary),
    )


def _seat_side(sample: Sample, seat: int) -> int:
    """1 if the seat clearly wins more than its share, and -1 if less. In teams that is the mean."""
    players = sample.setup.players
    metrics = (of_seat("win_share", each) for each in range(players))
    shares = [sample.estimate(each, ERROR_RATE / players) for each in metrics]
    if fair := sample.setup.game.fair_share(players):
        return shares[seat].side_of(fair)
    _, least, most = (fmean(part) for part in zip(*shares, strict=True))
    return (shares[seat].side_of(most) > 0) - (shares[seat].side_of(least) < 0)


def _better_player(sample: Sample) -> BetterPlayer | None:
    setup, lengths = sample.setup, match_lengths(sample.setup)
    best = max(setup.strategies, key=lambda each: match_share(sample, 1, each.name).mean)
    edge = match_share(sample, 1, best.name, ERROR_RATE / len(setup.strategies))
    if edge.side_of(1 / setup.players) <= 0:
        return None
    for length in lengths:
        wins = match_share(sample, length, best.name, ERROR_RATE / len(lengths))
        if wins.side_of(_RELIABLE / setup.lineup.count(best)) > 0:
            return BetterPlayer(best, length)
    return BetterPlayer(best, None)
