"""The disk cache of compiled code, tried on a copy of the kernels with a tiny function added."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import kernels
from tests.support.places import ANALYZER

HELPER = "from kernels.compiler.jit import inline\n@inline\ndef answer():\n    return {}\n"
ENTRY = "from kernels.helper import answer\ndef entry():\n    return answer()\n"
PROGRAM = """
from numba import types
from kernels.entry import entry
from kernels.compiler.jit import compiled, on_compile
compiles = []
with on_compile(lambda: compiles.append(1)):
    print(compiled(entry, types.int64())(), "compiled" if compiles else "cached")
"""


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "kernels"
    shutil.copytree(
        Path(kernels.__file__).parent, folder, ignore=shutil.ignore_patterns("__pycache__")
    )
    (folder / "helper.py").write_text(HELPER.format(1))
    (folder / "entry.py").write_text(ENTRY)
    return folder


def run(copy, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", PROGRAM]
    return subprocess.check_output(command, cwd=copy.parent, env=inherited | environment, text=True)


def test_an_edit_to_a_helper_in_another_file_is_compiled(copy):
    assert (run(copy), run(copy)) == ("1 compiled\n", "1 cached\n")
    (copy / "helper.py").write_text(HELPER.format(2))
    assert run(copy) == "2 compiled\n"


def test_a_cut_off_cache_file_is_replaced(copy):
    run(copy)
    [damaged] = (copy / "__pycache__").glob("*.nbc")
    damaged.write_bytes(damaged.read_bytes()[:40])
    assert (run(copy), run(copy)) == ("1 compiled\n", "1 cached\n")


def test_with_nowhere_to_write_it_compiles_each_time(copy):
    blocked = copy / "__pycache__"
    blocked.touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(blocked))
    assert (run(copy, **nowhere), run(copy, **nowhere)) == ("1 compiled\n", "1 compiled\n")


@pytest.mark.parametrize("place", [0.1, 0.9])
def test_a_cache_file_with_rubbish_in_it_is_replaced(copy, place):
    run(copy)
    [damaged] = (copy / "__pycache__").glob("*.nbc")
    content = bytearray(damaged.read_bytes())
    content[int(place * len(content)) : int(place * len(content)) + 16] = b"\xcc" * 16
    damaged.write_bytes(content)
    assert (run(copy), run(copy)) == ("1 compiled\n", "1 cached\n")


def test_four_that_compile_one_function_at_once(copy):
    with ThreadPoolExecutor(4) as pool:
        assert {each.split()[0] for each in pool.map(run, [copy] * 4)} == {"1"}
    assert run(copy) == "1 cached\n"


def test_two_first_runs_at_once(tmp_path, cli):
    command = "simulate unchibasami --games 500 --json --strategy novice --strategy"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "empty"), "NUMBA_OPT": "0"}

    def first_run(rival):
        words = [*ANALYZER, *command.split(), rival]
        return subprocess.run(words, env=environment, capture_output=True, text=True, check=True)

    rivals = ["random", "casual"]
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(first_run, rivals))
    assert [each.stdout for each in runs] == [cli(command, rival).stdout for rival in rivals]
    assert "Compiling" in "".join(each.stderr for each in runs)
    assert (first_run("casual").stdout, first_run("random").stderr) == (runs[1].stdout, "")
