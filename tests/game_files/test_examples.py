"""The shipped examples, against what is known of them."""

from pathlib import Path

import pytest

import analyzer
from analyzer.games import EXAMPLES
from benchmarks.references import optimal_pig

pytestmark = pytest.mark.usefixtures("no_charts", "examples")


def at_random(game, **arguments):
    return analyzer.simulate(game, strategy="random", **{"games": 200_000} | arguments).document


def near(estimate, value):
    return abs(estimate["mean"] - value) <= estimate["high"] - estimate["low"]


def test_new_writes_an_example_once(cli, document):
    assert document("new games/mine --from kuhn") == {"file": str(Path("games/mine.py"))}
    assert Path("games/mine.py").read_text() == Path("kuhn.py").read_text()
    for words, reason in [("games/mine.py", "already exists"), ("other --from chess", "kuhn")]:
        result = cli(f"new {words}")
        assert (result.exit_code, reason in result.stderr) == (2, True)
    assert Path("games/mine.py").read_text() == Path("kuhn.py").read_text()


def test_new_writes_a_card_sheet_of_the_games_own_and_never_over_a_file(cli, document):
    written = document("new --from deck-builder", "lab/川の guilds")
    assert written["sheet"] == str(Path("lab/川の guilds-cards.csv"))
    sheet = Path(written["sheet"])
    sheet.write_text(sheet.read_text().replace("Forge,4", "Forge,7"))
    cards = document("rules", written["file"])["cards"]
    assert {row["name"]: row["cost"] for row in cards}["Forge"] == 7
    for taken, other in [("a.py", "a-cards.csv"), ("b-cards.csv", "b.py")]:
        Path(taken).write_text("mine")
        assert cli(f"new {taken[0]} --from deck-builder").exit_code == 2
        assert (Path(taken).read_text(), Path(other).exists()) == ("mine", False)
    for name, example in [("draft", "draft"), ("mine", "pig")]:
        copy = Path(document(f"new lab/{name}")["file"])
        assert copy.read_text() == Path(f"{example}.py").read_text()


@pytest.mark.parametrize(
    ("name", "strategy", "decisions", "figure", "value"),
    [
        ("deck-builder", "forge", 83.8165, "score", 26.674),
        ("co-op", "sensible", 47.3275, "win_share", 0.1815),
        ("draft", "greedy", 36.389, "score", 19.234),
    ],
)
def test_an_example_plays_the_games_of_its_prototype(name, strategy, decisions, figure, value):
    """These are the figures of guilds.py, dikes.py and banquet.py, with their bots."""
    played = analyzer.simulate(f"{name}.py", strategy=[strategy] * 3 + ["random"], games=2000)
    assert played.document["metrics"]["decisions"]["mean"] == decisions
    assert played.document["seats"][0][figure]["mean"] == value


def test_random_tic_tac_toe():
    played = at_random("tic-tac-toe.py")
    assert near(played["metrics"]["tie"], 8 / 63)
    assert near(played["seats"][0]["win_share"], 737 / 1260 + 4 / 63)


def test_random_kuhn_poker():
    assert near(at_random("kuhn.py")["seats"][0]["score"], 1 / 8)


@pytest.mark.parametrize("variant", ["basic", "reduction"])
@pytest.mark.parametrize("players", [2, 5])
def test_unchibasami_plays_as_the_built_in_game_does(players, variant):
    ours, built_in = (
        at_random(game, players=players, variant=variant)
        for game in ("unchibasami.py", "unchibasami")
    )
    for name in ("length", "decisions", "tie", "comeback", "lead_changes"):
        assert near(ours["metrics"][name], built_in["metrics"][name]["mean"]), name
    assert near(ours["strategies"][0]["score"], built_in["strategies"][0]["score"]["mean"])


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_replay_is_the_game_that_was_simulated(cli, document, name):
    arguments = f"{name}.py --strategy random --players {3 if name == 'draft' else 2} --seed 5"
    [game] = document(f"replay {arguments}")["games"]
    played = document(f"simulate {arguments} --games 1")
    assert [seat["seat"] for seat in played["seats"] if seat["win_share"]["mean"]] == game[
        "winners"
    ]
    assert played["metrics"]["decisions"]["mean"] == len(game["moves"])
    told = cli(f"replay {arguments}").stdout
    assert told.count(" plays ") + told.count(" seals ") == len(game["moves"])


def test_the_exact_gain_on_random_kuhn_poker():
    found = analyzer.exploit("kuhn.py", strategy="random").document
    assert found["gain"] == pytest.approx(dict.fromkeys(["mean", "low", "high"], 11 / 24), abs=1e-6)
    assert [attack["method"] for attack in found["attacks"]] == ["exact"]


def test_a_short_lesson_gives_a_master_that_is_hard_to_beat():
    found = analyzer.exploit("kuhn.py", strategy="master", learn_games=200_000).document
    assert 0 < found["gain"]["mean"] < 0.1


def test_the_exact_gain_in_a_game_that_comes_round_again():
    """Against the optimal player of Pig it is 0, by a solution that shares no code with ours."""
    _, rolls = optimal_pig(12)

    def optimal(view):
        return 0 if rolls[view.score[view.seat], view.score[1 - view.seat], view.pot] else 1

    def gain(strategy):
        return analyzer.exploit("pig.py", set={"goal": 12}, strategy=strategy).document["gain"]

    assert gain(optimal)["mean"] == pytest.approx(0, abs=1e-6)
    sizes = {"set": {"goal": 12}, "strategy": [optimal, "random"], "games": 200_000}
    won = analyzer.simulate("pig.py", **sizes).document["strategies"][0]["win_share"]
    assert won["low"] - 0.5 <= gain("random")["mean"] < won["high"] - 0.5 + 0.02


def test_the_exact_gain_with_sealed_moves():
    """OpenSpiel gives this figure too: see benchmarks/game_files.py."""
    found = analyzer.exploit("goofspiel.py", set={"cards": 4}, strategy="random").document
    assert found["gain"]["mean"] == 0.373264
