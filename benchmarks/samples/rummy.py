"""Lantern Rummy.

Six deals with 44 cards: four suits of 1 to 11. Each player holds nine. On your turn, draw from the
stock or take the top discard, then lay down any melds, then discard (not the card just taken,
unless it is your last). A meld is three of a rank or a run of three in a suit. Once you have melded
in a deal, you may also add single cards to anyone's sets and runs. Cards of 1 to 7 score 1 when
laid, and higher ones 2. Each deal, one random suit is the lantern suit and counts double. A deal
ends when a hand is empty, for 5 points, or when the stock is. Cards left in hand count against you.
The most points after six deals win.
"""

from analyzer.tabletop import *

PLAYERS = 2
DEALS = option("deals", 6, 1, 8, "How many deals are played.")
RANKS = 11
HAND = 9
MOST_TURNS = 40  # A deal also ends after this many turns, so that nobody can stall.
LONGEST = DEALS * (2 * MOST_TURNS + 44)
SUITS = ["red", "gold", "jade", "blue"]
NAMES = [f"{suit} {rank + 1}" for suit in SUITS for rank in range(RANKS)]
DECK = dict.fromkeys(NAMES, 1)
N = len(NAMES)
SUIT = [c // RANKS for c in range(N)]
RANK = [c % RANKS for c in range(N)]

RUNS = [(c, c + 1, c + 2) for c in range(N) if RANK[c] <= RANKS - 3]
SETS = [
    tuple(u * RANKS + r for u in range(4) if u != out) for r in range(RANKS) for out in range(4)
]
MELDS = RUNS + SETS
FIRST_SET = len(RUNS)
STOCK, TAKE, DISCARD = 0, 1, 2
ADD = DISCARD + N
MELD = ADD + N
MOVES = (
    ["draw from stock", "take discard"]
    + ["discard " + n for n in NAMES]
    + ["add " + n for n in NAMES]
    + ["meld " + ", ".join(NAMES[c] for c in meld) for meld in MELDS]
)


class State:
    score = points(-30 * DEALS, 60 * DEALS)
    deal = number(0, DEALS)
    turns = number(0, MOST_TURNS)
    phase = number(0, 1, names=["draw", "lay and discard"])
    lantern = number(0, 3, names=SUITS)
    opened = number(0, 1, per_seat=True)
    stock = cards(DECK, seen="nobody")
    hand = cards(DECK, per_seat=True, seen="owner")
    known = cards(DECK, per_seat=True)  # taken from the discards, and still held
    just_taken = cards(DECK)
    top = cards(DECK)
    buried = cards(DECK)
    in_runs = cards(DECK)
    in_sets = cards(DECK)
    went_out = tally()


def value(card, lantern):
    return (1 if RANK[card] < 7 else 2) * (2 if SUIT[card] == lantern else 1)


def fits_run(in_runs, c):
    return (RANK[c] > 0 and in_runs[c - 1] > 0) or (RANK[c] < RANKS - 1 and in_runs[c + 1] > 0)


def fits_set(in_sets, c):
    return any(in_sets[u * RANKS + RANK[c]] > 0 for u in range(4))


def new_deal(s):
    for c in range(N):
        s.stock[c] = 1
        s.just_taken[c] = 0
        s.top[c] = 0
        s.buried[c] = 0
        s.in_runs[c] = 0
        s.in_sets[c] = 0
        for p in range(PLAYERS):
            s.hand[p][c] = 0
            s.known[p][c] = 0
    for p in range(PLAYERS):
        s.opened[p] = 0
        for _ in range(HAND):
            s.hand[p][draw(s, s.stock)] += 1
    s.top[draw(s, s.stock)] += 1
    s.lantern = roll(s, 4) - 1
    s.turns = 0
    s.phase = 0
    s.turn = s.deal % PLAYERS
    say(f"Deal {s.deal + 1}. The lantern suit is {SUITS[s.lantern]}.")


def setup(s):
    new_deal(s)


def legal(s, move):
    if s.phase == 0 or move < DISCARD:
        return s.phase == 0 and move < DISCARD
    hand = s.hand[s.turn]
    if move < ADD:
        c = move - DISCARD
        return hand[c] > 0 and (s.just_taken[c] == 0 or sum(hand) == 1)
    if move < MELD:
        c = move - ADD
        return (
            hand[c] > 0 and s.opened[s.turn] and (fits_run(s.in_runs, c) or fits_set(s.in_sets, c))
        )
    return all(hand[c] > 0 for c in MELDS[move - MELD])


def lay(s, c, run):
    s.hand[s.turn][c] = 0
    s.known[s.turn][c] = 0
    if run:
        s.in_runs[c] = 1
    else:
        s.in_sets[c] = 1
    s.score[s.turn] += value(c, s.lantern)


def end_deal(s):
    for p in range(PLAYERS):
        s.score[p] -= sum(value(c, s.lantern) for c in range(N) if s.hand[p][c])
    end_round(s)
    s.deal += 1
    if s.deal == DEALS:
        finish(s)
    else:
        new_deal(s)


def play(s, move):
    p = s.turn
    say(f"Seat {p}: {MOVES[move]}.")
    if move == STOCK:
        s.hand[p][draw(s, s.stock)] += 1
        s.phase = 1
    elif move == TAKE:
        c = s.top.index(1)
        s.top[c] = 0
        s.hand[p][c] = 1
        s.known[p][c] = 1
        s.just_taken[c] = 1
        s.phase = 1
    elif move < ADD:
        for c in range(N):
            s.buried[c] += s.top[c]
            s.top[c] = 0
            s.just_taken[c] = 0
        c = move - DISCARD
        s.hand[p][c] = 0
        s.known[p][c] = 0
        s.top[c] = 1
        s.phase = 0
        s.turns += 1
        s.turn = (p + 1) % PLAYERS
    elif move < MELD:
        lay(s, move - ADD, fits_run(s.in_runs, move - ADD))
    else:
        for c in MELDS[move - MELD]:
            lay(s, c, move - MELD < FIRST_SET)
        s.opened[p] = 1
    if sum(s.hand[p]) == 0:
        say(f"Seat {p} goes out.")
        s.score[p] += 5
        s.went_out[p] += 1
        end_deal(s)
    elif s.phase == 0 and (sum(s.stock) == 0 or s.turns == MOST_TURNS):
        end_deal(s)


def promise(view, card):
    """How useful a card is to my hand: 100 or more if it could be laid at once."""
    total = 0
    if fits_run(view.in_runs, card) or fits_set(view.in_sets, card):
        total += 100 if view.opened[view.seat] else 12
    for meld in MELDS:
        if card in meld:
            held = sum(1 for c in meld if c != card and view.hand[c])
            gone = any(
                c != card
                and (
                    view.buried[c]
                    or view.in_runs[c]
                    or view.in_sets[c]
                    or view.known[1 - view.seat][c]
                )
                for c in meld
            )
            if not gone:
                total += [1, 6, 100][held]
    return total


def keep(view, card):
    rival = 1 - view.seat
    feeds = sum(
        1
        for c in range(N)
        if view.known[rival][c]
        and (RANK[c] == RANK[card] or (SUIT[c] == SUIT[card] and abs(c - card) <= 2))
    )
    late = view.sizes.stock < 6 or view.sizes.hand[rival] <= 2
    return promise(view, card) + 3 * feeds - (3 * value(card, view.lantern) if late else 0)


def bot(view):
    """Takes a discard that it can lay, lays all it can, and throws its least promising card."""
    if view.phase == 0:
        return TAKE if promise(view, view.top.index(1)) >= 100 else STOCK
    melds = [m for m in view.legal if m >= MELD]
    if melds:
        return max(melds, key=lambda m: sum(value(c, view.lantern) for c in MELDS[m - MELD]))
    for m in view.legal:
        if m >= ADD:
            return m
    return min(view.legal, key=lambda m: keep(view, m - DISCARD))


STRATEGIES = [bot]
