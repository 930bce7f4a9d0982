from collections import Counter

import numpy as np
import pytest
from scipy import stats

from analyzer.engine.chunks import Chunk, play_chunk
from analyzer.model.metrics import Metric, MetricSpec
from analyzer.stats.estimates import Sample
from analyzer.stats.intervals import estimate, share, signed_ratio
from analyzer.stats.metrics import SEAT_GAP, of_seat
from analyzer.stats.tallies import Tally, count_up
from kernels.core.records import ROWS, WHOLE_WIN, Row
from reports.number_format import format_estimate
from tests.support.driver import setup_of
from tests.support.figures import totals_of

RATE = MetricSpec(0, 0, 1, is_rate=True)


def from_values(values, measure):
    values = [int(value) for value in values]
    return estimate(len(values), sum(values), sum(value * value for value in values), measure)


def covers(found, truth):
    return found.low <= truth <= found.high


@pytest.mark.parametrize(
    ("wins", "games"), [(0, 77), (38, 38), (0, 1), (1, 1), (3, 10), (480, 2000)]
)
def test_a_plain_rate_gets_the_clopper_pearson_interval(wins, games):
    exact = stats.binomtest(wins, games).proportion_ci()
    found = estimate(games, wins, wins, RATE)
    assert found == pytest.approx((wins / games, exact.low, exact.high), abs=1e-9)
    assert 0 <= found.low < found.high <= 1


def test_many_games_get_the_normal_interval():
    values = np.random.default_rng(0).integers(-20, 60, 200_000)
    found, reach = from_values(values, MetricSpec(0, -21, 140)), 1.96 * stats.sem(values)
    assert (found.mean - found.low, found.high - found.mean) == pytest.approx(
        (reach, reach), rel=0.02
    )
    huge = estimate(10**12, 25 * 10**10, 25 * 10**10, RATE)
    assert huge.high - huge.mean == pytest.approx(1.96 * (0.25 * 0.75 / 1e12) ** 0.5, rel=1e-3)
    assert estimate(10**12, 0, 0, RATE).high == pytest.approx(3.689e-12, rel=1e-3)


def test_a_count_from_one_game_has_no_interval():
    assert estimate(1, 5, 25, MetricSpec(0, 0, 9)) == (5, None, None)


def test_games_that_were_all_alike_still_leave_doubt():
    found = from_values([36] * 50, MetricSpec(0, 0, 81))
    assert found.low < 36 < found.high
    assert share(0, 200, 50).high == pytest.approx(estimate(50, 0, 0, RATE).high)


@pytest.mark.parametrize("games", [5, 40, 600])
@pytest.mark.parametrize(
    ("values", "chances"),
    [
        ([36, 20], [0.995, 0.005]),
        ([0, 10, 36], [0.6, 0.38, 0.02]),
        ([0, 18, 36], [0.01, 0.98, 0.01]),
    ],
)
def test_rare_extremes_do_not_make_an_interval_overconfident(games, values, chances):
    samples = np.random.default_rng(1).choice(values, (600, games), p=chances)
    truth = np.dot(values, chances)
    assert (
        np.mean([covers(from_values(row, MetricSpec(0, 0, 36)), truth) for row in samples]) > 0.935
    )


def test_intervals_cover_known_values_about_95_percent_of_the_time():
    """Unchibasami's seats are alike, so each has 1/n under any rules."""
    group = setup_of("unchibasami", 3), setup_of("unchibasami", 3, doubles=0, toilets=0)
    shares, differences = [], []
    for seed in range(1500):
        basic, reduced = map(Sample, group, play_chunk(Chunk(group, seed, range(500))).tallies)
        shares.append(covers(basic.estimate(of_seat("win_share", 1)), 1 / 3))
        differences.append(covers(reduced.minus(basic, of_seat("win_share", 1)), 0))
    assert 0.935 < np.mean(shares) < 0.975
    assert 0.935 < np.mean(differences) < 0.975


@pytest.mark.parametrize(
    ("before", "after", "widest"),
    [
        ([0.5, 0.3, 0.2], [0.48, 0.31, 0.21], 0.4),
        ([1 / 3] * 3, [0.34, 0.33, 0.33], 0.6),
        ([0.38, 0.32, 0.3], [0.3, 0.32, 0.38], 1),  # The best and the worst change places.
    ],
)
def test_a_change_in_a_gap_is_covered_and_paired(before, after, widest):
    """`widest` is a share of the width that the two gaps' own intervals would give."""
    tables = setup_of("three-line", 3), setup_of("three-line", 3, lines_to_win=2)
    random, found = np.random.default_rng(0), []
    for _ in range(100):
        luck, (old, new) = random.random(4000), np.zeros((2, ROWS, 4000), np.int64)
        for outcomes, shares in ((old, before), (new, after)):
            outcomes[Row.SEAT_WIN + np.cumsum(shares).searchsorted(luck), range(4000)] = WHOLE_WIN
        baseline = Sample(tables[0], count_up(tables[0], old, None))
        sample = Sample(tables[1], count_up(tables[1], new, (tables[0], old)))
        found.append(sample.minus(baseline, SEAT_GAP))
    assert np.mean([covers(each, np.ptp(after) - np.ptp(before)) for each in found]) >= 0.95
    alone = [each.estimate(SEAT_GAP, 0.05 / 3) for each in (baseline, sample)]
    assert found[-1].mean == alone[1].mean - alone[0].mean
    assert found[-1].high - found[-1].low <= widest * sum(each.high - each.low for each in alone)


def test_a_strategy_in_several_seats_is_sampled_by_the_game(document):
    """Three novices share what the expert leaves, so their interval is a third of the expert's."""
    lineup = "--strategy expert" + " --strategy novice" * 3
    expert, novice = (
        row["win_share"]
        for row in document(f"simulate unchibasami --games 4k {lineup}")["strategies"]
    )
    assert expert["mean"] + 3 * novice["mean"] == pytest.approx(1)
    assert expert["high"] - expert["low"] == pytest.approx(3 * (novice["high"] - novice["low"]))


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((0.25034, 0.24951, 0.25117, "rate"), "25.03% ±0.09"),
        ((0.0, 0.0, 0.0468, "rate"), "0% (0 to 5)"),
        ((1.0, 0.9075, 1.0, "rate"), "100% (90 to 100)"),
        ((0.0124, 0.0114, 0.0134, "rate", True), "+1.24 ±0.10"),
        ((0.535, 0.0, 1.0, "rate"), "54% (0 to 100)"),
        ((0.6, 0.0, 1.21), "0.6 (0 to 1.3)"),
        ((4.0, None, None), "4 (no interval)"),
        ((0.25, 0.25, 0.25, "rate"), "25% exactly"),
    ],
)
def test_estimates_as_text(arguments, text):
    assert format_estimate(*arguments) == text


@pytest.mark.parametrize("error_rate", [0.05, 0.05 / 8, 0.05 / 30])
@pytest.mark.parametrize("percent", [5, 50, 95])
def test_neither_bound_of_a_percentile_misses_too_often(percent, error_rate):
    """With the lengths 1, 2, 3 and so on, a bound is its own rank."""
    checked = 0
    for games in range(20, 900, 7):
        tally = Tally(games, histograms={"length": Counter(range(1, games + 1))})
        _, low, high = Sample(None, tally).estimate(Metric(f"length_p{percent}"), error_rate)
        if low is not None:
            below = stats.binom.cdf(low - 1, games, percent / 100)
            above = stats.binom.sf(high - 1, games, percent / 100)
            assert max(below, above) <= error_rate / 2
            checked += 1
    assert checked > 50


def test_a_share_of_points_has_its_coverage_though_points_may_be_negative():
    chance, misses = np.random.default_rng(1), 0
    for _ in range(1000):
        part = chance.choice([0, -5, 20], 500, p=[0.6, 0.3, 0.1])
        whole = part + chance.integers(0, 20, 500)
        found = signed_ratio(totals_of(part, whole), 500)
        misses += found.side_of(0.5 / 10) != 0
    assert 30 < misses < 75
    around_nothing = totals_of(part, whole - 10)
    assert signed_ratio(around_nothing, 500) is None
