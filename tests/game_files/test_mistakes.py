"""A mistake in a game file gets one message with its line."""

import re
import shlex

import pytest

import analyzer

pytestmark = pytest.mark.usefixtures("no_charts")

JARGON = re.compile(r"(?i)numba|nopython|int64|float64|unicode_type|getitem|unify|traceback|0x")
GAME = """
class State:
    x = number(0, 3)
    row = number(0, 9, size=3)
    hand = cards({{"low": 2, "high": 2}}, per_seat=True, seen="owner")
    deck = cards({{"low": 2, "high": 2}}, seen="nobody", full=True)
def setup(s):
    for seat in range(2): s.hand[seat][draw(s, s.deck)] += 1
def legal(s, move):
    return {legal}
def play(s, move):
    {play}
    s.turn = 1 - s.turn
    if roll(s, 6) == 1: {end}
"""
LEGAL, PLAY = 11, 13


def game(legal="True", play="pass", end="tie(s)"):
    return GAME.format(legal=legal, play=play, end=end)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (game(play="s.x += 1"), PLAY, "s.x is 4, but must be from 0 to 3, as declared at line 4"),
        (game(play="s.hand[s.turn][move] -= 1"), PLAY, "is -1, but must be from 0 to 2"),
        (game(play="s.row[s.x + 3] = 1"), PLAY, "an index is out of range"),
        (game(play="s.row[NOBODY] = 1"), PLAY, "NOBODY is not one"),
        (game(play="s.x = 1 // s.x"), PLAY, "divides by 0"),
        (game(play="draw(s, s.deck)"), PLAY, "no card to draw"),
        (game(play="assert move == 0, 'only a'"), PLAY, "an assert failed: only a"),
        (game(play="while s.x == 0: pass"), PLAY, "this loop has gone round"),
        (game(play="for _ in range(10**12): s.x = 1"), PLAY, "this loop has gone round"),
        (game(play="s.x = len([c << 70 for c in (1, 2) if c or s.x])"), PLAY, "than the 18 digits"),
        (game(play="s.x = len([0] * 10**10)"), PLAY, "has grown past 100,000"),
        (game(play="s.x = sum(range(10**12)) % 2"), PLAY, "this range has over"),
        (game(play="s.x = (10 + s.x) ** 10 ** 10 % 2"), PLAY, "more than the 18 digits"),
        (game(play="unread = s.row[5 + s.x]; s.x = len([c for c in s.row])"), PLAY, "out of range"),
        (game(play="say(['a'][move])"), PLAY, "an index is out of range"),
        (game(play="say('a', to=2)"), PLAY, "to=2, which is not one of the seats"),
        (game(end="tie(s); win(s, 0)"), PLAY + 2, "already ended the game in another way"),
        (game(end="s.turn += 2"), PLAY + 2, "and the last seat is 1"),
        (game(end="s.turn = EVERYONE"), PLAY + 2, "needs def play_together"),
        (game(end="win(s, 2)"), PLAY + 2, "not one of the seats"),
        (game(end="finish(s)"), PLAY + 2, "needs a field of points"),
        (game("s.x == 0", "s.x = move"), LEGAL - 1, "has no legal move"),
        (game("move == 0 or s.hand[1 - s.turn][0] > 0"), LEGAL, "hand that it cannot see"),
        (game("move == 0 or s.deck[0] > 0"), LEGAL, "deck that it cannot see"),
        (game("roll(s, 6) > 0"), LEGAL - 1, "legal must only look"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_the_check_gives_the_line_and_a_game_to_replay(cli, write, text, line, words):
    result = cli("simulate", write(text))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"game.py, line {line}: " in result.stderr
    assert words in result.stderr
    assert not JARGON.search(result.stderr)
    told = cli(*shlex.split(result.stderr.partition("To see it: analyzer ")[2]))
    assert (told.exit_code, f"game.py, line {line}: " in told.stdout) == (2, True)


def test_legal_moves_may_depend_on_ones_own_cards_and_on_the_size_of_a_hidden_pile(write):
    file = write(game("move == 0 or s.hand[s.turn][0] + sum(s.deck) > 2"))
    assert analyzer.simulate(file, strategy="random", games=10).document["games"] == 10


def test_legal_may_look_at_more_if_the_moves_do_not_depend_on_it(write):
    """Such a `legal` is watched as it runs, which must not change the games."""
    watched, plain = (
        analyzer.simulate(write(game(legal)), strategy="random", games=500).document["metrics"]
        for legal in ("move == 0 or any(s.hand[1 - s.turn])", "True")
    )
    assert watched == plain


def test_games_of_masters_are_followed_in_python_too(cli, write):
    """Random players do not make the same move 30 times in a row, and masters do."""
    file = write(
        """
        class State:
            run = points(0, 30)
            made = number(0, 60)
        def play(s, move):
            s.run[s.turn] += move
            say(1 // (30 - s.run[s.turn]))
            s.made, s.turn = s.made + 1, 1 - s.turn
            if s.made == 60: finish(s)
        """
    )
    assert cli(f"simulate {file} --strategy random --games 5000").exit_code == 0
    for command in ("simulate --games 5000", "replay --count 20"):
        result = cli(f"{command} {file} --strategy master")
        assert (result.exit_code, "line 8: this divides by 0" in result.stderr) == (2, True)


def test_a_fault_in_show_stops_a_replay(cli, write):
    result = cli("replay --strategy random", write(game() + "def show(view): return view.deck"))
    assert (result.exit_code, "game.py, line 16: AttributeError" in result.stderr) == (2, True)


def test_a_game_that_never_ends_needs_a_limit(write):
    with pytest.raises(
        analyzer.InputError, match=r"still going after 2,000 moves.*analyzer replay"
    ):
        analyzer.simulate(write(game(end="pass")))
    file = write(game(end="pass") + "LONGEST = 7")
    metrics = analyzer.simulate(file, strategy="random", games=10).document["metrics"]
    assert (metrics["unfinished"]["mean"], metrics["decisions"]["mean"]) == (1, 7)


def test_a_mistake_too_rare_for_the_check_stops_the_run(cli, write):
    file = write(game(play="if roll(s, 30000) + roll(s, 9) == 2: s.x = 9"))
    assert cli(f"simulate {file} --strategy random --games 100").exit_code == 0
    for strategy in ("random", "master --learn-games 2M"):
        result = cli(f"simulate {file} --strategy {strategy} --games 2M")
        assert (result.exit_code, f"line {PLAY}: s.x is 9" in result.stderr) == (2, True)
