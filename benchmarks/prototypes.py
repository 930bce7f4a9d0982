"""The masters of realistic game files, against plain players. docs/game-files.md quotes this.

python -m benchmarks.prototypes [strength | long_games | catch_up | sweep]...
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from analyzer.common.caches import cache_folder
from analyzer.engine.chunks import compile_for
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.inputs.table_spec import read_table
from analyzer.model.metrics import SUCCESS, Metric
from analyzer.model.options import Options
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate
from analyzer.stats.metrics import of_seat, wins_of
from analyzer.stats.tallies import Extra
from benchmarks.game_files import percent
from benchmarks.strength import SEED
from benchmarks.timing import print_header, print_row

PROTOTYPES = Path(__file__).parent.parent / "tests/fixtures/inputs/games/prototypes"
SAMPLES = Path(__file__).parent / "samples"
BLOCK = f"{PROTOTYPES.parent}/known/connect_four_players.py:block"
GAMES, GAMES_SEARCHED = 20_000, 1000
MOST_SWEEP_COST = 2.5  # times one table's


class Case(NamedTuple):
    """A table, and the share that its masters must win among each plain player, or as a team."""

    path: Path
    players: int
    targets: dict[str, float | None]
    rules: str = "basic"
    is_team: bool = False


CASES = [
    Case(PROTOTYPES / "guilds.py", 2, {"money": 0.75, "forge": 0.54}),
    Case(PROTOTYPES / "guilds.py", 4, {"forge": 0.33}),
    Case(PROTOTYPES / "dikes.py", 2, {"sensible": 0.8}, "storm=4", is_team=True),
    Case(PROTOTYPES / "dikes.py", 4, {"sensible": 0.88}, is_team=True),
    Case(PROTOTYPES / "whispers.py", 3, {"sensible": 0.38}),
    Case(PROTOTYPES / "banquet.py", 4, {"greedy": 0.42}),
    Case(PROTOTYPES.parent / "known/connect_four.py", 2, {BLOCK: 0.97, "search:1000": 0.6}),
    Case(SAMPLES / "summit.py", 1, {"climber": None}, is_team=True),
]
LONG_GAMES = [
    Case(SAMPLES / "farm.py", 3, {"bot": None}),
    Case(SAMPLES / "caravans.py", 3, {"trader": None}),
    Case(SAMPLES / "whist.py", 4, {"steady": None}),
    Case(SAMPLES / "race.py", 4, {"bot": None}),
    Case(SAMPLES / "rummy.py", 2, {"bot": None}),
]


def table(case: Case, strategy: str = "master") -> Setup:
    if strategy != "master" and case.path.parent == PROTOTYPES:
        strategy = f"{case.path.with_stem(case.path.stem + '_bots')}:{strategy}"
    return read_table(str(case.path), case.rules, strategies=[strategy]).setup(case.players)


def learned(setups: list[Setup]) -> tuple[list[Setup], float]:
    """These tables with their masters, and the CPU seconds of all their lessons and checks."""
    shutil.rmtree(cache_folder("networks"), ignore_errors=True)
    compile_for(setups)
    began = time.process_time()
    return Engine(Threads(1)).teacher.with_masters(setups), time.process_time() - began


def result(case: Case, setup: Setup, bots: Setup) -> Estimate:
    """How the first table's player does: as a team, or among the other table's."""
    player = setup.lineup[0]
    if case.is_team:
        metric = of_seat("score", 0) if setup.game.for_points else SUCCESS
    elif setup.game.terms.has_teams:  # Partners sit opposite each other.
        lineup = (player, bots.lineup[0]) * (case.players // 2)
        setup, metric = replace(setup, lineup=lineup, fixed_seats=True), wins_of(player)
    else:
        setup, metric = setup.one_among(player, bots.lineup[0]), wins_of(player)
    games = GAMES_SEARCHED if bots.lineup[0].budget else GAMES
    [[sample]] = Engine(Threads(1)).play([(setup,)], games, SEED)
    return sample.estimate(metric)


def strength(cases: Sequence[Case] = CASES) -> None:
    """All of a table's lessons and checks should take at most 75 CPU seconds."""
    print_header("table", "plain player", "the masters win", "target", "trust", "CPU s")
    for case in cases:
        [masters], seconds = learned([table(case)])
        network = masters.lineup[0].network
        assert network
        assert network.check
        for name, target in case.targets.items():
            bots = table(case, name)
            found = result(case, masters, bots)
            own = f", who wins {percent(result(case, bots, bots))}" if case.is_team else ""
            aim = f"{target:.0%}" + ", **missed**" * (found.mean < target) if target else ""
            where = f"`{case.path.name}`, {case.players} players, {case.rules}"
            trust = network.check.trust
            print_row(
                [where, f"`{Path(name).name}`{own}", percent(found), aim, trust, f"{seconds:.0f}"]
            )


def long_games() -> None:
    """Games in which each seat has 40 to 250 choices."""
    strength(LONG_GAMES)


def catch_up() -> None:
    """A built-in game under a rule that its starting network does not suit, and two milder ones."""
    print_header("Unchibasami", "the masters win against `expert`", "games of a lesson", "CPU s")
    for rules in ("catch_up=99", "catch_up=30", "doubles=1"):
        case = Case(Path("unchibasami"), 2, {}, rules)
        [masters], seconds = learned([table(case)])
        network = masters.lineup[0].network
        assert network
        found, games = result(case, masters, table(case, "expert")), network.learned_for["games"]
        print_row([f"`{rules}`", percent(found), f"{games:,}", f"{seconds:.0f}"])


def sweep() -> None:
    """What four prices of the Library cost beside its usual one, and what a bargain is worth."""
    usual, prices = table(CASES[0]), (3, 4, 5, 6)
    cases = [CASES[0]._replace(rules=f"library_cost={price}") for price in prices]
    _, one = learned([usual])
    # As in a sweep, the tables share one reading of the file, and so its default rules' masters.
    tables, four = learned([usual.varied(Options({"library_cost": each})) for each in prices])
    print_header("rules", "the masters win against `forge`", "a Library is bought when it can be")
    for case, masters in zip(cases, tables, strict=True):
        [[sample]] = Engine(Threads(1)).play([(masters,)], GAMES // 4, SEED, Extra.MOVES)
        bought = sample.estimate(Metric("move_chosen", "buy Library"))
        print_row(
            [case.rules, percent(result(case, masters, table(case, "forge"))), percent(bought)]
        )
    verdict = "" if four <= MOST_SWEEP_COST * one else ", **missed**"
    print(
        f"\nThey cost {four / one:.2f} times one table. The target is {MOST_SWEEP_COST}{verdict}."
    )


SECTIONS: dict[str, Callable[[], None]] = {
    each.__name__: each for each in (strength, long_games, catch_up, sweep)
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= SECTIONS.keys():
        sys.exit(f"usage: python -m benchmarks.prototypes [{' | '.join(SECTIONS)}]...")
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section]()
