"""Further metrics of a game, which are taken on request. All come from its history."""

from enum import IntEnum
from typing import Any

from kernels.compiler.intrinsics import count_bits, lowest_bit
from kernels.compiler.jit import Record, inline, subroutine
from kernels.core.outcomes import SHARE_OF_WIN, every_seat, winning_sides
from kernels.core.records import ROWS

STAGES = 5


class Detail(IntEnum):
    """Further rows of the outcomes array."""

    LATE_COMEBACK = ROWS
    DEFICIT = ROWS + 1
    EMPTY_HANDED = ROWS + 2
    ONE_STEP_DECIDES = ROWS + 3
    BONUS_DECIDES = ROWS + 4
    MOMENTS = ROWS + 5  # of decision: sealed choices made together count once
    LEADER_WINS = ROWS + 6  # Starts a block with one row for each stage.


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
    """The most that one step brought, and whether any changed the score, gifts aside."""
    best, changed = 0, False
    for step in range(history.steps):
        gain = history.standings[step + 1, seat] - history.standings[step, seat]
        gift = history.gift * (history.gifted[step] >> seat & 1)
        best, changed = max(best, gain), changed or gain != gift
    return best, changed


@inline
def _ending(history: Record, scores: Any, seat: int) -> int:
    """What the winners were picked by. Credits count for nothing if nobody reached the goal."""
    return scores[seat] + (0 if history.unfinished else history.credits[seat])


@inline
def _is_caught(history: Record, scores: Any, players: int, seat: int, loss: int) -> bool:
    caught, left = False, _ending(history, scores, seat) - loss
    for rival in range(players):
        is_rival = rival != seat and not history.partners >> rival & 1
        caught |= is_rival and _ending(history, scores, rival) >= left
    return caught


@inline
def _winners_by_bonus(history: Record, scores: Any, players: int) -> int:
    """The winners who were behind before the end bonus, or were level and then won alone."""
    any_bonus = False
    for seat in range(players):
        any_bonus |= scores[seat] + history.credits[seat] != history.standings[history.steps, seat]
    if history.drawn or not any_bonus:
        return 0
    winners, ahead = history.winners, history.leaders[history.steps]
    broke_tie = count_bits(winners) == 1 and count_bits(ahead) > 1
    return winners if broke_tie else winners & ~ahead


@subroutine
def write_details(outcome: Any, history: Record, scores: Any, players: int) -> None:
    """Write a game's details into a zeroed column.

    Nobody comes back in a draw, and nothing decides one.
    """
    winners, steps = winning_sides(history), history.steps
    share = SHARE_OF_WIN[count_bits(winners)]
    outcome[Detail.MOMENTS.value] = history.moments
    for seat in range(players):
        best_gain, scored = _gains(history, seat)
        outcome[Detail.EMPTY_HANDED.value] += not scored
        if winners >> seat & 1 and not history.drawn:
            outcome[Detail.DEFICIT.value] += share * _deepest_deficit(history, seat)
            decided = best_gain > 0 and _is_caught(history, scores, players, seat, best_gain)
            outcome[Detail.ONE_STEP_DECIDES.value] += share * decided
    ahead = every_seat(players) if history.drawn else history.leaders[max(steps - 1, 0)]
    outcome[Detail.LATE_COMEBACK.value] = share * count_bits(winners & ~ahead)
    by_bonus = _winners_by_bonus(history, scores, players)
    outcome[Detail.BONUS_DECIDES.value] = share * count_bits(by_bonus)
    for stage in range(STAGES):
        ahead = history.leaders[(2 * steps * (stage + 1) + STAGES) // (2 * STAGES)]
        outcome[Detail.LEADER_WINS.value + stage] = (
            share * count_bits(winners & ahead) * SHARE_OF_WIN[count_bits(ahead)]
        )
