"""Makes up small rule functions at random, from all that compiled rules are allowed to do."""

import random
import re
from textwrap import indent

TOP = """import math
from collections import namedtuple
from dataclasses import dataclass
from enum import IntEnum
from analyzer.tabletop import *
PLAYERS, MOVES = 2, 1
COSTS, PAIR, TABLE, CHOSEN = [4, -1, 0, 7], (2, 5), {0: 3, 1: -2, 3: 9}, {17, 3, 8, 0}
Named = namedtuple("Named", "low high")
SPANS = [Named(0, 2), Named(1, 5)]
@dataclass
class Card:
    cost: int
CARDS = [Card(1), Card(2), Card(1)]
class Kind(IntEnum):
    ONE = 1
    TWO = 2
class State:
    hand = number(-9, 9, size=4)
    grid = number(-9, 9, size=3, per_seat=True)
    one = number(-9, 9)
    result = number(0, 29988)
def maybe(n):
    if n > 0:
        return n
def twice(n, plus=0):
    return 2 * n + plus
def setup(s):
    s.one = roll(s, 7) - 3
    for place in range(4):
        s.hand[place] = roll(s, 7) - 3
    for place in range(6):
        s.grid[place % 2][place // 2] = roll(s, 4) - 1
"""

# Each capital letter is filled in with something of its kind, and each # with a digit.
LETTER = re.compile(r"\b[NBFL]\b|#")
FORMS = {
    # a whole number
    "N": """
        (N + N); (N - N); (N * N); (N // N); (N % N); (N & N); (N | N); (N ^ N); (N << N); (N >> N)
        (N ** (N % 70)); (N * 10 ** 17); (-N); (+N); abs(N); (~(N + 0)); divmod(N, N)[1]
        (N + B); (B + B); (B * N); (-B); (B << #); (B // B); (Kind.TWO + N)
        int(F); round(F); math.floor(F); math.ceil(F); math.gcd(N, N); min(N, N); max(N, N, N)
        (N if B else N); (N or N); (N and N); (# if maybe(N) else N); twice(N); twice(N, plus=N)
        len(L); sum(L); min(L); max(L); L[N]; L.count(N); L.count(F); L.index(N); len(set(L))
        s.hand[N]; s.grid[N % 2][N]; s.hand.count(N); sum(s.grid[B + 0]); roll(s, 6)
        COSTS[N]; TABLE[N]; TABLE.get(N, N); PAIR[N]; SPANS[N % 2].high; CARDS[N].cost
        sum(c * N for c in L if c > N); next((c for c in L if c > N), N)
        max(L, key=lambda c: c % 3)
        min((c for c in L), key=abs, default=N); sum(c for c in set(L) if c != N)
        sum(i * c for i, c in enumerate(L)); [c > 0 for c in L].count(N)
    """,
    # true or false
    "B": """
        (N < N); (N <= N); (N == N); (N != N); (N < N < N); (F < N); (F == F); (N == Kind.ONE)
        (not N); (not L); (B and B); (B or B); (B & B); (B ^ B); bool(N); all(L)
        (N in L); (F in L); (N in s.hand); (N in CHOSEN); (F in {1, 2}); (N not in TABLE)
        (N in range(N)); (L == L); (L < L); ((N, N) < (N, N)); any(c > N for c in L)
        (maybe(N) is None); (maybe(N) == N); (maybe(N) != maybe(N)); (not maybe(N)); (maybe(N) in L)
        (CARDS[N % 3] == CARDS[0]); (set(L) <= set(L))
    """,
    # a fraction
    "F": """
        (N / N); (F + N); (F * F); (F - B); (F // N); (F % F); (F ** N); (0.9 ** N); float(N)
        abs(F); max(F, N); math.sqrt(N); (F if B else N / 2)
    """,
    # a list of whole numbers
    "L": """
        [N + 0, N + 0, N + 0]; (L + L); (L * #); L[N:]; L[:N]; L[::-1]; s.hand[N:]; list(s.grid[N])
        list(range(N % 9)); list(reversed(L)); list(CHOSEN); list(map(twice, L))
        sorted(L); sorted(L, reverse=B); sorted(set(L)); sorted(L * 6, key=lambda c: c % 2)
        sorted(L, key=abs, reverse=True); [c + N for c in L if B]
        [c - d for c, d in zip(L, s.hand)]
    """,
}
FORMS = {letter: re.split(r"\s*[;\n]\s*", forms.strip()) for letter, forms in FORMS.items()}
PLAIN = {
    "N": ["#", "s.one", "s.hand[0]", "s.hand[-1]", "a", "a", "b", "late"],
    "B": ["(a > 0)", "(s.one < b)", "True"],
    "F": ["0.5", "(s.one / 4)"],
    "L": ["list(s.hand)", "kept[:]", "[#, #]"],
}
STATEMENTS = [
    *("a = N", "b = N", "late = N", "a += N", "b -= B", "late *= #", "a, b = b + 0, N", "a //= N"),
    *("kept.append(N + 0)", "kept += L", "kept[N] = N + 0", "a = kept.pop()", "kept.remove(N + 0)"),
    *("kept.insert(N, N + 0)", "kept.sort(key=lambda c: c // 2)", "kept.reverse()"),
    *("kept[N:] = L", "s.hand[N] = N % 9", "s.hand[1:3] = [c % 9 for c in L]", "s.hand.sort()"),
    *("s.grid[0][:] = s.grid[1][::-1]", "shuffle(s, s.hand)", "assert B or B"),
    "for c in reversed(kept):\n    a += c\n    if B and kept: kept.pop(0)",
    "for c in reversed(s.hand):\n    s.hand[0] = (s.hand[0] + c) % 9",
]
BLOCKS = [
    "if B:\n{}",
    "if B:\n{}\nelse:\n{}",
    "for late in range(N % 3):\n{}",
    "for b in L:\n{}\n    if B: break",
    "while a % 5:\n    a = a % 5 - 1\n    if B: continue\n    b += 1",
    "match N:\n  case 0:\n{}\n  case 1 | 2:\n{}",
]


def filled(chance, form, depth):
    def part(letter):
        if letter == "#":
            return str(chance.randrange(4))
        choices = FORMS[letter] if depth and chance.random() < 0.7 else PLAIN[letter]
        return filled(chance, chance.choice(choices), max(depth - 1, 0))

    return LETTER.sub(lambda found: part(found[0]), form)


def statement(chance):
    if chance.random() < 0.6:
        return filled(chance, chance.choice(STATEMENTS), 1)
    block = chance.choice(BLOCKS)
    inner = (indent(filled(chance, chance.choice(STATEMENTS), 1), "    ") for _ in range(2))
    return filled(chance, block, 1).replace("{}", next(inner), 1).replace("{}", next(inner), 1)


def game_of(seed, count):
    """A game of one move, which runs one of `count` functions on a random state."""
    chance, text = random.Random(seed), TOP
    for number in range(count):
        lines = ["a, b, kept = s.one, s.hand[1], list(s.hand)", "if s.one != 3: late = b"]
        lines += [statement(chance) for _ in range(2)]
        lines += [filled(chance, "return (N % 997 + 7 * a % 997 + b % 997, kept + L)", 2)]
        text += f"def rule_{number}(s):\n{indent(chr(10).join(lines), '    ')}\n"
    text += f"def play(s, move):\n    case = roll(s, {count}) - 1\n    tie(s)\n"
    for number in range(count):
        text += f"    if case == {number}: keep(s, rule_{number}(s))\n"
    return text + KEEP


KEEP = """def keep(s, found):
    s.result = found[0] % 29989
    for number in found[1]:
        s.result = (31 * s.result + number % 29989) % 29989
"""
