"""Matches of several games. Match J of length N is games J*N to J*N + N - 1.

Every length is tallied from the same games. A match belongs to the chunk in which it starts, so a
chunk plays on past its own end, and results do not depend on how a run is cut up.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from analyzer.model.metrics import Metric, MetricSpec, Outcomes
from analyzer.model.setup import Setup
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.stats.intervals import estimate
from analyzer.stats.tallies import Tally
from kernels.core.records import WHOLE_WIN, Row

_LENGTHS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100)
TIED = ""  # Stands in place of a strategy's name.


def match_lengths(setup: Setup) -> list[int]:
    """The lengths of match that are tallied. Without a match, each game stands alone."""
    return sorted({*_LENGTHS, setup.match.games}) if setup.match else [1]


def count_matches(
    setup: Setup, games: range, outcomes: Outcomes
) -> Iterator[tuple[tuple[int, str], Counter[str]]]:
    """Tally the matches that start in these games. `outcomes` goes on to the end of the last."""
    first_row = Row.SEAT_WIN if setup.match and setup.match.by == "wins" else Row.SEAT_SCORE
    earned = np.zeros((setup.players, outcomes.shape[1] + 1), np.int64)
    seated = _people_by_seat(setup, games.start + np.arange(outcomes.shape[1]))
    np.put_along_axis(earned[:, 1:], seated, outcomes[first_row : first_row + setup.players], 0)
    earned = earned.cumsum(axis=1)
    for length in match_lengths(setup):
        starts = np.arange(-games.start % length, len(games), length)
        totals = earned[:, starts + length] - earned[:, starts]
        won = totals == totals.max(axis=0)
        shares = np.where(won, WHOLE_WIN // won.sum(axis=0), 0)
        results = {TIED: np.where(won.sum(axis=0) > 1, WHOLE_WIN, 0)} | {
            strategy.name: shares[[each == strategy for each in setup.lineup]].sum(axis=0)
            for strategy in setup.strategies
        }
        for name, values in results.items():
            total, squares = int(values.sum()), int(values @ values)
            yield (length, name), Counter(matches=len(starts), sum=total, squares=squares)


def _people_by_seat(setup: Setup, numbers: Outcomes) -> Outcomes:
    """Find which player of the line-up sits in each seat of each game.

    Players of one strategy take turns at its seats.
    """
    orders, given = np.array(setup.seat_orders), np.array(setup.seat_orders[0])
    seated = orders[numbers % len(orders)]
    turns = np.zeros_like(numbers) if setup.fixed_seats else numbers // len(orders)
    people = np.zeros_like(seated)
    for strategy in range(len(setup.strategies)):
        places, held = np.flatnonzero(given == strategy), seated == strategy
        rotated = places[(held.cumsum(axis=1) - 1 + turns[:, None]) % len(places)]
        people[held] = rotated[held]
    return people.T


def match_share(sample: Sample, length: int, name: str, error_rate: float = ERROR_RATE) -> Estimate:
    """A strategy's win share of matches, per seat played, or the share that are TIED."""
    seats = sum(strategy.name == name for strategy in sample.setup.lineup)
    fewest = WHOLE_WIN if seats == sample.setup.players else 0
    spec = MetricSpec(0, fewest, WHOLE_WIN, WHOLE_WIN * max(seats, 1), is_rate=True)

    def figure(tally: Tally, rate: float) -> Estimate | None:
        if not (totals := tally.matches.get((length, name))) or not totals["matches"]:
            return None
        return estimate(totals["matches"], totals["sum"], totals["squares"], spec, rate)

    found = sample.measure(figure, Metric("win_share", name), error_rate)
    assert found, "the first game starts a match"
    return found
