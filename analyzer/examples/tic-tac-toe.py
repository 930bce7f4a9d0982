"""Tic-tac-toe.

Take turns to mark a square. Three in a line wins, and a full board is a draw.
"""

from analyzer.tabletop import *

PLAYERS = 2
MOVES = [column + row for row in "123" for column in "abc"]
LONGEST = 9
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class State:
    board = seat(size=9)


def legal(s, move):
    return s.board[move] == NOBODY


def play(s, move):
    s.board[move] = s.turn
    if any(s.board[a] == s.board[b] == s.board[c] == s.turn for a, b, c in LINES):
        win(s, s.turn)
    elif NOBODY not in s.board:
        tie(s)
    s.turn = 1 - s.turn


def show(view):
    marks = ["." if owner == NOBODY else "XO"[owner] for owner in view.board]
    return "\n".join(" ".join(marks[first : first + 3]) for first in (0, 3, 6))
