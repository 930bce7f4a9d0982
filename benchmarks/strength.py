"""How strong the players are. docs/strategies.md quotes the ladder.

python -m benchmarks.strength [ladder]
"""

import sys
from collections.abc import Sequence
from itertools import pairwise

from analyzer.common.numbers import worker_count
from analyzer.engine.scheduler import Engine
from analyzer.engine.threads import Threads
from analyzer.games import GAMES, load_game
from analyzer.inputs.strategy_files import find_strategy
from analyzer.inputs.table_spec import read_table
from analyzer.model.setup import Setup
from analyzer.model.strategy import Strategy
from analyzer.stats.metrics import wins_of
from analyzer.studies import tune
from benchmarks.timing import print_header, print_row
from reports.number_format import format_estimate

# No fit has seen these deals.
SEED = 1_000_000
LADDER = ("random", "novice", "casual", "expert", "search")
VARIANTS = {"unchibasami": ("basic", "reduction"), "three-line": ("basic",)}
GAMES_PLAYED = {"unchibasami": 200_000, "three-line": 20_000}
GAMES_SEARCHED = {"unchibasami": 12_000, "three-line": 1200}
TUNING = {"unchibasami": (60, 4000), "three-line": (15, 400)}
SPOILED = {
    "unchibasami": {"bonus_appetite": 0.0, "pinch_bias": -2.0, "denial": 0.0, "caution": 5.0},
    "three-line": {"own_sure": 0.0, "gift_sure": 0.0, "gift_luck": 0.0},
}
ENGINE = Engine(Threads(worker_count(None)))


def win_share(setup: Setup, strategy: Strategy, opponent: Strategy) -> str:
    counts = GAMES_SEARCHED if strategy.player == "search" else GAMES_PLAYED
    table = setup.one_among(strategy, opponent)
    [[sample]] = ENGINE.play([(table,)], counts[setup.game.name], SEED)
    return format_estimate(*sample.estimate(wins_of(strategy)), unit="rate")


def ladder() -> None:
    """Each player among the next weaker one, under the basic rules."""
    tables = [read_table(name).setup(players) for name in GAMES for players in (2, 4)]
    print_header("", *(f"{each.game.title}, {each.players} players" for each in tables))
    for weaker, stronger in pairwise(("random", "novice", "casual", "expert", "master")):
        shares = (
            win_share(each, find_strategy(each.game, stronger), find_strategy(each.game, weaker))
            for each in tables
        )
        print_row([f"`{stronger}` among `{weaker}`", *shares])


def tuned(setup: Setup, start: Strategy, expert: Strategy) -> Strategy:
    tables = [tune.Matchup("", setup, expert)]
    result = tune.tune(start, tables, *TUNING[setup.game.name], SEED + 1, ENGINE)
    return start.restyled("tuned", "", **result.weights)


def report(name: str, tables: Sequence[tuple[str, Setup]]) -> None:
    game = load_game(name)
    setups, expert = [setup for _, setup in tables], find_strategy(game, "expert")
    print_header(game.title, *(label for label, _ in tables))
    others = [each for each in game.strategies.values() if each.name not in (*LADDER, "master")]
    styles = [(each.name, "expert") for each in others]
    for one, other in [*zip(LADDER[1:], LADDER, strict=False), *styles]:
        pair = find_strategy(game, one), find_strategy(game, other)
        print_row([f"`{one}` among `{other}`", *(win_share(setup, *pair) for setup in setups)])
    spoiled = expert.restyled("spoiled", "", **SPOILED[name])
    for label, players in (
        ("a tuned reply", (tuned(setup, expert, expert) for setup in setups)),
        ("a spoiled expert", (spoiled for _ in setups)),
        ("the same, tuned", (tuned(setup, spoiled, expert) for setup in setups)),
    ):
        shares = (win_share(*pair, expert) for pair in zip(setups, players, strict=True))
        print_row([f"{label}, among `expert`", *shares])


if __name__ == "__main__":
    ladder()
    for game_name in () if "ladder" in sys.argv else GAMES:
        report(
            game_name,
            [
                (f"{variant}, {players} players", read_table(game_name, variant).setup(players))
                for variant in VARIANTS[game_name]
                for players in (2, 4)
            ],
        )
