"""Games of self-play a second, beside a learner in plain C."""

import subprocess
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

from analyzer.engine.practice import Practice, practise
from analyzer.inputs.shipped_masters import starting_network
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Lesson
from analyzer.model.strategy import MASTER
from benchmarks.timing import interleaved, print_header, print_row, ratios, seconds, summary
from benchmarks.yardstick import build

# On two threads, each takes about as long as a piece of a lesson does.
_GAMES, _C_GAMES = {"unchibasami": 102_400, "three-line": 1024}, 25_600


def _ours(game: str, is_warm: bool, threads: int) -> Callable[[], float]:
    table = read_table(game, strategies=MASTER).setup(4).self_play
    start = starting_network(table.game) if is_warm else None
    practise(Practice(Lesson(MASTER, table, 1, start), None, inf))
    practice = Practice(Lesson(MASTER, table, _GAMES[game], start), None, inf, threads)
    return lambda: _GAMES[game] / seconds(partial(practise, practice))


def speed(folder: Path) -> None:
    command = [build("selfplay", folder, "-ffast-math", "-lm"), "4", "0", str(_C_GAMES), "1", "net"]
    in_c = partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)
    print_header("learning at four players", "games/s", "ratio to C", "two workers over one")
    for game, is_warm in (("unchibasami", False), ("unchibasami", True), ("three-line", True)):
        trials = {"one": _ours(game, is_warm, 1), "two": _ours(game, is_warm, 2)}
        if game == "unchibasami":
            trials["c"] = lambda: _C_GAMES / seconds(in_c)
        rates = interleaved(trials)
        print_row(
            [
                f"{game}, from {'the starting network' if is_warm else 'nothing'}",
                summary(rates["one"]),
                summary(ratios(rates["one"], rates["c"])) if "c" in rates else "",
                summary(ratios(rates["two"], rates["one"])),
            ]
        )
