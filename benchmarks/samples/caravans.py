"""Caravans.

A long trading game, of 250 rounds. Six towns lie on a ring. Each even town sells one ware, which
the town opposite buys, at a price that falls with each sale. The richest trader wins.
"""

from analyzer.tabletop import *

PLAYERS = players(2, 4)
ROUNDS, TOWNS, WARES = 250, 6, 3
COST, LOWEST, HIGHEST = 2, 2, 11  # of a ware: to buy, and to sell
LOAD, MOST_CAMELS, CAMEL_COST = 2, 4, 12  # A camel costs that for each that you have.
MOVES = ["left", "right", "buy", "sell", "buy a camel", "wait"]
LEFT, RIGHT, BUY, SELL, CAMEL, WAIT = range(6)
LONGEST = ROUNDS * PLAYERS


class State:
    at = number(0, TOWNS - 1, per_seat=True)
    camels = number(1, MOST_CAMELS, per_seat=True)
    cargo = number(0, LOAD * MOST_CAMELS, per_seat=True, size=WARES)
    price = number(LOWEST, HIGHEST, size=WARES, start=8)
    rounds = number(0, ROUNDS)
    coins = points(0, 800, start=6, unit="coin")


def wanted_at(town):
    return (town + TOWNS // 2) % TOWNS // 2


def legal(s, move):
    me, town = s.turn, s.at[s.turn]
    if move == BUY:
        return town % 2 == 0 and s.coins[me] >= COST and sum(s.cargo[me]) < LOAD * s.camels[me]
    if move == SELL:
        return town % 2 == 1 and s.cargo[me][wanted_at(town)] > 0
    if move == CAMEL:
        return s.camels[me] < MOST_CAMELS and s.coins[me] >= CAMEL_COST * s.camels[me]
    return True


def play(s, move):
    me, town = s.turn, s.at[s.turn]
    if move in (LEFT, RIGHT):
        s.at[me] = (town + (1 if move == RIGHT else -1)) % TOWNS
    elif move == BUY:
        s.coins[me] -= COST
        s.cargo[me][town // 2] += 1
    elif move == SELL:
        ware = wanted_at(town)
        s.cargo[me][ware] -= 1
        s.coins[me] = min(s.coins[me] + s.price[ware], 800)
        s.price[ware] = max(s.price[ware] - 1, LOWEST)
    elif move == CAMEL:
        s.coins[me] -= CAMEL_COST * s.camels[me]
        s.camels[me] += 1
    s.turn = (me + 1) % PLAYERS
    if s.turn == 0:
        ware = roll(s, WARES) - 1
        s.price[ware] = min(s.price[ware] + 1, HIGHEST)
        s.rounds += 1
        end_round(s)
        if s.rounds == ROUNDS:
            finish(s)


def trader(view):
    """Go round the ring, sell at a fair price, and buy up to two of each ware. Get camels early."""
    me, town = view.seat, view.at[view.seat]
    is_late = view.rounds > ROUNDS - 8
    has_spare = view.coins[me] >= CAMEL_COST * view.camels[me] + 2 * COST
    if has_spare and view.rounds < 100 and view.camels[me] < 3:
        return CAMEL
    if SELL in view.legal and (view.price[wanted_at(town)] > COST + 1 or is_late):
        return SELL
    if BUY in view.legal and view.cargo[me][town // 2] < 2 and not is_late:
        return BUY
    return RIGHT


STRATEGIES = [trader]
