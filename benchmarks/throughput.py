"""Games per second as `simulate` plays them, tallies included, beside the C yardstick."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES, load_game
from analyzer.inputs.table_spec import read_table
from analyzer.stats.metrics import DECISIONS
from analyzer.stats.tallies import Extra
from benchmarks import rivals
from benchmarks.timing import interleaved, print_header, print_row, ratios, seconds, short, summary
from benchmarks.yardstick import Yardstick
from tests.support.places import AVX2

STRATEGIES = ("random", "novice", "casual", "expert", "master")
_EXAMPLES = Path(__file__).parent.parent / "examples"
_OWN = {"unchibasami": "unchibasami.py:picky", "three-line": "three_line.py:greedy"}
_YARDSTICK_GAMES = {"unchibasami": 300_000, "three-line": 40_000}
_REFEREE_GAMES = {"unchibasami": 1000, "three-line": 15}
_TRIAL_SECONDS = 0.3


def our_games(
    game: str, players: int, lineup: list[str], workers: int = 1, duration: float = _TRIAL_SECONDS
) -> Callable[[], float]:
    engine, groups = (
        Engine(Threads(workers)),
        [(read_table(game, strategies=lineup).setup(players),)],
    )
    play = partial(engine.play, groups, seed=0, extra=Extra.HISTOGRAMS)
    play(1)
    games = 4
    while (taken := seconds(partial(play, games))) < duration / 4:
        games *= 4
    games = int(games * duration / taken) + 1
    return lambda: games / seconds(partial(play, games))


def c_games(yardstick: Yardstick, game: str, players: int) -> Callable[[], float]:
    return lambda: yardstick.play(game, players, _YARDSTICK_GAMES[game])["games_per_second"]


def by_strategy(yardstick: Yardstick, game: str, counts: Sequence[int] = ()) -> None:
    """Each strategy's speed on one core, at these player counts or else at the usual ones."""
    print_header("one core", "players", "games/s", "ratio to the yardstick")
    for players in counts or load_game(game).usual_counts:
        lineups = {name: name for name in STRATEGIES}
        if players == 4:
            lineups["the example of your own"] = str(_EXAMPLES / _OWN[game])
        trials = {label: our_games(game, players, [name]) for label, name in lineups.items()}
        if players == 4:
            trials["plain Python, random"] = rivals.referee_games(game, _REFEREE_GAMES[game])
        # The machine's speed drifts, so the yardstick runs again just before each trial.
        paired = {
            (label, side): trial if side else c_games(yardstick, game, players)
            for label, trial in trials.items()
            for side in (0, 1)
        }
        rates = interleaved(paired)
        print_row([f"{game}: C yardstick", str(players), summary(rates["random", 0]), "1"])
        for label in trials:
            ours, ratio = rates[label, 1], ratios(rates[label, 1], rates[label, 0])
            print_row([f"{game}: {label}", str(players), summary(ours), summary(ratio)])


def with_avx2_alone() -> None:
    """Unchibasami's table again, in a process that compiles for an older processor."""
    print("\nWith AVX2 alone:", flush=True)
    command = [sys.executable, "-m", "benchmarks", "unchibasami"]
    subprocess.run(command, env=os.environ | AVX2, check=True)


def search() -> None:
    print_header("one core", "games/s of one search against one expert")
    for game in GAMES:
        trial = our_games(game, 2, ["search", "expert"], duration=4)
        print_row([game, summary(interleaved({game: trial}, 3)[game])])


def against_open_spiel() -> None:
    print_header("random play", "our decisions/s", "OpenSpiel's, in another game", "ratio")
    for game in GAMES:
        theirs = rivals.open_spiel_decisions(game)
        if theirs is None:
            print_row([game, "not measured: OpenSpiel is not installed", "", ""])
            continue
        [[sample]] = Engine().play([(read_table(game, strategies="random").setup(4),)], 20_000, 0)
        rates = interleaved({"ours": our_games(game, 4, ["random"]), "theirs": theirs})
        ours = [rate * sample.estimate(DECISIONS).mean for rate in rates["ours"]]
        other = f"{short(statistics.median(rates['theirs']))} in `{rivals.OPEN_SPIEL_GAMES[game]}`"
        print_row([game, summary(ours), other, summary(ratios(ours, rates["theirs"]))])


def scaling(yardstick: Yardstick) -> None:
    def c_wall_rate(game: str, copies: int) -> float:
        play = partial(yardstick.play, game, 4)
        with ThreadPoolExecutor(copies) as pool:
            counts = [6 * _YARDSTICK_GAMES[game]] * copies
            return sum(counts) / seconds(lambda: list(pool.map(play, counts)))

    print_header("two cores over one", "two workers, casual", "two yardsticks side by side")
    for game in GAMES:
        trials = {("ours", n): our_games(game, 4, ["casual"], n, duration=2.5) for n in (1, 2)}
        rates = interleaved(trials | {("c", n): partial(c_wall_rate, game, n) for n in (1, 2)})
        print_row([game, *(summary(ratios(rates[who, 2], rates[who, 1])) for who in ("ours", "c"))])
