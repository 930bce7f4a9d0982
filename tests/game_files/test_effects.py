"""What reading a file's text shows of its `say` and its `legal`."""

import ast

import pytest

from analyzer.tabletop.declaring import cards, number
from analyzer.tabletop.effects import Effects

FIELDS = {
    "hand": cards({"a": 2}, per_seat=True, seen="owner"),
    "deck": cards({"a": 2}, seen="nobody"),
    "coin": number(0, 1, seen="nobody"),
    "pot": number(0, 9),
}


def change_in(call, *helpers):
    return Effects([ast.parse("\n".join(helpers))]).first_change(ast.parse(f"say({call})"))


@pytest.mark.parametrize(
    ("call", "helper"),
    [
        ("f'{NAMES[s.roll]} {win}'", ""),
        ("f(s)", "def f(s):\n lines = []\n lines.append(s.pot)\n return ' '.join(lines)"),
        ("f(s)", "def f(s):\n rows = [['.'] * 3 for _ in s.hand]\n rows[0][1] = 'x'"),
        ("f(s)", "def f(s):\n rows = []\n rows.append([])\n for row in rows: row.append(1)"),
        ("f(s)", "def g(): return [[0]]\ndef f(s):\n rows = g()\n rows[0][0] = 1"),
        ("f(1)", "def f(k):\n parts = [NAMES[k][0]]\n parts.append('!')\n return parts.pop()"),
        ("f(s.deck)", "def f(pile):\n rest = pile[:]\n rest[0] = 0"),
        ("f(list(s.deck))", "def f(pile): pile.sort()"),
        ("draw(s)", "def draw(s): return 'a picture'"),
    ],
)
def test_these_change_nothing(call, helper):
    assert change_in(call, helper) is None


@pytest.mark.parametrize(
    ("call", "helper", "change"),
    [
        ("roll(s, 6)", "", "roll(s, 6)"),
        ("tt.draw(s, s.deck)", "", "tt.draw(s, s.deck)"),
        ("take(s, s.deck)", "from analyzer.tabletop import draw as take", "draw"),
        ("take(s, s.deck)", "take = draw", "draw"),
        ("(n := 1)", "", "(n := 1)"),
        ("queue.pop()", "", "queue.pop()"),
        ("f(s)", "def g(s): s.pot += 1\ndef f(s): return g(s)", "s.pot"),
        ("f(s.deck)", "def f(pile): pile[0] -= 1", "pile[0]"),
        ("f(s)", "def f(s):\n mine = s.hand[0]\n mine[0] = 0", "mine[0]"),
        ("f(s)", "def f(s):\n rows = list(s.hand)\n rows[0][0] = 0", "rows[0][0]"),
        ("f(s)", "def f(s):\n for row in s.hand: row.sort()", "row.sort()"),
        ("f([1]), max(s.hand, key=f)", "def f(pile): pile.sort()", "pile.sort()"),
    ],
)
def test_these_may_change_something(call, helper, change):
    assert change_in(call, helper) == change


@pytest.mark.parametrize(
    ("body", "is_watched"),
    [
        ("return s.hand[s.turn][move] > s.pot", False),
        ("me = s.turn; return s.hand[me][move] > sum(s.deck) + sum(s.hand[1 - me])", False),
        ("me = s.turn; me += 1; return s.hand[me][move]", True),
        ("return s.hand[0][move]", True),
        ("return any(hand[move] for hand in s.hand)", True),
        ("return s.deck[move]", True),
        ("return helper(s)", True),
        ("return TESTS[move](s)", True),
        ("s.pot = 0", True),
        ("return roll(s, 2) == 1", True),
    ],
)
def test_legal_is_watched_unless_reading_clears_it(body, is_watched):
    tree = ast.parse(f"def helper(s): return s.coin\ndef legal(s, move): {body}")
    assert Effects([tree]).needs_watching(FIELDS) == is_watched
