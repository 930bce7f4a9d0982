"""Playing time. The referee checks the moments of decision that it is made from."""

from pathlib import Path

import pandas as pd
import pytest

import analyzer
from analyzer.inputs.table_spec import read_table

pytestmark = pytest.mark.usefixtures("no_charts")


def test_sealed_choices_count_once_and_others_each(document):
    sealed = document("simulate unchibasami --players 5 --pace 60 --games 300")["metrics"]
    rounds = sealed["length"]["mean"]
    assert rounds < sealed["minutes"]["mean"] < 3 * rounds < sealed["decisions"]["mean"]
    in_turn = document("simulate three-line --pace 7.5 --games 30")["metrics"]
    assert in_turn["minutes"] == pytest.approx({k: n / 8 for k, n in in_turn["decisions"].items()})


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("strategy", ["novice", "expert"])
def test_the_assumed_pace_gives_the_time_in_the_rulebook(document, players, strategy):
    run = document(
        f"simulate unchibasami --details --games 300 --players {players} --strategy {strategy}"
    )
    assert 5 < run["metrics"]["minutes"]["low"] < run["metrics"]["minutes"]["high"] < 10


@pytest.mark.parametrize(
    "command",
    [
        "simulate unchibasami --details",
        "compare unchibasami basic reduction --players 2 --details",
        "sweep unchibasami --vary toilets=2,0 --details",
        "suggest unchibasami --target minutes<99",
    ],
    ids=lambda command: command.split()[0],
)
def test_a_result_says_if_its_pace_is_assumed(document, command):
    assert "assumed pace of 45 s" in " ".join(document(f"{command} --games 20")["notes"])
    notes = " ".join(document(f"{command} --games 20 --pace 30")["notes"])
    assert ("Minutes are at 30 s" in notes, "assumed pace" in notes) == (True, False)


def test_differences_are_paired_in_every_study():
    table = {"players": 3, "games": 200}
    compared = analyzer.compare("unchibasami", "basic", "toilets=0", pace=20, **table)
    Path("grid.toml").write_text(
        'game = "unchibasami"\nplayers = 3\ngames = 200\npace = 60\n[vary]\ntoilets = [2, 0]'
    )
    ends = ["difference", "difference_low", "difference_high"]
    expected = compared.tables["differences"].query("metric == 'minutes'")[ends].iloc[0]
    assert expected.all()
    for pace, times in ((None, 3), ("20s", 1)):
        cells = analyzer.run("grid.toml", pace=pace).tables["cells"].query("metric == 'minutes'")
        assert list(cells[ends].iloc[1]) == pytest.approx(list(times * expected))


def test_a_folder_serves_for_any_pace_and_its_rows_keep_theirs(cli, document, played):
    command = "simulate unchibasami --save-games --out run --games"
    slow = document(command, 20, "--pace", 60)["metrics"]["minutes"]["mean"]
    played.clear()
    quick = document(command, 20, "--pace", 6)["metrics"]["minutes"]["mean"]
    assert (quick, played) == (pytest.approx(slow / 10), [])
    assert "begun at --pace 60" in cli(command, 40, "--pace", 6).stderr
    expected = document("simulate unchibasami --games 40 --pace 60")["metrics"]["minutes"]["mean"]
    assert pd.read_parquet("run/games")["minutes"].mean() == pytest.approx(expected)


def test_minutes_are_not_turns(document):
    """More actions make fewer turns of the same 72 flips."""
    command = "suggest three-line --strategy random --players 2 --vary actions --games 100"
    assert document(f"{command} --target length<20")["suggestions"][0]["meets_targets"]
    assert not document(f"{command} --target minutes<20")["suggestions"][0]["meets_targets"]
    [kept] = document(f"{command} --target minutes<20 --pace 5")["suggestions"]
    assert (kept["meets_targets"], kept["command"].endswith("--pace 5")) == (True, True)


def test_the_pace_makes_no_other_master():
    paced, plain = (read_table("three-line", pace=pace).setup() for pace in (3, None))
    assert paced.self_play == plain.self_play


@pytest.mark.parametrize("pace", ["0", "-3", "nan", "inf", "3601", "1,5", "2 minutes", ""])
def test_a_bad_pace_is_refused(cli, pace):
    result = cli("simulate three-line --pace", pace)
    assert (result.exit_code, "--pace must be the seconds" in result.stderr) == (2, True)
