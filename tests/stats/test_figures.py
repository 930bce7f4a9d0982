"""The intervals of ratios, whose chances come several to a game."""

import numpy as np
import pytest
from scipy import stats

from analyzer.model.options import Options
from tests.support.driver import setup_of
from tests.support.figures import COUNT, SHARE, sample_of

TRIES = 1000


@pytest.fixture(scope="module")
def table():
    return setup_of("three-line")


def coverage(found, truth):
    return np.mean([each.low <= truth <= each.high for each in found])


def test_one_chance_in_some_games_gets_the_clopper_pearson_interval_of_those(table):
    chances, taken = np.arange(100) < 40, np.arange(100) < 7
    found = sample_of(table, SHARE, (taken.astype(int), chances.astype(int))).estimate(SHARE)
    assert found == pytest.approx((7 / 40, *stats.binomtest(7, 40).proportion_ci()))


@pytest.mark.parametrize(("games", "widest"), [(150, 0.98), (6, 1.01)])
def test_an_interval_allows_for_chances_that_come_together(table, games, widest):
    random, found = np.random.default_rng(0), []
    for _ in range(TRIES):
        chances = random.integers(1, 6, games)
        taken = random.binomial(chances, random.choice([0.0, 0.6], games))
        found.append(sample_of(table, SHARE, (taken, chances)).estimate(SHARE))
    assert 0.935 < coverage(found, 0.3) < widest


@pytest.mark.parametrize(("often", "widest"), [(0.5, 0.98), (0.02, 1.01)])
def test_a_tally_is_covered_though_it_is_skewed(table, often, widest):
    random, found = np.random.default_rng(0), []
    for _ in range(TRIES):
        taken = random.binomial(1, often, 300) * random.geometric(0.25, 300)
        found.append(sample_of(table, COUNT, (taken, np.full(300, 4))).estimate(COUNT))
    assert 0.935 < coverage(found, often) < widest


def test_a_tally_that_never_came_up_is_bounded_close_to_nothing(table):
    sample = sample_of(table, COUNT, (np.zeros(1000, int), np.full(1000, 4)))
    assert sample.estimate(COUNT) == pytest.approx((0, 0, 0.00368), abs=1e-5)


def test_a_paired_difference_is_covered_and_narrower_than_either_figure(table):
    random, changed = np.random.default_rng(0), table.varied(Options({"lines_to_win": 2}))
    found = []
    for _ in range(TRIES):
        chances, luck = random.integers(0, 4, 1000), random.random(1000)
        more = chances + random.binomial(1, 0.1, 1000)
        before, after = (chances * (luck < 0.3), chances), (more * (luck < 0.35), more)
        baseline, sample = sample_of(table, SHARE, before), sample_of(changed, SHARE, after, before)
        found.append(sample.minus(baseline, SHARE))
    assert 0.935 < coverage(found, 0.05) < 0.98
    alone = sample.estimate(SHARE)
    assert found[-1].high - found[-1].low < 0.7 * (alone.high - alone.low)
