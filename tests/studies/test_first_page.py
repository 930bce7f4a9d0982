"""What the first page of the balance report says."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analyzer
from analyzer.inputs.table_spec import read_table
from analyzer.stats.estimates import Estimate
from analyzer.stats.intervals import signed_ratio
from analyzer.studies.balance import headlines, plan
from analyzer.studies.balance.card_headlines import card_headlines
from analyzer.studies.balance.luck import steps_between
from analyzer.studies.tidy_tables import tidy
from tests.support.figures import totals_of

pytestmark = pytest.mark.usefixtures("no_charts")
PLAIN_PILE = "poop,1,8\npoop,2,8\npoop,3,6\npoop,-1,4\n"


@pytest.fixture(autouse=True)
def _few_decks(monkeypatch):
    monkeypatch.setitem(plan.SIZES, "quick", plan.SIZES["quick"]._replace(decks=2))


def report(cards=None, games=4000, **more):
    if cards:
        Path("cards.csv").write_text(f"kind,value,count\n{cards}")
    deck = "cards.csv" if cards else None
    return analyzer.balance(
        "unchibasami", deck=deck, players=4, size="quick", games=games, learn_games=0, **more
    ).document


def words_on(page):
    advice = [text for each in page["advice"] for text in each.values()]
    return " ".join([page["about"], *page["findings"], *advice, page["limits"]])


def test_the_built_in_deck(practised):
    run = report(games=40_000)
    [game] = run["by_game"]
    page, cards = game["first_page"], {row["card"]: row for row in game["cards"]}
    assert (run["summary"], practised) == (page["findings"], [])
    assert 3 <= len(page["findings"]) <= 5
    assert "wins from behind more common" in page["findings"][0]
    assert not re.search(r"seat|Bonferroni|reading|analyzer|\w=|--", words_on(page))
    assert [each["variant"] for each in page["advice"]] == ["reduction", "second-double"]
    assert re.match(r"Use it .* Gains .* Costs", page["advice"][0]["text"])

    share = cards["double"]["points_share"]["mean"]
    assert f"Most of the winners' points come from DOUBLE: {share:.0%}" in words_on(page)
    assert "One card" not in words_on(page)
    assert "Our best attack on a master gained" in page["limits"], "run tools.attack_masters"
    assert {*cards["F1"]} >= {"opening_wins", "takes_pot", "kept"}
    assert "opening_wins" not in cards["poop 5"]
    assert cards["poop 5"]["taker_wins"]["low"] > 0.25
    assert [row["variant"] for row in game["luck"]] == ["basic", "reduction", "second-double"]
    for row in run["master_claims"]:
        assert row["least_by_player"] <= row["difference"]["mean"] <= row["most_by_player"]
        assert (row["decks"], row["checks"] > 5) == (2, True)


@pytest.mark.parametrize(
    ("cards", "said"),
    [
        ("poop,40,1", "One card decides games: poop 40."),
        ("poop,-60,1", "One card loses games: poop -60."),
        ("poop,4,1", None),
    ],
)
def test_a_card_that_decides_games_is_named(cards, said):
    text = " ".join(report(PLAIN_PILE + cards, games=12_000)["summary"])
    assert said in text if said else "One card" not in text
    assert "DOUBLE" not in text


@pytest.mark.parametrize(
    ("wins", "takes", "said"),
    [
        (0.26, 0.2, []),
        (
            0.4,
            0.2,
            ["The first hand decides too much. At 4 players, one with fly 1 in it wins 40%"],
        ),
        (
            0.26,
            0.01,
            ["One card almost never takes a pot: fly 1. At 4 players it does so for 1.0%"],
        ),
    ],
)
def test_a_games_own_measures_of_cards_give_headlines(wins, takes, said):
    def card(label, **rates):
        found = {name: Estimate(rate, rate - 0.005, rate + 0.005) for name, rate in rates.items()}
        return {"card": label, "kind": "bid", "label": label, "copies": 1} | found

    cards = [
        card("fly 1", opening_wins=wins, takes_pot=takes),
        card("fly 2", opening_wins=0.25, takes_pot=0.3),
        card("poop 1", taker_wins=0.3, points_share=0.1) | {"kind": "prize"},
    ]
    quick = plan.Plan([read_table("unchibasami").setup()], plan.SIZES["quick"], 10, 0, 0.01)
    found = list(card_headlines(quick, tidy(cards)))
    assert [each.text.partition("%")[0] + "%" for each in found] == said
    assert all([row["row"] for row in each.rows] == ["fly 1", "fly 2"] for each in found)


def test_changed_rules_are_told_in_words_and_the_page_stays_short():
    page = report(set={"specials": "on_draw", "hand": 3}, games=400)["by_game"][0]["first_page"]
    assert "Each player holds a hand of 3 cards." in page["limits"]
    assert "was not measured" in page["limits"]
    assert "=" not in words_on(page)
    assert len(words_on(page).split()) <= 305


def test_three_line_first_says_what_depends_on_skill():
    run = analyzer.balance("three-line", players=2, size="quick", games=600).document
    [game] = run["by_game"]
    assert "depends on how well people play" in run["summary"][0]
    assert [row["card"] for row in game["cards"]] == ["ditto", "ball"]
    steps = {row["variant"]: row["steps"] for row in game["luck"]}
    assert steps["no-ditto"]["high"] < steps["basic"]["low"]
    assert "Our best attack" in game["first_page"]["limits"], "run tools.attack_masters"
    assert game["first_page"]["advice"][0]["text"].startswith("Do not use it.")


@pytest.mark.parametrize(
    ("share", "players", "steps"), [(2 / 3, 2, 5), (0.8, 2, 10), (0.4, 4, 5), (0.25, 4, 0)]
)
def test_a_step_wins_twice_as_often(share, players, steps):
    rung = Estimate(share, share - 0.001, share + 0.001)
    found = steps_between([rung] * 5, players, 10**6)
    assert found.mean == pytest.approx(steps, abs=0.001)
    assert 0.005 < found.high - found.mean < 0.03


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(("steps", "said"), [(1.3, "1 step"), (2.6, "3 steps"), (-0.2, "0 steps")])
def test_steps_are_counted_in_good_english(players, steps, said):
    row = {"steps": steps, "steps_low": steps - 0.1, "steps_high": steps + 0.1}
    [found] = headlines._luck(pd.DataFrame([row | {"variant": "basic", "players": players}]))
    assert f"about {said} above" in found.text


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


def test_masters_that_the_report_had_to_learn_are_attacked(monkeypatch):
    monkeypatch.setitem(plan.SIZES, "default", plan.Effort(0.001, 1, 50, finest=20))
    [game] = analyzer.balance("unchibasami", players=4, set={"hand": 3}).document["by_game"]
    assert [(row["players"], row["exact"]) for row in game["exploitability"]] == [(4, False)]
    assert "Our best attack on a master gained" in game["first_page"]["limits"]
