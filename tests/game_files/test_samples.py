"""Files that once played another game than Python would. Each now plays Python's, or is refused."""

import os
import re
import shutil
import tomllib
from pathlib import Path
from textwrap import indent

import pytest
from typer.testing import CliRunner

import analyzer
from analyzer.cli import app
from analyzer.games import EXAMPLES
from analyzer.tabletop.declaration import declare
from analyzer.tabletop.texts import GameText
from tests.support.places import INPUTS, ROOT

pytestmark = pytest.mark.usefixtures("no_charts")

GAMES = INPUTS / "games"
SNIPPETS = tomllib.loads((GAMES / "mistakes" / "snippets.toml").read_text())
RARE_BRANCH = """from analyzer.tabletop import *
from collections import Counter
from dataclasses import dataclass
PLAYERS, MOVES = 2, 1
class State:
    x = number(-30000, 30000)
    one = number(0, 9, start=1)
    hand = number(0, 99, size=3, start=[3, 1, 2])
    grid = number(0, 9, size=2, per_seat=True, start=[[1, 2], [3, 4]])
{top}
def play(s, move):
    if roll(s, 20000) == 1:
{body}
        win(s, 1 if s.x == {x} else 0)
    else:
        tie(s)
"""
# What each is refused for. The others give Python's value.
REFUSED = {
    "unbound": "who has no value here",
    "unbound_if": "gain has no value here",
    "set_mode": "the order of a set",
    "neg_pow": "a negative power",
    "overflow": "more than the 18 digits",
    "invert": "Write `not`",
    "say_effect": "as draw(s, s.hand) may",
    "range_float": "needs a whole number",
    "iadd_float": "stores a fraction among whole numbers",
    "round_digits": "rounds to some digits",
    "max_rows": "Write list(s.hand)",
    "counter_top": "needs .get(key, 0)",
    "dataclass_eq": "compares dataclasses",
}


@pytest.fixture(autouse=True)
def _beside_the_samples(_in_a_scratch_folder):
    for folder in ("mistakes", "neighbours"):
        shutil.copytree(GAMES / folder, ".", dirs_exist_ok=True)


def at_random(file, games=20_000, **more):
    return analyzer.simulate(file, strategy="random", games=games, **more).document


def first_seat(file, **more):
    return at_random(file, **more)["seats"][0]["win_share"]["mean"]


@pytest.mark.parametrize("name", SNIPPETS)
def test_a_snippet_that_is_seldom_reached_gives_pythons_value_or_its_line(name):
    snippet = {"top": "", "x": 0} | SNIPPETS[name]
    text = RARE_BRANCH.format(**snippet | {"body": indent(snippet["body"], 8 * " ")})
    Path("game.py").write_text(text)
    if name not in REFUSED:
        assert "x" in SNIPPETS[name]
        assert first_seat("game.py", games=400_000) < 0.5
        return
    with pytest.raises(analyzer.InputError, match=re.escape(REFUSED[name])) as refusal:
        at_random("game.py", games=400_000)
    line = int(re.match(r"game.py, line (\d+)", str(refusal.value))[1])
    assert text.split("\n")[line - 1].strip() in snippet["body"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("unbound.py", "unbound.py, line 21: winner has no value here"),
        ("legal_peeks.py", "legal_peeks.py, line 18: legal must only look"),
        ("legal_peeks_late.py", "legal_peeks_late.py, line 13: .* coin that it cannot see"),
        ("endless_for.py", "endless_for.py, line 14: a list here has grown past 100,000"),
        ("spins.py", "scoring.py, line 8: this loop has gone round 1,000,000 times"),
        ("draw_in_say.py", r"draw_in_say.py, line 10: say\(\) runs only when a game is told"),
        ("win_then_tie.py", "win_then_tie.py, line 23: this move has already ended the game"),
        ("rare.py", r"rare.py, line 26: say\(\) runs only when a game is told"),
    ],
)
def test_a_mistake_is_refused_with_its_line(cli, file, message):
    for command in ("simulate --games 10", "replay"):
        result = cli(f"{command} {file} --strategy random")
        assert (result.exit_code, bool(re.search(message, result.stderr))) == (2, True)


@pytest.mark.parametrize(("case", "refusal"), [(1, ""), (3, "line 20"), (4, "line 22"), (5, "")])
def test_a_rare_branch_is_pythons_or_stops_the_run(case, refusal):
    """Two of its lines are refused whatever the case, so they are taken out."""
    text = Path("rare.py").read_text().replace("max(set(s.hand), key=s.hand.count)", "9")
    Path("rare.py").write_text(text.replace("say(f", "draw(s, s.hand)  # "))
    if not refusal:
        assert first_seat("rare.py", set={"case": case}) == 1
        return
    with pytest.raises(analyzer.InputError, match=refusal):
        at_random("rare.py", set={"case": case})


@pytest.mark.parametrize("file", ["future_dataclass.py", "legal_falls_off.py", "bigpile.py"])
def test_these_are_correct_and_play(file):
    assert at_random(file, games=100)["games"] == 100
    assert analyzer.exploit(file, strategy="random").document["exact"]


def test_the_best_reply_counts_a_pile_of_60000():
    """The second seat names the winner, and so gains a half over random. The first gains none."""
    assert analyzer.exploit("bigpile.py", strategy="random").document["gain"]["mean"] == 0.25


def test_a_module_beside_the_file_is_rewritten_too():
    Path("elsewhere").mkdir()
    os.chdir("elsewhere")
    assert first_seat("../copies.py") == 1


def test_an_edit_to_a_module_counts_in_the_same_process():
    assert first_seat("copies.py") == 1
    Path("scoring.py").write_text(Path("scoring.py").read_text().replace("hand[:]", "hand"))
    assert first_seat("copies.py") == pytest.approx(0.995, abs=0.002)


def test_a_package_beside_the_file_may_import_its_own_parts():
    Path("parts").mkdir()
    shutil.move("scoring.py", "parts")
    Path("parts/all.py").write_text("from . import scoring\nwithout_best = scoring.without_best")
    text = Path("copies.py").read_text()
    Path("copies.py").write_text(text.replace("from scoring", "from parts.all"))
    assert first_seat("copies.py") == 1


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # The sample leaves its file open.
@pytest.mark.parametrize("players", [2, 4])
def test_an_edit_to_any_row_of_a_sheet_counts_in_the_same_process(players):
    assert first_seat("race.py", players=players) == pytest.approx(0.1, abs=0.01)
    Path("chance.csv").write_text(
        Path("chance.csv").read_text().replace(f"{players},10", f"{players},50")
    )
    assert first_seat("race.py", players=players) == pytest.approx(0.5, abs=0.015)


def test_a_seat_is_told_only_its_own_lines_and_a_replay_all(cli):
    words = ["play", "private_line.py", "--strategy", "random", "--seat", "0"]
    seen = CliRunner().invoke(app, words, input="call\n").output
    assert "Seat 0 is dealt" in seen
    assert "Seat 1 is dealt" not in seen
    assert "debug" not in seen
    told = cli("replay private_line.py --strategy random").stdout
    assert all(each in told for each in ("To seat 0: Seat 0 is", "To seat 1: Seat 1 is", "debug ["))


@pytest.mark.parametrize(
    "path",
    [
        *(ROOT / "analyzer" / "examples" / f"{name}.py" for name in EXAMPLES),
        *(
            GAMES / "prototypes" / f"{name}.py"
            for name in ("whispers", "dikes", "banquet", "guilds")
        ),
    ],
    ids=lambda path: path.stem,
)
def test_an_ordinary_legal_is_cleared_by_reading_it(path):
    """One that must be watched as it runs is slower."""
    assert not declare(GameText(str(path), path.read_text()), {}, None).watches_legal


@pytest.mark.parametrize(
    ("name", "fingerprint", "decisions", "first_seat_wins"),
    [
        ("whispers", "bd8ca6262f3eb695b951d07e46d2538c", 9.45, 0.2475),
        ("dikes", "9ab52b952072501b70741f9a148bdbf4", 24.834, 0.25),
        ("banquet", "bbdeec01975b926e61b9e08ff201e4f8", 36.448, 0.2515),
        ("guilds", "3489b8e3761b0bb2a020fffbd549027d", 180.014, 0.2823333),
    ],
)
def test_a_prototype_is_the_game_that_it_was(name, fingerprint, decisions, first_seat_wins):
    """These are the figures of version 0.1.0. Its run folders hold the fingerprint."""
    path = GAMES / "prototypes" / f"{name}.py"
    assert declare(GameText(str(path), path.read_text()), {}, None).fingerprint == fingerprint
    played = at_random(path, games=1000)
    assert played["metrics"]["decisions"]["mean"] == pytest.approx(decisions)
    assert played["seats"][0]["win_share"]["mean"] == pytest.approx(first_seat_wins)


def test_more_moves_than_can_be_counted_are_refused(write):
    file = write("MOVES = range(10**30)\nclass State: pass\ndef play(s, move): tie(s)")
    with pytest.raises(analyzer.InputError, match="MOVES has too many moves"):
        at_random(file)


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("KINDS = list(GOODS)", "KINDS"),
        ("KINDS = [kind for kind in GOODS]", "KINDS"),
        ("KINDS = sorted(GOODS); MOVES = [*GOODS]", "MOVES"),
        ("KINDS = sorted(GOODS); DECK = dict.fromkeys(GOODS, 2)", "State"),
        ("KINDS = sorted(kind for kind in GOODS); UNREAD = list(GOODS)", None),
        ("KINDS = [str(cell) for cell in {(0, 1), (5, 2)}]", None),
    ],
)
def test_no_game_may_rest_on_the_order_of_a_set_of_texts(write, top, name):
    file = write(
        f"GOODS, DECK = {{'wood', 'ore', 'clay'}}, {{'a': 1}}\n{top}\n"
        "class State: pile = cards(DECK)\n"
        "def play(s, move): win(s, int(KINDS[0] == 'ore'))"
    )
    if name is None:
        assert first_seat(file, games=10) == 1
        return
    with pytest.raises(analyzer.InputError, match=f"makes {name} from a set of texts"):
        at_random(file)
