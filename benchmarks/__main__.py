"""Games per second on one core, beside the C yardstick."""

import statistics
import tempfile
import time
from pathlib import Path

from analyzer.engine import Engine
from analyzer.setups import make_setup
from benchmarks.yardstick import Yardstick

with tempfile.TemporaryDirectory() as folder:
    yardstick, engine = Yardstick(Path(folder)), Engine()
    for game, games in (("unchibasami", 300_000), ("three-line", 20_000)):
        for strategy in ("random", "novice", "casual", "expert"):
            group, ratios = (make_setup(game, 4, [strategy]),), []
            engine.play([group], 1000, 0)
            for _ in range(5):
                reference = yardstick.play(game, 4, games)["games_per_second"]
                started = time.perf_counter()
                engine.play([group], games, 0)
                ratios.append(games / (time.perf_counter() - started) / reference)
            print(f"{game} {strategy}: {statistics.median(ratios):.3f} of the yardstick")
