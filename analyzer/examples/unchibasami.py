"""Unchibasami.

Players make sealed bids of flies and maggots for a pot of poop cards, some of which are negative.
The highest total wins. The cards are assumed, as the rulebook does not list them.
"""

from analyzer.tabletop import *

PLAYERS = players(2, 5)
LONGEST = 30 * PLAYERS
DOUBLES = option("doubles", 2, 0, 2, "How many DOUBLE cards act. The rest count as their faces.")
TOILETS = option("toilets", 2, 0, 2, "The same for toilets.")
VARIANTS = {"reduction": {"doubles": 0, "toilets": 0}}

BID_CARDS = dict.fromkeys(["F1", "F2", "F3", "F4", "M1", "M2", "M3", "M4"], 1)
NUMBER = [1, 2, 3, 4, 1, 2, 3, 4]
IS_FLY = [True, True, True, True, False, False, False, False]
MOVES = [*BID_CARDS, "pass"]
PASS = len(BID_CARDS)
BONUS = [[0, 2, 10], [1, 5, 0], [0, 0, 0]]  # by flies, and then by maggots

POOPS = {-5: 1, -4: 1, -3: 2, -2: 2, -1: 2, 1: 5, 2: 4, 3: 4, 4: 2, 5: 2}
for face in [2, -1][DOUBLES:] + [3, -1][TOILETS:]:  # of the specials that do not act
    POOPS[face] += 1
VALUE = list(POOPS)
BACKS = {"plain": sum(POOPS.values()), "DOUBLE": DOUBLES, "toilet": TOILETS}
PLAIN, DOUBLE, TOILET = 0, 1, 2

ENTRY, UPGRADE, PINCH = 0, 1, 2


class State:
    phase = number(ENTRY, PINCH, names=["entry", "upgrade", "pinch"])
    score = points(-30, 155)
    pot = number(-25, 50)
    unsigned_pot = number(0, 75)  # the sum of its absolute values
    doubled = number(0, 1)
    entry = number(0, PASS, per_seat=True, start=PASS, names=MOVES)
    hand = cards(BID_CARDS, per_seat=True, seen="owner")
    stock = cards(BID_CARDS, per_seat=True, seen="nobody", full=True)
    spent = cards(BID_CARDS, per_seat=True)
    flies = number(0, 4, per_seat=True, start=4)  # that are left
    maggots = number(0, 4, per_seat=True, start=4)
    poops = cards(POOPS, full=True)  # the faces of the pile's plain cards
    backs = cards(BACKS, full=True)  # of the cards under its top one


def setup(s):
    for player in range(PLAYERS):
        for _ in range(2):
            s.hand[player][draw(s, s.stock[player])] += 1
    show_top(s)
    next_round(s)


def legal(s, move):
    if move == PASS:
        return True
    if not s.hand[s.turn][move]:
        return False
    entry = s.entry[s.turn]
    if s.phase == ENTRY:
        return can_enter(s, s.turn)
    if s.phase == UPGRADE:
        return entry != PASS and not IS_FLY[entry] and IS_FLY[move]
    return entry != PASS


def play_together(s, moves):
    for player, card in enumerate(moves):
        if card != PASS:
            s.hand[player][card] -= 1
            s.spent[player][card] += 1
            s.flies[player] -= IS_FLY[card]
            s.maggots[player] -= not IS_FLY[card]
            if sum(s.stock[player]) > 0:
                s.hand[player][draw(s, s.stock[player])] += 1
            if s.phase != PINCH:
                s.entry[player] = card
    if s.phase == PINCH:
        resolve(s, moves)
    elif flip(s):
        s.phase += 1
        return
    end_round(s)
    next_round(s)


def next_round(s):
    s.phase = ENTRY
    for player in range(PLAYERS):
        s.entry[player] = PASS
    while pile_size(s) > 1 and any(can_enter(s, player) for player in range(PLAYERS)):
        if flip(s) and flip(s) and flip(s):
            return
    for player in range(PLAYERS):
        if s.flies[player] + s.maggots[player] <= 2:
            s.score[player] += BONUS[s.flies[player]][s.maggots[player]]
    finish(s)


def flip(s):
    """Flip a card into the pot. Says whether the round goes on."""
    if sum(s.poops) > 0:
        value = VALUE[draw(s, s.poops)]
        say(f"A {value} is flipped.")
        s.pot += value
        s.unsigned_pot += abs(value)
    is_flushed = show_top(s)
    return not is_flushed and (pile_size(s) > 1 or min(s.entry) != PASS)


def show_top(s):
    """Specials act as they show, until a plain card is on top. Says whether a toilet flushed."""
    is_flushed = False
    while sum(s.backs) > 0:
        back = draw(s, s.backs)
        if back == PLAIN:
            break
        if back == DOUBLE:
            say("A DOUBLE shows.")
            s.doubled = True
        if back == TOILET:
            say("A toilet flushes the table.")
            s.pot = s.unsigned_pot = s.doubled = 0
            is_flushed = True
    return is_flushed


def resolve(s, pinches):
    """The lowest untied valid pinch takes the pot. With none valid, the highest untied entry."""
    bids = [0 for _ in pinches]
    for player, card in enumerate(pinches):
        if card != PASS and IS_FLY[card] == IS_FLY[s.entry[player]]:
            bids[player] = NUMBER[card]
    if max(bids) == 0:
        for player, card in enumerate(s.entry):
            bids[player] = 0 if card == PASS else -NUMBER[card]
    taker = NOBODY
    for player, bid in enumerate(bids):
        if bid != 0 and bids.count(bid) == 1 and (taker == NOBODY or bid < bids[taker]):
            taker = player
    if taker != NOBODY:
        worth = 2 * s.unsigned_pot if s.doubled else s.pot
        say(f"Seat {taker} takes the pot, for {worth}.")
        s.score[taker] += worth
        s.pot = s.unsigned_pot = s.doubled = 0


def pile_size(s):
    return sum(s.poops) + sum(s.backs) - s.backs[PLAIN]


def can_enter(s, player):
    return s.flies[player] >= 2 or s.maggots[player] >= 2
