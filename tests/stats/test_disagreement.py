"""Intervals among masters, on made-up tallies whose true figures are known."""

from collections import Counter

import numpy as np
import pytest

from analyzer.inputs.table_spec import read_table
from analyzer.model.metrics import Metric
from analyzer.model.trust import Check, Disagreement
from analyzer.stats.disagreement import Games, Measured, stretch
from analyzer.stats.estimates import ERROR_RATE, Sample
from analyzer.stats.metrics import TIE, UNFINISHED
from analyzer.stats.tallies import Tally

SOUND, GAMES, TRIALS = Check("sound"), 10_000, 600
OLD, NEW = (read_table("unchibasami", rules).setup(2) for rules in ("basic", "reduction"))


def sample_of(rates, random=None, setup=OLD, check=SOUND, old_rates=None):
    """Masters with these rates of ties. With no `random` they have no luck."""
    whole = Tally()
    for master, rate in enumerate(rates):
        ties = int(random.binomial(GAMES, rate)) if random else round(GAMES * rate)
        own = Tally(GAMES, Counter({TIE: ties}), Counter({TIE: ties}))
        if old_rates is not None:
            own.products[TIE] = round(ties * old_rates[master])
        whole.add(own)
        whole.by_master |= {master: own} if len(rates) > 1 else {}
    return Sample(setup, whole, check)


def reach(found):
    return (found.high - found.low) / 2


@pytest.mark.parametrize("deviation", [0, 0.005, 0.01, 0.05])
def test_an_interval_holds_the_mean_of_all_possible_masters(deviation):
    random = np.random.default_rng(0)
    samples = [sample_of(random.normal(0.4, deviation, 3), random) for _ in range(TRIALS)]
    assert np.mean([each.estimate(TIE).side_of(0.4) == 0 for each in samples]) > 0.9
    by_luck = np.mean([each.by_luck.estimate(TIE).side_of(0.4) == 0 for each in samples])
    assert (by_luck > 0.9) == (deviation == 0)


def test_masters_who_agree_add_nothing_and_others_add_students_interval():
    agreed, split = sample_of([0.4, 0.401, 0.402]), sample_of([0.3, 0.4, 0.5])
    assert agreed.estimate(TIE) == agreed.by_luck.estimate(TIE)
    added = reach(split.estimate(TIE)) - reach(split.by_luck.estimate(TIE))
    assert added == pytest.approx(4.303 * 0.1 / 3**0.5, rel=0.01)
    assert sample_of([0, 0, 0.9]).estimate(TIE)[1:] == (0, 1)


def test_what_a_seed_does_under_both_rules_cancels():
    rates = [0.3, 0.4, 0.5]
    old = sample_of(rates)
    alike, unlike = (
        sample_of(new, setup=NEW, old_rates=rates)
        for new in ([0.35, 0.45, 0.55], [0.55, 0.45, 0.35])
    )
    assert alike.minus(old, TIE) == alike.by_luck.minus(old.by_luck, TIE)
    assert (alike.minus(old, TIE).side_of(0), unlike.minus(old, TIE).side_of(0)) == (1, 0)


def test_a_shipped_master_has_the_disagreement_that_was_measured_for_it():
    check = SOUND._replace(disagreement=Disagreement({"tie": 0.01, "length": 0.04}, {}, 1000))
    alone = sample_of([0.5], check=check)
    assert reach(alone.estimate(TIE)) == pytest.approx(2 * 1.96 * 0.005, rel=0.02)
    agreed = sample_of([0.5] * 3, check=check)
    added = reach(agreed.estimate(TIE)) - reach(agreed.by_luck.estimate(TIE))
    assert added == pytest.approx(1.96 * 0.005, rel=0.02)
    alone.tally.sums[UNFINISHED] = alone.tally.squares[UNFINISHED] = GAMES // 2
    assert reach(alone.estimate(UNFINISHED)) == pytest.approx(5 * 1.96 * 0.005, rel=0.02)


def test_a_percentile_of_the_length_allows_for_another_master():
    def median(short_games, check, setup=OLD):
        lengths = Counter({10: short_games, 11: 10**6 - short_games})
        return Sample(setup, Tally(10**6, histograms={"length": lengths}), check)

    metric = Metric("length_p50")
    shipped = SOUND._replace(disagreement=Disagreement({"length": 0.04}, {}, 1000))
    # Another master may well move 4 games in 100 from one length to the other, but not 10.
    assert median(510_000, None).estimate(metric) == (10, 10, 10)
    assert median(510_000, shipped).estimate(metric) == (10, 10, 11)
    assert median(600_000, shipped).estimate(metric) == (10, 10, 10)
    assert median(500_000, shipped).estimate(metric) == (10, 10, 11)
    assert median(490_000, shipped, NEW).minus(median(510_000, shipped), metric) == (1, -1, 1)
    assert median(400_000, shipped, NEW).minus(median(600_000, shipped), metric) == (1, 1, 1)


def test_a_change_between_shipped_masters_has_the_larger_disagreement_of_the_two():
    def added(*deviations):
        checks = [
            SOUND._replace(disagreement=Disagreement({}, {"tie": d}, 1000)) for d in deviations
        ]
        old, new = sample_of([0.5], check=checks[0]), sample_of([0.5], None, NEW, checks[1], [0.5])
        return reach(new.minus(old, TIE)) - reach(new.by_luck.minus(old.by_luck, TIE))

    assert added(0.01, 0.01) == pytest.approx(1.96 * 0.01 * 0.5**0.5, rel=0.02)
    assert added(0.01, 0.03) == added(0.03, 0.01) == pytest.approx(3 * added(0.01, 0.01))


def test_the_error_of_learning_takes_no_change_beyond_what_is_possible():
    old, new = sample_of([0.1, 0.9]), sample_of([0.9, 0.1], None, NEW, SOUND, [0.1, 0.9])
    assert new.minus(old, TIE)[1:] == (-1, 1)


def test_nothing_is_clear_among_weak_masters():
    weak = sample_of([0.4] * 3, check=Check("weak", "loses"))
    assert weak.estimate(TIE) == weak.by_luck.estimate(TIE)
    assert (weak.estimate(TIE).side_of(0), weak.by_luck.estimate(TIE).side_of(0)) == (0, 1)
    assert weak.estimate(TIE).shifted(1).scaled(2).side_of(0) == 0


def measured(values):
    """Masters who play without luck, from their values by master and by figure."""

    def games(row):
        return Games(10**8, lambda metric: (value := row[int(metric.of)], value, value + 1e-6))

    kin = tuple(Metric("bought", str(card)) for card in range(values.shape[1]))
    return Measured(games(values.mean(axis=0)), list(map(games, values))), kin


def test_a_card_that_all_happen_to_agree_on_is_no_surer_than_the_others():
    found, kin = measured(np.array([[0, 1.0], [0, 2.0], [0, 3.0]]))
    assert found.reach(kin[0]) == 0
    assert found.reach(kin[0], kin, is_count=True) == pytest.approx(1.96 * (0.5 / 3) ** 0.5, 0.01)
    assert found.reach(kin[1], kin, is_count=True) == found.reach(kin[1])


def test_twenty_changes_that_are_all_nothing_are_seldom_called_clear():
    random, wrong = np.random.default_rng(0), 0
    for _ in range(200):
        values = random.normal(0, 1, (3, 20))
        found, kin = measured(values)
        reaches = [found.reach(each, kin) * stretch(ERROR_RATE / 20) for each in kin]
        wrong += any(abs(values.mean(axis=0)) > reaches)
    assert wrong < 200 * 0.12
