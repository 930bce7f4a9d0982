"""What it costs to draw a run folder again, beside the last release."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.processes import ROOT, checked_out
from benchmarks.timing import interleaved, print_header, print_row, ratios, summary

_LAST_RELEASE = "4d74af7"
_RUNS = {
    "`balance --size quick`": ["balance", "--size", "quick"],
    "`balance`": ["balance"],
    "a sweep of 36 cells": ["run", str(ROOT / "tests" / "fixtures" / "inputs" / "experiment.toml")],
}


def _cpu_seconds(place: Path, *words: object) -> float:
    """Time the command of the version in this place, with any processes that it starts."""
    # With -P it is PYTHONPATH, and not the current folder, that chooses the version.
    command = [sys.executable, "-P", "-m", "analyzer", *map(str, words)]
    before, variables = os.times(), os.environ | {"PYTHONPATH": str(place)}
    subprocess.run(command, env=variables, capture_output=True, check=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def redraw(scratch: Path) -> None:
    """The release plays each run, so that both versions draw the same result."""
    print_header("`report`, in CPU seconds", "the release", "unchanged", "ratio", "all", "ratio")
    if not (release := checked_out(_LAST_RELEASE, scratch)):
        print_row(["not measured: the repository has no history", *[""] * 5])
        return
    for number, (name, command) in enumerate(_RUNS.items()):
        _cpu_seconds(release, *command, "--out", folder := scratch / f"run-{number}")
        compare_redrawing(name, folder, release)


def compare_redrawing(name: str, folder: Path, release: Path, repeats: int = 3) -> None:
    """Draw a released folder: all of it, as it keeps no pictures, and then again unchanged."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "run")

        def afresh(place: Path) -> float:
            shutil.rmtree(copy, ignore_errors=True)
            return _cpu_seconds(place, "report", shutil.copytree(folder, copy))

        trials = {
            "release": partial(afresh, release),
            "all": partial(afresh, ROOT),
            "unchanged": partial(_cpu_seconds, ROOT, "report", copy),
        }
        times = interleaved(trials, repeats)
    cells = [name, summary(times["release"])]
    for key in ("unchanged", "all"):
        cells += [summary(times[key]), summary(ratios(times[key], times["release"]))]
    print_row(cells)
