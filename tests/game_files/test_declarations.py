"""What a file declares: what is refused, and what comes of the rest."""

import codecs
import os
import subprocess
from pathlib import Path

import pytest

import analyzer
from analyzer.tabletop.declaration import declare
from analyzer.tabletop.narration import view_in_words
from analyzer.tabletop.plain_play import PlainGame
from analyzer.tabletop.texts import GameText
from kernels.core.streams import PlainStream
from tests.support.places import ANALYZER, ROOT

PLAY = "\ndef play(s, move):\n    tie(s)\n"


def state(*fields):
    return "class State:\n" + "".join(f"    {field}\n" for field in fields) + PLAY


PLAIN = state("x = number(0, 1)")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PLAY, "a game needs State"),
        ("class State: pass", "a game needs def play"),
        (f"PLAYERS = 7\n{PLAIN}", "PLAYERS must be a whole number from 1 to 6, not 7"),
        (f"PLAYERS = players(0, 4)\n{PLAIN}", "line 3: the fewest players"),
        (f"MOVES = ['a', 'a']\n{PLAIN}", "'a' twice"),
        (f"MOVES = range(1001)\n{PLAIN}", "two moves"),
        (f"FOR_POINTS = True\n{PLAIN}", "needs a field of points"),
        (f"LONGEST = 5000\n{PLAIN}", "LONGEST must be"),
        (f"N = option('n', 3)\n{PLAIN}", "line 3: the lowest value of n"),
        (f"N = option('players', 3, 1, 4)\n{PLAIN}", "the name players is taken"),
        (f"{PLAIN}def legl(s, move): return True", "Did you mean legal?"),
        (f"{PLAIN}def legal(move): return True", "must be def legal(s, move)"),
        (f"{PLAIN}def setup(s)", "line 8"),
        (state("x = 0"), "State.x must be made by number, seat, cards or points"),
        (state("x = number(3, 1)"), "line 4: the highest value"),
        (state("x = number(0, 1, start=2)"), "line 4: start must be"),
        (state("x = number(-1, 1, names=['a', 'b'])"), "-1 to 1, which is 3, and has 2"),
        (state("x = number(0, 1, seen='owner')"), "per_seat=True"),
        (state("x = number(0, 1, seen='me')"), "all, owner, nobody"),
        (state("x = number(0, 1, size=(4000, 4000, 4000))"), "over 4,000 numbers"),
        (state("x = number(0, 1, size=4000)", "y = number(0, 1)"), "over 4,000 numbers"),
        (state(*(f"x{n} = cards({{1: 1}})" for n in range(257))), "the most is 256"),
        (state("x = cards(['ace', 'king'])"), "{'ace': 4, 'joker': 1}"),
        (state("cards = number(0, 1)", "deck = cards({1: 1})"), "field at line 4 has taken the"),
        (state("turn = number(0, 1)"), "the name turn is taken"),
        (state("a = points(0, 1)", "b = points(0, 1)"), "line 5: a game has only one field"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_it_is_refused_with_the_cause(cli, write, text, words):
    result = cli("simulate --strategy random", write(text))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "game.py" in result.stderr
    assert words in result.stderr


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("    ", "\t").rstrip().encode(),
    ],
    ids=["windows", "utf-16", "tabs"],
)
def test_a_file_as_editors_save_it(examples, saved):
    Path("other.py").write_bytes(saved(Path("kuhn.py").read_text().replace("poker", "ポーカー")))
    first, other = (
        analyzer.simulate(name, strategy="random", games=100) for name in ("kuhn.py", "other.py")
    )
    assert other.document["seats"] == first.document["seats"]
    assert other.heading.startswith("Kuhn ポーカー,")


def test_turns_and_sealed_rounds_mix_and_a_win_can_be_shared(document):
    Path("game.py").write_text(
        """from analyzer.tabletop import *
PLAYERS, MOVES = players(3, 4), 3
SHARED = option("shared", True, meaning="Those who guess right win too.")
class State:
    secret = number(0, 2, seen="nobody")
def legal(s, move):
    return s.turn != 1 or move == 2
def play(s, move):
    s.secret, s.turn = move, EVERYONE
def play_together(s, moves):
    win(s, 0)
    for seat in range(PLAYERS):
        if SHARED and moves[seat] == s.secret:
            win(s, seat)
"""
    )
    for game in document("replay game.py --strategy random --players 3 --count 20")["games"]:
        [(_, _, secret), *sealed] = [move.values() for move in game["moves"]]
        assert [(seat, phase) for seat, phase, _ in sealed] == [(n, "sealed move") for n in (0, 2)]
        guesses = {1: "2"} | {seat: move for seat, _, move in sealed}
        assert game["winners"] == sorted({0, *(n for n in guesses if guesses[n] == secret)})
    alone = document("simulate game.py --strategy random --set shared=false --games 50")
    assert [seat["win_share"]["mean"] for seat in alone["seats"]] == [1, 0, 0, 0]


def test_a_view_in_words_gives_nothing_hidden_away(examples):
    game, shown = declare(GameText("kuhn.py", Path("kuhn.py").read_text()), {}, None), {}
    for seed in range(40):
        plain = PlainGame(game, PlainStream(seed))
        plain.set_up()
        shown.setdefault(plain.s.hand[0].index(1), set()).add(view_in_words(plain))
    assert [len(texts) for texts in shown.values()] == [1, 1, 1]
    assert "own hand: [king]" in shown[2].pop()


def test_a_second_command_compiles_nothing(examples, nothing_compiled):
    def errors():
        command = [*ANALYZER, "simulate", "kuhn.py", "--strategy=random", "--games=9"]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.run(command, capture_output=True, check=True, env=environment).stderr

    assert b"Compiling" in errors()
    assert b"Compiling" not in errors()


@pytest.mark.parametrize("name", ["kuhn", "tic-tac-toe"])
def test_the_report_is_drawn_and_a_files_words_stay_text(cli, examples, name):
    text = Path(f"{name}.py").read_text().replace('"""', '"""<b>$x_$\\x1b[red] ', 1)
    Path("game.py").write_text(text.replace('"chip"', '"<b>$_$\\x1b"'))
    result = cli("balance game.py --size quick --games 100 --out run")
    page = Path("run/report.html").read_text("utf-8")
    assert (result.exit_code, "&lt;b&gt;$x_$" in page, "<b>$" in page) == (0, True, False)
    assert "[red]" in result.stdout
    assert "\x1b" not in result.stdout + page + cli("replay game.py").stdout
