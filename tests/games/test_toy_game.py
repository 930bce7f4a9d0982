"""A game with only the core is enough for the shared code, and the rest says what it lacks."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from tests.support import toy_game

pytestmark = pytest.mark.usefixtures("toy_game", "no_charts")


def holds(estimate, value):
    return estimate["low"] <= value <= estimate["high"]


def test_simulate_gives_the_figures_that_can_be_worked_out(document):
    result = document("simulate climb --players 2 --set rounds=1 --games 20k --details --out run")
    # A random player moves 1 with chance 2/3, and 0 or 2 with chance 1/6 each.
    assert holds(result["metrics"]["tie"], 4 / 9 + 2 / 36)
    assert result["metrics"]["length"]["mean"] == 2
    assert all(holds(seat["score"], 1) for seat in result["seats"])
    assert Path("run/report.html").exists()


def test_compare_plays_every_count_up_to_six(document):
    rows = document("compare climb rounds=1 rounds=4 --games 200 --out run")["differences"]
    longer = {
        row["players"]: row["difference"]["mean"] for row in rows if row["metric"] == "length"
    }
    assert longer == {players: 3 * players for players in range(2, 7)}


def test_sweep_plays_and_saves_every_cell(cli, document):
    command = "sweep climb --vary rounds=1..3 --vary players=2,6 --games 50 --save-games --out run"
    lengths = [cell["metrics"]["length"]["mean"] for cell in document(command)["cells"]]
    assert lengths == [2, 6, 4, 12, 6, 18]
    assert cli("report run").exit_code == 0


def test_suggest_finds_a_change(document):
    result = document("suggest climb --players 2 --target length<5 --games 300")
    assert result["suggestions"][0]["sentence"] == "Set rounds to 2."


def test_its_own_metrics_are_estimated_and_saved(document):
    command = "simulate climb --players 2 --set rounds=1 --games 20k --save-games --out run"
    metrics, games = document(command)["metrics"], pd.read_parquet("run/games")
    assert holds(metrics["summit"], 1 - (5 / 6) ** 2)
    assert holds(metrics["height[best]"], 2 - (5 / 6) ** 2 - (1 / 6) ** 2)
    assert games["height[best]"].equals(games[["score_0", "score_1"]].max(axis=1))
    assert games["summit"].mean() == metrics["summit"]["mean"]


def test_its_own_metrics_are_compared_in_their_own_words_and_units(document):
    result = document("compare climb rounds=1 rounds=2 --players 2 --games 400k")
    [change] = (row["difference"] for row in result["differences"] if row["metric"] == "summit")
    assert holds(change, (5 / 6) ** 2 - (35 / 36) ** 2)
    said = " ".join(result["findings"])
    assert "gives fewer games that reach the summit: -2" in said
    assert re.search(r"gives a higher climb: \+1\S* ±\S+ points at 2 players", said)


def test_its_own_metrics_can_be_swept_and_aimed_at(document):
    swept = document("sweep climb --vary rounds=1,2 --players 2 --games 2k --out run")
    assert any("largest change in summit" in each for each in swept["findings"])
    found = document("suggest climb --players 2 --target summit>0.2 --games 2k")
    assert found["suggestions"][0]["sentence"] == "Set rounds to 1."


def test_a_tally_that_lacks_a_new_metric_is_played_again(document, monkeypatch):
    command = "simulate climb --players 2 --set rounds=1 --games 500"
    with monkeypatch.context() as earlier:
        earlier.setattr(toy_game, "GAME", replace(toy_game.GAME, own_metrics=()))
        assert "summit" not in document(command, "--out", "run")["metrics"]
    assert document(command, "--out", "run") == document(command)


def test_its_rules_are_listed(cli):
    assert "Turns for each player" in cli("rules climb").stdout


@pytest.mark.parametrize(
    ("command", "lack"),
    [
        ("advise climb", "no events to count"),
        ("balance climb", "no hand-written players"),
        ("tune climb", "no hand-written players"),
        ("tournament climb", "two or more different strategies"),
        ("replay climb", "no narration"),
        ("simulate climb --deck cards.csv", "no deck"),
        ("simulate climb --handicap random:rounds=1", "no handicaps"),
        ("simulate climb --strategy expert", "random"),
        ("suggest climb --target skill_edge>0.1", "unknown metric"),
    ],
)
def test_a_command_says_what_the_game_lacks(cli, command, lack):
    result = cli(command)
    assert (result.exit_code, lack in result.stderr) == (2, True), result.stderr
