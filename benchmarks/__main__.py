"""Prints the tables of docs/speed.md, or the benchmarks that are named. Leave the machine idle."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import processes, solving, throughput, waits
from benchmarks.yardstick import Yardstick

_IN_THE_MANUAL = ("commands", "games", "open-spiel")


def main(folder: Path) -> None:
    parts: dict[str, Callable[[], None]] = {
        "commands": processes.commands,
        "games": lambda: throughput.by_strategy(Yardstick(folder)),
        "open-spiel": throughput.against_open_spiel,
        "solving": solving.known_games,
        "open-spiel-solver": solving.against_open_spiel,
        "make-run": lambda: waits.make_run(folder),
        "reports": lambda: waits.reports(folder),
        "after-edit": lambda: waits.after_edit(folder),
        "own-deck": lambda: waits.own_deck(folder),
    }
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"usage: python -m benchmarks [{' | '.join(parts)}]...")
    for name in sys.argv[1:] or _IN_THE_MANUAL:
        parts[name]()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
