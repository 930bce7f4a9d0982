"""Kuhn poker.

Each player puts in a chip and gets one of three cards. Either may bet one more chip, which the
other must match or else fold. The higher card takes the pot.
"""

from analyzer.tabletop import *

PLAYERS = 2
FOR_POINTS = True
MOVES = ["pass", "bet"]
PASS, BET = 0, 1
LONGEST = 3
DECK = {"jack": 1, "queen": 1, "king": 1}


class State:
    deck = cards(DECK, seen="nobody", full=True)
    hand = cards(DECK, per_seat=True, seen="owner")
    bet = number(0, 1, per_seat=True)
    chips = points(-2, 2, unit="chip", running=False)


def setup(s):
    for player in range(PLAYERS):
        s.hand[player][draw(s, s.deck)] += 1


def play(s, move):
    me, you = s.turn, 1 - s.turn
    s.bet[me] = move
    if s.bet[me] < s.bet[you]:
        say(f"Seat {me} folds.")
        take_pot(s, you, 1)
    elif s.bet[me] == s.bet[you] and (move == BET or me == 1):
        higher = me if s.hand[me].index(1) > s.hand[you].index(1) else you
        say(f"Seat {higher} shows the higher card.")
        take_pot(s, higher, 1 + s.bet[me])
    s.turn = you


def take_pot(s, winner, stake):
    s.chips[winner] += stake
    s.chips[1 - winner] -= stake
    finish(s)
