"""Run every benchmark, or those that are named. Leave the machine idle meanwhile."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import batches, drawing, learning, processes, solving, throughput
from benchmarks.yardstick import Yardstick
from kernels.compiler.lanes import WIDTH


def main(folder: Path) -> None:
    yardstick = Yardstick(folder)
    parts: dict[str, Callable[[], None]] = {
        "unchibasami": lambda: throughput.by_strategy(yardstick, "unchibasami"),
        "avx2": throughput.with_avx2_alone if WIDTH == 32 else lambda: None,
        "three-line": lambda: throughput.by_strategy(yardstick, "three-line"),
        "search": throughput.search,
        "open-spiel": throughput.against_open_spiel,
        "scaling": lambda: throughput.scaling(yardstick),
        "learning": lambda: learning.speed(folder),
        "solving": solving.known_games,
        "open-spiel-solver": solving.against_open_spiel,
        "sweep": batches.sweep,
        "largest-sweep": batches.largest_sweep,
        "dask": batches.dask,
        "start-up": processes.start_up,
        "first-run": processes.first_run,
        "prices": lambda: processes.prices(folder),
        "memory": processes.memory,
        "redraw": lambda: drawing.redraw(folder),
        "balance": lambda: processes.balance_report(folder),
    }
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"usage: python -m benchmarks [{' | '.join(parts)}]...")
    print("Each figure is a median, with the least and the most of its repeats.")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
