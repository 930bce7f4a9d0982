"""What whole runs of the command cost, in seconds and in memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import print_header, print_row, short

ROOT = Path(__file__).parent.parent
# A child starts with its parent's peak memory, so this small process stands between us and the run.
_PROBE = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def cost_of(words: str, is_first_run: bool = False) -> tuple[float, float]:
    """The seconds and peak megabytes of a command, in an empty folder with no learned masters."""
    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | {"PYTHONPATH": str(ROOT), "XDG_CACHE_HOME": folder}
        if is_first_run:
            variables["NUMBA_CACHE_DIR"] = folder
        command = [sys.executable, "-c", _PROBE, sys.executable, "-m", "analyzer", *words.split()]
        started = time.perf_counter()
        peak = int(subprocess.check_output(command, cwd=folder, env=variables))
        return time.perf_counter() - started, peak / (1e6 if sys.platform == "darwin" else 1e3)


def commands() -> None:
    """Time each command once. Smaller runs go first, to compile what it needs."""
    short_run, quick_report = "simulate unchibasami --games 1000", "balance --size quick"
    for words in (short_run, quick_report):
        cost_of(words)
    costs = {f"`{short_run}`, the first time": cost_of(short_run, is_first_run=True)}
    for words in (short_run, "simulate unchibasami --games 100M", quick_report, "balance"):
        costs[f"`{words}`"] = cost_of(words)
    print_header("command", "seconds", "peak MB")
    for label, (taken, peak) in costs.items():
        print_row([label, short(taken, digits=2), f"{peak:,.0f}"])


def checked_out(commit: str, scratch: Path) -> Path | None:
    """An earlier version, taken from the repository's history if that is there."""
    if (scratch / commit).exists():
        return scratch / commit
    archive = ["git", "archive", "--format=zip", "--output", f"{scratch / commit}.zip", commit]
    if subprocess.run(archive, cwd=ROOT, capture_output=True).returncode:
        return None
    shutil.unpack_archive(f"{scratch / commit}.zip", scratch / commit)
    return scratch / commit
