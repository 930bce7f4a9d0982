"""Run every benchmark, or those that are named. Leave the machine idle meanwhile."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import processes, throughput
from benchmarks.yardstick import Yardstick

with tempfile.TemporaryDirectory() as folder:
    yardstick = Yardstick(Path(folder))
    parts: dict[str, Callable[[], None]] = {
        "strategies": lambda: throughput.by_strategy(yardstick),
        "search": throughput.search,
        "open-spiel": throughput.against_open_spiel,
        "scaling": lambda: throughput.scaling(yardstick),
        "start-up": processes.start_up,
        "first-run": processes.first_run,
        "memory": processes.memory,
    }
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"usage: python -m benchmarks [{' | '.join(parts)}]...")
    print("Each figure is a median, with the least and the most of its repeats.")
    for name in sys.argv[1:] or parts:
        parts[name]()
