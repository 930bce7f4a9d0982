"""Goofspiel.

A prize is turned up, and both players bid for it with a card from their hand. The higher bid takes
it, and nobody does if the bids are equal. The most points win.
"""

from analyzer.tabletop import *

PLAYERS = 2
CARDS = option("cards", 5, 2, 13, "The cards in each hand, and the prizes.")
SUIT = dict.fromkeys(range(1, CARDS + 1), 1)
MOVES = list(SUIT)
LONGEST = PLAYERS * CARDS


class State:
    hand = cards(SUIT, per_seat=True, full=True)
    prizes = cards({f"prize {worth}": 1 for worth in SUIT}, full=True)
    prize = number(1, CARDS)
    score = points(0, sum(SUIT))


def setup(s):
    s.prize = draw(s, s.prizes) + 1


def legal(s, move):
    return s.hand[s.turn][move] > 0


def play_together(s, bids):
    for player in range(PLAYERS):
        s.hand[player][bids[player]] -= 1
        if bids[player] > bids[1 - player]:
            say(f"Seat {player} takes the {s.prize}.")
            s.score[player] += s.prize
    if sum(s.prizes) > 0:
        s.prize = draw(s, s.prizes) + 1
    else:
        finish(s)
