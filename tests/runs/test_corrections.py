"""Folders from before the standings and `bonus_decides` were corrected. Never edit the fixtures."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import analyzer
from tests.support.places import FIXTURES

pytestmark = pytest.mark.usefixtures("no_charts")
PAIR = "simulate three-line --strategy novice --strategy casual --handicap casual:actions=4"
# Each folder was made by its command, with --games 20 --save-games.
COMMANDS = {
    "lines": f"{PAIR} --handicap novice:lines_to_win=1",
    "actions": f"{PAIR} --details",
    "bonus": "simulate unchibasami --players 3 --details",
    "plain": "simulate unchibasami --players 3",
}


def copy(name):
    shutil.copytree(FIXTURES / "runs-1-saved-games" / name, "run")


@pytest.mark.parametrize(
    ("name", "kept"), [("lines", 0), ("actions", 20), ("bonus", 0), ("plain", 20)]
)
def test_only_a_tally_whose_meaning_changed_is_played_again(document, played, name, kept):
    copy(name)
    columns = list(pd.read_parquet("run/games"))
    longer = document(COMMANDS[name], "--games", 30, "--save-games", "--out", "run")
    assert min(each.start for each in played) == kept
    assert longer == document(COMMANDS[name], "--games", 30)
    rows = pd.read_parquet("run/games")
    assert (list(rows), list(rows["game"])) == (columns, list(range(30)))
    for metric in ("comeback", "lead_changes"):
        assert rows[metric].mean() == pytest.approx(longer["metrics"][metric]["mean"])
    played.clear()
    document(COMMANDS[name], "--games", 40, "--save-games", "--out", "run")
    assert min(each.start for each in played) == 30
    assert len(list(Path("run").glob("games-*"))) == (name == "lines")


def test_outdated_rows_are_set_aside(cli):
    copy("lines")
    before = pd.read_parquet("run/games")
    assert (
        "games-outdated-1"
        in cli(COMMANDS["lines"], *["--games", "9", "--save-games", "--out", "run"]).stderr
    )
    pd.testing.assert_frame_equal(pd.read_parquet("run/games-outdated-1"), before)


@pytest.mark.parametrize(
    ("name", "words"),
    [("lines", "lines made"), ("bonus", "level before"), ("actions", ""), ("plain", "")],
)
def test_report_shows_a_result_as_it_was_and_says_if_it_is_outdated(cli, name, words):
    copy(name)
    stored = json.loads(Path("run/result.json").read_text())
    result = analyzer.report("run")
    assert json.loads(Path("run/result.json").read_text()) == stored
    assert len(result.notes) - len(stored["notes"]) == bool(words)
    assert words in Path("run/report.html").read_text(encoding="utf-8")
    assert words in cli("report run --json").stderr
    cli(COMMANDS[name], "--games", 20, "--out", "run")
    notes = analyzer.report("run").notes
    assert [each for each in notes if not each.startswith("Minutes are")] == stored["notes"]
