"""Further metrics of a game, which are taken on request. All come from its standings."""

from enum import IntEnum
from typing import Any

from kernels.compiler.intrinsics import count_bits, lowest_bit
from kernels.compiler.jit import Record, inline, subroutine
from kernels.core.outcomes import ROWS, SHARE_OF_WIN, every_seat

STAGES = 5


class Detail(IntEnum):
    """Further rows of the outcomes array."""

    LATE_COMEBACK = ROWS
    DEFICIT = ROWS + 1
    EMPTY_HANDED = ROWS + 2
    ONE_STEP_DECIDES = ROWS + 3
    BONUS_DECIDES = ROWS + 4
    LEADER_WINS = ROWS + 5  # Starts a block with one row for each stage.


DETAILED_ROWS = Detail.LEADER_WINS + STAGES


@inline
def _deepest_deficit(history: Record, seat: int) -> int:
    deepest = 0
    for step in range(history.steps + 1):
        best = history.standings[step, lowest_bit(history.leaders[step])]
        deepest = max(deepest, best - history.standings[step, seat])
    return deepest


@inline
def _gains(history: Record, seat: int) -> tuple[int, bool]:
    """The most that one step brought, and whether any step changed the score."""
    best, changed = 0, False
    for step in range(history.steps):
        gain = history.standings[step + 1, seat] - history.standings[step, seat]
        best, changed = max(best, gain), changed or gain != 0
    return best, changed


@inline
def _is_caught(scores: Any, players: int, seat: int, loss: int) -> bool:
    caught = False
    for rival in range(players):
        caught |= rival != seat and scores[rival] >= scores[seat] - loss
    return caught


@subroutine
def write_details(outcome: Any, history: Record, scores: Any, players: int) -> None:
    """Fill one zeroed column. Nobody comes back in a draw, and nothing decides one."""
    winners, steps = history.winners, history.steps
    share = SHARE_OF_WIN[count_bits(winners)]
    for seat in range(players):
        best_gain, scored = _gains(history, seat)
        outcome[Detail.EMPTY_HANDED.value] += not scored
        if winners >> seat & 1 and not history.drawn:
            outcome[Detail.DEFICIT.value] += share * _deepest_deficit(history, seat)
            decided = best_gain > 0 and _is_caught(scores, players, seat, best_gain)
            outcome[Detail.ONE_STEP_DECIDES.value] += share * decided
    for detail, step in (
        (Detail.LATE_COMEBACK.value, max(steps - 1, 0)),
        (Detail.BONUS_DECIDES.value, steps),
    ):
        ahead = every_seat(players) if history.drawn else history.leaders[step]
        outcome[detail] = share * count_bits(winners & ~ahead)
    for stage in range(STAGES):
        ahead = history.leaders[(2 * steps * (stage + 1) + STAGES) // (2 * STAGES)]
        outcome[Detail.LEADER_WINS.value + stage] = (
            share * count_bits(winners & ahead) * SHARE_OF_WIN[count_bits(ahead)]
        )
