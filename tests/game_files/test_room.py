"""The largest game file plays and learns, and a small one does not pay for it."""

import numpy as np

import analyzer

# The first seat wins by naming the door that the last of 4,000 numbers points to.
LARGEST = """
MOVES = 1000
DOORS = [0, 255, 256, 999]
class State:
    idle = number(0, 11, size=3999)
    clue = number(0, 3)
def setup(s):
    s.clue = roll(s, 4) - 1
def legal(s, move):
    return move in DOORS
def play(s, move):
    win(s, 0 if move == DOORS[s.clue] else 1)
"""


def test_the_last_number_teaches_the_last_move(write):
    table = {"strategy": "master", "games": 500, "learn_games": 50_000}
    [first, _] = analyzer.simulate(write(LARGEST), **table).document["seats"]
    assert first["win_share"]["mean"] > 0.85  # One who confused two doors would win 75%.


def test_a_small_game_stores_a_small_network(examples):
    with np.load(analyzer.learn("kuhn.py", games=100).document["player"]) as player:
        assert player["weights"].nbytes < 50_000
