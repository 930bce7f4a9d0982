"""Games for one, co-operative games and games of teams."""

import re
import shutil
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import analyzer
from analyzer.cli import app
from analyzer.studies import exploit

pytestmark = pytest.mark.usefixtures("no_charts")

ORCHARD = Path(__file__).parents[1] / "fixtures/inputs/games/known/orchard.py"
# Every way to end, with teams that are dealt in secret. All may be on one team, and one may defect.
PLOT = '''"""Plot."""
from analyzer.tabletop import *
PLAYERS = players(3, 4)
MOVES = ["work", "defect", "claim", "share", "truce", "ruin", "count"]
LONGEST = 7
class State:
    side = teams(["crown", "rebels", "guild"], seen="owner")
    gold = points(0, 21)
def setup(s):
    for seat in range(PLAYERS):
        s.side[seat] = roll(s, 3) - 1
def legal(s, move):
    return move < 2 or sum(s.gold) > 5
def play(s, move):
    me, after = s.turn, (s.turn + 1) % PLAYERS
    if move == 0:
        s.gold[me] += roll(s, 3)
    elif move == 1:
        s.side[me] = (s.side[me] + 1) % 3
    elif move in (2, 3):
        win(s, me)
        win(s, after if move == 3 else me)
    elif move == 4:
        tie(s)
    elif move == 5:
        lose(s)
    else:
        finish(s)
    print("state", list(s.side), list(s.gold), sep=";")
    s.turn = after
'''
# Alone it is won by reaching the goal in time, and with company by reaching it first.
CLIMB = '''"""Climb."""
from analyzer.tabletop import *
PLAYERS = players(1, 2)
GOAL = option("goal", 4, 1, 12)
MOVES = ["step", "rest"]
LONGEST = 6 * PLAYERS
class State:
    height = points(0, 6)
def play(s, move):
    s.height[s.turn] += move == 0
    if s.height[s.turn] == GOAL:
        win(s, s.turn)
    s.turn = (s.turn + 1) % PLAYERS
'''


@pytest.fixture(autouse=True)
def _games():
    shutil.copy(ORCHARD, ".")
    Path("plot.py").write_text(PLOT)
    Path("climb.py").write_text(CLIMB)
    Path("haul.py").write_text(CLIMB + "COOPERATIVE = FOR_POINTS = True")


def holds(estimate, value):
    return estimate["low"] <= value <= estimate["high"]


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_the_orchard_succeeds_as_often_as_it_should(document, players):
    played = document(f"simulate orchard.py --strategy random --players {players} --games 500000")
    success = played["metrics"]["success"]
    assert holds(success, 0.596632)
    assert success["high"] - success["low"] < 0.003
    assert list(played["metrics"]) == ["success", "length", "decisions", "unfinished"]
    assert all(row["win_share"] == success for row in played["seats"])
    assert played["strategies"][0]["win_share"] == pytest.approx(success)


def told_games(count):
    """Each game of Plot as its replay tells it: the last move, and the state after each move."""
    result = analyzer.replay("plot.py", players=4, strategy="random", count=count)
    for game, story in zip(
        result.document["games"], str(result).split("Plot, game")[1:], strict=True
    ):
        lines = (line.split(";") for line in story.splitlines() if line.startswith("state;"))
        yield game, [(eval(sides), eval(gold)) for _, sides, gold in lines]


def test_hidden_teams_get_what_their_replays_show():
    count, cases = 400, set()
    analyzer.simulate(
        "plot.py",
        players=4,
        strategy="random",
        games=count,
        details=True,
        save_games=True,
        out="run",
    )
    rows = pd.read_parquet("run/games").to_dict("records")
    for row, (game, states) in zip(rows, told_games(count), strict=True):
        sides, last = states[-1][0], game["moves"][-1]
        totals = [
            {
                team: sum(g for g, side in zip(gold, sides, strict=True) if side == team)
                for team in sides
            }
            for gold in [[0] * 4, *(gold for _, gold in states)]
        ]
        leaders = [{team for team in each if each[team] == max(each.values())} for each in totals]
        won = {
            "claim": {sides[last["seat"]]},
            "share": {sides[last["seat"]], sides[(last["seat"] + 1) % 4]},
            "truce": set(sides),
            "ruin": set(),
        }.get(last["action"], leaders[-1])
        if len(set(sides)) == 1 and last["action"] in ("truce", "work", "defect"):
            won = set()
        cases.add((last["action"], len(won)))
        assert game["winners"] == [seat for seat in range(4) if sides[seat] in won]
        assert row["tie"] == (len(won) > 1)
        for seat, team in enumerate(sides):
            assert row[f"win_share_{seat}"] == pytest.approx((team in won) / max(len(won), 1))
            assert row[f"score_{seat}"] == totals[-1][team]
        halves = leaders[len(states) // 2], leaders[(len(states) + 1) // 2]
        behind = sum(Fraction(len(won - each), 2 * max(len(won), 1)) for each in halves)
        assert row["comeback"] == pytest.approx(0 if last["action"] == "truce" else behind)
    assert cases >= {
        ("share", 1),
        ("share", 2),
        ("truce", 3),
        ("ruin", 0),
        ("count", 1),
        ("work", 2),
    }


def test_a_game_is_cooperative_where_one_plays_and_is_lost_at_the_cut_off(document):
    alone, two = document("sweep climb.py --vary players=1,2 --strategy random --games 20000")[
        "cells"
    ]
    assert holds(alone["metrics"]["success"], 22 / 64)
    assert alone["metrics"]["unfinished"]["mean"] == pytest.approx(
        1 - alone["metrics"]["success"]["mean"]
    )
    assert alone["metrics"]["length"] == pytest.approx(alone["metrics"]["decisions"], rel=0.01)
    assert {"tie", "comeback"} & alone["metrics"].keys() == set()
    assert {"tie", "comeback", "success"} & two["metrics"].keys() == {"tie", "comeback"}


def test_points_that_are_played_for_together_are_added_up(document):
    played = document("simulate haul.py --players 2 --set goal=12 --strategy random --games 20000")
    assert next(iter(played["metrics"])) == "score"
    assert holds(played["metrics"]["score"], 6)


def test_simulate_leads_with_success_and_says_nothing_of_seats_or_ties(cli):
    told = cli("simulate orchard.py --strategy random --games 2000 --details --out run").stdout
    assert told.index("success") < told.index("length")
    assert "of games are won" in told
    assert not re.search(r"\b(seat|tied?|fair)\b", told, re.IGNORECASE)
    assert (Path("run/success.png").exists(), Path("run/seats.png").exists()) == (True, False)


def test_compare_sweep_and_suggest_go_by_success(cli, document):
    table = "--players 1 --strategy random --games 5000"
    compared = document(f"compare climb.py basic goal=6 {table}")
    assert compared["findings"][0].startswith("goal=6 gives less success")
    assert holds(compared["differences"][0]["difference"], (1 - 22) / 64)
    assert not any("seat" in row for row in compared["differences"])
    swept = cli(f"sweep climb.py --vary goal=4,6 {table}").stdout
    assert re.search(r"goal +success", swept)
    assert "The largest change in success is -3" in swept
    found = document(f"suggest climb.py --target 0.6<success<0.7 --vary goal=2,3,5 {table}")
    assert found["suggestions"][0]["arguments"] == ["--set", "goal=3"]


def test_a_sweep_shows_the_points_that_are_played_for_and_doubts_a_win_that_all_share(cli, write):
    game = write("""
        FOR_POINTS = True
        ODDS = option("odds", 1, 1, 50)
        class State:
            won = points(0, 1, running=False)
        def play(s, move):
            s.won[0] = s.won[1] = int(roll(s, ODDS) == 1)
            finish(s)
    """)
    told = " ".join(
        cli(f"sweep {game} --vary odds=1,50 --strategy random --games 5000").stdout.split()
    )
    assert told.index("score (points)") < told.index("length")
    assert "The largest change in score (points) is -0.9" in told
    assert "`teams` or `COOPERATIVE = True` is probably meant" in told
    assert (
        "probably" not in cli("simulate climb.py --players 2 --strategy random --games 10").stdout
    )


def test_players_learn_to_help_their_team_at_their_own_cost(document, write):
    game = write("""
        PLAYERS, FOR_POINTS = 4, True
        class State:
            side = teams(["north", "east"])
            gold = points(0, 4)
        def setup(s):
            s.side[1] = s.side[3] = 1
        def play_together(s, moves):
            for seat in range(4):
                s.gold[(seat + 2 * moves[seat]) % 4] += 1 + 2 * moves[seat]
            finish(s)
    """)
    played = document(f"simulate {game} --strategy master --learn-games 60000 --games 1000")
    assert min(row["score"]["mean"] for row in played["seats"]) > 5.5


def test_a_lone_player_learns_and_cannot_be_bettered_by_much(document):
    learned = document("learn climb.py --players 1 --games 60000")
    [row] = learned["against"]
    assert row["win_share"]["low"] > 0.9
    assert "fair" not in learned["findings"][0]
    attacked = document("exploit climb.py --players 1 --strategy random")
    assert attacked["gain"]["mean"] == pytest.approx(1 - 22 / 64)


def test_an_attack_is_measured_from_what_the_strategy_itself_gets(document, monkeypatch):
    monkeypatch.setattr(exploit, "exact_gain", lambda *given: exploit.Unsolved.TOO_LARGE)
    found = document("exploit orchard.py --strategy random --games 5000 --search-games 0")
    assert abs(found["gain"]["mean"]) < 0.035  # The best play of all four gains no more.


def test_balance_gives_success_by_player_count(document):
    report = document("balance orchard.py --players 1 --players 3 --games 40k")
    rows = [row for row in report["by_game"][0]["master_metrics"] if row["metric"] == "success"]
    assert [row["players"] for row in rows] == [1, 3]
    assert re.match(r"A table of masters wins 63% at 1 and 3 players", report["summary"][0])
    told = " ".join([*report["summary"], *report["findings"], *report["method"].values()])
    assert not re.search(r"\b(seats?|tied?|fair|behind)\b", told, re.IGNORECASE)


def test_it_says_where_partners_are_mixed(document):
    def is_said(lineup, *more):
        words = " ".join(f"--strategy {each}" for each in lineup.split())
        notes = document(f"simulate plot.py --games 10 {words}", *more)["notes"]
        return any("partners of every kind" in each for each in notes)

    Path("mine.py").write_text("def first(view):\n    return view.legal[0]")
    pairs = "random mine.py:first " * 2
    assert is_said(pairs)
    assert not is_said(pairs, "--fixed-seats")
    assert not is_said("mine.py:first random random random")


def test_teams_are_held_to_no_fair_share(document):
    Path("mine.py").write_text("def claimer(view):\n    return 2 if 2 in view.legal else 0")
    played = document("tournament plot.py --players 4 --strategy random --strategy mine.py:claimer")
    assert played["dominant"] == "mine.py:claimer"
    seats = document("simulate plot.py --strategy random --games 20000")
    assert min(row["win_share"]["low"] for row in seats["seats"]) > 0.25
    assert any(each.startswith("Less than the seats' mean share") for each in seats["findings"])
    report = document("balance plot.py --players 4 --games 500")
    assert "fair share" not in " ".join(report["findings"])


def test_a_lost_game_is_over_in_play_and_in_a_replay():
    played = CliRunner().invoke(app, ["play", "climb.py", "--players", "1"], input="rest\n" * 6)
    assert "The game is cut off, and lost." in played.stdout
    result = analyzer.replay("orchard.py", players=2, strategy="random", count=2)
    assert [game["winners"] for game in result.document["games"]] == [[], [0, 1]]
    assert re.findall("The game is (.*)", str(result)) == ["lost.", "won."]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("tournament orchard.py", "they play together. This shows"),
        ("tournament climb.py --players 1", "they play alone"),
        ("playtests orchard.py sheet.csv", "a playtest sheet rates people"),
        ("play orchard.py --log sheet.csv", "--log keeps a playtest sheet"),
        ("simulate plot.py --match 3", "a match ranks single players"),
        ("learn climb.py --players 1 --opponent random", "a game for one has none"),
        ("suggest orchard.py --target tie<0.1", "'tie'"),
    ],
)
def test_a_question_that_has_no_meaning_is_refused(cli, words, cause):
    result = cli(words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("head", "ending", "cause"),
    [
        ("COOPERATIVE = True", "tie(s)", "line 7: a co-operative or solo game has no ties"),
        ("PLAYERS = 1", "finish(s)", "line 7: a co-operative or solo game has no rival"),
        ("COOPERATIVE = 1", "lose(s)", "line 7: lose needs COOPERATIVE = True"),
        ("pass", "win(s, EVERYONE)", "EVERYONE wins only where COOPERATIVE = True"),
    ],
)
def test_an_ending_of_another_kind_of_game_is_a_mistake(cli, write, head, ending, cause):
    game = write(f"{head}\nclass State:\n    x = points(0, 1)\ndef play(s, move):\n    {ending}")
    result = cli("simulate --strategy random", game)
    assert result.exit_code == 2
    assert cause in " ".join(result.stderr.split())


def test_a_file_may_have_its_own_teams_roles_and_lose(document):
    Path("words.py").write_text("from analyzer.tabletop import *\nSIDES = 6")
    Path("own.py").write_text(
        "roles = [1, 0]\nfrom analyzer.tabletop import *\n"
        "def lose(s, seat):\n    win(s, roles[seat])\nfrom words import *\n"
        "PLAYERS = MOVES = 2\nclass State:\n    teams = number(0, SIDES)\n"
        "def play(s, move):\n    lose(s, 0)"
    )
    played = document("simulate own.py --strategy random --games 10")
    assert [row["win_share"]["mean"] for row in played["seats"]] == [0, 1]
