"""Run folders of the first release open and extend, however many options the games have gained."""

import json
import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

import analyzer
from analyzer.games import GAMES
from analyzer.model.options import Switch
from tests.support.places import FIXTURES, INPUTS

pytestmark = pytest.mark.usefixtures("no_charts", "with_a_new_option")

# The command that made each folder, its size, and a larger one.
MADE_BY = {
    "advise": ("advise unchibasami --games", 50, 70),
    "balance": ("balance unchibasami --deck deck.csv --players 2 --size quick --games", 20, 30),
    "compare": ("compare three-line basic no-ball --players 2 --games", 20, 30),
    "simulate": (
        "simulate unchibasami --strategy expert --strategy novice --match 3 --details --games",
        100,
        150,
    ),
    "suggest": ("suggest unchibasami --target length<4 --vary specials --games", 300, 400),
    "sweep": ("run experiment.toml --games", 100, 150),
    "tournament": ("tournament unchibasami --strategy novice --strategy casual --games", 50, 70),
    "tune": ("tune three-line --games 2 --generations", 1, 2),
}


@pytest.fixture
def with_a_new_option(monkeypatch):
    for module in map(import_module, GAMES.values()):
        options = [*module.GAME.options, Switch("spare", False, "It does nothing.")]
        monkeypatch.setattr(module, "GAME", replace(module.GAME, options=options))


@pytest.fixture(params=sorted(path.name for path in (FIXTURES / "runs-1").iterdir()))
def name(request):
    shutil.copytree(FIXTURES / "runs-1" / request.param, "run")
    shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
    return request.param


def stored_result():
    return json.loads(Path("run/result.json").read_text()) | {"report": None}


def test_it_is_drawn_again_without_playing(cli, played, name):
    expected = stored_result()
    Path("run/result.json").unlink()
    assert cli("report run").exit_code == 0
    assert (stored_result(), played) == (expected, [])
    assert analyzer.report("run").plot().axes


def test_it_extends_to_the_numbers_of_a_fresh_run_in_fewer_games(document, played, name):
    command, _, larger = MADE_BY[name]
    Path("run").rename("released")
    fresh = document(command, larger, "--out", "run")
    shutil.rmtree("run")
    Path("released").rename("run")
    all_games = sum(map(len, played))
    played.clear()
    assert document(command, larger, "--out", "run") == fresh
    # All that `simulate` stored is one tally, whose `bonus_decides` has since been corrected.
    assert (sum(map(len, played)) < all_games) == (name != "simulate")


@pytest.mark.parametrize("name", ["compare", "sweep", "tournament", "tune"], indirect=True)
def test_its_own_command_plays_nothing(document, played, name):
    command, size, _ = MADE_BY[name]
    document(command, size, "--out", "run")
    assert played == []


@pytest.mark.parametrize("name", ["advise"], indirect=True)
def test_the_new_option_makes_another_experiment_once_it_is_set(cli, name):
    assert "other rules" in cli("advise unchibasami --set spare=true --out run").stderr
