"""Whether an interval among masters holds what other masters find. docs/statistics.md quotes it.

python -m benchmarks.coverage [whispers | guilds | GAME:LEARN_GAMES]...

Each game is learned with ten values of --learn-seed. Each value's interval should hold the mean of
the other nine. The masters are kept in the cache, so a second run only plays.
"""

import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

from analyzer.common.numbers import worker_count
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.inputs.table_spec import read_table
from analyzer.model.metrics import Metric
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate, Sample
from analyzer.stats.metrics import of_seat
from analyzer.studies.compare import paired_differences
from benchmarks.timing import print_header, print_row, summary
from tests.support.places import INPUTS

VALUES = 10
# By game: its players, and the games for each value.
TABLES = {"whispers": (3, 200_000), "guilds": (2, 10_000)}
# The deck-builder has no tally of its own.
PURCHASES = {
    "    score = points(": "    bought = tally(NAMES)\n    score = points(",
    "        s.buys -= 1\n": "        s.buys -= 1\n        s.bought[p][move] += 1\n",
}


def learned(path: Path, players: int, lesson: int | None, engine: Engine) -> list[Setup]:
    """The table for each value of --learn-seed. It prints what they cost, and their checks."""
    table = read_table(path, strategies="master", learn_games=lesson).setup(players)
    seconds, checks = [], []
    tables = [replace(table, learn_seed=value) for value in range(VALUES)]
    engine.teacher.with_masters([replace(table, learn_games=1)])  # This compiles.
    for each in tables:
        began = time.process_time()
        [seated] = engine.teacher.with_masters([each])
        seconds.append(time.process_time() - began)
        checks.append(f"{seated.check and seated.check.trust} with {seated.master_count} masters")
    print(f"\n{path.name}: {summary(seconds)} CPU seconds a table. {dict(Counter(checks))}")
    return tables


def held(estimates: Sequence[Estimate]) -> int:
    """How many of the intervals hold the mean of the other estimates."""
    total = sum(each.mean for each in estimates)
    others = ((total - each.mean) / (len(estimates) - 1) for each in estimates)
    return sum(Estimate(*a).side_of(b) == 0 for a, b in zip(estimates, others, strict=True))


def print_coverage(samples: Sequence[Sample]) -> None:
    """Print a row for the first seat, for each tally and for each of the usual metrics."""
    print_header("metric", "mean", "held", "by luck alone", "median reach", "widest")
    first_seat: Metric = of_seat("win_share", 0)
    for metric in (first_seat, *samples[0].figures, *samples[0].metrics):
        found = [each.estimate(metric) for each in samples]
        by_luck, reaches = (
            [s.by_luck.estimate(metric) for s in samples],
            [((high or 0) - (low or 0)) / 2 for _, low, high in found],
        )
        numbers = mean(each.mean for each in found), median(reaches), max(reaches)
        value, *widths = (f"{number:.3g}" for number in numbers)
        print_row([f"`{metric}`", value, str(held(found)), str(held(by_luck)), *widths])


def print_false_changes(tables: Sequence[Setup], games: int, engine: Engine) -> None:
    """Compare the same rules under two values, as `compare` would. Nothing should be clear."""
    pairs = engine.play(list(zip(tables[::2], tables[1::2], strict=True)), games, VALUES)
    found = [paired_differences(["one", "other"], [pair], [])["clear"] for pair in pairs]
    print(f"\nChanges called clear, of {len(found[0])}, in each comparison:", *map(sum, found))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(INPUTS / "games" / "prototypes", folder, dirs_exist_ok=True)
        guilds = Path(folder, "guilds.py")
        for old, new in PURCHASES.items():
            guilds.write_text(guilds.read_text().replace(old, new))
        for name, _, lesson in (each.partition(":") for each in sys.argv[1:] or TABLES):
            (players, games), engine = TABLES[name], Engine(Threads(worker_count(None)))
            tables = learned(
                Path(folder, f"{name}.py"), players, int(lesson) if lesson else None, engine
            )
            print_coverage(
                [engine.play([(each,)], games, each.learn_seed)[0][0] for each in tables]
            )
            print_false_changes(tables, games, engine)
