"""Breaks the rules in ten places, one at a time, in a copy. `make mutations` runs it."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.places import ROOT

CARDS, TILES, LINES = "unchibasami/rules.py", "three_line/rules.py", "three_line/lines.py"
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
    "a fly and a maggot may enter": (CARDS, "& rules.flies) != 1))", "& rules.flies) != 3))"),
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
        command = [sys.executable, "-m", "pytest", "-x", *tests]
        return subprocess.run(command, cwd=folder, capture_output=True).returncode == 1


if __name__ == "__main__":
    assert not is_caught(CARDS, "once & ~twice", "~twice & once"), "sound rules must pass"
    missed = 0
    for name, mutation in MUTATIONS.items():
        caught = is_caught(*mutation)
        missed += not caught
        print("caught:" if caught else "MISSED:", name, flush=True)
    sys.exit(missed)
