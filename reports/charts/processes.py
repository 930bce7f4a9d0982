"""Draws many exhibits on several cores. Threads would only wait for Python's one lock.

These are plain child processes. A pool's workers would import the user's script again, or print
their own tracebacks at Ctrl-C.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from reports.charts.pictures import draw_pictures
from reports.exhibits import Exhibit, Pictures

_LEAST_FOR_A_PROCESS = 5  # Starting one takes as long as drawing two exhibits.


def draw_all(exhibits: Sequence[Exhibit], workers: int) -> dict[str, Pictures]:
    """Draw each exhibit's pictures, by its name. This process is one of the workers."""
    count = max(min(workers, len(exhibits) // _LEAST_FOR_A_PROCESS), 1)
    ours, *others = (exhibits[first::count] for first in range(count))
    with ThreadPoolExecutor(count) as threads, ExitStack() as running:
        replies = [
            threads.submit(_draw_in_child, _start_child(running), pickle.dumps(share))
            for share in others
        ]
        drawn = _draw(ours)
        for reply in replies:
            drawn |= reply.result()
    return {each.name: drawn[each.name] for each in exhibits}


def _draw(exhibits: Sequence[Exhibit]) -> dict[str, Pictures]:
    return {each.name: draw_pictures(each) for each in exhibits}


def _start_child(running: ExitStack) -> "subprocess.Popen[bytes]":
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    running.callback(child.kill)
    return child


def _draw_in_child(child: "subprocess.Popen[bytes]", exhibits: bytes) -> dict[str, Pictures]:
    pictures, fault = child.communicate(exhibits)
    if child.returncode:
        raise RuntimeError(
            f"drawing ended with status {child.returncode}.\n{fault.decode(errors='replace')}"
        )
    return pickle.loads(pictures)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # As the command does, since drawing makes many small objects.
    pickle.dump(_draw(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
