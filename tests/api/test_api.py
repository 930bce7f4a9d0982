import inspect
import json
import subprocess
import sys

import pytest

import analyzer
from tests.support.places import FIXTURES

QUIET = """
import random, sys
import matplotlib, numpy as np
matplotlib.use("pdf")
def world():
    return random.getstate(), np.random.get_state()[1].tolist(), dict(matplotlib.rcParams)
before = world()
import analyzer
analyzer.sweep("unchibasami", vary={"doubles": [2, 0]}, games=50, title="上級", out="run").plot()
analyzer.tournament("unchibasami", players=2, strategy=["novice", "casual"], games=50).plot()
analyzer.tune("unchibasami", generations=1, games=5)
assert world() == before and "matplotlib.pyplot" not in sys.modules
"""


def test_it_prints_nothing_and_leaves_global_state_alone():
    ran = subprocess.run([sys.executable, "-c", QUIET], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


def test_a_function_gives_what_its_command_prints(document):
    result = analyzer.simulate(
        "three-line", strategy=["expert", "novice"], set={"ball": False}, games=200, seed=4
    )
    printed = document(
        "simulate three-line --strategy expert --strategy novice --set ball=false --games 200 "
        "--seed 4"
    )
    assert json.loads(json.dumps(result.document)) == printed
    assert list(result.tables["seats"]["win_share"]) == [
        row["win_share"]["mean"] for row in printed["seats"]
    ]
    assert result.plot("scores")._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(analyzer.InputError, match="Did you mean 'scores'"):
        result.plot("score")
    with pytest.raises(analyzer.InputError, match="--players"):
        analyzer.simulate("three-line", players=7)


def test_every_released_function_keeps_its_arguments():
    released = json.loads((FIXTURES / "public-arguments.json").read_text())
    for name, arguments in released.items():
        assert set(arguments.split()) <= set(inspect.signature(getattr(analyzer, name)).parameters)
    assert {name for name in analyzer.__all__ if name.islower()} == {*released, "chart", "load"}


def test_a_number_serves_as_a_title():
    result = analyzer.sweep("unchibasami", vary={"doubles": [2]}, games=5, title=2026)
    assert result.document["title"] == "2026"
