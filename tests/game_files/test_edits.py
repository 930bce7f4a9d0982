"""What a later process compiles after an edit, and that what it reuses means the same."""

import subprocess
import sys
from pathlib import Path

import pytest
from numba.core import event

import analyzer
from analyzer.common.errors import InputError, StrategyError
from analyzer.inputs import strategy_files
from analyzer.user_code import code_cache
from kernels.compiler import helpers
from tests.support.places import ANALYZER

GAME = """
from analyzer.tabletop import *
PLAYERS, FOR_POINTS, MOVES = 2, True, ["go"]
LAPS = 3
class State:
    score = points(0, 100)
def laps(s):
    count = 0
    while count != LAPS:
        count += 1
    return count
def bonus(s):
    return 10 + roll(s, 1)
def play(s, move):
    s.score[0] = laps(s) + bonus(s)
    finish(s)
def first(view):
    return view.legal[0]
STRATEGIES = [first]
"""


def compiled_for(text, strategy="random"):
    """The score, and the functions that are compiled for it, as in a new process."""
    for kept in (code_cache._compiled, helpers._compiled):
        kept.clear()
    strategy_files._linked.cache_clear()
    Path("edited.py").write_text(text)
    with event.install_recorder("numba:run_pass") as passes:
        document = analyzer.simulate("edited.py", strategy=strategy, games=2).document
    names = {each.data["qualname"].split("_")[0] for _, each in passes.buffer}
    return document["seats"][0]["score"]["mean"], names & {"laps", "bonus", "play", "first"}


def test_an_edit_compiles_only_its_function_and_the_callers():
    assert compiled_for(GAME) == (14, {"laps", "bonus", "play"})
    assert compiled_for(GAME.replace("10 +", "20 +")) == (24, {"bonus", "play"})
    assert compiled_for(GAME.replace("LAPS = 3", "LAPS = 5")) == (16, {"laps", "play"})
    assert compiled_for(GAME, "first") == (14, {"first"})
    assert compiled_for(GAME, "first") == (14, set())


def test_a_stored_helper_brings_what_it_calls_to_another_caller():
    # Numba writes both forms with list(), and that with extend(), which the rules never name.
    script = "import analyzer; print(analyzer.simulate('edited.py', strategy='random', games=2)"
    script += ".document['seats'][0]['score']['mean'])"
    for order, score in (("", 3), (", reverse=True", 4), (", reverse=s.turn > 0", 3)):
        text = GAME.replace("10 + roll(s, 1)", f"sorted(s.score{order})[0]")
        Path("edited.py").write_text(
            text.replace("    s.score[0] =", "    s.score[1] = 1\n    s.score[0] =")
        )
        ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
        assert float(ran.stdout or "nan") == score, ran.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Only there does the command fork.")
def test_the_command_compiles_in_a_copy_of_itself_and_still_names_a_fault(cli):
    words = "simulate edited.py --strategy random --games 2 --workers 2"
    for text, status in ((GAME, 0), (GAME.replace("10 +", "10 + ~(s.turn > 0) +"), 2)):
        Path("edited.py").write_text(text.replace("LAPS = 3", "LAPS = 7"))
        ran = subprocess.run([*ANALYZER, *words.split()], capture_output=True, text=True)
        assert (ran.returncode, ran.stdout) == (status, cli(words).stdout)
        assert ran.stderr.count("line 13: this uses ~") == bool(status)


def test_a_stored_function_stops_at_its_new_line_and_a_refused_one_is_not_stored():
    endless = GAME.replace("LAPS = 3", "LAPS = -1")
    for added in (0, 2):
        text = "#\n" * added + endless.replace("10 +", f"3{added} +")
        with pytest.raises((InputError, StrategyError), match=f"line {9 + added}: this loop"):
            compiled_for(text)
        with pytest.raises(InputError, match=f"line {10 + added}: this uses ~"):
            compiled_for(text.replace("count += 1", "count += ~(count > 0)"))
