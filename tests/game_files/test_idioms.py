"""Everyday Python in a rule gives just what Python gives, or is refused with what to write."""

import json
import re
import subprocess
from pathlib import Path
from textwrap import indent
from types import SimpleNamespace

import pytest

import analyzer
from analyzer.tabletop.declaration import declare
from analyzer.tabletop.tables import table_of
from analyzer.tabletop.texts import GameText
from tests.game_files.test_mistakes import JARGON
from tests.support.places import ANALYZER

TOP = """import itertools, math, random, time
import numpy as np
from collections import Counter, namedtuple
from dataclasses import dataclass
from enum import IntEnum
LIST, RAGGED, TABLE, SET, N = [5, 6], [[1], [0, 2]], {1: 5, 2: 6}, {1, 2}, 0
ODD_SET, WORDS, ARRAY = {17, 3, 8, 0}, {"a", "bb"}, np.array([[1, 2], [3, 4]])
ROWS = [{"cost": 1}, {"cost": 2}]
Named = namedtuple("Named", "name cost")
TUPLES = [Named("a", 1), Named("b", 2)]
@dataclass
class Card:
    cost: int
CARDS = [Card(1), Card(2)]
@dataclass
class Up:
    low: int
    high: int
@dataclass
class Down:
    high: int
    low: int
UPS, DOWNS = [Up(1, 2), Up(3, 4)], [Down(6, 5), Down(8, 7)]
class Kind(IntEnum):
    A = 1
def helper(a, b=2): return a + b
def twice(f, n): return f(f(n))
def evens(n):
    for i in range(0, n, 2): yield i
def factorial(n): return 1 if n == 0 else n * factorial(n - 1)
"""
STATE = """class State:
    x = number(-99, 99)
    hand = number(0, 9, size=3, start=[3, 1, 2])
    grid = number(0, 9, size=2, per_seat=True, start=[[1, 2], [3, 4]])
"""
WORKING = [
    "a = [3, 1, 2]; a.append(4); a.remove(1); s.x = a.pop() + a.index(2) + a.count(3)",
    "a = []\nfor c in s.hand: a.append(c)\ns.x = len(a)",
    "a = [c for c in s.hand if c > 5]; s.x = (not a or 1 in a) + 2 * (not list(s.hand))",
    "s.x = (not s.hand[0]) + 2 * (not s.x) + 4 * (not N) + 8 * (not LIST) + 16 * (not Kind.A)",
    "s.x = sum([c for c in s.hand if c > 1])",
    "low = 1; s.x = sum(c * d for c in s.hand if c > low for d in range(c))",
    "s.x = any(c > 2 for c in s.hand) + 2 * all([c > 1 for c in s.hand]) + 4 * all(s.hand)",
    "s.x = max(s.hand) + min(s.hand) + sum(s.hand)",
    "s.x = max(range(3), key=lambda i: -s.hand[i])",
    "s.x = min((c for c in s.hand if c > 5), default=7)",
    "s.x = next(i for i, c in enumerate(s.hand) if c == 2)",
    "for i in sorted(range(3), key=lambda i: s.hand[i] // 2, reverse=True): s.x = 3 * s.x + i",
    "s.x = sum(map(sum, s.grid)) + max(map(helper, s.hand))",
    "for i, (a, b) in enumerate(zip(s.hand, s.hand)): s.x += i * a",
    "for c in reversed(range(3)): s.x = 3 * s.x + c",
    "s.x = len(set(s.hand)) + len({c // 2 for c in s.hand})",
    "s.x = s.hand.count(2) + s.hand.index(2) + (3 in s.hand)",
    "s.hand = [1, 1, 4]; s.x = s.hand[2]",
    "s.hand[:] = [c + 1 for c in s.hand]; s.x = s.hand[2]",
    "part = s.hand[:2]; part[0] = 9; s.x = s.hand[0]",
    "s.hand[:] = s.hand[::-1]; s.x = 10 * s.hand[0] + s.hand[2]",
    "s.x = list(s.hand) == [3, 1, 2]",
    "s.x = LIST[s.hand[1]] + RAGGED[s.hand[1]][1] + TABLE[s.hand[1]] + (s.hand[1] in SET)",
    "s.x = ROWS[s.hand[1]]['cost'] + TUPLES[s.hand[1]].cost + CARDS[s.hand[1]].cost",
    "s.x = Kind.A\nif s.x == Kind.A: s.x = 5",
    "s.x = MOVES[s.hand[1]] == 'b'",
    "best = None\nfor c in s.hand:\n    if best is None or c < best: best = c\ns.x = best",
    "match s.hand[1]:\n    case 1: s.x = 4\n    case _: s.x = 2",
    "s.x = helper(a=1) + len([0] * 3 + [1] * 2)",
    "s.x = s.hand[s.x - 1]",
    "s.x = -s.hand[0] // 2 + 10 * (-s.hand[0] % 2) + round(s.hand[0] / 2) + int(-s.hand[0] / 2)",
    "old = [list(row) for row in s.grid]\nfor n in range(2): s.grid[n][:] = old[n - 1]\n"
    "s.x = s.grid[0][0]",
    "s.hand[0], s.hand[1] = s.hand[1], s.hand[0]; s.x = 10 * s.hand[0] + s.hand[1]",
    "a = [0, 1, 2]; a.sort(key=lambda i: s.hand[i] // 2); s.x = 10 * a[0] + a[1]",
    "s.x = sorted(CARDS, key=lambda card: -card.cost)[0].cost + (CARDS[0] == CARDS[s.x])",
    "s.x = sum(sorted(s.grid, key=sum, reverse=True)[0])",
    "for c in ODD_SET: s.x = s.x % 5 * 2 + c",
    "s.x = sum(len(word) for word in WORDS) + ('b' in WORDS)",
    "s.x = sum(1 for c in set(s.hand) if c > 1) + any(set(s.hand)) + sorted(set(s.hand))[0]",
    "p = s.hand[1]; s.x = max((p for p in range(3)), key=lambda c: -abs(c - p))",
    "if s.hand[0]: a = []\nif s.hand[1]: a.append(4); s.x = a[0]",
    "for i in range(s.hand[0]): last = i\ns.x = last + i",
    "for i in range(10**12):\n    if i == 5: break\ns.x = i",
    "s.x = twice(lambda c: c + 1, 3) + sum(c for c in evens(5))",
    "d = {1: 2, 3: 4}; d[5] = 6; s.x = d[s.hand[0]] + len(d) + d.get(9, 1) + sum(list(d.values()))",
    "s.x = ARRAY[1, 0] + ARRAY[0][1] + len(ARRAY)",
    "s.x = int(10 * math.sqrt(s.hand[0])) + math.ceil(s.hand[0] / 2) + pow(2, s.hand[2])",
    "best = -math.inf\nfor i, c in enumerate(s.hand):\n    if c > best: best, s.x = c, i + 1",
    "s.x = MOVES[0].startswith('a') + len(f'{s.hand[0]} {MOVES[1]}') + helper(*(1, 2))",
    "s.x = [c > 1 for c in s.hand].count(1) + (2 in [c > 1 for c in s.hand])",
    "def inner(n): return n + s.hand[0]\ns.x = inner(1) + Named('c', 3).cost + Kind.A.value",
    "d = {c: i for i, c in enumerate(s.hand)}; s.x = d[3] + (1 in d) + max(*(1, 2)) + ord('A')",
    "s.x = list(filter(lambda c: c > 1, s.hand))[0] + (s.x < float('inf'))",
    "s.x = 10 * UPS[s.hand[1]].low + DOWNS[s.hand[1]].low",
    "for a, b in zip(reversed(s.hand), reversed(LIST)): s.x = 3 * s.x + a - b",
]


# Refused in a file that also gives a row a name, as some of those do.
SWAP = "s.grid[0], s.grid[1] = s.grid[1], s.grid[0]; s.x = 10 * s.grid[0][0] + s.grid[1][0]"


def function(name, lines):
    return f"def {name}(s):\n{indent(lines, '    ')}\n"


@pytest.mark.parametrize("cases", [WORKING, [SWAP]], ids=["idioms", "swap"])
def test_these_give_what_python_gives(write, cases):
    """They share one file, as each compile takes a while. Its own asserts compare them."""
    functions, calls = "", ""
    for number, lines in enumerate(cases):
        functions += function(f"case_{number}", lines)
        names, s = {"MOVES": ["a", "b"]}, SimpleNamespace(x=0, hand=[3, 1, 2])
        s.grid = [[1, 2], [3, 4]]
        exec(TOP + functions, names)
        names[f"case_{number}"](s)
        calls += f"    again(s); case_{number}(s); assert s.x == {int(s.x)}\n"
    again = function("again", "s.x = 0\nfor i in range(3): s.hand[i] = (3, 1, 2)[i]")
    again += "    s.grid[0][:], s.grid[1][:] = [1, 2], [3, 4]\n"
    file = write(f"{TOP}{STATE}{again}{functions}def play(s, move):\n{calls}    win(s, 1)")
    seats = analyzer.simulate(file, strategy="random", games=10).document["seats"]
    assert seats[1]["win_share"]["mean"] == 1

    # After an edit to each of them, a new process reuses the stored helpers that they call.
    Path(file).write_text(
        re.sub(r"(def case_\d+\(s\):\n)", r"\1    s.x += 0\n", Path(file).read_text())
    )
    words = f"simulate {file} --strategy random --games 10 --json"
    ran = subprocess.run([*ANALYZER, *words.split()], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout)["seats"] == seats


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("s.x = s.hand[0] / 2", "Divide with //"),
        ("s.x /= 2", "Divide with //"),
        ("s.hand[0] = 0.5", "Divide with //"),
        ("s.hand.append(2)", "a field keeps its size"),
        ("s.x = s.hand == [3, 1, 2]", "list(s.hand)"),
        ("s.x = len(s.hand + s.hand)", "list(s.hand)"),
        ("if s.hand: s.x = 1", "list(s.hand)"),
        ("old = s.grid[0]; s.grid[0] = s.grid[1]; s.grid[1] = old", "s.grid[0][:] = new"),
        ("s.grid[:] = s.grid[::-1]", "rows[seat][:] = old[other]"),
        ("rows = s.grid; rows[0], rows[1] = rows[1], rows[0]", "rows[seat][:] = old[other]"),
        ("rows = s.grid.copy(); rows[0][0] = 5", "Python would share"),
        ("s.hand += [1]", "s.hand[card] += 1"),
        ("s.grid = [[0, 0], [0, 0]]", "s.grid[row][:] = new"),
        ("first, *rest = s.hand", "cards[1:]"),
        ("seen = {}; seen[1] = seen.get(1, 0) + 1", "cannot start empty"),
        ("near = lambda c: c - move; s.x = min(s.hand, key=near)", "a lambda in the call itself"),
        ("for c in set(s.hand): s.x = c", "sorted(seen)"),
        ("for word in WORDS: s.x = len(word)", "sorted(seen)"),
        ("s.x = s.grid[0, 1]", "docs/game-files.md"),
        ("s.x = s.hand.sum()", "docs/game-files.md"),
        ("s.x = len(np.zeros(3))", ".tolist()"),
        ("s.x = s.grid[0] in list(s.grid)", "list(s.hand)"),
        ("s.x = len(list(evens(4)))", "[x for x in ...]"),
        ("for i, c in enumerate(roll(s, 6) for _ in s.hand): s.x = c", "square brackets"),
        ("a = {1: 2}; a[2] = 0.5", "cannot take these values"),
        ("try: s.x = s.hand[7]\n    except Exception: pass", "Test first, with `if`"),
        ("s.hand.reverse()", "s.hand[::-1]"),
        ("text = f'{s.x:2d}'; say(text)", "inside say(...)"),
        ("s.x = CARDS[0].price", "only the fields of a dataclass"),
        ("s.x = len(set(s.hand) & SET)", "set(CHOSEN)"),
        ("s.x = next(c for c in s.hand if c > 9)", "Give it a default"),
        ("a = [1]; say(a.pop())", "as a.pop() may"),
        ("say('x', end='')", "say() takes no end="),
        ("print('x', to=0)", "print() takes no to="),
        ("s.xx = 1", "State has no field xx"),
        ("s.x = s.hnd[0]", "State has no field hnd"),
        ("s.x = s['x']", "as in s.turn"),
        ("s.x = 'a'", "such as BIDDING, PLAYING = 0, 1"),
        ("s.x = [1, 2]", "whole numbers"),
        ("s.x = not s.hand", "list(s.hand)"),
        ("s.x = Counter(s.hand)[1]", "cards.count(card)"),
        ("for a, b in itertools.combinations(range(3), 2): s.x += 1", "itertools.combinations"),
        ("s.x = factorial(s.hand[0])", "Write a loop"),
        ("s.x = random.randint(1, 2)", "roll, draw or shuffle"),
        ("s.x = random.choice(LIST)", "roll, draw or shuffle"),
        ("s.x = int(time.time()) % 2", "no seed would repeat it"),
        ("global N; N += 1", "Make it a field of State"),
        ("LIST[0] = 1", "Make it a field of State"),
        ("s.x = s.hand[1] is Kind.A", "== or !="),
        ("s.x = roll(6)", "roll(s, sides)"),
    ],
)
def test_the_rest_are_told_what_to_write(write, lines, advice):
    text = f"{TOP}{STATE}def play(s, move):\n    tie(s)\n    {lines}"
    with pytest.raises(analyzer.InputError) as refusal:
        analyzer.simulate(write(text), strategy="random", games=10)
    message = str(refusal.value)
    assert advice in message
    assert (
        f"line {text.count(chr(10)) - lines.count(chr(10)) + 3}" in message
        or "factorial" in message
    )
    assert not JARGON.search(message)


def test_no_later_code_can_be_linked_to_the_rules_own_copy_of_a_function(write):
    """The optimiser changes how such a copy is called. A strategy that got one summed wrongly."""
    draws = "\n    ".join(f"s.x += draw(s, s.grid[{n % 2}])" for n in range(6))
    file = write(f"{STATE}def play(s, move):\n    {draws}\n    s.x = len(s.hand[:move]); tie(s)")
    game = declare(GameText(file, Path(file).read_text()), {}, None)
    names = re.findall(rb"\0(_ZN[^\0]+)", table_of(game).code.linked.code.content)
    private = [each for each in names if b"draw" in each and b"NumbaEnv" not in each]
    assert private
    assert all(b".private" in name for name in private)
