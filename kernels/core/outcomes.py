"""What is measured in every game, from its history: the standings after each step.

    step        0     1     2     3     end      A game calls `close_step` after each turn or round,
    seat 0      0     5     5     5      5       and sets `history.winners` when it is over. Here
    seat 1      0     0     3     9     11       seat 1 wins from behind, with one lead change.

A standing is a seat's score plus its entry in `history.credits`. Those are 0, unless a game sets
them because some seats have further to go than others. A game that hands out points which
nobody earned sets `history.gift` to their number, and `history.gifted[step]` to the seats that
get them in each step, counted from 0.

In a game of teams, a team counts as its first seat, and the game marks the others as
`history.partners`. Each of them has the team's share of the win. `LOST` is a game with no winner.

The outcomes of a batch are an array of whole numbers, with a `Row` for each metric and a column for
each game. Sets of seats are bit masks.
"""

from typing import Any

import numpy as np

from kernels.compiler.intrinsics import count_bits, select
from kernels.compiler.jit import Record, inline
from kernels.core.events import CapacityError
from kernels.core.records import LOST, MAX_PLAYERS, WHOLE_WIN, Row

SHARE_OF_WIN = np.array([0] + [WHOLE_WIN // winners for winners in range(1, MAX_PLAYERS + 1)])


@inline
def seat_count(players: int) -> int:
    """The number of players, with its bound made plain.

    Loops over this are unrolled, as the compiler can see that they are short.
    """
    return min(players, MAX_PLAYERS)


@inline
def every_seat(players: int) -> int:
    return (1 << players) - 1


@inline
def leaders(scores: Any, players: int) -> int:
    best = scores[0]
    for seat in range(1, seat_count(players)):
        best = max(best, scores[seat])
    seats = 0
    for seat in range(seat_count(players)):
        seats |= (scores[seat] == best) << seat
    return seats


@inline
def winning_sides(history: Record) -> int:
    """The winners, with each team as one seat. They share the win equally."""
    return history.winners & ~(history.partners | LOST)


@inline
def _note_standings(history: Record, scores: Any, players: int) -> None:
    step = history.steps
    for seat in range(len(scores)):
        history.standings[step, seat] = scores[seat] + history.credits[seat]
    history.leaders[step] = leaders(history.standings[step], players)


@inline
def open_history(history: Record, scores: Any, players: int) -> None:
    history.steps = history.decisions = history.winners = 0
    history.unfinished = history.drawn = False
    _note_standings(history, scores, players)


@inline
def close_step(history: Record, scores: Any, players: int) -> None:
    history.steps += 1
    if history.steps == len(history.leaders):
        raise CapacityError("the game has more steps than its kernel has room for.")
    _note_standings(history, scores, players)


@inline
def _comeback(history: Record) -> int:
    if history.drawn:
        return 0
    winners = winning_sides(history)
    behind = count_bits(winners & ~history.leaders[history.steps // 2])
    behind += count_bits(winners & ~history.leaders[(history.steps + 1) // 2])
    return behind * SHARE_OF_WIN[count_bits(winners)] // 2


@inline
def lead_changes(leaders_by_step: Any, steps: int, winners: int) -> int:
    """How often one sole leader follows another. Only a handicap makes one at the start."""
    changes = last_leader = 0
    for step in range(steps + 2):
        seats = leaders_by_step[step] if step <= steps else winners
        alone = count_bits(seats) == 1
        changes += alone & (last_leader != 0) & (seats != last_leader)
        last_leader = select(alone, seats, last_leader)
    return changes


@inline
def write_outcome(outcome: Any, history: Record, scores: Any, order: Any) -> None:
    """Write a game's metrics into a zeroed column. `order` holds the strategy in each seat."""
    players, sides = len(order), winning_sides(history)
    winner_count = count_bits(sides)
    outcome[Row.LENGTH.value] = history.steps
    outcome[Row.DECISIONS.value] = history.decisions
    outcome[Row.TIE.value] = winner_count > 1
    outcome[Row.UNFINISHED.value] = history.unfinished
    outcome[Row.COMEBACK.value] = _comeback(history)
    outcome[Row.LEAD_CHANGES.value] = lead_changes(history.leaders, history.steps, sides)
    for seat in range(seat_count(players)):
        share = (history.winners >> seat & 1) * SHARE_OF_WIN[winner_count]
        outcome[Row.SEAT_WIN.value + seat] = share
        outcome[Row.SEAT_SCORE.value + seat] = scores[seat]
        outcome[Row.STRATEGY_WIN.value + order[seat]] += share
        outcome[Row.STRATEGY_SCORE.value + order[seat]] += scores[seat]
