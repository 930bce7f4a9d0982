"""The numbers that are taken from every game, each with its row, its scale and its range."""

from functools import cache, lru_cache
from typing import NamedTuple

from analyzer.model.game import Game
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from kernels.core.details import STAGES, Detail
from kernels.core.records import WHOLE_WIN, Row


class Metric(NamedTuple):
    """`win_share` of `seat 0`, say. As text, that is `win_share[seat 0]`."""

    name: str
    of: str = ""  # a seat, a strategy or a stage, where it is not of the whole game

    def __str__(self) -> str:
        return f"{self.name}[{self.of}]" if self.of else self.name

    @classmethod
    def parse(cls, text: str) -> "Metric":
        name, _, of = text.removesuffix("]").partition("[")
        return cls(name, of)


class MetricSpec(NamedTuple):
    """The kernel's whole number, from `low` to `high`, is the value for one game times `scale`."""

    row: int
    low: int
    high: int
    scale: int = 1
    is_rate: bool = False


METRICS = tuple(
    map(Metric, ("length", "decisions", "tie", "unfinished", "comeback", "lead_changes"))
)
LENGTH, DECISIONS, TIE, UNFINISHED, COMEBACK, LEAD_CHANGES = METRICS
# These are taken on request only.
DETAILS = tuple(
    map(Metric, ("late_comeback", "deficit", "empty_handed", "one_step_decides", "bonus_decides"))
)
LATE_COMEBACK, DEFICIT, EMPTY_HANDED, ONE_STEP_DECIDES, BONUS_DECIDES = DETAILS
# Minutes are a multiple of the moments of decision, in which sealed choices made together count
# once. Only the moments are tallied, so that the same games serve for any pace.
MINUTES, MOMENTS = Metric("minutes"), Metric("moments")
LEADER_WINS = tuple(Metric("leader_wins", f"stage {stage + 1}") for stage in range(STAGES))
# These are no means over games, but are worked out from some.
SKILL_EDGE, SEAT_GAP = Metric("skill_edge"), Metric("seat_gap")
PERCENTILES = {Metric(f"length_p{percent}"): percent for percent in (5, 50, 95)}


@cache
def of_seat(name: str, seat: int) -> Metric:
    return Metric(name, f"seat {seat}")


def wins_of(strategy: Strategy) -> Metric:
    return Metric("win_share", strategy.name)


def unit_of(game: Game, metric: Metric) -> str:
    if metric == LENGTH or metric in PERCENTILES:
        return f"{game.terms.step}s"
    if metric == DEFICIT or metric.name == "score":
        return f"{game.terms.score}s"
    if metric == MINUTES:
        return "minutes"
    return "count" if metric in (DECISIONS, MOMENTS, LEAD_CHANGES) else "rate"


def tallied_as(game: Game, metric: Metric) -> Metric:
    if metric != MINUTES:
        return metric
    # Older tallies lack the moments. With no sealed choices, their decisions serve as well.
    return MOMENTS if game.kernel.has_sealed_choices else DECISIONS


@lru_cache(maxsize=1024)
def metric_specs(setup: Setup) -> dict[Metric, MetricSpec]:
    limits, players = setup.limits, setup.players
    lowest, highest = limits.lowest_score, limits.highest_score

    def win_share(row: int, scale: int = WHOLE_WIN) -> MetricSpec:
        return MetricSpec(row, 0, scale, scale, is_rate=True)

    specs = {
        LENGTH: MetricSpec(Row.LENGTH, 0, limits.steps),
        DECISIONS: MetricSpec(Row.DECISIONS, 0, limits.decisions),
        TIE: MetricSpec(Row.TIE, 0, 1, is_rate=True),
        UNFINISHED: MetricSpec(Row.UNFINISHED, 0, 1, is_rate=True),
        COMEBACK: win_share(Row.COMEBACK),
        LEAD_CHANGES: MetricSpec(Row.LEAD_CHANGES, 0, limits.lead_changes),
        LATE_COMEBACK: win_share(Detail.LATE_COMEBACK),
        DEFICIT: MetricSpec(Detail.DEFICIT, 0, WHOLE_WIN * (highest - lowest), WHOLE_WIN),
        EMPTY_HANDED: MetricSpec(Detail.EMPTY_HANDED, 0, players, players, is_rate=True),
        ONE_STEP_DECIDES: win_share(Detail.ONE_STEP_DECIDES),
        BONUS_DECIDES: win_share(Detail.BONUS_DECIDES),
        MOMENTS: MetricSpec(Detail.MOMENTS, 0, limits.decisions),
    }
    for stage, metric in enumerate(LEADER_WINS):
        specs[metric] = win_share(Detail.LEADER_WINS + stage, WHOLE_WIN**2)
    for seat in range(players):
        specs[of_seat("win_share", seat)] = win_share(Row.SEAT_WIN + seat)
        specs[of_seat("score", seat)] = MetricSpec(Row.SEAT_SCORE + seat, lowest, highest)
    # A strategy's seats are added up within each game, because they are not independent.
    for index, strategy in enumerate(setup.strategies):
        seats = setup.lineup.count(strategy)
        fewest_wins = WHOLE_WIN if seats == players else 0
        specs[wins_of(strategy)] = MetricSpec(
            Row.STRATEGY_WIN + index, fewest_wins, WHOLE_WIN, WHOLE_WIN * seats, is_rate=True
        )
        specs[Metric("score", strategy.name)] = MetricSpec(
            Row.STRATEGY_SCORE + index, lowest * seats, highest * seats, seats
        )
    return specs
