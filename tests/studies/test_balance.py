"""The balance report, from its games to its pages. Its sentences have tests of their own."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import analyzer
from analyzer.engine.progress import WATCHER, Watcher
from analyzer.games import load_game, three_line, unchibasami
from analyzer.model.game import BalanceGames
from analyzer.model.metrics import MetricDefinition, rate_spec
from analyzer.studies.balance import plan
from kernels.core.records import Row
from tests.support.places import INPUTS

pytestmark = pytest.mark.usefixtures("no_charts", "few_decks")
PLAIN_PILE = "kind,value,count\npoop,1,8\npoop,2,8\npoop,3,6\npoop,-1,4\n"


def words_on(page):
    advice = [text for each in page["advice"] for text in each.values()]
    return " ".join([page["about"], *page["findings"], *advice, page["limits"]])


def test_the_built_in_deck(practised):
    run = analyzer.balance("unchibasami", players=4, size="quick").document
    [game] = run["by_game"]
    page, cards = game["first_page"], {row["card"]: row for row in game["cards"]}
    assert (run["summary"], len(run["summary"]), practised) == (page["findings"], 5, [])
    assert not re.search(r"seat|Bonferroni|analyzer|\w=|--", words_on(page))
    assert "master_claims" not in run
    assert run["claims"][0]["main_verdict"] == "contradicted"
    assert all(row["decks"] == 2 for row in run["claims"])
    for row in run["claims"]:
        assert row["least_by_player"] <= row["difference"]["mean"] <= row["most_by_player"]

    reduction, second = (each["text"] for each in page["advice"])
    assert re.search(r"take nothing 4\d%→3\d%.* by the bonus \d+%→\d+%", reduction)
    assert second.endswith("Together with reduction, it is the same game as reduction alone.")
    share = cards["double"]["points_share"]["mean"]
    assert f"{share:.0%} of the winners' points come from DOUBLE pots" in " ".join(run["findings"])
    assert "one master among novices wins" in words_on(page)
    assert "Our best counter-strategy gained" in page["limits"], "run tools.attack_masters"
    assert {*cards["F1"]} >= {"opening_wins", "takes_pot", "kept"}
    assert "opening_wins" not in cards["poop 5"]
    assert [row["variant"] for row in game["luck"]] == ["basic", "reduction", "second-double"]


def test_a_quick_report_and_the_default_one_never_contradict_each_other(monkeypatch):
    """The default one goes on from the same games, and shares every check with the quick one."""
    sizes = BalanceGames(quick=10_000, default=60_000, others=5000, cure=100)
    monkeypatch.setattr(unchibasami, "GAME", replace(unchibasami.GAME, balance_games=sizes))
    quick, default = (
        analyzer.balance("unchibasami", players=2, size=size) for size in ("quick", "default")
    )
    checks = (
        each.tables["unchibasami-checks"].query("kind != 'main'") for each in (quick, default)
    )
    assert next(checks).equals(next(checks))
    keys = ["variant", "strategy", "metric"]
    both = quick.tables["unchibasami-effects"].merge(default.tables["unchibasami-effects"], on=keys)
    clear, sized = (
        both[both["clear_x"]],
        both[(both[["size_x", "size_y"]] != "unknown").all(axis=1)],
    )
    assert len(clear) > 20 < len(sized)
    assert (clear["difference_x"] * clear["difference_y"] > 0).all()
    assert sized["size_x"].equals(sized["size_y"])


def test_a_deck_with_no_specials_gives_no_effect_throughout(document, practised):
    Path("plain.csv").write_text(PLAIN_PILE + "fly,1,2\nfly,2,2\nmaggot,3,4")
    run = document("balance unchibasami --deck plain.csv --games 100 --players 2 --learn-games 8")
    verdicts = {
        (row["verdict"], row["decks"], *row["difference"].values()) for row in run["claims"]
    }
    assert (verdicts, sum(practised)) == ({("no_effect", 0, 0, 0, 0)}, 3 * 8)
    assert Path(run["report"]).is_file()
    assert [note for note in run["notes"] if "pace" not in note] == []


@pytest.mark.parametrize("seed", range(2))
def test_200_games_settle_nothing_by_chance(document, seed):
    run = document("balance unchibasami --games 200 --seed", seed)
    settled = [row for row in run["claims"] if row["verdict"] != "undecided"]
    assert (len(run["claims"]), len(settled) <= 1) == (16, True)
    # By luck so few games may show a real effect. The reduction rule does raise both rates.
    assert all(row["variant"] == "reduction" and row["direction"] > 0 for row in settled)
    assert all((row["games_needed"] or 201) > 200 for row in run["claims"])


def test_the_commands_of_a_finding_give_its_numbers(document):
    run = document("balance unchibasami --players 3 --games 2k --variant second-double --seed 2")
    commands = {line for each in run["evidence"] for line in each["commands"]}
    found = {line: document("", *shlex.split(line)[1:]) for line in commands}

    def one(command, *words, is_mixed=False):
        [line] = (
            line
            for line in found
            if all(word in line for word in (command, *words)) and ("novice" in line) == is_mixed
        )
        return found[line]

    comebacks, _, skill, _ = run["claims"]
    for claim, metric in ((comebacks, "comeback"), (skill, "win_share[master]")):
        rows = one("compare", "basic reduction", is_mixed=claim is skill)["differences"]
        assert [row["difference"] for row in rows if row["metric"] == metric] == [
            claim["difference"]
        ]
        assert claim["adjusted_difference"]["low"] < claim["difference"]["low"]
    metrics = {row["metric"]: row["value"] for row in run["by_game"][0]["master_metrics"]}
    assert one("simulate")["metrics"].items() < metrics.items()
    advice = run["by_game"][0]["first_page"]["advice"][1]
    assert advice["text"].startswith("It changes nothing in the rules and cards as given.")


def test_the_worst_flaw_comes_with_a_cure_that_works(document):
    run = document("balance three-line --players 5 --players 2 --games 300")
    [game], flaw = run["by_game"], run["evidence"][0]
    assert re.match(r"Too many games run out .* The best of \d+ new rules", run["summary"][0])
    assert (game["best_players"], game["first_page"]["advice"]) == ([2], [])
    assert [each["player"] for each in game["cure_by_player"]] == [*plan.LEVELS]
    mended = document(
        "simulate three-line --players 5 --strategy expert --games 500", *game["cure"]["arguments"]
    )
    assert mended["metrics"]["unfinished"]["high"] < 0.05
    more = document("", *shlex.split(flaw["cure"])[1:], "--vary", "lines_to_win=1", "--games", 200)
    assert (more["suggestions"][0]["players"], more["suggestions"][0]["meets_targets"]) == (5, True)


def test_a_cure_may_undo_the_option_that_causes_the_flaw(document):
    command = "balance three-line --set lines_to_win=9 --set exhausted=draw --players 2 --games 50"
    run = document(command, "--learn-games", 0)
    assert "--vary options --vary lines_to_win" in run["evidence"][0]["cure"]


@pytest.mark.parametrize(("size", "read"), [("default", {3}), ("thorough", {2, 3})])
def test_what_each_size_checks(size, read):
    result = analyzer.balance("unchibasami", players=[2, 3], size=size, games=100, learn_games=0)
    checks = result.tables["unchibasami-checks"]
    counts = checks.groupby("kind")["players"].apply(set).to_dict()
    assert counts == {"main": {2, 3}, "skill": {2, 3}, "deck": {2, 3}, "reading": read}
    assert checks.query("kind == 'reading'")["check"].nunique() == 4
    styles = result.tables["unchibasami-strategies"]["strategy"]
    assert styles.str.contains("search").any() == ("unchibasami-leader" in result.charts)
    assert ("unchibasami-lengths" in result.charts) == (size == "thorough")


def test_a_quick_report_on_new_cards_learns_briefly_at_one_player_count(practised):
    run = analyzer.balance("unchibasami", deck=INPUTS / "deck.csv", size="quick", games=40).document
    short = int(0.4 * load_game("unchibasami").learning.first_use_games)
    assert ({row["players"] for row in run["claims"]}, sum(practised)) == ({4}, 3 * 3 * short)
    assert {row["players"] for row in run["by_game"][0]["metrics"]} == {2, 3, 4, 5}
    assert f"--learn-games {short}" in run["evidence"][0]["commands"][0]


def test_one_game_still_makes_a_report(cli):
    result = cli("balance --games 1 --players 2 --set doubles=1 --set actions=3 --learn-games 0")
    assert (result.exit_code, "nan" in result.stdout) == (0, False)
    assert "(doubles=1) and Three-Line (actions=3)" in " ".join(result.stdout.split())


def test_the_progress_total_never_grows():
    planned = []

    class Counting(Watcher):
        def planned(self, games):
            planned.append(games)

    token = WATCHER.set(Counting())
    try:
        analyzer.balance(players=4, games=100)
    finally:
        WATCHER.reset(token)
    assert planned[0] > 0 >= max(planned[1:])


@pytest.mark.parametrize(
    ("cards", "said"),
    [
        ("poop,40,1", "One card decides games: poop 40."),
        ("poop,-60,1", "One card loses games: poop -60."),
        ("poop,4,1", None),
    ],
)
def test_a_card_that_decides_games_is_named(cards, said):
    Path("cards.csv").write_text(PLAIN_PILE + cards)
    sizes = {"players": 4, "size": "quick", "games": 6000, "learn_games": 0}
    text = " ".join(analyzer.balance("unchibasami", deck="cards.csv", **sizes).document["summary"])
    assert said in text if said else "One card" not in text
    assert "DOUBLE" not in text


def test_changed_rules_are_told_in_words():
    changes = {"set": {"specials": "on_draw", "hand": 3}, "learn_games": 0}
    run = analyzer.balance("unchibasami", players=4, games=400, **changes).document
    page = run["by_game"][0]["first_page"]
    assert "Each player holds a hand of 3 cards." in page["limits"]
    assert "The best play may do better" in page["limits"]
    assert "=" not in words_on(page)


def test_a_game_of_one_round_is_decided_by_one_pot(document):
    Path("short.csv").write_text("kind,value,count\npoop,3,5")
    run = document("simulate unchibasami --deck short.csv --details --games 200")["metrics"]
    assert run["one_step_decides"]["mean"] == pytest.approx(1 - run["tie"]["mean"])


def test_a_games_own_metric_is_judged_by_its_own_limit(monkeypatch):
    marathon = MetricDefinition(
        "marathon",
        "games of over five turns",
        lambda rules, limits: rate_spec(lambda outcomes: outcomes[Row.LENGTH] > 5),
        better=-1,
        limit=0.1,
        title="Games of over five turns",
    )
    monkeypatch.setattr(three_line, "GAME", replace(three_line.GAME, own_metrics=[marathon]))
    result = analyzer.balance("three-line", players=2, games=40, size="quick")
    [finding] = (
        each
        for each in result.document["evidence"]
        if "over five" in each["headline"] and each["cure"]
    )
    assert '"marathon<0.1"' in finding["cure"]
    assert any(
        "Games of over five turns is past our limit" in each for each in result.document["summary"]
    )
    assert "Games of over five turns" in [
        panel.get_title("left") for panel in result.plot("three-line-metrics").axes
    ]
