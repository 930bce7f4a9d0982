"""The balance report's verdicts and findings."""

import shlex
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import analyzer
from analyzer.displays.registry import exhibits
from analyzer.games import load_game, three_line
from analyzer.model.metrics import MetricDefinition, rate_spec
from analyzer.stats.estimates import Estimate
from analyzer.studies.balance import flaws, plan
from analyzer.studies.balance.verdicts import games_needed, judge, weigh
from kernels.core.records import Row

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture(autouse=True)
def _few_decks(monkeypatch):
    for name, effort in plan.SIZES.items():
        monkeypatch.setitem(plan.SIZES, name, effort._replace(decks=10))


@pytest.mark.parametrize(
    ("low", "high", "if_more_is_claimed", "if_less_is_claimed"),
    [
        (0.011, 0.03, "supported", "contradicted"),
        (-0.03, -0.011, "contradicted", "supported"),
        (-0.009, 0.009, "no_effect", "no_effect"),
        (0.004, 0.005, "no_effect", "no_effect"),
        (0, 0, "no_effect", "no_effect"),
        (0.009, 0.05, "undecided", "undecided"),
        (0.01, 0.05, "undecided", "undecided"),
        (-0.02, 0.02, "undecided", "undecided"),
    ],
)
def test_one_difference_against_the_margin(low, high, if_more_is_claimed, if_less_is_claimed):
    difference = Estimate((low + high) / 2, low, high)
    assert (judge(difference, 0.01, 1), judge(difference, 0.01, -1)) == (
        if_more_is_claimed,
        if_less_is_claimed,
    )


@pytest.mark.parametrize(
    ("main", "other", "contrary_decks", "expected"),
    [
        ("supported", "no_effect", 9, ("supported", [])),
        ("supported", "undecided", 10, ("depends", ["10 of 100 decks"])),
        ("supported", "contradicted", 0, ("depends", ["a reading"])),
        ("contradicted", "supported", 0, ("depends", ["a reading"])),
        ("contradicted", "contradicted", 100, ("contradicted", [])),
        ("no_effect", "contradicted", 50, ("no_effect", [])),
        ("undecided", "contradicted", 50, ("undecided", [])),
    ],
)
def test_what_makes_a_verdict_depend(main, other, contrary_decks, expected):
    decks = ["contradicted"] * contrary_decks + ["undecided"] * (100 - contrary_decks)
    assert weigh(main, [("a reading", other)], decks) == expected


def test_the_games_needed_would_settle_it():
    needed = games_needed(Estimate(0.015, 0.005, 0.025), 0.01, 10_000)
    reach = 0.01 * (10_000 / needed) ** 0.5
    assert judge(Estimate(0.015, 0.015 - reach, 0.015 + reach), 0.01, 1) == "supported"
    assert needed <= 100_000
    assert games_needed(Estimate(0.01, 0, 0.02), 0.01, 10_000) == 50_000


def test_the_best_counts_have_the_mildest_clear_flaws():
    def best(*intervals):
        rows = [(players, "tie", low, high) for players, (low, high) in enumerate(intervals, 2)]
        return flaws.best_counts(
            load_game("three-line"),
            pd.DataFrame(rows, columns=["players", "metric", "value_low", "value_high"]),
        )

    assert best((0.0, 0.3), (0.11, 0.12), (0.01, 0.02)) == [2, 4]
    assert best((0.3, 0.4), (0.15, 0.2), (0.18, 0.25)) == [3, 4]


def test_a_deck_with_no_specials_gives_no_effect_throughout(document):
    Path("plain.csv").write_text(
        "kind,value,count\npoop,3,15\npoop,-2,9\nfly,1,2\nfly,2,2\nmaggot,3,4"
    )
    run = document("balance unchibasami --deck plain.csv --games 100")
    assert len(run["claims"]) == 16
    assert {
        (row["verdict"], row["decks"], *row["difference"].values()) for row in run["claims"]
    } == {("no_effect", 0, 0, 0, 0)}
    assert Path(run["report"]).is_file()
    assert [note for note in run["notes"] if "pace" not in note] == []


@pytest.mark.parametrize("seed", range(3))
def test_200_games_settle_nothing_by_chance(document, seed):
    run = document("balance unchibasami --games 200 --seed", seed)
    settled = [row for row in run["claims"] if row["verdict"] != "undecided"]
    assert len(settled) <= 1
    # By luck so few games may show a real effect. The reduction rule does raise both rates.
    assert all(
        row["variant"] == "reduction" and row["adjusted_difference"]["low"] > 0.01
        for row in settled
    )
    assert all(row in settled or row["games_needed"] > 200 for row in run["claims"])
    assert not any("has an advantage" in line for line in run["findings"])


def test_the_commands_of_a_finding_give_its_numbers(cli, document):
    run = document(
        "balance unchibasami --players 3 --games 20k --size quick --set toilets=1 --seed 2"
    )
    commands = {line for each in run["evidence"] for line in each["commands"]}
    found = {line: document("", *shlex.split(line, comments=True)[1:]) for line in commands}
    assert all(each["commands"] for each in run["evidence"])

    def one(*words):
        return next(
            each for line, each in sorted(found.items()) if all(word in line for word in words)
        )

    for claim in run["claims"]:
        metric = "comeback" if claim["claim"] == "fewer_comebacks" else "skill_edge"
        rows = one("compare", f"basic {claim['variant']}", "expert")["differences"]
        assert [claim["difference"]] == [
            row["difference"] for row in rows if row["metric"] == metric
        ]
        assert claim["adjusted_difference"]["low"] < claim["difference"]["low"]
    metrics = {row["metric"]: row["value"] for row in run["by_game"][0]["metrics"]}
    of_masters = {row["metric"]: row["value"] for row in run["by_game"][0]["master_metrics"]}
    assert one("simulate", "--details", "master")["metrics"].items() < of_masters.items()
    assert one("simulate", "--details", "expert")["metrics"].items() < metrics.items()
    assert (
        one("simulate", "--details", "expert")["length_percentiles"]["95"] == metrics["length_p95"]
    )

    comeback = next(each for each in run["evidence"] if "biggest comeback" in each["text"])
    told = cli("", *shlex.split(comeback["commands"][0], comments=True)[1:]).stdout
    [winner] = one("the biggest comeback")["games"][0]["winners"]
    standings = [
        list(map(int, line.split(":")[1].split(",")))
        for line in told.splitlines()
        if "Scores:" in line
    ]
    assert (
        f"from {max(max(scores) - scores[winner] for scores in standings)} points"
        in comeback["text"]
    )


def test_what_depends_on_skill_comes_first_then_a_flaw_whose_command_finds_a_cure(document):
    run = document("balance three-line --players 5 --players 2 --games 300")
    depends, first, *_ = run["evidence"]
    assert all("depends on how well" in each for each in (run["summary"][0], depends["headline"]))
    assert ("never finish" in first["headline"], run["by_game"][0]["best_players"]) == (True, [2])
    cure = document("", *shlex.split(first["cure"])[1:], "--vary", "lines_to_win=1", "--games", 200)
    assert (cure["suggestions"][0]["players"], cure["suggestions"][0]["meets_targets"]) == (5, True)


@pytest.mark.parametrize(("size", "probed"), [("default", {3}), ("thorough", {2, 3})])
def test_what_each_size_checks(size, probed):
    result = analyzer.balance("unchibasami", players=[2, 3], size=size, games=100)
    checks = result.tables["unchibasami-checks"]
    counts = checks.groupby("kind")["players"].apply(set).to_dict()
    assert counts == {
        "main": {2, 3},
        "measure": {2, 3},
        "skill": {2, 3},
        "reading": probed,
        "deck": probed,
    }
    assert checks["check"].str.contains("search").any() == (size == "thorough")
    assert checks.query("kind == 'reading'")["check"].nunique() == 4


def test_one_game_still_makes_a_report(cli):
    result = cli("balance --games 1 --players 2 --set doubles=1 --set actions=3")
    assert (result.exit_code, "nan" in result.stdout) == (0, False)
    assert "(doubles=1) and Three-Line (actions=3)" in " ".join(result.stdout.split())


def test_a_rule_that_is_already_in_play_is_not_said_to_be_harmless(document):
    run = document("balance unchibasami --variant reduction --players 4 --games 100")
    assert not any("no practical difference" in line for line in run["findings"])
    assert sum("could not be tested" in line for line in run["findings"]) == 4
    assert sum("already play without" in line for line in run["findings"]) == 2


def test_a_cure_may_undo_the_option_that_causes_the_flaw(document):
    run = document(
        "balance three-line --set lines_to_win=9 --set exhausted=draw --players 2 --games 50"
    )
    assert "--vary options --vary lines_to_win --players 2" in run["evidence"][0]["cure"]


def test_a_game_of_one_round_is_decided_by_one_pot(document):
    Path("short.csv").write_text("kind,value,count\npoop,3,5")
    run = document("simulate unchibasami --deck short.csv --details --games 200")["metrics"]
    assert run["one_step_decides"]["mean"] == pytest.approx(1 - run["tie"]["mean"])


@pytest.mark.parametrize(
    ("game", "chart", "words"),
    [
        ("three-line", "strategies", "4 games for each strategy"),
        ("three-line", "board", "This chart: 20 games."),
        ("three-line", "seats", "40 games at each main table, seed"),
        ("unchibasami", "checks", "40 games at each main table and 30 on each deck"),
    ],
)
def test_a_caption_gives_the_games_that_its_chart_rests_on(monkeypatch, game, chart, words):
    monkeypatch.setitem(plan.SIZES, "quick", plan.Effort(1, decks=2, deck_games=30))
    result = analyzer.balance(game, players=2, games=40, size="quick")
    assert words in {each.name: each.source for each in exhibits(result)}[f"{game}-{chart}"]


def test_a_games_own_metric_is_judged_by_its_own_limit(monkeypatch):
    marathon = MetricDefinition(
        "marathon",
        "games of over five turns",
        lambda rules, limits: rate_spec(lambda outcomes: outcomes[Row.LENGTH] > 5),
        better=-1,
        limit=0.1,
    )
    monkeypatch.setattr(three_line, "GAME", replace(three_line.GAME, own_metrics=[marathon]))
    result = analyzer.balance("three-line", players=2, games=40, size="quick")
    [finding] = (
        each
        for each in result.document["evidence"]
        if "over five" in each["headline"] and each["cure"]
    )
    assert '"marathon<0.1"' in finding["cure"]
    assert any("games of over five turns is about" in each for each in result.document["summary"])
    assert "games of over five turns" in [
        panel.get_title("left") for panel in result.plot("three-line-metrics").axes
    ]
