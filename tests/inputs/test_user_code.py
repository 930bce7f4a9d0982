"""All that a user's function reads is part of what it is."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import analyzer
from analyzer.engine import chunks
from analyzer.games import load_game
from analyzer.inputs.strategy_files import find_strategy
from tests.support.places import FIXTURES, INPUTS

pytestmark = pytest.mark.usefixtures("no_charts")

SAMPLES = INPUTS / "strategies"
JARGON = re.compile(
    r"(?i)numba|nopython|int64|float64|unicode_type|getitem|unify|literal|opcode|signature|<|0x"
)


def seats(strategy, **arguments):
    result = analyzer.simulate("unchibasami", strategy=strategy, **{"games": 300} | arguments)
    return result.document["seats"]


def read(source):
    Path("mine.py").write_text(source)
    return find_strategy(load_game("unchibasami"), "mine.py:f").player


def test_a_top_level_list_or_dictionary_plays_as_its_numbers_would():
    assert seats(f"{SAMPLES}/top_list.py:play") == seats(
        lambda view: view.legal[-1 if view.pot < 2 + view.seat else 0]
    )
    assert seats(f"{SAMPLES}/top_dict.py:play") == seats(
        lambda view: view.legal[-1 if view.pot < 3 else 0]
    )


def test_unseeded_chance_at_the_top_is_refused(cli):
    result = cli("simulate unchibasami --strategy", f"{SAMPLES}/toprandom.py:f")
    assert (result.exit_code, "gives TABLE another value" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "value",
    ["random.choice([0, -1])", "np.random.default_rng().random()", "[{1: os.urandom(8)}]"],
)
def test_so_is_any_value_that_a_second_run_changes(value):
    source = f"import os, random, numpy as np\nK = {value}\ng = lambda: K\nf = lambda view: g()"
    for seed in range(6):
        random.seed(seed)
        with pytest.raises(analyzer.InputError, match="gives K another value"):
            read(source)


def test_seeded_or_unused_chance_is_fine_and_leaves_the_callers_generator_alone():
    before = np.random.get_state()[1].tolist(), random.getstate()
    source = "import random, numpy as np\nnp.random.seed(1)\nK = np.random.random(3)\n"
    source += "UNUSED = random.random()\nf = lambda view: K"
    assert read(source) == read(source)
    assert (np.random.get_state()[1].tolist(), random.getstate()) == before


def test_a_changed_side_file_is_another_strategy(cli):
    shutil.copy(SAMPLES / "sidefile.py", ".")
    Path("side.txt").write_text("0")
    first = seats("sidefile.py:f", out="run")
    Path("side.txt").write_text("-1")
    assert seats("sidefile.py:f") != first
    result = cli("simulate unchibasami --strategy sidefile.py:f --games 600 --out run")
    assert (result.exit_code, "other values in a strategy" in result.stderr) == (2, True)
    Path("side.txt").write_text("0")
    assert seats("sidefile.py:f", out="run", games=600) == seats("sidefile.py:f", games=600)


def test_so_is_one_whose_own_module_changed(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("mine.py").write_text(
        "import my_settings\ndef f(view):\n    return my_settings.pick(view, my_settings.K)"
    )
    found = set()
    for place, action in [(0, "k"), (-1, "k"), (0, "k - 1")]:
        Path("my_settings.py").write_text(f"K = {place}\npick = lambda v, k: v.legal[{action}]")
        found.add(find_strategy(load_game("unchibasami"), "mine.py:f").player)
        del sys.modules["my_settings"]
    assert len(found) == 3
    assert seats("mine.py:f") == seats(lambda view: view.legal[-1])
    del sys.modules["my_settings"]


def test_the_fingerprint_is_the_same_in_every_process():
    program = """
import enum, numpy as np
from analyzer.user_code.copies import copy_function, fingerprint
Mood = enum.IntEnum("Mood", "CALM BOLD")
WORDS, ROWS = {"a", "b", "c"}, np.ones(2, np.dtype("i1,i8", align=True))
print(fingerprint(copy_function(lambda v: (Mood.BOLD, WORDS, ROWS, np.sum, v in {"x", "y", "z"}))))
"""
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(printed) == 1


def test_a_released_folder_with_a_strategy_file_goes_on_and_is_then_guarded(cli, monkeypatch):
    shutil.copytree(FIXTURES / "own-strategy-1", ".", dirs_exist_ok=True)
    assert cli("report run").exit_code == 0
    command = "simulate unchibasami --strategy mine.py:play --strategy novice --out run --json"
    played, play = [], chunks.play_games
    monkeypatch.setattr(chunks, "play_games", lambda *a: played.extend(a[3]) or play(*a))
    longer = json.loads(cli(command, "--games", 500).stdout)
    assert sorted(played) == list(range(200, 500))
    assert longer["strategies"] == json.loads(Path("strategies-at-500.json").read_text())
    Path("side.txt").write_text("1")
    assert cli(command, "--games", 600).exit_code == 2


def test_a_file_may_use_everyday_idioms():
    Path("mine.py").write_text(
        "def f(view):\n"
        "    if any(c > 6 for c in view.hand) or all([view.hand.count(c) for c in (0, 1)]):\n"
        "        return list(reversed(view.legal))[0]\n"
        "    return max(view.legal, key=lambda c: -c) + sum(c for c in view.hand if c > 6)"
    )

    def plain(view):
        return view.legal[-1 if 7 in view.hand or (0 in view.hand and 1 in view.hand) else 0]

    assert seats("mine.py:f") == seats(plain)


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda view: int(all([view.pot > 1, view.seat > 1])), "Count instead"),
        (lambda view: max(view.legal, key=lambda c: -c), "takes no key"),
    ],
)
def test_a_function_with_no_file_is_told_what_to_write_for_them(function, advice):
    with pytest.raises(analyzer.InputError, match=advice):
        seats(function)


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("for x in (c for c in view.hand): return x\n    return 0", "square brackets"),
        ("return view.hand.pop()", "list(view.legal)"),
        ("return view['pot']", "with a dot"),
        ("return PAS", "PAS is not defined"),
        ("global N; N += 1; return N", "view.memory"),
        ("LIST[0] = 1; return 0", "cannot be changed"),
        ("LIST.append(1); return 0", "cannot be changed"),
        ("view.hand.sort(); return 0", ".copy()"),
        ("return len(LIST + LIST)", "list(VALUES)"),
        ("return MIXED[view.seat]", "all alike"),
        ("x = 1\n    if view.pot: x = 'a'\n    return x", "x is given different kinds"),
        ("if view.pot: return 'a'\n    return 1", "returns different kinds"),
        ("return view.legal[view.pot / 2]", "Divide with //"),
        ("return view.legal[[0, 1]][0]", "cannot be an index"),
        ("return view.pot[0]", "as if it were a list"),
        ("return view.pot()", "Leave out the ()"),
        ("for x in view.pot: return x\n    return 0", "range("),
        ("return view.pot + 'a'", "two sides"),
        ("return Counter(view.hand)[0]", "Counter cannot be used"),
        ("return len(itertools.product(LIST))", "itertools.product cannot be used"),
        ("return random.choice(view.legal)", "view.chance"),
        ("return RNG.integers(2)", "view.chance"),
        ("import math; return 0", "top of the file"),
        ("cards = []; return len(cards)", "what cards will hold"),
        ("return helper(1, 2)", "does not fit"),
        ("return helper(view)", "at line 5: the two sides"),
        ("return np.argmax([1, 2])", "np.array(values)"),
        ("return np.nosuch(1)", "no .nosuch"),
        ("print(f'{view.pot:3d}'); return 0", "plain values"),
        ("del view.pot; return 0", "keep to numbers"),
    ],
)
def test_code_that_does_not_compile_is_told_what_to_write(lines, advice):
    Path("mine.py").write_text(
        "import itertools, random, numpy as np\nfrom collections import Counter\n"
        "N, LIST, MIXED, RNG = 0, [1, 2], [1, 'a'], np.random.default_rng(1)\n"
        f"def helper(x):\n    return x + 1\ndef f(view):\n    {lines}\n"
    )
    with pytest.raises(analyzer.InputError, match=r"^mine\.py:f does not compile") as refusal:
        seats("mine.py:f")
    assert advice in str(refusal.value)
    assert not JARGON.search(str(refusal.value))


def test_a_strategy_that_reads_an_unset_variable_is_stopped():
    Path("mine.py").write_text(
        "def f(view):\n    if view.pot > 99:\n        place = 0\n    return view.legal[place]"
    )
    with pytest.raises(analyzer.InputError, match="a variable has no value yet"):
        analyzer.simulate("unchibasami", strategy="mine.py:f", games=10)
