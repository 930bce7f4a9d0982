"""Smugglers' Ring.

Each player races four runners once round a shared ring of 36 squares, from their own gate. Roll two
dice and spend them one at a time, each on any runner. Any die brings a runner in from camp, and any
die that is big enough takes it home. Landing on a lone rival sends it back to camp, except on an
inn, where all may stand. Two runners of one colour on an ordinary square are a roadblock, which no
rival may land on or pass, except with a 6. A capture earns a charm (hold up to 3), and so does a
die that cannot be used. Spend a charm to roll your unspent dice again. The first to bring all four
runners home wins.
"""

from analyzer.tabletop import *

PLAYERS = 4
RUNNERS = 4
RING = 36
HOME = RING + 1  # A runner's place is 0 in camp, then 1 to RING from its own gate.
SIDE = RING // PLAYERS
LONGEST = 1500
ORDER = ["first", "second", "third", "last"]
MOVES = [f"{runner} runner, {die} die" for runner in ORDER for die in ["high", "low"]] + [
    "spend a charm"
]
CHARM = 2 * RUNNERS


class State:
    place = number(0, HOME, per_seat=True, size=RUNNERS)  # furthest first
    dice = number(0, 6, size=2)  # high, then low; 0 once spent
    charms = number(0, 3, per_seat=True, start=1)
    captures = tally()


def square(p, place):
    return (p * SIDE + place - 1) % RING


def inn(sq):
    return sq % SIDE == 4


def standing(places, q, sq):
    """How many of seat q's runners are on this square."""
    at = (sq - q * SIDE) % RING + 1
    return sum(1 for r in range(RUNNERS) if places[q][r] == at)


def can_move(places, p, r, die):
    start = places[p][r]
    if die == 0 or start == HOME or (r > 0 and places[p][r - 1] == start):
        return False
    for at in range(start + 1, min(start + die, RING) + 1):
        sq = square(p, at)
        if not inn(sq) and (die < 6 or at == start + die):
            for q in range(PLAYERS):
                if q != p and standing(places, q, sq) >= 2:
                    return False
    return True


def stuck(s):
    return not any(can_move(s.place, s.turn, m // 2, s.dice[m % 2]) for m in range(CHARM))


def set_dice(s, a, b):
    s.dice[0] = max(a, b)
    s.dice[1] = min(a, b)


def find_mover(s):
    while stuck(s):
        if s.dice[0] > 0:
            say(f"Seat {s.turn} is blocked, and takes a charm.")
            s.charms[s.turn] = min(3, s.charms[s.turn] + 1)
        s.turn = (s.turn + 1) % PLAYERS
        set_dice(s, roll(s, 6), roll(s, 6))
        say(f"Seat {s.turn} rolls {s.dice[0]} and {s.dice[1]}.")


def setup(s):
    set_dice(s, roll(s, 6), roll(s, 6))


def legal(s, move):
    if move == CHARM:
        return s.charms[s.turn] > 0
    if move % 2 == 1 and s.dice[0] == s.dice[1]:
        return False
    return can_move(s.place, s.turn, move // 2, s.dice[move % 2])


def play(s, move):
    p = s.turn
    if move == CHARM:
        s.charms[p] -= 1
        set_dice(s, roll(s, 6), roll(s, 6) if s.dice[1] > 0 else 0)
        say(f"The dice are now {s.dice[0]} and {s.dice[1]}.")
    else:
        to = min(HOME, s.place[p][move // 2] + s.dice[move % 2])
        s.place[p][move // 2] = to
        set_dice(s, s.dice[1 - move % 2], 0)
        if to < HOME and not inn(square(p, to)):
            for q in range(PLAYERS):
                for r in range(RUNNERS):
                    if (
                        q != p
                        and 0 < s.place[q][r] < HOME
                        and square(q, s.place[q][r]) == square(p, to)
                    ):
                        say(f"Seat {q}'s runner is sent back from place {s.place[q][r]}.")
                        s.place[q][r] = 0
                        s.charms[p] = min(3, s.charms[p] + 1)
                        s.captures[p] += 1
        for q in range(PLAYERS):
            s.place[q][:] = sorted(s.place[q], reverse=True)
        if s.place[p][RUNNERS - 1] == HOME:
            win(s, p)
            return
    find_mover(s)


def danger(view, at):
    """The places that a lone runner here can expect to lose."""
    p = view.seat
    if at == 0 or at == HOME or inn(square(p, at)):
        return 0.0
    risk = 0.0
    for q in range(PLAYERS):
        if q != p:
            target = (square(p, at) - q * SIDE) % RING + 1
            gaps = [target - x for x in view.place[q]]
            if any(1 <= gap <= 6 for gap in gaps):
                risk += 0.35
            elif any(7 <= gap <= 10 for gap in gaps):
                risk += 0.1
    return min(risk, 0.8) * (at + 2)


def gain(view, move):
    p = view.seat
    start = view.place[p][move // 2]
    to = min(HOME, start + view.dice[move % 2])
    value = to - start + 0.03 * start
    here = sum(1 for x in view.place[p] if x == start)
    if here == 1:
        value += danger(view, start)
    elif here == 2:
        value -= danger(view, start)
    if to == HOME:
        return value + 3
    there = sum(1 for x in view.place[p] if x == to)
    if there == 0:
        value -= danger(view, to)
    elif there == 1:
        value += danger(view, to) + 1
    if not inn(square(p, to)):
        for q in range(PLAYERS):
            if q != p and standing(view.place, q, square(p, to)) == 1:
                lost = (square(p, to) - q * SIDE) % RING + 1
                value += 2 + lost * (0.8 if sum(view.place[q]) > sum(view.place[p]) else 0.4)
    return value


def bot(view):
    """Captures leaders, keeps advanced runners safe, and spends a charm on poor dice."""
    best = max([m for m in view.legal if m != CHARM], key=lambda m: gain(view, m))
    if CHARM in view.legal and gain(view, best) < (4 if view.charms[view.seat] == 3 else 2.5):
        return CHARM
    return best


STRATEGIES = [bot]
