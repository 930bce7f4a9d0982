"""Breaks the rules and the lanes, one place at a time, in a copy. `make mutations` runs it."""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from analyzer.common.numbers import worker_count
from kernels.compiler.lanes import HAS_LANES
from tests.support.places import ROOT

CARDS, TILES, LINES = "unchibasami/rules.py", "three_line/rules.py", "three_line/lines.py"
LANES, LANE_METRICS = "unchibasami/lanes/rules.py", "../core/lane_outcomes.py"
MUTATIONS = {
    "DOUBLE keeps the signs": (CARDS, "* view.pot.magnitude", "* view.pot.total"),
    "the highest pinch wins": (
        CARDS,
        "lowest_untied(rules, pinches)",
        "highest_untied(rules, pinches)",
    ),
    "ties stay in": (CARDS, "return once & ~twice", "return once"),
    "a toilet leaves the DOUBLE": (CARDS, "clear(pot)", "pot.total = pot.magnitude = 0"),
    "the game ends a card late": (CARDS, "(view.pile_left > 1) |", "(view.pile_left > 0) |"),
    "a fly and a maggot may enter": (CARDS, "(but_one - is_mixed)", "but_one"),
    "two Dittos make a line": (
        LINES,
        "first.wild & second.pure",
        "first.wild & (second.pure | second.wild)",
    ),
    "lines with a Ditto score first": (
        LINES,
        "first_bit(pure) if pure else WILD + first_bit(wild)",
        "WILD + first_bit(pure) if not wild else first_bit(wild)",
    ),
    "a coined tile can move": (TILES, "(tile != COINED) & (action", "(action"),
    "a handicap is ignored": (TILES, "== view.lines_needed[view.seat]", "== rules.lines_to_win"),
    "in lanes, ties stay in": (LANES, "untied = once & ~twice", "untied = once"),
    "in lanes, a toilet leaves the DOUBLE": (LANES, "pot.doubled &= ~cleared", "pass"),
    "in lanes, a tie for last catches up": (
        LANES,
        "count_bits(last) == 1",
        "count_bits(last) <= 2",
    ),
    "in lanes, a gift counts as a score": (LANE_METRICS, "gift * (gifted >> seat & 1)", "0"),
}


def is_caught(file, right, wrong):
    with tempfile.TemporaryDirectory() as folder:
        for name in ("analyzer", "kernels", "reports", "tests"):
            shutil.copytree(ROOT / name, Path(folder, name))
        path, game = Path(folder, "kernels", "games", file), file.split("/")[0]
        assert path.read_text().count(right) == 1, right
        path.write_text(path.read_text().replace(right, wrong))
        tests = [
            f"tests/games/test_{game}_rules.py",
            f"tests/games/test_against_referee.py::test_{game}",
        ]
        if file in (LANES, LANE_METRICS):
            tests = ["tests/games/test_unchibasami_lanes.py", "-k", "same_outcomes"]
        command = [sys.executable, "-m", "pytest", "-n0", "-x", *tests]
        return subprocess.run(command, cwd=folder, capture_output=True).returncode == 1


if __name__ == "__main__":
    usable = {name: each for name, each in MUTATIONS.items() if HAS_LANES or "lanes" not in name}
    sound = [(file, "once & ~twice", "~twice & once") for file in (CARDS, LANES)]
    with ThreadPoolExecutor(worker_count(None)) as pool:
        assert not any(pool.map(lambda each: is_caught(*each), sound)), "sound rules must pass"
        caught = list(pool.map(lambda each: is_caught(*each), usable.values()))
    for name, is_noticed in zip(usable, caught, strict=True):
        print("caught:" if is_noticed else "MISSED:", name)
    sys.exit(caught.count(False))
