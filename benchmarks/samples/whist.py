"""Whist.

Two partnerships play four deals of thirteen tricks. Follow suit if you can. The highest trump takes
the trick, or else the highest card of the suit led. Each trick scores a point.
"""

from analyzer.tabletop import *

PLAYERS, DEALS = 4, 4
SUITS, RANKS = ["clubs", "diamonds", "hearts", "spades"], "23456789TJQKA"
DECK = {f"{rank} of {suit}": 1 for suit in SUITS for rank in RANKS}
MOVES = list(DECK)
SUIT, RANK = [kind // 13 for kind in range(52)], [kind % 13 for kind in range(52)]


class State:
    side = teams(["North-South", "East-West"])
    deck = cards(DECK, seen="nobody")
    hand = cards(DECK, per_seat=True, seen="owner")
    played = cards(DECK)
    deal = number(0, DEALS)
    trumps = number(0, 3, names=SUITS)
    in_trick = number(0, 3)
    led = number(0, 3, names=SUITS)
    best_suit = number(0, 3, names=SUITS)
    best_rank = number(0, 12)
    taker = seat()
    tricks = points(0, 13 * DEALS, unit="trick")


def start_deal(s):
    for kind in range(52):
        s.deck[kind], s.played[kind] = 1, 0
    for card in range(52):
        s.hand[card % PLAYERS][draw(s, s.deck)] += 1
    s.trumps, s.turn = roll(s, 4) - 1, s.deal % PLAYERS


def setup(s):
    for each in range(PLAYERS):
        s.side[each] = each % 2
    start_deal(s)


def legal(s, move):
    if not s.hand[s.turn][move]:
        return False
    return not s.in_trick or SUIT[move] == s.led or not sum(s.hand[s.turn][13 * s.led :][:13])


def beats(s, card):
    if SUIT[card] == s.best_suit:
        return RANK[card] > s.best_rank
    return SUIT[card] == s.trumps


def play(s, move):
    s.hand[s.turn][move], s.played[move] = 0, 1
    if not s.in_trick:
        s.led = SUIT[move]
    if not s.in_trick or beats(s, move):
        s.best_suit, s.best_rank, s.taker = SUIT[move], RANK[move], s.turn
    if s.in_trick < 3:
        s.in_trick += 1
        s.turn = (s.turn + 1) % PLAYERS
        return
    s.tricks[s.taker % 2] += 1
    s.turn, s.taker = s.taker, NOBODY
    s.in_trick = s.led = s.best_suit = s.best_rank = 0
    end_round(s)
    if sum(s.played) == 52:
        s.deal += 1
        if s.deal == DEALS:
            finish(s)
        else:
            start_deal(s)


def steady(view):
    """Lead high. Take a trick from a rival as cheaply as possible, and otherwise play low."""
    if not view.in_trick:
        return max(view.legal, key=lambda card: RANK[card])
    winners = [card for card in view.legal if beats(view, card)]
    choices = winners if winners and view.taker % 2 != view.seat % 2 else list(view.legal)
    return min(choices, key=lambda card: (SUIT[card] == view.trumps, RANK[card]))


STRATEGIES = [steady]
