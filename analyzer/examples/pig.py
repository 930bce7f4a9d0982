"""Pig.

Roll a die as often as you dare, and hold to bank the total. A 1 loses it. First to the goal wins.
"""

from analyzer.tabletop import *

PLAYERS = 2
GOAL = option("goal", 100, 2, 200, "The score that wins.")
MOVES = ["roll", "hold"]
ROLL, HOLD = 0, 1


class State:
    score = points(0, GOAL + 5)
    pot = number(0, GOAL - 1)


def legal(s, move):
    return move == ROLL or s.pot > 0


def play(s, move):
    if move == ROLL:
        die = roll(s, 6)
        say(f"The die shows {die}.")
        s.pot = 0 if die == 1 else s.pot + die
        if die > 1 and s.score[s.turn] + s.pot < GOAL:
            return
    s.score[s.turn] += s.pot
    s.pot = 0
    if s.score[s.turn] >= GOAL:
        win(s, s.turn)
    s.turn = (s.turn + 1) % PLAYERS
