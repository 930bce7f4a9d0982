"""That every player copes with every house rule. `make strength` runs it, and it marks each miss.

python -m benchmarks.house_rules [GAME...] [ladder] [masters] [speed]
"""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from operator import truediv

from analyzer.engine.chunks import Chunk, play_chunk
from analyzer.games import load_game
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Setup
from analyzer.stats.metrics import DECISIONS
from benchmarks.masters import one_wins, percent
from benchmarks.strength import ENGINE, SEED
from benchmarks.timing import interleaved, print_header, print_row, ratios

# Rules as --variant takes them, and the number of players: each house rule alone, then some mixes.
TABLES: dict[str, list[tuple[str, int]]] = {
    "unchibasami": [
        ("hand=1", 2),
        ("hand=3", 2),
        ("hand=4", 2),
        ("entry_flips=1", 2),
        ("entry_flips=6", 2),
        ("upgrade_flips=0", 2),
        ("upgrade_flips=3", 2),
        ("pinch_flips=0", 2),
        ("pinch_flips=3", 2),
        ("upgrade=false", 2),
        ("pinch_wins=highest", 2),
        ("forced_wins=lowest", 2),
        ("double_factor=1", 2),
        ("double_factor=4", 2),
        ("catch_up=3", 2),
        ("catch_up=10", 2),
        ("catch_up=99", 2),
        ("hand=3,entry_flips=2,catch_up=2", 2),
        ("hand=4,pinch_wins=highest,forced_wins=lowest,double_factor=3", 2),
        ("hand=1,upgrade=false,upgrade_flips=0,pinch_flips=2", 2),
        ("entry_flips=1,upgrade_flips=0,pinch_flips=0", 2),
        ("hand=1,entry_flips=1", 2),
        ("hand=4,entry_flips=1,upgrade_flips=0,pinch_flips=0,catch_up=3", 2),
        ("basic", 6),
        ("hand=4,entry_flips=2,pinch_wins=highest,catch_up=3", 6),
    ],
    "three-line": [
        ("rows=4", 2),
        ("columns=6", 2),
        ("rows=4,columns=4", 2),
        ("rows=6,columns=6", 2),
        ("line_length=4", 2),
        ("diagonals=true", 2),
        ("copies=4", 2),
        ("copies=9", 2),
        ("dittos=0", 2),
        ("dittos=9", 2),
        ("balls=0", 2),
        ("balls=9", 2),
        ("rows=6,columns=6,kinds=25", 2),
        ("kinds=9,copies=9,dittos=0,balls=0", 2),
        ("line_length=4,copies=9,diagonals=true", 2),
        ("rows=5,columns=7,copies=4,diagonals=true,dittos=5", 2),
        ("basic", 6),
        ("rows=7,columns=7,line_length=4,copies=6,diagonals=true", 6),
    ],
}
GAMES_PLAYED = {"unchibasami": 40_000, "three-line": 4000}
LADDER = ("random", "novice", "casual", "expert")
TIMED = (*LADDER, "search:30", "master")
LEAST_SPEED = 1 / 3
_TRIAL_SECONDS, _TRIALS = 0.05, 3


def marked(text: str, is_met: bool) -> str:
    return text if is_met else f"{text} **missed**"


def one_among(name: str, rules: str, players: int, one: str, others: str) -> Setup:
    return read_table(name, rules, strategies=[one, *[others] * (players - 1)]).setup()


def ladder(name: str) -> None:
    rungs = list(pairwise(LADDER))
    columns = (f"`{high}` among `{low}`" for low, high in rungs)
    print_header(load_game(name).title, "players", *columns)
    for rules, players in TABLES[name]:
        tables = (one_among(name, rules, players, high, low) for low, high in rungs)
        shares = (one_wins(table, GAMES_PLAYED[name]) for table in tables)
        cells = (marked(percent(share), share.side_of(1 / players) > 0) for share in shares)
        print_row([f"`{rules}`", str(players), *cells])


def masters(name: str) -> None:
    """Each learns as on first use, unless the cache has it."""
    print_header(load_game(name).title, "players", "`master` among `expert`")
    for rules, players in TABLES[name]:
        share = one_wins(one_among(name, rules, players, "master", "expert"), GAMES_PLAYED[name])
        cell = marked(percent(share), share.side_of(1 / players) >= 0)
        print_row([f"`{rules}`", str(players), cell])


def decisions_a_second(name: str, rules: str, players: int, strategy: str) -> Callable[[], float]:
    """In CPU time. The starting network stands in for a master, which is no quicker."""
    table = read_table(name, rules, strategies=strategy).setup(players)
    [setup] = ENGINE.teacher.with_masters([replace(table, learn_games=0)])

    def timed(games: int) -> tuple[int, float]:
        began = time.thread_time()
        [tally] = play_chunk(Chunk((setup,), SEED, range(games))).tallies
        return tally.sums[DECISIONS], time.thread_time() - began

    timed(1)  # This compiles.
    games = 1
    while timed(games)[1] < _TRIAL_SECONDS / 2:
        games *= 2
    return lambda: truediv(*timed(games))


def speed(name: str) -> None:
    """Beside the rulebook's game, for as many players or as near as it allows."""
    game = load_game(name)
    title = f"{game.title}: decisions a second, as a ratio"
    print_header(title, "players", *(f"`{each}`" for each in TIMED))
    for rules, players in TABLES[name]:
        tables = {"house": (rules, players), "book": ("basic", min(players, game.usual_counts[-1]))}
        cells = []
        for strategy in TIMED:
            trials = {key: decisions_a_second(name, *at, strategy) for key, at in tables.items()}
            rates = interleaved(trials, _TRIALS)
            ratio = statistics.median(ratios(rates["house"], rates["book"]))
            cells.append(marked(f"{ratio:.2f}", ratio >= LEAST_SPEED))
        print_row([f"`{rules}`", str(players), *cells])


SECTIONS = {each.__name__: each for each in (ladder, masters, speed)}

if __name__ == "__main__":
    for game_name in [each for each in sys.argv if each in TABLES] or TABLES:
        for section in [each for each in sys.argv if each in SECTIONS] or SECTIONS:
            SECTIONS[section](game_name)
