"""Games for one, co-operative games and games of teams."""

import shutil
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import analyzer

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
