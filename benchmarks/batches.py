"""What a large sweep and a Dask cluster cost, beside one long run on threads."""

import sys
import time
from functools import partial
from importlib.util import find_spec
from tempfile import TemporaryDirectory

import analyzer
from analyzer.common.numbers import worker_count
from analyzer.engine.cluster import LOCAL, open_cluster
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.inputs.grids import MOST_CELLS
from analyzer.inputs.table_spec import read_table
from benchmarks.processes import peak_megabytes
from benchmarks.timing import interleaved, print_header, print_row, ratios, seconds, summary

_GAMES = 10_000_000
_CELLS = 1000
_LARGEST_GRID = (
    "catch_up=0..99",
    "casual:head_start=0..24",
    "entry_flips=1..5",
    "entry=optional,mandatory",
    "players=2..5",
)


def sweep() -> None:
    """The cells differ only in their bonuses, so their games take about as long as the run's."""
    bonuses = [f"1,2,0,{5 + cell % 25},{10 + cell // 25}" for cell in range(_CELLS)]
    runs = {
        "sweep": partial(
            analyzer.sweep, "unchibasami", vary={"bonus": bonuses}, games=_GAMES // _CELLS
        ),
        "long": partial(analyzer.simulate, "unchibasami", games=_GAMES),
    }
    analyzer.simulate("unchibasami", games=1)
    times = interleaved({name: partial(seconds, run) for name, run in runs.items()}, 3)
    print_header("Unchibasami, casual", "seconds", "speed, as a ratio to one long run")
    speed = summary(ratios(times["long"], times["sweep"]))
    print_row([f"{_CELLS:,} cells of {_GAMES // _CELLS:,} games", summary(times["sweep"]), speed])


def largest_sweep() -> None:
    """It has the most cells that are allowed. They have few games, as those take no memory."""
    command = [sys.executable, "-m", "analyzer", "sweep", "unchibasami", "--games", "10"]
    command += [f"--vary={axis}" for axis in _LARGEST_GRID]
    analyzer.simulate("unchibasami", games=1)
    print_header(f"a sweep of {MOST_CELLS:,} cells", "peak memory", "seconds")
    with TemporaryDirectory() as folder:
        for name, more in {"with no folder": [], "`--out`": ["--out", folder]}.items():
            started = time.perf_counter()
            peak = peak_megabytes([*command, *more])
            print_row([name, f"{peak:,.0f} MB", f"{time.perf_counter() - started:.0f}"])


def dask() -> None:
    print_header("Unchibasami, casual", "seconds to start", "speed, as a ratio to threads")
    if not find_spec("distributed"):
        print_row(["not measured: Dask is not installed", "", ""])
        return
    groups, workers = [(read_table("unchibasami").setup(),)], worker_count(None)
    whole = partial(analyzer.simulate, "unchibasami", games=1000)
    whole()
    start = [seconds(partial(whole, scheduler=LOCAL)) for _ in range(3)]
    with open_cluster(LOCAL, workers) as cluster:
        engines = {"dask": Engine(cluster), "threads": Engine(Threads(workers))}
        engines["dask"].play(groups, _GAMES // 10, 0)
        plays = {name: partial(each.play, groups, _GAMES, 0) for name, each in engines.items()}
        times = interleaved({name: partial(seconds, play) for name, play in plays.items()}, 3)
    print_row(
        ["`--scheduler local`", summary(start), summary(ratios(times["threads"], times["dask"]))]
    )
