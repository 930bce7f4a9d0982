"""Hill Farm.

Worker placement over seven years of four seasons. Each season the families take turns to place
workers, and each space takes one worker (day labour takes any number). Sown fields ripen after
autumn, by a weather die. After winter, sheep breed and each worker eats 3 food; grain and then
sheep make up a shortfall, and each food still missing costs 2 points. Fields, pens, cottages and
buildings score when built. The market buys grain or sheep for points, at prices that are rolled
each season.
"""

from analyzer.tabletop import *

PLAYERS = 3
YEARS = option("years", 7, 3, 9, "How many years the game lasts.")
APPETITE = option("appetite", 3, 1, 4, "The food that a worker eats each winter.")
ROUNDS = 4 * YEARS
LONGEST = ROUNDS * PLAYERS * 4 + 1

BUILDINGS = ["sawmill", "oven", "barn", "smokehouse", "stall", "chapel"]
SAWMILL, OVEN, BARN, SMOKEHOUSE, STALL, CHAPEL = range(6)
WOOD_COST = [2, 1, 4, 2, 3, 4]
STONE_COST = [2, 3, 2, 2, 3, 6]
WORTH = [2, 3, 3, 3, 3, 14]

SPACES = [
    "forest",
    "copse",
    "quarry",
    "pond",
    "moor",
    "seed store",
    "plough",
    "sow",
    "fence",
    "cottage",
    "bake",
    "sell grain",
    "sell sheep",
    "village hall",
    "day labour",
]
(
    FOREST,
    COPSE,
    QUARRY,
    POND,
    MOOR,
    SEED,
    PLOUGH,
    SOW,
    FENCE,
    COTTAGE,
    BAKE,
    SELL_GRAIN,
    SELL_SHEEP,
    HALL,
    LABOUR,
) = range(15)
BUILD = 15  # All buildings share one space, the mason's.
MOVES = SPACES + ["build " + name for name in BUILDINGS]
STORE = 20


class State:
    score = points(-2 * 4 * APPETITE * YEARS, 400)
    round = number(0, ROUNDS)
    season = number(0, 3, names=["spring", "summer", "autumn", "winter"])
    first = seat()
    taken = number(0, 1, size=16)
    heap = number(0, 9, size=5)
    grain_price = number(1, 2)
    sheep_price = number(1, 3)
    workers = number(2, 4, per_seat=True)
    idle = number(0, 4, per_seat=True)
    wood = number(0, STORE, per_seat=True)
    stone = number(0, STORE, per_seat=True)
    food = number(0, STORE, per_seat=True)
    grain = number(0, STORE, per_seat=True)
    sheep = number(0, 13, per_seat=True)
    fields = number(0, 5, per_seat=True)
    sown = number(0, 5, per_seat=True)
    pens = number(0, 4, per_seat=True)
    owns = number(0, 1, per_seat=True, size=6)
    hunger = tally()


def new_season(s):
    growth = [3, 1, 1, roll(s, 3), roll(s, 2) - 1]
    for i in range(5):
        s.heap[i] = min(9, s.heap[i] + growth[i])
    for i in range(16):
        s.taken[i] = 0
    s.grain_price = 2 if roll(s, 3) == 3 else 1
    s.sheep_price = roll(s, 3)
    for p in range(PLAYERS):
        s.idle[p] = s.workers[p]
    s.turn = s.first


def setup(s):
    s.first = 0
    for p in range(PLAYERS):
        s.food[p] = 2 + p
        s.grain[p] = 1
    new_season(s)


def legal(s, move):
    p = s.turn
    if move == LABOUR:
        return True
    if s.taken[min(move, BUILD)]:
        return False
    if move >= BUILD:
        b = move - BUILD
        return not s.owns[p][b] and s.wood[p] >= WOOD_COST[b] and s.stone[p] >= STONE_COST[b]
    if move <= MOOR:
        return s.heap[move] > 0
    if move == PLOUGH:
        return s.fields[p] < 5 and s.wood[p] >= 1
    if move == SOW:
        return s.season <= 1 and s.grain[p] > 0 and s.sown[p] < s.fields[p]
    if move == FENCE:
        return s.pens[p] < 4 and s.wood[p] >= 3
    if move == COTTAGE:
        return s.workers[p] < 4 and s.wood[p] >= 5 and s.stone[p] >= 2
    if move in (BAKE, SELL_GRAIN):
        return s.grain[p] > 0
    if move == SELL_SHEEP:
        return s.sheep[p] > 0
    return True


def harvest(s):
    crop = [1, 2, 3, 3, 3, 4][roll(s, 6) - 1]
    say(f"Each sown field gives {crop} grain.")
    for p in range(PLAYERS):
        s.grain[p] = min(STORE, s.grain[p] + s.sown[p] * (crop + s.owns[p][BARN]))
        s.sown[p] = 0


def feed(s):
    for p in range(PLAYERS):
        s.sheep[p] = min(1 + 3 * s.pens[p], s.sheep[p] + s.sheep[p] // 2)
        need = APPETITE * s.workers[p]
        eaten = min(need, s.food[p])
        s.food[p] -= eaten
        need -= eaten
        eaten = min(need, s.grain[p])
        s.grain[p] -= eaten
        need -= eaten
        while need > 0 and s.sheep[p] > 0:
            s.sheep[p] -= 1
            need -= 2
        if need > 0:
            say(f"Seat {p} is {need} food short.")
            s.score[p] -= 2 * need
            s.hunger[p] += need


def play(s, move):
    p = s.turn
    if move != LABOUR:
        s.taken[min(move, BUILD)] = 1
    s.idle[p] -= 1
    if move in (FOREST, COPSE):
        s.wood[p] = min(STORE, s.wood[p] + s.heap[move] + s.owns[p][SAWMILL])
    elif move == QUARRY:
        s.stone[p] = min(STORE, s.stone[p] + s.heap[move] + 1)
    elif move == POND:
        s.food[p] = min(STORE, s.food[p] + s.heap[move] + 2 * s.owns[p][SMOKEHOUSE])
    elif move == MOOR:
        s.sheep[p] = min(1 + 3 * s.pens[p], s.sheep[p] + s.heap[move])
    elif move == SEED:
        s.grain[p] = min(STORE, s.grain[p] + 1)
    elif move == PLOUGH:
        s.wood[p] -= 1
        s.fields[p] += 1
        s.score[p] += 1
    elif move == SOW:
        n = min(s.grain[p], s.fields[p] - s.sown[p])
        s.grain[p] -= n
        s.sown[p] += n
    elif move == FENCE:
        s.wood[p] -= 3
        s.pens[p] += 1
        s.score[p] += 2
    elif move == COTTAGE:
        s.wood[p] -= 5
        s.stone[p] -= 2
        s.workers[p] += 1
        s.score[p] += 3
    elif move == BAKE:
        n = min(3, s.grain[p])
        s.grain[p] -= n
        s.food[p] = min(STORE, s.food[p] + n * (2 + s.owns[p][OVEN]))
    elif move == SELL_GRAIN:
        n = min(4, s.grain[p])
        s.grain[p] -= n
        s.score[p] += n * s.grain_price + s.owns[p][STALL]
    elif move == SELL_SHEEP:
        n = min(2, s.sheep[p])
        s.sheep[p] -= n
        s.score[p] += n * s.sheep_price + s.owns[p][STALL]
    elif move == HALL:
        s.first = p
        s.food[p] = min(STORE, s.food[p] + 1)
    elif move == LABOUR:
        s.food[p] = min(STORE, s.food[p] + 1)
    else:
        b = move - BUILD
        s.wood[p] -= WOOD_COST[b]
        s.stone[p] -= STONE_COST[b]
        s.owns[p][b] = 1
        s.score[p] += WORTH[b]
    if move <= MOOR:
        s.heap[move] = 0

    for step in range(1, PLAYERS + 1):
        if s.idle[(p + step) % PLAYERS] > 0:
            s.turn = (p + step) % PLAYERS
            return
    if s.season == 2:
        harvest(s)
    if s.season == 3:
        feed(s)
    end_round(s)
    s.round += 1
    s.season = s.round % 4
    if s.round == ROUNDS:
        for q in range(PLAYERS):
            s.score[q] += s.sheep[q] + (s.wood[q] + s.stone[q] + s.grain[q]) // 4
        finish(s)
    else:
        new_season(s)


def worth(view, move):
    """A rough value of a placement, in points."""
    p = view.seat
    years = (ROUNDS - 1 - view.round) // 4  # whole years after this one
    short = max(0, APPETITE * view.workers[p] - view.food[p])
    urgency = 0.6 + 0.35 * view.season
    seed = (
        view.fields[p] - view.sown[p]
        if view.season <= 1
        else (view.fields[p] if view.season == 3 and years > 0 else 0)
    )
    spare = view.grain[p] - seed
    if move in (FOREST, COPSE):
        return (view.heap[move] + view.owns[p][SAWMILL]) * (0.8 if view.wood[p] < 7 else 0.25)
    if move == QUARRY:
        return (view.heap[move] + 1) * (
            1.2 if view.stone[p] < 6 and not view.owns[p][CHAPEL] else 0.6
        )
    if move == POND:
        got = view.heap[move] + 2 * view.owns[p][SMOKEHOUSE]
        return min(got, short) * urgency + 0.2 * got
    if move == MOOR:
        return 2.0 * min(view.heap[move], 1 + 3 * view.pens[p] - view.sheep[p])
    if move == SEED:
        return 2.6 if spare < 0 else 1.1
    if move == PLOUGH:
        return 1.0 + 0.5 * years if view.fields[p] <= view.grain[p] + view.sown[p] + 1 else 1.0
    if move == SOW:
        return 2.0 + 2 * min(view.grain[p], seed)
    if move == FENCE:
        return 3.5 if view.sheep[p] >= 3 * view.pens[p] - 1 and years > 0 else 1.3
    if move == COTTAGE:
        return 2.0 + 2 * years
    if move == BAKE:
        n = min(3, view.grain[p])
        return min(short, n * (2 + view.owns[p][OVEN])) * urgency - n * (1.0 if spare >= n else 2.0)
    if move == SELL_GRAIN:
        n = min(4, view.grain[p])
        return n * (view.grain_price - 0.4) + view.owns[p][STALL] if spare >= n else 0.0
    if move == SELL_SHEEP:
        n = min(2, view.sheep[p])
        return (
            n * (view.sheep_price - (1.0 if view.sheep[p] >= 6 or years == 0 else 2.2))
            + view.owns[p][STALL]
        )
    if move in (HALL, LABOUR):
        return (urgency if short > 0 else 0.2) + (0.8 if move == HALL and view.first != p else 0.0)
    b = move - BUILD
    return WORTH[b] + (0.4 * years if view.workers[p] > 2 or years < 2 else -1.5)


def bot(view):
    """Grows the family early, keeps seed corn, feeds everyone, and sells the rest when it pays."""
    return max(view.legal, key=lambda move: worth(view, move))


STRATEGIES = [bot]
