"""What whole runs of the command cost: start-up, compiling, peak memory and the report."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from analyzer.games import GAMES
from benchmarks.timing import interleaved, print_header, print_row, ratios, seconds, summary

_IMPORTS = [sys.executable, "-c", "import numba, pandas, scipy.special"]
_MEMORY_GAMES = {"unchibasami": (10_000_000, 100_000_000), "three-line": (300_000, 3_000_000)}


def _simulate(game: str, games: int, *more: str) -> list[str]:
    return [sys.executable, "-m", "analyzer", "simulate", game, "--games", str(games), *more]


def _wall_seconds(command: list[str], **environment: str) -> float:
    variables = os.environ | environment
    return seconds(lambda: subprocess.run(command, env=variables, capture_output=True, check=True))


def _peak_megabytes(command: list[str]) -> float:
    # A child starts with its parent's peak, so a small process stands between us and the run.
    probe = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], capture_output=True, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", probe, *command]))
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def start_up() -> None:
    print_header("1,000 games, once compiled", "seconds", "ratio to the bare imports")
    for game in GAMES:
        commands = {"ours": _simulate(game, 1000), "imports": _IMPORTS}
        _wall_seconds(commands["ours"])
        times = interleaved({key: partial(_wall_seconds, run) for key, run in commands.items()})
        print_row([game, summary(times["ours"]), summary(ratios(times["ours"], times["imports"]))])


def first_run() -> None:
    def cold(command: list[str]) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return _wall_seconds(command, NUMBA_CACHE_DIR=cache)

    everyone = [f"--strategy={name}" for name in ("random", "novice", "casual", "expert", "search")]
    print_header("first run, in seconds", "casual", "all five players")
    for game in GAMES:
        commands = {"casual": _simulate(game, 1), "all": _simulate(game, 1, *everyone)}
        times = interleaved({key: partial(cold, run) for key, run in commands.items()}, 3)
        print_row([game, *map(summary, times.values())])


def memory() -> None:
    print_header("peak memory", "a short run", "a long run", "ratio")
    for game, counts in _MEMORY_GAMES.items():
        peaks = [_peak_megabytes(_simulate(game, games, "--strategy=random")) for games in counts]
        cells = (
            f"{mb:.0f} MB for {games:,} games" for mb, games in zip(peaks, counts, strict=True)
        )
        print_row([game, *cells, f"{peaks[1] / peaks[0]:.2f}"])


def balance_report() -> None:
    print_header("both games, once compiled", "seconds")
    for size, repeats in (("quick", 3), ("default", 1)):

        def run(*more: str, size: str = size) -> float:
            with tempfile.TemporaryDirectory() as folder:
                words = ["balance", "--size", size, "--out", folder, *more]
                return _wall_seconds([sys.executable, "-m", "analyzer", *words])

        if size == "quick":
            run("--games", "1", "--players", "2")
        print_row([f"`balance --size {size}`", summary([run() for _ in range(repeats)])])
