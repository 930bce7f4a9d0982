"""What whole runs of the command cost: start-up, compiling, peak memory and the report."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from analyzer.games import GAMES
from benchmarks.timing import interleaved, print_header, print_row, ratios, seconds, summary

ROOT, _FIRST_RELEASE = Path(__file__).parent.parent, "d2e220c"
_IMPORTS = [sys.executable, "-c", "import numba, pandas, scipy.special"]
_MEMORY_GAMES = {"unchibasami": (10_000_000, 100_000_000), "three-line": (300_000, 3_000_000)}


def _simulate(game: str, games: int, *more: str) -> list[str]:
    return [sys.executable, "-m", "analyzer", "simulate", game, "--games", str(games), *more]


def _wall_seconds(command: list[str], **environment: str) -> float:
    variables = os.environ | environment
    return seconds(lambda: subprocess.run(command, env=variables, capture_output=True, check=True))


def peak_megabytes(command: list[str]) -> float:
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

    everyone = [
        f"--strategy={name}"
        for name in ("random", "novice", "casual", "expert", "search", "master")
    ]
    print_header("first run, in seconds", "casual", "all six players")
    for game in GAMES:
        commands = {"casual": _simulate(game, 1), "all": _simulate(game, 1, *everyone)}
        times = interleaved({key: partial(cold, run) for key, run in commands.items()}, 3)
        print_row([game, *map(summary, times.values())])


def prices(scratch: Path) -> None:
    """A sweep over twenty prices of a card beside one over two, with the rules compiled or not."""
    command = [sys.executable, "-m", "analyzer"]
    game = str(scratch / "guilds.py")
    subprocess.run(
        [*command, "new", game, "--from", "deck-builder"], capture_output=True, check=True
    )

    def cpu_seconds(values: str, strategy: str, is_edited: bool) -> float:
        table = ["--players", "2", "--strategy", strategy, "--games", "1000"]
        with tempfile.TemporaryDirectory() as empty:
            variables = os.environ | {"XDG_CACHE_HOME": empty if is_edited else str(scratch)}
            before = os.times()
            sweep = [*command, "sweep", game, "--vary", f"Library.cost={values}", *table]
            subprocess.run(
                [*sweep, "--out", f"{empty}/run"], env=variables, capture_output=True, check=True
            )
        return sum(os.times()[2:4]) - sum(before[2:4])

    cpu_seconds("5", "random", is_edited=False)
    print_header("CPU seconds of a sweep", "two prices", "twenty", "ratio")
    for strategy, is_edited in (("random", True), ("random", False), ("money", False)):
        trials = {
            each: partial(cpu_seconds, each, strategy, is_edited) for each in ("4,5", "3..22")
        }
        few, many = interleaved(trials, 3).values()
        label = f"`{strategy}`, {'after an edit' if is_edited else 'once compiled'}"
        print_row([label, summary(few), summary(many), summary(ratios(many, few))])


def memory() -> None:
    print_header("peak memory", "a short run", "a long run", "ratio")
    for game, counts in _MEMORY_GAMES.items():
        peaks = [peak_megabytes(_simulate(game, games, "--strategy=random")) for games in counts]
        cells = (
            f"{mb:.0f} MB for {games:,} games" for mb, games in zip(peaks, counts, strict=True)
        )
        print_row([game, *cells, f"{peaks[1] / peaks[0]:.2f}"])


def checked_out(commit: str, scratch: Path) -> Path | None:
    """An earlier version, taken from the repository's history if that is there."""
    archive = ["git", "archive", "--format=zip", "--output", f"{scratch / commit}.zip", commit]
    if subprocess.run(archive, cwd=ROOT, capture_output=True).returncode:
        return None
    shutil.unpack_archive(f"{scratch / commit}.zip", scratch / commit)
    return scratch / commit


def balance_report(scratch: Path) -> None:
    """Beside the first release, which had no masters."""
    places = {"today": ROOT}
    if first_release := checked_out(_FIRST_RELEASE, scratch):
        places["first"] = first_release

    def run(place: Path, size: str, *more: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            # With -P it is PYTHONPATH, and not the current folder, that chooses the version.
            command = [sys.executable, "-P", "-m", "analyzer", "balance", "--size", size, *more]
            return _wall_seconds([*command, "--out", folder], PYTHONPATH=str(place))

    for place in places.values():
        run(place, "quick", "--games", "1", "--players", "2")
    print_header("both games, once compiled", "seconds", "the first release's", "ratio")
    for size, repeats in (("quick", 5), ("default", 3)):
        trials = {name: partial(run, place, size) for name, place in places.items()}
        times = interleaved(trials, repeats)
        today, first = times["today"], times.get("first")
        beside = [summary(first), summary(ratios(today, first))] if first else ["no history", ""]
        print_row([f"`balance --size {size}`", summary(today), *beside])
