"""`learn`, `exploit`, and what masters add to `suggest` and `compare`."""

import shutil
from pathlib import Path

import pytest

from analyzer.inputs.table_spec import read_table

pytestmark = pytest.mark.usefixtures("no_charts")

EAGER = "def f(view):\n    return view.legal[0]\n"

DEPENDS = "The answer depends on how well people play"


def test_a_reply_to_a_users_strategy_gains_and_its_file_plays_as_measured(document):
    Path("own.py").write_text(EAGER)
    result = document(
        "learn unchibasami --players 2 --opponent own.py:f --fresh --games 20k --out run"
    )
    expert, own = result["against"]
    assert (expert["opponent"], own["opponent"], result["games"]) == ("expert", "own.py:f", 20_000)
    assert own["gain"]["low"] > 0.02
    points = sorted({point["games"] for point in result["curve"]})
    assert (len(points), points[0], points[-1]) == (9, 0, 20_000)
    again = document(
        "simulate unchibasami --games 20k --strategy", result["player"], "--strategy", "expert"
    )
    assert again["strategies"][0]["win_share"] == expert["win_share"]


def test_it_goes_on_from_the_master_or_a_file_and_a_rerun_learns_nothing(
    document, practised, cache
):
    command = "learn unchibasami --players 2 --games 2000"
    first = document(command, "--out", "run")
    assert sum(practised) == 2000
    shutil.rmtree(cache)
    assert document(command, "--out", "run") == first
    assert sum(practised) == 2000
    master = document("simulate unchibasami --strategy master --strategy expert --games 500")
    assert first["curve"][0]["win_share"]["mean"] == master["strategies"][0]["win_share"]["mean"]
    second = document(command, "--strategy", "run/player.npz", "--out", "more")
    assert second["curve"][0]["win_share"] == first["curve"][-1]["win_share"]
    other_seed = document(command, "--seed", 1, "--out", "other")
    assert Path(other_seed["player"]).read_bytes() != Path(first["player"]).read_bytes()


def test_a_fault_in_the_opponent_is_one_message(cli):
    Path("own.py").write_text("def f(view):\n    return 99 if view.pot == 7 else view.legal[0]\n")
    for command in ("learn unchibasami --opponent", "exploit unchibasami --strategy"):
        result = cli(command, "own.py:f", "--games", 500)
        assert (result.exit_code, "own.py:f returned 99" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--strategy expert", "from a FILE.npz"), ("--games 0", "--games must be")],
)
def test_learn_refuses(cli, words, cause):
    result = cli(f"learn unchibasami {words}")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_exploit_measures_its_best_attack_again_on_other_deals(document):
    result = document(
        "exploit unchibasami --strategy casual --players 2 --games 3000 --search-games 30"
    )
    assert [each["method"] for each in result["attacks"]] == ["learned"] * 3 + ["search"]
    best = max(result["attacks"], key=lambda each: each["gain"]["low"])
    assert (best["attack"], best["games"]) == (result["best"], result["games"])
    assert best["gain"] != result["gain"]
    assert result["attacks"][0]["gain"]["low"] > 0.1
    assert "lower bound" in result["findings"][-1]


def test_a_gain_is_over_what_the_strategy_itself_wins(document):
    command = "unchibasami --games 3000 --strategy"
    result = document(f"exploit {command} master --players 3 --learn-games 0 --search-games 0")
    assert result["gain"]["low"] < 0 < result["gain"]["high"]
    result = document(f"exploit {command} novice --players 3 --learn-games 0 --search-games 0")
    direct = document(f"simulate {command} master --strategy novice --strategy novice")
    wins = direct["strategies"][0]["win_share"]["mean"]
    assert result["gain"]["mean"] == pytest.approx(wins - 1 / 3)


def test_suggest_says_that_a_cure_fails_among_masters(document):
    command = "suggest three-line --target unfinished<0.05 --vary lines_to_win=2 --games 1500"
    result = document(command, "--strategy", "expert", "--learn-games", 0)
    [cure] = result["suggestions"]
    assert (cure["meets_targets"], cure["adapted"]["meets_targets"]) == (True, False)
    assert "masters, but not enough." in result["summary"][1]
    masters = document(
        "simulate three-line --set lines_to_win=2 --games 1500 --strategy master --learn-games 0"
    )
    assert cure["adapted"]["metrics"]["unfinished"] == masters["metrics"]["unfinished"]
    assert "adapted" not in document(command, "--learn-games", 0)["suggestions"][0]


def test_masters_take_only_the_experts_seats_with_their_handicaps():
    lineup = ["expert", "fighter", "novice"]
    setup = read_table("unchibasami", strategies=lineup, handicaps="expert:head_start=2").setup()
    assert [each.is_master for each in setup.adapted().lineup] == [True, False, False]
    assert setup.adapted().rules == setup.rules


def test_suggest_among_masters_learns_only_for_its_finalists(document, practised):
    command = "suggest unchibasami --players 2 --strategy master --target tie<0.001 --games 400"
    result = document(command, "--learn-games", 10)
    assert 0 < sum(practised) <= 30 * (result["finalists"] + 1) < 30 * result["tried"]
