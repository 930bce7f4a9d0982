"""What version 0.1.0 stored of masters and game files opens, extends and plays as it did."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from markupsafe import escape

import analyzer
from tests.support.places import FIXTURES

RELEASED = FIXTURES / "runs-1-masters"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())
FOLDERS, PLAYERS = EXPECTED["folders"], EXPECTED["players"]
SIMULATIONS = [name for name, folder in FOLDERS.items() if "at_60_games" in folder]

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture(autouse=True)
def _among_the_released_files(_in_a_scratch_folder):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)


def assert_holds(found, released):
    """A document may have gained keys since the release, but none may have changed."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_holds(found[key], value)
    elif isinstance(released, list):
        for pair in zip(found, released, strict=True):
            assert_holds(*pair)
    else:
        assert found == released


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_is_drawn_again_without_playing(cli, played, practised, name):
    path = Path(name, "result.json")
    stored = json.loads(path.read_text())
    path.unlink()
    assert cli("report", name).exit_code == 0
    assert (json.loads(path.read_text()), played, practised) == (stored, [], [])
    assert Path(name, "report.html").exists()
    assert analyzer.report(name).plot().axes


@pytest.mark.parametrize("name", SIMULATIONS)
def test_a_folder_extends_to_the_numbers_of_an_unbroken_run(document, played, practised, name):
    longer = document(FOLDERS[name]["command"], "--games", 60, "--out", name)
    assert_holds(longer, FOLDERS[name]["at_60_games"])
    # The release may have compiled a game file wrongly, so its games are played again.
    first = 0 if ".py" in FOLDERS[name]["command"] else 40
    assert sorted(game for games in played for game in games) == list(range(first, 60))
    assert practised == []


def test_the_saved_games_of_a_game_file_extend(document):
    name = "goofspiel-master"
    before = pd.read_parquet(f"{name}/games")
    document(FOLDERS[name]["command"], "--games", 60, "--out", name)
    after = pd.read_parquet(f"{name}/games")
    assert list(after["game"]) == list(range(60))
    pd.testing.assert_frame_equal(after.head(40), before)


@pytest.mark.parametrize("name", [name for name in FOLDERS if name not in SIMULATIONS])
def test_the_command_of_any_other_folder_goes_on_in_it(cli, name):
    manifest = Path(name, "manifest.json").read_text()
    result = cli(FOLDERS[name]["command"], "--out", name)
    assert result.exit_code == 0, result.stderr
    assert Path(name, "manifest.json").read_text() == manifest


@pytest.mark.parametrize("game", PLAYERS)
def test_a_stored_player_plays_as_it_did(document, practised, game):
    assert_holds(document(PLAYERS[game]["command"]), PLAYERS[game]["figures"])
    assert practised == []


def test_a_released_report_keeps_its_words_and_leaves_no_stale_table_when_it_goes_on(cli):
    name = "goofspiel-balance"
    stored, charts = analyzer.load(name).document, analyzer.report(name).charts
    page, old = Path(name, "report.html"), Path(name, "goofspiel.py-master-metrics.csv")
    assert {f"goofspiel.py-{each}" for each in ("metrics", "seats", "ladder", "leader")} <= {
        *charts
    }
    told = [*stored["by_game"][0]["first_page"]["findings"], stored["evidence"][0]["text"]]
    assert [each for each in told if escape(each) not in page.read_text("utf-8")] == []
    assert old.exists()
    cli(FOLDERS[name]["command"], "--out", name)
    assert not old.exists()
