"""That a pilot spends games where the doubt is, and leaves the verdicts their error rate."""

from collections import Counter

import numpy as np
import pytest

import analyzer
from analyzer.engine import scheduler
from analyzer.engine.scheduler import Engine
from analyzer.model.metrics import MetricSpec
from analyzer.stats.estimates import ERROR_RATE
from analyzer.stats.intervals import estimate
from analyzer.stats.tallies import Extra
from analyzer.studies.balance import plan
from analyzer.studies.balance.verdicts import games_to_settle, is_at_margin, judge
from analyzer.studies.pairing import games_to_play_on, play_on
from tests.support.driver import setup_of

MARGIN, TRIALS = 0.01, 3000
FINEST = plan.SIZES["quick"].finest * MARGIN


def paired_difference(chance, effect, differing, games):
    """Of a yes-or-no metric that comes out otherwise in a share of the paired games."""
    up, down, _ = chance.multinomial(
        games, [(differing + effect) / 2, (differing - effect) / 2, 1 - differing]
    ).tolist()
    return estimate(games, up - down, up + down, MetricSpec(0, -1, 1, 1, is_rate=True))


def experiments(effect, differing):
    chance = np.random.default_rng(0)
    for _ in range(TRIALS):
        pilot = paired_difference(chance, effect, differing, 4000)
        games = max(games_to_settle(pilot, 4000, MARGIN, 0, 1, FINEST), 5000)
        yield games, paired_difference(chance, effect, differing, games)


@pytest.mark.parametrize("differing", [0.06, 0.4])
@pytest.mark.parametrize("effect", [0, 0.0099, 0.0101, 0.02, 0.05])
def test_verdicts_keep_their_error_rate(effect, differing):
    found = [each for _, each in experiments(effect, differing)]
    verdicts = Counter(judge(each, MARGIN, 1) for each in found)
    right = "supported" if effect > MARGIN else "no_effect"
    wrong = TRIALS - verdicts[right] - verdicts["undecided"]
    # Each bound is the rate itself and three standard errors.
    assert wrong / TRIALS < ERROR_RATE / 2 + 0.009
    assert sum(each.side_of(effect) != 0 for each in found) / TRIALS < ERROR_RATE + 0.012
    left_open = [
        each
        for each in found
        if judge(each, MARGIN, 1) == "undecided" and not is_at_margin(each, MARGIN)
    ]
    assert len(left_open) / TRIALS < 0.01


def test_a_clear_effect_gets_few_games_and_a_close_one_no_millions():
    far, near = (np.mean([games for games, _ in experiments(each, 0.4)]) for each in (0.08, 0.01))
    assert 10 * far < near < 100_000


@pytest.mark.usefixtures("no_charts")
def test_the_pilot_has_its_own_deals_and_sizes_only_the_doubtful(monkeypatch):
    monkeypatch.setitem(plan.SIZES, "quick", plan.Effort(0.01, 1, 100, finest=0.42))
    seeds, play_chunk = Counter(), scheduler.play_chunk

    def spy(chunk):
        if len(chunk.group) > 1:
            seeds[chunk.seed] += len(chunk.games)
        return play_chunk(chunk)

    monkeypatch.setattr(scheduler, "play_chunk", spy)
    run = analyzer.balance("unchibasami", players=2, size="quick", margin=0.03, seed=7).document
    assert (set(seeds), seeds[8]) == ({7, 8}, 4 * 2000)
    rows = run["claims"] + run["master_claims"]
    assert all(row["verdict"] != "undecided" or row["at_margin"] for row in rows)
    sizes = {(row["claim"], row["variant"]): row["games"] for row in run["claims"]}
    assert sizes["fewer_comebacks", "reduction"] > 2000 == sizes["fewer_comebacks", "second-double"]


def test_tables_that_are_played_on_share_their_games_and_equal_a_fresh_run(played):
    table, wanted = setup_of("unchibasami", 3), {1: 500, 3: 300}
    variants = ("reduction", "basic", "second-double")
    group = table, *(table.varied(table.game.variants[name]) for name in variants)
    [begun] = Engine().play([group], 100, 4, Extra.DETAILS)
    played.clear()
    found = play_on(begun, wanted, 4, Engine())
    assert [number for games in played for number in games] == list(range(100, 500))
    assert games_to_play_on(100, wanted) == 400 + 400 + 200
    for place, games in wanted.items():
        assert list(found[place]) == Engine().play([(table, group[place])], games, 4)[0]
