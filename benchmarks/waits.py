"""What a designer waits for, beside the last release: a first run, a report, an edit and a deck."""

import compileall
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.processes import ROOT, checked_out
from benchmarks.timing import interleaved, print_header, print_row, ratios, summary

_RELEASE = "4d74af7"
_INPUTS = ROOT / "tests" / "fixtures" / "inputs"
_EDITS = {  # in guilds.py: a text, and its new form, which plays the same games
    "`legal`": ("COST[move] <= s.coins", "COST[move] <= s.coins < {}"),
    "`end_turn`, which `play` calls": ("count(0) >= 3", "count(0) % {} >= 3"),
    "`draw_cards`, which three others call": ("in range(n)", "in range(n % {})"),
}


def _compare(name: str, trial: Callable[[Path], float], repeats: int, scratch: Path) -> None:
    """Print the seconds of a trial in the release's folder and in ours, and their ratio."""
    if not (release := checked_out(_RELEASE, scratch)):
        print_row([name, "not measured: the repository has no history", "", ""])
        return
    trials = {place: partial(trial, place) for place in (release, ROOT)}
    before, today = interleaved(trials, repeats).values()
    print_row([name, summary(before), summary(today), summary(ratios(today, before))])


def _run(command: list[str], folder: Path, **variables: object) -> float:
    """Time a command by the clock."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return time.perf_counter() - started


def _analyzer(place: Path, folder: Path, words: list[str], **variables: object) -> float:
    """Time the command of the version in this place, byte-compiled as an install is."""
    for package in ("analyzer", "kernels", "reports"):
        compileall.compile_dir(place / package, quiet=1)
    command = [sys.executable, "-P", "-m", "analyzer", *words]
    return _run(command, folder, PYTHONPATH=place, **variables)


def make_run(scratch: Path) -> None:
    """One trial of each. Ours goes first, so that only the release can gain from pip's cache."""
    print_header("in a fresh clone, in seconds", "the release", "today", "ratio")
    times = []
    for commit in ("HEAD", _RELEASE):
        with tempfile.TemporaryDirectory() as folder:
            if not (clone := checked_out(commit, Path(folder))):
                print_row(["not measured: the repository has no history", "", "", ""])
                return
            command = ["make", "run", f"PYTHON={sys.executable}"]
            times.append(_run(command, clone, XDG_CACHE_HOME=scratch / "home", PYTHONPATH=""))
    today, before = times
    print_row(["`make run`", f"{before:.0f}", f"{today:.0f}", f"{today / before:.2f}"])


def reports(scratch: Path) -> None:
    """CPU time, which counts every thread and child. A small report first compiles the kernels."""

    def trial(words: str, place: Path) -> float:
        with tempfile.TemporaryDirectory() as empty:
            before = sum(os.times()[2:4])
            _analyzer(place, Path(empty), words.split(), XDG_CACHE_HOME=empty)
            return sum(os.times()[2:4]) - before

    for place in filter(None, (checked_out(_RELEASE, scratch), ROOT)):
        trial("balance --size quick --games 100", place)
    print_header("CPU seconds", "the release", "today", "ratio")
    for words, repeats in (("balance --size quick", 2), ("balance", 1)):
        _compare(f"`{words}`", partial(trial, words), repeats, scratch)


def after_edit(scratch: Path) -> None:
    """Each trial edits one rule in a way that neither version has seen."""
    folder = shutil.copytree(_INPUTS / "games" / "prototypes", scratch / "prototypes")
    text, numbers = (folder / "guilds.py").read_text("utf-8"), itertools.count(1000)
    words = ["simulate", "guilds.py", "--strategy", "random", "--games", "1000"]

    def trial(old: str, new: str, place: Path) -> float:
        assert text.count(old) == 1
        cache = scratch / f"cache-{place.name}"
        if not cache.exists():
            (folder / "guilds.py").write_text(text, "utf-8")
            _analyzer(place, folder, words, XDG_CACHE_HOME=cache)
        (folder / "guilds.py").write_text(text.replace(old, new.format(next(numbers))), "utf-8")
        return _analyzer(place, folder, words, XDG_CACHE_HOME=cache)

    print_header("seconds of 1,000 games, after an edit to", "the release", "today", "ratio")
    for name, edit in _EDITS.items():
        _compare(name, partial(trial, *edit), 3, scratch)


def own_deck(scratch: Path) -> None:
    """One trial of each, with no kernels and no networks."""

    def trial(place: Path) -> float:
        words = ["balance", "unchibasami", "--deck", str(_INPUTS / "deck.csv"), "--size", "quick"]
        with tempfile.TemporaryDirectory() as empty:
            caches = dict.fromkeys(["XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], empty)
            return _analyzer(place, Path(empty), words, **caches)

    print_header("with nothing cached, in seconds", "the release", "today", "ratio")
    _compare("`balance unchibasami --deck FILE --size quick`", trial, 1, scratch)
