"""The metrics at one table, and the names of those that the studies treat in ways of their own."""

from functools import cache, lru_cache

from analyzer.model.game import Game
from analyzer.model.metrics import SCORE, SUCCESS, Metric, MetricSpec, Outcomes, rate_spec
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from kernels.core.details import STAGES, Detail
from kernels.core.records import WHOLE_WIN, Row

LENGTH, DECISIONS, LEAD_CHANGES = Metric("length"), Metric("decisions"), Metric("lead_changes")
TIE, UNFINISHED, COMEBACK = Metric("tie"), Metric("unfinished"), Metric("comeback")
DEFICIT, EMPTY_HANDED = Metric("deficit"), Metric("empty_handed")
# Only the moments are tallied, so that the same games give the minutes at any pace.
MINUTES, MOMENTS = Metric("minutes"), Metric("moments")
LEADER_WINS = tuple(Metric("leader_wins", f"stage {stage + 1}") for stage in range(STAGES))
GROW_WITH_LENGTH = (LENGTH, DECISIONS, MOMENTS, LEAD_CHANGES)
# These are no means over games, but are worked out from some.
SKILL_EDGE, SEAT_GAP = Metric("skill_edge"), Metric("seat_gap")
ROLE_GAP = Metric("role_gap")
PERCENTILES = {Metric(f"length_p{percent}"): percent for percent in (5, 50, 95)}


@cache
def of_seat(name: str, seat: int) -> Metric:
    """Name one seat's metric of a family, such as `win_share[seat 0]`."""
    return Metric(name, f"seat {seat}")


def wins_of(strategy: Strategy) -> Metric:
    """Name a strategy's win share."""
    return Metric("win_share", strategy.name)


def tallied_as(game: Game, metric: Metric) -> Metric:
    """The metric whose tally gives this one."""
    if metric != MINUTES:
        return metric
    # Older tallies lack the moments. With no sealed choices, their decisions serve as well.
    return MOMENTS if game.kernel.has_sealed_choices else DECISIONS


@lru_cache(maxsize=1024)
def metric_specs(setup: Setup) -> dict[Metric, MetricSpec]:
    """How each metric that can be tallied at this table is read from its outcomes."""
    limits, players = setup.limits, setup.players
    lowest, highest = limits.lowest_score, limits.highest_score
    specs = {
        each.key: each.spec(setup.rules, limits)
        for each in setup.game.metrics.values()
        if each.spec
    }
    for stage, metric in enumerate(LEADER_WINS):
        specs[metric] = rate_spec(Detail.LEADER_WINS + stage, WHOLE_WIN**2)
    for seat in range(players):
        specs[of_seat("win_share", seat)] = rate_spec(Row.SEAT_WIN + seat, WHOLE_WIN)
        specs[of_seat("score", seat)] = MetricSpec(Row.SEAT_SCORE + seat, lowest, highest)
    if not setup.game.has_rivals(players):
        specs[SUCCESS], specs[SCORE] = specs[of_seat("win_share", 0)], specs[of_seat("score", 0)]
    elif setup.game.terms.has_teams:
        specs[SKILL_EDGE] = _edge_in_teams(setup)
    is_one_win = setup.game.fair_share(players) is not None  # in each game, for all the seats
    # A strategy's seats are added up within each game, because they are not independent.
    for index, strategy in enumerate(setup.strategies):
        seats = setup.lineup.count(strategy)
        fewest_wins = WHOLE_WIN if seats == players and is_one_win else 0
        most_wins = WHOLE_WIN if is_one_win else WHOLE_WIN * seats
        specs[wins_of(strategy)] = MetricSpec(
            Row.STRATEGY_WIN + index, fewest_wins, most_wins, WHOLE_WIN * seats, is_rate=True
        )
        specs[Metric("score", strategy.name)] = MetricSpec(
            Row.STRATEGY_SCORE + index, lowest * seats, highest * seats, seats
        )
    return specs


def _edge_in_teams(setup: Setup) -> MetricSpec:
    """The first strategy's win share less the table's mean, which stands in for a fair share."""
    players, seats = setup.players, setup.lineup.count(setup.lineup[0])

    def edge(outcomes: Outcomes) -> Outcomes:
        wins = outcomes[Row.SEAT_WIN : Row.SEAT_WIN + players].sum(axis=0)
        return players * outcomes[Row.STRATEGY_WIN] - seats * wins

    whole = WHOLE_WIN * players * seats
    return MetricSpec(edge, -whole, whole, whole, is_rate=True)
