"""The numbers that are taken from every game, each with its row, its scale and its range."""

from functools import lru_cache
from typing import NamedTuple

from analyzer.setups import Setup
from kernels.details import STAGES, Detail
from kernels.outcomes import WHOLE_WIN, Row

METRICS = ("length", "decisions", "tie", "unfinished", "comeback", "lead_changes")
# `skill_edge` is the win share of one of the first among the second, less its fair share.
SKILL_PAIR = ("expert", "novice")
SKILL_WINS = "win_share[expert]"
# These are taken on request only.
DETAILS = ("late_comeback", "deficit", "empty_handed", "one_step_decides", "bonus_decides")


class Measure(NamedTuple):
    """The kernel's whole number, from `low` to `high`, is the value for one game times `scale`."""

    row: int
    low: int
    high: int
    scale: int = 1
    is_rate: bool = False


def of_seat(metric: str, seat: int) -> str:
    return f"{metric}[seat {seat}]"


def of_stage(stage: int) -> str:
    return f"leader_wins[stage {stage + 1}]"


def of_strategy(metric: str, name: str) -> str:
    return f"{metric}[{name}]"


@lru_cache(maxsize=1024)
def measures(setup: Setup) -> dict[str, Measure]:
    limits = setup.game.limits(setup)
    found = {
        "length": Measure(Row.LENGTH, 0, limits.length),
        "decisions": Measure(Row.DECISIONS, 0, limits.decisions),
        "tie": Measure(Row.TIE, 0, 1, is_rate=True),
        "unfinished": Measure(Row.UNFINISHED, 0, 1, is_rate=True),
        "comeback": Measure(Row.COMEBACK, 0, WHOLE_WIN, WHOLE_WIN, is_rate=True),
        "lead_changes": Measure(Row.LEAD_CHANGES, 0, limits.lead_changes),
    }
    win = Measure(0, 0, WHOLE_WIN, WHOLE_WIN, is_rate=True)
    span = limits.highest_score - limits.lowest_score
    found |= {
        "late_comeback": win._replace(row=Detail.LATE_COMEBACK),
        "deficit": Measure(Detail.DEFICIT, 0, WHOLE_WIN * span, WHOLE_WIN),
        "empty_handed": Measure(Detail.EMPTY_HANDED, 0, setup.players, setup.players, is_rate=True),
        "one_step_decides": win._replace(row=Detail.ONE_STEP_DECIDES),
        "bonus_decides": win._replace(row=Detail.BONUS_DECIDES),
    }
    for stage in range(STAGES):
        found[of_stage(stage)] = Measure(
            Detail.LEADER_WINS + stage, 0, WHOLE_WIN**2, WHOLE_WIN**2, is_rate=True
        )
    for seat in range(setup.players):
        found[of_seat("win_share", seat)] = win._replace(row=Row.SEAT_WIN + seat)
        found[of_seat("score", seat)] = Measure(
            Row.SEAT_SCORE + seat, limits.lowest_score, limits.highest_score
        )
    # A strategy's seats are added up within each game, because they are not independent.
    for index, strategy in enumerate(setup.strategies):
        seats = setup.lineup.count(strategy)
        fewest_wins = WHOLE_WIN if seats == setup.players else 0
        found[of_strategy("win_share", strategy.name)] = Measure(
            Row.STRATEGY_WIN + index, fewest_wins, WHOLE_WIN, WHOLE_WIN * seats, is_rate=True
        )
        found[of_strategy("score", strategy.name)] = Measure(
            Row.STRATEGY_SCORE + index,
            limits.lowest_score * seats,
            limits.highest_score * seats,
            seats,
        )
    return found
