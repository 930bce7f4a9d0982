"""The metrics of `outcomes.py` and `details.py` in lanes, for a game with no draws or credits.

All lanes take their steps together. One whose game is over stands still, which changes no metric.
"""

from typing import Any

from numba import types

from kernels.compiler.intrinsics import count_bits, select
from kernels.compiler.jit import Record, inline, subroutine
from kernels.compiler.lane_records import LaneRecord
from kernels.compiler.lanes import INT, SHORT, Lanes, Mask, as_short, store_lanes
from kernels.compiler.records import SeatView
from kernels.core.details import STAGES, Detail
from kernels.core.lane_rows import pick
from kernels.core.outcomes import lead_changes, leaders
from kernels.core.records import MAX_PLAYERS, WHOLE_WIN, Row

MOST_STEPS = 135  # `pick` reads the leaders eight at a time.

HISTORY = LaneRecord(
    "History",
    players=types.int64,
    detailed_seats=types.int64,  # all the players if details are wanted, or else none
    longest=types.int64,  # the steps of the longest game
    steps=SHORT,
    decisions=SHORT,
    moments=SHORT,
    leaders=(SHORT, MOST_STEPS + 1),
    scored=SHORT,  # the seats whose score a step has changed, gifts aside
    standings=(INT, MAX_PLAYERS),  # after the last step
    deficits=(INT, MAX_PLAYERS),  # the deepest so far
    best_gains=(INT, MAX_PLAYERS),
)


@subroutine
def _note_standings(history: Record, scores: Any) -> None:
    history.leaders[history.longest], best = leaders(scores, history.players), scores[0]
    for seat in range(history.detailed_seats):
        history.standings[seat], best = scores[seat], max(best, scores[seat])
    for seat in range(history.detailed_seats):
        history.deficits[seat] = max(history.deficits[seat], best - scores[seat])


@inline
def open_history(history: Record, scores: Any) -> None:
    history.longest = history.steps = history.decisions = history.moments = history.scored = 0
    for seat in range(history.players):
        history.deficits[seat] = history.best_gains[seat] = 0
    _note_standings(history, scores)


@inline
def close_step(history: Record, scores: Any, stepping: Mask, gifted: Lanes, gift: int) -> None:
    """`gifted` has the seats that got `gift` points for nothing."""
    history.longest += 1
    history.steps += stepping
    for seat in range(history.detailed_seats):
        gain = scores[seat] - history.standings[seat]
        history.best_gains[seat] = max(history.best_gains[seat], gain)
        history.scored |= (gain != gift * (gifted >> seat & 1)) << seat
    _note_standings(history, scores)


@subroutine
def _leaders_after(history: Record, steps: Lanes) -> Lanes:
    return pick(history.leaders, history.longest + 1, steps)


@inline
def _share_among(seats: Lanes) -> Lanes:
    return as_short(WHOLE_WIN / count_bits(seats))


@inline
def write_outcomes(outcomes: Any, first: int, history: Record, view: SeatView, lineup: Any) -> None:
    """Fill the zeroed columns from `first` on. `lineup` has the strategy of each lane seat."""
    scores, players = view.scores, len(lineup)
    winners = leaders(scores, players)
    share = _share_among(winners)
    behind = count_bits(winners & ~_leaders_after(history, history.steps // 2))
    behind += count_bits(winners & ~_leaders_after(history, (history.steps + 1) // 2))
    store_lanes(outcomes[Row.LENGTH.value], first, history.steps)
    store_lanes(outcomes[Row.DECISIONS.value], first, history.decisions)
    store_lanes(outcomes[Row.TIE.value], first, share != WHOLE_WIN)
    store_lanes(outcomes[Row.COMEBACK.value], first, behind * share // 2)
    store_lanes(
        outcomes[Row.LEAD_CHANGES.value],
        first,
        lead_changes(history.leaders, history.longest, winners),
    )
    for true_seat in range(players):
        won = points = 0
        for seat in range(players):
            sits_here = view.true_seats[seat] == true_seat
            won = select(sits_here, winners >> seat & 1, won)
            points = select(sits_here, scores[seat], points)
        store_lanes(outcomes[Row.SEAT_WIN.value + true_seat], first, won * share)
        store_lanes(outcomes[Row.SEAT_SCORE.value + true_seat], first, points)
    wins = total = 0
    for seat in range(players):
        wins, total = wins + (winners >> seat & 1), total + scores[seat]
        if seat == players - 1 or lineup[seat + 1] != lineup[seat]:
            store_lanes(outcomes[Row.STRATEGY_WIN.value + lineup[seat]], first, wins * share)
            store_lanes(outcomes[Row.STRATEGY_SCORE.value + lineup[seat]], first, total)
            wins = total = 0


@inline
def write_details(outcomes: Any, first: int, history: Record, scores: Any) -> None:
    players, steps = history.players, history.steps
    winners, ahead = leaders(scores, players), history.leaders[history.longest]
    share = _share_among(winners)
    deficits = decided = 0
    for seat in range(players):
        won, gain, caught = winners >> seat & 1 != 0, history.best_gains[seat], False
        for rival in range(players):
            caught |= (scores[rival] >= scores[seat] - gain) & (rival != seat)
        deficits += select(won, history.deficits[seat], 0)
        decided += won & (gain > 0) & caught
    broke_tie = (count_bits(winners) == 1) & (count_bits(ahead) > 1)
    by_bonus = select(broke_tie, winners, winners & ~ahead)
    late = winners & ~_leaders_after(history, max(steps - 1, 0))
    store_lanes(outcomes[Detail.LATE_COMEBACK.value], first, share * count_bits(late))
    store_lanes(outcomes[Detail.DEFICIT.value], first, share * deficits)
    store_lanes(outcomes[Detail.EMPTY_HANDED.value], first, players - count_bits(history.scored))
    store_lanes(outcomes[Detail.ONE_STEP_DECIDES.value], first, share * decided)
    store_lanes(outcomes[Detail.BONUS_DECIDES.value], first, share * count_bits(by_bonus))
    store_lanes(outcomes[Detail.MOMENTS.value], first, history.moments)
    for stage in range(STAGES):
        ahead = _leaders_after(history, (2 * steps * (stage + 1) + STAGES) // (2 * STAGES))
        wins = share * count_bits(winners & ahead) * _share_among(ahead)
        store_lanes(outcomes[Detail.LEADER_WINS.value + stage], first, wins)
