"""What it takes to solve games whose value is known, and the same beside OpenSpiel's solver."""

import time
from functools import partial
from importlib.util import find_spec

from analyzer.engine.chunks import seat_for
from analyzer.engine.solving import solved_master
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Setup
from benchmarks.timing import interleaved, print_header, print_row, ratios, short, summary
from tests.support.places import INPUTS, ROOT

_REPEATS = 3
_FOUR_CARDS = "goofspiel", "cards=4"
_TABLES = [
    *((name, "basic") for name in ("kuhn", "leduc", "tic-tac-toe", "nim", "pig", "orchard")),
    ("nim", "large=true"),
    _FOUR_CARDS,
    ("connect_four", "rows=4,columns=5"),
    ("connect_four", "basic"),
    ("goofspiel", "basic"),
]
# OpenSpiel's game, and the gain to reach in its units. A win is worth 2 more than a loss there.
_OPEN_SPIEL = {
    ("leduc", "basic"): ("leduc_poker", 0.001),
    _FOUR_CARDS: ("turn_based_simultaneous_game(game=goofspiel(num_cards=4))", 0.002),
}


def _table(name: str, rules: str) -> Setup:
    paths = ROOT / "analyzer" / "examples" / f"{name}.py", INPUTS / "games" / "known" / f"{name}.py"
    path = next(each for each in paths if each.exists())
    table = read_table(str(path), rules, strategies="master").setup(2)
    table.refuse_flawed_rules()  # This compiles.
    return table


def _our_seconds(table: Setup) -> float:
    began = time.process_time()
    solved_master(table)
    return time.process_time() - began


def known_games() -> None:
    for name in ("kuhn", "nim"):
        solved_master(_table(name, "basic"))  # This compiles each method.
    print_header("game", "CPU s to solve or give up", "bytes", "first seat", "exact gain")
    for name, rules in _TABLES:
        table, began = _table(name, rules), time.process_time()
        network = solved_master(table)
        row = [f"{name}, {rules}", short(time.process_time() - began), "too large", "", ""]
        if network and table.game.learning and (reply := table.game.learning.best_reply):
            seat = seat_for(table, table.with_network(network).lineup[0])
            worths = [reply(table.rules, seat, True, hero) for hero in range(2)]
            gain = sum(best - own for best, own in worths) / 2
            row[2:] = short(network.weights.nbytes), f"{worths[0][1]:z.6f}", f"{gain:z.6f}"
        print_row(row)


def _open_spiel_seconds(name: str, gain: float) -> float:
    """By its CFR+ in C++. The time to measure the gain is left out."""
    import pyspiel

    game, began = pyspiel.load_game(name), time.process_time()
    solver = pyspiel.CFRPlusSolver(game)
    while True:
        for _ in range(20):
            solver.evaluate_and_update_policy()
        paused = time.process_time()
        if pyspiel.exploitability(game, solver.average_policy()) <= gain:
            return paused - began
        began += time.process_time() - paused


def against_open_spiel() -> None:
    if not find_spec("pyspiel"):
        print("\nOpenSpiel is not installed, so its solver is not measured.")
        return
    print_header("to a gain of 0.001", "our CPU s", "OpenSpiel's CFR+", "its time over ours")
    for (name, rules), theirs in _OPEN_SPIEL.items():
        trials = {
            "ours": partial(_our_seconds, _table(name, rules)),
            "theirs": partial(_open_spiel_seconds, *theirs),
        }
        trials["ours"]()  # This compiles.
        found = interleaved(trials, _REPEATS)
        columns = found["ours"], found["theirs"], ratios(found["theirs"], found["ours"])
        print_row([f"{name}, {rules}", *map(summary, columns)])
